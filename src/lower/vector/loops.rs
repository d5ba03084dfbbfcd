//! An inner loop that each lane leaves in its own time. It runs under a mask until no lane is left.
//! ```c
//! while (x < 100) x *= 2;
//! ```
//! becomes
//! ```c
//! for (;;) { running &= x < 100; if (!any(running)) break; x = select(running, x * 2, x); }
//! ```

use super::lanes::{Wide, signed_of};
use super::masks::inverse;
use super::statements::{is_named_by_pragma, is_simple};
use super::widener::Widener;
use crate::nest::{Access, Root};
use crate::sema::flow;
use crate::syntax::build as c;
use crate::syntax::*;

/// The state of the innermost such loop.
#[derive(Default)]
pub struct Running {
    /// The loop's own mask, then those of the branches around the current statement.
    pub masks: Vec<Wide>,
    /// A `break` is in a statement that runs lane by lane, so the whole loop must.
    pub is_stuck: bool,
}

impl Widener<'_> {
    pub fn masked_loop(&mut self, stmt: &Stmt, looped: &Loop) -> Option<()> {
        // One lane's store could reach another's load of a later round, which the legality check doesn't look at.
        let is_own = |access: &Access| {
            !access.writes || matches!(access.place.root, Root::Errno(_)) || self.held(&access.place).is_some()
        };
        let jumps = |inner: &Stmt| {
            matches!(
                inner.kind,
                StmtKind::Continue | StmtKind::Goto(_) | StmtKind::ComputedGoto(_) | StmtKind::Return(_)
            )
        };
        (self.leaf.accesses.iter().all(|site| is_own(&site.access))
            && !flow::has_labels(stmt)
            && !Node::from(stmt).any_stmt(jumps)
            && looped.init.iter().all(is_simple)
            && !is_named_by_pragma(stmt)
            && looped.condition.iter().all(|condition| self.is_pure(condition)))
        .then_some(())?;

        looped.init.iter().for_each(|init| self.statement(init));
        let ty = signed_of(self.lanes.lane_bytes);
        let Wide { expr, ty } =
            self.mask.clone().unwrap_or_else(|| Wide { expr: self.lanes.broadcast(c::int_of(-1, ty)), ty: ty.into() });
        let running = Wide { expr: self.lanes.variable("running", &ty, expr, &mut self.code), ty };
        let outer_mask = self.mask.replace(running.clone());
        let outer = std::mem::replace(&mut self.running, Running { masks: vec![running.clone()], is_stuck: false });
        self.known.clear();
        let body = self.collect(|widener| widener.round(looped, &running));
        self.mask = outer_mask;
        (!std::mem::replace(&mut self.running, outer).is_stuck)
            .then(|| self.code.push(c::for_loop(None, None, None, c::block(body), Naming::Hidden)))
    }

    fn round(&mut self, looped: &Loop, running: &Wide) {
        let test = |widener: &mut Self| {
            if let Some(condition) = &looped.condition {
                let holds = widener.truth(&widener.canonical(condition));
                widener.restrict(running, holds);
                widener.known.clear();
            }
            let any = widener.any(running);
            widener.code.push(c::if_then(c::not(any), StmtKind::Break.into()));
        };
        if looped.form != LoopForm::DoWhile {
            test(self);
        }
        self.statement(&looped.body);
        looped.step.iter().for_each(|step| self.statement(&c::stmt(step.clone())));
        if looped.form == LoopForm::DoWhile {
            test(self);
        }
    }

    fn restrict(&mut self, mask: &Wide, to: Wide) {
        let to = self.convert(to, &mask.ty).expr;
        self.code.push(c::stmt(c::compound(BinaryOp::BitAnd, mask.expr.clone(), to)));
    }

    /// `break`: the lanes that are on go off for the rest of the loop.
    pub fn leave(&mut self) -> Option<()> {
        let (leaving, masks) = (self.running.masks.last()?.clone(), self.running.masks.clone());
        masks.iter().for_each(|mask| self.restrict(mask, inverse(&leaving)));
        Some(())
    }
}
