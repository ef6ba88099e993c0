//! The GPU back ends.
use crate::*;
pub(crate) fn adapters() -> Vec<Device> {
    Vec::new()
}
pub(crate) fn start(
    options: &Options,
    _: &std::sync::Arc<stats::Counters>,
) -> Result<Option<context::Started>> {
    match options.runtime {
        Some(runtime) => error::fail!(Unavailable, "the {runtime} back end is not built yet"),
        None => Ok(None),
    }
}
