//! What generated tests rest on. `materials` collects the programs and inputs that there are, `panel` has the solutions
//! vote on an answer, and `vouching` says who stands for an input.

pub mod exhibit;
pub mod materials;
pub mod panel;
pub mod vouching;
