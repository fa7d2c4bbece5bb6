//! Generates the calls from cells to the host's methods, which both engines use.

use cranelift_entity::EntityRef;

use super::join;
use crate::front::program::*;

pub fn host(program: &Program) -> String {
    let (mut functions, mut inputs, mut builtins) = (String::new(), String::new(), String::new());
    let parameters = |count| join(0..count, |at| format!("key{at}: Cell"));
    let decoded = |count| join(0..count, |at| format!("decode(key{at})?"));
    let passed = |count| join(0..count, |at| format!("key[{at}]"));
    for (id, relation) in program.relations.iter().filter(|(_, relation)| relation.kind == Kind::Input) {
        let (name, index, given) = (relation.name(), id.index(), relation.given);
        let signature = format!("#[inline] pub fn {name}(facts: &Facts, {})", parameters(given));
        let (method, call) = (format!("facts.{name}({})", decoded(given)), format!("{name}(facts, {})", passed(given)));
        let rest = relation.columns.len() - given;
        if rest == 0 {
            functions += &format!("{signature} -> bool {{ (|| Some({method}))() == Some(true) }}\n");
            inputs += &format!("{index} => if {call} {{ emit(&[])? }},\n");
        } else {
            let result = format!("Option<impl Iterator<Item = [Cell; {rest}]>>");
            functions += &format!("{signature} -> {result} {{ Some({method}.into_iter().map(Row::cells)) }}\n");
            inputs += &format!("{index} => if let Some(rows) = {call} {{ for row in rows {{ emit(&row)? }} }},\n");
        }
    }
    for (id, builtin) in &program.builtins {
        let (name, count) = (&builtin.header.name.text, builtin.parameters.len());
        functions += &format!("#[inline] pub fn {name}(facts: &Facts, {}) -> Option<Cell> {{ ", parameters(count));
        functions += &format!("Some(Row::cells(facts.{name}({})?)[0]) }}\n", decoded(count));
        builtins += &format!("{} => {name}(facts, {}),\n", id.index(), passed(count));
    }
    format!(
        "{functions}
        pub fn read_input(facts: &Facts, index: usize, key: &[Cell], emit: &mut dyn FnMut(&[Cell]) -> Flow) -> Flow {{
            match index {{ {inputs} _ => {{}} }}
            Flow::Continue(())
        }}
        pub fn call_builtin(facts: &Facts, index: usize, key: &[Cell]) -> Option<Cell> {{
            match index {{ {builtins} _ => None }}
        }}\n"
    )
}
