//! Runs the kernels of a pass, one after another, on one tile.

use super::flow::{Flow, Halo};
use super::tiles::{Tile, Window};
use crate::backend::{Arg, Node, Region, Shift};
use crate::cpu::chain::shifted;
use crate::cpu::memory::LINE;
use crate::cpu::patch::offset;
use crate::native::{Address, Operand, Rights, Run, WIDTH};
use crate::program::Mode;
use crate::shape::Axes;
use brook_kernel::ir::{Kind, ParamId};
use smallvec::SmallVec;
use std::array::from_fn;

/// Positions between slots, so that their elements do not all compete for the same sets of the cache.
const STAGGER: usize = 5 * LINE;

/// How each slot holds the positions of a tile and its halo.
pub(super) struct Layout {
    window: Window,
    strides: [usize; 4],
    /// The positions that a slot has room for.
    pub capacity: usize,
}

pub(super) struct TileRun<'p> {
    pub flow: &'p Flow<'p>,
    pub domain: Axes,
    pub tile: Tile,
    pub layout: Layout,
    pub scratch: Address,
    pub mode: &'p Mode,
}

impl Layout {
    pub fn new(window: Window) -> Layout {
        let [width, height, depth, volumes] = window.size.map(|side| side as usize);
        // Rows begin where loads of whole lanes are aligned. A gather counts elements in 32 bits.
        let padded = width.next_multiple_of(WIDTH);
        let is_padded = width >= WIDTH && u32::try_from(padded * height * depth * volumes).is_ok();
        let row = if is_padded { padded } else { width };
        let strides = [1, row, row * height, row * height * depth];
        Layout {
            window,
            strides,
            capacity: (strides[3] * volumes).next_multiple_of(LINE) + STAGGER,
        }
    }
}

impl TileRun<'_> {
    /// # Safety
    ///
    /// The scratch space must be this thread's, with room for every slot, and no other thread may
    /// have this tile.
    pub unsafe fn run(&self) {
        for (nth, node) in self.flow.nodes.iter().enumerate() {
            // SAFETY: the bands lie in the window. Only an output with no halo is written to its stream.
            self.tile.each_band(self.flow.halo_of(nth), |origin, rows| unsafe {
                self.compute(nth, origin, rows)
            });
            for (param, arg) in (0..).map(ParamId).zip(&node.args) {
                if let (Some(slot), Arg::Region(region)) = (self.flow.slot(nth, param), arg) {
                    // SAFETY: without their halos, tiles do not overlap.
                    unsafe { self.store(slot, region) };
                }
            }
        }
    }

    unsafe fn compute(&self, nth: usize, origin: Axes, rows: usize) {
        let node @ Node { program, args, shift, .. } = &self.flow.nodes[nth];
        let params = (0..args.len() as u32).map(ParamId);
        let operands: SmallVec<[_; 16]> =
            params.map(|param| shifted(self.operand(nth, param, origin), node, param)).collect();
        let origin = Shift::position(shift.as_deref(), origin);
        // SAFETY: each operand has been placed for these rows, and a gather from a slot is clamped to
        // the window. A node's outputs have other slots than what it reads.
        let run = unsafe {
            Run::new(&operands, &[], self.domain, origin, [self.domain[0] as usize, rows, 1])
        };
        program.run(&run, self.mode);
    }

    fn operand(&self, nth: usize, param: ParamId, origin: Axes) -> Operand {
        let node = &self.flow.nodes[nth];
        let declared = &node.program.ir[param];
        let (rights, size) = (Rights::of(declared.kind), declared.layout.size as usize);
        let blank =
            Operand { rights, size, base: Address::NONE, strides: [0; 4], extents: self.domain };
        let slot = match node.args[param.index()] {
            Arg::Fused { node, param } => self.flow.slot(node, param),
            _ => self.flow.slot(nth, param),
        };
        match (slot, &node.args[param.index()]) {
            (Some(slot), _) => self.in_slot(slot, origin, blank),
            (_, Arg::Constant(bytes)) => {
                Operand { base: Address(bytes.as_ptr().cast_mut()), ..blank }
            }
            (_, Arg::Region(region)) => {
                let first = if matches!(declared.kind, Kind::Gather(_)) { [0; 4] } else { origin };
                Operand {
                    base: element(region, first),
                    strides: strides(region),
                    extents: region.extents,
                    ..blank
                }
            }
            _ => unreachable!("a pass has no other arguments"),
        }
    }

    fn in_slot(&self, slot: usize, origin: Axes, blank: Operand) -> Operand {
        let Layout { window: Window { first, size }, strides, .. } = self.layout;
        if !matches!(blank.rights, Rights::Gather { .. }) {
            return Operand { base: self.address(slot, origin, blank.size), strides, ..blank };
        }
        let (base, extents) =
            (self.address(slot, first, blank.size), from_fn(|axis| first[axis] + size[axis]));
        Operand { rights: Rights::Gather { first }, base, strides, extents, ..blank }
    }

    fn address(&self, slot: usize, position: Axes, size: usize) -> Address {
        let Layout { window, strides, capacity } = self.layout;
        let within = from_fn(|axis| position[axis] - window.first[axis]);
        self.scratch.plus(slot * capacity + offset(within, strides) * size)
    }

    unsafe fn store(&self, slot: usize, region: &Region) {
        let size = region.storage.layout.size as usize;
        self.tile.each_band(Halo::default(), |[_, top, plane, volume], rows| {
            for first in (top..).take(rows).map(|row| [0, row, plane, volume]) {
                // SAFETY: the caller's promise, and a stream lies apart from scratch space.
                unsafe {
                    self.address(slot, first, size)
                        .copy_to(element(region, first), self.domain[0] as usize * size)
                };
            }
        });
    }
}

fn strides(region: &Region) -> [usize; 4] {
    region.strides.map(|stride| stride as usize)
}

fn element(region: &Region, position: Axes) -> Address {
    Address::of(region)
        .plus(offset(position, strides(region)) * region.storage.layout.size as usize)
}
