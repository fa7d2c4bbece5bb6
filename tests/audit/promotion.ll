; In each loop a store on exit, or a load in the preheader, would go wrong.
; RUN: --passes licm --verify
target datalayout = "e-i64:64-n8:16:32:64"

declare void @keep(ptr)
declare i32 @__CxxFrameHandler3(...)
declare ptr @llvm.stacksave.p0()
declare void @llvm.stackrestore.p0(ptr)
declare void @may_throw() memory(none)
declare noalias ptr @malloc(i64)
declare void @llvm.lifetime.start.p0(ptr)
@escaped = global ptr null
@g = global i32 0
@h = global i32 0

define void @before_the_lifetime() {
  ; UNCHANGED
entry:
  %local = alloca i32
  br label %loop
loop:
  br i1 false, label %body, label %exit
body:
  store i32 1, ptr %local
  br label %loop
exit:
  call void @llvm.lifetime.start.p0(ptr %local)
  ret void
}

define void @readonly_copy(ptr byval(i32) align 4 readonly %p) {
  ; UNCHANGED
entry:
  br label %loop
loop:
  br i1 false, label %body, label %exit
body:
  store i32 1, ptr %p
  br label %loop
exit:
  ret void
}

define void @array_with_spare_bits() {
  ; UNCHANGED
entry:
  %local = alloca i16
  store i16 -1, ptr %local
  br label %loop
loop:
  br i1 false, label %body, label %exit
body:
  store [2 x i1] zeroinitializer, ptr %local
  br label %loop
exit:
  %v = load i16, ptr %local
  store i16 %v, ptr @g
  ret void
}

define void @captured_allocation() {
  ; UNCHANGED
entry:
  %block = call noalias ptr @malloc(i64 4)
  store i32 0, ptr %block
  store ptr %block, ptr @escaped
  br label %loop
loop:
  store i32 77, ptr %block
  call void @may_throw()
  br i1 false, label %loop, label %exit
exit:
  ret void
}

define i32 @beyond_the_writable_bytes(ptr noalias writable dereferenceable(4) align 4 %p) {
entry:
  ; IN: @beyond_the_writable_bytes %exit
  ; ABSENT: store
  %at = getelementptr i8, ptr %p, i64 4
  br label %loop
loop:
  %v = load i32, ptr %at
  br i1 false, label %body, label %exit
body:
  store i32 1, ptr %at
  br label %loop
exit:
  ret i32 %v
}

define void @store_may_never_run(i64 %n) {
  ; ABSENT: = load
entry:
  %local = alloca i32
  %at = getelementptr i32, ptr %local, i64 %n
  br label %loop
loop:
  call void @may_throw()
  store i32 77, ptr %at
  br i1 false, label %loop, label %exit
exit:
  ret void
}

define i32 @tag_of_one_member() {
  ; ABSENT: store.*!tbaa
entry:
  br label %loop
loop:
  %v = load i32, ptr @g, !tbaa !2
  store i32 77, ptr @g
  br i1 false, label %loop, label %exit
exit:
  %w = load i32, ptr @g, !tbaa !4
  ret i32 %w
}

define void @exit_is_a_header(i1 %c) {
  ; COUNT: 2 store i32
entry:
  br i1 %c, label %before, label %second
before:
  br label %first
first:
  store i32 1, ptr @g
  br i1 false, label %first, label %second
second:
  store i32 2, ptr @h
  br i1 false, label %second, label %exit
exit:
  ret void
}

define void @loop_is_skipped() {
  ; COUNT: 1 = load
entry:
  br i1 false, label %loop, label %exit
loop:
  %v = load i32, ptr null
  br i1 false, label %loop, label %exit
exit:
  ret void
}

define void @allocation_is_shared() {
  ; IN: @allocation_is_shared %body
  ; PRESENT: store
entry:
  %block = call noalias dereferenceable(4) align 4 ptr @malloc(i64 4)
  call void @keep(ptr %block)
  br label %loop
loop:
  %old = load i32, ptr %block
  br i1 false, label %body, label %exit
body:
  store i32 1, ptr %block
  br label %loop
exit:
  ret void
}

define void @stack_is_restored() {
  ; UNCHANGED
entry:
  br label %scope
scope:
  %saved = call ptr @llvm.stacksave.p0()
  %local = alloca i32
  call void @llvm.stackrestore.p0(ptr %saved)
  br label %loop
loop:
  br i1 false, label %body, label %exit
body:
  store i32 1, ptr %local
  br label %loop
exit:
  ret void
}

define void @left_indirectly(i1 %c) {
  ; UNCHANGED
entry:
  br i1 %c, label %before, label %exit
before:
  br label %loop
loop:
  store i32 1, ptr @g
  indirectbr ptr blockaddress(@left_indirectly, %exit), [label %loop, label %exit]
exit:
  ret void
}

define void @exit_is_a_catchswitch() personality ptr @__CxxFrameHandler3 {
  ; UNCHANGED
entry:
  %local = alloca i32
  br label %loop
loop:
  store i32 1, ptr %local
  invoke void @may_throw() to label %loop unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind to caller
handler:
  %pad = catchpad within %switch []
  unreachable
}

define void @restored_but_loaded() {
  ; COUNT: 1 store i32
entry:
  br label %scope
scope:
  %saved = call ptr @llvm.stacksave.p0()
  %local = alloca i32
  call void @llvm.stackrestore.p0(ptr %saved)
  br label %loop
loop:
  %v = load i32, ptr %local
  br i1 false, label %body, label %exit
body:
  store i32 1, ptr %local
  br label %loop
exit:
  ret void
}

!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!1, !1, i64 0}
!3 = !{!"float", !0, i64 0}
!4 = !{!3, !3, i64 0}

; The scopes keep the two stores apart only if both run.
define i32 @scope_of_a_store_that_never_runs(i1 %again) {
  ; UNCHANGED
entry:
  %cells = alloca [2 x i32]
  store i32 0, ptr %cells
  br label %loop
loop:
  %k = phi i64 [ 0, %entry ], [ 1, %latch ]
  %at = getelementptr i32, ptr %cells, i64 %k
  store i32 7, ptr %at, !noalias !102
  br i1 false, label %never, label %latch
never:
  store i32 1, ptr %cells, !alias.scope !102
  br label %latch
latch:
  %first = icmp eq i64 %k, 0
  br i1 %first, label %loop, label %exit
exit:
  %r = load i32, ptr %cells
  ret i32 %r
}

!100 = distinct !{!100}
!101 = distinct !{!101, !100}
!102 = !{!101}
