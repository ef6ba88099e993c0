//! The CPU back end.
use crate::backend::*;
use crate::*;
use std::sync::Arc;
/// A kernel's native code.
pub struct Code;
pub(crate) struct Cpu;
impl Cpu {
    pub fn new(_: &Options, _: &Arc<stats::Counters>) -> Cpu {
        Cpu
    }
}
impl Backend for Cpu {
    fn allocate(&mut self, _: &raw::Layout, _: Shape, _: Fill) -> Result<Memory> {
        error::fail!(Unavailable, "not built yet")
    }
    fn upload(&mut self, _: &Storage, _: &[u8]) -> Result<()> {
        error::fail!(Unavailable, "not built yet")
    }
    fn download(&mut self, _: Arc<Storage>) -> Result<Reader> {
        error::fail!(Unavailable, "not built yet")
    }
    fn execute(&mut self, _: &Work) -> Result<Vec<Option<Storage>>> {
        error::fail!(Unavailable, "not built yet")
    }
}
