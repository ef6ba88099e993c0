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
const PATIENCE: u64 = 256;
const MOST_SPARES: usize = 64;
/// Spares may hold this much, or twice the memory in use if that is more.
const SPARE_BYTES: u64 = 256 << 20;

/// Spare items of type `T`, each fit for any request with its key.
pub(crate) struct Pool<K, T> {
    shelf: Arc<Mutex<Shelf<K, T>>>,
    counters: Arc<Counters>,
}

struct Shelf<K, T> {
    /// Oldest first, each with the number of requests at the time it came back.
    spares: VecDeque<(Entry<K, T>, u64)>,
    spare_bytes: u64,
    used_bytes: u64,
    requests: u64,
}

struct Entry<K, T> {
    key: K,
    item: T,
    allocation: Allocation,
}

/// An item that goes back to its pool when dropped.
pub(crate) struct Pooled<K, T> {
    entry: Option<Entry<K, T>>,
    shelf: Weak<Mutex<Shelf<K, T>>>,
    /// Whether it is newly made, and so not left over from another stream.
    pub is_new: bool,
}

impl<K: PartialEq, T> Pool<K, T> {
    pub fn new(counters: &Arc<Counters>) -> Self {
        let shelf = Shelf { spares: VecDeque::new(), spare_bytes: 0, used_bytes: 0, requests: 0 };
        Pool { shelf: Arc::new(Mutex::new(shelf)), counters: counters.clone() }
    }

    /// A spare with this key, or else a new item. If memory runs out, the spares are freed and
    /// `make` is tried once more.
    pub fn take(
        &self,
        key: K,
        bytes: u64,
        mut make: impl FnMut() -> Result<T>,
    ) -> Result<Pooled<K, T>> {
        let mut shelf = self.shelf.lock();
        shelf.requests += 1;
        let found = shelf.spares.iter().rposition(|(entry, _)| entry.key == key);
        let entry = match found.and_then(|at| shelf.remove(at)) {
            Some(entry) => entry,
            None => {
                let item = match make() {
                    Err(error) if error.kind() == ErrorKind::OutOfMemory => {
                        while shelf.remove(0).is_some() {}
                        make()?
                    }
                    result => result?,
                };
                Entry { key, item, allocation: Allocation::new(&self.counters, bytes) }
            }
        };
        shelf.used_bytes += entry.allocation.bytes();
        shelf.trim();
        Ok(Pooled {
            entry: Some(entry),
            shelf: Arc::downgrade(&self.shelf),
            is_new: found.is_none(),
        })
    }
}

impl<K, T> Shelf<K, T> {
    fn remove(&mut self, at: usize) -> Option<Entry<K, T>> {
        let (entry, _) = self.spares.remove(at)?;
        self.spare_bytes -= entry.allocation.bytes();
        Some(entry)
    }

    fn trim(&mut self) {
        while let Some(&(_, since)) = self.spares.front() {
            let is_full = self.spares.len() > MOST_SPARES
                || self.spare_bytes > (2 * self.used_bytes).max(SPARE_BYTES);
            if !is_full && self.requests - since <= PATIENCE {
                break;
            }
            self.remove(0);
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
        if let (Some(entry), Some(shelf)) = (self.entry.take(), self.shelf.upgrade()) {
            let mut shelf = shelf.lock();
            shelf.used_bytes -= entry.allocation.bytes();
            shelf.spare_bytes += entry.allocation.bytes();
            let now = shelf.requests;
            shelf.spares.push_back((entry, now));
            shelf.trim();
        }
    }
}
