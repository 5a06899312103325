use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::{
    ArraySpacing, Clause, Commented, Expression, FormatTree, Function, Infix, LayoutLine, LineItem, Located, Name,
};
use super::{Property, Rounds, RuleLine, Term};
use crate::examples::FORMATS;
use crate::{GraphKind, InputFormat, Relation, Span, stamp};

/// Some are also words of the language, which may still name a value.
fn any_name() -> BoxedStrategy<String> {
    select(&["N", "a", "x_1", "e5", "가", "sum", "len", "all", "text", "tree", "end"][..]).prop_map_into().boxed()
}

fn names(least: usize) -> BoxedStrategy<Vec<Name>> {
    vec(any_name().prop_map(Name::from), least..4).boxed()
}

fn any_text() -> BoxedStrategy<String> {
    select(&["", "0", "007", "1,000", "U", "a-z", "0 0", "#", "\"", "\\", "'", "and", "≤"][..]).prop_map_into().boxed()
}

fn call_of_name(functions: &'static [Function]) -> BoxedStrategy<Expression> {
    (select(functions), any_name()).prop_map(|(function, name)| function.of([Expression::name(&name)])).boxed()
}

fn any_number() -> BoxedStrategy<Expression> {
    (select(vec![0, 5, 120, Span::LIMIT]), 0..4u32).prop_map(|(n, places)| Term::Number(n, places).into()).boxed()
}

fn any_expression() -> BoxedStrategy<Expression> {
    let leaf = prop_oneof![
        any_number(),
        any_text().prop_map(|word| Expression::word(&word)),
        any_name().prop_map(|name| Expression::name(&name)),
        call_of_name(&[Function::Len, Function::Index, Function::Previous, Function::Above]),
    ];
    let nested = leaf.prop_recursive(3, 10, 2, |inner| {
        let functions = select(&[Function::Min, Function::Max, Function::Gcd][..]);
        prop_oneof![
            6 => (inner.clone(), select(&Infix::ALL[..]), inner.clone()).prop_map(|(a, sign, b)| a.binary(sign, b)),
            2 => inner.clone().prop_map(|own| -own),
            1 => inner.clone().prop_map(Expression::abs),
            1 => inner.clone().prop_map(Expression::bracketed),
            1 => (any_name(), vec(inner.clone(), 1..3)).prop_map(|(name, indexes)| Expression::element(&name, indexes)),
            1 => (functions, vec(inner, 1..3)).prop_map(|(function, arguments)| function.of(arguments)),
        ]
    });
    nested.boxed()
}

fn any_relation() -> BoxedStrategy<Relation> {
    use Relation::{AtLeast, AtMost, Equal, Greater, Less, Unequal};
    select(&[Less, AtMost, Equal, Unequal, AtLeast, Greater][..]).boxed()
}

fn any_chain(expression: &BoxedStrategy<Expression>) -> BoxedStrategy<Clause> {
    let group = || vec(expression.clone(), 1..3);
    let links = vec((any_relation().prop_map(Located::from), group()), 1..3);
    (group(), links).prop_map(|(first, links)| Clause::Chain(first, links)).boxed()
}

