//! Brings planned values into the function, each once and after its operands.

use rustc_hash::FxHashMap;

use crate::facts::{Definition, Operation, Recipe, RecipeId, Recipes};
use crate::ir::{Block, Builder, Instruction, Opcode, Position, Symbol, Type, Value, ValueKind};
use crate::rewrite::plans::Planned;
use crate::rewrite::{Editor, Malformed};

pub struct Maker<'a> {
    recipes: &'a Recipes,
    /// The block that each group of edges was given, by their target and the group.
    pub edge_blocks: FxHashMap<(Block, Block), Block>,
    values: FxHashMap<RecipeId, Value>,
    /// What followed each instruction before anything was put there.
    followers: FxHashMap<Value, Value>,
}

impl<'a> Maker<'a> {
    pub fn new(recipes: &'a Recipes) -> Self {
        let (edge_blocks, values, followers) = Default::default();
        Maker { recipes, edge_blocks, values, followers }
    }

    pub fn made(&self, value: Definition) -> Option<Value> {
        match value {
            Definition::Existing(value) => Some(value),
            Definition::Planned(id) => self.values.get(&id).copied(),
            Definition::Undefined(_) | Definition::Phi(..) => None,
        }
    }

    fn recipe(&self, value: Definition) -> Result<(RecipeId, Recipe), Malformed> {
        let Definition::Planned(id) = value else {
            return Err(Malformed::new("it uses a value that only `promote` makes"));
        };
        Ok((id, self.recipes.get(id).or_lacks("a planned value")?.0))
    }

    /// The instruction before which things go, and the one whose line they take.
    pub fn place(&mut self, editor: &Editor, place: Definition) -> Result<(Value, Value), Malformed> {
        let function = &*editor.function;
        let found = match place {
            Definition::Existing(place) => Some((place, place)),
            _ => match self.recipe(place)?.1 {
                Recipe::After(anchor) => {
                    let next = match function.opcode(anchor) {
                        Opcode::Phi => {
                            function.block_of(anchor).and_then(|block| function.first_insertion_point(block))
                        }
                        _ => function.next_instruction(anchor),
                    };
                    next.map(|next| (*self.followers.entry(anchor).or_insert(next), anchor))
                }
                Recipe::OnEdge { to, group } => {
                    let block = self.edge_blocks.get(&(to, group)).or_lacks("a `split_edge` for an `on_edge`")?;
                    function.terminator(*block).map(|last| (last, last))
                }
                _ => None,
            },
        };
        found.filter(|&(place, _)| function.block_of(place).is_some()).or_lacks("a place")
    }

    /// A chain of recipes can be long, so it keeps a stack of its own.
    pub fn value(&mut self, editor: &mut Editor, wanted: Definition) -> Result<Value, Malformed> {
        let mut pending = vec![wanted];
        while let Some(&next) = pending.last() {
            if self.made(next).is_some() {
                pending.pop();
                continue;
            }
            let (id, recipe) = self.recipe(next)?;
            let needed = match &recipe {
                Recipe::Instruction { operands, .. } => &operands[..],
                Recipe::Named { value, .. } => std::slice::from_ref(value),
                _ => &[],
            };
            if let Some(&missing) = needed.iter().find(|&&operand| self.made(operand).is_none()) {
                pending.push(missing);
                continue;
            }
            let operands: Vec<_> = needed.iter().filter_map(|&operand| self.made(operand)).collect();
            let value = match recipe {
                Recipe::Constant(kind, ty, details) => editor.function.leaf_constant(kind, ty, details),
                Recipe::Instruction { place, operation, .. } => {
                    let (place, like) = self.place(editor, place)?;
                    build(&mut editor.at(Position::Before(place), like), operation, &operands)?
                }
                Recipe::Named { like, suffix, .. } => {
                    editor.function.name_after(operands[0], like, &[&suffix]);
                    operands[0]
                }
                Recipe::Table { contents, alignment } => {
                    let bytes = self.recipes.bytes(contents).or_lacks("the contents of a table")?;
                    editor.function.const_global(editor.context, editor.context.constant_table(&bytes, alignment))
                }
                Recipe::After(_) | Recipe::OnEdge { .. } | Recipe::Contents { .. } | Recipe::Zeros { .. } => {
                    return Err(Malformed::new("it uses a place or some contents as a value"));
                }
                Recipe::Mistake(message) => return Err(Malformed::new(message)),
            };
            self.values.insert(id, value);
        }
        self.made(wanted).or_lacks("a value")
    }
}

fn build(builder: &mut Builder, operation: Operation, operands: &[Value]) -> Result<Value, Malformed> {
    let leaf =
        |builder: &Builder, number| builder.context.leaf(builder.function.ty(operands[0]), number).or_lacks("a leaf");
    Ok(match operation {
        Operation::Slot { ty, .. } => builder.scratch_slot(ty),
        Operation::Load { ty, alignment } => builder.load(ty, operands[0], alignment),
        Operation::Store { alignment } => builder.store(operands[0], operands[1], alignment),
        Operation::Offset { bytes, flags } => builder.byte_offset(operands[0], bytes, flags),
        Operation::Index { stride, flags } => {
            let step = Instruction::new(Opcode::GetElementPtr, builder.function.ty(operands[0]), operands);
            builder.insert(Instruction { element_type: builder.context.array_type(stride, Type::I8), flags, ..step })
        }
        Operation::Plain(opcode, ty) => builder.insert(Instruction::new(opcode, ty, operands)),
        Operation::Compare(predicate) => builder.icmp(predicate, operands[0], operands[1]),
        Operation::ExtractLeaf(number) => {
            let leaf = leaf(builder, number)?;
            constant_member(builder, operands[0], &leaf.path, leaf.ty)
                .unwrap_or_else(|| builder.extract_value(operands[0], &leaf.path))
        }
        Operation::InsertLeaf(number) => builder.insert_value(operands[0], operands[1], &leaf(builder, number)?.path),
        Operation::Copy { original, index } => {
            let mut copy = builder.function.instruction(original);
            copy.operands[index] = operands[0];
            builder.origin = builder.function.origin(original);
            builder.location = builder.function.attachment(original, Symbol::DBG);
            builder.insert(copy)
        }
        Operation::Memcpy { size, alignment } => {
            let length = builder.function.const_int(Type::I64, size);
            builder.memcpy((operands[0], alignment), (operands[1], alignment), length, false)
        }
    })
}

fn constant_member(builder: &mut Builder, mut value: Value, path: &[u32], ty: Type) -> Option<Value> {
    let function = &mut *builder.function;
    for &index in path {
        value = match function.kind(value) {
            ValueKind::Aggregate => *function.operands(value).get(index as usize)?,
            ValueKind::Zero => return Some(function.const_zero(ty)),
            ValueKind::Undef => return Some(function.const_undef(ty)),
            ValueKind::Poison => return Some(function.const_poison(ty)),
            _ => return None,
        };
    }
    Some(value)
}
