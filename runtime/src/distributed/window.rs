//! Makes a launch on this process's own back end out of some rows of a launch over the whole domain.

use super::Distributed;
use super::exchange::Message;
use super::parts::{self, Rows, Slab, along, common, covers, len, row_axis};
use super::reach::{Gather, Reaches};
use super::shifted::{Origin, Origins};
use super::stencil;
use crate::backend::{Arg, Extent, Launch, Node, Ramp, Region, Storage, Work};
use crate::shape::dense_strides;
use crate::{Result, Shape};
use brook_kernel::ir::{Kind, Layout, ParamId};
use std::sync::Arc;

/// A launch, with what decides how its rows can be cut apart.
pub(super) struct Cut<'l> {
    pub launch: &'l Launch,
    pub axis: usize,
    /// Cuts fall at multiples of this, so that groups stay whole and resized inputs stay in step.
    pub granule: i64,
    /// The rows before and after its own that a pass of several steps runs over.
    pub halo: [i64; 2],
    /// Whether those go round the ends of the domain.
    wraps: bool,
    pub reads: Vec<Read<'l>>,
}

/// A region that a launch reads.
pub(super) struct Read<'l> {
    pub node: usize,
    pub param: ParamId,
    pub region: &'l Region,
    access: Access<'l>,
}

enum Access<'l> {
    /// Row for row with the domain, after resizing.
    InStep,
    Indexed(Gather<'l>),
    Anywhere,
}

/// Some rows for this process to compute.
pub(super) struct Job<'j> {
    pub cut: &'j Cut<'j>,
    pub rows: Rows,
    /// Whether nothing else has been computed, so that it may write beyond its rows.
    pub is_first: bool,
    pub arrived: &'j [Message],
}

/// The least common multiple.
pub(super) fn multiple(a: i64, b: i64) -> i64 {
    a / divisor(a, b) * b
}

fn divisor(a: i64, b: i64) -> i64 {
    if b == 0 { a } else { divisor(b, a % b) }
}

impl<'l> Cut<'l> {
    pub fn of(launch: &'l Launch) -> Cut<'l> {
        let (domain, axis) = (launch.extent.domain, row_axis(launch.extent.domain));
        let group = launch.last().program.ir.group.and_then(|it| it.get(axis).copied());
        let (halo, wraps) = stencil::halo(&launch.nodes, domain, axis);
        let granule = group.map_or(1, i64::from);
        let mut cut = Cut { launch, axis, granule, halo, wraps, reads: Vec::new() };
        for (nth, node) in launch.nodes.iter().enumerate() {
            for ((param, declared), arg) in node.program.ir.each_param().zip(&node.args) {
                let (region, access) = match (arg, declared.kind) {
                    (Arg::Ramp(ramp), _) => {
                        cut.keep_in_step(ramp.extents[axis]);
                        continue;
                    }
                    (Arg::Region(region), Kind::Input) => {
                        cut.keep_in_step(region.extents[axis]);
                        (region, Access::InStep)
                    }
                    (Arg::Region(region), Kind::Gather(_)) => match region {
                        _ if stencil::neighbourhood(node, param, domain).is_some() => {
                            (region, Access::InStep)
                        }
                        _ if !parts::is_split(&region.storage) => (region, Access::Anywhere),
                        _ => (region, Access::Indexed(Gather::new(node, param, region, domain))),
                    },
                    _ => continue,
                };
                cut.reads.push(Read { node: nth, param, region, access });
            }
        }
        cut
    }

    fn keep_in_step(&mut self, input_rows: u32) {
        if input_rows > 1 {
            let period = self.row_count() / divisor(self.row_count(), input_rows.into());
            self.granule = multiple(self.granule, period).min(self.row_count());
        }
    }

    fn row_count(&self) -> i64 {
        self.launch.extent.domain[self.axis].into()
    }

    /// The rows that the launch covers.
    fn extent_rows(&self) -> Rows {
        let Extent { origin, size, .. } = self.launch.extent;
        origin[self.axis].into()..i64::from(origin[self.axis]) + i64::from(size[self.axis])
    }

    /// The granules of a share that the launch covers any of.
    pub fn covered(&self, share: &Rows) -> Rows {
        let (rows, granule) = (self.extent_rows(), self.granule);
        let rounded = rows.start / granule * granule..(rows.end + granule - 1) / granule * granule;
        Some(common(share, &rounded)).filter(|it| !it.is_empty()).unwrap_or(0..0)
    }

    /// The domain of the local launch that computes some rows.
    pub fn window(&self, rows: &Rows) -> Rows {
        let widened = rows.start - self.halo[0]..rows.end + self.halo[1];
        match () {
            _ if rows.is_empty() => 0..0,
            _ if self.wraps => widened,
            _ => common(&widened, &(0..self.row_count())),
        }
    }

    /// The rows of an input, of so many in all, that a window reads.
    fn resized(&self, window: &Rows, input_rows: u32) -> Rows {
        let scaled = |row: i64| row * i64::from(input_rows) / self.row_count();
        if input_rows == 1 && !window.is_empty() {
            0..1
        } else {
            scaled(window.start)..scaled(window.end)
        }
    }

    /// What computing some rows needs of a region.
    pub fn slab(&self, read: &Read, rows: &Rows, reaches: &mut Reaches) -> Slab {
        let (region, all) = (read.region, Slab::all(read.region));
        match &read.access {
            Access::InStep => Slab::new(
                region,
                self.axis,
                self.resized(&self.window(rows), region.extents[self.axis]),
            ),
            Access::Indexed(gather) => Slab { rows: reaches.of(gather, rows), ..all },
            Access::Anywhere => all,
        }
    }
}

impl Distributed {
    pub(super) fn run_job(
        &mut self,
        job: &Job,
        work: fn(Launch) -> Work,
    ) -> Result<Vec<Option<Storage>>> {
        let Cut { launch, axis, .. } = *job.cut;
        let (window, mut staged) = (job.cut.window(&job.rows), Vec::new());
        let covered = if launch.extent.is_whole() {
            window.clone()
        } else {
            common(&window, &job.cut.extent_rows())
        };
        if covered.is_empty() {
            return Ok(Vec::new());
        }
        let extent = Extent {
            domain: along(launch.extent.domain, axis, len(&window)),
            origin: along(launch.extent.origin, axis, covered.start - window.start),
            size: along(launch.extent.size, axis, len(&covered)),
        };
        let nodes =
            (0..launch.nodes.len()).map(|nth| self.local_node(job, nth, &window, &mut staged));
        let local = Launch::new(extent, nodes.collect::<Result<Vec<_>>>()?);
        let pushed = self.run_locally(work(local))?;
        staged.into_iter().try_for_each(|(from, to)| self.copy_locally(from, to))?;
        Ok(pushed)
    }

