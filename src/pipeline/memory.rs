//! Updates, checks and prints a function's MemorySSA, outside the rounds of a pass.

use cranelift_entity::SecondaryMap;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Error, RuleSet};
use crate::datalog::{Database, Tables};
use crate::facts::{Callees, Facts, ModuleFacts};
use crate::ir::{Block, Context, Function, MemoryForm, Module, Name, State, Value};
use crate::rewrite::rows::{Clobber, ReadsEntryState};
use crate::rewrite::{Malformed, MemoryUpdate, Plans};
use crate::text::{self, Place};

/// What the rules are asked with, outside any pass.
#[derive(Clone, Copy)]
pub(super) struct Asker<'a> {
    pub context: &'a Context,
    pub rules: &'a RuleSet,
    pub module: &'a ModuleFacts<'a>,
    pub callees: Option<Callees<'a>>,
}

impl Asker<'_> {
    fn ask<T>(
        self,
        function: &Function,
        memory: &MemoryForm,
        read: impl FnOnce(&Plans) -> Result<T, Malformed>,
    ) -> Result<T, Malformed> {
        let facts =
            Facts::new(self.context, function, self.module, "memssa").with_memory(memory).with_callees(self.callees);
        let tables = Tables::new(self.rules.program(), false);
        let database = Database { engine: self.rules.engine(), host: &facts, tables: &tables };
        let answer = read(&Plans::new(database));
        match database.runaway() {
            Some(rule) => Err(Malformed { message: "a rule never stops deriving".to_owned(), rules: vec![rule] }),
            None => answer,
        }
    }

    /// Each step but the last removes a phi.
    pub fn update(self, function: &Function, memory: &mut MemoryForm) -> Result<(), Malformed> {
        memory.notice_changes(function);
        for _ in 0..=function.block_count() {
            self.ask(function, memory, MemoryUpdate::read)?.apply(function, memory)?;
            if memory.is_current(function) {
                return Ok(());
            }
        }
        Err(Malformed::new("its phis never settle"))
    }

    /// Updates `memory`, and compares it with one that is built from nothing.
    pub fn verify(self, function: &Function, memory: &MemoryForm) -> Result<(), Malformed> {
        let (mut updated, mut fresh) = (memory.clone(), MemoryForm::default());
        self.update(function, &mut updated)?;
        self.update(function, &mut fresh)?;
        updated.difference(&fresh, function).map_or(Ok(()), |block| {
            Err(Malformed::new(format!(
                "the updated MemorySSA differs from a rebuilt one in {}",
                text::block_text(function, block)
            )))
        })
    }

    /// The format is LLVM's: defs are numbered in the order of the text, and phis after them.
    pub fn print(self, function: &Function, form: &MemoryForm, clobbers: bool) -> Result<Vec<u8>, Malformed> {
        let shown: FxHashMap<Value, State> = self.ask(function, form, |plans| {
            let constant = plans.rows::<ReadsEntryState>()?.into_iter().map(|row| (row.load, State::LiveOnEntry));
            let clobbers: Vec<Clobber> = if clobbers { plans.rows()? } else { Vec::new() };
            Ok(constant.chain(clobbers.into_iter().map(|row| (row.load, row.state))).collect())
        })?;
        let (mut defs, mut phis) = (SecondaryMap::<Value, usize>::new(), SecondaryMap::<Block, usize>::new());
        let mut numbers = 1..;
        let is_def = |&value: &Value| form.accesses[value].is_some_and(|access| access.writes);
        function.all_instructions().filter(is_def).zip(&mut numbers).for_each(|(def, number)| defs[def] = number);
        let has_phi = |&block: &Block| !form.blocks[block].phi.is_empty();
        function.block_order().filter(has_phi).zip(numbers).for_each(|(block, number)| phis[block] = number);
        let name = |state| match state {
            State::LiveOnEntry => "liveOnEntry".to_owned(),
            State::Def(def) => defs[def].to_string(),
            State::Phi(block) => phis[block].to_string(),
        };
        let shown_name = |spelled: &str| crate::ir::printable(&text::plain_name(spelled)).into_owned();
        let predecessors = function.predecessors();
        let input = |block: Block, from: Block| {
            let inputs = &form.blocks[block].phi;
            let state =
                inputs.binary_search_by_key(&from, |input| input.0).map_or(State::LiveOnEntry, |index| inputs[index].1);
            let label = text::block_text(function, from);
            let label =
                if matches!(function.block_name(from), Name::Text(_)) { shown_name(&label[1..]) } else { label };
            format!("{{{label},{}}}", name(state))
        };
        let body = text::annotated_function(self.context, function, |place| match place {
            Place::AfterLabel(block) => has_phi(&block).then(|| {
                let inputs: Vec<_> = predecessors[block].iter().map(|&from| input(block, from)).collect();
                format!("; {} = MemoryPhi({})", phis[block], inputs.join(","))
            }),
            Place::Before(value) => form.accesses[value].map(|access| match access.writes {
                true => format!("; {} = MemoryDef({})", defs[value], name(access.defining)),
                false => format!("; MemoryUse({})", name(shown.get(&value).copied().unwrap_or(access.defining))),
            }),
        });
        let global = &self.context.global(function.global).name;
        let unnamed = global.bytes().all(|byte| byte.is_ascii_digit());
        let heading = format!("MemorySSA for function: {}\n", if unnamed { String::new() } else { shown_name(global) });
        Ok([heading.into_bytes(), body].concat())
    }
}

/// The MemorySSA of every function of `module`.
pub fn print_memory_ssa(module: &Module, rules: &RuleSet, clobbers: bool) -> Result<Vec<Vec<u8>>, Error> {
    let (context, facts) = (&module.context, rules.module_facts(module, &[])?);
    let print = |function| {
        let asker = Asker { context, rules, module: &facts, callees: None };
        let mut form = MemoryForm::default();
        let printed = asker.update(function, &mut form).and_then(|()| asker.print(function, &form, clobbers));
        printed.map_err(|fault| Error::new(context, function, rules, fault.message, &fault.rules))
    };
    module.functions.par_iter().map(print).collect::<Vec<_>>().into_iter().collect()
}
