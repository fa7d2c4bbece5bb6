; In most of these functions a stand-in for the alloca would go wrong.
; RUN: --passes sroa --enable-rule lend_to_rare_calls --verify
target datalayout = "e-i64:64-n8:16:32:64"

declare void @change(ptr captures(none))
declare void @keep(ptr)
declare void @later()
declare ptr @llvm.invariant.start.p0(i64, ptr captures(none))
declare i32 @finish(i1, ptr captures(none))
declare i32 @__CxxFrameHandler3(...)

define i32 @element_is_read_after_the_call(i1 noundef %rare, i32 noundef %n) {
  ; ABSENT: lent
entry:
  %row = alloca [4 x i32]
  store i128 1, ptr %row
  %first = load i32, ptr %row
  %i = and i32 %n, 3
  %element = getelementptr inbounds i32, ptr %row, i32 %i
  br i1 %rare, label %seldom, label %join
seldom:
  call void @keep(ptr %row)
  br label %join
join:
  call void @later()
  %v = load i32, ptr %element
  %sum = add i32 %v, %first
  ret i32 %sum
}

define i32 @merge_is_read_after_the_call(i1 noundef %rare, i1 noundef %c, ptr %p) {
  ; ABSENT: lent
entry:
  %slot = alloca i32
  store i32 1, ptr %slot
  %first = load i32, ptr %slot
  %either = select i1 %c, ptr %slot, ptr %p
  br i1 %rare, label %seldom, label %join
seldom:
  call void @keep(ptr %slot)
  br label %join
join:
  call void @later()
  %v = load i32, ptr %either
  %sum = add i32 %v, %first
  ret i32 %sum
}

define i32 @used_in_the_same_block(i1 noundef %rare) {
  ; UNCHANGED
entry:
  %slot = alloca i32
  store i32 1, ptr %slot
  br i1 %rare, label %seldom, label %usual
seldom:
  call void @keep(ptr %slot)
  call void @later()
  %v = load i32, ptr %slot
  ret i32 %v
usual:
  ret i32 0
}

define i32 @used_two_blocks_later(i1 noundef %rare) {
  ; UNCHANGED
entry:
  %slot = alloca i32
  store i32 1, ptr %slot
  br i1 %rare, label %seldom, label %join
seldom:
  call void @keep(ptr %slot)
  br label %between
between:
  call void @later()
  br label %join
join:
  %v = load i32, ptr %slot
  ret i32 %v
}

define i32 @invoke_unwinds_to_a_funclet(i1 noundef %rare) personality ptr @__CxxFrameHandler3 {
  ; UNCHANGED
entry:
  %slot = alloca i32
  store i32 1, ptr %slot
  br i1 %rare, label %seldom, label %join
seldom:
  invoke void @change(ptr %slot) to label %join unwind label %handler
handler:
  %pad = cleanuppad within none []
  cleanupret from %pad unwind to caller
join:
  %v = load i32, ptr %slot
  ret i32 %v
}

define i32 @kept_by_a_bundle(i1 noundef %rare) {
  ; UNCHANGED
entry:
  %slot = alloca i32
  store i32 1, ptr %slot
  br i1 %rare, label %seldom, label %join
seldom:
  call void @later() [ "unknown"(ptr %slot) ]
  br label %join
join:
  call void @later()
  %v = load i32, ptr %slot
  ret i32 %v
}

define i32 @nothing_may_follow_the_call(i1 noundef %rare, ptr %unused) {
  ; UNCHANGED
entry:
  %slot = alloca i32
  store i32 1, ptr %slot
  br i1 %rare, label %seldom, label %usual
seldom:
  %result = musttail call i32 @finish(i1 %rare, ptr %slot)
  ret i32 %result
usual:
  %v = load i32, ptr %slot
  ret i32 %v
}

define i32 @intrinsic_speaks_of_the_object(i1 noundef %rare, i1 noundef %again) {
  ; ABSENT: lent
entry:
  %slot = alloca i32
  store i32 1, ptr %slot
  br i1 %rare, label %seldom, label %join
seldom:
  %token = call ptr @llvm.invariant.start.p0(i64 4, ptr %slot)
  br i1 %again, label %more, label %join
more:
  call void @change(ptr %slot)
  br label %join
join:
  %v = load i32, ptr %slot
  ret i32 %v
}

define i32 @only_one_is_lent(i1 noundef %rare) {
  ; COUNT: 1 lent = alloca
entry:
  %slot = alloca i32
  %other = alloca i32
  call void @llvm.lifetime.start.p0(ptr %slot)
  store i32 1, ptr %slot
  call void @keep(ptr %other)
  br i1 %rare, label %seldom, label %join
seldom:
  call void @change(ptr %slot)
  br label %join
join:
  %v = load i32, ptr %slot
  call void @llvm.lifetime.end.p0(ptr %slot)
  ret i32 %v
}

define i32 @only_the_call_takes_the_stand_in(i1 noundef %rare, i32 noundef %n) {
  ; COUNT: 1 lent = alloca
entry:
  %row = alloca [4 x i32]
  store i128 1, ptr %row
  %i = and i32 %n, 3
  %element = getelementptr inbounds i32, ptr %row, i32 %i
  store i32 2, ptr %element
  br i1 %rare, label %seldom, label %join
seldom:
  call void @change(ptr %row)
  br label %join
join:
  %v = load i32, ptr %row
  ret i32 %v
}
