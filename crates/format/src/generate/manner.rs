//! How values and lengths are spread over their ranges.

use judge_model::{InputPlan, Shape};

use super::patterns::{ListPattern, PatternContext};
use super::roles::VariableRole;
use crate::random::Random;
use crate::{Integer, Span};

/// From this size on, an input is there to be large. Below it, lengths vary.
const LARGE: u64 = 100;

#[derive(Clone, Copy, PartialEq)]
pub enum Spread {
    Uniform,
    Least,
    Most,
    /// Near the lower end, near the upper end, or near either.
    Low,
    High,
    Ends,
    Equal,
    Rising,
    Falling,
    /// A few different values, in no order or over and over.
    Few,
    Periodic,
    /// Mostly the least value, mostly the greatest, or mostly some other.
    MostlyLeast,
    MostlyMost,
    MostlyEqual,
    /// The least value everywhere but in one place.
    Spike,
    /// A mix of numbers near the ends, of every magnitude, and round ones.
    Varied,
    /// It follows from the place in the list.
    Pattern(ListPattern),
    /// Close to the value before it on its line.
    Near,
}

/// How the values of one variable are drawn in one list.
#[derive(Clone)]
pub struct Manner {
    pub spread: Spread,
    reach: Option<Integer>,
    /// Seeds the values that come again.
    anchor: u64,
    /// How many such values there are.
    period: usize,
    /// The share of values that differ from the usual one.
    percent: usize,
    list: PatternContext,
}

/// How far from zero an input's values stay. Small values are often equal by chance, and large ones never are.
pub fn reach(plan: &InputPlan, random: &mut Random) -> Option<Integer> {
    match plan.shape {
        Shape::Ties if plan.size >= LARGE => Some(random.pick(&[3, 10, 100])),
        Shape::Ties => Some(random.pick(&[2, 3, 5, 9, 20])),
        Shape::Mixed if random.chance(if plan.size < LARGE { 65 } else { 35 }) => {
            Some(random.pick(&[2, 4, 6, 10, 10, 30, 100, 1000]))
        }
        _ => None,
    }
}

/// A single value is often a budget or a number of steps, so a large input mostly has it at its greatest.
pub fn wants_greatest_single(plan: &InputPlan, random: &mut Random) -> bool {
    let is_likely = matches!(plan.shape, Shape::Ties | Shape::Rising | Shape::Mixed);
    plan.size >= InputPlan::ANY && is_likely && random.chance(80)
}

/// Draws a length that is at most `cap` above the least of `range`. With `is_listed`, the input has many such lengths.
pub fn length(
    plan: &InputPlan,
    role: VariableRole,
    range: Span,
    cap: u64,
    is_listed: bool,
    random: &mut Random,
) -> Integer {
    let is_free = cap >= InputPlan::ANY
        || (role == VariableRole::Bound && range.width() < 1 << 62 && plan.shape == Shape::Most)
        || (role == VariableRole::Bound && plan.shape == Shape::Mixed && random.chance(12));
    let capped = if is_free { range } else { Span::new(range.least, range.nearest(range.least + Integer::from(cap))) };
    match plan.shape {
        Shape::Most | Shape::Equal => capped.most,
        _ if cap < LARGE || (is_listed && random.chance(50)) => random.within(capped).max(random.within(capped)),
        Shape::Mixed => match random.below(10) {
            0 => capped.nearest(capped.least + random.below(10) as Integer),
            1 => any_magnitude(capped, random),
            2 => random.within(capped),
            _ => capped.most,
        },
        _ => capped.most,
    }
}

impl Manner {
    /// `column` is the variable's place on its line. A shape that is a theme gets its spread from `themes`.
    pub fn new(shape: Shape, reach: Option<Integer>, column: usize, random: &mut Random) -> Self {
        use Spread::*;
        let spread = match shape {
            Shape::Least => Least,
            Shape::Most => Most,
            Shape::Ends => Ends,
            Shape::Equal => Equal,
            Shape::Rising => Rising,
            Shape::Falling => Falling,
            Shape::Wide => [Low, High][column % 2],
            Shape::Spike => Spike,
            Shape::Mixed if random.chance(45) => Uniform,
            Shape::Mixed => random.pick(&[
                Least,
                Most,
                Low,
                High,
                Ends,
                Equal,
                Rising,
                Falling,
                Few,
                Periodic,
                MostlyLeast,
                MostlyLeast,
                MostlyMost,
                MostlyEqual,
                Varied,
                Varied,
            ]),
            _ => Uniform,
        };
        let reach = reach.filter(|_| shape != Shape::Mixed || random.chance(88));
        Self {
            spread,
            reach,
            anchor: random.bits(),
            period: 2 + random.below(3),
            percent: random.pick(&[1, 10, 25, 25, 45]),
            list: PatternContext::default(),
        }
    }

