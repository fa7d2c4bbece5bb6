//! Builds SSA form for promoted slots: the one SSA builder, which SROA and LICM both end with.
//!
//! It needs a value for every load and every edge of a new phi, and leaves the blocks and edges as they are.

use rustc_hash::FxHashMap;

use super::debug::Variables;
use super::plans::Planned;
use super::{Editor, Malformed, Rewrite, edit};
use crate::facts::Definition;
use crate::ir::{Block, Opcode, Position, Type, Value};

pub const PROMOTE: Rewrite = Rewrite {
    name: "promote",
    plan: |plans| {
        let Some(allocas) = plans.any("promotable")? else { return Ok(None) };
        let phis: Vec<_> = plans.rows("new_phi")?;
        let promotion = Promotion {
            allocas,
            undefined: plans.rows("undefined_as")?,
            loads: plans.rows("load_sees")?,
            poison: if phis.is_empty() { Vec::new() } else { plans.rows("phi_takes_poison")? },
            phis,
            inputs: plans.rows("phi_takes")?,
            equal: plans.rows("phi_equals")?,
            erased: plans.rows("erased_with_slot")?,
        };
        edit(move |editor| promotion.apply(editor))
    },
};

struct Promotion {
    allocas: Vec<Value>,
    undefined: Vec<(Value, Type)>,
    loads: Vec<(Value, Definition)>,
    phis: Vec<(Definition, Type)>,
    inputs: Vec<(Definition, Block, Definition)>,
    poison: Vec<(Definition, Block)>,
    equal: Vec<(Definition, Definition)>,
    erased: Vec<Value>,
}

/// The values that stand for planned definitions.
struct Made {
    values: FxHashMap<Definition, Value>,
    equal: FxHashMap<Definition, Definition>,
}

impl Made {
    fn get(&mut self, definition: Definition) -> Result<Value, Malformed> {
        let (mut current, mut passed) = (definition, Vec::new());
        let value = loop {
            if let Definition::Existing(value) = current {
                break value;
            }
            if let Some(&value) = self.values.get(&current) {
                break value;
            }
            passed.push(current);
            current = self.equal.remove(&current).or_lacks("a value for a phi")?;
        };
        self.values.extend(passed.into_iter().map(|phi| (phi, value)));
        Ok(value)
    }
}

impl Promotion {
    fn apply(self, editor: &mut Editor) -> Result<(), Malformed> {
        let variables = Variables::take(editor, &self.allocas);
        let mut made = Made { values: FxHashMap::default(), equal: self.equal.iter().copied().collect() };
        for &(alloca, ty) in &self.undefined {
            made.values.insert(Definition::Undefined(alloca), editor.function.const_undef(ty));
        }
        for &(phi, ty) in self.phis.iter().rev() {
            let Definition::Phi(alloca, block) = phi else { return Err(Malformed::new("`new_phi` has no phi")) };
            let value = editor.at(Position::Start(block), alloca).phi(ty, &[]);
            editor.name_after(value, alloca, ".0");
            made.values.insert(phi, value);
        }
        self.connect_phis(editor, &mut made)?;
        if !variables.is_empty() {
            self.describe(editor, &variables, &mut made)?;
        }
        for &(load, seen) in &self.loads {
            editor.replace(load, made.get(seen)?);
        }
        self.erased.iter().chain(&self.allocas).for_each(|&instruction| editor.function.remove(instruction));
        editor.count("allocas promoted", self.allocas.len());
        editor.count("loads of allocas replaced", self.loads.len());
        editor.count("phis inserted", self.phis.len());
        Ok(())
    }

    fn connect_phis(&self, editor: &mut Editor, made: &mut Made) -> Result<(), Malformed> {
        if self.phis.is_empty() {
            return Ok(());
        }
        let predecessors = editor.function.predecessors();
        for &(phi, ty) in &self.phis {
            let Definition::Phi(_, block) = phi else { continue };
            let inputs = &self.inputs[self.inputs.partition_point(|row| row.0 < phi)..];
            let inputs = &inputs[..inputs.partition_point(|row| row.0 == phi)];
            let mut incoming = Vec::with_capacity(predecessors[block].len());
            for &from in &predecessors[block] {
                let input = match inputs.binary_search_by_key(&from, |row| row.1) {
                    Ok(index) => made.get(inputs[index].2)?,
                    Err(_) => {
                        self.poison.binary_search(&(phi, from)).ok().or_lacks("a value for an edge of a phi")?;
                        editor.function.const_poison(ty)
                    }
                };
                incoming.push((input, from));
            }
            editor.function.set_incoming(made.get(phi)?, &incoming);
        }
        Ok(())
    }

    /// Tells the debugger of each value that a variable takes: at a store, and where values merge.
    fn describe(&self, editor: &mut Editor, variables: &Variables, made: &mut Made) -> Result<(), Malformed> {
        for &store in &self.erased {
            if let (Opcode::Store, &[value, alloca]) = (editor.function.opcode(store), editor.function.operands(store))
            {
                variables.describe(editor, alloca, value, store);
            }
        }
        for phi in self.phis.iter().map(|row| row.0).chain(self.equal.iter().map(|row| row.0)) {
            if let Definition::Phi(alloca, block) = phi
                && variables.has(alloca)
                && let Some(place) = editor.function.first_insertion_point(block)
            {
                variables.describe(editor, alloca, made.get(phi)?, place);
            }
        }
        Ok(())
    }
}
