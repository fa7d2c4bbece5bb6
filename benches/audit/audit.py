#!/usr/bin/env python3
"""Applies edits to the rules, runs `hornopt rules audit` on each, and fails if a target is missed.

An edit is a table in one of the TOML files here, with a list of `changes`:

    { add = 'HEAD <-- BODY;' }                   a new rule, which takes the name of the edit
    { rule = NAME, old = TEXT, new = TEXT }      a change within a rule
    { rule = NAME, drop = CONDITION }            a rule without one of its conditions
    { rule = NAME, delete = true }               a rule deleted
    { constant = NAME, value = NUMBER }          another value for a constant
"""

import argparse
import re
import subprocess
import sys
import tempfile
import time
import tomllib
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
MOST_SECONDS = 30
# For each set: whether its edits are sound, and for how many the audit must give the right answer.
TARGETS = {"unsound": (False, 28), "sound": (True, 10), "known": (False, 7)}
MARKS = r"(?:#\[[^\n]*?\)\]\s*)*"


@dataclass
class Change:
    add: str = ""
    rule: str = ""
    old: str = ""
    new: str = ""
    drop: str = ""
    delete: bool = False
    constant: str = ""
    value: int = 0

    def rewritten(self, item: str) -> str:
        if self.constant:
            return f"const {self.constant} = {self.value};"
        if self.delete:
            return ""
        if self.drop:
            condition = MARKS + re.escape(self.drop)
            return re.sub(rf"{condition},\s*|,\s*{condition}(?=;)", "", item, count=1)
        return item.replace(self.old, self.new, 1)

    def apply(self, rules: Path, edit: str) -> str:
        """Makes the change, and returns the name of what it has changed."""
        if self.add:
            (rules / f"{edit}.dl").write_text(f"/// An experiment.\n#[rule({edit})]\n{self.add}\n")
            return edit
        rule = rf"(?:^///[^\n]*\n)*^#\[rule\({self.rule}\)(?s:.*?);$"
        pattern = re.compile(rf"^const {self.constant} = .*;" if self.constant else rule, re.MULTILINE)
        for path in rules.rglob("*.dl"):
            text = path.read_text()
            changed = pattern.sub(lambda item: self.rewritten(item[0]), text)
            if changed != text:
                path.write_text(changed)
                return self.rule or self.constant
        sys.exit(f"{edit} no longer applies to the rules: {self}")


def export_edited(hornopt: str, rules: Path, edit: str, changes: list[Change]) -> list[str]:
    """Writes the edited rules, and returns the names of what the edit has changed."""
    subprocess.run([hornopt, "rules", "export", rules], check=True, capture_output=True)
    return [change.apply(rules, edit) for change in changes]


def audit(hornopt: str, edit: str, changes: list[Change], flags: list[str]) -> tuple[str, float]:
    """What the audit says of an edit, and how long it takes."""
    with tempfile.TemporaryDirectory() as folder:
        rules = Path(folder, "rules")
        names = export_edited(hornopt, rules, edit, changes)
        command = [hornopt, "rules", "audit", "--strict", "--rules", str(rules), "-o", folder, *flags]
        start = time.perf_counter()
        done = subprocess.run(command, check=False, capture_output=True, text=True)
        seconds = time.perf_counter() - start
    if not done.stdout:
        sys.exit(f"{edit}: {done.stderr}")
    if any(re.search(rf"\b{name}\b.*: refuted", done.stdout) for name in names):
        # Only the generator is measured. The audit's own counterexamples were written with these rules in view.
        return ("refuted" if "of a generated module" in done.stdout else "by a file"), seconds
    if "counterexample.ll" in done.stdout:
        return "not named", seconds
    return ("passed" if done.returncode == 0 else "untested"), seconds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("only", nargs="*", help="the sets or edits to try [default: all]")
    parser.add_argument("--hornopt", default=str(HERE.parent.parent / "target/release/hornopt"))
    parser.add_argument("--flags", default="-j 2", help="more flags for the audit")
    parser.add_argument("--dry-run", action="store_true", help="only test that each edit still applies to the rules")
    options = parser.parse_args()

    is_met = True
    for title, (is_sound, target) in TARGETS.items():
        edits = tomllib.loads((HERE / f"{title}.toml").read_text())
        chosen = [name for name in edits if not options.only or {title, name} & set(options.only)]
        right, slowest = 0, 0.0
        for name in chosen:
            changes = [Change(**change) for change in edits[name]["changes"]]
            if options.dry_run:
                with tempfile.TemporaryDirectory() as folder:
                    export_edited(options.hornopt, Path(folder), name, changes)
                continue
            answer, seconds = audit(options.hornopt, name, changes, options.flags.split())
            print(f"{seconds:6.1f} s  {answer:10} {title} {name}", flush=True)
            right += answer == ("passed" if is_sound else "refuted")
            slowest = max(slowest, seconds)
        if len(chosen) == len(edits) and not options.dry_run:
            print(f"{title}: {right} of {len(edits)} right (at least {target}), in at most {slowest:.1f} s each\n")
            is_met &= right >= target and slowest <= MOST_SECONDS
    return 0 if is_met else 3


if __name__ == "__main__":
    sys.exit(main())
