//! A module, made ready to run: its globals as objects, and each function's constants and contracts.

use std::hash::BuildHasher;
use std::sync::{Arc, OnceLock};

use cranelift_entity::EntityRef;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::contract::{Contract, Guarantees};
use super::data::{Byte, Data, ObjectId, Provenance, Word, bytes_for, trimmed};
use super::memory::{Extent, Kind, Object, base_address, checked_size};
use super::operate::{Operation, Surroundings};
use super::promises::AliasMetadata;
use super::shape::Shapes;
use super::{Result, unsupported};
use crate::ir::{
    Access, Context, Details, Function, Global, GlobalKind, Module, Name, Opcode, Type, TypeKind, Value, ValueKind,
    Values,
};

/// The size of a variable that is declared without one.
const UNKNOWN_SIZE: u64 = 256;

pub struct Program<'a> {
    module: &'a Module,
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
    /// By value id. Constants that cannot be evaluated have none.
    pub constants: Vec<Option<Data>>,
    pub calls: FxHashMap<Value, Contract>,
    pub loads: FxHashMap<Value, Guarantees>,
    pub claims: FxHashMap<Value, AliasMetadata>,
    /// Each alloca's name, and whether it is dead until a lifetime marker starts it.
    pub allocas: FxHashMap<Value, (Arc<str>, bool)>,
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
        let prepare = |module: &'a Module| {
            let layout = module.context.data_layout.as_ref().ok_or("the data layout is unknown")?;
            let object = |(own, data): (Global, &crate::ir::GlobalData)| {
                ObjectId(1 + before.context.find_global(&data.name).map_or(count + own.index(), Global::index) as u32)
            };
            let objects: Vec<_> = module.context.globals().map(object).collect();
            let (big_endian, pointer_bits) = (layout.big_endian, layout.pointer_bits(0));
            Ok::<_, &str>(Self {
                module,
                replacement: None,
                shapes: Shapes { context: &module.context, big_endian, pointer_bits },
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
        Ok([prepare(before)?, prepare(after)?])
    }

    pub fn replace(&mut self, function: &'a Function) {
        self.replacement = Some(function);
    }

    pub(super) fn function(&self, index: usize) -> &'a Function {
        let own = &self.module.functions[index];
        self.replacement.filter(|replacement| replacement.global == own.global).unwrap_or(own)
    }

    pub(super) fn context(&self) -> &'a Context {
        &self.module.context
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
        self.objects.get(global.index()).copied()
    }

    pub(super) fn global_at(&self, object: ObjectId) -> Option<Global> {
        self.globals.get(&object).map(|entry| entry.0)
    }

    /// A global as the module initialises it.
    pub(super) fn image(&self, object: ObjectId) -> Result<&Object> {
        let image =
            self.globals.get(&object).map(|(global, image)| image.get_or_init(|| self.initialize(*global).ok()));
        image.and_then(Option::as_ref).map_or_else(|| unsupported("a huge global, or one with an odd initializer"), Ok)
    }

    fn initialize(&self, global: Global) -> Result<Object> {
        let (context, data) = (self.context(), self.context().global(global));
        let size = context.alloc_size(data.value_type).filter(|&size| size > 0 || data.initializer.is_some());
        let size = if data.kind == GlobalKind::Variable { size.unwrap_or(UNKNOWN_SIZE) } else { 0 };
        let mut bytes = vec![Byte::ZERO; checked_size(size.into())?];
        let values = &context.initializers;
        if let Some(initializer) = data.initializer.filter(|&value| size > 0 && values.kind(value) != ValueKind::Zero) {
            let image = self.shapes.encode(data.value_type, &self.constant(values, initializer)?)?;
            bytes[..image.len()].copy_from_slice(&image);
        }
        let natural = || context.preferred_alignment(data.value_type);
        let alignment = data.alignment.or_else(natural).unwrap_or(1);
        let base = base_address(self.objects[global.index()].0, self.shapes.pointer_bits);
        let object = Object::new(format!("@{}", data.name).into(), Kind::Public, base, alignment, bytes);
        Ok(Object { read_only: data.constant, ..object })
    }

    fn constant(&self, values: &Values, value: Value) -> Result<Data> {
        let (shapes, ty) = (self.shapes, values.ty(value));
        let operands = || values.operands(value).iter().map(|&operand| self.constant(values, operand));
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
                let lane = self.constant(values, values.operands(value)[0])?;
                shapes.build(ty, |_, _| lane.clone())
            }
            ValueKind::Global => self.address(values, value),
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

    fn address(&self, values: &Values, value: Value) -> Result<Data> {
        let (context, initializers) = (self.context(), &self.context().initializers);
        let bits = self.shapes.lanes(values.ty(value))?.bits;
        let mut global = values.as_global(value);
        // Bounded, since aliases may form a cycle.
        for _ in 0..8 {
            match global.map(|global| (self.object_of(global), context.global(global))) {
                Some((_, data)) if data.kind == GlobalKind::Alias => {
                    global = data.initializer.and_then(|target| initializers.as_global(target));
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
        let context = self.context();
        let constant = |value| function.is_constant(value).then(|| self.constant(function, value).ok()).flatten();
        let mut body = Prepared {
            contract: Contract::new(context, &[&context.global(function.global).signature], function.arguments().len()),
            constants: function.all_values().map(constant).collect(),
            calls: FxHashMap::default(),
            loads: FxHashMap::default(),
            claims: FxHashMap::default(),
            allocas: FxHashMap::default(),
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
            if let Some(contract) = self.contract(function, instruction) {
                body.calls.insert(instruction, contract);
            } else if function.opcode(instruction) == Opcode::Load {
                body.loads.extend(Guarantees::of_load(context, function, instruction).map(|each| (instruction, each)));
            } else if function.opcode(instruction) == Opcode::Alloca {
                body.allocas.insert(instruction, (spell(function, instruction).into(), started.contains(&instruction)));
            }
        }
        body
    }

    fn contract(&self, function: &Function, call: Value) -> Option<Contract> {
        let context = self.context();
        let mut signatures = vec![&function.call(call)?.signature];
        signatures.extend(function.called_global(call).map(|callee| &context.global(callee).signature));
        let mut contract = Contract::new(context, &signatures, function.call_arguments(call).len());
        if function.bundles(call).any(|(tag, _)| context.symbol_text(tag) == "deopt") {
            contract.memory.other |= Access::READ;
            contract.memory.argument |= Access::READ;
        }
        Some(contract)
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
