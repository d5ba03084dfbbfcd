//! Takes each annotated region from pragma to text. This is the only code that accepts or rejects a result.

mod auto;
mod declarations;
mod directives;
mod gather;
mod keep_used;
mod loops;
mod modelled;
mod only;
mod plan;
mod promises;
mod regions;
mod repair;
mod request;
mod stages;
mod study;
pub mod survey;
mod verdict;

use crate::diagnostics::{Code, Diagnostic, Severity};
use crate::emit::Output;
use crate::pragma::{self, Clause, Defines};
use crate::sema::{Context, Promises};
use crate::source::{Source, Span, Target};
use crate::syntax::{Function, TopLevel, Unit};
use std::rc::Rc;

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub strict: bool,
    pub remarks: bool,
    pub report_fallback: bool,
    /// An illegal request gets no search for a legal one, which is most of what it costs.
    pub suggests_nothing: bool,
    pub defines: Defines,
    pub apply: Option<String>,
    pub function: Option<String>,
    /// Overrides what the input shows.
    pub target: Option<Target>,
    pub studies: Option<crate::show::Studies>,
    pub machine: crate::auto::Machine,
}

impl Options {
    fn context<'c>(&self, unit: &'c Unit, function: &'c Function, promises: Promises) -> Context<'c> {
        Context { unit, function, promises, report_fallback: self.report_fallback, remarks: Default::default() }
    }
}

pub struct Outcome {
    pub output: Vec<u8>,
    pub diagnostics: Vec<Diagnostic>,
    /// Each region that changed: its span in the input, and its new code with no line markers.
    pub regions: Vec<(Span, String)>,
}

/// One run of the filter.
struct Filter<'u> {
    unit: &'u Unit,
    options: &'u Options,
    output: Output<'u>,
    diagnostics: Vec<Diagnostic>,
    regions: Vec<(Span, String)>,
    whole_items: declarations::WholeItems,
}

pub fn filter(source: Rc<Source>, options: &Options) -> Outcome {
    options.target.unwrap_or_else(|| source.target()).make_current();
    let unit = Unit::new(source);
    let mut filter = Filter {
        unit: &unit,
        options,
        output: Output::new(&unit),
        diagnostics: Vec::new(),
        regions: Vec::new(),
        whole_items: Default::default(),
    };
    filter.run();
    filter.finish_whole_items();
    Outcome { output: filter.output.finish(), diagnostics: filter.diagnostics, regions: filter.regions }
}

impl Filter<'_> {
    fn run(&mut self) {
        let unit = self.unit;
        for span in unit.stray_pragmas() {
            self.output.remove(span);
            self.report(
                Diagnostic::new(Code::MalformedPragma, "no statement or declaration follows this pragma")
                    .label(span, "")
                    .help("put it on the line before a loop"),
            );
        }
        let everywhere = self.option_clauses();
        let mut is_found = false;
        for (index, item) in unit.items().iter().enumerate() {
            let is_wanted = item.is_function && !item.is_system && !everywhere.is_empty();
            if item.pragmas.is_empty() && !is_wanted {
                continue;
            }
            item.pragmas.iter().for_each(|span| self.output.remove(*span));
            match unit.parse(index).as_deref() {
                Ok(TopLevel::Function { pragmas, function }) => {
                    let is_chosen =
                        is_wanted && self.options.function.as_ref().is_none_or(|name| **name == *function.symbol.name);
                    is_found |= is_chosen;
                    self.function(function, pragmas, if is_chosen { &everywhere } else { &[] });
                }
                Ok(TopLevel::Declaration(declaration)) => self.defer_declaration(declaration),
                Err(error) => {
                    let mut skip = error.clone();
                    skip.message = format!("left as written: {}", skip.message);
                    if item.pragmas.is_empty() {
                        skip.severity = Severity::Remark;
                    }
                    self.report(item.pragmas.iter().fold(skip, |skip, span| skip.label(*span, "not applied")));
                }
            }
        }
        if let Some(name) = self.options.function.as_ref().filter(|_| !is_found && !everywhere.is_empty()) {
            self.report(
                Diagnostic::new(Code::BadOption, format!("`--function {name}`: the input defines no such function"))
                    .help("`hlo-pp funcs` lists them"),
            );
        }
    }

    /// Those of `--apply`.
    fn option_clauses(&mut self) -> Vec<Clause> {
        let parsed =
            self.options.apply.as_ref().map(|text| pragma::parse_option(text, self.unit, &self.options.defines));
        parsed.unwrap_or(Ok(Vec::new())).unwrap_or_else(|error| {
            self.report(error);
            Vec::new()
        })
    }

    fn report(&mut self, diagnostic: impl Into<Diagnostic>) {
        let mut diagnostic = diagnostic.into();
        if diagnostic.severity == Severity::Warning && self.options.strict {
            diagnostic.severity = Severity::Error;
        }
        if diagnostic.severity == Severity::Error {
            self.output.poison(diagnostic.labels.first().map_or(Span::NONE, |(span, _)| *span), &diagnostic.message);
        }
        if diagnostic.severity != Severity::Remark || self.options.remarks {
            self.diagnostics.push(diagnostic);
        }
    }
}
