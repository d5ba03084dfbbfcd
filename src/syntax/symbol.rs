//! Declared things. A symbol is its identity, not its spelling: the printer renames where two would clash.

use super::Type;
use crate::source::Span;
use std::cell::Cell;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::rc::Rc;

pub type Name = Rc<str>;

#[derive(Clone)]
pub struct Symbol(Rc<SymbolData>);

#[derive(Clone, Debug)]
pub struct SymbolData {
    pub name: Name,
    pub ty: Type,
    pub kind: SymbolKind,
    /// The name in its first declaration.
    pub span: Span,
    pub attributes: Attributes,
    /// A pointer to it may exist, or a nested function, an `asm` or other threads use it.
    pub address_taken: Cell<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolKind {
    Variable(Storage),
    Function,
    Typedef,
    /// With its value, unless that depends on the target.
    Enumerator(Option<i128>),
    Label,
    /// A function of `macros.h`, copied into the output when it is used.
    Helper,
    /// A builtin, `__func__`, an implicitly declared function, or a loop's name in a pragma.
    Undeclared,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Automatic,
    Register,
    Parameter,
    /// `static` in a block, thread-local or not.
    StaticLocal,
    /// At file scope, or `extern` in a block.
    File,
}

/// What attributes and specifiers say of a symbol, over all its declarations.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Attributes {
    pub is_const: bool,
    pub is_pure: bool,
    pub no_return: bool,
    pub returns_twice: bool,
    pub cleanup: bool,
    pub thread_local: bool,
    /// `alias`, `weak`, `weakref` or an `asm` label: it may share storage with another name, or be replaced.
    pub aliased: bool,
    /// Its type comes from an expression, and could not be worked out. It may be a pointer or an array.
    pub untyped: bool,
    /// Declared in a system header.
    pub system: bool,
}

impl Attributes {
    pub fn union(self, other: Attributes) -> Attributes {
        Attributes {
            is_const: self.is_const || other.is_const,
            is_pure: self.is_pure || other.is_pure,
            no_return: self.no_return || other.no_return,
            returns_twice: self.returns_twice || other.returns_twice,
            cleanup: self.cleanup || other.cleanup,
            thread_local: self.thread_local || other.thread_local,
            aliased: self.aliased || other.aliased,
            untyped: self.untyped || other.untyped,
            system: self.system || other.system,
        }
    }
}

impl Symbol {
    pub fn new(name: &str, ty: Type, kind: SymbolKind, span: Span, attributes: Attributes) -> Symbol {
        Symbol(Rc::new(SymbolData { name: name.into(), ty, kind, span, attributes, address_taken: Cell::new(false) }))
    }

    /// A generated symbol, printed as `name` unless that would clash.
    pub fn fresh(name: &str, ty: Type, kind: SymbolKind) -> Symbol {
        Symbol::new(name, ty, kind, Span::NONE, Attributes::default())
    }

    /// A hint such as `list->next` gives its last word.
    pub fn local(hint: &str, ty: Type) -> Symbol {
        let is_break = |letter: char| letter.is_ascii() && !letter.is_ascii_alphanumeric() && !"_$\\".contains(letter);
        Symbol::fresh(hint.rsplit(is_break).next().unwrap_or(hint), ty, SymbolKind::Variable(Storage::Automatic))
    }

    pub fn label(name: &str) -> Symbol {
        Symbol::fresh(name, Type::void(), SymbolKind::Label)
    }

    /// Another symbol like this one, for a copy of its declaration.
    pub fn duplicate(&self) -> Symbol {
        Symbol(Rc::new(SymbolData::clone(self)))
    }

    pub fn is_variable(&self) -> bool {
        matches!(self.kind, SymbolKind::Variable(_))
    }

    /// Whether it lives in its function's frame.
    pub fn is_automatic(&self) -> bool {
        matches!(self.kind, SymbolKind::Variable(Storage::Automatic | Storage::Register | Storage::Parameter))
    }

    /// Whether a pointer or a call may reach this variable.
    pub fn escapes(&self) -> bool {
        self.is_variable() && (!self.is_automatic() || self.address_taken.get())
    }
}

impl Deref for Symbol {
    type Target = SymbolData;
    fn deref(&self) -> &SymbolData {
        &self.0
    }
}

impl PartialEq for Symbol {
    fn eq(&self, other: &Symbol) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Symbol {}

impl Hash for Symbol {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Rc::as_ptr(&self.0).hash(state);
    }
}

impl fmt::Debug for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.name)
    }
}
