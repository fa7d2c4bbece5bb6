; source.cpp after `library::fill` is inlined, and a function with a Rust symbol.
declare void @_ZN7library4readEPi(ptr)
define void @_ZN6shapes4areaEv() !dbg !4 {
  %1 = alloca i32
    #dbg_declare(ptr %1, !6, !DIExpression(), !8)
  call void @_ZN7library4readEPi(ptr %1), !dbg !9
  ret void, !dbg !11
}

define void @_ZN8geometry5scale17h0123456789abcdefE() {
  %factor = alloca i32
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!3}

!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "source.cpp", directory: "moved-away")
!2 = !DIFile(filename: "library.h", directory: "moved-away")
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = distinct !DISubprogram(name: "area", file: !1, line: 3, type: !5, spFlags: DISPFlagDefinition, unit: !0)
!5 = !DISubroutineType(types: !{null})
!6 = !DILocalVariable(name: "total", scope: !4, file: !1, line: 4, type: !7)
!7 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!8 = !DILocation(line: 4, column: 7, scope: !4)
!9 = !DILocation(line: 90, column: 3, scope: !10, inlinedAt: !11)
!10 = distinct !DISubprogram(name: "fill", file: !2, line: 89, type: !5, spFlags: DISPFlagDefinition, unit: !0)
!11 = !DILocation(line: 5, column: 3, scope: !4)
