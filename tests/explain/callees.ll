; Proofs and refusals go on into the callees.
; RUN: why %s --function tame --at @total
; PRESENT: in @relay, the body bounds its effects
; PRESENT: in @count, the body bounds its effects
; PRESENT: this function may write @calls
; RUN: why %s --function wild --at @total
; PRESENT: in @outer, cannot show that the body bounds its effects
; PRESENT: in @scribble, cannot show that the body bounds its effects
; PRESENT: %where = load ptr, ptr @pointer
; PRESENT: may write through the result of this load, which may point anywhere
; RUN: why %s --function untrusted --at @total
; PRESENT: help: the body of @inline is ignored at the call of @inline .* is `linkonce_odr`
; RUN: why %s --function rare --at @total
; PRESENT: --enable-rule promote_around_rare_calls
; RUN: why %s --function rare --at @total --all-rules
; PRESENT: ^✓ @total is kept in a register
target datalayout = "e-i64:64"

@total = global i32 0
@calls = global i32 0
@pointer = global ptr null

declare void @unknown()

define void @count() {
  store i32 1, ptr @calls
  ret void
}

define void @relay() {
  call void @count()
  ret void
}

define void @scribble() {
  %where = load ptr, ptr @pointer
  store i32 1, ptr %where
  ret void
}

define void @outer() {
  call void @count()
  call void @scribble()
  ret void
}

define linkonce_odr void @inline() {
  ret void
}

define void @tame(i1 %again) {
entry:
  br label %loop
loop:
  call void @relay()
  store i32 1, ptr @total
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @wild(i1 %again) {
entry:
  br label %loop
loop:
  call void @outer()
  store i32 1, ptr @total
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @untrusted(i1 %again) {
entry:
  br label %loop
loop:
  call void @inline()
  store i32 1, ptr @total
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @rare(i1 %again, i1 %seldom) {
entry:
  br label %loop
loop:
  store i32 1, ptr @total
  br i1 %seldom, label %aside, label %latch
aside:
  call void @unknown()
  br label %latch
latch:
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; The stores that are left before the call have a new address, and get no verdict of their own.
define void @field(ptr %vector, i1 noundef %c, i1 noundef %d) {
entry:
  %length = getelementptr inbounds i8, ptr %vector, i64 8
  br label %loop
loop:
  br i1 %d, label %body, label %exit
body:
  store i32 1, ptr %length
  br i1 %c, label %rare, label %latch
rare:
  call void @unknown()
  br label %latch
latch:
  br i1 false, label %loop, label %exit
exit:
  ret void
}

; RUN: why %s --function field --all-rules
; IN:
; PRESENT: ^licm: 1 of 1 candidate promoted
