//! Finds what the text at a place refers to. It reads the text itself, as the statement that is
//! being typed is seldom in the syntax tree.

use std::ops::Range;

use super::index::{Definition, Element, Index, Kind};
use crate::limits::MAX_NESTING;
use crate::source::Span;
use crate::syntax::Scalar;

/// The word that touches `offset`; empty if there is none.
pub fn word_at(text: &str, offset: usize) -> Range<usize> {
    let is_letter = |character: char| character.is_ascii_alphanumeric() || character == '_';
    text[..offset].trim_end_matches(is_letter).len()
        ..text.len() - text[offset..].trim_start_matches(is_letter).len()
}

/// The names that lead to a member which starts at the end of `before`: for `a[i].b->` they are
/// `a` and `b`. `None` if no `.` or `->` is there.
pub fn path_before(before: &str) -> Option<Vec<&str>> {
    fn without_dot(text: &str) -> Option<&str> {
        text.trim_end().strip_suffix('.').or(text.trim_end().strip_suffix("->"))
    }
    let (mut names, mut rest) = (Vec::new(), Some(without_dot(before)?));
    while let Some(text) = rest {
        let mut depth = 0;
        let text = text.trim_end_matches(|character: char| {
            let was_inside = depth > 0;
            depth += i32::from(matches!(character, ')' | ']'))
                - i32::from(matches!(character, '(' | '['));
            was_inside || depth > 0 || character.is_whitespace()
        });
        let word = word_at(text, text.len());
        rest = without_dot(&text[..word.start]);
        names.push(&text[word]);
    }
    names.reverse();
    Some(names)
}

/// The number of lanes that `name` picks from a vector of `width`, if it is a swizzle.
pub fn swizzle_width(name: &str, width: u8) -> Option<u8> {
    let is_of = |lanes: &str| name.chars().all(|letter| lanes[..width.into()].contains(letter));
    ((1..=4).contains(&name.len()) && (is_of("xyzw") || is_of("rgba"))).then_some(name.len() as u8)
}

impl Index {
    /// The names that can be seen from `place`, the innermost last.
    pub fn visible(&self, place: Span) -> impl DoubleEndedIterator<Item = &Definition> {
        let names = || self.0.iter().filter(|each| each.kind != Kind::Member);
        let is_in_scope = move |each: &&Definition| {
            each.owner.is_some_and(|owner| owner.contains(place))
                && each.name.span.start <= place.start
        };
        names().filter(|each| each.owner.is_none()).chain(names().filter(is_in_scope))
    }

    /// What `name` means at `place`: a local first, and a body rather than a prototype.
    pub fn find(&self, name: &str, place: Span, wants_tag: bool) -> Option<&Definition> {
        let named = self.visible(place).filter(|each| each.name.name == name);
        named.max_by_key(|each| ((each.kind == Kind::Tag) == wants_tag, each.is_complete))
    }

    pub fn members(&self, record: Span) -> impl Iterator<Item = &Definition> {
        self.0.iter().filter(move |each| each.kind == Kind::Member && each.owner == Some(record))
    }

    /// What has the members at the end of `path`: lanes or a record, if it is known.
    pub fn element_of(&self, path: &[&str], place: Span) -> Option<Element> {
        let first = match (*path.first()?, self.find(path[0], place, false)) {
            (_, Some(found)) => found.element.clone(),
            ("shapeof", None) => Element::Lanes(Scalar::Int, 4),
            ("indexof" | "streamSize", _) => Element::Lanes(Scalar::Float, 4),
            ("instance" | "instanceInGroup", _) => Element::Lanes(Scalar::Int, 4),
            _ => return None,
        };
        path[1..].iter().try_fold(self.resolve(first)?, |element, name| match element {
            Element::Lanes(lane, width) => Some(Element::Lanes(lane, swizzle_width(name, width)?)),
            Element::Record(record) => self.resolve(
                self.members(record).find(|each| each.name.name == *name)?.element.clone(),
            ),
            _ => None,
        })
    }

    /// Follows typedefs and tags, which in a faulty file may go round in a circle.
    fn resolve(&self, mut element: Element) -> Option<Element> {
        for _ in 0..MAX_NESTING {
            element = match &element {
                Element::Typedef(name) => self.find(&name.name, name.span, false)?.element.clone(),
                Element::Tag(name) => self.find(&name.name, name.span, true)?.element.clone(),
                _ => return Some(element),
            };
        }
        None
    }
}

#[cfg(test)]
#[test]
fn a_path_is_read_backwards_over_brackets() {
    assert_eq!(path_before("r = é + a[f(i) + b.x] . b->").unwrap(), ["a", "b"]);
    assert_eq!(path_before("g(indexof(s).").unwrap(), ["indexof"]);
    assert_eq!(path_before("a.b + "), None);
}
