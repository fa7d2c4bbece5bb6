#!/usr/bin/env python3
"""Times `hornopt advise` on SQLite against compiling it, and fails if it takes over 1.5 times as long."""

import argparse
import resource
import subprocess
import sys
import time

from targets import HORNOPT, status

MOST = 1.5


def seconds(command: list[str]) -> tuple[float, float]:
    """The wall-clock and the CPU time of a run."""
    start, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(command, check=True, stdout=subprocess.PIPE)
    if not done.stdout:
        sys.exit(f"{command[0]} printed nothing")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.perf_counter() - start, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", help="sqlite3.c, or another large file of C")
    parser.add_argument("--hornopt", default=str(HORNOPT))
    options = parser.parse_args()
    compiling = seconds(["clang-22", "-O2", "-w", "-c", options.source, "-o", "-"])
    advising = seconds([options.hornopt, "advise", options.source, "--", "-O2"])
    for name, (wall, cpu) in ("compiling", compiling), ("advising", advising):
        print(f"{wall:6.1f} s, {cpu:6.1f} s of CPU  {name}")
    print(f"{advising[0] / compiling[0]:.2f} times as long (at most {MOST})")
    return status(advising[0] <= MOST * compiling[0])


if __name__ == "__main__":
    sys.exit(main())
