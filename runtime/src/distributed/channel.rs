//! Every use of MPI, and the check that the processes have made the same calls.
//!
//! Each process keeps a digest of what it has done. Whenever they communicate, each sends that to the
//! next process, and compares its own with that of the one before, before it waits for anything else.
//! If any two differ then two neighbours do, so one of them ends the job rather than let it hang.

use crate::error::fail;
use crate::{Error, Result, platform};
use mpi::environment::{self, Threading, Universe};
use mpi::request::StaticScope;
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, CommunicatorCollectives, Destination, Root, Source};
use parking_lot::{Mutex, MutexGuard};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, OnceLock};
use std::thread::{self, ThreadId};
use std::time::Duration;

/// MPI counts in `int`s.
const MOST_BYTES: usize = 1 << 30;
/// How long a process that has failed waits for the others to print what they have to say.
const PATIENCE_AFTER_FAILURE: Duration = Duration::from_secs(10);
const DATA_TAG: i32 = 0;
const DIGEST_TAG: i32 = 1;
/// A digest, and then the text of what its sender is doing.
type Token = [u8; 512];

/// The channel of every context on the world, if this crate has started MPI.
static WORLD: OnceLock<Result<Arc<Channel>>> = OnceLock::new();

pub(crate) struct Channel {
    pub rank: usize,
    pub size: usize,
    /// This process's rank among those on its machine.
    pub rank_on_machine: usize,
    /// The only thread that MPI lets call it, if there is one.
    home: Option<ThreadId>,
    state: Mutex<State>,
}

struct State {
    /// There is none after the end.
    communicator: Option<SimpleCommunicator>,
    universe: Option<Universe>,
    digest: DefaultHasher,
    last_error: Option<String>,
}

// SAFETY: MPI's handles are not tied to a thread, and `Channel::lock` admits only the threads that
// MPI's level of support allows, one at a time.
unsafe impl Send for State {}

impl Channel {
    /// A channel among all the processes of the job. It starts MPI, unless the application has.
    pub fn world() -> Result<Arc<Channel>> {
        if WORLD.get().is_none() && environment::is_initialized() {
            return Channel::among(&SimpleCommunicator::world());
        }
        let start = || {
            let universe = mpi::initialize_with_threading(Threading::Serialized);
            let channel = Channel::among(&SimpleCommunicator::world())?;
            channel.state.lock().universe = universe.map(|(universe, _)| universe);
            at_exit_with_status();
            Ok(channel)
        };
        WORLD.get_or_init(start).clone()
    }

    /// A channel on a duplicate of a communicator, so that its messages never meet the application's.
    pub fn among(communicator: &impl Communicator) -> Result<Arc<Channel>> {
        if !environment::is_initialized() || environment::is_finalized() {
            fail!(Unavailable, "MPI is not running: it has not been started, or it has ended");
        }
        let communicator = communicator.duplicate();
        let machine = communicator.split_shared(communicator.rank());
        share_cores(&machine);
        let is_tied = environment::threading_support() < Threading::Serialized;
        Ok(Arc::new(Channel {
            rank: communicator.rank() as usize,
            size: communicator.size() as usize,
            rank_on_machine: machine.rank() as usize,
            home: is_tied.then(|| thread::current().id()),
            state: Mutex::new(State {
                communicator: Some(communicator),
                universe: None,
                digest: DefaultHasher::new(),
                last_error: None,
            }),
        }))
    }

    /// Adds something that every process must do alike to the digest.
    pub fn note(&self, event: impl Hash) {
        event.hash(&mut self.state.lock().digest);
    }

    pub fn note_failure(&self, error: &Error) {
        self.note(error.kind() as u32);
        self.state.lock().last_error = Some(error.to_string());
    }

    /// Sends and receives some messages, and does other work while they travel. That work must not
    /// use the channel. Messages between two processes arrive in order.
    pub fn exchange<T>(
        &self,
        purpose: &str,
        sends: &[(usize, &[u8])],
        receives: Vec<(usize, &mut [u8])>,
        meanwhile: impl FnOnce() -> T,
    ) -> Result<T> {
        Ok(self.exchange_in(&mut *self.lock()?, purpose, sends, receives, meanwhile))
    }

    /// Gives everybody the bytes of one process.
    pub fn broadcast(&self, purpose: &str, root: usize, bytes: &mut [u8]) -> Result<()> {
        let state = self.agree(purpose)?;
        let root = state.communicator().process_at_rank(root as i32);
        bytes.chunks_mut(MOST_BYTES).for_each(|chunk| root.broadcast_into(chunk));
        Ok(())
    }

    /// Everybody's bytes, which must be equally many, in the order of their ranks. No process
    /// returns before all have called it.
    pub fn all_gather(&self, purpose: &str, own: &[u8]) -> Result<Vec<u8>> {
        if own.len() > MOST_BYTES {
            fail!(Limit, "the processes cannot combine results of over {MOST_BYTES} bytes each");
        }
        let mut all = platform::host_buffer(own.len() * self.size)?;
        self.agree(purpose)?.communicator().all_gather_into(own, &mut all[..]);
        Ok(all)
    }

