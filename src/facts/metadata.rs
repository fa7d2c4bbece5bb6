//! The inputs of `rules/inputs/metadata.dl`.

use super::{Facts, Name};
use crate::ir::{Block, Details, Metadata, Value};

impl Facts<'_> {
    #[inline]
    pub(super) fn attachment(&self, inst: Value, kind: Name) -> Option<Metadata> {
        let mut attachments = self.function.attachments(inst).iter();
        attachments.find(|it| self.names.of_symbol(self.context, it.kind) == kind).map(|it| it.node)
    }

    pub(super) fn attached_kind(&self, inst: Value) -> impl Iterator<Item = Name> {
        self.function.attachments(inst).iter().map(|it| self.names.of_symbol(self.context, it.kind))
    }

    pub(super) fn metadata_argument(&self, call: Value) -> Option<Metadata> {
        match self.function.details(*self.function.call_arguments(call).first()?) {
            Details::Metadata(operand) => operand.node(),
            _ => None,
        }
    }

    pub(super) fn module_metadata(&self, name: Name) -> impl Iterator<Item = Metadata> {
        let lists = self.names.named_metadata(self.context).iter().filter(move |list| list.0 == name);
        lists.flat_map(|list| self.context.node(list.1).nodes())
    }

    pub(super) fn variable_in_memory(&self, address: Value) -> impl Iterator<Item = (Value, Block)> {
        let records = self.index.variables.get_or_init(|| {
            let address = |record| Some((self.function.variable_address(self.context, record)?, record));
            let mut records: Vec<_> = self.function.all_instructions().filter_map(address).collect();
            records.sort_unstable();
            records
        });
        let first = records.partition_point(|record| record.0 < address);
        let records = records[first..].iter().take_while(move |record| record.0 == address);
        records.filter_map(|&(_, record)| Some((record, self.function.block_of(record)?)))
    }

    pub(super) fn node_child(&self, node: Metadata) -> impl Iterator<Item = (usize, Metadata)> {
        self.context
            .node(node)
            .operands
            .iter()
            .enumerate()
            .filter_map(|(index, operand)| Some((index, operand.node()?)))
    }

    pub(super) fn node_number(&self, node: Metadata, index: usize) -> Option<i64> {
        self.context.node(node).operands.get(index)?.int()?.try_into().ok()
    }

    pub(super) fn node_name(&self, node: Metadata) -> Option<Name> {
        self.names.of_node(self.context, node)
    }
}
