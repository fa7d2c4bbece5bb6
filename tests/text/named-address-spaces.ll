; Pointers of the space "shared" have four bytes, so the two fields are at 0 and 4.
; RUN: --passes sroa
target datalayout = "e-p3(shared):32:32-p1(global):64:64"

define ptr addrspace(3) @second(ptr addrspace("shared") %first, ptr addrspace(3) %second) {
  ; ABSENT: alloca
  ; PRESENT: ret ptr addrspace\(3\) %second
  %pair = alloca [2 x ptr addrspace("shared")]
  store ptr addrspace(3) %first, ptr %pair
  %field = getelementptr ptr addrspace("shared"), ptr %pair, i32 1
  store ptr addrspace("shared") %second, ptr %field
  %at4 = getelementptr i8, ptr %pair, i32 4
  %read = load ptr addrspace(3), ptr %at4
  ret ptr addrspace(3) %read
}
