//! The inputs of `rules/inputs/attributes.dl`.

use smallvec::SmallVec;

use super::names::Word;
use super::{Facts, Name};
use crate::ir::{Access, AttributeSet, AttributeValue, Attributes, Captures, GlobalData, GlobalKind, MemoryEffects};
use crate::ir::{Signature, Type, Value, ValueKind};

impl Facts<'_> {
    /// Most instructions that are asked about are no calls, and are turned away inline.
    #[inline(always)]
    pub(super) fn intrinsic(&self, call: Value) -> Option<Name> {
        self.function.call(call).and_then(|_| self.called_intrinsic(call))
    }

    #[inline(never)]
    fn called_intrinsic(&self, call: Value) -> Option<Name> {
        self.names.intrinsic(self.context, self.function.called_global(call)?)
    }

    pub(super) fn argument_count(&self, call: Value) -> Option<usize> {
        self.function.call(call).map(|_| self.function.call_arguments(call).len())
    }

    pub(super) fn bundle(&self, call: Value) -> Vec<Name> {
        let bundles = self.function.call(call).map_or(&[][..], |call| &call.bundles);
        let mut tags: Vec<_> = bundles.iter().map(|it| self.names.name(self.context.symbol_text(it.tag))).collect();
        tags.sort_unstable();
        tags.dedup();
        tags
    }

    pub(super) fn bundle_operands(&self, call: Value) -> impl Iterator<Item = (Name, usize, usize)> {
        let bundles = self.function.call(call).map_or(&[][..], |call| &call.bundles);
        let mut until = if bundles.is_empty() { 0 } else { self.function.call_arguments(call).len() };
        bundles.iter().map(move |bundle| {
            let first = until;
            until += bundle.length as usize;
            (self.names.name(self.context.symbol_text(bundle.tag)), first, until)
        })
    }

    /// One part of the signature of a call, and of its callee's if that is asked for too.
    fn of_call(
        &self,
        call: Value,
        with_callee: bool,
        part: impl Fn(&Signature) -> AttributeSet,
    ) -> impl Iterator<Item = Attributes<'_>> {
        let site = self.function.call(call);
        let callee = with_callee.then(|| self.function.called_global(call)).flatten();
        let of_callee = callee.map(|callee| self.context.callee_signature(callee));
        let signatures = site.map(|site| &site.signature).into_iter().chain(of_callee);
        signatures.map(move |signature| self.context.attributes(part(signature)))
    }

    pub(super) fn written_call_attribute(&self, call: Value, with_callee: bool, name: Name) -> bool {
        let name = self.names.text(name);
        self.of_call(call, with_callee, |signature| signature.function).any(|attributes| attributes.has(&name))
    }

    pub(super) fn written_argument_attribute(&self, call: Value, with_callee: bool, index: usize, name: Name) -> bool {
        let name = self.names.text(name);
        self.of_call(call, with_callee, |signature| signature.parameter(index)).any(|attributes| attributes.has(&name))
    }

    pub(super) fn written_effect(&self, call: Value, with_callee: bool) -> SmallVec<[(Name, Name); 8]> {
        let mut rows = SmallVec::new();
        let effects = self.of_call(call, with_callee, |signature| signature.function).map(Attributes::memory);
        let Some(MemoryEffects { argument, inaccessible, errno, other }) = effects.reduce(MemoryEffects::intersection)
        else {
            return rows;
        };
        let kinds = [
            (other, Word::Other),
            (argument, Word::Argument),
            (inaccessible, Word::Inaccessible),
            (errno, Word::Errno),
        ];
        for (allowed, memory) in kinds {
            for (access, word) in [(Access::READ, Word::Read), (Access::WRITE, Word::Write)] {
                if allowed.contains(access) {
                    rows.push((self.names.word(word), self.names.word(memory)));
                }
            }
        }
        rows
    }

    pub(super) fn written_capture(&self, call: Value, with_callee: bool, index: usize) -> SmallVec<[(Name, Name); 6]> {
        let mut rows = SmallVec::new();
        let captures =
            self.of_call(call, with_callee, move |signature| signature.parameter(index)).map(Attributes::captures);
        let Some((other, result)) = captures.reduce(|one, two| (one.0 & two.0, one.1 & two.1)) else { return rows };
        let components = [
            (Captures::PROVENANCE, Word::Provenance),
            (Captures::READ_PROVENANCE, Word::ReadProvenance),
            (Captures::ADDRESS_IS_NULL, Word::Address),
        ];
        for (allowed, route) in [(other, Word::Other), (result, Word::Result)] {
            for (component, word) in components {
                if allowed.contains(component) {
                    rows.push((self.names.word(word), self.names.word(route)));
                }
            }
        }
        rows
    }

    fn own_signature(&self) -> &Signature {
        &self.context.global(self.function.global).signature
    }

    pub(super) fn function_attribute(&self, name: Name) -> bool {
        self.context.attributes(self.own_signature().function).has(&self.names.text(name))
    }

    fn attribute_of(&self, value: Value, with_callee: bool, name: Name) -> Option<&AttributeValue> {
        let name = self.names.text(name);
        if self.function.kind(value) == ValueKind::Argument {
            let index = self.function.arguments().binary_search(&value).ok()?;
            return self.context.attributes(self.own_signature().parameter(index)).get(&name);
        }
        self.of_call(value, with_callee, |signature| signature.result).find_map(|attributes| attributes.get(&name))
    }

    pub(super) fn written_value_attribute(&self, value: Value, with_callee: bool, name: Name) -> bool {
        self.attribute_of(value, with_callee, name).is_some()
    }

    pub(super) fn written_bytes(&self, value: Value, with_callee: bool, name: Name) -> Option<u64> {
        match *self.attribute_of(value, with_callee, name)? {
            AttributeValue::Int(bytes) => Some(bytes),
            AttributeValue::Type(ty) => self.context.store_size(ty),
            _ => None,
        }
    }

    fn variable(&self, value: Value) -> Option<&GlobalData> {
        Some(self.context.global(self.function.as_global(value)?)).filter(|global| global.kind == GlobalKind::Variable)
    }

    pub(super) fn global_variable(&self, value: Value) -> Option<(Type, Name)> {
        self.variable(value).map(|global| (global.value_type, self.names.name(global.linkage.keyword())))
    }

    pub(super) fn global_property(&self, value: Value) -> impl Iterator<Item = Name> {
        let properties = self.variable(value).into_iter().flat_map(|global| {
            [
                (global.constant, "constant"),
                (global.initializer.is_some(), "defined"),
                (global.thread_local, "thread_local"),
                (global.dso_local, "dso_local"),
                (global.clauses.iter().any(|&clause| self.context.attributes(clause).has("comdat")), "comdat"),
            ]
        });
        properties.filter(|property| property.0).map(|property| self.names.name(property.1))
    }

    pub(super) fn global_alignment(&self, value: Value) -> Option<u64> {
        let global = self.variable(value)?;
        global.alignment.or_else(|| self.context.abi_alignment(global.value_type))
    }
}
