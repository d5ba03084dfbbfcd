//! The translation unit, parsed only as far as it is asked about.

use super::file_scope::FileScope;
use super::lexer::Lexer;
use super::parse::{self, Parsed};
use super::{Function, Pragma, Stmt, Symbol, SymbolKind};
use crate::diagnostics::Skip;
use crate::source::{Source, Span};
use std::cell::OnceCell;
use std::collections::HashMap;
use std::rc::Rc;

pub struct Unit {
    file: FileScope,
    parsed: Vec<OnceCell<Result<Parsed, Skip>>>,
    mentions: OnceCell<HashMap<Box<str>, Vec<usize>>>,
}

/// A declaration or a function definition at file scope.
pub struct Item {
    /// Without the pragmas above it.
    pub span: Span,
    /// Our pragmas above or inside it.
    pub pragmas: Vec<Span>,
    pub is_function: bool,
    pub is_system: bool,
    /// Where code can go before it without parting it from a pragma that is about it.
    pub lead: u32,
    /// The offset of a function's opening brace.
    pub body: Option<u32>,
}

#[derive(Debug)]
pub enum TopLevel {
    Function { pragmas: Vec<Pragma>, function: Rc<Function> },
    Declaration(Stmt),
}

impl Unit {
    /// Types depend on [`crate::source::Target::current`], which must not change once anything is parsed.
    pub fn new(source: Rc<Source>) -> Unit {
        let file = FileScope::new(source);
        let parsed = file.outline.items.iter().map(|_| OnceCell::new()).collect();
        Unit { file, parsed, mentions: OnceCell::new() }
    }

    pub fn source(&self) -> &Rc<Source> {
        &self.file.source
    }

    pub fn items(&self) -> &[Item] {
        &self.file.outline.items
    }

    pub fn may_set_layout(&self) -> bool {
        self.file.outline.packs_structs || self.file.outline.sets_byte_order
    }

    /// The first item that ends after `offset`: the one that holds it, or the one below a pragma there.
    pub fn item_at(&self, offset: u32) -> Option<usize> {
        let index = self.items().partition_point(|item| item.span.end <= offset);
        (index < self.items().len()).then_some(index)
    }

    /// Our pragmas that precede no statement or declaration. The tree doesn't hold them.
    pub fn stray_pragmas(&self) -> Vec<Span> {
        let annotated = (0..self.items().len()).filter(|&index| !self.items()[index].pragmas.is_empty());
        let inside = annotated.flat_map(|index| self.parsed(index)).flat_map(|parsed| &parsed.stray_pragmas);
        inside.chain(&self.file.outline.trailing_pragmas).copied().collect()
    }

    pub fn parse(&self, index: usize) -> Result<Rc<TopLevel>, Skip> {
        self.parsed(index).as_ref().map(|parsed| parsed.top_level.clone()).map_err(Skip::clone)
    }

    fn parsed(&self, index: usize) -> &Result<Parsed, Skip> {
        self.parsed[index].get_or_init(|| {
            let parsed = parse::item(&self.file, index);
            self.file.complete_all_records();
            parsed
        })
    }

    /// The body that a call of `function` is certain to run, if this file has it.
    pub fn definition(&self, function: &Symbol) -> Option<Rc<Function>> {
        if function.kind != SymbolKind::Function || function.attributes.aliased {
            return None;
        }
        let declarations = &self.file.outline.names.get(function.name.as_bytes())?.items;
        let index = *declarations.iter().find(|&&index| self.items()[index].is_function)?;
        match &*self.parse(index).ok()? {
            TopLevel::Function { function: found, .. } if found.symbol == *function => {
                (!self.file.has_other_bodies(&function.name)).then(|| found.clone())
            }
            _ => None,
        }
    }

    /// What a name means at the end of the file.
    pub fn lookup(&self, name: &str) -> Option<Symbol> {
        let symbol = self.file.symbol(name);
        self.file.complete_all_records();
        symbol
    }

    /// The items in which this identifier occurs, whatever it means there.
    pub fn items_mentioning(&self, name: &str) -> Vec<usize> {
        let mentions = self.mentions.get_or_init(|| {
            let mut mentions: HashMap<&str, Vec<usize>> = HashMap::new();
            for (index, item) in self.items().iter().enumerate() {
                for name in Lexer::within(self.source().bytes(), item.span).names() {
                    let items = mentions.entry(name).or_default();
                    if items.last() != Some(&index) {
                        items.push(index);
                    }
                }
            }
            mentions.into_iter().map(|(name, items)| (name.into(), items)).collect()
        });
        mentions.get(name).cloned().unwrap_or_default()
    }
}
