//! The threads that help with jobs.
//!
//! Launches often follow each other within microseconds, and waking a thread takes tens of them. So
//! a helper that has had work watches for more for a while before it sleeps, and helpers wake each
//! other. rayon's workers cannot be told to do either.

use super::Instant;
use super::threads::COUNT;
use parking_lot::{Mutex, MutexGuard, RwLock};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::thread::{self, Thread};
use std::time::Duration;

/// How long a thread polls before it sleeps.
const PATIENCE: Duration = Duration::from_micros(200);
/// About ten microseconds' worth. After so many, other threads may have the core.
const POLLS_BETWEEN_YIELDS: usize = 256;
const STACK_BYTES: usize = 16 << 20;

/// One thread's part, by the number of the thread. The caller is number 0.
pub(super) type Job<'j> = dyn Fn(usize) + Sync + 'j;

/// Jobs that callers on different threads may offer at once. A further caller works alone.
static SLOTS: [Slot; 4] = [const { Slot::empty() }; 4];

/// Helper `n` is at index `n - 1`. There are fewer if threads cannot be started.
static HELPERS: LazyLock<Vec<Helper>> =
    LazyLock::new(|| (1..*COUNT).map_while(Helper::start).collect());

struct Slot {
    caller: Mutex<()>,
    /// Counts the offers.
    serial: CacheLine<AtomicUsize>,
    offer: CacheLine<RwLock<Option<Offer>>>,
}

/// Keeps what threads poll apart from what they write.
#[repr(align(128))]
struct CacheLine<T>(T);

#[derive(Clone, Copy)]
struct Offer {
    job: &'static Job<'static>,
    serial: usize,
    threads: usize,
}

/// Withdraws an offer when dropped, once the helpers that took it have finished.
struct OfferGuard {
    slot: &'static Slot,
    _caller: MutexGuard<'static, ()>,
}

struct Helper {
    thread: Thread,
    is_asleep: AtomicBool,
}

/// Runs a job on this thread, and on those of the first `threads - 1` helpers that arrive in time.
pub(super) fn run(threads: usize, job: &Job) {
    // SAFETY: helpers reach the job only while they hold the offer's lock, and dropping the guard
    // takes it away from them before this function returns, also in a panic.
    let lasting = unsafe { std::mem::transmute::<&Job, &'static Job<'static>>(job) };
    let _guard = SLOTS.iter().filter(|_| threads > 1).find_map(|slot| slot.offer(lasting, threads));
    job(0);
}

impl Slot {
    const fn empty() -> Slot {
        let (serial, offer) = (CacheLine(AtomicUsize::new(0)), CacheLine(RwLock::new(None)));
        Slot { caller: Mutex::new(()), serial, offer }
    }

    fn offer(&'static self, job: &'static Job<'static>, threads: usize) -> Option<OfferGuard> {
        let guard = OfferGuard { _caller: self.caller.try_lock()?, slot: self };
        let serial = self.serial.0.load(SeqCst).wrapping_add(1);
        self.replace(Some(Offer { job, serial, threads }));
        self.serial.0.store(serial, SeqCst);
        wake(1, threads);
        Some(guard)
    }

    fn replace(&self, offer: Option<Offer>) {
        let lock = &self.offer.0;
        let free =
            poll(Instant::now() + PATIENCE, || (!lock.is_locked()).then(|| lock.try_write())?);
        *free.unwrap_or_else(|| lock.write()) = offer;
    }

    /// Takes part in an offer that is newer than the one `seen`, and says whether it was wanted.
    fn help(&self, number: usize, seen: &mut usize) -> bool {
        let serial = self.serial.0.load(SeqCst);
        if std::mem::replace(seen, serial) == serial {
            return false;
        }
        let Some(guard) = self.offer.0.try_read() else { return false };
        let offer = guard.filter(|offer| offer.serial == serial && number < offer.threads);
        offer.inspect(|offer| offer.take(number)).is_some()
    }
}

impl Offer {
    fn take(&self, number: usize) {
        wake(2 * number, self.threads);
        wake(2 * number + 1, self.threads);
        // The caller would take the unfinished work for a result.
        if catch_unwind(AssertUnwindSafe(|| (self.job)(number))).is_err() {
            std::process::abort();
        }
    }
}

impl Drop for OfferGuard {
    fn drop(&mut self) {
        self.slot.replace(None);
    }
}

impl Helper {
    fn start(number: usize) -> Option<Helper> {
        let builder =
            thread::Builder::new().name(format!("brook-{number}")).stack_size(STACK_BYTES);
        let handle = builder.spawn(move || serve(number)).ok()?;
        Some(Helper { thread: handle.thread().clone(), is_asleep: AtomicBool::new(false) })
    }
}

fn serve(number: usize) {
    let (is_asleep, mut seen) = (&HELPERS[number - 1].is_asleep, SLOTS.each_ref().map(|_| 0));
    loop {
        let mut help = || SLOTS.iter().zip(&mut seen).any(|(slot, seen)| slot.help(number, seen));
        while poll(Instant::now() + PATIENCE, || help().then_some(())).is_some() {}
        is_asleep.store(true, SeqCst);
        // An offer that this misses comes after the store, so it finds the helper asleep.
        if SLOTS.iter().zip(seen).all(|(slot, seen)| slot.serial.0.load(SeqCst) == seen) {
            thread::park();
        }
        is_asleep.store(false, SeqCst);
    }
}

/// Wakes a helper, if a job for so many threads has a part for it.
fn wake(number: usize, threads: usize) {
    let helper = HELPERS.get(number - 1).filter(|_| number < threads);
    if let Some(helper) = helper.filter(|helper| helper.is_asleep.load(SeqCst)) {
        helper.thread.unpark();
    }
}

fn poll<T>(deadline: Instant, mut attempt: impl FnMut() -> Option<T>) -> Option<T> {
    loop {
        for _ in 0..POLLS_BETWEEN_YIELDS {
            if let found @ Some(_) = attempt() {
                return found;
            }
            std::hint::spin_loop();
        }
        if Instant::now() >= deadline {
            return None;
        }
        thread::yield_now();
    }
}
