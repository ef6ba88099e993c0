//! `brcc-rs test`: runs programs and compares what they print with their `.gold` files.

use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use super::arguments::{Host, Inputs};
use super::executable::command;
use super::report::Reporter;
use super::{Failure, Result, cannot, cpp, print};
use crate::options::Options;
use crate::source::Disk;

pub fn run(
    paths: &[PathBuf],
    timeout: u32,
    host: Host,
    options: &Options,
    reporter: &Reporter,
) -> Result {
    let mut programs = Vec::new();
    for path in paths {
        match path.metadata().map_err(cannot("read", path))?.is_dir() {
            true => find_programs(path, &mut programs)?,
            false if is_test(path) => programs.push(path.clone()),
            false => reporter.note(&format!(
                "`{}` is not a .br file with a .gold file, and is not run",
                path.display()
            )),
        }
    }
    if programs.is_empty() {
        reporter.failure(&Failure::Error("found no NAME.br with a NAME.gold beside it".into()));
    }
    let mut failed = 0;
    for program in &programs {
        let outcome =
            run_one(program, Duration::from_secs(timeout.into()), host, options, reporter);
        failed += usize::from(outcome.is_err());
        print(&match outcome {
            Ok(()) => format!("ok      {}\n", program.display()),
            Err(Failure::Reported) => {
                format!("FAILED  {}: it does not compile\n", program.display())
            }
            Err(Failure::Error(why) | Failure::Usage(why)) => {
                format!("FAILED  {}: {why}\n", program.display())
            }
        })?;
    }
    print(&format!("{} passed, {failed} failed\n", programs.len() - failed))?;
    if failed == 0 && !programs.is_empty() { Ok(()) } else { Err(Failure::Reported) }
}

fn is_test(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "br")
        && path.with_extension("gold").is_file()
}

/// Links to folders are not followed, as they may form a cycle.
fn find_programs(folder: &Path, programs: &mut Vec<PathBuf>) -> Result {
    let entries = folder.read_dir().and_then(Iterator::collect::<io::Result<Vec<_>>>);
    let mut entries = entries.map_err(cannot("read", folder))?;
    entries.sort_by_key(std::fs::DirEntry::file_name);
    for entry in entries {
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            find_programs(&entry.path(), programs)?;
        } else if is_test(&entry.path()) {
            programs.push(entry.path());
        }
    }
    Ok(())
}

fn run_one(
    program: &Path,
    timeout: Duration,
    host: Host,
    options: &Options,
    reporter: &Reporter,
) -> Result {
    let gold = program.with_extension("gold");
    let expected = std::fs::read(&gold).map_err(cannot("read", &gold))?;
    // Kernels may have their C++ host in a file of the same name.
    let beside = Some(program.with_extension("cpp"))
        .filter(|it| host == Host::Cpp && cpp::is_hand_written(it));
    let inputs = Inputs {
        files: [program.to_owned()].into_iter().chain(beside).collect(),
        host,
        ..Inputs::default()
    };
    let mut command = command(&inputs, &Disk, options, reporter)?;
    let folder = program.parent().filter(|folder| !folder.as_os_str().is_empty());
    let ran = capture(command.current_dir(folder.unwrap_or(Path::new("."))), timeout);
    let Some((status, printed)) = ran.map_err(cannot("run", program))? else {
        return Err(Failure::Error(format!("it ran for more than {} s", timeout.as_secs())));
    };
    let [expected, printed] = [expected, printed].map(|bytes| crate::source::decode(&bytes));
    let ending = (!status.success()).then(|| format!("it ended with {status}"));
    let faults: Vec<_> = ending.into_iter().chain(first_difference(&expected, &printed)).collect();
    if faults.is_empty() { Ok(()) } else { Err(Failure::Error(faults.join("; "))) }
}

/// The status and standard output of `command`, or nothing if it had to be stopped.
fn capture(command: &mut Command, timeout: Duration) -> io::Result<Option<(ExitStatus, Vec<u8>)>> {
    let mut output = tempfile::tempfile()?;
    let mut child = command.stdin(Stdio::null()).stdout(output.try_clone()?).spawn()?;
    let start = Instant::now();
    while child.try_wait()?.is_none() {
        if start.elapsed() > timeout {
            child.kill()?;
            return child.wait().map(|_| None);
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    let mut printed = Vec::new();
    output.rewind()?;
    output.read_to_end(&mut printed)?;
    Ok(Some((child.wait()?, printed)))
}

fn first_difference(expected: &str, printed: &str) -> Option<String> {
    let mut printed = printed.split_ascii_whitespace();
    for (number, line) in (1..).zip(expected.lines()) {
        for word in line.split_ascii_whitespace() {
            let actual = match printed.next() {
                Some(actual) if actual == word => continue,
                Some(actual) => format!("the program printed `{actual}`"),
                None => "the output has ended".to_owned(),
            };
            return Some(format!("line {number} of the gold has `{word}`, but {actual}"));
        }
    }
    printed.next().map(|extra| format!("the program printed `{extra}` after the gold's last word"))
}

#[cfg(test)]
#[test]
fn only_words_are_compared() {
    assert_eq!(first_difference("1 2\n3\n", " 1\t2 3"), None);
    let differences = [
        ("1 2 4", "line 2 of the gold has `3`, but the program printed `4`"),
        ("1", "line 1 of the gold has `2`, but the output has ended"),
        ("1 2 3 4", "the program printed `4` after the gold's last word"),
    ];
    for (printed, difference) in differences {
        assert_eq!(first_difference("1 2\n3\n", printed).unwrap(), difference);
    }
}
