//! Notices when a run breaks what it promised about aliasing: type tags, scopes, `noalias` and memory attributes.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::contract::{Contract, Guarantees};
use super::data::{ObjectId, Provenance};
use super::{Result, Stop, undefined_if};
use crate::ir::{Access, Context, MemoryEffects, Metadata, MetadataOperand, Value, Values};

/// Longer chains of type tags are taken for cycles.
const DEEPEST_TYPE: usize = 64;

/// The alias metadata of an instruction.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct AliasMetadata {
    pub type_tag: Option<Metadata>,
    /// The `!tbaa.struct` of a copy.
    pub field_tags: Option<Metadata>,
    scopes: Option<Metadata>,
    outside_of: Option<Metadata>,
    pub invariant: bool,
}

impl AliasMetadata {
    pub fn of(context: &Context, values: &Values, instruction: Value) -> Option<Self> {
        let mut claims = Self::default();
        for attachment in values.attachments(instruction) {
            let node = Some(attachment.node);
            match context.symbol_text(attachment.kind) {
                "tbaa" => {
                    let operands = &context.node(attachment.node).operands;
                    // In the newer format a type starts with its parent, and a tag has a size ahead of the flag.
                    let first = |operands: &[MetadataOperand]| operands.first().and_then(MetadataOperand::node);
                    let has_size = first(operands).and_then(|base| first(&context.node(base).operands)).is_some();
                    let immutable = operands.get(3 + usize::from(has_size)).and_then(MetadataOperand::int);
                    (claims.type_tag, claims.invariant) = (node, claims.invariant || immutable == Some(1));
                }
                "tbaa.struct" => claims.field_tags = node,
                "alias.scope" => claims.scopes = node,
                "noalias" => claims.outside_of = node,
                "invariant.load" => claims.invariant = true,
                _ => {}
            }
        }
        (claims != Self::default()).then_some(claims)
    }

    pub fn of_field(tag: Metadata) -> Self {
        Self { type_tag: Some(tag), ..Self::default() }
    }
}

/// Some bytes being read or written.
#[derive(Clone, PartialEq)]
pub struct Touch {
    pub provenance: Provenance,
    pub range: Range<usize>,
    pub access: Access,
}

struct Claimed {
    touch: Touch,
    claims: AliasMetadata,
    frame: u32,
    time: u64,
}

/// A pointer parameter of a call that is under way.
struct Loan {
    number: usize,
    object: Option<ObjectId>,
    exclusive: bool,
    /// What may be done through this parameter.
    allowed: Access,
    /// What has been touched, and whether through this parameter.
    touched: Vec<(Touch, bool)>,
}

/// The memory attributes of a call that is under way.
struct Limit {
    effects: MemoryEffects,
    arguments: Vec<ObjectId>,
    /// Objects from here on were made during the call.
    first_own: ObjectId,
}

#[derive(Default)]
pub struct Promises {
    claimed: FxHashMap<ObjectId, Vec<Claimed>>,
    /// When each scope was last declared. It says nothing about earlier accesses.
    declared: FxHashMap<Metadata, u64>,
    time: u64,
    /// The claims of the calls that are under way, with their callers' frames.
    pub ambient: Vec<(AliasMetadata, u32)>,
    loans: Vec<Loan>,
    /// The loan that each loan's pointer was based on. Loans count from 1.
    lenders: Vec<usize>,
    limits: Vec<Limit>,
}

/// How many loans and limits there were before a call.
#[derive(Clone, Copy)]
pub struct Depth(usize, usize);

impl Promises {
    pub fn declare_scopes(&mut self, context: &Context, list: Metadata) {
        self.time += 1;
        self.declared.extend(context.node(list).nodes().map(|scope| (scope, self.time)));
    }

    /// A new lifetime may hold other types.
    pub fn forget(&mut self, object: ObjectId) {
        self.claimed.remove(&object);
    }

    pub fn depth(&self) -> Depth {
        Depth(self.loans.len(), self.limits.len())
    }

    pub fn leave(&mut self, Depth(loans, limits): Depth) {
        self.loans.truncate(loans);
        self.limits.truncate(limits);
    }

    pub fn limit(&mut self, contract: &Contract, arguments: Vec<ObjectId>, first_own: ObjectId) {
        if contract.memory.other & contract.memory.argument != Access::all() {
            self.limits.push(Limit { effects: contract.memory, arguments, first_own });
        }
    }

    /// The provenance that a parameter has within the call.
    pub fn lend(
        &mut self,
        provenance: Provenance,
        guarantees: &Guarantees,
        effects: MemoryEffects,
    ) -> Result<Provenance> {
        // A limit goes by objects, so it lets through an argument whatever it allows in other memory.
        let allowed = (effects.argument | !effects.other) - guarantees.denied;
        if provenance == Provenance::NONE || !guarantees.noalias && allowed.is_all() {
            return Ok(provenance);
        }
        self.lenders.push(provenance.loan());
        let number = Some(self.lenders.len()).filter(|&number| number < Provenance::LOANS).ok_or(Stop::OutOfFuel)?;
        let exclusive = guarantees.noalias;
        self.loans.push(Loan { number, object: provenance.object(), exclusive, allowed, touched: Vec::new() });
        Ok(provenance.with_loan(number))
    }

