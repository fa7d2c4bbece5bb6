; Calls that depend on more, or do more, than their memory attributes or their callees' bodies say.
; RUN: --passes sroa,licm --all-rules --verify
target datalayout = "e-i64:64-n8:16:32:64"

@g = global i32 0
@buffer = global [64 x i8] zeroinitializer

declare void @anything()
declare void @show(i32)
declare i32 @vote() convergent nounwind willreturn memory(none)
declare i32 @round(float) nounwind willreturn memory(none)
declare noalias nonnull ptr @fresh() nounwind willreturn memory(none)
declare void @scatter(<2 x ptr>) nounwind willreturn memory(argmem: write)
declare void @takes_in_place(ptr inalloca(i32) readnone captures(none)) memory(argmem: readwrite)
declare void @takes_error(ptr swifterror captures(none))
declare void @jumps_away() nounwind
declare i32 @setjmp(ptr) returns_twice
declare void @longjmp(ptr, i32) noreturn
declare i32 @personality(...)

define i32 @assembly_has_side_effects() {
  ; IN: @assembly_has_side_effects %loop
  ; PRESENT: asm
entry:
  store i32 0, ptr @g
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %loop ]
  %time = call i32 asm sideeffect "rdtsc", "={ax}"() nounwind willreturn memory(none)
  br i1 %first, label %loop, label %end
end:
  ret i32 %time
}

define void @threads_differ_from_trip_to_trip() convergent {
  ; UNCHANGED
entry:
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %loop ]
  %votes = call i32 @vote()
  call void @show(i32 %votes)
  br i1 %first, label %loop, label %end
end:
  ret void
}

define void @rounding_mode_changes(float noundef %x) strictfp {
  ; UNCHANGED
entry:
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %loop ]
  %whole = call i32 @round(float %x) strictfp
  call void @show(i32 %whole) strictfp
  br i1 %first, label %loop, label %end
end:
  ret void
}

define i32 @each_call_gives_another_object() {
  ; UNCHANGED
entry:
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %loop ]
  %object = call ptr @fresh()
  %seen = load i32, ptr %object
  store i32 77, ptr %object
  br i1 %first, label %loop, label %end
end:
  ret i32 %seen
}

define i32 @writes_through_a_vector() {
  ; UNCHANGED
entry:
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %loop ]
  %seen = load i32, ptr @g
  call void @scatter(<2 x ptr> <ptr @g, ptr @g>)
  br i1 %first, label %loop, label %end
end:
  ret i32 %seen
}

define internal void @scatters_to_the_global() {
  call void @scatter(<2 x ptr> <ptr @g, ptr @g>)
  ret void
}

define i32 @callee_writes_through_a_vector() {
  ; UNCHANGED
entry:
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %loop ]
  %seen = load i32, ptr @g
  call void @scatters_to_the_global()
  br i1 %first, label %loop, label %end
end:
  ret i32 %seen
}

define internal void @instrumented() "instrument-function-entry"="mcount" {
  ret void
}

define i32 @callee_is_instrumented() {
  ; UNCHANGED
entry:
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %loop ]
  %seen = load i32, ptr @g
  call void @instrumented()
  br i1 %first, label %loop, label %end
end:
  ret i32 %seen
}

define internal void @ignores(ptr %unused) {
  ret void
}

define i32 @runtime_writes_an_argument() {
  ; PRESENT: %seen = load i32
  %slot = alloca i32
  store i32 1, ptr %slot
  call void @ignores(ptr %slot) [ "runtime"() ]
  %seen = load i32, ptr %slot
  ret i32 %seen
}

define i32 @runtime_keeps_a_bundle_operand(i1 noundef %rare) {
  ; ABSENT: lent
entry:
  %slot = alloca i32
  store i32 1, ptr %slot
  br i1 %rare, label %seldom, label %join
seldom:
  call void @anything() [ "runtime"(ptr %slot) ]
  br label %join
join:
  call void @anything()
  %seen = load i32, ptr %slot
  ret i32 %seen
}

define internal void @rethrows() personality ptr @personality {
  resume { ptr, i32 } zeroinitializer
}

define void @callee_resumes(i32 noundef %n) {
  ; UNCHANGED
entry:
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %loop ]
  store i32 %n, ptr @g
  call void @rethrows()
  br i1 %first, label %loop, label %end
end:
  ret void
}

define i32 @callee_owns_its_argument(i1 noundef %rare) {
  ; ABSENT: lent
entry:
  %arguments = alloca inalloca i32
  store i32 1, ptr %arguments
  %seen = load i32, ptr %arguments
  br i1 %rare, label %seldom, label %end
seldom:
  call void @takes_in_place(ptr inalloca(i32) %arguments)
  br label %end
end:
  ret i32 %seen
}

define ptr @error_slot_has_no_stand_in(i1 noundef %rare) {
  ; ABSENT: lent
entry:
  %error = alloca swifterror ptr
  store ptr null, ptr %error
  br i1 %rare, label %seldom, label %end
seldom:
  call void @takes_error(ptr swifterror %error)
  br label %end
end:
  %thrown = load ptr, ptr %error
  ret ptr %thrown
}

define void @jump_is_no_unwinding(ptr noalias dead_on_unwind %result, i32 noundef %n) {
  ; UNCHANGED
entry:
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %loop ]
  store i32 %n, ptr %result
  call void @jumps_away()
  br i1 %first, label %loop, label %end
end:
  ret void
}

define internal void @fails(ptr captures(none) %code) {
  store volatile i32 7, ptr %code
  call void @longjmp(ptr @buffer, i32 1)
  unreachable
}

define i32 @rare_call_jumps_back() {
  ; ABSENT: lent
entry:
  %code = alloca i32
  store i32 0, ptr %code
  %way = call i32 @setjmp(ptr @buffer)
  %is_first = icmp eq i32 %way, 0
  br i1 %is_first, label %seldom, label %end
seldom:
  call void @fails(ptr %code)
  br label %end
end:
  %seen = load volatile i32, ptr %code
  ret i32 %seen
}

define void @heart_follows_a_rare_call(i1 %c, i1 %d, i1 %e, i32 %n) convergent {
  ; UNCHANGED
entry:
  %all = call token @llvm.experimental.convergence.entry()
  br label %outer
outer:
  %trip = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %all) ]
  store i32 %n, ptr @g
  br i1 %c, label %inner, label %latch
inner:
  call void @anything()
  %step = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %trip) ]
  br i1 %d, label %inner, label %latch
latch:
  br i1 %e, label %outer, label %end
end:
  ret void
}
