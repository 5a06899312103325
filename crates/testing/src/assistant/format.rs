//! Asks the assistant for an `input.format`.

use anyhow::{Result, ensure};
use judge_base::{caps, text};
use judge_format::syntax::FormatTree;
use judge_format::{FILE, InputFormat, stamp};

use super::dialogue::{Assistant, code_block};

const TASK: &str = include_str!("format.md");
/// The assistant reads the same page as the user, so it knows every rule that the language has.
const MANUAL: &str = include_str!("../../../../docs/input-format.md");
/// The doubt that such a file states. These words are stored.
const MODEL_WRITTEN: &str = "a language model wrote it";

pub fn is_model_written(format: &InputFormat) -> bool {
    format.caveats.doubt.as_deref() == Some(MODEL_WRITTEN)
}

/// `draft` is what inference has made of the problem. `check` is given the text that the file would have.
pub fn propose<T>(
    assistant: &Assistant<'_>,
    draft: Option<&str>,
    check: impl Fn(String) -> Result<T>,
) -> Result<Option<T>> {
    let mut task = format!("{TASK}\n{MANUAL}");
    let subtasks = assistant.problem.scoring.subtasks().map(|(_, group)| group.name.as_str());
    let subtasks = Vec::from_iter(subtasks.filter(|name| *name != "all"));
    if !subtasks.is_empty() {
        task += &format!("\n# The problem's subtasks\n\n{}\n", subtasks.join(", "));
    }
    if let Some(draft) = draft {
        task += &format!("\n# A first draft, which may be wrong\n\n{}", code_block(draft));
    }
    assistant.ask("format", &task, |reply| check(marked(reply)?))
}

/// The reply as an inferred format that is in doubt. Its own comments on the rules go, since those say how far a format
/// can be trusted. Only the sentences that it could not state are kept.
fn marked(reply: &str) -> Result<String> {
    // This error has the reply's own line numbers.
    let format = InputFormat::parse(reply, FILE)?;
    ensure!(format.programs.is_empty(), "a reply cannot add a program, so it cannot have a rule `checked by`");
    let mut tree = FormatTree::parse(reply).expect("it has just been parsed");
    let mut comments = Vec::new();
    for rule in &mut tree.rules {
        comments.append(&mut rule.above);
        rule.beside = None;
    }
    comments.append(&mut tree.last_comments);
    let unread = comments.iter().filter(|comment| comment.starts_with(stamp::NOT_UNDERSTOOD));
    tree.last_comments = unread.map(|comment| text::first_line(comment)).collect();
    tree.last_comments.push(format!("{}{MODEL_WRITTEN}", stamp::DOUBT));
    let marked = stamp::stamped(tree).to_string();
    ensure!(marked.len() as u64 <= caps::FORMAT_SIZE.0, "it is longer than {}", caps::FORMAT_SIZE);
    Ok(marked)
}
