//! Joins [`Facts`] to both engines, through the code that the build script generates from `rules/`.

use cranelift_entity::EntityRef;

use super::Facts;
use crate::datalog::{BuiltinId, Cell, Flow, Host, RelationId};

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
    use ascent::lattice::constant_propagation::ConstPropagation;
    use ascent::{Dual, ascent_run};

    use super::host;
    use crate::datalog::runtime::*;
    use crate::datalog::*;
    use crate::facts::Facts;

    include!(concat!(env!("OUT_DIR"), "/strata.rs"));
}

impl Host for Facts<'_> {
    fn input(&self, relation: RelationId, key: &[Cell], emit: &mut dyn FnMut(&[Cell]) -> Flow) -> Flow {
        host::read_input(self, relation.index(), key, emit)
    }

    fn builtin(&self, builtin: BuiltinId, arguments: &[Cell]) -> Option<Cell> {
        host::call_builtin(self, builtin.index(), arguments)
    }

    #[cfg(feature = "compiled")]
    fn run_compiled(&self, database: &crate::datalog::Database, stratum: crate::datalog::StratumId) {
        compiled::run(database, self, stratum.index());
    }

    fn row_limit(&self) -> usize {
        1_000_000 + 200 * self.function.value_count()
    }
}
