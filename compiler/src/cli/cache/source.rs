//! The runtime's source, which the build script packed into this binary.

use std::path::Path;
use std::{fs, io};

include!(concat!(env!("OUT_DIR"), "/runtime_source.rs"));

/// Makes `workspace` hold this source. What is right already stays untouched, so cargo keeps
/// its build of it.
pub fn unpack(workspace: &Path) -> io::Result<()> {
    let is_current = |(name, bytes): &(&str, &[u8])| {
        fs::read(workspace.join(name)).is_ok_and(|old| old == *bytes)
    };
    let top = |name: &'static str| name.split('/').next().unwrap_or(name);
    for part in
        FILES.chunk_by(|a, b| top(a.0) == top(b.0)).filter(|part| !part.iter().all(is_current))
    {
        super::entry::remove(&workspace.join(top(part[0].0)));
        for (name, bytes) in part {
            let path = workspace.join(name);
            fs::create_dir_all(path.parent().unwrap_or(workspace))?;
            fs::write(path, bytes)?;
        }
    }
    Ok(())
}

/// Writes what a program for `brcc-rs run` is compiled with, and gives the name of its root.
pub fn unpack_standalone(folder: &Path) -> io::Result<&'static str> {
    const ROOT: &str = "standalone.rs";
    let places = [
        ("runtime/standalone.rs", ROOT),
        ("kernel/src/ir/layout.rs", "layout.rs"),
        ("runtime/src/interface/table.rs", "raw/table.rs"),
        ("runtime/src/raw/host/", "raw/host/"),
    ];
    fs::create_dir_all(folder.join("raw/host"))?;
    for ((name, bytes), (from, to)) in FILES.iter().flat_map(|file| places.map(|it| (file, it))) {
        if let Some(rest) = name.strip_prefix(from) {
            fs::write(folder.join(format!("{to}{rest}")), bytes)?;
        }
    }
    Ok(ROOT)
}
