//! The cache that `build`, `run` and `test` share.
//!
//! ```text
//! workspaces/KEY/   the runtime's source and cargo's build of it, one for each toolchain
//! runtimes/KEY/     the finished libraries of one version of the runtime
//! programs/KEY/     one executable, or one library for the command to load
//! FOLDER.lock       held while an entry of that folder appears or goes
//! ```
//!
//! A program is one run of rustc. Only an executable needs a runtime, which cargo builds once, under
//! a lock. Runtimes and programs are [entries](entry), which appear whole or not at all.

mod entry;
mod manifest;
mod program;
mod runtime;
mod source;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use super::{Failure, Result, cannot};
pub use program::{Form, LinkError, Linking};

pub struct Cache {
    root: PathBuf,
}

impl Cache {
    /// The user's cache, made if it is new.
    pub fn open() -> Result<Self> {
        let chosen = env::var_os("BRCC_CACHE").filter(|path| !path.is_empty()).map(PathBuf::from);
        let folder = chosen.or_else(|| Some(dirs::cache_dir()?.join("brcc-rs")));
        let folder = folder
            .ok_or(Failure::Error("there is no cache folder; name one in `BRCC_CACHE`".into()))?;
        // A folder of our own, because the chosen one may be shared or hold other things.
        let root = std::path::absolute(folder.join("brcc-builds"));
        let root = root.and_then(|root| make_private(&root).map(|()| root));
        Ok(Self { root: root.map_err(cannot("use the cache folder (`BRCC_CACHE`)", &folder))? })
    }

    /// One of Rust's tools, set to run the same way from whatever folder and shell the user is in.
    fn tool(&self, name: &str) -> Command {
        let mut command = Command::new(env::var_os(name.to_uppercase()).unwrap_or(name.into()));
        for variable in ["RUSTFLAGS", "CARGO_ENCODED_RUSTFLAGS", "CARGO_INCREMENTAL"] {
            command.env_remove(variable);
        }
        command.current_dir(&self.root);
        command
    }
}

/// The name of whatever this build of the compiler makes from `inputs`.
pub fn key(inputs: impl Hash) -> String {
    let compiler =
        env::current_exe().and_then(fs::metadata).and_then(|exe| Ok((exe.len(), exe.modified()?)));
    digest((compiler.ok(), env!("CARGO_PKG_VERSION"), inputs))
}

fn digest(value: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

fn missing_tool(name: &'static str) -> impl Fn(io::Error) -> Failure {
    move |error| {
        Failure::Error(format!(
            "cannot run `{name}`: {error}\nhint: programs are built with Rust, from https://rustup.rs"
        ))
    }
}

/// What is in the cache gets run, so nobody else may have had a hand in it.
#[cfg(unix)]
fn make_private(folder: &Path) -> io::Result<()> {
    use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
    fs::DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    let (found, own_file) =
        (folder.symlink_metadata()?, tempfile::tempfile_in(folder)?.metadata()?);
    if found.uid() != own_file.uid() {
        return Err(io::Error::other("it belongs to another user"));
    }
    fs::set_permissions(folder, fs::Permissions::from_mode(0o700))
}

#[cfg(not(unix))]
fn make_private(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)
}