    fn local_node(
        &mut self,
        job: &Job,
        nth: usize,
        window: &Rows,
        staged: &mut Vec<(Region, Region)>,
    ) -> Result<Node> {
        let (cut, axis) = (job.cut, job.cut.axis);
        let (mut node, domain) = (cut.launch.nodes[nth].clone(), cut.launch.extent.domain);
        let whole = Origin { axis, rows: window.clone(), extent: cut.row_count() };
        let mut origins = Origins { params: vec![whole.clone(); node.args.len()], domain: whole };
        for read in cut.reads.iter().filter(|read| read.node == nth) {
            let slab = cut.slab(read, &job.rows, &mut self.reaches);
            node.args[read.param.index()] = Arg::Region(self.fetched(&slab, job.arrived)?);
            let extent = slab.region.extents[slab.axis].into();
            origins.params[read.param.index()] =
                Origin { axis: slab.axis, rows: slab.rows, extent };
        }
        for ((id, param), arg) in node.program.ir.each_param().zip(&mut node.args) {
            match (&*arg, param.kind) {
                (Arg::Ramp(ramp), _) => {
                    let (rows, extent) =
                        (cut.resized(window, ramp.extents[axis]), ramp.extents[axis].into());
                    *arg = self.local_ramp(ramp, &node.program.layouts[id.index()], axis, &rows)?;
                    origins.params[id.index()] = Origin { axis, rows, extent };
                }
                (Arg::Region(region), Kind::Output) => {
                    *arg = Arg::Region(self.output(job, region, window, staged)?)
                }
                (Arg::Region(region), Kind::Accumulator) if parts::is_split(&region.storage) => {
                    let own = parts::held(&region.storage, self.rank());
                    *arg = Arg::Region(self.in_place(&Slab::new(region, axis, own)));
                }
                (Arg::Region(region), Kind::Accumulator | Kind::Scatter(_)) => {
                    *arg = Arg::Region(self.in_place(&Slab::all(region)));
                }
                _ => {}
            }
        }
        Ok(self.shifted(node, &origins, domain))
    }

    /// The rows of a halo come out wrong, so only the first job writes them where they lie.
    fn output(
        &mut self,
        job: &Job,
        region: &Region,
        window: &Rows,
        staged: &mut Vec<(Region, Region)>,
    ) -> Result<Region> {
        let (axis, slab) = (job.cut.axis, Slab::new(region, job.cut.axis, window.clone()));
        let is_held = covers(&parts::held(&region.storage, self.rank()), &slab.storage_rows());
        if *window == job.rows || job.is_first && is_held {
            return Ok(self.in_place(&slab));
        }
        let shape = Shape::of_axes(along(region.extents, axis, len(window)));
        let stand_in = self.local_region(&region.storage.layout, shape)?;
        let target = self.in_place(&Slab::new(region, axis, job.rows.clone()));
        let corner = along([0; 4], axis, job.rows.start - window.start);
        staged.push((stand_in.clone().part(corner, target.extents), target));
        Ok(stand_in)
    }

    /// Some rows of an iterator. One that started from their first would round differently.
    fn local_ramp(
        &mut self,
        ramp: &Ramp,
        layout: &Arc<Layout>,
        axis: usize,
        rows: &Rows,
    ) -> Result<Arg> {
        let (extents, lanes) = (along(ramp.extents, axis, len(rows)), layout.leaves.len());
        if rows.start == 0 || ramp.axis[..lanes].iter().all(|&it| usize::from(it) != axis) {
            return Ok(Arg::Ramp(Box::new(Ramp { extents, ..*ramp })));
        }
        let region = self.local_region(layout, Shape::of_axes(extents))?;
        let (mut values, strides) =
            (crate::platform::host_buffer(region.bytes() / 4)?, dense_strides(extents));
        for (index, element) in (0u32..).zip(values.chunks_exact_mut(lanes)) {
            let mut position: [u32; 4] =
                std::array::from_fn(|it| index / strides[it] % extents[it]);
            position[axis] += rows.start as u32;
            element
                .iter_mut()
                .enumerate()
                .for_each(|(lane, value)| *value = ramp.lane(lane, position));
        }
        self.local.upload(&region.storage, bytemuck::cast_slice::<f32, u8>(&values))?;
        Ok(Arg::Region(region))
    }
}
