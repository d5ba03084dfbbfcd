//! The names and tags of file scope, each worked out from its declarations when it is first needed.
//! An entity has one symbol, however often it is declared.

use super::parse::{self, builtin};
use super::skim::{Outline, skim};
use super::*;
use crate::source::Source;
use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

/// How many declarations may wait on one another's parse.
const NESTING_LIMIT: u32 = 32;

pub struct FileScope {
    pub source: Rc<Source>,
    pub outline: Outline,
    progress: Vec<Cell<Progress>>,
    nesting: Cell<u32>,
    /// All items before this one have been read in order.
    read_in_order: Cell<usize>,
    /// What the items read so far say of each name.
    declarations: RefCell<HashMap<Name, Vec<Symbol>>>,
    symbols: RefCell<HashMap<Name, Symbol>>,
    /// Functions that are overloaded, or whose body here is only for inlining.
    with_other_bodies: RefCell<HashSet<Name>>,
    /// What only blocks declare `extern`.
    externs: RefCell<HashMap<Name, Symbol>>,
    undeclared: RefCell<HashMap<Name, Symbol>>,
    records: RefCell<HashMap<RecordKey, Record>>,
    incomplete: RefCell<Vec<Record>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    Unread,
    Reading,
    Read,
}

#[derive(PartialEq, Eq, Hash)]
pub enum RecordKey {
    Tag(Name),
    /// The offset of a definition with no tag.
    Place(u32),
}

impl FileScope {
    pub fn new(source: Rc<Source>) -> FileScope {
        let outline = skim(&source);
        FileScope {
            progress: vec![Cell::new(Progress::Unread); outline.items.len()],
            source,
            outline,
            nesting: Cell::new(0),
            read_in_order: Cell::new(0),
            declarations: RefCell::default(),
            symbols: RefCell::default(),
            with_other_bodies: RefCell::default(),
            externs: RefCell::default(),
            undeclared: RefCell::default(),
            records: RefCell::default(),
            incomplete: RefCell::default(),
        }
    }

    /// `None` if the name isn't declared before `offset`.
    pub fn is_typedef(&self, name: &str, offset: u32) -> Option<bool> {
        let declared = self.outline.names.get(name.as_bytes())?;
        (declared.offset < offset).then_some(declared.is_typedef)
    }

    pub fn symbol_before(&self, name: &str, offset: u32) -> Option<Symbol> {
        self.is_typedef(name, offset).and_then(|_| self.symbol(name))
    }

    pub fn symbol(&self, name: &str) -> Option<Symbol> {
        if let Some(symbol) = self.symbols.borrow().get(name) {
            return Some(symbol.clone());
        }
        let declared = self.outline.names.get(name.as_bytes())?;
        // A typedef can only be repeated unchanged.
        let items = if declared.is_typedef { &declared.items[..1] } else { &declared.items };
        let unread = items.iter().filter(|&&item| !self.read(item)).count();
        let symbol = self.merge(self.declarations.borrow().get(name)?, items)?;
        if unread > 0 {
            // One of its own declarations mentions it, and needs only its type.
            return Some(symbol);
        }
        Some(self.symbols.borrow_mut().entry(symbol.name.clone()).or_insert(symbol).clone())
    }

    fn merge(&self, declarations: &[Symbol], items: &[usize]) -> Option<Symbol> {
        let first = declarations.iter().min_by_key(|symbol| symbol.span)?;
        let mut types = declarations.iter().map(|symbol| &symbol.ty);
        let complete = types.find(|ty| matches!(ty.kind, TypeKind::Array(_, Length::Fixed(_)))).unwrap_or(&first.ty);
        let mut attributes = declarations.iter().fold(first.attributes, |all, symbol| all.union(symbol.attributes));
        attributes.aliased |= self.outline.aliased.contains(&*first.name);
        let mut items = items.iter().map(|&item| &self.outline.items[item]);
        attributes.system &= !items.any(|item| item.is_function && !item.is_system);
        let symbol = Symbol::new(&first.name, complete.clone(), first.kind, first.span, attributes);
        // Code that is never parsed may take its address.
        symbol.address_taken.set(symbol.is_variable());
        Some(symbol)
    }

    /// Takes in what an item declares, and says whether that is done.
    fn read(&self, item: usize) -> bool {
        let nesting = self.nesting.get();
        if self.progress[item].get() == Progress::Unread && nesting < 2 * NESTING_LIMIT {
            self.progress[item].set(Progress::Reading);
            self.nesting.set(nesting + 1);
            if nesting == NESTING_LIMIT {
                // In order, each finds what it needs already read, however long the chain of typedefs is.
                for earlier in self.read_in_order.replace(item.max(self.read_in_order.get()))..item {
                    self.read(earlier);
                }
            }
            parse::declarations(self, item);
            self.nesting.set(nesting);
            self.progress[item].set(Progress::Read);
        }
        self.progress[item].get() == Progress::Read
    }

    pub fn add_declaration(&self, symbol: &Symbol) {
        self.declarations.borrow_mut().entry(symbol.name.clone()).or_default().push(symbol.clone());
    }

    pub fn note_other_bodies(&self, function: &str) {
        self.with_other_bodies.borrow_mut().insert(function.into());
    }

    pub fn has_other_bodies(&self, function: &str) -> bool {
        self.with_other_bodies.borrow().contains(function)
    }

    /// The entity that an `extern` or function declaration in a block refers to.
    pub fn linked(&self, local: Symbol) -> Symbol {
        local.address_taken.set(local.is_variable());
        let shared = self.symbol(&local.name).filter(|symbol| symbol.kind == local.kind).unwrap_or_else(|| {
            self.externs.borrow_mut().entry(local.name.clone()).or_insert_with(|| local.clone()).clone()
        });
        let adds_alias = local.attributes.aliased && !shared.attributes.aliased;
        if adds_alias || shared.kind != local.kind { local } else { shared }
    }

    /// A builtin, or a name that nothing declares.
    pub fn undeclared(&self, name: &str) -> Symbol {
        self.undeclared.borrow_mut().entry(name.into()).or_insert_with(|| builtin::symbol(name)).clone()
    }

    pub fn defines_tag_before(&self, tag: &str, offset: u32) -> bool {
        self.outline.tags.get(tag.as_bytes()).is_some_and(|&item| self.outline.items[item].span.start < offset)
    }

    /// Its fields are filled in later, since records that point to one another can form chains of any length.
    pub fn record(&self, key: RecordKey, is_union: bool) -> Record {
        let mut records = self.records.borrow_mut();
        let record = records.entry(key).or_insert_with_key(|key| {
            let tag = if let RecordKey::Tag(tag) = key { Some(tag.clone()) } else { None };
            let record = Record::incomplete(tag, is_union);
            self.incomplete.borrow_mut().push(record.clone());
            record
        });
        record.clone()
    }

    pub fn complete(&self, record: &Record) {
        if let Some(&item) = record.0.tag.as_ref().and_then(|tag| self.outline.tags.get(tag.as_bytes())) {
            self.read(item);
        }
    }

    pub fn complete_all_records(&self) {
        let next = || self.incomplete.borrow_mut().pop();
        while let Some(record) = next() {
            self.complete(&record);
        }
    }
}
