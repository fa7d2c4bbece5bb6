use super::*;
use crate::RuleSet;

/// Every token but the space at the end of a comment.
fn texts(text: &str) -> Vec<&str> {
    tokens(text).map(|token| token.text.trim_end()).collect()
}

/// `text` with other space between its tokens, and with new comments among them if `comments`.
fn scrambled(text: &str, comments: bool, random: &mut fastrand::Rng) -> String {
    let (mut new, mut end) = (String::new(), 0);
    for token in tokens(text) {
        let old = &text[end..token.start];
        let is_between_items = new.ends_with(';') || token.kind == Kind::Comment || ends_in_comment(&new);
        new += match random.usize(..if comments { 40 } else { 36 }) {
            36 | 37 => " // beside; \"\n",
            38 | 39 => "\n\n  // above (\n",
            _ if is_between_items => old,
            0..4 => "\r\n\t",
            4..6 => "\n\n",
            6..12 => "  ",
            _ => old,
        };
        new += token.text;
        end = token.range().end;
    }
    new
}

fn ends_in_comment(text: &str) -> bool {
    text.rsplit('\n').next().is_some_and(|line| line.contains("//"))
}

#[test]
fn formatting_keeps_every_token_and_is_idempotent() {
    let mut random = fastrand::Rng::with_seed(1);
    for file in RuleSet::builtin_sources().files {
        let text = scrambled(&file.text, true, &mut random);
        let once = formatted(&text);
        assert_eq!(texts(&once), texts(&text), "{}", file.name);
        assert_eq!(formatted(&once), once, "{}", file.name);
    }
}

#[test]
fn the_layout_does_not_depend_on_the_old_one() {
    let mut random = fastrand::Rng::with_seed(2);
    for file in RuleSet::builtin_sources().files {
        assert_eq!(formatted(&scrambled(&file.text, false, &mut random)), formatted(&file.text), "{}", file.name);
    }
}

#[test]
fn layout() {
    let long = "a_long_name_".repeat(4);
    let text = format!(
        "\u{feff}\n// A heading.  \n\n\nconst A=- 1;const B = 2 ; // Two.\n/// Least.\n\npub lattice l ( x : Min < Int > ) ;\
         #[rule(one)]l(x)<--\nk(x),!m(x,-1),for(a,b)in[(1,-2)],for n in-1 .. x-1,if(a+b)*2<-3;\
         #[rule(two)]l(x)<--#[hint(\"h\")]k(x);\
         #[rule(three)]l(x)<--k(x),// Why.\nfor n in [{long},{long},{long}],if {long}<1&&{long}>2||{long}==3;\n// The end."
    );
    let expected = format!(
        "// A heading.

const A = -1;
const B = 2; // Two.

/// Least.
pub lattice l(x: Min<Int>);

#[rule(one)]
l(x) <-- k(x), !m(x, -1), for (a, b) in [(1, -2)], for n in -1..x - 1, if (a + b) * 2 < -3;

#[rule(two)]
l(x) <--
    #[hint(\"h\")]
    k(x);

#[rule(three)]
l(x) <--
    k(x), // Why.
    for n in [
        {long}, {long},
        {long}
    ],
    if {long} < 1 && {long} > 2
        || {long} == 3;
// The end.
"
    );
    assert_eq!(formatted(&text), expected);
    assert_eq!(formatted(" \n"), "");
}

#[test]
fn the_outline_agrees_with_the_checker() {
    use crate::datalog::front::syntax::Namespace::{Relation, Rule};
    let rules = RuleSet::builtin();
    let (program, files) = (rules.program(), &rules.sources().files);
    let outlines: Vec<_> = files.iter().map(|file| Outline::of(&file.text)).collect();
    let has = |span: crate::datalog::front::problem::Span, name: &str, role: Role, declares: bool| {
        let mut here = outlines[span.file].mentions.iter().filter(|mention| mention.range.start == span.start);
        assert!(
            here.any(|it| (it.name.as_str(), it.role, it.declares) == (name, role, declares)),
            "{name} at {}",
            rules.sources().place(span)
        );
    };
    for relation in program.relations.values() {
        has(relation.header.name.span, relation.name(), Role::Item(Relation), true);
    }
    for rule in program.rules.values() {
        has(rule.header.name.span, rule.name(), Role::Item(Rule), true);
        // The checker adds atoms of its own, at the arguments whose types they list.
        let atoms = rule.body.iter().filter_map(|condition| condition.atom());
        for atom in atoms.filter(|atom| rules.sources().text(atom.span).ends_with(')')).chain([&rule.head]) {
            has(atom.span, program.relations[atom.relation].name(), Role::Item(Relation), false);
        }
    }
}

#[test]
fn any_part_of_a_file_has_an_outline() {
    let text = "/// {a} é.\n#[each(x, y, z), given(a), refusal(\"{a}\")]\nlattice x_l(a: Min<Int>);\npass p = a + b;\n\
        #[rule(r)]\nh(a) <-- #[hint(\"\")] !b(f(a)), agg (n, m) = next(a) in c(a), for k in [A];\nformer rule o = r;";
    let places = || text.char_indices().map(|(place, _)| place);
    for part in places().flat_map(|place| [&text[..place], &text[place..]]) {
        for mention in Outline::of(part).mentions.iter().filter(|mention| !mention.is_template) {
            assert_eq!(part[mention.range.clone()], mention.name);
        }
    }
}
