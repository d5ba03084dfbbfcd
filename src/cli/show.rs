//! `hlo-pp show`: what the filter understands of each annotated nest, and what it makes of it.

use super::diff::without_margin;
use super::input;
use super::output::print;
use super::session::Session;
use crate::diagnostics::{Code, Diagnostic, Skip};
use crate::driver;
use crate::show::{Studies, dot, svg, text};
use crate::source::Span;
use itertools::Itertools;

#[derive(clap::Args)]
pub struct Arguments {
    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    input: input::Arguments,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    /// Statements, domains, accesses, dependences, schedules, the guard and the new code
    #[default]
    Text,
    /// The dependence graphs, for Graphviz
    Dot,
    /// The iteration space of each nest of one or two loops, before and after
    Svg,
}

pub fn run(arguments: &Arguments, session: &mut Session) -> Result<(), Skip> {
    let input = arguments.input.load(session)?;
    let studies = Studies::default();
    let options = driver::Options { studies: Some(studies.clone()), ..session.options.driver_options() };
    let outcome = driver::filter(input.source.clone(), &options);
    session.diagnose(&input, outcome.diagnostics);
    let (studies, mut origins) = (studies.take(), input.origins());
    let mut title = |span: Span| {
        let place = origins.place(span);
        format!("{}:{}", place.file.display_name(), place.start().line)
    };
    let titled = studies.iter().map(|study| (title(study.span), study)).collect_vec();
    let file = arguments.input.file.display();
    match arguments.format {
        Format::Dot => print(dot::render(&titled)),
        Format::Svg => print(svg::render(&titled).ok_or_else(|| {
            Diagnostic::new(
                Code::BadOption,
                format!("`--format svg`: `{file}` has no annotated nest that can be drawn"),
            )
            .note("a picture needs one or two counted loops around at most four statements")
            .help("`--format text` and `--format dot` take any nest")
        })?),
        Format::Text if studies.is_empty() && outcome.regions.is_empty() => {
            print(format!("{file}: no `#pragma hlo` acts on a loop\n"))
        }
        Format::Text => {
            // A region's code comes after the nests in it.
            let nests = titled
                .iter()
                .map(|(title, study)| (study.span.start, format!("== nest at {title} ==\n{}", text::render(study))));
            let regions = outcome.regions.iter().map(|(span, code)| {
                (span.end - 1, text::section(&format!("new code for {}", title(*span)), without_margin(code).lines()))
            });
            print(nests.chain(regions).sorted_by_key(|(offset, _)| *offset).map(|(_, text)| text).join("\n"))
        }
    }
}
