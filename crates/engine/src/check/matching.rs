//! Pairs rows of numbers that agree within a tolerance.
//!
//! Sorting both sides is not enough, since an error in one column can change the order. This is a bipartite matching.

use std::collections::{BTreeSet, VecDeque};
use std::ops::Range;

use judge_model::Tolerance;

use super::compare::is_within;

/// The index of an expected row that has no partner, and of a row of the output that has none.
#[derive(Default)]
pub struct Unmatched {
    pub missing: Option<usize>,
    pub extra: Option<usize>,
}

/// All rows have one length, of at least 1. The search ends at the first extra row.
pub fn unmatched(expected: &[Vec<f64>], got: &[Vec<f64>], tolerance: Tolerance) -> Unmatched {
    let column = most_varied_column(expected, tolerance);
    let [wanted, found] = [expected, got].map(|rows| {
        let mut order = Vec::from_iter(0..rows.len());
        order.sort_by(|&a, &b| rows[a][column].total_cmp(&rows[b][column]));
        order
    });
    let mut matching = Matching {
        expected: wanted.iter().map(|&row| &expected[row][..]).collect(),
        got,
        tolerance,
        column,
        partners: vec![0; wanted.len()],
        free: (0..wanted.len()).collect(),
        taken: BTreeSet::new(),
    };
    let extra = found.into_iter().find(|&row| !matching.add(row));
    Unmatched { missing: matching.free.first().filter(|_| extra.is_none()).map(|&place| wanted[place]), extra }
}

/// Rows are looked up by this column, so that few need to be tried.
fn most_varied_column(rows: &[Vec<f64>], tolerance: Tolerance) -> usize {
    let variety = |&column: &usize| {
        let mut values = Vec::from_iter(rows.iter().map(|row| row[column]));
        values.sort_by(f64::total_cmp);
        values.dedup_by(|next, kept| is_within(*kept, *next, tolerance));
        values.len()
    };
    (0..rows.first().map_or(0, Vec::len)).max_by_key(variety).unwrap_or(0)
}

/// A *place* is an index into `expected`, which is sorted by `column`. A *row* is an index into `got`.
struct Matching<'a> {
    expected: Vec<&'a [f64]>,
    got: &'a [Vec<f64>],
    tolerance: Tolerance,
    column: usize,
    /// The row at each place that is taken.
    partners: Vec<usize>,
    free: BTreeSet<usize>,
    taken: BTreeSet<usize>,
}

impl Matching<'_> {
    /// Finds a place for a row, and moves other rows if it must. After a failure, no more may be added.
    fn add(&mut self, row: usize) -> bool {
        // Each taken place that the search has reached, with the step that it came from.
        let mut steps: Vec<(usize, Option<usize>)> = Vec::new();
        let mut waiting = VecDeque::from([None]);
        while let Some(mut step) = waiting.pop_front() {
            let mover = step.map_or(row, |step: usize| self.partners[steps[step].0]);
            let (near, fits) = (self.near(mover), |place: &usize| self.fits(*place, mover));
            if let Some(mut place) = self.free.range(near.clone()).copied().find(fits) {
                self.free.remove(&place);
                self.taken.extend(steps.iter().map(|&(reached, _)| reached).chain([place]));
                while let Some((left, earlier)) = step.map(|step| steps[step]) {
                    self.partners[place] = self.partners[left];
                    (place, step) = (left, earlier);
                }
                self.partners[place] = row;
                return true;
            }
            for place in Vec::from_iter(self.taken.range(near).copied().filter(fits)) {
                self.taken.remove(&place);
                waiting.push_back(Some(steps.len()));
                steps.push((place, step));
            }
        }
        false
    }

    /// The places that agree with a row in `column`.
    fn near(&self, row: usize) -> Range<usize> {
        let (column, value) = (self.column, self.got[row][self.column]);
        let agrees = |own: &[f64]| is_within(own[column], value, self.tolerance);
        let start = self.expected.partition_point(|own| own[column] < value && !agrees(own));
        start..start + self.expected[start..].partition_point(|own| own[column] < value || agrees(own))
    }

    fn fits(&self, place: usize, row: usize) -> bool {
        self.expected[place]
            .iter()
            .zip(&self.got[row])
            .all(|(&wanted, &found)| is_within(wanted, found, self.tolerance))
    }
}
