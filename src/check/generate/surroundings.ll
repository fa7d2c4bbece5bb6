$grouped = comdat any

@g = global [32 x i8] c"0123456789abcdefghijklmnopqrstuv", align 16
@h = global i32 7, align 4
@own = thread_local global i64 9, align 8
@escaped = global ptr null, align 8
@table = constant [32 x i8] c"ZYXWVUTSRQPONMLKJIHGFEDCBA987654", align 16
@maybe = constant [2 x ptr] [ptr null, ptr @table], align 8
@hidden = internal global i64 3, align 8
@secret = private global [16 x i8] c"abcdefghijklmnop", align 8
@foreign = external global [8 x i8], align 8
@tentative = weak global i32 0, align 4
@optional = extern_weak global i32, align 4
@flag = global i32 0, align 4
@jump_buffer = global [8 x i64] zeroinitializer, align 16
@other_name = alias [32 x i8], ptr @g

define internal i32 @peek(ptr %from) {
  %byte = load i8, ptr %from, align 1
  %result = zext i8 %byte to i32
  ret i32 %result
}

define dso_local i32 @bump(ptr %at) {
  %old = load i8, ptr %at, align 1
  %new = add i8 %old, 1
  store i8 %new, ptr %at, align 1
  ret i32 0
}

define dso_local i32 @stash(ptr %address) {
  store ptr %address, ptr @escaped, align 8
  ret i32 0
}

define dso_local i32 @count(i32 %by) {
  %old = load i32, ptr @h, align 4
  %new = add i32 %old, %by
  store i32 %new, ptr @h, align 4
  ret i32 %old
}

define dso_local i32 @descend(ptr %at, i32 %levels) {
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

define dso_local i32 @relay(i32 %number) {
  %result = call i32 @may_throw(i32 %number)
  ret i32 %result
}

define dso_local ptr @find(i32 %number) {
  %ignored = call i32 @may_throw(i32 %number)
  ret ptr @g
}

define i32 @glance() {
  %value = load i32, ptr @h, align 4
  ret i32 %value
}

define dso_local i32 @follow() {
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

define dso_local i32 @either(ptr %one, i32 %number) {
  %is_odd = trunc i32 %number to i1
  %chosen = select i1 %is_odd, ptr %one, ptr @g
  %result = call i32 @bump(ptr %chosen)
  ret i32 %result
}

define dso_local i32 @ping(ptr %at, i32 %levels) {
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

define dso_local i32 @triangle(i32 %number) mustprogress {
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

define dso_local i32 @lend(ptr %address) {
  %result = call i32 @keeps_to_read(ptr %address)
  ret i32 %result
}

define dso_local i32 @spoil_copy(ptr byval(i8) %copy) {
  %old = call i32 @peek(ptr %copy)
  store i8 0, ptr %copy, align 1
  ret i32 %old
}

define dso_local i32 @report(i32 %number) {
  %seen = call i32 @reads_all()
  %result = call i32 @logs_quietly(i32 %seen)
  ret i32 %result
}

define dso_local i32 @release() {
  fence release
  ret i32 0
}

define dso_local i32 @transfer(ptr %to, ptr %from) {
  %byte = load i8, ptr %from, align 1
  store i8 %byte, ptr %to, align 1
  ret i32 0
}

define dso_local i32 @signal(ptr %at) {
  store volatile i8 1, ptr %at, align 1
  ret i32 0
}

define dso_local i32 @spin(i32 %number) {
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

define dso_local i32 @dormant(ptr %at, i32 %number) {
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

define dso_local ptr @same(ptr %address) {
  ret ptr %address
}

define dso_local ptr @same_again(ptr %address) {
  %result = call ptr @same(ptr %address)
  ret ptr %result
}

define dso_local i32 @rethrow(i32 %number) personality ptr @personality {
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

define dso_local i32 @not_the_builtin() nobuiltin {
  ret i32 0
}

define weak i32 @replaceable(ptr %ignored) {
  ret i32 0
}

define linkonce_odr i32 @inlined(ptr %ignored) {
  ret i32 0
}

define available_externally i32 @imported(ptr %ignored) {
  ret i32 0
}

define i32 @grouped(ptr %ignored) comdat {
  ret i32 0
}

define internal i32 @tick() {
  %result = call i32 @count(i32 1)
  %old = load i32, ptr @hidden, align 4
  %new = add i32 %old, 1
  store i32 %new, ptr @hidden, align 4
  ret i32 %old
}

define dso_local ptr @fetch() {
  %pointer = load ptr, ptr @escaped, align 8
  ret ptr %pointer
}

define dso_local i32 @poke() {
entry:
  %pointer = load ptr, ptr @escaped, align 8
  %is_null = icmp eq ptr %pointer, null
  br i1 %is_null, label %exit, label %somewhere
somewhere:
  store i8 77, ptr %pointer, align 1
  br label %exit
exit:
  ret i32 0
}

define dso_local i32 @sift(i32 %number) personality ptr @personality {
entry:
  %result = invoke i32 @may_throw(i32 %number) to label %exit unwind label %handler
handler:
  %exception = landingpad { ptr, i32 } catch ptr @table
  ret i32 0
exit:
  ret i32 %result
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
declare i32 @sets_errno(i32) nounwind willreturn memory(errnomem: write)
declare i32 @setjmp(ptr)
declare ptr @hands_back(ptr returned) nounwind willreturn speculatable memory(none)
declare ptr @__errno_location() nounwind willreturn memory(none)
declare void @keep(ptr)
declare void @inspects(ptr) nounwind willreturn memory(read)
declare noalias ptr @malloc(i64) nounwind willreturn allocsize(0) memory(inaccessiblemem: readwrite)
declare i32 @personality(...)
declare i32 @llvm.umin.i32(i32, i32)
declare i32 @llvm.umax.i32(i32, i32)
declare i32 @llvm.smin.i32(i32, i32)
declare i32 @llvm.smax.i32(i32, i32)
declare ptr @llvm.threadlocal.address.p0(ptr) nounwind willreturn speculatable memory(none)
declare void @llvm.assume(i1)
declare ptr @llvm.invariant.start.p0(i64, ptr)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.experimental.noalias.scope.decl(metadata)
declare ptr @llvm.launder.invariant.group.p0(ptr)
declare i32 @llvm.eh.sjlj.setjmp(ptr)
declare i8 @llvm.coro.suspend(token, i1)
declare void @llvm.localescape(...)

; !3 to !7 and !17 are type tags, !13 and !14 are lists of one scope, !15 is a range, !18 is the tag of a constant,
; !19 is a number of bytes, and !20 marks a loop.
!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = !{!8, !8, i64 0}
!6 = !{!9, !2, i64 0}
!7 = !{!9, !2, i64 4}
!8 = !{!"float", !1, i64 0}
!9 = !{!"pair", !2, i64 0, !2, i64 4}
!10 = distinct !{!10, !"domain"}
!11 = distinct !{!11, !10, !"first"}
!12 = distinct !{!12, !10, !"second"}
!13 = !{!11}
!14 = !{!12}
!15 = !{i32 0, i32 1000000000}
!16 = !{}
!17 = !{!"short", !1}
!18 = !{!1, !1, i64 0, i64 1}
!19 = !{i64 16}
!20 = distinct !{!20, !21}
!21 = !{!"llvm.loop.mustprogress"}
!22 = !{i32 1, !"SemanticInterposition", i32 1}
