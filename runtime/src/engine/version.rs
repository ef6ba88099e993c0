//! What a stream holds.
//!
//! A call that writes a whole stream gives it a new [`Version`] and leaves the old one to whoever
//! still reads it. That one rule gives in-place calls their meaning, and lets a call wait as
//! a [`DeferredCall`] over the versions that it saw.

use super::chain::Chain;
use crate::Shape;
use crate::backend::{Fusion, Ramp, Storage};
use crate::program::Program;
use crate::shape::Axes;
use crate::stats::DeferredCount;
use brook_kernel::analysis::Footprint;
use brook_kernel::ir::{Kind, Layout, ParamId};
use parking_lot::Mutex;
use smallvec::SmallVec;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock, Weak};

/// The contents of a stream at one time. Only its sole owner may change its elements.
pub(crate) struct Version {
    pub layout: Arc<Layout>,
    pub shape: Shape,
    pub state: Mutex<State>,
    /// Whether a stream still has it, so that the program may yet ask for it.
    is_current: AtomicBool,
    /// Whether nothing has ever been written to it.
    pub is_blank: AtomicBool,
    /// Set once a deferred call reads it: where to add its size if it outlives its stream's use of it.
    superseded_bytes: OnceLock<Arc<AtomicU64>>,
}

#[derive(Clone)]
pub(crate) enum State {
    /// Zeros that take no memory yet. An empty stream stays so.
    Zeros,
    Iterator(Box<Ramp>),
    /// An output of a call that has been put off.
    Deferred(Arc<DeferredCall>, ParamId),
    Stored(Arc<Storage>),
}

/// A call that has been put off.
pub(crate) struct DeferredCall {
    pub program: Arc<Program>,
    /// Later calls have greater numbers.
    pub number: u64,
    pub domain: Axes,
    pub operands: Vec<Operand>,
    /// Whether it has already run as part of another launch, without being stored.
    pub was_fused: AtomicBool,
    pub(super) chain: Chain,
    /// Whether all that it gathers from or repeats has been stored, so that it is an ordinary call again.
    pub is_unchained: AtomicBool,
    pub footprint: OnceLock<Arc<Footprint>>,
    pub _count: DeferredCount,
}

/// An argument as the call found it.
pub(crate) enum Operand {
    Constant(SmallVec<[u8; 16]>),
    Read(Snapshot),
    /// The version that a deferred call defines; for a call that runs at once, a placeholder.
    Written(Weak<Version>),
}

/// A stream or a view, as it is now.
#[derive(Clone)]
pub(crate) struct Snapshot {
    pub version: Arc<Version>,
    pub corner: Axes,
    pub shape: Shape,
}

/// A stream's hold on its version.
pub(crate) struct Current(pub Arc<Version>);

impl Version {
    pub fn new(layout: &Arc<Layout>, shape: Shape, state: State) -> Arc<Version> {
        let is_blank = AtomicBool::new(matches!(state, State::Zeros) && !shape.is_empty());
        let (layout, state) = (layout.clone(), Mutex::new(state));
        Arc::new(Version {
            layout,
            shape,
            state,
            is_current: AtomicBool::new(false),
            is_blank,
            superseded_bytes: OnceLock::new(),
        })
    }

    pub fn stored(storage: Arc<Storage>) -> Arc<Version> {
        Version::new(&storage.layout.clone(), storage.shape, State::Stored(storage))
    }

    pub fn is_current(&self) -> bool {
        self.is_current.load(Relaxed)
    }

    /// Whether no stream has it any more, and yet it takes memory, or will when it is read.
    pub fn is_superseded(&self) -> bool {
        matches!(*self.state.lock(), State::Stored(_) | State::Zeros) && !self.is_current()
    }

    /// Has its size added to a counter when it is superseded, or now if it is so already.
    pub fn report_to(&self, superseded_bytes: &Arc<AtomicU64>) {
        if self.superseded_bytes.get().is_none() {
            self.superseded_bytes.get_or_init(|| superseded_bytes.clone());
            self.report_if_superseded();
        }
    }

