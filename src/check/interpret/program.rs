//! A module, made ready to run: its globals as objects, and each function's constants and contracts.

use std::hash::BuildHasher;
use std::sync::{Arc, OnceLock};

use cranelift_entity::EntityRef;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::carriers::Carriers;
use super::contract::{Contract, Guarantees};
use super::data::{Byte, Data, ObjectId, Provenance, Word, bytes_for, hexadecimal, trimmed};
use super::linker::Linker;
use super::memory::{Extent, Kind, Object, base_address, checked_size};
use super::operate::{Operation, Surroundings};
use super::promises::AliasMetadata;
use super::restrictions::Restrictions;
use super::shape::Shapes;
use super::tags::types_are_apart;
use super::{Result, unsupported};
use crate::ir::{
    Context, Details, Function, Global, GlobalData, GlobalKind, Linkage, Metadata, Module, Name, Opcode, Type,
    TypeKind, Value, ValueKind, Values,
};

/// The size of a variable that is declared without one.
const UNKNOWN_SIZE: u64 = 256;

pub struct Program<'a> {
    module: &'a Module,
    /// The module that this one is compared with.
    counterpart: &'a Module,
    is_after: bool,
    linker: OnceLock<Linker>,
    /// What runs in place of one of the module's functions.
    replacement: Option<&'a Function>,
    pub(super) shapes: Shapes<'a>,
    /// The object of each global. Those of one name have the same in both modules.
    objects: Vec<ObjectId>,
    globals: FxHashMap<ObjectId, (Global, OnceLock<Option<Object>>)>,
    /// Every global's object, in both modules, is below this.
    pub(super) first_free: u32,
    bodies: Vec<OnceLock<Prepared>>,
}

#[derive(Clone, Copy)]
pub struct Body<'a> {
    pub function: &'a Function,
    pub prepared: &'a Prepared,
}

/// What is worked out once for each function that runs.
pub struct Prepared {
    pub contract: Contract,
    pub restrictions: Restrictions,
    /// By value id. Constants that cannot be evaluated have none.
    constants: Vec<Option<Data>>,
    /// The same with null for each `extern_weak` symbol, if the function names any.
    constants_without_weak: Option<Vec<Option<Data>>>,
    pub calls: FxHashMap<Value, (Contract, Restrictions)>,
    /// What metadata says of the results of loads and casts.
    pub results: FxHashMap<Value, Guarantees>,
    pub claims: FxHashMap<Value, AliasMetadata>,
    pub allocas: FxHashMap<Value, Slot>,
    pub carriers: Carriers,
}

/// An alloca.
pub struct Slot {
    pub name: Arc<str>,
    /// It is dead until a lifetime marker starts it.
    pub starts_dead: bool,
    /// It does not become part of a coroutine's frame.
    pub is_outside_frame: bool,
}

impl Prepared {
    pub fn constants(&self, lacks_weak_symbols: bool) -> &[Option<Data>] {
        self.constants_without_weak.as_ref().filter(|_| lacks_weak_symbols).unwrap_or(&self.constants)
    }
}

/// Constants are evaluated before any run.
struct NoRun;

impl Surroundings for NoRun {
    fn choose(&mut self) -> u8 {
        0
    }

    fn extent(&mut self, _: Provenance) -> Option<Extent> {
        None
    }
}

