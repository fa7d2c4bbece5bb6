//! A checked rule set: what both back ends run, and what explanations read.

use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};

use super::deferred::Deferred;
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
ids!(SortId, RelationId, RuleId, BuiltinId, StratumId, RewriteId);

impl SortId {
    pub const INT: SortId = SortId(0);
    pub const NAME: SortId = SortId(1);
    /// The type of a comparison. No column has it.
    pub const TRUTH: SortId = SortId(2);
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub struct Program {
    pub sorts: PrimaryMap<SortId, Sort>,
    pub relations: PrimaryMap<RelationId, Relation>,
    pub rules: PrimaryMap<RuleId, Rule>,
    pub builtins: PrimaryMap<BuiltinId, Builtin>,
    /// Each stratum comes after all that it reads.
    pub strata: PrimaryMap<StratumId, Stratum>,
    /// Every derivation asks for these, so they are kept apart from the relations, where they fit in the cache.
    pub keeping: SecondaryMap<RelationId, Keeping>,
    /// The strings that rules mention. A `Name` cell is an index into this set.
    pub names: IndexSet<String, FxBuildHasher>,
    pub constants: Deferred<FxHashMap<String, (Header, Cell)>>,
    pub relation_ids: Deferred<FxHashMap<String, RelationId>>,
    pub rule_ids: Deferred<FxHashMap<String, RuleId>>,
    pub builtin_ids: Deferred<FxHashMap<String, BuiltinId>>,
    pub passes: Vec<Pass>,
    pub rewrites: PrimaryMap<RewriteId, Rewrite>,
    /// What each former name is called now. A rule may be gone.
    pub former_relations: Deferred<FxHashMap<String, Option<String>>>,
    pub former_rules: Deferred<FxHashMap<String, Option<String>>>,
}

/// A round applies the first step that has rows, and the pass ends when none has.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pass {
    pub header: Header,
    pub steps: Vec<Step>,
}

/// What one round may apply: the edits together, and then each rewrite.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Step {
    /// The first name that it lists.
    pub name: String,
    pub edits: Vec<RelationId>,
    pub rewrites: Vec<RewriteId>,
}

impl Step {
    /// What the statistics call the rows of one of its edits. Only the first, and those that say so, are counted.
    pub fn label_of<'a>(&'a self, edit: &'a Relation) -> Option<&'a str> {
        edit.header.marks.text("counted").or((self.name == edit.name()).then_some(&self.name))
    }
}

/// Something that the host does, and that is more than general edits.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rewrite {
    pub header: Header,
    pub plans: Vec<RelationId>,
    /// There is nothing to do unless one of so many first plans has rows.
    pub triggers: usize,
}

/// The type of a column.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sort {
    pub header: Header,
    /// Itself, unless it is another name for an earlier type.
    pub base: SortId,
    /// The relation that lists every member. For a type that is no other's name, it is an input.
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
#[serde(bound(deserialize = "'de: 'static"))]
pub struct Relation {
    pub header: Deferred<Header>,
    pub public: bool,
    pub columns: Deferred<Vec<Column>>,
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
    pub scope: Scope,
    /// It reads a lattice that is still moving, so its rows depend on the order of evaluation.
    pub transient: bool,
}

/// What the rows of a relation are about, and so who derives them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Scope {
    Function,
    /// One function. They come from outside.
    External,
    /// Nothing in any one function, so each function derives the same rows.
    Anywhere,
    /// All functions. They are derived once, and shared.
    Module,
}

/// How long the rows of a relation stand.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Keeping {
    #[default]
    UntilChange,
    /// While the inputs marked `#[lasting]` do.
    Lasting,
    /// From one subject to the next.
    Always,
    ByHost,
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

    /// Whether explanations take its rows as given, and do not look into their proofs.
    pub fn is_plain(&self) -> bool {
        self.kind == Kind::Input || self.header.marks.has("plain")
    }

    /// Whether the host keeps its table.
    pub fn is_shared(&self) -> bool {
        matches!(self.scope, Scope::Module | Scope::External)
    }

    /// Whether the output, or a verdict on it, is read from this relation.
    pub fn is_result(&self) -> bool {
        self.plan_key.is_some() || self.candidates.is_some() || self.header.marks.has("edit")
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
#[serde(bound(deserialize = "'de: 'static"))]
pub struct Rule {
    pub header: Deferred<Header>,
    pub head: Atom,
    pub body: Deferred<Vec<Condition>>,
    pub variables: Deferred<Vec<Variable>>,
    /// It gives rows that no built-in pass asks about, so an engine that serves only those may skip it.
    pub is_exhaustive: bool,
    pub(super) optional: bool,
}

impl Rule {
    pub fn is_optional(&self) -> bool {
        self.optional
    }

    /// The relation of each atom in its body.
    pub fn reads(&self) -> impl Iterator<Item = RelationId> {
        self.body.iter().filter_map(Condition::atom).map(|atom| atom.relation)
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

/// Where an atom is written makes no difference to it.
impl PartialEq for Atom {
    fn eq(&self, other: &Atom) -> bool {
        (self.relation, &self.terms) == (other.relation, &other.terms)
    }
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
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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

    pub fn sort_name(&self, sort: SortId) -> &str {
        &self.sorts[sort].header.name.text
    }

    /// The name of the type that `sort` is another name for, or else its own.
    pub fn base_name(&self, sort: SortId) -> &str {
        self.sort_name(self.base(sort))
    }

    pub fn is_module_wide(&self, sort: SortId) -> bool {
        let base = self.base(sort);
        base == SortId::INT || base == SortId::NAME || self.sorts[base].header.marks.has("module")
    }

    /// The relation that has or had this name.
    pub fn find_relation(&self, name: &str) -> Option<RelationId> {
        let former = || self.relation_ids.get(self.former_relations.get(name)?.as_ref()?);
        self.relation_ids.get(name).or_else(former).copied()
    }

    /// The rule that has or had this name.
    pub fn find_rule(&self, name: &str) -> Option<RuleId> {
        self.rule_ids.get(name).or_else(|| self.rule_ids.get(self.former_rules.get(name)?.as_ref()?)).copied()
    }

    pub fn pass(&self, name: &str) -> Option<&Pass> {
        self.passes.iter().find(|pass| pass.header.name.text == name)
    }

    /// Whether some pass has `edit` in one of its steps.
    pub fn lists_edit(&self, edit: RelationId) -> bool {
        self.passes.iter().flat_map(|pass| &pass.steps).any(|step| step.edits.contains(&edit))
    }

    /// The relation that lists the members of a type, or else those of the type that it is another name for.
    pub fn list_of(&self, sort: SortId) -> Option<RelationId> {
        self.sorts[sort].listed_by.or(self.sorts[self.base(sort)].listed_by)
    }

    /// The input that lists the keys of `relation`, when it can be read without knowing them.
    pub fn key_list(&self, relation: RelationId) -> Option<RelationId> {
        let relation = &self.relations[relation];
        let sort = relation.columns.first().filter(|_| relation.given == 1)?.sort;
        // No stratum records that it reads this list, so it must rest on nothing.
        let own = self.sorts[sort].listed_by.filter(|&list| self.relations[list].kind == Kind::Input);
        own.or(self.sorts[self.base(sort)].listed_by)
    }
}
