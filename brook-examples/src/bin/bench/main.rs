//! Times Brook's workloads beside their peers. `docs/performance.md` gives the method and the figures.

mod algorithms;
mod clock;
mod cpu_peers;
mod harness;
mod kernels;
mod render_peers;
mod report;
mod runtime;

use anyhow::{Context as _, Result};
use clap::{Arg, ArgAction, Command};
use harness::{Bench, Row};

type Workload = fn(&Bench) -> Result<Row>;

const WORKLOADS: &[(&str, Workload)] = &[
    ("saxpy", kernels::saxpy),
    ("sum", kernels::sum),
    ("mandelbrot", kernels::mandelbrot),
    ("edge", kernels::edge),
    ("sgemm", kernels::sgemm),
    ("nbody", kernels::nbody),
    ("sgemv", kernels::sgemv),
    ("chain", kernels::chain),
    ("keep_above", kernels::keep_above),
    ("blur", kernels::blur),
    ("min_plus", kernels::min_plus),
    ("column_gaps", kernels::column_gaps),
    ("scan", algorithms::scan),
    ("sort", algorithms::sort),
    ("histogram", algorithms::histogram),
    ("fft", algorithms::fft),
    ("cg", algorithms::conjugate_gradients),
    ("launches", runtime::launches),
    ("upload", runtime::upload),
    ("download", runtime::download),
];

fn main() -> Result<()> {
    let flag = |name, help| Arg::new(name).long(name).help(help).action(ArgAction::SetTrue);
    let arguments = Command::new("bench")
        .about("Times the workloads on the back end that BRT_RUNTIME names")
        .arg(
            Arg::new("workloads")
                .num_args(0..)
                .value_parser(WORKLOADS.iter().map(|(name, _)| *name).collect::<Vec<_>>()),
        )
        .arg(
            Arg::new("peers")
                .long("peers")
                .value_name("FILE")
                .help("The output of peers.py, for ratios to PyTorch and CUDA"),
        )
        .arg(flag("json", "Print JSON rather than a table"))
        .arg(flag("tiny", "Use tiny sizes: this checks the results, and the times mean nothing"))
        .get_matches();
    let outside_peers = match arguments.get_one::<String>("peers") {
        Some(path) => serde_json::from_slice(
            &std::fs::read(path).with_context(|| format!("cannot read {path}"))?,
        )?,
        None => serde_json::Value::Null,
    };
    let chosen: Vec<&String> = arguments.get_many("workloads").into_iter().flatten().collect();

    let bench = Bench::new(arguments.get_flag("tiny"))?;
    let mut report = report::Report::new(&bench, arguments.get_flag("json"));
    for (name, workload) in WORKLOADS
        .iter()
        .filter(|(name, _)| chosen.is_empty() || chosen.iter().any(|wanted| wanted == name))
    {
        let mut row = workload(&bench).with_context(|| format!("the workload `{name}` failed"))?;
        // They were timed at the sizes of the compute back end.
        if bench.scale == harness::Scale::Large {
            let peers = outside_peers[name].as_object().into_iter().flatten();
            row.peers.extend(
                peers.filter_map(|(peer, millis)| Some((peer.clone(), millis.as_f64()? / 1e3))),
            );
        }
        report.add(name, &row);
    }
    report.finish();
    Ok(())
}
