; Before 3.6 a local value was passed as metadata in a tuple of one.
; PRESENT: metadata i32 %n
; NOT-FOR-LLVM: only intrinsics may take metadata
declare void @look(metadata)

define void @f(i32 %n) {
  call void @look(metadata !{i32 %n})
  ret void
}
