; Rust's grammar cannot parse a rule, so these go by tokens. A later pattern overrides an earlier one.
(identifier) @variable
(call_expression function: (identifier) @function)

([(identifier) (type_identifier)] @type (#match? @type "^[A-Z]"))
([(identifier) (type_identifier)] @constant (#match? @constant "^[A-Z][A-Z0-9_]+$"))
([(identifier) (type_identifier)] @keyword (#match? @keyword "^(relation|lattice|agg|rewrite|former|if|let|for|in)$"))
["pub" "type" "const" "fn" "if" "let" "for" "in"] @keyword

(attribute (identifier) @attribute)
(integer_literal) @constant.numeric.integer
(string_literal) @string
(line_comment) @comment
