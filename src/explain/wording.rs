//! Puts cells and rows into words.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::model::Culprit;
use super::search::{Goal, Recall};
use super::{Setting, places, symbols};
use crate::datalog::{Bindings, Cell, Condition, MANY, Program, Rule, SortId, Term};
use crate::facts::{Decode, Definition, Facts, Recipe};
use crate::ir::{Block, Context, Details, Global, Opcode, Span, State, Type, Value, ValueKind};
use crate::text::{block_text, defined_name, global_text, instruction_text, row_text, type_text, value_text};

/// As in "1 row" and "2 rows".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// As in "a load" and "an add".
fn indefinite(noun: &str) -> String {
    format!("{} {noun}", if noun.starts_with(['a', 'e', 'i', 'o']) { "an" } else { "a" })
}

/// A cell as the IR spells it.
pub fn cell_text(program: &Program, facts: &Facts, sort: SortId, cell: Cell) -> String {
    let Facts { context, function, .. } = facts;
    let value = |value| row_text(context, function, value);
    let text = match program.base_name(sort) {
        _ if cell == MANY => Some("MANY".to_owned()),
        "Name" => Decode::decode(cell).map(|name| facts.names.text(name).into_owned()),
        "Type" => Decode::decode(cell).map(|ty| type_text(context, ty)),
        "Block" => Decode::decode(cell).map(|block| block_text(function, block)),
        "Global" => Decode::decode(cell).map(|global| global_text(context, global)),
        "Node" => Decode::decode(cell).and_then(|node| context.node_number(node)).map(|number| format!("!{number}")),
        "MemoryState" => State::decode(cell).map(|state| match state {
            State::LiveOnEntry => "liveOnEntry".to_owned(),
            State::Def(def) => format!("MemoryDef({})", value(def)),
            State::Phi(block) => format!("MemoryPhi({})", block_text(function, block)),
        }),
        "Value" => Definition::decode(cell).map(|definition| match definition {
            Definition::Existing(existing) => value(existing),
            Definition::Undefined(alloca) => format!("undef({})", value(alloca)),
            Definition::Planned(_) => planned_text(facts, definition, PLANNED_DEPTH),
            Definition::Phi(alloca, block) => format!("phi({}, {})", value(alloca), block_text(function, block)),
        }),
        _ => None,
    };
    text.unwrap_or_else(|| cell.to_string())
}

/// How many levels of a planned value's operands are spelled out.
const PLANNED_DEPTH: usize = 2;

fn planned_text(facts: &Facts, value: Definition, depth: usize) -> String {
    let Facts { context, function, .. } = facts;
    let recipe = match value {
        Definition::Existing(value) => return value_text(context, function, value),
        Definition::Planned(id) if depth > 0 => facts.recipes.get(id),
        _ => None,
    };
    match recipe {
        Some((Recipe::Constant(ValueKind::Int, _, Details::Int(number)), _)) => number.to_string(),
        Some((Recipe::Constant(kind, ..), _)) => {
            if kind == ValueKind::Float {
                "zero".to_owned()
            } else {
                format!("{kind:?}").to_lowercase()
            }
        }
        Some((Recipe::After(anchor), _)) => format!("after({})", instruction_text(context, function, anchor)),
        Some((Recipe::OnEdge { to, .. }, _)) => format!("on an edge to {}", block_text(function, to)),
        Some((Recipe::Instruction { operation, operands, .. }, _)) => {
            let operands: Vec<_> = operands.iter().map(|&operand| planned_text(facts, operand, depth - 1)).collect();
            format!("a new {}({})", operation.opcode(function).keyword(), operands.join(", "))
        }
        Some((Recipe::Named { value, .. }, _)) => planned_text(facts, value, depth),
        Some((Recipe::Mistake(message), _)) => format!("a mistake ({message})"),
        Some((Recipe::Table { .. }, _)) => "a new table".to_owned(),
        Some((Recipe::Contents { .. } | Recipe::Zeros { .. }, _)) | None => "…".to_owned(),
    }
}

/// Cuts a long text in the middle.
pub fn shortened(text: &str, most: usize) -> String {
    let letters: Vec<_> = text.chars().collect();
    if letters.len() <= most {
        return text.to_owned();
    }
    letters[..most / 2].iter().chain(&['…']).chain(&letters[letters.len() - most / 2..]).collect()
}

const LONGEST_NAME: usize = 70;
const LONGEST_QUOTE: usize = 1000;

/// A function as its programmer knows it.
pub fn function_name(context: &Context, function: Global) -> String {
    let demangled = symbols::demangled(&symbols::symbol(context, function));
    let name = demangled.map_or_else(|| global_text(context, function), |name| symbols::without_templates(&name));
    shortened(&name, LONGEST_NAME)
}

/// For each alloca that a split made: the input's alloca, and which of its bytes.
pub type Pieces = FxHashMap<Value, (Value, Range<i64>)>;

/// Speaks of one round of one function.
#[derive(Clone, Copy)]
pub struct Speaker<'a> {
    pub setting: &'a Setting<'a>,
    pub search: &'a Recall<'a>,
    pub facts: &'a Facts<'a>,
    pub pieces: &'a Pieces,
}

