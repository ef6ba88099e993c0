//! Runs the examples as a user would, through the one binary that holds them all.

use brook::{Context, Options, Runtime};
use image::{Rgb, RgbImage};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

const PICTURES: [&str; 11] = [
    "edge_detect.png",
    "fft.png",
    "jelly.gif",
    "lighting.png",
    "nbody.gif",
    "network.png",
    "particles.gif",
    "raytracer.png",
    "segmentation.png",
    "smoke.gif",
    "waves.gif",
];

/// An empty folder.
fn folder(name: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("examples").join(name);
    _ = std::fs::remove_dir_all(&path);
    std::fs::create_dir_all(&path).unwrap();
    path
}

fn tour(runtime: Runtime, folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tour"));
    command.env("BRT_RUNTIME", runtime.to_string()).current_dir(folder);
    command
}

fn example(runtime: Runtime, folder: &Path, name: &str, arguments: &[&str]) -> Output {
    tour(runtime, folder).env("BROOK_EXAMPLE", name).args(arguments).output().unwrap()
}

/// What it printed. A call that left the device would have said so, and only atomics may.
fn succeeded(output: Output) -> String {
    let [printed, errors] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    let has_left = errors.lines().any(|line| line.contains("CPU") && !line.contains("atomic"));
    assert!(output.status.success() && !has_left, "{printed}\n{errors}");
    printed.into_owned()
}

fn all_pass_on(runtime: Runtime) {
    if let Err(error) = Context::with_options(Options::default().on(runtime)) {
        return crate::skip(&runtime.to_string(), &error.to_string());
    }
    let out = folder(&runtime.to_string());
    let printed = succeeded(tour(runtime, &out).args(["small", "--out", "."]).output().unwrap());
    let reports: Vec<_> = printed.split("\n\n").skip(1).collect();
    // `live` never ends, and has a test of its own.
    let folders = std::fs::read_dir("examples").unwrap().flatten();
    assert_eq!(reports.len(), folders.filter(|it| it.file_name() != "live").count(), "{printed}");
    assert!(reports.iter().all(|it| it.contains(" ms ") && it.contains(" ok ")), "{printed}");
    for name in PICTURES {
        let picture = image::open(out.join(name)).unwrap().into_rgb8();
        assert!(picture.pixels().any(|pixel| *pixel != picture[(0, 0)]), "{name} is blank");
    }

    for name in ["saxpy", "life"] {
        let gold = std::fs::read_to_string(format!("programs/{name}.gold")).unwrap();
        assert_eq!(succeeded(example(runtime, &out, name, &[])), gold);
    }
    succeeded(example(runtime, &out, "mandelbrot", &[]));
    let file = std::fs::read(out.join("mandelbrot.ppm")).unwrap();
    let pixels = file.strip_prefix(b"P6 960 720 255\n").unwrap().chunks(3);
    let inside = pixels.filter(|pixel| *pixel == [0; 3]).count();
    let area = inside as f64 * (3.2f64 / 960.0).powi(2);
    assert!((1.50..1.55).contains(&area), "the set's area is about 1.507, not {area}");
}

#[test]
fn on_cpu() {
    all_pass_on(Runtime::Cpu);
}

#[test]
fn on_compute() {
    all_pass_on(Runtime::Compute);
}

#[test]
fn on_fragment() {
    all_pass_on(Runtime::Fragment);
}

#[test]
fn a_users_picture_is_read_and_out_may_name_a_file() {
    let out = folder("picture");
    let half_lit = RgbImage::from_fn(32, 8, |x, _| Rgb([if x < 16 { 0 } else { 200 }; 3]));
    for name in ["in.png", "in.jpg"] {
        half_lit.save(out.join(name)).unwrap();
        succeeded(example(Runtime::Cpu, &out, "edge_detect", &[name, "--out", "new/edges.png"]));
        let both = image::open(out.join("new/edges.png")).unwrap().into_luma8();
        assert_eq!(both.dimensions(), (64, 8));
        assert_eq!([4, 15, 16, 28].map(|x| both[(32 + x, 4)][0]), [0, 255, 255, 0]);
    }
}

#[test]
fn mistakes_are_explained() {
    let out = folder("mistakes");
    for (name, arguments, message) in [
        ("fft", &["--size", "100"][..], "powers of two"),
        ("nbody", &["--size", "0"], "--size"),
        ("waves", &["--size", "1000000"], "16..=16384"),
        ("edge_detect", &["missing.png"], "cannot read missing.png"),
        ("edge_detect", &["--size", "16", "--out", "edges.tiff"], "must end in .png"),
    ] {
        let output = example(Runtime::Cpu, &out, name, arguments);
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && errors.contains(message), "{name}: {errors}");
    }
}
