; Offsets of 8 bits wrap, so a large index can reach the start of an array.
; RUN: --passes sroa --all-rules --verify
target datalayout = "e-p:32:32:32:8-n8:16:32"

define i32 @index_wraps(i8 noundef %n, i32 noundef %x) {
  ; PRESENT: alloca
  %pair = alloca [2 x i32], align 8
  %second = getelementptr i8, ptr %pair, i8 4
  store i32 %x, ptr %pair
  store i32 77, ptr %second
  %large = or i8 %n, 64
  %i = and i8 %large, 65
  %element = getelementptr i32, ptr %pair, i8 %i
  %seen = load i32, ptr %element
  ret i32 %seen
}
