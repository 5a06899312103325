//! A card for each problem, with what a list shows of it. Loading thousands takes a while, so the cards are cached.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use anyhow::Result;
use judge_base::sync::locked;
use judge_base::text;
use judge_base::units::Bytes;
use judge_engine::config;
use judge_engine::host::Host;
use judge_history::imported::ImportedSubmissions;
use judge_history::warnings::HistoryWarning;
use judge_model::{Basis, Problem, Test, Topics};
use judge_problems::overrides::Overrides;
use judge_problems::package::{GENERATED_FILE, NATIVE_FILE};
use judge_problems::prepare;
use judge_problems::workspace::{Location, Workspace};
use judge_sandbox::fs::Stamp;
use serde::Serialize;

use super::{SharedHistory, SiteProblems, Visitor};

pub struct Catalogue {
    problems: Arc<SiteProblems>,
    history: Arc<SharedHistory>,
    cards: Mutex<HashMap<PathBuf, Arc<ProblemCard>>>,
    listing: Mutex<Option<CardListing>>,
}

/// The cards in order, and the stamps of `problems/` and `judge.toml` when they were listed.
type CardListing = ([Stamp; 2], Vec<Arc<ProblemCard>>);

#[derive(Clone)]
pub struct ProblemCard {
    pub name: String,
    pub title: String,
    /// The contest that it was imported with.
    pub contest: Option<String>,
    /// A student gets none, since they are hints.
    pub topics: Topics,
    /// `None` if it cannot be loaded.
    pub basis: Option<ShownBasis>,
    /// All that a search looks at, in the form of [`text::for_search`].
    pub keywords: String,
    location: Location,
    stamps: [Stamp; 5],
}

/// What a page calls a problem's tests.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ShownBasis {
    Samples,
    /// Tests have been generated, but they prove no more than the samples.
    Small,
    Generated,
    Authored,
}

impl ShownBasis {
    pub fn of(problem: &Problem) -> Self {
        match problem.basis {
            Basis::Samples if problem.tests.iter().any(Test::is_generated) => Self::Small,
            Basis::Samples => Self::Samples,
            Basis::Generated => Self::Generated,
            Basis::Authored => Self::Authored,
        }
    }
}

impl ProblemCard {
    /// Whether it has no tests from a setter.
    pub fn lacks_tests(&self) -> bool {
        self.basis.is_some_and(|basis| basis != ShownBasis::Authored)
    }
}

fn seen_by(who: &Visitor, card: Arc<ProblemCard>) -> Arc<ProblemCard> {
    if who.is_owner() { card } else { Arc::new(ProblemCard { topics: Topics::default(), ..(*card).clone() }) }
}

impl Catalogue {
    pub(super) fn new(problems: Arc<SiteProblems>, history: Arc<SharedHistory>) -> Self {
        Self { problems, history, cards: Mutex::default(), listing: Mutex::default() }
    }

    /// The problems that somebody may see. A card may be out of date until it is [`Self::refreshed`].
    pub fn list(&self, who: &Visitor) -> Result<Vec<Arc<ProblemCard>>> {
        if let Some(assigned) = self.problems.assigned_to(who) {
            return Ok(assigned.iter().filter_map(|name| self.card(who, name)).collect());
        }
        let (root, mut listing) = (&self.problems.engine.host.config.root, locked(&self.listing));
        let stamps = ["problems", config::FILE].map(|name| Stamp::of(&root.join(name)));
        if listing.as_ref().is_none_or(|(listed, _)| *listed != stamps) {
            let (host, locations) = (self.host(), Workspace::new(root).locations());
            let card = |location: &Location| Ok(self.card_at(location, || host.clone()));
            *listing = Some((stamps, host.map(Bytes(0), &locations, card)?));
        }
        let cards = locked(&self.cards);
        let listed = listing.iter().flat_map(|(_, listed)| listed);
        Ok(listed.map(|card| cards.get(&card.location.path).unwrap_or(card).clone()).collect())
    }

    pub fn refreshed(&self, who: &Visitor, card: &ProblemCard) -> Arc<ProblemCard> {
        seen_by(who, self.card_at(&card.location, || self.host()))
    }

    /// `None` if the problem is no longer there.
    pub fn card(&self, who: &Visitor, name: &str) -> Option<Arc<ProblemCard>> {
        self.problems.find(name).map(|location| seen_by(who, self.card_at(&location, || self.host())))
    }

    /// A collection may have been added since the start. A mistake in `judge.toml` is reported by other pages.
    fn host(&self) -> Host {
        self.problems.current_host().unwrap_or_else(|_| self.problems.engine.host.clone())
    }

    /// `host` is called only if the card must be made anew.
    fn card_at(&self, location: &Location, host: impl FnOnce() -> Host) -> Arc<ProblemCard> {
        let inner = |name: &str| Stamp::of(&location.path.join(name));
        let settings = Stamp::of(&self.problems.engine.host.config.root.join(config::FILE));
        let stamps = [Stamp::of(&location.path), inner(NATIVE_FILE), inner(GENERATED_FILE), inner("tests"), settings];
        let is_current = |card: &&Arc<ProblemCard>| card.stamps == stamps && card.basis.is_some();
        if let Some(card) = locked(&self.cards).get(&location.path).filter(is_current) {
            return card.clone();
        }
        let host = &host();
        if let Some(imported) = ImportedSubmissions::of(location).filter(|_| self.problems.class.is_none())
            && let Err(error) = self.history.with(|history| imported.add_to(history, host, location))
        {
            self.problems.engine.host.warn(HistoryWarning::ImportsNotShown(error));
        }
        // The problem's own page says why it cannot be loaded.
        let loaded = prepare::load(host, location, &Overrides::default()).ok().map(|package| package.problem);
        let (name, problem) = (location.name(), loaded.as_ref());
        let words = problem
            .iter()
            .flat_map(|own| own.listing.aliases.iter().chain([&own.listing.title]).chain(&own.listing.contest));
        let card = Arc::new(ProblemCard {
            keywords: text::for_search(&words.fold(name.clone(), |all, word| all + " " + word)),
            name,
            title: problem.map(|own| own.listing.title.clone()).unwrap_or_default(),
            contest: problem.and_then(|own| own.listing.contest.clone()),
            topics: problem.and_then(|own| judge_collection::topics(host, own).ok()).unwrap_or_default(),
            basis: problem.map(ShownBasis::of),
            location: location.clone(),
            stamps,
        });
        locked(&self.cards).insert(location.path.clone(), card.clone());
        card
    }
}
