//! Groups relations that depend on each other into strata, and rejects the recursion that has no meaning.

use cranelift_entity::EntityRef;
use petgraph::algo::tarjan_scc;
use petgraph::graph::DiGraph;

use super::problem::Problem;
use super::program::*;

/// Evaluation recurses from a stratum into those that it reads.
const LONGEST_CHAIN: usize = 250;

pub fn stratify(program: &mut Program) -> Result<(), Vec<Problem>> {
    let mut graph = DiGraph::<(), ()>::with_capacity(program.relations.len(), 0);
    let nodes: Vec<_> = program.relations.keys().map(|_| graph.add_node(())).collect();
    for rule in program.rules.values() {
        for atom in rule.body.iter().filter_map(Condition::atom) {
            graph.add_edge(nodes[rule.head.relation.index()], nodes[atom.relation.index()], ());
        }
    }
    let mut depths = Vec::new();
    let mut problems = Vec::new();
    for component in tarjan_scc(&graph) {
        let mut relations: Vec<_> = component.iter().map(|node| RelationId::new(node.index())).collect();
        relations.sort();
        let stratum = program.strata.next_key();
        let reads = component.iter().flat_map(|&node| graph.neighbors(node));
        let (inside, outside): (Vec<_>, Vec<_>) =
            reads.map(|node| RelationId::new(node.index())).partition(|read| relations.contains(read));
        let lasting = outside.iter().all(|&read| program.relations[read].lasting);
        let is_anywhere =
            outside.iter().all(|&read| matches!(program.relations[read].scope, Scope::Anywhere | Scope::Module));
        let depth = outside.iter().map(|&read| depths[program.relations[read].stratum.index()] + 1).max().unwrap_or(0);
        depths.push(depth);
        if depth == LONGEST_CHAIN {
            let message = format!("this relation ends a chain of more than {LONGEST_CHAIN} others");
            problems.push(Problem::new(program.relations[relations[0]].header.name.span, message));
        }
        let moving = relations.iter().any(|&member| matches!(program.relations[member].kind, Kind::Lattice(_)));
        // A builtin can give a cell that is good for one function only, or for one round.
        let sorts = || relations.iter().flat_map(|&member| &program.relations[member].columns).map(|it| it.sort);
        let has_lasting_list =
            |sort| program.list_of(program.base(sort)).is_some_and(|it| program.relations[it].lasting);
        let is_module_wide = sorts().all(|sort| program.is_module_wide(sort));
        let stands = sorts().all(|sort| program.is_module_wide(sort) || has_lasting_list(sort));
        for &member in &relations {
            let relation = &mut program.relations[member];
            relation.stratum = stratum;
            relation.transient = moving && relation.kind == Kind::Stored;
            if relation.kind != Kind::Input {
                relation.lasting = relation.scope == Scope::Module || lasting && stands && !relation.is_shared();
                if is_anywhere && is_module_wide && relation.scope == Scope::Function {
                    relation.scope = Scope::Anywhere;
                }
            }
            program.keeping[member] = match relation.scope {
                Scope::Module | Scope::External => Keeping::ByHost,
                Scope::Anywhere => Keeping::Always,
                Scope::Function if relation.lasting => Keeping::Lasting,
                Scope::Function => Keeping::UntilChange,
            };
        }
        program.strata.push(Stratum { relations, recursive: !inside.is_empty() });
    }
    for rule in program.rules.values() {
        problems.extend(rule.body.iter().filter_map(|condition| misplaced(program, rule, condition)));
    }
    if problems.is_empty() { Ok(()) } else { Err(problems) }
}

fn misplaced(program: &Program, rule: &Rule, condition: &Condition) -> Option<Problem> {
    let (head, read) = (&program.relations[rule.head.relation], &program.relations[condition.atom()?.relation]);
    let cycle = || format!("`{}` depends on `{}`, which this rule derives", read.name(), head.name());
    let (message, help) = match condition.kind {
        _ if head.stratum != read.stratum && read.transient => (
            format!("`{}` reads a lattice that is still moving, so its rows depend on the order of work", read.name()),
            "read the lattice itself, which has settled by now".to_owned(),
        ),
        _ if head.stratum != read.stratum => return None,
        ConditionKind::Absent(_) => ("negation through recursion".to_owned(), cycle()),
        ConditionKind::Aggregate(_) => ("aggregation through recursion".to_owned(), cycle()),
        _ if read.kind == Kind::OnDemand => ("a `given` relation cannot be recursive".to_owned(), cycle()),
        _ if (head.scope == Scope::Module) != (read.scope == Scope::Module)
            || head.is_shared() && program.gathers(rule) =>
        {
            (
                "recursion between the module and its functions".to_owned(),
                "gather what each function says in one `module` relation, and recurse in another".to_owned(),
            )
        }
        _ => return None,
    };
    Some(Problem::new(condition.span, message).help(help))
}
