; A name is the same name with quotes or escapes, and without them.
; RUN: --passes sroa
; RUN: --passes sroa --reprint

declare void @"llvm.lifetime.start.p0"(ptr)
declare void @"llvm.memset\2Ep0.i64"(ptr, i8, i64, i1)

define i32 @"gr\C3\B6\C3\9Fe"() {
  ; ABSENT: alloca|call
  ; PRESENT: ret i32 0
  %"a slot" = alloca i32
  call void @llvm.lifetime.start.p0(ptr %"a\20slot")
  call void @"llvm.memset.p0.i64"(ptr %"a slot", i8 0, i64 4, i1 false)
  %"read" = load i32, ptr %"a slot"
  ret i32 %read
}

define void @other() {
  %unused = alloca i8
  ret void
}

; RUN: why %s --passes sroa --function größe --format json
; RUN: why %s --passes sroa --function '@"gr\C3\B6\C3\9Fe"' --format json
; RUN: why %s --passes sroa --at '%"a\20slot"' --format json
; COUNT: 1 "function":
; PRESENT: "function":"größe"
