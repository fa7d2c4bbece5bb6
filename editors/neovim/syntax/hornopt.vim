" Highlighting for hornopt's rule files.
if exists("b:current_syntax")
  finish
endif

syntax keyword hornoptKeyword pub relation lattice const fn if let for in agg
syntax match hornoptRelation "\<\l\w*\ze("
syntax match hornoptKeyword "^\s*\zs\%(type\|pass\|rewrite\|former\%(\s\+rule\)\=\)\ze\s\+\w"
syntax match hornoptType "\<\u\w*\>"
syntax match hornoptConstant "\<\u[A-Z0-9_]\+\>"
syntax match hornoptNumber "\<\d[0-9_]*\>"
syntax match hornoptOperator "<--\|->\|!"
syntax match hornoptColumn "{\w\+}" contained
syntax region hornoptString start=+"+ skip=+\\.+ end=+"+ contains=hornoptColumn
syntax region hornoptMark start="#\[" end="\]" contains=hornoptString
syntax match hornoptComment "//.*" contains=@Spell
syntax match hornoptDoc "///.*" contains=hornoptColumn,@Spell

highlight default link hornoptKeyword Keyword
highlight default link hornoptRelation Function
highlight default link hornoptType Type
highlight default link hornoptConstant Constant
highlight default link hornoptNumber Number
highlight default link hornoptOperator Operator
highlight default link hornoptColumn Identifier
highlight default link hornoptString String
highlight default link hornoptMark PreProc
highlight default link hornoptComment Comment
highlight default link hornoptDoc SpecialComment

let b:current_syntax = "hornopt"
