#!/usr/bin/env python3
"""Prints what hornopt gains on the real programs' early IR, as the tables of docs/performance.md."""

import argparse
import json
import re
import shlex
import sys
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from catalog import NAMES, Failed, Program, run

from programs import REPOSITORY, Executed, compare_output, executed, through_ir

OPT_FLAGS = "-S -passes=sroa,loop-mssa(licm)"

# Each kind of promotion that opt lacks: the rules that make it, and whether they are on by default.
KINDS = {
    "Every path stores": (["every_path_stores"], True),
    "Writes through a phi or select": (["branch_on_condition", "phi_becomes_select"], True),
    "Fields beside an array": (["bounded_index_spares_fields"], True),
    "Small arrays": (["small_array_by_selects"], True),
    "Matrices": (["indices_are_flattened"], True),
    "Small temporaries": (["small_temporary_as_bytes"], False),
    "Short copies": (["short_copy_by_length"], True),
    "Compared addresses": (
        ["address_equals_itself", "offsets_differ", "alloca_is_not_null", "slot_is_never_read"],
        True,
    ),
    "A pointer into its own object": (["address_stays_inside"], True),
    "Callees' bodies": (["small_functions_ask"], True),
    "Callees' bodies, in large functions too": (["large_functions_ask"], False),
    "A flag for a conditional store": (["promote_under_flag"], False),
    "Rare calls in a loop": (["promote_around_rare_calls"], False),
    "A stand-in for a rare call": (["lend_to_rare_calls"], False),
    "Tables": (["read_table_in_place", "build_table_once"], False),
    "Allocas outside the entry block": (["move_late_slots"], False),
    "Indices that differ": (["indices_keep_apart"], False),
    "Fields of a struct copy": (["struct_copy_by_fields"], False),
    "Reloads after rare calls": (["reload_after_rare_calls"], False),
    "An address in its own object": (["own_address_stays_private"], False),
    "Globals by the call graph": (["globals_by_call_graph"], False),
}


def measure(program: Program, tool: str, flags: str) -> tuple[int, Executed]:
    """The allocas that are left, and what the workload executes."""
    with TemporaryDirectory() as name:
        executable = through_ir(program, "early", tool, flags, Path(name))
        allocas = Path(name, "optimised.ll").read_bytes().count(b" = alloca ")
    compare_output(program, executable)
    return allocas, executed(executable)


def promotions_by_opt(program: Program) -> int:
    """Locations that opt keeps in a register in some loop, wholly or for their loads."""
    with TemporaryDirectory() as name:
        remarks = Path(name, "remarks.yaml")
        flags = ["-disable-output", f"-pass-remarks-output={remarks}", "-pass-remarks-filter=licm"]
        run("opt-22", *shlex.split(OPT_FLAGS), *flags, program.ir("early"))
        return remarks.read_text().count("PromoteLoopAccessesToScalar")


def promotions_by_hornopt(program: Program, hornopt: str, flags: str) -> int:
    """The same count, from the verdicts."""
    lines = run(hornopt, "why", "--format=json", *shlex.split(flags), program.ir("early")).splitlines()
    locations = (verdict for verdict in map(json.loads, lines) if verdict["relation"] == "promoted")
    return sum(bool(verdict["promoted"] or verdict["fallback"]) for verdict in locations)


def print_row(cells: Iterable[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def print_heading(*cells: str) -> None:
    print_row(cells)
    print(f"|{'---|' * len(cells)}")


def print_tools(programs: list[Program], hornopt: str) -> None:
    print_heading("Program", "Optimiser", "Allocas left", "Loop promotions", "Instructions", "Loads", "Stores")
    tools = [("opt-22", "opt-22", OPT_FLAGS), ("hornopt", hornopt, ""), ("`--all-rules`", hornopt, "--all-rules")]
    for program in programs:
        for title, tool, flags in tools:
            allocas, counts = measure(program, tool, flags)
            loops = promotions_by_opt(program) if tool == "opt-22" else promotions_by_hornopt(program, tool, flags)
            millions = (f"{count / 1e6:,.2f}" for count in counts)
            print_row([program.name if tool == "opt-22" else "", title, f"{allocas:,}", str(loops), *millions])


def change(without: Executed, with_it: Executed) -> str:
    percentages = (100 * (new - old) / old for old, new in zip(without, with_it, strict=True))
    return "same" if without == with_it else " / ".join(f"{round(each, 2) + 0:+.2f}" for each in percentages)


def print_kinds(programs: list[Program], hornopt: str) -> None:
    print_heading("Kind", "Default", *(program.name for program in programs))
    usual = [measure(program, hornopt, "")[1] for program in programs]
    for title, (rules, is_on) in KINDS.items():
        flags = " ".join(f"--{'disable' if is_on else 'enable'}-rule {rule}" for rule in rules)
        pairs = zip(usual, (measure(program, hornopt, flags)[1] for program in programs), strict=True)
        changes = [change(other, default) if is_on else change(default, other) for default, other in pairs]
        print_row([title, "on" if is_on else "off", *changes])


def removed(before: Path, instruction: str, *command: str) -> int:
    """How many fewer loads or stores the IR has after the command."""
    pattern = re.compile(rf"^  (?:\S+ = )?{instruction} ", re.MULTILINE)
    return len(pattern.findall(before.read_text())) - len(pattern.findall(run(*command, before)))


def print_eliminations(programs: list[Program], hornopt: str) -> None:
    print_heading("Program", "Loads: `gvn`", "`rle`", "Stores: opt's `dse`", "`dse`")
    for program in programs:
        with TemporaryDirectory() as name:
            promoted = Path(name, "promoted.ll")
            run("opt-22", "-S", "-passes=sroa", program.ir("early"), "-o", promoted)
            counts = [
                removed(promoted, "load", "opt-22", "-S", "-passes=gvn<no-pre;no-load-pre>"),
                removed(promoted, "load", hornopt, "--passes=rle"),
                removed(promoted, "store", "opt-22", "-S", "-passes=dse"),
                removed(promoted, "store", hornopt, "--passes=dse"),
            ]
        print_row([program.name, *(f"{count:,}" for count in counts)])


def main() -> None:
    tables = {"tools": print_tools, "kinds": print_kinds, "eliminations": print_eliminations}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=tables, help="hornopt beside opt, each kind of promotion, or rle and dse")
    parser.add_argument("--out", type=Path, default=REPOSITORY / "target/programs", help="default: target/programs")
    parser.add_argument("--programs", nargs="+", choices=[*NAMES, "tiny"], default=NAMES)
    parser.add_argument("--hornopt", default=str(REPOSITORY / "target/release/hornopt"), help="the optimiser")
    options = parser.parse_args()
    programs = [Program(name, options.out.resolve()) for name in options.programs]
    try:
        tables[options.table](programs, options.hornopt)
    except Failed as failure:
        sys.exit(f"FAILED: {failure}")


if __name__ == "__main__":
    main()
