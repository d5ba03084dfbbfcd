//! What names, tags and labels mean at the parser's position. Below these scopes lies the file's.

use super::{Parser, builtin};
use crate::syntax::{Record, Symbol, SymbolKind};
use std::collections::HashMap;

#[derive(Default)]
pub struct Scopes<'f> {
    /// The meanings of each key, innermost last, each with the depth of its scope.
    meanings: HashMap<Key<'f>, Vec<(usize, Meaning)>>,
    /// The keys that each open scope has bound.
    open: Vec<Vec<Key<'f>>>,
    /// The functions being defined, innermost last.
    pub functions: Vec<FunctionScope<'f>>,
}

#[derive(Default)]
pub struct FunctionScope<'f> {
    pub labels: HashMap<&'f str, Symbol>,
    /// False while the parameters of an old-style definition are being declared.
    pub in_body: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Key<'f> {
    Ordinary(&'f str),
    Tag(&'f str),
    LocalLabel(&'f str),
}

#[derive(Clone)]
pub enum Meaning {
    Symbol(Symbol),
    Record(Record),
}

impl<'f> Scopes<'f> {
    pub fn is_file_scope(&self) -> bool {
        self.open.is_empty()
    }

    pub fn enter(&mut self) {
        self.open.push(Vec::new());
    }

    /// Gives what the scope bound, the latest first.
    pub fn leave(&mut self) -> Vec<(Key<'f>, Meaning)> {
        let keys = self.open.pop().unwrap_or_default();
        keys.into_iter().rev().filter_map(|key| Some((key, self.meanings.get_mut(&key)?.pop()?.1))).collect()
    }

    pub fn bind(&mut self, key: Key<'f>, meaning: Meaning) {
        self.meanings.entry(key).or_default().push((self.open.len(), meaning));
        if let Some(keys) = self.open.last_mut() {
            keys.push(key);
        }
    }

    pub fn is_in_innermost(&self, key: Key<'f>) -> bool {
        self.innermost(key).is_some_and(|(depth, _)| *depth == self.open.len())
    }

    pub fn symbol(&self, key: Key<'f>) -> Option<Symbol> {
        if let (_, Meaning::Symbol(symbol)) = self.innermost(key)? { Some(symbol.clone()) } else { None }
    }

    pub fn record(&self, tag: &'f str) -> Option<Record> {
        if let (_, Meaning::Record(record)) = self.innermost(Key::Tag(tag))? { Some(record.clone()) } else { None }
    }

    fn innermost(&self, key: Key<'f>) -> Option<&(usize, Meaning)> {
        self.meanings.get(&key)?.last()
    }
}

impl<'f> Parser<'f> {
    pub(super) fn enter_scope(&self) {
        self.scopes.borrow_mut().enter();
    }

    pub(super) fn leaving_scope<T>(&self, value: T) -> T {
        self.scopes.borrow_mut().leave();
        value
    }

    pub(super) fn offset(&self, at: usize) -> u32 {
        self.tokens.span(at..at + 1).start
    }

    /// Needs no declaration to be parsed, since most names that are asked about are only being declared.
    pub(super) fn is_type(&self, at: usize) -> bool {
        let name = self.spelling(at);
        let local = self.scopes.borrow().symbol(Key::Ordinary(name));
        let declared = local.map(|symbol| symbol.kind == SymbolKind::Typedef);
        declared
            .or_else(|| self.file.is_typedef(name, self.offset(at)))
            .unwrap_or_else(|| builtin::type_named(name.as_bytes()).is_some())
    }

    pub(super) fn resolve(&self, at: usize) -> Option<Symbol> {
        self.resolve_spelling(self.spelling(at), self.offset(at))
    }

    pub(super) fn resolve_spelling(&self, name: &str, offset: u32) -> Option<Symbol> {
        let local = self.scopes.borrow().symbol(Key::Ordinary(name));
        local.or_else(|| self.file.symbol_before(name, offset))
    }

    pub(super) fn bind(&self, at: usize, symbol: &Symbol) {
        self.scopes.borrow_mut().bind(Key::Ordinary(self.spelling(at)), Meaning::Symbol(symbol.clone()));
    }
}
