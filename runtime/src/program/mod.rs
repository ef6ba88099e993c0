//! A kernel as the runtime holds it. Whoever needs a program owns a count of it: a deferred
//! call, a launch, or the `static` of generated code.

mod compiled;
mod cpu_traits;
mod on_cpu;
mod variants;

pub use compiled::Kernel;
pub(crate) use on_cpu::Mode;

use crate::interpreter::Interpreter;
use crate::native::Code;
use crate::{Error, ErrorKind, Result};
use brook_kernel::analysis::Effects;
use brook_kernel::{ir, passes};
use cpu_traits::CpuTraits;
use std::hash::{DefaultHasher, Hasher};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use variants::Variants;

/// A kernel with more items in local arrays is not deferred, since those of a fused launch add up.
const MOST_FUSED_ITEMS: u64 = 64;
/// A longer one is not bound by memory, and so would gain nothing but a larger shader.
const MOST_FUSED_STATEMENTS: usize = 2_000;

/// Where a kernel comes from.
#[derive(Clone, Copy)]
pub(crate) enum Origin {
    /// It was built into the executable, with this native code.
    Built(Code),
    /// A program that `brcc-rs run` has started carries it as IR.
    Carried,
    /// Its source was loaded while the program ran, and is not trusted to end.
    Loaded,
    /// The runtime wrote it, and its loops are short.
    Runtime,
}

/// A decoded kernel: a user's, or one that a back end built for itself.
pub(crate) struct Program {
    /// Unique in the process.
    pub id: u64,
    /// As the checker wrote it, with its calls written out.
    pub ir: ir::Kernel,
    pub optimised: ir::Kernel,
    pub origin: Origin,
    /// For `ir` and for `optimised`.
    interpreters: [Interpreter; 2],
    /// The layouts of the parameters, to share with the streams made for them.
    pub layouts: Vec<Arc<ir::Layout>>,
    pub cpu_traits: CpuTraits,
    /// Those of `optimised`.
    pub effects: Effects,
    #[cfg(feature = "gpu")]
    pub needs: brook_kernel::shader::Needs,
    /// For `ir` and for `optimised`.
    #[cfg(feature = "gpu")]
    placements: [brook_kernel::shader::Placement; 2],
    #[cfg(feature = "gpu")]
    tiling: OnceLock<brook_kernel::schedule::Tiling>,
    variants: Variants,
    fingerprint: OnceLock<u64>,
    /// Whether it is a reduce function that may take its elements in any order.
    pub is_commutative: bool,
    /// Whether a call only defines its outputs or its target, so cheaply that it may be deferred and fused.
    pub is_deferrable: bool,
}

static DROPPED: AtomicU64 = AtomicU64::new(0);

impl Drop for Program {
    fn drop(&mut self) {
        DROPPED.fetch_add(1, Ordering::Release);
    }
}

impl Program {
    pub fn new(ir: ir::Kernel, origin: Origin) -> Arc<Program> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let ir = passes::inline_all(&ir);
        let optimised = passes::optimise(&ir);
        let effects = Effects::of(&optimised);
        let is_deferrable = effects.is_elementwise()
            && !effects.discards
            && effects.local_items <= MOST_FUSED_ITEMS
            && ir::size(&optimised.function.body) <= MOST_FUSED_STATEMENTS
            && !effects.has_loop;
        let layouts = ir.params.iter().map(|param| Arc::new(param.layout.clone())).collect();
        let is_commutative = brook_kernel::analysis::is_commutative(&optimised);
        let cpu_traits = CpuTraits::of(&ir, &optimised);
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        Arc::new(Program {
            id,
            effects,
            #[cfg(feature = "gpu")]
            needs: brook_kernel::shader::needs(&ir),
            #[cfg(feature = "gpu")]
            placements: [&ir, &optimised].map(brook_kernel::shader::Placement::of),
            #[cfg(feature = "gpu")]
            tiling: OnceLock::new(),
            variants: Variants::of(&optimised),
            fingerprint: OnceLock::new(),
            cpu_traits,
            ir,
            optimised,
            origin,
            interpreters: Default::default(),
            layouts,
            is_commutative,
            is_deferrable,
        })
    }

    pub fn decode(ir: &[u8], origin: Origin) -> Result<Arc<Program>> {
        let ir =
            ir::Kernel::decode(ir).map_err(|reason| Error::new(ErrorKind::Unavailable, reason))?;
        Ok(Program::new(ir, origin))
    }

    /// How many programs the process has dropped. What is kept for one can go when this changes.
    pub fn dropped() -> u64 {
        DROPPED.load(Ordering::Acquire)
    }

    /// The form that is interpreted, and that shaders are made from.
    pub fn kernel(&self, optimise: bool) -> &ir::Kernel {
        if optimise { &self.optimised } else { &self.ir }
    }

    /// Unlike its id, this is the same in every run of one build.
    pub fn fingerprint(&self) -> u64 {
        *self.fingerprint.get_or_init(|| {
            let mut hasher = DefaultHasher::new();
            hasher.write(&self.ir.encode());
            hasher.finish()
        })
    }
}

#[cfg(feature = "gpu")]
impl Program {
    /// What it gains from tiles.
    pub fn tiling(&self) -> &brook_kernel::schedule::Tiling {
        self.tiling.get_or_init(|| brook_kernel::schedule::Tiling::of(&self.optimised))
    }

    /// Where shaders keep the arrays of that form.
    pub fn placement(&self, optimise: bool) -> &brook_kernel::shader::Placement {
        &self.placements[usize::from(optimise)]
    }
}
