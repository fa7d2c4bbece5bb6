; Attributes mean the same each time they are spelled, and one in old syntax is upgraded each time.
; RUN: --passes licm
; PRESENT: ^declare void @old\(ptr, ptr\)$
; PRESENT: ^  call void @old\(ptr %p, ptr %q\)$
; PRESENT: ^  call void @old\(ptr @g, ptr %p\)$
; PRESENT: (?s)%again = load i32, ptr %second.*loop:

@g = global i32 0

declare void @old(ptr align 0 %0, ptr align 0 %1)

define void @upgraded(ptr %p, ptr %q) {
  call void @old(ptr align 0 %p, ptr align 0 %q)
  call void @old(ptr align 0 @g, ptr align 0 %p)
  ret void
}

define void @first(ptr noalias %first) {
  ret void
}

declare void @placed() addrspace(1)

define void @second(ptr noalias %second, ptr %other, ptr addrspace(1) %far, i1 %more) {
  br label %loop

loop:
  %again = load i32, ptr %second
  store i32 %again, ptr %other
  store i32 %again, ptr addrspace(1) %far
  br i1 %more, label %loop, label %exit

exit:
  ret void
}