fn any_clause(expression: &BoxedStrategy<Expression>) -> BoxedStrategy<Clause> {
    use GraphKind::{Acyclic, Connected, Ring, RootedTree, Simple, Tree};
    use Property::{Decreasing, Distinct, Increasing, Nondecreasing, Nonincreasing, Permutation, Prime, Symmetric};
    let (one, group) = (|| expression.clone(), || vec(expression.clone(), 1..3));
    let property = prop_oneof![
        any_text().prop_map(|alphabet| Property::Text(alphabet.into())),
        any_text().prop_map(Property::Balanced),
        (any::<bool>(), option::of(one())).prop_map(|(is_signed, base)| Property::Digits { is_signed, base }),
        one().prop_map(Property::Decimal),
        one().prop_map(Property::Padded),
        option::of(any_name().prop_map(Name::from)).prop_map(Property::DistinctPer),
        select(&[Tree, RootedTree, Ring, Simple, Connected, Acyclic][..]).prop_map(Property::Graph),
        select(vec![Increasing, Nondecreasing, Decreasing, Nonincreasing, Distinct, Permutation, Symmetric, Prime]),
    ];
    let properties = vec(property.prop_map(Located::from), 1..3).boxed();
    let whole_list = prop_oneof![
        Just(Expression::name("answer")),
        one().prop_map(|term| Function::Sum.of([term])),
        (any_name(), group()).prop_map(|(list, all)| Function::Count.of([vec![Expression::name(&list)], all].concat())),
        call_of_name(&[Function::Distinct, Function::Border, Function::Diagonal]),
    ];
    let option =
        prop_oneof![any_number(), any_number().prop_map(|n| -n), any_text().prop_map(|w| Expression::word(&w))];
    let clause = prop_oneof![
        3 => any_chain(expression),
        1 => any_text().prop_map(|file| Clause::Program(file.into())),
        1 => (whole_list, any_relation(), one()).prop_map(|(left, relation, right)| left.compared(relation, right)),
        1 => (names(1), vec(option, 1..4)).prop_map(|(names, values)| Clause::In(names, values)),
        1 => (names(1), any_name()).prop_map(|(names, list)| Clause::Among(names, list.into())),
        1 => (names(1), properties.clone()).prop_map(|(names, all)| Clause::Is(names, all)),
        1 => (names(2), properties).prop_map(|(names, all)| Clause::TupleIs(names, all)),
    ];
    clause.boxed()
}

fn commented<T: std::fmt::Debug>(line: impl Strategy<Value = T>) -> impl Strategy<Value = Commented<T>> {
    let comments = (select(vec![vec![], vec![], vec!["where".into(), "\"".into()]]), option::of(any_text()));
    (line, comments).prop_map(|(line, (above, beside))| Commented { above, line: line.into(), beside })
}

fn any_layout_line(expression: &BoxedStrategy<Expression>) -> BoxedStrategy<LayoutLine> {
    let one = || expression.clone();
    let single =
        prop_oneof![any_text().prop_map(LineItem::Literal), any_name().prop_map(LineItem::Value), Just(LineItem::Glue)];
    let spaced = prop_oneof![Just(ArraySpacing::Blank), any_text().prop_map(ArraySpacing::Separator)];
    let spacing = prop_oneof![spaced.clone(), Just(ArraySpacing::Unspaced)];
    let members = prop_oneof![
        (vec(any_name().prop_map(LineItem::Value).prop_map(Located::from), 1), spacing.clone()),
        (vec(single.clone().prop_map(Located::from), 1..4), spaced),
    ];
    let array = (members, one(), option::of(one())).prop_map(|((items, spacing), count, up_to)| LineItem::Array {
        items,
        count,
        up_to,
        spacing,
    });
    let item = prop_oneof![2 => single, 1 => array];
    let values = vec(item.prop_map(Located::from), 1..4).prop_map(LayoutLine::Values).boxed();
    let leaf = prop_oneof![
        3 => values.clone(),
        1 => vec(commented(values), 1..3).prop_map(LayoutLine::OneOf),
        1 => (any_name(), [one(), one()], spacing)
            .prop_map(|(name, sides, spacing)| LayoutLine::Grid { name: name.into(), sides, spacing }),
    ];
    let open = (one(), one(), option::of(any_text()));
    let rounds = prop_oneof![
        one().prop_map(Rounds::Given),
        open.prop_map(|(least, most, terminator)| Rounds::Until { least, most, terminator }),
    ];
    let repeat = move |inner| {
        (rounds.clone(), vec(commented(inner), 1..3)).prop_map(|(rounds, body)| LayoutLine::Repeat(rounds, body))
    };
    leaf.prop_recursive(2, 4, 2, repeat).boxed()
}

