//! The scalars and vectors that a struct or an array is made of, numbered in the order of memory.

use rustc_hash::FxHashMap;

use super::{Context, Type, TypeKind};

pub struct Leaf {
    /// The indices that lead to it.
    pub path: Vec<u32>,
    pub offset: u64,
    pub ty: Type,
}

impl Context {
    /// Adds up `count` over the leaves of `ty`, and its empty structs.
    pub fn sum_over_leaves(&self, ty: Type, count: &dyn Fn(Type) -> u64) -> u64 {
        self.sum_once(ty, count, &mut FxHashMap::default())
    }

    /// A struct may hold another many times, so each is counted once and remembered.
    fn sum_once(&self, ty: Type, count: &dyn Fn(Type) -> u64, known: &mut FxHashMap<Type, u64>) -> u64 {
        if let Some(&sum) = known.get(&ty) {
            return sum;
        }
        let sum = match self.type_kind(ty) {
            TypeKind::Array { length, element } => length.saturating_mul(self.sum_once(element, count, known)),
            TypeKind::Struct { fields: fields @ [_, ..], .. } => {
                fields.iter().fold(0, |sum: u64, &field| sum.saturating_add(self.sum_once(field, count, known)))
            }
            _ => return count(ty),
        };
        known.insert(ty, sum);
        sum
    }

    pub fn leaf(&self, ty: Type, mut number: u64) -> Option<Leaf> {
        let (mut leaf, mut known) = (Leaf { path: Vec::new(), offset: 0, ty }, FxHashMap::default());
        let is_leaf = |ty| u64::from(!matches!(self.type_kind(ty), TypeKind::Struct { .. }));
        loop {
            let (index, offset, member) = match self.type_kind(leaf.ty) {
                TypeKind::Array { length, element } => {
                    let each = self.sum_once(element, &is_leaf, &mut known);
                    let index = number.checked_div(each).filter(|&index| index < length)?;
                    number %= each;
                    (index.try_into().ok()?, index.checked_mul(self.alloc_size(element)?)?, element)
                }
                TypeKind::Struct { fields, .. } => {
                    let index = fields.iter().position(|&field| {
                        let rest = number.checked_sub(self.sum_once(field, &is_leaf, &mut known));
                        rest.inspect(|&rest| number = rest).is_none()
                    })?;
                    (index as u32, self.field_offsets(leaf.ty)?[index], fields[index])
                }
                _ => return (number == 0).then_some(leaf),
            };
            leaf.path.push(index);
            (leaf.offset, leaf.ty) = (leaf.offset.checked_add(offset)?, member);
        }
    }
}
