//! `hlo-pp funcs`: lists a file's function definitions, or extracts some.

use super::input;
use super::output::print;
use super::session::Session;
use crate::diagnostics::{Code, Diagnostic, Skip, closest};
use crate::source::directive::{self, Directive};
use crate::source::{Source, Span};
use crate::syntax::TopLevel;

#[derive(clap::Args)]
#[group(skip)]
#[command(mut_arg("compiler", |flags| flags.index(3)))]
pub struct Arguments {
    #[command(flatten)]
    input: input::Arguments,
    /// Print the definitions of these functions
    #[arg(index = 2)]
    names: Vec<String>,
    /// Print every definition
    #[arg(long)]
    extract: bool,
    /// Include the functions of system headers
    #[arg(long)]
    system: bool,
}

pub fn run(arguments: &Arguments, session: &mut Session) -> Result<(), Skip> {
    let input = arguments.input.load(session)?;
    let (unit, source) = (input.unit(), &input.source);
    let (mut functions, mut unreadable) = (Vec::new(), Vec::new());
    let items = unit.items().iter().enumerate();
    for (index, item) in items.filter(|(_, item)| item.is_function && (arguments.system || !item.is_system)) {
        match unit.parse(index).as_deref() {
            Ok(TopLevel::Function { function, .. }) => functions.push((function.symbol.name.clone(), item.span)),
            Ok(TopLevel::Declaration(_)) => {}
            Err(error) => unreadable.push(Diagnostic::clone(error)),
        }
    }
    session.diagnose(&input, unreadable);
    let names = || functions.iter().map(|(name, _)| &**name);
    if let Some(missing) = arguments.names.iter().find(|wanted| !names().any(|name| name == *wanted)) {
        let help = closest(missing, names())
            .map_or("without a name, `funcs` lists them".into(), |near| format!("did you mean `{near}`?"));
        return Err(Diagnostic::new(Code::BadOption, format!("the file defines no function `{missing}`")).help(help));
    }
    let mut text = Vec::new();
    for (name, span) in &functions {
        if arguments.extract || arguments.names.iter().any(|wanted| **wanted == **name) {
            text.extend([&without_markers(source, *span)[..], b"\n\n"].concat());
        } else if arguments.names.is_empty() {
            let location = source.locate(span.start);
            text.extend([&location.file, format!(":{}: {name}\n", location.line).as_bytes()].concat());
        }
    }
    print(text)
}

fn without_markers(source: &Source, span: Span) -> Vec<u8> {
    let is_noise = |line: Directive| matches!(line, Directive::Marker { .. } | Directive::Macro { .. });
    directive::without(&source.bytes()[span.range()], is_noise, b"")
}
