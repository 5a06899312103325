//! The characters of strings.

use judge_model::Shape;

use super::manner::{Manner, Spread};
use super::patterns::{ListPattern, PatternContext};
use super::themes::{self, ListTraits};
use crate::random::Random;
use crate::{Integer, Span, TextKind};

const BRACKETS: [&[u8]; 4] = [b"()", b"[]", b"{}", b"<>"];
/// How many earlier texts later ones may echo.
const REMEMBERED: usize = 6;

/// Makes all the texts of one input alike, so that they match and repeat each other.
pub struct TextMaker {
    shape: Shape,
    variant: usize,
    /// How many texts there have been, with the one that is being made.
    made: usize,
    /// How many letters of an alphabet are used, and what chooses them.
    letters: usize,
    seed: u64,
    echo_percent: usize,
    earlier: Vec<(TextKind, Vec<u8>)>,
}

impl TextMaker {
    pub fn new(shape: Shape, variant: usize, random: &mut Random) -> Self {
        let (letters, echo_percent) = match shape {
            Shape::Ties => (2 + random.below(2), 30),
            Shape::Mixed => (random.pick(&[2, 2, 3, 4, 6, usize::MAX, usize::MAX]), random.pick(&[0, 0, 30, 80])),
            _ => (usize::MAX, 0),
        };
        Self { shape, variant, made: 0, letters, seed: random.bits(), echo_percent, earlier: Vec::new() }
    }

    /// `None` if no text of this kind has this length.
    pub fn make(&mut self, kind: &TextKind, length: usize, random: &mut Random) -> Option<Vec<u8>> {
        self.made += 1;
        match kind {
            TextKind::Balanced(brackets) => length.is_multiple_of(2).then(|| self.balanced(brackets, length, random)),
            TextKind::Digits { is_signed, base } => {
                let mut digits = self.of_letters(&b"0123456789"[..usize::from(*base)], length, random);
                digits[0] = digits[0].max(b'1');
                digits.splice(..0, (*is_signed && random.chance(50)).then_some(b'-'));
                Some(digits)
            }
            TextKind::Alphabet(alphabet) => {
                let mut text = self.echo(kind, length, random).unwrap_or_else(|| self.fresh(alphabet, length, random));
                // No statement means a blank at an end or two in a row, and many programs could not read them.
                for at in 0..length {
                    if text[at] == b' ' && (at == 0 || at + 1 == length || text[at - 1] == b' ') {
                        text[at] = random.pick(&alphabet[1..]);
                    }
                }
                if self.echo_percent > 0 && self.earlier.len() < REMEMBERED {
                    self.earlier.push((kind.clone(), text.clone()));
                }
                Some(text)
            }
        }
    }

    /// A copy of part of an earlier text. It wraps around to the start if that text is too short.
    fn echo(&self, kind: &TextKind, length: usize, random: &mut Random) -> Option<Vec<u8>> {
        let (own, text) =
            self.earlier.get(random.below(self.earlier.len())).filter(|_| random.chance(self.echo_percent))?;
        let start = if random.chance(50) { 0 } else { random.below(text.len()) };
        (own == kind).then(|| (0..length).map(|offset| text[(start + offset) % text.len()]).collect())
    }

    /// Random brackets are hardly ever balanced, and random letters are no palindrome.
    fn fresh(&self, alphabet: &[u8], length: usize, random: &mut Random) -> Vec<u8> {
        let brackets = BRACKETS.iter().filter(|pair| pair.iter().all(|bracket| alphabet.contains(bracket)));
        let brackets = Vec::from_iter(brackets.flat_map(|pair| pair.iter().copied()));
        let is_bracketed = brackets.len() == alphabet.len() && random.chance(70);
        let mut text = if is_bracketed {
            self.balanced(&brackets, length - length % 2, random)
        } else {
            self.of_letters(alphabet, length, random)
        };
        text.resize(length, random.pick(alphabet));
        if self.shape == Shape::Mixed && !is_bracketed && random.chance(15) {
            (0..length / 2).for_each(|at| text[length - 1 - at] = text[at]);
        }
        if self.shape == Shape::Mixed && random.chance(20) {
            text[random.below(length)] = random.pick(alphabet);
        }
        text
    }

    fn of_letters(&self, alphabet: &[u8], length: usize, random: &mut Random) -> Vec<u8> {
        let (mut letters, mut chooser) = (alphabet.to_vec(), Random::new(self.seed));
        if self.letters < letters.len() && chooser.chance(50) {
            chooser.shuffle(&mut letters);
        }
        letters.truncate(self.letters);
        let (mut manner, places) =
            (Manner::new(self.shape, None, 0, random), Span::new(0, letters.len() as Integer - 1));
        if themes::is_theme(self.shape) {
            let spread = themes::spread(self.shape, self.variant, ListTraits::default(), &mut chooser);
            // Every second such word is the complement of the one before, which a hash may take for the same.
            if spread == Spread::Pattern(ListPattern::ThueMorse) && self.made.is_multiple_of(2) && letters.len() > 1 {
                letters.swap(0, 1);
            }
            manner = Manner::new(self.shape, None, 0, &mut chooser).with_spread(spread, PatternContext::default());
        }
        (0..length).map(|position| letters[manner.draw(places, position, length, random) as usize]).collect()
    }

    fn balanced(&self, brackets: &[u8], length: usize, random: &mut Random) -> Vec<u8> {
        let opening_percent = match self.shape {
            Shape::Most | Shape::Rising => 100,
            Shape::Least | Shape::Equal => 0,
            _ => random.pick(&[30, 50, 50, 70]),
        };
        let mut open = Vec::new();
        let next = |left: usize| match open.len() < left && (open.is_empty() || random.chance(opening_percent)) {
            true => {
                let pair = 2 * random.below(brackets.len() / 2);
                open.push(brackets[pair + 1]);
                brackets[pair]
            }
            false => open.pop().unwrap_or_default(),
        };
        (1..=length).rev().map(next).collect()
    }
}
