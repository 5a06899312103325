//! Tells copies of one program from independent programs. A copy may have other comments, spacing and names.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use judge_base::paths;
use regex::bytes::Regex;

use super::Sources;

/// Short programs by different authors look much alike, so only longer ones can be near copies.
const FEWEST_TOKENS: usize = 300;
/// A near copy shares this much of its runs of so many tokens.
const RUN: usize = 8;
const SHARED: f64 = 0.85;

/// Words of the languages and their libraries, which an author cannot rename, and which a fix often swaps.
const FIXED_NAMES: &str = "abs all and any begin break ceil char continue double elif else end false False first float floor for if in int \
    len long lower_bound max min not or pop print push range return reverse round second set short sort sorted sum true True \
    unsigned upper_bound while";

/// The comments of C's family and of Python's, each before the pattern for a token. A string is one token, so that
/// `"#"` starts no comment.
static TOKENS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
    let token = r#"(?<token>"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|(?<name>[A-Za-z_]\w*)|\w+|[!-~])"#;
    [r"//[^\n]*|/\*(?s:.*?)\*/", r"#[^\n]*"]
        .map(|comment| Regex::new(&format!("(?-u){comment}|{token}")).expect("a valid pattern"))
});

/// The tokens of a program's main file. Each name is replaced by its distance from the last use of that name.
pub struct Likeness(Vec<Vec<u8>>);

impl Likeness {
    pub fn of(sources: &Sources) -> Self {
        let has_hash_comments = ["py", "rb", "sh"].contains(&&*paths::extension(&sources.entry));
        let found = TOKENS[usize::from(has_hash_comments)].captures_iter(&sources.files[&sources.entry].content);
        let (mut tokens, mut last_use) = (Vec::new(), HashMap::new());
        let fixed = HashSet::<_>::from_iter(FIXED_NAMES.split_whitespace().map(str::as_bytes));
        for groups in found {
            if let Some(name) = groups.name("name").filter(|name| !fixed.contains(name.as_bytes())) {
                let distance = last_use.insert(name.as_bytes(), tokens.len()).map_or(0, |last| tokens.len() - last);
                // Longer distances would change with every edit in between.
                tokens.push(vec![0, if distance < 32 { distance as u8 } else { 0 }]);
            } else {
                tokens.extend(groups.name("token").map(|token| token.as_bytes().to_vec()));
            }
        }
        Self(tokens)
    }

    /// The same for two programs that differ only in comments, spacing and names.
    pub fn fingerprint(&self) -> String {
        blake3::hash(&self.0.join(&b' ')).to_hex()[..12].into()
    }

    /// Whether the two are one program, perhaps with a few lines changed.
    pub fn is_copy_of(&self, other: &Self) -> bool {
        self.0 == other.0 || (self.0.len().min(other.0.len()) >= FEWEST_TOKENS && self.shared_with(other) >= SHARED)
    }

    /// The share of the runs of tokens that both have.
    fn shared_with(&self, other: &Self) -> f64 {
        let [ours, theirs] = [self, other].map(|own| HashSet::<_>::from_iter(own.0.windows(RUN)));
        ours.intersection(&theirs).count() as f64 / ours.len().max(theirs.len()) as f64
    }
}
