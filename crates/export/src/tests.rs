//! The scripts that go into a package must agree with the judge's own code.

use std::fs::File;
use std::io::Write;
use std::process::{Command, Output};

use judge_base::text;
use judge_base::units::Bytes;
use judge_engine::check::compare;
use judge_format::examples::FORMATS;
use judge_format::{GenerationEnd, InputFormat, Strictness};
use judge_model::{Comparison, InputPlan, Shape, Spacing, Tolerance};

use crate::programs::comparison_arguments;

const DRIVER: &str = "
import json, input_format
for line in open('cases'):
    description, inputs = json.loads(line)
    for text in inputs:
        try: print(input_format.check(description, text.encode(), False) or 'valid')
        except input_format.Invalid: print('invalid')";

/// `None` if the tool is missing, and the test must be skipped.
fn succeeds(command: &mut Command) -> Option<Output> {
    let Ok(ran) = command.output() else {
        let tool = text::from_os(command.get_program());
        assert!(std::env::var_os("CI").is_none(), "CI must have {tool}");
        writeln!(std::io::stderr(), "skipping a test: no {tool}").unwrap();
        return None;
    };
    assert!(ran.status.success(), "{}", text::from_bytes(&ran.stderr));
    Some(ran)
}

fn generated(format: &str, plan: &InputPlan) -> String {
    let format = InputFormat::parse(format, "f").unwrap();
    match format.constraints(None).unwrap().generate(plan, Bytes::from_mib(1), || Ok(Vec::new())).unwrap() {
        GenerationEnd::Done(bytes) => text::from_bytes(&bytes),
        GenerationEnd::TooLarge { .. } => panic!("too large"),
    }
}

/// Some generated inputs, and each with one small change at each place.
fn inputs(format: &str) -> Vec<String> {
    let plan = |seed| InputPlan { seed, size: seed, cases: 2, shape: Shape::Mixed, fills_case: false, subtask: None };
    let valid = Vec::from_iter((2..5).map(|seed| generated(format, &plan(seed))));
    let changed = valid.iter().flat_map(|input| {
        let edits = (0..input.len().min(40))
            .flat_map(|at| ["", "0", "1", "2", "3", "9", "-", " ", "\n", "#", "a"].map(|new| (at, new)));
        edits.flat_map(move |(at, new)| [at, at + 1].map(|rest| format!("{}{new}{}", &input[..at], &input[rest..])))
    });
    changed.chain(valid.iter().cloned()).collect()
}

#[test]
fn the_exported_validator_agrees_with_the_judges_own() {
    let (folder, all) =
        (tempfile::tempdir().unwrap(), Vec::from_iter(FORMATS.iter().map(|format| (format, inputs(format)))));
    let cases = all.iter().map(|(format, inputs)| {
        let format = InputFormat::parse(format, "f").unwrap();
        serde_json::to_string(&(format.constraints(None).unwrap().portable(), inputs)).unwrap() + "\n"
    });
    std::fs::write(folder.path().join("cases"), String::from_iter(cases)).unwrap();
    std::fs::write(folder.path().join("input_format.py"), include_str!("scripts/input_format.py")).unwrap();
    let Some(ran) = succeeds(Command::new("python3").args(["-c", DRIVER]).current_dir(&folder)) else { return };
    let printed = text::from_bytes(&ran.stdout);
    let mut theirs = printed.lines();
    for (text, inputs) in &all {
        let format = InputFormat::parse(text, "f").unwrap();
        let constraints = format.constraints(None).unwrap();
        for input in inputs {
            let flaw = constraints.rejection(input.as_bytes(), Strictness::Spaces).unwrap();
            let ours = if flaw.is_none() { "valid" } else { "invalid" };
            assert_eq!(theirs.next(), Some(ours), "{text}\n{input:?}\n{flaw:?}");
        }
    }
}

#[test]
fn the_exported_comparison_agrees_with_the_judges_own() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    std::fs::write(path("compare.cpp"), include_str!("scripts/compare.cpp")).unwrap();
    let Some(_) = succeeds(Command::new("g++").args(["compare.cpp", "-o", "compare"]).current_dir(&folder)) else {
        return;
    };

    let gaps = ["", " ", "  ", "\t", "\n", "\r\n", " \n", "\n ", "\n\n", "\r", "\u{A0}", "\u{FEFF}", "\0"];
    let spaced = gaps
        .map(|gap| [format!("{gap}a b\nc\n"), format!("a{gap}b\nc\n"), format!("a b{gap}c\n"), format!("a b\nc{gap}")]);
    let words = "0.3 0.4 0.41 .2 +3e-1 0x0.5 0.3x 1e 0 -0 -0.0 1000 1010 1011 nan NaN inf 1e999 2e999".split(' ');
    let mut pairs = Vec::from_iter(spaced.iter().flatten().map(|got| ("a b\nc\n", got.as_str())));
    pairs.extend(
        ["0.3", "0.0", "1000", "nan", "1e999"].iter().flat_map(|&own| words.clone().map(move |got| (own, got))),
    );
    pairs.extend([("a", "A"), ("a", ""), ("", "\n"), (" a", "a"), ("\u{FEFF}a\u{A0}b\r\n", "a b\n")]);
    pairs.extend(["c\na b", "c\nb a", "C\n\nA  b", "c\na b\nc", "a b", "c a b"].map(|got| ("a b\nc\n", got)));

    let (usual, tolerance) = (Comparison::default(), Some(Tolerance { absolute: 0.1, relative: 0.01 }));
    let others = [
        Comparison { tolerance, ignores_case: true, ..usual },
        Comparison { keeps_bom: true, ..usual },
        Comparison { spacing: Spacing::UnorderedLines, ignores_case: true, ..usual },
    ];
    let spacings = [
        Spacing::Lines,
        Spacing::Tokens,
        Spacing::Exact,
        Spacing::Breaks,
        Spacing::UnorderedLines,
        Spacing::UnorderedTokens,
    ];
    for rules in spacings.map(|spacing| Comparison { spacing, ..usual }).into_iter().chain(others) {
        for (expected, got) in &pairs {
            std::fs::write(path("answer"), expected).unwrap();
            std::fs::write(path("output"), got).unwrap();
            let mut command = Command::new(path("compare"));
            command.args(["input", "answer", "."]).args(comparison_arguments(rules).split(' ')).current_dir(&folder);
            let code = command.stdin(File::open(path("output")).unwrap()).status().unwrap().code();
            let is_right = compare(expected.as_bytes(), got.as_bytes(), rules).unwrap().is_none();
            assert_eq!(code, Some(if is_right { 42 } else { 43 }), "{expected:?} {got:?} {rules:?}");
        }
    }
}
