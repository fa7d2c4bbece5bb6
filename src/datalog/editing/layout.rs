//! The one layout of rule files. Only the space between tokens changes, so an item keeps its meaning and its hash.
//!
//! A rule stands on one line if it fits and its conditions have no marks. Otherwise each condition has a line, below
//! its marks. Whatever is still too long is cut at its loosest commas or operators.

use super::{KEYWORDS, Kind, Token, tokens};

const WIDTH: usize = 120;
const INDENT: usize = 4;

struct Comment<'a> {
    text: &'a str,
    follows_blank: bool,
}

/// A token with the comments that belong to it.
struct Piece<'a> {
    token: Token<'a>,
    above: Vec<Comment<'a>>,
    beside: Option<&'a str>,
    follows_blank: bool,
    follows_space: bool,
}

/// `text` in the standard layout. It must parse, since anything that is no token would be lost.
pub fn formatted(text: &str) -> String {
    let text = text.replace("\r\n", "\n");
    let (mut pieces, last_comments) = pieces(&text);
    let mut page = Page::default();
    for item in pieces.split_inclusive_mut(|piece| piece.token.text == ";") {
        page.item(item);
    }
    page.comments(&last_comments, false);
    if page.text.is_empty() { page.text } else { page.text + "\n" }
}

/// The pieces, and the comments after the last.
fn pieces(text: &str) -> (Vec<Piece<'_>>, Vec<Comment<'_>>) {
    let (mut pieces, mut above, mut end) = (Vec::<Piece>::new(), Vec::<Comment>::new(), 0);
    for token in tokens(text) {
        let line_ends = text[end..token.start].matches('\n').count();
        let follows_blank = line_ends > 1 && !above.last().is_some_and(|comment| comment.text.starts_with("///"));
        end = token.range().end;
        match (token.kind, pieces.last_mut()) {
            (Kind::Comment, Some(last)) if line_ends == 0 && !token.is_doc() => {
                last.beside = Some(token.text.trim_end())
            }
            (Kind::Comment, _) => above.push(Comment { text: token.text.trim_end(), follows_blank }),
            _ => {
                let follows_space = follows_space(&pieces, token);
                pieces.push(Piece {
                    token,
                    above: std::mem::take(&mut above),
                    beside: None,
                    follows_blank,
                    follows_space,
                });
            }
        }
    }
    (pieces, above)
}

fn follows_space(earlier: &[Piece], token: Token) -> bool {
    let back = |count: usize| earlier.len().checked_sub(count).map(|index| earlier[index].token);
    let text = |count: usize| back(count).map_or("", |token| token.text);
    let is_operand =
        |token: Token| token.kind != Kind::Symbol && !KEYWORDS.contains(&token.text) || matches!(token.text, ")" | "]");
    match (text(1), token.text) {
        ("(" | "[" | "#" | "!" | "..", _) | (_, ")" | "]" | "," | ";" | ":" | "..") => false,
        ("for" | "agg" | "if" | "in", "(") => true,
        (_, "(") if back(1).is_some_and(|token| token.kind == Kind::Word) => false,
        ("-", _) => back(2).is_some_and(is_operand),
        // As in `last: Min<Int>`.
        (_, "<") => text(2) != ":",
        ("<", _) => text(3) != ":",
        (_, ">") => text(4) != ":",
        _ => true,
    }
}

/// Cuts `pieces` before each place that `is_cut` accepts, given the depth of brackets there.
fn cut<'a, 'b>(pieces: &'b [Piece<'a>], is_cut: impl Fn(usize, i32) -> bool) -> Vec<&'b [Piece<'a>]> {
    let (mut parts, mut start) = (Vec::new(), 0);
    for (place, _) in places(pieces).filter(|&(place, depth)| is_cut(place, depth)) {
        parts.push(&pieces[start..place]);
        start = place;
    }
    parts.push(&pieces[start..]);
    parts
}

/// Each place between two pieces, with the depth of brackets there.
fn places(pieces: &[Piece]) -> impl Iterator<Item = (usize, i32)> {
    (1..pieces.len()).scan(0, |depth, place| {
        *depth += pieces[place - 1].token.nesting();
        Some((place, *depth))
    })
}

/// How tightly the pieces on either side of `place` hold together, if a line may end there.
fn tightness(pieces: &[Piece], place: usize) -> Option<u8> {
    let is_infix = pieces.get(place + 1).is_some_and(|next| next.follows_space);
    match (pieces[place - 1].token.text, pieces[place].token.text) {
        (",", ")" | "]") => None,
        (",", _) => Some(0),
        (")", "in") => Some(1),
        (_, "||") => Some(2),
        (_, "&&") => Some(3),
        (_, "+" | "-") if is_infix => Some(4),
        _ => None,
    }
}

#[derive(Default)]
struct Page {
    text: String,
    /// The indent of the line that the next piece must start.
    next_line: Option<usize>,
    ends_in_comment: bool,
    last_item_was_tall: bool,
}

impl Page {
    fn start_line(&mut self, indent: usize, after_blank: bool) {
        if !self.text.is_empty() {
            self.text += if after_blank { "\n\n" } else { "\n" };
        }
        self.text += &" ".repeat(indent);
    }

