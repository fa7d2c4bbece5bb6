"""Shapes whose cost lies in their graphs: of blocks, of values that flow into phis, or of calls."""

from collections.abc import Callable

from pair_shapes import END, LOOP, START, sometimes
from shapes import FOOTER, HEADER, Lines, bump, repeat_while

LOCAL = f"{START}\n%local = alloca i32\nstore i32 0, ptr %local"
RESULT = f"%last = load i32, ptr %local\ncall void @consume(i32 %last)\n{FOOTER}"


def ladder_of_swaps(size: int) -> Lines:
    """Two locals may be swapped many times, as in a sorting network, so each phi takes both of the last."""
    yield f"{LOCAL}\n%other = alloca i32\nstore i32 %x, ptr %other"
    for i in range(size):
        loads = f"%a{i} = load i32, ptr %local\n%b{i} = load i32, ptr %other"
        yield sometimes(str(i), f"{loads}\nstore i32 %b{i}, ptr %local\nstore i32 %a{i}, ptr %other")
    yield RESULT


def overlapping_jumps(size: int) -> Lines:
    """Each block may skip the next six, so none dominates another."""
    yield f"{LOCAL}\nbr label %step0"
    for i in range(size):
        yield f"step{i}:\n{bump(str(i), '%local')}\nbr i1 %c, label %step{min(i + 7, size)}, label %step{i + 1}"
    yield f"step{size}:\n{RESULT}"


def steps_by_entries(size: int) -> Lines:
    """Each of a chain of tests may enter a chain of steps, one step further on than the last."""
    yield LOCAL
    yield from (f"store i32 {i}, ptr %local\nbr i1 %c, label %step{i}, label %test{i}\ntest{i}:" for i in range(size))
    yield from (f"br label %step{i}\nstep{i}:\n{bump(str(i), '%local')}" for i in range(size))
    yield RESULT


def steps_that_lead_back(size: int) -> Lines:
    """Each of a chain of tests may enter a chain of steps, which can be walked both ways."""
    yield f"{LOCAL}\nbr label %start\nstart:"
    yield from (f"br i1 %c, label %test{i}, label %step{size - 1 - i}\ntest{i}:" for i in range(size))
    for i in range(size):
        yield f"br label %step{i}\nstep{i}:\nbr i1 %c, label %on{i}, label %step{max(i - 1, 0)}\non{i}:"
    yield RESULT


def ladder_of_cleanups(size: int) -> Lines:
    """Each of many things to undo is made after a branch, and making or undoing it may fail, as with Rust's locals."""
    yield LOCAL
    for i in range(size):
        yield f"br i1 %c, label %made{i}, label %rung{i}\nmade{i}:\n{sometimes(str(i), bump(str(i), '%local'))}"
    yield from (f"br i1 %c, label %undone{i}, label %rung{i}\nundone{i}:" for i in reversed(range(size)))
    yield from (f"br label %rung{i}\nrung{i}:" for i in reversed(range(size)))
    yield RESULT


def crossing_jumps(size: int) -> Lines:
    """Each of many tests may jump back to a step of its own, the first to the first, which makes one deep nest."""
    yield START
    yield from (f"br label %step{i}\nstep{i}:\n{bump(str(i), '%p')}" for i in range(size))
    yield from (f"br i1 %c, label %step{i}, label %test{i}\ntest{i}:" for i in range(size))
    yield FOOTER


def loops_by_pads(size: int) -> Lines:
    """Each of many loops bumps a field, and may unwind to a pad that it shares with a call before it."""
    yield f"declare void @may_throw()\n{HEADER.replace(' {', ' personality ptr @may_throw {')}"
    for i in range(size):
        yield f"invoke void @may_throw() to label %loop{i} unwind label %pad{i}"
        yield f"pad{i}:\n%thrown{i} = landingpad i32 cleanup\nresume i32 %thrown{i}\nloop{i}:\n{bump(str(i), '%p')}"
        yield f"invoke void @may_throw() to label %on{i} unwind label %pad{i}\non{i}:\n{repeat_while(str(i), f'loop{i}')}"
    yield FOOTER


def callers_by_globals(size: int) -> Lines:
    """Many functions call one that sets many globals, each through a function of its own."""
    for i in range(size):
        yield f"@g{i} = internal global i32 0\ndefine internal void @set{i}() {{\nstore i32 0, ptr @g{i}\n{FOOTER}"
        yield f"define void @caller{i}() {{\ncall void @hub()\n{FOOTER}"
    yield "define internal void @hub() {"
    yield from (f"call void @set{i}()" for i in range(size))
    yield f"{FOOTER}\n{START}\n{LOOP}\n{bump('', '@g0')}\ncall void @hub()\n{END}"


# The smaller of the two sizes at which each shape is measured.
SHAPES: dict[Callable[[int], Lines], int] = {
    ladder_of_swaps: 1000,
    overlapping_jumps: 1000,
    steps_by_entries: 1000,
    steps_that_lead_back: 1000,
    ladder_of_cleanups: 1000,
    crossing_jumps: 100,
    loops_by_pads: 500,
    callers_by_globals: 300,
}
