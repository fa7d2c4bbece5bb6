; ModuleID = 'histogram.c'
source_filename = "histogram.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%struct.range = type { i32, i32 }
%struct.totals = type { i64, i32 }

; Function Attrs: nounwind uwtable
define dso_local void @tally(ptr noundef %totals, ptr noundef %samples, i32 noundef %count, i64 %range.coerce) #0 !dbg !14 {
entry:
  %range = alloca %struct.range, align 4
  %totals.addr = alloca ptr, align 8
  %samples.addr = alloca ptr, align 8
  %count.addr = alloca i32, align 4
  %limits = alloca %struct.range, align 4
  %worst = alloca i32, align 4
  %i = alloca i32, align 4
  %sample = alloca i32, align 4
  store i64 %range.coerce, ptr %range, align 4
  store ptr %totals, ptr %totals.addr, align 8, !tbaa !40
    #dbg_declare(ptr %totals.addr, !31, !DIExpression(), !43)
  store ptr %samples, ptr %samples.addr, align 8, !tbaa !44
    #dbg_declare(ptr %samples.addr, !32, !DIExpression(), !46)
  store i32 %count, ptr %count.addr, align 4, !tbaa !10
    #dbg_declare(ptr %count.addr, !33, !DIExpression(), !47)
    #dbg_declare(ptr %range, !34, !DIExpression(), !48)
  call void @llvm.lifetime.start.p0(ptr %limits) #4, !dbg !49
    #dbg_declare(ptr %limits, !35, !DIExpression(), !50)
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %limits, ptr align 4 %range, i64 8, i1 false), !dbg !51, !tbaa.struct !52
  call void @llvm.lifetime.start.p0(ptr %worst) #4, !dbg !53
    #dbg_declare(ptr %worst, !36, !DIExpression(), !54)
  store i32 0, ptr %worst, align 4, !dbg !55, !tbaa !10
  call void @llvm.lifetime.start.p0(ptr %i) #4, !dbg !56
    #dbg_declare(ptr %i, !37, !DIExpression(), !57)
  store i32 0, ptr %i, align 4, !dbg !58, !tbaa !10
  br label %do.body, !dbg !59

do.body:                                          ; preds = %do.cond, %entry
  call void @llvm.lifetime.start.p0(ptr %sample) #4, !dbg !60
    #dbg_declare(ptr %sample, !38, !DIExpression(), !61)
  %0 = load ptr, ptr %samples.addr, align 8, !dbg !62, !tbaa !44
  %1 = load i32, ptr %i, align 4, !dbg !63, !tbaa !10
  %idxprom = sext i32 %1 to i64, !dbg !62
  %arrayidx = getelementptr inbounds float, ptr %0, i64 %idxprom, !dbg !62
  %2 = load float, ptr %arrayidx, align 4, !dbg !64, !tbaa !65
  %conv = fptosi float %2 to i32, !dbg !67
  store i32 %conv, ptr %sample, align 4, !dbg !68, !tbaa !10
  %3 = load i32, ptr %sample, align 4, !dbg !69, !tbaa !10
  %high = getelementptr inbounds nuw %struct.range, ptr %limits, i32 0, i32 1, !dbg !71
  %4 = load i32, ptr %high, align 4, !dbg !71, !tbaa !72
  %cmp = icmp sgt i32 %3, %4, !dbg !74
  br i1 %cmp, label %if.then, label %if.end, !dbg !75

if.then:                                          ; preds = %do.body
  %5 = load ptr, ptr %totals.addr, align 8, !dbg !76, !tbaa !40
  %clipped = getelementptr inbounds nuw %struct.totals, ptr %5, i32 0, i32 1, !dbg !78
  %6 = load i32, ptr %clipped, align 8, !dbg !79, !tbaa !80
  %inc = add nsw i32 %6, 1, !dbg !83
  store i32 %inc, ptr %clipped, align 8, !dbg !84, !tbaa !80
  %7 = load i32, ptr %sample, align 4, !dbg !85, !tbaa !10
  store i32 %7, ptr %worst, align 4, !dbg !86, !tbaa !10
  br label %if.end, !dbg !87

if.end:                                           ; preds = %if.then, %do.body
  %8 = load i32, ptr %sample, align 4, !dbg !88, !tbaa !10
  %low = getelementptr inbounds nuw %struct.range, ptr %limits, i32 0, i32 0, !dbg !89
  %9 = load i32, ptr %low, align 4, !dbg !89, !tbaa !90
  %sub = sub nsw i32 %8, %9, !dbg !91
  %conv2 = sext i32 %sub to i64, !dbg !88
  %10 = load ptr, ptr %totals.addr, align 8, !dbg !92, !tbaa !40
  %sum = getelementptr inbounds nuw %struct.totals, ptr %10, i32 0, i32 0, !dbg !93
  %11 = load i64, ptr %sum, align 8, !dbg !94, !tbaa !95
  %add = add nsw i64 %11, %conv2, !dbg !96
  store i64 %add, ptr %sum, align 8, !dbg !97, !tbaa !95
  call void @llvm.lifetime.end.p0(ptr %sample) #4, !dbg !98
  br label %do.cond, !dbg !99

