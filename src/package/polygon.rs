//! Polygon packages.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use roxmltree::Node;

use super::shared;
use super::shared::unsupported;
use crate::config::Config;
use crate::model::{
    Aggregation, Batch, Comparison, Dialect, Expectation, Generation, Grader, Group, Interactive, Jury, Member,
    OutputCheck, Problem, Program, Recipe, Scale, Scoring, Solution, TaskKind, Test, Validation, Validator, Verdict,
};
use crate::paths::At;
use crate::units::Bytes;
use crate::{caps, encoding, paths, text};

pub fn load(config: &Config, problem: &mut Problem) -> Result<()> {
    let path = problem.root.join("problem.xml");
    let text = encoding::read(&path)?;
    ensure!(
        nesting(&text) <= caps::NESTING,
        "{}: elements are nested more than {} deep",
        paths::shown(&path),
        caps::NESTING
    );
    let document = roxmltree::Document::parse(&text).at(&path)?;
    let xml = document.root_element();
    if all(xml, "judging").iter().any(|judging| judging.attribute("run-count").is_some_and(|count| count != "1")) {
        return Err(unsupported(&path, "running a solution twice (`run-count`)"));
    }
    read(config, problem, xml).at(&path)
}

fn read(config: &Config, problem: &mut Problem, xml: Node<'_, '_>) -> Result<()> {
    let root = problem.root.clone();
    let testsets = all(xml, "judging/testset");
    let testset = *testsets
        .iter()
        .find(|testset| testset.attribute("name") == Some("tests"))
        .or(testsets.first())
        .context("there is no <testset>")?;
    let names = all(xml, "names/name");
    let name = names.iter().find(|name| name.attribute("language") == Some("english")).or(names.first());
    problem.title = name.and_then(|name| name.attribute("value")).unwrap_or_default().into();
    problem.limits.time = shared::seconds(&format!("{}ms", text_of(testset, "time-limit")?)).context("<time-limit>")?;
    problem.limits.memory = format!("{}b", text_of(testset, "memory-limit")?)
        .parse::<Bytes>()
        .map_err(anyhow::Error::msg)
        .context("<memory-limit>")?;
    problem.build_context.include.push(root.join("files"));

    let task = &mut problem.task;
    let named_file = |key: &str| {
        testset.parent()?.attribute(key).filter(|name| !["", "stdin", "stdout"].contains(name)).map(String::from)
    };
    let jury = |path: &str| {
        all(xml, path)
            .first()
            .map(|&source| anyhow::Ok(Jury { program: program(&root, source)?, dialect: Dialect::Testlib }))
            .transpose()
    };
    let checker = jury("assets/checker/source")?;
    task.kind = match jury("assets/interactor/source")? {
        Some(interactor) => TaskKind::Interactive(Interactive { interactor, checker }),
        None => TaskKind::Batch(Batch {
            input_file: named_file("input-file"),
            output_file: named_file("output-file"),
            check: OutputCheck::new(checker, Comparison::default()),
        }),
    };
    task.jury_limits.time = shared::JURY_TIME;
    graders(config, problem, xml)?;

    let tests = all(testset, "tests/test");
    shared::check_counts(tests.len(), 0)?;
    if let Ok(count) = text_of(testset, "test-count") {
        ensure!(count.parse() == Ok(tests.len()), "<test-count> is {count}, but {} tests are listed", tests.len());
    }
    for (&node, number) in tests.iter().zip(1..) {
        let [input, answer] = ["input-path-pattern", "answer-path-pattern"]
            .map(|key| text_of(testset, key).and_then(|pattern| numbered(pattern, number)));
        let test = Test::new(number.to_string(), root.join(input?), root.join(answer?));
        if !test.input.exists() || !test.answer.exists() {
            let command = node.attribute("cmd").filter(|_| !test.input.exists());
            let input =
                command.map(|command| generation(problem, xml, command, node.attribute("from-file"))).transpose()?;
            ensure!(
                input.is_some() || test.input.exists(),
                "test {number} was written by hand, and {} is missing",
                paths::shown(&test.input)
            );
            problem.recipes.push(Recipe { test: number - 1, input, ..Recipe::default() });
        }
        problem.tests.push(Test { is_sample: node.attribute("sample") == Some("true"), ..test });
    }
    problem.scoring = scoring(&mut problem.tests, &tests, &all(testset, "groups/group"))?;

    for source in all(xml, "assets/validators/validator/source") {
        let cases = tests.iter().enumerate().map(|(test, node)| {
            let group = node.attribute("group");
            let arguments =
                ["--testset", "tests"].into_iter().chain(group.into_iter().flat_map(|group| ["--group", group]));
            Validation::new(test, arguments.map(String::from).collect(), group.map(String::from))
        });
        problem.validators.push(Validator {
            program: program(&root, source)?,
            success: 0,
            takes_path: false,
            default_arguments: Vec::new(),
            cases: cases.collect(),
        });
    }
    all(xml, "assets/solutions/solution/source").into_iter().try_for_each(|source| solution(problem, source))
}

