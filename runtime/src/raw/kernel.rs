//! A kernel as generated code describes it, and as the runtime holds it.

use crate::{Error, ErrorKind, Result, cpu};
use brook_kernel::ir::{self, Expr, Kind, Space, Stmt};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

/// A kernel with more items in local arrays is not put off, since those of a fused launch add up.
const MOST_FUSED_ITEMS: u64 = 256;

/// The `static` that the compiler writes for each kernel.
pub struct Kernel {
    name: &'static str,
    ir: &'static [u8],
    cpu: cpu::Code,
    program: OnceLock<Result<Arc<Program>>>,
}

impl Kernel {
    /// A kernel from its encoded, unoptimised IR and its native code.
    pub const fn new(name: &'static str, ir: &'static [u8], cpu: cpu::Code) -> Kernel {
        Kernel { name, ir, cpu, program: OnceLock::new() }
    }

    /// The name in the source.
    pub fn name(&self) -> &'static str {
        self.name
    }

    pub(crate) fn program(&'static self) -> Result<&'static Arc<Program>> {
        let load = || match ir::Kernel::decode(self.ir) {
            Ok(ir) => Ok(Program::new(ir, Some(&self.cpu))),
            Err(reason) => Err(Error::new(ErrorKind::Unavailable, reason).within(self.name)),
        };
        self.program.get_or_init(load).as_ref().map_err(Error::clone)
    }
}

/// A decoded kernel: a user's, or one that a back end built for itself.
pub(crate) struct Program {
    /// Unique in the process.
    pub id: u64,
    /// As the checker wrote it.
    pub ir: ir::Kernel,
    pub optimised: ir::Kernel,
    /// Every kernel of a user's has it.
    pub cpu: Option<&'static cpu::Code>,
    /// The layouts of the parameters, to share with the streams made for them.
    pub layouts: Vec<Arc<ir::Layout>>,
    pub cpu_traits: cpu::Traits,
    pub discards: bool,
    pub has_loop: bool,
    pub has_gathers: bool,
    pub uses_positions: bool,
    #[cfg(feature = "gpu")]
    pub needs: brook_kernel::shader::Needs,
    /// For `ir` and for `optimised`.
    #[cfg(feature = "gpu")]
    placements: [brook_kernel::shader::Placement; 2],
    /// Whether it is a reduce function that may take its elements in any order.
    pub is_commutative: bool,
    /// Whether a call only defines its output streams, so cheaply that it may be put off and fused.
    pub is_deferrable: bool,
}

impl Program {
    pub fn new(ir: ir::Kernel, cpu: Option<&'static cpu::Code>) -> Arc<Program> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let optimised = brook_kernel::optimise(&ir);
        let discards = ir.discards();
        let has_loop = optimised.function.has_loop();
        let is_pure =
            |kind| matches!(kind, Kind::Constant | Kind::Input | Kind::Gather(_) | Kind::Output);
        let is_deferrable = ir.params.iter().all(|param| is_pure(param.kind))
            && ir.group.is_none()
            && !discards
            && local_items(&optimised) <= MOST_FUSED_ITEMS
            && !has_loop;
        let layouts = ir.params.iter().map(|param| Arc::new(param.layout.clone())).collect();
        let is_commutative = brook_kernel::analysis::is_commutative(&optimised);
        let cpu_traits = cpu::Traits::of(&ir, &optimised);
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        Arc::new(Program {
            id,
            has_loop,
            has_gathers: ir.params.iter().any(|param| matches!(param.kind, Kind::Gather(_))),
            uses_positions: optimised
                .function
                .any(|stmt| matches!(stmt, Stmt::Let(_, Expr::Position(..)))),
            #[cfg(feature = "gpu")]
            needs: brook_kernel::shader::needs(&ir),
            #[cfg(feature = "gpu")]
            placements: [&ir, &optimised].map(brook_kernel::shader::Placement::of),
            cpu_traits,
            ir,
            optimised,
            cpu,
            layouts,
            discards,
            is_commutative,
            is_deferrable,
        })
    }
}

#[cfg(feature = "gpu")]
impl Program {
    /// The form that shaders are made from.
    pub fn kernel(&self, optimise: bool) -> &ir::Kernel {
        if optimise { &self.optimised } else { &self.ir }
    }

    /// Where shaders keep the arrays of that form.
    pub fn placement(&self, optimise: bool) -> &brook_kernel::shader::Placement {
        &self.placements[usize::from(optimise)]
    }
}

fn local_items(kernel: &ir::Kernel) -> u64 {
    let locals = kernel.function.arrays.iter().filter(|array| array.space == Space::Local);
    locals.map(|array| u64::from(array.len)).sum()
}
