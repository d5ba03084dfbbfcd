//! Splices new code into the input. Every byte outside a replaced region passes through, on its own line number.

mod c89;
mod helpers;
mod markers;
mod place;
#[cfg(test)]
mod tests;

use crate::source::directive::{self, Directive};
use crate::source::{Source, Span};
use crate::syntax::print::{self, Namer, Surroundings};
use crate::syntax::{Function, Node, Stmt, StmtKind, SymbolKind, Unit, build as c};
use helpers::Helpers;
use markers::Writer;
use place::{Layout, Place};
use std::cmp::Reverse;
use std::collections::HashMap;

pub struct Output<'u> {
    unit: &'u Unit,
    edits: Vec<(Span, Vec<u8>)>,
    /// The offset at which each goes, the offset whose line it claims, and its text.
    poisons: Vec<(u32, u32, Vec<u8>)>,
    helpers: Helpers<'u>,
    namer: Namer,
    layouts: HashMap<usize, Layout<'u>>,
}

impl<'u> Output<'u> {
    pub fn new(unit: &'u Unit) -> Output<'u> {
        let (edits, poisons, namer, layouts) = Default::default();
        Output { unit, edits, poisons, helpers: Helpers::new(unit.source()), namer, layouts }
    }

    /// Replaces a region, from its first pragma line to its end. Edits inside it are dropped. Gives the statements as
    /// they were made to fit their place.
    pub fn replace(&mut self, span: Span, stmts: &[Stmt]) -> Vec<Stmt> {
        let (unit, source) = (self.unit, &**self.unit.source());
        let index = unit.item_at(span.start).expect("a region lies in an item");
        let layout = &*self.layouts.entry(index).or_insert_with(|| Layout::new(unit, index));
        let place = layout.place(span);
        let mut stmts = stmts.to_vec();
        if !layout.declares_in_for {
            stmts.iter_mut().for_each(c89::declare_iterators_first);
        }
        let stmts = place.fit(stmts);

        let mentions = |name: &str| match place {
            Place::File => !unit.items_mentioning(name).is_empty(),
            _ => layout.names.contains(name),
        };
        let surroundings = Surroundings {
            mentions: &mentions,
            is_macro: &|name| source.macro_at(name, span.start).is_some(),
            is_shared: &|symbol| layout.is_shared(symbol, span),
        };
        // A function's outermost block is the scope of its parameters too.
        let outermost = if place == Place::Body { stmts[0].items() } else { &stmts };
        let mut spellings = self.namer.spell(outermost, &surroundings);
        for symbol in stmts.iter().flat_map(|stmt| Node::Stmt(stmt).symbols()) {
            if symbol.kind == SymbolKind::Helper {
                let name = self.helpers.require(&symbol.name, unit.items()[index].lead.min(span.start));
                spellings.insert(symbol, name);
            }
        }

        let mut writer = Writer::new(source, span);
        writer.code(&print::lines(&stmts, &spellings), layout.margin(span));
        for line in surviving_directives(source, span) {
            writer.unmarked_line(line);
        }
        self.edits.push((span, writer.finish()));
        stmts
    }

    /// Foreign pragmas above the function stay where they are.
    pub fn replace_function(&mut self, span: Span, function: &Function) {
        let item = &self.unit.items()[self.unit.item_at(span.start).expect("a function is an item")];
        for pragma in item.pragmas.iter().filter(|pragma| span.contains(**pragma)) {
            self.remove(*pragma);
        }
        self.replace(item.span, &[Stmt::from(StmtKind::Function(Box::new(function.clone()))).at(item.span)]);
    }

    /// Consumes a pragma. Lines keep their numbers.
    pub fn remove(&mut self, span: Span) {
        let bytes = &self.unit.source().bytes()[span.range()];
        self.edits.push((span, bytes.iter().copied().filter(|&byte| byte == b'\n').collect()));
    }

    /// Makes the output fail to compile, with this message at this span's line. The assertion itself goes before the
    /// enclosing function, since it couldn't stand everywhere that a pragma can.
    pub fn poison(&mut self, span: Span, message: &str) {
        let end = self.unit.source().bytes().len() as u32;
        let item = self.unit.item_at(span.start).map(|index| &self.unit.items()[index]);
        self.poisons.push((item.map_or(end, |item| item.lead), span.start, poison(message)));
    }

    pub fn finish(mut self) -> Vec<u8> {
        let source = &**self.unit.source();
        // Of edits that start together the widest wins, and of equal ones the latest.
        self.edits.reverse();
        self.edits.sort_by_key(|(span, _)| (span.start, Reverse(span.end)));
        let mut edits = self.edits.into_iter().peekable();
        let mut insertions = self.poisons;
        insertions.extend(self.helpers.definitions().into_iter().map(|(offset, text)| (offset, offset, text)));
        insertions.sort_by_key(|(offset, ..)| *offset);

        let mut output = Vec::with_capacity(source.bytes().len());
        let mut copied = 0;
        let mut splice = |span: Span, text: &[u8]| {
            if span.start >= copied {
                output.extend(&source.bytes()[copied as usize..span.start as usize]);
                output.extend(text);
                copied = span.end;
            }
        };
        for (offset, claimed, text) in insertions {
            while let Some((span, text)) = edits.next_if(|(span, _)| span.start < offset && span.end <= offset) {
                splice(span, &text);
            }
            // An insertion that falls inside a region goes before it.
            let start = edits.peek().map_or(offset, |(span, _)| span.start.min(offset));
            let mut writer = Writer::new(source, Span { start, end: start });
            writer.system_text(&text, claimed);
            splice(Span { start, end: start }, &writer.finish());
        }
        edits.for_each(|(span, text)| splice(span, &text));
        let end = source.bytes().len();
        splice(Span::new(end, end), b"");
        output
    }
}

/// The `#define`, `#undef` and `#ident` lines in a region, which the code after it may rely on.
fn surviving_directives(source: &Source, span: Span) -> impl Iterator<Item = &[u8]> {
    let bytes = &source.bytes()[span.range()];
    let lines = directive::lines(bytes).into_iter().map(|line| &bytes[line]);
    lines.filter(|line| matches!(Directive::read(line), Directive::Macro { .. } | Directive::Other))
}

/// A line that no compiler accepts, and that shows the message.
pub fn poison(message: &str) -> Vec<u8> {
    format!("_Static_assert(0, {});\n", c::string(format!("hlo-pp: {message}").as_bytes())).into_bytes()
}
