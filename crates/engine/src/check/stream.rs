//! Reads a text of any size through a small buffer, and gives excerpts around the current place.

use std::io::{self, Read};

use judge_base::text;
use judge_model::Excerpt;
use judge_storage::encoding;

/// How far a reader may look ahead, and how much is kept behind for excerpts.
pub const LOOKAHEAD: usize = 4096;
const LARGEST_BUFFER: usize = 256 << 10;
const CONTEXT_LINES: usize = 2;
/// How much of a line an excerpt shows on either side of its place.
const CONTEXT_BYTES: usize = 36;

pub struct Stream<R> {
    reader: R,
    drops_returns: bool,
    has_plain_spaces: bool,
    buffer: Vec<u8>,
    position: usize,
    end: usize,
    is_exhausted: bool,
    /// The line breaks before the buffer, and the bytes since the last of them.
    lines_before: u64,
    column_before: u64,
}

impl<R: Read> Stream<R> {
    /// With `has_plain_spaces`, a no-break space is read as a space.
    pub fn new(reader: R, drops_returns: bool, has_plain_spaces: bool) -> Self {
        let buffer = vec![0; 4 * LOOKAHEAD];
        Self {
            reader,
            drops_returns,
            has_plain_spaces,
            buffer,
            position: 0,
            end: 0,
            is_exhausted: false,
            lines_before: 0,
            column_before: 0,
        }
    }

    /// What lies ahead: at least [`LOOKAHEAD`] bytes, unless the text ends sooner.
    pub fn ahead(&mut self) -> io::Result<&[u8]> {
        if self.end - self.position < LOOKAHEAD && !self.is_exhausted {
            self.refill()?;
        }
        Ok(&self.buffer[self.position..self.end])
    }

    pub fn advance(&mut self, length: usize) {
        self.position += length;
    }

    fn refill(&mut self) -> io::Result<()> {
        let dropped = self.position.saturating_sub(LOOKAHEAD);
        (self.lines_before, self.column_before) = self.place_of(dropped);
        self.buffer.copy_within(dropped..self.end, 0);
        (self.position, self.end) = (self.position - dropped, self.end - dropped);
        // Only a long text pays for a large buffer.
        if dropped > 0 {
            self.buffer.resize(LARGEST_BUFFER, 0);
        }
        while self.end - self.position < LOOKAHEAD && !self.is_exhausted {
            let length = match self.reader.read(&mut self.buffer[self.end..]) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                result => result?,
            };
            let fresh = &mut self.buffer[self.end..self.end + length];
            self.is_exhausted = length == 0;
            // The read before may have ended within a no-break space.
            let start = self.end.saturating_sub(1).max(self.position);
            self.end += if self.drops_returns { drop_returns(fresh) } else { length };
            if self.has_plain_spaces {
                self.end = start + encoding::plain_spaces(&mut self.buffer[start..self.end]);
            }
        }
        Ok(())
    }

    /// The line and column of an offset in the buffer, from 0.
    fn place_of(&self, offset: usize) -> (u64, u64) {
        let before = &self.buffer[..offset];
        let column = memchr::memrchr(b'\n', before)
            .map_or(self.column_before + offset as u64, |last| (offset - last - 1) as u64);
        (self.lines_before + memchr::memchr_iter(b'\n', before).count() as u64, column)
    }

    /// The lines around the place `shift` bytes ahead.
    pub fn excerpt(&mut self, shift: usize) -> io::Result<Excerpt> {
        self.ahead()?;
        let place = self.position + shift;
        let (line, column) = self.place_of(place);
        // The same stretch wherever the buffer happens to start, so that every run shows the same.
        let (start, end) = (place.saturating_sub(LOOKAHEAD / 2), self.end.min(place + LOOKAHEAD / 2));
        let mut before: Vec<&[u8]> = self.buffer[start..place].split(|&byte| byte == b'\n').collect();
        let mut after = self.buffer[place..end]
            .split_inclusive(|&byte| byte == b'\n')
            .map(|line| line.strip_suffix(b"\n").unwrap_or(line));

        let (left, right) = (before.pop().unwrap_or_default(), after.next());
        let first_is_cut = usize::from(self.place_of(start).1 > 0 && !before.is_empty());
        let context = &before[first_is_cut.max(before.len().saturating_sub(CONTEXT_LINES))..];
        let mut lines: Vec<String> = context.iter().map(|line| clip(line, 0)).collect();
        if !left.is_empty() || right.is_some() {
            lines.push(clip(&[left, right.unwrap_or_default()].concat(), left.len()));
        }
        lines.extend(after.take(CONTEXT_LINES).map(|line| clip(line, 0)));
        Ok(Excerpt { line: line + 1, column: column + 1, first_line: line + 1 - context.len() as u64, lines })
    }
}

/// The part of a line around an offset, cut between characters.
pub fn clip(line: &[u8], around: usize) -> String {
    let boundary = |offset: usize| {
        (offset..line.len()).take(4).find(|&at| line[at] & 0xC0 != 0x80).unwrap_or(offset.min(line.len()))
    };
    let start = if around > CONTEXT_BYTES { boundary(around - CONTEXT_BYTES) } else { 0 };
    let end = boundary(start + 2 * CONTEXT_BYTES);
    let mark = |is_cut: bool| if is_cut { "…" } else { "" };
    format!("{}{}{}", mark(start > 0), text::from_bytes(&line[start..end]), mark(end < line.len()))
}

/// Removes the carriage returns in place, and returns the new length.
fn drop_returns(bytes: &mut [u8]) -> usize {
    let Some(first) = memchr::memchr(b'\r', bytes) else { return bytes.len() };
    let mut kept = first;
    for index in first..bytes.len() {
        bytes[kept] = bytes[index];
        kept += usize::from(bytes[index] != b'\r');
    }
    kept
}
