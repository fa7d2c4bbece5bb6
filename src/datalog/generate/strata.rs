//! Generates the code of each stratum: an ascent program where rules join its relations with each other, and else the
//! same clauses as nested loops.

use cranelift_entity::{EntityRef, SecondaryMap};

use super::body::{Body, Search, Step, relation_id};
use super::join;
use crate::front::problem::Sources;
use crate::front::program::*;

/// A `given` relation of no greater [`weight`] is written out wherever it is asked.
const SMALL_WEIGHT: usize = 6;

pub fn strata(program: &Program, sources: &Sources) -> String {
    let (mut code, mut asked) = (String::new(), String::new());
    let mut entries = vec!["None".to_owned(); program.relations.len()];
    // What only queries, invariants and the module's relations read is left to the tracing evaluator.
    let results = program.relations.iter().filter(|(_, it)| it.is_result() || it.header.marks.has("shown"));
    let helps =
        |it: &Relation| Vec::from_iter(it.header.marks.texts("help").filter_map(|it| program.find_relation(it)));
    let roots = results.flat_map(|(id, relation)| relation.candidates.into_iter().chain(helps(relation)).chain([id]));
    let is_compiled = |rule: RuleId| {
        !program.rules[rule].is_exhaustive && !program.relations[program.rules[rule].head.relation].is_shared()
    };
    let needed = program.reached_from(roots, is_compiled);
    let start_tables = |id| starts(program, id).map(|(_, start)| start).collect::<Option<Vec<_>>>();
    let starts: SecondaryMap<_, _> = program.strata.keys().map(|id| (id, start_tables(id))).collect();
    for (id, stratum) in &program.strata {
        let relation = &program.relations[stratum.relations[0]];
        match relation.kind {
            _ if relation.is_shared() || !stratum.relations.iter().any(|&member| needed[member]) => {}
            Kind::Input => {}
            Kind::OnDemand => {
                code += &on_demand(program, sources, relation);
                asked.extend((!is_small(program, relation)).then(|| ask_arm(relation, stratum.relations[0])));
            }
            Kind::Stored | Kind::Lattice(_) => {
                let (name, work) = (relation.name(), derivation(program, sources, id));
                code += &format!("fn derive_{name}(database: &Database, facts: &Facts) {{\n{work}}}\n");
                for &member in &stratum.relations {
                    let (starts, followers) = (guard(program, id), followers(program, &starts, member));
                    let fields = format!("derive: derive_{name}, {starts}, followers: &{followers:?}");
                    entries[member.index()] = format!("Some(Compiled {{ {fields} }})");
                }
            }
        }
    }
    let entries = entries.join(",\n");
    format!(
        "{code}
        pub static STRATA: &[Option<Compiled<fn(&Database, &Facts)>>] = &[{entries}];
        pub fn ask(database: &Database, facts: &Facts, relation: usize, key: &[Cell], emit: Emit) -> Option<bool> {{
            Some(match relation {{ {asked} _ => return None }})
        }}\n"
    )
}

/// How the tracing evaluator asks a compiled relation.
fn ask_arm(relation: &Relation, id: RelationId) -> String {
    let keys: String = (0..relation.given).map(|column| format!("key[{column}], ")).collect();
    let end = if relation.columns.len() == relation.given { ") && emit(&[])" } else { "&mut |row| emit(&row))" };
    format!("{} => ask_{}(database, facts, {keys}{end},\n", id.index(), relation.name())
}

fn compiled<'a>(program: &'a Program, rules: impl Iterator<Item = RuleId> + 'a) -> impl Iterator<Item = RuleId> + 'a {
    rules.filter(|&rule| !program.rules[rule].is_exhaustive)
}

fn comment(sources: &Sources, rule: &Rule) -> String {
    format!("// {}, {}\n", rule.name(), sources.place(rule.header.name.span))
}

fn lattice_type(lattice: Lattice) -> &'static str {
    match lattice {
        Lattice::Min => "Dual<Cell>",
        Lattice::Max => "Cell",
        Lattice::Flat => "ConstPropagation<Cell>",
    }
}