impl<'a> Speaker<'a> {
    pub fn program(&self) -> &'a Program {
        self.search.0.program()
    }

    pub fn value(&self, sort: SortId, cell: Cell) -> Option<Value> {
        Value::decode(cell).filter(|_| self.program().base_name(sort) == "Value")
    }

    pub fn block(&self, sort: SortId, cell: Cell) -> Option<Block> {
        Block::decode(cell).filter(|_| self.program().base_name(sort) == "Block")
    }

    /// The cell, if its column is declared to hold instructions.
    pub fn instruction(&self, sort: SortId, cell: Cell) -> Option<Value> {
        let value = self.value(sort, cell).filter(|&value| self.facts.function.is_instruction(value));
        value.filter(|_| self.program().sort_name(sort) == "Inst")
    }

    /// The instructions in those columns of `goal` that `columns` has.
    pub fn instructions(&self, goal: &Goal, columns: u64) -> Vec<Value> {
        let declared = self.search.relation(goal).columns.iter().enumerate();
        let wanted = declared.filter(|(index, _)| columns >> index & 1 == 1);
        wanted.filter_map(|(index, column)| self.instruction(column.sort, goal.cell(index)?)).collect()
    }

    /// A value by the name that it, or what it was made from, has in the input.
    pub fn value_name(&self, value: Value) -> String {
        let Facts { context, function, .. } = self.facts;
        if let Some((whole, bytes)) = self.pieces.get(&value) {
            return format!("{}[{bytes:?}]", value_text(context, function, *whole));
        }
        if function.is_instruction(value) && function.ty(value) == Type::VOID {
            return self.instruction_name(value);
        }
        if !function.is_instruction(value) || function.is_from_input(value) {
            return value_text(context, function, value);
        }
        match defined_name(context.source.slice(function.origin(value))) {
            Some((name, rest)) if rest.starts_with(function.opcode(value).keyword().as_bytes()) => name,
            Some((name, _)) if function.opcode(value) == Opcode::Phi => format!("the value of {name}"),
            _ => self.instruction_name(value),
        }
    }

    /// As in "store" and "call of @f".
    fn noun(&self, instruction: Value) -> String {
        let Facts { context, function, .. } = self.facts;
        let opcode = function.opcode(instruction).keyword();
        match function.called_global(instruction) {
            Some(callee) => format!("call of {}", function_name(context, callee)),
            None => if opcode == "br" { "branch" } else { opcode }.to_owned(),
        }
    }

    /// Whether a rewrite made it out of another kind of instruction, as a phi is made out of an alloca.
    fn is_derived(&self, instruction: Value) -> bool {
        let Facts { context, function, .. } = self.facts;
        let mut words = context.source.slice(function.origin(instruction)).split(u8::is_ascii_whitespace);
        !function.is_from_input(instruction)
            && !words.any(|word| word == function.opcode(instruction).keyword().as_bytes())
    }

    pub fn instruction_name(&self, instruction: Value) -> String {
        match self.facts.function.origin(instruction) {
            origin if origin.is_empty() => format!("a new {}", self.noun(instruction)),
            origin if self.is_derived(instruction) => {
                format!(
                    "{} made from line {}",
                    indefinite(&self.noun(instruction)),
                    self.setting.context.source.line(origin)
                )
            }
            origin => format!("the {} on line {}", self.noun(instruction), self.setting.context.source.line(origin)),
        }
    }

    pub fn cell(&self, sort: SortId, cell: Cell) -> String {
        let function = self.facts.function;
        match self.value(sort, cell) {
            Some(value) if function.is_instruction(value) && function.opcode(value) != Opcode::Alloca => {
                let by_line = self.instruction(sort, cell).is_some() || function.ty(value) == Type::VOID;
                if by_line { self.instruction_name(value) } else { self.value_name(value) }
            }
            Some(value) => self.value_name(value),
            None if cell == MANY && self.program().base_name(sort) == "Block" => "the whole call".to_owned(),
            None if cell == MANY => "more than one thing".to_owned(),
            None => cell_text(self.program(), self.facts, sort, cell),
        }
    }

    pub fn sentence(&self, goal: &Goal) -> String {
        self.fill(self.search.relation(goal).sentence(), goal, &|_| None)
    }

    /// Says that nothing matches `goal`.
    pub fn denial(&self, goal: &Goal) -> String {
        let sentence = self.sentence(goal);
        let of_any = sentence.strip_prefix("some ").filter(|_| self.search.relation(goal).sentence().starts_with('{'));
        of_any.map_or_else(|| format!("it is not so that {sentence}"), |rest| format!("no {rest}"))
    }

    /// Puts the cells of `goal` into `template`, with other words for the values that `renamed` knows.
    pub fn fill(&self, template: &str, goal: &Goal, renamed: &dyn Fn(Value) -> Option<String>) -> String {
        let relation = self.search.relation(goal);
        let words = |index: usize| {
            let column = &relation.columns[index];
            let Some(cell) = goal.cell(index) else {
                return match self.program().sort_name(column.sort) {
                    "Inst" => "some instruction".to_owned(),
                    _ if self.program().base(column.sort) == SortId::INT => "N".to_owned(),
                    "Definition" => "some value".to_owned(),
                    "Name" => "…".to_owned(),
                    sort => format!("some {}", sort.to_lowercase()),
                };
            };
            self.value(column.sort, cell).and_then(renamed).unwrap_or_else(|| self.cell(column.sort, cell))
        };
        if template.is_empty() {
            return format!("{}({})", relation.name(), (0..goal.cells.len()).map(words).collect::<Vec<_>>().join(", "));
        }
        let mut template = template.trim_end_matches('.').replace('\n', " ");
        // A word such as LICM keeps its capital.
        if template.is_char_boundary(1) && !template[1..].starts_with(char::is_uppercase) {
            template[..1].make_ascii_lowercase();
        }
        let mut parts = template.split('{');
        let start = parts.next().unwrap_or_default().to_owned();
        parts.fold(start, |text, part| {
            let (name, rest) = part.split_once('}').unwrap_or(("", part));
            let column = relation.columns.iter().position(|column| column.name == name);
            let filled = column.map_or_else(String::new, words);
            let filled = filled.strip_prefix("some ").filter(|_| text.ends_with(" a ")).unwrap_or(&filled);
            // "The load {load}" already has the noun that an instruction is given.
            let noun =
                filled.split_once(" on line").map(|(noun, _)| noun).filter(|noun| text.trim_end().ends_with(noun));
            let filled = filled[noun.map_or(0, str::len)..].trim_start();
            let filled = filled.strip_prefix("a load ").filter(|_| text.ends_with("the load ")).unwrap_or(filled);
            match text.strip_suffix(" a ") {
                Some(start) => format!("{start} {}{rest}", indefinite(filled)),
                None => text + filled + rest,
            }
        })
    }

    /// A condition as it is written, with the values of its variables.
    pub fn test(&self, rule: &Rule, condition: &Condition, bindings: &Bindings) -> String {
        let written: Vec<_> = self.setting.rules.sources().text(condition.span).split_whitespace().collect();
        let mentioned = rule.variables.iter().enumerate().filter(|(index, _)| condition.mentions() >> index & 1 == 1);
        let values = mentioned.filter(|(_, variable)| !variable.name.is_empty()).filter_map(|(index, variable)| {
            Some(format!("{} is {}", variable.name, self.cell(variable.sort, bindings.get(Term::Variable(index))?)))
        });
        let values = values.collect::<Vec<_>>().join(", ");
        let written = shortened(written.join(" ").trim_start_matches("if "), 2 * LONGEST_NAME);
        if values.is_empty() { format!("`{written}`") } else { format!("`{written}`, where {values}") }
    }

    /// An instruction, labelled with the sentence of `goal`. One that has no place in the input is no culprit.
    pub fn culprit(&self, instruction: Value, prefix: &str, goal: &Goal) -> Option<Culprit> {
        let Facts { context, function, .. } = self.facts;
        let span = Some(function.origin(instruction)).filter(|span| !span.is_empty())?;
        let opcode = function.opcode(instruction);
        let noun = if opcode == Opcode::Br { "branch" } else { opcode.keyword() };
        let words = if self.is_derived(instruction) {
            format!("{} made from this", indefinite(noun))
        } else {
            format!("this {noun}")
        };
        let this = |value| (value == instruction && opcode != Opcode::Alloca).then(|| words.clone());
        let label = prefix.to_owned() + &self.fill(self.search.relation(goal).sentence(), goal, &this);
        let source = places::own_place(context, function, instruction);
        Some(Culprit { source, instruction: Some(instruction), ..self.setting.culprit(span, label) })
    }
}

