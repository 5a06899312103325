//! A card for each problem, with what a list shows of it. Loading thousands takes a while, so the cards are cached.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use anyhow::Result;
use judge_base::sync::locked;
use judge_base::text;
use judge_base::units::Bytes;
use judge_history::imported::ImportedSubmissions;
use judge_history::warnings::HistoryWarning;
use judge_model::Basis;
use judge_problems::overrides::Overrides;
use judge_problems::package::{GENERATED_FILE, NATIVE_FILE};
use judge_problems::prepare;
use judge_problems::workspace::{Location, Workspace};
use judge_sandbox::fs::Stamp;

use super::{SharedHistory, SiteProblems, Visitor};

pub struct Catalogue {
    problems: Arc<SiteProblems>,
    history: Arc<SharedHistory>,
    cards: Mutex<HashMap<PathBuf, Arc<ProblemCard>>>,
    /// The cards in order, and the stamp of `problems/` when they were listed.
    listing: Mutex<Option<(Stamp, Vec<Arc<ProblemCard>>)>>,
}

pub struct ProblemCard {
    pub name: String,
    pub title: String,
    /// The contest that it was imported with, and its letter there.
    pub contest: Option<String>,
    pub letter: Option<String>,
    /// `None` if it cannot be loaded.
    pub basis: Option<Basis>,
    /// All that a search looks at, in the form of [`text::for_search`].
    pub keywords: String,
    location: Location,
    stamps: [Stamp; 4],
}

impl ProblemCard {
    /// Whether it has no tests from a setter.
    pub fn lacks_tests(&self) -> bool {
        self.basis.is_some_and(|basis| basis != Basis::Authored)
    }
}

fn stamps(location: &Location) -> [Stamp; 4] {
    let inner = |name: &str| Stamp::of(&location.path.join(name));
    [Stamp::of(&location.path), inner(NATIVE_FILE), inner(GENERATED_FILE), inner("tests")]
}

impl Catalogue {
    pub(super) fn new(problems: Arc<SiteProblems>, history: Arc<SharedHistory>) -> Self {
        Self { problems, history, cards: Mutex::default(), listing: Mutex::default() }
    }

    /// The problems that somebody may see. A card may be out of date until it is [`Self::refreshed`].
    pub fn list(&self, who: &Visitor) -> Result<Vec<Arc<ProblemCard>>> {
        if let Some(assigned) = self.problems.assigned_to(who) {
            return Ok(assigned.iter().filter_map(|name| self.card(name)).collect());
        }
        let (host, mut listing) = (&self.problems.engine.host, locked(&self.listing));
        let stamp = Stamp::of(&host.config.root.join("problems"));
        if listing.as_ref().is_none_or(|(listed, _)| *listed != stamp) {
            let locations = Workspace::new(&host.config.root).locations();
            *listing = Some((stamp, host.map(Bytes(0), &locations, |location| Ok(self.card_at(location)))?));
        }
        let cards = locked(&self.cards);
        let listed = listing.iter().flat_map(|(_, listed)| listed);
        Ok(listed.map(|card| cards.get(&card.location.path).unwrap_or(card).clone()).collect())
    }

    pub fn refreshed(&self, card: &ProblemCard) -> Arc<ProblemCard> {
        self.card_at(&card.location)
    }

    /// `None` if the problem is no longer there.
    pub fn card(&self, name: &str) -> Option<Arc<ProblemCard>> {
        self.problems.find(name).map(|location| self.card_at(&location))
    }

    fn card_at(&self, location: &Location) -> Arc<ProblemCard> {
        let (host, stamps) = (&self.problems.engine.host, stamps(location));
        let is_current = |card: &&Arc<ProblemCard>| card.stamps == stamps && card.basis.is_some();
        if let Some(card) = locked(&self.cards).get(&location.path).filter(is_current) {
            return card.clone();
        }
        if let Some(imported) = ImportedSubmissions::of(location).filter(|_| self.problems.class.is_none())
            && let Err(error) = self.history.with(|history| imported.add_to(history, host, location))
        {
            host.warn(HistoryWarning::ImportsNotShown(error));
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
            letter: problem.and_then(|own| own.listing.letter.clone()),
            basis: problem.map(|own| own.basis),
            location: location.clone(),
            stamps,
        });
        locked(&self.cards).insert(location.path.clone(), card.clone());
        card
    }
}
