"""Reads what the suite's programs print, checks their checksums, and prints the table."""

import math
import statistics
from typing import NamedTuple

# Relative. Integers must agree exactly.
DEFAULT_TOLERANCE = 1e-4
OF_INTEGERS = [
    "life",
    "stereo",
    "seams",
    "histogram",
    "philox_blocks",
    "box_bytes",
    "all_pairs",
    "median",
]
TOLERANCES = dict.fromkeys(OF_INTEGERS, 1e-12) | {"sha256": 0.0}
NOT_IN_MEAN = {"overhead"}


class Result(NamedTuple):
    milliseconds: float
    checksum: float


Results = dict[str, Result]


def parse(output: str) -> Results:
    """Lines are `name milliseconds [checksum]`, or comments."""
    rows = [line.split() for line in output.splitlines() if line and not line.startswith("#")]
    return {
        name: Result(float(milliseconds), float(checksum[0]) if checksum else math.nan)
        for name, milliseconds, *checksum in rows
    }


def fault(name: str, ours: Results, peers: Results) -> str | None:
    if name not in ours or name not in peers:
        return f"{name}: {'the peer' if name in ours else 'Brook'} gave no result"
    found, expected = ours[name].checksum, peers[name].checksum
    if abs(found - expected) <= TOLERANCES.get(name, DEFAULT_TOLERANCE) * abs(expected):
        return None
    return f"{name}: the checksum is {found}, and the peer's is {expected}"


def faults(ours: Results, peers: Results) -> dict[str, str]:
    return {name: found for name in peers | ours if (found := fault(name, ours, peers))}


def print_table(ours: Results, peer_name: str, peers: Results, library: Results) -> None:
    print(f"| Workload | ms | {peer_name} ms | Ratio |" + " PyTorch ms | Ratio |" * bool(library))
    print("|---|--:|--:|--:|" + "--:|--:|" * bool(library))
    for name, our in ours.items():
        cells = [beside(our, others.get(name)) for others in (peers, library) if others]
        print(f"| {name} | {our.milliseconds:.4f} | {' | '.join(cells)} |")


def beside(our: Result, peer: Result | None) -> str:
    return f"{peer.milliseconds:.4f} | {peer.milliseconds / our.milliseconds:.2f}" if peer else "|"


def print_summary(ours: Results, peer_name: str, peers: Results) -> None:
    ratios = sorted(
        (peers[name].milliseconds / our.milliseconds, name)
        for name, our in ours.items()
        if name not in NOT_IN_MEAN
    )
    if ratios:
        mean = statistics.geometric_mean(ratio for ratio, _ in ratios)
        worst, best = (f"{ratio:.2f} ({name})" for ratio, name in (ratios[0], ratios[-1]))
        print(f"\nBeside {peer_name}, the geometric mean of {len(ratios)} is {mean:.2f}.", end=" ")
        print(f"The worst is {worst}, and the best {best}.")
