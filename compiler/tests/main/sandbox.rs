//! A scratch folder in which to run `brcc-rs`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

pub struct Sandbox(TempDir);

/// What a command left behind.
#[derive(Debug)]
pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    /// A folder with these files. Its name has a space and an accent, as users' folders do.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let sandbox = Self(TempDir::with_prefix("brcc tést ").unwrap());
        files.iter().for_each(|(name, text)| sandbox.write(name, text));
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// All tests share one cache, so the runtime is built once.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let cache = std::env::var_os("BRCC_CACHE").unwrap_or(env!("CARGO_TARGET_TMPDIR").into());
        let mut command = Command::new(env!("CARGO_BIN_EXE_brcc-rs"));
        command
            .args(arguments)
            .current_dir(&self.0)
            .env("BRCC_CACHE", cache)
            .env("BRT_RUNTIME", "cpu")
            // A user's settings for cargo must not reach the runtime that the command builds.
            .env("CARGO_PROFILE_RELEASE_PANIC", "abort")
            .env("CARGO_PROFILE_RELEASE_LTO", "true")
            .env("CARGO_BUILD_RUSTFLAGS", "-Cpanic=abort");
        command
    }

    /// Runs `brcc-rs` with the words of `line`.
    pub fn brcc(&self, line: &str) -> Outcome {
        Outcome::of(&mut self.command(&line.split_whitespace().collect::<Vec<_>>()))
    }
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap().replace("\r\n", "\n");
        Self {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    /// Asserts status 0, and gives the standard output.
    #[track_caller]
    pub fn success(self) -> String {
        assert_eq!(self.status, Some(0), "{}{}", self.stdout, self.stderr);
        self.stdout
    }

    /// Asserts the status, and that standard error has `words`.
    #[track_caller]
    pub fn fails(&self, status: i32, words: &str) {
        assert_eq!(self.status, Some(status), "{}", self.stderr);
        assert!(self.stderr.contains(words), "no `{words}` in:\n{}", self.stderr);
    }
}

/// A path in the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}
