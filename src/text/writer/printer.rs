//! Prints types, values, attributes and metadata from the IR.

use super::names::{BlockNumbers, Names, put_number};
use crate::ir::{Attachment, AttributeSet, AttributeValue, Context, Details, Flags, Function, Global, Metadata};
use crate::ir::{MetadataOperand, Node, Opcode, Symbol, Type, TypeKind, Value, ValueKind, Values};
use crate::text::{floats, spelling};

pub struct Printer<'a> {
    pub context: &'a Context,
    pub values: &'a Values,
    /// The function that `values` belongs to, unless they are all constants.
    pub function: Option<&'a Function>,
    pub names: Names,
    /// Without these, `blockaddress` is printed as in the input.
    pub block_numbers: Option<&'a BlockNumbers<'a>>,
    pub text: Vec<u8>,
}

impl<'a> Printer<'a> {
    pub fn new(context: &'a Context, values: &'a Values) -> Self {
        Self { context, values, function: None, names: Names::default(), block_numbers: None, text: Vec::new() }
    }

    pub fn within(context: &'a Context, function: &'a Function, names: Names) -> Self {
        Self { function: Some(function), names, ..Self::new(context, function) }
    }

    #[inline]
    pub fn put(&mut self, text: &str) -> &mut Self {
        self.text.extend_from_slice(text.as_bytes());
        self
    }

    pub fn symbol(&mut self, symbol: Symbol) -> &mut Self {
        self.strings(self.context.symbol_text(symbol))
    }

    /// Prints text that may hold strings.
    pub fn strings(&mut self, text: &str) -> &mut Self {
        self.put(&spelling::ascii(text))
    }

    pub fn put_if(&mut self, condition: bool, text: &str) -> &mut Self {
        if condition { self.put(text) } else { self }
    }

    pub fn number(&mut self, number: impl itoa::Integer) -> &mut Self {
        put_number(&mut self.text, number);
        self
    }

