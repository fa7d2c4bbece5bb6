; An alloca whose address is only compared keeps no loads or stores, and goes if the answer is known.
; RUN: --passes sroa --verify
target datalayout = "e-i64:64"

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define i32 @compared_with_an_argument(ptr %other, i32 %x) {
; PRESENT: icmp eq ptr %local, %other
; ABSENT: load|store|memset
  %local = alloca [2 x i32]
  %second = getelementptr i8, ptr %local, i64 4
  call void @llvm.memset.p0.i64(ptr %second, i8 0, i64 4, i1 false)
  store i32 %x, ptr %local
  %same = icmp eq ptr %local, %other
  %value = load i32, ptr %local
  %result = select i1 %same, i32 0, i32 %value
  ret i32 %result
}

define i1 @compared_through_a_select(i1 %c) {
; ABSENT: store
  %a = alloca i32
  %b = alloca i32
  store i32 1, ptr %a
  store i32 2, ptr %b
  %either = select i1 %c, ptr %a, ptr %b
  %first = icmp eq ptr %either, %a
  ret i1 %first
}

define i1 @empty_list() {
; ABSENT: alloca
; PRESENT: ret i1 true
  %head = alloca { ptr, i32 }
  store ptr %head, ptr %head
  %first = load ptr, ptr %head
  %empty = icmp eq ptr %first, %head
  ret i1 %empty
}

define i1 @begin_and_end() {
; ABSENT: alloca
; PRESENT: ret i1 false
  %begin = alloca [2 x i32]
  %end = getelementptr inbounds i8, ptr %begin, i64 8
  %empty = icmp eq ptr %begin, %end
  ret i1 %empty
}

define i1 @never_null() {
; ABSENT: alloca
; PRESENT: ret i1 true
  %local = alloca i32
  %exists = icmp ne ptr null, %local
  ret i1 %exists
}

define i1 @null_may_be_an_object() null_pointer_is_valid {
; UNCHANGED
  %local = alloca i32
  %exists = icmp ne ptr %local, null
  ret i1 %exists
}

define i1 @volatile_copy_is_an_event(ptr %from) {
; UNCHANGED
  %local = alloca i32
  call void @llvm.memcpy.p0.p0.i64(ptr %local, ptr %from, i64 4, i1 true)
  %same = icmp eq ptr %local, %from
  ret i1 %same
}

define i32 @read_through_a_select(i1 %c, ptr %other) {
; PRESENT: store i32 1
  %local = alloca i32
  store i32 1, ptr %local
  %either = select i1 %c, ptr %local, ptr %other
  %same = icmp eq ptr %either, %other
  %value = load i32, ptr %either
  %result = select i1 %same, i32 0, i32 %value
  ret i32 %result
}

define i1 @null_is_elsewhere(ptr %out) {
; PRESENT: icmp eq ptr %local, %same
  %local = alloca i32
  store volatile ptr null, ptr %out
  %number = ptrtoint ptr %local to i64
  %same = inttoptr i64 %number to ptr
  %is_equal = icmp eq ptr %local, %same
  ret i1 %is_equal
}
