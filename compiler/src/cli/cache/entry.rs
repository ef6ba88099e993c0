//! Folders of the cache that never change once they are there.
//!
//! An entry is filled under a temporary name, given a manifest of its files' sizes and times, and
//! renamed into place. So a process that is killed leaves no entry, and damage is noticed.

use std::fmt::Write;
use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::time::{Duration, SystemTime};

use tempfile::TempDir;

/// Its own time is that of the entry's last use. Other versions look for this name too.
const MANIFEST: &str = "seal";

/// Whether the entry is there and unharmed. If so, it counts as used now.
pub fn is_intact(entry: &Path) -> bool {
    let manifest = fs::read_to_string(entry.join(MANIFEST));
    let is_intact =
        manifest.is_ok_and(|manifest| listing(entry).is_ok_and(|listing| listing == manifest));
    if is_intact {
        mark_used(entry);
    }
    is_intact
}

/// Failing to do this only makes the entry the first to go.
pub fn mark_used(entry: &Path) {
    _ = open(&entry.join(MANIFEST)).and_then(|manifest| manifest.set_modified(SystemTime::now()));
}

/// Opens a file as it is, or makes it. Windows neither locks nor syncs one that is open only for
/// appending: see the documentation of `File::lock`.
pub fn open(path: &Path) -> io::Result<File> {
    File::options().write(true).create(true).truncate(false).open(path)
}

/// An empty folder in which to fill `entry`.
pub fn begin(entry: &Path) -> io::Result<TempDir> {
    let parent = entry.parent().unwrap_or(entry);
    make_folder(parent)?;
    tempfile::tempdir_in(parent)
}

/// Makes `folder`, even if damage has left a file in its place.
pub fn make_folder(folder: &Path) -> io::Result<()> {
    folder.ancestors().take(2).filter(|path| path.is_file()).try_for_each(fs::remove_file)?;
    fs::create_dir_all(folder)
}

/// Makes `filled` the entry, unless another process has just done the same.
pub fn publish(filled: TempDir, entry: &Path) -> io::Result<()> {
    for file in fs::read_dir(&filled)? {
        open(&file?.path())?.sync_all()?;
    }
    fs::write(filled.path().join(MANIFEST), listing(filled.path())?)?;
    let _lock = entry.parent().map(lock);
    if is_intact(entry) {
        return Ok(());
    }
    remove(entry);
    fs::rename(&filled, entry)
}

/// Keeps other processes from publishing or trimming in a folder. On Windows, a folder cannot be
/// listed and renamed at once: see `ERROR_SHARING_VIOLATION` in the documentation of `CreateFileW`.
/// Elsewhere nothing depends on it, so callers go on without it.
fn lock(parent: &Path) -> io::Result<File> {
    let file = open(&parent.with_extension("lock"))?;
    file.lock().map(|()| file)
}

/// What is left of an entry that could not be removed no longer matches its manifest.
pub fn remove(entry: &Path) {
    _ = fs::remove_dir_all(entry).or_else(|_| fs::remove_file(entry));
}

/// Removes the entries in `parent` that were used longest ago, until the rest fit `budget` bytes.
/// One that was used within `grace` stays, as another process may be about to need it.
pub fn trim(parent: &Path, budget: u64, grace: Duration) {
    let _lock = lock(parent);
    let age = |entry: &Path| {
        let used = fs::metadata(entry.join(MANIFEST)).or_else(|_| fs::metadata(entry));
        used.and_then(|used| used.modified())
            .ok()
            .and_then(|time| time.elapsed().ok())
            .unwrap_or_default()
    };
    let entries = fs::read_dir(parent).into_iter().flatten().flatten();
    let mut entries: Vec<_> = entries.map(|entry| (age(&entry.path()), entry.path())).collect();
    entries.sort();
    let mut total = 0;
    for (age, entry) in entries {
        total += size(&entry);
        // One with no manifest is being filled, unless it is so old that its process must be gone.
        let is_evicted = if entry.join(MANIFEST).exists() {
            total > budget && age >= grace
        } else {
            age > Duration::from_secs(24 * 3600)
        };
        if is_evicted {
            remove(&entry);
        }
    }
}

fn size(path: &Path) -> u64 {
    match path.symlink_metadata() {
        Ok(found) if found.is_dir() => fs::read_dir(path)
            .into_iter()
            .flatten()
            .flatten()
            .map(|inner| size(&inner.path()))
            .sum(),
        found => found.map_or(0, |found| found.len()),
    }
}

fn listing(entry: &Path) -> io::Result<String> {
    let mut files = fs::read_dir(entry)?.collect::<io::Result<Vec<_>>>()?;
    files.sort_by_key(fs::DirEntry::file_name);
    let mut listing = String::from("files\n");
    for file in files.iter().filter(|file| file.file_name() != MANIFEST) {
        // On Windows, what a folder says of a file with several links may be stale.
        let found = file.path().symlink_metadata()?;
        _ = writeln!(
            listing,
            "{:?} {} {:?} {:?}",
            file.file_name(),
            found.len(),
            found.modified()?,
            found.permissions()
        );
    }
    Ok(listing)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn add(entry: &Path, bytes: &[u8]) {
        let filled = begin(entry).unwrap();
        fs::write(filled.path().join("file"), bytes).unwrap();
        assert!(!is_intact(filled.path()));
        publish(filled, entry).unwrap();
    }

    #[test]
    fn damage_is_noticed_and_the_entry_can_be_made_again() {
        let cache = tempfile::tempdir().unwrap();
        let entry = cache.path().join("programs/key");
        let harms: [fn(&Path) -> io::Result<()>; 4] = [
            |entry| fs::write(entry.join("file"), "cut"),
            |entry| fs::remove_file(entry.join("file")),
            |entry| fs::write(entry.join(MANIFEST), ""),
            |entry| fs::remove_dir_all(entry).and_then(|()| fs::write(entry, "")),
        ];
        for harm in harms {
            add(&entry, b"whole");
            assert!(is_intact(&entry));
            harm(&entry).unwrap();
            assert!(!is_intact(&entry));
        }
    }

    #[test]
    fn of_two_processes_the_first_wins() {
        let cache = tempfile::tempdir().unwrap();
        let entry = cache.path().join("programs/key");
        add(&entry, b"first");
        add(&entry, b"second");
        assert_eq!(fs::read(entry.join("file")).unwrap(), b"first");
        assert_eq!(fs::read_dir(entry.parent().unwrap()).unwrap().count(), 1);
    }

    #[test]
    fn the_least_recently_used_go_first() {
        let cache = tempfile::tempdir().unwrap();
        let parent = cache.path().join("programs");
        let entries = ["a", "b", "c"].map(|name| parent.join(name));
        for (entry, minutes) in entries.iter().zip([30, 20, 10]) {
            add(entry, &[0; 10_000]);
            let manifest = open(&entry.join(MANIFEST)).unwrap();
            manifest.set_modified(SystemTime::now() - Duration::from_secs(60 * minutes)).unwrap();
        }
        assert!(is_intact(&entries[0]));
        let unfinished = begin(&entries[0]).unwrap();
        trim(&parent, 25_000, Duration::ZERO);
        assert_eq!(entries.each_ref().map(|entry| entry.exists()), [true, false, true]);
        trim(&parent, 0, Duration::from_secs(60));
        assert_eq!(entries.each_ref().map(|entry| entry.exists()), [true, false, false]);
        assert!(unfinished.path().exists());
    }
}
