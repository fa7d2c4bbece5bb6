; Debug information that LLVM 22 would reject or strip is dropped, and the note says so.
; RUN: --passes none
; NOTE: dropped debug information
; ABSENT: dbg

define void @f() {
  %x = alloca i32, !dbg !2
  call void @llvm.dbg.declare(metadata !{i32* %x}, metadata !1), !dbg !2
  ret void, !dbg !2
}

declare void @llvm.dbg.declare(metadata, metadata)

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = metadata !{i32 2, metadata !"Debug Info Version", i32 1}
!1 = metadata !{i32 786449, void ()* @f}
!2 = metadata !{i32 3, i32 0, metadata !1, null}
