"""Builds and runs the suite and its peers, checks the checksums, and prints the table."""

import argparse
import functools
import importlib.util
import os
import subprocess
import sys
from pathlib import Path

import results
from results import Results

SUITE = Path(__file__).resolve().parent
ROOT = SUITE.parents[1]
BUILT = ROOT / "target" / "suite"

# For each set of workloads, the sources of its peers, and its Brook programs.
SETS = {
    "main": (["peers"], ["dense", "grids", "pointwise", "irregular"]),
    "further": (["varied", "assorted"], ["varied", "assorted"]),
    "held_out": (["held_out"], ["held_out"]),
    "additions": (["additions"], ["additions"]),
}
PEER_NAMES = {"cuda": "CUDA", "openmp": "OpenMP"}
PEER_COMPILERS = {
    "cuda": ["nvcc", "-std=c++17", "-O3", "-arch=native", "--use_fast_math"],
    "openmp": ["g++", "-x", "c++", "-std=c++17", "-O3", "-march=native", "-fopenmp"],
}
CARGO_RUN = ["cargo", "run", "--quiet", "--release", "--manifest-path", str(ROOT / "Cargo.toml")]


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("workloads", nargs="*", help="run only these")
    add("--peer", choices=PEER_NAMES, help="by default, openmp if BRT_RUNTIME is cpu, else cuda")
    add("--size", choices=["full", "medium", "small"], help="by default, medium beside openmp")
    parser.set_defaults(set="main")
    instead = functools.partial(add, dest="set", action="store_const")
    instead("--further", const="further", help="run the further workloads instead")
    instead("--held-out", const="held_out", help="run the held-out workloads instead")
    instead("--additions", const="additions", help="run those of matrices, atomics and Philox")
    add("--check", action="store_true", help="only compare checksums, at size small, with openmp")
    add("--build-only", action="store_true", help="only build the Brook programs, in target/suite")
    add("--prebuilt", type=Path, metavar="DIR", help="use the executables that DIR has")
    add("--brcc", metavar="EXE", help="the brcc-rs to build with, instead of this checkout's")
    options = parser.parse_args()
    is_on_cpu = options.check or os.environ.get("BRT_RUNTIME") == "cpu"
    options.peer = options.peer or ("openmp" if is_on_cpu else "cuda")
    usual_size = "full" if options.peer == "cuda" else "medium"
    options.size = options.size or ("small" if options.check else usual_size)
    return options


def executable(name: str, build: list[str], prebuilt: Path | None) -> Path:
    if prebuilt and (prebuilt / name).is_file():
        return (prebuilt / name).resolve()
    BUILT.mkdir(parents=True, exist_ok=True)
    subprocess.run([*build, "-o", BUILT / name], check=True)
    return BUILT / name


def brook_program(name: str, options: argparse.Namespace) -> Path:
    compiler = [options.brcc] if options.brcc else [*CARGO_RUN, "--"]
    return executable(name, [*compiler, "build", str(SUITE / f"{name}.br")], options.prebuilt)


def peer_program(source: str, options: argparse.Namespace) -> Path:
    build = [*PEER_COMPILERS[options.peer], str(SUITE / f"{source}.cu")]
    return executable(f"{source}-{options.peer}", build, options.prebuilt)


class Runner:
    """Goes on after a program has failed, so that the results of the others are not lost."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.arguments: list[str] = [options.size] * (options.size != "full") + options.workloads
        self.failures: list[str] = []

    def run(self, *command: str | Path) -> Results:
        done = subprocess.run([*command, *self.arguments], stdout=subprocess.PIPE, text=True)
        if done.returncode != 0:
            self.failures.append(f"{command[-1]} ended with status {done.returncode}")
        return results.parse(done.stdout)

    def run_all(self, programs: list[Path]) -> Results:
        return {name: result for program in programs for name, result in self.run(program).items()}


def has_library(options: argparse.Namespace) -> bool:
    """`library.py` knows only the full sizes of the main workloads."""
    is_covered = (options.peer, options.size, options.set) == ("cuda", "full", "main")
    return is_covered and not options.workloads and importlib.util.find_spec("torch") is not None


def report(ours: Results, peers: Results, runner: Runner, options: argparse.Namespace) -> None:
    peer_name = PEER_NAMES[options.peer]
    if options.check:
        print(f"{len(ours)} workloads agree with {peer_name}.")
        return
    library = runner.run(sys.executable, SUITE / "library.py") if has_library(options) else {}
    results.print_table(ours, peer_name, peers, library)
    results.print_summary(ours, peer_name, peers)


def measure(
    programs: list[Path], peer_programs: list[Path], options: argparse.Namespace
) -> list[str]:
    """Reports the workloads whose results are right, and returns what went wrong."""
    runner = Runner(options)
    peers, ours = runner.run_all(peer_programs), runner.run_all(programs)
    faults = results.faults(ours, peers)
    report({name: our for name, our in ours.items() if name not in faults}, peers, runner, options)
    unknown = [f"{name}: no such workload" for name in options.workloads if name not in peers]
    return [*runner.failures, *faults.values(), *unknown]


def main() -> str | None:
    options = parse_options()
    sources, names = SETS[options.set]
    programs = [brook_program(name, options) for name in names]
    if options.build_only:
        return None
    peers = [peer_program(source, options) for source in sources]
    return "\n".join(measure(programs, peers, options)) or None


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(str(error))