    fn report_if_superseded(&self) {
        if let Some(counter) = self.superseded_bytes.get().filter(|_| self.is_superseded()) {
            counter.fetch_add(self.bytes(), Relaxed);
        }
    }

    /// Gives it the memory that holds its elements.
    pub fn store(&self, storage: Arc<Storage>) {
        *self.state.lock() = State::Stored(storage);
        self.report_if_superseded();
    }

    pub fn bytes(&self) -> u64 {
        self.shape.len() as u64 * u64::from(self.layout.size)
    }

    pub fn is_iterator(&self) -> bool {
        matches!(*self.state.lock(), State::Iterator(_))
    }

    /// The deferred call that defines it, and which of that call's outputs it is.
    pub fn producer(&self) -> Option<(Arc<DeferredCall>, ParamId)> {
        match &*self.state.lock() {
            State::Deferred(call, param) => Some((call.clone(), *param)),
            _ => None,
        }
    }
}

impl DeferredCall {
    pub fn inputs(&self) -> impl Iterator<Item = &Arc<Version>> {
        self.operands.iter().filter_map(|operand| match operand {
            Operand::Read(snapshot) => Some(&snapshot.version),
            _ => None,
        })
    }

    /// Its outputs that somebody still has, and that are not stored yet.
    pub fn results(&self) -> impl Iterator<Item = Arc<Version>> {
        let outputs = self.operands.iter().filter_map(|operand| match operand {
            Operand::Written(version) => version.upgrade(),
            _ => None,
        });
        outputs.filter(|version| version.producer().is_some())
    }

    /// The size of those that a stream has.
    pub fn result_bytes(&self) -> u64 {
        self.results().filter(|version| version.is_current()).map(|version| version.bytes()).sum()
    }

    /// The kind of launch that it takes, to compute its results as part of another call's.
    pub fn fusion(&self) -> Fusion {
        let is_ordinary = self.is_unchained.load(Relaxed) && !self.program.ir.is_reduction();
        if is_ordinary { Fusion::Elementwise } else { self.chain.fusion }
    }

    pub fn footprint(&self) -> &Arc<Footprint> {
        self.footprint.get_or_init(|| footprint(&self.program, &self.operands, self.domain))
    }
}

/// Which neighbours a call reads.
pub(super) fn footprint(program: &Program, operands: &[Operand], domain: Axes) -> Arc<Footprint> {
    let resizes_inputs = operands.iter().zip(&program.ir.params).any(|(operand, param)| {
        matches!(operand, Operand::Read(it) if param.kind == Kind::Input && it.shape.axes != domain)
    });
    program.footprint(domain, resizes_inputs, |param| operands[param.index()].constant())
}

impl Operand {
    /// Its bytes, if it is a constant.
    pub fn constant(&self) -> &[u8] {
        if let Operand::Constant(bytes) = self { bytes } else { &[] }
    }
}

impl Snapshot {
    pub fn whole(version: Arc<Version>) -> Snapshot {
        Snapshot { corner: [0; 4], shape: version.shape, version }
    }

    pub fn is_whole(&self) -> bool {
        self.shape.axes == self.version.shape.axes
    }
}

impl Current {
    pub fn new(version: Arc<Version>) -> Current {
        version.is_current.store(true, Relaxed);
        Current(version)
    }

    /// Whether its elements are stored, and nothing but this stream can reach them.
    ///
    /// A download on another thread may have let go of them just now. `Arc::get_mut` synchronises
    /// with that release, so the download's reads come before any write that follows. A count of
    /// references is read with no ordering, and would promise no such thing.
    pub fn owns_storage(&mut self) -> bool {
        match Arc::get_mut(&mut self.0).map(|version| version.state.get_mut()) {
            Some(State::Stored(storage)) => Arc::get_mut(storage).is_some(),
            _ => false,
        }
    }
}

impl Drop for Current {
    fn drop(&mut self) {
        self.0.is_current.store(false, Relaxed);
        // With no other owner, its memory is freed here and now.
        if self.0.superseded_bytes.get().is_some() && Arc::get_mut(&mut self.0).is_none() {
            self.0.report_if_superseded();
        }
    }
}
