//! The builtins of `rules/inputs/edits.dl`: values that rules plan, and that only an edit brings into the function.
//!
//! Nothing is checked here that the verifier checks after the edit, so that a mistake is an error and no missing row.

use std::cell::RefCell;

use cranelift_entity::{EntityRef, entity_impl};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::{SmallVec, smallvec};

use super::{Definition, Facts, Name};
use crate::ir::{Block, Details, Flags, Function, Opcode, Predicate, Type, Value, ValueKind, is_alignment};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RecipeId(u32);
entity_impl!(RecipeId);

/// How to make a value, or to find a place.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Recipe {
    Constant(ValueKind, Type, Details),
    After(Value),
    /// The end of the block that is made for a group of the edges into a block.
    OnEdge {
        to: Block,
        group: Block,
    },
    Instruction {
        place: Definition,
        operation: Operation,
        operands: SmallVec<[Definition; 3]>,
    },
    Named {
        value: Definition,
        like: Value,
        suffix: String,
    },
    /// Contents, as the earlier ones with `count` times these bytes from `offset` on.
    Contents {
        earlier: Definition,
        offset: usize,
        bytes: Vec<u8>,
        count: usize,
    },
    Zeros {
        size: usize,
    },
    Table {
        contents: Definition,
        alignment: u64,
    },
    /// The rule asked for something that does not exist.
    Mistake(String),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Operation {
    /// The owner only tells slots apart.
    Slot {
        ty: Type,
        owner: Definition,
    },
    Load {
        ty: Type,
        alignment: u64,
    },
    Store {
        alignment: u64,
    },
    Offset {
        bytes: i64,
        flags: Flags,
    },
    Index {
        stride: u64,
        flags: Flags,
    },
    /// An instruction that its opcode and its type describe.
    Plain(Opcode, Type),
    Compare(Predicate),
    ExtractLeaf(u64),
    InsertLeaf(u64),
    Copy {
        original: Value,
        index: usize,
    },
    Memcpy {
        size: i64,
        alignment: u64,
    },
}

impl Operation {
    pub fn opcode(self, function: &Function) -> Opcode {
        match self {
            Operation::Slot { .. } => Opcode::Alloca,
            Operation::Load { .. } => Opcode::Load,
            Operation::Store { .. } => Opcode::Store,
            Operation::Offset { .. } | Operation::Index { .. } => Opcode::GetElementPtr,
            Operation::Plain(opcode, _) => opcode,
            Operation::Compare(_) => Opcode::ICmp,
            Operation::ExtractLeaf(_) => Opcode::ExtractValue,
            Operation::InsertLeaf(_) => Opcode::InsertValue,
            Operation::Copy { original, .. } => function.opcode(original),
            Operation::Memcpy { .. } => Opcode::Call,
        }
    }
}

/// The recipes of one round, each with the type of its value. Equal recipes are one value.
#[derive(Clone, Default)]
pub struct Recipes(RefCell<IndexMap<Recipe, Type, FxBuildHasher>>);

impl Recipes {
    pub fn get(&self, id: RecipeId) -> Option<(Recipe, Type)> {
        self.0.borrow().get_index(id.index()).map(|(recipe, &ty)| (recipe.clone(), ty))
    }

    /// The bytes of planned contents.
    pub fn bytes(&self, mut contents: Definition) -> Option<Vec<u8>> {
        let mut writes = Vec::new();
        let mut all = loop {
            let Definition::Planned(id) = contents else { return None };
            match self.get(id)?.0 {
                Recipe::Zeros { size } => break vec![0; size],
                Recipe::Contents { earlier, offset, bytes, count } => {
                    writes.push((offset, bytes, count));
                    contents = earlier;
                }
                _ => return None,
            }
        };
        for (offset, bytes, count) in writes.into_iter().rev() {
            all.get_mut(offset..offset + count * bytes.len())?.copy_from_slice(&bytes.repeat(count));
        }
        Some(all)
    }

    /// Where a planned instruction will stand.
    pub fn place(&self, mut value: Definition) -> Option<Definition> {
        loop {
            let Definition::Planned(id) = value else { return None };
            match self.get(id)?.0 {
                Recipe::Instruction { place, .. } => return Some(place),
                Recipe::Named { value: inner, .. } => value = inner,
                _ => return None,
            }
        }
    }
}

type Made = Option<Definition>;

const LARGEST_TABLE: usize = 1 << 24;

