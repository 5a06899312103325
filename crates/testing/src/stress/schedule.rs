//! Shares the time of a guided search among its kinds of trial, so that slow ones do not crowd out the rest.

use std::time::Duration;

/// The sizes beyond those that a brute force can solve.
const LARGE_SIZES: [u64; 6] = [60, 250, 1_000, 4_000, 16_000, 64_000];

#[derive(Clone, Copy, PartialEq)]
pub enum TrialKind {
    /// The input follows from the seed alone.
    Seeded,
    /// A small input that did something new, changed a little.
    Mutated,
    /// The same for a larger one.
    MutatedLarge,
    /// A fresh input of this size.
    Large(u64),
}

pub struct TrialSchedule(Vec<TimeShare>);

struct TimeShare {
    kind: TrialKind,
    weight: u32,
    spent: Duration,
}

impl TrialKind {
    pub fn is_large(self) -> bool {
        matches!(self, Self::MutatedLarge | Self::Large(_))
    }
}

impl TrialSchedule {
    pub fn blind() -> Self {
        Self::of([(TrialKind::Seeded, 1)].into_iter())
    }

    /// A quarter of the time goes to seeds, and the rest in halves to small and to large inputs.
    pub fn guided() -> Self {
        let kinds = [(TrialKind::Seeded, 6), (TrialKind::Mutated, 9), (TrialKind::MutatedLarge, 3)];
        Self::of(kinds.into_iter().chain(LARGE_SIZES.map(|size| (TrialKind::Large(size), 1))))
    }

    fn of(weights: impl Iterator<Item = (TrialKind, u32)>) -> Self {
        Self(weights.map(|(kind, weight)| TimeShare { kind, weight, spent: Duration::ZERO }).collect())
    }

    /// The kind that is furthest behind its share.
    pub fn next(&self) -> TrialKind {
        self.0.iter().min_by_key(|share| share.spent / share.weight).map_or(TrialKind::Seeded, |share| share.kind)
    }

    pub fn spend(&mut self, kind: TrialKind, time: Duration) {
        self.0.iter_mut().filter(|share| share.kind == kind).for_each(|share| share.spent += time);
    }

    /// Gives up a size that was too much for a program, and those above it.
    pub fn give_up(&mut self, kind: TrialKind) {
        if let TrialKind::Large(size) = kind {
            self.0.retain(|share| !matches!(share.kind, TrialKind::Large(own) if own >= size));
        }
    }
}
