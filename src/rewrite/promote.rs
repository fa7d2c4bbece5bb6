//! Builds SSA form for promoted slots: the one SSA builder, which SROA and LICM both end with.
//!
//! It needs a value for every load and every edge of a new phi, and leaves the blocks and edges as they are.

use rustc_hash::FxHashMap;

use super::debug::Variables;
use super::plans::Planned;
use super::rows::{NewPhi, PromoteNewPlan, PromotePlan};
use super::{Editor, Malformed};
use crate::facts::Definition;
use crate::ir::{Opcode, Position, Value};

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

impl PromoteNewPlan {
    pub(super) fn apply(self, editor: &mut Editor) -> Result<(), Malformed> {
        let Self { promoted_slot, undefined_as, load_sees, new_phi, phi_takes, phi_takes_poison, .. } = self;
        let Self { phi_equals, erased_with_slot, .. } = self;
        PromotePlan {
            promoted_slot,
            undefined_as,
            load_sees,
            new_phi,
            phi_takes,
            phi_takes_poison,
            phi_equals,
            erased_with_slot,
        }
        .apply(editor)
    }
}

impl PromotePlan {
    pub(super) fn apply(self, editor: &mut Editor) -> Result<(), Malformed> {
        let allocas: Vec<_> = self.promoted_slot.iter().map(|row| row.alloca).collect();
        let variables = Variables::take(editor, &allocas);
        let equal = self.phi_equals.iter().map(|row| (row.phi, row.value)).collect();
        let mut made = Made { values: FxHashMap::default(), equal };
        made.values.reserve(self.undefined_as.len() + self.new_phi.len());
        for row in &self.undefined_as {
            made.values.insert(Definition::Undefined(row.alloca), editor.function.const_undef(row.ty));
        }
        for row in self.new_phi.iter().rev() {
            let Definition::Phi(alloca, block) = row.phi else { return Err(Malformed::new("`new_phi` has no phi")) };
            let value = editor.at(Position::Start(block), alloca).phi(row.ty, &[]);
            editor.function.name_after(value, alloca, &[".0"]);
            made.values.insert(row.phi, value);
        }
        self.connect_phis(editor, &mut made)?;
        if !variables.is_empty() {
            self.describe(editor, &variables, &mut made)?;
        }
        for row in &self.load_sees {
            editor.replace(row.load, made.get(row.value)?);
        }
        self.erased_with_slot.iter().map(|row| row.inst).chain(allocas).for_each(|it| editor.function.remove(it));
        editor.count("allocas promoted", self.promoted_slot.len());
        editor.count("loads of allocas replaced", self.load_sees.len());
        editor.count("phis inserted", self.new_phi.len());
        Ok(())
    }

    fn connect_phis(&self, editor: &mut Editor, made: &mut Made) -> Result<(), Malformed> {
        if self.new_phi.is_empty() {
            return Ok(());
        }
        let predecessors = editor.function.predecessors();
        for &NewPhi { phi, ty } in &self.new_phi {
            let Definition::Phi(_, block) = phi else { continue };
            let inputs = &self.phi_takes[self.phi_takes.partition_point(|row| row.phi < phi)..];
            let inputs = &inputs[..inputs.partition_point(|row| row.phi == phi)];
            let mut incoming = Vec::with_capacity(predecessors[block].len());
            for &from in &predecessors[block] {
                let input = match inputs.binary_search_by_key(&from, |row| row.from) {
                    Ok(index) => made.get(inputs[index].value)?,
                    Err(_) => {
                        let poison =
                            self.phi_takes_poison.binary_search_by_key(&(phi, from), |row| (row.phi, row.from));
                        poison.ok().or_lacks("a value for an edge of a phi")?;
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
        for store in self.erased_with_slot.iter().map(|row| row.inst) {
            if let (Opcode::Store, &[value, alloca]) = (editor.function.opcode(store), editor.function.operands(store))
            {
                variables.describe(editor, alloca, value, store);
            }
        }
        for phi in self.new_phi.iter().map(|row| row.phi).chain(self.phi_equals.iter().map(|row| row.phi)) {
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
