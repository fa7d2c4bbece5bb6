//! Where a rule file declares and mentions each name. The file need not parse.

use std::ops::Range;

use super::{Kind, Token, tokens};
use crate::datalog::front::syntax::Namespace;

/// The words that open an item or a condition, and `in`.
pub const KEYWORDS: [&str; 14] =
    ["pub", "relation", "lattice", "type", "const", "fn", "pass", "rewrite", "former", "if", "let", "for", "agg", "in"];

/// What a word stands for, as far as its own item tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Item(Namespace),
    /// An edit relation or a rewrite.
    Step,
    /// A variable or a constant.
    Operand,
    Column,
    Mark,
    Aggregator,
}

#[derive(Debug)]
pub struct Mention {
    pub name: String,
    pub role: Role,
    pub range: Range<usize>,
    pub declares: bool,
    /// `#[each]` makes this name, among others, out of the word in the text.
    pub is_template: bool,
    /// The whole item, with its doc comment.
    pub item: Range<usize>,
}

/// A role, and whether the word declares its name.
type Found = Option<(Role, bool)>;

pub struct Outline {
    /// Item by item. A `{column}` in a sentence is a mention too.
    pub mentions: Vec<Mention>,
}

impl Outline {
    pub fn of(text: &str) -> Outline {
        let all: Vec<_> = tokens(text).filter(|token| token.kind != Kind::Comment || token.is_doc()).collect();
        let mut outline = Outline { mentions: Vec::new() };
        // A doc comment also ends an item that is still being typed.
        for item in all.chunk_by(|one, next| one.text != ";" && (one.is_doc() || !next.is_doc())) {
            outline.add_item(item);
        }
        outline
    }

    /// The mention that `offset` is in, or just after.
    pub fn at(&self, offset: usize) -> Option<&Mention> {
        self.mentions.iter().find(|mention| (mention.range.start..=mention.range.end).contains(&offset))
    }

    fn add_item(&mut self, all: &[Token]) {
        let item = all[0].start..all[all.len() - 1].range().end;
        let (code, marks) = without_marks(all);
        let mut words = roles(&code);
        let mut template = Vec::new();
        for (name, arguments) in marks {
            let role = |(place, &word)| Some((word, mark_argument(name.text, place)?));
            words.extend(arguments.iter().enumerate().filter_map(role).chain([(name, (Role::Mark, false))]));
            template.extend(arguments.iter().filter(|_| name.text == "each").map(|word| word.text));
        }
        let has_columns = words.iter().any(|word| word.1 == (Role::Column, true));
        let sentences = all.iter().filter(|token| has_columns && (token.is_doc() || token.kind == Kind::Text));
        words.extend(sentences.flat_map(placeholders).map(|word| (word, (Role::Column, false))));
        for (word, (role, declares)) in words.into_iter().filter(|(word, _)| word.kind == Kind::Word) {
            let stem =
                template.first().and_then(|first| word.text.strip_prefix(first)).filter(|it| it.starts_with('_'));
            let stem = stem.filter(|_| matches!(role, Role::Item(_) | Role::Step));
            let names = match stem {
                Some(stem) => template[1..].iter().map(|prefix| format!("{prefix}{stem}")).collect(),
                None => vec![word.text.to_owned()],
            };
            let (range, is_template) = (word.range(), stem.is_some());
            let mention =
                |name| Mention { name, role, range: range.clone(), declares, is_template, item: item.clone() };
            self.mentions.extend(names.into_iter().map(mention));
        }
    }
}

/// The tokens that are no comment or mark, and each mark's name with its arguments.
fn without_marks<'a>(all: &[Token<'a>]) -> (Vec<Token<'a>>, Vec<(Token<'a>, Vec<Token<'a>>)>) {
    let (mut code, mut marks) = (Vec::new(), Vec::<(Token, Vec<Token>)>::new());
    let mut rest = all.iter().copied().filter(|token| !token.is_doc());
    while let Some(token) = rest.next() {
        if token.text != "#" {
            code.push(token);
            continue;
        }
        let mut depth = 0;
        for token in rest.by_ref().take_while(|token| token.text != "]") {
            depth += token.nesting();
            match marks.last_mut() {
                _ if token.kind == Kind::Symbol => {}
                Some((_, arguments)) if depth > 1 => arguments.push(token),
                _ => marks.push((token, Vec::new())),
            }
        }
    }
    (code, marks)
}

