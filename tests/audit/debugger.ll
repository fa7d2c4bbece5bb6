; A debugger is told to look in a register only for the bytes that it is known to hold.
; RUN: --passes licm --verify
target datalayout = "e-i64:64-n8:16:32:64"

declare void @use(ptr)

define void @element_at_a_variable_index(i1 noundef %c) !dbg !3 {
  ; ABSENT: DW_OP_LLVM_fragment
  ; COUNT: 1 dbg_declare
entry:
  %row = alloca [2 x i32]
  %other = alloca [2 x i32]
    #dbg_declare(ptr %row, !5, !DIExpression(), !4)
    #dbg_declare(ptr %other, !6, !DIExpression(), !4)
  %i = zext i1 %c to i64
  %element = getelementptr i32, ptr %row, i64 %i
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %loop ]
  store i32 77, ptr %element
  br i1 %first, label %loop, label %end
end:
  call void @use(ptr %row), !dbg !4
  ret void
}

define void @bytes_before_the_variable(ptr %row) !dbg !9 {
  ; ABSENT: DW_OP_LLVM_fragment
entry:
    #dbg_declare(ptr %row, !11, !DIExpression(), !10)
  %before = getelementptr i8, ptr %row, i64 -4
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %loop ]
  store i32 77, ptr %before
  br i1 %first, label %loop, label %end
end:
  ret void
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "row.c", directory: "")
!3 = distinct !DISubprogram(name: "element", file: !2, type: !8, unit: !1, spFlags: DISPFlagDefinition)
!4 = !DILocation(line: 1, scope: !3)
!5 = !DILocalVariable(name: "row", scope: !3, type: !7)
!6 = !DILocalVariable(name: "other", scope: !3, type: !7)
!7 = !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed)
!8 = !DISubroutineType(types: !{})
!9 = distinct !DISubprogram(name: "before", file: !2, type: !8, unit: !1, spFlags: DISPFlagDefinition)
!10 = !DILocation(line: 2, scope: !9)
!11 = !DILocalVariable(name: "row", scope: !9, type: !7)
