; One of everything, in the printer's own layout, so that printing it from the IR must give the same text.
; RUN: --passes none
; RUN: --passes none --reprint
; UNCHANGED

target datalayout = "e-p1:32:32-i64:64-n32:64"

module asm ".text"

%packed = type <{ i8, [2 x i16] }>
%"quoted name" = type { ptr addrspace(1), <2 x float>, {} }
%hidden = type opaque

$group = comdat any

@text = private unnamed_addr constant [4 x i8] c"a\22\\\00", section "s", align 1
@packed = thread_local(initialexec) global %packed <{ i8 -1, [2 x i16] [i16 1, i16 undef] }>, comdat($group), !note !0
@wide = addrspace(1) global i200 -1606938044258990275541962092341162602522202993782792835301
@floats = global { half, float, double, x86_fp80, fp128 } { half 0xH3C00, float 1.500000e+00, double 0x3FD5555555555555, x86_fp80 0xK4000C90FDAA22168C000, fp128 0xL00000000000000003FFF000000000000 }
@distance = global i64 sub (i64 ptrtoint (ptr getelementptr inbounds inrange(-1, 2) (i8, ptr @text, i64 1) to i64), i64 ptrtoint (ptr dso_local_equivalent @variadic to i64))
@lanes = global <2 x i8> splat (i8 3)
@"1" = external global %hidden
@alias = weak alias i8, ptr @text
@chosen = ifunc void (), ptr @resolver

declare !note !0 noundef i32 @variadic(ptr byval(%packed) align 2, ...) #0

define ptr @resolver() prefix { i32 } { i32 1 } {
  ret ptr null
}

define cc 10 <2 x i32> @values(i32 range(i32 0, 9) %a, float %"b c", <2 x i32> %v, target("spirv.Image", void, 1) %image) {
  %1 = add nuw nsw i32 %a, -2
  %2 = or disjoint i32 %1, 4
  %3 = fneg nnan ninf float %"b c"
  %4 = fcmp fast uno float %3, 0.000000e+00
  %5 = icmp samesign ult i32 %2, 7
  %6 = select i1 %4, i1 %5, i1 true
  %7 = zext nneg i1 %6 to i32
  %8 = freeze i32 %7
  %9 = insertvalue { i32, [1 x i32] } poison, i32 %8, 1, 0
  %10 = extractvalue { i32, [1 x i32] } %9, 0, !note !{!"inline"}
  %11 = insertelement <2 x i32> %v, i32 %10, i64 0
  %12 = extractelement <vscale x 1 x i8> zeroinitializer, i32 0
  %13 = shufflevector <2 x i32> %11, <2 x i32> undef, <2 x i32> <i32 1, i32 poison>
  ret <2 x i32> %13
}

define void @memory(ptr %p, i64 %n) {
  %array = alloca i32, i64 %n, align 16
  %x = load atomic volatile i32, ptr %p syncscope("agent") acquire, align 4
  store atomic i32 %x, ptr %array release, align 4
  %pair = cmpxchg weak ptr %p, i32 %x, i32 0 acq_rel monotonic, align 4
  %old = atomicrmw volatile xor ptr %p, i32 1 seq_cst
  fence syncscope("singlethread") seq_cst
  %each = getelementptr nusw nuw %packed, ptr %p, <2 x i64> zeroinitializer, i32 1
  %next = va_arg ptr %p, double
  call void @llvm.assume(i1 true) [ "align"(ptr %p, i64 8), "cold"() ]
  %sum = tail call reassoc float @llvm.experimental.constrained.sqrt.f32(float 1.000000e+00, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret void
}

define i32 @control(i32 %x, ptr %p) personality ptr @variadic {
entry:
  switch i32 %x, label %call [
    i32 1, label %jump
  ]

jump:
  callbr void asm sideeffect "", "!i"()
          to label %call [label %done]

call:
  %result = invoke i32 (ptr, ...) @variadic(ptr byval(%packed) align 2 %p, i32 %x)
          to label %done unwind label %pad

pad:
  %caught = landingpad { ptr, i32 }
          cleanup
          catch ptr null
          filter [1 x ptr] [ptr @text]
  resume { ptr, i32 } %caught

done:
  %merged = phi i32 [ %result, %call ], [ 0, %jump ]
  ret i32 %merged
}

define void @funclets() personality ptr @variadic {
entry:
  invoke void @funclets()
          to label %done unwind label %dispatch

dispatch:
  %switch = catchswitch within none [label %handler] unwind label %cleanup

handler:
  %catch = catchpad within %switch [ptr null, i32 64]
  catchret from %catch to label %done

cleanup:
  %pad = cleanuppad within none []
  cleanupret from %pad unwind to caller

done:
  unreachable
}

attributes #0 = { memory(argmem: read) alignstack=8 "key"="value" }

!named = !{!0, !1}

!0 = distinct !{!0, null, i1 true, ptr @text, !"text", !DIExpression(DW_OP_plus_uconst, 4)}
!1 = !DIBasicType(name: "int", size: 32, flags: DIFlagBigEndian | DIFlagArtificial)
