//! Times commands by the device's own timestamps.

use super::device::Connection;
use crate::Result;
use crate::platform::Progress;
use crate::stats::Counters;
use std::sync::Arc;
use std::time::Duration;
use wgpu::{BufferUsages, CommandEncoder, Features, MapMode};

/// What a device needs to have a clock.
pub(super) const TIMESTAMPS: Features =
    Features::TIMESTAMP_QUERY.union(Features::TIMESTAMP_QUERY_INSIDE_ENCODERS);
/// The size of two timestamps.
const BYTES: u64 = 16;

#[derive(Clone)]
pub(super) struct Clock {
    timestamps: wgpu::QuerySet,
    resolved: wgpu::Buffer,
}

/// Fetches the time between a clock's start and its stop, once both have run.
pub(super) struct Reading {
    clock: Clock,
    connection: Arc<Connection>,
    counters: Arc<Counters>,
    staging: wgpu::Buffer,
    is_requested: bool,
}

impl Clock {
    /// A clock, if the device has timestamps.
    pub fn new(device: &wgpu::Device) -> Option<Clock> {
        let queries =
            wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: 2 };
        let usage = BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC;
        let buffer =
            wgpu::BufferDescriptor { label: None, size: BYTES, usage, mapped_at_creation: false };
        device.features().contains(TIMESTAMPS).then(|| Clock {
            timestamps: device.create_query_set(&queries),
            resolved: device.create_buffer(&buffer),
        })
    }

    pub fn start(&self, encoder: &mut CommandEncoder) {
        encoder.write_timestamp(&self.timestamps, 0);
    }

    pub fn stop(&self, encoder: &mut CommandEncoder) {
        encoder.write_timestamp(&self.timestamps, 1);
    }

    pub fn reading(
        &self,
        connection: &Arc<Connection>,
        counters: &Arc<Counters>,
    ) -> Result<Reading> {
        Ok(Reading {
            clock: self.clone(),
            connection: connection.clone(),
            counters: counters.clone(),
            staging: connection.staging(BYTES, MapMode::Read)?,
            is_requested: false,
        })
    }
}

impl Reading {
    pub fn resume(&mut self) -> Result<Progress<Option<Duration>>> {
        if !std::mem::replace(&mut self.is_requested, true) {
            let submission = self.copy_to_staging()?;
            return Ok(Progress::Awaiting(self.connection.map(
                &self.staging,
                MapMode::Read,
                submission,
            )));
        }
        let [start, end]: [u64; 2] =
            self.connection.read(&self.staging, bytemuck::pod_read_unaligned)?;
        let period = f64::from(self.connection.queue.get_timestamp_period());
        let nanoseconds = end.saturating_sub(start) as f64 * period;
        Ok(Progress::Done(Some(Duration::from_nanos(nanoseconds as u64))))
    }

    fn copy_to_staging(&self) -> Result<super::device::Submission> {
        let Clock { timestamps, resolved } = &self.clock;
        let mut encoder = self.connection.device.create_command_encoder(&Default::default());
        encoder.resolve_query_set(timestamps, 0..2, resolved, 0);
        encoder.copy_buffer_to_buffer(resolved, 0, &self.staging, 0, BYTES);
        self.counters.submissions.add(1);
        self.connection.submit(encoder, || "a copy".to_owned())
    }
}
