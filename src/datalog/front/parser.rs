//! Turns the text of a rule file into items. It is written by hand because the build script needs it.

use logos::Logos;

use super::lexer::Token;
use super::problem::{Checked, Problem, Span};
use super::syntax::*;

/// Checking and evaluation recurse on expressions and on the conditions of a body.
const MOST_OPERATORS: usize = 100;
const MOST_CONDITIONS: usize = 100;

pub fn parse_file(file: usize, text: &str) -> Checked<Vec<Item>> {
    let mut parser = Parser::new(file, text, false)?;
    let mut items = Vec::new();
    while !parser.at_end() {
        items.extend(parser.item()?.copies()?);
    }
    Ok(items)
}

/// What a query asks for.
pub enum Asked {
    Conditions(Vec<Condition>),
    /// All of its rows.
    Relation(Word),
}

/// Helper items, and then conditions or a name. If a rule comes last, its head is asked for.
pub fn parse_query(file: usize, text: &str) -> Checked<(Vec<Item>, Asked)> {
    let (mut parser, mut items) = (Parser::new(file, text, true)?, Vec::new());
    loop {
        let rest: Vec<_> = parser.tokens[parser.next..].iter().map(|token| &text[token.1.range()]).collect();
        let last = rest.strip_suffix(&[";"]).unwrap_or(&rest);
        let asked = match (last, items.last()) {
            ([], Some(Item::Rule(rule))) => Asked::Relation(rule.head.relation.clone()),
            ([_], _) => Asked::Relation(parser.word()?),
            _ if !last.contains(&";") && !last.contains(&"<--") => Asked::Conditions(parser.body()?),
            _ => {
                items.extend(parser.item()?.copies()?);
                continue;
            }
        };
        parser.eat(";");
        return if parser.at_end() { Ok((items, asked)) } else { Err(parser.expected("`,`")) };
    }
}

/// The length of the name that follows a `%` or an `@`.
fn spelling_length(rest: &str) -> usize {
    match rest.strip_prefix('"') {
        Some(inside) => inside.find('"').map_or(0, |end| end + 2),
        None => rest.find(|letter: char| !letter.is_alphanumeric() && !"-$._".contains(letter)).unwrap_or(rest.len()),
    }
}

struct Parser<'a> {
    text: &'a str,
    tokens: Vec<(Token, Span)>,
    next: usize,
    end: Span,
    operators: usize,
    /// A query may have words such as `%x`, and its rules need no name, comment or last `;`.
    is_query: bool,
}

impl<'a> Parser<'a> {
    fn new(file: usize, text: &'a str, is_query: bool) -> Checked<Self> {
        let (mut tokens, mut lexer) = (Vec::<(Token, Span)>::with_capacity(text.len() / 5), Token::lexer(text));
        while let Some(mut token) = lexer.next() {
            // After an operand, `%` is the remainder.
            let is_operand = |&(token, span): &(Token, Span)| match &text[span.range()] {
                "if" | "in" => false,
                word => token != Token::Symbol || word == ")",
            };
            if is_query
                && matches!(text.get(lexer.span()), Some("%" | "@"))
                && !tokens.last().is_some_and(is_operand)
                && let length @ 1.. = spelling_length(lexer.remainder())
            {
                lexer.bump(length);
                token = Ok(Token::Word);
            }
            let range = lexer.span();
            let span = Span { file, start: range.start, end: text.ceil_char_boundary(range.end) };
            match token {
                Ok(Token::Comment) if !text[range].starts_with("///") => {}
                Ok(token) => tokens.push((token, span)),
                Err(()) => return Err(Problem::new(span, "this is not part of the rule language")),
            }
        }
        let end = tokens.last().map_or(Span { file, start: 0, end: 0 }, |last| last.1);
        Ok(Parser { text, tokens, next: 0, end, operators: 0, is_query })
    }

    fn at_end(&self) -> bool {
        self.next == self.tokens.len()
    }

    fn span(&self) -> Span {
        self.tokens.get(self.next).map_or(self.end, |token| token.1)
    }

    fn since(&self, start: Span) -> Span {
        start.to(self.tokens[self.next - 1].1)
    }

