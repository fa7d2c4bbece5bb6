; One candidate of each kind, for the snapshots of `why`.
declare void @keep(ptr)

define i32 @fields(i32 %x, i64 %i) {
  %plain = alloca i32
  %pair = alloca { i32, i32 }
  %table = alloca [4 x i32]
  store i32 %x, ptr %plain
  %second = getelementptr i8, ptr %pair, i64 4
  store i32 1, ptr %pair
  store volatile i32 2, ptr %second
  %entry = getelementptr i32, ptr %table, i64 %i
  store i32 3, ptr %entry
  %a = load i32, ptr %plain
  %b = load i32, ptr %pair
  %c = add i32 %a, %b
  ret i32 %c
}

define void @conditional(i32 %n) {
entry:
  %local = alloca i32
  call void @keep(ptr %local)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %odd = trunc i32 %i to i1
  br i1 %odd, label %then, label %latch
then:
  store i32 %i, ptr %local
  br label %latch
latch:
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @count(ptr noalias %sum, ptr %limit, ptr %out) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 %i, ptr %sum
  %cell = getelementptr i32, ptr %out, i32 %i
  store i32 %i, ptr %cell
  %next = add i32 %i, 1
  %n = load i32, ptr %limit
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @untouched() noinline optnone {
  %kept = alloca i32
  ret void
}
