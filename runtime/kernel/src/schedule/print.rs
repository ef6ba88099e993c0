//! Schedules, and the limits that stop them, as text.

use super::{Axes, OverLimit, Overlap, Schedule, Step};
use crate::shader::{Mapping, Staging, THREADS};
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
        if let Some(Overlap { halo, advance, .. }) = &self.overlap {
            writeln!(out, "overlap: each tile stores {} from {halo:?}", extents(*advance))?;
        }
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

    /// Which invocation takes which elements, in one line.
    pub fn mapping_in_words(&self) -> String {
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
            Mapping::Words => "runs of 4 across rows".to_owned(),
            Mapping::Segments { share } => {
                format!(
                    "segments read through workgroup memory, {} turns at a time",
                    THREADS * u32::from(*share)
                )
            }
            Mapping::Transposed(Staging { sides: [first, second], .. }) => {
                format!(
                    "tiles of {} x {}, transposed in workgroup memory",
                    first.length(),
                    second.length()
                )
            }
            Mapping::Staged(staging) => staging_in_words(staging),
            Mapping::Stencil(stencil) => {
                let (kernels, steps) =
                    (stencil.cycle.stages.len(), self.overlap.as_ref().map_or(1, |it| it.steps));
                let (tile, block) = (extents(stencil.tile.extents()), extents(stencil.tile.block));
                let swept = if stencil.cycle.is_swept() { ", plane by plane" } else { "" };
                format!(
                    "{steps} x {kernels} calls on overlapping tiles of {tile}, in blocks of {block}{swept}"
                )
            }
            Mapping::Rows { members, run, runs } => {
                format!("a row to each team of {members}, which hold {runs} runs of {run}")
            }
            Mapping::Columns { members, stretch, .. } => {
                format!("a column to each team of {members}, which hold {stretch} elements")
            }
            Mapping::Binned { run, turns, words, .. } => {
                format!("{turns} runs of {run}, added into {words} words of bins by workgroup")
            }
            Mapping::Groups => "the kernel's own groups".to_owned(),
            Mapping::Pixels { attachments, .. } => {
                format!("pixels of the operands and planes {attachments:?}")
            }
        }
    }
}

fn staging_in_words(staging: &Staging) -> String {
    let Staging { sides: [first, second], invocations, turns, prefetches, alternates } = staging;
    format!(
        "{turns} turns at a time in workgroup memory{}{}, for tiles of {} x {} in blocks of {} x {}, {invocations} to a workgroup",
        if *alternates { ", double-buffered" } else { "" },
        if *prefetches { ", loaded ahead" } else { "" },
        first.length(),
        second.length(),
        first.points,
        second.points,
    )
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
            OverLimit::Halo => {
                write!(out, "its calls read too far for any tile that they could share")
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
