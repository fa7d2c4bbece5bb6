//! Prints top-level items from the IR.

use super::printer::Printer;
use crate::ir::{Function, GlobalData, GlobalKind, ItemKind, Opcode, TypeKind};

impl Printer<'_> {
    /// Prints an item from after its `=`, or all of it if it does not start with a name.
    pub fn item(&mut self, kind: ItemKind, body: Option<&Function>) -> &mut Self {
        let context = self.context;
        match kind {
            ItemKind::Type(ty) if context.type_kind(ty) == TypeKind::Opaque => self.put(" type opaque"),
            ItemKind::Type(ty) => self.put(" type ").ty(ty),
            ItemKind::Global(global) if context.global(global).kind == GlobalKind::Function => {
                self.header(context.global(global), body)
            }
            ItemKind::Global(global) => self.variable(context.global(global)),
            ItemKind::Group(number) => self
                .put("attributes #")
                .number(number)
                .put(" = {")
                .attributes(context.attribute_groups[&number])
                .put(" }"),
            ItemKind::Node(node) | ItemKind::NamedNode(node) => self.put(" ").node(context.node(node)),
            ItemKind::Target | ItemKind::Verbatim | ItemKind::Summary | ItemKind::Removed | ItemKind::UseListOrder => {
                self
            }
        }
    }

    fn variable(&mut self, global: &GlobalData) -> &mut Self {
        let keyword = match global.kind {
            GlobalKind::Alias => " alias ",
            GlobalKind::IFunc => " ifunc ",
            _ if global.constant => " constant ",
            _ => " global ",
        };
        self.attributes(global.head).put(keyword).ty(global.value_type);
        match global.initializer {
            Some(value) if global.kind == GlobalKind::Variable => self.put(" ").value(value),
            // LLVM takes no type before an expression here.
            Some(target) if self.values.opcode(target) != Opcode::None => self.put(", ").value(target),
            Some(target) => self.put(", ").typed(target),
            None => self,
        };
        for &clause in &global.clauses {
            self.put(",").attributes(clause);
        }
        self.attachments(&global.attachments, ", ").attributes(global.signature.function)
    }

    /// A declaration, or with `body` what comes before the brace of a definition.
    pub fn header(&mut self, global: &GlobalData, body: Option<&Function>) -> &mut Self {
        let TypeKind::Function { result, parameters, variadic } = self.context.type_kind(global.value_type) else {
            return self;
        };
        match body {
            Some(_) => self.put("define"),
            None => self.put("declare").attachments(&global.attachments, " "),
        };
        self.attributes(global.signature.result).put(" ").ty(result).put(" @").put(&global.name).put("(");
        self.list(parameters.iter().enumerate(), |printer, (index, &ty)| {
            printer.ty(ty).attributes(global.signature.parameter(index));
            if let Some((body, argument)) = body.map(|body| (body, body.arguments()[index])) {
                printer.put(" %");
                printer.names.put_value(&mut printer.text, body.name(argument), argument);
            }
            printer
        });
        self.close_list(parameters.len(), variadic).attributes(global.signature.function);
        for &(keyword, value) in &global.function_data {
            self.put(" ").symbol(keyword).put(" ").typed(value);
        }
        self.attachments(if body.is_some() { &global.attachments } else { &[] }, " ")
    }
}
