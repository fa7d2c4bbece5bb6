; Before LLVM 22 a lifetime marker could name only some bytes of its alloca. The others keep their contents.
; RUN: --passes sroa,dse --verify
target datalayout = "e-i64:64-n8:16:32:64"

declare void @llvm.lifetime.start.p0(i64 immarg, ptr)
declare void @llvm.lifetime.end.p0(i64 immarg, ptr)
declare void @look(ptr readonly captures(none))

define i32 @first_half_ends() {
  ; PRESENT: ret i32 -1
  %pair = alloca [2 x i32]
  %second = getelementptr i32, ptr %pair, i64 1
  store i32 -1, ptr %second
  call void @llvm.lifetime.end.p0(i64 4, ptr %pair)
  %seen = load i32, ptr %second
  ret i32 %seen
}

define i32 @second_half_starts() {
  ; PRESENT: ret i32 7
  %pair = alloca [2 x i32]
  %second = getelementptr i32, ptr %pair, i64 1
  store i32 7, ptr %pair
  call void @llvm.lifetime.start.p0(i64 -1, ptr %second)
  %seen = load i32, ptr %pair
  ret i32 %seen
}

define i32 @first_half_starts_again() {
  ; PRESENT: ret i32 7
  %pair = alloca [2 x i32]
  %second = getelementptr i32, ptr %pair, i64 1
  call void @llvm.lifetime.start.p0(i64 8, ptr %pair)
  store i32 7, ptr %second
  call void @llvm.lifetime.start.p0(i64 4, ptr %pair)
  %seen = load i32, ptr %second
  ret i32 %seen
}

define i32 @first_half_starts_again_in_sight() {
  ; ABSENT: ret i32 undef
  %pair = alloca [2 x i32]
  %second = getelementptr i32, ptr %pair, i64 1
  call void @llvm.lifetime.start.p0(i64 8, ptr %pair)
  store i32 7, ptr %second
  call void @llvm.lifetime.start.p0(i64 4, ptr %pair)
  call void @look(ptr %pair)
  %seen = load i32, ptr %second
  ret i32 %seen
}
