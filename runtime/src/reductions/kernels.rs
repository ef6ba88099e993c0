//! The kernels behind those reductions.

use super::Reducible;
use crate::Element;
use crate::program::{Origin, Program};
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
fn binary(name: &str, op: Op, params: Vec<Param>) -> Arc<Program> {
    let mut builder = Builder::default();
    let result = apply(&mut builder, op, &params[0].layout);
    builder.push(Stmt::Output(ParamId(params.len() as u32 - 1), result));
    Program::new(
        Kernel { name: name.to_owned(), params, function: builder.finish(), ..Kernel::default() },
        Origin::Runtime,
    )
}

fn reduction<T: Element>(name: &str, op: Op) -> Arc<Program> {
    binary(
        name,
        op,
        vec![param::<T>("stream", Kind::Input), param::<T>("result", Kind::Accumulator)],
    )
}

fn product<T: Element>() -> Arc<Program> {
    binary(
        "dot",
        Op::Mul,
        vec![
            param::<T>("a", Kind::Input),
            param::<T>("b", Kind::Input),
            param::<T>("product", Kind::Output),
        ],
    )
}

fn locate<T: Element>() -> Arc<Program> {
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
        Origin::Runtime,
    )
}

macro_rules! scalars {
    ($($ty:ty),*) => {$(
        impl Reducible for $ty {}
        impl HasKernels for $ty {
            fn kernels() -> &'static Kernels {
                static KERNELS: Kernels = Kernels {
                    sum: Made::new(|| reduction::<$ty>("sum", Op::Add)),
                    min: Made::new(|| reduction::<$ty>("min", Op::Min)),
                    max: Made::new(|| reduction::<$ty>("max", Op::Max)),
                    product: Made::new(product::<$ty>),
                    locate: Made::new(locate::<$ty>),
                };
                &KERNELS
            }
        }
    )*};
}

scalars!(f32, f64, i32, u32, i64, u64);
