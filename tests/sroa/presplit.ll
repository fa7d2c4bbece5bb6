; An integer that is only loaded to be stored is cut along the fields that it spans.
; RUN: --passes sroa --verify
target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"

define float @copied_in(ptr %from) {
; COUNT: 2 load i32
; ABSENT: alloca|lshr
  %pair = alloca { float, float }
  %both = load i64, ptr %from
  store i64 %both, ptr %pair
  %second = getelementptr i8, ptr %pair, i64 4
  %v = load float, ptr %second
  ret float %v
}

define void @copied_out(ptr %to, float %x, float %y) {
; COUNT: 2 store i32
; ABSENT: alloca|shl
  %pair = alloca { float, float }
  %second = getelementptr i8, ptr %pair, i64 4
  store float %x, ptr %pair
  store float %y, ptr %second
  %both = load i64, ptr %pair
  store i64 %both, ptr %to
  ret void
}

define i64 @load_has_another_use(ptr %to, float %x, float %y) {
; COUNT: 1 store i64
; ABSENT: alloca
  %pair = alloca { float, float }
  %second = getelementptr i8, ptr %pair, i64 4
  store float %x, ptr %pair
  store float %y, ptr %second
  %both = load i64, ptr %pair
  store i64 %both, ptr %to
  ret i64 %both
}

define void @volatile_store_is_not_cut(ptr %to, float %x, float %y) {
; COUNT: 1 store volatile i64
  %pair = alloca { float, float }
  %second = getelementptr i8, ptr %pair, i64 4
  store float %x, ptr %pair
  store float %y, ptr %second
  %both = load i64, ptr %pair
  store volatile i64 %both, ptr %to
  ret void
}

define void @store_in_one_partition(ptr %to, float %x, float %y) {
; ABSENT: alloca
  %slot = alloca [4 x float]
  %at4 = getelementptr i8, ptr %slot, i64 4
  %at8 = getelementptr i8, ptr %slot, i64 8
  store float %x, ptr %slot
  store float %y, ptr %at4
  %both = load i64, ptr %slot
  store i64 %both, ptr %at8
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %slot, i64 16, i1 false)
  ret void
}

; By default the store bars its load, and the two floats are fused.
; IN: @store_in_one_partition
; PRESENT: store i64

; RUN: --passes sroa --verify --enable-rule cut_store_with_load
; IN: @store_in_one_partition
; ABSENT: alloca|store i64
; COUNT: 4 store (i32|float)
