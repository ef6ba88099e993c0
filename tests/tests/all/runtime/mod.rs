//! The runtime through its Rust API, on every back end and under lowered limits.

mod additions;
mod arrays;
mod faults;
mod fragment;
mod interop;
mod large;
mod library;
mod memory;
mod modules;
mod optimisation;
mod payback;
mod plain_code;
mod profile;
mod reductions;
mod scatter_add;
mod schedules;
mod sequences;
mod threads;

mod kernels {
    brook::include_br!("runtime");
}

use brook::{Context, Options, Runtime};
use std::io::Write;

const BACK_ENDS: [Runtime; 3] = [Runtime::Cpu, Runtime::Compute, Runtime::Fragment];
const GPUS: [Runtime; 2] = [Runtime::Compute, Runtime::Fragment];

/// A context, if its back end can start here. One that cannot is named, and under CI is a failure.
fn start(runtime: Runtime, adjust: impl FnOnce(&mut Options)) -> Option<Context> {
    let mut options = Options::default().on(runtime);
    adjust(&mut options);
    let skip = |error: &brook::Error| {
        assert!(std::env::var_os("CI").is_none(), "CI must test {runtime}: {error}");
        // Written past the test harness, which hides what a passing test prints.
        let _ = writeln!(std::io::stderr(), "NOT TESTED: {runtime}: {error}");
    };
    Context::with_options(options).inspect_err(skip).ok()
}

fn each(runtimes: &[Runtime], adjust: impl Fn(&mut Options)) -> Vec<Context> {
    runtimes.iter().filter_map(|&runtime| start(runtime, &adjust)).collect()
}

/// Asks for the first adapter that is reached through GL.
fn use_gl(options: &mut Options) {
    let index = brook::devices()
        .into_iter()
        .find(|device| device.api == "gl" && !device.runtimes.is_empty())
        .and_then(|device| device.index);
    options.adapter = Some(index.map_or("one with GL".to_owned(), |index| index.to_string()));
}

/// A seeded generator, the same on every platform.
struct Rng(u64);

impl Rng {
    fn next(&mut self) -> u32 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 32) as u32
    }

    fn below(&mut self, bound: usize) -> usize {
        ((u64::from(self.next()) * bound as u64) >> 32) as usize
    }

    fn ints(&mut self, len: usize) -> Vec<i32> {
        (0..len).map(|_| self.next() as i32 >> 8).collect()
    }
}

fn mixed(k: i32, a: i32, b: i32) -> i32 {
    a.wrapping_mul(k).wrapping_add(b ^ 5)
}

fn wrapping_sum(values: impl IntoIterator<Item = i32>) -> i32 {
    values.into_iter().fold(0, i32::wrapping_add)
}

/// The reduce function `compose`.
fn composed(r: i32, v: i32) -> i32 {
    (r >> 16 | 1).wrapping_mul(v >> 16 | 1) << 16
        | r.wrapping_mul(v >> 16 | 1).wrapping_add(v) & 0xffff
}
