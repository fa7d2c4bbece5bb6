#!/usr/bin/env python3
"""Runs GCC's torture tests through hornopt. Each is a program that aborts if it was miscompiled.

Needs Debian's gcc-12-source, clang-22 and llvm-22, and g++-multilib for --m32.
"""

import argparse
import os
import re
import shlex
import subprocess
import sys
import tarfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Literal

from targets import HORNOPT, ROOT

PACKAGE = Path("/usr/src/gcc-12")

# Every test of the first suite is a program. In the others a directive says which are.
ALWAYS_RUN = "gcc.c-torture/execute"
SUITES = [ALWAYS_RUN, "gcc.dg/torture", "gcc.dg/tree-ssa", "g++.dg/torture", "g++.dg/eh", "g++.dg/coroutines"]
COMPILERS = {".c": ["clang-22", "-std=gnu89"], ".C": ["clang++-22", "-std=gnu++20"]}

# A test's own options matter only where they change what the program means.
DIALECT = re.compile(r"(?<![\w-])-f(?:no-strict-aliasing|no-strict-overflow|wrapv|exceptions)\b")

# What opt does first. LICM finds most to do in rotated loops, and SROA in inlined code.
FORMS = {
    "early": "verify",
    "rotated": "function(sroa,loop(loop-rotate))",
    "inlined": "cgscc(inline),function(loop(loop-rotate))",
}
TOOL_SECONDS, PROGRAM_SECONDS = 300, 10

Result = Literal["passed", "failed", "skipped"]


class Failed(Exception):
    """A tool or a test program did not succeed."""


def run(*command: str | Path, folder: Path, seconds: int = TOOL_SECONDS) -> None:
    name = Path(command[0]).name
    try:
        done = subprocess.run(
            command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=seconds, check=False
        )
    except subprocess.TimeoutExpired:
        raise Failed(f"{name} took over {seconds} s") from None
    if done.returncode:
        raise Failed(f"{name} ended with {done.returncode} {done.stderr.decode(errors='replace')[:500]}".strip())


def unpack(target: Path) -> None:
    """Copies the suites out of the package's archive. `target` appears only when they are all there."""
    archives = sorted(PACKAGE.glob("gcc-*.tar.xz"))
    if not archives:
        sys.exit(f"there is no archive in {PACKAGE}; install Debian's gcc-12-source")
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=target.parent) as scratch, tarfile.open(archives[0], "r|xz") as archive:
        for member in archive:
            name = PurePosixPath(member.name.partition("/gcc/testsuite/")[2])
            wanted = member.isfile() and any(map(name.is_relative_to, SUITES))
            if wanted and (contents := archive.extractfile(member)):
                path = Path(scratch, "suites", name)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(contents.read())
        Path(scratch, "suites").rename(target)


def programs(suites: Path) -> Iterator[Path]:
    for path in sorted(suites.rglob("*")):
        if path.suffix in COMPILERS and (
            path.parent == suites / ALWAYS_RUN or re.search(rb"dg-do\s+run", path.read_bytes())
        ):
            yield path


@dataclass(frozen=True)
class Test:
    """One program, built in `folder`."""

    source: Path
    folder: Path
    target_flags: list[str]

    def emit(self) -> None:
        directives = re.findall(r"dg-(?:additional-)?options.*", self.source.read_text("latin-1"))
        flags = [*self.target_flags, *DIALECT.findall(" ".join(directives))]
        unoptimised = ["-w", "-O2", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm", "-o", "emitted.ll"]
        run(*COMPILERS[self.source.suffix], *flags, *unoptimised, self.source, folder=self.folder)

    def opt(self, passes: str, before: str, after: str) -> None:
        run("opt-22", "-S", f"-passes={passes}", before, "-o", after, folder=self.folder)

    def execute(self, ir: str) -> None:
        compiler = COMPILERS[self.source.suffix][0]
        run(compiler, "-w", *self.target_flags, ir, "-lm", "-o", "program", folder=self.folder)
        run(self.folder / "program", folder=self.folder, seconds=PROGRAM_SECONDS)

    def passes_with_llvm(self, ir: str) -> bool:
        """A test that fails without hornopt, or after LLVM's own optimiser, relies on something of GCC's."""
        try:
            self.execute(ir)
            self.opt("default<O2>", ir, "peer.ll")
            self.execute("peer.ll")
        except Failed:
            return False
        return True

    def judge(self, hornopt: list[str]) -> tuple[Result, str]:
        try:
            self.emit()
            for form, passes in FORMS.items():
                self.opt(passes, "emitted.ll", f"{form}.ll")
        except Failed:
            return "skipped", ""
        for form in FORMS:
            try:
                run(*hornopt, f"{form}.ll", "-o", "optimised.ll", folder=self.folder)
                self.opt("verify", "optimised.ll", "verified.ll")
            except Failed as failure:
                return "failed", f"{form} IR: {failure}"
            try:
                self.execute("verified.ll")
            except Failed as failure:
                return ("failed", f"{form} IR: {failure}") if self.passes_with_llvm(f"{form}.ll") else ("skipped", "")
        return "passed", ""


def share(text: str) -> slice:
    found = re.fullmatch(r"(\d+)/(\d+)", text)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise argparse.ArgumentTypeError("write K/N, with K from 1 to N")
    return slice(int(found[1]) - 1, None, int(found[2]))


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="run only the tests whose path holds one of these")
    parser.add_argument("--hornopt", type=Path, default=HORNOPT, help="the optimiser")
    parser.add_argument("--flags", default="", help="its flags, as in --flags=--all-rules; paths must be absolute")
    parser.add_argument("--m32", action="store_true", help="compile for 32-bit x86")
    parser.add_argument("--share", type=share, default="1/1", metavar="K/N", help="every Nth test, from the Kth")
    parser.add_argument("--suites", type=Path, default=ROOT / "target/torture", help="where the tests are unpacked")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    return parser.parse_args()


def main() -> int:
    options = parse_arguments()
    suites = options.suites.resolve()
    if not suites.exists():
        unpack(suites)
    hornopt = [str(options.hornopt.resolve()), "--verify", *shlex.split(options.flags)]
    named = [path for path in programs(suites) if any(name in str(path) for name in options.names or [""])]

    def judge(source: Path) -> Result:
        with TemporaryDirectory() as folder:
            result, cause = Test(source, Path(folder), ["-m32"] if options.m32 else []).judge(hornopt)
        if cause:
            print(f"{source.relative_to(suites)}: {cause}", flush=True)
        return result

    with ThreadPoolExecutor(options.jobs) as pool:
        counts = Counter(pool.map(judge, named[options.share]))
    print(f"{counts['passed']} passed, {counts['failed']} failed, {counts['skipped']} skipped as they fail with clang")
    return int(counts["failed"] > 0 or counts["passed"] == 0)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except FileNotFoundError as error:
        sys.exit(f"cannot find {error.filename}")
