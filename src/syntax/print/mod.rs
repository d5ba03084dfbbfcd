//! Prints the tree as C. Parentheses, braces, indentation and the spelling of symbols are all decided here.

mod expression;
mod hygiene;
mod statement;

pub use hygiene::{Namer, Spellings, Surroundings};
pub use statement::{ends_in_if, is_statement, needs_braces_as_arm};

use super::{Expr, Stmt, Symbol};
use crate::source::Span;
use itertools::Itertools;
use std::fmt;

/// Deeper code is indented no further, so that the output's size stays linear.
const DEEPEST_INDENT: usize = 32;
/// A line this long is broken at the next good place.
const LONG_LINE: usize = 72;

pub struct Line {
    /// `None` for a pragma, which starts at column 1.
    pub depth: Option<usize>,
    pub text: Vec<u8>,
    pub origin: Origin,
    /// The user's statement that this line is from, if that is in a `Kept` and the line has nothing generated.
    pub kept: Option<Span>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// It stands for the user's code at this offset.
    At(u32),
    Generated,
    /// It has only braces or an `else`, so no message or breakpoint can be about it.
    Punctuation,
}

/// On one line, for a message.
pub fn expr(expr: &Expr) -> String {
    let spellings = Spellings::new();
    let mut printer = Printer::new(&spellings);
    printer.is_inline = true;
    printer.full_expr(expr);
    text(&printer.finish())
}

/// With no line markers and no final newline.
pub fn stmt(stmt: &Stmt) -> String {
    let stmts = std::slice::from_ref(stmt);
    text(&lines(stmts, &Namer::default().spell(stmts, &Surroundings::NONE)))
}

pub fn lines(stmts: &[Stmt], spellings: &Spellings) -> Vec<Line> {
    let mut printer = Printer::new(spellings);
    stmts.iter().for_each(|stmt| printer.stmt(stmt));
    printer.finish()
}

fn text(lines: &[Line]) -> String {
    lines.iter().map(|line| String::from_utf8_lossy_owned(line.indented(b""))).join("\n")
}

impl Line {
    pub fn indented(&self, margin: &[u8]) -> Vec<u8> {
        let indent = self.depth.map(|depth| [margin, &b"    ".repeat(depth.min(DEEPEST_INDENT))].concat());
        [&indent.unwrap_or_default(), &self.text[..]].concat()
    }
}

impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&expr(self))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Keeping {
    No,
    /// In a `Kept`, but not yet in a statement of the user's.
    Soon,
    Within(Span),
}

struct Printer<'a> {
    spellings: &'a Spellings,
    done: Vec<Line>,
    line: Line,
    depth: usize,
    keeping: Keeping,
    /// Statements follow one another on the same line, as in a short `({ })`.
    is_inline: bool,
}

impl<'a> Printer<'a> {
    fn new(spellings: &'a Spellings) -> Printer<'a> {
        let line = Line { depth: Some(0), text: Vec::new(), origin: Origin::Generated, kept: None };
        Printer { spellings, done: Vec::new(), line, depth: 0, keeping: Keeping::No, is_inline: false }
    }

    fn finish(mut self) -> Vec<Line> {
        self.break_line(Origin::Punctuation);
        self.done
    }

    fn write(&mut self, text: impl AsRef<[u8]>) {
        self.line.text.extend_from_slice(text.as_ref());
    }

    fn spelling<'s>(&self, symbol: &'s Symbol) -> &'s str
    where
        'a: 's,
    {
        self.spellings.get(symbol).unwrap_or(&symbol.name)
    }

    fn name(&mut self, symbol: &Symbol) {
        self.write(self.spelling(symbol));
    }

    fn break_line(&mut self, origin: Origin) {
        let kept = if let Keeping::Within(span) = self.keeping { Some(span) } else { None };
        let next = Line { depth: Some(self.depth), text: Vec::new(), origin, kept };
        let mut ended = std::mem::replace(&mut self.line, next);
        ended.text.truncate(ended.text.trim_ascii_end().len());
        if !ended.text.is_empty() {
            self.done.push(ended);
        }
    }

    fn new_line(&mut self, origin: Origin) {
        if !self.is_inline {
            self.break_line(origin);
        } else if !self.line.text.is_empty() {
            self.write(" ");
        }
    }

    /// Goes on with the current line as code for this span.
    fn attribute_line_to(&mut self, span: Span) {
        if span.is_none() {
            self.line.kept = None;
        }
        if !self.is_inline {
            self.line.origin = if span.is_none() { Origin::Generated } else { Origin::At(span.start) };
        }
    }

    fn line_for(&mut self, span: Span) {
        self.new_line(Origin::Generated);
        self.attribute_line_to(span);
    }

    /// A space, or a new line if this one is long.
    fn space_or_break(&mut self) {
        if self.is_inline || self.line.text.len() < LONG_LINE {
            return self.write(" ");
        }
        let kept = self.line.kept;
        self.break_line(Origin::Generated);
        (self.line.depth, self.line.kept) = (Some(self.depth + 2), kept);
    }

    fn directive(&mut self, text: &[u8], origin: Origin) {
        self.break_line(origin);
        self.line.depth = None;
        self.write(text);
        self.break_line(Origin::Generated);
    }
}
