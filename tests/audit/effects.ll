; Calls, atomics and first iterations that a careless rule would misjudge.
; RUN: --verify
; RUN: --all-rules --verify
target datalayout = "e-i64:64-n8:16:32:64"

declare i32 @ignores_copy(ptr byval(i32)) memory(none) nounwind willreturn
declare noundef i32 @number()
declare noalias ptr @malloc(i64)
declare void @free(ptr)
@g = global i32 0
@h = global i32 0
@flag = global i32 0
@pair = global [2 x i32] zeroinitializer

define i32 @reads_copy(ptr byval(i32) %copy) {
  %v = load i32, ptr %copy
  ret i32 %v
}

define i32 @copied_for_a_call() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  store i32 %next, ptr @g
  %read = call i32 @reads_copy(ptr byval(i32) @g)
  %ignored = call i32 @ignores_copy(ptr byval(i32) @g)
  %more = icmp ult i32 %next, 2
  br i1 %more, label %loop, label %exit
exit:
  %v = add i32 %read, %ignored
  ret i32 %v
}

define i32 @prefetch_is_no_copy_or_fill() {
  %local = alloca i32
  store i32 -1, ptr %local
  call void @llvm.prefetch.p0(ptr %local, i32 0, i32 3, i32 0)
  %v = load i32, ptr %local
  ret i32 %v
}

define i32 @acquire_between_phi_and_load(i1 noundef %c) {
entry:
  %local = alloca i32
  store i32 1, ptr %local
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %either = phi ptr [ %local, %entry ], [ @g, %then ]
  %ready = load atomic i32, ptr @flag acquire, align 4
  %v = load i32, ptr %either
  ret i32 %v
}

define i32 @private_alloca_beside_a_global() {
entry:
  %local = alloca i32
  br label %loop
loop:
  store volatile i32 1, ptr @h
  %unused = load i32, ptr %local
  fence acquire
  %v = load i32, ptr @g
  br i1 false, label %loop, label %exit
exit:
  ret i32 %v
}

define i32 @step_starts_before_the_object(i1 noundef %c) {
entry:
  %before = getelementptr i8, ptr @pair, i64 -8
  %number = ptrtoint ptr %before to i64
  %opaque = inttoptr i64 %number to ptr
  %start = getelementptr i8, ptr %opaque, i64 8
  br label %loop
loop:
  store volatile i32 7, ptr %start
  %v = load i32, ptr @pair
  br i1 false, label %loop, label %exit
exit:
  ret i32 %v
}

define i32 @first_test_is_of_a_variable() {
entry:
  %one = add i32 0, 1
  br label %loop
loop:
  %done = icmp ugt i32 %one, 0
  br i1 %done, label %exit, label %body
body:
  %v = load i32, ptr null
  br label %loop
exit:
  ret i32 0
}

define i32 @defined_but_not_everywhere(i1 noundef %c) {
entry:
  %local = alloca i32
  br i1 %c, label %then, label %join
then:
  %number = call i32 @number()
  store i32 %number, ptr %local
  br label %join
join:
  %v = load i32, ptr %local
  ret i32 %v
}

define { i32, i32, i32 } @argument_may_be_poison(i32 %x, i32 %y, i32 %z) {
  ; COUNT: 3 phi
entry:
  %first = alloca i32
  %second = alloca i32
  %third = alloca i32
  br i1 false, label %never, label %join
never:
  store i32 %x, ptr %first
  store i32 %y, ptr %second
  store i32 %z, ptr %third
  br label %join
join:
  %u = load i32, ptr %first
  %v = load i32, ptr %second
  %w = load i32, ptr %third
  %one = insertvalue { i32, i32, i32 } poison, i32 %u, 0
  %two = insertvalue { i32, i32, i32 } %one, i32 %v, 1
  %all = insertvalue { i32, i32, i32 } %two, i32 %w, 2
  ret { i32, i32, i32 } %all
}

define void @freed_by_a_rare_call(i1 noundef %c) {
entry:
  %block = call ptr @malloc(i64 4)
  store i32 0, ptr %block
  br label %loop
loop:
  %old = load i32, ptr %block
  %new = add i32 %old, 1
  store i32 %new, ptr %block
  br i1 %c, label %seldom, label %latch
seldom:
  call void @free(ptr %block)
  br label %latch
latch:
  br i1 false, label %loop, label %exit
exit:
  ret void
}

define void @beyond_the_global(i1 noundef %c) {
entry:
  %beyond = getelementptr i8, ptr @g, i64 2
  br label %loop
loop:
  %byte = load volatile i8, ptr @h
  br i1 %c, label %never, label %latch
never:
  %old = load i32, ptr %beyond, align 1
  store i32 %old, ptr %beyond, align 1
  br label %latch
latch:
  br i1 false, label %loop, label %exit
exit:
  ret void
}

define i32 @loads_only_and_entered_indirectly() {
entry:
  indirectbr ptr blockaddress(@loads_only_and_entered_indirectly, %loop), [ label %loop, label %never ]
loop:
  %old = load i32, ptr @g
  store i32 1, ptr @g
  %seen = call i32 @number() memory(read)
  br i1 false, label %loop, label %exit
exit:
  ret i32 %old
never:
  ret i32 0
}

define i32 @address_as_a_vector() {
  %local = alloca { i32, i32 }
  store i32 1, ptr %local
  %vector = bitcast ptr %local to <1 x ptr>
  %same = bitcast <1 x ptr> %vector to ptr
  %v = load i32, ptr %same
  ret i32 %v
}
