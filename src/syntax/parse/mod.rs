//! Parses one file-scope item. `grammar/c.lalrpop` recognises it, and the methods of [`Parser`] are its actions.

mod attribute;
pub(super) mod builtin;
mod declaration;
mod declarator;
pub(super) mod escape;
mod expression;
pub mod literal;
mod record;
mod scope;
mod specifier;
mod statement;
mod tokens;

use declaration::{Declaring, FunctionHead, FunctionStart};
use declarator::{Derivation, Parameter, Shape, TypeText};
use record::Enumeration;
use specifier::Specifiers;
use statement::Lead;

use super::file_scope::FileScope;
use super::lexer::Kind;
use super::{Expr, Item, Piece, Stmt, StmtKind, Symbol, TopLevel, Verbatim};
use crate::diagnostics::{Code, Diagnostic, Skip};
use crate::source::Span;
use lalrpop_util::{ParseError, lalrpop_mod};
use scope::Scopes;
use std::cell::{Cell, RefCell};
use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::rc::Rc;
use tokens::Tokens;

lalrpop_mod!(
    #[allow(clippy::all)]
    c
);

/// How deep statements and expressions may nest, together, so that any walk of the tree can recurse.
pub const DEPTH_LIMIT: u32 = 25_000;

pub struct Parsed {
    pub top_level: Rc<TopLevel>,
    pub stray_pragmas: Vec<Span>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Extent {
    Whole,
    /// Without initializers or a body, to learn what the item declares.
    Head,
}

struct Parser<'f> {
    file: &'f FileScope,
    item: &'f Item,
    extent: Extent,
    tokens: Tokens<'f>,
    /// The index of the look-ahead token.
    cursor: Cell<usize>,
    scopes: RefCell<Scopes<'f>>,
    /// By their first token: the runs of tokens that verbatim text holds as a name or an expression, and their ends.
    holes: RefCell<HashMap<usize, (usize, Piece)>>,
    /// The pragma tokens that the tree doesn't hold yet.
    unplaced_pragmas: RefCell<BTreeSet<usize>>,
    stray_pragmas: RefCell<Vec<Span>>,
    statement_depth: Cell<u32>,
    /// The first fault that an action found. It ends the token stream.
    failure: RefCell<Option<Skip>>,
}

pub fn item(file: &FileScope, index: usize) -> Result<Parsed, Skip> {
    let parser = Parser::new(file, index, Extent::Whole)?;
    let stmt = parser.run()?;
    parser.take_pragmas(parser.tokens.len(), false);
    escape::mark_taken_addresses(&stmt);
    let top_level = match stmt.kind {
        StmtKind::Function(function) => TopLevel::Function { pragmas: stmt.pragmas, function: function.into() },
        _ => TopLevel::Declaration(stmt),
    };
    Ok(Parsed { top_level: Rc::new(top_level), stray_pragmas: parser.stray_pragmas.into_inner() })
}

/// Adds what an item declares to the file's scope. After a syntax error, the rest of its names stay undeclared.
pub fn declarations(file: &FileScope, index: usize) {
    Parser::new(file, index, Extent::Head).and_then(|parser| parser.run()).ok();
}

fn too_deep(span: Span) -> Skip {
    Diagnostic::new(Code::LimitExceeded, format!("this code nests more than {DEPTH_LIMIT} levels deep"))
        .label(span, "the limit is reached here")
        .note("each bracket, each operator of a chain and each `else if` is a level")
        .help("split it into several statements or functions")
}

