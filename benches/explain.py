#!/usr/bin/env python3
"""Times explanations and edited rules against a plain run, and fails if one misses its target."""

import argparse
import subprocess
import sys
import tempfile
import time

from targets import HORNOPT, ROOT, status

SMALL = ROOT / "tests/explain/cases.ll"


def seconds(command: list[str], runs: int) -> float:
    """The best wall-clock time of some runs."""

    def once() -> float:
        start = time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        return time.perf_counter() - start

    return min(once() for _ in range(runs))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", help="a large module, such as SQLite's early IR")
    parser.add_argument("--hornopt", default=str(HORNOPT))
    parser.add_argument("--function", default="sqlite3_str_vappendf")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()

    def run(*arguments: str) -> float:
        return seconds([options.hornopt, *arguments], options.runs)

    with tempfile.TemporaryDirectory() as rules:
        subprocess.run([options.hornopt, "rules", "export", rules], check=True, capture_output=True)
        plain = run(options.file)
        results = [
            ("edit to answer, on a small file", run("why", str(SMALL), "--at", "%local", "--rules", rules), 0.3),
            ("why for one function", run("why", options.file, "--function", options.function), plain),
            ("why for the whole file", run("why", options.file), 5 * plain),
            ("optimising with --rules", run(options.file, "--rules", rules), 10 * plain),
        ]
    print(f"{plain:6.2f} s  optimising")
    for name, taken, target in results:
        print(f"{taken:6.2f} s  {name} (at most {target:.2f} s)")
    return status(all(taken <= target for _, taken, target in results))


if __name__ == "__main__":
    sys.exit(main())
