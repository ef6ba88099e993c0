//! Runs on the CPU the few calls that a GPU back end cannot express.

use super::Engine;
use crate::backend::{Backend, Fill, Role, Storage, Work};
use crate::platform::{CAN_BLOCK, host_buffer, would_block};
use crate::{Result, cpu};
use std::sync::Arc;

/// A storage of the device's, with its copy on the CPU.
pub(crate) struct Mirror {
    pub original: Arc<Storage>,
    pub copy: Arc<Storage>,
    pub role: Role,
}

/// Copies between the storages of two back ends.
fn transfer(
    from: (&mut dyn Backend, &Arc<Storage>),
    to: (&mut dyn Backend, &Storage),
) -> Result<()> {
    let mut bytes = host_buffer(from.1.bytes())?;
    from.0.download(from.1.clone())?.wait(&mut bytes)?;
    to.0.upload(to.1, &bytes)
}

impl Engine {
    pub(super) fn refusal(&self, work: &Work) -> Option<&'static str> {
        let program = match work {
            Work::Map(launch) | Work::Reduce(launch) => Some(&launch.last().program),
            _ => None,
        };
        program
            .and_then(|program| self.backend.refuses_kernel(program))
            .or_else(|| self.backend.refuses_work(work))
    }

    pub(super) fn fall_back(&mut self, work: &Work, reason: &str) -> Result<Vec<Option<Storage>>> {
        self.warn_once(format!("`{}` runs on the CPU, because {reason}", work.name()));
        if !CAN_BLOCK {
            return Err(would_block());
        }
        self.counters.cpu_fallbacks.add(1);
        let (work, mirrors) = self.mirror(work)?;
        let (device, cpu) = self.both();
        let pushed = cpu.execute(&work)?;
        for mirror in mirrors.iter().filter(|mirror| mirror.role == Role::Writes) {
            transfer((cpu, &mirror.copy), (device, &mirror.original))?;
        }
        let mut bring_back = |values: Storage| {
            let storage = Storage::new(device, &values.layout, values.shape, Fill::Anything)?;
            transfer((cpu, &Arc::new(values)), (device, &storage))?;
            Ok(storage)
        };
        pushed.into_iter().map(|values| values.map(&mut bring_back).transpose()).collect()
    }

    /// The same work over copies of its storages that belong to the CPU.
    pub(crate) fn mirror(&mut self, work: &Work) -> Result<(Work, Vec<Mirror>)> {
        let (device, cpu) = self.both();
        let mut work = work.clone();
        let mut mirrors: Vec<Mirror> = Vec::new();
        for (region, role) in work.regions_mut() {
            let original = region.storage.clone();
            if let Some(known) =
                mirrors.iter().find(|known| Arc::ptr_eq(&known.original, &original))
            {
                region.storage = known.copy.clone();
                continue;
            }
            region.storage =
                Arc::new(Storage::new(cpu, &original.layout, original.shape, Fill::Anything)?);
            transfer((device, &original), (cpu, &region.storage))?;
            mirrors.push(Mirror { original, copy: region.storage.clone(), role });
        }
        Ok((work, mirrors))
    }

    /// The context's back end, and the CPU that stands by for it.
    pub(crate) fn both(&mut self) -> (&mut dyn Backend, &mut dyn Backend) {
        (
            &mut *self.backend,
            self.cpu.get_or_insert_with(|| cpu::Cpu::new(&self.options, &self.counters)),
        )
    }
}
