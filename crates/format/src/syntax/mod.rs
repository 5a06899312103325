//! A format as it is written. [`FormatTree::parse`] reads text, and `to_string` prints a tree that parses back to itself.

mod build;
mod parse_expression;
pub(crate) mod parse_layout;
mod parse_rules;
mod print;
#[cfg(test)]
mod tests;
pub(crate) mod tokens;
mod tree;

use self::tokens::TokenLine;
pub use self::tree::{
    ArraySpacing, Clause, Commented, Expression, FormatTree, Function, Infix, LayoutLine, LineItem, Located, Mistake,
    Name, Property, Rounds, RuleLine, SourceSpot, Term,
};

impl FormatTree {
    pub fn parse(text: &str) -> Result<Self, Mistake> {
        let (mut tree, mut layout, mut rules) = (Self::default(), Vec::new(), None);
        for (source, number) in text.lines().zip(1..) {
            if tokens::is_stamp(source) {
                tree.stamp = Some(source.trim().into());
                continue;
            }
            let mut line = TokenLine::new(source, number)?;
            if rules.is_none() && line.skip("where") {
                line.skip(":");
                rules = Some(Vec::new());
            }
            if line.is_done() {
                tree.last_comments.extend(line.comment);
            } else {
                line.comments_above = std::mem::take(&mut tree.last_comments);
                rules.as_mut().unwrap_or(&mut layout).push(line);
            }
        }
        tree.layout = parse_layout::block(&layout, 0)?;
        tree.rules = rules.into_iter().flatten().map(parse_rules::rule_line).collect::<Result<_, _>>()?;
        Ok(tree)
    }
}
