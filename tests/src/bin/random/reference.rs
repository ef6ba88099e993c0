//! What one call must give: its IR interpreted an element at a time, without the runtime.

use brook_kernel::interpret::{Datum, Element, Environment, GroupMemory, Stop};
use brook_kernel::ir::{Array, ArrayInfo, Const, Frame, Kernel, Kind, Location, ParamId};

use crate::program::ITERATOR_STEP;
use crate::region::{Axes, Region};

/// A call's own copy of an argument.
#[derive(Clone)]
pub struct Data {
    pub size: Axes,
    /// The leaves of every element. An iterator has none, nor has a variable output at first.
    pub leaves: Vec<Const>,
}

impl Data {
    /// Those that an array of so many axes sees. Its last axis runs over any further ones.
    pub fn extents(&self, axes: usize) -> Axes {
        std::array::from_fn(|axis| match (axis + 1).cmp(&axes) {
            std::cmp::Ordering::Less => self.size[axis],
            std::cmp::Ordering::Equal => self.size[axis..].iter().product(),
            std::cmp::Ordering::Greater => 1,
        })
    }
}

struct Launch<'c> {
    kernel: &'c Kernel,
    arguments: &'c mut [Data],
    domain: Axes,
    /// The part of the domain that runs.
    part: Region,
    /// The position of the running element, which may overhang that part with its group.
    place: Axes,
    /// The element of the accumulator that a reduction is working on.
    block: usize,
    /// The leaves of each push, with the number of its element and its parameter.
    pushes: Vec<(usize, ParamId, Vec<Const>)>,
}

/// Runs a kernel over part of a domain, and changes the arguments that it writes.
pub fn map(kernel: &Kernel, domain: Axes, part: Region, arguments: &mut [Data]) {
    let mut launch = Launch::new(kernel, domain, part, arguments);
    let group = launch.group();
    let members = Region::whole(group).positions().map(|_| Element::new(kernel));
    let mut members: Vec<_> = members.collect();
    part.tiles(group).for_each(|group| launch.run_group(group, &mut members));
    launch.pushes.sort_by_key(|(element, ..)| *element);
    for (_, param, leaves) in launch.pushes {
        launch.arguments[param.index()].leaves.extend(leaves);
    }
}

/// Folds each block of the input into an element of the accumulator, from first to last.
pub fn reduce(kernel: &Kernel, arguments: &mut [Data]) {
    let [input, target] = [Kind::Input, Kind::Accumulator]
        .map(|kind| kernel.find(kind).expect("a reduce function has both"));
    let (domain, blocks) = (arguments[input.index()].size, arguments[target.index()].size);
    let (whole, mut element) = (Region::whole(domain), [Element::new(kernel)]);
    let mut launch = Launch::new(kernel, domain, whole, arguments);
    for block in whole.tiles(std::array::from_fn(|axis| domain[axis] / blocks[axis])) {
        launch.place = block.corner;
        let leaves = 0..kernel[input].layout.leaves.len() as u32;
        let first: Vec<_> = leaves.map(|leaf| launch.param(input, leaf)).collect();
        launch.output(target, &first);
        for corner in block.positions().skip(1) {
            launch.run_group(Region { corner, size: [1; 4] }, &mut element);
        }
        launch.block += 1;
    }
}

impl<'c> Launch<'c> {
    fn new(kernel: &'c Kernel, domain: Axes, part: Region, arguments: &'c mut [Data]) -> Self {
        Launch { kernel, arguments, domain, part, place: [0; 4], block: 0, pushes: Vec::new() }
    }

    fn group(&self) -> Axes {
        let [x, y, z] = self.kernel.group.unwrap_or([1; 3]);
        [x, y, z, 1].map(|side| side as usize)
    }

    fn run_group(&mut self, group: Region, members: &mut [Element]) {
        let (mut memory, mut stop) = (GroupMemory::new(&self.kernel.function), Stop::Barrier);
        members.iter_mut().for_each(Element::start);
        while stop == Stop::Barrier {
            for (place, member) in group.positions().zip(&mut *members) {
                self.place = place;
                stop = member.resume(&mut memory, self);
            }
        }
    }

