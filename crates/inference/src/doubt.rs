//! The reasons to check an inferred format with care, and their words.

use judge_format::stamp::{self, DOUBT, READ_IN_FULL};
use judge_format::syntax::{Expression, FormatTree};
use thiserror::Error;

/// A sentence in one of these is cut to a length that suits a message.
#[derive(Clone, Debug, Error, PartialEq)]
pub enum FormatDoubt {
    #[error("the statement is in neither Korean nor English")]
    UnknownLanguage,
    #[error("it seems to hold {0}, which a format cannot describe")]
    Indescribable(Indescribable),
    #[error("a format cannot state the promise `{sentence}`")]
    UnstatablePromise { sentence: String },
    #[error("each sample has a line of {0} values, but the statement gives no such length")]
    UnstatedLength(usize),
    #[error("the samples seem to have a list of {0}, but the statement has no such count")]
    UnstatedCount(Expression),
    #[error("{witness} reads more values than the inferred layout has")]
    TooShort { witness: String },
    #[error("the layout is not the likeliest, but the one that the programs agree with")]
    LayoutFromPrograms,
    #[error(
        "the trusted solutions fail or disagree unless `{rule}`, so either that is promised or one of them has a bug"
    )]
    TroubledWitnesses { rule: String },
    #[error("a pasted power is a guess until you delete its remark in statement.md: {sentence}")]
    PastedPower { sentence: String },
    #[error("`{sentence}` asks for what the input was made from, so not every input may be possible")]
    Inverse { sentence: String },
    #[error("no bound was found for {name}, such as `{example}` in a sample")]
    Unbounded { name: String, example: String },
    #[error("the layout has no place for {}", .0.join(", "))]
    SpareNames(Vec<String>),
    #[error("{name} seems to be a square, but would be too large for one")]
    HugeSquare { name: String },
    #[error("only the samples say how {name} is laid out")]
    GuessedLayout { name: String },
    #[error("only the samples say which values {name} may have")]
    GuessedValues { name: String },
    #[error("{name} is sorted in every sample, which the statement may promise")]
    SortedSamples { name: String },
    #[error("the answers have decimal places, but the statement allows no error")]
    RoundedAnswer,
    #[error("`{sentence}` does not say what to print in a tie")]
    OpenTie { sentence: String },
}

impl FormatDoubt {
    /// The tree with this doubt in place of the one that it had, and no longer read in full.
    pub fn noted_in(&self, mut tree: FormatTree) -> FormatTree {
        tree.last_comments.retain(|comment| comment != READ_IN_FULL && !comment.starts_with(DOUBT));
        tree.last_comments.push(format!("{DOUBT}{self}"));
        stamp::stamped(tree)
    }

    /// Whether a program that reads the layout without trouble answers it.
    pub fn is_about_layout(&self) -> bool {
        matches!(self, Self::UnstatedCount(_))
    }

    /// Whether nearly every random input would be forbidden or wrongly laid out. Otherwise tests are worth making, as guesses.
    pub fn is_grave(&self) -> bool {
        match self {
            Self::Indescribable(_) | Self::UnstatablePromise { .. } | Self::TooShort { .. } => true,
            Self::UnstatedLength(_) | Self::UnstatedCount(_) | Self::SpareNames(_) | Self::HugeSquare { .. } => true,
            Self::UnknownLanguage
            | Self::LayoutFromPrograms
            | Self::PastedPower { .. }
            | Self::Inverse { .. }
            | Self::Unbounded { .. }
            | Self::GuessedLayout { .. }
            | Self::GuessedValues { .. }
            | Self::SortedSamples { .. }
            | Self::TroubledWitnesses { .. }
            | Self::RoundedAnswer
            | Self::OpenTie { .. } => false,
        }
    }
}

/// Values that belong together in a way that no rule can state.
#[derive(Clone, Copy, Debug, Error, PartialEq)]
pub enum Indescribable {
    #[error("a traversal of a tree")]
    Traversal,
    #[error("the corners of a polygon")]
    Polygon,
    #[error("a chain of multiples")]
    ChainOfMultiples,
    #[error("Roman numerals")]
    RomanNumerals,
    #[error("a sudoku")]
    Sudoku,
    #[error("lists of neighbours")]
    NeighbourLists,
    #[error("a tree whose parents may follow their children")]
    LateParents,
}

/// Why a sentence counts as unread, the likeliest to forbid an input first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Suspicion {
    Promise,
    LostBound,
    LoadedWord,
    Claim,
    Story,
}
