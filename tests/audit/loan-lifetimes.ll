; A loan keeps what lifetime markers say. The volatile stores keep each alloca in memory, where that can be seen.
; RUN: --passes sroa --enable-rule lend_to_rare_calls --verify
target datalayout = "e-i64:64-n8:16:32:64"

declare void @reads(ptr captures(none))
declare void @ignores(ptr readnone captures(address))

define i32 @restart_forgets_poison(i1 noundef %c) {
; PRESENT: slot.lent
; COUNT: 2 lifetime.start
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(ptr %slot)
  store volatile i32 poison, ptr %slot
  call void @llvm.lifetime.end.p0(ptr %slot)
  call void @llvm.lifetime.start.p0(ptr %slot)
  br i1 %c, label %rare, label %done
rare:
  call void @reads(ptr %slot)
  br label %done
done:
  %value = load i32, ptr %slot
  ret i32 %value
}

define i32 @call_comes_before_the_start(i1 noundef %c) {
; ABSENT: slot.lent
  %slot = alloca i32
  br i1 %c, label %rare, label %done
rare:
  call void @ignores(ptr %slot)
  br label %done
done:
  call void @llvm.lifetime.start.p0(ptr %slot)
  store volatile i32 1, ptr %slot
  %value = load i32, ptr %slot
  ret i32 %value
}

define i32 @only_other_markers_come_first(i1 noundef %c) {
; ABSENT: slot.lent
  %slot = alloca i32
  %other = alloca i32
  call void @llvm.lifetime.start.p0(ptr %other)
  store volatile i32 1, ptr %other
  call void @llvm.lifetime.end.p0(ptr %slot)
  br i1 %c, label %rare, label %done
rare:
  call void @ignores(ptr %slot)
  br label %done
done:
  call void @llvm.lifetime.start.p0(ptr %slot)
  store volatile i32 1, ptr %slot
  %value = load i32, ptr %slot
  ret i32 %value
}
