; ERROR: a `musttail` call must come just before a `ret`
define void @f(ptr %p) {
  musttail call void @f(ptr %p)
  store i8 0, ptr %p
  ret void
}
