//! Remembers how tiles were rated, since a time loop asks about the same cycle at every pass.

use super::Candidate;
use crate::schedule::{Axes, Call, Profile};
use crate::shader::stencil::Cycle;
use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

const MOST_RATINGS: usize = 16;

/// The candidates, with everything that they follow from.
struct Rating {
    cycle: Cycle,
    kernels: Vec<u64>,
    domain: Axes,
    profile: Profile,
    candidates: Rc<[Candidate]>,
}

thread_local! {
    /// The newest first.
    static RATINGS: RefCell<VecDeque<Rating>> = const { RefCell::new(VecDeque::new()) };
}

/// What `rate` gives for a cycle at the start of some calls.
pub(super) fn remembered(
    cycle: &Cycle,
    calls: &[Call],
    domain: Axes,
    profile: &Profile,
    rate: impl Fn() -> Rc<[Candidate]>,
) -> Rc<[Candidate]> {
    let kernels = || calls[..cycle.stages.len()].iter().map(|call| call.id);
    let is_same = |it: &&Rating| {
        kernels().eq(it.kernels.iter().copied())
            && (it.domain, &it.cycle, &it.profile) == (domain, cycle, profile)
    };
    let look_up = |ratings: &RefCell<VecDeque<Rating>>| {
        let mut ratings = ratings.borrow_mut();
        if let Some(known) = ratings.iter().find(is_same) {
            return known.candidates.clone();
        }
        let (cycle, kernels, profile) = (cycle.clone(), kernels().collect(), profile.clone());
        ratings.truncate(MOST_RATINGS - 1);
        ratings.push_front(Rating { cycle, kernels, domain, profile, candidates: rate() });
        ratings[0].candidates.clone()
    };
    // A destructor may run calls after the thread's own values are gone.
    RATINGS.try_with(look_up).unwrap_or_else(|_| rate())
}