fn generation(problem: &mut Problem, xml: Node<'_, '_>, command: &str, file: Option<&str>) -> Result<Generation> {
    let words = shlex::split(command).unwrap_or_else(|| command.split_whitespace().map(String::from).collect());
    let (name, arguments) = words.split_first().context("a test has an empty `cmd`")?;
    let is_it = |source: &Node<'_, '_>| {
        source.attribute("path").is_some_and(|path| paths::stem(Path::new(path)) == name.trim_end_matches(".exe"))
    };
    let source = all(xml, "files/executables/executable/source")
        .into_iter()
        .find(is_it)
        .with_context(|| format!("there is no generator `{name}`"))?;
    let generator = shared::generator(problem, program(&problem.root, source)?);
    Ok(Generation { generator, arguments: arguments.to_vec(), file: file.map(Into::into), reads: Vec::new() })
}

/// Resources marked for solutions are compiled with them.
fn graders(config: &Config, problem: &mut Problem, xml: Node<'_, '_>) -> Result<()> {
    for resource in all(xml, "files/resources/file") {
        if !all(resource, "assets/asset").iter().any(|asset| asset.attribute("name") == Some("solution")) {
            continue;
        }
        let path = problem.root.join(resource.attribute("path").context("a <file> has no path")?);
        for kind in resource.attribute("for-types").unwrap_or_default().split([';', ',']) {
            let Ok(language) = config.language(kind.trim().split('.').next().unwrap_or_default()) else { continue };
            let name = Some(language.name.clone());
            if !problem.graders.iter().any(|grader| grader.language == name) {
                problem.graders.push(Grader { language: name.clone(), ..Grader::default() });
            }
            for grader in problem.graders.iter_mut().filter(|grader| grader.language == name) {
                grader.files.push((paths::name(&path).into(), path.clone()));
                grader.entry = grader.entry.take().or(language.is_source(&path).then(|| paths::name(&path).into()));
                grader.submission_name = (language.name == "python").then(|| "solution.py".into());
            }
        }
    }
    problem.needs_grader = !problem.graders.is_empty();
    Ok(())
}

fn scoring(tests: &mut [Test], nodes: &[Node<'_, '_>], declared: &[Node<'_, '_>]) -> Result<Scoring> {
    let points_of = |node: &Node<'_, '_>| {
        node.attribute("points").map(str::parse::<f64>).transpose().context("`points` is not a number")
    };
    let worths = nodes.iter().map(|node| Ok(points_of(node)?.unwrap_or(0.0))).collect::<Result<Vec<f64>>>()?;
    let group_of = |test: usize| nodes[test].attribute("group").unwrap_or("tests");
    let mut names: Vec<&str> = (0..nodes.len()).map(group_of).collect();
    names.sort_by(|a, b| text::natural_order(a, b));
    names.dedup();
    shared::check_counts(0, names.len())?;

    let mut groups = Vec::new();
    for &name in &names {
        let node = declared.iter().find(|group| group.attribute("name") == Some(name));
        let members: Vec<usize> = (0..nodes.len()).filter(|&test| group_of(test) == name).collect();
        let total: f64 = members.iter().map(|&test| worths[test]).sum();
        let policy = node.and_then(|node| node.attribute("points-policy")).unwrap_or("each-test");
        ensure!(["each-test", "complete-group"].contains(&policy), "the points policy `{policy}` is not supported");
        let mut group = if policy == "complete-group" {
            Group::subtask(
                name,
                node.map(points_of).transpose()?.flatten().unwrap_or(total),
                Aggregation::Min,
                &members,
            )
        } else {
            Group {
                members: members.iter().map(|&test| Member::test(test, worths[test])).collect(),
                ..Group::subtask(name, total, Aggregation::Sum, &[])
            }
        };
        for dependency in node.map(|&node| all(node, "dependencies/dependency")).unwrap_or_default() {
            let required = dependency.attribute("group").unwrap_or_default();
            group.requires.push(
                names
                    .iter()
                    .position(|name| *name == required)
                    .with_context(|| format!("group {name} depends on `{required}`, which has no tests"))?,
            );
        }
        // A checker's points are out of the test's own, or out of the group's if only that has any.
        for test in members {
            let most = if total > 0.0 && group.aggregation == Aggregation::Sum || worths[test] > 0.0 {
                worths[test]
            } else {
                group.points
            };
            tests[test].options_mut().scale = if most > 0.0 { Scale::OutOf(most) } else { Scale::Ignored };
        }
        groups.push(group);
    }
    if groups.iter().any(|group| group.points > 0.0) {
        return Ok(Scoring::sum_of(groups));
    }
    tests.iter_mut().for_each(|test| test.options_mut().scale = Scale::PassFail);
    Ok(Scoring::whole(tests.len()))
}

