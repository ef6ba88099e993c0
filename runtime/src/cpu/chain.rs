//! Runs the kernels of a launch over one patch after another.
//!
//! A kernel's code wants each stream as rows of neighbouring elements. Most are that already. The
//! rest, which are inputs that are resized, iterators and fused temporaries, get scratch space.

use super::code::{Code, Operand, Rights, Run, Sink};
use super::memory::{Address, Buffer, LINE};
use super::patch::{Patch, offset};
use super::resize::Resize;
use crate::Result;
use crate::backend::{Arg, Extent, Launch, Ramp};
use crate::shape::count;
use brook_kernel::ir::{self, Expr, Kind, Stmt};
use smallvec::SmallVec;
use std::cell::RefCell;
use std::ops::Range;

/// What the back end needs to know of a kernel, found once.
pub(crate) struct Traits {
    uses_position: bool,
    /// Simple steps for one element, very roughly.
    steps: usize,
}

impl Traits {
    pub fn of(kernel: &ir::Kernel) -> Traits {
        /// Trip counts are not known, and too few threads cost more than too many.
        const TURNS: usize = 256;
        let mut statements = 0;
        ir::walk(&kernel.function.body, &mut |stmt| {
            statements += if matches!(stmt, Stmt::Let(_, Expr::Op(op, _)) if op.is_transcendental())
            {
                64
            } else {
                1
            };
        });
        Traits {
            uses_position: kernel
                .function
                .any(|stmt| matches!(stmt, Stmt::Let(_, Expr::Position(..)))),
            steps: usize::div_ceil(statements, 8).max(1)
                * if kernel.function.has_loop() { TURNS } else { 1 },
        }
    }
}

/// Where an operand's elements are for a given patch.
#[derive(Clone, Copy)]
enum Binding<'w> {
    /// Where they always are.
    Fixed,
    /// In a region with the domain's extents.
    Direct(Address, [usize; 4]),
    /// In a region of other extents, or copied from it to scratch space.
    Resized(Address, [usize; 4]),
    Ramp(&'w Ramp),
    /// In scratch space.
    Temporary,
    /// Where those of an earlier operand are.
    Fused(usize),
}

