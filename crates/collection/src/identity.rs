//! What a problem of the workspace is called in collections.

use std::path::Path;

use judge_base::text;
use judge_problems::package::{Origin, ProblemNames};

use crate::sites::{ATCODER, BOJ, NamingScheme, SITES};
use crate::trail::{ProblemId, Trail};
use crate::words;

/// Each ID that the problem in a folder may be filed under. Its address decides, or else its name and its aliases.
pub fn of_problem(folder: &Path, name: &str) -> Vec<ProblemId> {
    let Origin { url, title, .. } = Origin::of(folder);
    match url.filter(|url| !url.is_empty()) {
        Some(url) => of_page(&url.to_lowercase(), &title).unwrap_or_default(),
        None => Vec::from_iter(ProblemNames::of(folder, name).names.iter().find_map(|name| of_name(name))),
    }
}

/// The ID in a name such as `1753`, `boj1753`, `1234a` or `abc123_a`. The number in `homework-1001` is none.
pub fn of_name(name: &str) -> Option<ProblemId> {
    let trail = Trail::default().enter(name);
    trail.problem().filter(|_| trail.names_site() || name.starts_with(|c: char| c.is_ascii_digit()))
}

fn of_page(url: &str, title: &str) -> Option<Vec<ProblemId>> {
    let host = url.rsplit("://").next()?.split('/').next()?;
    let site = SITES.into_iter().find(|site| host.contains(site.host))?;
    let id =
        |code: &str, letter: &str| ProblemId { site, code: words::joined(&words::split(code)), letter: letter.into() };
    let found = text::pattern(site.address).captures(url)?;
    let mut ids = vec![id(&found[1], found.get(2).map_or("", |letter| letter.as_str()))];
    let title = words::split(title);
    // A task that two contests share has the code of only one of them.
    if *site == ATCODER
        && let Some(contest) = url.split('/').skip_while(|&part| part != "contests").nth(1)
        && let Some((letter, _)) = words::letter(&title)
    {
        ids.push(id(contest, &letter));
    }
    if *site != BOJ {
        ids.push(id(&if site.scheme == NamingScheme::Slug { words::joined(&title) } else { words::title(&title) }, ""));
    }
    ids.dedup();
    Some(ids)
}
