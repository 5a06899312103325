//! The other languages of a Baekjoon page, which it holds as JSON in Base64.

use std::collections::BTreeMap;

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use judge_statement::source::language_code;
use judge_statement::{Statement, TextBlock, read};
use serde_json::Value;

use crate::sites::boj;

const SECTIONS: [(&str, &str); 5] =
    [("description", "Problem"), ("input", "Input"), ("output", "Output"), ("limit", "Limits"), ("hint", "Hint")];

/// Each statement, by its language's code. The one that the page shows is left out.
pub fn parse(encoded: &str, shown_title: &str) -> Result<BTreeMap<&'static str, Statement>> {
    if encoded.trim().is_empty() {
        return Ok(BTreeMap::new());
    }
    let all: Vec<BTreeMap<String, Value>> = serde_json::from_slice(&BASE64_STANDARD.decode(encoded.trim())?)?;
    let shown = all.iter().position(|own| field(own, "title").trim() == shown_title).unwrap_or(0);
    let others = all.iter().enumerate().filter(|(place, _)| *place != shown);
    let known = others.filter_map(|(_, own)| Some((language_code(field(own, "problem_lang_tcode"))?, own)));
    known.map(|(code, own)| Ok((code, statement(own)?))).collect()
}

fn field<'a>(translation: &'a BTreeMap<String, Value>, key: &str) -> &'a str {
    translation.get(key).and_then(Value::as_str).unwrap_or_default()
}

fn statement(translation: &BTreeMap<String, Value>) -> Result<Statement> {
    let numbered = translation.keys().filter_map(|key| {
        let subtask = key.strip_prefix("subtask").map(|number| format!("Subtask {number}"));
        Some((key.as_str(), subtask.or(key.strip_prefix("sample_explain_").map(boj::explanation_heading))?))
    });
    let mut numbered = Vec::from_iter(numbered);
    numbered.sort_by_key(|(key, _)| (key.starts_with("sample"), key.len()));
    let parts = SECTIONS.into_iter().map(|(key, heading)| (key, heading.to_owned())).chain(numbered);
    let sections = parts.map(|(key, heading)| Ok((heading, boj::simplified(read::html(field(translation, key))?))));
    let title = match read::html(field(translation, "title"))?.blocks.pop() {
        Some(TextBlock::Paragraph(title)) => title,
        _ => Vec::new(),
    };
    Ok(Statement::of_sections(&sections.collect::<Result<Vec<_>>>()?).with_title(title))
}
