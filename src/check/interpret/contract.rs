//! What attributes and metadata promise about a call or a value.

use num_bigint::BigInt;

use super::data::mask;
use crate::ir::{
    Access, AttributeSet, AttributeValue, Captures, Context, Details, MemoryEffects, Signature, Symbol, Value,
    ValueKind, Values,
};

/// What is promised of a parameter, a result, or a value that is loaded or cast.
#[derive(Clone, Default)]
pub struct Guarantees {
    pub noundef: bool,
    pub nonnull: bool,
    pub alignment: Option<u64>,
    /// The bytes that can be read there, unless the pointer is null.
    pub dereferenceable: u64,
    /// The value is in one of these half-open ranges, which may wrap.
    pub ranges: Vec<(u128, u128)>,
    pub noalias: bool,
    pub writable: bool,
    /// The size of the copy that a `byval` parameter gets.
    pub by_value: Option<u64>,
    /// The size of an argument that is passed in place, whose memory the callee then owns.
    pub consumed: Option<u64>,
    pub returned: bool,
    /// Nothing frees the object through this pointer.
    pub nofree: bool,
    /// It is the place for a result, which the caller keeps until the call is over.
    pub is_result_place: bool,
    pub dead_on_unwind: bool,
    pub dead_on_return: bool,
    /// What is never done through the pointer.
    pub denied: Access,
    /// What a later call may do through a copy of the pointer that this one keeps.
    pub kept_for: Option<Access>,
    pub may_be_returned: bool,
}

impl Guarantees {
    pub fn of_attributes(context: &Context, sets: impl Iterator<Item = AttributeSet>) -> Self {
        let mut this = Self::default();
        let (mut access, mut kept, mut returned) = (Access::all(), Captures::all(), Captures::all());
        for attributes in sets.map(|set| context.attributes(set)) {
            let captures = attributes.captures();
            (access, kept, returned) = (access & attributes.access(), kept & captures.0, returned & captures.1);
            attributes.iter().for_each(|attribute| this.add(context, &attribute.name, &attribute.value));
        }
        this.denied = !access;
        let usable = if kept.contains(Captures::PROVENANCE) { Access::all() } else { Access::READ };
        this.kept_for = kept.contains(Captures::READ_PROVENANCE).then_some(usable);
        this.may_be_returned = returned.contains(Captures::PROVENANCE);
        this
    }

    fn add(&mut self, context: &Context, name: &str, value: &AttributeValue) {
        match (name, value) {
            ("noundef", _) => self.noundef = true,
            ("nonnull", _) => self.nonnull = true,
            ("noalias", _) => self.noalias = true,
            ("writable", _) => self.writable = true,
            ("nofree", _) => self.nofree = true,
            ("returned", _) => self.returned = true,
            ("dead_on_unwind", _) => self.dead_on_unwind = true,
            ("dead_on_return", _) => self.dead_on_return = true,
            ("align", &AttributeValue::Int(bytes)) => self.alignment = self.alignment.max(Some(bytes.max(1))),
            ("dereferenceable" | "dereferenceable_or_null", &AttributeValue::Int(bytes)) => {
                self.dereferenceable = self.dereferenceable.max(bytes);
                self.noundef = true;
                self.nonnull |= name == "dereferenceable";
            }
            ("byval", &AttributeValue::Type(ty)) => self.by_value = context.alloc_size(ty),
            ("sret" | "byref" | "inalloca" | "preallocated", &AttributeValue::Type(ty)) => {
                self.consumed = context.store_size(ty).filter(|_| ["inalloca", "preallocated"].contains(&name));
                self.is_result_place |= name == "sret";
                self.add(context, "dereferenceable", &AttributeValue::Int(context.store_size(ty).unwrap_or(0)));
            }
            ("range", AttributeValue::Arguments(text)) => {
                let low_bits = |number: BigInt| u128::try_from(number & BigInt::from(u128::MAX)).ok();
                let bounds: Vec<_> = text.split([' ', ',']).filter_map(|word| low_bits(word.parse().ok()?)).collect();
                self.ranges = bounds.chunks_exact(2).map(|pair| (pair[0], pair[1])).collect();
            }
            _ => {}
        }
    }

    /// What an assumption's bundle says of its first operand, given the number that follows that.
    pub fn of_bundle(context: &Context, tag: &str, number: Option<u64>) -> Self {
        let mut this = Self { noundef: true, ..Self::default() };
        this.add(context, tag, &number.map_or(AttributeValue::None, AttributeValue::Int));
        this
    }

