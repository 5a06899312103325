//! Looks for inputs by what programs do with them.
//!
//! A `guide` keeps the inputs on which a program did something new, and proposes changes to them, with the help of the
//! `constants` in the sources. `explore` follows one program with it, and `stress` has a loop of its own for two.

mod constants;
pub mod explore;
pub mod guide;