    fn comments(&mut self, comments: &[Comment], mut needs_blank: bool) {
        for comment in comments {
            self.start_line(0, std::mem::take(&mut needs_blank) || comment.follows_blank);
            self.text += comment.text;
        }
    }

    fn item(&mut self, pieces: &mut [Piece]) {
        let (above, first) = (std::mem::take(&mut pieces[0].above), &pieces[0]);
        let has_heading = first.token.text == "#" || above.iter().any(|comment| comment.text.starts_with("///"));
        let needs_blank = has_heading || self.last_item_was_tall;
        self.comments(&above, needs_blank);
        let start = self.text.len();
        if !self.text.is_empty() && (first.follows_blank || needs_blank && above.is_empty()) {
            self.text.push('\n');
        }
        self.next_line = Some(0);
        let rest = self.marks(pieces, 0);
        let is_list = matches!(rest, [keyword, _, equals, ..]
            if matches!(keyword.token.text, "pass" | "rewrite") && equals.token.text == "=");
        let arrow = if is_list { Some(2) } else { rest.iter().position(|piece| piece.token.text == "<--") };
        match arrow.filter(|_| !self.fits(rest) || rest.iter().any(|piece| piece.token.text == "#")) {
            Some(arrow) => {
                let (head, body) = rest.split_at(arrow + 1);
                self.wrap(head, 2 * INDENT);
                for condition in cut(body, |place, depth| depth == 0 && body[place - 1].token.text == ",") {
                    self.condition(condition);
                }
            }
            None => self.wrap(rest, INDENT),
        }
        self.last_item_was_tall = has_heading || self.text[start..].trim_start().contains('\n');
    }

    /// Gives each `#[...]` at the start a line, and returns the rest.
    fn marks<'a, 'b>(&mut self, mut pieces: &'b [Piece<'a>], indent: usize) -> &'b [Piece<'a>] {
        while pieces[0].token.text == "#"
            && let Some(close) = pieces.iter().position(|piece| piece.token.text == "]")
        {
            self.wrap(&pieces[..=close], indent + INDENT);
            self.next_line = Some(indent);
            pieces = &pieces[close + 1..];
        }
        pieces
    }

    fn condition(&mut self, pieces: &[Piece]) {
        self.next_line = Some(INDENT);
        let pieces = self.marks(pieces, INDENT);
        let find = |text| pieces.iter().position(|piece| piece.token.text == text);
        match find("[").zip(find("]")).filter(|&(open, close)| open + 1 < close && !self.fits(pieces)) {
            Some((open, close)) => {
                pieces[..=open].iter().for_each(|piece| self.put(piece, 2 * INDENT));
                self.next_line = Some(2 * INDENT);
                self.wrap(&pieces[open + 1..close], 2 * INDENT);
                self.next_line = Some(INDENT);
                self.wrap(&pieces[close..], INDENT);
            }
            None => self.wrap(pieces, 2 * INDENT),
        }
    }

    /// Fills as many lines as it takes. Those after the first start at `indent`.
    fn wrap(&mut self, pieces: &[Piece], indent: usize) {
        let rank = |place, depth| Some((depth, tightness(pieces, place)?));
        let loosest = places(pieces).filter_map(|(place, depth)| rank(place, depth)).min();
        if loosest.is_none() || self.fits(pieces) {
            return pieces.iter().for_each(|piece| self.put(piece, indent));
        }
        for (index, part) in cut(pieces, |place, depth| rank(place, depth) == loosest).into_iter().enumerate() {
            if index > 0 && (self.ends_in_comment || !part[0].above.is_empty() || !self.fits(part)) {
                self.next_line = Some(indent);
            }
            self.wrap(part, indent + INDENT);
        }
    }

    /// Whether they can follow on the current line. A comment before the first or after the last does not count.
    fn fits(&self, pieces: &[Piece]) -> bool {
        let line = self.text.rsplit('\n').next().unwrap_or_default();
        let start = self.next_line.unwrap_or(line.chars().count() + usize::from(pieces[0].follows_space));
        let spaces = pieces[1..].iter().filter(|piece| piece.follows_space).count();
        start + spaces + pieces.iter().map(|piece| piece.token.text.chars().count()).sum::<usize>() <= WIDTH
            && pieces.windows(2).all(|pair| pair[0].beside.is_none() && pair[1].above.is_empty())
    }

    /// If a comment forces a new line, that starts at `indent`.
    fn put(&mut self, piece: &Piece, indent: usize) {
        let is_forced = self.ends_in_comment || !piece.above.is_empty();
        match self.next_line.take().or(is_forced.then_some(indent)) {
            Some(indent) => {
                for comment in &piece.above {
                    self.start_line(indent, false);
                    self.text += comment.text;
                }
                self.start_line(indent, false);
            }
            None if piece.follows_space => self.text.push(' '),
            None => {}
        }
        self.text += piece.token.text;
        self.ends_in_comment = piece.beside.is_some();
        if let Some(comment) = piece.beside {
            self.text.push(' ');
            self.text += comment;
        }
    }
}
