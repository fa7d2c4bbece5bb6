//! The inputs of `rules/inputs/attributes.dl`.

use smallvec::SmallVec;

use super::names::Word;
use super::{Facts, Name};
use crate::ir::{Access, AttributeSet, AttributeValue, Attributes, Captures, GlobalData, GlobalKind, MemoryEffects};
use crate::ir::{Call, Signature, Type, Value, ValueKind};

impl Facts<'_> {
    /// Most instructions that are asked about are no calls, and one rule after another asks about the same call.
    #[inline(always)]
    pub(super) fn intrinsic(&self, call: Value) -> Option<Name> {
        match self.latest_intrinsic.get() {
            Some((latest, name)) if latest == call => name,
            _ => self.function.call(call).and_then(|_| self.called_intrinsic(call)),
        }
    }

    #[inline(never)]
    fn called_intrinsic(&self, call: Value) -> Option<Name> {
        let name = self.function.called_global(call).and_then(|callee| self.names.intrinsic(self.context, callee));
        self.latest_intrinsic.set(Some((call, name)));
        name
    }

    #[inline]
    pub(super) fn argument_count(&self, call: Value) -> Option<usize> {
        self.function.call(call).map(|_| self.function.call_arguments(call).len())
    }

    #[inline]
    pub(super) fn bundle(&self, call: Value) -> Vec<Name> {
        self.function.call(call).filter(|call| !call.bundles.is_empty()).map_or_else(Vec::new, |call| self.tags(call))
    }

    fn tags(&self, call: &Call) -> Vec<Name> {
        let mut tags: Vec<_> = call.bundles.iter().map(|it| self.names.of_symbol(self.context, it.tag)).collect();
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
            (self.names.of_symbol(self.context, bundle.tag), first, until)
        })
    }

    /// One part of the signature of a call, and of its callee's if that is asked for too.
    #[inline(always)]
    fn of_call(
        &self,
        call: Value,
        with_callee: bool,
        part: impl Fn(&Signature) -> AttributeSet,
    ) -> Option<[Attributes<'_>; 2]> {
        let own = part(&self.function.call(call)?.signature);
        let callee = with_callee.then(|| self.function.called_global(call)).flatten();
        let of_callee = callee.map_or(own, |callee| part(self.context.callee_signature(callee)));
        Some([self.context.attributes(own), self.context.attributes(of_callee)])
    }

    fn find<'a>(&self, [own, of_callee]: [Attributes<'a>; 2], name: Name) -> Option<&'a AttributeValue> {
        let name = self.names.text(name);
        own.settled(&name).or_else(|| of_callee.settled(&name))
    }

    pub(super) fn written_call_attribute(&self, call: Value, with_callee: bool, name: Name) -> bool {
        self.of_call(call, with_callee, |signature| signature.function).and_then(|it| self.find(it, name)).is_some()
    }

    pub(super) fn written_argument_attribute(&self, call: Value, with_callee: bool, index: usize, name: Name) -> bool {
        let attributes = self.of_call(call, with_callee, |signature| signature.parameter(index));
        attributes.and_then(|it| self.find(it, name)).is_some()
    }

    pub(super) fn written_effect(&self, call: Value, with_callee: bool) -> impl Iterator<Item = (Name, Name)> {
        const KINDS: [Word; 4] = [Word::Other, Word::Argument, Word::Inaccessible, Word::Errno];
        let bits = |[own, of_callee]: [Attributes; 2]| {
            let MemoryEffects { argument, inaccessible, errno, other } = own.memory().intersection(of_callee.memory());
            other.bits() | argument.bits() << 2 | inaccessible.bits() << 4 | errno.bits() << 6
        };
        let allowed = self.of_call(call, with_callee, |signature| signature.function).map_or(0, bits);
        let access = |bit: usize| if 1 << (bit % 2) == Access::READ.bits() { Word::Read } else { Word::Write };
        let set = (0..8).filter(move |bit| allowed >> bit & 1 == 1);
        set.map(move |bit| (self.names.word(access(bit)), self.names.word(KINDS[bit / 2])))
    }

    pub(super) fn written_capture(&self, call: Value, with_callee: bool, index: usize) -> SmallVec<[(Name, Name); 6]> {
        let mut rows = SmallVec::new();
        let Some(attributes) = self.of_call(call, with_callee, |signature| signature.parameter(index)) else {
            return rows;
        };
        let [own, of_callee] = attributes.map(Attributes::captures);
        let (other, result) = (own.0 & of_callee.0, own.1 & of_callee.1);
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

    pub(super) fn own_signature(&self) -> &Signature {
        &self.context.global(self.function.global).signature
    }

    pub(super) fn function_attribute(&self, name: Name) -> bool {
        self.context.attributes(self.own_signature().function).settled(&self.names.text(name)).is_some()
    }

    fn attribute_of(&self, value: Value, with_callee: bool, name: Name) -> Option<&AttributeValue> {
        if self.function.kind(value) == ValueKind::Argument {
            let index = self.function.arguments().binary_search(&value).ok()?;
            return self.context.attributes(self.own_signature().parameter(index)).settled(&self.names.text(name));
        }
        self.find(self.of_call(value, with_callee, |signature| signature.result)?, name)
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
