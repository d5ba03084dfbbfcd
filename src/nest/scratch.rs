//! Local arrays, structs and out-parameters of which each iteration can have its own copy.

use super::aggregates::{is_aggregate, numbers};
use super::raiser::Raiser;
use super::{Access, CellId, Moment, Root, Step};
use crate::algebra::{Cond, Var};
use crate::isl::Set;
use crate::sema::effects::Effects;
use crate::sema::library::{self, Callee};
use crate::sema::{Context, flow};
use crate::syntax::build as c;
use crate::syntax::*;
use itertools::Itertools;

/// How many calls deep a pointer is followed.
const MAX_LOANS: usize = 3;

/// Whether the variable's address goes only to calls that keep no copy of it.
pub fn is_only_lent(variable: &Symbol, code: &Stmt, cx: &Context) -> bool {
    let is_plain =
        variable.is_automatic() && !variable.attributes.cleanup && variable.ty.innermost().kind != TypeKind::Other;
    is_plain && !Leaks { variable: Some(variable), is_pointer: false, loans: 0, cx }.in_node(code.into())
}

/// Whether an expression makes something that lasts until its block ends: a named type, or a compound literal whose
/// address may be kept.
pub fn outlasts_statement<'t>(code: impl Into<Node<'t>>, cx: &Context) -> bool {
    let code = code.into();
    let has_literal = code.any_expr(|part| matches!(part.kind, ExprKind::CompoundLiteral(..)));
    copy::names_a_type(code) || (has_literal && Leaks { variable: None, is_pointer: false, loans: 0, cx }.in_node(code))
}

/// Looks for an address within a variable, or within what a pointer points to, that may be kept.
#[derive(Clone, Copy)]
struct Leaks<'a> {
    /// `None` stands for every compound literal.
    variable: Option<&'a Symbol>,
    is_pointer: bool,
    loans: usize,
    cx: &'a Context<'a>,
}

impl Leaks<'_> {
    fn is_address(self, expr: &Expr) -> bool {
        match &expr.kind {
            _ if expr.ty.is_array() || expr.ty.kind == TypeKind::Other => self.is_part(expr),
            ExprKind::Name(symbol) => self.is_pointer && Some(symbol) == self.variable,
            ExprKind::Unary(UnaryOp::AddressOf, operand) => self.is_part(operand),
            ExprKind::Binary(BinaryOp::Add | BinaryOp::Sub, base, _)
            | ExprKind::Cast(_, base)
            | ExprKind::Step { target: base, .. } => expr.ty.is_pointer() && self.is_address(base),
            _ => false,
        }
    }

    fn is_part(self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Name(symbol) => !self.is_pointer && Some(symbol) == self.variable,
            ExprKind::CompoundLiteral(..) => self.variable.is_none(),
            ExprKind::Member { base, arrow: false, .. } | ExprKind::Unary(UnaryOp::Real | UnaryOp::Imag, base) => {
                self.is_part(base)
            }
            ExprKind::Member { base, .. } | ExprKind::Index(base, _) | ExprKind::Unary(UnaryOp::Deref, base) => {
                self.is_address(base)
            }
            _ => false,
        }
    }

    fn in_node(self, node: Node) -> bool {
        match node {
            Node::Stmt(Stmt { kind: StmtKind::Verbatim(_) | StmtKind::Function(_), .. }) => self.is_in(node),
            Node::Stmt(Stmt { kind: StmtKind::Expr(call), .. }) if self.is_block_move(call) => {
                self.in_operands(call.into(), &|_| true)
            }
            Node::Stmt(_) => self.in_operands(node, &|_| false),
            Node::Expr(expr) => self.is_address(expr) || self.inside(expr),
        }
    }

    fn is_in(self, node: Node) -> bool {
        self.variable.is_none_or(|variable| node.mentions(variable))
    }

    fn is_block_move(self, call: &Expr) -> bool {
        matches!(call.kind, ExprKind::Call(..))
            && matches!(library::library_name(call, self.cx), Some("memcpy" | "memmove" | "memset"))
    }

    /// Whether something other than the expression's own value leaks.
    fn inside(self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Query(text) => text.asks_alignment() && self.is_in(expr.into()),
            ExprKind::Special(_) => self.is_in(expr.into()),
            ExprKind::CompoundLiteral(..) => self.in_operands(expr.into(), &|_| false),
            // The last statement's value is kept.
            ExprKind::Statements(_) => Node::from(expr).any_expr(|part| self.is_address(part)),
            ExprKind::Call(_, arguments) => self.in_operands(expr.into(), &|argument| {
                arguments.iter().positions(|own| own == argument).all(|at| self.is_returned(expr, at))
            }),
            _ if self.is_address(expr) || self.is_part(expr) => self.in_operands(expr.into(), &|_| true),
            _ => self.in_operands(expr.into(), &|_| false),
        }
    }

    fn in_operands(self, node: Node, may_be_address: &dyn Fn(&Expr) -> bool) -> bool {
        let mut leaks = false;
        node.for_each_child(&mut |child| {
            leaks = leaks
                || match child {
                    Node::Expr(operand) if self.is_address(operand) => !may_be_address(operand) || self.inside(operand),
                    _ => self.in_node(child),
                }
        });
        leaks
    }

    /// Whether the callee is done with this argument when it returns.
    fn is_returned(self, call: &Expr, at: usize) -> bool {
        let Callee::Defined(function) = library::callee(call, self.cx) else { return false };
        function.parameters.get(at).is_some_and(|parameter| {
            let inner = Leaks { variable: Some(parameter), is_pointer: true, loans: self.loans + 1, ..self };
            self.loans < MAX_LOANS
                && parameter.ty.is_pointer()
                && !parameter.escapes()
                && !inner.in_node((&function.body).into())
        })
    }
}

