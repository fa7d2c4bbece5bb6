//! LLVM's intrinsics.

use smallvec::smallvec;

use super::access::Target;
use super::calls::Call;
use super::contract::Guarantees;
use super::data::{Byte, Data, Marks, Word, is_defined};
use super::journal::Entry;
use super::machine::{Frame, Machine, Outcome};
use super::memory::Kind;
use super::promises::AliasMetadata;
use super::trace::{Encounter, Moment};
use super::{Result, Stop, arithmetic, undefined_if, unsupported};
use crate::ir::{Access, Details, Flags, Opcode, Value};

/// Intrinsics that only compute. Each is run as some fixed function of its operands, which is all that a pass may assume.
const PURE: [&str; 24] = [
    "abs",
    "bitreverse",
    "bswap",
    "ceil",
    "copysign",
    "cos",
    "ctlz",
    "ctpop",
    "cttz",
    "eh",
    "fabs",
    "floor",
    "fma",
    "fmuladd",
    "fshl",
    "fshr",
    "maxnum",
    "minnum",
    "pow",
    "scmp",
    "sin",
    "sqrt",
    "ucmp",
    "vector",
];

impl<'a> Machine<'a> {
    pub fn intrinsic(&mut self, frame: &Frame<'a>, call: &Call<'a>) -> Result<Outcome> {
        let shapes = self.program.shapes;
        let mut words = call.name.split('.').skip(1);
        let [family, member] = [(); 2].map(|()| words.next().unwrap_or_default());
        let scalar_bits = call.types.first().and_then(|ty| ty.int_bits()).filter(|&bits| bits <= 128);
        match (family, member, call.arguments.as_slice(), scalar_bits) {
            ("memcpy" | "memmove" | "memset", _, [_, _, _, _], _) if !["element", "pattern"].contains(&member) => {
                self.transfer(frame, call, family)?;
            }
            ("lifetime", edge, [size @ .., pointer], _) => {
                let size = size.first().map_or(u64::MAX, |size| Word::read(size).value as u64);
                self.mark_lifetime(pointer, size, edge == "start")?;
            }
            ("invariant", edge, [.., size, pointer], _) => {
                let mut target = self.target(pointer, 0, 1)?;
                let room = self.object(target.object)?.bytes.len() - target.offset;
                target.size = Word::read(size).value.min(room as u128) as usize;
                self.set_invariant(target, edge == "start" && self.role.is_recording())?;
            }
            ("assume", _, [condition], _) => {
                undefined_if(Word::read(condition).defined() != Some(1), "a false assumption")?;
                self.assume_bundles(frame, call)?;
            }
            ("coro", ..) => return self.coroutine_intrinsic(frame, call, member).map(Some),
            ("ptrmask", _, [pointer, mask], _) if call.types[0] == call.result && call.result.is_pointer() => {
                return masked(pointer, mask).map(Some);
            }
            ("experimental", "noalias", [_], _) => {
                let function = frame.body.function;
                if let Details::Metadata(list) = function.details(function.call_arguments(call.instruction)[0]) {
                    list.node().into_iter().for_each(|list| self.promises.declare_scopes(shapes.context, list));
                }
            }
            ("experimental", "guard", [condition, ..], _) => {
                undefined_if(!is_defined(condition), "a branch on undef or poison")?;
                if Word::read(condition).value == 0 {
                    return self.abandon(true);
                }
            }
            ("trap" | "ubsantrap", ..) => return self.abandon(false),
            ("stacksave", ..) => {
                return Ok(Some(Word::of(self.dynamic_allocas.len() as u128).data(shapes.lanes(call.result)?.bits)));
            }
            ("stackrestore", _, [saved], _) => {
                let kept = Word::read(saved).value.min(self.dynamic_allocas.len() as u128) as usize;
                for freed in self.dynamic_allocas.split_off(kept) {
                    let was_live = std::mem::take(&mut self.object(freed)?.live);
                    self.note_use(was_live.then_some(freed), Entry::Frees);
                }
            }
            ("dbg" | "donothing" | "sideeffect" | "pseudoprobe" | "prefetch" | "fake", ..) => {}
            ("localescape", ..) => {
                let function = frame.body.function;
                let is_in_entry = function.block_of(call.instruction) == Some(function.entry_block());
                undefined_if(!is_in_entry, "a call of llvm.localescape outside the entry block")?;
            }
            ("expect" | "launder" | "strip" | "ssa" | "threadlocal", _, [same, ..], _)
                if call.types[0] == call.result =>
            {
                return Ok(Some(same.clone()));
            }
            ("umin" | "umax" | "smin" | "smax", _, [left, right], Some(bits)) if call.types == [call.result; 2] => {
                return Ok(arithmetic::extremum(family, bits, left, right));
            }
            ("uadd" | "sadd" | "usub" | "ssub" | "umul" | "smul", "with", [left, right], Some(bits))
                if shapes.length(call.result)? == left.len() + 1 =>
            {
                let opcode = Opcode::from_keyword(&family[1..]).unwrap_or(Opcode::Add);
                let (left, right) = (Word::read(left), Word::read(right));
                let result = arithmetic::wrapping(opcode, Flags::empty(), bits, left, right);
                let wraps = arithmetic::overflows(opcode, family.starts_with('s'), bits, left, right);
                let flag = if left.undef | right.undef == 0 { Word::of(wraps.into()) } else { Word::UNDEF };
                return Ok(Some(
                    result.data(bits).into_iter().chain(Word { poison: result.poison, ..flag }.data(1)).collect(),
                ));
            }
            _ if PURE.contains(&family) || member == "sat" || ["umin", "umax", "smin", "smax"].contains(&family) => {
                return self.uninterpreted(call).map(Some);
            }
            _ => return unsupported(format!("@llvm.{family}")),
        }
        shapes.filled(call.result, Byte::ZERO).map(Some)
    }

