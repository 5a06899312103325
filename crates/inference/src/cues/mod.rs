//! All the words of a language that inference looks for. To read another language, add its column to these tables.

mod bounds;
mod lines;
mod meanings;
mod table;
pub mod words;

pub use self::bounds::BoundCue;
pub use self::lines::LineCue;
pub use self::meanings::Cue;
