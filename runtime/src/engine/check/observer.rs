//! What an interpreted element sees of its call, and the faults that it is watched for.

use super::contents::{Contents, load};
use super::findings::{Fault, Findings, Key, subscript, subscript_of};
use crate::Shape;
use crate::backend::{Arg, Node};
use crate::shape::{Axes, dense_strides};
use brook_kernel::interpret::{Datum, Environment};
use brook_kernel::ir::{Array, ArrayInfo, Const, Frame, Kernel, Kind, Location, ParamId};
use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;

/// The element that is running.
#[derive(Clone, Copy, Default)]
pub(super) struct Invocation {
    pub position: Axes,
    pub in_group: Axes,
    /// Whether it only fills up a group that overhangs the domain.
    pub is_missing: bool,
}

/// What has become of one leaf of a scatter array.
struct Touched {
    /// The last value, and the element that wrote it.
    written: Option<(Const, usize)>,
    /// Up to two of the elements that have read it, which is enough for one to be another than the writer.
    readers: [Option<usize>; 2],
}

pub(super) struct Observer<'w> {
    node: &'w Node,
    kernel: &'w Kernel,
    contents: &'w Contents,
    domain: Axes,
    pub invocation: Invocation,
    /// The accumulator of a reduction.
    pub accumulator: Vec<Datum>,
    /// How often each running element has pushed to each output with a bound.
    pub pushes: FxHashMap<(usize, ParamId), u32>,
    touched: FxHashMap<(ParamId, Axes, u32), Touched>,
    pub findings: Findings,
}

impl<'w> Observer<'w> {
    pub fn new(node: &'w Node, contents: &'w Contents, domain: Axes) -> Self {
        Observer {
            node,
            kernel: &node.program.ir,
            contents,
            domain,
            invocation: Invocation::default(),
            accumulator: Vec::new(),
            pushes: FxHashMap::default(),
            touched: FxHashMap::default(),
            findings: Findings::default(),
        }
    }

    /// The running element's row-major number in the domain.
    fn number(&self) -> usize {
        self.invocation
            .position
            .iter()
            .zip(dense_strides(self.domain))
            .map(|(&at, stride)| at as usize * stride as usize)
            .sum()
    }

    fn note(&mut self, fault: Fault, location: Location, what: impl FnOnce() -> String) {
        if !self.invocation.is_missing {
            self.findings.note(Key { fault, location }, self.number(), what);
        }
    }

    fn extents(&self, param: ParamId) -> Axes {
        match &self.node.args[param.index()] {
            Arg::Region(region) => region.extents,
            Arg::Ramp(ramp) => ramp.extents,
            _ => [0; 4],
        }
    }

    /// Where in an input the running element reads.
    fn resized(&self, param: ParamId) -> Axes {
        let extents = self.extents(param);
        std::array::from_fn(|axis| {
            (u64::from(self.invocation.position[axis]) * u64::from(extents[axis])
                / u64::from(self.domain[axis])) as u32
        })
    }

    fn read(&self, param: ParamId, leaf: u32, position: Axes) -> Const {
        let place = self.kernel[param].layout.leaves[leaf as usize];
        match &self.node.args[param.index()] {
            Arg::Constant(bytes) => load(bytes, place),
            Arg::Region(region) => {
                load(self.contents.element(param.index(), region, position), place)
            }
            Arg::Ramp(ramp) => ramp.lane(leaf as usize, position).into(),
            _ => Const::of(place.format.ty(), 0.0),
        }
    }

    /// The nearest position in an array. If the index is outside, that is noted as a fault.
    fn nearest(
        &mut self,
        param: ParamId,
        index: &[i32],
        fault: Fault,
        location: Location,
    ) -> (Axes, bool) {
        let (extents, kernel) = (self.extents(param), self.kernel);
        let mut position = [0; 4];
        for ((nearest, &at), extent) in position.iter_mut().zip(index).zip(extents) {
            *nearest = (at.max(0) as u32).min(extent.saturating_sub(1));
        }
        let is_inside =
            extents[0] > 0 && index.iter().zip(position).all(|(&at, nearest)| at as u32 == nearest);
        if !is_inside {
            self.note(fault, location, || {
                let (name, shape) = (&kernel[param].name, Shape { rank: index.len() as u8, axes: extents });
                let (asked, given) = (subscript(index), subscript(&position[..index.len()]));
                match fault {
                    Fault::DroppedWrite(_) => format!("the write to `{name}{asked}` is outside {shape}, and was dropped"),
                    _ => format!("the gather `{name}{asked}` is outside {shape}, and was clamped to `{name}{given}`"),
                }
            });
        }
        (position, is_inside)
    }

    fn collide(
        &mut self,
        param: ParamId,
        index: &[i32],
        location: Location,
        (ours, theirs): (&str, &str),
        other: usize,
    ) {
        let (name, domain) = (&self.kernel[param].name, self.domain);
        self.note(Fault::Collision(param), location, || {
            format!(
                "the {ours} `{name}{}` collides with a {theirs} by element {}",
                subscript(index),
                subscript_of(other, domain)
            )
        });
    }

    /// Looks at what a block of a reduction came to.
    pub fn end_block(&mut self, accumulator: ParamId) {
        for datum in std::mem::take(&mut self.accumulator) {
            self.written(accumulator, datum, self.kernel.location);
        }
    }

