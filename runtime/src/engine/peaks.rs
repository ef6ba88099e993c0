//! Measures how fast a device can be, for a profile to compare kernels with.

use super::Engine;
use crate::backend::{Arg, Extent, Fill, Launch, Node, Region, Work};
use crate::profile::Peaks;
use crate::program::{Origin, Program};
use crate::{Result, Shape};
use brook_kernel::ir::{
    Build, Builder, Expr, Format, Kernel, Kind, Layout, Op, Param, ParamId, Stmt, Ty,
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
/// For each element, a word is read and one is written.
const BYTES_MOVED: f64 = 8.0;

fn word() -> Arc<Layout> {
    Arc::new(Layout::vector(Format::F32, 1))
}

/// A kernel that reads a word, takes so many turns of multiply-adds, and writes a word.
fn probe(turns: i32) -> Arc<Program> {
    let mut builder = Builder::default();
    let start = builder.define(Ty::F32, Expr::Param(ParamId(0), 0.into()));
    let chains: [_; CHAINS] = std::array::from_fn(|nth| builder.var_holding("chain", nth as f32));
    builder.count("turn", 0, turns, |builder, _| {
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
    builder.push(Stmt::Output(ParamId(1), vec![total]));
    let param = |kind| Param { name: "word".into(), kind, layout: (*word()).clone() };
    let params = [Kind::Input, Kind::Output].map(param).into();
    Program::new(
        Kernel { name: "peak".into(), params, function: builder.finish(), ..Kernel::default() },
        Origin::Runtime,
    )
}

impl Engine {
    /// It leaves its traces in the counters, so the engine should be made for this alone.
    pub fn measure_peaks(&mut self) -> Result<Peaks> {
        if !self.backend.compiles_shaders() {
            let copy = |from, to| Work::Copy { from, to };
            return Ok(Peaks {
                bytes_per_second: BYTES_MOVED * self.elements_per_second(copy)?,
                operations_per_second: None,
            });
        }
        let mut rate = |program| {
            self.elements_per_second(|from: Region, to| {
                let extent = Extent::whole(from.extents);
                Work::Map(Launch::new(
                    extent,
                    [Node::new(&program, vec![Arg::Region(from), Arg::Region(to)])],
                ))
            })
        };
        let operations = (CHAINS * STEPS) as f64 * f64::from(TURNS);
        Ok(Peaks {
            bytes_per_second: BYTES_MOVED * rate(probe(0))?,
            operations_per_second: Some(operations * rate(probe(TURNS))?),
        })
    }

    fn line(&mut self, len: u32) -> Result<Region> {
        self.allocate(&word(), Shape::line(len), Fill::Zeros).map(Region::whole)
    }

    fn elements_per_second(&mut self, work: impl Fn(Region, Region) -> Work) -> Result<f64> {
        let mut rate = 0.0;
        for len in ELEMENTS {
            let work = work(self.line(len)?, self.line(len)?);
            let time = self.shortest_time(&work)?;
            rate = f64::from(len) / time.as_secs_f64();
            if time >= LONG_ENOUGH {
                break;
            }
        }
        Ok(rate)
    }
}
