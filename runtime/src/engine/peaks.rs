//! Measures how fast a device can be, for a profile to compare kernels with.

use super::Engine;
use crate::backend::{Arg, Extent, Fill, Launch, Node, Region, Work};
use crate::profile::Peaks;
use crate::program::Program;
use crate::{Result, Shape};
use brook_kernel::ir::{
    Build, Builder, Expr, Format, Frame, Kernel, Kind, Layout, Op, Param, ParamId, Stmt, Ty,
};
use std::sync::Arc;
use std::time::Duration;

/// Streams grow until some work takes this long, or until they are far larger than any cache.
const LONG_ENOUGH: Duration = Duration::from_millis(10);
const ELEMENTS: [u32; 4] = [1 << 14, 1 << 18, 1 << 22, 1 << 26];
/// The multiply-adds of each element come in so many independent chains, turns, and steps to a turn.
const CHAINS: usize = 4;
const TURNS: i32 = 32;
const STEPS: usize = 16;

fn word() -> Arc<Layout> {
    Arc::new(Layout::vector(Format::F32, 1))
}

fn multiply_adds() -> Arc<Program> {
    let mut builder = Builder::default();
    let position = builder.define(Ty::I32, Expr::Position(Frame::Domain, 0));
    let start = builder.convert(position, Ty::F32);
    let chains: [_; CHAINS] = std::array::from_fn(|nth| builder.var_holding("chain", nth as f32));
    builder.count("turn", 0, TURNS, |builder, _| {
        for chain in chains.repeat(STEPS) {
            let operands = [builder.get(chain), start, start];
            let next = builder.op(Op::MulAdd, &operands);
            builder.set(chain, next);
        }
    });
    let total = chains
        .map(|it| builder.get(it))
        .into_iter()
        .fold(start, |total, it| builder.add(total, it));
    builder.push(Stmt::Output(ParamId(0), vec![total]));
    let params =
        vec![Param { name: "total".into(), kind: Kind::Output, layout: (*word()).clone() }];
    Program::new(
        Kernel { name: "peak".into(), params, function: builder.finish(), ..Kernel::default() },
        None,
    )
}

impl Engine {
    /// It leaves its traces in the counters, so the engine should be made for this alone.
    pub fn measure_peaks(&mut self) -> Result<Peaks> {
        let copied = self.elements_per_second(|engine, len| {
            Ok(Work::Copy { from: engine.line(len)?, to: engine.line(len)? })
        })?;
        let program = self.backend.compiles_shaders().then(multiply_adds);
        let computed = program.map(|program| {
            self.elements_per_second(|engine, len| {
                let node = Node::new(&program, vec![Arg::Region(engine.line(len)?)]);
                Ok(Work::Map(Launch::new(Extent::whole([len, 1, 1, 1]), [node])))
            })
        });
        let operations = (CHAINS * STEPS) as f64 * f64::from(TURNS);
        Ok(Peaks {
            bytes_per_second: 8.0 * copied,
            operations_per_second: computed.transpose()?.map(|it| it * operations),
        })
    }

    fn line(&mut self, len: u32) -> Result<Region> {
        self.allocate(&word(), Shape::line(len), Fill::Zeros).map(Region::whole)
    }

    fn elements_per_second(
        &mut self,
        work: impl Fn(&mut Engine, u32) -> Result<Work>,
    ) -> Result<f64> {
        let mut rate = 0.0;
        for len in ELEMENTS {
            let time = work(self, len).and_then(|work| self.shortest_time(&work))?;
            rate = f64::from(len) / time.as_secs_f64();
            if time >= LONG_ENOUGH {
                break;
            }
        }
        Ok(rate)
    }
}