    /// The number of the element that the running one writes in an output.
    fn written_element(&self, param: ParamId) -> Option<usize> {
        match self.kernel[param].kind {
            Kind::Accumulator => Some(self.block),
            _ if self.is_missing() => None,
            _ => Region::whole(self.domain).number_of(self.place),
        }
    }

    /// The number of the element at an index, which clamps.
    fn indexed_element(&self, param: ParamId, index: &[i32]) -> usize {
        let extents = self.arguments[param.index()].extents(index.len());
        index
            .iter()
            .zip(extents)
            .rev()
            .fold(0, |number, (&at, extent)| number * extent + (at.max(0) as usize).min(extent - 1))
    }

    fn leaves(&mut self, param: ParamId, element: usize) -> &mut [Const] {
        let width = self.kernel[param].layout.leaves.len();
        &mut self.arguments[param.index()].leaves[element * width..][..width]
    }

    fn stored(&self, param: ParamId, leaves: &[Datum]) -> Vec<Const> {
        let formats = self.kernel[param].layout.leaves.iter();
        formats.zip(leaves).map(|(leaf, datum)| datum.value.narrow(leaf.format)).collect()
    }
}

impl Environment for Launch<'_> {
    fn is_missing(&self) -> bool {
        self.part.number_of(self.place).is_none()
    }

    fn param(&mut self, param: ParamId, leaf: u32) -> Datum {
        let element = match self.kernel[param].kind {
            Kind::Constant => 0,
            Kind::Accumulator => self.block,
            _ => {
                let index = [0, 1, 2, 3].map(|axis| self.position(Frame::Input(param), axis));
                self.indexed_element(param, &index)
            }
        };
        if self.arguments[param.index()].leaves.is_empty() {
            return Const::from(element as f32 * ITERATOR_STEP).into();
        }
        self.leaves(param, element)[leaf as usize].into()
    }

    fn position(&self, frame: Frame, axis: u8) -> i32 {
        let axis = usize::from(axis);
        let (corner, size) = (self.part.corner[axis], self.part.size[axis]);
        let inside = self.place[axis].min(corner + size - 1);
        let position = match frame {
            Frame::Domain => inside,
            Frame::Group => (self.place[axis] - corner) % self.group()[axis],
            Frame::Input(param) => {
                inside * self.arguments[param.index()].size[axis] / self.domain[axis]
            }
        };
        position as i32
    }

    fn element(&mut self, param: ParamId, leaf: u32, index: &[i32], _: Location) -> Const {
        self.leaves(param, self.indexed_element(param, index))[leaf as usize]
    }

    // Random kernels only write in range.
    fn scatter(&mut self, param: ParamId, leaf: u32, index: &[i32], datum: Datum, _: Location) {
        if !self.is_missing() {
            self.leaves(param, self.indexed_element(param, index))[leaf as usize] = datum.value;
        }
    }

    fn update(
        &mut self,
        param: ParamId,
        leaf: u32,
        index: &[i32],
        new: &dyn Fn(Const) -> Const,
        _: Location,
    ) -> Option<Const> {
        let extents = self.arguments[param.index()].extents(index.len());
        let is_inside =
            index.iter().zip(extents).all(|(&at, extent)| (0..extent as i32).contains(&at));
        let place = &mut self.leaves(param, self.indexed_element(param, index))[leaf as usize];
        is_inside.then(|| std::mem::replace(place, new(*place)))
    }

    fn push(&mut self, param: ParamId, leaves: &[Datum], _: Location) {
        let (Some(element), Kind::Pushed(bound)) =
            (self.written_element(param), self.kernel[param].kind)
        else {
            return;
        };
        let own = self.pushes.iter().rev().take_while(|(pusher, ..)| *pusher == element);
        if bound.is_none_or(|bound| own.filter(|it| it.1 == param).count() < bound as usize) {
            self.pushes.push((element, param, self.stored(param, leaves)));
        }
    }

    fn output(&mut self, param: ParamId, leaves: &[Datum]) {
        if let Some(element) = self.written_element(param) {
            let values = self.stored(param, leaves);
            self.leaves(param, element).copy_from_slice(&values);
        }
    }

    fn divided_by_zero(&mut self, _: Location) {}

    fn clamped_item(&mut self, _: Array, _: &ArrayInfo, _: i32, _: Location) {}
}
