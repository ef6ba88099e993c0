//! Writes a stencil's lane form again, for the spans that are away from its edges.
//!
//! There, no load of neighbours has to clamp, and a test such as `x == 0` has one outcome for all
//! lanes. A few comparisons before each span then replace those of every load, and the masks.

use super::LaneKernel;
use crate::analysis::{Affine, Indices};
use crate::ir::lanes::Read;
use crate::ir::{
    Block, Build, Builder, Definitions, Expr, Function, Kernel, Kind, Op, ParamId, Stmt, Ty, Value,
    size, walk,
};
use crate::passes::dead_code;
use rustc_hash::{FxHashMap, FxHashSet};

/// A longer kernel gains too little to be worth compiling twice.
const MOST_STATEMENTS: usize = 400;
/// Further apart, loads are likely to be in different rows of an array that has one axis.
const MOST_COLUMNS: u32 = 65;

/// The lane form for a span whose [`Taps`] lie in their rows, and that is beside every [`Edge`].
pub struct Interior {
    /// Its code.
    pub function: Function,
    /// The definitions in the general form that the taps and the edges depend on.
    pub prelude: Block,
    /// At most one for each array.
    pub taps: Vec<Taps>,
    /// Each is there once.
    pub edges: Vec<Edge>,
}

/// Where the loads of an array's neighbours start.
pub struct Taps {
    /// A gather array.
    pub array: ParamId,
    /// The least of their columns.
    pub first: Value,
    /// How many columns there are from that to the greatest.
    pub count: u32,
    /// The index of the load that is furthest on in memory, and so is the first to need each element.
    pub leading: Vec<Value>,
}

/// A scalar that the columns of a span are compared with.
#[derive(Clone, Copy, PartialEq)]
pub struct Edge {
    /// The first lane's column.
    pub column: Value,
    /// What gives a column the scalar's type, unless that is `I32`.
    pub conversion: Option<Op>,
    /// The scalar.
    pub limit: Value,
}

/// The form for the interior, if the kernel is a short one with edges.
pub fn interior(widened: &LaneKernel) -> Option<Interior> {
    let (kernel, function) = (&widened.kernel, &widened.kernel.function);
    if function.has_loop()
        || !kernel.subroutines.is_empty()
        || size(&function.body) > MOST_STATEMENTS
    {
        return None;
    }
    let finder = Finder::new(kernel);
    let (mut edges, mut scalars) = (Vec::new(), Scalars::default());
    let interior = function.rewrite(|builder, stmt| {
        let Stmt::Let(value, expr) = stmt else { return builder.push(scalars.branch(stmt)) };
        let expr = match finder.comparison(&expr) {
            Some((edge, op, is_first)) => {
                edges.extend((!edges.contains(&edge)).then_some(edge));
                Expr::Lanes(Read::Splat(edge.outcome(builder, op, is_first)))
            }
            None => scalars.simplified(builder, expr),
        };
        scalars.note(value, &expr);
        builder.push(Stmt::Let(value, expr));
    });
    let taps: Vec<_> = kernel.each_param().filter_map(|(array, _)| finder.taps(array)).collect();
    if edges.is_empty() && taps.iter().all(|it| it.count == 1) {
        return None;
    }
    let tested = edges.iter().flat_map(|it| [it.column, it.limit]);
    let loaded = taps.iter().flat_map(|it| it.leading.iter().chain([&it.first])).copied();
    let prelude = finder.prelude(tested.chain(loaded).collect());
    let interior = dead_code::remove(interior);
    debug_assert_eq!(kernel.with_code(interior.clone(), Vec::new()).verify(), Ok(()));
    Some(Interior { function: interior, prelude, taps, edges })
}

impl Edge {
    /// What a comparison gives in every lane. `is_first` says which operand the columns are.
    fn outcome(self, builder: &mut Builder, op: Op, is_first: bool) -> Value {
        if op == Op::Eq {
            return builder.constant(false);
        }
        let column = self.conversion.map_or(self.column, |it| builder.op(it, &[self.column]));
        builder.op(op, &if is_first { [column, self.limit] } else { [self.limit, column] })
    }
}

struct Finder<'k> {
    function: &'k Function,
    definitions: Definitions<'k>,
    indices: Indices<'k>,
    /// The scalars that follow from positions and constants alone, so that they can be computed first.
    known: FxHashSet<Value>,
}

impl<'k> Finder<'k> {
    fn new(kernel: &'k Kernel) -> Self {
        let (function, mut known) = (&kernel.function, FxHashSet::default());
        walk(&function.body, &mut |stmt| {
            let Stmt::Let(value, expr) = stmt else { return };
            let mut is_known = match expr {
                Expr::Param(param, _) => kernel[*param].kind == Kind::Constant,
                _ => matches!(expr, Expr::Const(_) | Expr::Position(..) | Expr::Op(..)),
            };
            expr.each_operand(|operand| is_known &= known.contains(&operand));
            known.extend(is_known.then_some(*value));
        });
        Finder {
            function,
            definitions: function.definitions(),
            indices: Indices::of(function),
            known,
        }
    }

