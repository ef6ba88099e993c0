//! Writes the user's output files so that a failure leaves the earlier ones as they were.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::{Failure, Result, cannot};

/// A file to write.
pub struct Output {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    #[cfg_attr(not(unix), expect(dead_code, reason = "elsewhere a file's name says so"))]
    pub is_executable: bool,
}

impl Output {
    pub fn text(path: PathBuf, text: String) -> Self {
        Self { path, bytes: text.into_bytes(), is_executable: false }
    }

    /// Writes the bytes beside the file that they will replace. A device or a pipe such as
    /// `/dev/stdout` must not be replaced, and is written to at once.
    fn stage(&self) -> io::Result<Option<(TempPath, PathBuf)>> {
        if fs::metadata(&self.path).is_ok_and(|existing| !existing.is_file()) {
            return fs::write(&self.path, &self.bytes).map(|()| None);
        }
        let target = self.path.canonicalize().or_else(|_| std::path::absolute(&self.path))?;
        let folder = target.parent().unwrap_or(&target);
        fs::create_dir_all(folder)?;
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(if self.is_executable {
            0o777
        } else {
            0o666
        }));
        let mut file = builder.prefix(".brcc-").tempfile_in(folder)?;
        file.write_all(&self.bytes)?;
        Ok(Some((file.into_temp_path(), target)))
    }
}

/// Writes all of `outputs`, none of which may be one of `inputs`.
pub fn write_all<'a>(outputs: &[Output], inputs: impl IntoIterator<Item = &'a Path>) -> Result {
    let inputs: Vec<_> = inputs.into_iter().filter_map(|input| input.canonicalize().ok()).collect();
    let mut staged = Vec::new();
    for output in outputs {
        if output.path.canonicalize().is_ok_and(|path| inputs.contains(&path)) {
            let path = output.path.display();
            return Err(Failure::Usage(format!("`{path}` is an input, and would be overwritten")));
        }
        staged.extend(output.stage().map_err(cannot("write", &output.path))?);
    }
    for (temporary, target) in staged {
        temporary.persist(&target).map_err(|failed| cannot("write", &target)(failed.error))?;
    }
    Ok(())
}
