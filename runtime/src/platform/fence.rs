//! Points in a GPU's work, which can be polled or waited for.

use super::{CAN_BLOCK, Instant, would_block};
use crate::{Error, Result};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::time::Duration;
use wgpu::{BufferAsyncError, PollError, PollType, SubmissionIndex};

/// A thread that sleeps on a GPU wakes later than many kernels take to run, so it spins first.
const SPIN_TIME: Duration = Duration::from_micros(500);

/// What a fence needs of its device.
pub(crate) trait FencedDevice: Send + Sync {
    fn wgpu(&self) -> &wgpu::Device;

    fn queue(&self) -> &wgpu::Queue;

    /// Whether the CPU emulates it, so that spinning would take time from it.
    fn is_software(&self) -> bool;

    /// Fails if it can no longer be trusted.
    fn health(&self) -> Result<()>;

    /// Fails this operation and every later one.
    fn mark_failed(&self, message: String) -> Error;
}

/// The end of a submission, or of the mapping of a buffer.
#[must_use]
pub(crate) struct Fence {
    device: Arc<dyn FencedDevice>,
    /// `None` stands for every submission so far.
    submission: Option<SubmissionIndex>,
    /// Hears of the mapping, or in a browser of the end of the work.
    mapped: Option<Receiver<Result<(), BufferAsyncError>>>,
}

impl Fence {
    /// The end of a submission, or of all of them.
    pub fn after(device: Arc<dyn FencedDevice>, submission: Option<SubmissionIndex>) -> Fence {
        Fence { device, submission, mapped: None }
    }

    /// Starts to map a buffer that this fence's submission uses, and moves the fence behind that.
    pub fn then_map(self, buffer: &wgpu::Buffer, mode: wgpu::MapMode) -> Fence {
        let (sender, receiver) = channel();
        buffer.map_async(mode, .., move |result| _ = sender.send(result));
        Fence { mapped: Some(receiver), ..self }
    }

    /// Whether the device has passed it. This never blocks. Ask no more once it has.
    pub fn has_passed(&mut self) -> Result<bool> {
        match self.mapped {
            Some(_) => self.poll(PollType::Poll).and_then(|_| self.is_mapped()),
            None => self.poll_submission(Some(Duration::ZERO)),
        }
    }

    /// Waits where that is possible, for a caller that only wants not to run too far ahead.
    pub fn throttle(self) -> Result<()> {
        if CAN_BLOCK { self.wait() } else { Ok(()) }
    }

    /// Ends once the device has passed it. Where a thread may block, it does.
    pub async fn passed(mut self) -> Result<()> {
        if CAN_BLOCK {
            return self.wait();
        }
        if self.mapped.is_none() {
            let (sender, receiver) = channel();
            self.device.queue().on_submitted_work_done(move || _ = sender.send(Ok(())));
            self.mapped = Some(receiver);
        }
        while !self.has_passed()? {
            #[cfg(target_family = "wasm")]
            super::pause().await;
        }
        Ok(())
    }

    /// Blocks until the device has passed it.
    pub fn wait(mut self) -> Result<()> {
        if !CAN_BLOCK {
            return Err(would_block());
        }
        let start = Instant::now();
        while !self.has_passed()? {
            if !self.should_spin(start) {
                self.poll_submission(None)?;
                if self.mapped.is_none() {
                    break;
                }
                self.submission = None;
            }
        }
        Ok(())
    }

    fn is_mapped(&mut self) -> Result<bool> {
        match self.mapped.as_ref().map(Receiver::try_recv) {
            Some(Ok(Ok(()))) | None => self.device.health().map(|()| true),
            Some(Err(TryRecvError::Empty)) => Ok(false),
            _ => self.fail("the device was lost during a copy".to_owned()),
        }
    }

    fn should_spin(&self, since: Instant) -> bool {
        !self.device.is_software() && since.elapsed() < SPIN_TIME
    }

    fn poll_submission(&self, timeout: Option<Duration>) -> Result<bool> {
        self.poll(PollType::Wait { submission_index: self.submission.clone(), timeout })
    }

    /// False if the time ran out.
    fn poll(&self, how: PollType) -> Result<bool> {
        let has_timeout = matches!(how, PollType::Wait { timeout: Some(_), .. });
        // wgpu panics on some errors of a lost device.
        match catch_unwind(AssertUnwindSafe(|| {
            super::with_callbacks(|| self.device.wgpu().poll(how))
        })) {
            Ok(Ok(_)) => self.device.health().map(|()| true),
            Ok(Err(PollError::Timeout)) if has_timeout => Ok(false),
            Ok(Err(error)) => self.fail(format!("the device stopped answering: {error}")),
            Err(_) => self.fail("the device was lost".to_owned()),
        }
    }

    fn fail<T>(&self, message: String) -> Result<T> {
        Err(self.device.mark_failed(message))
    }
}
