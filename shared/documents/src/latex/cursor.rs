//! A place in a LaTeX file, and the ways to pass what stands there.

use std::collections::HashMap;
use std::ops::Range;

/// A bracket that is not closed by then opens no option, and searching on would cost too much.
const LONGEST_OPTION: usize = 1_000;

pub(super) struct Cursor<'a> {
    source: &'a str,
    /// What is left of the stretch that is being read.
    pub at: usize,
    pub end: usize,
    /// For each brace that is closed, where that is.
    closers: HashMap<usize, usize>,
}

impl<'a> Cursor<'a> {
    pub fn new(source: &'a str, end: usize) -> Self {
        Self {
            source,
            at: 0,
            end,
            closers: closers(source),
        }
    }

    pub fn rest(&self) -> &'a str {
        &self.source[self.at..self.end]
    }

    /// Passes `mark` if it comes next.
    pub fn eat(&mut self, mark: &str) -> bool {
        let is_next = self.rest().starts_with(mark);
        self.at += if is_next { mark.len() } else { 0 };
        is_next
    }

    /// Passes all that comes before the first character of which `ends` holds.
    pub fn until(&mut self, ends: impl FnMut(char) -> bool) -> Range<usize> {
        let start = self.at;
        self.at += self.rest().find(ends).unwrap_or(self.rest().len());
        start..self.at
    }

    /// Passes `mark`, and gives what came before it. Without one, it passes the rest.
    pub fn through(&mut self, mark: &str) -> Option<Range<usize>> {
        let (start, length) = (self.at, self.rest().find(mark));
        self.at = length.map_or(self.end, |length| start + length + mark.len());
        Some(start..start + length?)
    }

    /// Passes a command's name, whose backslash has been passed. Only in an inner one is `@` a letter.
    pub fn name(&mut self, is_inner: bool) -> &'a str {
        let mut name = self.until(|c| !(c.is_ascii_alphabetic() || is_inner && c == '@'));
        if name.is_empty() {
            self.at += self.rest().ceil_char_boundary(1);
            name.end = self.at;
        }
        &self.source[name]
    }

    /// Passes blanks and comments, if one of `openers` follows them.
    pub fn reach(&mut self, openers: &[char]) -> bool {
        let start = self.at;
        self.skip_blanks();
        let is_next = self.rest().starts_with(openers);
        if !is_next {
            self.at = start;
        }
        is_next
    }

    pub fn skip_blanks(&mut self) {
        self.until(|c| !c.is_whitespace());
        while self.eat("%") {
            self.until(|c| c == '\n');
            self.until(|c| !c.is_whitespace());
        }
    }

    /// Passes what comes next in braces. One that is never closed is left to be read as text.
    pub fn group(&mut self) -> Option<Range<usize>> {
        self.reach(&['{']).then_some(())?;
        let (start, end) = (self.at + 1, *self.closers.get(&self.at)?);
        (end < self.end).then(|| {
            self.at = end + 1;
            start..end
        })
    }

    /// Passes what comes next in brackets.
    pub fn option(&mut self) -> Option<Range<usize>> {
        let inside = self.rest().strip_prefix('[')?;
        let (start, mut depth) = (self.at + 1, 0);
        let closes = |character| {
            depth += i32::from(character == '{') - i32::from(character == '}');
            depth == 0 && character == ']'
        };
        let end = start + inside[..inside.floor_char_boundary(LONGEST_OPTION)].find(closes)?;
        self.at = end + 1;
        Some(start..end)
    }

    /// Passes a macro's argument: a group, a command, a parameter or one character.
    pub fn token(&mut self) -> Option<Range<usize>> {
        self.skip_blanks();
        let start = self.at;
        match self.rest().chars().next()? {
            '{' => return self.group(),
            '}' => return None,
            first => {
                self.at += first.len_utf8();
                if matches!(first, '\\' | '#') {
                    self.name(true);
                }
            }
        }
        Some(start..self.at)
    }
}

fn closers(source: &str) -> HashMap<usize, usize> {
    let (mut closers, mut open) = (HashMap::new(), Vec::new());
    let (mut bytes, mut is_in_address) = (source.bytes().enumerate(), false);
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'\\' => drop(bytes.next()),
            b'%' if !is_in_address => drop(bytes.find(|(_, byte)| *byte == b'\n')),
            b'{' => {
                let commands = ["\\url", "\\href", "\\doi"];
                is_in_address = commands.iter().any(|own| source[..at].ends_with(own));
                open.push(at);
            }
            b'}' => {
                is_in_address = false;
                closers.extend(open.pop().map(|start| (start, at)));
            }
            _ => {}
        }
    }
    closers
}
