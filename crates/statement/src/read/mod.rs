//! One reader for each form of statement. None of them lets a comment or a hidden element into the document.

mod builder;
mod html;
mod markdown;
mod math;
mod tex;
mod text;

pub use self::html::{html, html_element, html_tree};
pub use self::markdown::markdown;
pub use self::tex::tex;
pub use self::text::{inlines, text};
