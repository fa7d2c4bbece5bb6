"""Shapes in which two sets are both large, so that a rule which joins them would cost their product."""

from collections.abc import Callable

from shapes import FOOTER, HEADER, Lines, bump, repeat_while

DECLARATIONS = """declare void @touch(ptr)
declare void @look(ptr captures(none) readonly)
declare i32 @pick() memory(inaccessiblemem: readwrite) nounwind willreturn nosync
declare void @fail() noreturn cold"""
START = f"{DECLARATIONS}\n{HEADER}"
LOOP = "br label %loop\nloop:"
END = f"{repeat_while('', 'loop')}\n{FOOTER}"
TAGS = """!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}"""


def field(name: str, base: str, index: int) -> str:
    return f"%{name} = getelementptr inbounds i32, ptr {base}, i64 {index}"


def pointers(size: int) -> Lines:
    """Pointers `%r0` and on, of which nothing is known."""
    yield from (f"%cell{i} = getelementptr ptr, ptr %p, i64 {i}\n%r{i} = load ptr, ptr %cell{i}" for i in range(size))


def sometimes(name: str, body: str) -> str:
    return f"%do{name} = call i1 @again()\nbr i1 %do{name}, label %yes{name}, label %on{name}\n" + (
        f"yes{name}:\n{body}\nbr label %on{name}\non{name}:"
    )


def loads_by_tagged_stores(size: int) -> Lines:
    """Only type tags keep the invariant loads of a loop apart from its stores."""
    yield START
    yield from pointers(2 * size)
    yield LOOP
    for i in range(size):
        yield f"%v{i} = load float, ptr %r{i}, !tbaa !4\n%n{i} = fptosi float %v{i} to i32"
        yield f"store i32 %n{i}, ptr %r{size + i}, !tbaa !3"
    yield f"{END}\n{TAGS}"


def fields_by_tagged_store(size: int) -> Lines:
    """Each block of a loop bumps a field, and one store of another type may overlap them all."""
    yield START
    yield from pointers(2)
    yield f"{LOOP}\nstore float 1.0, ptr %r1, !tbaa !4"
    for i in range(size):
        yield f"{field(f'at{i}', '%r0', i)}\nstore i32 %x, ptr %at{i}, !tbaa !3\n{sometimes(str(i), '')}"
    yield f"{END}\n{TAGS}"


def fields_in_both_arms(size: int) -> Lines:
    """Each field is stored in both arms of a branch of its own."""
    yield f"{START}\n{LOOP}"
    for i in range(size):
        yield f"{field(f'at{i}', '%p', i)}\nbr i1 %c, label %one{i}, label %two{i}"
        yield from (f"{arm}{i}:\nstore i32 {len(arm)}, ptr %at{i}\nbr label %on{i}" for arm in ("one", "two"))
        yield f"on{i}:"
    yield END


def loads_by_rare_calls(size: int) -> Lines:
    """A loop loads many globals, and has as many calls that seldom run."""
    yield from (f"@g{i} = global i32 0" for i in range(size))
    yield f"{START}\n{LOOP}"
    yield from (
        f"%v{i} = load i32, ptr @g{i}\n{sometimes(str(i), f'call void @consume(i32 %v{i})')}" for i in range(size)
    )
    yield END


def globals_by_callees(size: int) -> Lines:
    """A loop bumps many globals, and calls as many functions that each bump another."""
    for i in range(size):
        yield f"@g{i} = internal global i32 0\n@h{i} = internal global i32 0"
        yield f"define internal void @callee{i}() {{\n{bump('', f'@h{i}')}\n{FOOTER}"
    yield f"{START}\n{LOOP}"
    yield from (f"{bump(str(i), f'@g{i}')}\ncall void @callee{i}()" for i in range(size))
    yield END


def locals_by_captures(size: int) -> Lines:
    """A loop bumps many locals, whose addresses are all let out after it."""
    yield START
    yield from (f"%v{i} = alloca i32" for i in range(size))
    yield LOOP
    yield from (f"{bump(str(i), f'%v{i}')}\ncall void @consume(i32 %x)" for i in range(size))
    yield repeat_while("", "loop")
    yield from (f"call void @touch(ptr %v{i})" for i in range(size))
    yield FOOTER


