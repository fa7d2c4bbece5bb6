//! How the ids of the IR are kept in the cells of a relation.

use super::{Name, RecipeId};
use crate::datalog::{Cell, MANY};
use crate::ir::{Block, Global, Metadata, Type, Value};

pub trait Encode {
    fn encode(self) -> Cell;
}

pub trait Decode: Sized {
    /// Fails on a lattice's `MANY`, and on a phi that is only planned where an existing value is wanted.
    fn decode(cell: Cell) -> Option<Self>;
}

macro_rules! ids {
    ($($id:ty),*) => {$(
        impl Encode for $id {
            #[inline(always)]
            fn encode(self) -> Cell {
                self.as_u32().into()
            }
        }

        impl Decode for $id {
            #[inline(always)]
            fn decode(cell: Cell) -> Option<Self> {
                u32::try_from(cell).ok().filter(|&number| number != u32::MAX).map(Self::from_u32)
            }
        }
    )*};
}
ids!(Value, Block, Type, Metadata, Global, Name);

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Encode for $number {
            #[inline(always)]
            fn encode(self) -> Cell {
                Cell::try_from(self).unwrap_or(Cell::MAX)
            }
        }

        impl Decode for $number {
            #[inline(always)]
            fn decode(cell: Cell) -> Option<Self> {
                Self::try_from(cell).ok().filter(|_| cell != MANY)
            }
        }
    )*};
}
numbers!(i64, u64, u32, usize);

/// A number that is 1 or 0.
impl Decode for bool {
    fn decode(cell: Cell) -> Option<Self> {
        matches!(cell, 0 | 1).then_some(cell == 1)
    }
}

/// What a `Value` column can hold: a value of the function, or one that a rewrite would make.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Definition {
    Existing(Value),
    /// The contents of an alloca before any write.
    Undefined(Value),
    /// The phi of an alloca in a block.
    Phi(Value, Block),
    /// Its number depends on the order of work, so nothing may be ordered by it.
    Planned(RecipeId),
}

/// The order of plan rows.
impl Ord for Definition {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.encode().cmp(&other.encode())
    }
}

impl PartialOrd for Definition {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl Encode for Definition {
    fn encode(self) -> Cell {
        match self {
            Definition::Existing(value) => value.encode(),
            Definition::Undefined(alloca) => 1 << 32 | alloca.encode(),
            Definition::Phi(alloca, block) => (2 + block.encode()) << 32 | alloca.encode(),
            Definition::Planned(recipe) => -1 << 32 | Cell::from(recipe.as_u32()),
        }
    }
}

impl Decode for Definition {
    #[inline(always)]
    fn decode(cell: Cell) -> Option<Self> {
        let value = Value::from_u32(cell as u32);
        Some(match cell >> 32 {
            0 => Definition::Existing(value),
            1 => Definition::Undefined(value),
            -1 => Definition::Planned(RecipeId::from_u32(cell as u32)),
            high => Definition::Phi(value, Block::decode(high - 2)?),
        })
    }
}

/// What a method of `Facts` returns for one row.
pub trait Row<const WIDTH: usize> {
    fn cells(self) -> [Cell; WIDTH];
}

impl<A: Encode> Row<1> for A {
    #[inline(always)]
    fn cells(self) -> [Cell; 1] {
        [self.encode()]
    }
}

impl<A: Encode, B: Encode> Row<2> for (A, B) {
    #[inline(always)]
    fn cells(self) -> [Cell; 2] {
        [self.0.encode(), self.1.encode()]
    }
}

impl<A: Encode, B: Encode, C: Encode> Row<3> for (A, B, C) {
    #[inline(always)]
    fn cells(self) -> [Cell; 3] {
        [self.0.encode(), self.1.encode(), self.2.encode()]
    }
}
