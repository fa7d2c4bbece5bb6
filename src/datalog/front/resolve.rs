//! Checks one rule: its names, arities, types and the order in which its variables are bound.

use cranelift_entity::EntityRef;

use super::declarations::{CONDITION_MARKS, check_marks, declared_twice, find_relation};
use super::problem::{Checked, Problem, Span};
use super::program::*;
use super::syntax::{self, ExpressionKind, Word};

/// What an aggregator takes and gives: `i` is an item, `n` a number, and `*` any more numbers to sort by.
const AGGREGATORS: [(&str, Aggregator, &str, &str, &str); 14] = [
    ("count", Aggregator::Count, "", "n", "total = count()"),
    ("sum", Aggregator::Sum, "n", "n", "total = sum(number)"),
    ("min", Aggregator::Min, "n", "n", "least = min(number)"),
    ("max", Aggregator::Max, "n", "n", "greatest = max(number)"),
    ("floor", Aggregator::Floor, "n", "n", "found = floor(number, limit)"),
    ("ceiling", Aggregator::Ceiling, "n", "n", "found = ceiling(number, limit)"),
    ("within", Aggregator::Within, "n", "n", "found = within(number, from, until)"),
    ("first", Aggregator::First, "i*", "i", "found = first(item, keys...)"),
    ("rank", Aggregator::Rank, "i*", "in", "(item, place) = rank(item, keys...)"),
    ("next", Aggregator::Next, "i*", "ii", "(earlier, later) = next(item, keys...)"),
    ("running_max", Aggregator::RunningMax, "nn", "nn", "(key, greatest) = running_max(key, number)"),
    ("preorder", Aggregator::Preorder, "ii", "inn", "(node, first, last) = preorder(from, to)"),
    ("innermost", Aggregator::Innermost, "inn", "ni", "(from, item) = innermost(item, first, last)"),
    ("extremes", Aggregator::Extremes, "nnn", "nnn", "(first, least, greatest) = extremes(first, last, number)"),
];

pub fn add_rule(program: &mut Program, rule: syntax::Rule) -> Checked<()> {
    let syntax::Rule { header, head, body } = rule;
    if program.rule_ids.contains_key(&header.name.text) {
        return Err(declared_twice(&header.name, "rule"));
    }
    if header.doc.is_empty() {
        let problem = Problem::new(header.name.span, format!("the rule `{}` has no doc comment", header.name.text));
        return Err(problem.help("say why it holds, in a `///` comment above it"));
    }
    let mut scope = Checker { program, variables: Vec::new(), body: Vec::new() };
    let (relation, sorts) = scope.signature(&head)?;
    let Relation { kind, given, .. } = scope.program.relations[relation];
    if kind == Kind::Input {
        return Err(Problem::new(head.relation.span, "an input states what the IR says, so no rule can add to it"));
    }
    if scope.program.relations[relation].header.marks.has("external") {
        return Err(Problem::new(
            head.relation.span,
            "an `external` relation gets its rows from files, and not from rules",
        ));
    }
    let mut terms = Vec::new();
    for (argument, &sort) in head.arguments.iter().zip(&sorts).take(given) {
        if !matches!(argument.kind, ExpressionKind::Word(_) | ExpressionKind::Number(_) | ExpressionKind::Text(_)) {
            return Err(Problem::new(argument.span, "a given column takes a variable or a constant"));
        }
        let term = scope.binding_term(argument, sort)?;
        let unused = |scope: &mut Checker| scope.fresh(String::new(), sort, argument.span).map(Term::Variable);
        terms.push(if term == Term::Anything { unused(&mut scope)? } else { term });
    }
    scope.conditions(body)?;
    for (argument, &sort) in head.arguments.iter().zip(&sorts).skip(given) {
        terms.push(scope.known_term(argument, sort)?);
    }
    let Checker { variables, body, .. } = scope;
    let id = program.rules.next_key();
    program.rule_ids.insert(header.name.text.clone(), id);
    program.relations[relation].rules.push(id);
    let (head, is_exhaustive) = (Atom { relation, terms, span: head.span }, header.marks.has("exhaustive"));
    let (body, variables) = (body.into(), variables.into());
    program.rules.push(Rule {
        optional: header.marks.has("optional"),
        header: header.into(),
        head,
        body,
        variables,
        is_exhaustive,
    });
    Ok(())
}

