//! The files that source from anywhere may read.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::limits::MAX_FILE_BYTES;
use crate::source::{Disk, Files, too_large};

/// One text, and the plain files inside some folders.
pub struct Confined<'a> {
    pub name: &'a Path,
    pub text: &'a str,
    pub folders: &'a [PathBuf],
}

impl Files for Confined<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        if path == self.name {
            let fits = self.text.len() <= MAX_FILE_BYTES;
            return fits.then(|| self.text.as_bytes().to_vec()).ok_or_else(too_large);
        }
        // Whatever is wrong with a path, the error must not tell what else there is.
        let is_allowed = |file: &PathBuf| {
            let mut folders = self.folders.iter().filter_map(|folder| folder.canonicalize().ok());
            file.is_file() && folders.any(|folder| file.starts_with(folder))
        };
        Disk.read(&path.canonicalize().ok().filter(is_allowed).ok_or(ErrorKind::NotFound)?)
    }

    fn identity(&self, path: &Path) -> PathBuf {
        if path == self.name { path.to_owned() } else { Disk.identity(path) }
    }
}
