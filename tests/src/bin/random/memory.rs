//! Checks that a long loop of a program's calls takes no more memory, and compiles no more shaders,
//! than its first turns did.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use brook::{Context, Result, Shape};
use brook_kernel::ir::Kind;

use crate::execute::Execution;
use crate::generate::Random;
use crate::program::{Argument, Call, Declaration, Operand, Program, Step};
use crate::region::{Region, shape_of};

/// What a loop may add to the heap for no reason, and for each shader or kept sample.
const HEAP_SLACK: u64 = 68 << 10;
/// What the runtime's bounded record of irregular chains may still add.
const HEAP_FOR_CHAINS: u64 = 128 << 10;
const HEAP_FOR_A_PIPELINE: u64 = 256 << 10;
const HEAP_FOR_A_SAMPLE: u64 = 8 << 10;
/// Shaders that a loop may still compile once it is warm.
const PIPELINE_SLACK: u64 = 16;
/// How many more copies of its streams a warm loop may come to hold.
const COPIES_SLACK: u64 = 2;
/// The same for a loop with a variable output. Its size changes, so it fills the pool with spares.
const COPIES_SLACK_WITH_PUSHES: u64 = 64;

/// How a loop goes through a program's calls.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Loop {
    /// In order.
    Regular,
    /// In an order that never repeats.
    Irregular,
    /// In order, and each turn keeps a small result of a view of a large stream, unread.
    Sampled,
}

/// What the process and a context hold.
struct Usage {
    heap: u64,
    streams: u64,
    pipelines: u64,
}

struct Soak<'p> {
    kind: Loop,
    program: &'p Program,
    execution: Execution<'p>,
    calls: Vec<&'p Step>,
    random: Random,
    samples: Vec<brook::raw::RawStream>,
}

impl Loop {
    pub fn of(seed: u64) -> Loop {
        [Loop::Regular, Loop::Irregular, Loop::Sampled][seed as usize % 3]
    }

    pub fn shape(self) -> Result<Shape> {
        Shape::new(if self == Loop::Sampled { &[64, 64] } else { &[3, 5] })
    }

    /// How many calls warm it up. Twice as many follow.
    fn calls(self) -> usize {
        if self == Loop::Sampled { 60 } else { 600 }
    }

    /// Adds to a time step what this loop needs.
    pub fn prepare(self, program: &mut Program) {
        let mut calls = program.steps.iter().filter_map(Step::call);
        let sampler = calls.rfind(|call| call.kernel.ir.find(Kind::Output).is_some());
        if let (Loop::Sampled, Some(call)) = (self, sampler.cloned()) {
            let sample = sample_with(call, program);
            program.steps.push(Step::Call(sample));
        }
    }

    /// What grew, if anything did.
    pub fn growth(self, context: &Context, program: &Program) -> Result<Option<String>> {
        let calls = program.steps.iter().filter(|step| step.call().is_some()).collect();
        let (execution, samples) = (Execution::through(context, program)?, Vec::new());
        let mut soak = Soak { kind: self, program, execution, calls, random: Random(0), samples };
        let warm = soak.run(self.calls()).and_then(|()| Usage::of(context))?;
        let late = soak.run(2 * self.calls()).and_then(|()| Usage::of(context))?;
        Ok(soak.excess(&warm, &late).map(|excess| format!("{self:?} loop: {excess}")))
    }
}

/// The same call, but from one element of each stream that it reads into new streams of one.
fn sample_with(mut call: Call, program: &mut Program) -> Call {
    for (param, argument) in call.kernel.ir.params.iter().zip(&mut call.arguments) {
        let Argument::Stream(operand) = argument else { continue };
        if param.kind == Kind::Output {
            let shape = shape_of([1; 4], 1);
            program.streams.push(Declaration { shape, ..program.streams[operand.stream].clone() });
            *operand = Operand::whole(program.streams.len() - 1);
        } else {
            operand.view = Some(Region::whole([1; 4]));
        }
    }
    Call { part: None, ..call }
}

impl Soak<'_> {
    fn run(&mut self, calls: usize) -> Result<()> {
        (1..=calls / self.calls.len().max(1)).try_for_each(|turn| self.turn(turn))
    }

    fn turn(&mut self, turn: usize) -> Result<()> {
        for &next in &self.calls {
            let any = self.random.pick(&self.calls);
            self.execution.step(if self.kind == Loop::Irregular { any } else { next })?;
        }
        if self.kind == Loop::Sampled {
            self.samples.push(self.execution.renew(self.program.streams.len() - 1)?);
        } else if turn.is_multiple_of(100) {
            self.execution.step(&Step::Read(Operand::whole(0)))?;
        }
        self.execution.readings.clear();
        Ok(())
    }

    fn excess(&self, warm: &Usage, late: &Usage) -> Option<String> {
        let (pipelines, samples) = (late.pipelines - warm.pipelines, self.samples.len() as u64);
        let copy: u64 = self.program.streams.iter().map(most_bytes).sum();
        let sample = self.program.streams.last().map_or(0, most_bytes);
        let mut arguments =
            self.calls.iter().filter_map(|it| it.call()).flat_map(|it| &it.arguments);
        let pushes = arguments.any(|argument| matches!(argument, Argument::Pushed(..)));
        let copies = if pushes { COPIES_SLACK_WITH_PUSHES } else { COPIES_SLACK };
        let stream_slack = copies * copy + samples * sample;
        let streams = late.streams.saturating_sub(warm.streams);
        // The CPU's streams are on the heap.
        let heap = late.heap.saturating_sub(warm.heap + streams);
        let chains = if self.kind == Loop::Irregular { HEAP_FOR_CHAINS } else { 0 };
        let heap_slack =
            HEAP_SLACK + chains + pipelines * HEAP_FOR_A_PIPELINE + samples * HEAP_FOR_A_SAMPLE;
        let growths = [
            ("shaders", pipelines, PIPELINE_SLACK),
            ("bytes of streams", streams, stream_slack),
            ("bytes of heap", heap, heap_slack),
        ];
        let (what, growth, slack) = growths.iter().find(|(_, growth, slack)| growth > slack)?;
        Some(format!("{growth} more {what}, where {slack} are allowed"))
    }
}

/// A stream's size, with room for what a back end rounds it up to.
fn most_bytes(stream: &Declaration) -> u64 {
    (stream.shape.len() as u64 * u64::from(stream.layout.size)).next_multiple_of(256)
}

impl Usage {
    /// Waits for the device with a download. `Context::finish` would run deferred calls, and so
    /// free what they hold.
    fn of(context: &Context) -> Result<Usage> {
        context.stream_from(1, &[0])?.to_vec()?;
        let stats = context.stats();
        Ok(Usage {
            heap: HEAP.load(Relaxed),
            streams: stats.peak_bytes,
            pipelines: stats.pipelines,
        })
    }
}

static HEAP: AtomicU64 = AtomicU64::new(0);

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

struct CountingAllocator;

// SAFETY: every request goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        HEAP.fetch_add(layout.size() as u64, Relaxed);
        // SAFETY: the caller keeps the contract, which is the same for both allocators.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        HEAP.fetch_sub(layout.size() as u64, Relaxed);
        // SAFETY: the pointer came from `System`, through `alloc`.
        unsafe { System.dealloc(pointer, layout) }
    }
}
