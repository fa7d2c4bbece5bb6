; A debugger must never be pointed at memory that is out of date, or that belongs to another piece.
target datalayout = "e-m:e-p270:32:32-p271:32:32-i64:64-i128:128-f80:128-n8:16:32:64-S128"

declare void @look(ptr)

define void @field_is_promoted(i32 %n) !dbg !10 {
; ABSENT: dbg_declare
; IN: @field_is_promoted %entry
; PRESENT: dbg_value\(ptr %v, .*DIExpression\(DW_OP_deref\)
; IN: @field_is_promoted %loop
; PRESENT: dbg_value\(i32 %i, .*fragment, 32, 32
; IN: @field_is_promoted %exit
; PRESENT: store i32 .*\n +#dbg_value\(ptr %v, .*DIExpression\(DW_OP_deref\)
entry:
  %v = alloca [2 x i32]
    #dbg_declare(ptr %v, !12, !DIExpression(), !11)
  %field = getelementptr inbounds i8, ptr %v, i64 4
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 %i, ptr %field
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  call void @look(ptr %v)
  ret void
}

define void @unknown_element_is_promoted(i64 %k, i32 %n) !dbg !20 {
; ABSENT: dbg_declare
; IN: @unknown_element_is_promoted %entry
; PRESENT: dbg_value\(ptr poison.*\n  br
; IN: @unknown_element_is_promoted %exit
; PRESENT: dbg_value\(ptr %v
entry:
  %v = alloca [2 x i32]
    #dbg_declare(ptr %v, !22, !DIExpression(), !21)
  %field = getelementptr inbounds i32, ptr %v, i64 %k
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 %i, ptr %field
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  call void @look(ptr %v)
  ret void
}

; The inner loop goes first, and points the variable at its memory again. That must not stand once the outer one has gone.
define void @promoted_twice(i1 %c, i1 %d, i1 %e) !dbg !30 {
; IN: @promoted_twice %between
; ABSENT: DW_OP_deref
entry:
  %v = alloca [2 x i32]
    #dbg_declare(ptr %v, !32, !DIExpression(), !31)
  br label %outer
outer:
  br label %inner
inner:
  store i32 1, ptr %v
  br i1 %c, label %more, label %exit
more:
  br i1 %d, label %inner, label %between
between:
  br i1 %e, label %outer, label %exit
exit:
  call void @look(ptr %v)
  ret void
}

define void @bit_field_follows_its_piece() !dbg !40 {
; PRESENT: dbg_declare\(ptr %v.at4, !\d+, !DIExpression\(DW_OP_LLVM_extract_bits_sext, 2, 5\)
; COUNT: 1 dbg_declare
  %v = alloca [2 x i32]
    #dbg_declare(ptr %v, !42, !DIExpression(DW_OP_plus_uconst, 4, DW_OP_LLVM_extract_bits_sext, 2, 5), !41)
  %field = getelementptr inbounds i8, ptr %v, i64 4
  store volatile i32 1, ptr %v
  store volatile i32 2, ptr %field
  ret void
}

define void @reference_follows_its_piece(ptr %p) !dbg !50 {
; PRESENT: dbg_value\(ptr %p, !\d+, !DIExpression\(DW_OP_deref\)
  %v = alloca [2 x ptr]
    #dbg_declare(ptr %v, !52, !DIExpression(DW_OP_plus_uconst, 8, DW_OP_deref), !51)
  %field = getelementptr inbounds i8, ptr %v, i64 8
  store ptr null, ptr %v
  store ptr %p, ptr %field
  ret void
}

define void @value_through_memory(i32 %a, i32 %b) !dbg !60 {
; PRESENT: dbg_value\(i32 %a, .*fragment, 0, 32
; PRESENT: dbg_value\(i32 %b, .*fragment, 32, 32
  %v = alloca [3 x i32]
    #dbg_value(ptr %v, !62, !DIExpression(DW_OP_plus_uconst, 4, DW_OP_deref), !61)
  %first = getelementptr inbounds i8, ptr %v, i64 4
  %second = getelementptr inbounds i8, ptr %v, i64 8
  store i32 %a, ptr %first
  store i32 %b, ptr %second
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "places.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{})
!4 = !DICompositeType(tag: DW_TAG_structure_type, name: "pair", size: 64, elements: !{})
!10 = distinct !DISubprogram(name: "f10", file: !1, line: 1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!11 = !DILocation(line: 2, scope: !10)
!12 = !DILocalVariable(name: "v", scope: !10, file: !1, line: 2, type: !4)
!20 = distinct !DISubprogram(name: "f20", file: !1, line: 1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!21 = !DILocation(line: 2, scope: !20)
!22 = !DILocalVariable(name: "v", scope: !20, file: !1, line: 2, type: !4)
!30 = distinct !DISubprogram(name: "f30", file: !1, line: 1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!31 = !DILocation(line: 2, scope: !30)
!32 = !DILocalVariable(name: "v", scope: !30, file: !1, line: 2, type: !4)
!40 = distinct !DISubprogram(name: "f40", file: !1, line: 1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!41 = !DILocation(line: 2, scope: !40)
!42 = !DILocalVariable(name: "v", scope: !40, file: !1, line: 2, type: !4)
!50 = distinct !DISubprogram(name: "f50", file: !1, line: 1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!51 = !DILocation(line: 2, scope: !50)
!52 = !DILocalVariable(name: "v", scope: !50, file: !1, line: 2, type: !4)
!60 = distinct !DISubprogram(name: "f60", file: !1, line: 1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!61 = !DILocation(line: 2, scope: !60)
!62 = !DILocalVariable(name: "v", scope: !60, file: !1, line: 2, type: !4)
