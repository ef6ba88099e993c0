//! A stream as the engine sees it: the place of its current version, and the box that a view shows.

use super::{Current, Engine, Snapshot, State, Version};
use crate::backend::Ramp;
use crate::error::fail;
use crate::shape::Axes;
use crate::{Result, Shape};
use brook_kernel::ir::{Format, Layout, Leaf};
use parking_lot::Mutex;
use std::sync::Arc;

/// A counted handle to a stream, an iterator, or a view of either.
#[derive(Clone)]
pub(crate) struct Handle {
    /// Changed only under the context's lock.
    slot: Arc<Mutex<Current>>,
    view: Option<View>,
}

#[derive(Clone, Copy)]
struct View {
    /// The shape that the parent had when the view was taken.
    parent: Shape,
    corner: Axes,
    shape: Shape,
}

impl Handle {
    /// A stream of zeros. It takes no memory until it is used.
    pub fn zeros(engine: &Engine, layout: Layout, shape: Shape) -> Result<Handle> {
        let aligned = |leaf: &Leaf| {
            leaf.offset.checked_add(leaf.format.size()).is_some_and(|end| end <= layout.size)
        };
        if layout.leaves.is_empty() || !layout.leaves.iter().all(aligned) {
            fail!(Argument, "an element must have members, and they must lie inside it");
        }
        engine.backend.admit(&layout, shape)?;
        Ok(Handle::holding(Version::new(&Arc::new(layout), shape, State::Zeros)))
    }

    /// An iterator from `start` towards `end`, which have a float for each lane.
    pub fn iterator(shape: Shape, start: &[f32], end: &[f32]) -> Result<Handle> {
        let lanes = start.len();
        if !(1..=4).contains(&lanes)
            || end.len() != lanes
            || (shape.rank() > 1 && lanes != shape.rank())
        {
            fail!(Shape, "an iterator of {shape} needs a lane for each axis, not {lanes}");
        }
        let mut ramp = Ramp {
            extents: shape.axes,
            axis: [0; 4],
            start: [0.0; 4],
            span: [0.0; 4],
            divisor: [1.0; 4],
        };
        for lane in 0..lanes {
            let axis = if shape.rank() == 1 { 0 } else { lane };
            let (span, steps) =
                (f64::from(end[lane]) - f64::from(start[lane]), f64::from(shape.axes[axis].max(1)));
            // An exact step gives exact values even where `i * span` would round.
            let step = (span / steps) as f32;
            (ramp.span[lane], ramp.divisor[lane]) = if f64::from(step) * steps == span {
                (step, 1.0)
            } else {
                (span as f32, steps as f32)
            };
            (ramp.axis[lane], ramp.start[lane]) = (axis as u8, start[lane]);
        }
        let layout = Arc::new(Layout::vector(Format::F32, lanes as u32));
        Ok(Handle::holding(Version::new(&layout, shape, State::Iterator(Box::new(ramp)))))
    }

    pub fn holding(version: Arc<Version>) -> Handle {
        Handle { slot: Arc::new(Mutex::new(Current::new(version))), view: None }
    }

    /// Its shape now.
    pub fn shape(&self) -> Shape {
        self.view.map_or_else(|| self.slot.lock().0.shape, |view| view.shape)
    }

    /// Its element type.
    pub fn layout(&self) -> Arc<Layout> {
        self.slot.lock().0.layout.clone()
    }

    /// A view of the half-open box between two corners, each with `.x` first. Axes that the
    /// corners leave out must have extent 1.
    pub fn view(&self, low: &[i64], high: &[i64]) -> Result<Handle> {
        let outer = self.snapshot()?;
        let (mut corner, mut shape) = (outer.corner, outer.shape);
        let spell = || {
            let ranges = low.iter().zip(high).rev().map(|(low, high)| format!("{low}..{high}"));
            ranges.collect::<Vec<_>>().join(", ")
        };
        if low.len() != high.len()
            || low.len() > 4
            || shape.axes[low.len()..].iter().any(|&extent| extent != 1)
        {
            fail!(
                Shape,
                "the view [{}] does not have the axes of the stream {}",
                spell(),
                outer.shape
            );
        }
        for (axis, (&low, &high)) in low.iter().zip(high).enumerate() {
            let is_inside = 0 <= low && low <= high && high <= i64::from(shape.axes[axis]);
            if !is_inside || (axis >= shape.rank() && low == high) {
                fail!(Shape, "the view [{}] lies outside the stream {}", spell(), outer.shape);
            }
            corner[axis] += low as u32;
            shape.axes[axis] = (high - low) as u32;
        }
        Ok(Handle {
            view: Some(View { parent: outer.version.shape, corner, shape }),
            ..self.clone()
        })
    }

    pub fn slot(&self) -> &Mutex<Current> {
        &self.slot
    }

    pub fn shares_slot(&self, other: &Handle) -> bool {
        Arc::ptr_eq(&self.slot, &other.slot)
    }

    pub fn is_view(&self) -> bool {
        self.view.is_some()
    }

    /// The contents of the whole stream, even through a view.
    pub fn version(&self) -> Arc<Version> {
        self.slot.lock().0.clone()
    }

    /// Whether its elements may be changed in place. The answer holds while the context's lock is
    /// held, since every new reader of elements takes that lock first.
    pub fn owns_storage(&self) -> bool {
        self.slot.lock().owns_storage()
    }

    pub fn replace(&self, version: Arc<Version>) {
        *self.slot.lock() = Current::new(version);
    }

    pub fn snapshot(&self) -> Result<Snapshot> {
        let version = self.version();
        match self.view {
            None => Ok(Snapshot::whole(version)),
            Some(View { parent, corner, shape }) if parent == version.shape => {
                Ok(Snapshot { version, corner, shape })
            }
            Some(View { parent, .. }) => {
                fail!(
                    Shape,
                    "a view of a stream of {parent} is used after that stream became {}",
                    version.shape
                )
            }
        }
    }

    /// A snapshot, unless this is an iterator, which cannot be what `role` says.
    pub fn writable(&self, role: &str) -> Result<Snapshot> {
        let snapshot = self.snapshot()?;
        if snapshot.version.is_iterator() {
            fail!(Argument, "an iterator cannot be {role}");
        }
        Ok(snapshot)
    }
}
