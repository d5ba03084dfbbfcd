//! The state of symbolic execution, and the loop that repeats it until it has nothing more to give up.

use super::params::Params;
use super::value::{Closed, Meaning, Reference};
use super::*;
use crate::algebra::{Cond, Var};
use crate::diagnostics::{Code, Diagnostic, Skip};
use crate::isl::Set;
use crate::sema::effects::Effects;
use crate::sema::{Context, flow};
use crate::source::Span;
use crate::syntax::{Expr, ExprData, Loop, Stmt, Symbol};
use indexmap::{IndexMap, IndexSet};
use std::collections::{HashMap, HashSet};

/// The deepest nest that is modelled.
const MAX_DEPTH: usize = 12;

/// What earlier attempts had to give up. Nodes are known by their address.
#[derive(Default)]
pub(super) struct Lessons {
    pub untracked: HashSet<Symbol>,
    /// Named in another tool's pragma, so it must stay the variable that it is.
    pub pinned: HashSet<Symbol>,
    /// Passed from one iteration to another, so it can't have a cell.
    pub shared: HashSet<Symbol>,
    /// Not an induction of this loop after all.
    pub irregular: HashSet<(*const Loop, Symbol)>,
    pub uncounted: HashMap<*const Loop, Skip>,
    /// Expressions that can't be computed before the nest, with the store or call that prevents it, if that is why.
    /// Each is kept alive, so that no other takes its address.
    pub unhoistable: HashMap<*const ExprData, (Expr, Option<Access>)>,
}

impl Lessons {
    fn count(&self) -> usize {
        self.untracked.len()
            + self.pinned.len()
            + self.shared.len()
            + self.irregular.len()
            + self.uncounted.len()
            + self.unhoistable.len()
    }
}

/// What is known of a variable that the nest assigns.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Binding {
    pub closed: Option<Closed>,
    pub meaning: Meaning,
}

pub(super) type Bindings = IndexMap<Symbol, Binding>;

#[derive(Clone)]
pub(super) struct Position {
    pub loops: Vec<LoopId>,
    pub domain: Cond,
    /// The code here runs at every point of `domain`.
    pub certain: bool,
    /// Inside a loop, a switch or a callee that is only part of a statement, where assignments must stay.
    pub verbatim: bool,
    /// The data-dependent `if`s around, and whether this is in their `else`.
    pub predicates: Vec<(CellId, bool)>,
    /// The outermost call, in a callee.
    pub call: Option<Span>,
    pub calls: usize,
    /// In a callee that is defined after the nest, whose types may be incomplete there.
    pub in_later_function: bool,
}

pub(super) struct Raiser<'a> {
    pub cx: &'a Context<'a>,
    /// All of the code being raised, as one block.
    pub whole: &'a Stmt,
    /// Whether a variable may be read after the nest.
    pub is_live: &'a dyn Fn(&Symbol) -> bool,
    pub written: &'a IndexSet<Symbol>,
    pub lessons: &'a mut Lessons,
    pub nest: Nest,
    pub params: Params,
    pub bindings: Bindings,
    pub here: Position,
    /// A trial run, which looks for inductions and records nothing.
    pub trial: bool,
    /// Needs are taken as met. A trial may do so for steps, which the real run confirms, but not for a loop's test.
    pub is_trusting: bool,
    /// The outermost loop isn't counted, so no clause can act on this model, and it need not be precise.
    pub is_moot: bool,
    /// Those of the statement being raised.
    pub accesses: Vec<Access>,
    /// Declared inside a statement or a callee, so no other statement can touch them.
    pub locals: HashSet<Symbol>,
    /// Declared in the nest, outside any one statement.
    pub dissolved: HashSet<Symbol>,
    /// The variables that have a cell here; later entries hide earlier ones.
    pub privates: Vec<(Symbol, CellId)>,
    /// Cells whose last value is wanted after the nest.
    pub live_cells: Vec<CellId>,
    /// Cells that are right only if each iteration writes all that it reads of them.
    pub scratch: Vec<CellId>,
    /// A callee's struct parameters that still equal what was passed.
    pub by_value: HashMap<Symbol, Reference>,
    /// What a jump to a label in this statement may have skipped.
    pub skippable: IndexSet<Symbol>,
    /// Assignments to tracked variables that are read after the nest.
    pub assignments: Vec<(Symbol, Moment, Expr)>,
    pub live_after: HashMap<Symbol, bool>,
    /// The unknowns that count the iterations of loops inside statements, and so take all their values.
    pub counters: HashSet<Var>,
    /// The parameters that the guard already turns away.
    pub excluded: Set,
    pub clock: usize,
}

