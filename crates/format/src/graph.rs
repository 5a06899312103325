//! Whether a list of edges is a graph of some kind.

use std::collections::{HashMap, HashSet};

use judge_base::text;

use crate::{GraphKind, Integer, Span};

pub type Edge = (Integer, Integer);

impl GraphKind {
    /// Why these edges between these vertices are not of this kind, if they are not.
    pub fn flaw(self, edges: &[Edge], vertices: Span) -> Option<String> {
        let named = |(from, to): &Edge, what: &str| format!("the edge {from} {to} {what}");
        let needed = vertices.width() - 1;
        match self {
            Self::Simple => {
                let mut seen = HashSet::new();
                let flawed =
                    edges.iter().find(|&&(from, to)| from == to || !seen.insert((from.min(to), from.max(to))))?;
                Some(named(flawed, if flawed.0 == flawed.1 { "is a loop" } else { "is there twice" }))
            }
            Self::Acyclic => has_cycle(edges).then(|| "the edges have a cycle".into()),
            _ if (edges.len() as Integer) < needed => {
                Some(format!("{} edges cannot join {} vertices", edges.len(), needed + 1))
            }
            _ if edges.iter().any(|&(from, to)| !vertices.contains(from) || !vertices.contains(to)) => {
                Some("an edge leaves the vertices".into())
            }
            Self::Ring => {
                Self::Simple.flaw(edges, vertices).or_else(|| Self::Connected.flaw(edges, vertices)).or_else(|| {
                    let mut degrees = vec![0; vertices.width().max(0) as usize];
                    edges
                        .iter()
                        .flat_map(|&(from, to)| [from, to])
                        .for_each(|end| degrees[(end - vertices.least) as usize] += 1);
                    let (vertex, &degree) = (vertices.least..).zip(&degrees).find(|(_, degree)| **degree != 2)?;
                    Some(format!("vertex {vertex} has {}", text::count(degree, "edge")))
                })
            }
            _ => {
                let (mut sets, mut joins) = (DisjointSets((0..=needed.max(0) as usize).collect()), 0);
                let mut children = HashSet::from([vertices.least]);
                for edge in edges {
                    let is_join = sets.join([edge.0, edge.1].map(|vertex| (vertex - vertices.least) as usize));
                    joins += Integer::from(is_join);
                    if !is_join && self != Self::Connected {
                        return Some(named(edge, "closes a cycle"));
                    }
                    if self == Self::RootedTree && !children.insert(edge.1) {
                        return Some(named(edge, "leads to the root, or to a vertex that has a parent"));
                    }
                }
                (joins < needed).then(|| format!("the graph is in {} parts", needed - joins + 1))
            }
        }
    }
}

/// Each element's parent.
struct DisjointSets(Vec<usize>);

impl DisjointSets {
    /// Returns whether they were apart.
    fn join(&mut self, elements: [usize; 2]) -> bool {
        let [a, b] = elements.map(|mut element| {
            while self.0[element] != element {
                self.0[element] = self.0[self.0[element]];
                element = self.0[element];
            }
            element
        });
        self.0[a] = b;
        a != b
    }
}

/// Takes away vertices that no edge leads to, until none is left or only cycles are.
fn has_cycle(edges: &[Edge]) -> bool {
    let mut vertices: HashMap<Integer, (usize, Vec<Integer>)> = HashMap::new();
    for &(from, to) in edges {
        vertices.entry(from).or_default().1.push(to);
        vertices.entry(to).or_default().0 += 1;
    }
    let mut free =
        Vec::from_iter(vertices.iter().filter(|(_, (incoming, _))| *incoming == 0).map(|(&vertex, _)| vertex));
    while let Some((_, targets)) = free.pop().and_then(|vertex| vertices.remove(&vertex)) {
        for target in targets {
            let (incoming, _) = vertices.entry(target).or_default();
            *incoming -= 1;
            free.extend((*incoming == 0).then_some(target));
        }
    }
    !vertices.is_empty()
}
