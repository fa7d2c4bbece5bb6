; Allocas are cut where their accesses allow, and only what must stay in memory does.
; RUN: --passes sroa --verify
target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"

declare void @take(ptr)

define i32 @fields(i32 %x, i32 %y) {
; ABSENT: alloca
; PRESENT: sub i32 %x, %y
  %pair = alloca { i32, i32 }
  %second = getelementptr { i32, i32 }, ptr %pair, i64 0, i32 1
  store i32 %x, ptr %pair
  store i32 %y, ptr %second
  %a = load i32, ptr %pair
  %b = load i32, ptr %second
  %r = sub i32 %a, %b
  ret i32 %r
}

define i32 @offset_leaves_and_returns(i32 %x) {
; PRESENT: ret i32 %x
  %slot = alloca [2 x i32]
  %far = getelementptr i8, ptr %slot, i64 -100
  %back = getelementptr i8, ptr %far, i64 104
  %near = getelementptr i32, ptr %slot, i64 1
  store i32 %x, ptr %back
  %v = load i32, ptr %near
  ret i32 %v
}

define i32 @volatile_pins_only_its_partition(i32 %x, i32 %y) {
; COUNT: 1 = alloca
; PRESENT: alloca i32, align 4
; PRESENT: store volatile i32 %y, ptr %pair.at4, align 4
; PRESENT: ret i32 %x
  %pair = alloca { i32, i32 }, align 16
  %second = getelementptr i8, ptr %pair, i64 4
  store i32 %x, ptr %pair
  store volatile i32 %y, ptr %second
  %v = load i32, ptr %pair
  ret i32 %v
}

define void @pieces_keep_their_lifetimes(i32 %x) {
; COUNT: 2 lifetime.start
; COUNT: 2 lifetime.end
  %pair = alloca { i32, i32 }
  %second = getelementptr i8, ptr %pair, i64 4
  call void @llvm.lifetime.start.p0(ptr %pair)
  store volatile i32 %x, ptr %pair
  store volatile i32 %x, ptr %second
  call void @llvm.lifetime.end.p0(ptr %pair)
  ret void
}

define i32 @accesses_outside_are_deleted(i1 %c, i32 %x, i64 %wide) {
; ABSENT: alloca
entry:
  %slot = alloca i32
  store i32 %x, ptr %slot
  br i1 %c, label %wild, label %done
wild:
  %beyond = getelementptr i8, ptr %slot, i64 4
  store i32 1, ptr %beyond
  store i64 %wide, ptr %slot
  br label %done
done:
  %v = load i32, ptr %slot
  ret i32 %v
}

define i32 @passed_to_a_call(i32 %x) {
; UNCHANGED
  %pair = alloca { i32, i32 }
  %second = getelementptr i8, ptr %pair, i64 4
  store i32 %x, ptr %pair
  call void @take(ptr %second)
  %v = load i32, ptr %pair
  ret i32 %v
}

define i32 @address_is_stored(ptr %out, i32 %x) {
; UNCHANGED
  %pair = alloca { i32, i32 }
  %second = getelementptr i8, ptr %pair, i64 4
  store i32 %x, ptr %pair
  store ptr %second, ptr %out
  call void @take(ptr %out)
  %v = load i32, ptr %pair
  ret i32 %v
}

define i32 @written_at_a_variable_index(i64 %i, i32 %x) {
; UNCHANGED
  %row = alloca [64 x i32]
  store i32 1, ptr %row
  %at = getelementptr i32, ptr %row, i64 %i
  store i32 %x, ptr %at
  %v = load i32, ptr %row
  ret i32 %v
}

define i32 @read_modify_write(i32 %x) {
; UNCHANGED
  %slot = alloca i32
  store i32 %x, ptr %slot
  %old = atomicrmw add ptr %slot, i32 1 monotonic
  %v = load i32, ptr %slot
  ret i32 %v
}

define { i32, float } @aggregates_by_leaves(i32 %x, { i8, [2 x float] } %whole) {
; ABSENT: alloca
  %slot = alloca { i8, [2 x float] }
  store { i8, [2 x float] } %whole, ptr %slot
  %middle = getelementptr i8, ptr %slot, i64 4
  store i32 %x, ptr %middle
  %v = load { i32, float }, ptr %middle
  ret { i32, float } %v
}

define i32 @volatile_aggregate_stays_whole({ i32, i32 } %whole) {
; PRESENT: store volatile \{ i32, i32 \}
  %slot = alloca { i32, i32 }
  store volatile { i32, i32 } %whole, ptr %slot
  %v = load i32, ptr %slot
  ret i32 %v
}

define i32 @other_address_space(i32 %x) {
; PRESENT: ret i32 %x
  %slot = alloca [2 x i32]
  %cast = addrspacecast ptr %slot to ptr addrspace(1)
  %far = getelementptr i8, ptr addrspace(1) %cast, i64 4
  %near = getelementptr i8, ptr %slot, i64 4
  store i32 %x, ptr addrspace(1) %far
  %v = load i32, ptr %near
  ret i32 %v
}
