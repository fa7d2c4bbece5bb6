//! Notices when a run breaks what it promised about aliasing: type tags, scopes, `noalias` and memory attributes.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::data::{ObjectId, Provenance};
use super::restrictions::{Bans, Restrictions};
use super::tags::{StoredTypes, overlap};
use super::{Result, undefined_if, unsupported};
use crate::ir::{Access, Context, MemoryEffects, Metadata, MetadataOperand, Value, Values};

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
    bans: Bans,
    /// What may be done through this parameter.
    allowed: Access,
    /// What has been touched, and whether through this parameter.
    touched: Vec<(Touch, bool)>,
}

/// The function attributes of a call that is under way.
struct Limit {
    effects: MemoryEffects,
    bans: Bans,
    is_added: bool,
    arguments: Vec<ObjectId>,
    /// Objects from here on were made during the call.
    first_own: ObjectId,
}

#[derive(Default)]
pub struct Promises {
    errno: Option<ObjectId>,
    pub types: StoredTypes,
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
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Depth(usize, usize);

impl Promises {
    pub fn new(errno: Option<ObjectId>) -> Self {
        Self { errno, ..Self::default() }
    }

    pub fn declare_scopes(&mut self, context: &Context, list: Metadata) {
        self.time += 1;
        self.declared.extend(context.node(list).nodes().map(|scope| (scope, self.time)));
    }

    /// A new lifetime may hold other types.
    pub fn forget(&mut self, object: ObjectId) {
        self.claimed.remove(&object);
        self.types.erase(object, &(0..usize::MAX));
    }

    pub fn depth(&self) -> Depth {
        Depth(self.loans.len(), self.limits.len())
    }

    pub fn leave(&mut self, Depth(loans, limits): Depth) {
        self.loans.truncate(loans);
        self.limits.truncate(limits);
    }

    pub fn limit(&mut self, restrictions: &Restrictions, arguments: Vec<ObjectId>, first_own: ObjectId) {
        let Restrictions { memory: effects, bans, are_added: is_added, .. } = *restrictions;
        self.limits.push(Limit { effects, bans, is_added, arguments, first_own });
    }

    /// The provenance that a parameter has within the call.
    pub fn lend(&mut self, provenance: Provenance, bans: Bans, effects: MemoryEffects) -> Result<Provenance> {
        // A limit goes by objects, so it lets through an argument whatever it allows in other memory.
        let allowed = (effects.argument | !effects.other) - bans.denied();
        if provenance == Provenance::NONE || bans.is_empty() && allowed.is_all() {
            return Ok(provenance);
        }
        self.lenders.push(provenance.loan());
        let number = self.lenders.len();
        if number >= Provenance::LOANS {
            return unsupported("so many arguments with promises in one run");
        }
        self.loans.push(Loan { number, object: provenance.object(), bans, allowed, touched: Vec::new() });
        Ok(provenance.with_loan(number))
    }

    /// Whether a call that began at `since` or later, and is still under way, bans this for some parameter.
    pub fn has_ban(&self, since: Depth, ban: Bans) -> bool {
        self.loans.iter().skip(since.0).any(|loan| loan.bans.contains(ban))
    }

    /// Whether a pointer is based on such a parameter.
    pub fn is_banned(&self, since: Depth, ban: Bans, provenance: Provenance) -> bool {
        let mut loans = self.loans.iter().skip(since.0);
        loans.any(|loan| loan.bans.contains(ban) && is_based(&self.lenders, provenance, loan.number))
    }

    /// Holds the freeing of an object, by this thread or by another, to the attributes of the calls that are under way.
    pub fn check_free(&self, provenance: Provenance, by_other_thread: bool) -> Result<()> {
        if by_other_thread {
            return self.check_synchronization();
        }
        let is_older = |limit: &&Limit| provenance.object().is_some_and(|object| object < limit.first_own);
        let is_banned = self.limits.iter().filter(is_older).any(|limit| limit.bans.contains(Bans::FREEING))
            || self.is_banned(Depth::default(), Bans::FREEING, provenance);
        undefined_if(is_banned, "a broken promise of nofree")
    }

