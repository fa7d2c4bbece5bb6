; A refusal takes the shortest way to a body that is to blame, whichever function has asked first.
; RUN: why %s --function into_ping --at @total
; PRESENT: in @ping, cannot show that the body bounds its effects
; PRESENT: in @pong, cannot show that the body bounds its effects
; PRESENT: in @scribble, cannot show that the body bounds its effects
; ABSENT: in @detour
; RUN: why %s --function into_pong --at @total
; PRESENT: in @scribble, cannot show that the body bounds its effects
; ABSENT: in @ping, cannot show that the body bounds its effects
; ABSENT: in @detour
; RUN: why %s --function into_chain --at @total
; PRESENT: in @link1, cannot show that the body bounds its effects, for a reason more than 12 calls down
; RUN: why %s --function into_shorter_chain --at @total
; PRESENT: in @scribble, cannot show that the body bounds its effects
; RUN: why %s --function into_pair --at @total
; PRESENT: may write through the result of this load, which may point anywhere
; ABSENT: calls down
target datalayout = "e-i64:64"

@total = global i32 0
@pointer = global ptr null

define void @scribble() {
  %where = load ptr, ptr @pointer
  store i32 1, ptr %where
  ret void
}

define void @detour() {
  call void @scribble()
  ret void
}

define void @ping() {
  call void @pong()
  ret void
}

define void @pong() {
  call void @ping()
  call void @detour()
  call void @scribble()
  ret void
}

define void @link1() {
  call void @link2()
  ret void
}

define void @link2() {
  call void @link3()
  ret void
}

define void @link3() {
  call void @link4()
  ret void
}

define void @link4() {
  call void @link5()
  ret void
}

define void @link5() {
  call void @link6()
  ret void
}

define void @link6() {
  call void @link7()
  ret void
}

define void @link7() {
  call void @link8()
  ret void
}

define void @link8() {
  call void @link9()
  ret void
}

define void @link9() {
  call void @link10()
  ret void
}

define void @link10() {
  call void @link11()
  ret void
}

define void @link11() {
  call void @link12()
  ret void
}

define void @link12() {
  call void @link13()
  ret void
}

define void @link13() {
  call void @scribble()
  ret void
}

define void @into_ping(i1 %again) {
entry:
  br label %loop
loop:
  call void @ping()
  store i32 1, ptr @total
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @into_pong(i1 %again) {
entry:
  br label %loop
loop:
  call void @pong()
  store i32 1, ptr @total
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @into_chain(i1 %again) {
entry:
  br label %loop
loop:
  call void @link1()
  store i32 1, ptr @total
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @into_shorter_chain(i1 %again) {
entry:
  br label %loop
loop:
  call void @link2()
  store i32 1, ptr @total
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; Neither body is at fault alone: what the one writes through, the other has loaded.
define void @sets(ptr %place) {
  store i32 1, ptr %place
  call void @passes_on()
  ret void
}

define void @passes_on() {
  %where = load ptr, ptr @pointer
  call void @sets(ptr %where)
  ret void
}

define void @into_pair(i1 %again) {
entry:
  br label %loop
loop:
  call void @passes_on()
  store i32 1, ptr @total
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