do.cond:                                          ; preds = %if.end
  %12 = load i32, ptr %i, align 4, !dbg !100, !tbaa !10
  %inc3 = add nsw i32 %12, 1, !dbg !101
  store i32 %inc3, ptr %i, align 4, !dbg !102, !tbaa !10
  %13 = load i32, ptr %count.addr, align 4, !dbg !103, !tbaa !10
  %cmp4 = icmp slt i32 %inc3, %13, !dbg !104
  br i1 %cmp4, label %do.body, label %do.end, !dbg !105, !llvm.loop !106

do.end:                                           ; preds = %do.cond
  call void @report(ptr noundef %worst), !dbg !109
  call void @llvm.lifetime.end.p0(ptr %i) #4, !dbg !110
  call void @llvm.lifetime.end.p0(ptr %worst) #4, !dbg !110
  call void @llvm.lifetime.end.p0(ptr %limits) #4, !dbg !110
  ret void, !dbg !111
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #2

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

declare !dbg !112 void @report(ptr noundef) #3

attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #3 = { "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #4 = { nounwind }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!4, !5, !6, !7, !8, !9}
!llvm.errno.tbaa = !{!10}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, retainedTypes: !2, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "histogram.c", directory: ".", checksumkind: CSK_MD5, checksum: "2dc8260b45137f83340c7069d6be605a")
!2 = !{!3}
!3 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!4 = !{i32 7, !"Dwarf Version", i32 5}
!5 = !{i32 2, !"Debug Info Version", i32 3}
!6 = !{i32 1, !"wchar_size", i32 4}
!7 = !{i32 8, !"PIC Level", i32 2}
!8 = !{i32 7, !"PIE Level", i32 2}
!9 = !{i32 7, !"uwtable", i32 2}
!10 = !{!11, !11, i64 0}
!11 = !{!"int", !12, i64 0}
!12 = !{!"omnipotent char", !13, i64 0}
!13 = !{!"Simple C/C++ TBAA"}
!14 = distinct !DISubprogram(name: "tally", scope: !1, file: !1, line: 6, type: !15, scopeLine: 6, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !30, keyInstructions: true)
!15 = !DISubroutineType(types: !16)
!16 = !{null, !17, !23, !3, !26}
!17 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !18, size: 64)
!18 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "totals", file: !1, line: 2, size: 128, elements: !19)
!19 = !{!20, !22}
!20 = !DIDerivedType(tag: DW_TAG_member, name: "sum", scope: !18, file: !1, line: 2, baseType: !21, size: 64)
!21 = !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed)
!22 = !DIDerivedType(tag: DW_TAG_member, name: "clipped", scope: !18, file: !1, line: 2, baseType: !3, size: 32, offset: 64)
!23 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !24, size: 64)
!24 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !25)
!25 = !DIBasicType(name: "float", size: 32, encoding: DW_ATE_float)
!26 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "range", file: !1, line: 1, size: 64, elements: !27)
!27 = !{!28, !29}
!28 = !DIDerivedType(tag: DW_TAG_member, name: "low", scope: !26, file: !1, line: 1, baseType: !3, size: 32)
!29 = !DIDerivedType(tag: DW_TAG_member, name: "high", scope: !26, file: !1, line: 1, baseType: !3, size: 32, offset: 32)
!30 = !{!31, !32, !33, !34, !35, !36, !37, !38}
!31 = !DILocalVariable(name: "totals", arg: 1, scope: !14, file: !1, line: 6, type: !17)
!32 = !DILocalVariable(name: "samples", arg: 2, scope: !14, file: !1, line: 6, type: !23)
!33 = !DILocalVariable(name: "count", arg: 3, scope: !14, file: !1, line: 6, type: !3)
!34 = !DILocalVariable(name: "range", arg: 4, scope: !14, file: !1, line: 6, type: !26)
!35 = !DILocalVariable(name: "limits", scope: !14, file: !1, line: 7, type: !26)
!36 = !DILocalVariable(name: "worst", scope: !14, file: !1, line: 8, type: !3)
!37 = !DILocalVariable(name: "i", scope: !14, file: !1, line: 9, type: !3)
!38 = !DILocalVariable(name: "sample", scope: !39, file: !1, line: 11, type: !3)
!39 = distinct !DILexicalBlock(scope: !14, file: !1, line: 10, column: 8)
!40 = !{!41, !41, i64 0}
!41 = !{!"p1 _ZTS6totals", !42, i64 0}
!42 = !{!"any pointer", !12, i64 0}
!43 = !DILocation(line: 6, column: 27, scope: !14)
!44 = !{!45, !45, i64 0}
!45 = !{!"p1 float", !42, i64 0}
!46 = !DILocation(line: 6, column: 48, scope: !14)
!47 = !DILocation(line: 6, column: 61, scope: !14)
!48 = !DILocation(line: 6, column: 81, scope: !14)
!49 = !DILocation(line: 7, column: 5, scope: !14)
!50 = !DILocation(line: 7, column: 18, scope: !14)
!51 = !DILocation(line: 7, column: 27, scope: !14, atomGroup: 1, atomRank: 1)
!52 = !{i64 0, i64 4, !10, i64 4, i64 4, !10}
!53 = !DILocation(line: 8, column: 5, scope: !14)
!54 = !DILocation(line: 8, column: 9, scope: !14)
!55 = !DILocation(line: 8, column: 9, scope: !14, atomGroup: 2, atomRank: 1)
!56 = !DILocation(line: 9, column: 5, scope: !14)
!57 = !DILocation(line: 9, column: 9, scope: !14)
!58 = !DILocation(line: 9, column: 9, scope: !14, atomGroup: 3, atomRank: 1)
!59 = !DILocation(line: 10, column: 5, scope: !14)
!60 = !DILocation(line: 11, column: 9, scope: !39)
!61 = !DILocation(line: 11, column: 13, scope: !39)
!62 = !DILocation(line: 11, column: 27, scope: !39)
!63 = !DILocation(line: 11, column: 35, scope: !39)
!64 = !DILocation(line: 11, column: 27, scope: !39, atomGroup: 4, atomRank: 3)
!65 = !{!66, !66, i64 0}
!66 = !{!"float", !12, i64 0}
!67 = !DILocation(line: 11, column: 22, scope: !39, atomGroup: 4, atomRank: 2)
!68 = !DILocation(line: 11, column: 13, scope: !39, atomGroup: 4, atomRank: 1)
!69 = !DILocation(line: 12, column: 13, scope: !70)
!70 = distinct !DILexicalBlock(scope: !39, file: !1, line: 12, column: 13)
!71 = !DILocation(line: 12, column: 29, scope: !70)
!72 = !{!73, !11, i64 4}
!73 = !{!"range", !11, i64 0, !11, i64 4}
!74 = !DILocation(line: 12, column: 20, scope: !70, atomGroup: 5, atomRank: 2)
!75 = !DILocation(line: 12, column: 20, scope: !70, atomGroup: 5, atomRank: 1)
!76 = !DILocation(line: 13, column: 13, scope: !77)
!77 = distinct !DILexicalBlock(scope: !70, file: !1, line: 12, column: 35)
!78 = !DILocation(line: 13, column: 21, scope: !77)
!79 = !DILocation(line: 13, column: 28, scope: !77)
!80 = !{!81, !11, i64 8}
!81 = !{!"totals", !82, i64 0, !11, i64 8}
!82 = !{!"long", !12, i64 0}
!83 = !DILocation(line: 13, column: 28, scope: !77, atomGroup: 6, atomRank: 2)
!84 = !DILocation(line: 13, column: 28, scope: !77, atomGroup: 6, atomRank: 1)
!85 = !DILocation(line: 14, column: 21, scope: !77, atomGroup: 7, atomRank: 2)
!86 = !DILocation(line: 14, column: 19, scope: !77, atomGroup: 7, atomRank: 1)
!87 = !DILocation(line: 15, column: 9, scope: !77)
!88 = !DILocation(line: 16, column: 24, scope: !39)
!89 = !DILocation(line: 16, column: 40, scope: !39)
!90 = !{!73, !11, i64 0}
!91 = !DILocation(line: 16, column: 31, scope: !39)
!92 = !DILocation(line: 16, column: 9, scope: !39)
!93 = !DILocation(line: 16, column: 17, scope: !39)
!94 = !DILocation(line: 16, column: 21, scope: !39)
!95 = !{!81, !82, i64 0}
!96 = !DILocation(line: 16, column: 21, scope: !39, atomGroup: 8, atomRank: 2)
!97 = !DILocation(line: 16, column: 21, scope: !39, atomGroup: 8, atomRank: 1)
!98 = !DILocation(line: 17, column: 5, scope: !14)
!99 = !DILocation(line: 17, column: 5, scope: !39)
!100 = !DILocation(line: 17, column: 14, scope: !14)
!101 = !DILocation(line: 17, column: 14, scope: !14, atomGroup: 9, atomRank: 2)
!102 = !DILocation(line: 17, column: 14, scope: !14, atomGroup: 9, atomRank: 1)
!103 = !DILocation(line: 17, column: 20, scope: !14)
!104 = !DILocation(line: 17, column: 18, scope: !14, atomGroup: 10, atomRank: 1)
!105 = !DILocation(line: 17, column: 5, scope: !39, atomGroup: 11, atomRank: 1)
!106 = distinct !{!106, !59, !107, !108}
!107 = !DILocation(line: 17, column: 25, scope: !14)
!108 = !{!"llvm.loop.mustprogress"}
!109 = !DILocation(line: 18, column: 5, scope: !14)
!110 = !DILocation(line: 19, column: 1, scope: !14)
!111 = !DILocation(line: 19, column: 1, scope: !14, atomGroup: 12, atomRank: 1)
!112 = !DISubprogram(name: "report", scope: !1, file: !1, line: 4, type: !113, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized)
!113 = !DISubroutineType(types: !114)
!114 = !{null, !115}
!115 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !3, size: 64)