    pub fn check_synchronization(&self) -> Result<()> {
        let is_banned = self.limits.iter().any(|limit| limit.bans.contains(Bans::SYNCHRONIZING));
        undefined_if(is_banned, "a broken promise of nosync")
    }

    /// Holds what a callee without a body may do to the attributes that AFTER has added to its callers.
    pub fn check_callee(&self, memory: MemoryEffects, may_free: bool, may_synchronize: bool) -> Result<()> {
        for limit in self.limits.iter().filter(|limit| limit.is_added) {
            let is_allowed = limit.effects.inaccessible.contains(memory.inaccessible)
                && limit.effects.other.contains(memory.other)
                && !(may_free && limit.bans.contains(Bans::FREEING))
                && !(may_synchronize && limit.bans.contains(Bans::SYNCHRONIZING));
            undefined_if(!is_allowed, "a call that an attribute of its caller rules out")?;
        }
        Ok(())
    }

    /// Holds an access to the attributes of the calls that are under way.
    pub fn check_attributes(&mut self, touch: &Touch) -> Result<()> {
        let Some(object) = touch.provenance.object() else { return Ok(()) };
        for limit in self.limits.iter().filter(|limit| object < limit.first_own) {
            let only_if = |applies: bool, access: Access| if applies { access } else { Access::empty() };
            let allowed = limit.effects.other
                | only_if(limit.arguments.contains(&object), limit.effects.argument)
                | only_if(self.errno == Some(object), limit.effects.errno);
            undefined_if(!allowed.contains(touch.access), "an access that a memory attribute rules out")?;
        }
        for loan in self.loans.iter_mut().filter(|loan| loan.object == Some(object)) {
            let is_based = is_based(&self.lenders, touch.provenance, loan.number);
            undefined_if(
                is_based && !loan.allowed.contains(touch.access),
                "an access through an argument that an attribute rules out",
            )?;
            if loan.bans.contains(Bans::ALIASING) && !loan.touched.iter().any(|(earlier, _)| earlier == touch) {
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
        if touch.access == Access::WRITE {
            self.types.erase(object, &touch.range);
        }
        for &(claims, frame) in self.ambient.iter().chain(&own) {
            match claims.type_tag {
                Some(tag) if touch.access == Access::WRITE => self.types.add(object, touch.range.clone(), tag),
                Some(tag) => undefined_if(
                    !self.types.allow(context, object, &touch.range, tag),
                    "a broken promise of a type tag",
                )?,
                None => {}
            }
            if claims.scopes.or(claims.outside_of).is_none() {
                continue;
            }
            let log = self.claimed.entry(object).or_default();
            log.retain(|earlier| !(earlier.touch == *touch && earlier.claims == claims && earlier.frame == frame));
            for earlier in log.iter().filter(|earlier| earlier.frame == frame && conflict(&earlier.touch, touch)) {
                let holds = |scope: &Metadata| self.declared.get(scope).is_none_or(|&since| since <= earlier.time);
                let apart =
                    |inside: AliasMetadata, outside: AliasMetadata| scopes_are_apart(context, inside, outside, &holds);
                let broken = apart(earlier.claims, claims) || apart(claims, earlier.claims);
                undefined_if(broken, "a broken promise of an alias scope")?;
            }
            log.push(Claimed { touch: touch.clone(), claims, frame, time: self.time });
        }
        Ok(())
    }
}

fn is_based(lenders: &[usize], provenance: Provenance, loan: usize) -> bool {
    let lender = |&number: &usize| lenders.get(number.checked_sub(1)?).copied();
    std::iter::successors(Some(provenance.loan()), lender).any(|each| each == loan)
}

fn conflict(first: &Touch, second: &Touch) -> bool {
    overlap(&first.range, &second.range) && (first.access | second.access).contains(Access::WRITE)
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
