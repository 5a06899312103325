//! Draws one value, or one length.

use std::io::Write;

use super::roles::VariableRole;
use super::{Attempt, InputWriter, Stuck, manner};
use crate::{Constraint, Integer, Rule, Span, ValueKind, VariableId};

/// If a value breaks a rule, the numbers next to it are tried, then random ones that suit the plan, and then any.
const NEIGHBOURS: usize = 6;
const TRIES_IN_WINDOW: usize = 12;
const TRIES_FOR_VALUE: usize = 32;
/// A value that is in no list is worth a longer search. It may have to be a multiple of 100, for example.
const NEIGHBOURS_OF_SINGLE: usize = 2_000;

impl<'a, W: Write> InputWriter<'a, W> {
    /// Finds a value that breaks no rule. When its line is drawn again, it starts from a plain random value.
    #[inline]
    pub(super) fn value(&mut self, id: VariableId, is_retry: bool) -> Attempt<'a> {
        self.tracker.begin(id);
        if let Some(&pooled) = self.pools[id].get(self.tracker.tracks[id].position) {
            let outcome = self.offer(id, pooled);
            // A pool knows nothing of these rules, so a value that breaks one is replaced.
            let is_unknown =
                |rule: &Rule| matches!(rule.constraint, Constraint::Guarded(_) | Constraint::Unique { .. });
            if !matches!(outcome, Err(Stuck::At(Some(rule), _)) if is_unknown(rule)) {
                return outcome;
            }
        }
        let (own, range) = (&self.tracker.constraints.of[id], self.range(id));
        let is_guarded = !(own.guards.is_empty() && own.paces.is_empty());
        let [range, paced] = if is_guarded { self.guarded_range(id, range) } else { [range; 2] };
        if range.is_empty() {
            return Err(Stuck::At(own.rules.last().copied(), id));
        }
        let Some(choices) = self.choices(id, range) else { return Err(Stuck::At(None, id)) };
        let (first, window) = self.first_choice(
            id,
            if is_guarded { self.choices(id, paced).unwrap_or(choices) } else { choices },
            is_retry,
        );
        let mut outcome = self.offer_choice(id, first);
        let neighbours = if self.tracker.constraints.format.variables[id].lists.is_empty() {
            NEIGHBOURS_OF_SINGLE
        } else {
            NEIGHBOURS
        };
        for attempt in 1..neighbours + TRIES_FOR_VALUE {
            if !matches!(outcome, Err(Stuck::At(..))) {
                break;
            }
            let next = match attempt.checked_sub(neighbours) {
                None => first + attempt.div_ceil(2) as Integer * if attempt % 2 == 1 { 1 } else { -1 },
                Some(random) => self.random.within(if random < TRIES_IN_WINDOW { window } else { choices }),
            };
            if choices.contains(next) {
                outcome = self.offer_choice(id, next);
            }
        }
        match outcome {
            Err(Stuck::At(Some(Rule { constraint: Constraint::Unique { set, .. }, .. }), _)) if !is_retry => {
                self.sweep(id, choices, *set).unwrap_or(outcome)
            }
            _ => outcome,
        }
    }

    /// Goes through the choices in order, since chance does not find the last few values that are not in a set.
    #[cold]
    fn sweep(&mut self, id: VariableId, choices: Span, set: usize) -> Option<Attempt<'a>> {
        let is_text = self.tracker.constraints.format.variables[id].kind.is_text();
        let taken = self.tracker.shared.get(&set).filter(|_| !is_text)?.len() as Integer;
        (0..choices.width().min(2 * taken + 2)).find_map(|_| {
            self.sweeps[id] += 1;
            Some(self.offer_choice(id, choices.least + self.sweeps[id] % choices.width())).filter(Result::is_ok)
        })
    }

    /// What is drawn from: the range itself, or the places in a list of options.
    #[inline]
    fn choices(&self, id: VariableId, range: Span) -> Option<Span> {
        let listed = match self.roles[id] {
            VariableRole::Copy(source) => self.tracker.tracks[source].kept.len(),
            _ if self.options[id].is_empty() => return Some(range),
            _ => self.options[id].len(),
        };
        (listed > 0).then(|| Span::new(0, listed as Integer - 1))
    }

    /// Also returns the part of the choices that suits the plan.
    #[inline]
    fn first_choice(&mut self, id: VariableId, choices: Span, is_retry: bool) -> (Integer, Span) {
        let (role, track) = (self.roles[id], &self.tracker.tracks[id]);
        if matches!(role, VariableRole::Value | VariableRole::Copy(_)) {
            let manner = &self.manners[id];
            let is_single = self.tracker.constraints.format.variables[id].lists.is_empty();
            let window = if role == VariableRole::Value && self.options[id].is_empty() {
                manner.window(choices, is_single)
            } else {
                choices
            };
            let first = match is_retry {
                true => self.random.within(window),
                false if is_single && manner::wants_greatest_single(&self.plan, &mut self.random) => choices.most,
                false if is_single => manner.single(window, &mut self.random),
                false => {
                    let previous = self.tracker.tracks[id.saturating_sub(1)].value;
                    manner.value_following(previous, window, &mut self.random).unwrap_or_else(|| {
                        manner.draw(window, track.position, track.rows * track.columns, &mut self.random)
                    })
                }
            };
            return (first, window);
        }
        let options = self.options;
        let first = match &options[id][..] {
            [] => self.length(role, choices, Some(id)),
            listed => {
                let wanted = self.length(role, self.tracker.constraints.of[id].range, Some(id));
                (0..listed.len()).min_by_key(|&place| listed[place].abs_diff(wanted)).unwrap_or(0) as Integer
            }
        };
        let up_to = |most| Span::new(choices.least, most);
        (if is_retry { self.random.within(up_to(choices.nearest(first + 3))) } else { first }, up_to(first))
    }

    /// A length, or a number of cases, as great as the plan wants it.
    pub(super) fn length(&mut self, role: VariableRole, range: Span, id: Option<VariableId>) -> Integer {
        let cap = if role == VariableRole::Cases { self.plan.cases } else { self.plan.size };
        let is_listed = id.is_some_and(|id| {
            let track = &self.tracker.tracks[id];
            let is_alone = self.plan.fills_case && track.rows * track.columns == 1;
            !is_alone && !self.tracker.constraints.format.variables[id].lists.is_empty()
        });
        let length = manner::length(&self.plan, role, range, cap, is_listed, &mut self.random);
        let length = id.map_or(length, |id| range.nearest(self.themed_length(id, length)));
        let greatest = if role == VariableRole::Cases { &mut self.greatest_cases } else { &mut self.greatest_size };
        if role != VariableRole::Bound {
            *greatest = (*greatest).max(u64::try_from(length - range.least).unwrap_or(u64::MAX));
        }
        length
    }

    #[inline]
    fn offer_choice(&mut self, id: VariableId, choice: Integer) -> Attempt<'a> {
        if let VariableRole::Copy(source) = self.roles[id] {
            let source = &self.tracker.tracks[source];
            let (value, text) = (source.kept[choice as usize], source.kept_texts.get(choice as usize).cloned());
            self.tracker.tracks[id].text = text.unwrap_or_default();
            return self.offer(id, value);
        }
        let value = if self.options[id].is_empty() { choice } else { self.options[id][choice as usize] };
        if !self.pools[id].is_empty() && self.is_rationed(id, value) {
            return Err(Stuck::At(None, id));
        }
        if let ValueKind::Text(kind) = &self.tracker.constraints.format.variables[id].kind {
            let length =
                usize::try_from(value).ok().filter(|&length| length as u64 <= self.room).ok_or(Stuck::TooLarge)?;
            self.tracker.tracks[id].value = value;
            if let Some(rule) = self.tracker.comparison_broken_by(id) {
                return Err(Stuck::At(Some(rule), id));
            }
            let text = self.text(id, kind, length);
            self.tracker.tracks[id].text = text.ok_or(Stuck::At(None, id))?;
        }
        self.offer(id, value)
    }

    #[inline]
    fn offer(&mut self, id: VariableId, value: Integer) -> Attempt<'a> {
        self.tracker.tracks[id].value = value;
        self.tracker.broken_by(id).map_or(Ok(()), |rule| Err(Stuck::At(Some(rule), id)))
    }
}