fn solution(problem: &mut Problem, source: Node<'_, '_>) -> Result<()> {
    use Verdict::{Ac, Mle, Pc, Tle, Wa};
    let (program, tag) = (
        program(&problem.root, source)?,
        source.parent().and_then(|solution| solution.attribute("tag")).unwrap_or_default(),
    );
    let verdicts = match tag {
        "main" | "accepted" => vec![Ac],
        "wrong-answer" | "presentation-error" => vec![Wa],
        "time-limit-exceeded" => vec![Tle],
        "memory-limit-exceeded" => vec![Mle],
        "time-limit-exceeded-or-accepted" => vec![Tle, Ac],
        "time-limit-exceeded-or-memory-limit-exceeded" => vec![Tle, Mle],
        "rejected" => [&Verdict::FAULTS[..], &[Pc]].concat(),
        _ => {
            problem.unchecked.push(format!("{} is tagged `{tag}`, and is not run", paths::name(program.path())));
            return Ok(());
        }
    };
    if tag == "main" {
        problem.reference = Some(program.clone());
    }
    problem.solutions.push(Solution { program, expectations: vec![Expectation::Verdict(verdicts)] });
    Ok(())
}

/// Old C++ often fails under a new standard, so a source is built under the one that its type names.
fn program(root: &Path, source: Node<'_, '_>) -> Result<Program> {
    let mut program = Program::jury(root.join(source.attribute("path").context("a <source> has no path")?));
    match source.attribute("type").unwrap_or_default() {
        kind if kind.starts_with("cpp") => {
            let standard =
                ["23", "20", "17"].into_iter().find(|year| kind.contains(&format!("++{year}"))).unwrap_or("14");
            program.flags.push(format!("-std=gnu++{standard}"));
        }
        "python.2" | "python.pypy2" => program.language = Some("python2".into()),
        _ => {}
    }
    Ok(program)
}

/// Fills in a pattern such as `tests/%02d.a`.
fn numbered(pattern: &str, number: usize) -> Result<String> {
    let parts = pattern.split_once('%').and_then(|(before, rest)| Some((before, rest.split_once('d')?)));
    let (before, (width, after)) = parts.with_context(|| format!("`{pattern}` has no place for a test's number"))?;
    Ok(format!("{before}{number:0width$}{after}", width = width.parse::<u8>().unwrap_or(0).into()))
}

/// The elements at a path of names below a node.
fn all<'a, 'input>(node: Node<'a, 'input>, path: &str) -> Vec<Node<'a, 'input>> {
    path.split('/').fold(vec![node], |nodes, name| {
        nodes.iter().flat_map(Node::children).filter(|child| child.has_tag_name(name)).collect()
    })
}

fn text_of<'a>(node: Node<'a, '_>, name: &str) -> Result<&'a str> {
    all(node, name).first().and_then(Node::text).map(str::trim).with_context(|| format!("there is no <{name}>"))
}

/// An estimate of the depth, taken before the parser, which recurses, sees the text.
fn nesting(xml: &str) -> usize {
    let depths = xml.split('<').skip(1).scan(0usize, |depth, tag| {
        let opens = tag.starts_with(|c: char| !"/?!".contains(c)) && !tag.trim_end().ends_with("/>");
        *depth = (*depth + usize::from(opens)).saturating_sub(usize::from(tag.starts_with('/')));
        Some(*depth)
    });
    depths.max().unwrap_or(0)
}
