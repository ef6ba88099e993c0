//! Finds the gather arrays that each element reads only at fixed offsets from its own position.
//!
//! An index counts by its values and not by its spelling. So `x == 0 ? n - 1 : x - 1` and
//! `(x + n - 1) % n` are both one step back with wrapped edges, provided that `n` is the extent.

use super::ConstantLeaf;
use super::piecewise::{Evaluator, Given, Piece};
use crate::ir::{Const, Definitions, Expr, Frame, Kernel, Location, ParamId, Stmt, Value, walk};
use rustc_hash::FxHashMap;

/// A read from further away is no neighbour.
const LARGEST_OFFSET: i64 = 32;

/// What a read beyond the end of an axis gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Edge {
    /// The element at that end.
    Clamp,
    /// One from the other end.
    Wrap,
}

/// One read of a neighbour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tap {
    /// The value that it defines.
    pub value: Value,
    /// The leaf that it reads.
    pub leaf: u32,
    /// Along each axis.
    pub offset: [i32; 4],
}

/// All the reads of one array.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Neighbourhood {
    /// The reads.
    pub taps: Vec<Tap>,
    /// How many positions back they reach along each axis.
    pub before: [u32; 4],
    /// How many positions ahead.
    pub after: [u32; 4],
    /// For each axis along which they reach at all.
    pub edges: [Option<Edge>; 4],
}

/// How a kernel reads those of its gather arrays that have the shape of its domain.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Footprint(Vec<Result<Neighbourhood, Location>>);

/// What a call decides of a footprint.
#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    /// The extents of its domain.
    pub domain: [u32; 4],
    /// Whether an input has other extents, and so positions of its own.
    pub resizes_inputs: bool,
    /// The values of the [`index_constants`](super::index_constants).
    pub constants: Vec<(ConstantLeaf, Const)>,
}

/// An offset, and its edge unless it is zero.
type Shift = (i32, Option<Edge>);

impl Footprint {
    /// Looks through an optimised kernel that has no calls.
    pub fn of(kernel: &Kernel, setting: &Setting) -> Footprint {
        let definitions = kernel.function.definitions();
        let mut finder = Finder { kernel, setting, definitions, shifts: FxHashMap::default() };
        let mut arrays = vec![Ok(Neighbourhood::default()); kernel.params.len()];
        walk(&kernel.function.body, &mut |stmt| {
            if let Stmt::Let(value, Expr::Element { param, part, index }) = stmt
                && let Ok(neighbourhood) = &mut arrays[param.index()]
            {
                let shifts = finder.shifts(index).filter(|_| part.subscript.is_none());
                if shifts.and_then(|shifts| neighbourhood.add(*value, part.leaf, shifts)).is_none()
                {
                    arrays[param.index()] = Err(kernel.function[*value].location);
                }
            }
        });
        Footprint(arrays)
    }

    /// The reads of an array, or else the place of one that is not at a fixed offset.
    pub fn neighbourhood(&self, array: ParamId) -> Result<&Neighbourhood, Location> {
        self.0[array.index()].as_ref().map_err(|&location| location)
    }
}

impl Neighbourhood {
    /// Fails if the read has another kind of edge than the earlier ones.
    fn add(&mut self, value: Value, leaf: u32, shifts: [Shift; 4]) -> Option<()> {
        for (axis, (offset, edge)) in shifts.into_iter().enumerate() {
            self.edges[axis] = Edge::common(self.edges[axis], edge)?;
            self.before[axis] = self.before[axis].max(offset.min(0).unsigned_abs());
            self.after[axis] = self.after[axis].max(offset.max(0).unsigned_abs());
        }
        self.taps.push(Tap { value, leaf, offset: shifts.map(|(offset, _)| offset) });
        Some(())
    }
}

impl Edge {
    /// The edge that suits two sets of reads, unless they need different ones.
    pub fn common(one: Option<Edge>, other: Option<Edge>) -> Option<Option<Edge>> {
        (one.is_none() || other.is_none() || one == other).then_some(one.or(other))
    }

    fn apply(self, index: i64, extent: i64) -> i64 {
        match self {
            Edge::Clamp => index.clamp(0, extent - 1),
            Edge::Wrap => index.rem_euclid(extent),
        }
    }

    /// Whether some pieces are a shift with this edge. Both are straight between the positions tried.
    fn describes(self, pieces: &[Piece], offset: i64, extent: i64) -> bool {
        let bends = [-offset - 1, -offset, extent - offset - 1, extent - offset];
        pieces.iter().all(|piece| {
            let positions = bends.into_iter().chain([piece.start, piece.end - 1]);
            let mut inside = positions.filter(|it| (piece.start..piece.end).contains(it));
            inside.all(|position| piece.at(position) == self.apply(position + offset, extent))
        })
    }
}

struct Finder<'a> {
    kernel: &'a Kernel,
    setting: &'a Setting,
    definitions: Definitions<'a>,
    shifts: FxHashMap<(Value, usize), Shift>,
}

