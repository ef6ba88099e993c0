//! `brcc-rs sdk`: a folder that stands in for the SDKs of BrookGPU and of Brook+.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX, EXE_SUFFIX};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use super::{FILES, files_in};
use crate::cli::cache::{Cache, Form, Linking, key};
use crate::cli::executable::explain;
use crate::cli::output::{Output, write_all};
use crate::cli::report::Reporter;
use crate::cli::{Result, cannot};

/// BrookGPU's Makefiles link these too.
const EMPTY_LIBRARIES: [&str; 6] = ["cpu", "gpu", "ogl", "gles", "GLEE", "dx9"];
const EMPTY_ARCHIVE: &str = "!<arch>\n";

pub fn write_sdk(root: &Path, reporter: &Reporter) -> Result {
    let archive = runtime_archive(reporter)?;
    write_all(&text_files(root), [])?;
    let own = env::current_exe().map_err(cannot("find", Path::new("brcc-rs")))?;
    let shared = archive.with_file_name(format!("{DLL_PREFIX}program{DLL_SUFFIX}"));
    // With only the static library in `bin`, a BrookGPU program needs no search path to run.
    let copies: [(&Path, &[&str], &str); 3] = [
        (&own, &["bin/brcc", "sdk/bin/brcc", "sdk/bin/brcc_d"], EXE_SUFFIX),
        (&archive, &["bin/libbrook", "sdk/lib/libbrook", "sdk/lib/libbrook_d"], ".a"),
        (&shared, &["sdk/lib/libbrook", "sdk/lib/libbrook_d"], DLL_SUFFIX),
    ];
    for (original, names, suffix) in copies {
        let paths: Vec<_> = names.iter().map(|name| root.join(format!("{name}{suffix}"))).collect();
        let bytes = fs::read(original).map_err(cannot("read", original))?;
        write_all(&[Output { path: paths[0].clone(), bytes, is_executable: suffix != ".a" }], [])?;
        paths[1..]
            .iter()
            .try_for_each(|path| link(&paths[0], path).map_err(cannot("write", path)))?;
    }
    Ok(())
}

/// The static library, in the cache. The shared one lies beside it.
fn runtime_archive(reporter: &Reporter) -> Result<PathBuf> {
    let (cache, key) = (Cache::open()?, key(Form::Runtime));
    if let Some(archive) = cache.program(&key, Form::Runtime) {
        return Ok(archive);
    }
    let source = ("::brook::export_c_interface!();", Form::Runtime);
    cache
        .build_program(&key, source, &Linking::default(), reporter)?
        .map_err(|error| explain(error, |_| None))
}

fn text_files(root: &Path) -> Vec<Output> {
    let mut outputs = Vec::new();
    for file in files_in(&FILES) {
        let text = file
            .contents_utf8()
            .unwrap_or_default()
            .replace("@VERSION@", env!("CARGO_PKG_VERSION"));
        let trees = [root.to_owned(), root.join("sdk")]
            .into_iter()
            .take(1 + usize::from(file.path().starts_with("include")));
        outputs.extend(trees.map(|tree| Output::text(tree.join(file.path()), text.clone())));
    }
    // An old project's own rules may hold its owner's changes.
    outputs.retain(|it| !(it.path.ends_with("common.mk") && it.path.exists()));
    for folder in ["bin", "sdk/lib"] {
        let path = |name| root.join(folder).join(format!("lib{name}.a"));
        outputs
            .extend(EMPTY_LIBRARIES.map(|name| Output::text(path(name), EMPTY_ARCHIVE.to_owned())));
    }
    outputs
}

/// The files are large, so they share their bytes where the file system can.
fn link(original: &Path, path: &Path) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    _ = fs::remove_file(path);
    fs::hard_link(original, path).or_else(|_| fs::copy(original, path).map(drop))
}
