//! The inputs of `rules/inputs/target.dl`.

use super::{Facts, Name};
use crate::ir::{AttributeValue, DataLayout};

impl Facts<'_> {
    pub(super) fn target_architecture(&self) -> Option<Name> {
        self.context.triple.split('-').next().filter(|name| !name.is_empty()).map(|name| self.names.name(name))
    }

    pub(super) fn target_feature(&self, feature: Name) -> bool {
        let attributes = self.context.attributes(self.own_signature().function);
        let Some(AttributeValue::String(list)) = attributes.get("\"target-features\"") else { return false };
        let feature = self.names.text(feature);
        list.trim_matches('"').split(',').any(|listed| listed == feature)
    }

    pub(super) fn has_non_integral_space(&self) -> bool {
        self.context.data_layout.as_ref().is_some_and(DataLayout::has_non_integral_space)
    }
}
