//! `idiom` under `reassociate`: three loops that multiply matrices become a CBLAS call.
//! ```c
//! for (i = 0; i < m; i++) for (j = 0; j < n; j++) for (k = 0; k < p; k++) C[i * n + j] += A[i * p + k] * B[j * p + k];
//! ```
//! becomes
//! ```c
//! if (!hlo_dgemm(0, 1, m, n, p, 1, A, p, B, p, C, n)) the loops;
//! ```
//! The guard has shown that the arrays are apart. The helper declines what BLAS doesn't take, such as a negative stride.

use super::band::values_of;
use super::frame::Frame;
use super::range::Range;
use super::stretch::Subject;
use super::{Generator, only_if};
use crate::algebra::{Cond, Poly, Var};
use crate::diagnostics::{Code, Diagnostic};
use crate::nest::{Place, Root, Step};
use crate::syntax::build as c;
use crate::syntax::*;
use itertools::Itertools;

/// An array as two of the loops see it.
struct Matrix {
    row: Var,
    /// Moves from one element to the next.
    column: Var,
    start: Expr,
    /// Elements from one row to the next.
    stride: Expr,
}

impl<'g> Generator<'g> {
    /// `loops`, or a call that leaves to them only what BLAS can't do.
    pub(super) fn with_matrix_multiply(
        &mut self,
        loops: Vec<Stmt>,
        subject: &Subject<'_, 'g>,
        frame: &Frame,
    ) -> Vec<Stmt> {
        let Some(clause) = subject.level.marks.multiply else { return loops };
        match self.matrix_multiply(subject, frame) {
            Ok((runs, call)) => {
                self.note_done(clause);
                only_if(&runs, vec![c::if_then(c::not(call), c::kept(c::sequence(loops)))])
            }
            Err(why) => {
                self.note_idle(clause, Diagnostic::new(Code::NothingToDo, why).label(subject.level.span, ""));
                loops
            }
        }
    }

    /// When the loops have iterations, and the call.
    fn matrix_multiply(&self, subject: &Subject<'_, 'g>, frame: &Frame) -> Result<(Cond, Expr), &'static str> {
        let leaf = &subject.leaves[0];
        let product = leaf.statement.and_then(|statement| statement.as_product()).expect("only a product is marked");
        let routine = if product.is_double { "dgemm" } else { "sgemm" };
        if [format!("cblas_{routine}"), format!("{routine}_")]
            .iter()
            .any(|name| **name == *self.cx.function.symbol.name)
        {
            return Err("the nest is inside the library function itself");
        }
        if !frame.lanes().is_empty() || !frame.registers.is_empty() || !leaf.copies_out.is_empty() {
            return Err("the product is kept in variables, which a library can't reach");
        }
        let axis = |(var, level): &(Var, crate::schedule::Level)| {
            let values = values_of(subject.leaves, std::slice::from_ref(var), frame);
            let range = Range::of(&values, &|| None, var, &frame.context, level.step.signum(), false)?;
            let (low, high) = if range.step < 0 { (range.last, range.first) } else { (range.first, range.last) };
            (range.step.abs() == 1).then_some((var.clone(), low, high, range.guard))
        };
        let not_a_box = "BLAS multiplies whole matrices, and these loops leave out some iterations of their box";
        let axes: Vec<_> = leaf.loops[frame.depth()..].iter().map(axis).collect::<Option<_>>().ok_or(not_a_box)?;
        let inside = Cond::all(axes.iter().map(|(var, low, high, guard)| Poly::from(var).within(low, high) & guard));
        frame.context.and(&inside).implies(&leaf.active).ok_or(not_a_box)?;

