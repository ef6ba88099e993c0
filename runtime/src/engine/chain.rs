//! Decides which deferred results a new call may wait for too, through gathers and reductions.
//!
//! A *chain* is a deferred call with all those behind it. It has one kind of [`Fusion`], and a
//! result that does not fit that kind is stored before the call is deferred.

use super::obstacle::Obstacle;
use super::version::{DeferredCall, Operand, footprint};
use super::{Engine, Snapshot};
use crate::Result;
use crate::backend::{Extent, Fusion};
use crate::program::Program;
use crate::shape::Axes;
use brook_kernel::ir::{Expr, Frame, Kind, ParamId, Stmt};
use smallvec::SmallVec;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

/// A chain of stencils is run once it spans so many calls, and its first kernel comes round again.
const STENCIL_CALLS: u64 = 96;
/// Or else at so many. It bounds the depth of the graph, which is dropped by recursion.
const MOST_STENCIL_CALLS: u64 = 192;
pub(super) const MOST_LINE_CALLS: u64 = 16;
/// A longer row or column does not fit the registers of a workgroup.
const LONGEST_LINES: Axes = [8_192, 4_096, 4_096, 4_096];

/// What a deferred call knows of those behind it.
#[derive(Clone, Copy)]
pub(super) struct Chain {
    pub fusion: Fusion,
    /// The number of the oldest call, and the id of its program.
    first: (u64, u64),
}

/// A call that is about to be deferred.
pub(super) struct NewCall<'a> {
    pub program: &'a Program,
    pub operands: &'a [Operand],
    pub domain: Axes,
    /// What it needs by itself.
    pub fusion: Fusion,
}

/// An argument that is the result of a deferred call.
struct Link<'a> {
    param: ParamId,
    snapshot: &'a Snapshot,
    producer: Arc<DeferredCall>,
}

/// The fusion that reduces a domain to a target, if that has one element for each row or column.
fn by_lines(domain: Axes, target: Axes) -> Option<Fusion> {
    let mut reduced = (0..4).filter(|&axis| domain[axis] != target[axis]);
    let axis = reduced.next().filter(|_| reduced.next().is_none())?;
    (target[axis] == 1 && domain[axis] <= LONGEST_LINES[axis])
        .then_some(Fusion::Lines { domain, axis: axis as u8 })
}

impl<'a> NewCall<'a> {
    fn links(&self) -> impl Iterator<Item = Link<'a>> + use<'a> {
        (0..).map(ParamId).zip(self.operands).filter_map(|(param, operand)| match operand {
            Operand::Read(snapshot) => {
                Some(Link { param, snapshot, producer: snapshot.version.producer()?.0 })
            }
            _ => None,
        })
    }

    /// Whether it asks where along an axis it reads an input. A fused one is taken to be at the call's own position.
    fn asks_position_of(&self, input: ParamId, axis: u8) -> bool {
        let position = Expr::Position(Frame::Input(input), axis);
        self.program
            .optimised
            .function
            .any(|stmt| matches!(stmt, Stmt::Let(_, it) if *it == position))
    }

    /// Whether a call with one element for each line could as well run at any element of that line.
    fn is_same_along(&self, axis: u8) -> bool {
        let mut params = self.operands.iter().zip(&self.program.ir.params);
        !self.program.effects.uses_positions
            && params.all(|(operand, param)| match operand {
                Operand::Read(snapshot) if param.kind == Kind::Input => {
                    snapshot.shape.axes[usize::from(axis)] == 1
                }
                _ => true,
            })
    }
}

impl Engine {
    /// The fusion in which a reduction may wait for the calls that repeat its result, if there is one.
    pub(super) fn fusion_of_reduction(&self, domain: Axes, target: Axes) -> Option<Fusion> {
        by_lines(domain, target).filter(|&fusion| self.backend.fuses(fusion))
    }