    /// Holds an access to the attributes of the calls that are under way.
    pub fn check_attributes(&mut self, touch: &Touch) -> Result<()> {
        let Some(object) = touch.provenance.object() else { return Ok(()) };
        for limit in self.limits.iter().filter(|limit| object < limit.first_own) {
            let through_argument =
                if limit.arguments.contains(&object) { limit.effects.argument } else { Access::empty() };
            let allowed = limit.effects.other | through_argument;
            undefined_if(!allowed.contains(touch.access), "an access that a memory attribute rules out")?;
        }
        for loan in self.loans.iter_mut().filter(|loan| loan.object == Some(object)) {
            let lender = |&number: &usize| self.lenders.get(number.checked_sub(1)?).copied();
            let is_based = std::iter::successors(Some(touch.provenance.loan()), lender).any(|each| each == loan.number);
            undefined_if(
                is_based && !loan.allowed.contains(touch.access),
                "an access through an argument that an attribute rules out",
            )?;
            if loan.exclusive && !loan.touched.iter().any(|(earlier, _)| earlier == touch) {
                let broken =
                    loan.touched.iter().any(|(earlier, was_based)| *was_based != is_based && conflict(earlier, touch));
                undefined_if(broken, "a broken promise of noalias")?;
                loan.touched.push((touch.clone(), is_based));
            }
        }
        Ok(())
    }

    /// Holds an access to its own metadata, and to that of the calls that are under way.
    pub fn check_claims(&mut self, context: &Context, touch: &Touch, own: Option<(AliasMetadata, u32)>) -> Result<()> {
        let Some(object) = touch.provenance.object() else { return Ok(()) };
        for &(claims, frame) in self.ambient.iter().chain(&own) {
            let log = self.claimed.entry(object).or_default();
            log.retain(|earlier| !(earlier.touch == *touch && earlier.claims == claims && earlier.frame == frame));
            for earlier in log.iter().filter(|earlier| conflict(&earlier.touch, touch)) {
                if let Some((first, second)) = earlier.claims.type_tag.zip(claims.type_tag) {
                    undefined_if(types_are_apart(context, first, second), "a broken promise of a type tag")?;
                }
                let holds = |scope: &Metadata| self.declared.get(scope).is_none_or(|&since| since <= earlier.time);
                let apart =
                    |inside: AliasMetadata, outside: AliasMetadata| scopes_are_apart(context, inside, outside, &holds);
                let broken = earlier.frame == frame && (apart(earlier.claims, claims) || apart(claims, earlier.claims));
                undefined_if(broken, "a broken promise of an alias scope")?;
            }
            log.push(Claimed { touch: touch.clone(), claims, frame, time: self.time });
        }
        Ok(())
    }
}

fn conflict(first: &Touch, second: &Touch) -> bool {
    let overlap = first.range.start < second.range.end && second.range.start < first.range.end;
    overlap && (first.access | second.access).contains(Access::WRITE)
}

/// Whether, in some domain, `outside` is said to be outside every scope that `inside` is in.
fn scopes_are_apart(
    context: &Context,
    inside: AliasMetadata,
    outside: AliasMetadata,
    holds: &impl Fn(&Metadata) -> bool,
) -> bool {
    let Some((scopes, excluded)) = inside.scopes.zip(outside.outside_of) else { return false };
    let domain = |scope: Metadata| context.node(scope).operands.get(1).and_then(MetadataOperand::node);
    let is_excluded = |scope: Metadata| holds(&scope) && context.node(excluded).nodes().any(|each| each == scope);
    let scopes = || context.node(scopes).nodes();
    scopes().any(|first| scopes().filter(|&scope| domain(scope) == domain(first)).all(is_excluded))
}

/// The types that an access with this tag lies within, from its base type to the root, each with the offset in it.
fn enclosing_types(context: &Context, tag: Metadata) -> Vec<(Metadata, i128)> {
    let start = match context.node(tag).operands.as_slice() {
        [MetadataOperand::Node(base), _, offset, ..] => (*base, offset.int().unwrap_or(0)),
        _ => (tag, 0),
    };
    let member = |&(ty, offset): &(Metadata, i128)| {
        let members = context.node(ty).operands.get(1..)?.chunks(2);
        let members = members.filter_map(|pair| Some((pair[0].node()?, pair.get(1).map_or(Some(0), |at| at.int())?)));
        members.rev().find(|member| member.1 <= offset).map(|(member, start)| (member, offset - start))
    };
    std::iter::successors(Some(start), member).take(DEEPEST_TYPE).collect()
}

/// Tags with one root are apart unless either's base type lies, at the same offset, on the other's way to that root.
fn types_are_apart(context: &Context, first: Metadata, second: Metadata) -> bool {
    if first == second {
        return false;
    }
    let (first, second) = (enclosing_types(context, first), enclosing_types(context, second));
    let root = |path: &[(Metadata, i128)]| path.last().map(|step| step.0);
    root(&first) == root(&second) && !first.contains(&second[0]) && !second.contains(&first[0])
}
