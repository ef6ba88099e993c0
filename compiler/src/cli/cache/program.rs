//! Has rustc make an executable or a library of a translated program.

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::runtime::{LIBRARY, LIBRARY_FOLDERS};
use super::{Cache, digest, entry, missing_tool, source};
use crate::cli::report::Reporter;
use crate::cli::{Failure, Result, cannot};

const PROGRAM_BYTES: u64 = 512 << 20;

/// The user's own code to link in.
#[derive(Default, Hash)]
pub struct Linking {
    arguments: Vec<OsString>,
    /// A digest of each file, so that a change in one makes a new program.
    contents: Vec<String>,
}

/// What a program is built as.
#[derive(Clone, Copy, Hash, PartialEq)]
pub enum Form {
    /// With native kernels, and a runtime of its own.
    Executable,
    /// The same, with a runtime that has MPI.
    MpiExecutable,
    /// For this command to load, and to lend its runtime to.
    Library,
    /// The runtime with its C interface, as a static and a shared library.
    Runtime,
}

impl Form {
    fn file_in(self, entry: &Path) -> PathBuf {
        use std::env::consts::{DLL_EXTENSION, EXE_EXTENSION};
        match self {
            Form::Executable | Form::MpiExecutable => {
                entry.join("program").with_extension(EXE_EXTENSION)
            }
            Form::Library => entry.join("program").with_extension(DLL_EXTENSION),
            Form::Runtime => entry.join("libprogram.a"),
        }
    }
}

/// A fault in what the user asked to link.
pub enum LinkError {
    Undefined(BTreeSet<String>),
    /// The linker's own words.
    Other(String),
}

impl Linking {
    pub fn new(objects: &[PathBuf], libraries: &[String], folders: &[PathBuf]) -> Result<Self> {
        let mut linking = Self { arguments: Vec::new(), contents: Vec::new() };
        let mut add = |prefix: &str, value: &OsStr| {
            linking.arguments.push([prefix.as_ref(), value].into_iter().collect());
        };
        let absolute = |path: &Path| std::path::absolute(path).map_err(cannot("find", path));
        for object in objects {
            linking.contents.push(digest(fs::read(object).map_err(cannot("read", object))?));
            add("-Clink-arg=", absolute(object)?.as_os_str());
        }
        for folder in folders {
            add("-Lnative=", absolute(folder)?.as_os_str());
            if cfg!(unix) {
                // So that a shared library is found when the program runs, too.
                // Apple's linker takes the folder only as a word of its own (`man ld`).
                for word in ["-rpath".as_ref(), absolute(folder)?.as_os_str()] {
                    add("-Clink-arg=-Xlinker", "".as_ref());
                    add("-Clink-arg=", word);
                }
            }
            let archives =
                libraries.iter().flat_map(|name| [format!("lib{name}.a"), format!("{name}.lib")]);
            linking
                .contents
                .extend(archives.map(|archive| digest(fs::read(folder.join(archive)).ok())));
        }
        // As linker arguments they come after the objects, which may need them.
        for name in libraries
            .iter()
            .map(String::as_str)
            .chain(["m", "c"].into_iter().filter(|_| cfg!(unix) && !objects.is_empty()))
        {
            add(if cfg!(unix) { "-Clink-arg=-l" } else { "-l" }, name.as_ref());
        }
        Ok(linking)
    }

    /// Puts objects before the rest, and has the C++ compiler that made them link them.
    pub fn add_cpp(&mut self, objects: &[PathBuf], compiler: &OsStr, flags: &[&str]) {
        let option = |prefix: &str, value: &OsStr| OsString::from_iter([prefix.as_ref(), value]);
        let words = objects.iter().map(|it| it.as_os_str()).chain(flags.iter().map(OsStr::new));
        self.arguments.splice(..0, words.map(|word| option("-Clink-arg=", word)));
        self.arguments.extend([option("-Clinker=", compiler), "-Cdefault-linker-libraries".into()]);
    }
}

impl Cache {
    /// The program that was built under `key`, if it is still there.
    pub fn program(&self, key: &str, form: Form) -> Option<PathBuf> {
        let entry = self.root.join("programs").join(key);
        entry::is_intact(&entry).then(|| form.file_in(&entry))
    }

    /// Builds `rust` and keeps the program under `key`.
    pub fn build_program(
        &self,
        key: &str,
        (rust, form): (&str, Form),
        linking: &Linking,
        reporter: &Reporter,
    ) -> Result<std::result::Result<PathBuf, LinkError>> {
        let entry = self.root.join("programs").join(key);
        let runtime =
            (form != Form::Library).then(|| self.runtime(form, false, reporter)).transpose()?;
        let filled = entry::begin(&entry).map_err(cannot("write", &entry))?;
        fs::write(filled.path().join("program.rs"), rust).map_err(cannot("write", &entry))?;
        let complaints = match runtime {
            Some(runtime) => self.link_with(&runtime, filled.path(), (form, linking), reporter)?,
            None => self.link_library(filled.path())?,
        };
        match complaints {
            None => entry::publish(filled, &entry).map_err(cannot("write", &entry))?,
            Some(log) if log.contains("linking with") || log.contains("linker `") => {
                return Ok(Err(link_error(&log)));
            }
            Some(log) => return Err(self.internal_error(rust, &log)),
        }
        entry::trim(&self.root.join("programs"), PROGRAM_BYTES, Duration::from_secs(60));
        Ok(Ok(form.file_in(&entry)))
    }