    fn assume_bundles(&mut self, frame: &Frame<'a>, call: &Call<'a>) -> Result<()> {
        let (function, context) = (frame.body.function, self.program.context());
        let word = |operand: &Value| frame.get(*operand).map(Word::read);
        for (tag, operands) in function.bundles(call.instruction) {
            match (context.symbol_text(tag), operands) {
                ("separate_storage", [one, other]) => {
                    let (one, other) = (word(one)?.provenance.object(), word(other)?.provenance.object());
                    undefined_if(one.is_some() && one == other, "a false assumption of separate storage")?;
                }
                (tag @ ("nonnull" | "noundef" | "align" | "dereferenceable"), [subject, numbers @ ..])
                    if numbers.len() < 2 =>
                {
                    let number = numbers.first().map(word).transpose()?.map(|number| number.value as u64);
                    let mut data = Data::from_slice(frame.get(*subject)?);
                    self.enforce(&Guarantees::of_bundle(context, tag, number), function.ty(*subject), &mut data)?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Ends the run for good, as a trap does, or as a guard does, which lets the runtime look at memory.
    fn abandon(&mut self, reads_all: bool) -> Result<Outcome> {
        self.encounter(Encounter { reads_all, ..Encounter::new(Moment::Hang, Vec::new()) })?;
        Err(Stop::Abandoned)
    }

    /// Before LLVM 22 a marker could name only some bytes. The others then keep their contents.
    fn mark_lifetime(&mut self, pointer: &[Byte], size: u64, starts: bool) -> Result<()> {
        let Some(id) = Word::read(pointer).provenance.object() else { return Ok(()) };
        let object = self.object(id)?;
        if object.kind == Kind::Stack {
            let extent = object.extent();
            let start = extent.offset(Word::read(pointer).value, pointer.len() as u32 * 8).min(extent.size);
            let named = start as usize..start.saturating_add(size).min(extent.size) as usize;
            object.live = starts || (object.live && named.len() < object.bytes.len());
            object.bytes_mut()[named.clone()]
                .iter_mut()
                .for_each(|byte| *byte = Byte { marks: byte.marks & Marks::WRITTEN, ..Byte::UNDEF });
            self.promises.forget(id);
            self.note_use(Some(id), |id| Entry::Touches(id, named.clone(), Access::WRITE));
            self.note_change(id, named);
        }
        Ok(())
    }

    /// `memcpy`, `memmove` or `memset`.
    fn transfer(&mut self, frame: &Frame<'a>, call: &Call<'a>, family: &str) -> Result<()> {
        let [to, from, length, volatile] = [0, 1, 2, 3].map(|index| call.arguments[index].as_slice());
        let length = Word::read(length).defined().ok_or(Stop::Undefined("a copy of undef length"))?;
        if length == 0 {
            return Ok(());
        }
        let size = usize::try_from(length).unwrap_or(usize::MAX);
        let (claimant, is_volatile) = (frame.claimant(call.instruction), Word::read(volatile).value == 1);
        let mut end = |index: usize, pointer| {
            let alignment = call.contract.parameters[index].alignment.unwrap_or(1);
            self.target_as(frame, call.types[index], pointer, size, alignment).map(|end| Target { is_volatile, ..end })
        };
        let target = end(0, to)?;
        let source = if family == "memset" { None } else { Some(end(1, from)?) };
        self.spend(size as u64 / 16)?;
        let bytes: Data = match source {
            Some(source) => {
                let overlaps =
                    source.object == target.object && (1..size).contains(&source.offset.abs_diff(target.offset));
                undefined_if(overlaps && family == "memcpy", "a memcpy between overlapping ranges")?;
                self.read(source, claimant)?
            }
            None => smallvec![from.first().copied().unwrap_or_default(); size],
        };
        // A copy onto itself may be deleted, so it cannot be what frees its bytes of their types.
        let is_in_place = source.is_some_and(|source| (source.object, source.offset) == (target.object, target.offset));
        let kept_types = is_in_place.then(|| self.promises.types.clone());
        self.write(target, &bytes, claimant)?;
        if let Some(types) = kept_types {
            self.promises.types = types;
        }
        let ends = || source.map(|source| (source, Access::READ)).into_iter().chain([(target, Access::WRITE)]);
        let context = self.program.context();
        let fields =
            claimant.and_then(|(claims, _)| claims.field_tags).map_or(&[][..], |list| &context.node(list).operands);
        for field in fields.chunks_exact(3) {
            let (Some(start), Some(length), Some(tag)) = (field[0].int(), field[1].int(), field[2].node()) else {
                continue;
            };
            for (end, access) in ends() {
                let mut touch = end.touch(access);
                let within = |offset: i128| end.offset + offset.clamp(0, size as i128) as usize;
                touch.range = within(start)..within(start + length);
                self.keep_promises(&touch, Some((AliasMetadata::of_field(tag), frame.number)))?;
            }
        }
        if is_volatile {
            self.has_volatile_block |= ends().any(|(end, _)| self.objects[&end.object].kind == Kind::Stack);
            for (end, access) in ends() {
                self.announce_volatile("copy", end, Some(bytes.as_slice()).filter(|_| access == Access::WRITE))?;
                self.let_device_write(end, claimant)?;
            }
        }
        Ok(())
    }
}

/// `llvm.ptrmask`, which leaves the provenance and the bits above the mask as they are.
fn masked(pointer: &[Byte], mask: &[Byte]) -> Result<Data> {
    let mask: Data = mask.iter().copied().chain(std::iter::repeat(Byte::of(u8::MAX))).take(pointer.len()).collect();
    let mut result = arithmetic::binary(Opcode::And, Flags::empty(), pointer.len() as u32 * 8, pointer, &mask)?;
    result.iter_mut().zip(pointer).for_each(|(new, old)| new.provenance = old.provenance);
    Ok(result)
}
