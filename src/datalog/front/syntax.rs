//! Rule files as they are written, before any name is resolved.

use serde::{Deserialize, Serialize};

use super::problem::Span;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Word {
    pub text: String,
    pub span: Span,
}

/// An attribute such as `#[rule(name)]` or `#[hint("text")]`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Mark {
    pub name: Word,
    pub arguments: Vec<Word>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Marks(pub Vec<Mark>);

impl Marks {
    pub fn get(&self, name: &str) -> Option<&Mark> {
        self.0.iter().find(|mark| mark.name.text == name)
    }

    pub fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    /// The first argument of the mark `name`.
    pub fn text(&self, name: &str) -> Option<&str> {
        Some(&self.get(name)?.arguments.first()?.text)
    }
}

/// What every item starts with. The span covers the whole item, with its doc comment.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Header {
    pub name: Word,
    pub doc: String,
    pub marks: Marks,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Item {
    Type { header: Header, same_as: Option<Word> },
    Constant { header: Header, value: i64 },
    Builtin { header: Header, parameters: Vec<Column>, result: Word },
    Relation { header: Header, public: bool, lattice: bool, columns: Vec<Column> },
    Rule(Rule),
}

impl Item {
    pub fn keyword(&self) -> &'static str {
        match self {
            Item::Type { .. } => "type",
            Item::Constant { .. } => "const",
            Item::Builtin { .. } => "fn",
            Item::Relation { .. } => "relation",
            Item::Rule(_) => "rule",
        }
    }

    pub fn header(&self) -> &Header {
        match self {
            Item::Type { header, .. }
            | Item::Constant { header, .. }
            | Item::Builtin { header, .. }
            | Item::Relation { header, .. }
            | Item::Rule(Rule { header, .. }) => header,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Column {
    pub name: Word,
    pub sort: Word,
    /// `Min` in `Min<Int>`.
    pub lattice: Option<Word>,
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub header: Header,
    pub head: Atom,
    pub body: Vec<Condition>,
}

#[derive(Clone, Debug)]
pub struct Atom {
    pub relation: Word,
    pub arguments: Vec<Expression>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Condition {
    pub kind: ConditionKind,
    pub marks: Marks,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ConditionKind {
    Holds(Atom),
    Absent(Atom),
    If(Expression),
    Let(Word, Expression),
    Range(Word, Expression, Expression),
    List(Vec<Word>, Vec<Vec<Expression>>),
    Aggregate { results: Vec<Word>, aggregator: Word, arguments: Vec<Expression>, over: Atom },
}

#[derive(Clone, Debug)]
pub struct Expression {
    pub kind: ExpressionKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExpressionKind {
    Word(String),
    Number(i64),
    Text(String),
    Binary(Operator, Box<[Expression; 2]>),
    Call(Word, Vec<Expression>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Operator {
    Or,
    And,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Min,
    Max,
}

impl Operator {
    /// The infix operators, with their spelling and how tightly they bind.
    pub const INFIX: [(Operator, &str, u8); 13] = [
        (Operator::Or, "||", 1),
        (Operator::And, "&&", 2),
        (Operator::Equal, "==", 3),
        (Operator::Unequal, "!=", 3),
        (Operator::Less, "<", 3),
        (Operator::AtMost, "<=", 3),
        (Operator::Greater, ">", 3),
        (Operator::AtLeast, ">=", 3),
        (Operator::Add, "+", 4),
        (Operator::Subtract, "-", 4),
        (Operator::Multiply, "*", 5),
        (Operator::Divide, "/", 5),
        (Operator::Remainder, "%", 5),
    ];
}
