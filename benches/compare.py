#!/usr/bin/env python3
"""Times hornopt beside opt-22, in alternating runs, and prints ratios. See docs/performance.md."""

import argparse
import math
import os
import signal
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import dataclass
from pathlib import Path

import graph_shapes
import pair_shapes
import shapes
from targets import HORNOPT, ROOT, status

OPT = ["opt-22", "-S", "-disable-verify", "-passes=sroa,loop-mssa(licm)"]
PATIENCE_SECONDS = 20
SIZES = shapes.SHAPES | pair_shapes.SHAPES | graph_shapes.SHAPES
SHAPES = {shape.__name__: (shape, size) for shape, size in SIZES.items()}

# Ten times the input may cost this many times as much. A run counts as taking at least `LEAST_SECONDS`.
MOST_GROWTH, LEAST_SECONDS = 20, 0.05
GROWTH_RUNS = 3
JOBS = {
    "optimise": [],
    "all-rules": ["--all-rules"],
    "why": ["why"],
    "page": ["why", "--format=html"],
    "remarks": ["--remarks", os.devnull],
    "advise": ["advise"],
    "eliminate": ["--passes=sroa,licm,rle,dse"],
}

Command = list[str | Path]


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    megabytes: float


def run(command: Command) -> Cost | None:
    """What one run costs, unless it fails or takes too long."""
    started = time.perf_counter()
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(command, stdout=quiet, stderr=quiet)
    patience = threading.Timer(PATIENCE_SECONDS, os.kill, (process.pid, signal.SIGKILL))
    patience.start()
    _, failure, usage = os.wait4(process.pid, 0)
    cost = Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
    patience.cancel()
    return None if failure else cost


def alternate(commands: list[Command], runs: int) -> list[Cost]:
    """The median cost of each command. They take turns, so that noise falls on all alike."""
    costs: list[list[Cost]] = [[] for _ in commands]
    for _ in range(runs):
        for command, found in zip(commands, costs, strict=True):
            found.append(run(command) or sys.exit(f"failed: {' '.join(map(str, command))}"))
    return [
        Cost(*map(statistics.median, zip(*(vars(cost).values() for cost in found), strict=True))) for found in costs
    ]


def programs(options: argparse.Namespace, scratch: Path) -> bool:
    is_met = True
    print("| Input | MB | opt-22 | Speed-up | With `-j 1` | Memory, of opt-22's |\n|---|--:|--:|--:|--:|--:|")
    for path in [*sorted(options.programs.glob("early/*.ll")), *sorted(options.programs.glob("late/*.ll"))]:
        files: Command = [path, "-o", scratch / "out.ll"]
        commands: list[Command] = [[*OPT, *files], [options.hornopt, *files], [options.hornopt, "-j", "1", *files]]
        peer, ours, alone = alternate(commands, options.runs)
        name, size = f"{path.parent.name}/{path.stem}", path.stat().st_size / 1e6
        ratios = f"{peer.wall / ours.wall:.1f}x | {peer.wall / alone.wall:.1f}x | {ours.megabytes / peer.megabytes:.2f}"
        print(f"| {name} | {size:.1f} | {peer.wall:.2f} s | {ratios} |", flush=True)
        is_met &= ours.megabytes <= peer.megabytes
        if path.parent.name == "early" and not path.stem.endswith("-g"):
            is_met &= peer.wall >= max(3 * ours.wall, 1.7 * alone.wall)
    return is_met


def quickest(command: Command) -> Cost | None:
    """Noise only adds, and memory that the host has taken back can cost more than the work."""
    costs = []
    for _ in range(GROWTH_RUNS):
        if not (cost := run(command)):
            return None
        costs.append(cost)
    return min(costs, key=lambda cost: cost.cpu)


def grown(command: Command, small: Path, large: Path) -> float:
    """How many times the CPU or the memory the large input costs, whichever is more."""
    before = quickest([*command, small])
    after = before and quickest([*command, large])
    if not before or not after:
        return math.inf
    return max(after.cpu / max(before.cpu, LEAST_SECONDS), after.megabytes / before.megabytes)


def growth(options: argparse.Namespace, scratch: Path) -> bool:
    print(f"| Shape | Sizes | {' | '.join(options.jobs)} |\n|---|{'--:|' * (1 + len(options.jobs))}")
    small, large, worst = scratch / "small.ll", scratch / "large.ll", 0.0
    for name in options.shapes:
        shape, size = SHAPES[name]
        shapes.write(shape, size, small)
        shapes.write(shape, 10 * size, large)
        ratios = [grown([options.hornopt, *JOBS[job], "-j", "1"], small, large) for job in options.jobs]
        cells = " | ".join(f"{ratio:.0f}x" for ratio in ratios)
        print(f"| {name.replace('_', ' ')} | {size:,} to {10 * size:,} | {cells} |", flush=True)
        worst = max(worst, *ratios)
    return worst <= MOST_GROWTH


def startup(options: argparse.Namespace, scratch: Path) -> bool:
    tiny = scratch / "tiny.ll"
    shapes.write(shapes.small_functions, 1, tiny)
    peer, ours = alternate([[*OPT, tiny], [options.hornopt, tiny]], 10 * options.runs)
    print(f"A ten-line file takes {1000 * ours.wall:.1f} ms, and {1000 * peer.wall:.1f} ms in opt-22.")
    return ours.wall <= peer.wall


def main() -> int:
    benchmarks = {benchmark.__name__: benchmark for benchmark in (programs, growth, startup)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchmark", choices=benchmarks)
    parser.add_argument("--hornopt", type=Path, default=HORNOPT)
    parser.add_argument(
        "--programs", type=Path, default=ROOT / "target/programs", help="where programs.py wrote the IR"
    )
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=SHAPES, metavar="NAME", help="for growth")
    parser.add_argument("--jobs", nargs="+", choices=JOBS, default=JOBS, help="for growth")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        return status(benchmarks[options.benchmark](options, Path(scratch)))


if __name__ == "__main__":
    sys.exit(main())