pub fn query(program: &mut Program, body: Vec<syntax::Condition>) -> Checked<Rule> {
    let mut scope = Checker { program, variables: Vec::new(), body: Vec::new() };
    scope.conditions(body)?;
    let Checker { variables, body, .. } = scope;
    let named = variables.iter().enumerate().filter(|(_, variable)| !variable.name.is_empty());
    let terms = named.map(|(index, _)| Term::Variable(index)).collect();
    let head = Atom { relation: RelationId::new(0), terms, span: Span::default() };
    let (body, variables) = (body.into(), variables.into());
    Ok(Rule { header: Default::default(), head, body, variables, is_exhaustive: false, optional: false })
}

/// The types that `expressions` have once `body` holds.
pub fn sorts_after(
    program: &mut Program,
    body: Vec<syntax::Condition>,
    expressions: &[syntax::Expression],
) -> Checked<Vec<SortId>> {
    let mut scope = Checker { program, variables: Vec::new(), body: Vec::new() };
    scope.conditions(body)?;
    expressions.iter().map(|expression| Ok(scope.expression(expression)?.1)).collect()
}

/// Whether a word of a query is the host's own name for something, as `%x` is.
fn is_spelling(word: &str) -> bool {
    word.starts_with(['%', '@'])
}

/// A rule as far as it has been read. Every variable in it is bound.
struct Checker<'a> {
    program: &'a mut Program,
    variables: Vec<Variable>,
    body: Vec<Condition>,
}

