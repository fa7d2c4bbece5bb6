//! Visits the names that an item declares and mentions, and makes the copies that `#[each]` asks for.

use super::problem::Problem;
use super::syntax::*;

type Visitor<'a> = &'a mut dyn FnMut(Namespace, &mut String);

impl Item {
    /// Shows `visit` the item's own name, and then each name of another item in it.
    pub fn each_name(&mut self, visit: Visitor) {
        let namespace = self.namespace();
        let header = self.header_mut();
        visit(namespace, &mut header.name.text);
        header.marks.each_name(visit);
        let columns = |columns: &mut [Column], visit: Visitor| {
            columns.iter_mut().for_each(|column| visit(Namespace::Type, &mut column.sort.text));
        };
        match self {
            Item::Type { same_as, .. } => same_as.iter_mut().for_each(|other| visit(Namespace::Type, &mut other.text)),
            Item::Constant { .. } => {}
            Item::Builtin { parameters, result, .. } => {
                columns(parameters, visit);
                visit(Namespace::Type, &mut result.text);
            }
            Item::Relation { columns: own, .. } => columns(own, visit),
            Item::Rule(rule) => {
                rule.head.each_name(visit);
                rule.body.iter_mut().for_each(|condition| condition.kind.each_name(visit));
            }
            Item::Pass { steps, .. } => {
                steps.iter_mut().flatten().for_each(|it| visit(Namespace::Relation, &mut it.text))
            }
            Item::Rewrite { triggers, .. } => {
                triggers.iter_mut().for_each(|it| visit(Namespace::Relation, &mut it.text))
            }
            Item::Former { now, .. } => {
                let namespace = if namespace == Namespace::FormerRule { Namespace::Rule } else { Namespace::Relation };
                now.iter_mut().for_each(|now| visit(namespace, &mut now.text));
            }
        }
    }

    /// The item itself, or for `#[each(graph, a, b)]` a copy in whose names `a_` stands for `graph_`, and one for `b_`.
    pub(super) fn copies(mut self) -> Result<Vec<Item>, Problem> {
        let marks = &mut self.header_mut().marks.0;
        let Some(place) = marks.iter().position(|mark| mark.name.text == "each") else { return Ok(vec![self]) };
        let mark = marks.remove(place);
        let [placeholder, words @ ..] = &mark.arguments[..] else {
            return Err(Problem::new(mark.name.span, "`each` needs a word, and those that take its place"));
        };
        let prefix = format!("{}_", placeholder.text);
        let copy = |word: &Word| {
            let mut item = self.clone();
            item.each_name(&mut |_, name| {
                if let Some(rest) = name.strip_prefix(&prefix) {
                    *name = format!("{}_{rest}", word.text);
                }
            });
            item
        };
        Ok(words.iter().map(copy).collect())
    }
}

impl Marks {
    fn each_name(&mut self, visit: Visitor) {
        for mark in &mut self.0 {
            for (place, argument) in mark.arguments.iter_mut().enumerate() {
                match (mark.name.text.as_str(), place) {
                    ("rule", 0) => visit(Namespace::Rule, &mut argument.text),
                    ("verdict" | "fallback" | "listed_by", 0) | ("reads" | "help" | "detail", _) => {
                        visit(Namespace::Relation, &mut argument.text)
                    }
                    ("verdict", _) => visit(Namespace::Pass, &mut argument.text),
                    _ => {}
                }
            }
        }
    }
}

impl Atom {
    fn each_name(&mut self, visit: Visitor) {
        visit(Namespace::Relation, &mut self.relation.text);
        self.arguments.iter_mut().for_each(|argument| argument.each_name(visit));
    }
}

impl ConditionKind {
    fn each_name(&mut self, visit: Visitor) {
        match self {
            ConditionKind::Holds(atom) | ConditionKind::Absent(atom) => atom.each_name(visit),
            ConditionKind::If(value) | ConditionKind::Let(_, value) => value.each_name(visit),
            ConditionKind::Range(_, low, high) => [low, high].into_iter().for_each(|bound| bound.each_name(visit)),
            ConditionKind::List(_, rows) => rows.iter_mut().flatten().for_each(|cell| cell.each_name(visit)),
            ConditionKind::Aggregate { arguments, over, .. } => {
                arguments.iter_mut().for_each(|argument| argument.each_name(visit));
                over.each_name(visit);
            }
        }
    }
}

impl Expression {
    fn each_name(&mut self, visit: Visitor) {
        match &mut self.kind {
            ExpressionKind::Word(name) if name.starts_with(char::is_uppercase) => visit(Namespace::Constant, name),
            ExpressionKind::Word(_) | ExpressionKind::Number(_) | ExpressionKind::Text(_) => {}
            ExpressionKind::Binary(_, operands) => operands.iter_mut().for_each(|operand| operand.each_name(visit)),
            ExpressionKind::Call(name, arguments) => {
                visit(Namespace::Builtin, &mut name.text);
                arguments.iter_mut().for_each(|argument| argument.each_name(visit));
            }
        }
    }
}
