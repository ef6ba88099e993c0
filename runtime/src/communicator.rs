//! Contexts whose streams are spread over the processes of an MPI job.

use crate::distributed::{Channel, Distributed};
use crate::{Context, Options, Result, devices};
use std::sync::Arc;

impl Context {
    /// A context that all the processes of the job share. Each must make the same calls on it.
    ///
    /// Unless the application has started MPI, this does, and MPI ends when the process exits.
    pub fn from_world(options: Options) -> Result<Context> {
        Context::over(Channel::world()?, options)
    }

    /// The same among the processes of one of the application's communicators, which is duplicated.
    ///
    /// Drop the context and its streams before MPI ends, so that the others notice a process that stops early.
    pub fn from_communicator(
        communicator: &impl mpi::traits::Communicator,
        options: Options,
    ) -> Result<Context> {
        Context::over(Channel::among(communicator)?, options)
    }

    fn over(channel: Arc<Channel>, options: Options) -> Result<Context> {
        // Timings differ between processes, and so would the schedules that they chose.
        let tune = options.tune && channel.size == 1;
        let (options, counters) =
            (Options { tune, turn: channel.rank_on_machine, ..options }, Arc::default());
        let open =
            devices::start(&options, &counters).inspect_err(|error| channel.note_failure(error))?;
        channel.note((open.runtime, options.split_from));
        let place = (channel.rank, channel.size);
        let open = Distributed::over(open, channel, &options, &counters);
        Ok(Context::assemble_at(place, open, options, counters))
    }
}
