"""Times the PyTorch and CUDA peers of the benchmark, and prints JSON for `bench --peers`.

The method is the benchmark's own: random data, and the wall clock around a batch of runs and the
wait for them. Times are in milliseconds. Name workloads to run only those.
"""

import json
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

import cupy
import torch

Run = Callable[[], object]
Peers = dict[str, Run]

BATCH_SECONDS = 0.02
BATCHES = 7
SIDE = 8192
ODD_SIDE = 7001
LEN = SIDE * SIDE
# A plain kernel is given whichever of these block shapes suits it best.
GRID_BLOCKS = [(16, 16), (32, 8), (8, 32), (128, 2)]
LINE_BLOCKS = [(128, 1), (256, 1), (512, 1)]

MODULE = cupy.RawModule(code=Path(__file__).with_suffix(".cu").read_text(encoding="utf-8"))


def milliseconds(run: Run) -> float:
    def batch(runs: int) -> float:
        torch.cuda.synchronize()
        start = time.perf_counter()
        for _ in range(runs):
            run()
        torch.cuda.synchronize()
        return (time.perf_counter() - start) / runs

    runs = 2
    for _ in range(3):
        runs = int(min(max(BATCH_SECONDS / batch(runs), 2), 10_000))
    return 1e3 * statistics.median(batch(runs) for _ in range(BATCHES))


def random(*shape: int) -> torch.Tensor:
    return 2 * torch.rand(shape, device="cuda") - 1


