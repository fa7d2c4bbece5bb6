"""Inputs of any size, in shapes that make promotion passes slow."""

from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path

Lines = Iterator[str]

PRELUDE = """target datalayout = "e-i64:64-n32:64"
@total = global i32 0
declare void @consume(i32)
declare i1 @again() memory(inaccessiblemem: readwrite) nounwind willreturn nosync"""
HEADER = "define void @f(ptr noalias %p, i32 %x, i1 %c) {\nentry:"
FOOTER = "ret void\n}"

DEBUG_INFO = """!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "row.c", directory: "")
!3 = distinct !DISubprogram(name: "f", file: !2, type: !7, spFlags: DISPFlagDefinition, unit: !1)
!6 = !DILocation(line: 1, scope: !3)
!7 = !DISubroutineType(types: !{})"""


def bump(name: str, address: str) -> str:
    return (
        f"%old{name} = load i32, ptr {address}\n%new{name} = add i32 %old{name}, 1\nstore i32 %new{name}, ptr {address}"
    )


def repeat_while(name: str, header: str) -> str:
    return f"%again{name} = call i1 @again()\nbr i1 %again{name}, label %{header}, label %after{name}\nafter{name}:"


def live_variables(size: int) -> Lines:
    """Every variable is live across every branch."""
    yield HEADER
    yield from (f"%v{i} = alloca i32\nstore i32 {i}, ptr %v{i}" for i in range(size))
    for i in range(size):
        yield f"br i1 %c, label %set{i}, label %on{i}\nset{i}:\nstore i32 %x, ptr %v{i}\nbr label %on{i}\non{i}:"
    yield from (f"%r{i} = load i32, ptr %v{i}\ncall void @consume(i32 %r{i})" for i in range(size))
    yield FOOTER


def copied_temporaries(size: int) -> Lines:
    """A pair is handed down a chain of temporaries that nothing else touches."""
    yield HEADER
    yield from (f"%t{i} = alloca [16 x i8]" for i in range(size))
    yield "%high = getelementptr i8, ptr %t0, i64 8\nstore ptr %p, ptr %t0\nstore i64 1, ptr %high"
    yield from (
        f"call void @llvm.memcpy.p0.p0.i64(ptr %t{i + 1}, ptr %t{i}, i64 16, i1 false)" for i in range(size - 1)
    )
    yield f"call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %t{size - 1}, i64 16, i1 false)"
    yield FOOTER


def loop_sequence(size: int) -> Lines:
    """One global is promoted in each of many loops."""
    yield HEADER
    for i in range(size):
        yield f"br label %loop{i}\nloop{i}:\n{bump(str(i), '@total')}\n{repeat_while(str(i), f'loop{i}')}"
    yield FOOTER


def loop_nest(size: int) -> Lines:
    """One global is promoted out of a deep nest."""
    yield HEADER
    yield from (f"br label %loop{i}\nloop{i}:" for i in range(size))
    yield bump("", "@total")
    yield from (repeat_while(str(i), f"loop{i}") for i in reversed(range(size)))
    yield FOOTER


def counted_nest(size: int) -> Lines:
    """Each loop of a deep nest has a counter of its own, and tests it at the top, as clang emits them."""
    yield HEADER
    yield from (f"%i{i} = alloca i32" for i in range(size))
    for i in range(size):
        yield f"store i32 0, ptr %i{i}\nbr label %loop{i}\nloop{i}:\n%at{i} = load i32, ptr %i{i}"
        yield f"%more{i} = icmp slt i32 %at{i}, %x\nbr i1 %more{i}, label %body{i}, label %after{i}\nbody{i}:"
    yield bump("", "@total")
    yield from (f"{bump(str(i), f'%i{i}')}\nbr label %loop{i}\nafter{i}:" for i in reversed(range(size)))
    yield FOOTER