def loops_by_captures(size: int) -> Lines:
    """One local is bumped in many loops, and let out after each."""
    yield f"{START}\n%local = alloca i32"
    for i in range(size):
        yield f"br label %loop{i}\nloop{i}:\n{bump(str(i), '%local')}\n{repeat_while(str(i), f'loop{i}')}"
        yield "call void @touch(ptr %local)"
    yield FOOTER


def fields_by_readers(size: int) -> Lines:
    """The fields of a local are stored and loaded between calls that only read it."""
    yield f"{START}\n%local = alloca [{size} x i32]"
    for i in range(size):
        yield f"{field(f'at{i}', '%local', i)}\nstore i32 %x, ptr %at{i}\ncall void @look(ptr %local)"
        yield f"%v{i} = load i32, ptr %at{i}\ncall void @consume(i32 %v{i})"
    yield FOOTER


def fields_by_lifetimes(size: int) -> Lines:
    """A local has many fields, and as many lifetimes that each use one."""
    yield f"{START}\n%local = alloca [{size} x i32]"
    for i in range(size):
        yield f"call void @llvm.lifetime.start.p0(ptr %local)\n{field(f'at{i}', '%local', i)}\n{bump(str(i), f'%at{i}')}"
        yield f"call void @consume(i32 %new{i})\ncall void @llvm.lifetime.end.p0(ptr %local)"
    yield FOOTER


def copies_of_one_local(size: int) -> Lines:
    """One pair is copied to many temporaries, whose halves are read."""
    yield f"{START}\n%pair = alloca [2 x i32]"
    yield from (f"%t{i} = alloca [2 x i32]" for i in range(size))
    yield "call void @llvm.memcpy.p0.p0.i64(ptr %pair, ptr %p, i64 8, i1 false)"
    for i in range(size):
        yield f"call void @llvm.memcpy.p0.p0.i64(ptr %t{i}, ptr %pair, i64 8, i1 false)"
        yield f"{field(f'at{i}', f'%t{i}', i % 2)}\n%v{i} = load i32, ptr %at{i}\ncall void @consume(i32 %v{i})"
    yield FOOTER


def phis_of_locals(size: int) -> Lines:
    """Each of a chain of phis may take the address of another local, and the last is loaded."""
    yield START
    yield from (f"%v{i} = alloca i32\nstore i32 {i}, ptr %v{i}" for i in range(size + 1))
    yield "%at0 = getelementptr i8, ptr %v0, i64 0\nbr label %on0\non0:"
    for i in range(1, size + 1):
        yield f"br i1 %c, label %set{i}, label %on{i}\nset{i}:\nbr label %on{i}\non{i}:"
        yield f"%at{i} = phi ptr [ %v{i}, %set{i} ], [ %at{i - 1}, %on{i - 1} ]"
    yield f"%last = load i32, ptr %at{size}\ncall void @consume(i32 %last)\n{FOOTER}"


def selects_of_locals(size: int) -> Lines:
    """The same with selects, and the last is stored through too."""
    yield START
    yield from (f"%v{i} = alloca i32\nstore i32 {i}, ptr %v{i}" for i in range(size + 1))
    yield "%at0 = getelementptr i8, ptr %v0, i64 0"
    yield from (f"%at{i} = select i1 %c, ptr %v{i}, ptr %at{i - 1}" for i in range(1, size + 1))
    yield f"{bump('', f'%at{size}')}\n{FOOTER}"


def comparisons_of_locals(size: int) -> Lines:
    """Many addresses in one local are compared with its end."""
    yield f"{START}\n%local = alloca [{size} x i32]\n{field('end', '%local', size)}"
    for i in range(size):
        yield f"{field(f'at{i}', '%local', i)}\n%is{i} = icmp eq ptr %at{i}, %end\n%n{i} = zext i1 %is{i} to i32"
        yield f"store i32 %n{i}, ptr %at{i}\n%v{i} = load i32, ptr %at{i}\ncall void @consume(i32 %v{i})"
    yield FOOTER