def plain_cuda(name: str, width: int, height: int, *args: torch.Tensor | float) -> Peers:
    """A kernel of peers.cu, with a thread for each element."""

    def convert(arg: torch.Tensor | float) -> object:
        if isinstance(arg, torch.Tensor):
            return cupy.asarray(arg)
        return cupy.int32(arg) if isinstance(arg, int) else cupy.float32(arg)

    kernel, converted = MODULE.get_function(name), tuple(map(convert, args))

    def launcher(block: tuple[int, int]) -> Run:
        grid = (-(-width // block[0]), -(-height // block[1]))
        return lambda: kernel(grid, block, converted)

    blocks = GRID_BLOCKS if height > 1 else LINE_BLOCKS
    return {"plain CUDA": min(map(launcher, blocks), key=milliseconds)}


def saxpy() -> Peers:
    x, y, r = random(LEN), random(LEN), random(LEN)
    return {"torch.add": lambda: torch.add(y, x, alpha=2.0, out=r)} | plain_cuda(
        "saxpy", LEN, 1, LEN, 2.0, x, y, r
    )


def total() -> Peers:
    return {"torch.sum": random(LEN).sum}


def mandelbrot() -> Peers:
    return plain_cuda("mandelbrot", SIDE, SIDE, SIDE, 3.0 / SIDE, random(LEN))


def edge() -> Peers:
    return plain_cuda("edge", SIDE, SIDE, SIDE, random(LEN), random(LEN))


def sgemm() -> Peers:
    n = 4096
    a, b, c = random(n, n), random(n, n), random(n, n)
    torch.set_float32_matmul_precision("highest")
    return plain_cuda("sgemm", n, n, n, a, b, c) | {"cuBLAS fp32": lambda: torch.mm(a, b, out=c)}


def nbody() -> Peers:
    n = 1 << 17
    return plain_cuda("nbody", n, 1, n, random(n, 4), random(n, 3))


def sgemv() -> Peers:
    m, v, r = random(SIDE, SIDE), random(SIDE), random(SIDE)
    return {"torch.mv": lambda: torch.mv(m, v, out=r)}


def eager_and_compiled(function: Callable[..., torch.Tensor], *args: torch.Tensor) -> Peers:
    compiled = torch.compile(function)
    return {"PyTorch eager": lambda: function(*args), "torch.compile": lambda: compiled(*args)}


def chain() -> Peers:
    def function(x: torch.Tensor, y: torch.Tensor) -> torch.Tensor:
        t1 = torch.add(y, x, alpha=2.0)
        t3 = t1 / (1 + t1.abs()) - y
        return (t3 * t3).sum()

    return eager_and_compiled(function, random(LEN), random(LEN))


def keep_above() -> Peers:
    x = random(LEN)
    return {"x[x > t]": lambda: x[x > 0]}


def blur() -> Peers:
    n = ODD_SIDE
    return plain_cuda("blur", n, n, n, random(n, n), random(n, n))


def min_plus() -> Peers:
    n = 3001
    return plain_cuda("min_plus", n, n, n, random(n, n), random(n, n), random(n, n))


def column_gaps() -> Peers:
    x, y = random(ODD_SIDE, ODD_SIDE), random(ODD_SIDE, ODD_SIDE)
    return {"PyTorch eager": lambda: ((x - y).abs() / (1 + y.abs())).amax(0)}


def scan() -> Peers:
    x, r = random(LEN), random(LEN)
    return {"torch.cumsum": lambda: torch.cumsum(x, 0, out=r)}


def sort() -> Peers:
    x = random(LEN)
    return {"torch.sort": lambda: torch.sort(x, stable=True)}


def histogram() -> Peers:
    x = torch.randint(256, (LEN,), device="cuda", dtype=torch.int32)
    return {"torch.bincount": lambda: torch.bincount(x, minlength=256)}


def fft() -> Peers:
    x = torch.view_as_complex(random(1 << 24, 2))
    return {"torch.fft": lambda: torch.fft.fft(x)}


def conjugate_gradients() -> Peers:
    b = random(4096, 4096)

    def poisson(u: torch.Tensor) -> torch.Tensor:
        product = 4 * u
        product[1:] -= u[:-1]
        product[:-1] -= u[1:]
        product[:, 1:] -= u[:, :-1]
        product[:, :-1] -= u[:, 1:]
        return product

    def dot(u: torch.Tensor, v: torch.Tensor) -> torch.Tensor:
        return torch.dot(u.view(-1), v.view(-1))

    def solve() -> torch.Tensor:
        x = torch.zeros_like(b)
        r = b - poisson(x)
        p, rr = r.clone(), dot(r, r)
        for _ in range(20):
            ap = poisson(p)
            alpha = rr / dot(p, ap)
            x.addcmul_(p, alpha)
            r.addcmul_(ap, -alpha)
            next_rr = dot(r, r)
            torch.addcmul(r, p, next_rr / rr, out=p)
            rr = next_rr
        return x

    return {"PyTorch eager": solve}


def launches() -> Peers:
    x, y = random(1024), random(1024)
    return {"PyTorch eager": lambda: torch.add(y, x, alpha=0.5, out=y)}


def upload() -> Peers:
    host, device = torch.rand(LEN), random(LEN)
    return {"PyTorch, pageable": lambda: device.copy_(host)}


def download() -> Peers:
    host, device = torch.rand(LEN), random(LEN)
    return {"PyTorch, pageable": lambda: host.copy_(device)}


WORKLOADS: dict[str, Callable[[], Peers]] = {
    "saxpy": saxpy,
    "sum": total,
    "mandelbrot": mandelbrot,
    "edge": edge,
    "sgemm": sgemm,
    "nbody": nbody,
    "sgemv": sgemv,
    "chain": chain,
    "keep_above": keep_above,
    "blur": blur,
    "min_plus": min_plus,
    "column_gaps": column_gaps,
    "scan": scan,
    "sort": sort,
    "histogram": histogram,
    "fft": fft,
    "cg": conjugate_gradients,
    "launches": launches,
    "upload": upload,
    "download": download,
}


def main() -> None:
    names = sys.argv[1:] or list(WORKLOADS)
    if unknown := [name for name in names if name not in WORKLOADS]:
        sys.exit(f"there is no workload {unknown[0]}: choose from {', '.join(WORKLOADS)}")
    times = {
        name: {peer: milliseconds(run) for peer, run in WORKLOADS[name]().items()} for name in names
    }
    print(json.dumps(times, indent=1))


if __name__ == "__main__":
    main()
