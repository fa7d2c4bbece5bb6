; An intrinsic has the attributes that LLVM gives it, whatever its declaration says.
; RUN: --passes licm

@total = global double 0.0

declare double @llvm.cos.f64(double)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1) memory(none)
declare double @llvm.of.a.later.version(double)

define void @declared_without_attributes(i32 %n) {
entry:
  br label %loop
loop:
  ; IN: @declared_without_attributes %loop
  ; ABSENT: load|store
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %old = load double, ptr @total
  %new = call double @llvm.cos.f64(double %old)
  store double %new, ptr @total
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @not_declared(i32 %n) {
entry:
  br label %loop
loop:
  ; IN: @not_declared %loop
  ; ABSENT: load|store
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %old = load double, ptr @total
  %new = call double @llvm.tanh.f64(double %old)
  store double %new, ptr @total
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define double @declared_wrongly(i32 %n) {
  ; UNCHANGED
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.memset.p0.i64(ptr @total, i8 1, i64 8, i1 false)
  %seen = load double, ptr @total
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret double %seen
}

define void @unknown_to_llvm(i32 %n) {
  ; UNCHANGED
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %old = load double, ptr @total
  %new = call double @llvm.of.a.later.version(double %old)
  store double %new, ptr @total
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
