//! Words that are printed somewhere other than where they are written: notes, and what the
//! preamble or an option holds.

use std::ops::Range;

use tribunal_text::document::{Kind, Label, is_wordy, reads_as_prose};

use super::{Stretch, Writer};

const UNITS: [&str; 7] = ["pt", "em", "ex", "cm", "mm", "in", "fil"];

pub(super) struct Aside {
    stretch: Stretch,
    /// Where its macro was used, if it is in one.
    site: Range<usize>,
    kind: Kind,
    number: Option<usize>,
}

impl Writer<'_, '_> {
    /// Keeps `stretch` for the end of the preamble, or else of the text.
    pub(super) fn keep(&mut self, stretch: Stretch, kind: Kind, number: Option<usize>) {
        // In a definition, a parameter stands for nothing yet.
        let is_parameter =
            stretch.bytes.len() == 2 && self.source[stretch.bytes.clone()].starts_with('#');
        if is_parameter && stretch.call.is_none() {
            return;
        }
        self.asides.push_back(Aside {
            stretch,
            site: self.site.clone(),
            kind,
            number,
        });
    }

    /// No list names every command that prints its argument, so the words themselves decide.
    pub(super) fn keep_if_prose(&mut self, stretch: Stretch) {
        self.keep_if(stretch, reads_as_prose);
    }

    pub(super) fn keep_if(&mut self, stretch: Stretch, is_prose: fn(&str) -> bool) {
        if self.is_listening {
            return self.enter(&stretch);
        }
        let (before, outer) = (self.asides.len(), self.heard.replace(String::new()));
        let (groups, branches, environments) =
            (self.groups.len(), self.branches, self.environments);
        self.is_listening = true;
        self.enter(&stretch);
        self.is_listening = false;
        self.groups.truncate(groups);
        (self.branches, self.environments) = (branches, environments);
        let heard = std::mem::replace(&mut self.heard, outer).unwrap_or_default();
        // Settings have figures, and a few words at most.
        let is_prose = if heard.contains('=') {
            is_wordy
        } else {
            is_prose
        };
        let mut phrases = heard.split([',', '=']).map(without_lengths);
        if phrases.any(|phrase| is_prose(&phrase))
            || heard.trim_end().ends_with('.') && is_prose(&heard)
        {
            // What it holds will be met again.
            self.asides.truncate(before);
            self.keep(stretch, Kind::Paragraph, None);
        }
    }

    /// After the text, each is a note, so that none is taken for a part of the references.
    pub(super) fn write_asides(&mut self, is_after_text: bool) {
        let mut waiting = std::mem::take(&mut self.asides);
        while let Some(aside) = waiting.pop_front() {
            self.begin(if is_after_text {
                Kind::Note
            } else {
                aside.kind
            });
            if let Some(number) = aside.number {
                self.flow.prose().label(Label::named(number.to_string()));
            }
            self.site = aside.site;
            self.enter(&aside.stretch);
            if is_after_text {
                waiting.append(&mut self.asides);
            }
        }
        self.begin(Kind::Paragraph);
    }
}

/// Such as `12pt plus 2pt`, and a macro's parameters.
fn without_lengths(phrase: &str) -> String {
    let is_length = |word: &&str| {
        let unit = word.trim_start_matches(|c: char| c.is_ascii_digit() || "-.".contains(c));
        unit.len() < word.len() && UNITS.contains(&unit)
            || matches!(*word, "plus" | "minus")
            || word.starts_with('#')
    };
    let words = phrase.split_whitespace().filter(|word| !is_length(word));
    words.collect::<Vec<_>>().join(" ")
}