impl Finder<'_> {
    fn shifts(&mut self, index: &[Value]) -> Option<[Shift; 4]> {
        let mut shifts = [(0, None); 4];
        for axis in (0..4).filter(|&axis| self.setting.domain[axis] > 1) {
            let key = (*index.get(axis)?, axis);
            shifts[axis] = self.shifts.get(&key).copied().or_else(|| self.shift(key.0, axis))?;
            self.shifts.insert(key, shifts[axis]);
        }
        Some(shifts)
    }

    fn shift(&self, index: Value, axis: usize) -> Option<Shift> {
        let (extent, given) =
            (i64::from(self.setting.domain[axis]), |it: &Expr| self.given(it, axis));
        let evaluator = Evaluator::new(&self.kernel.function, &self.definitions, &given);
        let (pieces, middle) = (evaluator.pieces(index, extent)?, extent / 2);
        let offset = pieces.iter().find(|piece| middle < piece.end)?.at(middle) - middle;
        let mut edges = [Edge::Clamp, Edge::Wrap].into_iter();
        let edge = edges.find(|edge| edge.describes(&pieces, offset, extent))?;
        (offset.abs() <= LARGEST_OFFSET).then_some((offset as i32, (offset != 0).then_some(edge)))
    }

    fn given(&self, leaf: &Expr, axis: usize) -> Option<Given> {
        match *leaf {
            Expr::Position(Frame::Input(_), _) if self.setting.resizes_inputs => None,
            Expr::Position(Frame::Domain | Frame::Input(_), own) => {
                (usize::from(own) == axis).then_some(Given::Position)
            }
            Expr::Param(param, part) if part.subscript.is_none() => {
                let mut constants = self.setting.constants.iter();
                let found = constants.find(|(leaf, _)| *leaf == (param, part.leaf));
                found.map(|&(_, constant)| Given::Constant(constant))
            }
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::{Builder, Format, Kind, Layout, Op, Param, Ty};

    const EXTENT: i32 = 64;

    /// The offset and the edge of a read at an index that is made from the position.
    fn shift(index: impl Fn(&mut Builder, Value) -> Value) -> Option<Shift> {
        let mut builder = Builder::default();
        let position = builder.define(Ty::I32, Expr::Position(Frame::Domain, 0));
        let index = vec![index(&mut builder, position)];
        builder.define(Ty::F32, Expr::Element { param: ParamId(0), part: 0.into(), index });
        let layout = Layout::vector(Format::F32, 1);
        let params = vec![Param { name: "g".into(), kind: Kind::Gather(1), layout }];
        let kernel = Kernel { params, function: builder.finish(), ..Kernel::default() };
        let domain = [EXTENT as u32, 1, 1, 1];
        let setting = Setting { domain, resizes_inputs: false, constants: Vec::new() };
        let footprint = Footprint::of(&kernel, &setting);
        footprint.neighbourhood(ParamId(0)).ok().map(|it| (it.taps[0].offset[0], it.edges[0]))
    }

    fn sum_then(op: Op, offset: i32, operand: i32) -> Option<Shift> {
        shift(|builder, x| {
            let operands = [builder.add(x, offset), builder.constant(operand)];
            builder.op(op, &operands)
        })
    }

    #[test]
    fn every_spelling_of_an_edge_is_found() {
        assert_eq!(shift(|_, x| x), Some((0, None)));
        assert_eq!(shift(|builder, x| builder.add(x, 3)), Some((3, Some(Edge::Clamp))));
        assert_eq!(sum_then(Op::Max, -2, 0), Some((-2, Some(Edge::Clamp))));
        assert_eq!(sum_then(Op::Rem, EXTENT - 1, EXTENT), Some((-1, Some(Edge::Wrap))));
        assert_eq!(sum_then(Op::And, -2, EXTENT - 1), Some((-2, Some(Edge::Wrap))));
        let by_choice = |builder: &mut Builder, x| {
            let (is_last, next) = (builder.eq(x, EXTENT - 1), builder.add(x, 1));
            builder.select(is_last, 0, next)
        };
        assert_eq!(shift(by_choice), Some((1, Some(Edge::Wrap))));
    }

    #[test]
    fn an_index_that_differs_anywhere_from_a_shift_is_none() {
        assert_eq!(sum_then(Op::Rem, 1, EXTENT - 1), None, "it wraps before the end");
        assert_eq!(sum_then(Op::Min, 1, EXTENT - 2), None, "it clamps before the end");
        assert_eq!(sum_then(Op::Mul, 0, 2), None);
        assert_eq!(sum_then(Op::Xor, 0, 1), None);
        let mirrored = |builder: &mut Builder, x| {
            let before = builder.sub(x, 1);
            builder.op(Op::Abs, &[before])
        };
        assert_eq!(shift(mirrored), None);
        assert_eq!(sum_then(Op::Rem, -1, EXTENT), Some((-1, Some(Edge::Clamp))), "-1 % n is -1");
    }
}
