mod doubts;
mod layouts;
mod rules;

use judge_format::{FormatCaveats, InputFormat};
use judge_statement::{Statement, read};

use crate::{Inference, InferredFormat, ProblemPage, restore_line_breaks};

fn infer(page: &ProblemPage<'_>) -> anyhow::Result<InferredFormat> {
    Inference::new(page)?.format(0)
}

/// A statement in Markdown, or in TeX if it starts with a command.
fn document(source: &str) -> Statement {
    if source.starts_with('\\') { read::tex(source) } else { read::markdown(source).unwrap() }
}

/// The file without its first line, its remarks and its empty lines.
fn inferred(statement: &str, inputs: &[&str]) -> String {
    let text = infer(&ProblemPage { statement: &document(statement), inputs, answers: &[], subtasks: &[] })
        .map_or_else(|error| format!("\n{error:#}"), |inferred| inferred.tree.to_string());
    let lines = text.lines().skip(1).map(|line| line.rsplit_once(" # ").map_or(line, |(rule, _)| rule).trim_end());
    Vec::from_iter(lines.filter(|line| !line.is_empty() && !line.starts_with('#'))).join("; ")
}

/// The caveats that a format's own comments give, where the statement is a story, an input section and an output section.
fn caveats([story, input, output]: [&str; 3], sample: &str, answer: &str) -> FormatCaveats {
    let statement = &document(&format!("{story}\n## Input\n{input}\n## Output\n{output}"));
    let tree = infer(&ProblemPage { statement, inputs: &[sample], answers: &[answer], subtasks: &[] }).unwrap().tree;
    InputFormat::parse(&tree.to_string(), judge_format::FILE).unwrap().caveats
}

const LIST: &str = "첫째 줄에 N이 주어진다. (1 ≤ N ≤ 1,000) 둘째 줄에 N개의 정수 A_i가 주어진다. (-1000 ≤ A_i ≤ 1000)";
const ENGLISH_LIST: &str =
    "The first line contains n (1 ≤ n ≤ 10^5). The second line contains n integers a_i (1 ≤ a_i ≤ 10^9).";
