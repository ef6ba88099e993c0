//! What the examples share: their command line, reports and pictures, and two small libraries of
//! kernels that the benchmark uses too.

mod args;
pub mod fft;
pub mod picture;
mod report;
pub mod solver;

pub use args::{Args, Size};
pub use report::{check, check_equal, largest_difference, progress, relative_error, sample, timed};
