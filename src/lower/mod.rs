//! Turns a legal schedule into C: the loops, what their marks ask for, and the guard around them.
//!
//! Loops are generated one level at a time, with isl working out each level's bounds, so that a mark always lands on
//! the loop that it was made for.

mod accumulate;
mod band;
mod buffer;
mod cells;
mod coalesce;
mod frame;
mod gemm;
mod guard;
mod idiom;
mod pack;
mod parallel;
mod passes;
mod placed;
mod prefetch;
mod promote;
mod range;
mod run;
mod stretch;
mod vector;

use crate::algebra::Cond;
use crate::diagnostics::{Code, Diagnostic, Skip};
use crate::isl::Set;
use crate::nest::Nest;
use crate::schedule::{ClauseId, Obligations, Schedule};
use crate::sema::Context;
use crate::source::{Compiler, Span, Target};
use crate::syntax::Stmt;
use frame::Frame;
use indexmap::IndexMap;
use placed::Placed;

/// More nodes than this would take a C compiler minutes.
const MAX_NODES: usize = 400_000;

/// A clause that couldn't be carried out, if it is known which, and why.
pub struct Refusal(pub Option<ClauseId>, pub Skip);

type Lowered = Result<Vec<Stmt>, Refusal>;

struct Generator<'g> {
    nest: &'g Nest,
    cx: &'g Context<'g>,
    obligations: Obligations<'g>,
    heap: Vec<buffer::HeapBuffer>,
    /// For each clause that must find something to act on: nothing if it has, or else why not.
    outcomes: IndexMap<ClauseId, Option<Skip>>,
    nodes: usize,
}

/// The new nest under its guard, with `original` as the fallback. `reassociated` is the code under that promise.
pub fn lower<'g>(
    nest: &'g Nest,
    schedule: &Schedule,
    obligations: Obligations<'g>,
    reassociated: &[Span],
    original: &[Stmt],
    cx: &'g Context<'g>,
) -> Result<Stmt, Refusal> {
    let mut generator = Generator { nest, cx, obligations, heap: Vec::new(), outcomes: IndexMap::new(), nodes: 0 };
    let target = Target::current();
    let vector_bytes = Some(target.vector_bytes.unwrap_or(32))
        .filter(|bytes| *bytes < 64 && target.x86.is_some() && target.compiler != Compiler::Tcc);
    let code = match vector_bytes.and_then(|bytes| passes::in_passes(schedule, nest, bytes)) {
        None => generator.loops(schedule, reassociated)?,
        Some(fitted) => {
            let message = "where there are only 16 vector registers, a block with more sums runs in passes that fit";
            cx.remark(Diagnostic::new(Code::Choice, message).label(original[0].span, ""));
            let passes = generator.loops(&fitted, reassociated)?;
            match target.vector_bytes {
                Some(_) => passes,
                None => vector::by_registers(generator.loops(schedule, reassociated)?, passes),
            }
        }
    };
    if let Some((clause, skip)) =
        std::mem::take(&mut generator.outcomes).into_iter().find_map(|(clause, skip)| Some((clause, skip?)))
    {
        return Err(Refusal(Some(clause), skip));
    }
    Ok(generator.guarded(code, original))
}

impl<'g> Generator<'g> {
    fn loops(&mut self, schedule: &Schedule, reassociated: &[Span]) -> Lowered {
        let mut leaves = Placed::all(self.nest, schedule);
        // From here on, an update is a reduction only if it may be reordered.
        for access in leaves.iter_mut().flat_map(|leaf| &mut leaf.accesses).map(|site| &mut site.access) {
            let may_round =
                self.cx.promises.reassociate() || reassociated.iter().any(|scope| scope.contains(access.span));
            access.reduction = access.reduction.filter(|_| may_round || access.ty.as_int().is_some());
        }
        self.nodes = 0;
        self.body(leaves, &Frame::outermost(Set::of(&self.nest.known())))
    }

    /// The code for consecutive leaves inside the frame's loops.
    fn body(&mut self, mut leaves: Vec<Placed<'g>>, frame: &Frame) -> Lowered {
        let mut code = self.bind_cells(&mut leaves, frame)?;
        for child in leaves.chunk_by(|a, b| a.var_at(frame.depth()) == b.var_at(frame.depth())) {
            code.extend(if child[0].var_at(frame.depth()).is_some() {
                self.band(child.to_vec(), frame)?
            } else {
                self.run(child, frame)?
            });
        }
        Ok(code)
    }

    fn note_done(&mut self, clause: ClauseId) {
        self.outcomes.insert(clause, None);
    }

    /// This is the clause's failure, unless it finds something to act on elsewhere.
    fn note_idle(&mut self, clause: ClauseId, why: Skip) {
        self.outcomes.entry(clause).or_insert(Some(why));
    }

    fn account_for(&mut self, code: &[Stmt]) -> Result<(), Refusal> {
        self.nodes += code.iter().map(|stmt| crate::syntax::Node::from(stmt).size()).sum::<usize>();
        match self.nodes > MAX_NODES {
            true => Err(Refusal(
                None,
                Diagnostic::new(
                    Code::LimitExceeded,
                    format!("the new code would have more than {MAX_NODES} operations"),
                )
                .help("use smaller blocks"),
            )),
            false => Ok(()),
        }
    }
}

/// `code`, run only if the condition holds.
fn only_if(condition: &Cond, code: Vec<Stmt>) -> Vec<Stmt> {
    use crate::syntax::build as c;
    match () {
        _ if condition.is_false() || code.is_empty() => Vec::new(),
        _ if condition.is_true() => code,
        _ => vec![c::if_then(condition.to_c(), c::sequence(code))],
    }
}
