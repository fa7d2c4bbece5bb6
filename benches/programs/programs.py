#!/usr/bin/env python3
"""Builds the real programs' IR, and checks that they still print the right thing after hornopt."""

import argparse
import hashlib
import os
import shlex
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from catalog import BACK_END_ONLY, HERE, IR_FORMS, NAMES, Failed, Program, run

REPOSITORY = HERE.parent.parent


def through_ir(program: Program, form: str, hornopt: str, flags: str, folder: Path) -> Path:
    """Optimises one form of IR and runs the back end, unless it has compiled the same text before."""
    optimised = folder / "optimised.ll"
    run(hornopt, *shlex.split(flags), program.ir(form), "-o", optimised)
    digest = hashlib.sha256(optimised.read_bytes()).hexdigest()[:16]

    def make(target: Path) -> None:
        # The C++ library does not export its always_inline functions.
        run("opt-22", "-passes=always-inline", optimised, "-o", folder / "inlined.bc")
        run(program.compiler, *BACK_END_ONLY, folder / "inlined.bc", *program.libraries(), "-o", target)

    return program.kept(f"build/{program.name}-{digest}", make)


def through_cc(program: Program, hornopt: str, flags: str, folder: Path) -> Path:
    """Builds from source with `hornopt cc`: SQLite and Lua under cargo, the others directly."""
    env = {**os.environ, "HORNOPT_FLAGS": flags}
    if program.name not in ("sqlite", "lua"):
        driver = "c++" if program.name == "json" else "cc"
        run(hornopt, driver, "-O2", program.workload, *program.libraries(), "-o", folder / "program", env=env)
        return folder / "program"
    target = program.out / "build/native"
    cargo: list[str | Path] = ["--release", "--manifest-path", HERE / "native/Cargo.toml", "--target-dir", target]
    # Cargo recompiles the C when CC changes, which this fresh name ensures.
    (folder / "hornopt").symlink_to(hornopt)
    run("cargo", "build", "--locked", *cargo, "--features", program.name, env={**env, "CC": f"{folder}/hornopt cc"})
    return target / "release/native"


class Executed(NamedTuple):
    instructions: int
    loads: int
    stores: int


def executed(executable: Path) -> Executed:
    """What a run executes. The profile is kept beside the executable."""
    profile = executable.with_name(f"{executable.name}.cachegrind")
    if not profile.exists() or profile.stat().st_mtime < executable.stat().st_mtime:
        partial = profile.with_suffix(".partial")
        run("valgrind", "--tool=cachegrind", "--cache-sim=yes", f"--cachegrind-out-file={partial}", executable)
        partial.replace(profile)
    rows = {line.split(":")[0]: line.split()[1:] for line in profile.read_text().splitlines() if ":" in line}
    counts = dict(zip(rows["events"], map(int, rows["summary"]), strict=True))
    return Executed(counts["Ir"], counts["Dr"], counts["Dw"])


def compare_output(program: Program, executable: Path) -> None:
    output, expected = run(executable), program.expected()
    if output != expected:
        raise Failed(f"it printed\n{output}but an ordinary build prints\n{expected}")


def check(program: Program, form: str, options: argparse.Namespace) -> str:
    found = shutil.which(options.hornopt)
    if not found:
        raise Failed(f"no program at {options.hornopt}: build it, or pass --hornopt")
    hornopt = os.path.abspath(found)
    with TemporaryDirectory() as name:
        folder = Path(name)
        if form == "cc":
            executable = through_cc(program, hornopt, options.flags, folder)
        else:
            executable = through_ir(program, form, hornopt, options.flags, folder)
        compare_output(program, executable)
        counts = executed(executable)._asdict() if options.count else {}
        return "ok" + "".join(f" {count:>15,} {name}" for name, count in counts.items())


def parse_arguments() -> argparse.Namespace:
    common = argparse.ArgumentParser(add_help=False)
    common.add_argument("--out", type=Path, default=REPOSITORY / "target/programs", help="default: target/programs")
    common.add_argument("--programs", nargs="+", choices=[*NAMES, "tiny"], default=NAMES)
    common.add_argument("--forms", nargs="+", choices=[*IR_FORMS, "cc"], help="debug is early with -g; default: all")
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("build", parents=[common], help="write the IR to early/, mid/ and late/")
    checking = commands.add_parser("check", parents=[common], help="optimise, run, and compare with an ordinary build")
    checking.add_argument("--hornopt", default=str(REPOSITORY / "target/release/hornopt"), help="the optimiser")
    checking.add_argument("--flags", default="", help="its flags, as in --flags='--passes sroa'")
    checking.add_argument("--count", action="store_true", help="count instructions, loads and stores with cachegrind")
    return parser.parse_args()


def main() -> int:
    options = parse_arguments()
    failed = False
    for form in options.forms or (IR_FORMS if options.command == "build" else [*IR_FORMS, "cc"]):
        for program in (Program(name, options.out.resolve()) for name in options.programs):
            if form not in program.forms or (options.command, form) == ("build", "cc"):
                continue
            try:
                outcome = program.ir(form) if options.command == "build" else check(program, form, options)
            except Failed as failure:
                outcome, failed = f"FAILED: {failure}", True
            print(f"{program.name:7}{form:6}{outcome}", flush=True)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
