//! `record`: a person shows how a program is called, and that becomes its program.toml.

use std::fs;
use std::io::{self, BufRead};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use puzzledrop_core::budget::Budget;
use puzzledrop_core::puzzle::{Convention, Sizes};
use puzzledrop_core::puzzles::Kind;
use puzzledrop_core::text::{printable, to_string};
use puzzledrop_files::platform::names::as_stem;
use puzzledrop_files::platform::shown;
use puzzledrop_grading::{Id, lay_out_program};
use puzzledrop_runner::Program;
use puzzledrop_runner::case::Runner;
use puzzledrop_runner::folder::WorkFolder;
use puzzledrop_runner::launcher::{Direct, Launcher};
use puzzledrop_runner::process::Limits;
use puzzledrop_runner::search::Recorder;
use puzzledrop_runner::settings::{SETTINGS_FILE, keys_for};
use puzzledrop_runner::trial::Trial;
use toml_edit::DocumentMut;

use super::assignment::{open, stopped};
use super::kinds::kind_parser;
use super::test::prepare;
use super::{Exit, Options, print, tell};
use crate::course::layout::MENDED;

/// Show how your program is called, by using it once, and save that as program.toml
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  puzzledrop record fifteen                               in the program's own folder
  puzzledrop record maze --student inbox/hw1 s1234567     a student's program, in the sandbox

Answer the program's prompts until it has solved the sample, and then quit it or end the input.")]
pub struct Args {
    /// The puzzle that the program solves
    #[arg(id = "recorded_kind", value_name = "KIND", value_parser = kind_parser(Kind::all()))]
    kind: Kind,
    /// Record this student's program in this assignment, into mended/ID/
    #[arg(long, num_args = 2, value_names = ["DIR", "ID"])]
    student: Option<Vec<String>>,
}

struct Session<'s> {
    kind: Kind,
    options: &'s Options,
    budget: Budget,
}

pub fn run(args: &Args, options: &Options) -> Result<Exit> {
    let session = Session { kind: args.kind, options, budget: puzzledrop_files::clock::budget() };
    if let Some([folder, id]) = args.student.as_deref() {
        return session.of_student(Path::new(folder), id);
    }
    let scratch = WorkFolder::new().context("cannot make a temporary folder")?;
    prepare::copy_here(scratch.path())?;
    let program = prepare::built(scratch.path(), None, &prepare::read_settings()?, &Direct, &session.budget)?;
    session.record(&program, &Direct, &Sizes::default(), Path::new(SETTINGS_FILE))
}

impl Session<'_> {
    fn of_student(&self, folder: &Path, id: &str) -> Result<Exit> {
        let opened = open(folder, None, self.options)?;
        let (course, _) = opened.course(&opened.scan(), &self.budget).map_err(stopped)?;
        let (assignment, mut submissions) = (&course.class.assignment, course.class.submissions.iter());
        let submission = submissions
            .find(|found| found.key == Id::new(id))
            .with_context(|| format!("there is no student `{id}`"))?;
        let (part, task) = (assignment.parts.programs().find(|(_, task)| task.kind() == self.kind))
            .with_context(|| format!("the assignment asks for no program for {}", self.kind))?;
        let sandbox = course.sandbox(&[folder], &self.budget).map_err(|why| anyhow!(why.message))?;
        let (scratch, settings) =
            lay_out_program(assignment, (part, task), submission, &self.budget).map_err(|why| anyhow!(why))?;
        let program = prepare::built(scratch.path(), Some(&part.name), &settings, &sandbox, &self.budget)?;
        let own_folder = (assignment.parts.programs().count() > 1).then_some(&*part.name);
        let path: PathBuf =
            [MENDED, &as_stem(&submission.id)].into_iter().chain(own_folder).chain([SETTINGS_FILE]).collect();
        self.record(&program, &sandbox, &task.generated.sizes, &folder.join(path))
    }

    fn record(&self, program: &Program, launcher: &dyn Launcher, sizes: &Sizes, path: &Path) -> Result<Exit> {
        let (conventions, options) = (Convention::credited(), self.options.settings()?.job_options());
        let trial = Trial::new(Runner::new(program, launcher, Limits::default()), self.kind, &options, &conventions, 1);
        let mut recorder = Recorder::new(&trial, sizes, &self.budget)?;
        tell(&format!(
            "This sample is in in.txt, and in each file that the program names. Typing {{problem}} types it.\n\n{}",
            recorder.sample()
        ));
        let mut keys = io::stdin().lock().split(b'\n');
        loop {
            let (screen, is_waiting) = recorder.screen()?;
            print(
                screen
                    .replace('\t', "    ")
                    .replace('\r', "")
                    .split('\n')
                    .map(printable)
                    .collect::<Vec<_>>()
                    .join("\n"),
            )?;
            let Some(key) = is_waiting.then(|| keys.next()).flatten() else { break };
            recorder.press(to_string(key?).trim_end_matches('\r'));
        }
        let Some(call) = recorder.finish()? else {
            tell("\nThat gave no answers to other problems than the sample, so nothing was saved.");
            return Ok(Exit::No);
        };

        // What else the settings say, such as how to build, is kept with its comments.
        let earlier = fs::read(path).or_else(|_| fs::read(program.folder.join(SETTINGS_FILE))).unwrap_or_default();
        let mut settings: DocumentMut = to_string(earlier).parse()?;
        for (key, value) in keys_for(&call, self.kind, program) {
            match value {
                Some(value) => settings[key] = toml_edit::value(value.to_string().parse::<toml_edit::Value>()?),
                None => _ = settings.remove(key),
            }
        }
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(path, settings.to_string()).with_context(|| format!("cannot write {}", shown(path)))?;
        tell(&format!("\n{} That is saved in {}.", call.sentence(self.kind), printable(&shown(path))));
        Ok(Exit::Yes)
    }
}