    /// Stores the results that a call cannot be fused with, and gives the chain that it then ends.
    pub(super) fn join_chain(&mut self, call: &NewCall) -> Result<Chain> {
        let offers = call.links().filter_map(|link| self.fusion_through(&link, call).ok());
        let mut fusions = [call.fusion].into_iter().chain(offers);
        match fusions.find(|&it| it != Fusion::Elementwise) {
            Some(fusion) => {
                self.store_misfits(call, fusion).and_then(|()| self.shorten(call, fusion))
            }
            None => {
                self.limit_fusion(call.program, call.operands, &Extent::whole(call.domain))?;
                Ok(self.chain_of(call, Fusion::Elementwise))
            }
        }
    }

    fn store_misfits(&mut self, call: &NewCall, fusion: Fusion) -> Result<()> {
        let is_one_a_line = matches!(fusion, Fusion::Lines { domain, .. } if domain != call.domain);
        for link in call.links() {
            let obstacle = match self.fusion_through(&link, call) {
                Ok(own) if own == fusion || (own == Fusion::Elementwise && !is_one_a_line) => {
                    continue;
                }
                other => other.err().unwrap_or(Obstacle::OtherFusion),
            };
            self.note_obstacle(&link.producer.program, call.program, obstacle);
            self.storage(&link.snapshot.version)?;
        }
        Ok(())
    }

    /// Runs what is behind a call, if its chain has grown long enough.
    fn shorten(&mut self, call: &NewCall, fusion: Fusion) -> Result<Chain> {
        let Chain { first: (number, program), .. } = self.chain_of(call, fusion);
        let most = match fusion {
            Fusion::Stencil if program == call.program.id => STENCIL_CALLS,
            Fusion::Stencil => MOST_STENCIL_CALLS,
            _ => MOST_LINE_CALLS,
        };
        if self.deferred.next_number() - number >= most {
            let producers: SmallVec<[_; 4]> = call.links().map(|link| link.producer).collect();
            self.evaluate_chain(&producers)?;
        }
        Ok(self.chain_of(call, fusion))
    }

    fn chain_of(&self, call: &NewCall, fusion: Fusion) -> Chain {
        let own = (self.deferred.next_number(), call.program.id);
        match call.links().map(|link| link.producer.chain.first).min() {
            Some(first) => Chain { fusion, first },
            None => Chain { fusion: call.fusion, first: own },
        }
    }

    /// The kind of launch in which a call could take a result without its being stored.
    fn fusion_through(&self, link: &Link, call: &NewCall) -> Result<Fusion, Obstacle> {
        let (behind, shape) = (link.producer.fusion(), link.snapshot.shape.axes);
        let is_gather = call.program.ir[link.param].kind != Kind::Input;
        if link.producer.was_fused.load(Relaxed) && (is_gather || behind != Fusion::Elementwise) {
            return Err(Obstacle::Reused);
        }
        match behind {
            _ if !link.snapshot.is_whole() => Err(Obstacle::View),
            Fusion::Lines { .. } if is_gather => Err(Obstacle::OtherFusion),
            _ if is_gather => self.stencil_through(link, call),
            Fusion::Lines { axis, .. }
                if shape != call.domain && call.asks_position_of(link.param, axis) =>
            {
                Err(Obstacle::Resized)
            }
            Fusion::Lines { domain, .. } if domain == call.domain => Ok(behind),
            Fusion::Lines { axis, .. } if !call.is_same_along(axis) => Err(Obstacle::OtherFusion),
            _ if shape == call.domain => Ok(behind),
            _ => Err(Obstacle::Resized),
        }
    }

    fn stencil_through(&self, link: &Link, call: &NewCall) -> Result<Fusion, Obstacle> {
        if !self.backend.fuses(Fusion::Stencil) || call.program.ir.is_reduction() {
            return Err(Obstacle::Gather);
        }
        if link.snapshot.shape.axes != call.domain {
            return Err(Obstacle::Resized);
        }
        let footprint = footprint(call.program, call.operands, call.domain);
        footprint.neighbourhood(link.param).map(|_| Fusion::Stencil).map_err(Obstacle::FarRead)
    }

    /// Why a result has to be stored before a call that is not deferred with it, unless it need not be.
    pub(super) fn obstacle_to(&self, call: &NewCall, param: ParamId) -> Option<Obstacle> {
        let link = call.links().find(|link| link.param == param);
        let own = link.and_then(|link| self.fusion_through(&link, call).err());
        own.or_else(|| Obstacle::to_deferring(call.program))
    }
}
