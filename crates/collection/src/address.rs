//! Which problem a web address is for.

use std::path::Path;
use std::sync::OnceLock;

use judge_base::text;
use judge_storage::files;
use regex::Regex;

use crate::sites::SITES;
use crate::trail::ProblemId;
use crate::words;

/// How many bytes at the start of a source are searched.
const HEAD: u64 = 1024;

pub fn problem(address: &str) -> Option<ProblemId> {
    static PATTERNS: [OnceLock<Regex>; SITES.len()] = [const { OnceLock::new() }; SITES.len()];
    let index = SITES.iter().position(|site| site.hosts.split(' ').any(|host| address.contains(host)))?;
    let (site, address) = (SITES[index], address.to_lowercase());
    let found = PATTERNS[index].get_or_init(|| text::pattern(site.address)).captures(&address)?;
    let letter = found.get(2).map_or("", |letter| letter.as_str()).into();
    Some(ProblemId { site, code: words::joined(&words::split(&found[1])), letter })
}

/// The problem whose address stands at the top of a source, unless there are several.
pub fn in_source(file: &Path) -> Option<ProblemId> {
    let head = files::head(files::open(file).ok()?, HEAD).ok()?;
    memchr::memmem::find(&head, b"://")?;
    let head = text::from_bytes(&head);
    // An address that is cut short could be another problem's.
    let whole = head.trim_end_matches(|c: char| !c.is_whitespace());
    let mut cited = whole.split_whitespace().filter(|word| word.contains("://")).filter_map(problem);
    cited.next().filter(|first| cited.all(|other| other == *first))
}