impl<'a> Program<'a> {
    /// Fails with the reason if the modules cannot be run side by side.
    pub fn pair(before: &'a Module, after: &'a Module) -> std::result::Result<[Self; 2], &'static str> {
        let count = before.context.globals().len();
        let first_free = 1 + count + after.context.globals().len();
        if first_free > Provenance::OBJECTS as usize / 2 {
            return Err("there are too many globals");
        }
        let prepare = |module: &'a Module, counterpart, is_after| {
            let layout = module.context.data_layout.as_ref().ok_or("the data layout is unknown")?;
            let object = |(own, data): (Global, &GlobalData)| {
                ObjectId(1 + before.context.find_global(&data.name).map_or(count + own.index(), Global::index) as u32)
            };
            let objects: Vec<_> = module.context.globals().map(object).collect();
            let (big_endian, pointer_bits) = (layout.big_endian, layout.pointer_bits(0));
            Ok::<_, &str>(Self {
                module,
                counterpart,
                is_after,
                linker: OnceLock::new(),
                replacement: None,
                shapes: Shapes {
                    context: &module.context,
                    big_endian,
                    pointer_bits,
                    has_non_integral_space: layout.has_non_integral_space(),
                },
                globals: objects
                    .iter()
                    .enumerate()
                    .map(|(own, &id)| (id, (Global::new(own), OnceLock::new())))
                    .collect(),
                objects,
                first_free: first_free as u32,
                bodies: module.functions.iter().map(|_| OnceLock::new()).collect(),
            })
        };
        Ok([prepare(before, after, false)?, prepare(after, before, true)?])
    }

    pub fn replace(&mut self, function: &'a Function) {
        self.replacement = Some(function);
        // Both programs are of one module, so the ids of globals that only AFTER has are free for its new tables.
        let (context, spare) = (self.context(), 1 + self.objects.len() as u32..self.first_free);
        let tables = function.all_values().filter_map(|value| function.as_global(value));
        for (table, id) in tables.filter(|&global| context.global(global).bytes.is_some()).zip(spare) {
            self.globals.insert(ObjectId(id), (table, OnceLock::new()));
        }
    }

    pub fn function(&self, index: usize) -> &'a Function {
        let own = &self.module.functions[index];
        self.replacement.filter(|replacement| replacement.global == own.global).unwrap_or(own)
    }

    pub(super) fn context(&self) -> &'a Context {
        &self.module.context
    }

    pub(super) fn linker(&self) -> &Linker {
        self.linker.get_or_init(|| Linker::new(self.module, self.counterpart))
    }

    /// The body that a call of `callee` runs, unless the linker has chosen another.
    pub(super) fn linked_body(&self, callee: &GlobalData, is_relinked: bool) -> Option<usize> {
        callee.body.filter(|_| !self.linker().replaces_function(self.context(), callee, is_relinked))
    }

    /// How the initial value of a variable of BEFORE fails to be refined by the one in this program, if it does.
    pub fn changed_initializer(&self, before: &Self, variable: Global) -> Option<String> {
        let object = before.object_of(variable)?;
        let (old, new) = (before.image(object).ok()?, self.image(object).ok()?);
        if old.bytes.len() != new.bytes.len() {
            return Some(format!("it has {} bytes in BEFORE, but {} in AFTER", old.bytes.len(), new.bytes.len()));
        }
        let offset = old.bytes.iter().zip(new.bytes.iter()).position(|(old, new)| !new.refines(old))?;
        let [was, is] = [old, new].map(|object| hexadecimal(object.bytes[offset..].iter().take(8), " "));
        Some(format!("from byte {offset} it starts as {was} in BEFORE, but as {is} in AFTER"))
    }

    /// Whether a function takes the arguments of another program's, and gives such a result.
    pub fn has_the_signature_of(&self, own: usize, other: &Self, theirs: usize) -> bool {
        let lengths = |program: &Self, index: usize| {
            let function = program.function(index);
            let arguments = function.arguments().iter().map(|&argument| function.ty(argument));
            let types = arguments.chain([program.result_type(function)]);
            types.map(|ty| program.shapes.length(ty).ok()).collect::<Vec<_>>()
        };
        lengths(self, own) == lengths(other, theirs)
    }

    pub(super) fn result_type(&self, function: &Function) -> Type {
        match self.context().type_kind(self.context().global(function.global).value_type) {
            TypeKind::Function { result, .. } => result,
            _ => Type::VOID,
        }
    }

    pub(super) fn object_of(&self, global: Global) -> Option<ObjectId> {
        let of_table = || self.globals.iter().find(|(_, entry)| entry.0 == global).map(|(&id, _)| id);
        self.objects.get(global.index()).copied().or_else(of_table)
    }

    pub(super) fn global_at(&self, object: ObjectId) -> Option<Global> {
        self.globals.get(&object).map(|entry| entry.0)
    }

    /// A global as the module initialises it.
    pub(super) fn image(&self, object: ObjectId) -> Result<&Object> {
        let image = self
            .globals
            .get(&object)
            .map(|(global, image)| image.get_or_init(|| self.initialize(*global, object).ok()));
        image.and_then(Option::as_ref).map_or_else(|| unsupported("a huge global, or one with an odd initializer"), Ok)
    }

    fn initialize(&self, global: Global, object: ObjectId) -> Result<Object> {
        let (context, data) = (self.context(), self.context().global(global));
        let size = context.alloc_size(data.value_type).filter(|&size| size > 0 || data.initializer.is_some());
        let size = if data.kind == GlobalKind::Variable { size.unwrap_or(UNKNOWN_SIZE) } else { 0 };
        let mut bytes = vec![Byte::ZERO; checked_size(size.into())?];
        let values = &context.initializers;
        if let Some(initializer) = data.initializer.filter(|&value| size > 0 && values.kind(value) != ValueKind::Zero) {
            let image = self.shapes.encode(data.value_type, self.constant(values, initializer, false)?)?;
            bytes[..image.len()].copy_from_slice(&image);
        }
        bytes.iter_mut().zip(data.bytes.iter().flatten()).for_each(|(byte, &value)| *byte = Byte::of(value));
        let natural = || context.preferred_alignment(data.value_type);
        let alignment = data.alignment.or_else(natural).unwrap_or(1);
        let base = base_address(object.0, self.shapes.pointer_bits);
        let object = Object::new(format!("@{}", data.name).into(), Kind::Public, base, alignment, bytes);
        Ok(Object { read_only: data.constant, ..object })
    }

    fn constant(&self, values: &Values, value: Value, lacks_weak: bool) -> Result<Data> {
        let (shapes, ty) = (self.shapes, values.ty(value));
        let operands = || values.operands(value).iter().map(|&operand| self.constant(values, operand, lacks_weak));
        match values.kind(value) {
            ValueKind::Int => {
                let bits = shapes.lanes(ty)?.bits;
                if let Some(number) = values.as_int(value).filter(|_| bits <= 128) {
                    return Ok(Word::of(number as u128).data(bits));
                }
                let mut bytes = values.as_big_int(value).unwrap_or_default().to_signed_bytes_le();
                bytes.resize(bytes_for(bits), if bytes.last().is_some_and(|top| *top >= 128) { u8::MAX } else { 0 });
                Ok(trimmed(bytes.into_iter().map(Byte::of).collect(), bits))
            }
            ValueKind::Float => {
                shapes.build(ty, |_, bits| Word::of(values.as_float_bits(value).unwrap_or(0)).data(bits))
            }
            ValueKind::Zero | ValueKind::Metadata => shapes.filled(ty, Byte::ZERO),
            ValueKind::Undef => shapes.filled(ty, Byte::UNDEF),
            ValueKind::Poison => shapes.filled(ty, Byte::POISON),
            ValueKind::Bytes => Ok(values.as_bytes(value).unwrap_or_default().iter().copied().map(Byte::of).collect()),
            ValueKind::Aggregate => Ok(operands().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect()),
            ValueKind::Splat => {
                let lane = self.constant(values, values.operands(value)[0], lacks_weak)?;
                shapes.build(ty, |_, _| lane.clone())
            }
            ValueKind::Global => self.address(values, value, lacks_weak),
            ValueKind::BlockAddress => match *values.details(value) {
                // A number is not the same in both modules.
                Details::BlockAddress(_, label) if self.context().symbol_text(label).parse::<u32>().is_err() => {
                    Ok(Word::of(block_address(self.context().symbol_text(label))).data(shapes.lanes(ty)?.bits))
                }
                _ => unsupported("the address of a block without a name"),
            },
            ValueKind::Expression => {
                let operands = operands().collect::<Result<Vec<_>>>()?;
                let operands: Vec<_> = operands.iter().map(Data::as_slice).collect();
                Operation { shapes, values, value, operands: &operands }.evaluate(&mut NoRun)
            }
            _ => unsupported("an unusual constant"),
        }
    }

    fn address(&self, values: &Values, value: Value, lacks_weak: bool) -> Result<Data> {
        let (context, initializers) = (self.context(), &self.context().initializers);
        let bits = self.shapes.lanes(values.ty(value))?.bits;
        let mut global = values.as_global(value);
        // Bounded, since aliases may form a cycle.
        for _ in 0..8 {
            match global.map(|global| (self.object_of(global), context.global(global))) {
                Some((_, data)) if data.kind == GlobalKind::Alias => {
                    global = data.initializer.and_then(|target| initializers.as_global(target));
                }
                Some((_, data)) if lacks_weak && data.linkage == Linkage::ExternWeak => {
                    return Ok(Word::of(0).data(bits));
                }
                Some((Some(object), _)) => {
                    return Ok(Word::pointer(object, base_address(object.0, self.shapes.pointer_bits)).data(bits));
                }
                _ => break,
            }
        }
        unsupported("an alias of an expression")
    }

    pub(super) fn body(&self, index: usize) -> Body<'_> {
        let function = self.function(index);
        Body { function, prepared: self.bodies[index].get_or_init(|| self.prepare(function)) }
    }

    fn prepare(&self, function: &Function) -> Prepared {
        let (context, global) = (self.context(), self.context().global(function.global));
        let constants = |lacks_weak| {
            let constant = |value| function.is_constant(value).then(|| self.constant(function, value, lacks_weak).ok());
            function.all_values().map(|value| constant(value).flatten()).collect()
        };
        let mut named = function.all_values().filter_map(|value| function.as_global(value));
        let names_weak = named.any(|global| context.global(global).linkage == Linkage::ExternWeak);
        let contract = Contract::new(context, &[&global.signature], function.arguments().len());
        let earlier = self.earlier_calls(&global.name);
        let mut body = Prepared {
            restrictions: self.restrictions(&contract, &global.name, &[]),
            contract,
            constants: constants(false),
            constants_without_weak: names_weak.then(|| constants(true)),
            calls: FxHashMap::default(),
            results: FxHashMap::default(),
            claims: FxHashMap::default(),
            allocas: FxHashMap::default(),
            carriers: Carriers::of(self.shapes, function),
        };
        let is_start = |&call: &Value| {
            function
                .called_global(call)
                .is_some_and(|callee| context.global(callee).name.starts_with("llvm.lifetime.start"))
        };
        let starts = function.all_instructions().filter(is_start);
        let started: FxHashSet<_> = starts.filter_map(|call| function.call_arguments(call).last()).collect();
        for instruction in function.all_instructions() {
            body.claims.extend(AliasMetadata::of(context, function, instruction).map(|claims| (instruction, claims)));
            if let Some(contract) = Contract::of_call(context, function, instruction) {
                let callee = function.called_global(instruction).map_or("", |callee| &context.global(callee).name);
                let restrictions = self.restrictions(&contract, callee, earlier.get(callee).map_or(&[], Vec::as_slice));
                body.calls.insert(instruction, (contract, restrictions));
            } else if matches!(function.opcode(instruction), Opcode::Load | Opcode::IntToPtr) {
                body.results
                    .extend(Guarantees::of_metadata(context, function, instruction).map(|each| (instruction, each)));
            } else if function.opcode(instruction) == Opcode::Alloca {
                let mut kinds = function.attachments(instruction).iter().map(|each| context.symbol_text(each.kind));
                let slot = Slot {
                    name: spell(function, instruction).into(),
                    starts_dead: started.contains(&instruction),
                    is_outside_frame: kinds.any(|kind| kind == "coro.outside.frame"),
                };
                body.allocas.insert(instruction, slot);
            }
        }
        body
    }

    /// In AFTER, what BEFORE's function of this name promises at its calls, by the name of the callee. Only the calls
    /// that may run a body are listed.
    fn earlier_calls(&self, caller: &str) -> FxHashMap<&'a str, Vec<Restrictions>> {
        let (context, mut calls) = (&self.counterpart.context, FxHashMap::<_, Vec<_>>::default());
        let body = context.find_global(caller).and_then(|caller| context.global(caller).body);
        let Some(function) = body.filter(|_| self.is_after).map(|body| &self.counterpart.functions[body]) else {
            return calls;
        };
        for call in function.all_instructions() {
            let callee = function.called_global(call).map(|callee| context.global(callee));
            if callee.is_none_or(|callee| callee.body.is_some())
                && let Some(contract) = Contract::of_call(context, function, call)
            {
                let promised = calls.entry(callee.map_or("", |callee| &callee.name)).or_default();
                promised.extend(Some(Restrictions::of(&contract)).filter(|new| !promised.contains(new)));
            }
        }
        calls
    }

    /// What a run of `callee` is held to. In AFTER that leaves out what BEFORE says of it, there or at `earlier` calls.
    fn restrictions(&self, contract: &Contract, callee: &str, earlier: &[Restrictions]) -> Restrictions {
        let own = Restrictions::of(contract);
        if !self.is_after {
            return own.for_before();
        }
        let context = &self.counterpart.context;
        let signature = context.find_global(callee).map(|callee| &context.global(callee).signature);
        let declared = Restrictions::of(&Contract::new(context, signature.as_slice(), contract.parameters.len()));
        Restrictions { are_added: true, ..earlier.iter().chain([&declared]).fold(own, Restrictions::beyond) }
    }

    /// Whether the module lets `errno` be accessed with a type tag.
    pub(super) fn may_tag_errno(&self, tag: Metadata) -> bool {
        let mut listed = self.context().named_metadata("llvm.errno.tbaa").peekable();
        listed.peek().is_none() || listed.any(|listed| !types_are_apart(self.context(), listed, tag))
    }
}

/// The name of an argument or an instruction.
pub fn spell(function: &Function, value: Value) -> String {
    match function.name(value) {
        Name::Text(text) => format!("%{text}"),
        Name::Number(number) => format!("%{number}"),
        Name::None => "an unnamed value".to_owned(),
    }
}

/// It goes by the label, so that both modules agree on it.
pub fn block_address(label: &str) -> u128 {
    (FxBuildHasher.hash_one(label.trim_matches('"')) as u32 | 1).into()
}
