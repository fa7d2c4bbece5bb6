//! Spells an address as the source would, such as `d->input->left`, from the variables and types of debug info.

use super::types::SourceType;
use crate::explain::places::{self, Frame, Variables, variable_name};
use crate::facts::Facts;
use crate::ir::{DebugKind, LocationForm, Metadata, Opcode, Symbol, Value};
use crate::text::value_text;

/// Stands for a part that the source has no name for.
pub const UNKNOWN: &str = "…";

/// How many loads and operations deep an expression is followed, and how many fields deep a type.
const DEEPEST: usize = 6;
const MOST_FIELDS: usize = 24;

#[derive(Clone)]
pub struct Term<'a> {
    pub text: String,
    /// The text names a library's container, and the place is a field inside it.
    pub is_inner: bool,
    ty: Option<SourceType<'a>>,
    /// The element of that container.
    element: Option<SourceType<'a>>,
    /// The text is a pointer, and the place is what it points to.
    is_behind: bool,
}

/// What is added to an address: a constant, and each index times its stride.
#[derive(Clone, Default)]
struct Steps {
    offset: i64,
    indices: Vec<(Value, i64)>,
}

/// A source variable, and how a value stands to it.
struct Binding<'a> {
    /// 0 for a variable of the loop's own function that keeps its value, and more for one that is a worse name.
    rank: usize,
    term: Term<'a>,
    /// The value is the variable's address, and not its contents.
    is_address: bool,
    /// The variable is the value plus this.
    excess: i64,
}

pub struct Namer<'a> {
    pub facts: &'a Facts<'a>,
    pub variables: &'a Variables,
    /// The names of this function are preferred.
    pub frame: &'a Frame,
}

impl<'a> Term<'a> {
    fn new(text: String, ty: Option<SourceType<'a>>) -> Self {
        Term { text, ty, is_inner: false, element: None, is_behind: false }
    }
}