    pub fn with_spread(self, spread: Spread, list: PatternContext) -> Self {
        Self { spread, list, ..self }
    }

    /// Different values that follow a pattern, if this manner has one that gives enough.
    pub fn distinct_pattern(&self, range: Span, count: usize) -> Option<Vec<Integer>> {
        let Spread::Pattern(pattern) = self.spread else { return None };
        pattern.distinct(range, count)
    }

    /// The part of a range that is within reach. A single value is often a budget for the others, and reaches further.
    #[inline]
    pub fn window(&self, range: Span, is_single: bool) -> Span {
        let Some(reach) = self.reach else { return range };
        let (reach, middle) =
            (if is_single { reach * (self.period as Integer - 1).pow(2) } else { reach }, range.nearest(0));
        range.and(Span::new(middle - reach, middle + reach))
    }

    /// The same, but wide enough for this many different values.
    pub fn window_for(&self, range: Span, count: Integer) -> Span {
        Self { reach: self.reach.map(|reach| reach + count), ..self.clone() }.window(range, false)
    }

    /// A value that follows from the one before it on its line, if this manner has such values.
    #[inline]
    pub fn value_following(&self, previous: Integer, range: Span, random: &mut Random) -> Option<Integer> {
        (self.spread == Spread::Near).then(|| range.nearest(previous + 1 + random.below(self.period) as Integer))
    }

    /// For a value that is in no list.
    pub fn single(&self, range: Span, random: &mut Random) -> Integer {
        match self.spread {
            Spread::Uniform
            | Spread::Least
            | Spread::Most
            | Spread::Low
            | Spread::High
            | Spread::Ends
            | Spread::Pattern(_) => self.draw(range, 0, 1, random),
            _ => varied(range, random),
        }
    }

    /// The value at a position in a list of `count`.
    #[inline]
    pub fn draw(&self, range: Span, position: usize, count: usize, random: &mut Random) -> Integer {
        let recurring = |which: usize| Random::new(self.anchor.wrapping_add(which as u64)).within(range);
        let step = |position: usize| {
            let (gaps, steps) = (range.width() - 1, count.max(2) as Integer - 1);
            // Where there is room, the steps are even, so that a list is an arithmetic progression.
            if gaps >= steps { gaps / steps * position as Integer } else { gaps * position as Integer / steps }
        };
        let near_end =
            |random: &mut Random| random.within(Span::new(0, (range.width() - 1).min(1 + range.width() / 50)));
        range.nearest(match self.spread {
            Spread::Uniform | Spread::Near => random.within(range),
            Spread::Pattern(pattern) => pattern.value(&self.list, self.anchor, range, [position, count], random),
            Spread::Least => range.least,
            Spread::Most => range.most,
            Spread::Low => range.least + near_end(random),
            Spread::High => range.most - near_end(random),
            Spread::Ends => {
                random.pick(&[range.least, range.least, range.least + 1, range.most - 1, range.most, range.most])
            }
            Spread::Equal => recurring(0),
            Spread::Rising => range.least + step(position),
            Spread::Falling => range.most - step(position),
            Spread::Few => recurring(random.below(self.period)),
            Spread::Periodic => recurring(position % self.period),
            Spread::MostlyLeast | Spread::MostlyMost | Spread::MostlyEqual if random.chance(self.percent) => {
                random.within(range)
            }
            Spread::MostlyLeast => range.least,
            Spread::MostlyMost => range.most,
            Spread::MostlyEqual => recurring(0),
            Spread::Spike if position as u64 == self.anchor % count.max(1) as u64 => range.most,
            Spread::Spike => range.least,
            Spread::Varied => varied(range, random),
        })
    }
}

/// A value near an end, of any magnitude, or beside a square or a power of two or ten.
fn varied(range: Span, random: &mut Random) -> Integer {
    let some = any_magnitude(range, random);
    let (size, beside) = (some.abs().max(1), random.pick(&[-1, 0, 0, 1]));
    range.nearest(match random.below(9) {
        0 => range.least + random.below(3) as Integer,
        1 => range.most - random.below(3) as Integer,
        2 => some.signum() * size.isqrt().pow(2) + beside,
        3 => some.signum() * (1 << size.ilog2()) + beside,
        4 => some.signum() * Integer::pow(10, size.ilog10()) + beside,
        5 => random.within(range),
        _ => some,
    })
}

/// Each number of digits is about as likely as any other.
fn any_magnitude(range: Span, random: &mut Random) -> Integer {
    let (middle, reach) = (range.nearest(0), 2 << random.below(range.width().ilog2() as usize + 1));
    random.within(range.and(Span::new(middle - reach, middle + reach)))
}