def chain_of_loads(size: int) -> Lines:
    """Each invariant load of a loop gives the address of the next."""
    yield f"{START}\n%at0 = load ptr, ptr %p\n{LOOP}"
    yield from (f"%at{i + 1} = load ptr, ptr %at{i}" for i in range(size))
    yield f"store ptr %at{size}, ptr %p\n{END}"


def promises_by_frees(size: int) -> Lines:
    """A loop may load through many dereferenceable pointers, each made before a call that may free."""
    yield START
    for i in range(size):
        yield f"%r{i} = load ptr, ptr %p, !dereferenceable !{{i64 4}}, !align !{{i64 4}}\ncall void @consume(i32 %x)"
    yield LOOP
    yield from (sometimes(str(i), f"%v{i} = load i32, ptr %r{i}\nstore i32 %v{i}, ptr %p") for i in range(size))
    yield END


def pointers_by_null_tests(size: int) -> Lines:
    """Many pointers are tested for null, one after another, and then a loop may load through each."""
    yield START
    for i in range(size):
        yield f"%r{i} = load ptr, ptr %p, !dereferenceable_or_null !{{i64 4}}, !align !{{i64 4}}"
        yield f"%null{i} = icmp eq ptr %r{i}, null\nbr i1 %null{i}, label %after, label %good{i}\ngood{i}:"
    yield LOOP
    yield from (sometimes(str(i), f"%v{i} = load i32, ptr %r{i}\nstore i32 %v{i}, ptr %p") for i in range(size))
    yield END


def loads_by_checks(size: int) -> Lines:
    """A loop loads many fields, and may leave for a call that fails after each."""
    yield f"{START}\n{LOOP}"
    for i in range(size):
        yield f"{field(f'at{i}', '%p', i)}\n%v{i} = load i32, ptr %at{i}\n%fits{i} = icmp ult i32 %v{i}, %x"
        yield f"br i1 %fits{i}, label %on{i}, label %bad{i}\nbad{i}:\ncall void @fail()\nunreachable\non{i}:"
    yield f"{bump('', '@total')}\n{END}"


def stores_by_exits(size: int) -> Lines:
    """A loop stores to one location many times, and may be left after each."""
    yield f"{START}\n{LOOP}"
    for i in range(size):
        yield f"%stop{i} = call i1 @again()\nbr i1 %stop{i}, label %after, label %on{i}\non{i}:\n{bump(str(i), '%p')}"
    yield END


def indexed_rows(size: int) -> Lines:
    """A loop bumps many elements of one array, each at an invariant index of its own."""
    yield START
    yield from (
        f"%n{i} = call i32 @pick()\n%at{i} = getelementptr inbounds i32, ptr %p, i32 %n{i}" for i in range(size)
    )
    yield LOOP
    yield from (bump(str(i), f"%at{i}") for i in range(size))
    yield END


def nest_of_fields(size: int) -> Lines:
    """Each loop of a nest bumps a field of its own."""
    yield START
    yield from (
        f"br label %loop{i}\nloop{i}:\n{field(f'at{i}', '%p', i)}\n{bump(str(i), f'%at{i}')}" for i in range(size)
    )
    yield from (repeat_while(str(i), f"loop{i}") for i in reversed(range(size)))
    yield FOOTER


def mesh_of_gotos(size: int) -> Lines:
    """An irreducible graph of states bumps a local and a field."""
    yield f"{START}\n%local = alloca i32\nstore i32 0, ptr %local\nbr i1 %c, label %state0, label %state{size // 2}"
    for i in range(size):
        yield f"state{i}:\n{bump(f'a{i}', '%local')}\n{bump(f'b{i}', '%p')}\n%n{i} = call i32 @pick()"
        targets = enumerate([(i + 1) % size, (7 * i + 3) % size, (13 * i + 5) % size])
        yield f"switch i32 %n{i}, label %done [{' '.join(f'i32 {k}, label %state{to}' for k, to in targets)}]"
    yield f"done:\n%last = load i32, ptr %local\ncall void @consume(i32 %last)\n{FOOTER}"


