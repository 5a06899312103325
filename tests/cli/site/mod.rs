//! `judge serve`, over HTTP. scripts/site_test.py tries its pages in a browser.

mod alone;
mod classroom;
pub mod client;
mod contests;
mod editing;
mod finding;
mod proxy;
mod rounds;
mod running;
mod statements;

use std::sync::LazyLock;

use regex::Regex;

use self::client::{Client, Reply};
use crate::support::{Running, Space};

static COMMAND: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"[ `(]--[a-z]{2}|with -p|pass -p|\bjudge (add|doctor|generate|list|new|regen|run|serve|settle|stress|try)\b",
    )
    .unwrap()
});

pub fn serve(space: &Space, flags: &str) -> (Running, Client) {
    let site = space.start(&format!("serve --port 0 --no-open {flags}"));
    let owner = Client::owner(&site.until("http://"));
    (site, owner)
}

impl Reply {
    #[track_caller]
    fn is(self, status: u16) -> Self {
        assert_eq!(self.status, status, "{}", self.body);
        self
    }

    /// In the text of the page, where runs of blanks count as one. No page may send its reader to a flag or a command.
    #[track_caller]
    pub fn shows(self, text: &str) -> Self {
        let page = scraper::Html::parse_document(&self.body);
        let all = Vec::from_iter(page.root_element().text().flat_map(str::split_whitespace)).join(" ");
        assert!(all.contains(text), "no `{text}` in: {all}");
        // A compiler's messages are passed on as they are.
        assert!(!COMMAND.is_match(&all.replace("rustc --explain", "")), "a flag or a command in: {all}");
        self
    }

    /// For each element that a selector finds: an attribute of it, or without one its text.
    fn select(&self, selector: &str, attribute: Option<&str>) -> Vec<String> {
        let (page, selector) = (scraper::Html::parse_document(&self.body), scraper::Selector::parse(selector).unwrap());
        let read =
            |own: scraper::ElementRef| attribute.map_or(own.text().collect(), |name| own.attr(name).unwrap().into());
        page.select(&selector).map(read).collect()
    }

    /// Anywhere in its markup.
    #[track_caller]
    fn lacks(self, text: &str) -> Self {
        assert!(!self.body.contains(text), "`{text}` in: {}", self.body);
        self
    }
}
