//! The parts of the command line that are built from the list of kinds.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgAction, ArgMatches, Command};
use puzzledrop_core::puzzle::OptionHelp;
use puzzledrop_core::puzzles::{Kind, OptionValues, Puzzles};

/// Accepts the name of one of `kinds`.
pub fn kind_parser(kinds: impl Iterator<Item = Kind>) -> impl TypedValueParser<Value = Kind> {
    PossibleValuesParser::new(kinds.map(Kind::name))
        .try_map(|name| Kind::all().find(|kind| kind.name() == name).ok_or("there is no such kind"))
}

/// A flag for every option of every kind. It holds the values that were given.
pub struct PuzzleFlags(Vec<(Kind, OptionValues)>);

impl PuzzleFlags {
    pub fn apply_to(&self, puzzles: &mut Puzzles) -> serde_json::Result<()> {
        self.0.iter().try_for_each(|(kind, values)| puzzles.set_options(*kind, values.clone()))
    }
}

fn flag(kind: Kind, option: &OptionHelp) -> Arg {
    // clap keeps the names of flags for as long as the program runs.
    let name: &'static str = option.key.replace('_', "-").leak();
    let flag = Arg::new(option.key).long(name).global(true).help(format!("{kind}: {}", option.help));
    if option.values.is_empty() {
        return flag.action(ArgAction::SetTrue);
    }
    let value_name: &'static str = option.key.to_uppercase().leak();
    let values = option.values.iter().map(|&(value, help)| PossibleValue::new(value).help(help));
    flag.value_name(value_name).value_parser(PossibleValuesParser::new(values))
}

fn given_values(kind: Kind, matches: &ArgMatches) -> OptionValues {
    let given = |option: &OptionHelp| match option.values {
        [] => matches.get_flag(option.key).then_some(true.into()),
        _ => matches.get_one::<String>(option.key).map(|value| value.as_str().into()),
    };
    kind.about().options.iter().filter_map(|option| Some((option.key.to_owned(), given(option)?))).collect()
}

impl clap::Args for PuzzleFlags {
    fn augment_args(command: Command) -> Command {
        command.args(Kind::all().flat_map(|kind| kind.about().options.iter().map(move |option| flag(kind, option))))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for PuzzleFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self(Kind::all().map(|kind| (kind, given_values(kind, matches))).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use clap::{Args, FromArgMatches};

    use super::*;

    #[test]
    fn every_value_of_every_flag_sets_its_option() {
        for (kind, option) in Kind::all().flat_map(|kind| kind.about().options.iter().map(move |option| (kind, option)))
        {
            let flag = format!("--{}", option.key.replace('_', "-"));
            let cases: Vec<(String, serde_json::Value)> = match option.values {
                [] => vec![(flag, true.into())],
                values => values.iter().map(|&(value, _)| (format!("{flag}={value}"), value.into())).collect(),
            };
            for (argument, expected) in cases {
                let matches = PuzzleFlags::augment_args(Command::new("test")).get_matches_from(["test", &argument]);
                let mut puzzles = Puzzles::default();
                PuzzleFlags::from_arg_matches(&matches).unwrap().apply_to(&mut puzzles).unwrap();
                assert_eq!(puzzles.options(kind).unwrap()[option.key], expected, "{argument}");
            }
        }
    }
}
