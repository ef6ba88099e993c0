//! Runs a kernel on the CPU without native code.
//!
//! It takes the lane form that the Rust emitter spells, and does each operation for a span of
//! hundreds of lanes, so that choosing the operation costs little. A span is made of *chunks* of
//! [`WIDTH`] lanes. The operations on a chunk are those of native code, so the
//! two give the same bits. A chunk with no lane in a branch or a loop skips it.

mod arrays;
mod code;
mod frame;
mod lifetimes;
mod loads;
mod machine;
mod operations;
mod routine;
mod span;
mod stores;
mod translate;
mod walks;

use crate::native::{Run, WIDTH};
use brook_kernel::{ir, lanes};
use code::Code;
pub(crate) use machine::{Effort, Fault, Faults};
use std::sync::OnceLock;

/// The code of one kernel.
#[derive(Default)]
pub(crate) struct Interpreter {
    /// For spans that are stretches of a row.
    in_rows: OnceLock<Code>,
    /// For spans whose lanes have any positions.
    scattered: OnceLock<Code>,
}

/// How a kernel is interpreted.
#[derive(Clone, Copy)]
pub(crate) struct Setting<'s> {
    /// For each span.
    pub allowance: Effort,
    pub faults: &'s Faults,
}

impl Interpreter {
    fn code(&self, kernel: &ir::Kernel, is_in_a_row: bool) -> &Code {
        let code = if is_in_a_row { &self.in_rows } else { &self.scattered };
        code.get_or_init(|| translate::translate(lanes::widen_for_interpreter(kernel, is_in_a_row)))
    }

    /// How many rows and columns it computes together.
    pub fn tile(&self, kernel: &ir::Kernel) -> (usize, usize) {
        let code = self.code(kernel, true);
        (code.rows.into(), code.chunks * WIDTH)
    }

    /// Computes the positions of a run. `kernel` must be the same in every call.
    pub fn run(&self, kernel: &ir::Kernel, run: &Run, setting: Setting) {
        kernel.each_param().for_each(|(id, param)| run.check(id.index(), param));
        let joins_rows = joins_rows(kernel, run);
        let mut code = self.code(kernel, !joins_rows || kernel.is_reduction());
        if code.counted_inputs.iter().any(|input| run.is_resized(input.index())) {
            code = self.code(kernel, false);
        }
        if let Err(fault) = machine::run(code, run, joins_rows, setting) {
            setting.faults.report(fault);
        }
    }
}

/// Whether the rows of a run would each leave most lanes idle, and can be taken as one long row.
fn joins_rows(kernel: &ir::Kernel, run: &Run) -> bool {
    let [width, height, _] = run.size();
    if kernel.is_reduction() {
        // Each row is then a chunk, which is loaded from wherever it lies.
        return width == WIDTH && height > 1;
    }
    let has_gaps = |(id, param): (ir::ParamId, &ir::Param)| {
        matches!(param.kind, ir::Kind::Input | ir::Kind::Output)
            && run.any_operand(id.index()).strides[1] != width
    };
    width < 2 * WIDTH && height > 1 && kernel.group.is_none() && !kernel.each_param().any(has_gaps)
}
