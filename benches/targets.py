"""What the benchmarks share: where the optimiser is, and how one says that it missed a target."""

from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
HORNOPT = ROOT / "target/release/hornopt"


def status(is_met: bool) -> int:
    """The exit status. A missed target gives 3, so that it can be told from a benchmark that is broken."""
    return 0 if is_met else 3
