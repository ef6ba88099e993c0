//! Keeps freed memory for the next stream of its size.
//!
//! Every call that writes a whole stream gives it new memory and frees the old, so this is what
//! lets a loop run without allocating.

use crate::stats::{Allocation, Counters};
use crate::{ErrorKind, Result};
use parking_lot::Mutex;
use std::collections::VecDeque;
use std::sync::{Arc, Weak};

/// Memory that is freed and not asked for again within so many requests is given back.
const MOST_IDLE_REQUESTS: u64 = 256;
const MOST_SPARES: usize = 64;
/// Spares may hold this much, or twice the memory in use if that is more, and besides whatever has
/// been given back only to be asked for again.
const SPARE_BYTES: u64 = 256 << 20;

/// Spare items of type `T`, each fit for any request with its key.
pub(crate) struct Pool<K, T> {
    free_list: Arc<Mutex<FreeList<K, T>>>,
    counters: Arc<Counters>,
}

struct FreeList<K, T> {
    /// Oldest first, each with the number of requests at the time it came back.
    spares: VecDeque<(Entry<K, T>, u64)>,
    spare_bytes: u64,
    used_bytes: u64,
    requests: u64,
    /// The keys of the spares that were given back last for lack of room, with the number of requests then.
    evicted: VecDeque<(K, u64)>,
    /// The bytes of those that were soon asked for again, less those that have since lain idle.
    missed_bytes: u64,
}

struct Entry<K, T> {
    key: K,
    item: T,
    allocation: Allocation,
}

/// An item that goes back to its pool when dropped.
pub(crate) struct Pooled<K, T> {
    entry: Option<Entry<K, T>>,
    free_list: Weak<Mutex<FreeList<K, T>>>,
    /// Whether it is newly made, and so not left over from another stream.
    pub is_new: bool,
}

impl<K: PartialEq, T> Pool<K, T> {
    pub fn new(counters: &Arc<Counters>) -> Self {
        let free_list = FreeList {
            spares: VecDeque::new(),
            spare_bytes: 0,
            used_bytes: 0,
            requests: 0,
            evicted: VecDeque::new(),
            missed_bytes: 0,
        };
        Pool { free_list: Arc::new(Mutex::new(free_list)), counters: counters.clone() }
    }

    /// A spare with this key, or else a new item. If memory runs out, the spares are freed and
    /// `make` is tried once more.
    pub fn take(
        &self,
        key: K,
        bytes: u64,
        mut make: impl FnMut() -> Result<T>,
    ) -> Result<Pooled<K, T>> {
        let mut free_list = self.free_list.lock();
        free_list.requests += 1;
        let found = free_list.spares.iter().rposition(|(entry, _)| entry.key == key);
        let entry = match found.and_then(|at| free_list.remove(at)) {
            Some(entry) => entry,
            None => {
                free_list.note_miss(&key, bytes);
                let item = match make() {
                    Err(error) if error.kind() == ErrorKind::OutOfMemory => {
                        while free_list.remove(0).is_some() {}
                        make()?
                    }
                    result => result?,
                };
                Entry { key, item, allocation: Allocation::new(&self.counters, bytes) }
            }
        };
        free_list.used_bytes += entry.allocation.bytes();
        free_list.trim();
        Ok(Pooled {
            entry: Some(entry),
            free_list: Arc::downgrade(&self.free_list),
            is_new: found.is_none(),
        })
    }
}

impl<K, T> FreeList<K, T> {
    /// A loop whose temporaries outweigh its streams would otherwise allocate them on every turn.
    fn note_miss(&mut self, key: &K, bytes: u64)
    where
        K: PartialEq,
    {
        let now = self.requests;
        self.evicted.retain(|&(_, since)| now - since <= MOST_IDLE_REQUESTS);
        if let Some(at) = self.evicted.iter().position(|(evicted, _)| evicted == key) {
            self.evicted.remove(at);
            self.missed_bytes += bytes;
        }
    }

    fn remove(&mut self, at: usize) -> Option<Entry<K, T>> {
        let (entry, _) = self.spares.remove(at)?;
        self.spare_bytes -= entry.allocation.bytes();
        Some(entry)
    }

    fn trim(&mut self) {
        while let Some(&(_, since)) = self.spares.front() {
            let room = (2 * self.used_bytes).max(SPARE_BYTES) + self.missed_bytes;
            if self.requests - since > MOST_IDLE_REQUESTS {
                let idle = self.remove(0).map_or(0, |entry| entry.allocation.bytes());
                self.missed_bytes = self.missed_bytes.saturating_sub(idle);
            } else if self.spares.len() > MOST_SPARES {
                self.remove(0);
            } else if self.spare_bytes > room {
                let evicted = self.remove(0).map(|entry| (entry.key, self.requests));
                self.evicted.extend(evicted);
            } else {
                break;
            }
        }
    }
}

impl<K, T> std::ops::Deref for Pooled<K, T> {
    type Target = T;
    fn deref(&self) -> &T {
        &self.entry.as_ref().expect("it is held until the drop").item
    }
}

impl<K, T> Drop for Pooled<K, T> {
    fn drop(&mut self) {
        if let (Some(entry), Some(free_list)) = (self.entry.take(), self.free_list.upgrade()) {
            let mut free_list = free_list.lock();
            free_list.used_bytes -= entry.allocation.bytes();
            free_list.spare_bytes += entry.allocation.bytes();
            let now = free_list.requests;
            free_list.spares.push_back((entry, now));
            free_list.trim();
        }
    }
}

#[cfg(test)]
#[test]
fn a_loop_with_large_temporaries_soon_stops_allocating() {
    let counters = Arc::new(Counters::default());
    let pool = Pool::new(&counters);
    let turn = || drop([(); 4].map(|()| pool.take(0, SPARE_BYTES, || Ok(())).unwrap()));
    turn();
    assert_eq!(counters.allocated_bytes.get(), SPARE_BYTES, "what is used once is given back");
    turn();
    let allocations = counters.allocations.get();
    (0..9).for_each(|_| turn());
    assert_eq!(counters.allocations.get(), allocations);
}
