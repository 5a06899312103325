use std::process::Command;

use crate::input::tests::{FORMATS, generated};
use crate::input::{InputFormat, Strictness};
use crate::model::{InputPlan, Shape};
use crate::text;

const DRIVER: &str = "
import json, input_format
for line in open('cases'):
    description, inputs = json.loads(line)
    for text in inputs:
        try: print(input_format.check(description, text.encode(), False) or 'valid')
        except input_format.Invalid: print('invalid')";

/// Some generated inputs, and each with one small change at each place.
fn inputs(format: &str) -> Vec<String> {
    let plan = |seed| InputPlan { seed, size: seed, cases: 2, shape: Shape::Mixed, fills_case: false, subtask: None };
    let valid = Vec::from_iter((2..5).map(|seed| generated(format, &plan(seed)).unwrap()));
    let changed = valid.iter().flat_map(|input| {
        let edits = (0..input.len().min(40))
            .flat_map(|at| ["", "0", "1", "2", "3", "9", "-", " ", "\n", "#", "a"].map(|new| (at, new)));
        edits.flat_map(move |(at, new)| [at, at + 1].map(|rest| format!("{}{new}{}", &input[..at], &input[rest..])))
    });
    changed.chain(valid.iter().cloned()).collect()
}

#[test]
fn the_exported_validator_agrees_with_the_judges_own() {
    let (folder, all) = (tempfile::tempdir().unwrap(), FORMATS.map(|format| (format, inputs(format))));
    let cases = all.iter().map(|(format, inputs)| {
        let format = InputFormat::parse(format, "f").unwrap();
        serde_json::to_string(&(format.constraints(None).unwrap().portable(), inputs)).unwrap() + "\n"
    });
    std::fs::write(folder.path().join("cases"), String::from_iter(cases)).unwrap();
    std::fs::write(folder.path().join("input_format.py"), include_str!("scripts/input_format.py")).unwrap();
    let Ok(ran) = Command::new("python3").args(["-c", DRIVER]).current_dir(&folder).output() else {
        assert!(std::env::var_os("CI").is_none(), "CI must have python3");
        return std::io::Write::write_all(&mut std::io::stderr(), b"skipping a test: no python3\n").unwrap();
    };
    assert!(ran.status.success(), "{}", text::from_bytes(&ran.stderr));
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
