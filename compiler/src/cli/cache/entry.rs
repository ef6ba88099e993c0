//! Folders of the cache that never change once they are there.
//!
//! An entry is filled under a temporary name, sealed with a list of its files' sizes and times,
//! and renamed into place. So a process that is killed leaves no entry, and damage breaks the seal.

use std::fmt::Write;
use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::time::{Duration, SystemTime};

use tempfile::TempDir;

/// Holds the list; its own time is that of the entry's last use.
const SEAL: &str = "seal";

/// Whether the entry is there and unharmed. If so, it counts as used now.
pub fn is_sound(entry: &Path) -> bool {
    let seal = fs::read_to_string(entry.join(SEAL));
    let is_sound = seal.is_ok_and(|seal| listing(entry).is_ok_and(|listing| listing == seal));
    if is_sound {
        mark_used(entry);
    }
    is_sound
}

/// Failing to do this only makes the entry the first to go.
pub fn mark_used(entry: &Path) {
    let seal = File::options().append(true).create(true).open(entry.join(SEAL));
    _ = seal.and_then(|seal| seal.set_modified(SystemTime::now()));
}

/// An empty folder in which to fill `entry`.
pub fn begin(entry: &Path) -> io::Result<TempDir> {
    let shelf = entry.parent().unwrap_or(entry);
    make_folder(shelf)?;
    tempfile::tempdir_in(shelf)
}

/// Makes `folder`, even if damage has left a file in its place.
pub fn make_folder(folder: &Path) -> io::Result<()> {
    folder.ancestors().take(2).filter(|path| path.is_file()).try_for_each(fs::remove_file)?;
    fs::create_dir_all(folder)
}

/// Makes `filled` the entry, unless another process has just done the same.
pub fn publish(filled: TempDir, entry: &Path) -> io::Result<()> {
    for file in fs::read_dir(&filled)? {
        File::options().append(true).open(file?.path())?.sync_all()?;
    }
    fs::write(filled.path().join(SEAL), listing(filled.path())?)?;
    if entry.exists() && !is_sound(entry) {
        remove(entry);
    }
    fs::rename(&filled, entry).or_else(|error| if is_sound(entry) { Ok(()) } else { Err(error) })
}

/// What is left of an entry that could not be removed has a broken seal.
pub fn remove(entry: &Path) {
    _ = fs::remove_dir_all(entry).or_else(|_| fs::remove_file(entry));
}

/// Removes the entries on `shelf` that were used longest ago, until the rest fit in `budget` bytes.
/// One that was used within `grace` stays, as another process may be about to need it.
pub fn trim(shelf: &Path, budget: u64, grace: Duration) {
    let age = |entry: &Path| {
        let used = fs::metadata(entry.join(SEAL)).or_else(|_| fs::metadata(entry));
        used.and_then(|used| used.modified())
            .ok()
            .and_then(|time| time.elapsed().ok())
            .unwrap_or_default()
    };
    let entries = fs::read_dir(shelf).into_iter().flatten().flatten();
    let mut entries: Vec<_> = entries.map(|entry| (age(&entry.path()), entry.path())).collect();
    entries.sort();
    let mut total = 0;
    for (age, entry) in entries {
        total += size(&entry);
        // An unsealed one is being filled, unless it is so old that its process must be gone.
        let is_sealed = entry.join(SEAL).exists();
        if if is_sealed {
            total > budget && age >= grace
        } else {
            age > Duration::from_secs(24 * 3600)
        } {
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
    for file in files.iter().filter(|file| file.file_name() != SEAL) {
        let found = file.metadata()?;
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
        assert!(!is_sound(filled.path()));
        publish(filled, entry).unwrap();
    }

    #[test]
    fn damage_breaks_the_seal_and_the_entry_can_be_made_again() {
        let shelf = tempfile::tempdir().unwrap();
        let entry = shelf.path().join("key");
        let harms: [fn(&Path) -> io::Result<()>; 4] = [
            |entry| fs::write(entry.join("file"), "cut"),
            |entry| fs::remove_file(entry.join("file")),
            |entry| fs::write(entry.join(SEAL), ""),
            |entry| fs::remove_dir_all(entry).and_then(|()| fs::write(entry, "")),
        ];
        for harm in harms {
            add(&entry, b"whole");
            assert!(is_sound(&entry));
            harm(&entry).unwrap();
            assert!(!is_sound(&entry));
        }
    }

    #[test]
    fn of_two_processes_the_first_wins() {
        let shelf = tempfile::tempdir().unwrap();
        let entry = shelf.path().join("key");
        add(&entry, b"first");
        add(&entry, b"second");
        assert_eq!(fs::read(entry.join("file")).unwrap(), b"first");
        assert_eq!(fs::read_dir(&shelf).unwrap().count(), 1);
    }

    #[test]
    fn the_least_recently_used_go_first() {
        let shelf = tempfile::tempdir().unwrap();
        let entries = ["a", "b", "c"].map(|name| shelf.path().join(name));
        for (entry, minutes) in entries.iter().zip([30, 20, 10]) {
            add(entry, &[0; 10_000]);
            let seal = File::options().append(true).open(entry.join(SEAL)).unwrap();
            seal.set_modified(SystemTime::now() - Duration::from_secs(60 * minutes)).unwrap();
        }
        assert!(is_sound(&entries[0]));
        let unfinished = begin(&entries[0]).unwrap();
        trim(shelf.path(), 25_000, Duration::ZERO);
        assert_eq!(entries.each_ref().map(|entry| entry.exists()), [true, false, true]);
        trim(shelf.path(), 0, Duration::from_secs(60));
        assert_eq!(entries.each_ref().map(|entry| entry.exists()), [true, false, false]);
        assert!(unfinished.path().exists());
    }
}
