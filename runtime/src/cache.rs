//! The one kind of cache that the runtime has.

use rustc_hash::FxBuildHasher;
use std::hash::Hash;
use std::num::NonZero;

/// A map that makes room by dropping the entry that was used longest ago.
pub(crate) type Cache<K, V> = lru::LruCache<K, V, FxBuildHasher>;

pub(crate) fn holding<K: Hash + Eq, V>(most_entries: usize) -> Cache<K, V> {
    Cache::with_hasher(NonZero::new(most_entries).unwrap_or(NonZero::<usize>::MIN), FxBuildHasher)
}
