//! The general edits, through which a pass that is only rules changes a function.

mod apply;
mod create;
mod read;

pub use read::read_edits;

use crate::datalog::Relation;

/// What the rows of a relation do. A step applies its edits in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum EditKind {
    SplitEdge,
    MoveBefore,
    Create,
    SetOperand,
    Replace,
    Erase,
    CopyMetadata,
    DropMetadata,
    DropFlag,
    DropAttribute,
}

impl EditKind {
    /// Each with its word in `#[edit(...)]`, and the types of its first columns.
    pub const ALL: [(EditKind, &str, &[&str]); 10] = [
        (EditKind::SplitEdge, "split_edge", &["Block", "Block", "Block"]),
        (EditKind::MoveBefore, "move_before", &["Value", "Value"]),
        (EditKind::Create, "create", &["Value"]),
        (EditKind::SetOperand, "set_operand", &["Value", "Int", "Value"]),
        (EditKind::Replace, "replace", &["Value", "Value"]),
        (EditKind::Erase, "erase", &["Value"]),
        (EditKind::CopyMetadata, "copy_metadata", &["Value", "Value", "Name"]),
        (EditKind::DropMetadata, "drop_metadata", &["Value", "Name"]),
        (EditKind::DropFlag, "drop_flag", &["Value", "Name"]),
        (EditKind::DropAttribute, "drop_attribute", &["Value", "Name"]),
    ];

    pub fn of(relation: &Relation) -> Option<EditKind> {
        let word = relation.header.marks.text("edit")?;
        EditKind::ALL.iter().find(|kind| kind.1 == word).map(|kind| kind.0)
    }

    pub fn columns(self) -> &'static [&'static str] {
        EditKind::ALL[self as usize].2
    }
}