    /// A comparison with an edge: that, its operation, and whether the columns are its first operand.
    fn comparison(&self, expr: &Expr) -> Option<(Edge, Op, bool)> {
        let Expr::Op(op @ (Op::Eq | Op::Lt | Op::Le), sides) = expr else { return None };
        let found =
            |first: usize| Some((self.edge(sides[first], sides[1 - first])?, *op, first == 0));
        found(0).or_else(|| found(1))
    }

    fn edge(&self, columns: Value, limit: Value) -> Option<Edge> {
        let (columns, conversion) = match self.definitions.op(columns) {
            Some((op @ (Op::Convert(Ty::F32 | Ty::U32) | Op::Bitcast(Ty::U32)), &[from])) => {
                (from, Some(op))
            }
            _ => (columns, None),
        };
        match (self.definitions.get(columns)?, self.definitions.get(limit)?) {
            (&Expr::Lanes(Read::Counting(column)), &Expr::Lanes(Read::Splat(limit)))
                if self.known.contains(&column) && self.known.contains(&limit) =>
            {
                Some(Edge { column, conversion, limit })
            }
            _ => None,
        }
    }

    /// The most loads of an array that are a few columns apart.
    fn taps(&self, array: ParamId) -> Option<Taps> {
        let mut loads = Vec::new();
        walk(&self.function.body, &mut |stmt| {
            if let Stmt::Let(_, Expr::Lanes(Read::Neighbours(param, _, index))) = stmt
                && *param == array
                && index.iter().all(|it| self.known.contains(it))
            {
                loads.push(index);
            }
        });
        let columns: Vec<_> = loads.iter().map(|index| self.indices.affine(index[0])).collect();
        let steps_from = |start: &Affine| -> Vec<_> {
            let alike = columns.iter().filter(|other| other.terms == start.terms);
            let steps = alike.map(|other| other.constant.wrapping_sub(start.constant) as u32);
            steps.filter(|&it| it < MOST_COLUMNS).collect()
        };
        let runs = loads.iter().zip(&columns).map(|(index, start)| (index[0], steps_from(start)));
        let (first, steps) = runs.max_by_key(|(_, steps)| steps.len())?;
        let offsets = |index: &[Value]| -> Vec<_> {
            index.iter().rev().map(|&it| self.indices.affine(it).constant).collect()
        };
        let leading = loads.into_iter().max_by_key(|index| offsets(index))?.clone();
        Some(Taps { array, first, count: steps.into_iter().max()? + 1, leading })
    }

    /// The definitions of some known values, after those of their operands.
    fn prelude(&self, mut needed: FxHashSet<Value>) -> Block {
        let (mut all, mut prelude) = (Vec::new(), Block::new());
        walk(&self.function.body, &mut |stmt| all.push(stmt));
        for stmt in all.into_iter().rev() {
            if matches!(stmt, Stmt::Let(value, _) if needed.contains(value)) {
                stmt.each_operand(|operand| _ = needed.insert(operand));
                prelude.push(stmt.clone());
            }
        }
        prelude.reverse();
        prelude
    }
}

/// The values that have one scalar in every lane, with that scalar.
#[derive(Default)]
struct Scalars(FxHashMap<Value, Value>);

impl Scalars {
    fn note(&mut self, value: Value, expr: &Expr) {
        let scalar = match expr {
            Expr::Lanes(Read::Splat(scalar)) => Some(scalar),
            Expr::Lanes(Read::Any(mask)) => self.0.get(mask),
            _ => None,
        };
        if let Some(&scalar) = scalar {
            self.0.insert(value, scalar);
        }
    }

    /// A branch on whether any lane of such a mask is set tests its scalar instead.
    fn branch(&self, mut stmt: Stmt) -> Stmt {
        if let Stmt::If(condition, ..) = &mut stmt {
            *condition = *self.0.get(condition).unwrap_or(condition);
        }
        stmt
    }

    /// An expression, with scalars for the masks that are the same in every lane.
    fn simplified(&self, builder: &mut Builder, expr: Expr) -> Expr {
        let scalar =
            |mask: &Value| self.0.get(mask).copied().filter(|_| builder.ty(*mask).has_lanes);
        match &expr {
            Expr::Op(op @ (Op::And | Op::Or | Op::Not), masks)
                if let Some(scalars) = masks.iter().map(scalar).collect::<Option<Vec<_>>>() =>
            {
                Expr::Lanes(Read::Splat(builder.op(*op, &scalars)))
            }
            Expr::Op(Op::Select, operands) if let Some(holds) = scalar(&operands[0]) => {
                let chosen = builder.var_holding("chosen", operands[2]);
                builder.when(holds, |builder| builder.set(chosen, operands[1]));
                Expr::Get(chosen)
            }
            _ => expr,
        }
    }
}
