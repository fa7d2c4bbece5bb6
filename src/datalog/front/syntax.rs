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
        self.texts(name).next()
    }

    pub fn texts(&self, name: &str) -> impl Iterator<Item = &str> + use<'_> {
        self.get(name).into_iter().flat_map(|mark| &mark.arguments).map(|argument| argument.text.as_str())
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
    Type {
        header: Header,
        same_as: Option<Word>,
    },
    Constant {
        header: Header,
        value: i64,
    },
    Builtin {
        header: Header,
        parameters: Vec<Column>,
        result: Word,
    },
    Relation {
        header: Header,
        public: bool,
        lattice: bool,
        columns: Vec<Column>,
    },
    Rule(Rule),
    /// Each step is one or more names that are applied in the same round.
    Pass {
        header: Header,
        steps: Vec<Vec<Word>>,
    },
    /// A step that the host carries out, if one of these plans has rows.
    Rewrite {
        header: Header,
        triggers: Vec<Word>,
    },
    /// The header has a name that a rule or a relation used to have. A rule may be gone altogether.
    Former {
        header: Header,
        namespace: Namespace,
        now: Option<Word>,
    },
}

/// The kinds of item. Two items may share a name only if they are of different kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Namespace {
    Type,
    Constant,
    Builtin,
    Relation,
    Rule,
    Pass,
    Rewrite,
    FormerRelation,
    FormerRule,
}

impl Namespace {
    pub const KEYWORDS: [(Namespace, &str); 9] = [
        (Namespace::Type, "type"),
        (Namespace::Constant, "const"),
        (Namespace::Builtin, "fn"),
        (Namespace::Relation, "relation"),
        (Namespace::Rule, "rule"),
        (Namespace::Pass, "pass"),
        (Namespace::Rewrite, "rewrite"),
        (Namespace::FormerRelation, "former relation"),
        (Namespace::FormerRule, "former rule"),
    ];

    pub fn keyword(self) -> &'static str {
        Namespace::KEYWORDS[self as usize].1
    }
}

impl Item {
    pub fn keyword(&self) -> &'static str {
        self.namespace().keyword()
    }

    pub fn header(&self) -> &Header {
        match self {
            Item::Type { header, .. }
            | Item::Constant { header, .. }
            | Item::Builtin { header, .. }
            | Item::Relation { header, .. }
            | Item::Pass { header, .. }
            | Item::Rewrite { header, .. }
            | Item::Former { header, .. }
            | Item::Rule(Rule { header, .. }) => header,
        }
    }

    pub fn header_mut(&mut self) -> &mut Header {
        match self {
            Item::Type { header, .. }
            | Item::Constant { header, .. }
            | Item::Builtin { header, .. }
            | Item::Relation { header, .. }
            | Item::Pass { header, .. }
            | Item::Rewrite { header, .. }
            | Item::Former { header, .. }
            | Item::Rule(Rule { header, .. }) => header,
        }
    }

    pub fn namespace(&self) -> Namespace {
        match self {
            Item::Type { .. } => Namespace::Type,
            Item::Constant { .. } => Namespace::Constant,
            Item::Builtin { .. } => Namespace::Builtin,
            Item::Relation { .. } => Namespace::Relation,
            Item::Rule(_) => Namespace::Rule,
            Item::Pass { .. } => Namespace::Pass,
            Item::Rewrite { .. } => Namespace::Rewrite,
            Item::Former { namespace, .. } => *namespace,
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
