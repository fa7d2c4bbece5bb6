; Each function is rewritten as if the code around it could do less than it can.
; RUN: check %s after
; STATUS: 1
; PRESENT: 0 passed .* 0 skipped
target datalayout = "e-p271:32:32-i64:64"

@buffer = global [64 x i8] zeroinitializer
@hidden = internal global i32 0
@optional = extern_weak global i32
@type = constant i8 0

declare void @anything()
declare void @throws() willreturn memory(none)
declare void @sets_errno() nounwind willreturn memory(errnomem: write)
declare ptr @__errno_location() nounwind willreturn memory(none)
declare i32 @setjmp(ptr) returns_twice
declare i32 @personality(...)
declare i8 @llvm.coro.suspend(token, i1)

; PRESENT: @second_return FAILED
define i32 @second_return(ptr noalias %cell) {
  store i32 1, ptr %cell
  %way = call i32 @setjmp(ptr @buffer)
  %seen = load i32, ptr %cell ; BEFORE
  ; AFTER: %seen = add i32 1, 0
  store i32 2, ptr %cell
  call void @anything()
  ret i32 %seen
}

; PRESENT: @pad_passed_by FAILED: at the unwinding
define void @pad_passed_by(ptr %cell) personality ptr @personality {
  store i32 1, ptr %cell ; BEFORE
  invoke void @throws() to label %done unwind label %handler
handler:
  %exception = landingpad { ptr, i32 } catch ptr @type
  br label %done
done:
  ; AFTER: store i32 1, ptr %cell
  ret void
}

; PRESENT: @suspended FAILED
define i32 @suspended(ptr noalias %cell) presplitcoroutine {
  ; AFTER: %seen = load i32, ptr %cell
  %way = call i8 @llvm.coro.suspend(token none, i1 false)
  %seen = load i32, ptr %cell ; BEFORE
  ret i32 %seen
}

; PRESENT: @freed FAILED: .* a load from freed memory
define void @freed(ptr dereferenceable(1) %cell) {
  call void @anything()
  ; AFTER: %unused = load i8, ptr %cell
  ret void
}

; PRESENT: @called_back FAILED
define i32 @called_back() {
  store i32 1, ptr @hidden
  call void @anything()
  %seen = load i32, ptr @hidden ; BEFORE
  ; AFTER: %seen = add i32 1, 0
  ret i32 %seen
}

; PRESENT: @missing_symbol FAILED: .* a pointer to no object
define void @missing_symbol() {
  %is_there = icmp ne ptr @optional, null
  ; AFTER: %unused = load i32, ptr @optional
  ret void
}

; PRESENT: @stale_errno FAILED
define i32 @stale_errno() {
  %errno = call ptr @__errno_location()
  ; AFTER: %seen = load i32, ptr %errno
  call void @sets_errno()
  %seen = load i32, ptr %errno ; BEFORE
  ret i32 %seen
}

; PRESENT: @retyped FAILED
define void @retyped(ptr %p, ptr %q) {
  store float 1.0, ptr %p, !tbaa !3 ; BEFORE
  store i32 7, ptr %q, !tbaa !4
  ; AFTER: store float 1.0, ptr %p, !tbaa !3
  ret void
}

; PRESENT: @wrapped FAILED
define i32 @wrapped(ptr %p) {
  %here = addrspacecast ptr %p to ptr addrspace(271)
  %far = getelementptr i8, ptr addrspace(271) %here, i32 -2147483648
  %there = getelementptr i8, ptr addrspace(271) %far, i32 -2147483648
  ; AFTER: %seen = load i32, ptr addrspace(271) %here
  store i32 99, ptr addrspace(271) %there
  %seen = load i32, ptr addrspace(271) %here ; BEFORE
  ret i32 %seen
}

; PRESENT: @quieted FAILED
define i16 @quieted() {
  ; AFTER: %real = bitcast i16 31745 to half
  ; AFTER: %bits = bitcast half %real to i16
  %bits = add i16 31745, 0 ; BEFORE
  ret i16 %bits
}

!0 = !{!"root"}
!1 = !{!"float", !0, i64 0}
!2 = !{!"int", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
