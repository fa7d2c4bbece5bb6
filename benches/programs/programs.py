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


def executed(executable: Path, folder: Path) -> str:
    """The instructions, loads and stores that a run executes."""
    profile = folder / "cachegrind"
    run("valgrind", "--tool=cachegrind", "--cache-sim=yes", f"--cachegrind-out-file={profile}", executable)
    rows = {line.split(":")[0]: line.split()[1:] for line in profile.read_text().splitlines() if ":" in line}
    counts = dict(zip(rows["events"], map(int, rows["summary"]), strict=True))
    return f"{counts['Ir']:>15,} instructions {counts['Dr']:>15,} loads {counts['Dw']:>15,} stores"


def check(program: Program, form: str, options: argparse.Namespace) -> str:
    found = shutil.which(options.hornopt)
    if not found:
        raise Failed(f"no program at {options.hornopt}: build it, or pass --hornopt")
    hornopt, expected = os.path.abspath(found), program.expected()
    with TemporaryDirectory() as name:
        folder = Path(name)
        if form == "cc":
            executable = through_cc(program, hornopt, options.flags, folder)
        else:
            executable = through_ir(program, form, hornopt, options.flags, folder)
        output = run(executable)
        if output != expected:
            raise Failed(f"it printed\n{output}but an ordinary build prints\n{expected}")
        return f"ok {executed(executable, folder)}" if options.count else "ok"


def parse_arguments() -> argparse.Namespace:
    common = argparse.ArgumentParser(add_help=False)
    common.add_argument("--out", type=Path, default=REPOSITORY / "target/programs", help="default: target/programs")
    common.add_argument("--programs", nargs="+", choices=NAMES, default=NAMES)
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