    /// Prints items with commas between them.
    pub fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut print: impl FnMut(&mut Self, T) -> &mut Self,
    ) -> &mut Self {
        for (index, item) in items.into_iter().enumerate() {
            print(self.put_if(index > 0, ", "), item);
        }
        self
    }

    /// Ends a list of parameters or arguments.
    pub fn close_list(&mut self, count: usize, variadic: bool) -> &mut Self {
        self.put_if(variadic && count > 0, ", ").put_if(variadic, "...").put(")")
    }

    fn braces<T: Copy>(
        &mut self,
        members: &[T],
        packed: bool,
        print: impl FnMut(&mut Self, T) -> &mut Self,
    ) -> &mut Self {
        let spaced = !members.is_empty();
        self.put_if(packed, "<").put("{").put_if(spaced, " ").list(members.iter().copied(), print);
        self.put_if(spaced, " ").put("}").put_if(packed, ">")
    }

    pub fn ty(&mut self, ty: Type) -> &mut Self {
        let context = self.context;
        if let Some(name) = context.type_name(ty) {
            return self.put("%").put(name);
        }
        match context.type_kind(ty) {
            TypeKind::Void => self.put("void"),
            TypeKind::Opaque => self.put("opaque"),
            TypeKind::Special(keyword) => self.put(keyword),
            TypeKind::Int(bits) => self.put("i").number(bits),
            TypeKind::Float(kind) => self.put(kind.keyword()),
            TypeKind::Pointer(0) => self.put("ptr"),
            TypeKind::Pointer(space) => self.put("ptr addrspace(").number(space).put(")"),
            TypeKind::Array { length, element } => self.put("[").number(length).put(" x ").ty(element).put("]"),
            TypeKind::Vector { length, element, scalable } => {
                self.put("<").put_if(scalable, "vscale x ").number(length).put(" x ").ty(element).put(">")
            }
            TypeKind::Struct { fields, packed } => self.braces(fields, packed, Self::ty),
            TypeKind::Function { result, parameters, variadic } => self
                .ty(result)
                .put(" (")
                .list(parameters.iter().copied(), Self::ty)
                .close_list(parameters.len(), variadic),
            TypeKind::Target { name, types, integers } => {
                self.put("target(").strings(name).put_if(!types.is_empty(), ", ").list(types.iter().copied(), Self::ty);
                self.put_if(!integers.is_empty(), ", ").list(integers.iter().copied(), Self::number).put(")")
            }
        }
    }

    pub fn typed(&mut self, value: Value) -> &mut Self {
        self.ty(self.values.ty(value)).put(" ").value(value)
    }

    pub fn typed_list(&mut self, values: &[Value]) -> &mut Self {
        self.list(values.iter().copied(), Self::typed)
    }

    pub fn global(&mut self, global: Global) -> &mut Self {
        let name = &self.context.global(global).name;
        self.put("@").put(name)
    }

    pub fn value(&mut self, value: Value) -> &mut Self {
        let (context, values) = (self.context, self.values);
        let (ty, operands) = (values.ty(value), values.operands(value));
        match (values.kind(value), values.details(value)) {
            (ValueKind::Argument | ValueKind::Instruction, _) => {
                self.text.push(b'%');
                self.names.put_value(&mut self.text, values.name(value), value);
                self
            }
            (ValueKind::Int, &Details::Int(number)) if ty == Type::I1 => {
                self.put(if number == 0 { "false" } else { "true" })
            }
            (ValueKind::Int, &Details::Int(number)) => self.number(number),
            (ValueKind::Int, Details::WideInt(number)) => self.put(&number.to_string()),
            (ValueKind::Float, _) => {
                let literal =
                    ty.float_kind().zip(values.as_float_bits(value)).map(|(kind, bits)| floats::print(kind, bits));
                self.put(&literal.unwrap_or_default())
            }
            (ValueKind::Zero, _) if ty.is_pointer() => self.put("null"),
            (ValueKind::Zero, _) => self.put(if ty == Type::TOKEN { "none" } else { "zeroinitializer" }),
            (ValueKind::Undef, _) => self.put("undef"),
            (ValueKind::Aggregate, _) => match context.type_kind(ty) {
                TypeKind::Struct { packed, .. } => self.braces(operands, packed, Self::typed),
                TypeKind::Vector { .. } => self.put("<").typed_list(operands).put(">"),
                _ => self.put("[").typed_list(operands).put("]"),
            },
            (ValueKind::Splat, _) => self.put("splat (").typed_list(operands).put(")"),
            (ValueKind::Expression, _) => self.expression(value),
            (ValueKind::Metadata, Details::Metadata(operand)) => self.metadata_operand(operand, true),
            (ValueKind::Metadata, details) => self.wrapped(operands, *details != Details::None),
            (_, &Details::Global(global)) => self.global(global),
            (_, Details::Bytes(bytes)) => self.put("c\"").put(&spelling::escape(bytes)).put("\""),
            (_, &Details::BlockAddress(function, label)) => {
                let label = context.symbol_text(label);
                self.put("blockaddress(").global(function).put(", %");
                match self.block_numbers.and_then(|numbers| numbers.get(function, label)) {
                    Some(number) => self.number(number).put(")"),
                    None => self.put(label).put(")"),
                }
            }
            (_, &Details::Text(text)) => match operands {
                [] => self.put(context.symbol_text(text)),
                &[global] => self.put(context.symbol_text(text)).put(" ").value(global),
                _ => self.put(context.symbol_text(text)).put(" (").typed_list(operands).put(")"),
            },
            _ => self.put("poison"),
        }
    }

    /// Values within metadata, where one that was removed counts as poison.
    pub fn wrapped(&mut self, operands: &[Value], is_list: bool) -> &mut Self {
        self.put_if(is_list, "!DIArgList(").list(operands, |printer, &value| {
            let is_removed = printer.function.is_some_and(|body| body.is_removed(value));
            if is_removed { printer.ty(printer.values.ty(value)).put(" poison") } else { printer.typed(value) }
        });
        self.put_if(is_list, ")")
    }

    /// The flags and the predicate, each after a space.
    pub fn modifiers(&mut self, value: Value) -> &mut Self {
        let mut flags = self.values.flags(value);
        for (flag, keyword) in Flags::KEYWORDS {
            if flags.is_empty() {
                break;
            } else if flags.contains(flag) {
                self.put(" ").put(keyword);
                flags -= flag;
            }
        }
        match self.values.predicate(value) {
            Some(predicate) => self.put(" ").put(predicate.keyword()),
            None => self,
        }
    }

    fn expression(&mut self, value: Value) -> &mut Self {
        let (opcode, values) = (self.values.opcode(value), self.values);
        self.put(opcode.keyword()).modifiers(value);
        if let &Details::Text(range) = values.details(value) {
            self.put(" ").symbol(range);
        }
        self.put(" (");
        if opcode == Opcode::GetElementPtr {
            self.ty(values.element_type(value)).put(", ");
        }
        self.typed_list(values.operands(value));
        if opcode.is_cast() {
            self.put(" to ").ty(values.ty(value));
        }
        self.put(")")
    }

    /// Each attribute after a space.
    pub fn attributes(&mut self, set: AttributeSet) -> &mut Self {
        for attribute in self.context.attributes(set).written() {
            self.put(" ").strings(&attribute.name);
            match &attribute.value {
                AttributeValue::None => continue,
                AttributeValue::Int(number) if matches!(&*attribute.name, "align" | "cc") => {
                    self.put(" ").number(*number)
                }
                AttributeValue::Int(number) => self.put("(").number(*number).put(")"),
                AttributeValue::Type(ty) => self.put("(").ty(*ty).put(")"),
                AttributeValue::Arguments(text) => self.put("(").put(text).put(")"),
                AttributeValue::String(text) => self.put("=").strings(text),
                AttributeValue::Group(number) => self.put("#").number(*number),
            };
        }
        self
    }

    pub fn attachments(&mut self, attachments: &[Attachment], separator: &str) -> &mut Self {
        for attachment in attachments {
            let kind = spelling::metadata_name(self.context.symbol_text(attachment.kind));
            self.put(separator).put("!").put(&kind).put(" ").metadata(attachment.node);
        }
        self
    }

    pub fn metadata(&mut self, id: Metadata) -> &mut Self {
        match self.context.node_number(id) {
            Some(number) => self.put("!").number(number),
            None => self.node(self.context.node(id)),
        }
    }

    pub fn node(&mut self, node: &Node) -> &mut Self {
        let is_tuple = node.kind.is_empty();
        self.put_if(node.distinct, "distinct ").put("!").put(&node.kind).put(if is_tuple { "{" } else { "(" });
        self.list(node.operands.iter().enumerate(), |printer, (index, operand)| {
            if let Some(field) = node.fields.get(index) {
                printer.put(field).put_if(!field.is_empty(), ": ");
            }
            printer.metadata_operand(operand, is_tuple)
        });
        self.put(if is_tuple { "}" } else { ")" })
    }

    fn metadata_operand(&mut self, operand: &MetadataOperand, in_tuple: bool) -> &mut Self {
        match operand {
            MetadataOperand::Null => self.put("null"),
            MetadataOperand::Node(node) => self.metadata(*node),
            MetadataOperand::String(text) => self.put_if(in_tuple, "!").put("\"").strings(text).put("\""),
            MetadataOperand::Int(Type::I1, number) => self.put(if *number == 0 { "i1 false" } else { "i1 true" }),
            MetadataOperand::Int(ty, number) => self.ty(*ty).put(" ").number(*number),
            MetadataOperand::Number(number) => self.number(*number),
            MetadataOperand::Text(text) => self.strings(text),
        }
    }
}
