//! The inputs of `rules/inputs/globals.dl`.

use super::{Facts, Name};
use crate::ir::{Global, GlobalKind, Type, Value};

impl Facts<'_> {
    pub(super) fn any_global(&self) -> impl Iterator<Item = Global> {
        self.context.globals().map(|(global, _)| global)
    }

    pub(super) fn this_function(&self) -> Option<Global> {
        Some(self.function.global)
    }

    pub(super) fn names_global(&self, value: Value) -> Option<Global> {
        self.function.as_global(value)
    }

    pub(super) fn global_name(&self, global: Global) -> Option<Name> {
        Some(self.names.of_global(self.context, global))
    }

    pub(super) fn global_kind(&self, global: Global) -> Option<(Name, Name)> {
        let global = self.context.global(global);
        let kind = match global.kind {
            GlobalKind::Variable => "variable",
            GlobalKind::Function => "function",
            GlobalKind::Alias => "alias",
            GlobalKind::IFunc => "ifunc",
        };
        Some((self.names.name(kind), self.names.name(global.linkage.keyword())))
    }

    #[inline]
    pub(super) fn function_type(&self, global: Global) -> Option<Type> {
        Some(self.context.global(global)).filter(|it| it.kind == GlobalKind::Function).map(|it| it.value_type)
    }

    pub(super) fn initializer_names(&self, global: Global) -> Vec<Global> {
        let (data, constants) = (self.context.global(global), &self.context.initializers);
        let mut pending: Vec<_> =
            data.initializer.into_iter().chain(data.function_data.iter().map(|it| it.1)).collect();
        let (mut seen, mut named) = (rustc_hash::FxHashSet::default(), Vec::new());
        while let Some(constant) = pending.pop() {
            named.extend(constants.as_global(constant));
            pending.extend(constants.operands(constant).iter().filter(|&&operand| seen.insert(operand)));
        }
        named.sort_unstable();
        named.dedup();
        named
    }
}
