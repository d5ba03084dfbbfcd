//! `hlo-pp scan`: the analysable regions of unannotated code, what ends each, and pragmas worth trying.

use super::input;
use super::output::print;
use super::session::Session;
use crate::diagnostics::{Origins, Skip};
use crate::driver::survey::{Region, regions};
use crate::source::Span;
use itertools::Itertools;
use serde_json::{Value, json};

#[derive(clap::Args)]
pub struct Arguments {
    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Also list the loops that can't be analysed, with the reason
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    input: input::Arguments,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    /// One object per line
    Json,
}

pub fn run(arguments: &Arguments, session: &mut Session) -> Result<(), Skip> {
    let input = arguments.input.load(session)?;
    let (found, mut origins) = (regions(&input.unit(), &session.options.driver_options()), input.origins());
    let listed = found.iter().filter(|region| arguments.all || region.is_analysable);
    match arguments.format {
        Format::Json => print(listed.map(|region| format!("{}\n", object(region, &mut origins))).join("")),
        Format::Text => {
            print(listed.map(|region| paragraph(region, &mut origins)).join("") + &summary(&found, arguments.all))
        }
    }
}

fn obstacle_line(obstacle: &Skip, origins: &mut Origins) -> Option<usize> {
    let span = obstacle.labels.iter().map(|(span, _)| *span).find(|span| *span != Span::NONE)?;
    Some(origins.place(span).start().line)
}

fn paragraph(region: &Region, origins: &mut Origins) -> String {
    let place = origins.place(region.span);
    let what = if region.depth == 1 { "a loop".into() } else { format!("a nest {} loops deep", region.depth) };
    let verdict = match &region.prospect {
        Some(prospect) => format!("estimated gain {:.1}x\n    #pragma hlo {}", prospect.gain, prospect.clauses),
        None if region.is_analysable => "no gain expected".into(),
        None => "not analysable".into(),
    };
    let end = match &region.obstacle {
        Some(obstacle) => {
            let line = obstacle_line(obstacle, origins).map_or_default(|line| format!(" (line {line})"));
            let lead = if region.is_analysable { "the loop around it is left out" } else { "because" };
            format!("    {lead}: {}{line}\n", obstacle.message)
        }
        None => String::new(),
    };
    format!("{}:{}: in `{}`, {what}: {verdict}\n{end}", place.file.display_name(), place.start().line, region.function)
}

fn summary(found: &[Region], has_all: bool) -> String {
    let analysable = found.iter().filter(|region| region.is_analysable).count();
    let prospects = found.iter().filter(|region| region.prospect.is_some()).count();
    let others = found.len() - analysable;
    let hint = if has_all || others == 0 { "" } else { " (`--all` says why)" };
    format!("analysable regions: {analysable}; with a pragma worth trying: {prospects}; other loops: {others}{hint}\n")
}

fn object(region: &Region, origins: &mut Origins) -> Value {
    let (place, prospect) = (origins.place(region.span), region.prospect.as_ref());
    let obstacle = region.obstacle.as_ref().map(|obstacle| {
        json!({ "code": obstacle.code.name(), "message": obstacle.message, "line": obstacle_line(obstacle, origins) })
    });
    json!({
        "file": String::from_utf8_lossy(&place.file.name),
        "line": place.start().line,
        "end_line": place.end().line,
        "function": *region.function,
        "depth": region.depth,
        "analysable": region.is_analysable,
        "obstacle": obstacle,
        "pragma": prospect.map(|prospect| format!("#pragma hlo {}", prospect.clauses)),
        "estimated_gain": prospect.map(|prospect| (prospect.gain * 10.0).round() / 10.0),
    })
}
