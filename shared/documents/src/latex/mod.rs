//! The running text of a LaTeX file, with its citations.

mod asides;
mod chapters;
mod commands;
mod cursor;
mod macros;
mod names;

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::ops::Range;
use std::rc::Rc;

use tribunal_text::document::{Cites, Kind, SourceText, Unread};

use self::asides::Aside;
use self::chapters::Open;
use self::cursor::Cursor;
use self::macros::{Call, Macro};
use crate::chapters::Chapters;
use crate::flow::Flow;

/// Macros can multiply a text without end, so only this many times its length is read again.
const MOST_REREADING: usize = 16;
const LEAST_ROOM: usize = 1 << 20;
/// Each stretch that is entered within another takes stack.
const DEEPEST: usize = 64;

pub(crate) fn is_latex(text: &str) -> bool {
    let opens = |line: &str| {
        let marks = ["\\documentclass", "\\begin{", "\\section{", "\\bibitem"];
        marks.iter().any(|mark| line.starts_with(mark))
    };
    text.lines().any(opens) && !text.contains("```") && !text.contains("$$")
        || text.starts_with("\\documentclass")
}

pub(crate) fn write(flow: &mut Flow<'_>, files: &SourceText<'_>, chapters: &Chapters) {
    let (source, main) = (files.text(), &files.text()[files.bytes_of(None)]);
    let has_preamble = source.contains("\\documentclass") && main.contains("\\begin{document}");
    let mut writer = Writer::new(flow, files, chapters);
    writer.heard = has_preamble.then(String::new);
    writer.run();
    // The preamble never ended, so it was none.
    if writer.heard.is_some() {
        writer = Writer::new(flow, files, chapters);
        writer.run();
    }
    writer.doubt_changed_macros();
    writer.write_asides(true);
    if !writer.unexpanded.is_empty() {
        let names = writer.unexpanded.into_iter().collect();
        flow.builder().skip(Unread::Commands(names));
    }
}

struct Writer<'a, 'b> {
    flow: &'a mut Flow<'b>,
    /// The file, and after it each of its chapters.
    source: &'a str,
    files: &'a SourceText<'a>,
    chapters: &'a Chapters,
    /// The chapters that are being read, innermost last.
    open_chapters: Vec<Open>,
    cursor: Cursor<'a>,
    kind: Kind,
    /// What follows the end of each open brace.
    groups: Vec<Then>,
    /// How many environments, conditions and entered stretches are open.
    environments: usize,
    branches: usize,
    depth: usize,
    is_in_bibliography: bool,
    /// Takes the words in place of `flow` while nothing is printed, as in the preamble.
    heard: Option<String>,
    /// Whether a stretch is being read only to learn if it is prose.
    is_listening: bool,
    asides: VecDeque<Aside>,
    notes_called: usize,
    macros: HashMap<String, Macro<'a>>,
    call: Option<Rc<Call>>,
    /// Where the outermost macro is used. Its words are tied to that place.
    site: Range<usize>,
    /// How many more bytes may be read again.
    room: usize,
    unexpanded: BTreeSet<String>,
}

/// A part of the file, with the use of the macro whose text it is.
#[derive(Clone)]
struct Stretch {
    bytes: Range<usize>,
    call: Option<Rc<Call>>,
}

enum Then {
    Nothing,
    Paragraph,
    Denominator,
    Link(String),
}

impl<'a, 'b> Writer<'a, 'b> {
    fn new(flow: &'a mut Flow<'b>, files: &'a SourceText<'a>, chapters: &'a Chapters) -> Self {
        let source = files.text();
        Self {
            flow,
            source,
            files,
            chapters,
            open_chapters: Vec::new(),
            cursor: Cursor::new(source, files.bytes_of(None).end),
            kind: Kind::Paragraph,
            groups: Vec::new(),
            environments: 0,
            branches: 0,
            depth: 0,
            is_in_bibliography: false,
            heard: None,
            is_listening: false,
            asides: VecDeque::new(),
            notes_called: 0,
            macros: HashMap::new(),
            call: None,
            site: 0..0,
            room: LEAST_ROOM + MOST_REREADING * source.len(),
            unexpanded: BTreeSet::new(),
        }
    }

    fn run(&mut self) {
        while !self.cursor.rest().is_empty() && !self.flow.builder().is_full() {
            let rest = self.cursor.rest();
            let plain = rest.find([
                '\\', '%', '{', '}', '~', '$', '&', '#', '\n', '`', '\'', '-',
            ]);
            match plain.unwrap_or(rest.len()) {
                0 => self.special(),
                // A citation leaves no words, so the space before it would stand before a stop.
                length if self.is_citation(&rest[length..]) => {
                    self.copy(rest[..length].trim_end(), length);
                }
                length => self.copy(&rest[..length], length),
            }
        }
    }

