//! The planner in a made-up world: files come, change and go, events are late or lost, workers are
//! slow, writes fail and the daemon restarts. When the world calms down, every result must be current.

use proptest::prelude::*;
use puzzledrop_core::job::{Source, Status, Summary};
use puzzledrop_core::puzzle::{Role, Shape};
use puzzledrop_core::puzzles::Kind;
use puzzledrop_testing::{rng, seeded};
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::tests::{RULES, at, file};
use super::*;
use crate::results::AssignmentResult;

const PATHS: [&str; 11] = [
    "a.txt",
    "a.out",
    "d/b.txt",
    "d/b.out",
    "d/c.txt",
    "d/x.out",
    "hw/p.txt",
    "hw/p.out",
    "hw/assignment.toml",
    "hw/submissions.zip",
    "z.zip",
];

/// Its version stands in for its hash. Every fourth is junk, and every third is slow.
#[derive(Clone, Copy)]
struct Content {
    version: u64,
    changed: u64,
    side: usize,
}

struct World {
    rng: ChaCha8Rng,
    millis: u64,
    files: BTreeMap<RelPath, Content>,
    records: BTreeMap<RelPath, Summary>,
    graded: Option<Listing>,
    index: Results,
    planner: Planner,
    events: Vec<(RelPath, Hint)>,
    tasks: Vec<Task>,
    is_calm: bool,
}

impl World {
    fn listing(&self, start: &RelPath) -> Listing {
        let files =
            self.files.iter().map(|(path, content)| (path.clone(), file(content.changed as i64, content.version)));
        let all: BTreeMap<_, _> = files.chain(["d", "hw"].map(|folder| (folder.into(), Node::Folder))).collect();
        all.into_iter().filter(|(path, _)| path.strip(start).is_some()).collect()
    }

    fn scan(&mut self, start: RelPath, hint: Hint) {
        self.planner.handle(Event::Scanned { listing: self.listing(&start), start, hint }, at(self.millis));
    }

    fn is_at(&self, path: &RelPath, node: Node) -> bool {
        self.listing(path) == [(path.clone(), node)]
    }

    fn disturb(&mut self) {
        let path = RelPath::from(*PATHS.choose(&mut self.rng).unwrap());
        match self.rng.random_range(0..40) {
            0 => {
                (self.planner, self.tasks, self.events) = (Planner::new(RULES), vec![], vec![]);
                return self.scan(RelPath::root(), Hint::None);
            }
            1 => {
                (self.records, self.graded, self.index) = Default::default();
                return self.planner.handle(Event::OutboxReplaced, at(self.millis));
            }
            2 => return self.scan(RelPath::root(), Hint::None),
            3..10 => _ = self.files.remove(&path),
            _ => {
                _ = self.files.insert(
                    path.clone(),
                    Content { version: self.rng.random(), changed: self.millis, side: self.rng.random_range(4..6) },
                )
            }
        }
        let hint = *[Hint::None, Hint::Written, Hint::Complete].choose(&mut self.rng).unwrap();
        self.events.extend(self.rng.random_ratio(3, 4).then_some((path, hint)));
    }

    fn step(&mut self) {
        self.millis += self.rng.random_range(1..300);
        if !self.events.is_empty() && self.rng.random() {
            let (path, hint) = self.events.remove(0);
            self.scan(path, hint);
        }
        for action in self.planner.actions(at(self.millis)) {
            match action {
                Action::Start(task) => {
                    let overlap = |other: &Task| {
                        other.path.strip(&task.path).or(task.path.strip(&other.path)).is_some()
                            && other.path.is_root() == task.path.is_root()
                    };
                    assert!(!self.tasks.iter().any(overlap), "two tasks on {}", task.path);
                    self.tasks.push(*task);
                }
                Action::Scan(path) => self.scan(path, Hint::None),
                // A worker may be past the point of noticing.
                Action::Cancel(_) | Action::Warn(_) => {}
            }
        }
        while !self.tasks.is_empty() && self.rng.random() {
            let task = self.tasks.swap_remove(self.rng.random_range(0..self.tasks.len()));
            let report = self.perform(&task);
            self.planner.handle(Event::Finished(task.path, report), at(self.millis));
        }
    }

    fn perform(&mut self, task: &Task) -> TaskResult {
        if !self.is_calm && self.rng.random_ratio(1, 10) {
            return Err([TaskError::Failed(String::new()), TaskError::BeingWritten(task.path.clone())]
                [usize::from(!task.path.is_root() && self.rng.random())]
            .clone());
        }
        match &task.work {
            Work::Overview { results, .. } => self.index = results.clone(),
            Work::File { node, mode } if self.is_at(&task.path, *node) => return self.file(task, mode),
            Work::Archive(node) if self.is_at(&task.path, *node) => return self.file(task, &FileMode::default()),
            Work::Assignment(listing) if self.listing(&task.path) == *listing => {
                self.graded = Some(listing.clone());
                let result = AssignmentResult { path: task.path.clone(), ..AssignmentResult::default() };
                return Ok(Results { assignments: vec![result], ..Results::default() });
            }
            _ => return Err(TaskError::Changed(task.path.clone())),
        }
        Ok(Results::default())
    }

