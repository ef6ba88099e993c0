//! Runs all the examples in turn, from one binary, so that wgpu is linked once.
//!
//! `tour small|default|large [--out FOLDER] [NAME...]`. Each runs in a process of its own, which is
//! this binary again with `BROOK_EXAMPLE` set to its name.

use anyhow::{Result, bail, ensure};
use clap::{Arg, Command, builder::PossibleValuesParser};
use std::env;
use std::path::PathBuf;

struct Example {
    name: &'static str,
    main: fn() -> Result<()>,
    small: usize,
    large: usize,
}

macro_rules! examples {
    ($($name:ident $path:literal $small:literal $large:literal)*) => {
        $(#[path = $path] mod $name;)*
        const EXAMPLES: &[Example] =
            &[$(Example { name: stringify!($name), main: $name::main, small: $small, large: $large }),*];
    };
}

examples! {
    linear_algebra "../../examples/linear_algebra/main.rs" 37 4096
    waves "../../examples/waves/main.rs" 37 2048
    fft "../../examples/fft/main.rs" 64 4096
    database "../../examples/database/main.rs" 10_007 67_108_864
    edge_detect "../../examples/edge_detect/main.rs" 75 8192
    lighting "../../examples/lighting/main.rs" 51 4096
    particles "../../examples/particles/main.rs" 3001 4_000_000
    nbody "../../examples/nbody/main.rs" 101 65_536
    segmentation "../../examples/segmentation/main.rs" 75 4096
    raytracer "../../examples/raytracer/main.rs" 35 4096
    jelly "../../examples/jelly/main.rs" 301 1_000_000
    network "../../examples/network/main.rs" 48 16_384
    smoke "../../examples/smoke/main.rs" 37 2048
}

/// The whole programs, which only `BROOK_EXAMPLE` reaches.
mod programs {
    pub mod life {
        brook::include_br!("life");
    }
    pub mod mandelbrot {
        brook::include_br!("mandelbrot");
    }
    pub mod saxpy {
        brook::include_br!("saxpy");
    }
}

fn main() -> Result<()> {
    let Ok(name) = env::var("BROOK_EXAMPLE") else { return tour() };
    match name.as_str() {
        "life" => programs::life::main(),
        "mandelbrot" => programs::mandelbrot::main(),
        "saxpy" => programs::saxpy::main(),
        _ => match EXAMPLES.iter().find(|example| example.name == name) {
            Some(example) => (example.main)()?,
            None => bail!("there is no example called `{name}`"),
        },
    }
    Ok(())
}

fn tour() -> Result<()> {
    let names = PossibleValuesParser::new(EXAMPLES.iter().map(|example| example.name));
    let arguments = Command::new("tour")
        .arg(Arg::new("SIZE").required(true).value_parser(["small", "default", "large"]))
        .arg(Arg::new("NAME").num_args(0..).value_parser(names).help("[default: all]"))
        .arg(
            Arg::new("out")
                .long("out")
                .value_name("FOLDER")
                .value_parser(clap::value_parser!(PathBuf)),
        )
        .get_matches();
    let wanted: Vec<&String> = arguments.get_many("NAME").into_iter().flatten().collect();
    println!("{:?}", brook::Context::new()?);

    let mut failed = Vec::new();
    for example in EXAMPLES {
        if !wanted.is_empty() && !wanted.iter().any(|name| *name == example.name) {
            continue;
        }
        let mut command = std::process::Command::new(env::current_exe()?);
        command.env("BROOK_EXAMPLE", example.name);
        match arguments.get_one::<String>("SIZE").map(String::as_str) {
            Some("small") => command.arg(format!("--size={}", example.small)),
            Some("large") => command.arg(format!("--size={}", example.large)),
            _ => &mut command,
        };
        if let Some(folder) = arguments.get_one::<PathBuf>("out") {
            std::fs::create_dir_all(folder)?;
            command.arg("--out").arg(folder);
        }
        println!("\n{}", example.name);
        if !command.status()?.success() {
            failed.push(example.name);
        }
    }
    ensure!(failed.is_empty(), "these failed: {}", failed.join(", "));
    Ok(())
}
