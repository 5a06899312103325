//! Numbers that make a standard hash table take linear time for each look-up.

use std::collections::HashSet;

use crate::{Integer, Span};

/// The numbers of buckets that GCC's `unordered_map` goes through as it grows. It hashes a number to itself.
const CPP_BUCKETS: [Integer; 12] =
    [257, 541, 1109, 2357, 5087, 10_273, 20_753, 42_043, 85_229, 172_933, 351_061, 712_697];
/// Sizes that both a Python `dict` and a `set` have when they hold half as many keys.
const PYTHON_SLOTS: [Integer; 5] = [1 << 9, 1 << 11, 1 << 13, 1 << 15, 1 << 17];
/// A `set` looks at this many slots in a row before it jumps.
const SET_STRIDE: Integer = 10;

#[derive(Clone, Copy, PartialEq)]
pub enum HashTable {
    Cpp,
    PythonDict,
    PythonSet,
}

impl HashTable {
    /// Empty if the range is too narrow for a list of this length.
    pub fn keys(self, range: Span, count: usize) -> Vec<Integer> {
        let fitting_slots = || {
            let fits = |&slots: &Integer| slots <= 2 * count as Integer * 2 / 3 && range.contains(slots + 1);
            PYTHON_SLOTS.into_iter().rfind(fits).filter(|_| range.contains(1))
        };
        match self {
            Self::Cpp => {
                let fits = |&buckets: &Integer| buckets * buckets <= range.width() && buckets <= count as Integer;
                let buckets = CPP_BUCKETS.into_iter().rfind(fits).unwrap_or(0);
                (0..buckets).map(|key| range.least + key * buckets).collect()
            }
            Self::PythonDict => fitting_slots().map_or(Vec::new(), |slots| in_the_way(slots, 1)),
            Self::PythonSet => fitting_slots().map_or(Vec::new(), |slots| in_the_way(slots, SET_STRIDE)),
        }
    }

    /// Once the table is full, C++ is slow for any of its keys, and Python for the last.
    pub fn key_at(self, keys: &[Integer], position: usize) -> Option<Integer> {
        let last = keys.len().checked_sub(1)?;
        Some(keys[if self == Self::Cpp { position % keys.len() } else { position.min(last) }])
    }
}

/// As many multiples of one number of buckets as fit, after other keys that make the table grow to that size.
pub fn distinct_multiples(range: Span, count: usize) -> Option<Vec<Integer>> {
    let count = count as Integer;
    let colliding = |[smaller, buckets]: [Integer; 2]| (count.min(buckets) - smaller).min(range.width() / buckets);
    let sizes = CPP_BUCKETS.windows(2).map(|pair| [pair[0], pair[1]]).max_by_key(|&pair| colliding(pair));
    let sizes @ [smaller, buckets] = sizes.filter(|&pair| colliding(pair) > 0)?;
    let mut others = (1..range.width()).filter(|offset| offset % buckets != 0);
    let mut offsets = Vec::from_iter(others.by_ref().take(smaller as usize));
    offsets.extend((0..colliding(sizes)).map(|key| key * buckets));
    offsets.extend(others.take(count as usize - offsets.len()));
    (offsets.len() as Integer == count).then(|| offsets.into_iter().map(|offset| range.least + offset).collect())
}

/// Keys that fill each slot which Python tries for the key `slots + 1`, and then that key. A small number is its own slot.
fn in_the_way(slots: Integer, stride: Integer) -> Vec<Integer> {
    let (victim, mut seen, mut keys) = (slots + 1, HashSet::new(), Vec::new());
    let (mut slot, mut perturbation) = (victim % slots, victim);
    while (keys.len() as Integer) < slots / 2 {
        let run = slot..slot + if slot + stride <= slots { stride } else { 1 };
        keys.extend(run.map(|own| if own == 0 { slots } else { own }).filter(|&key| seen.insert(key)));
        perturbation >>= 5;
        slot = (5 * slot + perturbation + 1) % slots;
    }
    keys.push(victim);
    keys
}
