//! The files that the runtime reads and writes: traces, dumped shaders and cached pipelines and schedules.

use std::io::{Result, Write};
use std::path::Path;

pub(crate) use std::fs::{create_dir_all, read, remove_file, write};

/// The folder of the project's caches: `BRCC_CACHE`, or else one in the user's cache folder.
pub(crate) fn cache_folder() -> Option<std::path::PathBuf> {
    let chosen = super::variable("BRCC_CACHE").map(Into::into);
    #[cfg(feature = "gpu")]
    let chosen = chosen.or_else(|| Some(dirs::cache_dir()?.join("brcc-rs")));
    chosen
}

/// Replaces a file by renaming a draft, in a folder that is made for this user alone if it is missing.
/// Writers that meet may leave a mixture.
pub(crate) fn replace(path: &Path, parts: &[&[u8]]) -> Result<()> {
    let mut builder = std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path.parent().unwrap_or(path))?;
    let draft = path.with_extension("draft");
    let mut file = std::fs::File::create(&draft)?;
    parts.iter().try_for_each(|part| file.write_all(part))?;
    std::fs::rename(draft, path)
}