fn any_tree() -> impl Strategy<Value = FormatTree> {
    let expression = any_expression();
    let chains = || vec(any_chain(&expression), 1..3);
    let rule = prop_oneof![
        1 => (option::of(any_text()), (chains(), chains()).prop_map(|(when, then)| vec![Clause::If(when, then)])),
        4 => (option::of(any_text()), vec(any_clause(&expression), 1..3)),
        1 => (any_name().prop_map(Some), Just(Vec::new())),
    ];
    let rules = vec(commented(rule.prop_map(|(subtask, clauses)| RuleLine { subtask, clauses })), 0..3);
    (vec(commented(any_layout_line(&expression)), 1..3), rules, vec(any_text(), 0..2), any::<bool>()).prop_map(
        |(layout, rules, last_comments, is_stamped)| {
            let tree = FormatTree { stamp: None, layout, rules, last_comments };
            if is_stamped { stamp::stamped(tree) } else { tree }
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(25), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_printed_tree_parses_back_to_itself(tree in any_tree()) {
        let text = tree.to_string();
        let parsed = FormatTree::parse(&text).map_err(|mistake| TestCaseError::fail(format!("{text}\n{mistake:?}")))?;
        prop_assert_eq!(&parsed, &tree, "{}", text);
        prop_assert_eq!(parsed.to_string(), text.clone());
        prop_assert_eq!(stamp::is_untouched(&text), tree.stamp.is_some());
    }
}

#[test]
fn the_examples_keep_their_tree_and_their_lines_when_printed() {
    let lines =
        |text: &str| Vec::from_iter(text.lines().map(|line| line.trim().to_owned()).filter(|own| !own.is_empty()));
    for example in FORMATS {
        let tree = FormatTree::parse(example).unwrap();
        assert_eq!(FormatTree::parse(&tree.to_string()).unwrap(), tree);
        assert_eq!(lines(&tree.to_string()), lines(example));
    }
}

#[test]
fn brackets_are_printed_only_where_they_are_needed() {
    let [a, b, c] = ["a", "b", "c"].map(|name| move || Expression::name(name));
    for (expression, text) in [
        (a() - b() - c(), "a - b - c"),
        (a() - (b() - c()), "a - (b - c)"),
        ((a() + b()) * -c(), "(a + b) * -c"),
        (a() / (b() * c()), "a / (b * c)"),
        (-a().pow(b()), "-a^b"),
        ((-a()).pow(b().pow(c())), "(-a)^(b^c)"),
        (a().pow(-b()).pow(c()), "a^(-b)^c"),
        (-(-a() / 3), "-(-a / 3)"),
    ] {
        assert_eq!(expression.to_string(), text);
    }
}

#[test]
fn the_caveats_in_a_stored_file_count_until_its_stamp_is_deleted() {
    let body = "\nN\n\nwhere\n1 <= N <= 9   # upper end guessed: no bound was found\nsubtask 1: all\n\
        # not understood in subtask 1: N is lucky.\n# not understood: There is a way.\n";
    let caveats = InputFormat::parse(&format!("inferred 0123456789ab\n{body}"), "f").unwrap().caveats;
    assert_eq!(caveats.not_understood, ["in subtask 1: N is lucky.", "There is a way."]);
    assert_eq!(caveats.unbounded, ["1 <= N <= 9"]);
    assert!(InputFormat::parse(body, "f").unwrap().caveats.not_understood.is_empty());
}

#[test]
fn a_built_rule_that_no_file_could_hold_is_refused() {
    let with_options = |count: i128| {
        let clauses = vec![Clause::is_in("N", (0..count).map(Expression::from).collect())];
        let rules = vec![RuleLine { subtask: None, clauses }.into()];
        InputFormat::resolve(&FormatTree { rules, ..FormatTree::parse("N").unwrap() }, "f")
    };
    assert!(with_options(150).is_ok());
    assert!(with_options(0).is_err() && with_options(250).is_err());
}