/// The rules that start a stratum run first, and then those that read it.
fn derivation(program: &Program, sources: &Sources, stratum: StratumId) -> String {
    let relations = &program.strata[stratum].relations;
    let reads = |id: RuleId| program.recursive_atoms(&program.rules[id]).count();
    let (starting, recursive): (Vec<_>, Vec<_>) =
        compiled(program, program.rules_of(stratum)).partition(|&id| reads(id) == 0);
    let mut code = String::new();
    for &id in relations {
        let (name, arity) = (program.relations[id].name(), program.relations[id].columns.len());
        code += &match program.relations[id].kind {
            Kind::Lattice(_) => format!("let mut rows_{name} = Joining::<{arity}, {}>::default();\n", arity - 1),
            _ => format!("let mut rows_{name} = Gathering::<{arity}>::default();\n"),
        };
    }
    code += &loops(program, sources, starting.iter());
    if program.joins_itself(stratum) {
        return code + &fixpoint(program, sources, stratum, &recursive);
    }
    code += &search(program, sources, relations, &recursive);
    code.extend(relations.iter().map(|&id| store(program, id)));
    code
}

fn store(program: &Program, relation: RelationId) -> String {
    format!("store(database, {}, &mut {});\n", relation.index(), gathering(program, relation))
}

fn gathering(program: &Program, relation: RelationId) -> String {
    let relation = &program.relations[relation];
    format!("rows_{}{}", relation.name(), if relation.kind == Kind::Stored { "" } else { ".gathering" })
}

fn loops<'a>(program: &Program, sources: &Sources, rules: impl Iterator<Item = &'a RuleId>) -> String {
    Step::nest_all(&Vec::from_iter(rules.map(|&id| steps_and_action(program, sources, id))), 0, Search::RunsThrough)
}

/// If a rule reads its own stratum, that atom goes first, and takes the row called `pending`.
fn steps_and_action(program: &Program, sources: &Sources, id: RuleId) -> (Vec<Step>, String) {
    let (rule, mut body) = (&program.rules[id], Body::new(program, id));
    let driver = program.recursive_atoms(rule).next();
    driver.inspect(|(_, atom)| body.unify(&atom.terms, |column| format!("pending[{column}]")));
    let others = rule.body.iter().enumerate().filter(|&(place, _)| driver.is_none_or(|(driver, _)| driver != place));
    body.conditions(others.map(|(_, condition)| condition), &rule.head);
    body.finish(id);
    let (head, row) = (&program.relations[rule.head.relation], join(&rule.head.terms, |&term| body.term(term)));
    let action = match head.kind {
        Kind::Lattice(lattice) => format!("rows_{}.join(&[{row}], Lattice::{lattice:?});", head.name()),
        _ => format!("rows_{}.insert(&[{row}]);", head.name()),
    };
    (body.steps, comment(sources, rule) + &action)
}

/// Rules that read their stratum once are a search of a graph, which needs none of ascent's indexes and rounds.
fn search(program: &Program, sources: &Sources, relations: &[RelationId], rules: &[RuleId]) -> String {
    let mut code = String::new();
    for &relation in relations {
        let is_driven =
            |&&id: &&RuleId| program.recursive_atoms(&program.rules[id]).any(|it| it.1.relation == relation);
        let steps = loops(program, sources, rules.iter().filter(is_driven));
        if !steps.is_empty() {
            let name = program.relations[relation].name();
            code += &format!("if let Some(pending) = rows_{name}.pending() {{\n{steps}continue; }}\n");
        }
    }
    if code.is_empty() { code } else { format!("loop {{\n{code}break; }}\n") }
}

