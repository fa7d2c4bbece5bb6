; A collector may move the object of a non-integral pointer, so the pointer must never pass through a number.
; RUN: --passes sroa,licm --all-rules --verify
target datalayout = "e-i64:64-n8:16:32:64-ni:1"

declare void @show(i64)
declare void @keep(ptr addrspace(1))

define void @address_changes(ptr addrspace(1) noundef %object) {
  ; UNCHANGED
entry:
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %loop ]
  %address = ptrtoint ptr addrspace(1) %object to i64
  call void @show(i64 %address)
  br i1 %first, label %loop, label %end
end:
  ret void
}

define void @object_at_an_address_changes(i64 noundef %address) {
  ; UNCHANGED
entry:
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %loop ]
  %object = inttoptr i64 %address to ptr addrspace(1)
  call void @keep(ptr addrspace(1) %object)
  br i1 %first, label %loop, label %end
end:
  ret void
}

define ptr addrspace(1) @number_is_stored_on_some_trips(ptr addrspace(1) %object, i1 noundef %c) {
  ; PRESENT: write.back
entry:
  %slot = alloca i64
  store ptr addrspace(1) %object, ptr %slot
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %latch ]
  br i1 %c, label %write, label %latch
write:
  store i64 7, ptr %slot
  br label %latch
latch:
  br i1 %first, label %loop, label %end
end:
  %kept = load ptr addrspace(1), ptr %slot
  ret ptr addrspace(1) %kept
}

define i64 @pointer_is_read_as_a_number(ptr addrspace(1) %object) {
  ; ABSENT: ptrtoint
  %slot = alloca ptr addrspace(1)
  store ptr addrspace(1) %object, ptr %slot
  %number = load i64, ptr %slot
  ret i64 %number
}

define void @copied_through_a_union(ptr addrspace(1) %object, ptr %out, i1 noundef %c) {
  ; PRESENT: %union = alloca
entry:
  %slot = alloca [8 x i8], align 8
  %union = alloca i64
  store ptr addrspace(1) %object, ptr %slot
  call void @llvm.memcpy.p0.p0.i64(ptr %union, ptr %slot, i64 8, i1 false)
  br i1 %c, label %number, label %end
number:
  store i64 7, ptr %union
  br label %end
end:
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %union, i64 8, i1 false)
  ret void
}

define void @declared_as_a_pointer(ptr addrspace(1) %object, ptr %in, ptr %out, i1 noundef %c) {
  ; PRESENT: %union = alloca
entry:
  %union = alloca ptr addrspace(1)
  store ptr addrspace(1) %object, ptr %in
  call void @llvm.memcpy.p0.p0.i64(ptr %union, ptr %in, i64 8, i1 false)
  br i1 %c, label %number, label %end
number:
  store i64 7, ptr %union
  br label %end
end:
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %union, i64 8, i1 false)
  ret void
}

define void @only_copied(ptr addrspace(1) %object, ptr %in, ptr %out) {
  ; UNCHANGED
  %bytes = alloca i64
  store ptr addrspace(1) %object, ptr %in
  call void @llvm.memcpy.p0.p0.i64(ptr %bytes, ptr %in, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %bytes, i64 8, i1 false)
  ret void
}

define void @copied_through_what_also_holds_numbers(ptr addrspace(1) %object, ptr %in, ptr %out, i1 noundef %c) {
  ; PRESENT: %union = alloca
entry:
  %union = alloca i64
  store ptr addrspace(1) %object, ptr %in
  call void @llvm.memcpy.p0.p0.i64(ptr %union, ptr %in, i64 8, i1 false)
  br i1 %c, label %number, label %end
number:
  store i64 7, ptr %union
  br label %end
end:
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %union, i64 8, i1 false)
  ret void
}

define i64 @copy_is_read_as_a_number(ptr addrspace(1) %object) {
  ; ABSENT: ptrtoint
  %slot = alloca [8 x i8], align 8
  %copy = alloca i64
  store ptr addrspace(1) %object, ptr %slot
  call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr %slot, i64 8, i1 false)
  %number = load i64, ptr %copy
  ret i64 %number
}

define void @number_is_copied_out(i64 %number, ptr %out) {
  ; ABSENT: alloca
  %slot = alloca i64
  store i64 %number, ptr %slot
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %slot, i64 8, i1 false)
  ret void
}