    /// Looks at a value that goes to memory.
    fn written(&mut self, param: ParamId, datum: Datum, location: Location) {
        let (number, name) = (datum.value.number(), &self.kernel[param].name);
        if !number.is_finite() {
            let (is_nan, is_made) = (number.is_nan(), datum.origin.is_some());
            let what = if is_nan { "NaN" } else { "infinity" };
            let whence = if is_made { "which this line made" } else { "which it was given" };
            self.note(
                Fault::NotFinite { is_nan, is_made },
                datum.origin.unwrap_or(location),
                || format!("`{name}` gets {what}, {whence}"),
            );
        }
    }
}

impl Environment for Observer<'_> {
    fn is_missing(&self) -> bool {
        self.invocation.is_missing
    }

    fn param(&mut self, param: ParamId, leaf: u32) -> Datum {
        match self.kernel[param].kind {
            Kind::Accumulator => self.accumulator[leaf as usize],
            _ => self.read(param, leaf, self.resized(param)).into(),
        }
    }

    fn position(&self, frame: Frame, axis: u8) -> i32 {
        let position = match frame {
            Frame::Domain => self.invocation.position,
            Frame::Group => self.invocation.in_group,
            Frame::Input(param) => self.resized(param),
        };
        position[usize::from(axis)] as i32
    }

    fn element(&mut self, param: ParamId, leaf: u32, index: &[i32], location: Location) -> Const {
        let (position, _) = self.nearest(param, index, Fault::ClampedRead(param), location);
        let (before, me) = (self.read(param, leaf, position), self.number());
        if matches!(self.kernel[param].kind, Kind::Gather(_)) || self.invocation.is_missing {
            return before;
        }
        let touched = self
            .touched
            .entry((param, position, leaf))
            .or_insert(Touched { written: None, readers: [None; 2] });
        if touched.readers[0] != Some(me) {
            touched.readers = [Some(me), touched.readers[0]];
        }
        let Some((value, writer)) = touched.written else { return before };
        if writer != me {
            self.collide(param, index, location, ("read of", "write"), writer);
        }
        value
    }

    fn scatter(
        &mut self,
        param: ParamId,
        leaf: u32,
        index: &[i32],
        datum: Datum,
        location: Location,
    ) {
        let (position, is_inside) =
            self.nearest(param, index, Fault::DroppedWrite(param), location);
        if !is_inside || self.invocation.is_missing {
            return;
        }
        self.written(param, datum, location);
        let me = self.number();
        let written =
            Some((datum.value.narrow(self.kernel[param].layout.leaves[leaf as usize].format), me));
        let other = match self.touched.entry((param, position, leaf)) {
            Entry::Vacant(place) => {
                place.insert(Touched { written, readers: [None; 2] });
                None
            }
            Entry::Occupied(place) => {
                let touched = place.into_mut();
                let writer = std::mem::replace(&mut touched.written, written)
                    .map(|(_, writer)| (writer, "write"));
                let readers = touched.readers.into_iter().flatten().map(|reader| (reader, "read"));
                writer.into_iter().chain(readers).find(|&(other, _)| other != me)
            }
        };
        if let Some((other, theirs)) = other {
            self.collide(param, index, location, ("write to", theirs), other);
        }
    }

    /// Atomic changes collide only with plain reads and writes.
    fn update(
        &mut self,
        param: ParamId,
        leaf: u32,
        index: &[i32],
        new: &dyn Fn(Const) -> Const,
        location: Location,
    ) -> Option<Const> {
        let (position, is_inside) =
            self.nearest(param, index, Fault::DroppedWrite(param), location);
        let (before, me) = (is_inside.then(|| self.read(param, leaf, position))?, self.number());
        let touched = self
            .touched
            .entry((param, position, leaf))
            .or_insert(Touched { written: None, readers: [None; 2] });
        let old = touched.written.map_or(before, |(value, _)| value);
        touched.written = Some((new(old), me));
        if let Some(reader) = touched.readers.into_iter().flatten().find(|&other| other != me) {
            self.collide(param, index, location, ("write to", "read"), reader);
        }
        Some(old)
    }

    fn push(&mut self, param: ParamId, leaves: &[Datum], location: Location) {
        let info = &self.kernel[param];
        if let (Kind::Pushed(Some(bound)), false) = (info.kind, self.invocation.is_missing) {
            let count = self.pushes.entry((self.number(), param)).or_default();
            if *count == bound {
                let what = || {
                    format!(
                        "a push to `{}` is past its bound of {bound}, and was dropped",
                        info.name
                    )
                };
                return self.note(Fault::PastBound(param), location, what);
            }
            *count += 1;
        }
        leaves.iter().for_each(|&datum| self.written(param, datum, location));
    }

    fn output(&mut self, param: ParamId, leaves: &[Datum]) {
        if self.kernel[param].kind == Kind::Accumulator {
            self.accumulator.copy_from_slice(leaves);
        } else {
            leaves.iter().for_each(|&datum| self.written(param, datum, self.kernel.location));
        }
    }

    fn divided_by_zero(&mut self, location: Location) {
        self.note(Fault::DivisionByZero, location, || "an integer division by zero".to_owned());
    }

    fn clamped_item(&mut self, array: Array, info: &ArrayInfo, index: i32, location: Location) {
        self.note(Fault::ClampedItem(array), location, || {
            format!(
                "index {index} is outside the {} items of `{}`, and was clamped",
                info.len, info.name
            )
        });
    }
}
