; Phis, selects and copies that a bolder SROA would get wrong.
; RUN: --passes sroa --verify
target datalayout = "e-i64:64-n8:16:32:64"

declare void @keep(ptr)
declare void @may_throw()
@g = global i32 0

define i32 @load_is_in_a_later_block(i1 noundef %c) {
entry:
  %local = alloca i32
  store i32 1, ptr %local
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %either = phi ptr [ %local, %entry ], [ @g, %then ]
  store i32 2, ptr @g
  br label %later
later:
  %v = load i32, ptr %either
  ret i32 %v
}

define i32 @phi_is_stored_through(i1 noundef %c) {
entry:
  %local = alloca i32
  store i32 1, ptr %local
  br i1 %c, label %then, label %else
then:
  br label %join
else:
  br label %join
join:
  %either = phi ptr [ %local, %else ], [ @g, %then ]
  %number = zext i1 %c to i32
  store i32 %number, ptr %either
  %v = load i32, ptr %local
  ret i32 %v
}

define i32 @phi_of_no_alloca(ptr %p) {
  ; UNCHANGED
entry:
  br label %join
join:
  %same = phi ptr [ %p, %entry ]
  call void @may_throw()
  %v = load i32, ptr %same
  ret i32 %v
}

define void @merge_claims_less_than_its_slot(i1 noundef %c) {
  %local = alloca i64, align 16
  %either = select i1 %c, ptr %local, ptr @g
  store volatile i32 1, ptr %either, align 4
  ret void
}

define float @copy_has_another_user(ptr %from, ptr %to) {
  %pair = alloca { float, float }
  %both = load i64, ptr %from
  store i64 %both, ptr %to
  store i64 %both, ptr %pair
  %first = load float, ptr %pair
  ret float %first
}

define i32 @marker_of_another_alloca() {
  %pair = alloca { i32, i32 }
  %other = alloca i32
  %second = getelementptr i8, ptr %pair, i64 4
  store i32 1, ptr %second
  call void @llvm.lifetime.start.p0(ptr %other)
  call void @keep(ptr %other)
  %v = load i32, ptr %second
  ret i32 %v
}

define i32 @cast_is_loaded_through() {
  ; PRESENT: ret i32 1
  %local = alloca i32
  store i32 1, ptr %local
  %same = getelementptr i8, ptr %local, i64 0
  %v = load i32, ptr %same
  ret i32 %v
}
