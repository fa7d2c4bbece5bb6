//! Rows that another tool gives to the `external` relations, as lines of tab-separated text.
//!
//! A line has the relation, then the function unless the relation is of the module, and then the columns.

use rustc_hash::FxHashMap;

use super::{Error, RuleSet};
use crate::datalog::front::problem::closest;
use crate::datalog::{Cell, MANY, Program, Relation, RelationId, Row, Scope};
use crate::facts::{Encode, ModuleFacts};
use crate::ir::{Context, Function, Global, Module};
use crate::text::{block_text, row_text, spelled_name};

/// The types that a line can spell.
pub(super) const SPELLED_TYPES: [&str; 5] = ["Int", "Name", "Global", "Value", "Block"];

#[derive(Clone)]
pub(super) struct ExternalRow {
    /// Its file and line.
    place: String,
    relation: RelationId,
    fields: Vec<String>,
}

/// The values and the blocks of one function by their text. A text that several share has MANY.
type Spellings = FxHashMap<(&'static str, String), Cell>;

impl RuleSet {
    /// Adds the rows in `text` to the relations that these rules declare `external`. `name` stands for it in errors.
    ///
    /// A row that names something which the module lacks is an error of the call that reads the module.
    pub fn add_facts(&mut self, name: &str, text: &str) -> Result<(), Error> {
        let lines = text.lines().zip(1..);
        let rows = lines.filter(|(line, _)| !line.trim().is_empty() && !line.starts_with('#')).map(|(line, number)| {
            let place = format!("{name}:{number}");
            let (relation, fields) = read_line(self.program(), line).map_err(|message| at(&place, message))?;
            Ok(ExternalRow { place, relation, fields })
        });
        let rows: Vec<_> = rows.collect::<Result<_, Error>>()?;
        self.external.extend(rows);
        Ok(())
    }

    /// Gives each function its rows, and returns those of the module.
    pub(super) fn place_external_rows(
        &self,
        module: &Module,
        facts: &mut ModuleFacts,
    ) -> Result<Vec<(RelationId, Row)>, Error> {
        let (program, context) = (self.program(), &module.context);
        let (mut of_module, mut spellings) = (Vec::new(), FxHashMap::<Global, Spellings>::default());
        for ExternalRow { place, relation: id, fields } in &self.external {
            let (relation, mut fields) = (&program.relations[*id], fields.iter());
            let owner = (relation.scope != Scope::Module).then(|| fields.next()).flatten();
            let function =
                owner.map(|name| definition(module, name)).transpose().map_err(|message| at(place, message))?;
            let local = function.map(|it| &*spellings.entry(it.global).or_insert_with(|| spell(context, it)));
            let cell = |(column, field): (&crate::datalog::Column, &String)| {
                let sort = program.base_name(column.sort);
                let found = match sort {
                    "Int" => field.trim().parse().ok().filter(|&number| number != MANY),
                    "Name" => Some(facts.names.name(field).encode()),
                    "Global" => global(context, field).map(Encode::encode),
                    _ => local.and_then(|local| {
                        local.get(&(if sort == "Block" { "Block" } else { "Value" }, field.trim().to_owned())).copied()
                    }),
                };
                let whose = owner.map_or("the module", |name| name);
                let problem = match (found, sort) {
                    (Some(MANY), _) => format!("more than one instruction of {whose} is `{field}`"),
                    (Some(cell), _) => return Ok(cell),
                    (None, "Int") => format!("`{field}` is no number"),
                    (None, _) => format!("{whose} has no {} `{field}`", sort.to_lowercase()),
                };
                Err(at(place, format!("{problem}, for the column `{}` of `{}`", column.name, relation.name())))
            };
            let row = relation.columns.iter().zip(fields).map(cell).collect::<Result<Row, Error>>()?;
            function.map_or(&mut of_module, |it| facts.external.entry(it.global).or_default()).push((*id, row));
        }
        Ok(of_module)
    }
}

fn at(place: &str, message: String) -> Error {
    Error { place: place.to_owned(), message, help: None }
}

fn read_line(program: &Program, line: &str) -> Result<(RelationId, Vec<String>), String> {
    let mut fields = line.split('\t');
    let name = fields.next().unwrap_or_default().trim();
    let is_external = |relation: &Relation| relation.header.marks.has("external");
    let Some(id) = program.find_relation(name).filter(|&id| is_external(&program.relations[id])) else {
        let help = match closest(name, program.relations.values().filter(|it| is_external(it)).map(Relation::name)) {
            _ if name.contains([' ', ',']) => "a tab, and nothing else, ends each field".to_owned(),
            Some(near) => format!("did you mean `{near}`?"),
            None => "a rule file must declare it with `#[external]`".to_owned(),
        };
        return Err(format!("there is no external relation called `{name}`; {help}"));
    };
    let (relation, mut fields) = (&program.relations[id], Vec::from_iter(fields.map(str::to_owned)));
    let owner = (relation.scope != Scope::Module).then_some("the function");
    let wanted: Vec<_> = owner.into_iter().chain(relation.columns.iter().map(|column| column.name.as_str())).collect();
    // A spreadsheet pads each line to the longest.
    while fields.len() > wanted.len() && fields.pop_if(|last| last.trim().is_empty()).is_some() {}
    if fields.len() != wanted.len() {
        return Err(format!("`{name}` takes {} fields ({}), not {}", wanted.len(), wanted.join(", "), fields.len()));
    }
    Ok((id, fields))
}

fn global(context: &Context, text: &str) -> Option<Global> {
    let name = text.trim().trim_start_matches('@');
    context.find_global(name).or_else(|| context.find_global(&spelled_name(name.trim_matches('"'))))
}

fn definition<'a>(module: &'a Module, name: &str) -> Result<&'a Function, String> {
    let body = global(&module.context, name).and_then(|global| module.context.global(global).body);
    body.map(|index| &module.functions[index]).ok_or_else(|| format!("the module defines no function `{name}`"))
}

fn spell(context: &Context, function: &Function) -> Spellings {
    let mut spellings = Spellings::default();
    let values = function.all_values().filter(|&it| !function.is_removed(it));
    for value in values.filter(|&value| function.debug_record(value).is_none()) {
        let text = row_text(context, function, value);
        spellings.entry(("Value", text)).and_modify(|cell| *cell = MANY).or_insert(value.encode());
    }
    spellings.extend(function.block_order().map(|block| (("Block", block_text(function, block)), block.encode())));
    spellings
}
