//! Metadata nodes. A numbered node is decoded when it is first read, since most never are.

use std::sync::OnceLock;

use cranelift_entity::{EntityRef, entity_impl};
use rustc_hash::FxHashMap;

use super::{Context, ItemKind, Span, Symbol, Type};

/// A metadata node. Numbered nodes come first, in the order of the input; the others are printed inline.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Metadata(u32);
entity_impl!(Metadata, "metadata");

/// As in `!tbaa !4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attachment {
    pub kind: Symbol,
    pub node: Metadata,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum MetadataOperand {
    Null,
    Node(Metadata),
    /// The text between the quotes, with its escapes.
    String(String),
    /// As in `i32 7`; the value is sign-extended.
    Int(Type, i64),
    /// As in `line: 7`.
    Number(i128),
    /// Anything else, as it is printed: `DW_OP_deref`, `true`, `DIFlagA | DIFlagB`, `ptr @g`.
    Text(String),
}

impl MetadataOperand {
    pub fn node(&self) -> Option<Metadata> {
        match self {
            Self::Node(node) => Some(*node),
            _ => None,
        }
    }

    pub fn string(&self) -> Option<&str> {
        match self {
            Self::String(text) => Some(text),
            _ => None,
        }
    }

    /// The value of an integer constant or a bare number.
    pub fn int(&self) -> Option<i128> {
        match self {
            Self::Int(_, value) => Some((*value).into()),
            Self::Number(value) => Some(*value),
            _ => None,
        }
    }

    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Node {
    /// As in `DILocation`; empty for a tuple.
    pub kind: String,
    pub distinct: bool,
    pub operands: Vec<MetadataOperand>,
    /// The name of each operand; empty if they have none.
    pub fields: Vec<String>,
}

impl Node {
    pub fn field(&self, name: &str) -> Option<&MetadataOperand> {
        self.operands.get(self.fields.iter().position(|field| field == name)?)
    }

    /// The operands that are nodes.
    pub fn nodes(&self) -> impl Iterator<Item = Metadata> {
        self.operands.iter().filter_map(MetadataOperand::node)
    }
}

pub(crate) struct NumberedNode {
    pub number: u32,
    /// The text after `=`.
    pub span: Span,
    pub decoded: OnceLock<Box<Node>>,
}

#[derive(Default)]
pub(crate) struct MetadataTable {
    pub numbered: Vec<NumberedNode>,
    /// The nodes whose number is not their index in `numbered`.
    pub displaced: FxHashMap<u32, Metadata>,
    inline: boxcar::Vec<Node>,
    pub(super) empty_expression: OnceLock<Metadata>,
}

impl MetadataTable {
    /// The node that the input calls `!number`.
    pub fn find(&self, number: u32) -> Option<Metadata> {
        match self.numbered.get(number as usize) {
            Some(node) if node.number == number => Some(Metadata(number)),
            _ => self.displaced.get(&number).copied(),
        }
    }
}

impl Context {
    pub fn node(&self, id: Metadata) -> &Node {
        match self.metadata.numbered.get(id.index()) {
            Some(node) => node.decoded.get_or_init(|| Box::new((self.decode_node)(self, node.span))),
            None => &self.metadata.inline[id.index() - self.metadata.numbered.len()],
        }
    }

    /// Each list of nodes that the module names, with its name as it is spelled after `!`.
    pub fn named_lists(&self) -> impl Iterator<Item = (&[u8], Metadata)> {
        self.items.iter().filter_map(|item| {
            let ItemKind::NamedNode(list) = item.kind else { return None };
            let spelled = self.source.slice(item.span).split(|byte| b"= \t".contains(byte)).next()?;
            Some((spelled.get(1..)?, list))
        })
    }

    /// The nodes that the module lists under a name, such as `llvm.module.flags`.
    pub fn named_metadata(&self, name: &str) -> impl Iterator<Item = Metadata> {
        self.named_lists().filter(move |list| list.0 == name.as_bytes()).flat_map(|list| self.node(list.1).nodes())
    }

    /// The number that the input gives a node, unless it is written inline.
    pub fn node_number(&self, id: Metadata) -> Option<u32> {
        self.metadata.numbered.get(id.index()).map(|node| node.number)
    }

    /// Adds a node, which is printed wherever it is used. It cannot be `distinct`.
    pub fn add_node(&self, node: Node) -> Metadata {
        Metadata::new(self.metadata.numbered.len() + self.metadata.inline.push(node))
    }

    /// The node that a field of a node names, as in `scope: !4`.
    pub fn node_field(&self, id: Metadata, field: &str) -> Option<Metadata> {
        self.node(id).field(field)?.node()
    }
}