impl Checker<'_> {
    fn signature(&self, atom: &syntax::Atom) -> Checked<(RelationId, Vec<SortId>)> {
        let id = find_relation(self.program, &atom.relation)?;
        let columns = &self.program.relations[id].columns;
        self.check_arity(&atom.relation, columns, atom.arguments.len(), atom.span)?;
        Ok((id, columns.iter().map(|column| column.sort).collect()))
    }

    fn check_arity(&self, name: &Word, columns: &[Column], found: usize, span: Span) -> Checked<()> {
        if found == columns.len() {
            return Ok(());
        }
        let declared: Vec<_> =
            columns.iter().map(|c| format!("{}: {}", c.name, self.program.sort_name(c.sort))).collect();
        Err(Problem::new(span, format!("`{}` takes {} arguments, not {found}", name.text, columns.len()))
            .help(format!("it is `{}({})`", name.text, declared.join(", "))))
    }

    fn check_sort(&self, found: SortId, wanted: SortId, span: Span) -> Checked<()> {
        if self.program.base(found) == self.program.base(wanted) {
            return Ok(());
        }
        let [wanted, found] = [wanted, found].map(|sort| self.program.sort_name(sort));
        Err(Problem::new(span, format!("expected {wanted}, found {found}")))
    }

    fn fresh(&mut self, name: String, sort: SortId, span: Span) -> Checked<usize> {
        if self.variables.len() == Mask::BITS as usize {
            return Err(Problem::new(span, format!("a rule may have at most {} variables", Mask::BITS)));
        }
        self.variables.push(Variable { name, sort, span, mentions: 1 });
        Ok(self.variables.len() - 1)
    }

    fn find(&self, name: &str) -> Option<usize> {
        self.variables.iter().position(|variable| variable.name == name)
    }

    fn is_new(&self, name: &str) -> bool {
        self.find(name).is_none() && !is_spelling(name) && name != "MANY" && !self.program.constants.contains_key(name)
    }

    /// Binds `word`, or tests it if it is bound already.
    fn bind(&mut self, word: &Word, sort: SortId) -> Checked<Term> {
        self.binding_term(&syntax::Expression { kind: ExpressionKind::Word(word.text.clone()), span: word.span }, sort)
    }

    fn bind_variable(&mut self, word: &Word, sort: SortId) -> Checked<usize> {
        match self.bind(word, sort)? {
            Term::Variable(index) => Ok(index),
            _ => Err(Problem::new(word.span, "expected a variable")),
        }
    }

    fn binding_term(&mut self, argument: &syntax::Expression, sort: SortId) -> Checked<Term> {
        match &argument.kind {
            ExpressionKind::Word(name) if name == "_" => Ok(Term::Anything),
            ExpressionKind::Word(name) if self.is_new(name) && !name.starts_with(char::is_uppercase) => {
                Ok(Term::Variable(self.fresh(name.clone(), sort, argument.span)?))
            }
            _ => self.known_term(argument, sort),
        }
    }

    /// A computed argument becomes a `let` ahead of its atom.
    fn known_term(&mut self, argument: &syntax::Expression, sort: SortId) -> Checked<Term> {
        match self.typed(argument, sort)? {
            Expression::Variable(index) => Ok(Term::Variable(index)),
            Expression::Constant(cell) => Ok(Term::Constant(cell)),
            computed => {
                let index = self.fresh(String::new(), sort, argument.span)?;
                let kind = ConditionKind::Let(index, computed);
                self.body.push(Condition { kind, marks: Marks::default(), span: argument.span });
                Ok(Term::Variable(index))
            }
        }
    }

    fn typed(&mut self, expression: &syntax::Expression, wanted: SortId) -> Checked<Expression> {
        if matches!(&expression.kind, ExpressionKind::Word(name) if name == "MANY") && wanted != SortId::TRUTH {
            return Ok(Expression::Constant(MANY));
        }
        let (checked, sort) = match &expression.kind {
            ExpressionKind::Word(word) if is_spelling(word) => self.spelled(word, Some(wanted), expression.span)?,
            _ => self.expression(expression)?,
        };
        self.check_sort(sort, wanted, expression.span)?;
        Ok(checked)
    }

    /// A spelling becomes the first atom of the body, of the relation that `spells` its type, or else the first type.
    fn spelled(&mut self, word: &str, wanted: Option<SortId>, span: Span) -> Checked<(Expression, SortId)> {
        let program = &*self.program;
        let spellers = program.relations.iter().filter(|(_, relation)| relation.header.marks.has("spells"));
        let spellers =
            spellers.filter_map(|(id, it)| it.columns.get(1).filter(|_| it.columns.len() == 2).map(|it| (id, it.sort)));
        let best =
            spellers.min_by_key(|&(_, sort)| wanted.is_some_and(|wanted| program.base(wanted) != program.base(sort)));
        let (relation, sort) = best.ok_or_else(|| Problem::new(span, "no relation spells this"))?;
        let index = self.fresh(String::new(), sort, span)?;
        let spelling = Term::Constant(self.program.names.insert_full(word.to_owned()).0 as Cell);
        let kind = ConditionKind::Holds(Atom { relation, terms: vec![spelling, Term::Variable(index)], span });
        self.body.insert(0, Condition { kind, marks: Marks::default(), span });
        Ok((Expression::Variable(index), sort))
    }

    fn expression(&mut self, expression: &syntax::Expression) -> Checked<(Expression, SortId)> {
        match &expression.kind {
            ExpressionKind::Number(number) => Ok((Expression::Constant(*number), SortId::INT)),
            ExpressionKind::Text(text) => {
                let (index, _) = self.program.names.insert_full(text.clone());
                Ok((Expression::Constant(index as Cell), SortId::NAME))
            }
            ExpressionKind::Word(word) if is_spelling(word) => self.spelled(word, None, expression.span),
            ExpressionKind::Word(name) => self.word(name, expression.span),
            ExpressionKind::Binary(operator, operands) => self.binary(*operator, &operands[0], &operands[1]),
            ExpressionKind::Call(name, arguments) => match (name.text.as_str(), arguments.as_slice()) {
                ("min", [left, right]) => self.binary(Operator::Min, left, right),
                ("max", [left, right]) => self.binary(Operator::Max, left, right),
                _ => self.call(name, arguments, expression.span),
            },
        }
    }

    fn word(&mut self, name: &str, span: Span) -> Checked<(Expression, SortId)> {
        if let Some(index) = self.find(name) {
            self.variables[index].mentions += 1;
            return Ok((Expression::Variable(index), self.variables[index].sort));
        }
        match self.program.constants.get(name) {
            Some((_, value)) => Ok((Expression::Constant(*value), SortId::INT)),
            None if name == "MANY" => Ok((Expression::Constant(MANY), SortId::INT)),
            None => {
                let variables = self.variables.iter().map(|variable| variable.name.as_str());
                Err(Problem::new(span, format!("`{name}` is not bound here"))
                    .help("bind it in an earlier atom; in a negation, write `_` for any value")
                    .suggest(name, variables.chain(self.program.constants.keys().map(String::as_str))))
            }
        }
    }

    fn binary(
        &mut self,
        operator: Operator,
        left: &syntax::Expression,
        right: &syntax::Expression,
    ) -> Checked<(Expression, SortId)> {
        use Operator::*;
        let (first, found) = self.expression(left)?;
        let (operand, result) = match operator {
            Or | And => (SortId::TRUTH, SortId::TRUTH),
            Equal | Unequal => (found, SortId::TRUTH),
            Less | AtMost | Greater | AtLeast => (SortId::INT, SortId::TRUTH),
            Add | Subtract | Multiply | Divide | Remainder | Min | Max => (SortId::INT, SortId::INT),
        };
        self.check_sort(found, operand, left.span)?;
        Ok((Expression::Binary(operator, Box::new([first, self.typed(right, operand)?])), result))
    }

    fn call(&mut self, name: &Word, arguments: &[syntax::Expression], span: Span) -> Checked<(Expression, SortId)> {
        let id = *self.program.builtin_ids.get(&name.text).ok_or_else(|| {
            Problem::new(name.span, format!("there is no builtin called `{}`", name.text))
                .suggest(&name.text, self.program.builtins.values().map(|builtin| builtin.header.name.text.as_str()))
        })?;
        let Builtin { parameters, result, .. } = &self.program.builtins[id];
        self.check_arity(name, parameters, arguments.len(), span)?;
        let (sorts, result): (Vec<_>, _) = (parameters.iter().map(|column| column.sort).collect(), *result);
        let arguments = arguments.iter().zip(sorts).map(|(argument, sort)| self.typed(argument, sort));
        Ok((Expression::Call(id, arguments.collect::<Checked<_>>()?), result))
    }

    fn conditions(&mut self, written: Vec<syntax::Condition>) -> Checked<()> {
        for syntax::Condition { kind, marks, span } in written {
            check_marks(&marks, CONDITION_MARKS)?;
            let kind = self.condition(&kind)?;
            self.body.push(Condition { kind, marks, span });
        }
        Ok(())
    }

    fn condition(&mut self, written: &syntax::ConditionKind) -> Checked<ConditionKind> {
        use syntax::ConditionKind as Written;
        Ok(match written {
            Written::Holds(atom) => ConditionKind::Holds(self.atom(atom, true, &[])?),
            Written::Absent(atom) => ConditionKind::Absent(self.atom(atom, false, &[])?),
            Written::If(test) => ConditionKind::If(self.typed(test, SortId::TRUTH)?),
            Written::Let(variable, value) => {
                let (checked, sort) = self.expression(value)?;
                if sort == SortId::TRUTH {
                    return Err(Problem::new(value.span, "a comparison is not a value").help("test it with `if`"));
                }
                ConditionKind::Let(self.bind_variable(variable, sort)?, checked)
            }
            Written::Range(variable, low, high) => {
                let (low, high) = (self.typed(low, SortId::INT)?, self.typed(high, SortId::INT)?);
                ConditionKind::Range(self.bind_variable(variable, SortId::INT)?, low, high)
            }
            Written::List(variables, rows) => self.list(variables, rows)?,
            Written::Aggregate { results, aggregator, arguments, over } => {
                ConditionKind::Aggregate(self.aggregate(results, aggregator, arguments, over)?)
            }
        })
    }

    /// Only a positive atom `binds`. The names in `local` belong to the aggregate around it.
    fn atom(&mut self, written: &syntax::Atom, binds: bool, local: &[&str]) -> Checked<Atom> {
        let (relation, sorts) = self.signature(written)?;
        let mut terms = vec![Term::Anything; sorts.len()];
        let mut unbound = Vec::new();
        // Bound arguments go first, since none may use a variable that this atom binds.
        for (column, argument) in written.arguments.iter().enumerate() {
            match &argument.kind {
                ExpressionKind::Word(name) if name == "_" || local.contains(&name.as_str()) => {}
                ExpressionKind::Word(name) if binds && self.is_new(name) => unbound.push(column),
                _ => terms[column] = self.known_term(argument, sorts[column])?,
            }
        }
        // A key that is not bound yet ranges over its type. The table of a relation with one key does that by itself.
        let given = self.program.relations[relation].given;
        let lists_keys = binds
            && (given > 1 || self.program.key_list(relation) != sorts.first().and_then(|&it| self.program.list_of(it)));
        for column in (0..given).filter(|_| lists_keys) {
            if let (Term::Anything, Some(list)) = (terms[column], self.program.list_of(sorts[column])) {
                let argument = &written.arguments[column];
                terms[column] = match self.binding_term(argument, sorts[column])? {
                    Term::Anything => Term::Variable(self.fresh(String::new(), sorts[column], argument.span)?),
                    term => term,
                };
                unbound.retain(|&other| other != column);
                let kind =
                    ConditionKind::Holds(Atom { relation: list, terms: vec![terms[column]], span: argument.span });
                self.body.push(Condition { kind, marks: Marks::default(), span: argument.span });
            }
        }
        let declared = &self.program.relations[relation];
        let missing = terms[..declared.given].iter().position(|term| *term == Term::Anything);
        if let Some(column) = missing.filter(|_| self.program.key_list(relation).is_none()) {
            let message = format!("`{}` needs to be given its `{}`", declared.name(), declared.columns[column].name);
            return Err(Problem::new(written.arguments[column].span, message).help("bind it in an earlier atom"));
        }
        for column in unbound {
            terms[column] = self.binding_term(&written.arguments[column], sorts[column])?;
        }
        Ok(Atom { relation, terms, span: written.span })
    }

    fn list(&mut self, variables: &[Word], written: &[Vec<syntax::Expression>]) -> Checked<ConditionKind> {
        let first = written.first().and_then(|row| row.first());
        if first.is_none() || written.iter().any(|row| row.len() != variables.len()) {
            let span = variables.first().map_or(first.map_or(Span::default(), |cell| cell.span), |word| word.span);
            return Err(Problem::new(span, "a list needs at least one row, and a value in each for every variable"));
        }
        let mut terms = Vec::new();
        let mut rows = vec![Vec::new(); written.len()];
        for (column, variable) in variables.iter().enumerate() {
            let (_, sort) = self.expression(&written[0][column])?;
            for (row, cells) in written.iter().zip(&mut rows) {
                let Expression::Constant(cell) = self.typed(&row[column], sort)? else {
                    return Err(Problem::new(row[column].span, "a list holds only constants"));
                };
                cells.push(cell);
            }
            terms.push(self.bind(variable, sort)?);
        }
        Ok(ConditionKind::List(terms, rows))
    }

    fn aggregate(
        &mut self,
        results: &[Word],
        name: &Word,
        arguments: &[syntax::Expression],
        over: &syntax::Atom,
    ) -> Checked<Aggregate> {
        let &(_, aggregator, takes, gives, usage) =
            AGGREGATORS.iter().find(|entry| entry.0 == name.text).ok_or_else(|| {
                Problem::new(name.span, format!("there is no aggregator called `{}`", name.text))
                    .suggest(&name.text, AGGREGATORS.map(|entry| entry.0))
            })?;
        let misuse = |span, message: &str| Problem::new(span, message).help(format!("write `agg {usage} in ...`"));
        let limits = match aggregator {
            Aggregator::Floor | Aggregator::Ceiling => 1,
            Aggregator::Within => 2,
            _ => 0,
        };
        let least = takes.trim_end_matches('*').len() + limits;
        if results.len() != gives.len() || arguments.len() < least || (arguments.len() > least && !takes.ends_with('*'))
        {
            return Err(misuse(name.span, "wrong number of arguments or results"));
        }
        let (arguments, limits) = arguments.split_at(arguments.len() - limits);
        let limits: Vec<_> = limits.iter().map(|limit| self.typed(limit, SortId::INT)).collect::<Checked<_>>()?;
        let (relation, sorts) = self.signature(over)?;
        if !limits.is_empty() && self.program.relations[relation].given > 0 {
            return Err(Problem::new(over.span, "only a stored relation can be searched"));
        }
        let (mut local, mut columns, mut item) = (Vec::new(), Vec::new(), None);
        for (place, argument) in arguments.iter().enumerate() {
            let word = if let ExpressionKind::Word(word) = &argument.kind { word.as_str() } else { "_" };
            let mut places = (0..sorts.len())
                .filter(|&column| matches!(&over.arguments[column].kind, ExpressionKind::Word(other) if other == word));
            let (Some(column), None, true) = (places.next(), places.next(), word != "_" && self.is_new(word)) else {
                return Err(misuse(argument.span, "expected a new variable that the atom after `in` has once"));
            };
            let is_item = takes.as_bytes().get(place) == Some(&b'i');
            let wanted = if is_item { *item.get_or_insert(sorts[column]) } else { SortId::INT };
            self.check_sort(sorts[column], wanted, argument.span)?;
            let base = self.program.base(wanted);
            // Ties break by id, and only the ids of listed types are the same on every run.
            if base != SortId::INT && self.program.sorts[base].listed_by.is_none() {
                let name = self.program.sort_name(wanted);
                return Err(Problem::new(argument.span, format!("{name} has no fixed order")));
            }
            local.push(word);
            columns.push(column);
        }
        let over = self.atom(over, false, &local)?;
        let sorts = gives.bytes().map(|kind| item.filter(|_| kind == b'i').unwrap_or(SortId::INT));
        let results = results.iter().zip(sorts).map(|(word, sort)| self.bind(word, sort)).collect::<Checked<_>>()?;
        Ok(Aggregate { aggregator, results, columns, limits, over })
    }
}