    fn agree(&self, purpose: &str) -> Result<MutexGuard<'_, State>> {
        let mut state = self.lock()?;
        self.exchange_in(&mut state, purpose, &[], Vec::new(), || ());
        Ok(state)
    }

    fn lock(&self) -> Result<MutexGuard<'_, State>> {
        if self.home.is_some_and(|home| home != thread::current().id()) {
            fail!(
                Unavailable,
                "MPI was started for one thread: ask it for `Threading::Serialized`"
            );
        }
        let state = self.state.lock();
        if state.communicator.is_none() || environment::is_finalized() {
            fail!(Unavailable, "MPI has ended, so the processes can no longer communicate");
        }
        Ok(state)
    }

    fn exchange_in<T>(
        &self,
        state: &mut State,
        purpose: &str,
        sends: &[(usize, &[u8])],
        receives: Vec<(usize, &mut [u8])>,
        meanwhile: impl FnOnce() -> T,
    ) -> T {
        let (own, mut other) = (state.token(purpose), [0; size_of::<Token>()]);
        let process = |rank: usize| state.communicator().process_at_rank(rank as i32);
        let (before, after) =
            ((self.rank + self.size - 1) % self.size, (self.rank + 1) % self.size);
        mpi::request::scope(|scope| {
            let mut requests =
                vec![process(after).immediate_send_with_tag(scope, &own[..], DIGEST_TAG)];
            for (rank, bytes) in receives {
                let receive =
                    |it| process(rank).immediate_receive_into_with_tag(scope, it, DATA_TAG);
                requests.extend(bytes.chunks_mut(MOST_BYTES).map(receive));
            }
            for &(rank, bytes) in sends {
                let send = |it| process(rank).immediate_send_with_tag(scope, it, DATA_TAG);
                requests.extend(bytes.chunks(MOST_BYTES).map(send));
            }
            let result = meanwhile();
            process(before).receive_into_with_tag(&mut other[..], DIGEST_TAG);
            if own[..8] != other[..8] {
                let (rank, [own, other]) = (self.rank, [&own, &other].map(text_of));
                state.abort(&format!(
                    "every process must make the same calls, but those of processes {before} and {rank} \
                     differ, here or earlier\n  process {before} is at {other}\n  process {rank} is at {own}"
                ));
            }
            requests.into_iter().for_each(|request| request.wait_without_status());
            result
        })
    }

    /// Has the processes find that they have all ended, or that one has done so early, and ends MPI.
    fn end(&self) {
        if self.size > 1 {
            drop(self.all_gather("the end", &[0]));
        }
        let mut state = self.state.lock();
        let handles = (state.communicator.take(), state.universe.take());
        if environment::is_finalized() {
            std::mem::forget(handles);
        }
    }
}

/// It tells the next process, which may be expecting more calls. It does not wait for the one before,
/// which may be waiting for this one on another channel.
impl Drop for Channel {
    fn drop(&mut self) {
        if let Ok(mut state) = self.lock() {
            if thread::panicking() {
                state.abort(&format!("process {} has panicked", self.rank));
            }
            let [own, other] =
                [state.token("the end"), [0; _]].map(|it| &mut Box::leak(Box::new(it))[..]);
            let process = |steps| {
                state.communicator().process_at_rank(((self.rank + steps) % self.size) as i32)
            };
            std::mem::forget([
                process(1).immediate_send_with_tag(StaticScope, &*own, DIGEST_TAG),
                process(self.size - 1).immediate_receive_into_with_tag(
                    StaticScope,
                    other,
                    DIGEST_TAG,
                ),
            ]);
        } else {
            std::mem::forget(self.state.lock().communicator.take());
        }
    }
}

impl State {
    fn communicator(&self) -> &SimpleCommunicator {
        self.communicator.as_ref().expect("the lock was taken before the end")
    }

    fn token(&mut self, purpose: &str) -> Token {
        purpose.hash(&mut self.digest);
        let after = self.last_error.take().map(|error| format!(", after the error: {error}"));
        let text = purpose.bytes().chain(after.iter().flat_map(|it| it.bytes()));
        let mut bytes = self.digest.finish().to_le_bytes().into_iter().chain(text);
        std::array::from_fn(|_| bytes.next().unwrap_or(0))
    }

    fn abort(&self, message: &str) -> ! {
        platform::print(&[]);
        platform::warn(message);
        self.communicator().abort(1)
    }
}

fn text_of(token: &Token) -> String {
    String::from_utf8_lossy(&token[8..]).trim_end_matches('\0').to_owned()
}

fn at_exit_with_status() {
    cfg_select! {
        all(target_os = "linux", target_env = "gnu") => {
            unsafe extern "C" {
                safe fn on_exit(callback: extern "C" fn(i32, usize), argument: usize) -> i32;
            }
            on_exit(end_world, 0);
        }
        _ => {
            extern "C" fn end() {
                end_world(0, 0);
            }
            platform::at_exit(end);
        }
    }
}

extern "C" fn end_world(status: i32, _: usize) {
    // The launcher stops every process once one has exited with a failure.
    platform::print(&[]);
    if status != 0 {
        // The others may be in the application's own calls of MPI, where they would never notice.
        drop(platform::spawn("brook exit", move || {
            thread::sleep(PATIENCE_AFTER_FAILURE);
            // SAFETY: it only ends the process.
            unsafe { libc::_exit(status) }
        }));
    }
    // A channel that is in use belongs to a thread that has not ended, and the launcher reports that.
    let channel = WORLD.get().and_then(|it| it.as_ref().ok()).filter(|it| !it.state.is_locked());
    channel.into_iter().for_each(|channel| channel.end());
}

/// Divides the cores among the processes that the launcher has put on the same ones.
fn share_cores(machine: &SimpleCommunicator) {
    let (own, mut all) = (platform::threads::first_core(), vec![0; machine.size() as usize]);
    machine.all_gather_into(&own, &mut all[..]);
    platform::threads::share_among(all.iter().filter(|&&core| core == own).count());
}
