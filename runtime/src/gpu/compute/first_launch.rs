//! Gives the first launch of a kernel a plain shader, where its usual one would take far longer to
//! compile than the plain one takes to run. Both give the same bits.
//!
//! The usual shader is compiled for the second launch, and not meanwhile on another thread: a
//! process that exits while a thread is inside the driver may crash.

use super::Compute;
use crate::backend::{Arg, Launch};
use crate::cache::{self, Cache};
use crate::gpu::pass::shapes;
use crate::shape::count;
use crate::{Options, Profiling};
use brook_kernel::schedule::{self, Schedule};
use brook_kernel::shader::{Mapping, Task};

/// A small GPU does so many in a plain shader in about the time that a tiled one takes to compile.
const MOST_OPERATIONS: u64 = 1 << 34;
/// A program with streams of this size is taken to care more for throughput than for a first result,
/// and so is spared a second compilation.
const LARGE_BYTES: usize = 16 << 20;
const MOST_KERNELS: usize = 1_024;

/// The kernels that have been launched. It is `None` if a first launch must be like any other.
pub(super) struct Launched(Option<Cache<u64, ()>>);

impl Launched {
    pub fn new(options: &Options) -> Launched {
        let is_timed = options.tune || options.profiling != Profiling::Off;
        Launched((!is_timed && !options.limits.always_fuses).then(|| cache::holding(MOST_KERNELS)))
    }

    /// Notes a kernel, and says whether it is new.
    fn add(&mut self, kernel: u64) -> bool {
        self.0.as_mut().is_some_and(|known| known.put(kernel, ()).is_none())
    }
}

impl Compute {
    /// The plain schedule, if a map should take it in place of its usual one.
    pub(super) fn first_schedule(&mut self, launch: &Launch) -> Option<Schedule> {
        let program = &launch.last().program;
        let is_staged = |usual: Schedule| matches!(usual.mapping, Mapping::Staged(_));
        let gains = program.effects.has_loop
            && self.launched.add(program.id)
            && self.ask(launch, Task::Map, schedule::schedule).is_ok_and(is_staged)
            && is_small(launch)
            && is_brief(launch);
        gains.then(|| Schedule::linear(1, &shapes(launch.extent), &self.gpu.profile))
    }
}

fn is_small(launch: &Launch) -> bool {
    let bytes = |arg: &Arg| if let Arg::Region(region) = arg { region.bytes() } else { 0 };
    launch.last().args.iter().map(bytes).sum::<usize>() < LARGE_BYTES
}

fn is_brief(launch: &Launch) -> bool {
    let (node, elements) = (launch.last(), u64::from(count(launch.extent.size)));
    let operations = node.program.operations(|param| node.args[param.index()].constant());
    operations.is_some_and(|each| each.saturating_mul(elements) <= MOST_OPERATIONS)
}