impl Facts<'_> {
    fn plan(&self, recipe: Recipe, ty: Type) -> Made {
        Some(Definition::Planned(RecipeId::new(self.recipes.0.borrow_mut().insert_full(recipe, ty).0)))
    }

    pub(super) fn planned_type(&self, id: RecipeId) -> Option<Type> {
        self.recipes.0.borrow().get_index(id.index()).map(|(_, &ty)| ty)
    }

    fn mistake(&self, message: String) -> Made {
        self.plan(Recipe::Mistake(message), Type::VOID)
    }

    /// A constant that the function has already is that value, so that rules can compare the two.
    fn constant(&self, kind: ValueKind, ty: Type, details: Details) -> Made {
        let known = self.function.find_leaf_constant(kind, ty, details.clone());
        known.map(Definition::Existing).or_else(|| self.plan(Recipe::Constant(kind, ty, details), ty))
    }

    fn operation(&self, place: Definition, operation: Operation, operands: &[Definition], ty: Type) -> Made {
        match operation {
            Operation::Load { alignment, .. }
            | Operation::Store { alignment }
            | Operation::Memcpy { alignment, .. }
                if !is_alignment(alignment) =>
            {
                self.mistake(format!("{alignment} is no alignment"))
            }
            _ => self.plan(Recipe::Instruction { place, operation, operands: operands.into() }, ty),
        }
    }

    /// Goes on with what `name` stands for, if it is the word for a `what`.
    fn spelled<T>(&self, name: Name, what: &str, find: fn(&str) -> Option<T>, then: impl FnOnce(T) -> Made) -> Made {
        let word = self.names.text(name);
        find(&word).map_or_else(|| self.mistake(format!("\"{word}\" is no {what}")), then)
    }

    fn with_address_flag(&self, flag: Name, then: impl FnOnce(Flags) -> Made) -> Made {
        let find = |word: &str| match word {
            "" => Some(Flags::empty()),
            "inbounds" | "nuw" | "nusw" => Flags::from_keyword(word),
            _ => None,
        };
        self.spelled(flag, "flag of an address", find, then)
    }

    pub(super) fn integer_constant(&self, ty: Type, number: i64) -> Made {
        let Some(bits) = ty.int_bits() else { return self.mistake("an integer needs an integer type".to_owned()) };
        let unused = 64 - bits.min(64);
        self.constant(ValueKind::Int, ty, Details::Int(number << unused >> unused))
    }

    pub(super) fn zero_constant(&self, ty: Type) -> Made {
        match ty {
            _ if ty.is_int() => self.integer_constant(ty, 0),
            _ if ty.is_float() => self.constant(ValueKind::Float, ty, Details::Int(0)),
            _ => self.constant(ValueKind::Zero, ty, Details::None),
        }
    }

    pub(super) fn undef_constant(&self, ty: Type) -> Made {
        self.constant(ValueKind::Undef, ty, Details::None)
    }

    pub(super) fn poison_constant(&self, ty: Type) -> Made {
        self.constant(ValueKind::Poison, ty, Details::None)
    }

    pub(super) fn zero_bytes(&self, size: usize) -> Made {
        (size <= LARGEST_TABLE)
            .then(|| self.plan(Recipe::Zeros { size }, self.context.array_type(size as u64, Type::I8)))?
    }

    pub(super) fn with_bytes(&self, earlier: Definition, offset: usize, constant: Value, count: usize) -> Made {
        let (ty, size) = (self.type_of(earlier)?, self.context.store_size(self.function.ty(constant))?);
        let end = (count as u64).checked_mul(size)?.checked_add(offset as u64)?;
        let mut bytes =
            (size <= LARGEST_TABLE as u64 && end <= self.context.store_size(ty)?).then(|| vec![0; size as usize])?;
        self.context.write_constant(self.function, constant, &mut bytes)?;
        self.plan(Recipe::Contents { earlier, offset, bytes, count }, ty)
    }

    pub(super) fn new_table(&self, contents: Definition, alignment: u64) -> Made {
        match is_alignment(alignment) {
            true => self.plan(Recipe::Table { contents, alignment }, Type::pointer(0)),
            false => self.mistake(format!("{alignment} is no alignment")),
        }
    }

    pub(super) fn after(&self, inst: Value) -> Made {
        self.plan(Recipe::After(inst), Type::VOID)
    }

    pub(super) fn on_edge(&self, to: Block, group: Block) -> Made {
        self.plan(Recipe::OnEdge { to, group }, Type::VOID)
    }

    pub(super) fn named_after(&self, value: Definition, like: Value, suffix: Name) -> Made {
        self.plan(Recipe::Named { value, like, suffix: self.names.text(suffix).into_owned() }, self.type_of(value)?)
    }

    pub(super) fn new_slot(&self, place: Definition, ty: Type, owner: Definition) -> Made {
        let space = self.context.data_layout.as_ref().map_or(0, |layout| layout.alloca_address_space);
        self.operation(place, Operation::Slot { ty, owner }, &[], Type::pointer(space))
    }

    pub(super) fn new_load(&self, place: Definition, ty: Type, address: Definition, alignment: u64) -> Made {
        self.operation(place, Operation::Load { ty, alignment }, &[address], ty)
    }

    pub(super) fn new_store(&self, place: Definition, address: Definition, value: Definition, alignment: u64) -> Made {
        self.operation(place, Operation::Store { alignment }, &[value, address], Type::VOID)
    }

    pub(super) fn new_offset(&self, place: Definition, base: Definition, bytes: i64, flag: Name) -> Made {
        let ty = self.type_of(base)?;
        self.with_address_flag(flag, |flags| self.operation(place, Operation::Offset { bytes, flags }, &[base], ty))
    }

    pub(super) fn new_index(
        &self,
        place: Definition,
        base: Definition,
        index: Definition,
        stride: u64,
        flag: Name,
    ) -> Made {
        let (ty, operands) = (self.type_of(base)?, [base, index]);
        self.with_address_flag(flag, |flags| self.operation(place, Operation::Index { stride, flags }, &operands, ty))
    }

    pub(super) fn new_cast(&self, place: Definition, opcode: Name, value: Definition, ty: Type) -> Made {
        let find = |word: &str| Opcode::from_keyword(word).filter(|opcode| opcode.is_cast());
        self.spelled(opcode, "cast", find, |opcode| self.operation(place, Operation::Plain(opcode, ty), &[value], ty))
    }

    pub(super) fn new_binary(&self, place: Definition, opcode: Name, left: Definition, right: Definition) -> Made {
        let (ty, find) = (self.type_of(left)?, |word: &str| Opcode::from_keyword(word).filter(|it| it.is_binary()));
        self.spelled(opcode, "binary operation", find, |opcode| {
            self.operation(place, Operation::Plain(opcode, ty), &[left, right], ty)
        })
    }

    pub(super) fn new_compare(&self, place: Definition, predicate: Name, left: Definition, right: Definition) -> Made {
        let ty = self.context.with_lanes_of(self.type_of(left)?, Type::I1);
        self.spelled(predicate, "predicate", Predicate::from_keyword, |predicate| {
            self.operation(place, Operation::Compare(predicate), &[left, right], ty)
        })
    }

    pub(super) fn new_select(
        &self,
        place: Definition,
        condition: Definition,
        first: Definition,
        second: Definition,
    ) -> Made {
        let ty = self.type_of(first)?;
        self.operation(place, Operation::Plain(Opcode::Select, ty), &[condition, first, second], ty)
    }

    pub(super) fn new_freeze(&self, place: Definition, value: Definition) -> Made {
        let ty = self.type_of(value)?;
        self.operation(place, Operation::Plain(Opcode::Freeze, ty), &[value], ty)
    }

    pub(super) fn new_extract(&self, place: Definition, aggregate: Definition, leaf: u64) -> Made {
        let ty = self.context.leaf(self.type_of(aggregate)?, leaf)?.ty;
        self.operation(place, Operation::ExtractLeaf(leaf), &[aggregate], ty)
    }

    pub(super) fn new_insert(&self, place: Definition, aggregate: Definition, leaf: u64, value: Definition) -> Made {
        self.operation(place, Operation::InsertLeaf(leaf), &[aggregate, value], self.type_of(aggregate)?)
    }

    pub(super) fn new_copy(&self, place: Definition, original: Value, index: usize, operand: Definition) -> Made {
        let (opcode, operands) = (self.function.opcode(original), self.function.operands(original));
        if !self.function.is_instruction(original) || opcode.is_terminator() || index >= operands.len() {
            return self.mistake(format!("there is no operand {index} of an instruction that can be copied"));
        }
        let operands = smallvec![operand];
        let recipe = Recipe::Instruction { place, operation: Operation::Copy { original, index }, operands };
        self.plan(recipe, self.function.ty(original))
    }

    pub(super) fn new_memcpy(
        &self,
        place: Definition,
        to: Definition,
        from: Definition,
        size: i64,
        alignment: u64,
    ) -> Made {
        self.operation(place, Operation::Memcpy { size, alignment }, &[to, from], Type::VOID)
    }
}
