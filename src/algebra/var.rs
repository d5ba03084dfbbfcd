//! Integer variables of the model.

use super::{Cond, Poly};
use crate::syntax::{IntType, Symbol};
use std::cell::OnceCell;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::rc::Rc;
use std::sync::atomic::{self, AtomicU64};

/// Ordered by age, so that output doesn't depend on addresses.
#[derive(Clone)]
pub struct Var(Rc<VarData>);

struct VarData {
    age: u64,
    role: Role,
    symbol: Symbol,
    twin: OnceCell<Var>,
}

#[derive(Clone, Debug)]
pub enum Role {
    /// Fixed before the nest starts.
    Param,
    /// Counts a loop of the original or the new nest, or the lanes of a block.
    Iterator,
    /// Known only while the nest runs, and then within these bounds.
    Unknown(Option<Poly>, Option<Poly>),
}

impl Var {
    /// The guard keeps parameters below this many bits, so that bounds and subscripts can't overflow 64.
    pub const PARAM_BITS: u32 = 40;

    pub fn new(symbol: Symbol, role: Role) -> Var {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Var(Rc::new(VarData { age: NEXT.fetch_add(1, atomic::Ordering::Relaxed), role, symbol, twin: OnceCell::new() }))
    }

    pub fn iterator(name: &str) -> Var {
        Var::new(Symbol::local(name, IntType::wide().into()), Role::Iterator)
    }

    /// Stands for a value within one question to isl. Those of one rank are equal, so the question is known again.
    pub fn placeholder(rank: u64) -> Var {
        let symbol = Symbol::local("placeholder", IntType::wide().into());
        Var(Rc::new(VarData { age: u64::MAX - rank, role: Role::Iterator, symbol, twin: OnceCell::new() }))
    }

    /// A value that the generated code computes ahead of the loops that use it.
    pub fn fixed(name: &str) -> Var {
        Var::new(Symbol::local(name, IntType::wide().into()), Role::Param)
    }

    pub fn unknown(low: Option<Poly>, high: Option<Poly>) -> Var {
        let [low, high] = [low, high].map(|bound| bound.filter(Poly::is_affine));
        Var::new(Symbol::local("unknown", IntType::wide().into()), Role::Unknown(low, high))
    }

    /// The C variable that holds it.
    pub fn symbol(&self) -> &Symbol {
        &self.0.symbol
    }

    pub fn is_param(&self) -> bool {
        matches!(self.0.role, Role::Param)
    }

    pub fn is_unknown(&self) -> bool {
        matches!(self.0.role, Role::Unknown(..))
    }

    /// The same variable in a second instance of a statement. A parameter is its own twin.
    pub fn twin(&self) -> Var {
        let role = || match &self.0.role {
            Role::Unknown(low, high) => Role::Unknown(low.as_ref().map(Poly::twin), high.as_ref().map(Poly::twin)),
            role => role.clone(),
        };
        if self.is_param() {
            self.clone()
        } else {
            self.0.twin.get_or_init(|| Var::new(self.symbol().clone(), role())).clone()
        }
    }

    /// What its type or its bounds say of it.
    pub fn facts(&self) -> Cond {
        let value = Poly::from(self);
        match (&self.0.role, self.symbol().ty.as_int()) {
            (Role::Unknown(low, high), _) => {
                let low = low.iter().map(|low| low.facts() & value.ge(low));
                Cond::all(low.chain(high.iter().map(|high| high.facts() & value.le(high))))
            }
            (Role::Param, Some(ty)) => {
                let ((low, high), limit) = (ty.possible_range(), 1 << Var::PARAM_BITS);
                value.within(low.max(-limit), high.min(limit))
            }
            _ => Cond::TRUE,
        }
    }
}

impl PartialEq for Var {
    fn eq(&self, other: &Var) -> bool {
        self.0.age == other.0.age
    }
}

impl Eq for Var {}

impl PartialOrd for Var {
    fn partial_cmp(&self, other: &Var) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Var {
    fn cmp(&self, other: &Var) -> Ordering {
        self.0.age.cmp(&other.0.age)
    }
}

impl Hash for Var {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.age.hash(state);
    }
}

impl fmt::Debug for Var {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.symbol().name)
    }
}