impl<'a> Namer<'a> {
    /// The place that a load or a store accesses.
    pub fn accessed(&self, access: Value) -> Term<'a> {
        let Facts { context, function, .. } = self.facts;
        let unnamed = || match (function.attachment(access, Symbol::DBG), function.operands(access).last()) {
            (None, Some(&pointer)) if self.frame.scope.is_none() => {
                format!("*{}", value_text(context, function, pointer))
            }
            _ => format!("*{UNKNOWN}"),
        };
        self.place_of(access, DEEPEST).unwrap_or_else(|| Term::new(unnamed(), None))
    }

    /// The name of a parameter that can be given a qualifier, which `this` cannot.
    pub fn parameter(&self, argument: Value) -> Option<String> {
        let Facts { context, function, .. } = self.facts;
        let declared = self
            .variables
            .of(context, function, argument)
            .into_iter()
            .find(|&it| context.node(it).field("arg").is_some());
        let in_ir = || self.frame.scope.is_none().then(|| value_text(context, function, argument));
        declared.and_then(|it| variable_name(context, it)).or_else(in_ir).filter(|name| name != "this")
    }

    fn place_of(&self, access: Value, depth: usize) -> Option<Term<'a>> {
        let Facts { context, function, .. } = self.facts;
        let (ty, mut pointer) = match *function.operands(access) {
            [value, pointer] => (function.ty(value), pointer),
            [pointer] => (function.ty(access), pointer),
            _ => return None,
        };
        let (size, depth) = (context.store_size(ty).unwrap_or(0) as i64, depth.checked_sub(1)?);
        let (mut steps, mut found) = (Steps::default(), Vec::new());
        for _ in 0..MOST_FIELDS {
            for Binding { rank, term, is_address, excess } in self.bindings(pointer) {
                let steps = Steps { offset: steps.offset.saturating_sub(excess), ..steps.clone() };
                let is_before = steps.offset < 0;
                let place = if is_address {
                    Some(self.part(term, steps, size, depth))
                } else {
                    self.behind(term, steps, size, depth)
                };
                found.extend(place.map(|place| (2 * rank + usize::from(is_before), place)));
            }
            let Some(step) = self.facts.indices(pointer) else { break };
            let operands = function.operands(pointer);
            steps.offset = steps.offset.saturating_add(step.constant);
            steps.indices.splice(..0, step.variable.iter().map(|&(place, stride)| (operands[place], stride as i64)));
            pointer = operands[0];
        }
        let is_exact = |place: &Term| place.ty.is_some_and(|ty| ty.size() == size);
        if function.is_instruction(pointer) && function.opcode(pointer) == Opcode::Load {
            let loaded =
                found.iter().all(|(rank, place)| *rank > 0 || !is_exact(place)).then(|| self.place_of(pointer, depth));
            found.extend(
                loaded.flatten().and_then(|term| self.behind(term, steps, size, depth)).map(|place| (1, place)),
            );
        }
        let best = found.into_iter().min_by_key(|(rank, place)| (!is_exact(place) && !place.is_inner, *rank))?.1;
        Some(if best.is_behind { Term { text: format!("*{}", best.text), is_behind: false, ..best } } else { best })
    }

    /// The user's variables that hold `value`, or live at it.
    fn bindings(&self, value: Value) -> Vec<Binding<'a>> {
        let Facts { context, function, .. } = self.facts;
        let term = |variable: Metadata| {
            Some(Term::new(variable_name(context, variable)?, SourceType::of(context, variable, "type")))
        };
        if function.as_global(value).is_some() {
            let declared = self.variables.of(context, function, value).into_iter().find_map(term);
            let term =
                declared.unwrap_or_else(|| Term::new(value_text(context, function, value).replace('@', ""), None));
            return vec![Binding { rank: 0, term, is_address: true, excess: 0 }];
        }
        let binding = |&instruction: &Value| {
            let record = function.debug_record(instruction).filter(|record| record.location == LocationForm::Single)?;
            let location = function.attachment(instruction, Symbol::DBG)?;
            let frame = Frame::of(context, location).filter(|it| !it.is_library)?;
            let is_home = record.kind == DebugKind::Assign && function.operands(instruction)[0] != value;
            let (mut term, mut excess) = (term(record.variable)?, 0);
            let mut is_address = is_home || record.kind == DebugKind::Declare;
            let expression = if is_home { record.address_expression } else { record.expression };
            for operation in context.expression_operations(expression?) {
                let bytes = |index| Some(operation.argument(index)? as i64 / 8);
                match operation.name.as_str() {
                    "DW_OP_stack_value" => {}
                    "DW_OP_deref" if !is_address => is_address = true,
                    "DW_OP_plus_uconst" if !is_address => excess = operation.argument(0)? as i64,
                    "DW_OP_LLVM_fragment" if !is_address => {
                        term = self.part(term, Steps { offset: bytes(0)?, indices: Vec::new() }, bytes(1)?, 0);
                    }
                    _ => return None,
                }
            }
            let changes = !is_address && self.variables.changes(record.variable, location);
            Some(Binding {
                rank: usize::from(!frame.is_same_call(self.frame)) + usize::from(changes),
                term,
                is_address,
                excess,
            })
        };
        self.variables.records(value).iter().filter_map(binding).collect()
    }

    /// The place that lies `steps` behind a pointer.
    fn behind(&self, pointer: Term<'a>, mut steps: Steps, size: i64, depth: usize) -> Option<Term<'a>> {
        let ty = pointer.ty.filter(|ty| ty.is_pointer())?;
        // Rust's containers keep a pointer to bytes, whatever their element.
        let target = pointer.element.filter(|_| ty.base().is_none_or(|base| base.size() <= 1)).or(ty.base())?;
        let is_open = target.member_at(steps.offset, size).is_some() && steps.offset >= target.size();
        let index = (target.size() > 0 && !is_open).then(|| self.index(&mut steps, target.size(), depth)).flatten();
        // Rust looks through references by itself.
        let is_rust = places::language(self.facts.context, self.facts.function) == "Rust";
        let text = parenthesised(if is_rust { pointer.text.trim_start_matches('*') } else { &pointer.text });
        let whole = match index {
            Some(index) => Term::new(format!("{text}[{index}]"), Some(target)),
            None => Term { is_behind: !ty.is_reference(), ..Term::new(text, Some(target)) },
        };
        Some(self.part(whole, steps, size, depth))
    }

    /// The field or element of `term` that `steps` lead to.
    fn part(&self, mut term: Term<'a>, mut steps: Steps, size: i64, depth: usize) -> Term<'a> {
        let is_rust = places::language(self.facts.context, self.facts.function) == "Rust";
        for _ in 0..MOST_FIELDS {
            let Some(ty) = term.ty else { break };
            if let Some(strides) = ty.strides() {
                for stride in strides {
                    let index = self.index(&mut steps, stride, depth).unwrap_or_else(|| "0".to_owned());
                    let array = if term.is_behind && !is_rust { format!("(*{})", term.text) } else { term.text };
                    term = Term::new(format!("{array}[{index}]"), ty.base());
                }
                continue;
            }
            let Some(member) = ty.member_at(steps.offset, size) else { break };
            if !term.is_inner && ty.is_library() {
                (term.is_inner, term.element, term.is_behind) = (true, ty.parameter(), term.is_behind && !is_rust);
            }
            if let Some(name) = member.name.filter(|_| !term.is_inner) {
                let dot = if term.is_behind && !is_rust { "->" } else { "." };
                term.text = match name.strip_prefix("_ref__").filter(|_| is_rust) {
                    Some(captured) => captured.replace("__", "."),
                    None if is_rust => format!("{}{dot}{}", term.text, name.strip_prefix("__").unwrap_or(&name)),
                    None => format!("{}{dot}{name}", term.text),
                };
                term.is_behind = false;
            }
            (steps.offset, term.ty) = (steps.offset - member.offset, Some(member.ty));
        }
        if !steps.indices.is_empty() && !term.is_behind {
            term.text += &format!("[{UNKNOWN}]");
        }
        term
    }

    /// Takes the whole elements of `stride` bytes out of `steps`, and spells their number unless it is 0.
    fn index(&self, steps: &mut Steps, stride: i64, depth: usize) -> Option<String> {
        let taken = steps.indices.extract_if(.., |(_, own)| *own != 0 && *own % stride == 0);
        let scaled = |(index, own): (Value, i64)| match own / stride {
            1 => self.number(index, depth),
            times => format!("{} * {times}", parenthesised(&self.number(index, depth))),
        };
        let sum = taken.map(scaled).collect::<Vec<_>>().join(" + ");
        let constant = steps.offset.div_euclid(stride);
        steps.offset = steps.offset.rem_euclid(stride);
        match constant {
            0 => Some(sum).filter(|sum| !sum.is_empty()),
            _ if sum.is_empty() => Some(constant.to_string()),
            _ => Some(format!("{sum} + {constant}").replace("+ -", "- ")),
        }
    }

    fn number(&self, value: Value, depth: usize) -> String {
        let function = self.facts.function;
        if let Some(number) = function.as_int(value) {
            return number.to_string();
        }
        let named = self.bindings(value).into_iter().filter(|it| !it.is_address && it.excess == 0 && !it.term.is_inner);
        if let Some(binding) = named.min_by_key(|binding| binding.rank) {
            return binding.term.text;
        }
        let Some(depth) = depth.checked_sub(1).filter(|_| function.is_instruction(value)) else {
            return UNKNOWN.to_owned();
        };
        let operand = |index: usize| self.number(function.operands(value)[index], depth);
        let factor = |index| parenthesised(&operand(index));
        let text = match function.opcode(value) {
            opcode if opcode.is_cast() || opcode == Opcode::Freeze => operand(0),
            Opcode::Add | Opcode::Or => format!("{} + {}", operand(0), operand(1)).replace("+ -", "- "),
            Opcode::Sub => format!("{} - {}", operand(0), factor(1)),
            Opcode::Mul => format!("{} * {}", factor(0), factor(1)),
            Opcode::Shl => format!("({} << {})", factor(0), factor(1)),
            Opcode::And => format!("({} & {})", factor(0), factor(1)),
            Opcode::Load => self.place_of(value, depth).map_or(UNKNOWN.to_owned(), |place| place.text),
            _ => UNKNOWN.to_owned(),
        };
        if text.contains(UNKNOWN) { UNKNOWN.to_owned() } else { text }
    }
}

/// `text`, fit to be the operand of a tighter operator.
fn parenthesised(text: &str) -> String {
    let mut depth = 0;
    let is_loose = |letter| {
        depth += i32::from(matches!(letter, '(' | '[')) - i32::from(matches!(letter, ')' | ']'));
        depth == 0 && matches!(letter, ' ' | '*')
    };
    if text.chars().any(is_loose) { format!("({text})") } else { text.to_owned() }
}
