//! What a problem of the workspace is called in collections.

use std::path::Path;

use judge_problems::package::{Origin, ProblemNames};

use crate::sites::{ATCODER, BOJ, NamingScheme};
use crate::trail::{ProblemId, Trail};
use crate::{address, words};

/// Each ID that the problem in a folder may be filed under. Its address decides, or else its name and its aliases.
pub fn of_problem(folder: &Path, name: &str) -> Vec<ProblemId> {
    let Origin { url, title, .. } = Origin::of(folder);
    match url.filter(|url| !url.is_empty()) {
        Some(url) => of_page(&url, &title).unwrap_or_default(),
        None => Vec::from_iter(ProblemNames::of(folder, name).names.iter().find_map(|name| of_name(name))),
    }
}

/// The ID in a name such as `1753`, `boj1753`, `1234a` or `abc123_a`. The number in `homework-1001` is none.
fn of_name(name: &str) -> Option<ProblemId> {
    let trail = Trail::default().enter(name);
    trail.problem().filter(|_| trail.names_site() || name.starts_with(|c: char| c.is_ascii_digit()))
}

fn of_page(url: &str, title: &str) -> Option<Vec<ProblemId>> {
    let (own, title) = (address::problem(url)?, words::split(title));
    let id = |code: String, letter: String| ProblemId { site: own.site, code, letter };
    let mut ids = vec![own.clone()];
    if *own.site == ATCODER {
        // A task that two contests share has the code of only one of them.
        let contest = url.split('/').skip_while(|&part| part != "contests").nth(1).map(words::split);
        ids.extend(
            contest.zip(words::letter(&title)).map(|(contest, (letter, _))| id(words::joined(&contest), letter)),
        );
        ids.extend(words::task_letter(&words::split(&own.letter)).map(|letter| id(own.code.clone(), letter)));
        ids.push(id(format!("{}{}", own.code, own.letter), String::new()));
    }
    if *own.site != BOJ {
        let title = if own.site.scheme == NamingScheme::Slug { words::joined(&title) } else { words::title(&title) };
        ids.push(id(title, String::new()));
    }
    Some(ids)
}