fn mark_argument(mark: &str, place: usize) -> Found {
    Some(match (mark, place) {
        ("rule", 0) => (Role::Item(Namespace::Rule), true),
        ("verdict" | "fallback" | "listed_by" | "plain", 0) | ("reads" | "help" | "detail", _) => {
            (Role::Item(Namespace::Relation), false)
        }
        ("verdict", _) => (Role::Item(Namespace::Pass), false),
        ("input" | "given" | "plan", _) => (Role::Column, false),
        _ => return None,
    })
}

/// Each `name` of a `{name}` in a comment or a string.
fn placeholders<'a>(sentence: &Token<'a>) -> impl Iterator<Item = Token<'a>> {
    let Token { text, start, .. } = *sentence;
    text.match_indices('{').filter_map(move |(open, _)| {
        let name = text[open + 1..].split_once('}')?.0;
        super::is_name(name).then_some(Token { kind: Kind::Word, text: name, start: start + open + 1 })
    })
}

fn roles<'a>(code: &[Token<'a>]) -> Vec<(Token<'a>, (Role, bool))> {
    let text = |place: usize| code.get(place).map_or("", |token| token.text);
    let declared = match (text(0), text(1)) {
        (_, "(") => None,
        ("pub", _) => Some((2, Namespace::Relation)),
        ("lattice", _) => Some((1, Namespace::Relation)),
        ("former", "rule") => Some((2, Namespace::FormerRule)),
        ("former", _) => Some((2, Namespace::FormerRelation)),
        (keyword, _) => Namespace::KEYWORDS.iter().find(|row| row.1 == keyword).map(|row| (1, row.0)),
    };
    let (mut found, mut depth, mut opener) = (Vec::new(), 0, 0);
    for (place, &token) in code.iter().enumerate() {
        depth += token.nesting();
        if depth <= 0 && matches!(token.text, "," | "<--") {
            opener = place + 1;
        }
        let around = [place.checked_sub(1).map_or("", text), token.text, text(place + 1)];
        let role = match declared {
            Some((name, _)) if place < name => None,
            Some((name, namespace)) if place == name => Some((Role::Item(namespace), true)),
            Some((_, namespace)) => in_declaration(namespace, around),
            None => in_rule(Some(text(opener)).filter(|_| opener != place), depth, around),
        };
        found.extend(role.map(|role| (token, role)));
    }
    found
}

fn in_declaration(declared: Namespace, around: [&str; 3]) -> Found {
    let mentioned = match (declared, around) {
        (Namespace::Pass, _) => return Some((Role::Step, false)),
        (Namespace::Rewrite | Namespace::FormerRelation, _) => Namespace::Relation,
        (Namespace::FormerRule, _) => Namespace::Rule,
        (_, [_, _, "<"]) => return None,
        (_, ["(" | ",", ..]) => return Some((Role::Column, true)),
        _ => Namespace::Type,
    };
    Some((Role::Item(mentioned), false))
}

/// `opener` is the first token of the condition, unless this is that token.
fn in_rule(opener: Option<&str>, depth: i32, around: [&str; 3]) -> Found {
    let role = match (opener, depth, around) {
        (None, _, [_, "if" | "let" | "for" | "agg", _])
        | (Some("for" | "agg"), 0, [_, "in", _])
        | (.., [_, "_", _]) => {
            return None;
        }
        (None, ..) | (_, _, ["!", ..]) | (Some("agg"), 0, ["in", ..]) => Role::Item(Namespace::Relation),
        (Some("agg"), 0, ["=", ..]) => Role::Aggregator,
        (.., [_, _, "("]) => Role::Item(Namespace::Builtin),
        _ => Role::Operand,
    };
    Some((role, false))
}
