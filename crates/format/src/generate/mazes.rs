//! Grids in which the way from the first cell to the others is long.

use crate::random::Random;

#[derive(Clone, Copy, PartialEq)]
pub enum MazeKind {
    /// One corridor that goes back and forth.
    Snake,
    Spiral,
    /// Random corridors, with exactly one way between any two places.
    Branching,
}

impl MazeKind {
    /// The first and the last cell are free.
    pub fn has_wall(self, [row, column]: [usize; 2], [rows, columns]: [usize; 2], seed: u64) -> bool {
        let (below, beyond) = (rows.saturating_sub(row + 1), columns.saturating_sub(column + 1));
        match self {
            _ if below + beyond == 0 => false,
            Self::Snake => row % 2 == 1 && below > 0 && if row % 4 == 1 { beyond > 0 } else { column > 0 },
            Self::Spiral => {
                let ring = row.min(column).min(below).min(beyond);
                // Each ring is cut under its first cell, where the corridor steps in to the next.
                let is_cut = row == ring + 1 && column == ring;
                (ring % 2 == 1) != is_cut
            }
            Self::Branching => {
                // Each room opens either upwards or to the left.
                let goes_up = |row: usize, column: usize| {
                    column == 0 || (row > 0 && Random::new(seed ^ (row * columns + column) as u64).chance(50))
                };
                match [row % 2, column % 2] {
                    [0, 0] => false,
                    [1, 0] => below > 0 && !goes_up(row + 1, column),
                    [0, _] => beyond > 0 && goes_up(row, column + 1),
                    _ => below > 0 && beyond > 0,
                }
            }
        }
    }
}
