//! What the commands and environments of LaTeX and its packages do to the text.

use std::ops::Range;

use tribunal_text::document::{Cites, Kind, Label, Omission, is_wordy, reads_as_prose};

use super::macros::is_definer;
use super::names::{
    ACCENTS, BYLINES, DRAWINGS, HEADINGS, LETTERS, PARAGRAPHS, SWITCHES, UNPRINTED, VERBATIM,
    among, silent_arguments, takes_in_file,
};
use super::{Then, Writer};
use crate::bibtex::letters_of;

impl Writer<'_, '_> {
    /// Its backslash has been passed.
    pub(super) fn command(&mut self) {
        let start = self.cursor.at - 1;
        let mut name = self.cursor.name(true);
        if !self.macros.contains_key(name) && name != "@input" {
            self.cursor.at = start + 1;
            name = self.cursor.name(false);
        }
        match self.macros.contains_key(name) {
            true => self.expand(name, start),
            false => self.built_in(name, start),
        }
    }

    /// A command that the file did not define. It has been passed, from the byte `start`.
    pub(super) fn built_in(&mut self, name: &str, start: usize) {
        let is_word = name.ends_with(|c: char| c.is_ascii_alphabetic());
        if is_word {
            self.cursor.eat("*");
        }
        let has_argument = self.cursor.rest().starts_with(['{', '[']);
        match name {
            "" | "(" | ")" | "[" | "]" | "-" | "/" | "!" | "@" => {}
            "\\" | "newline" if self.heard.is_none() => self.flow.prose().break_line(),
            "\\" | "newline" | "," | ";" | " " | "\n" | "newblock" | "and" => self.space(),
            _ if name.len() == 1 && ACCENTS.contains(name) || among(LETTERS, name) => {
                self.letter(name, start)
            }
            _ if !is_word => self.put(name, start..self.cursor.at),
            _ if is_definer(name) => self.define(name),
            "csname" => match self.made_name() {
                made if self.macros.contains_key(&made) => self.expand(&made, start),
                made => self.put(&format!("\\{made}"), start..self.cursor.at),
            },
            "begin" => self.open_environment(start),
            "end" => self.close_environment(start),
            "item" => self.begin(Kind::Item),
            "bibitem" => {
                self.cursor.option();
                let key = self.spelt_argument();
                self.begin(Kind::Entry);
                if self.heard.is_none() {
                    self.flow.prose().label(Label::named(key.trim()));
                }
            }
            "footnote" | "thanks" => self.note(name == "footnote"),
            "url" | "doi" => {
                let own = self.argument().unwrap_or_default();
                self.put(&self.spelling(own.clone()).replace('\\', ""), own);
            }
            "href" => {
                let address = self.spelt_argument().replace('\\', "");
                self.open(Then::Link(address));
            }
            "verb" | "lstinline" if !has_argument => {
                let mark = self.cursor.rest().chars().next().unwrap_or('|');
                self.cursor.eat(mark.encode_utf8(&mut [0; 4]));
                let own = self.cursor.until(|c| c == mark || c == '\n');
                self.cursor.eat(mark.encode_utf8(&mut [0; 4]));
                self.put(&self.source[own.clone()], own);
            }
            "frac" | "dfrac" | "tfrac" | "nicefrac" if has_argument => {
                self.flow.set_apart();
                self.open(Then::Denominator);
            }
            "includegraphics" | "includesvg" => {
                while self.cursor.option().is_some() {}
                self.cursor.group();
                self.flow.builder().leave_out(Omission::Pictures);
            }
            _ if among(HEADINGS, name) => {
                let level = HEADINGS.split(' ').take_while(|own| *own != name).count();
                self.block(Kind::Heading(level.max(1) as u8));
            }
            _ if among(PARAGRAPHS, name) && self.cursor.reach(&['{', '[']) => {
                self.block(Kind::Paragraph)
            }
            _ if among(BYLINES, name) => {
                if let Some(own) = self.argument() {
                    self.keep_if(self.stretch(own), is_wordy);
                }
            }
            _ if silent_arguments(name) > 0 => {
                while self.cursor.option().is_some() {}
                let is_bare = self.cursor.rest().starts_with('\\') && name.ends_with("length");
                if is_bare {
                    self.cursor.token();
                }
                for _ in usize::from(is_bare)..silent_arguments(name) {
                    self.cursor.group();
                }
            }
            "input" | "@input" => self.included(name),
            _ if takes_in_file(name) && self.cursor.reach(&['{', '[']) => self.included(name),
            _ if name.to_ascii_lowercase().contains("cite")
                && name != "citetext"
                && self.cursor.reach(&['{', '[']) =>
            {
                self.options(is_wordy);
                let keys = self.spelt_argument();
                for key in keys.split(',').map(str::trim).filter(|key| !key.is_empty()) {
                    self.cite(Cites::Key(key.to_owned()));
                }
            }
            // A test of a number prints nothing, but both of its branches may.
            "ifodd" => {
                self.branches += 1;
                self.cursor.skip_blanks();
                self.cursor.until(|c| !c.is_ascii_digit() && c != '#');
            }
            "fi" if self.call.is_some() => self.branches = self.branches.saturating_sub(1),
            _ if among(SWITCHES, name) => {}
            _ => self.unknown(name, start),
        }
    }

