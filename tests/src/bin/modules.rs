//! Loads, runs and drops many different modules, on the back end that `BRT_RUNTIME` chooses.
//!
//! `modules COUNT` fails if the heap grows over the second half of them. The bounded caches must be
//! full by then, so the count should be at least 10,000.

use std::alloc::{GlobalAlloc, Layout, System};
use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Allocators and queues vary by this much from one moment to the next.
const NOISE_BYTES: usize = 64 << 10;

struct Counting(AtomicUsize);

// SAFETY: it only counts, and leaves the rest to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        self.0.fetch_add(layout.size(), Relaxed);
        // SAFETY: the contract is the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        self.0.fetch_sub(layout.size(), Relaxed);
        // SAFETY: the contract is the same.
        unsafe { System.dealloc(memory, layout) }
    }
}

#[global_allocator]
static HEAP: Counting = Counting(AtomicUsize::new(0));

fn main() -> Result<ExitCode, Box<dyn std::error::Error>> {
    let count: i32 = std::env::args().nth(1).ok_or("usage: modules COUNT")?.parse()?;
    let (cx, mut heaps) = (brook::Context::new()?, Vec::new());
    let x = cx.stream::<i32>(100)?;
    for half in [0..count / 2, count / 2..count] {
        for nth in half.clone() {
            let source = format!(
                "kernel void set_{nth}(inout int x<>) {{ do x++; while (x * x % 7 == 3 || x <= {nth}); }}"
            );
            let module = brcc::Loader::new().load_str("set.br", source)?;
            module.kernels()[0].call(brook::args![&x])?;
            assert_eq!(x.to_vec()?, [nth + 1; 100]);
        }
        cx.finish()?;
        heaps.push(HEAP.0.load(Relaxed));
        println!(
            "after {} modules on {}: {} bytes on the heap, {}",
            half.end,
            cx.runtime(),
            HEAP.0.load(Relaxed),
            resident()
        );
    }
    Ok(if heaps[1] <= heaps[0] + NOISE_BYTES { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// What Linux says of the whole process, a driver's memory included.
fn resident() -> String {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:"));
    format!("{} resident", line.map_or("an unknown amount", str::trim))
}