def many_accesses(size: int) -> Lines:
    """One function has this many accesses: half to the fields of a local, half to those of an argument in a loop."""
    yield f"{HEADER}\n%local = alloca [100 x i32]"
    for i in range(100):
        yield f"%own{i} = getelementptr i32, ptr %local, i64 {i}\n%far{i} = getelementptr i32, ptr %p, i64 {i}"
    yield "br label %loop\nloop:"
    for i in range(size // 4):
        yield f"{bump(f'a{i}', f'%own{i % 100}')}\n{bump(f'b{i}', f'%far{i % 100}')}"
    yield f"{repeat_while('', 'loop')}\n{FOOTER}"


def debug_fragments(size: int) -> Lines:
    """One variable has this many slices, and a record for each."""
    yield f"define void @f(i32 %x) !dbg !3 {{\n%row = alloca [{size} x i32]"
    for i in range(size):
        place = f"DW_OP_plus_uconst, {4 * i}, DW_OP_LLVM_fragment, {32 * i}, 32"
        yield f"#dbg_declare(ptr %row, !5, !DIExpression({place}), !6)"
    for i in range(size):
        yield f"%at{i} = getelementptr i32, ptr %row, i64 {i}\nstore i32 %x, ptr %at{i}"
    yield f"""{FOOTER}
{DEBUG_INFO}
!4 = !DICompositeType(tag: DW_TAG_structure_type, size: {32 * size})
!5 = !DILocalVariable(name: "row", scope: !3, type: !4)"""


def places_by_rivals(size: int) -> Lines:
    """A loop bumps through each of many pointers, each on a line of its own, so each blocks all the others."""
    pointers = "".join(f", ptr %p{i}" for i in range(size))
    yield f"define void @f(i1 %c{pointers}) !dbg !3 {{\nentry:\nbr label %loop\nloop:"
    for i in range(size):
        line = f"!dbg !DILocation(line: {i + 2}, scope: !3)"
        yield f"%v{i} = load i32, ptr %p{i}, {line}\n%w{i} = add i32 %v{i}, 1\nstore i32 %w{i}, ptr %p{i}, {line}"
    yield f"br i1 %c, label %loop, label %exit, !dbg !6\nexit:\n{FOOTER}\n{DEBUG_INFO}"


def tested_indices(size: int) -> Lines:
    """One number indexes a local array many times, each under a test of its own."""
    yield f"{HEADER}\n%row = alloca [100 x i32]"
    for i in range(size):
        yield f"%fits{i} = icmp ult i32 %x, {50 + i % 50}\nbr i1 %fits{i}, label %set{i}, label %on{i}\nset{i}:"
        yield f"%at{i} = getelementptr inbounds i32, ptr %row, i32 %x\n{bump(str(i), f'%at{i}')}\nbr label %on{i}\non{i}:"
    yield FOOTER


def address_web(size: int) -> Lines:
    """A store goes through the last of a chain of phis, each of which may take a local's address."""
    yield f"{HEADER}\n%local = alloca i32\n%at0 = getelementptr i8, ptr %p, i64 4\nbr label %on0\non0:"
    for i in range(1, size + 1):
        yield f"br i1 %c, label %set{i}, label %on{i}\nset{i}:\nbr label %on{i}\non{i}:"
        yield f"%at{i} = phi ptr [ %local, %set{i} ], [ %at{i - 1}, %on{i - 1} ]"
    yield f"{bump('', f'%at{size}')}\n{FOOTER}"


def small_functions(size: int) -> Lines:
    """A module has this many functions of one variable each."""
    body = "%slot = alloca i32\nstore i32 %x, ptr %slot\n%r = load i32, ptr %slot\nret i32 %r"
    yield from (f"define i32 @f{i}(i32 %x) {{\n{body}\n}}" for i in range(size))


def linked_calls(size: int, last: str) -> Lines:
    """A loop calls the first of many functions, each of which calls the next. The last runs `last`."""
    yield f"@calls = global i32 0\n{HEADER}\nbr label %loop\nloop:\ncall void @link0(i1 %c)\n{bump('', '@total')}"
    yield f"{repeat_while('', 'loop')}\n{FOOTER}"
    for i in range(size):
        deeper = f"call void @link{i + 1}(i1 %c)" if i + 1 < size else last
        own = bump("", "@calls") if i == size // 2 else ""
        yield f"define internal void @link{i}(i1 %c) {{\n{own}\nbr i1 %c, label %deeper, label %done"
        yield f"deeper:\n{deeper}\nbr label %done\ndone:\n{FOOTER}"


def call_chain(size: int) -> Lines:
    """What a call does is known only at the end of a chain of this many functions."""
    return linked_calls(size, "")


def call_cycle(size: int) -> Lines:
    """The same, but the last calls the first."""
    return linked_calls(size, "call void @link0(i1 false)")


# The smaller of the two sizes at which each shape is measured.
SHAPES: dict[Callable[[int], Lines], int] = {
    live_variables: 1000,
    copied_temporaries: 1000,
    loop_sequence: 1000,
    loop_nest: 1000,
    counted_nest: 1000,
    many_accesses: 10_000,
    debug_fragments: 2000,
    places_by_rivals: 30,
    tested_indices: 1000,
    address_web: 2000,
    small_functions: 10_000,
    call_chain: 10_000,
    call_cycle: 10_000,
}


def write(shape: Callable[[int], Lines], size: int, path: Path) -> None:
    """Writes line by line, since the peak memory of this process is the floor of that of its children."""
    with path.open("w") as out:
        out.writelines(f"{line}\n" for line in chain([PRELUDE], shape(size)))
