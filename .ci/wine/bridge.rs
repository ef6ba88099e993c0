//! Stands in for `rustc.exe` and `cargo.exe` under Wine, and runs the script of its own name on Linux.
//!
//! Wine can start a Linux process but not wait for one, so the output and the status come back in files.

use std::io::Write;
use std::{env, fs, io, process, thread, time};

/// Wine's drive Z is Linux's root.
fn on_linux(text: &str) -> String {
    match text.contains("Z:") || text.contains("z:") {
        true => text.replace(r"\\?\", "").replace("Z:", "").replace("z:", "").replace('\\', "/"),
        false => text.to_owned(),
    }
}

fn main() -> io::Result<()> {
    let folder = env::temp_dir().join(format!("bridge-{}-{}", process::id(), time::UNIX_EPOCH.elapsed().unwrap().as_nanos()));
    let quoted = |text: &str| format!("'{}' ", on_linux(text).replace('\'', r"'\''"));
    let [here, tool, results] = [env::current_dir()?, env::current_exe()?.with_extension("sh"), folder.clone()]
        .map(|path| quoted(&path.to_string_lossy()));
    let arguments: String = env::args().skip(1).map(|it| quoted(&it)).collect();
    fs::create_dir_all(&folder)?;
    let script = format!("cd {results}; (cd {here}; {tool} {arguments}) > out 2> err; echo $? > ended; mv ended status");
    fs::write(folder.join("script"), script)?;
    // Wine reports a failure even where it has started the process.
    _ = process::Command::new(r"Z:\bin\sh").arg(on_linux(&folder.join("script").to_string_lossy())).spawn();
    while !folder.join("status").exists() {
        thread::sleep(time::Duration::from_millis(20));
    }
    io::stdout().write_all(&fs::read(folder.join("out"))?)?;
    io::stderr().write_all(&fs::read(folder.join("err"))?)?;
    process::exit(fs::read_to_string(folder.join("status"))?.trim().parse().unwrap_or(1))
}
