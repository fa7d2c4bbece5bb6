; Phis go where values meet and a load needs them, and one that always has one value is replaced by it.
; RUN: --passes mem2reg --verify
target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"

declare void @use(i32)

define i32 @diamond(i1 %c, i32 %a, i32 %b) {
; PRESENT: phi i32 \[ %a, %left \], \[ %b, %right \]
; ABSENT: alloca
entry:
  %slot = alloca i32
  br i1 %c, label %left, label %right
left:
  store i32 %a, ptr %slot
  br label %join
right:
  store i32 %b, ptr %slot
  br label %join
join:
  %v = load i32, ptr %slot
  ret i32 %v
}

define void @merge_without_a_load(i1 %c) {
; ABSENT: phi|alloca
; PRESENT: @use\(i32 1\)
entry:
  %slot = alloca i32
  store i32 1, ptr %slot
  %v = load i32, ptr %slot
  call void @use(i32 %v)
  br i1 %c, label %left, label %join
left:
  store i32 2, ptr %slot
  br label %join
join:
  ret void
}

define i32 @one_input_per_edge(i32 %x) {
; COUNT: 2 \[ 1, %entry \]
entry:
  %slot = alloca i32
  store i32 1, ptr %slot
  switch i32 %x, label %other [ i32 0, label %join
                                i32 1, label %join ]
other:
  store i32 2, ptr %slot
  br label %join
join:
  %v = load i32, ptr %slot
  ret i32 %v
}

; Each slot is copied to the other round an irreducible cycle, and never holds anything but %x.
define i32 @equal_through_a_cycle(i1 %c, i1 %d, i32 %x) {
; ABSENT: phi
; PRESENT: ret i32 %x
entry:
  %a = alloca i32
  %b = alloca i32
  store i32 %x, ptr %a
  store i32 %x, ptr %b
  br i1 %c, label %one, label %two
one:
  %from.a = load i32, ptr %a
  store i32 %from.a, ptr %b
  br i1 %d, label %two, label %exit
two:
  %from.b = load i32, ptr %b
  store i32 %from.b, ptr %a
  br label %one
exit:
  %v = load i32, ptr %b
  ret i32 %v
}

define i32 @equal_to_another_merge(i1 %c, i1 %d, i32 %x, i32 %y) {
; COUNT: 1 phi
entry:
  %slot = alloca i32
  store i32 %x, ptr %slot
  br i1 %c, label %set, label %join
set:
  store i32 %y, ptr %slot
  br label %join
join:
  br label %loop
loop:
  %same = load i32, ptr %slot
  store i32 %same, ptr %slot
  br i1 %d, label %loop, label %exit
exit:
  ret i32 %same
}

define i32 @undef_does_not_become_poison(i1 %c, i32 %maybe_poison) {
; PRESENT: phi i32 \[ undef, %entry \], \[ %maybe_poison, %set \]
entry:
  %slot = alloca i32
  br i1 %c, label %set, label %join
set:
  store i32 %maybe_poison, ptr %slot
  br label %join
join:
  %v = load i32, ptr %slot
  ret i32 %v
}

define i32 @undef_becomes_a_defined_value(i1 %c, i32 noundef %x) {
; PRESENT: ret i32 %x
entry:
  %slot = alloca i32
  br i1 %c, label %set, label %join
set:
  store i32 %x, ptr %slot
  br label %join
join:
  %v = load i32, ptr %slot
  ret i32 %v
}

define i32 @undef_and_two_values(i32 %way) {
; PRESENT: phi i32
entry:
  %slot = alloca i32
  switch i32 %way, label %join [ i32 0, label %one
                                 i32 1, label %two ]
one:
  store i32 1, ptr %slot
  br label %join
two:
  store i32 2, ptr %slot
  br label %join
join:
  %v = load i32, ptr %slot
  ret i32 %v
}

define i32 @unreachable_code(i32 %x) {
; ABSENT: alloca|load
entry:
  %slot = alloca i32
  store i32 %x, ptr %slot
  br label %join
never:
  %stale = load i32, ptr %slot
  store i32 %stale, ptr %slot
  br label %join
join:
  %v = load i32, ptr %slot
  ret i32 %v
}

define i32 @new_lifetime_forgets(i32 %x) {
; PRESENT: ret i32 undef
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(ptr %slot)
  store i32 %x, ptr %slot
  call void @llvm.lifetime.end.p0(ptr %slot)
  call void @llvm.lifetime.start.p0(ptr %slot)
  %v = load i32, ptr %slot
  ret i32 %v
}