def chain_of_references(size: int) -> Lines:
    """Each local holds the address of the one before, so each promotion uncovers the next."""
    yield f"{START}\n%v0 = alloca ptr\nstore ptr %p, ptr %v0"
    yield from (f"%v{i + 1} = alloca ptr\nstore ptr %v{i}, ptr %v{i + 1}" for i in range(size))
    yield f"%at{size} = load ptr, ptr %v{size}"
    yield from (f"%at{i} = load ptr, ptr %at{i + 1}" for i in reversed(range(size)))
    yield f"call void @touch(ptr %at0)\n{FOOTER}"


def fields_by_exits(size: int) -> Lines:
    """A loop stores to many fields, and then has as many ways to return."""
    yield f"{START}\n{LOOP}"
    yield from (f"{field(f'at{i}', '%p', i)}\nstore i32 %x, ptr %at{i}" for i in range(size))
    yield from (f"br i1 %c, label %out{i}, label %on{i}\nout{i}:\nret void\non{i}:" for i in range(size))
    yield END


def fields_by_fills(size: int) -> Lines:
    """A local has many fields, and is cleared before the use of each."""
    yield f"{START}\n%row = alloca [{size} x i32]"
    for i in range(size):
        yield f"call void @llvm.memset.p0.i64(ptr %row, i8 0, i64 {4 * size}, i1 false)"
        yield f"{field(f'at{i}', '%row', i)}\n{bump(str(i), f'%at{i}')}"
    yield FOOTER


def users_by_predecessors(size: int) -> Lines:
    """A phi with many predecessors may take a local's address, and many fields are loaded through it."""
    yield f"{START}\n%row = alloca [{size} x i32]"
    yield from (f"br i1 %c, label %join, label %way{i}\nway{i}:" for i in range(size))
    inputs = "".join(f", [ %p, %way{i} ]" for i in range(size))
    yield f"br label %join\njoin:\n%either = phi ptr [ %row, %entry ]{inputs}"
    yield from (f"{field(f'at{i}', '%either', i)}\n%v{i} = load i32, ptr %at{i}" for i in range(size))
    yield FOOTER


def locals_by_keepers(size: int) -> Lines:
    """Each of many locals is given to a rare call, which may keep its address."""
    yield START
    yield from (f"%v{i} = alloca i32" for i in range(size))
    yield from (f"{bump(str(i), f'%v{i}')}\n{sometimes(str(i), f'call void @touch(ptr %v{i})')}" for i in range(size))
    yield FOOTER


def lifetimes_by_loops(size: int) -> Lines:
    """Each of many loops may set a local of its own, which has a lifetime and is let out afterwards."""
    yield START
    yield from (f"%v{i} = alloca i32" for i in range(size))
    for i in range(size):
        yield f"call void @llvm.lifetime.start.p0(ptr %v{i})\nbr label %loop{i}\nloop{i}:"
        yield f"{sometimes(str(i), bump(str(i), f'%v{i}'))}\n{repeat_while(str(i), f'loop{i}')}"
        yield f"call void @touch(ptr %v{i})\ncall void @llvm.lifetime.end.p0(ptr %v{i})"
    yield FOOTER


def asking_loop(name: str, callee: str) -> str:
    """A function whose loop could keep a global in a register, were it not for its callee."""
    body = f"{LOOP}\ncall void @{callee}()\n{bump('', '@total')}\n{END}"
    return f"define void @{name}() {{\nentry:\n{body}"


def loops_by_one_callee(size: int) -> Lines:
    """Many loops call one large function, which in the end may write anything."""
    yield "declare void @unknown()\n@other = global i32 0"
    yield "define void @last() {\ncall void @unknown()\nret void\n}\ndefine void @large() {"
    yield from (bump(str(i), "@other") for i in range(size))
    yield f"call void @last()\n{FOOTER}"
    yield from (asking_loop(f"asker{i}", "large") for i in range(size))