    fn peek(&self) -> &'a str {
        if self.at_end() { "" } else { &self.text[self.span().range()] }
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.peek() == text;
        self.next += usize::from(found);
        found
    }

    /// A keyword that opens an item, and is otherwise free to name a relation.
    fn eat_before_name(&mut self, keyword: &str) -> bool {
        self.tokens.get(self.next + 1).is_some_and(|token| token.0 == Token::Word) && self.eat(keyword)
    }

    fn separated<T>(&mut self, separator: &str, element: impl Fn(&mut Self) -> Checked<T>) -> Checked<Vec<T>> {
        let mut elements = vec![element(self)?];
        while self.eat(separator) {
            elements.push(element(self)?);
        }
        Ok(elements)
    }

    fn take(&mut self, kind: Token) -> Option<Word> {
        let &(_, span) = self.tokens.get(self.next).filter(|token| token.0 == kind)?;
        self.next += 1;
        Some(Word { text: self.text[span.range()].to_owned(), span })
    }

    fn expected(&self, what: &str) -> Problem {
        let found = if self.at_end() { "the end of the text".to_owned() } else { format!("`{}`", self.peek()) };
        Problem::new(self.span(), format!("expected {what}, found {found}"))
    }

    fn expect(&mut self, text: &str) -> Checked<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    fn word(&mut self) -> Checked<Word> {
        self.take(Token::Word).ok_or_else(|| self.expected("a name"))
    }

    /// A string without its quotes. As in Rust, a backslash before a line break joins the lines.
    fn string(&mut self) -> Option<Word> {
        let Word { text, span } = self.take(Token::Text)?;
        let lines = text[1..text.len() - 1].lines().map(|line| line.trim_start().trim_end_matches('\\'));
        Some(Word { text: lines.collect::<String>().replace("\\\"", "\""), span })
    }

    fn list<T>(&mut self, [open, close]: [&str; 2], element: impl Fn(&mut Self) -> Checked<T>) -> Checked<Vec<T>> {
        self.expect(open)?;
        let mut elements = Vec::new();
        while !self.eat(close) {
            elements.push(element(self)?);
            if !self.eat(",") && self.peek() != close {
                return Err(self.expected(&format!("`,` or `{close}`")));
            }
        }
        Ok(elements)
    }

    fn one_or_tuple<T>(&mut self, element: impl Fn(&mut Self) -> Checked<T>) -> Checked<Vec<T>> {
        if self.peek() == "(" { self.list(["(", ")"], element) } else { Ok(vec![element(self)?]) }
    }

    fn marks(&mut self) -> Checked<Marks> {
        let mut marks = Vec::new();
        while self.eat("#") {
            marks.extend(self.list(["[", "]"], |parser| {
                let name = parser.word()?;
                let argument = |parser: &mut Self| parser.string().map_or_else(|| parser.word(), Ok);
                let arguments = if parser.peek() == "(" { parser.list(["(", ")"], argument)? } else { Vec::new() };
                Ok(Mark { name, arguments })
            })?);
        }
        Ok(Marks(marks))
    }

    fn item(&mut self) -> Checked<Item> {
        let start = self.span();
        let mut lines = Vec::new();
        while let Some(line) = self.peek().strip_prefix("///") {
            lines.push(line.trim());
            self.next += 1;
        }
        let marks = self.marks()?;
        let rule_name = marks.get("rule").and_then(|mark| mark.arguments.first()).cloned();
        let finish = |parser: &mut Self, name| {
            if !(parser.is_query && parser.at_end()) {
                parser.expect(";")?;
            }
            Ok(Header { name, doc: lines.join("\n"), marks, span: parser.since(start) })
        };
        let public = self.eat("pub");
        let lattice = self.eat("lattice");
        if lattice || self.eat("relation") {
            let (name, columns) = (self.word()?, self.list(["(", ")"], Self::column)?);
            Ok(Item::Relation { header: finish(self, name)?, public, lattice, columns })
        } else if public {
            Err(self.expected("`relation` or `lattice`"))
        } else if self.eat("type") {
            let name = self.word()?;
            let same_as = if self.eat("=") { Some(self.word()?) } else { None };
            Ok(Item::Type { header: finish(self, name)?, same_as })
        } else if self.eat("const") {
            let name = self.word()?;
            self.expect("=")?;
            let value = self.number()?;
            Ok(Item::Constant { header: finish(self, name)?, value })
        } else if self.eat("fn") {
            let (name, parameters) = (self.word()?, self.list(["(", ")"], Self::column)?);
            self.expect("->")?;
            let result = self.word()?;
            Ok(Item::Builtin { header: finish(self, name)?, parameters, result })
        } else if self.eat_before_name("pass") {
            let name = self.word()?;
            self.expect("=")?;
            let steps = self.separated(",", |parser| parser.separated("+", Self::word))?;
            Ok(Item::Pass { header: finish(self, name)?, steps })
        } else if self.eat_before_name("rewrite") {
            let name = self.word()?;
            self.expect("=")?;
            let triggers = self.separated("+", Self::word)?;
            Ok(Item::Rewrite { header: finish(self, name)?, triggers })
        } else if self.eat_before_name("former") {
            let is_rule = self.eat("rule");
            if !is_rule && !self.eat("relation") {
                return Err(self.expected("`rule` or `relation`"));
            }
            let namespace = if is_rule { Namespace::FormerRule } else { Namespace::FormerRelation };
            let name = self.word()?;
            let now = if self.eat("=") { Some(self.word()?) } else { None };
            Ok(Item::Former { header: finish(self, name)?, namespace, now })
        } else {
            self.operators = 0;
            let head = self.atom()?;
            let body = if self.eat("<--") { self.body()? } else { Vec::new() };
            if self.peek() != ";" && !(self.is_query && self.at_end()) {
                return Err(self.expected(if body.is_empty() { "`<--` or `;`" } else { "`,` or `;`" }));
            }
            let name = rule_name.or(self.is_query.then(Word::default)).ok_or_else(|| {
                Problem::new(head.span, "this rule has no name").help("write `#[rule(some_name)]` above it")
            })?;
            Ok(Item::Rule(Rule { header: finish(self, name)?, head, body }))
        }
    }

    fn column(&mut self) -> Checked<Column> {
        let name = self.word()?;
        self.expect(":").map_err(|problem| problem.help("a column has a name and a type, as in `block: Block`"))?;
        let outer = self.word()?;
        if !self.eat("<") {
            return Ok(Column { name, sort: outer, lattice: None });
        }
        let sort = self.word()?;
        self.expect(">")?;
        Ok(Column { name, sort, lattice: Some(outer) })
    }

    fn atom(&mut self) -> Checked<Atom> {
        let relation = self.word()?;
        let arguments = self.list(["(", ")"], Self::expression)?;
        Ok(Atom { span: self.since(relation.span), relation, arguments })
    }

    fn body(&mut self) -> Checked<Vec<Condition>> {
        let mut body = Vec::new();
        loop {
            let marks = self.marks()?;
            let start = self.span();
            self.operators = 0;
            let kind = self.condition()?;
            body.push(Condition { kind, marks, span: self.since(start) });
            if body.len() > MOST_CONDITIONS {
                return Err(Problem::new(start, format!("a rule may have at most {MOST_CONDITIONS} conditions")));
            }
            if !self.eat(",") {
                return Ok(body);
            }
        }
    }

    fn condition(&mut self) -> Checked<ConditionKind> {
        if self.eat("!") {
            Ok(ConditionKind::Absent(self.atom()?))
        } else if self.eat("if") {
            Ok(ConditionKind::If(self.expression()?))
        } else if self.eat("let") {
            let variable = self.word()?;
            self.expect("=")?;
            Ok(ConditionKind::Let(variable, self.expression()?))
        } else if self.eat("for") {
            let mut variables = self.one_or_tuple(Self::word)?;
            self.expect("in")?;
            if self.peek() == "[" || variables.len() != 1 {
                let rows = self.list(["[", "]"], |parser| parser.one_or_tuple(Self::operand))?;
                return Ok(ConditionKind::List(variables, rows));
            }
            let low = self.expression()?;
            self.expect("..")?;
            Ok(ConditionKind::Range(variables.remove(0), low, self.expression()?))
        } else if self.eat("agg") {
            let results = self.one_or_tuple(Self::word)?;
            self.expect("=")?;
            let Atom { relation: aggregator, arguments, .. } = self.atom()?;
            self.expect("in")?;
            Ok(ConditionKind::Aggregate { results, aggregator, arguments, over: self.atom()? })
        } else {
            Ok(ConditionKind::Holds(self.atom()?))
        }
    }

    fn expression(&mut self) -> Checked<Expression> {
        self.tighter_than(0)
    }

    fn count_operator(&mut self) -> Checked<()> {
        self.operators += 1;
        if self.operators > MOST_OPERATORS {
            return Err(Problem::new(self.span(), format!("a condition may have at most {MOST_OPERATORS} operators")));
        }
        Ok(())
    }

    fn tighter_than(&mut self, floor: u8) -> Checked<Expression> {
        let mut left = self.operand()?;
        if matches!(self.peek(), "," | ")") {
            return Ok(left);
        }
        while let Some(&(operator, _, strength)) =
            Operator::INFIX.iter().find(|(_, text, strength)| *strength > floor && *text == self.peek())
        {
            self.count_operator()?;
            self.next += 1;
            let right = self.tighter_than(strength)?;
            let span = left.span.to(right.span);
            left = Expression { kind: ExpressionKind::Binary(operator, Box::new([left, right])), span };
        }
        Ok(left)
    }

    fn number(&mut self) -> Checked<i64> {
        let sign = if self.eat("-") { -1 } else { 1 };
        let digits = self.take(Token::Number).ok_or_else(|| self.expected("a number, a name or a string"))?;
        let number = digits.text.replace('_', "").parse::<i64>();
        Ok(sign * number.map_err(|_| Problem::new(digits.span, "this number does not fit in 64 bits"))?)
    }

    fn operand(&mut self) -> Checked<Expression> {
        let start = self.span();
        let kind = if self.eat("(") {
            self.count_operator()?;
            let inner = self.expression()?;
            self.expect(")")?;
            inner.kind
        } else if let Some(string) = self.string() {
            ExpressionKind::Text(string.text)
        } else if let Some(word) = self.take(Token::Word) {
            if self.peek() == "(" {
                self.count_operator()?;
                ExpressionKind::Call(word, self.list(["(", ")"], Self::expression)?)
            } else {
                ExpressionKind::Word(word.text)
            }
        } else {
            ExpressionKind::Number(self.number()?)
        };
        Ok(Expression { kind, span: self.since(start) })
    }
}
