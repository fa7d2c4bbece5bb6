; Stores through phis of phis, as nested conditions and loops give them.
target datalayout = "e-i64:64"

define i32 @four_way(i1 %p, i1 %q, i1 %r, i32 %x) {
; ABSENT: alloca
entry:
  %a = alloca i32
  %b = alloca i32
  %c = alloca i32
  %d = alloca i32
  store i32 1, ptr %a
  store i32 20, ptr %b
  store i32 300, ptr %c
  store i32 4000, ptr %d
  br i1 %p, label %outer, label %second
second:
  br i1 %q, label %middle, label %third
third:
  br i1 %r, label %inner, label %last
last:
  br label %inner
inner:
  %cd = phi ptr [ %c, %third ], [ %d, %last ]
  br label %middle
middle:
  %bcd = phi ptr [ %b, %second ], [ %cd, %inner ]
  br label %outer
outer:
  %any = phi ptr [ %a, %entry ], [ %bcd, %middle ]
  store i32 %x, ptr %any
  %va = load i32, ptr %a
  %vb = load i32, ptr %b
  %vc = load i32, ptr %c
  %vd = load i32, ptr %d
  %ab = sub i32 %va, %vb
  %abc = xor i32 %ab, %vc
  %all = add i32 %abc, %vd
  ret i32 %all
}

define i32 @select_in_each_arm(i1 %p, i1 %q, i1 %r, i32 %x) {
; ABSENT: alloca
entry:
  %a = alloca i32
  %b = alloca i32
  %c = alloca i32
  store i32 1, ptr %a
  store i32 20, ptr %b
  store i32 300, ptr %c
  br i1 %p, label %left, label %right
left:
  %ab = select i1 %q, ptr %a, ptr %b
  br label %join
right:
  %ca = select i1 %r, ptr %c, ptr %a
  br label %join
join:
  %any = phi ptr [ %ab, %left ], [ %ca, %right ]
  store i32 %x, ptr %any
  %va = load i32, ptr %a
  %vb = load i32, ptr %b
  %vc = load i32, ptr %c
  %some = sub i32 %va, %vb
  %all = xor i32 %some, %vc
  ret i32 %all
}

define i32 @round_a_loop(i1 %p, i32 %n) {
; ABSENT: alloca
entry:
  %a = alloca i32
  %b = alloca i32
  store i32 1, ptr %a
  store i32 2, ptr %b
  br label %loop
loop:
  %at = phi ptr [ %a, %entry ], [ %other, %loop ]
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 %i, ptr %at
  %odd = trunc i32 %i to i1
  %other = select i1 %odd, ptr %b, ptr %at
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %exit
exit:
  %value = load i32, ptr %a
  ret i32 %value
}

define i32 @three_inputs_merged_again(i1 %p, i2 %way, i32 %x) {
; ABSENT: alloca
entry:
  %a = alloca i32
  %b = alloca i32
  store i32 1, ptr %a
  store i32 20, ptr %b
  br i1 %p, label %outer, label %fork
fork:
  switch i2 %way, label %inner [ i2 0, label %left
                                 i2 1, label %right ]
left:
  br label %inner
right:
  br label %inner
inner:
  %some = phi ptr [ %b, %fork ], [ %a, %left ], [ %b, %right ]
  br label %outer
outer:
  %any = phi ptr [ %a, %entry ], [ %some, %inner ]
  store i32 %x, ptr %any
  %va = load i32, ptr %a
  %vb = load i32, ptr %b
  %all = sub i32 %va, %vb
  ret i32 %all
}

define i32 @two_pointers_change_places(i32 %n) {
; ABSENT: alloca
entry:
  %a = alloca i32
  %b = alloca i32
  store i32 1, ptr %a
  store i32 2, ptr %b
  br label %loop
loop:
  %to = phi ptr [ %a, %entry ], [ %from, %loop ]
  %from = phi ptr [ %b, %entry ], [ %to, %loop ]
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %old = load i32, ptr %from
  %new = add i32 %old, %n
  store i32 %new, ptr %to
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %exit
exit:
  %value = load i32, ptr %a
  ret i32 %value
}

; Each round would peel off the next byte.
define i8 @pointer_moves_round_a_loop() {
; UNCHANGED
entry:
  %bytes = alloca i32
  br label %loop
loop:
  %at = phi ptr [ %bytes, %entry ], [ %onward, %loop ]
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  store i8 %i, ptr %at
  %onward = getelementptr i8, ptr %at, i64 1
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, 4
  br i1 %more, label %loop, label %exit
exit:
  %value = load i8, ptr %bytes
  ret i8 %value
}

define i32 @two_webs_share_an_address(i1 %p) {
; ABSENT: alloca
entry:
  %a = alloca i32
  %b = alloca i32
  %c = alloca i32
  br i1 %p, label %then, label %join
then:
  br label %join
join:
  %ab = phi ptr [ %a, %entry ], [ %b, %then ]
  %bc = phi ptr [ %b, %entry ], [ %c, %then ]
  store i32 1, ptr %ab
  store i32 2, ptr %bc
  %value = load i32, ptr %b
  ret i32 %value
}

; Promoting each node brings the next one's address into the phi. Only so many are peeled off.
define i32 @list_of_allocas() {
; ABSENT: %node0 = alloca
; PRESENT: %node11\S* = alloca
entry:
  %node0 = alloca [2 x ptr]
  %node1 = alloca [2 x ptr]
  %node2 = alloca [2 x ptr]
  %node3 = alloca [2 x ptr]
  %node4 = alloca [2 x ptr]
  %node5 = alloca [2 x ptr]
  %node6 = alloca [2 x ptr]
  %node7 = alloca [2 x ptr]
  %node8 = alloca [2 x ptr]
  %node9 = alloca [2 x ptr]
  %node10 = alloca [2 x ptr]
  %node11 = alloca [2 x ptr]
  store ptr %node1, ptr %node0
  store ptr %node2, ptr %node1
  store ptr %node3, ptr %node2
  store ptr %node4, ptr %node3
  store ptr %node5, ptr %node4
  store ptr %node6, ptr %node5
  store ptr %node7, ptr %node6
  store ptr %node8, ptr %node7
  store ptr %node9, ptr %node8
  store ptr %node10, ptr %node9
  store ptr %node11, ptr %node10
  store ptr null, ptr %node11
  br label %loop
loop:
  %node = phi ptr [ %node0, %entry ], [ %following, %loop ]
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %payload = getelementptr i8, ptr %node, i64 8
  store i32 %i, ptr %payload
  %following = load ptr, ptr %node
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 12
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %i
}
