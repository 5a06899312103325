//! Each rule has a statement in `fixtures/` on which it must give a rule, and a snapshot of every stage beside that.

use std::path::Path;

use judge_statement::read;

use crate::promises::PROMISES;
use crate::rules::{self, ANSWER_SIGN, RULES};
use crate::{Inference, ProblemPage};

fn stages(fixture: &str) -> String {
    let (statement, sample) = fixture.split_once("## Sample input\n").unwrap();
    let (input, answer) = sample.split_once("## Sample output\n").unwrap();
    let statement = &read::markdown(statement).unwrap();
    Inference::new(&ProblemPage { statement, inputs: &[input], answers: &[answer], subtasks: &[] }).unwrap().stages()
}

#[test]
fn each_rule_works_on_its_fixture() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures");
    let rules = RULES.iter().chain([&ANSWER_SIGN]).map(|rule| rule.name).filter(|&name| name != rules::PROMISES);
    let promises = PROMISES.iter().filter(|promise| promise.words.is_some()).map(|promise| promise.name);
    for name in rules.chain(promises).chain(["kinds"]) {
        let stages = stages(&std::fs::read_to_string(folder.join(name).with_extension("md")).expect(name));
        assert!(stages.contains(&format!("kept {name}: ")), "{name} gave no rule:\n{stages}");
        insta::with_settings!({ snapshot_path => &folder, prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(name, stages);
        });
    }
}
