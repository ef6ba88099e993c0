//! Has cargo build the runtime, and keeps the libraries.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use serde_json::Value;

use super::{Cache, Form, digest, entry, manifest, missing_tool, source};
use crate::cli::report::Reporter;
use crate::cli::{Failure, Result, cannot};

const WORKSPACE_BYTES: u64 = 1 << 30;
const RUNTIME_BYTES: u64 = 512 << 20;

/// On the command line, these overrule the user's own settings, under which rustc might be unable
/// to link the libraries. wgpu and its like are optimised lightly: their full optimisation would take
/// longer than all the rest of the first build, and kernels do not run in them.
const PROFILE: [&str; 8] = [
    "opt-level=1",
    "package.brook-runtime.opt-level=3",
    "package.brook-kernel.opt-level=2",
    "panic='unwind'",
    "lto=false",
    "debug=false",
    "debug-assertions=false",
    "overflow-checks=false",
];

const NO_MPI: &str = "`--mpi` needs an MPI library with its `mpicc`, and libclang
hint: on Debian or Ubuntu, install libopenmpi-dev, openmpi-bin and libclang-dev";

/// The library that programs name, in a runtime's entry.
pub const LIBRARY: &str = "libbrook.rlib";
/// A file beside it, with a line for each folder that has a library of MPI.
pub const LIBRARY_FOLDERS: &str = "folders";

/// What cargo has built, and where the system's libraries for that are.
struct Built {
    libraries: Vec<PathBuf>,
    folders: String,
}

/// What became of one run of cargo.
enum Outcome {
    Built(Built),
    Failed { log: String, has_begun: bool },
}

impl Cache {
    /// The folder with the runtime's libraries, built now if need be. A folder that `is_suspect`
    /// is built afresh.
    pub(super) fn runtime(
        &self,
        form: Form,
        is_suspect: bool,
        reporter: &Reporter,
    ) -> Result<PathBuf> {
        let has_mpi = form == Form::MpiExecutable;
        let toolchain = self.tool("rustc").arg("-vV").output().map_err(missing_tool("rustc"))?;
        let toolchain = String::from_utf8_lossy(&toolchain.stdout);
        let runtime = self.root.join("runtimes").join(digest((
            &toolchain,
            source::files(),
            manifest::root(has_mpi),
        )));
        if !is_suspect && entry::is_intact(&runtime) {
            return Ok(runtime);
        }
        let _lock = self.lock(reporter)?;
        if !is_suspect && entry::is_intact(&runtime) {
            return Ok(runtime);
        }

        let workspace = self.root.join("workspaces").join(digest(&toolchain));
        entry::trim(&self.root.join("workspaces"), WORKSPACE_BYTES, Duration::ZERO);
        if runtime.exists() {
            // The two share their files, and so their damage.
            reporter.note("the cached runtime is damaged");
            entry::remove(&workspace);
            entry::remove(&runtime);
        }
        reporter.note("building the Brook runtime; this is done once, and can take a few minutes");
        let host =
            toolchain.lines().find_map(|line| line.strip_prefix("host: ")).unwrap_or("host-tuple");
        let built = self.build(&workspace, host, has_mpi, reporter)?;
        keep(&built, &runtime).map_err(cannot("write", &runtime))?;
        entry::trim(&self.root.join("runtimes"), RUNTIME_BYTES, Duration::from_secs(600));
        Ok(runtime)
    }

    /// The system lets go of the lock when its holder ends, however that happens.
    fn lock(&self, reporter: &Reporter) -> Result<File> {
        let path = self.root.join("lock");
        let file = entry::open(&path).map_err(cannot("lock", &path))?;
        if file.try_lock().is_err() {
            reporter.note("waiting for another brcc-rs to build the runtime");
            file.lock().map_err(cannot("lock", &path))?;
        }
        Ok(file)
    }

    /// Tries without the network first, since installing brcc-rs fetched the same crates.
    fn build(
        &self,
        workspace: &Path,
        host: &str,
        has_mpi: bool,
        reporter: &Reporter,
    ) -> Result<Built> {
        let (mut is_offline, mut may_be_damaged) = (true, workspace.exists());
        loop {
            entry::make_folder(workspace)
                .and_then(|()| source::unpack(workspace, has_mpi))
                .map_err(cannot("write", workspace))?;
            entry::mark_used(workspace);
            match self.run_cargo(workspace, host, is_offline, reporter)? {
                Outcome::Built(built) => return Ok(built),
                Outcome::Failed { log, .. }
                    if log.contains("custom build command for `mpi-sys") =>
                {
                    return Err(Failure::Error(format!("{NO_MPI}\n{}", log.trim_end())));
                }
                Outcome::Failed { has_begun: false, .. } if is_offline => is_offline = false,
                Outcome::Failed { log, .. } if may_be_damaged && !is_source_fault(&log) => {
                    entry::remove(workspace);
                    may_be_damaged = false;
                }
                Outcome::Failed { log, .. } => {
                    return Err(Failure::Error(format!(
                        "cargo could not build the Brook runtime:\n{}",
                        log.trim_end()
                    )));
                }
            }
        }
    }

