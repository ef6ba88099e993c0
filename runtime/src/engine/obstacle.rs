//! Says in a profile why a result went through memory on its way from one call to the next.

use super::Engine;
use crate::program::Program;
use brook_kernel::ir::{Expr, Location, Stmt, walk};

/// What keeps two calls in separate launches.
#[derive(Clone, Copy)]
pub(super) enum Obstacle {
    /// The reader gathers from the result here, at no fixed offset from its own position.
    FarRead(Location),
    Gather,
    View,
    Resized,
    Reused,
    OtherFusion,
    TooLong,
    NoGain,
    NotPaidBack,
    /// The kernel cannot be deferred, for this reason and at this place.
    RunsAtOnce(&'static str, Location),
}

impl Obstacle {
    /// Why a kernel runs as soon as it is called, if it does.
    pub fn to_deferring(program: &Program) -> Option<Obstacle> {
        let effects = &program.effects;
        let reason = match () {
            _ if effects.has_loop => {
                return Some(Obstacle::RunsAtOnce("has a loop", first_loop(program)));
            }
            _ if effects.scatters => "has a scatter array",
            _ if effects.pushes => "pushes or prints",
            _ if effects.has_groups => "has groups",
            _ if effects.discards => "discards",
            _ if program.ir.is_reduction() => "is a reduction",
            _ if !program.is_deferrable => "is long, or has large local arrays",
            _ => return None,
        };
        Some(Obstacle::RunsAtOnce(reason, program.ir.location))
    }

    fn reason(self) -> String {
        let reason = match self {
            Obstacle::FarRead(_) => "gathers from it at no fixed offset from its own position",
            Obstacle::Gather => "gathers from it, which this back end does not fuse",
            Obstacle::View => "reads it through a view",
            Obstacle::Resized => "has another shape",
            Obstacle::Reused => "is not the first to need it",
            Obstacle::OtherFusion => "would mix neighbours, rows and columns, or two shapes",
            Obstacle::TooLong => "would make too many kernels or streams for one launch",
            Obstacle::NoGain => "would not be faster for it",
            Obstacle::NotPaidBack => "has not yet run often enough to pay for a fused shader",
            Obstacle::RunsAtOnce(reason, _) => {
                return format!("{reason}, and so cannot wait for later calls");
            }
        };
        reason.to_owned()
    }

    fn place(self, program: &Program) -> String {
        program.ir.place(match self {
            Obstacle::FarRead(location) | Obstacle::RunsAtOnce(_, location) => location,
            _ => program.ir.location,
        })
    }
}

/// The first place in the first loop that is left after optimisation.
fn first_loop(program: &Program) -> Location {
    let (function, mut places) = (&program.optimised.function, Vec::new());
    walk(&function.body, &mut |stmt| {
        let Stmt::Loop(_, body) = stmt else { return };
        places.extend(body.iter().filter_map(|stmt| match stmt {
            Stmt::Let(value, expr) if !matches!(expr, Expr::Const(_)) => {
                Some(function[*value].location)
            }
            _ => None,
        }));
    });
    places.into_iter().find(|place| place.line > 0).unwrap_or(program.ir.location)
}

impl Engine {
    /// Notes that the result of a producer is stored before a reader runs.
    pub(super) fn note_obstacle(
        &mut self,
        producer: &Program,
        reader: &Program,
        obstacle: Obstacle,
    ) {
        if let Some(profiler) = &mut self.profiler {
            let (place, name, reason) =
                (obstacle.place(reader), &reader.ir.name, obstacle.reason());
            profiler.explain(
                &producer.ir.name,
                format!("{place}: its result is stored, because `{name}` {reason}"),
            );
        }
    }

    pub(super) fn note_specialised(&mut self, program: &Program) {
        if let Some(profiler) = &mut self.profiler {
            let note = "was specialised on the small bounds of its loops";
            profiler.explain(&program.ir.name, note.to_owned());
        }
    }

    /// Notes why a call that only fills its outputs is not fused into later ones.
    pub(super) fn note_immediate(&mut self, program: &Program) {
        if let Some(profiler) = &mut self.profiler
            && program.ir.find(brook_kernel::ir::Kind::Output).is_some()
            && let Some(obstacle) = Obstacle::to_deferring(program)
        {
            let (place, reason) = (obstacle.place(program), obstacle.reason());
            profiler.explain(
                &program.ir.name,
                format!("{place}: its result is stored, because it {reason}"),
            );
        }
    }
}
