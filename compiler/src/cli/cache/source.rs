//! The runtime's source, of which this binary carries a copy.

use std::borrow::Cow;
use std::path::Path;
use std::sync::LazyLock;
use std::{fs, io};

use include_dir::{Dir, DirEntry};

use super::manifest;

/// A path in the workspace that builds the runtime, and what to put there.
type File = (String, Cow<'static, [u8]>);

/// They are in the order of their paths.
pub fn files() -> &'static [File] {
    static FILES: LazyLock<Vec<File>> = LazyLock::new(|| {
        let lock = include_bytes!(concat!(env!("OUT_DIR"), "/workspace.lock"));
        let written = [
            ("Cargo.lock", lock.into()),
            ("kernel/Cargo.toml", manifest::standalone(brook_kernel::source::MANIFEST).into()),
            ("lib.rs", Vec::new()),
            ("runtime/Cargo.toml", manifest::standalone(brook::raw::source::MANIFEST).into()),
        ];
        let mut files: Vec<File> =
            written.map(|(name, text)| (name.to_owned(), text.into())).into();
        collect(&brook::raw::source::FILES, "runtime/src", &mut files);
        collect(&brook_kernel::source::FILES, "kernel/src", &mut files);
        files.sort();
        files
    });
    &FILES
}

fn collect(folder: &Dir<'static>, root: &str, files: &mut Vec<File>) {
    for entry in folder.entries() {
        match entry {
            DirEntry::Dir(inner) => collect(inner, root, files),
            DirEntry::File(file) => {
                files.push((format!("{root}/{}", file.path().display()), file.contents().into()))
            }
        }
    }
}

/// Makes `workspace` hold this source. What is right already stays untouched, so cargo keeps
/// its build of it.
pub fn unpack(workspace: &Path, has_mpi: bool) -> io::Result<()> {
    fs::write(workspace.join("Cargo.toml"), manifest::root(has_mpi))?;
    let is_current =
        |(name, bytes): &File| fs::read(workspace.join(name)).is_ok_and(|old| old == **bytes);
    fn top((name, _): &File) -> &str {
        name.split('/').next().unwrap_or(name)
    }
    for part in
        files().chunk_by(|a, b| top(a) == top(b)).filter(|part| !part.iter().all(is_current))
    {
        super::entry::remove(&workspace.join(top(&part[0])));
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
        ("kernel/src/ir/layout.rs", "layout.rs"),
        ("runtime/src/interface/table.rs", "raw/table.rs"),
        ("runtime/src/raw/host/", "raw/host/"),
    ];
    fs::create_dir_all(folder.join("raw/host"))?;
    for ((name, bytes), (from, to)) in files().iter().flat_map(|file| places.map(|it| (file, it))) {
        if let Some(rest) = name.strip_prefix(from) {
            fs::write(folder.join(format!("{to}{rest}")), bytes)?;
        }
    }
    fs::write(folder.join(ROOT), brook::raw::source::STANDALONE)?;
    Ok(ROOT)
}