/// A launch, prepared for any number of threads.
pub(super) struct Chain<'w> {
    /// The launch's, but with one axis if nothing can tell.
    pub extent: Extent,
    /// Each kernel, and which operands are its own.
    kernels: SmallVec<[(&'static Code, Range<usize>); 4]>,
    operands: Vec<Operand>,
    bindings: Vec<Binding<'w>>,
    /// The most bytes to keep of each variable output.
    limits: SmallVec<[usize; 2]>,
    pub steps: usize,
    may_use_lanes: bool,
}

impl<'w> Chain<'w> {
    pub fn new(launch: &'w Launch, may_use_lanes: bool) -> Chain<'w> {
        let mut chain = Chain {
            extent: launch.extent,
            kernels: SmallVec::new(),
            operands: Vec::new(),
            bindings: Vec::new(),
            limits: SmallVec::new(),
            steps: launch.nodes.iter().map(|node| node.program.cpu_traits.steps).sum(),
            may_use_lanes,
        };
        let is_flat = is_flat(launch);
        if is_flat {
            chain.extent = Extent::whole([count(launch.extent.domain), 1, 1, 1]);
        }
        for node in &launch.nodes {
            let first = chain.operands.len();
            for (arg, param) in node.args.iter().zip(&node.program.ir.params) {
                chain.add(arg, param, is_flat);
            }
            let code = node.program.cpu.expect("only a user's kernels run on the CPU");
            chain.kernels.push((code, first..chain.operands.len()));
        }
        chain
    }

    fn add(&mut self, arg: &'w Arg, param: &ir::Param, is_flat: bool) {
        let (size, domain) = (param.layout.size as usize, self.extent.domain);
        let rights = match param.kind {
            Kind::Constant => Rights::Constant,
            Kind::Input => Rights::Input,
            Kind::Output | Kind::Accumulator => Rights::Output,
            Kind::Gather(_) => Rights::Gather,
            Kind::Scatter(_) => Rights::Scatter,
            Kind::Pushed(_) => Rights::Push(self.limits.len()),
        };
        let mut operand =
            Operand { rights, base: Address::NONE, size, strides: [0; 4], extents: domain };
        let binding = match arg {
            Arg::Constant(bytes) => {
                operand.base = Address(bytes.as_ptr().cast_mut());
                Binding::Fixed
            }
            Arg::Region(region) => {
                operand.base = Address::of(region);
                operand.strides = region.strides.map(|stride| stride as usize);
                let is_stream = matches!(param.kind, Kind::Input | Kind::Output);
                if !(is_flat && is_stream && region.len() > 1) {
                    operand.extents = region.extents;
                }
                match is_stream {
                    false => Binding::Fixed,
                    true if operand.extents == domain => {
                        Binding::Direct(operand.base, operand.strides)
                    }
                    true => Binding::Resized(operand.base, operand.strides),
                }
            }
            Arg::Ramp(ramp) => {
                operand.extents = ramp.extents;
                Binding::Ramp(ramp)
            }
            Arg::Fused { node, param } => {
                Binding::Fused(self.kernels[*node].1.start + param.index())
            }
            Arg::Unstored => {
                if param.kind != Kind::Output {
                    operand.extents = [0; 4];
                }
                Binding::Temporary
            }
            Arg::Pushed { limit } => {
                self.limits.push((*limit as usize).saturating_mul(size));
                Binding::Fixed
            }
        };
        self.operands.push(operand);
        self.bindings.push(binding);
    }

    /// The scratch space that each operand needs for one position.
    fn scratch_sizes(&self) -> impl Iterator<Item = usize> {
        self.operands.iter().zip(&self.bindings).map(|(operand, binding)| match binding {
            Binding::Resized(..) | Binding::Ramp(_) | Binding::Temporary => operand.size,
            Binding::Fixed | Binding::Direct(..) | Binding::Fused(_) => 0,
        })
    }

    /// The most positions in a patch, if what passes between kernels is to stay in the nearest cache.
    pub fn patch_limit(&self) -> usize {
        const SCRATCH_BYTES: usize = 16 << 10;
        let stored = self.bindings.iter().filter_map(|binding| match binding {
            Binding::Fused(output) if matches!(self.bindings[*output], Binding::Direct(..)) => {
                Some(self.operands[*output].size)
            }
            _ => None,
        });
        let bytes: usize = self.scratch_sizes().chain(stored).sum();
        SCRATCH_BYTES
            .checked_div(bytes)
            .map_or(usize::MAX, |positions| 1 << positions.max(1).ilog2())
    }

    /// The code of the last kernel.
    pub fn last(&self) -> &'static Code {
        self.kernels[self.kernels.len() - 1].0
    }

    /// One thread's means to run patches of up to so many positions.
    pub fn worker(&self, capacity: usize) -> Result<Worker<'_>> {
        let mut total = 0;
        let offsets = self.scratch_sizes().map(|size| {
            let offset = total;
            total += (size * capacity).next_multiple_of(LINE);
            offset
        });
        let offsets = offsets.collect();
        let sinks = self
            .limits
            .iter()
            .map(|&limit| RefCell::new(Sink { limit, ..Sink::default() }))
            .collect();
        Ok(Worker {
            chain: self,
            operands: self.operands.clone(),
            scratch: Buffer::new(total)?,
            offsets,
            capacity,
            sinks,
        })
    }
}

/// Whether the domain may as well be one long row, which keeps lanes full when rows are short.
fn is_flat(launch: &Launch) -> bool {
    let domain = launch.extent.domain;
    let is_plain = |(arg, param): (&Arg, &ir::Param)| match (arg, param.kind) {
        (Arg::Region(region), Kind::Input | Kind::Output) => {
            region.len() == 1 || region.extents == domain && region.is_dense()
        }
        _ => !matches!(arg, Arg::Ramp(_)),
    };
    launch.extent.is_whole()
        && launch.nodes.iter().all(|node| {
            let kernel = &node.program.ir;
            !node.program.cpu_traits.uses_position
                && kernel.group.is_none()
                && node.args.iter().zip(&kernel.params).all(is_plain)
        })
}

pub(super) struct Worker<'c> {
    chain: &'c Chain<'c>,
    operands: Vec<Operand>,
    scratch: Buffer,
    /// Where each operand's part of the scratch space starts.
    offsets: SmallVec<[usize; 8]>,
    capacity: usize,
    sinks: Vec<RefCell<Sink>>,
}

