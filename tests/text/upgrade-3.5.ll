; The syntax of LLVM 3.5 comes back as LLVM 22 reads it.
; RUN: --passes none
; RUN: --passes none --reprint
; NOTE: upgraded old syntax
; ABSENT: \w\*|p0i8|align 0|metadata
; PRESENT: ^%pair = type \{ i32, ptr \}$
; PRESENT: ^@first = global ptr getelementptr inbounds \(%pair, ptr @g, i32 0, i32 0\)$
; PRESENT: ^@other = internal alias %pair, ptr @g$
; PRESENT: ^define i32 @f\(ptr byval\(%pair\) %p, ptr %print\) personality ptr @personality \{$
; PRESENT: %x = load i32, ptr %field, !tbaa !0 ; kept$
; PRESENT: call void @llvm.lifetime.start.p0\(ptr %slot\)
; ABSENT: @llvm.lifetime.end
; PRESENT: @llvm.memset.p0.i64\(ptr align 4 %bytes, i8 0, i64 4, i1 false\)
; PRESENT: call i32 \(ptr, \.\.\.\) %print\(ptr null, i32 %x\)
; PRESENT: "=\*m"\(ptr elementtype\(i32\) %slot\)
; PRESENT: ^!0 = !\{!"int", !1\}$

%pair = type { i32, i8* }

@g = global %pair zeroinitializer, align 0
@first = global i32* getelementptr inbounds (%pair* @g, i32 0, i32 0)
@other = alias internal %pair* @g

define i32 @f(%pair* byval %p, i32 (i8*, ...)* %print) {
  %slot = alloca i32
  %bytes = bitcast i32* %slot to i8*
  call void @llvm.lifetime.start(i64 4, i8* %bytes)
  call void @llvm.memset.p0i8.i64(i8* %bytes, i8 0, i64 4, i32 4, i1 false)
  %field = getelementptr %pair* %p, i32 0, i32 0
  %x = load i32* %field, align 0, !tbaa !0 ; kept
  %inside = getelementptr i8* %bytes, i64 1
  call void @llvm.lifetime.end(i64 1, i8* %inside)
  call void asm "", "=*m"(i32* %slot)
  %1 = invoke i32 (i8*, ...)* @printf(i8* null) to label %2 unwind label %4

; <label>:2
  %3 = call i32 (i8*, ...)* %print(i8* null, i32 %x)
  ret i32 %3

; <label>:4
  %5 = landingpad { i8*, i32 } personality i8* bitcast (i32 (...)* @personality to i8*) cleanup
  resume { i8*, i32 } %5
}

declare i32 @printf(i8*, ...)
declare i32 @personality(...)
declare void @llvm.lifetime.start(i64, i8* nocapture)
declare void @llvm.lifetime.end(i64, i8* nocapture)
declare void @llvm.memset.p0i8.i64(i8* nocapture, i8, i64, i32, i1)

!0 = metadata !{metadata !"int", metadata !1}
!1 = metadata !{metadata !"root"}
