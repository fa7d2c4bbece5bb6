; Loads get the stored values even if the alloca stays, when all that sees it can only read.
; RUN: --passes sroa --verify
target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"

declare void @look(ptr readonly captures(none))
declare void @keep(ptr readonly)
declare void @by_value(ptr byval(i32))
declare void @later()

define i32 @past_a_reader(i32 %x) {
; PRESENT: store i32 %x, ptr %slot
; PRESENT: ret i32 %x
  %slot = alloca i32
  store i32 %x, ptr %slot
  call void @look(ptr %slot)
  call void @by_value(ptr byval(i32) %slot)
  %v = load i32, ptr %slot
  ret i32 %v
}

define i32 @past_a_comparison(ptr %other, i32 %x) {
; ABSENT: load
  %slot = alloca i32
  store i32 %x, ptr %slot
  %same = icmp eq ptr %slot, %other
  %v = load i32, ptr %slot
  %r = select i1 %same, i32 0, i32 %v
  ret i32 %r
}

define i32 @reader_keeps_the_address(i32 %x) {
; UNCHANGED
  %slot = alloca i32
  store i32 %x, ptr %slot
  call void @keep(ptr %slot)
  call void @later()
  %v = load i32, ptr %slot
  ret i32 %v
}

define i32 @overlapping_writes(i32 %x, i16 %y) {
; COUNT: 3 = load
  %slot = alloca [4 x i32]
  %at2 = getelementptr i8, ptr %slot, i64 2
  %at4 = getelementptr i8, ptr %slot, i64 4
  %at8 = getelementptr i8, ptr %slot, i64 8
  store i32 %x, ptr %slot
  store i32 %x, ptr %at4
  store i32 %x, ptr %at8
  store i32 7, ptr %at2, align 2
  store i16 %y, ptr %at8
  call void @look(ptr %slot)
  %a = load i32, ptr %slot
  %b = load i32, ptr %at4
  %c = load i32, ptr %at8
  %ab = xor i32 %a, %b
  %r = xor i32 %ab, %c
  ret i32 %r
}
