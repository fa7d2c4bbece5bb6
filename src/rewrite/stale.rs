//! Tells a debugger where a variable is while a loop keeps some of its bytes in a register.

use rustc_hash::FxHashSet;

use super::debug::{Home, MovedBytes, identity};
use super::plans::Planned;
use super::rows::{PromoteLocationsPlan, RegisterShows, StaleVariable, VariableRestored};
use super::{Editor, Malformed};
use crate::ir::{Block, DebugKind, Value};

pub struct StaleVariables<'a> {
    stale: &'a [StaleVariable],
    shown: &'a [RegisterShows],
    restored: &'a [VariableRestored],
    /// The records of the variables that some register turned out to overlap.
    affected: FxHashSet<Value>,
}

impl<'a> StaleVariables<'a> {
    pub fn new(plan: &'a PromoteLocationsPlan) -> Self {
        let (stale, shown, restored) = (&plan.stale_variable, &plan.register_shows, &plan.variable_restored);
        StaleVariables { stale, shown, restored, affected: FxHashSet::default() }
    }

    /// Describes the variables of a location by `slot`, of `size` bytes, from the end of the preheader on.
    pub fn enter(
        &mut self,
        editor: &mut Editor,
        location: (Block, Value),
        slot: Value,
        size: u64,
        preheader_end: Value,
    ) {
        let offset =
            self.shown.binary_search_by_key(&location, |row| (row.lp, row.loc)).ok().map(|at| self.shown[at].offset);
        let bytes = offset.map(|from| MovedBytes { alloca: slot, from, until: from.saturating_add(size) });
        let first = self.stale.partition_point(|row| (row.lp, row.loc) < location);
        let mut seen = FxHashSet::default();
        for &StaleVariable { record, .. } in self.stale[first..].iter().take_while(|row| (row.lp, row.loc) == location)
        {
            let Some(home) = Home::new(editor.context, editor.function, record) else { continue };
            if bytes.is_some_and(|bytes| !home.overlaps(editor.context, bytes)) {
                continue;
            }
            self.affected.insert(record);
            if !seen.insert((identity(editor.context, editor.function, record), home.fragment)) {
                continue;
            }
            match bytes.filter(|&bytes| home.fits_register(bytes)) {
                Some(bytes) => home.declare_in(editor, bytes),
                None => home.hide(editor, preheader_end, slot),
            }
        }
    }

    /// Points the variables at their memory again at each exit. A declaration holds everywhere, so it gives way to a value.
    pub fn leave(&self, editor: &mut Editor) -> Result<(), Malformed> {
        let mut seen = FxHashSet::default();
        for &VariableRestored { exit, record } in self.restored.iter().filter(|row| self.affected.contains(&row.record))
        {
            let home = Home::new(editor.context, editor.function, record).or_lacks("a variable")?;
            if seen.insert((exit, identity(editor.context, editor.function, record), home.fragment)) {
                home.show_in_memory(editor, editor.function.first_insertion_point(exit).or_lacks("an exit")?);
            }
        }
        let affected = || self.stale.iter().filter(|row| self.affected.contains(&row.record));
        affected().filter(|row| row.in_loop).for_each(|row| editor.function.remove(row.record));
        for &StaleVariable { record, .. } in affected() {
            let is_declare = editor.function.debug_record(record).is_some_and(|it| it.kind == DebugKind::Declare);
            if is_declare && editor.function.block_of(record).is_some() {
                Home::new(editor.context, editor.function, record)
                    .or_lacks("a variable")?
                    .show_in_memory(editor, record);
                editor.function.remove(record);
            }
        }
        Ok(())
    }
}
