//! Groups. Each member is a future that yields at a barrier, and one thread runs them in turn.

use super::run::{At, Run};
use super::scalar::int;
use std::cell::Cell;
use std::marker::PhantomData;
use std::pin::Pin;
use std::task::{Context, Poll, Waker};

/// One element of a group.
#[derive(Clone, Copy)]
pub struct Member<'r> {
    /// Its position, or the nearest one where the group overhangs the domain.
    pub at: At<'r>,
    /// Its `instanceInGroup()`.
    pub position: [i32; 4],
    /// Whether it is in the domain, and so may write.
    pub is_inside: bool,
}

impl<'r> Run<'r> {
    /// Runs the members of the one group that this run is.
    pub fn group<F: Future<Output = ()>>(
        &self,
        [width, height, depth]: [usize; 3],
        member: impl Fn(Member<'r>) -> F,
    ) {
        let mut members = Vec::with_capacity(width * height * depth);
        for (z, y) in (0..depth).flat_map(|z| (0..height).map(move |y| (z, y))) {
            members.extend((0..width).map(|x| {
                let offset =
                    [x.min(self.size[0] - 1), y.min(self.size[1] - 1), z.min(self.size[2] - 1)];
                let position = [x as i32, y as i32, z as i32, 0];
                let is_inside = offset == [x, y, z];
                member(Member { at: At { offset, run: PhantomData }, position, is_inside })
            }));
        }
        let mut context = Context::from_waker(Waker::noop());
        // All members pass the same barriers, so they all end in the same round.
        let mut has_ended = members.is_empty();
        while !has_ended {
            for member in &mut members {
                // SAFETY: the vector is never changed again, so its items stay put until it drops them.
                has_ended |= unsafe { Pin::new_unchecked(member) }.poll(&mut context).is_ready();
            }
        }
    }
}

/// `syncGroup()`: lets the other members catch up.
#[inline]
pub fn sync() -> impl Future<Output = ()> {
    let mut has_waited = false;
    std::future::poll_fn(move |_| {
        if std::mem::replace(&mut has_waited, true) { Poll::Ready(()) } else { Poll::Pending }
    })
}

/// A `shared` array.
pub struct Shared<T, const LEN: usize>(Box<[Cell<T>; LEN]>);

impl<T: Copy + Default, const LEN: usize> Default for Shared<T, LEN> {
    fn default() -> Self {
        let items = vec![Cell::default(); LEN].try_into();
        Shared(items.ok().expect("the vector has that length"))
    }
}

impl<T: Copy, const LEN: usize> Shared<T, LEN> {
    /// The item at an index, which clamps.
    #[inline(always)]
    pub fn item(&self, index: i32) -> &Cell<T> {
        &self.0[int::item(index, LEN)]
    }

    /// Replaces an item with a function of it, and gives what it held. No other member runs meanwhile.
    #[inline(always)]
    pub fn update(&self, index: i32, new: impl Fn(T) -> T) -> T {
        self.item(index).replace(new(self.item(index).get()))
    }
}
