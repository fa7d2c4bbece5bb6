
define internal i32 @peek(ptr %from) {
  %byte = load i8, ptr %from, align 1
  %result = zext i8 %byte to i32
  ret i32 %result
}

define i32 @bump(ptr %at) {
  %old = load i8, ptr %at, align 1
  %new = add i8 %old, 1
  store i8 %new, ptr %at, align 1
  ret i32 0
}

define i32 @stash(ptr %address) {
  store ptr %address, ptr @escaped, align 8
  ret i32 0
}

define i32 @count(i32 %by) {
  %old = load i32, ptr @h, align 4
  %new = add i32 %old, %by
  store i32 %new, ptr @h, align 4
  ret i32 %old
}

define i32 @descend(ptr %at, i32 %levels) {
entry:
  %left = and i32 %levels, 3
  %done = icmp eq i32 %left, 0
  br i1 %done, label %bottom, label %deeper
bottom:
  %bumped = call i32 @bump(ptr %at)
  ret i32 %bumped
deeper:
  %fewer = sub i32 %left, 1
  %result = call i32 @descend(ptr %at, i32 %fewer)
  ret i32 %result
}

define i32 @relay(i32 %number) {
  %result = call i32 @may_throw(i32 %number)
  ret i32 %result
}

define ptr @find(i32 %number) {
  %ignored = call i32 @may_throw(i32 %number)
  ret ptr @g
}

define i32 @glance() {
  %value = load i32, ptr @h, align 4
  ret i32 %value
}

define i32 @follow() {
entry:
  %pointer = load ptr, ptr @escaped, align 8
  %is_null = icmp eq ptr %pointer, null
  br i1 %is_null, label %nowhere, label %somewhere
nowhere:
  ret i32 0
somewhere:
  %result = call i32 @peek(ptr %pointer)
  ret i32 %result
}

define i32 @either(ptr %one, i32 %number) {
  %is_odd = trunc i32 %number to i1
  %chosen = select i1 %is_odd, ptr %one, ptr @g
  %result = call i32 @bump(ptr %chosen)
  ret i32 %result
}

define i32 @ping(ptr %at, i32 %levels) {
entry:
  %left = and i32 %levels, 3
  %done = icmp eq i32 %left, 0
  br i1 %done, label %bottom, label %deeper
bottom:
  %seen = call i32 @peek(ptr %at)
  ret i32 %seen
deeper:
  %result = call i32 @pong(ptr %at, i32 %left)
  ret i32 %result
}

define internal i32 @pong(ptr %at, i32 %levels) {
  %fewer = sub i32 %levels, 1
  %result = call i32 @ping(ptr %at, i32 %fewer)
  %counted = call i32 @count(i32 %result)
  ret i32 %counted
}

define i32 @triangle(i32 %number) mustprogress {
entry:
  %last = and i32 %number, 3
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %i, %last
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %next
}

define i32 @lend(ptr %address) {
  %result = call i32 @keeps_to_read(ptr %address)
  ret i32 %result
}

define i32 @spoil_copy(ptr byval(i8) %copy) {
  %old = call i32 @peek(ptr %copy)
  store i8 0, ptr %copy, align 1
  ret i32 %old
}

define i32 @report(i32 %number) {
  %seen = call i32 @reads_all()
  %result = call i32 @logs_quietly(i32 %seen)
  ret i32 %result
}

define i32 @release() {
  fence release
  ret i32 0
}

define i32 @transfer(ptr %to, ptr %from) {
  %byte = load i8, ptr %from, align 1
  store i8 %byte, ptr %to, align 1
  ret i32 0
}

define i32 @signal(ptr %at) {
  store volatile i8 1, ptr %at, align 1
  ret i32 0
}

define i32 @spin(i32 %number) {
entry:
  br label %loop
loop:
  %left = phi i32 [ %number, %entry ], [ %half, %loop ]
  %half = lshr i32 %left, 8
  %more = icmp ne i32 %half, 0
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %left
}

define i32 @dormant(ptr %at, i32 %number) {
entry:
  %wakes = icmp eq i32 %number, 123456789
  br i1 %wakes, label %awake, label %exit
awake:
  store i8 1, ptr %at, align 1
  br label %exit
exit:
  %result = call i32 @count(i32 1)
  ret i32 %result
}

define ptr @same(ptr %address) {
  ret ptr %address
}

define ptr @same_again(ptr %address) {
  %result = call ptr @same(ptr %address)
  ret ptr %result
}

define i32 @rethrow(i32 %number) personality ptr @personality {
entry:
  %result = invoke i32 @may_throw(i32 %number) to label %exit unwind label %handler
handler:
  %exception = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %exception
exit:
  ret i32 %result
}

define i32 @untouched() "noipa" {
  ret i32 0
}

define i32 @not_the_builtin() nobuiltin {
  ret i32 0
}

define weak i32 @replaceable(ptr %ignored) {
  ret i32 0
}

declare i32 @anything()
declare i32 @anything_with(ptr)
declare i32 @returns(ptr captures(none)) nounwind willreturn
declare i32 @may_throw(i32) willreturn memory(none)
declare i32 @may_hang(i32) nounwind memory(none)
declare void @quit(i32) noreturn
declare i32 @pure(i32) nounwind willreturn memory(none)
declare i32 @speculatable(i32) nounwind willreturn speculatable memory(none)
declare i32 @logs(i32) memory(inaccessiblemem: readwrite)
declare i32 @logs_quietly(i32) nounwind willreturn nosync memory(inaccessiblemem: readwrite)
declare i32 @reads_all() nounwind willreturn memory(read)
declare i32 @reads_or_throws() memory(read)
declare i32 @writes_all() nounwind willreturn memory(write)
declare i32 @reads(ptr captures(none)) nounwind willreturn memory(argmem: read)
declare i32 @edits(ptr captures(none)) nounwind willreturn nosync memory(argmem: readwrite)
declare i32 @edits_or_throws(ptr captures(none)) memory(argmem: readwrite)
declare i32 @borrows(ptr readonly captures(none))
declare i32 @keeps_to_read(ptr readonly captures(address, read_provenance))
declare i32 @reads_and_keeps(ptr readonly)
declare i32 @compares(ptr captures(address))
declare i32 @takes_copy(ptr byval(i8))
declare void @keep(ptr)
declare void @inspects(ptr) nounwind willreturn memory(read)
declare noalias ptr @malloc(i64) nounwind willreturn allocsize(0) memory(inaccessiblemem: readwrite)
declare i32 @personality(...)
declare i32 @llvm.umin.i32(i32, i32)
declare ptr @llvm.threadlocal.address.p0(ptr) nounwind willreturn speculatable memory(none)
declare void @llvm.assume(i1)
declare ptr @llvm.invariant.start.p0(i64, ptr)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.experimental.noalias.scope.decl(metadata)
