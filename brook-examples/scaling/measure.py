"""Times scaling.br over MPI beside its peer in C, with as many rows for each process."""

import argparse
import math
import os
import re
import shlex
import subprocess
import sys
from dataclasses import dataclass
from functools import partial
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
ROWS_A_PROCESS = {"heat2d": 2048, "heat3d": 128, "cg": 1024}
STEPS_A_RUN = 96 * 4


@dataclass
class Run:
    milliseconds: float
    checksum: float
    mebibytes: float
    errors: str


def build(folder: Path, brcc: str | None) -> None:
    cargo = ["cargo", "run", "--quiet", "--release", "--manifest-path", str(ROOT / "Cargo.toml")]
    compiler = [brcc] if brcc else [*cargo, "--"]
    flags = shlex.split(os.environ.get("CFLAGS", "-O3 -march=native"))
    builds = {
        "scaling": [*compiler, "build", "--mpi", str(HERE / "scaling.br")],
        "peer": ["mpicc", *flags, "-fopenmp-simd", str(HERE / "peer.c"), "-lm"],
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, command in builds.items():
        subprocess.run([*command, "-o", folder / name], check=True)


def run(program: Path, processes: int, workload: str, rows: int, **variables: str) -> Run:
    launcher = shlex.split(os.environ.get("MPIRUN", "mpirun"))
    command = [*launcher, "-n", str(processes), str(program), workload, str(rows)]
    environment = {"BRT_RUNTIME": "cpu", **os.environ, "RAYON_NUM_THREADS": "1", **variables}
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(f"{shlex.join(command)} failed:\n{done.stderr}")
    milliseconds, checksum, mebibytes = map(float, done.stdout.split())
    return Run(milliseconds, checksum, mebibytes, done.stderr)


def expect_alike(workload: str, one: Run, other: Run) -> None:
    if not math.isclose(one.checksum, other.checksum, rel_tol=1e-4):
        sys.exit(f"{workload}: the checksums {one.checksum} and {other.checksum} differ")


def weak_scaling(folder: Path, counts: list[int], workload: str, rows: int, turns: int) -> None:
    """The two take turns, so that both meet whatever else the machine is doing."""
    for processes in counts:
        size, names = processes * rows, ["scaling", "peer"] * turns
        runs = [run(folder / name, processes, workload, size) for name in names]
        ours, peer = (min(runs[nth::2], key=lambda it: it.milliseconds) for nth in range(2))
        expect_alike(workload, ours, peer)
        times = f"{ours.milliseconds:.3f} | {peer.milliseconds:.3f}"
        ratio = peer.milliseconds / ours.milliseconds
        print(f"| {workload} | {processes} | {times} | {ratio:.2f} | {ours.mebibytes:.0f} |")


def one_size(folder: Path, counts: list[int], workload: str, rows: int) -> None:
    """The traffic is that of the first process, which has one neighbour."""
    runs = [run(folder / "scaling", processes, workload, rows) for processes in counts]
    for processes, ours in zip(counts, runs, strict=True):
        expect_alike(workload, runs[0], ours)
        print(f"| {workload} | {processes} | {ours.milliseconds:.3f} | {ours.mebibytes:.0f} |")
    profile = run(folder / "scaling", counts[-1], workload, rows, BRT_PROFILE="1").errors
    for sent in re.findall(r"sent (\d+) bytes in (\d+) messages", profile):
        size, messages = (int(number) / STEPS_A_RUN for number in sent)
        print(f"{workload}: process 0 sends {size:.0f} bytes in {messages:.3f} messages a step")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("counts", nargs="*", type=int, default=[1, 2, 4, 8, 16], help="numbers of processes")
    add("--only", choices=ROWS_A_PROCESS, help="run this workload alone")
    add("--scale", type=float, default=1, help="multiplies the rows")
    add("--turns", type=int, default=3, help="how often to run each of the two")
    add("--one-size", action="store_true", help="share that many rows, and run no peer")
    add("--prebuilt", type=Path, metavar="DIR", help="use the executables that DIR has")
    add("--brcc", metavar="EXE", help="the brcc-rs to build with, instead of this checkout's")
    options = parser.parse_args()
    folder = (options.prebuilt or ROOT / "target" / "scaling").resolve()
    if not options.prebuilt:
        build(folder, options.brcc)
    measure = one_size if options.one_size else partial(weak_scaling, turns=options.turns)
    peer_columns = "" if options.one_size else " C ms | Ratio |"
    print(f"| Workload | Processes | ms a step |{peer_columns} MiB a process |")
    for workload in [options.only] if options.only else ROWS_A_PROCESS:
        measure(folder, options.counts, workload, round(ROWS_A_PROCESS[workload] * options.scale))


if __name__ == "__main__":
    main()
