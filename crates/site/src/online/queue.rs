//! A queue in which people take turns, however much each has put in.

use std::collections::{HashMap, VecDeque};
use std::sync::{Condvar, Mutex, PoisonError};

use judge_base::sync::locked;
use judge_history::submission::OWNER;

/// The queue has a lane for each person, and takes from the lanes in turn.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Lane {
    /// Only one item of this lane is under way at a time, so that nobody can fill the machine.
    Student(String),
    Owner,
    Rejudging,
}

impl Lane {
    pub fn of(student: &str) -> Self {
        if student == OWNER { Self::Owner } else { Self::Student(student.into()) }
    }
}

/// How an item uses the machine.
#[derive(Clone, Copy, PartialEq)]
pub enum Load {
    /// Its tests take turns with all others in the engine, so any number of such items can be under way.
    Shared,
    /// It runs programs by itself, and so takes a core.
    Own,
}

pub struct FairQueue<T> {
    state: Mutex<Lanes<T>>,
    changed: Condvar,
}

struct Lanes<T> {
    all: HashMap<Lane, LaneState<T>>,
    /// Ticks at each arrival and each turn.
    clock: u64,
    is_closed: bool,
    /// The most items that may be under way in one lane, and the most with a load of their own in all lanes.
    width: usize,
    own_loads: usize,
}

struct LaneState<T> {
    /// Each with the time of its arrival.
    waiting: VecDeque<(u64, Load, T)>,
    running: usize,
    last_turn: u64,
}

/// An item that is under way until this is dropped.
pub struct Taken<'a, T> {
    pub item: T,
    lane: Lane,
    load: Load,
    queue: &'a FairQueue<T>,
}

impl<T> FairQueue<T> {
    pub fn new(width: usize) -> Self {
        let lanes = Lanes { all: HashMap::new(), clock: 0, is_closed: false, width, own_loads: 0 };
        Self { state: Mutex::new(lanes), changed: Condvar::new() }
    }

    pub fn push(&self, lane: Lane, load: Load, item: T) {
        let lanes = &mut *locked(&self.state);
        lanes.clock += 1;
        let own = lanes.all.entry(lane).or_insert(LaneState { waiting: VecDeque::new(), running: 0, last_turn: 0 });
        own.waiting.push_back((lanes.clock, load, item));
        self.changed.notify_one();
    }

    /// Waits for the item whose turn it is. `None` once the queue is closed.
    pub fn take(&self) -> Option<Taken<'_, T>> {
        let mut lanes = locked(&self.state);
        while !lanes.is_closed {
            if let Some((lane, load, item)) = lanes.next() {
                return Some(Taken { item, lane, load, queue: self });
            }
            lanes = self.changed.wait(lanes).unwrap_or_else(PoisonError::into_inner);
        }
        None
    }

    /// How many items of a lane wait or are under way.
    pub fn items_in(&self, lane: &Lane) -> usize {
        locked(&self.state).all.get(lane).map_or(0, |own| own.waiting.len() + own.running)
    }

    /// The same for all lanes.
    pub fn items(&self) -> usize {
        locked(&self.state).all.values().map(|own| own.waiting.len() + own.running).sum()
    }

    pub fn close(&self) {
        locked(&self.state).is_closed = true;
        self.changed.notify_all();
    }
}

impl<T> Lanes<T> {
    /// Takes from the lane with the fewest running items, and of those from the one that has waited longest.
    /// A lane has waited since its last turn or since its first item arrived, whichever is later.
    fn next(&mut self) -> Option<(Lane, Load, T)> {
        let (width, has_core) = (self.width, self.own_loads < self.width);
        let ready = self.all.iter_mut().filter(|(lane, own)| {
            let has_room = own.running < if matches!(lane, Lane::Student(_)) { 1 } else { width };
            has_room && own.waiting.front().is_some_and(|(_, load, _)| has_core || *load == Load::Shared)
        });
        let placed = ready.filter_map(|(lane, own)| Some((own.waiting.front()?.0.max(own.last_turn), lane, own)));
        let (_, lane, own) = placed.min_by_key(|(since, _, own)| (own.running, *since))?;
        self.clock += 1;
        (own.running, own.last_turn) = (own.running + 1, self.clock);
        let (_, load, item) = own.waiting.pop_front()?;
        self.own_loads += usize::from(load == Load::Own);
        Some((lane.clone(), load, item))
    }
}

impl<T> Drop for Taken<'_, T> {
    fn drop(&mut self) {
        let mut lanes = locked(&self.queue.state);
        lanes.all.entry(self.lane.clone()).and_modify(|own| own.running -= 1);
        lanes.own_loads -= usize::from(self.load == Load::Own);
        self.queue.changed.notify_one();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn queue_of(items: &str) -> FairQueue<&str> {
        let queue = FairQueue::new(2);
        for item in items.split(' ') {
            let lane = if item.starts_with('r') { Lane::Rejudging } else { Lane::Student(item[..1].into()) };
            queue.push(lane, if item.ends_with('!') { Load::Own } else { Load::Shared }, item);
        }
        queue
    }

    #[test]
    fn people_take_turns() {
        let queue = queue_of("r1 r2 r3 a1 a2 a3 b1 c1 b2");
        let order = Vec::from_iter((0..9).map(|_| queue.take().unwrap().item));
        assert_eq!(order.join(" "), "r1 a1 b1 c1 r2 a2 b2 r3 a3");
    }

    #[test]
    fn only_what_takes_a_core_waits_for_one() {
        let queue = queue_of("a! b! c! d1 e1 r1 r2 r3");
        let mut taken = Vec::from_iter((0..6).map(|_| queue.take().unwrap()));
        assert_eq!(Vec::from_iter(taken.iter().map(|own| own.item)), ["a!", "b!", "d1", "e1", "r1", "r2"]);
        assert!(locked(&queue.state).next().is_none());
        taken.remove(0);
        assert_eq!(queue.take().unwrap().item, "c!");
    }

    #[test]
    fn a_student_has_one_item_under_way() {
        let queue = queue_of("a1 a2 r1 r2");
        let taken = [(); 3].map(|()| queue.take().unwrap());
        assert_eq!(taken.each_ref().map(|own| own.item), ["a1", "r1", "r2"]);
        assert!(locked(&queue.state).next().is_none());
        assert_eq!(queue.items_in(&Lane::Student("a".into())), 2);
        drop(taken);
        assert_eq!(queue.take().unwrap().item, "a2");
    }
}
