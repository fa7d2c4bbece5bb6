#!/usr/bin/env python3
"""Times hornopt beside opt-22, in alternating runs, and prints ratios. See docs/performance.md."""

import argparse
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

import shapes

ROOT = Path(__file__).resolve().parent.parent
OPT = ["opt-22", "-S", "-disable-verify", "-passes=sroa,loop-mssa(licm)"]
PATIENCE_SECONDS = 20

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
    _, status, usage = os.wait4(process.pid, 0)
    cost = Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
    patience.cancel()
    return None if status else cost


def alternate(commands: list[Command], runs: int) -> list[Cost]:
    """The median cost of each command. They take turns, so that noise falls on all alike."""
    costs: list[list[Cost]] = [[] for _ in commands]
    for _ in range(runs):
        for command, found in zip(commands, costs, strict=True):
            found.append(run(command) or sys.exit(f"failed: {' '.join(map(str, command))}"))
    return [
        Cost(*map(statistics.median, zip(*(vars(cost).values() for cost in found), strict=True))) for found in costs
    ]


def programs(options: argparse.Namespace, scratch: Path) -> None:
    print("| Input | MB | opt-22 | Speed-up | With `-j 1` | Memory, of opt-22's |\n|---|--:|--:|--:|--:|--:|")
    for path in [*sorted(options.programs.glob("early/*.ll")), *sorted(options.programs.glob("late/*.ll"))]:
        files: Command = [path, "-o", scratch / "out.ll"]
        commands: list[Command] = [[*OPT, *files], [options.hornopt, *files], [options.hornopt, "-j", "1", *files]]
        peer, ours, alone = alternate(commands, options.runs)
        name, size = f"{path.parent.name}/{path.stem}", path.stat().st_size / 1e6
        ratios = f"{peer.wall / ours.wall:.1f}x | {peer.wall / alone.wall:.1f}x | {ours.megabytes / peer.megabytes:.2f}"
        print(f"| {name} | {size:.1f} | {peer.wall:.2f} s | {ratios} |", flush=True)


def growth(options: argparse.Namespace, scratch: Path) -> None:
    print("| Shape | Sizes | hornopt: CPU, memory | opt-22: CPU, memory |\n|---|--:|--:|--:|")
    for shape, size in shapes.SHAPES.items():
        small, large = scratch / "small.ll", scratch / "large.ll"
        shapes.write(shape, size, small)
        shapes.write(shape, 10 * size, large)
        cells = []
        for tool in [options.hornopt], OPT:
            before, after = (run([*tool, path, "-o", scratch / "out.ll"]) for path in (small, large))
            grown = before and after and f"{after.cpu / before.cpu:.0f}x, {after.megabytes / before.megabytes:.0f}x"
            cells.append(grown or "fails or times out")
        print(f"| {shape.__name__.replace('_', ' ')} | {size:,} to {10 * size:,} | {' | '.join(cells)} |", flush=True)


def startup(options: argparse.Namespace, scratch: Path) -> None:
    tiny = scratch / "tiny.ll"
    shapes.write(shapes.small_functions, 1, tiny)
    peer, ours = alternate([[*OPT, tiny], [options.hornopt, tiny]], 10 * options.runs)
    print(f"A ten-line file takes {1000 * ours.wall:.1f} ms, and {1000 * peer.wall:.1f} ms in opt-22.")


def main() -> None:
    benchmarks = {benchmark.__name__: benchmark for benchmark in (programs, growth, startup)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchmark", choices=benchmarks)
    parser.add_argument("--hornopt", type=Path, default=ROOT / "target/release/hornopt")
    parser.add_argument(
        "--programs", type=Path, default=ROOT / "target/programs", help="where programs.py wrote the IR"
    )
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        benchmarks[options.benchmark](options, Path(scratch))


if __name__ == "__main__":
    main()
