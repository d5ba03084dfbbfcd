//! Where a region stands in its function, which decides whether new code needs braces and what it may be called.

use crate::source::{Source, Span};
use crate::syntax::lexer::Lexer;
use crate::syntax::{build as c, *};
use std::collections::{HashMap, HashSet};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    File,
    /// A function's whole body.
    Body,
    /// Among a block's items, where it declares nothing.
    Statement,
    /// Among a block's items, where the rest of the block may use what it declares.
    Declaration,
    /// Under an `if`, a loop or a label, where there is room for one statement.
    Arm,
    /// The statement that gives a `({ })` its value.
    Value,
    /// The braces of a `({ })`, with all that they hold.
    Valued,
}

/// What is known of one file-scope item.
pub struct Layout<'u> {
    source: &'u Source,
    pub names: HashSet<&'u str>,
    /// The user declares a variable in a `for`, so the dialect is not C89.
    pub declares_in_for: bool,
    /// Every statement, in order of their starts, outermost first.
    statements: Vec<(Span, Place)>,
    labels: HashSet<Symbol>,
    /// The start of the block that declares each symbol.
    blocks: HashMap<Symbol, u32>,
}

impl<'u> Layout<'u> {
    pub fn new(unit: &'u Unit, index: usize) -> Layout<'u> {
        let (source, span) = (&**unit.source(), unit.items()[index].span);
        let mut layout = Layout {
            source,
            names: Lexer::within(source.bytes(), span).names().collect(),
            declares_in_for: false,
            statements: vec![(span, Place::File)],
            labels: HashSet::new(),
            blocks: HashMap::new(),
        };
        match unit.parse(index).as_deref() {
            Ok(TopLevel::Function { function, .. }) => layout.add(&function.body, Place::Body),
            Ok(TopLevel::Declaration(stmt)) => layout.add_declared(stmt, 0),
            Err(_) => {}
        }
        layout.statements.sort_by_key(|(span, _)| span.start);
        layout
    }

    fn add(&mut self, stmt: &Stmt, place: Place) {
        self.statements.push((stmt.span, place));
        match &stmt.kind {
            StmtKind::Block(items) => return self.add_items(stmt, items, Place::Statement),
            StmtKind::Labelled(Label::Named(label), _) => drop(self.labels.insert(label.clone())),
            StmtKind::Loop(looped) => {
                self.declares_in_for |= matches!(&looped.init, Some(Stmt { kind: StmtKind::Declaration(_), .. }));
            }
            _ => {}
        }
        let inner = if matches!(stmt.kind, StmtKind::Function(_)) { Place::Body } else { Place::Arm };
        Node::Stmt(stmt).for_each_child(&mut |child| match child {
            Node::Stmt(child) => self.add(child, inner),
            Node::Expr(_) => child.walk(&mut |node| {
                let Node::Stmt(block) = node else { return true };
                self.statements.push((block.span, Place::Valued));
                self.add_items(block, block.items(), Place::Value);
                false
            }),
        });
    }

    fn add_items(&mut self, block: &Stmt, items: &[Stmt], last: Place) {
        let end = value_of(items).map(|(at, _)| at);
        for (index, item) in items.iter().enumerate() {
            self.add_declared(item, block.span.start);
            let place = match item.kind {
                StmtKind::Declaration(_) | StmtKind::Function(_) => Place::Declaration,
                _ if Some(index) == end => last,
                _ => Place::Statement,
            };
            self.add(item, place);
        }
    }

    fn add_declared(&mut self, item: &Stmt, block: u32) {
        if let StmtKind::Declaration(declaration) = &item.kind {
            self.blocks.extend(declaration.declared().map(|symbol| (symbol.clone(), block)));
        }
    }

    /// The outermost statements of a region.
    fn covered(&self, region: Span) -> impl Iterator<Item = (Span, Place)> {
        let first_from = move |offset: u32| {
            let found = self.statements.get(self.statements.partition_point(|(span, _)| span.start < offset));
            found.copied().filter(|(span, _)| region.contains(*span))
        };
        std::iter::successors(first_from(region.start), move |(previous, _)| first_from(previous.end))
    }

    pub fn place(&self, region: Span) -> Place {
        let places = self.covered(region).map(|(_, place)| place);
        places.reduce(|first, next| if next == Place::Statement { first } else { next }).unwrap_or(Place::Arm)
    }

    /// Whether code outside the region may use this symbol.
    pub fn is_shared(&self, symbol: &Symbol, region: Span) -> bool {
        self.labels.contains(symbol)
            || self.blocks.get(symbol).is_some_and(|block| *block < region.start && region.contains(symbol.span))
    }

    /// The indentation of the line on which the region's code starts.
    pub fn margin(&self, region: Span) -> &'u [u8] {
        const WIDEST: usize = 80;
        let start = self.covered(region).next().map_or(region.start, |(span, _)| span.start);
        let line = &self.source.bytes()[self.source.line_start(start) as usize..];
        &line[..line.iter().take(WIDEST).take_while(|byte| matches!(byte, b' ' | b'\t')).count()]
    }
}

impl Place {
    /// The statements, in braces if they need them here.
    pub fn fit(self, mut stmts: Vec<Stmt>) -> Vec<Stmt> {
        if self == Place::Statement && stmts.first().is_some_and(|first| first.kind == StmtKind::Nothing) {
            // In braces, a pragma such as `STDC FP_CONTRACT` would no longer cover the rest of its block.
            let rest = self.fit(stmts.split_off(1));
            return stmts.into_iter().chain(rest).collect();
        }
        while matches!(self, Place::Statement | Place::Arm)
            && let [Stmt { kind: StmtKind::Block(items), pragmas, .. }] = &mut stmts[..]
            && pragmas.iter().all(|pragma| pragma.ours)
            && matches!(items[..], [Stmt { kind: StmtKind::Block(_), .. }])
        {
            stmts = std::mem::take(items);
        }
        let only = if let [only] = &stmts[..] { Some(only) } else { None };
        let fits = match self {
            Place::File | Place::Declaration => true,
            Place::Body => only.is_some_and(|only| matches!(only.kind, StmtKind::Block(_)) && only.pragmas.is_empty()),
            Place::Statement => stmts.is_empty() || only.is_some_and(print::is_statement),
            Place::Arm => only.is_some_and(|only| {
                matches!(only.kind, StmtKind::Block(_))
                    || !(print::needs_braces_as_arm(only) || print::ends_in_if(only))
            }),
            Place::Valued => false,
            Place::Value => only.is_some_and(|only| matches!(only.kind, StmtKind::Expr(_))),
        };
        if fits {
            return stmts;
        }
        while matches!(self, Place::Value | Place::Valued)
            && let Some(block) = stmts.pop_if(|last| matches!(last.kind, StmtKind::Block(_)))
        {
            stmts.extend_from_slice(block.items());
        }
        let block = c::block(stmts);
        vec![if self == Place::Value {
            c::stmt(Expr::new(ExprKind::Statements(Box::new(block)), Span::NONE))
        } else {
            block
        }]
    }
}