impl Raiser<'_> {
    /// Tries a cell for each such outer variable of which this loop, just entered, is the innermost to hold every use.
    pub(super) fn privatize_scratch(&mut self, looped: &Loop) {
        let uses = |node: Node, variable: &Symbol| {
            let mut count = 0;
            node.any_expr(|part| {
                count += usize::from(part.as_symbol() == Some(variable));
                false
            });
            count
        };
        let declared = flow::declared_in(self.whole);
        for variable in Node::from(&looped.body).symbols() {
            let is_candidate = variable.is_automatic()
                && (is_aggregate(&variable.ty) || variable.escapes())
                && !variable.ty.is_variably_modified()
                && variable.ty.innermost().qualifiers == Qualifiers::default()
                && !declared.contains(&variable)
                && !self.lessons.pinned.contains(&variable)
                && !self.lessons.shared.contains(&variable);
            let holds_all = |body: &Stmt| uses(body.into(), &variable) == uses(self.whole.into(), &variable);
            if is_candidate
                && holds_all(&looped.body)
                && !Node::from(&looped.body).any_stmt(|stmt| stmt.as_loop().is_some_and(|inner| holds_all(&inner.body)))
                && Effects::of(&looped.body, self.cx).may_write(&variable)
                && !Node::from(self.whole).any_stmt(super::statements::is_marked)
                && self.is_dead_scratch(&variable)
            {
                let text = Verbatim::words("__typeof__ (").then_expr(c::name(&variable)).then(")");
                let cell = self.add_cell(&variable, TypeName { ty: variable.ty.clone(), text });
                self.scratch.push(cell);
            }
        }
    }

    fn is_dead_scratch(&self, variable: &Symbol) -> bool {
        let is_lent = variable.escapes();
        if is_lent && ![self.whole, &self.cx.function.body].iter().all(|code| is_only_lent(variable, code, self.cx)) {
            return false;
        }
        // With no pointer to it left over, its name shows every read.
        variable.address_taken.set(false);
        let is_live = (self.is_live)(variable);
        variable.address_taken.set(is_lent);
        !is_live
    }

    /// Gives up the cells from which an iteration may read what it hasn't written.
    pub(super) fn settle_scratch(&mut self) {
        for cell in std::mem::take(&mut self.scratch) {
            let accesses = self.nest.statements.iter().flat_map(|statement| {
                let own = statement.accesses.iter().filter(|access| access.place.root == Root::Cell(cell));
                own.enumerate().map(move |(position, access)| (&statement.at, position, access))
            });
            let accesses = accesses.collect_vec();
            if !accesses.iter().filter(|(.., access)| access.reads).all(|read| self.is_covered(cell, *read, &accesses))
            {
                self.lessons.shared.insert(self.nest.cell(cell).variable.clone());
            }
        }
    }

    fn is_covered(&self, cell: CellId, (at, position, read): Use, accesses: &[Use]) -> bool {
        let mut unset = Set::of(&read.domain);
        for &(earlier, own_position, write) in accesses.iter().filter(|(.., access)| access.writes && access.certain) {
            let Some(holds_it) = covers(write, read) else { continue };
            // The write is the twin instance.
            let mut is_before = !self.nest.precedes(at, earlier);
            if at.clock == earlier.clock && (own_position >= position || write.hole.is_some() || read.hole.is_some()) {
                is_before = is_before & !self.nest.same_iteration(&at.loops);
            }
            let same = self.nest.same_iteration(&self.nest.cell(cell).loops);
            let twins = self.nest.dimensions(&earlier.loops).map(Var::twin).collect_vec();
            let set = unset.and(&(write.domain.twin() & holds_it & same & is_before));
            unset = unset.subtract(&set.eliminate(|var| twins.contains(var))).coalesced();
        }
        let fields = read
            .ty
            .as_record()
            .filter(|_| numbers(&c::name(&Symbol::local("whole", read.ty.clone()))).is_some())
            .and_then(|record| record.0.fields.get());
        let is_set = |field: &Field| {
            field.name.clone().is_some_and(|name| {
                let place = read.place.clone().then(Step::Field(name));
                self.is_covered(cell, (at, position, &Access { place, ty: field.ty.clone(), ..read.clone() }), accesses)
            })
        };
        unset.is_empty() || fields.is_some_and(|fields| fields.iter().all(is_set))
    }
}

/// An access, with its statement and its position there.
type Use<'n> = (&'n Moment, usize, &'n Access);

/// When the twin instance of an exact write sets all that a read takes.
fn covers(write: &Access, read: &Access) -> Option<Cond> {
    let step = |(at, step): (usize, &Step)| match (step, read.place.path.get(at)?) {
        (Step::Index(written), Step::Index(index)) if written.is_affine() && index.is_affine() => {
            Some(written.twin().equals(index))
        }
        (Step::Field(written), Step::Field(field)) if written == field => Some(Cond::TRUE),
        _ => None,
    };
    Some(Cond::all(write.place.path.iter().enumerate().map(step).collect::<Option<Vec<_>>>()?))
}
