//! Arrays of our own, for packed data and expanded scalars: how large they are, and where they live.

use super::frame::Frame;
use super::{Generator, Refusal};
use crate::algebra::{Cond, Poly, Var};
use crate::diagnostics::{Code, Diagnostic};
use crate::isl::Set;
use crate::nest::{Place, Root, Step};
use crate::syntax::build as c;
use crate::syntax::*;

/// The most bytes that one buffer takes of the stack.
const STACK_BYTES: i128 = 64 << 10;

/// Each thread needs its own buffer, which only its stack can give it with no way to fail.
const THREAD_STACK_BYTES: i128 = 1 << 20;

/// Allocated before the nest starts, and freed after it.
pub struct HeapBuffer {
    pub symbol: Symbol,
    pub element: TypeName,
    /// Each is a constant, or a variable with its value.
    pub lengths: Vec<(Poly, Poly)>,
    /// What it is for. Copies of one loop, which never run at once, share it.
    pub purpose: String,
}

/// The values of one subscript in one iteration of the frame's loops.
pub struct Span {
    pub origin: Poly,
    /// The most that there are in any iteration.
    pub length: Poly,
    values: Set,
}

impl Span {
    /// Each use is where it happens, and the subscript there.
    pub fn of(uses: &[(Cond, Poly)], frame: &Frame) -> Option<Span> {
        let value = Var::placeholder(1);
        let image = |(when, subscript): &(Cond, Poly)| {
            Set::of(&(when & frame.lane_bounds() & subscript.equals(&value)))
                .eliminate(|var| !frame.is_fixed(var) && *var != value)
        };
        let values = Set::union_of(uses.iter().map(image)).without_divisions().intersect(&frame.context);
        let origin = values.least(&(&value).into(), |var| *var != value)?;
        let offset = Poly::from(&value) - &origin;
        let greatest =
            values.greatest_constant(&offset).map(Poly::from).or_else(|| values.greatest(&offset, Var::is_param))?;
        Some(Span { origin, length: greatest + 1, values })
    }

    /// Its length for the sizes at hand, where that is otherwise a whole tile's.
    pub fn needed_length(&self) -> Poly {
        let greatest = || self.values.greatest(&(Poly::from(&Var::placeholder(1)) - &self.origin), Var::is_param);
        let needed = self.length.as_constant().and_then(|_| greatest());
        needed.map_or(self.length.clone(), |greatest| self.length.lesser(&(greatest + 1)))
    }
}

pub struct Buffer {
    root: Root,
    lengths: Vec<Poly>,
}

impl Buffer {
    /// The element with these subscripts, outermost first.
    pub fn at(&self, subscripts: &[Poly]) -> Place {
        let offset = subscripts
            .iter()
            .zip(&self.lengths)
            .fold(Poly::zero(), |offset, (subscript, length)| offset * length + subscript);
        Place::whole(self.root.clone()).then(Step::Index(offset))
    }

    pub fn length(&self) -> Poly {
        self.lengths.iter().fold(Poly::from(1), |all, length| all * length)
    }
}

/// Whether so many elements come from the heap although their number is a constant.
pub fn is_large(lengths: &[Poly], element: &TypeName, frame: &Frame) -> bool {
    count_of(lengths).is_some_and(|count| !fits_stack(count, element, frame)) && !frame.is_threaded
}

fn count_of(lengths: &[Poly]) -> Option<i128> {
    lengths.iter().try_fold(1i128, |count, length| Some(count.saturating_mul(length.as_constant()?)))
}

fn fits_stack(count: i128, element: &TypeName, frame: &Frame) -> bool {
    let limit = if frame.is_threaded { THREAD_STACK_BYTES } else { STACK_BYTES };
    count.saturating_mul(element.ty.size().unwrap_or(64).into()) <= limit
}

impl Generator<'_> {
    /// Adds its declaration to `code` if it is on the stack.
    pub(super) fn buffer(
        &mut self,
        name: &str,
        purpose: String,
        element: &TypeName,
        lengths: Vec<Poly>,
        frame: &Frame,
        code: &mut Vec<Stmt>,
    ) -> Result<Buffer, Refusal> {
        if let Some(count) = count_of(&lengths).filter(|count| fits_stack(*count, element, frame)) {
            let symbol = Symbol::local(name, element.ty.array_of(Length::Fixed(count as u64)));
            let suffix = Verbatim::words("[").then_expr(c::int(count as i64)).then("]");
            let suffix = if count >= 64 { suffix.then("__attribute__ ( ( __aligned__ ( 64 ) ) )") } else { suffix };
            code.push(c::declaration(element.text.clone(), &symbol, &suffix, None));
            return Ok(Buffer { root: Root::Object(symbol), lengths });
        }
        if frame.is_threaded {
            let skip = Diagnostic::new(
                Code::LimitExceeded,
                format!("each thread's `{name}` must have a constant size of at most {} KiB", THREAD_STACK_BYTES >> 10),
            );
            return Err(Refusal(None, skip.help("tile the loops inside the parallel one")));
        }
        let is_same = |buffer: &HeapBuffer| {
            buffer.purpose == purpose && buffer.lengths.iter().map(|(_, value)| value).eq(&lengths)
        };
        let at = self.heap.iter().position(is_same).unwrap_or_else(|| {
            let variable = |length: Poly| match length.as_constant() {
                Some(_) => (length.clone(), length),
                None => (Poly::from(&Var::fixed(&format!("{name}_length"))), length),
            };
            let (symbol, lengths) =
                (Symbol::local(name, element.ty.pointer_to()), lengths.iter().cloned().map(variable).collect());
            self.heap.push(HeapBuffer { symbol, element: element.clone(), lengths, purpose: purpose.clone() });
            self.heap.len() - 1
        });
        let buffer = &self.heap[at];
        Ok(Buffer {
            root: Root::Pointer(c::name(&buffer.symbol)),
            lengths: buffer.lengths.iter().map(|(length, _)| length.clone()).collect(),
        })
    }
}
