//! The kernels behind those reductions: their IR, and the native code that the compiler would emit for it.

use super::Reducible;
use crate::Element;
use crate::native::*;
use crate::program::Program;
use brook_kernel::ir::{
    Builder, Expr, Frame, Implied, Kernel, Kind, Layout, Op, Param, ParamId, Stmt, Ty, Value,
};
use std::sync::{Arc, LazyLock};

/// The position that [`Kernels::locate`] gives to an element that is not the one sought.
pub const NOWHERE: u32 = u32::MAX;

/// A kernel that is made when it is first used.
pub(super) type Made = LazyLock<Arc<Program>>;

/// Those of one element type.
pub struct Kernels {
    pub(super) sum: Made,
    pub(super) min: Made,
    pub(super) max: Made,
    pub(super) product: Made,
    /// Gives an element its row-major position if it equals the second input.
    pub(super) locate: Made,
}

pub trait HasKernels {
    #[doc(hidden)]
    fn kernels() -> &'static Kernels;
}

fn param<T: Element>(name: &str, kind: Kind) -> Param {
    Param { name: name.to_owned(), kind, layout: T::layout() }
}

/// Applies `op` to the first two parameters, leaf by leaf.
fn apply(builder: &mut Builder, op: Op, layout: &Layout) -> Vec<Value> {
    let leaves = (0..).zip(&layout.leaves).map(|(nth, leaf): (u32, _)| {
        let operands =
            [0, 1].map(|id| builder.define(leaf.format.ty(), Expr::Param(ParamId(id), nth.into())));
        builder.op(op, &operands)
    });
    leaves.collect()
}

/// A kernel whose last parameter gets what `op` makes of the first two.
fn binary(name: &str, op: Op, params: Vec<Param>, code: Code) -> Arc<Program> {
    let mut builder = Builder::default();
    let result = apply(&mut builder, op, &params[0].layout);
    builder.push(Stmt::Output(ParamId(params.len() as u32 - 1), result));
    Program::new(
        Kernel { name: name.to_owned(), params, function: builder.finish(), ..Kernel::default() },
        Some(code),
    )
}

fn reduction<T: Element>(name: &str, op: Op, code: Code) -> Arc<Program> {
    binary(
        name,
        op,
        vec![param::<T>("stream", Kind::Input), param::<T>("result", Kind::Accumulator)],
        code,
    )
}

fn product<T: Element>(code: Code) -> Arc<Program> {
    binary(
        "dot",
        Op::Mul,
        vec![
            param::<T>("a", Kind::Input),
            param::<T>("b", Kind::Input),
            param::<T>("product", Kind::Output),
        ],
        code,
    )
}

fn locate<T: Element>(code: Code) -> Arc<Program> {
    let mut builder = Builder::default();
    let start = builder.constant(0);
    let position = (0..4u8).rfold(start, |outer, axis| {
        let extent = builder.define(Ty::I32, Expr::Param(ParamId(3), u32::from(axis).into()));
        let (before, at) = (
            builder.mul(outer, extent),
            builder.define(Ty::I32, Expr::Position(Frame::Domain, axis)),
        );
        builder.add(before, at)
    });
    let (is_sought, position) =
        (apply(&mut builder, Op::Eq, &T::layout())[0], builder.convert(position, Ty::U32));
    let result = builder.select(is_sought, position, NOWHERE);
    builder.push(Stmt::Output(ParamId(2), vec![result]));
    let params = vec![
        param::<T>("stream", Kind::Input),
        param::<T>("sought", Kind::Input),
        param::<u32>("position", Kind::Output),
        param::<crate::Int4>("shape", Kind::Constant),
    ];
    let (name, implied) = ("position".to_owned(), vec![Implied::DomainExtents]);
    Program::new(
        Kernel { name, params, implied, function: builder.finish(), ..Kernel::default() },
        Some(code),
    )
}

/// The row-major number of a position.
#[inline(always)]
fn number<'r>(run: &Run<'r>, at: At<'r>) -> u32 {
    let along = |outer: i32, axis: usize| {
        outer.wrapping_mul(run.constant::<i32>(3, 4 * axis)).wrapping_add(run.position(at, axis))
    };
    (0..4).rfold(0, along).cast_unsigned()
}

/// The code of a reduce function.
macro_rules! fold {
    ($lane:ty, $method:ident, $combine:expr) => {{
        fn plain(run: &Run) {
            let (input, output) =
                (run.folded::<{ size_of::<$lane>() }>(0), run.output::<{ size_of::<$lane>() }>(1));
            for mut at in run.rows(1).flat_map(|row| run.elements(row)) {
                let mut total = input.at(at).get::<$lane>(0);
                while let Some(next) = run.after(at) {
                    (at, total) = (next, $combine(total, input.at(next).get::<$lane>(0)));
                }
                output.set::<$lane>(at, total);
            }
        }
        #[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
        fn lanes(run: &Run) {
            let (input, output) =
                (run.folded::<{ size_of::<$lane>() }>(0), run.output::<{ size_of::<$lane>() }>(1));
            for mut at in run.rows(1).flat_map(|row| run.stretches(row)).flatten() {
                let mut total = input.load::<$lane>(at, 0);
                while let Some(next) = run.span_after(at) {
                    (at, total) = (next, total.$method(input.load::<$lane>(next, 0)));
                }
                output.store::<$lane>(at, total);
            }
        }
        with_lanes!(plain, lanes, 1)
    }};
}

/// The code of a kernel that makes a `$result` of two inputs.
macro_rules! map {
    ($lane:ty => $result:ty, $compute:expr) => {
        Code::plain(|run| {
            let [a, b] = [0, 1].map(|id| run.input::<{ size_of::<$lane>() }>(id));
            let output = run.output::<{ size_of::<$result>() }>(2);
            for row in run.rows(1) {
                for at in run.elements(row) {
                    output.set::<$result>(
                        at,
                        $compute(run, at, a.at(at).get::<$lane>(0), b.at(at).get::<$lane>(0)),
                    );
                }
            }
        })
    };
}

macro_rules! scalars {
    ($($ty:ty: $add:expr, $mul:expr, $min:expr, $max:expr;)*) => {$(
        impl Reducible for $ty {}
        impl HasKernels for $ty {
            fn kernels() -> &'static Kernels {
                static KERNELS: Kernels = Kernels {
                    sum: Made::new(|| reduction::<$ty>("sum", Op::Add, fold!($ty, add, $add))),
                    min: Made::new(|| reduction::<$ty>("min", Op::Min, fold!($ty, min, $min))),
                    max: Made::new(|| reduction::<$ty>("max", Op::Max, fold!($ty, max, $max))),
                    product: Made::new(|| product::<$ty>(map!($ty => $ty, |_, _, a, b| $mul(a, b)))),
                    locate: Made::new(|| locate::<$ty>(map!($ty => u32, |run, at, a, b| if a == b { number(run, at) } else { NOWHERE }))),
                };
                &KERNELS
            }
        }
    )*};
}

scalars! {
    f32: std::ops::Add::add, std::ops::Mul::mul, float::min, float::max;
    f64: std::ops::Add::add, std::ops::Mul::mul, double::min, double::max;
    i32: i32::wrapping_add, i32::wrapping_mul, Ord::min, Ord::max;
    u32: u32::wrapping_add, u32::wrapping_mul, Ord::min, Ord::max;
    i64: i64::wrapping_add, i64::wrapping_mul, Ord::min, Ord::max;
    u64: u64::wrapping_add, u64::wrapping_mul, Ord::min, Ord::max;
}
