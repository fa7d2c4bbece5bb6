//! Generates the code of each stratum: an ascent program where there is a fixpoint to find, and else the same
//! clauses as nested loops.

use std::collections::BTreeSet;

use cranelift_entity::EntityRef;

use super::body::{Body, Step, relation_id, switch, table};
use super::join;
use crate::front::problem::Sources;
use crate::front::program::*;

/// A `given` relation of no greater [`weight`] is written out wherever it is asked.
const SMALL_WEIGHT: usize = 6;

pub fn strata(program: &Program, sources: &Sources) -> String {
    let (mut code, mut arms, mut asked) = (String::new(), String::new(), String::new());
    // What only queries, invariants and the module's relations read is left to the tracing evaluator.
    let results = program.relations.iter().filter(|(_, relation)| relation.is_result());
    let roots = results.flat_map(|(id, relation)| relation.candidates.into_iter().chain([id]));
    let is_compiled = |rule: RuleId| {
        !program.rules[rule].is_exhaustive && !program.relations[program.rules[rule].head.relation].is_shared()
    };
    let needed = program.reached_from(roots, is_compiled);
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
                let work = if program.is_fixpoint(id) {
                    fixpoint(program, sources, id)
                } else {
                    one_pass(program, sources, id)
                };
                let start =
                    format!("#[inline(never)] fn derive_{}(database: &Database, facts: &Facts)", relation.name());
                code += &format!("{start} {{\nif {} {{ return; }}\n{work}}}\n", guard(program, id));
                let members: Vec<_> = stratum.relations.iter().map(|member| member.index().to_string()).collect();
                arms += &format!("{} => derive_{}(database, facts),\n", members.join(" | "), relation.name());
            }
        }
    }
    format!(
        "{code}
        pub fn run(database: &Database, facts: &Facts, relation: usize) -> bool {{
            match relation {{ {arms} _ => return false }}
            true
        }}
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

fn fixpoint(program: &Program, sources: &Sources, stratum: StratumId) -> String {
    let (mut declarations, mut stores) = (String::new(), String::new());
    for &id in &program.strata[stratum].relations {
        let relation = &program.relations[id];
        let (name, arity) = (relation.name(), relation.columns.len());
        let (keyword, last) = match relation.kind {
            Kind::Lattice(lattice) => ("lattice", lattice_type(lattice)),
            _ => ("relation", "Cell"),
        };
        let types = join(0..arity, |column| if column + 1 == arity { last } else { "Cell" }.to_owned());
        declarations += &format!("{keyword} {name}({types});\n");
        let cells = join(0..arity, |column| format!("row.{column}.cell()"));
        let rows = format!("program.{name}.into_iter().map(|row| [{cells}]).collect()");
        stores += &format!("database.store({}, Table::from_rows::<{arity}>({rows}));\n", relation_id(id));
    }
    let rules: String =
        compiled(program, program.rules_of(stratum)).map(|id| ascent_rule(program, sources, id)).collect();
    format!("let program = ascent_run! {{\n#![ds(crate::datalog::indexes)]\n{declarations}{rules}}};\n{stores}")
}

/// A relation that does not read itself needs none of the indexes and rounds that ascent would set up.
fn one_pass(program: &Program, sources: &Sources, stratum: StratumId) -> String {
    let relation = program.strata[stratum].relations[0];
    let mut code = format!("let mut rows = Vec::<[Cell; {}]>::new();\n", program.relations[relation].columns.len());
    for id in compiled(program, program.rules_of(stratum)) {
        let rule = &program.rules[id];
        let mut body = Body::new(program, id);
        rule.body.iter().for_each(|condition| body.condition(condition));
        body.finish(id);
        let action = format!("append(&mut rows, [{}]);", join(&rule.head.terms, |&term| body.term(term)));
        code += &format!("{}{{ {} }}\n", comment(sources, rule), Step::run(&body.steps, &action));
    }
    code + &format!("store_gathered(database, {}, rows);\n", relation_id(relation))
}

/// A test that no rule of the stratum has a row to start from, which is cheaper than running its program.
/// The roots come first: if they are empty, nothing between them and the stratum need be derived.
fn guard(program: &Program, stratum: StratumId) -> String {
    let is_empty = |relation| format!("{}.is_empty()", table(relation));
    let own = starts(program, stratum).map(|(rule, start)| {
        let empty = start.map_or("false".to_owned(), is_empty);
        switch(program, rule).map_or(empty.clone(), |is_on| format!("(!{is_on} || {empty})"))
    });
    let all = |tests: Vec<String>| if tests.is_empty() { "true".to_owned() } else { tests.join(" && ") };
    let roots =
        roots(program, stratum).map_or("false".to_owned(), |roots| all(roots.into_iter().map(is_empty).collect()));
    format!("database.engine.is_as_built && {roots} || {}", all(own.collect()))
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

/// The tables that the stratum's rules start from, traced back as far as every rule has one.
fn roots(program: &Program, stratum: StratumId) -> Option<BTreeSet<RelationId>> {
    let mut found = BTreeSet::new();
    for (_, start) in starts(program, stratum) {
        let relation = &program.relations[start?];
        let is_stored = matches!(relation.kind, Kind::Stored | Kind::Lattice(_)) && !relation.is_shared();
        found.extend(is_stored.then(|| roots(program, relation.stratum)).flatten().unwrap_or([start?].into()));
    }
    Some(found)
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
    let mut rules = String::new();
    for id in compiled(program, relation.rules.iter().copied()) {
        let rule = &program.rules[id];
        let mut body = Body::new(program, id);
        let (given, derived) = rule.head.terms.split_at(relation.given);
        body.unify(given, |column| format!("key{column}"));
        rule.body.iter().for_each(|condition| body.condition(condition));
        body.finish(id);
        let row = join(derived, |&term| body.term(term));
        let action = if rest == 0 { "return true;".to_owned() } else { format!("if emit([{row}]) {{ return true; }}") };
        rules += &format!("{}{{ {} }}\n", comment(sources, rule), Step::nest(&body.steps, &action));
    }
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
