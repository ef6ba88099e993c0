//! Keeps the large tables of recent launches on the device.

use super::library::words;
use super::pass::Passes;
use crate::Result;
use crate::backend::{Node, Region};
use crate::program::Program;
use smallvec::SmallVec;
use std::collections::VecDeque;

/// Beyond either of these, the tables that were used longest ago are dropped.
const MOST_BYTES: usize = 64 << 20;
const MOST_STREAMS: usize = 256;
/// Words to a row. A power of two lets a fragment shader find one without dividing.
const ROW: usize = 256;

/// The kernels whose tables follow each other in one stream.
type Owners = SmallVec<[u64; 2]>;

/// Streams of tables, the most recently used first.
#[derive(Default)]
pub(super) struct Tables(VecDeque<(Owners, Region)>);

impl Tables {
    fn take(&mut self, owners: &Owners) -> Option<Region> {
        let at = self.0.iter().position(|(known, _)| known == owners)?;
        self.0.remove(at).map(|(_, stream)| stream)
    }

    fn keep(&mut self, owners: Owners, stream: Region) {
        let mut bytes = 0;
        self.0.truncate(MOST_STREAMS - 1);
        self.0.retain(|(_, older)| {
            bytes += older.storage.bytes();
            bytes + stream.storage.bytes() <= MOST_BYTES
        });
        self.0.push_front((owners, stream));
    }
}

/// The stream with the large tables of some kernels, if they have any. It is uploaded on first use.
pub(super) fn resident(backend: &mut impl Passes, nodes: &[Node]) -> Result<Option<Region>> {
    let optimise = backend.gpu().target.optimise;
    let programs = with_tables(nodes, optimise);
    if programs.is_empty() {
        return Ok(None);
    }
    let owners = programs.iter().map(|program| program.id).collect();
    let stream = match backend.gpu().tables.take(&owners) {
        Some(stream) => stream,
        None => upload(backend, &programs, optimise)?,
    };
    backend.gpu().tables.keep(owners, stream.clone());
    Ok(Some(stream))
}

/// The distinct kernels that have large tables, in the order in which shaders expect them.
fn with_tables(nodes: &[Node], optimise: bool) -> SmallVec<[&Program; 2]> {
    let mut programs = SmallVec::<[&Program; 2]>::new();
    for program in nodes.iter().map(|node| &*node.program) {
        let has_tables = program.placement(optimise).table_words > 0;
        if has_tables && programs.iter().all(|known| known.id != program.id) {
            programs.push(program);
        }
    }
    programs
}

fn upload(backend: &mut impl Passes, programs: &[&Program], optimise: bool) -> Result<Region> {
    let tables = |program: &&Program| program.placement(optimise).tables(program.kernel(optimise));
    let mut contents: Vec<u32> = programs.iter().flat_map(tables).collect();
    contents.resize(contents.len().next_multiple_of(ROW), 0);
    let stream = backend.scratch(&words(1), [ROW as u32, (contents.len() / ROW) as u32, 1, 1])?;
    backend.upload(&stream.storage, bytemuck::cast_slice(&contents))?;
    Ok(stream)
}
