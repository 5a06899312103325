use anyhow::Result;
use clap::{Args, ValueEnum};
use judge_testing::settle::{self, Ruling};
use judge_view::terminal;

use super::options::default_host;
use crate::status::Status;

#[derive(Args)]
pub struct SettleArgs {
    /// The name that the unsure run printed
    question: String,
    /// What you think of the test that it showed
    ruling: RulingArg,
}

#[derive(Clone, Copy, ValueEnum)]
enum RulingArg {
    /// The statement allows the input, and the program is wrong on it: keep it as a test of your own
    Right,
    /// The input is forbidden, or the program is right on it: excuse every test on which that run was unsure
    Wrong,
}

impl SettleArgs {
    pub fn execute(&self) -> Result<Status> {
        let ruling = match self.ruling {
            RulingArg::Right => Ruling::Right,
            RulingArg::Wrong => Ruling::Wrong,
        };
        terminal::print(&settle::terminal(&settle::settle(&default_host()?, &self.question, ruling)?))?;
        Ok(Status::Fine)
    }
}