def loops_along_calls(size: int) -> Lines:
    """Each function of a chain has a loop that calls the next, and the last may write anything."""
    yield f"declare void @link{size}()"
    yield from (asking_loop(f"link{i}", f"link{i + 1}") for i in range(size))


def locals_in_one_phi(size: int) -> Lines:
    """A switch chooses among many locals, and several loads read the choice."""
    yield START
    yield from (f"%v{i} = alloca i32\nstore i32 {i}, ptr %v{i}" for i in range(size))
    yield f"switch i32 %x, label %case0 [{' '.join(f'i32 {i}, label %case{i}' for i in range(size))}]"
    yield from (f"case{i}:\nbr label %join" for i in range(size))
    yield f"join:\n%chosen = phi ptr {', '.join(f'[ %v{i}, %case{i} ]' for i in range(size))}"
    yield from (f"%r{i} = load i32, ptr %chosen\ncall void @consume(i32 %r{i})" for i in range(8))
    yield FOOTER


def markers_in_one_block(size: int) -> Lines:
    """The lifetime of one local starts and ends many times in a row, before a loop that may set it."""
    start, end = (f"call void @llvm.lifetime.{mark}.p0(ptr %local)" for mark in ("start", "end"))
    yield f"{START}\n%local = alloca i32"
    yield from [f"{start}\ncall void @fill(ptr %local)\n{end}"] * size
    yield f"{start}\n{LOOP}\n{sometimes('', 'store i32 1, ptr %local')}\n{END}"
    yield "declare void @fill(ptr captures(none))"


def arrays_of_one_object(size: int) -> Lines:
    """A loop bumps one element in each of many small arrays, which only the bounds of their indices keep apart."""
    yield f"{START}\n{LOOP}"
    for i in range(size):
        yield f"{field(f'row{i}', '%p', 4 * i)}\n%n{i} = and i32 %x, 3"
        yield f"%at{i} = getelementptr inbounds i32, ptr %row{i}, i32 %n{i}\n{bump(str(i), f'%at{i}')}"
    yield END


def loads_by_scoped_calls(size: int) -> Lines:
    """A loop loads many fields of a private object, among as many calls that each avoid an alias scope."""
    yield f"{START}\n{LOOP}"
    for i in range(size):
        yield f"{field(f'at{i}', '%p', i)}\n%v{i} = load i32, ptr %at{i}\ncall void @consume(i32 %v{i}), !noalias !2"
    yield f"{END}\n!0 = distinct !{{!0}}\n!1 = distinct !{{!1, !0}}\n!2 = !{{!1}}"


# The smaller of the two sizes at which each shape is measured.
SHAPES: dict[Callable[[int], Lines], int] = {
    loads_by_tagged_stores: 300,
    fields_by_tagged_store: 300,
    fields_in_both_arms: 300,
    loads_by_rare_calls: 300,
    globals_by_callees: 300,
    locals_by_captures: 300,
    loops_by_captures: 300,
    fields_by_readers: 300,
    fields_by_lifetimes: 300,
    copies_of_one_local: 300,
    phis_of_locals: 300,
    selects_of_locals: 300,
    comparisons_of_locals: 300,
    chain_of_loads: 300,
    promises_by_frees: 300,
    pointers_by_null_tests: 300,
    loads_by_checks: 300,
    stores_by_exits: 300,
    indexed_rows: 300,
    nest_of_fields: 30,
    mesh_of_gotos: 300,
    chain_of_references: 100,
    fields_by_exits: 300,
    fields_by_fills: 300,
    users_by_predecessors: 300,
    locals_by_keepers: 300,
    lifetimes_by_loops: 300,
    loops_by_one_callee: 300,
    loops_along_calls: 300,
    locals_in_one_phi: 300,
    loads_by_scoped_calls: 1000,
    arrays_of_one_object: 250,
    markers_in_one_block: 3000,
}
