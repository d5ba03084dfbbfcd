//! The axes of a packed array, and their order in its buffer.

use crate::algebra::{Poly, Var, split_by_strides};
use crate::lower::buffer::Span;
use crate::nest::{Access, Step, terms_of};
use crate::schedule::Block;
use itertools::Itertools;

/// One subscript of the array, and its value in each of the accesses that share a buffer.
pub struct Axis {
    /// Which of the place's polynomials it is a part of, and with what stride.
    pub slot: usize,
    pub stride: Poly,
    pub subscripts: Vec<Poly>,
}

/// Where an axis goes in the buffer.
pub struct Layout {
    pub var: Var,
    pub span: Span,
    /// The depth of the innermost loop that moves along it.
    pub depth: usize,
    pub block: Option<Block>,
    /// That loop always starts at the span's origin, so its blocks can be panels.
    pub is_aligned: bool,
}

/// A value for each of the buffer's dimensions, outermost first. `cut` makes an axis's into a panel's and an offset's.
pub fn arranged(
    layouts: &[Layout],
    value: impl Fn(&Layout, usize) -> Poly,
    cut: impl Fn(&Poly, i128) -> (Poly, Poly),
) -> Vec<Poly> {
    let deepest = layouts.iter().map(|layout| layout.depth).max();
    let mut dimensions = Vec::new();
    for (at, layout) in layouts.iter().enumerate() {
        let (whole, last) = (value(layout, at), |block: Block| (usize::MAX, 1 + u8::from(block.is_vector)));
        match layout.block.filter(|_| Some(layout.depth) != deepest) {
            Some(block)
                if !layout.is_aligned
                    || layout.span.length.as_constant().is_some_and(|length| length <= block.width.into()) =>
            {
                dimensions.push((last(block), whole))
            }
            Some(block) => {
                let (panel, offset) = cut(&whole, block.width.into());
                dimensions.extend([((layout.depth, 0), panel), (last(block), offset)]);
            }
            None => dimensions.push(((layout.depth, 0), whole)),
        }
    }
    dimensions.into_iter().sorted_by_key(|(order, _)| *order).map(|(_, value)| value).collect()
}

/// The subscripts of accesses that differ in nothing else, with the longest stride first.
pub fn axes_of(accesses: &[Access]) -> Option<Vec<Axis>> {
    accesses.iter().map(|access| (access.place.map(&|_| Poly::zero()), &access.ty.kind)).all_equal().then_some(())?;
    let polys = |access: &Access| {
        let mut polys = Vec::new();
        access.place.for_each_poly(&mut |index| polys.push(index.clone()));
        polys
    };
    let (all, writes) = (accesses.iter().map(polys).collect_vec(), accesses.iter().any(|access| access.writes));
    // Byte offsets and the subscripts after them can name one element in two ways.
    (!writes || !matches!(accesses[0].place.path.first(), Some(Step::Bytes(..)))).then_some(())?;
    let mut axes = Vec::new();
    for slot in 0..all[0].len() {
        let offsets = all.iter().map(|polys| &polys[slot]).collect_vec();
        // An element that is written must have one position; one that is only read may have several.
        let parts: Vec<Vec<(Poly, Poly)>> = match writes {
            true => split_by_strides(&offsets)?
                .into_iter()
                .map(|parts| parts.into_iter().map(|part| (part.stride, part.subscript)).collect())
                .collect(),
            false => offsets.iter().map(|offset| terms_of(offset)).collect::<Option<_>>()?,
        };
        parts.iter().map(|parts| parts.iter().map(|(stride, _)| stride).collect_vec()).all_equal().then_some(())?;
        let axis = |at: usize| Axis {
            slot,
            stride: parts[0][at].0.clone(),
            subscripts: parts.iter().map(|parts| parts[at].1.clone()).collect(),
        };
        axes.extend((0..parts[0].len()).rev().map(axis).filter(|axis| !axis.subscripts.iter().all(Poly::is_zero)));
    }
    Some(axes)
}
