; One path to the use avoids the definition.
; ERROR: `%x` is used where its definition does not dominate
; ERROR: error-dominance.ll:11:

define i32 @f(i1 %c) {
  br i1 %c, label %then, label %join
then:
  %x = add i32 1, 2
  br label %join
join:
  ret i32 %x
}
