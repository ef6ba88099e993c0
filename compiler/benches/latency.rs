//! How long the `brcc-rs` command takes: on large sources, on hostile ones, and to run a program.
//! It also times the loading of kernels.
//!
//! `cargo bench -p brcc-rs --bench latency` prints the median of five runs of each. On Unix,
//! every compile runs under a memory cap of 2 GB.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

const BRCC: &str = env!("CARGO_BIN_EXE_brcc-rs");

/// Kernels of 30 lines, with gathers, loops, branches and vectors, no two alike.
fn kernels(count: usize) -> String {
    let kernel = |n: usize| {
        let steps: String = (0..4)
            .map(|step| {
                format!(
                    "    float4 v{step} = lerp(a, sum, {n}.{step}f) * scale;\n    if (dot(v{step}, a) > {step}) {{\n        \
                     sum.xy += sqrt(abs(v{step}.zw));\n    }} else\n        sum = max(sum, v{step}.wzyx);\n"
                )
            })
            .collect();
        format!(
            "// Kernel {n}.\nkernel void k{n}(float scale, float4 a<>, float g[][], out float4 r<>) {{\n    \
             float2 at = indexof(r).xy;\n    float4 sum = a;\n    for (int i = 0; i < scale; i++) {{\n        \
             sum.x += g[at.y][at.x + i] * {n};\n    }}\n{steps}    r = sum;\n}}\n\n"
        )
    };
    (0..count).map(kernel).collect()
}

fn kernel(body: &str) -> String {
    format!("kernel void k(float a<>, out float r<>) {{ {body} }}\n")
}

fn doubling(first: &str, line: impl Fn(usize, usize) -> String, last: &str) -> String {
    (1..=60).fold(first.to_owned(), |text, n| text + "\n" + &line(n - 1, n)) + "\n" + last
}

/// Prints the time of `brcc-rs ARGUMENTS a.br`, where run `n` finds `source(n)` in the file.
fn time(
    folder: &Path,
    title: &str,
    arguments: &[&str],
    status: i32,
    source: impl Fn(usize) -> Vec<u8>,
) {
    let is_capped = cfg!(unix) && arguments != ["run"];
    let mut command = Command::new(if is_capped { "sh" } else { BRCC });
    if is_capped {
        command.args(["-c", "ulimit -v 2000000 && exec \"$@\"", "sh", BRCC]);
    }
    command.args(arguments).arg("a.br").current_dir(folder);
    let write = |run| std::fs::write(folder.join("a.br"), source(run)).unwrap();
    time_command(title, &mut command, status, write);
}

fn time_command(title: &str, command: &mut Command, status: i32, prepare: impl Fn(usize)) {
    command.env("BRT_RUNTIME", "cpu").stdout(Stdio::null());
    let mut seconds: [f64; 5] = std::array::from_fn(|run| {
        prepare(run);
        let start = Instant::now();
        let output = command.output().unwrap();
        assert_eq!(
            output.status.code(),
            Some(status),
            "{title}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        start.elapsed().as_secs_f64()
    });
    seconds.sort_by(f64::total_cmp);
    println!("{:8.3} s  {title}", seconds[2]);
}

/// Loads ten small kernels, and runs each on the CPU. The process does nothing else, so that the time
/// includes all that starts on first use.
fn load_and_run() {
    let kernel =
        |n| format!("kernel void k{n}(float x<>, out float r<>) {{ r = sqrt(x * x) + {n}; }}\n");
    let source: String = (0..10).map(kernel).collect();
    let module = brcc::Loader::new().load_str("a.br", source).unwrap();
    let x = brook::Context::new().unwrap().stream::<f32>(1024).unwrap();
    for kernel in module.kernels() {
        kernel.call(brook::args![&x, &x]).unwrap();
    }
    assert_eq!(x.to_vec().unwrap(), [45.0; 1024]);
}

fn main() {
    if std::env::args().nth(1).as_deref() == Some("load") {
        return load_and_run();
    }
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    let sum = kernel(&format!("r = a{};", " + a".repeat(9_999)));
    let large = [
        ("100 kernels", kernels(100)),
        ("1,000 kernels", kernels(1000)),
        ("50,000 lines", kernels(1667)),
        ("a sum of 10,000 terms", sum),
    ];
    for (title, source) in large {
        time(folder, &format!("check {title}"), &["check"], 0, |_| source.clone().into());
        time(folder, &format!("compile {title}"), &[], 0, |_| source.clone().into());
    }

    let nest = |open: &str, close: &str| {
        [open.repeat(200_000), "a".into(), close.repeat(200_000)].concat()
    };
    let sub_kernel =
        |old, new| format!("kernel float f{new}(float x) {{ return f{old}(x) + f{old}(x + 1); }}");
    let hostile = [
        ("200,000 parentheses", kernel(&format!("r = {};", nest("(", ")"))).into_bytes()),
        ("200,000 blocks", kernel(&nest("{", ";}")).into()),
        ("200,000 signs", kernel(&format!("r = {};", nest("- ", ""))).into()),
        (
            "a doubling macro",
            doubling("#define M0 x", |old, new| format!("#define M{new} M{old} M{old}"), "M60")
                .into(),
        ),
        (
            "doubling sub-kernels",
            doubling(
                "kernel float f0(float x) { return x * x; }",
                sub_kernel,
                &kernel("r = f60(a);"),
            )
            .into(),
        ),
        ("an include cycle", "#include \"a.br\"".into()),
        (
            "a megabyte of random bytes",
            std::iter::repeat_with(|| fastrand::u8(..)).take(1 << 20).collect(),
        ),
    ];
    for (title, source) in hostile {
        time(folder, &format!("refuse {title}"), &["check"], 1, |_| source.clone());
    }

    let program = std::fs::read_to_string(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../tests/conformance/core/saxpy_sum.br"
    ))
    .unwrap();
    let edited = |run: usize| {
        format!("{program}const char *edit = {:?};", folder.join(format!("{run}"))).into_bytes()
    };
    time(folder, "run after an edit", &["run"], 0, edited);
    time(folder, "run unchanged", &["run"], 0, |_| edited(0));
    let mut load = Command::new(std::env::current_exe().unwrap());
    time_command("load and run 10 kernels", load.arg("load"), 0, |_| ());
}
