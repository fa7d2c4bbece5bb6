; A function that goes, and another intrinsic of the same family, are faults. A field's number is no offset.
; RUN: check %s after
; STATUS: 1
; PRESENT: @lost FAILED: AFTER does not define it
; PRESENT: @unused skipped
; PRESENT: @reduces FAILED
; PRESENT: @passes_a_field FAILED: .* byte 0 of %pair in BEFORE, but byte 1 of %pair in AFTER
; PRESENT: @widened FAILED: it has other parameters or another result
; PRESENT: @refrozen passed; runs that differ but prove nothing: [1-9]
; PRESENT: 2 passed
target datalayout = "p:64:64:64:8"

define void @lost() { ret void } ; BEFORE
define internal void @unused() { ret void } ; BEFORE

define i8 @widened() { ret i8 1 } ; BEFORE
; AFTER: define i32 @widened() { ret i32 1 }

define i32 @refrozen(i32 %x) {
  %y = freeze i32 %x ; BEFORE
; AFTER: %other = select i1 true, i32 %x, i32 %x
; AFTER: %spare = freeze i32 undef
; AFTER: %y = freeze i32 %other
  ret i32 %y
}

declare void @keep(ptr)

define i32 @reduces(<2 x i32> %lanes) {
  %all = call i32 @llvm.vector.reduce.add.v2i32(<2 x i32> %lanes) ; BEFORE
; AFTER: %all = call i32 @llvm.vector.reduce.mul.v2i32(<2 x i32> %lanes)
  ret i32 %all
}

define void @passes_a_field() {
  %pair = alloca i16
  %field = getelementptr i8, ptr %pair, i8 0 ; BEFORE
; AFTER: %field = getelementptr i8, ptr %pair, i8 1
  call void @keep(ptr %field)
  ret void
}

define ptr @field_beyond_the_index_width(ptr %p) {
  %field = getelementptr { {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {} }, ptr %p, i8 0, i32 128
  ret ptr %field
}