    /// This gives what rustc said if it failed, as do the next two.
    fn link_with(
        &self,
        runtime: &Path,
        folder: &Path,
        (form, linking): (Form, &Linking),
        reporter: &Reporter,
    ) -> Result<Option<String>> {
        let link = |runtime: &Path| {
            let option = |prefix: &str, path: &Path| {
                OsString::from_iter([prefix.as_ref(), path.as_os_str()])
            };
            let mut own = vec![
                "program.rs".into(),
                option("--extern=brook=", &runtime.join(LIBRARY)),
                option("-Ldependency=", runtime),
            ];
            for folder in
                fs::read_to_string(runtime.join(LIBRARY_FOLDERS)).unwrap_or_default().lines()
            {
                own.extend(
                    [format!("-Lnative={folder}"), format!("-Clink-arg=-Wl,-rpath,{folder}")]
                        .map(OsString::from),
                );
            }
            let mut libraries = vec!["--crate-type=staticlib,cdylib"];
            libraries.extend(
                cfg!(target_vendor = "apple")
                    .then_some("-Clink-arg=-Wl,-install_name,@rpath/libbrook.dylib"),
            );
            let libraries = libraries.into_iter().filter(|_| form == Form::Runtime).map(OsStr::new);
            self.run_rustc(
                folder,
                own.iter().chain(&linking.arguments).map(OsString::as_os_str).chain(libraries),
            )
        };
        match link(runtime)? {
            Some(log) if reports_damaged_library(&log) => {
                link(&self.runtime(form, true, reporter)?)
            }
            complaints => Ok(complaints),
        }
    }

    fn link_library(&self, folder: &Path) -> Result<Option<String>> {
        let root = source::unpack_standalone(folder).map_err(cannot("write", folder))?;
        let output = Form::Library.file_in(Path::new("")).display().to_string();
        let mut arguments = vec![root, "--crate-type=cdylib", "--cfg=standalone", "-o", &output];
        arguments.extend(cfg!(feature = "gpu").then_some("--cfg=feature=\"gpu\""));
        // An ELF library may otherwise leave a function undefined until it is called.
        let is_elf = cfg!(all(unix, not(target_vendor = "apple")));
        arguments.extend(is_elf.then_some("-Clink-arg=-Wl,-z,defs"));
        let complaints = self.run_rustc(folder, arguments)?;
        entry::remove(&folder.join("raw"));
        Ok(complaints)
    }

    fn run_rustc(
        &self,
        folder: &Path,
        arguments: impl IntoIterator<Item: AsRef<OsStr>>,
    ) -> Result<Option<String>> {
        let output = self
            .tool("rustc")
            .current_dir(folder)
            .args(["--edition=2024", "--cap-lints=allow", "-Copt-level=3", "-Cstrip=symbols"])
            .args(arguments)
            .output()
            .map_err(missing_tool("rustc"))?;
        Ok((!output.status.success())
            .then(|| format!("{}{}", String::from_utf8_lossy(&output.stderr), output.status)))
    }

    fn internal_error(&self, rust: &str, log: &str) -> Failure {
        let path = self.root.join("last-failure.txt");
        let details = match fs::write(&path, format!("{log}\n\n{rust}")) {
            Ok(()) => format!("please report it with `{}`", path.display()),
            Err(_) => log.to_owned(),
        };
        Failure::Error(format!(
            "rustc failed on the translated program, which is a fault of brcc-rs; {details}"
        ))
    }
}

/// Whether rustc's `log` says that a library is missing, unreadable or out of step with another.
pub fn reports_damaged_library(log: &str) -> bool {
    ["[E0460]", "[E0463]", "[E0514]", "[E0786]"].iter().any(|code| log.contains(code))
}

/// The function that a line of the linker's says is defined nowhere.
fn undefined_name(line: &str) -> Option<&str> {
    let after = |words| Some(line.split_once(words)?.1);
    let by_apple = || line.trim_start().strip_prefix("\"_")?.strip_suffix("\", referenced from:");
    let name = after("undefined symbol: ")
        .or_else(|| after("undefined reference to `"))
        .or_else(|| after("unresolved external symbol "))
        .or_else(by_apple)?;
    name.trim_end_matches('\'').split(" referenced in ").next()
}

fn link_error(log: &str) -> LinkError {
    let names: BTreeSet<_> = log.lines().filter_map(undefined_name).map(str::to_owned).collect();
    if !names.is_empty() {
        return LinkError::Undefined(names);
    }
    let is_about_the_command = |line: &&str| {
        line.contains("\" \"")
            || line.contains("linking with")
            || line.contains("arguments are omitted")
    };
    let lines = log
        .lines()
        .take_while(|line| !line.contains("aborting due to"))
        .filter(|line| !is_about_the_command(line));
    let lines =
        lines.map(|line| line.trim_start_matches([' ', '|', '=']).trim_start_matches("note: "));
    LinkError::Other(lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n"))
}

#[cfg(test)]
#[test]
fn each_linker_names_what_is_undefined() {
    let lines = [
        "rust-lld: error: undefined symbol: lost",
        "ld: a.o:(.text+0x5): undefined reference to `lost'",
        "a.o : error LNK2019: unresolved external symbol lost referenced in function main",
        "            \"_lost\", referenced from:",
    ];
    assert_eq!(lines.map(undefined_name), [Some("lost"); 4]);
}