impl Setting<'_> {
    pub fn culprit(&self, span: Span, label: String) -> Culprit {
        let whole = self.context.source.slice(span);
        let text = match whole.get(..LONGEST_QUOTE).filter(|start| !self.whole_quotes && start.len() < whole.len()) {
            Some(start) => String::from_utf8_lossy(start).into_owned() + "…",
            None => String::from_utf8_lossy(whole).into_owned(),
        };
        Culprit { line: self.context.source.line(span), text, label, source: None, span, instruction: None }
    }
}

#[cfg(test)]
mod tests {
    use crate::{Question, RuleSet};

    #[test]
    fn a_wide_culprit_is_cut_only_on_request() {
        let call = format!("call void (...) @keep({})", ["ptr %slot"; 200].join(", "));
        let text = format!("declare void @keep(...)\ndefine void @f() {{\n%slot = alloca i32\n{call}\nret void\n}}");
        let module = crate::read("f.ll", text.into()).unwrap();
        let quote =
            |question| crate::explain(&module, &RuleSet::builtin(), &question).unwrap()[0].culprits[0].text.clone();
        assert_eq!(quote(Question::default()), call);
        assert_eq!(quote(Question { whole_quotes: false, ..Question::default() }), format!("{}…", &call[..1000]));
    }
}
