//! The top-level items of the input, which the writer copies or prints again.

use super::{Global, Metadata, Span, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ItemKind {
    /// The layout, the triple and the name of the source file.
    Target,
    /// Comdats and module-level assembly, of which the IR keeps nothing but the text.
    Verbatim,
    /// A ThinLTO summary entry, which is not parsed.
    Summary,
    /// Old syntax that has no successor.
    Removed,
    UseListOrder,
    /// The type after `type`.
    Type(Type),
    /// A variable, an alias, a declaration, or the header of a definition.
    Global(Global),
    Group(u32),
    Node(Metadata),
    NamedNode(Metadata),
}

#[derive(Clone, Copy, Debug)]
pub struct Item {
    pub kind: ItemKind,
    pub span: Span,
    /// Where the text after the item's `=` starts, if it defines a name that way.
    pub definition: u32,
    /// It is in old syntax, and so is printed from the IR.
    pub upgraded: bool,
    /// It has a `blockaddress`, which an edit of a function may make stale.
    pub refers_to_others: bool,
}
