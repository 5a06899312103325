//! A BOJ problem as a collection describes it, which is without its statement.

use judge_base::units::{Bytes, Time};
use judge_model::Lack;
use judge_problems::package::boj::extras;

use super::boj;
use super::imported::Imported;

pub struct Outline {
    pub number: String,
    pub title: String,
    pub time_limit: Option<Time>,
    pub memory_limit: Option<Bytes>,
    pub needs_checker: bool,
    /// Inputs and their answers.
    pub samples: Vec<(String, String)>,
}

impl From<Outline> for Imported {
    fn from(Outline { number, title, time_limit, memory_limit, needs_checker, samples }: Outline) -> Self {
        let lacks = [needs_checker.then_some(Lack::Checker), time_limit.is_none().then_some(Lack::TimeLimit)];
        Self {
            title,
            url: Some(boj::address(&number)),
            number: Some(number),
            time_limit,
            memory_limit,
            language_limits: extras(time_limit, memory_limit),
            samples,
            is_from_boj: true,
            is_outline: true,
            lacks: lacks.into_iter().flatten().collect(),
            ..Self::default()
        }
    }
}
