//! Ranges of source text.

use std::num::NonZeroU32;

/// Names a [`File`](super::File).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(pub(super) u32);

/// Names an [`Expansion`](super::Expansion).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ExpansionId(NonZeroU32);

impl ExpansionId {
    pub(super) fn from_index(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index as u32))
    }

    pub(super) fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// A range of bytes that the user wrote.
///
/// Text from a macro's body has the range of the macro's use, and `expansion` leads to the body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    /// The file.
    pub file: FileId,
    /// The first byte.
    pub start: u32,
    /// One past the last byte.
    pub end: u32,
    /// The macro that the text came from.
    pub expansion: Option<ExpansionId>,
}

impl Span {
    /// A range of `file` that no macro produced.
    pub fn new(file: FileId, range: std::ops::Range<usize>) -> Self {
        Self { file, start: range.start as u32, end: range.end as u32, expansion: None }
    }

    /// The range that covers both, or `self` if they are in different files.
    pub fn to(self, other: Span) -> Span {
        if self.file != other.file {
            return self;
        }
        let (start, end) = (self.start.min(other.start), self.end.max(other.end));
        // The whole came from a macro only if one of its ends did and that use covers it.
        let covering =
            [self, other].into_iter().find(|part| (part.start, part.end) == (start, end));
        Span { file: self.file, start, end, expansion: covering.and_then(|part| part.expansion) }
    }

    /// Whether `inner` lies within this range.
    pub fn contains(self, inner: Span) -> bool {
        self.file == inner.file && self.start <= inner.start && inner.end <= self.end
    }

    /// The bytes, for slicing.
    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}
