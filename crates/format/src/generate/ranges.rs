//! The range that a value can be drawn from, given the values before it and the rules on those after it.

use std::io::Write;

use judge_model::Shape;

use super::InputWriter;
use crate::expr::{Direction, Expr, Inequality};
use crate::variable_rules::Pace;
use crate::{Constraint, Integer, Span, VariableId};

impl<W: Write> InputWriter<'_, W> {
    #[inline]
    pub(super) fn range(&self, id: VariableId) -> Span {
        let own = &self.tracker.constraints.of[id];
        let least = own.lower.iter().filter_map(|bound| self.tracker.value(bound)).fold(own.range.least, Integer::max);
        let most = own.upper.iter().filter_map(|bound| self.tracker.value(bound)).fold(own.range.most, Integer::min);
        let range = own.entangled.iter().fold(Span::new(least, most), |range, inequality| {
            range.narrowed(|trial| inequality.may_hold(&self.spans(id, trial)))
        });
        own.summed_in.iter().fold(range, |range, &(subject, rule)| {
            match &self.tracker.constraints.of[subject].rules[rule].constraint {
                Constraint::Total(total) => {
                    self.within_total(id, range, total, subject, self.tracker.tracks[subject].totals[rule])
                }
                _ => range,
            }
        })
    }

    /// What the guarded rules leave of a range. The second span is the part of that which keeps to the variable's paces.
    pub(super) fn guarded_range(&mut self, id: VariableId, mut range: Span) -> [Span; 2] {
        let own = &self.tracker.constraints.of[id];
        for (guard, bound) in own.guards.iter().filter(|(guard, _)| self.tracker.applies(guard)) {
            range = match bound.and_then(|(relation, bound)| Some((relation, self.tracker.value(bound)?))) {
                Some((relation, bound)) => range.and(relation.allowed(Span::only(bound))),
                None => range.narrowed(|trial| guard.then.may_hold(&self.spans(id, trial))),
            };
        }
        let mut paced = range;
        for &Pace { leader, side, is_rising, step, members } in &own.paces {
            let track = &self.tracker.tracks[id];
            let later = match side {
                Direction::Above => track.rows - 1 - track.position / track.columns,
                Direction::Left => track.columns - 1 - track.position % track.columns,
            } as Integer;
            let near_part = |range: Span, reach: Integer| match is_rising {
                true => Span::new(range.least, range.least.saturating_add(reach)),
                false => Span::new(range.most.saturating_sub(reach), range.most),
            };
            let room = if id == leader {
                let room = (range.width() - 1).saturating_sub(step.saturating_mul(later));
                range = range.and(near_part(range, room));
                self.limits[id] = if is_rising { range.most } else { range.least };
                room
            } else {
                self.limits[leader].saturating_sub(self.tracker.tracks[leader].value).saturating_abs()
                    / (members as Integer - 1)
            };
            // A value goes half as far as it may, on average.
            let shares = (later + 1) * members as Integer;
            let share = room.saturating_mul(2).saturating_add(shares - 1) / shares;
            paced = paced.and(near_part(range, share.min(room)));
        }
        [range, Some(paced.and(range)).filter(|paced| !paced.is_empty()).unwrap_or(range)]
    }

    /// Earlier variables have their values, `id` is in a trial range, and later ones may be anything.
    fn spans(&self, id: VariableId, trial: Span) -> impl Fn(&Expr) -> Span {
        move |leaf| match leaf {
            Expr::Value(own) if *own == id => trial,
            Expr::Value(own) if *own < id => Span::only(self.tracker.tracks[*own].value),
            Expr::Index(own) if *own <= id => self.tracker.value(leaf).map_or(Span::ALL, Span::only),
            Expr::Neighbour { .. } => self.tracker.value(leaf).map_or(Span::ALL, Span::only),
            _ => self.tracker.constraints.static_span(leaf),
        }
    }

    /// Under `sum(N) <= 100`, leaves enough of the sum for the later rounds. Most shapes leave them an equal share of it.
    fn within_total(
        &self,
        id: VariableId,
        range: Span,
        total: &Inequality,
        subject: VariableId,
        so_far: Integer,
    ) -> Span {
        let track = &self.tracker.tracks[subject];
        let later = (track.rows * track.columns).saturating_sub(track.position + 1) as Integer;
        let each = total.left.span(&|leaf| self.tracker.constraints.static_span(leaf));
        let sum = total.relation.allowed(self.tracker.value(&total.right).map_or(Span::ALL, Span::only));
        let (least, most) = (sum.least.saturating_sub(so_far), sum.most.saturating_sub(so_far));
        let allowed = Span::new(
            least.saturating_sub(each.most.saturating_mul(later)),
            most.saturating_sub(each.least.saturating_mul(later)),
        );
        let share = match self.plan.shape {
            Shape::Falling | Shape::Ends => most,
            Shape::Random | Shape::Mixed => (most / (later + 1)).saturating_mul(2),
            _ => most / (later + 1),
        };
        let within = |term: Span| range.narrowed(|trial| !total.left.span(&self.spans(id, trial)).and(term).is_empty());
        let fair = within(Span::new(allowed.least, allowed.nearest(share)));
        if fair.is_empty() { within(allowed) } else { fair }
    }
}