    fn record(path: &RelPath, content: Content) -> Summary {
        let (role, status) = match path.to_string().rsplit('.').next() {
            Some("txt") if !content.version.is_multiple_of(4) => (Some(Role::Problem), Status::Solved),
            Some("out") => (Some(Role::Answer), Status::Checked),
            _ => (None, Status::Unknown),
        };
        let kind = role.map(|_| Kind::OhNo);
        let source = Source { input: path.to_string(), sha256: Some(content.version.to_string()) };
        let shape = Some(Shape::of_size(content.side));
        Summary { role, kind, own_kind: kind, shape, ..Summary::bare(source, status, String::new()) }
    }

    fn file(&mut self, task: &Task, mode: &FileMode) -> TaskResult {
        let content = self.files[&task.path];
        let mut record = Self::record(&task.path, content);
        let result = |summary, is_filed: bool| {
            Arc::new(FileResult {
                path: task.path.clone(),
                place: is_filed.then(|| task.path.clone()),
                outputs: vec![],
                arrived: 0,
                summary,
                weight: 0,
            })
        };
        let done = |record, is_filed| Ok(Results::of_file(result(record, is_filed)));
        let old = self.records.get(&task.path).filter(|old| old.sha256 == record.sha256);
        match (&mode.partner, old) {
            (Partner::NotPairedYet, Some(old)) => return done(old.clone(), true),
            (Partner::NotPairedYet, None) if record.role == Some(Role::Answer) => return done(record, false),
            (Partner::Problem(problem, node), _) if !self.is_at(&problem.path, *node) => {
                return Err(TaskError::Changed(problem.path.clone()));
            }
            (Partner::Problem(problem, _), _) => record.problem = Some(problem.summary.source()),
            _ => {}
        }
        if content.version.is_multiple_of(3) && !task.is_long {
            return Err(TaskError::NeedsLonger((record.role == Some(Role::Problem)).then(|| result(record, false))));
        }
        if record.status != Status::Solved {
            if mode.is_early {
                return Err(TaskError::TooEarly);
            }
            assert!(self.millis >= content.changed + 1000, "a verdict on {} before its quiet", task.path);
        }
        self.records.insert(task.path.clone(), record.clone());
        done(record, true)
    }

    /// By name, else the only problem of its size; worked out apart from the real pairing.
    fn expected_problem(&self, answer: &RelPath) -> Option<Source> {
        let problems = self.files.iter().filter(|(path, content)| {
            path.parent() == answer.parent() && Self::record(path, **content).role == Some(Role::Problem)
        });
        let named = problems.clone().find(|(path, _)| path.to_string().replace(".txt", ".out") == answer.to_string());
        let fitting: Vec<_> = problems.filter(|(_, content)| content.side == self.files[answer].side).collect();
        named.or((fitting.len() == 1).then(|| fitting[0])).map(|(path, content)| Self::record(path, *content).source())
    }
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn every_result_ends_up_current(seed: u64, disturbances in 1..80) {
        let planner = Planner::new(RULES);
        let (files, records, graded, index, events, tasks) = Default::default();
        let mut world =
            World { rng: rng(seed), millis: 0, files, records, graded, index, planner, events, tasks, is_calm: false };
        for _ in 0..disturbances {
            world.disturb();
            (0..world.rng.random_range(0..6)).for_each(|_| world.step());
        }
        world.is_calm = true;
        world.scan(RelPath::root(), Hint::None);
        let has_rested = (0..3000).any(|_| {
            let was_resting = world.planner.next_due().is_none() && world.tasks.is_empty() && world.events.is_empty();
            world.step();
            was_resting && world.planner.next_due().is_none() && world.tasks.is_empty() && world.planner.pending() == 0
        });
        prop_assert!(has_rested, "the planner never comes to rest");

        let has = |path: &str| world.files.contains_key(&path.into());
        let is_assignment = has("hw/assignment.toml") && has("hw/submissions.zip");
        if is_assignment {
            prop_assert_eq!(world.graded.clone(), Some(world.listing(&"hw".into())));
        }
        let is_loose = |path: &RelPath| !is_assignment || path.strip(&"hw".into()).is_none();
        let loose: Vec<_> = world.files.iter().filter(|(path, _)| is_loose(path)).collect();
        for &(path, &content) in &loose {
            let mut expected = World::record(path, content);
            expected.problem = world.expected_problem(path).filter(|_| expected.role == Some(Role::Answer));
            prop_assert_eq!(world.records.get(path), Some(&expected));
        }
        prop_assert_eq!(world.index.files.len(), loose.len());
        prop_assert_eq!(world.index, world.planner.results());
    }
}
