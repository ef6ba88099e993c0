//! Where source bytes come from. The stages see only the trait, and so do no I/O themselves.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::limits::MAX_FILE_BYTES;

/// A supply of source files.
pub trait Files {
    /// The bytes of the file at `path`.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// A value that is the same for every path to one file.
    fn identity(&self, path: &Path) -> PathBuf {
        path.to_owned()
    }
}

/// The error for a file of more than [`MAX_FILE_BYTES`].
pub fn too_large() -> io::Error {
    let reason = format!("it is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20);
    io::Error::new(io::ErrorKind::FileTooLarge, reason)
}

/// The file system.
pub struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        std::fs::File::open(path)?.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        if bytes.len() > MAX_FILE_BYTES {
            return Err(too_large());
        }
        Ok(bytes)
    }

    fn identity(&self, path: &Path) -> PathBuf {
        path.canonicalize().unwrap_or_else(|_| path.to_owned())
    }
}

/// Files held as pairs of a path and its text.
impl<const N: usize> Files for [(&str, &str); N] {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let found = self.iter().find(|(name, _)| Path::new(name) == path);
        found.map(|(_, text)| text.as_bytes().to_vec()).ok_or(io::ErrorKind::NotFound.into())
    }
}
