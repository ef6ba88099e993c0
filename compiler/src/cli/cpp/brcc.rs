//! The old compilers' command line, which this program takes when it is called `brcc`.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use super::is_hand_written;
use crate::cli::arguments::definition;
use crate::cli::output::{Output, write_all};
use crate::cli::report::Reporter;
use crate::cli::{Failure, Result};
use crate::emit::cpp::{Code, MARK, options_for};
use crate::options::Options;
use crate::pipeline::analyze;
use crate::source::Disk;

const USAGE: &str = "usage: brcc [-o PREFIX] [-D NAME[=VALUE]] [-I DIR] FILE.br";
/// They chose among back ends, checks and reports that no longer exist.
const IGNORED: &str = "krANStycxslvafn";

pub fn is_called_brcc() -> bool {
    let called = env::args_os().next().map(PathBuf::from).unwrap_or_default();
    called.file_stem().is_some_and(|name| name == "brcc" || name == "brcc_d")
}

#[derive(Default)]
struct Request {
    files: Vec<PathBuf>,
    prefix: Option<PathBuf>,
    options: Options,
}

impl Request {
    fn parse(words: impl Iterator<Item = OsString>) -> Result<Request> {
        let (mut request, mut words) = (Request::default(), words.peekable());
        let misuse = |fault: String| Failure::Usage(format!("{fault}\n{USAGE}"));
        while let Some(word) = words.next() {
            let Some(flag) = word.to_str().and_then(|it| it.strip_prefix('-')) else {
                request.files.push(word.into());
                continue;
            };
            let (letter, attached) = flag.split_at_checked(1).unwrap_or_default();
            let choices: &[&str] = match flag {
                "a" => &["default", "x800", "6800"],
                "f" => &["default", "cgc", "fxc"],
                "n" => &["l"],
                _ => &[],
            };
            words.next_if(|next| choices.iter().any(|it| next == it));
            let mut value = || match attached {
                "" => words.next().ok_or_else(|| misuse(format!("`-{letter}` needs a value"))),
                attached => Ok(attached.into()),
            };
            match letter {
                "o" => request.prefix = Some(value()?.into()),
                "I" => request.options.include_dirs.push(value()?.into()),
                "D" => {
                    let defined = definition(&value()?.to_string_lossy());
                    request
                        .options
                        .defines
                        .push(defined.map_err(|fault| misuse(format!("`-D`: {fault}")))?);
                }
                "p" | "w" => _ = value()?,
                _ if !flag.is_empty() && flag.chars().all(|it| IGNORED.contains(it)) => {}
                _ => return Err(misuse(format!("there is no option `-{flag}`"))),
            }
        }
        if request.files.len() == 1 {
            Ok(request)
        } else {
            Err(misuse("it takes one file".to_owned()))
        }
    }
}

/// Writes `PREFIX.cpp` and `PREFIX.h`, or of a `.brh` file `PREFIX.hpp`.
pub fn brcc(reporter: &Reporter) -> Result {
    let Request { files, prefix, options } = Request::parse(env::args_os().skip(1))?;
    let (path, options) = (&files[0], options_for(&files[0], &options));
    let prefix = prefix.unwrap_or_else(|| path.with_extension(""));
    let mut analysis = analyze(&files, &Disk, &options);
    analysis.link();
    reporter.diagnostics(&analysis)?;
    let cpp = analysis.cpp(path, &options).ok_or(Failure::Reported)?;
    let file = |suffix: &str, bytes| Output {
        path: with_suffix(&prefix, suffix),
        bytes,
        is_executable: false,
    };
    let mut outputs = match path.extension().is_some_and(|it| it == "brh") {
        true => vec![file(".hpp", cpp.prototypes())],
        false => vec![file(".cpp", cpp.source(Code::Carried))],
    };
    if is_hand_written(&outputs[0].path) {
        let path = outputs[0].path.display();
        return Err(Failure::Error(format!(
            "`{path}` was not generated, and would be overwritten; choose another prefix with `-o`"
        )));
    }
    // BrookGPU wrote no header, so its users may have their own of that name. Brook+ wrote two.
    if outputs[0].path.extension().is_some_and(|it| it == "cpp") {
        let headers = [file(".h", cpp.header()), file("_gpu.h", MARK.into())];
        outputs.extend(headers.into_iter().filter(|it| !is_hand_written(&it.path)));
    }
    let read = analysis.inputs().into_iter().filter(|it| is_hand_written(it));
    write_all(&outputs, read)
}

fn with_suffix(prefix: &Path, suffix: &str) -> PathBuf {
    OsString::from_iter([prefix.as_os_str(), OsStr::new(suffix)]).into()
}

#[cfg(test)]
#[test]
fn the_old_flags_are_taken() {
    let parse = |line: &str| Request::parse(line.split(' ').map(OsString::from));
    let request =
        parse("-k -p cpu -pgles -pp -w 3 -a x800 -f -n l -ry -DN=2 -D M -obuilt/k -a k.br")
            .unwrap();
    assert_eq!((request.files, request.prefix), (vec!["k.br".into()], Some("built/k".into())));
    assert_eq!(
        request.options.defines,
        [("N", "2"), ("M", "1")].map(|(a, b)| (a.into(), b.into()))
    );
    assert!(["-q k.br", "k.br -o", "a.br b.br", "-"].iter().all(|line| parse(line).is_err()));
}
