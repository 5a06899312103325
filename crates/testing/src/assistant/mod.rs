//! The user's `assistant`: a command, as a rule a language model, that proposes a `format` or a `checker`.
//!
//! The `dialogue` with it is the same for both. No proposal is trusted: each is tested, and is marked as a model's.

pub mod checker;
mod dialogue;
pub mod format;

pub use self::dialogue::Assistant;
