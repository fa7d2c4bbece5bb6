//! Debug records, and the metadata that rewriting them needs.

use super::{Context, Metadata, MetadataOperand, Node, Value, Values};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DebugKind {
    Declare,
    Value,
    Assign,
    Label,
    DeclareValue,
}

impl DebugKind {
    const ALL: [Self; 5] = [Self::Declare, Self::Value, Self::Assign, Self::Label, Self::DeclareValue];

    /// What follows `#dbg_` or `llvm.dbg.`.
    pub fn keyword(self) -> &'static str {
        ["declare", "value", "assign", "label", "declare_value"][self as usize]
    }

    pub fn from_keyword(keyword: &[u8]) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.keyword().as_bytes() == keyword)
    }
}

/// How a record's location or address is written, and so how many operands it takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LocationForm {
    /// One operand.
    Single,
    /// A `!DIArgList` of any number of operands.
    List,
    /// No operand: a node, usually `!{}`, stands for a value that is gone.
    Node(Metadata),
}

/// A `#dbg_*` record or a call of `llvm.dbg.*`. Its location in the program is its `!dbg` attachment.
///
/// The instruction's operands are those of `location` and then, for an assignment, that of `address`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DebugRecord {
    pub kind: DebugKind,
    /// A label has `Node(variable)` here.
    pub location: LocationForm,
    /// The `DILocalVariable` or `DILabel`.
    pub variable: Metadata,
    pub expression: Option<Metadata>,
    pub assign_id: Option<Metadata>,
    pub address: Option<LocationForm>,
    pub address_expression: Option<Metadata>,
}

impl DebugRecord {
    /// A declare or value record of one operand.
    pub fn new(kind: DebugKind, variable: Metadata, expression: Metadata) -> Self {
        let (location, expression) = (LocationForm::Single, Some(expression));
        Self { kind, location, variable, expression, assign_id: None, address: None, address_expression: None }
    }
}

impl Values {
    /// The address at which `record` says that its variable lives, by a declaration or by a value that is loaded.
    pub fn variable_address(&self, context: &Context, record: Value) -> Option<Value> {
        let details = self.debug_record(record).filter(|details| details.location == LocationForm::Single)?;
        let loads = |expression| context.node(expression).operands.iter().any(|it| it.text() == Some("DW_OP_deref"));
        let is_address = match details.kind {
            DebugKind::Declare => true,
            DebugKind::Value => details.expression.is_some_and(loads),
            _ => false,
        };
        self.operands(record).first().copied().filter(|_| is_address)
    }
}

/// One operation of a `DIExpression`, such as `DW_OP_LLVM_fragment, 0, 32`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExpressionOperation {
    /// Empty if the input gave the operation as a number.
    pub name: String,
    pub arguments: Vec<MetadataOperand>,
}

impl ExpressionOperation {
    pub fn new(name: &str, arguments: &[u64]) -> Self {
        let arguments = arguments.iter().map(|&number| MetadataOperand::Number(number.into())).collect();
        Self { name: name.to_owned(), arguments }
    }

    pub fn argument(&self, index: usize) -> Option<u64> {
        self.arguments.get(index)?.int()?.try_into().ok()
    }
}

/// Longer chains of typedefs and qualifiers are taken for cycles.
const MAX_TYPE_CHAIN: usize = 256;

impl Context {
    pub fn expression_operations(&self, expression: Metadata) -> Vec<ExpressionOperation> {
        let mut operations: Vec<ExpressionOperation> = Vec::new();
        for operand in &self.node(expression).operands {
            match (operand.text().filter(|text| text.starts_with("DW_OP_")), operations.last_mut()) {
                (Some(name), _) => operations.push(ExpressionOperation::new(name, &[])),
                (None, Some(last)) => last.arguments.push(operand.clone()),
                (None, None) => {
                    operations.push(ExpressionOperation { name: String::new(), arguments: vec![operand.clone()] });
                }
            }
        }
        operations
    }

    pub fn add_expression(&self, operations: &[ExpressionOperation]) -> Metadata {
        let mut operands = Vec::new();
        for operation in operations {
            operands.extend((!operation.name.is_empty()).then(|| MetadataOperand::Text(operation.name.clone())));
            operands.extend_from_slice(&operation.arguments);
        }
        let add = || self.add_node(Node { kind: "DIExpression".to_owned(), operands, ..Node::default() });
        if operations.is_empty() { *self.metadata.empty_expression.get_or_init(add) } else { add() }
    }

    /// A new `DILocation` at line 0, with the scope and `inlinedAt` of `location`.
    pub fn line_zero_location(&self, location: Metadata) -> Metadata {
        let mut node = Node { kind: "DILocation".to_owned(), ..Node::default() };
        let kept = ["scope", "inlinedAt"].map(|name| (name, self.node(location).field(name).cloned()));
        for (name, operand) in [("line", Some(MetadataOperand::Number(0)))].into_iter().chain(kept) {
            node.fields.extend(operand.is_some().then(|| name.to_owned()));
            node.operands.extend(operand);
        }
        self.add_node(node)
    }

    /// The size in bits of a `DILocalVariable`, through typedefs and qualifiers.
    pub fn variable_bits(&self, variable: Metadata) -> Option<u64> {
        let base = |&ty: &Metadata| self.node_field(ty, "baseType").filter(|_| self.node(ty).kind == "DIDerivedType");
        let mut chain = std::iter::successors(self.node_field(variable, "type"), base).take(MAX_TYPE_CHAIN);
        chain.find_map(|ty| self.node(ty).field("size")?.int()?.try_into().ok().filter(|&bits| bits != 0))
    }
}