    /// A sign such as `\leq` changes what a sentence says, so one without arguments stays in sight.
    fn unknown(&mut self, name: &str, start: usize) {
        let rest = self.cursor.rest();
        match name {
            "fi" => self.branches = self.branches.saturating_sub(1),
            "iff" => {}
            _ => self.branches += usize::from(name.starts_with("if") && !rest.starts_with('{')),
        }
        if self.heard.is_some() {
            self.space();
            self.options(reads_as_prose);
        } else if rest.starts_with("{}") || !rest.starts_with(['{', '[']) {
            self.put(&format!("\\{name}"), start..self.cursor.at);
        }
    }

    fn letter(&mut self, name: &str, start: usize) {
        let from = self.cursor.at;
        if !among(LETTERS, name) && self.cursor.group().is_none() {
            self.cursor.until(|c| !matches!(c, ' ' | '\\'));
            self.cursor.at += self.cursor.rest().ceil_char_boundary(1);
        }
        let own = self.spelling(from..self.cursor.at);
        let letter = letters_of(&format!("\\{name}{own}")).unwrap_or(own);
        self.put(&letter, start..self.cursor.at);
    }

    fn note(&mut self, is_numbered: bool) {
        let Some(note) = self.argument() else {
            return;
        };
        let number = (is_numbered && self.heard.is_none()).then(|| self.notes_called + 1);
        if let Some(number) = number {
            self.notes_called = number;
            self.cite(Cites::Footnote(number.to_string()));
        }
        self.keep(self.stretch(note), Kind::Paragraph, number);
    }

    /// A command whose argument is a block of its own.
    fn block(&mut self, kind: Kind) {
        if self.heard.is_none() {
            self.begin(kind);
            self.open(Then::Paragraph);
        } else if let Some(own) = self.argument() {
            self.keep(self.stretch(own), kind, None);
        }
    }

    fn included(&mut self, command: &str) {
        let option = std::iter::from_fn(|| self.cursor.option()).last();
        let first = self.cursor.group().unwrap_or_else(|| {
            self.cursor.skip_blanks();
            let opens_command = self.cursor.eat("\\");
            let own = self
                .cursor
                .until(|c| c.is_whitespace() || "\\{}%".contains(c));
            own.start - usize::from(opens_command)..own.end
        });
        let first = self.spelling(first);
        let name = match command {
            _ if command.ends_with("import") || command.ends_with("from") => {
                let folder = first.trim_end_matches('/');
                format!("{folder}/{}", self.spelt_argument())
            }
            "inputminted" | "DTLloaddb" | "CatchFileDef" => self.spelt_argument(),
            "ExecuteMetaData" => option.map_or(first, |own| self.spelling(own)),
            _ => first,
        };
        self.take_in(command, name.trim());
    }

    fn open_environment(&mut self, start: usize) {
        let name = &*self.spelt_argument();
        let is_front = self.heard.is_some() && !self.is_listening;
        if name == "document" {
            if is_front {
                self.heard = None;
                self.write_asides(false);
            }
            return self.begin(Kind::Paragraph);
        }
        if is_front
            || [VERBATIM, DRAWINGS, UNPRINTED]
                .iter()
                .any(|own| among(own, name))
        {
            return self.whole_environment(name);
        }
        self.environments += 1;
        self.part_at(name);
        match name {
            _ if self.macros.contains_key(name) => self.expand(name, start),
            "thebibliography" | "tabular" => drop(self.argument()),
            _ => self.options(reads_as_prose),
        }
        self.is_in_bibliography |= name == "thebibliography";
    }

    /// One whose content is not read as running text where it stands.
    fn whole_environment(&mut self, name: &str) {
        let Some(inside) = self.cursor.through(&format!("\\end{{{name}}}")) else {
            return self.give_up(&format!("begin{{{name}}}"));
        };
        let text = &self.source[inside.clone()];
        self.begin(Kind::Paragraph);
        if among(DRAWINGS, name) {
            // A drawing's words stand in braces.
            self.flow.builder().leave_out(match text.contains('{') {
                true => Omission::Charts,
                false => Omission::Pictures,
            });
        } else if among(VERBATIM, name) {
            self.put(text, inside);
            self.begin(Kind::Paragraph);
        } else if !among(UNPRINTED, name) {
            self.keep(self.stretch(inside), Kind::Paragraph, None);
        }
    }

    fn close_environment(&mut self, start: usize) {
        let name = &*self.spelt_argument();
        // In a branch or a macro, the end may never be reached.
        let is_reached = self.branches == 0 && self.is_in_no_macro() && self.groups.is_empty();
        if name == "document" && is_reached {
            self.cursor.at = self.cursor.end;
        }
        self.expand(&format!("end{name}"), start);
        self.environments = self.environments.saturating_sub(1);
        self.is_in_bibliography &= name != "thebibliography";
        self.part_at(name);
    }

    /// A formula is part of its sentence.
    fn part_at(&mut self, environment: &str) {
        if !environment.starts_with("equation") && !environment.starts_with("align") {
            self.begin(Kind::Paragraph);
        }
    }

    fn open(&mut self, then: Then) {
        self.options(is_wordy);
        if self.cursor.reach(&['{']) {
            self.cursor.at += 1;
            self.groups.push(then);
        }
    }

    /// Most are settings, but a theorem's name or a citation's remark is printed.
    fn options(&mut self, is_prose: fn(&str) -> bool) {
        while let Some(own) = self.cursor.option() {
            self.keep_if(self.stretch(own), is_prose);
        }
    }

    fn argument(&mut self) -> Option<Range<usize>> {
        self.options(is_wordy);
        self.cursor.group()
    }

    fn spelt_argument(&mut self) -> String {
        let own = self.argument().unwrap_or_default();
        self.spelling(own)
    }
}
