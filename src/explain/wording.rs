//! Puts cells and rows into words.

use crate::datalog::{Cell, MANY, Program, SortId};
use crate::facts::{Decode, Definition, Facts};
use crate::ir::Value;
use crate::text::{block_text, instruction_text, type_text, value_text};

/// As in "1 row" and "2 rows".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A cell as the IR spells it.
pub fn cell_text(program: &Program, facts: &Facts, sort: SortId, cell: Cell) -> String {
    let Facts { context, function, .. } = facts;
    let value = |value: Value| {
        let is_nameless = function.is_instruction(value) && function.ty(value) == crate::ir::Type::VOID;
        if is_nameless { instruction_text(context, function, value) } else { value_text(context, function, value) }
    };
    let text = match program.sorts[program.base(sort)].header.name.text.as_str() {
        _ if cell == MANY => Some("MANY".to_owned()),
        "Name" => Decode::decode(cell).map(|name| facts.names.text(name).into_owned()),
        "Type" => Decode::decode(cell).map(|ty| type_text(context, ty)),
        "Block" => Decode::decode(cell).map(|block| block_text(function, block)),
        "Node" => Decode::decode(cell).and_then(|node| context.node_number(node)).map(|number| format!("!{number}")),
        "Value" => Definition::decode(cell).map(|definition| match definition {
            Definition::Existing(existing) => value(existing),
            Definition::Undefined(alloca) => format!("undef({})", value(alloca)),
            Definition::Phi(alloca, block) => format!("phi({}, {})", value(alloca), block_text(function, block)),
        }),
        _ => None,
    };
    text.unwrap_or_else(|| cell.to_string())
}