/// Models consecutive statements, and evaluates the clauses' `arguments` on entry to them.
pub fn raise(
    items: &[Stmt],
    arguments: &[Expr],
    is_live: &dyn Fn(&Symbol) -> bool,
    cx: &Context,
) -> Result<Nest, Skip> {
    let whole = prepare::prepare(items, is_live, cx);
    if flow::loop_depth(&whole) > MAX_DEPTH {
        return Err(Diagnostic::new(Code::LimitExceeded, format!("the nest is more than {MAX_DEPTH} loops deep")));
    }
    let Effects { writes: mut written, sets_rounding, .. } = Effects::of(&whole, cx);
    if let Some(call) = sets_rounding {
        let skip = Diagnostic::new(Code::OrderedEffects, "the nest changes the rounding mode");
        return Err(skip
            .label(call, "no arithmetic may move past this")
            .help("name a loop that doesn't hold the call"));
    }
    written.extend(flow::declared_in(&whole).into_iter().chain(flow::assigned_in(&whole)));
    let mut lessons = Lessons::default();
    for _ in 0..64 {
        let known = lessons.count();
        let nest = Raiser::new(cx, &whole, is_live, &written, &mut lessons).run(arguments, known);
        if lessons.count() == known {
            return Ok(nest);
        }
    }
    Err(Diagnostic::new(Code::LimitExceeded, "the nest's variables depend on each other in too long a chain"))
}

impl<'a> Raiser<'a> {
    fn new(
        cx: &'a Context,
        whole: &'a Stmt,
        is_live: &'a dyn Fn(&Symbol) -> bool,
        written: &'a IndexSet<Symbol>,
        lessons: &'a mut Lessons,
    ) -> Self {
        let here = Position {
            loops: Vec::new(),
            domain: Cond::TRUE,
            certain: true,
            verbatim: false,
            predicates: Vec::new(),
            call: None,
            calls: 0,
            in_later_function: false,
        };
        Raiser {
            cx,
            whole,
            is_live,
            written,
            lessons,
            here,
            nest: Nest::default(),
            params: Params::default(),
            bindings: Bindings::new(),
            trial: false,
            is_trusting: false,
            is_moot: false,
            accesses: Vec::new(),
            locals: HashSet::new(),
            dissolved: HashSet::new(),
            privates: Vec::new(),
            live_cells: Vec::new(),
            scratch: Vec::new(),
            by_value: HashMap::new(),
            skippable: IndexSet::new(),
            assignments: Vec::new(),
            live_after: HashMap::new(),
            counters: HashSet::new(),
            excluded: Set::empty(),
            clock: 0,
        }
    }

    fn run(mut self, arguments: &[Expr], known_lessons: usize) -> Nest {
        self.bind_entry_values();
        self.note_pointer_origins();
        self.raise_promises();
        arguments.iter().for_each(|argument| self.raise_argument(argument));
        self.raise_items(self.whole.items());
        if self.lessons.count() == known_lessons {
            self.settle_scratch();
        }
        if self.lessons.count() == known_lessons {
            self.settle_final_values();
            self.settle_params();
        }
        self.nest
    }

    /// Runs `work` further in, where `condition` holds too.
    pub fn under<T>(&mut self, condition: &Cond, certain: bool, work: impl FnOnce(&mut Self) -> T) -> T {
        let outside = self.here.clone();
        self.here.domain = &outside.domain & condition;
        self.here.certain &= certain;
        let result = work(self);
        self.here = outside;
        result
    }

    /// Runs `work` on code that may or may not run, and whose assignments stay.
    pub fn verbatim<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.under(&Cond::TRUE, false, |raiser| {
            raiser.here.verbatim = true;
            work(raiser)
        })
    }

    pub fn now(&mut self) -> Moment {
        self.clock += 1;
        Moment { loops: self.here.loops.clone(), clock: self.clock, domain: self.here.domain.clone() }
    }
}
