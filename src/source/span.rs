//! Byte ranges of the preprocessed input.

use std::ops::Range;

/// Generated code has the span of what it stands for, or [`Span::NONE`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub const NONE: Span = Span { start: 0, end: 0 };

    /// The input's size limit keeps offsets within 32 bits.
    pub fn new(start: usize, end: usize) -> Span {
        Span { start: start as u32, end: end as u32 }
    }

    pub fn is_none(self) -> bool {
        self == Span::NONE
    }

    pub fn or(self, other: Span) -> Span {
        if self.is_none() { other } else { self }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn contains(self, inner: Span) -> bool {
        !inner.is_none() && self.start <= inner.start && inner.end <= self.end
    }

    /// The smallest span that holds both.
    pub fn to(self, other: Span) -> Span {
        let (first, second) = (self.or(other), other.or(self));
        Span { start: first.start.min(second.start), end: first.end.max(second.end) }
    }
}
