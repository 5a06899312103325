//! An input as tokens and line ends, read in pieces.

use std::io::{self, Read};

const BUFFER: usize = 64 << 10;
/// Enough to see a terminator, which is one line of a format.
const LOOKAHEAD: usize = 4 << 10;

/// How much an input's white space matters. Carriage returns, blanks at line ends and empty lines at the end never do.
#[derive(Clone, Copy, PartialEq)]
pub enum Strictness {
    /// One space stands between two values.
    Spaces,
    /// The values are on the right lines, as in a sample that was set in columns.
    Lines,
    /// Only the order of the values counts.
    Tokens,
}

pub struct InputReader<R> {
    source: R,
    buffer: Vec<u8>,
    start: usize,
    pub line: u64,
    /// The first failure to read. The input seems to end there.
    pub error: Option<io::Error>,
    /// How many bytes came before the buffer.
    passed: u64,
}

impl<R: Read> InputReader<R> {
    pub fn new(source: R) -> Self {
        Self { source, buffer: Vec::new(), start: 0, line: 1, error: None, passed: 0 }
    }

    pub fn offset(&self) -> u64 {
        self.passed + self.start as u64
    }

    #[cold]
    fn refill(&mut self) {
        self.buffer.drain(..self.start);
        self.passed += std::mem::take(&mut self.start) as u64;
        if let Err(error) = self.source.by_ref().take(BUFFER as u64).read_to_end(&mut self.buffer) {
            self.error.get_or_insert(error);
        }
    }

    #[inline]
    pub fn peek(&mut self) -> Option<u8> {
        if self.start == self.buffer.len() {
            self.refill();
        }
        self.buffer.get(self.start).copied()
    }

    /// Takes the next byte if it is wanted.
    #[inline]
    pub fn next_if(&mut self, is_wanted: impl Fn(u8) -> bool) -> Option<u8> {
        let byte = self.peek().filter(|&byte| is_wanted(byte))?;
        self.start += 1;
        self.line += u64::from(byte == b'\n');
        Some(byte)
    }

    /// Passes bytes that `ahead` has shown, none of which is a line break.
    pub fn skip(&mut self, count: usize) {
        self.start += count;
    }

    pub fn skip_blanks(&mut self) {
        while self.next_if(|byte| matches!(byte, b' ' | b'\t' | b'\r')).is_some() {}
    }

    pub fn skip_white_space(&mut self) {
        while self.next_if(|byte| byte.is_ascii_whitespace()).is_some() {}
    }

    /// Reads bytes while they are wanted, and stops once there are more than `most`. No line break is wanted.
    #[inline]
    pub fn read_while(&mut self, is_wanted: impl Fn(u8) -> bool, most: usize, into: &mut Vec<u8>) {
        into.clear();
        while into.len() <= most && self.peek().is_some() {
            let rest = &self.buffer[self.start..];
            let length = rest.iter().position(|&byte| !is_wanted(byte));
            into.extend_from_slice(&rest[..length.unwrap_or(rest.len())]);
            self.start += length.unwrap_or(rest.len());
            if length.is_some() {
                return;
            }
        }
    }

    /// What comes next, without taking it.
    pub fn ahead(&mut self) -> &[u8] {
        if self.buffer.len() - self.start < LOOKAHEAD {
            self.refill();
        }
        let rest = &self.buffer[self.start..];
        &rest[..rest.len().min(LOOKAHEAD)]
    }
}
