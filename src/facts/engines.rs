//! Joins [`Facts`] to both engines, through the code that the build script generates from `rules/`.

use cranelift_entity::EntityRef;

use super::Facts;
use crate::datalog::{BuiltinId, Cell, Derived, Flow, Host, RelationId};

#[allow(clippy::all, reason = "generated code is uniform, not idiomatic")]
mod host {
    use crate::datalog::{Cell, Flow};
    use crate::facts::Facts;
    use crate::facts::cells::{Decode, Row};

    #[inline(always)]
    fn decode<T: Decode>(cell: Cell) -> Option<T> {
        T::decode(cell)
    }

    include!(concat!(env!("OUT_DIR"), "/host.rs"));
}

#[cfg(feature = "compiled")]
#[allow(unused, clippy::all, reason = "generated code is uniform, not idiomatic")]
mod compiled {
    use ::ascent::lattice::constant_propagation::ConstPropagation;
    use ::ascent::{Dual, ascent_run};

    use super::host;
    use crate::datalog::indexes::lattices as ascent;
    use crate::datalog::runtime::*;
    use crate::datalog::*;
    use crate::facts::Facts;

    include!(concat!(env!("OUT_DIR"), "/strata.rs"));
}

#[cfg(test)]
thread_local! {
    /// Lets a test see the rows of every input in a random order.
    pub static SHUFFLE: std::cell::RefCell<Option<fastrand::Rng>> = const { std::cell::RefCell::new(None) };
}

impl Host for Facts<'_> {
    fn input(&self, relation: RelationId, key: &[Cell], emit: &mut dyn FnMut(&[Cell]) -> Flow) -> Flow {
        #[cfg(test)]
        if let Some(mut random) = SHUFFLE.with_borrow_mut(|random| random.as_mut().map(fastrand::Rng::fork)) {
            let mut rows = Vec::new();
            host::read_input(self, relation.index(), key, &mut |row| {
                rows.push(row.to_vec());
                Flow::Continue(())
            })?;
            random.shuffle(&mut rows);
            return rows.iter().try_for_each(|row| emit(row));
        }
        host::read_input(self, relation.index(), key, emit)
    }

    fn builtin(&self, builtin: BuiltinId, arguments: &[Cell]) -> Option<Cell> {
        host::call_builtin(self, builtin.index(), arguments)
    }

    #[cfg(feature = "compiled")]
    fn run_compiled(&self, database: &crate::datalog::Database, relation: RelationId) -> bool {
        let Some(Some(stratum)) = compiled::STRATA.get(relation.index()) else { return false };
        stratum.run(database, relation, |derive| derive(database, self));
        true
    }

    #[cfg(feature = "compiled")]
    fn ask_compiled(
        &self,
        database: &crate::datalog::Database,
        relation: RelationId,
        key: &[Cell],
        emit: &mut dyn FnMut(&[Cell]) -> Flow,
    ) -> Option<Flow> {
        let has_ended = compiled::ask(database, self, relation.index(), key, &mut |row| emit(row).is_break())?;
        Some(if has_ended { Flow::Break(()) } else { Flow::Continue(()) })
    }

    fn shared(&self, relation: RelationId) -> Option<&Derived> {
        self.shared_rows(relation)
    }

    fn row_limit(&self) -> usize {
        // The relations of the module are derived beside one function, and have rows for all.
        let of_module = if self.pass == "module" { self.context.source.text.len() / 4 } else { 0 };
        1_000_000 + 200 * self.function.value_count() + of_module
    }
}
