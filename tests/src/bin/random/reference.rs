//! What a call must give: the IR interpreted an element at a time, without the runtime.

use brook_kernel::interpret::{Common, Datum, Element, Stop, World};
use brook_kernel::ir::{Array, Const, Frame, Kernel, Kind, Location, ParamId};

use crate::data::{Data, stored};

struct Call<'k> {
    kernel: &'k Kernel,
    domain: [usize; 2],
    arguments: Vec<Data>,
    /// What each element has pushed to each parameter.
    pushed: Vec<Vec<Vec<Const>>>,
    /// The row and column of the running element, which may overhang the domain with its group.
    place: [usize; 2],
}

/// The arguments after a call on a domain of two axes.
pub fn call(kernel: &Kernel, domain: [usize; 2], arguments: &[Data]) -> Vec<Data> {
    let [rows, columns] = domain;
    let pushed = vec![vec![Vec::new(); rows * columns]; arguments.len()];
    let mut call = Call { kernel, domain, arguments: arguments.to_vec(), pushed, place: [0, 0] };
    let [width, height, _] = kernel.group.unwrap_or([1; 3]).map(|side| side as usize);
    let mut members: Vec<_> = (0..width * height).map(|_| Element::new(&kernel.function)).collect();
    for top in (0..rows).step_by(height) {
        for left in (0..columns).step_by(width) {
            let (mut common, mut stop) = (Common::new(&kernel.function), Stop::Barrier);
            members.iter_mut().for_each(Element::start);
            while stop == Stop::Barrier {
                for (nth, member) in members.iter_mut().enumerate() {
                    call.place = [top + nth / width, left + nth % width];
                    stop = member.resume(&mut common, &mut call);
                }
            }
        }
    }
    for (id, param) in
        kernel.each_param().filter(|(_, param)| matches!(param.kind, Kind::Pushed(_)))
    {
        let mut leaves = call.pushed[id.index()].concat();
        let (ty, row) = (param.layout.leaves[0].format.ty(), columns * param.layout.leaves.len());
        let padding = Const::of(ty, if ty.is_float() { f64::INFINITY } else { 0.0 });
        leaves.resize(leaves.len().next_multiple_of(row), padding);
        call.arguments[id.index()] = Data { extents: vec![leaves.len() / row, columns], leaves };
    }
    call.arguments
}

impl Call<'_> {
    /// The running element's number in the domain, unless it overhangs.
    fn number(&self) -> Option<usize> {
        let ([row, column], [rows, columns]) = (self.place, self.domain);
        (row < rows && column < columns).then_some(row * columns + column)
    }

    /// A leaf of an argument, at an index with `.x` first, which clamps.
    fn leaf(&mut self, param: ParamId, leaf: u32, index: &[i32]) -> &mut Const {
        let Data { extents, leaves } = &mut self.arguments[param.index()];
        let axes = extents.iter().zip(index.iter().rev());
        let number = axes.fold(0, |so_far, (&extent, &at)| {
            so_far * extent + (at.max(0) as usize).min(extent - 1)
        });
        &mut leaves[number * self.kernel[param].layout.leaves.len() + leaf as usize]
    }

    fn stored(&self, param: ParamId, leaves: &[Datum]) -> Vec<Const> {
        let formats = self.kernel[param].layout.leaves.iter();
        formats.zip(leaves).map(|(leaf, datum)| stored(leaf.format, datum.value)).collect()
    }
}

impl World for Call<'_> {
    fn is_missing(&self) -> bool {
        self.number().is_none()
    }

    fn param(&mut self, param: ParamId, leaf: u32) -> Datum {
        let index = match self.kernel[param].kind {
            Kind::Constant => [0, 0],
            _ => [0, 1].map(|axis| self.position(Frame::Input(param), axis)),
        };
        Datum::from(*self.leaf(param, leaf, &index))
    }

    fn position(&self, frame: Frame, axis: u8) -> i32 {
        let Some(outer) = 1usize.checked_sub(axis.into()) else { return 0 };
        let inside = self.place[outer].min(self.domain[outer] - 1);
        let position = match frame {
            Frame::Domain => inside,
            Frame::Group => {
                self.place[outer] % self.kernel.group.unwrap()[usize::from(axis)] as usize
            }
            Frame::Input(param) => {
                inside * self.arguments[param.index()].extents[outer] / self.domain[outer]
            }
        };
        position as i32
    }

    fn element(&mut self, param: ParamId, leaf: u32, index: &[i32], _: Location) -> Const {
        *self.leaf(param, leaf, index)
    }

    // Random kernels only write in range.
    fn scatter(&mut self, param: ParamId, leaf: u32, index: &[i32], datum: Datum, _: Location) {
        if self.number().is_some() {
            *self.leaf(param, leaf, index) = datum.value;
        }
    }

    fn push(&mut self, param: ParamId, leaves: &[Datum], _: Location) {
        let (Some(number), Kind::Pushed(bound)) = (self.number(), self.kernel[param].kind) else {
            return;
        };
        let values = self.stored(param, leaves);
        let so_far = &mut self.pushed[param.index()][number];
        if bound.is_none_or(|bound| so_far.len() < bound as usize * leaves.len()) {
            so_far.extend(values);
        }
    }

    fn output(&mut self, param: ParamId, leaves: &[Datum]) {
        if let Some(number) = self.number() {
            let values = self.stored(param, leaves);
            self.arguments[param.index()].leaves[number * values.len()..][..values.len()]
                .copy_from_slice(&values);
        }
    }

    fn divided_by_zero(&mut self, _: Location) {}

    fn clamped_item(&mut self, _: Array, _: i32, _: Location) {}
}
