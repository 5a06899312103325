//! What an inferred file says about itself. Released versions have stored these words, so they must still be read.
//!
//! The stamp is the line that marks a format as inferred. Its digest of the other lines shows whether they were edited.

use crate::resolved::FormatCaveats;
use crate::syntax::FormatTree;
use crate::syntax::tokens::{STAMP_KEYWORD, is_stamp, split_comment};

/// Starts a comment that quotes a sentence which gave no rule.
pub const NOT_UNDERSTOOD: &str = "not understood";
/// Ends the comment beside a bound that only the samples give.
pub const NO_BOUND: &str = "guessed: no bound was found";
/// Starts a comment that gives another sign that the format is wrong.
pub const DOUBT: &str = "doubt: ";
/// The comment of a format that leaves no sentence unread. Without it, inputs from an inferred format are guesses.
pub const READ_IN_FULL: &str = "the statement was read in full";

/// The tree with a stamp that matches its printed text.
pub fn stamped(tree: FormatTree) -> FormatTree {
    let tree = FormatTree { stamp: None, ..tree };
    FormatTree { stamp: Some(stamp_for(&format!("\n{tree}"))), ..tree }
}

/// Whether it is just as inference wrote it.
pub fn is_untouched(text: &str) -> bool {
    text.split_once('\n').is_some_and(|(first, rest)| first == stamp_for(rest))
}

/// Whether a person wrote it, or has deleted the stamp.
pub fn is_confirmed(text: &str) -> bool {
    !text.lines().any(is_stamp)
}

/// The same for two texts that differ only in comments, blanks and the stamp.
pub fn digest_of_meaning(text: &str) -> String {
    let lines = text.lines().filter(|line| !is_stamp(line)).map(|line| split_comment(line).0);
    digest(&Vec::from_iter(lines.filter(|line| !line.is_empty())).join("\n"))
}

pub(crate) fn caveats(tree: &FormatTree) -> FormatCaveats {
    let comments = || tree.rules.iter().flat_map(|rule| &rule.above).chain(&tree.last_comments);
    let unread = comments().filter_map(|comment| comment.strip_prefix(NOT_UNDERSTOOD));
    let guessed = tree.rules.iter().filter(|rule| rule.beside.as_ref().is_some_and(|own| own.ends_with(NO_BOUND)));
    FormatCaveats {
        not_understood: unread.map(|rest| rest.trim_start_matches([':', ' ']).into()).collect(),
        unbounded: guessed.map(|rule| rule.line.at.text.clone()).collect(),
        doubt: comments().find_map(|comment| comment.strip_prefix(DOUBT)).map(String::from),
        is_read_in_full: comments().any(|comment| comment == READ_IN_FULL),
    }
}

fn stamp_for(rest_of_file: &str) -> String {
    format!("{STAMP_KEYWORD} {}  # Delete this line once you have checked the file.", digest(rest_of_file))
}

fn digest(text: &str) -> String {
    blake3::hash(text.as_bytes()).to_hex()[..12].into()
}