/// An ascent program, which starts from the rows that have been gathered.
fn fixpoint(program: &Program, sources: &Sources, stratum: StratumId, rules: &[RuleId]) -> String {
    let (mut before, mut declarations, mut stores) = (String::new(), String::new(), String::new());
    let (relations, turns) = (&program.strata[stratum].relations, program.taken_in_turns(stratum));
    for &id in relations {
        let relation = &program.relations[id];
        let (name, arity) = (relation.name(), relation.columns.len());
        let (keyword, last) = match relation.kind {
            Kind::Lattice(lattice) => ("lattice", lattice_type(lattice)),
            _ => ("relation", "Cell"),
        };
        let types = join(0..arity, |column| if column + 1 == arity { last } else { "Cell" }.to_owned());
        let tuple: String = (0..arity).map(|column| format!("LatticeCell::of(row[{column}]), ")).collect();
        let mut start = format!("{}.rows()", gathering(program, id));
        if let Some((_, sought)) = turns.filter(|turns| turns.0 == id) {
            before = format!("let turns = Turns::new(Lattice::{sought:?}, {}.rows_mut());", gathering(program, id));
            start = "turns.first".to_owned();
            declarations += &later_turns(program, relation, relations);
        }
        declarations += &format!("{keyword} {name}({types}) = {start}.iter().map(|row| ({tuple})).collect();\n");
        let cells = join(0..arity, |column| format!("row.{column}.cell()"));
        let rows = format!("program.{name}.into_iter().map(|row| [{cells}]).collect()");
        stores += &format!("database.store({}, Table::from_rows::<{arity}>({rows}));\n", relation_id(id));
    }
    let idle: String = relations.iter().map(|&id| store(program, id)).collect();
    let are_empty: Vec<_> = relations.iter().map(|&id| gathering(program, id) + ".rows().is_empty()").collect();
    let rules: String = rules.iter().map(|&id| ascent_rule(program, sources, id)).collect();
    format!(
        "if {} {{ {idle} return; }}\n{before}let program = ascent_run! {{\n#![ds(crate::datalog::indexes)]\n{declarations}{rules}}};\n{stores}",
        are_empty.join(" && ")
    )
}

/// Rules that give `relation` the rest of its `Turns`.
///
/// The last ones see each new row of the `stratum`, and never fire. They also make the turns part of the fixpoint, and
/// not a stage before it.
fn later_turns(program: &Program, relation: &Relation, stratum: &[RelationId]) -> String {
    let (name, row) = (relation.name(), join(0..relation.columns.len(), |column| format!("row[{column}]")));
    let watch = |relation: &Relation| {
        let any = join(relation.columns.iter(), |_| "_".to_owned());
        format!("round(0) <-- {}({any}), if {{ turns.go_on(); false }};\n", relation.name())
    };
    let stored = stratum.iter().map(|&id| &program.relations[id]).filter(|it| it.kind == Kind::Stored);
    format!(
        "relation round(usize) = Vec::from_iter(turns.has_more().then_some((0,)));
        round(number + 1) <-- round(number), if turns.has_more();
        {name}({row}) <-- round(_), for row in turns.round();
        {}",
        stored.map(watch).collect::<String>()
    )
}

/// The fields of `Compiled` that tell when no rule of the stratum has a row to start from.
fn guard(program: &Program, stratum: StratumId) -> String {
    let starts = starts(program, stratum).map(|(rule, start)| (rule, start.map(RelationId::index)));
    let (optional, others): (Vec<_>, Vec<_>) = starts.partition(|&(rule, _)| program.rules[rule].is_optional());
    let tables: Option<indexmap::IndexSet<_>> = others.into_iter().map(|(_, start)| start).collect();
    let tables = tables.map_or("None".to_owned(), |tables| format!("Some(&{:?})", Vec::from_iter(tables)));
    let optional: Vec<_> = optional.into_iter().map(|(rule, start)| (rule.index(), start)).collect();
    format!("starts: {tables}, optional_starts: &{optional:?}")
}

/// A bit for each relation that is empty if `cause` is. `starts` has the tables that all of a stratum's rules start from.
fn followers(
    program: &Program,
    starts: &SecondaryMap<StratumId, Option<Vec<RelationId>>>,
    cause: RelationId,
) -> Vec<(usize, u64)> {
    let mut bits = Vec::new();
    for (id, stratum) in program.strata.iter().skip(program.relations[cause].stratum.index() + 1) {
        let (first, tables) = (&program.relations[stratum.relations[0]], starts[id].as_deref().unwrap_or_default());
        let is_empty = |&it: &RelationId| {
            it == cause || bits.get(it.index() / 64).is_some_and(|word| word >> (it.index() % 64) & 1 == 1)
        };
        if first.kind != Kind::OnDemand && !first.is_shared() && !tables.is_empty() && tables.iter().all(is_empty) {
            for member in stratum.relations.iter().map(|member| member.index()) {
                bits.resize(bits.len().max(member / 64 + 1), 0);
                bits[member / 64] |= 1 << (member % 64);
            }
        }
    }
    bits.into_iter().enumerate().filter(|&(_, word)| word != 0).collect()
}

