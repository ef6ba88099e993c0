//! What follows from a kernel together with the constants of a call.

use super::Program;
use crate::shape::Axes;
use brook_kernel::analysis::{self, Arithmetic, ConstantLeaf, Footprint, Setting, Variance};
use brook_kernel::ir::{self, Const, ParamId, Stmt};
use brook_kernel::passes;
use parking_lot::Mutex;
use smallvec::SmallVec;
use std::collections::VecDeque;
use std::sync::Arc;

/// A loop with a larger bound would not be unrolled anyway.
const LARGEST_SPECIALISED: i128 = 32;
/// Each one costs a shader. Calls with further values run the general kernel.
const MOST_SPECIALISED: usize = 8;
const MOST_FOOTPRINTS: usize = 4;
const MOST_ESTIMATES: usize = 16;
/// What a loop that depends on data is taken to run, unless a constant suggests more.
const USUAL_TURNS: u64 = 256;

type Values = Vec<(ConstantLeaf, Const)>;
/// The bits that each of some integers needs.
type Magnitudes = SmallVec<[Option<u32>; 4]>;

/// Gives the bytes of a call's constants.
pub(crate) trait Constants<'a>: Fn(ParamId) -> &'a [u8] {}

impl<'a, F: Fn(ParamId) -> &'a [u8]> Constants<'a> for F {}

pub(super) struct Variants {
    loop_constants: Vec<ConstantLeaf>,
    index_constants: Vec<ConstantLeaf>,
    #[cfg(feature = "mpi")]
    bounding_constants: std::sync::OnceLock<Vec<ConstantLeaf>>,
    /// `None` where the values let no loop be unrolled.
    specialised: Mutex<Vec<(Values, Option<Arc<Program>>)>>,
    /// The newest first.
    footprints: Mutex<VecDeque<(Setting, Arc<Footprint>)>>,
    /// Likewise.
    estimates: Mutex<VecDeque<(Magnitudes, u64)>>,
}

impl Variants {
    pub fn of(optimised: &ir::Kernel) -> Variants {
        Variants {
            loop_constants: analysis::loop_constants(optimised),
            index_constants: analysis::index_constants(optimised),
            #[cfg(feature = "mpi")]
            bounding_constants: Default::default(),
            specialised: Mutex::default(),
            footprints: Mutex::default(),
            estimates: Mutex::default(),
        }
    }
}

fn loops(program: &Program) -> usize {
    ir::count(&program.optimised.function.body, |stmt| matches!(stmt, Stmt::Loop(..)))
}

impl Program {
    /// The same kernel with fewer loops, if a call's small bounds allow that.
    pub fn specialised<'a>(&self, constants: impl Constants<'a>) -> Option<Arc<Program>> {
        let mut values = self.values(&self.variants.loop_constants, constants);
        values.retain(|(_, value)| value.integer().abs() <= LARGEST_SPECIALISED);
        let mut known = Some(&self.variants.specialised).filter(|_| !values.is_empty())?.lock();
        if let Some((_, program)) = known.iter().find(|(own, _)| *own == values) {
            return program.clone();
        }
        let program = (known.len() < MOST_SPECIALISED).then(|| self.with_fewer_loops(&values))?;
        known.push((values, program.clone()));
        program
    }

    fn with_fewer_loops(&self, values: &Values) -> Option<Arc<Program>> {
        let program = Program::new(passes::specialise(&self.ir, values), self.origin);
        (loops(&program) < loops(self)).then_some(program)
    }

    /// About how many instructions of arithmetic each element of a call takes, if its constants tell.
    pub fn operations<'a>(&self, constants: impl Constants<'a>) -> Option<u64> {
        let kernel = passes::specialise(
            &self.optimised,
            &self.values(&self.variants.loop_constants, constants),
        );
        let (function, variance) = (&kernel.function, &Variance::of(&kernel, &kernel.function));
        Arithmetic { function, variance, constants: Some(&passes::constant_values(function)) }
            .of(&function.body)
    }

    /// A guess at all the instructions of each element. Calls with bounds of like size share one.
    pub fn likely_instructions<'a>(&self, constants: impl Constants<'a>) -> u64 {
        let values = self.values(&self.variants.loop_constants, constants);
        let sizes = || values.iter().map(|(_, value)| value.integer().unsigned_abs() as u64);
        let magnitudes: Magnitudes = sizes().map(u64::checked_ilog2).collect();
        let mut known = self.variants.estimates.lock();
        if let Some(&(_, estimate)) = known.iter().find(|(own, _)| *own == magnitudes) {
            return estimate;
        }
        let function = passes::specialise(&self.optimised, &values).function;
        let (constants, turns) =
            (passes::constant_values(&function), sizes().fold(USUAL_TURNS, u64::max));
        let estimate = analysis::likely_instructions(&function, &function.body, &constants, turns);
        known.truncate(MOST_ESTIMATES - 1);
        known.push_front((magnitudes, estimate));
        estimate
    }

    /// The constants of a call that its indices may depend on.
    #[cfg(feature = "mpi")]
    pub fn index_values<'a>(&self, constants: impl Constants<'a>) -> Values {
        let find = || {
            [analysis::all_index_constants, analysis::loop_constants]
                .map(|of| of(&self.optimised))
                .concat()
        };
        self.values(self.variants.bounding_constants.get_or_init(find), constants)
    }

    /// Which neighbours a call reads.
    pub fn footprint<'a>(
        &self,
        domain: Axes,
        resizes_inputs: bool,
        constants: impl Constants<'a>,
    ) -> Arc<Footprint> {
        let constants = self.values(&self.variants.index_constants, constants);
        let (setting, mut known) =
            (Setting { domain, resizes_inputs, constants }, self.variants.footprints.lock());
        if let Some((_, footprint)) = known.iter().find(|(own, _)| *own == setting) {
            return footprint.clone();
        }
        let footprint = Arc::new(Footprint::of(&self.optimised, &setting));
        known.truncate(MOST_FOOTPRINTS - 1);
        known.push_front((setting, footprint.clone()));
        footprint
    }

    fn values<'a>(&self, leaves: &[ConstantLeaf], constants: impl Constants<'a>) -> Values {
        let value = |&(param, leaf): &ConstantLeaf| {
            let ir::Leaf { offset, format } = self.ir[param].layout.leaves[leaf as usize];
            let bytes = &constants(param)[offset as usize..][..format.size() as usize];
            let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
            ((param, leaf), Const::load(format, bits))
        };
        leaves.iter().map(value).collect()
    }
}
