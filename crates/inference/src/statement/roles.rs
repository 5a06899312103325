//! What the clauses of a sentence do. Most only lay values out or explain them, and so cannot restrict an input.

use crate::cues::Cue;
use crate::cues::words::first_group;
use crate::patterns::regex;

/// Stands for the words that have become a rule.
pub const KEPT: &str = "✓";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ClauseRole {
    /// `The next line contains n integers`.
    LaysOut,
    /// `m is the number of roads`, and what follows a dash or stands in brackets.
    Describes,
    /// What a code stands for, as in `0 means that there is no wall`.
    Explains,
    /// `There may be several roads between two cities`.
    Allows,
    /// All that it says has become a rule.
    IsKept,
    /// It says something else, which may be a rule.
    Claims,
}

pub struct SentenceClause {
    pub coded: String,
    pub role: ClauseRole,
}

impl SentenceClause {
    /// Whether some word in it makes a promise. Even a noun can: not every list is "a permutation".
    pub fn has_loaded_word(&self) -> bool {
        let cues: &[Cue] = match self.role {
            ClauseRole::Allows => &[Cue::Insists],
            ClauseRole::Describes if Cue::Measures.is_in(&self.coded) => &[Cue::Insists],
            ClauseRole::Explains => &[Cue::Insists, Cue::Structure],
            _ => &[Cue::Insists, Cue::Restricts, Cue::Structure],
        };
        let rest = Cue::AmountOf.pattern().replace_all(&self.coded, " ");
        // The story may have defined any adjective, as in `a lucky number`.
        let mut adjectives = Cue::Qualified.pattern().captures_iter(&rest).map(|found| first_group(&found));
        cues.iter().any(|cue| cue.is_in(&rest))
            || (self.role == ClauseRole::LaysOut && adjectives.any(|word| !Cue::PlainAdjective.is_in(word)))
    }
}

/// The clauses of a coded sentence, in which [`KEPT`] stands for what has been read.
pub fn parts(coded: &str) -> Vec<SentenceClause> {
    let coded = Cue::Filler.pattern().replace_all(coded, " ");
    let brackets = regex!(r"\(([^()]*)\)");
    let asides = brackets.captures_iter(&coded).flat_map(|found| clauses(&found[1], false));
    let mut all = clauses(&brackets.replace_all(&coded, " "), true);
    all.extend(asides);
    all
}

fn clauses(coded: &str, is_sentence: bool) -> Vec<SentenceClause> {
    let ended = Cue::EndsClause.pattern().replace_all(coded, "$0\n");
    let cut = Cue::StartsClause.pattern().replace_all(&ended, "\n$0");
    let pieces = cut.lines().map(|piece| piece.trim_matches([' ', ',', '.', ';', ':'])).filter(|own| !own.is_empty());
    let mut all = Vec::<SentenceClause>::new();
    for piece in pieces {
        // As in `— the number of rows, and the number that she has filled`.
        let goes_on = all.last().is_some_and(|last| last.role == ClauseRole::Describes) && Cue::NextAmount.is_in(piece);
        let role = if goes_on { ClauseRole::Describes } else { role(piece, is_sentence && all.is_empty()) };
        all.push(SentenceClause { role, coded: piece.into() });
    }
    all
}

fn role(clause: &str, is_main: bool) -> ClauseRole {
    let roles = [
        // A cell is seldom named but to say what it holds.
        (Cue::Cell, ClauseRole::Claims),
        (Cue::Allows, ClauseRole::Allows),
        (Cue::Explains, ClauseRole::Explains),
        (Cue::Describes, ClauseRole::Describes),
        (Cue::LaysOut, ClauseRole::LaysOut),
        (Cue::EndsAsKept, ClauseRole::IsKept),
    ];
    let has_verb = Cue::Verb.is_in(clause) || (is_main && regex!("[a-z]{3} [a-z]{2}").is_match(clause));
    let otherwise = if has_verb { ClauseRole::Claims } else { ClauseRole::Describes };
    roles.into_iter().find(|(cue, _)| cue.is_in(clause)).map_or(otherwise, |(_, role)| role)
}