/// Each rule that does not read its own stratum, with the table that it starts from, if any.
fn starts(program: &Program, stratum: StratumId) -> impl Iterator<Item = (RuleId, Option<RelationId>)> {
    let start = |rule: &Rule| match &rule.body.first()?.kind {
        ConditionKind::Holds(atom) if !program.relations[atom.relation].is_direct(atom.known(0)) => Some(atom.relation),
        _ => None,
    };
    let rules = compiled(program, program.rules_of(stratum))
        .filter(|&id| program.recursive_atoms(&program.rules[id]).next().is_none());
    rules.map(move |id| (id, start(&program.rules[id])))
}

fn ascent_rule(program: &Program, sources: &Sources, id: RuleId) -> String {
    let rule = &program.rules[id];
    let mut body = Body::new(program, id);
    body.streams = false;
    // The newest rows must drive the join, or each round of the fixpoint would scan the atoms before them.
    let recursive: Vec<_> = program.recursive_atoms(rule).collect();
    let joined = matches!(recursive[..], [(_, first), (_, second), ..] if first.variables() & second.variables() != 0);
    let leading = &recursive[..recursive.len().min(1 + usize::from(joined))];
    body.clauses(leading.iter().map(|&(_, atom)| atom));
    for (place, condition) in rule.body.iter().enumerate() {
        match recursive.iter().position(|&(other, _)| other == place) {
            Some(index) if index < leading.len() => {}
            Some(index) => body.clauses([recursive[index].1]),
            None => body.condition(condition),
        }
    }
    body.finish(id);
    let head = &program.relations[rule.head.relation];
    let mut arguments: Vec<_> = rule.head.terms.iter().map(|&term| body.term(term)).collect();
    if let (Kind::Lattice(lattice), Some(last)) = (head.kind, arguments.last_mut()) {
        *last = format!("<{} as LatticeCell>::of({last})", lattice_type(lattice));
    }
    let steps = join(&body.steps, |step| match step {
        Step::Clause(text) | Step::Block(text) | Step::Let(text) | Step::Stream(text) => format!("\n    {text}"),
    });
    let arrow = if steps.is_empty() { "" } else { " <--" };
    format!("{}{}({}){arrow}{steps};\n", comment(sources, rule), head.name(), arguments.join(", "))
}

fn on_demand(program: &Program, sources: &Sources, relation: &Relation) -> String {
    let rest = relation.columns.len() - relation.given;
    let mut rules = Vec::new();
    for id in compiled(program, relation.rules.iter().copied()) {
        let rule = &program.rules[id];
        let mut body = Body::new(program, id);
        let (given, derived) = rule.head.terms.split_at(relation.given);
        body.unify(given, |column| format!("key{column}"));
        match rest {
            0 => rule.body.iter().for_each(|condition| body.condition(condition)),
            _ => body.conditions(&rule.body, &rule.head),
        }
        body.finish(id);
        let row = join(derived, |&term| body.term(term));
        let action = if rest == 0 { "return true;".to_owned() } else { format!("if emit([{row}]) {{ return true; }}") };
        rules.push((body.steps, comment(sources, rule) + &action));
    }
    let rules = Step::nest_all(&rules, 0, Search::MayEnd);
    let mut parameters: String = (0..relation.given).map(|column| format!("key{column}: Cell, ")).collect();
    let (inline, callback) = if is_small(program, relation) { ("always", "impl") } else { ("never", "dyn") };
    // `emit` takes each row as often as it is derived, and returns `true` to end the search.
    parameters.extend((rest > 0).then(|| format!("emit: &mut {callback} FnMut([Cell; {rest}]) -> bool")));
    let name = relation.name();
    format!(
        "#[inline({inline})] fn ask_{name}(database: &Database, facts: &Facts, {parameters}) -> bool {{\n{rules}false }}\n"
    )
}

fn is_small(program: &Program, relation: &Relation) -> bool {
    weight(program, relation) <= SMALL_WEIGHT
}

/// About how many lookups the code of a relation has. One in a table takes more code than one in the IR.
fn weight(program: &Program, relation: &Relation) -> usize {
    let conditions = compiled(program, relation.rules.iter().copied()).flat_map(|id| &program.rules[id].body);
    let of_condition = |condition: &Condition| match condition.atom().map(|atom| &program.relations[atom.relation]) {
        Some(read) if read.kind == Kind::OnDemand => {
            Some(weight(program, read)).filter(|&it| it <= SMALL_WEIGHT).unwrap_or(2)
        }
        Some(read) if read.kind == Kind::Input => 1,
        Some(_) => 4,
        None => 0,
    };
    conditions.map(of_condition).sum()
}