    pub fn of_metadata(context: &Context, values: &Values, instruction: Value) -> Option<Self> {
        let mut this = None::<Self>;
        for attachment in
            values.attachments(instruction).iter().filter(|each| ![Symbol::DBG, Symbol::TBAA].contains(&each.kind))
        {
            let numbers: Vec<_> = context.node(attachment.node).operands.iter().filter_map(|each| each.int()).collect();
            let number = AttributeValue::Int(numbers.first().map_or(0, |&number| number as u64));
            match context.symbol_text(attachment.kind) {
                "range" => {
                    let ranges = numbers.chunks_exact(2).map(|pair| (pair[0] as u128, pair[1] as u128));
                    this.get_or_insert_default().ranges = ranges.collect();
                }
                name => this.get_or_insert_default().add(context, name, &number),
            }
        }
        this
    }

    pub fn is_in_range(&self, value: u128, bits: u32) -> bool {
        let above = |number: u128, low: u128| number.wrapping_sub(low) & mask(bits);
        self.ranges.is_empty() || self.ranges.iter().any(|&(low, high)| above(value, low) < above(high, low))
    }
}

/// What a function, or a call together with its callee, may do.
pub struct Contract {
    pub memory: MemoryEffects,
    pub may_unwind: bool,
    pub may_hang: bool,
    pub may_return: bool,
    pub may_synchronize: bool,
    pub may_free: bool,
    /// It may call a function of the module, or jump into one.
    pub may_call_back: bool,
    pub returns_twice: bool,
    pub may_access_null: bool,
    /// It may depend on the floating-point environment, or on the threads that run it together.
    pub sees_environment: bool,
    /// The argument that gives the size of the object that is returned.
    pub size_argument: Option<usize>,
    pub parameters: Vec<Guarantees>,
    pub result: Guarantees,
}

impl Contract {
    /// None if the instruction is no call.
    pub fn of_call(context: &Context, values: &Values, call: Value) -> Option<Self> {
        let mut signatures = vec![&values.call(call)?.signature];
        signatures.extend(values.called_global(call).map(|callee| &context.global(callee).signature));
        let mut contract = Self::new(context, &signatures, values.call_arguments(call).len());
        if values.bundles(call).any(|(tag, _)| context.symbol_text(tag) == "deopt") {
            contract.memory.other |= Access::READ;
            contract.memory.argument |= Access::READ;
        }
        let assembly = values.callee(call).filter(|&callee| values.kind(callee) == ValueKind::InlineAsm);
        if let Some(&Details::Text(text)) = assembly.map(|assembly| values.details(assembly))
            && context.symbol_text(text).split('"').next().is_some_and(|keywords| keywords.contains("sideeffect"))
        {
            contract.memory.inaccessible = Access::all();
        }
        Some(contract)
    }

    pub fn new(context: &Context, signatures: &[&Signature], parameters: usize) -> Self {
        let all = || signatures.iter().map(|signature| context.attributes(signature.function));
        let has = |name| all().any(|attributes| attributes.has(name));
        let anything = context.attributes(AttributeSet::EMPTY).memory();
        let memory = all().map(|attributes| attributes.memory()).fold(anything, MemoryEffects::intersection);
        // A function that must make progress and cannot write has no other way to make it than to return.
        let writes = (memory.argument | memory.inaccessible | memory.errno | memory.other).contains(Access::WRITE);
        let parameter = |index| signatures.iter().map(move |signature| signature.parameter(index));
        Self {
            memory,
            may_unwind: !has("nounwind") && !has("speculatable"),
            may_hang: !has("willreturn") && !has("speculatable") && (writes || !has("mustprogress")),
            may_return: !has("noreturn"),
            may_synchronize: !has("nosync"),
            may_free: !has("nofree"),
            may_call_back: !has("nocallback"),
            returns_twice: has("returns_twice"),
            may_access_null: has("null_pointer_is_valid"),
            sees_environment: has("strictfp") || has("convergent"),
            size_argument: all().find_map(|attributes| attributes.int("allocsize")).map(|index| index as usize),
            parameters: (0..parameters).map(|index| Guarantees::of_attributes(context, parameter(index))).collect(),
            result: Guarantees::of_attributes(context, signatures.iter().map(|signature| signature.result)),
        }
    }
}