        let origin = axes.iter().map(|(var, low, ..)| (var.clone(), low.clone())).collect_vec();
        let not_matrices =
            "the arrays aren't `c[i][j]`, `a[i][k]` and `b[k][j]` or their transposes, with evenly spaced rows";
        let matrix = |at: usize| Matrix::of(&leaf.accesses[at].access.place, &origin).ok_or(not_matrices);
        let (total, mut left, mut right) =
            (matrix(product.total)?, matrix(product.operands[0])?, matrix(product.operands[1])?);
        if !left.has(&total.row) {
            std::mem::swap(&mut left, &mut right);
        }
        let (summed, _) = origin.iter().find(|(var, _)| !total.has(var)).expect("a matrix has two of the three");
        let is_product = left.has(&total.row) && left.has(summed) && right.has(summed) && right.has(&total.column);
        is_product.ok_or(not_matrices)?;

        let count = |wanted: &Var| {
            axes.iter().filter(|(var, ..)| var == wanted).map(|(_, low, high, _)| high - low + 1).sum::<Poly>()
        };
        let counts = [&total.row, &total.column, summed].map(count);
        let scales = product.scales.iter().map(|scale| leaf.fill(scale, &|place| frame.element(place)));
        let element = TypeName::of_value(&leaf.accesses[product.total].access.place.to_c());
        let scale = scales.map(|scale| c::convert(element.clone(), scale)).reduce(c::mul).unwrap_or(c::int(1));
        let transposes =
            [left.row == *summed, right.column == *summed].map(|is_transposed| c::int(is_transposed.into()));
        let arguments = (transposes.into_iter().chain(counts.iter().map(Poly::to_c)))
            .chain([if product.is_subtracted { c::neg(scale) } else { scale }])
            .chain([left, right, total].into_iter().flat_map(|matrix| [matrix.start, matrix.stride]));
        let runs = Cond::all(axes.iter().map(|(_, low, high, guard)| guard & high.ge(low)));
        Ok((runs, c::helper(&format!("hlo_{routine}"), IntType::INT, arguments.collect())))
    }
}

impl Matrix {
    /// `origin` has each loop's variable and its least value.
    fn of(place: &Place, origin: &[(Var, Poly)]) -> Option<Matrix> {
        let is_moving = |var: &Var| origin.iter().any(|(own, _)| own == var);
        let has_moving_rows =
            matches!(&place.root, Root::Rows(table) if table.any_poly(|index| index.any_var(is_moving)));
        (place.is_printable() && !has_moving_rows).then_some(())?;
        let first =
            place.map(&|index| origin.iter().fold(index.clone(), |index, (var, low)| index.substitute(var, low)));
        let prefix = |length: usize| Place { root: first.root.clone(), path: first.path[..length].to_vec() };
        // The one subscript that a variable is in, counted from the last, and its coefficient there.
        let pace = |var: &Var| {
            let moves = |step: &Step| matches!(step, Step::Index(index) | Step::Bytes(index, _) if index.mentions(var));
            let at = place.path.iter().positions(moves).exactly_one().ok()?;
            let Step::Index(index) = &place.path[at] else { return None };
            let (coefficient, _) = index.linear_in(var).filter(|(coefficient, _)| !coefficient.any_var(is_moving))?;
            place.path[at..]
                .iter()
                .all(|step| matches!(step, Step::Index(_)))
                .then_some((place.path.len() - 1 - at, coefficient))
        };
        let (mut row, mut column) =
            origin.iter().map(|(var, _)| var).filter(|var| place.mentions(var)).collect_tuple()?;
        let unit = Some((0, Poly::from(1)));
        if pace(column) != unit {
            std::mem::swap(&mut row, &mut column);
        }
        let (depth, rows) = pace(row).filter(|_| pace(column) == unit)?;
        let size = |depth: usize| c::size_of(prefix(place.path.len() - depth).to_c());
        let stride = match depth {
            0 => rows.to_c(),
            _ => c::mul(rows.to_c(), c::cast(IntType::wide(), c::div(size(depth), size(0)))),
        };
        Some(Matrix { row: row.clone(), column: column.clone(), start: first.address_to_c(), stride })
    }

    fn has(&self, var: &Var) -> bool {
        self.row == *var || self.column == *var
    }
}