    /// Reads `stretch`, and comes back.
    fn enter(&mut self, stretch: &Stretch) {
        let room = self.room.checked_sub(stretch.bytes.len() + 1);
        let Some(room) = room.filter(|_| self.depth < DEEPEST) else {
            let call = stretch.call.as_ref().or(self.call.as_ref()).cloned();
            return self.give_up(call.as_deref().map_or("footnote", Call::name));
        };
        let (at, end) = (self.cursor.at, self.cursor.end);
        let outer = std::mem::replace(&mut self.call, stretch.call.clone());
        (self.cursor.at, self.cursor.end) = (stretch.bytes.start, stretch.bytes.end);
        (self.room, self.depth) = (room, self.depth + 1);
        self.run();
        (self.cursor.at, self.cursor.end) = (at, end);
        (self.call, self.depth) = (outer, self.depth - 1);
    }

    fn special(&mut self) {
        let rest = self.cursor.rest();
        let ligatures = [
            ("---", "—"),
            ("--", "–"),
            ("``", "“"),
            ("''", "”"),
            ("~", " "),
            ("$", ""),
            ("&", " | "),
        ];
        if rest
            .strip_prefix('~')
            .is_some_and(|rest| self.is_citation(rest))
        {
            self.cursor.at += 1;
            return;
        }
        if let Some((raw, words)) = ligatures.iter().find(|(raw, _)| rest.starts_with(raw)) {
            return self.copy(words, raw.len());
        }
        let is_front = self.heard.is_some() && !self.is_listening;
        if is_front
            && rest.starts_with('{')
            && let Some(group) = self.cursor.group()
        {
            return self.keep_if_prose(self.stretch(group));
        }
        if self.parameter() {
            return;
        }
        self.cursor.at += 1;
        match rest.as_bytes()[0] {
            b'\\' => self.command(),
            b'%' => drop(self.cursor.through("\n")),
            b'{' => self.groups.push(Then::Nothing),
            b'}' => self.close_group(),
            b'\n' if rest[1..].trim_start_matches([' ', '\t']).starts_with('\n') => {
                match self.kind {
                    Kind::Entry => {}
                    Kind::Note => self.begin(Kind::Note),
                    _ => self.begin(Kind::Paragraph),
                }
            }
            b'\n' => self.space(),
            _ => self.put(&rest[..1], self.cursor.at - 1..self.cursor.at),
        }
    }

    fn close_group(&mut self) {
        let at = self.cursor.at;
        match self.groups.pop() {
            Some(Then::Paragraph) => self.begin(Kind::Paragraph),
            Some(Then::Link(address)) => self.cite(Cites::Link(address)),
            Some(Then::Denominator) => self.put("/", at - 1..at),
            // Two arguments' figures must not run together.
            _ if self.cursor.rest().starts_with('{') && !self.cursor.rest().starts_with("{,}") => {
                self.flow.set_apart()
            }
            _ => {}
        }
    }

    fn is_citation(&self, rest: &str) -> bool {
        rest.starts_with("\\cite") && {
            let name = rest[1..].split(|c: char| !c.is_ascii_alphabetic()).next();
            !self.macros.contains_key(name.unwrap_or_default())
        }
    }

    fn stretch(&self, bytes: Range<usize>) -> Stretch {
        let call = self.call.clone();
        Stretch { bytes, call }
    }

    fn give_up(&mut self, command: &str) {
        self.unexpanded.insert(format!("\\{command}"));
    }

    fn begin(&mut self, kind: Kind) {
        if self.heard.is_some() {
            return self.space();
        }
        self.kind = kind;
        self.flow.begin(kind);
    }

    fn copy(&mut self, words: &str, length: usize) {
        self.put(words, self.cursor.at..self.cursor.at + length);
        self.cursor.at += length;
    }

    /// Writes what these bytes say.
    fn put(&mut self, words: &str, bytes: Range<usize>) {
        let at = match self.call {
            Some(_) => self.site.clone(),
            None => bytes,
        };
        match &mut self.heard {
            Some(heard) => *heard += words,
            None => self.flow.prose().push_from(words, self.source, at),
        }
    }

    fn space(&mut self) {
        match &mut self.heard {
            Some(heard) => heard.push(' '),
            None => self.flow.prose().space(),
        }
    }

    fn cite(&mut self, cites: Cites) {
        if self.heard.is_none() {
            self.flow.prose().cite(cites);
        }
    }
}
