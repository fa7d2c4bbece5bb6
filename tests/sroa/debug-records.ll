; Variables follow their alloca's pieces as fragments, and then its values, in the input's own style.
; RUN: --passes sroa --verify
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"

define i32 @split(i32 %x, i32 %y) !dbg !3 {
; PRESENT: dbg.value\(.*i32 %x, .*!6, .*DW_OP_LLVM_fragment, 0, 32\)
; PRESENT: dbg.declare\(.*ptr %pair.at4, .*!6, .*DW_OP_LLVM_fragment, 32, 32\)
; PRESENT: dbg.value\(.*i32 %x, .*!8, .*DIExpression\(\)
; COUNT: 1 dbg.declare\(
  %pair = alloca { i32, i32 }
  %single = alloca { i32, i32 }
    #dbg_declare(ptr %pair, !6, !DIExpression(), !9)
    #dbg_declare(ptr %single, !8, !DIExpression(), !9)
  %second = getelementptr i8, ptr %pair, i64 4
  store i32 %x, ptr %pair
  store volatile i32 %y, ptr %second
  call void @llvm.memcpy.p0.p0.i64(ptr %single, ptr %pair, i64 8, i1 false)
  %v = load i32, ptr %single
  ret i32 %v
}

; Its store goes, so its memory no longer holds the variable.
define i1 @only_compared(ptr %other) !dbg !10 {
; ABSENT: store|dbg.declare
  %local = alloca i32
    #dbg_declare(ptr %local, !11, !DIExpression(), !12)
  store i32 1, ptr %local
  %same = icmp eq ptr %local, %other
  ret i1 %same
}

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "pair.c", directory: "")
!3 = distinct !DISubprogram(name: "split", file: !2, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !1)
!4 = !DISubroutineType(types: !{})
!5 = !DICompositeType(tag: DW_TAG_structure_type, name: "pair", size: 64, elements: !{})
!6 = !DILocalVariable(name: "pair", scope: !3, file: !2, line: 2, type: !5)
!7 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!8 = !DILocalVariable(name: "single", scope: !3, file: !2, line: 3, type: !7)
!9 = !DILocation(line: 2, scope: !3)
!10 = distinct !DISubprogram(name: "only_compared", file: !2, line: 5, type: !4, spFlags: DISPFlagDefinition, unit: !1)
!11 = !DILocalVariable(name: "local", scope: !10, file: !2, line: 6, type: !7)
!12 = !DILocation(line: 6, scope: !10)
