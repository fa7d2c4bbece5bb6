; A volatile access may change the bytes that it names, may fail to, and shows its address.
; RUN: --passes sroa,licm,dse --all-rules --verify
target datalayout = "e-i64:64-n8:16:32:64"

@port = global i32 0
@primes = constant [2 x i32] [i32 2, i32 3]

declare noalias ptr @allocate()
declare void @anything()
declare void @look(ptr readonly captures(none))

define i32 @volatile_copy_changes_its_source(ptr noalias %to) {
  ; UNCHANGED
entry:
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %loop ]
  %seen = load i32, ptr @port
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr @port, i64 4, i1 true)
  br i1 %first, label %loop, label %end
end:
  ret i32 %seen
}

define i32 @volatile_load_changes_a_local() {
  ; PRESENT: %seen = load i32
  %slot = alloca i32
  store i32 1, ptr %slot
  call void @look(ptr %slot)
  %status = load volatile i32, ptr %slot
  %seen = load i32, ptr %slot
  ret i32 %seen
}

define i32 @volatile_store_leaves_other_bytes() {
  ; PRESENT: %seen = load i32
  %slot = alloca i32
  store volatile i32 1, ptr %slot
  call void @look(ptr %slot)
  %seen = load i32, ptr %slot
  ret i32 %seen
}

define i32 @volatile_store_is_ignored() {
  ; UNCHANGED
  %slot = alloca i32
  store i32 1, ptr %slot
  store volatile i32 2, ptr %slot
  %seen = load i32, ptr %slot
  ret i32 %seen
}

define i32 @volatile_fill_is_ignored() {
  ; PRESENT: store i32 1
  %slot = alloca i32
  store i32 1, ptr %slot
  call void @llvm.memset.p0.i64(ptr %slot, i8 2, i64 4, i1 true)
  %seen = load i32, ptr %slot
  ret i32 %seen
}

define i1 @volatile_fill_is_never_read(ptr %other) {
  ; PRESENT: memset
  %slot = alloca i32
  call void @llvm.memset.p0.i64(ptr %slot, i8 2, i64 4, i1 true)
  %same = icmp eq ptr %slot, %other
  ret i1 false
}

define i32 @volatile_load_of_a_table() {
  ; PRESENT: alloca
  %table = alloca [2 x i32], align 4
  call void @llvm.memcpy.p0.p0.i64(ptr %table, ptr @primes, i64 8, i1 false)
  %seen = load volatile i32, ptr %table
  ret i32 %seen
}

define i32 @volatile_copy_of_a_table(ptr %to) {
  ; PRESENT: alloca
  %table = alloca [2 x i32], align 4
  call void @llvm.memcpy.p0.p0.i64(ptr %table, ptr @primes, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %table, i64 8, i1 true)
  %seen = load i32, ptr %table
  ret i32 %seen
}

define i32 @volatile_store_shows_an_allocation() {
  ; UNCHANGED
entry:
  %buffer = call ptr @allocate()
  store volatile i32 0, ptr %buffer
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %loop ]
  %seen = load i32, ptr %buffer
  call void @anything()
  br i1 %first, label %loop, label %end
end:
  ret i32 %seen
}

define i32 @volatile_fill_shows_an_allocation() {
  ; UNCHANGED
entry:
  %buffer = call ptr @allocate()
  call void @llvm.memset.p0.i64(ptr %buffer, i8 0, i64 4, i1 true)
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %loop ]
  %seen = load i32, ptr %buffer
  call void @anything()
  br i1 %first, label %loop, label %end
end:
  ret i32 %seen
}
