; ERROR: a metadata node cannot hold a local value
define void @f(i32 %n) {
  ret void, !note !{i32 %n}
}
