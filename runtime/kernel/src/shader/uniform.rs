//! The numbers that a shader is given at each launch.

use super::spec::{Arg, Mapping, Spec};
use super::stencil::Field;
use crate::ir::Kernel;

/// What one word of a shader's uniforms holds. A `u16` names an operand and a `u8` an axis or lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "`describe` says what each one is")]
pub enum Uniform {
    /// Where a shader takes several steps, the nodes are counted on through them.
    Constant {
        node: u16,
        param: u16,
        leaf: u32,
        word: u8,
    },

    Count,
    First,
    Size(u8),
    Origin(u8),
    /// What a step along the dispatch's third dimension adds to its first (0) or second (1).
    Wrap(u8),
    FirstGroup(u8),
    WidthShift,
    TileRows,
    Tiles(u8),
    Advance(u8),
    Halo(u8),
    Steps,

    Block,
    Chunk,
    Chunks,
    SearchSteps,

    Offset(u16),
    Stride(u16, u8),
    Last(u16, u8),
    /// With `m` elements read by `n` positions: `m / n`, `m % n`, `n`, and `(m % n << 32) / n`.
    Ratio(u16, u8, u8),
    TextureWidth(u16),
    TextureShift(u16),
    Corner(u16, u8),
    RowStride(u16, u8),
    Start(u16, u8),
    Span(u16, u8),
    Divisor(u16, u8),
}

pub(super) const LANES: [&str; 4] = ["x", "y", "z", "w"];

/// The name of the first parameter that an operand is bound to, or else of its purpose.
pub(super) fn operand_name(spec: &Spec, kernels: &[&Kernel], operand: u16) -> String {
    let mut args = spec
        .nodes
        .iter()
        .zip(kernels)
        .flat_map(|(node, kernel)| node.args.iter().zip(&kernel.params));
    let name = args.find_map(|(arg, param)| match *arg {
        Arg::Operand(found) | Arg::Pushed { values: Some(found), .. } if found == operand => {
            Some(param.name.clone())
        }
        Arg::Pushed { counts, .. } if counts == operand => Some(format!("{}_counts", param.name)),
        _ => None,
    });
    let name = name.or_else(|| field_name(spec, kernels, operand));
    name.unwrap_or_else(|| if spec.tables == Some(operand) { "tables" } else { "scratch" }.into())
}

/// The name of the parameter by which a stencil reads or writes an operand.
fn field_name(spec: &Spec, kernels: &[&Kernel], operand: u16) -> Option<String> {
    let Mapping::Stencil(stencil) = &spec.mapping else { return None };
    let state =
        stencil.cycle.state.iter().find(|it| [it.initial, it.stored].contains(&Some(operand)));
    let read = || {
        let mut stages = stencil.cycle.stages.iter().enumerate();
        stages.find_map(|(nth, it)| {
            Some((nth, it.fields().find(|it| it.1 == Field::Stored(operand))?.0))
        })
    };
    let (stage, param) = state.map(|it| (it.output.stage.into(), it.output.param)).or_else(read)?;
    Some(kernels[stage][param].name.clone())
}

impl Uniform {
    /// A name for it, and what it means.
    pub(super) fn describe(self, spec: &Spec, kernels: &[&Kernel]) -> (String, String) {
        let plain = |name: &str, meaning: &str| (name.to_owned(), meaning.to_owned());
        let along = |name: &str, axis: u8, meaning: &str| {
            let lane = LANES[usize::from(axis)];
            (format!("{name}_{lane}"), format!("{meaning} along .{lane}"))
        };
        let of = |operand: u16, (name, meaning): (String, String)| {
            let stream = operand_name(spec, kernels, operand);
            (format!("{stream}_{name}"), format!("{stream}: {meaning}"))
        };
        match self {
            Uniform::Constant { node, param, leaf, word } => {
                let param = &kernels[usize::from(node) % kernels.len()].params[usize::from(param)];
                let (name, leaves) = (&param.name, &param.layout.leaves);
                let suffix = match leaves.len() {
                    1 => String::new(),
                    2..=4 if param.layout.common_format().is_some() => {
                        format!("_{}", LANES[leaf as usize])
                    }
                    _ => format!("_{leaf}"),
                };
                let offset = leaves[leaf as usize].offset + 4 * u32::from(word);
                let part = if param.layout.size > 4 {
                    format!(", from byte {offset}")
                } else {
                    String::new()
                };
                (format!("{name}{suffix}"), format!("the constant {name}{part}"))
            }
            Uniform::Count => plain("count", "how many elements this pass makes"),
            Uniform::First => plain("first", "the row-major index of the first of them"),
            Uniform::Size(axis) => along("size", axis, "the extent of the domain"),
            Uniform::Origin(axis) => along("origin", axis, "the first position"),
            Uniform::Wrap(axis) => {
                along("wrap", axis, "workgroups that a step of the dispatch's .z adds")
            }
            Uniform::FirstGroup(axis) => {
                along("first_group", axis, "workgroups in earlier dispatches")
            }
            Uniform::WidthShift => plain("width_shift", "log2 of the invocations side by side"),
            Uniform::TileRows => plain("tile_rows", "rows of tiles in one plane"),
            Uniform::Tiles(axis) => along("tiles", axis, "the number of tiles"),
            Uniform::Advance(axis) => along("advance", axis, "elements from one tile to the next"),
            Uniform::Halo(axis) => along("halo", axis, "elements of a tile before those it stores"),
            Uniform::Steps => plain("steps", "how often the kernels run"),
            Uniform::Block => plain("block", "the length of a block"),
            Uniform::Chunk => plain("chunk", "elements that are folded into one"),
            Uniform::Chunks => plain("chunks", "block / chunk, rounded up"),
            Uniform::SearchSteps => {
                plain("search_steps", "log2 of the number of counts, rounded up")
            }
            Uniform::Offset(operand) => {
                of(operand, plain("offset", "the index of its first element"))
            }
            Uniform::Stride(operand, axis) => {
                of(operand, along("stride", axis, "elements to a step"))
            }
            Uniform::Last(operand, axis) => of(operand, along("last", axis, "its extent less 1")),
            Uniform::Ratio(operand, axis, part) => of(
                operand,
                along(
                    ["whole", "rest", "domain", "fraction"][usize::from(part)],
                    axis,
                    "its resizing",
                ),
            ),
            Uniform::TextureWidth(operand) => {
                of(operand, plain("width", "the width of its texture"))
            }
            Uniform::TextureShift(operand) => {
                of(operand, plain("shift", "log2 of the width of its texture"))
            }
            Uniform::Corner(operand, axis) => of(operand, along("corner", axis, "its first texel")),
            Uniform::RowStride(operand, axis) => {
                of(operand, along("rows", axis, "rows of texels to a step"))
            }
            Uniform::Start(operand, lane) => of(operand, along("start", lane, "its first value")),
            Uniform::Span(operand, lane) => {
                of(operand, along("span", lane, "its step times its divisor"))
            }
            Uniform::Divisor(operand, lane) => of(operand, along("divisor", lane, "its divisor")),
        }
    }
}
