//! What other modules can do to this one: replace its definitions, and reach its globals.

use cranelift_entity::SecondaryMap;

use crate::ir::{Context, Function, Global, GlobalData, Linkage, Module, Opcode, Value};

/// An address is followed through this many steps. Code that never runs may have cycles of them.
const MOST_STEPS: usize = 64;

/// The most that the module does with a global.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Usage {
    #[default]
    Read,
    Written,
    /// Its address may be anywhere.
    Exposed,
}

pub struct Linker {
    has_interposition: bool,
    /// Both modules have as many calls of functions that have equivalent copies. Otherwise some were inlined.
    keeps_calls_of_copies: bool,
    usage: SecondaryMap<Global, Usage>,
}

impl Linker {
    pub fn new(module: &Module, counterpart: &Module) -> Self {
        let context = &module.context;
        let has_interposition = context.named_metadata("llvm.module.flags").any(|flag| {
            matches!(&context.node(flag).operands[..],
                [_, name, value] if name.string() == Some("SemanticInterposition") && value.int() != Some(0))
        });
        let mut usage = SecondaryMap::new();
        let initializers = &context.initializers;
        for global in initializers.all_values().filter_map(|value| initializers.as_global(value)) {
            usage[global] = Usage::Exposed;
        }
        module.functions.iter().for_each(|function| add_usage(context, function, &mut usage));
        let keeps_calls_of_copies =
            std::ptr::eq(module, counterpart) || calls_of_copies(module) == calls_of_copies(counterpart);
        Self { has_interposition, keeps_calls_of_copies, usage }
    }

    /// Whether a call of a defined function may do anything that its attributes allow. An equivalent copy may too, since
    /// this one may have been optimised and have lost what the other does.
    pub fn replaces_function(&self, context: &Context, function: &GlobalData, is_relinked: bool) -> bool {
        self.is_interposable(function) || (is_relinked && self.keeps_calls_of_copies && has_copies(context, function))
    }

    /// Whether a variable may be larger than this module says.
    pub fn replaces_variable(&self, context: &Context, variable: &GlobalData) -> bool {
        let is_in_comdat = variable.clauses.iter().any(|&clause| context.attributes(clause).has("comdat"));
        variable.initializer.is_none() || self.is_interposable(variable) || (is_in_comdat && !is_internal(variable))
    }

    fn is_interposable(&self, global: &GlobalData) -> bool {
        matches!(global.linkage, Linkage::Weak | Linkage::LinkOnce | Linkage::Common)
            || (self.has_interposition && !global.dso_local)
    }

    pub fn usage(&self, context: &Context, variable: Global) -> Usage {
        if is_internal(context.global(variable)) { self.usage[variable] } else { Usage::Exposed }
    }
}

fn is_internal(global: &GlobalData) -> bool {
    matches!(global.linkage, Linkage::Internal | Linkage::Private) && !global.externally_initialized
}

/// Whether the linker chooses among equivalent definitions of a function, or the back end adds code to it.
fn has_copies(context: &Context, function: &GlobalData) -> bool {
    let has = |name| context.attributes(function.signature.function).has(name);
    matches!(function.linkage, Linkage::LinkOnceOdr | Linkage::WeakOdr | Linkage::AvailableExternally)
        || (!is_internal(function) && has("comdat"))
        || ["naked", "\"instrument-function-entry\"", "\"instrument-function-exit\""].into_iter().any(has)
        || function.function_data.iter().any(|entry| context.symbol_text(entry.0) == "prologue")
}

fn calls_of_copies(module: &Module) -> usize {
    let calls = |function: &Function| {
        let callees = function.all_instructions().filter_map(|call| function.called_global(call));
        callees.filter(|&callee| has_copies(&module.context, module.context.global(callee))).count()
    };
    module.functions.iter().map(calls).sum()
}

fn add_usage(context: &Context, function: &Function, usage: &mut SecondaryMap<Global, Usage>) {
    let is_wanted = |value| function.as_global(value).is_some_and(|global| is_internal(context.global(global)));
    if !function.all_values().any(is_wanted) {
        return;
    }
    let source = |&step: &Value| (function.opcode(step) == Opcode::GetElementPtr).then(|| function.operands(step)[0]);
    for user in function.all_values() {
        for (index, &operand) in function.operands(user).iter().enumerate() {
            let steps = std::iter::successors(Some(operand), source).take(MOST_STEPS);
            let Some(global) = steps.last().and_then(|base| function.as_global(base)) else { continue };
            let this = match (function.opcode(user), index) {
                (Opcode::Load | Opcode::GetElementPtr, 0) | (Opcode::DebugRecord, _) => Usage::Read,
                (Opcode::Store, 1) => Usage::Written,
                _ => Usage::Exposed,
            };
            usage[global] = usage[global].max(this);
        }
    }
}
