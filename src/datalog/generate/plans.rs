//! Generates a struct for the rows of each relation that Rust reads, and one for the plans of each rewrite.
//!
//! A field has the name of its column, and a Rust type with the name of the column's type.

use cranelift_entity::EntityRef;

use super::body::relation_id;
use super::join;
use crate::front::program::*;

pub fn plans(program: &Program) -> String {
    let read = program.relations.iter().filter(|(_, it)| it.plan_key.is_some() || it.header.marks.has("shown"));
    let rows: String = read.map(|(id, relation)| row(program, id, relation)).collect();
    let plans: String = program.rewrites.values().map(|rewrite| plan(program, rewrite)).collect();
    let arms: String = program
        .rewrites
        .iter()
        .map(|(id, it)| format!("{} => {}::read(plans),\n", id.index(), plan_name(it)))
        .collect();
    format!(
        "{rows}{plans}
        /// The work of a rewrite, if its plans have any.
        pub fn read_rewrite(rewrite: usize, plans: &Plans) -> Result<Option<Work>, Malformed> {{
            match rewrite {{ {arms} _ => Ok(None) }}
        }}\n"
    )
}

fn camel_case(name: &str) -> String {
    name.split('_').map(|word| word[..1].to_uppercase() + &word[1..]).collect()
}

fn plan_name(rewrite: &Rewrite) -> String {
    camel_case(&rewrite.header.name.text) + "Plan"
}

fn row(program: &Program, id: RelationId, relation: &Relation) -> String {
    let (name, id) = (camel_case(relation.name()), relation_id(id));
    let fields = join(&relation.columns, |it| format!("pub r#{}: {}", it.name, program.sort_name(it.sort)));
    let decoded =
        join(relation.columns.iter().enumerate(), |(at, it)| format!("r#{}: Decode::decode(row[{at}])?", it.name));
    format!(
        "#[derive(Clone, Copy)] pub struct {name} {{ {fields} }}
        impl TypedRow for {name} {{
            fn relation() -> RelationId {{ {id} }}
            fn from_cells(row: &[Cell]) -> Option<Self> {{ Some({name} {{ {decoded} }}) }}
        }}\n"
    )
}

fn plan(program: &Program, rewrite: &Rewrite) -> String {
    let (name, own) = (plan_name(rewrite), &rewrite.header.name.text);
    let names: Vec<_> = rewrite.plans.iter().map(|&plan| program.relations[plan].name()).collect();
    let fields = join(&names, |plan| format!("pub r#{plan}: Vec<{}>", camel_case(plan)));
    let idle: Vec<_> =
        names[..rewrite.triggers].iter().map(|plan| format!("plans.is_empty::<{}>()", camel_case(plan))).collect();
    let (idle, rows) = (idle.join(" && "), join(&names, |plan| format!("r#{plan}: plans.rows()?")));
    format!(
        "pub struct {name} {{ {fields} }}
        impl {name} {{
            pub const NAME: &str = {own:?};

            fn read(plans: &Plans) -> Result<Option<Work>, Malformed> {{
                if {idle} {{ return Ok(None); }}
                let plan = {name} {{ {rows} }};
                Ok(Some(Box::new(move |editor| plan.apply(editor))))
            }}
        }}\n"
    )
}
