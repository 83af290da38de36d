//! The running text of a LaTeX file, with its citations. Macros are not expanded.

use std::ops::Range;

use tribunal_core::document::{Cites, Kind, Label, Omission, Prose, Unread};

use crate::bibtex::letters_of;
use crate::flow::Flow;

const HEADINGS: &str = "title chapter section subsection subsubsection paragraph";
/// Their one argument is no part of the text.
const SILENT: &str = "label ref eqref cref Cref autoref pageref bibliography bibliographystyle \
    addbibresource nocite vspace hspace author date thanks documentclass usepackage textcolor \
    color index urlprefix bibinfo bibfield natexlab";
const ACCENTS: &str = "'`^\"~=.cvuHkrdb";
const LETTERS: &str = "ss o O l L ae AE oe OE aa AA i";
const SKIPPED_ENVIRONMENTS: &str = "comment tikzpicture";

pub(crate) fn is_latex(text: &str) -> bool {
    let opens = |line: &str| {
        let marks = ["\\documentclass", "\\begin{", "\\section{", "\\bibitem"];
        marks.iter().any(|mark| line.starts_with(mark))
    };
    text.lines().any(opens) && !text.contains("```") && !text.contains("$$")
        || text.starts_with("\\documentclass")
}

pub(crate) fn write(flow: &mut Flow<'_>, source: &str) {
    let start = source.find("\\begin{document}").unwrap_or(0);
    let end = source[start..]
        .find("\\end{document}")
        .map_or(source.len(), |end| start + end);
    let mut writer = Writer {
        flow,
        source,
        at: start,
        end,
        notes: Vec::new(),
        notes_called: 0,
        groups: Vec::new(),
        kind: Kind::Paragraph,
    };
    writer.run();
    for (number, note) in (1..).zip(std::mem::take(&mut writer.notes)) {
        writer.begin(Kind::Note);
        writer.flow.prose().label(Label::named(format!("{number}")));
        (writer.at, writer.end) = (note.start, note.end);
        writer.run();
    }
}

struct Writer<'a, 'b> {
    flow: &'a mut Flow<'b>,
    source: &'a str,
    at: usize,
    end: usize,
    /// Footnotes are written after the text.
    notes: Vec<Range<usize>>,
    notes_called: usize,
    /// What follows the end of each open brace.
    groups: Vec<Then>,
    kind: Kind,
}

enum Then {
    Nothing,
    Paragraph,
    Link(String),
}

