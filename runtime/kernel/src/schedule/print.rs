//! Schedules, and the limits that stop them, as text.

use super::{Axes, OverLimit, Schedule, Step};
use crate::shader::{Mapping, THREADS};
use std::fmt::{self, Display, Formatter};

/// A fact to a line. Extents are written `.x` first.
impl Display for Schedule {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        self.write_shapes(out)?;
        if let Some(Step { axis, block, chunk, result, .. }) = &self.step {
            writeln!(out, "step: along axis {axis}, blocks of {block} in chunks of {chunk}")?;
            writeln!(out, "result: {}", extents(*result))?;
        }
        writeln!(out, "mapping: {}", self.mapping_in_words())?;
        match self.workgroups {
            [0, 0] => Ok(()),
            [across, down] => writeln!(out, "workgroups: {across} x {down}"),
        }
    }
}

impl Schedule {
    fn write_shapes(&self, out: &mut Formatter) -> fmt::Result {
        let shapes = &self.shapes;
        writeln!(out, "domain: {}", extents(shapes.domain))?;
        if shapes.size != shapes.domain {
            writeln!(out, "part: {} from {:?}", extents(shapes.size), shapes.origin)?;
        }
        shapes.window.as_ref().map_or(Ok(()), |window| writeln!(out, "window: {window:?}"))
    }

    fn mapping_in_words(&self) -> String {
        let width = 1 << self.width_shift;
        match &self.mapping {
            Mapping::Linear { run } => format!("runs of {run}"),
            Mapping::Pooled { run } => format!("runs of {run}, with pushes pooled by workgroup"),
            Mapping::Grid { tile: [columns, rows], has_quads } => {
                let (fours, height) =
                    (if *has_quads { " in adjacent fours" } else { "" }, THREADS / width);
                format!("tiles of {columns} x {rows}{fours}, {width} x {height} to a workgroup")
            }
            Mapping::Teams { run, in_order } => {
                let order = if *in_order { "in order" } else { "in any order" };
                format!("teams of {width}, runs of {run}, {order}")
            }
            Mapping::Groups => "the kernel's own groups".to_owned(),
            Mapping::Pixels { attachments, .. } => {
                format!("pixels of the operands and planes {attachments:?}")
            }
        }
    }
}

fn extents(axes: Axes) -> String {
    let rank = axes.iter().rposition(|&extent| extent != 1).unwrap_or(0) + 1;
    axes[..rank].iter().map(u32::to_string).collect::<Vec<_>>().join(" x ")
}

impl Display for OverLimit {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            OverLimit::GroupSize { invocations, limit } => {
                write!(
                    out,
                    "its groups have {invocations} elements, and the device's limit is {limit}"
                )
            }
            OverLimit::SharedArrays { bytes, limit } => {
                write!(
                    out,
                    "its shared arrays take {bytes} bytes, and the device's limit is {limit}"
                )
            }
            OverLimit::Workgroups { workgroups: [across, down], limit } => {
                write!(
                    out,
                    "it needs {across} by {down} workgroups, and the device's limit is {limit} a side"
                )
            }
        }
    }
}