impl Worker<'_> {
    /// Runs all the kernels.
    ///
    /// # Safety
    ///
    /// The patch must lie in the chain's extent, and no other thread may have any of its positions.
    pub unsafe fn run(&mut self, patch: Patch) {
        self.bind(patch);
        // SAFETY: the caller's promise.
        unsafe { self.run_first(self.chain.kernels.len(), patch) }
    }

    /// Runs the kernels before a reduce function, and tells where its input is for a patch of one row.
    ///
    /// # Safety
    ///
    /// As [`Worker::run`].
    pub unsafe fn feed(&mut self, patch: Patch, input: usize) -> Address {
        let last = self.chain.kernels.len() - 1;
        self.bind(patch);
        // SAFETY: the caller's promise.
        unsafe { self.run_first(last, patch) };
        self.last_operands()[input].base
    }

    /// The last kernel's operands, for [`Worker::run_last`].
    pub fn last_operands(&mut self) -> &mut [Operand] {
        let range = self.chain.kernels[self.chain.kernels.len() - 1].1.clone();
        &mut self.operands[range]
    }

    /// Runs a reduce function, which knows nothing of positions, on its operands as they are.
    ///
    /// # Safety
    ///
    /// Its input and accumulator must allow a run of this size.
    pub unsafe fn run_last(&mut self, size: [usize; 3]) {
        let (code, range) = &self.chain.kernels[self.chain.kernels.len() - 1];
        // SAFETY: the caller's promise, and the other operands are the launch's own.
        let run =
            unsafe { Run::new(&self.operands[range.clone()], &self.sinks, [1; 4], [0; 4], size) };
        code.run(&run, self.chain.may_use_lanes);
    }

    /// Hands over what has been pushed so far.
    pub fn take_sinks(&mut self) -> Vec<Sink> {
        let take = |sink: &mut Sink| {
            // A worker's tasks come in order, so what one has kept counts against the later ones.
            let limit = sink.limit.saturating_sub(sink.bytes.len());
            std::mem::replace(sink, Sink { limit, ..Sink::default() })
        };
        self.sinks.iter_mut().map(RefCell::get_mut).map(take).collect()
    }

    unsafe fn run_first(&self, count: usize, patch: Patch) {
        let domain = self.chain.extent.domain;
        for (code, range) in &self.chain.kernels[..count] {
            // SAFETY: `bind` has placed every operand for this patch. The engine keeps what a launch
            // writes apart from what it reads, and the caller keeps threads apart.
            let run = unsafe {
                Run::new(
                    &self.operands[range.clone()],
                    &self.sinks,
                    domain,
                    patch.origin,
                    patch.size,
                )
            };
            code.run(&run, self.chain.may_use_lanes);
        }
    }

    fn bind(&mut self, patch: Patch) {
        let [width, height, depth] = patch.size;
        assert!(width * height * depth <= self.capacity);
        let domain = self.chain.extent.domain;
        let packed = [1, width, width * height, 0];
        for (at, binding) in self.chain.bindings.iter().enumerate() {
            let Operand { size, extents, .. } = self.operands[at];
            let scratch = self.scratch.start.plus(self.offsets[at]);
            let placed = match *binding {
                Binding::Fixed => continue,
                Binding::Direct(base, strides) => {
                    (base.plus(offset(patch.origin, strides) * size), strides)
                }
                Binding::Temporary => (scratch, packed),
                Binding::Fused(output) => {
                    (self.operands[output].base, self.operands[output].strides)
                }
                Binding::Resized(base, strides) => {
                    let resize = Resize { from: extents, to: domain };
                    match resize.strides(patch, strides) {
                        Some(steps) => (
                            base.plus(offset(resize.position(patch.origin), strides) * size),
                            steps,
                        ),
                        None => {
                            // SAFETY: the region is this launch's to read, and the patch is within the capacity.
                            unsafe { resize.pack(patch, (base, strides), size, scratch) };
                            (scratch, packed)
                        }
                    }
                }
                Binding::Ramp(ramp) => {
                    let lanes = size / size_of::<f32>();
                    // SAFETY: this part of the scratch space is the operand's own, and the patch is within the capacity.
                    let values = unsafe {
                        std::slice::from_raw_parts_mut(
                            scratch.0.cast(),
                            width * height * depth * lanes,
                        )
                    };
                    Resize { from: extents, to: domain }.tabulate(patch, ramp, lanes, values);
                    (scratch, packed)
                }
            };
            (self.operands[at].base, self.operands[at].strides) = placed;
        }
    }
}