impl<'a> Writer<'a, '_> {
    fn run(&mut self) {
        while self.at < self.end && !self.flow.builder().is_full() {
            let rest = self.rest();
            let plain = rest.find(['\\', '%', '{', '}', '~', '$', '&', '\n', '`', '\'', '-']);
            match plain.unwrap_or(rest.len()) {
                0 => self.special(),
                // A citation leaves no words, so the space before it would stand before a stop.
                length if rest[length..].starts_with("\\cite") => {
                    self.copy(rest[..length].trim_end(), length);
                }
                length => self.copy(&rest[..length], length),
            }
        }
    }

    fn special(&mut self) {
        let rest = self.rest();
        let ligatures = [
            ("---", "—"),
            ("--", "–"),
            ("``", "“"),
            ("''", "”"),
            ("~", " "),
            ("$", ""),
            ("&", " | "),
        ];
        if rest.starts_with("~\\cite") {
            self.at += 1;
            return;
        }
        if let Some((raw, words)) = ligatures.iter().find(|(raw, _)| rest.starts_with(raw)) {
            return self.copy(words, raw.len());
        }
        self.at += 1;
        match rest.as_bytes()[0] {
            b'\\' => self.command(),
            b'%' => self.at += rest.find('\n').unwrap_or(rest.len() - 1),
            b'{' => self.groups.push(Then::Nothing),
            b'}' => match self.groups.pop() {
                Some(Then::Paragraph) => self.begin(Kind::Paragraph),
                Some(Then::Link(address)) => self.flow.prose().cite(Cites::Link(address)),
                _ => {}
            },
            b'\n'
                if self
                    .rest()
                    .trim_start_matches([' ', '\t'])
                    .starts_with('\n') =>
            {
                if self.kind != Kind::Entry {
                    self.begin(if self.kind == Kind::Note {
                        Kind::Note
                    } else {
                        Kind::Paragraph
                    });
                }
            }
            b'\n' => self.flow.prose().space(),
            _ => {
                self.at -= 1;
                self.copy(&rest[..1], 1);
            }
        }
    }

    /// Its backslash has been passed.
    fn command(&mut self) {
        let (rest, start) = (self.rest(), self.at - 1);
        let word = rest
            .find(|c: char| !c.is_ascii_alphabetic())
            .unwrap_or(rest.len());
        let name = &rest[..rest.ceil_char_boundary(word.max(1))];
        self.at += name.len();
        let among = |names: &str| names.split(' ').any(|own| own == name);
        if word > 0 {
            self.at += usize::from(self.rest().starts_with('*'));
        }
        match name {
            "" => {}
            "\\" | "newline" => self.flow.prose().break_line(),
            "," | ";" | " " | "\n" | "newblock" => self.flow.prose().space(),
            "(" | ")" | "[" | "]" | "-" | "/" | "!" | "@" => {}
            _ if name.len() == 1 && ACCENTS.contains(name) || among(LETTERS) => {
                if !among(LETTERS) && self.argument().is_none() {
                    let letter = self.rest().trim_start_matches([' ', '\\']);
                    self.at = self.end - letter.len() + letter.ceil_char_boundary(1);
                }
                let letter = letters_of(&self.source[start..self.at]).unwrap_or_default();
                self.flow
                    .prose()
                    .push_from(&letter, self.source, start..self.at);
            }
            _ if word == 0 => self
                .flow
                .prose()
                .push_from(name, self.source, start..self.at),
            "begin" | "end" => self.environment(name == "begin"),
            "item" => self.begin(Kind::Item),
            "bibitem" => {
                let key = self.argument().map_or("", |key| &self.source[key]);
                self.begin(Kind::Entry);
                self.flow.prose().label(Label::named(key.trim()));
            }
            "footnote" => {
                self.notes_called += 1;
                let note = self.argument().unwrap_or_default();
                self.notes.push(note);
                self.flow
                    .prose()
                    .cite(Cites::Footnote(self.notes_called.to_string()));
            }
            "url" | "doi" => {
                let own = self.argument().unwrap_or_default();
                let address = self.source[own.clone()].replace('\\', "");
                self.flow.prose().push_from(&address, self.source, own);
            }
            "href" => {
                let address = self.argument().map_or("", |own| &self.source[own]);
                self.open(Then::Link(address.replace('\\', "")));
            }
            "includegraphics" => {
                self.argument();
                self.flow.builder().leave_out(Omission::Pictures);
            }
            "input" | "include" => {
                self.argument();
                self.flow.builder().skip(Unread::Embedded);
            }
            "caption" => {
                self.begin(Kind::Paragraph);
                self.open(Then::Paragraph);
            }
            _ if among(HEADINGS) => {
                let level = HEADINGS.split(' ').take_while(|own| *own != name).count();
                self.begin(Kind::Heading(level.max(1) as u8));
                self.open(Then::Paragraph);
            }
            _ if among(SILENT) => drop(self.argument()),
            _ if name.to_ascii_lowercase().contains("cite") => {
                let keys = self.argument().map_or("", |keys| &self.source[keys]);
                for key in keys.split(',').map(str::trim).filter(|key| !key.is_empty()) {
                    self.flow.prose().cite(Cites::Key(key.to_owned()));
                }
            }
            // A sign such as `\leq` changes what a sentence says, so an unknown one stays in sight.
            _ if !self.rest().starts_with(['{', '[']) && !is_switch(name) => {
                self.flow.prose().push_from(
                    &self.source[start..self.at],
                    self.source,
                    start..self.at,
                );
            }
            _ => {}
        }
    }

    fn environment(&mut self, opens: bool) {
        let name = self.argument().map_or("", |name| &self.source[name]);
        if opens && SKIPPED_ENVIRONMENTS.split(' ').any(|own| own == name) {
            let length = self.rest().find(&format!("\\end{{{name}}}"));
            self.at += length.unwrap_or(self.rest().len());
        } else if opens && matches!(name, "thebibliography" | "tabular") {
            self.argument();
        } else if opens {
            self.skip_options();
        }
        if !name.starts_with("equation") && !name.starts_with("align") {
            self.begin(Kind::Paragraph);
        }
    }

    fn begin(&mut self, kind: Kind) {
        self.kind = kind;
        self.flow.begin(kind);
    }

    fn open(&mut self, then: Then) {
        self.skip_options();
        if self.rest().starts_with('{') {
            self.at += 1;
            self.groups.push(then);
        }
    }

    fn skip_options(&mut self) {
        while self.rest().starts_with('[') {
            self.at += self
                .rest()
                .find(']')
                .map_or(self.rest().len(), |end| end + 1);
        }
    }

    /// Passes the next argument in braces, and gives its place. One that is never closed takes the rest.
    fn argument(&mut self) -> Option<Range<usize>> {
        self.skip_options();
        let inside = self
            .rest()
            .trim_start_matches([' ', '%', '\n'])
            .strip_prefix('{')?;
        let (start, mut depth) = (self.end - inside.len(), 1);
        let closes = |character| {
            depth += i32::from(character == '{') - i32::from(character == '}');
            depth == 0
        };
        let end = start + inside.find(closes).unwrap_or(inside.len());
        self.at = (end + 1).min(self.end);
        Some(start..end)
    }

    fn copy(&mut self, words: &str, length: usize) {
        let prose: &mut Prose = self.flow.prose();
        prose.push_from(words, self.source, self.at..self.at + length);
        self.at += length;
    }

    fn rest(&self) -> &'a str {
        &self.source[self.at..self.end]
    }
}

/// A command that only changes how what follows looks.
fn is_switch(name: &str) -> bool {
    let switches = "em it bf sc tt rm small large Large footnotesize centering noindent maketitle \
        par hline toprule midrule bottomrule appendix printbibliography tableofcontents newpage \
        clearpage relax protect left right";
    switches.split(' ').any(|own| own == name)
}
