//! A checked rule set: what both back ends run, and what explanations read.

use cranelift_entity::{PrimaryMap, entity_impl};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};

use super::problem::Span;
pub use super::syntax::{Header, Marks, Operator};

/// Every column holds one of these: a number, or the id of something that the host knows.
pub type Cell = i64;

/// What a flat lattice holds once it has seen two different values. Arithmetic on it gives it back.
pub const MANY: Cell = Cell::MIN;

/// ascent keeps rows as tuples, and Rust hashes tuples of at most twelve.
pub const MOST_COLUMNS: usize = 12;

/// A set of variables or of columns, one bit each.
pub type Mask = u64;

macro_rules! ids {
    ($($name:ident),*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
        pub struct $name(u32);
        entity_impl!($name);
    )*};
}
ids!(SortId, RelationId, RuleId, BuiltinId, StratumId);

impl SortId {
    pub const INT: SortId = SortId(0);
    pub const NAME: SortId = SortId(1);
    /// The type of a comparison. No column has it.
    pub const TRUTH: SortId = SortId(2);
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Program {
    pub sorts: PrimaryMap<SortId, Sort>,
    pub relations: PrimaryMap<RelationId, Relation>,
    pub rules: PrimaryMap<RuleId, Rule>,
    pub builtins: PrimaryMap<BuiltinId, Builtin>,
    /// Each stratum comes after all that it reads.
    pub strata: PrimaryMap<StratumId, Stratum>,
    /// The strings that rules mention. A `Name` cell is an index into this set.
    pub names: IndexSet<String, FxBuildHasher>,
    pub constants: FxHashMap<String, (Header, Cell)>,
    pub relation_ids: FxHashMap<String, RelationId>,
    pub rule_ids: FxHashMap<String, RuleId>,
    pub builtin_ids: FxHashMap<String, BuiltinId>,
}

/// The type of a column.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sort {
    pub header: Header,
    /// Itself, unless it is another name for an earlier type.
    pub base: SortId,
    /// The input relation that lists every member.
    pub listed_by: Option<RelationId>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Column {
    pub name: String,
    pub sort: SortId,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Builtin {
    pub header: Header,
    pub parameters: Vec<Column>,
    pub result: SortId,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Relation {
    pub header: Header,
    pub public: bool,
    pub columns: Vec<Column>,
    pub kind: Kind,
    /// How many leading columns a lookup must know, for inputs and relations derived on demand.
    pub given: usize,
    /// How many leading columns determine a row of a plan.
    pub plan_key: Option<usize>,
    /// For a verdict, the relation that lists what it is asked about.
    pub candidates: Option<RelationId>,
    pub rules: Vec<RuleId>,
    pub stratum: StratumId,
    /// It reads only inputs marked `#[lasting]`, so its rows may be kept while those stand.
    pub lasting: bool,
    /// It reads a lattice that is still moving, so its rows depend on the order of evaluation.
    pub transient: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    Input,
    /// Derived in full and stored.
    Stored,
    /// Stored, with one row for each value of all columns but the last.
    Lattice(Lattice),
    /// Never stored: its rules run each time it is asked about some given columns.
    OnDemand,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Lattice {
    Min,
    Max,
    Flat,
}

impl Lattice {
    pub fn join(self, old: Cell, new: Cell) -> Cell {
        match self {
            Lattice::Min => old.min(new),
            Lattice::Max => old.max(new),
            Lattice::Flat if old == new => old,
            Lattice::Flat => MANY,
        }
    }
}

impl Relation {
    pub fn name(&self) -> &str {
        &self.header.name.text
    }

    /// Whether a lookup that knows the columns in `known` is answered without a stored table.
    pub fn is_direct(&self, known: Mask) -> bool {
        matches!(self.kind, Kind::Input | Kind::OnDemand) && known.trailing_ones() as usize >= self.given
    }

    /// The first sentence of the doc comment, with `{column}` where a row's values go.
    pub fn sentence(&self) -> &str {
        let doc = &self.header.doc;
        let stop = doc.match_indices('.').find(|(at, _)| doc[at + 1..].starts_with([' ', '\n']));
        stop.map_or(doc, |(at, _)| &doc[..=at])
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stratum {
    pub relations: Vec<RelationId>,
    pub recursive: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rule {
    pub header: Header,
    pub head: Atom,
    pub body: Vec<Condition>,
    pub variables: Vec<Variable>,
}

impl Rule {
    pub fn is_optional(&self) -> bool {
        self.header.marks.has("optional")
    }

    pub fn name(&self) -> &str {
        &self.header.name.text
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Variable {
    /// Empty for one that stands for an expression written as an argument.
    pub name: String,
    pub sort: SortId,
    pub span: Span,
    /// How often the rule mentions it.
    pub mentions: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Atom {
    pub relation: RelationId,
    pub terms: Vec<Term>,
    pub span: Span,
}

impl Atom {
    pub fn variables(&self) -> Mask {
        variables(&self.terms)
    }
}

pub fn variables(terms: &[Term]) -> Mask {
    terms.iter().fold(0, |mask, term| if let Term::Variable(index) = term { mask | 1 << index } else { mask })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Term {
    Variable(usize),
    Constant(Cell),
    Anything,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Condition {
    pub kind: ConditionKind,
    pub marks: Marks,
    pub span: Span,
}

/// A condition that would bind a variable that is already bound tests it instead. So a body means the same
/// when an atom is moved to the front, or when the head is bound first.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum ConditionKind {
    Holds(Atom),
    Absent(Atom),
    If(Expression),
    Let(usize, Expression),
    Range(usize, Expression, Expression),
    List(Vec<Term>, Vec<Vec<Cell>>),
    Aggregate(Aggregate),
}

impl Condition {
    /// The atom that it reads, if any.
    pub fn atom(&self) -> Option<&Atom> {
        match &self.kind {
            ConditionKind::Holds(atom) | ConditionKind::Absent(atom) => Some(atom),
            ConditionKind::Aggregate(aggregate) => Some(&aggregate.over),
            _ => None,
        }
    }

    /// The variables that it reads or binds.
    pub fn mentions(&self) -> Mask {
        let computed = match &self.kind {
            ConditionKind::If(value) | ConditionKind::Let(_, value) => value.variables(),
            ConditionKind::Range(_, low, high) => low.variables() | high.variables(),
            ConditionKind::Aggregate(aggregate) => Expression::all_variables(&aggregate.limits),
            _ => 0,
        };
        computed | self.binds() | self.atom().map_or(0, Atom::variables)
    }

    /// The variables that have a value once it holds.
    pub fn binds(&self) -> Mask {
        match &self.kind {
            ConditionKind::Holds(atom) => atom.variables(),
            ConditionKind::Absent(_) | ConditionKind::If(_) => 0,
            ConditionKind::Let(variable, _) | ConditionKind::Range(variable, ..) => 1 << variable,
            ConditionKind::List(terms, _) | ConditionKind::Aggregate(Aggregate { results: terms, .. }) => {
                variables(terms)
            }
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Aggregate {
    pub aggregator: Aggregator,
    pub results: Vec<Term>,
    /// The columns of `over` that the aggregator receives. Their terms are `Anything`.
    pub columns: Vec<usize>,
    /// Where `floor`, `ceiling` and `within` search. The other aggregators have none.
    pub limits: Vec<Expression>,
    pub over: Atom,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Aggregator {
    Count,
    Sum,
    Min,
    Max,
    Floor,
    Ceiling,
    Within,
    First,
    Rank,
    Next,
    RunningMax,
    Preorder,
    Innermost,
    Extremes,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Expression {
    Variable(usize),
    Constant(Cell),
    Binary(Operator, Box<[Expression; 2]>),
    Call(BuiltinId, Vec<Expression>),
}

impl Expression {
    fn variables(&self) -> Mask {
        match self {
            Expression::Variable(index) => 1 << index,
            Expression::Constant(_) => 0,
            Expression::Binary(_, operands) => Expression::all_variables(&operands[..]),
            Expression::Call(_, arguments) => Expression::all_variables(arguments),
        }
    }

    fn all_variables(expressions: &[Expression]) -> Mask {
        expressions.iter().fold(0, |mask, expression| mask | expression.variables())
    }
}

impl Operator {
    /// Results saturate, so that an overflow never drops a row. Only division by zero has no result.
    #[inline(always)]
    pub fn apply(self, left: Cell, right: Cell) -> Option<Cell> {
        let number = |result: Cell| if left == MANY || right == MANY { MANY } else { result.max(MANY + 1) };
        Some(match self {
            Operator::Or => left | right,
            Operator::And => left & right,
            Operator::Equal => Cell::from(left == right),
            Operator::Unequal => Cell::from(left != right),
            Operator::Less => Cell::from(left < right),
            Operator::AtMost => Cell::from(left <= right),
            Operator::Greater => Cell::from(left > right),
            Operator::AtLeast => Cell::from(left >= right),
            Operator::Add => number(left.saturating_add(right)),
            Operator::Subtract => number(left.saturating_sub(right)),
            Operator::Multiply => number(left.saturating_mul(right)),
            Operator::Divide => number(left.checked_div_euclid(right)?),
            Operator::Remainder => number(left.checked_rem_euclid(right)?),
            Operator::Min => number(left.min(right)),
            Operator::Max => number(left.max(right)),
        })
    }
}

impl Program {
    pub fn base(&self, sort: SortId) -> SortId {
        self.sorts[sort].base
    }

    /// The atoms of `rule` that read the stratum it writes, by their place in the body.
    pub fn recursive_atoms<'a>(&'a self, rule: &'a Rule) -> impl Iterator<Item = (usize, &'a Atom)> {
        let stratum = self.relations[rule.head.relation].stratum;
        let atoms = rule.body.iter().enumerate().filter_map(|(place, condition)| Some((place, condition.atom()?)));
        atoms.filter(move |(_, atom)| self.relations[atom.relation].stratum == stratum)
    }

    pub fn rules_of(&self, stratum: StratumId) -> impl Iterator<Item = RuleId> {
        self.strata[stratum].relations.iter().flat_map(|&relation| &self.relations[relation].rules).copied()
    }

    /// The input that lists the keys of `relation`, when it can be read without knowing them.
    pub fn key_list(&self, relation: RelationId) -> Option<RelationId> {
        let relation = &self.relations[relation];
        (relation.given == 1).then(|| self.sorts[self.base(relation.columns[0].sort)].listed_by)?
    }
}