    fn run_cargo(
        &self,
        workspace: &Path,
        host: &str,
        is_offline: bool,
        reporter: &Reporter,
    ) -> Result<Outcome> {
        let log = workspace.join("log");
        let mut cargo = self
            .tool("cargo")
            .args(["build", "--release", "--quiet", "--message-format=json-render-diagnostics"])
            .args(["--target", host, "--target-dir", "target"])
            .args(PROFILE.iter().map(|setting| format!("--config=profile.release.{setting}")))
            .args(is_offline.then_some("--offline"))
            .env("CARGO_ENCODED_RUSTFLAGS", "")
            .env("RUSTC", self.tool("rustc").get_program())
            .current_dir(workspace)
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(File::create(&log).map_err(cannot("write", &log))?)
            .spawn()
            .map_err(missing_tool("cargo"))?;
        let mut progress = Progress::new(reporter);
        let (mut libraries, mut folders) = (Vec::new(), String::new());
        for line in cargo
            .stdout
            .take()
            .into_iter()
            .flat_map(|stdout| BufReader::new(stdout).lines().map_while(|line| line.ok()))
        {
            let message: Value = serde_json::from_str(&line).unwrap_or_default();
            if message["reason"] == "compiler-artifact"
                && message["target"]["kind"][0] != "custom-build"
            {
                progress.advance(message["target"]["name"].as_str().unwrap_or_default());
                let files = message["filenames"].as_array().into_iter().flatten();
                libraries.extend(files.filter_map(Value::as_str).map(PathBuf::from));
            }
            let linked =
                message["linked_paths"].as_array().into_iter().flatten().filter_map(Value::as_str);
            let linked = linked.map(|path| path.trim_start_matches("native="));
            folders.extend(
                linked
                    .filter(|it| !Path::new(it).starts_with(workspace))
                    .map(|it| format!("{it}\n")),
            );
        }
        progress.bar.finish_and_clear();
        Ok(match cargo.wait().map_err(missing_tool("cargo"))?.success() {
            true => Outcome::Built(Built { libraries, folders }),
            false => Outcome::Failed {
                log: fs::read_to_string(&log).unwrap_or_default(),
                has_begun: !libraries.is_empty(),
            },
        })
    }
}

/// Whether cargo's `log` blames the source, the toolchain or the network: a fresh start mends none.
fn is_source_fault(log: &str) -> bool {
    let signs = [
        "--> runtime",
        "--> kernel",
        "requires rustc",
        "failed to download",
        "failed to get",
        "signal: ",
    ];
    signs.iter().any(|sign| log.contains(sign)) && !super::program::reports_damaged_library(log)
}

/// Makes an entry of the libraries, which a later build in the workspace will not disturb.
fn keep(Built { libraries, folders }: &Built, runtime: &Path) -> std::io::Result<()> {
    let filled = entry::begin(runtime)?;
    fs::write(filled.path().join(LIBRARY_FOLDERS), folders)?;
    for library in libraries {
        let name = library.file_name().unwrap_or_default().to_string_lossy();
        if name.ends_with(".rmeta") {
            continue;
        }
        let copy = filled.path().join(if name.starts_with("libbrook-") { LIBRARY } else { &name });
        fs::hard_link(library, &copy).or_else(|_| fs::copy(library, &copy).map(drop))?;
    }
    entry::publish(filled, runtime)
}

/// A spinner in a terminal, and elsewhere a line now and then.
struct Progress<'a> {
    reporter: &'a Reporter,
    bar: ProgressBar,
    last_line: Instant,
}

impl<'a> Progress<'a> {
    fn new(reporter: &'a Reporter) -> Self {
        let bar = if reporter.is_interactive() {
            ProgressBar::new_spinner()
        } else {
            ProgressBar::hidden()
        };
        let style =
            ProgressStyle::with_template("{spinner} {elapsed_precise}  {pos} crates built  {msg}");
        bar.set_style(style.expect("the template is valid"));
        bar.enable_steady_tick(Duration::from_millis(120));
        Self { reporter, bar, last_line: Instant::now() }
    }

    fn advance(&mut self, name: &str) {
        self.bar.inc(1);
        self.bar.set_message(name.to_owned());
        if !self.reporter.is_interactive() && self.last_line.elapsed() > Duration::from_secs(10) {
            self.reporter.note(&format!("{} crates built, the last {name}", self.bar.position()));
            self.last_line = Instant::now();
        }
    }
}
