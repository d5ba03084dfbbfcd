//! `hlo-pp explain`: a clause's manual entry, or a diagnostic's long form.

use super::output::print;
use crate::diagnostics::{Code, Diagnostic, Skip, closest};
use crate::pragma::table;
use clap::builder::{PossibleValue, StringValueParser, TypedValueParser};
use itertools::Itertools;

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// A clause or a diagnostic's code; with none, list them all
    #[arg(value_name = "CLAUSE|CODE", value_parser = Topic, hide_possible_values = true)]
    topic: Option<String>,
}

/// Takes any word, so that a near miss gets our own suggestion, and offers the known ones for completion.
#[derive(Clone)]
struct Topic;

impl TypedValueParser for Topic {
    type Value = String;

    fn parse_ref(
        &self,
        command: &clap::Command,
        argument: Option<&clap::Arg>,
        value: &std::ffi::OsStr,
    ) -> Result<String, clap::Error> {
        StringValueParser::new().parse_ref(command, argument, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue>>> {
        Some(Box::new(topics().map(PossibleValue::new)))
    }
}

fn codes() -> impl Iterator<Item = &'static str> {
    Code::ALL.iter().map(|code| code.name())
}

fn topics() -> impl Iterator<Item = &'static str> {
    table::names().chain(codes())
}

pub fn run(arguments: &Arguments) -> Result<(), Skip> {
    let Some(topic) = &arguments.topic else { return print(index()) };
    // As it may be pasted: `[bad-size]` or `tile(8)`.
    let topic = topic.trim_matches(['[', ']']).split('(').next().unwrap_or_default();
    if let Some(entry) = table::find(topic) {
        return print(entry.manual());
    }
    if let Some(code) = Code::ALL.iter().find(|code| code.name() == topic) {
        return print(format!("{}[{topic}]\n\n{}\n", code.severity().name(), code.explanation()));
    }
    let help =
        closest(topic, topics()).map_or("`hlo-pp explain` lists them".into(), |near| format!("did you mean `{near}`?"));
    Err(Diagnostic::new(Code::BadOption, format!("no clause or diagnostic is called `{topic}`")).help(help))
}

fn index() -> String {
    let section = |title: &str, names: Vec<&str>| {
        format!("{title}:\n{}\n", names.chunks(5).map(|row| format!("  {}", row.join(", "))).join(",\n"))
    };
    let groups = table::GROUPS
        .iter()
        .map(|group| section(group.title, group.entries.iter().map(|entry| entry.names[0]).collect()));
    groups.chain([section("Diagnostics", codes().sorted().collect())]).join("\n")
}
