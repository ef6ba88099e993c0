//! Makes the arguments that a kernel's source does not list, for `inout` and `shapeof`.

use super::Engine;
use super::bind::{Bound, Target};
use super::fuse::merged_extents;
use super::version::Operand;
use crate::Result;
use crate::program::Program;
use crate::shape::Axes;
use brook_kernel::ir::{Implied, Kind, ParamId};

impl Engine {
    pub(super) fn imply(
        &mut self,
        program: &Program,
        bound: &mut Bound,
        domain: Axes,
    ) -> Result<()> {
        for (at, &implied) in (program.ir.arity()..).zip(&program.ir.implied) {
            bound.operands[at] = match implied {
                Implied::Contents(output) => {
                    let contents = bound.target(output).stream.snapshot()?;
                    self.note_blank(program, &program.ir[output], &contents);
                    Operand::Read(contents)
                }
                Implied::Extents(param) => as_int4(bound.extents(param)),
                Implied::DomainExtents => as_int4(domain),
            };
        }
        Ok(())
    }
}

fn as_int4(extents: Axes) -> Operand {
    Operand::Constant(bytemuck::bytes_of(&extents.map(|it| it.min(i32::MAX as u32))).into())
}

impl Bound<'_> {
    fn target(&self, param: ParamId) -> &Target<'_> {
        let target = self.targets.iter().find(|target| target.param == param.index());
        target.expect("a stream that is not read is written")
    }

    /// Those that a parameter sees in its stream.
    fn extents(&self, param: ParamId) -> Axes {
        let extents = match &self.operands[param.index()] {
            Operand::Read(snapshot) => snapshot.shape.axes,
            _ => self.target(param).shape.axes,
        };
        match self.params[param.index()].kind {
            Kind::Gather(axes) | Kind::Scatter(axes) => merged_extents(extents, axes),
            _ => extents,
        }
    }
}