impl<'f> Parser<'f> {
    fn new(file: &'f FileScope, index: usize, extent: Extent) -> Result<Parser<'f>, Skip> {
        let items = &file.outline.items;
        let item = &items[index];
        let after_previous = index.checked_sub(1).map_or(0, |previous| items[previous].span.end);
        let tokens = match extent {
            Extent::Whole => Tokens::whole(file.source.bytes(), Span { start: after_previous, ..item.span })?,
            Extent::Head => Tokens::head(file.source.bytes(), item)?,
        };
        Ok(Parser {
            file,
            item,
            extent,
            unplaced_pragmas: RefCell::new((0..tokens.len()).filter(|&at| tokens.kind(at) == Kind::Pragma).collect()),
            tokens,
            cursor: Cell::new(0),
            scopes: RefCell::default(),
            holes: RefCell::default(),
            stray_pragmas: RefCell::default(),
            statement_depth: Cell::new(0),
            failure: RefCell::default(),
        })
    }

    fn run(&self) -> Result<Stmt, Skip> {
        let mut visible = self.tokens.visible(0..self.tokens.len());
        let mut unclassified = None;
        let stream = std::iter::from_fn(|| {
            if self.failure.borrow().is_some() {
                return None;
            }
            if let Some(name) = unclassified.take() {
                return Some((name + 1, if self.is_type(name) { Kind::IsType } else { Kind::IsVariable }, name + 1));
            }
            let at = visible.next()?;
            self.cursor.set(at);
            unclassified = (self.tokens.kind(at) == Kind::Name).then_some(at);
            Some((at, self.tokens.kind(at), at + 1))
        });
        let result = c::ItemParser::new().parse(self, stream);
        self.failure.take().map_or(Ok(()), Err)?;
        result.map_err(|error| self.syntax_error(&error))
    }

    fn syntax_error(&self, error: &ParseError<usize, Kind, &str>) -> Skip {
        let at = self.cursor.get();
        let span = self.tokens.span(at..at + 1);
        let fault = |message: String, label: &str| Diagnostic::new(Code::SyntaxError, message).label(span, label);
        let ParseError::UnrecognizedToken { token: (_, kind, _), expected } = error else {
            return fault("the input ends inside a declaration".into(), "nothing follows this");
        };
        let found: String = self.file.source.text(span).chars().take(40).collect();
        let previous = self.tokens.visible(0..at).next_back();
        let unknown = previous.filter(|&name| self.tokens.kind(name) == Kind::Name && self.resolve(name).is_none());
        match (kind, unknown) {
            (Kind::Stray, _) => fault(format!("stray `{}` in the program", found.escape_debug()), "not a C token"),
            (Kind::IsType, _) => fault(format!("`{found}` names a type here"), "expected a variable"),
            (Kind::IsVariable, _) => fault(format!("`{found}` is not a type here"), "expected a type"),
            (Kind::Name | Kind::TypeWord | Kind::Record | Kind::Storage, Some(name)) => self.unknown_type(name),
            _ => {
                let likely = [";", ")", "]", ":", "}", "while", "{", "("];
                let is_expected = |terminal: &str| expected.iter().any(|name| name.trim_matches('"') == terminal);
                let wanted = match likely.into_iter().find(|terminal| is_expected(terminal)) {
                    _ if is_expected("return") => "a statement".into(),
                    _ if is_expected("NUMBER") => "an expression".into(),
                    Some(terminal) if terminal != "(" || !is_expected("NAME") => format!("`{terminal}`"),
                    _ => "a name".into(),
                };
                fault(format!("expected {wanted} before `{found}`"), "unexpected here")
            }
        }
    }

    fn unknown_type(&self, name: usize) -> Skip {
        Diagnostic::new(Code::SyntaxError, format!("unknown type name `{}`", self.spelling(name)))
            .label(self.tokens.span(name..name + 1), "no typedef in scope has this name")
            .help("include its header, and run the preprocessor first: `cc -E`")
    }

    fn fail(&self, failure: impl FnOnce() -> Skip) {
        self.failure.borrow_mut().get_or_insert_with(failure);
    }

    fn spelling(&self, at: usize) -> &'f str {
        self.tokens.spelling(at)
    }

    fn with_attributes(&self, tokens: Range<usize>) -> Range<usize> {
        self.tokens.with_attributes(tokens)
    }

    fn hole(&self, tokens: Range<usize>, expr: Expr) -> Expr {
        self.holes.borrow_mut().insert(tokens.start, (tokens.end, Piece::Expr(expr.clone())));
        expr
    }

    fn name_hole(&self, at: usize, symbol: &Symbol) {
        self.holes.borrow_mut().insert(at, (at + 1, Piece::Name(symbol.clone())));
    }

    /// These tokens as text, with the holes that have been made in them.
    fn verbatim(&self, tokens: Range<usize>) -> Verbatim {
        let mut pieces = Vec::new();
        let mut at = tokens.start;
        while at < tokens.end && self.extent == Extent::Whole {
            let hole = self.holes.borrow_mut().remove(&at);
            let (end, piece) = hole.map_or_else(|| (at + 1, self.piece(at)), |(end, piece)| (end, Some(piece)));
            pieces.extend(piece);
            at = end;
        }
        Verbatim(pieces)
    }

    fn piece(&self, at: usize) -> Option<Piece> {
        match self.tokens.kind(at) {
            Kind::Pragma => self.embedded_pragma(at),
            Kind::Name if self.tokens.is_hidden(at) => Some(self.name_in_attribute(at)),
            _ => Some(Piece::Token(self.tokens.text(at).into())),
        }
    }
}
