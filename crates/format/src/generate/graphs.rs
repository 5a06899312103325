//! Trees and graphs, on vertices that count from 0.

use std::collections::HashSet;

use judge_model::Shape;

use crate::random::Random;

type Ends = [usize; 2];

pub struct GraphRecipe {
    pub vertices: usize,
    pub edges: usize,
    /// It holds a tree whose edges lead away from vertex 0.
    pub is_spanning: bool,
    /// That tree is a path, whose ends are joined.
    pub is_ring: bool,
    pub is_simple: bool,
    pub is_acyclic: bool,
    /// Its edges may be written either way round.
    pub is_undirected: bool,
    /// Each edge has its lower vertex first.
    pub is_ordered: bool,
}

#[derive(Clone, Copy)]
enum TreeForm {
    Random,
    Path,
    Star,
    Binary,
    /// Long, with short twigs.
    Deep,
    /// A path that ends in a star.
    Broom,
    /// As many long branches from the root as each has vertices.
    Spider,
}

impl GraphRecipe {
    /// `None` if there is no such graph. It has no loops.
    pub fn edges(&self, shape: Shape, random: &mut Random) -> Option<Vec<Ends>> {
        use TreeForm::{Binary, Broom, Deep, Path, Spider, Star};
        let pairs = self.vertices.saturating_mul(self.vertices.saturating_sub(1)) / 2;
        let is_tree_possible = self.edges + 1 >= self.vertices;
        if (self.is_spanning && !is_tree_possible) || (self.edges > pairs && (self.is_simple || pairs == 0)) {
            return None;
        }
        if self.is_ring && (self.edges != self.vertices || self.vertices < 3) {
            return None;
        }
        let form = match shape {
            _ if self.is_ring => Path,
            Shape::Rising | Shape::Falling | Shape::Most | Shape::Local | Shape::Crowded => Path,
            Shape::Equal | Shape::Least | Shape::Spike => Star,
            Shape::Ends => Broom,
            Shape::Wide => Deep,
            Shape::Bushy => random.pick(&[Binary, Binary, Spider]),
            Shape::Mixed => random.pick(&[TreeForm::Random, TreeForm::Random, Path, Star, Binary, Deep, Broom]),
            _ => TreeForm::Random,
        };
        let has_tree = self.is_spanning || (is_tree_possible && !matches!(form, TreeForm::Random));
        let children = 1..if has_tree { self.vertices } else { 0 };
        let mut edges = Vec::from_iter(children.map(|child| [form.parent(child, self.vertices, random), child]));
        edges.extend(self.is_ring.then(|| [0, self.vertices - 1]));
        let tree_edges = edges.len();
        if matches!(shape, Shape::Local | Shape::Crowded) {
            self.add_crowded_edges(&mut edges, shape);
            return Some(edges);
        }
        self.add_edges(&mut edges, pairs, random);

        if !self.is_acyclic && !self.is_ordered {
            let turnable = &mut edges[if self.is_undirected { 0 } else { tree_edges }..];
            turnable.iter_mut().for_each(|edge| edge.rotate_left(random.below(2)));
        }
        match shape {
            Shape::Rising => {}
            Shape::Falling => edges.reverse(),
            _ => {
                random.shuffle(&mut edges);
                // Vertices that no edge could touch are not worth the memory.
                if !self.is_ordered && self.vertices <= 2 * self.edges {
                    let mut labels = Vec::from_iter(0..self.vertices);
                    let keeps_root = self.is_spanning && !self.is_undirected;
                    random.shuffle(&mut labels[usize::from(keeps_root).min(self.vertices)..]);
                    edges.iter_mut().for_each(|edge| *edge = edge.map(|vertex| labels[vertex]));
                }
            }
        }
        Some(edges)
    }

    /// Adds edges to a path from the first vertex to the last: short ones all along it, or all at its start.
    fn add_crowded_edges(&self, edges: &mut Vec<Ends>, shape: Shape) {
        let (vertices, wanted) = (self.vertices, self.edges - edges.len());
        // A simple graph may have the path's own edges already.
        let shortest = if self.is_simple && !edges.is_empty() { 2 } else { 1 };
        let of_length = |length: usize| (length..vertices).map(move |high| [high - length, high]);
        let ending_at = |high: usize| (shortest..=high).map(move |length| [high - length, high]);
        match (shape, self.is_simple) {
            (Shape::Local, true) => edges.extend((shortest..vertices).flat_map(of_length).take(wanted)),
            (Shape::Local, false) => edges.extend(of_length(1).cycle().take(wanted)),
            (_, true) => edges.extend((1..vertices).flat_map(ending_at).take(wanted)),
            (_, false) => edges.extend(of_length(1).take(2).cycle().take(wanted)),
        }
    }

    /// Adds random edges, each from a lower vertex to a higher one.
    fn add_edges(&self, edges: &mut Vec<Ends>, pairs: usize, random: &mut Random) {
        let mut taken: HashSet<Ends> = edges.iter().copied().filter(|_| self.is_simple).collect();
        if self.is_simple && self.edges > pairs / 2 {
            let all = (0..self.vertices).flat_map(|high| (0..high).map(move |low| [low, high]));
            let mut free = Vec::from_iter(all.filter(|edge| !taken.contains(edge)));
            random.shuffle(&mut free);
            edges.extend(&free[..self.edges - edges.len()]);
        }
        while edges.len() < self.edges {
            let (a, b) = (random.below(self.vertices), random.below(self.vertices));
            let edge = [a.min(b), a.max(b)];
            edges.extend((a != b && (!self.is_simple || taken.insert(edge))).then_some(edge));
        }
    }
}

impl TreeForm {
    fn parent(self, child: usize, vertices: usize, random: &mut Random) -> usize {
        match self {
            Self::Random => random.below(child),
            Self::Path => child - 1,
            Self::Star => 0,
            Self::Binary => (child - 1) / 2,
            Self::Deep => child - 1 - random.below(child.min(3)),
            Self::Broom => (child - 1).min(vertices / 2),
            Self::Spider => child.saturating_sub(vertices.isqrt()),
        }
    }
}
