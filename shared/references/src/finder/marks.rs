//! Ties each mark in the running text to its references.

use std::ops::Range;

use tribunal_core::evidence::search::ReferenceKind;
use tribunal_text::document::{Cites, Kind};

use super::Finder;
use crate::aside;
use crate::bibliography::{Bibliography, is_within};
use crate::cited::Cited;
use crate::marks::{self, Mark};
use crate::register::Handle;

/// A block this short, without a closing stop, is a page's header or a label, and no sentence.
const LONGEST_HEADER: usize = 120;

impl Finder<'_> {
    /// `documents` is how many of the caller's files a number may stand for.
    pub fn finish(mut self, documents: usize) -> Bibliography {
        let (draft, listed) = (self.draft, std::mem::take(&mut self.listed));
        let entries = aside::sentences(draft, &self.parts);
        let (mut all, mut tied) = (Vec::new(), Vec::new());
        for (block, own) in draft.blocks().iter().enumerate() {
            let start = own.bytes().start;
            if !is_within(&entries, &own.bytes()) {
                let marks = marks::within(draft.words_of(block)).into_iter();
                // A note's own were read with it.
                let marks =
                    marks.filter(|mark| own.kind() != Kind::Note || !matches!(mark.1, Mark::Back));
                all.extend(marks.map(|(at, mark)| (start + at.start..start + at.end, mark)));
            }
        }
        let (mut linked, mut managed) = (Vec::new(), Vec::new());
        for citation in draft.citations() {
            let at = citation.at as usize..citation.at as usize;
            match &citation.cites {
                Cites::Link(link) => {
                    linked.push(at.start);
                    all.push((at, Mark::Link(link.clone())));
                }
                Cites::Key(key) => all.push((at, Mark::Key(key.clone()))),
                Cites::Footnote(label) | Cites::Endnote(label) => {
                    let is_endnote = matches!(citation.cites, Cites::Endnote(_));
                    let cited = self.in_note(is_endnote, label, at.start);
                    tied.extend(cited.into_iter().map(|own| (at.clone(), own)));
                }
                Cites::Works(works, shown) => {
                    managed.push(at.end.saturating_sub(*shown as usize)..at.end);
                    let cited = works
                        .iter()
                        .filter_map(|work| self.embedded(work, at.start));
                    tied.extend(cited.map(|own| (at.clone(), own)));
                }
            }
        }
        all.retain(|(at, mark)| {
            let is_link_text =
                matches!(mark, Mark::Number(_)) && linked.binary_search(&at.end).is_ok();
            // A remark may cite by a number or a key. Names and links there are the entry's own.
            let own = match mark {
                Mark::Number(_) | Mark::Key(_) | Mark::Note(_) => &entries,
                _ => &listed,
            };
            !is_link_text && !is_within(own, &(at.end.saturating_sub(1)..at.end))
        });
        all.sort_by_key(|(at, _)| at.start);
        let documents = if self.has_numbers { 0 } else { documents };
        let mut previous = Vec::new();
        for (at, mark) in all {
            let is_managed = is_within(&managed, &(at.end.saturating_sub(1)..at.end));
            let cited = match mark {
                Mark::Back => {
                    self.parts
                        .extend((!previous.is_empty()).then_some(at.clone()));
                    previous.clone()
                }
                // The embedded record says which work is meant, whatever the name looks like.
                Mark::AuthorYear {
                    ref family,
                    ref year,
                    ..
                } if is_managed => Vec::from_iter(self.by_author(family, year)),
                Mark::Number(number) if is_managed => self.numbered(&number.to_string(), at.start),
                mark => self.resolve(mark, &at, documents),
            };
            tied.extend(cited.iter().map(|own| (at.clone(), *own)));
            if !cited.is_empty() {
                previous = cited;
            }
        }
        tied.sort_by_key(|(at, _)| at.start);
        // One that nothing cites may as well be a list of people and their posts.
        let mut is_cited = vec![false; self.register.references.len()];
        tied.iter().for_each(|own| is_cited[own.1] = true);
        self.guessed
            .retain(|(_, own)| !is_cited[own.clone()].contains(&true));
        let uncited = Vec::from_iter(self.guessed.iter().map(|own| own.0.clone()));
        self.parts.retain(|part| !is_within(&uncited, part));
        self.parts.sort_by_key(|part| part.start);
        Bibliography {
            uses_files: self.register.uses_spare(),
            unlisted: self.register.unlisted,
            entries: aside::sentences(draft, &self.parts),
            references: self.register.references,
            marks: tied,
        }
    }

    fn in_note(&mut self, is_endnote: bool, label: &str, at: usize) -> Vec<usize> {
        let notes = if is_endnote {
            &self.endnotes
        } else {
            &self.footnotes
        };
        match notes.near(label, at) {
            Some(references) => references.to_vec(),
            None => Vec::from_iter(self.unmatched(label, &format!("[^{label}]"), at)),
        }
    }

    /// The entries under a number or a key.
    fn numbered(&mut self, label: &str, at: usize) -> Vec<usize> {
        let label = label.to_lowercase();
        match self.entries.in_list(&label, at) {
            Some(references) => references.to_vec(),
            None => Vec::from_iter(self.register.find(&Handle::Key(label))),
        }
    }

    fn by_author(&mut self, name: &str, year: &str) -> Option<usize> {
        let mut years = [year, year.get(..4).unwrap_or(year)].into_iter();
        years.find_map(|year| self.register.find(&Handle::of_mark(name, year)))
    }

    fn resolve(&mut self, mark: Mark, at: &Range<usize>, documents: usize) -> Vec<usize> {
        let mut labelled = |label: &str, lacking: Option<String>| {
            let found = self.numbered(label, at.start);
            match lacking.filter(|_| {
                found.is_empty() && !self.remarks.contains(label) && self.register.unlisted == 0
            }) {
                Some(text) => Vec::from_iter(self.unmatched(label, &text, at.start)),
                None => found,
            }
        };
        let found = match mark {
            Mark::Back => None,
            Mark::Note(label) => return self.in_note(false, &label, at.start),
            Mark::Number(number) if (1..=documents).contains(&(number as usize)) => {
                let supplied = self.register.shelf.at(number as usize - 1);
                let (id, text) = (number.to_string(), supplied.1.clone());
                self.register.mention(Cited {
                    id,
                    text,
                    supplied: Some(supplied),
                    ..Cited::default()
                })
            }
            // Only in an answer is it surely a citation, from a count that began at 0.
            Mark::Number(0) if documents == 0 => None,
            Mark::Number(number) => {
                return labelled(&number.to_string(), Some(format!("[{number}]")));
            }
            Mark::Raised(number) => return labelled(&number.to_string(), None),
            Mark::Mention(key) => return labelled(&key, None),
            Mark::Key(key) => return labelled(&key, Some(format!("@{key}"))),
            Mark::File(name) => {
                let mut cited = Cited::unmatched(&name, &name);
                cited.supplied = self.register.shelf.named_by(&cited, &[&name]);
                cited.is_unmatched = cited.supplied.is_none();
                // Elsewhere than in an answer, it need not be a citation.
                let is_cited = documents > 0 || !cited.is_unmatched;
                is_cited.then(|| self.mention(cited, at.start)).flatten()
            }
            Mark::AuthorYear {
                family,
                year,
                is_sure,
            } => {
                // Without a list by authors, `(Paris, 1889)` is more likely a place and a date.
                let has_list = self.has_authors || self.register.has_spare();
                let is_citation = match self.kind_at(at.start) {
                    None => false,
                    Some(Kind::Row(_)) => is_sure,
                    Some(_) => is_sure || has_list,
                };
                let name = format!("{family} {year}");
                (self.by_author(&family, &year))
                    .or_else(|| is_citation.then(|| self.unmatched(&name, &name, at.start))?)
            }
            Mark::Link(link) => {
                let mut cited = Cited::link(&link);
                cited.supplied = self.register.shelf.named_by(&cited, &[&link]);
                let is_source = cited.can_be_looked_up() || cited.supplied.is_some();
                is_source.then(|| self.mention(cited, at.start)).flatten()
            }
            Mark::Identifier(identifier) => {
                let mut cited = match identifier.kind {
                    ReferenceKind::CaseCitation => {
                        Cited::case(identifier, self.draft.text(), at.clone())
                    }
                    _ => Cited::bare(identifier),
                };
                cited.supplied = self.register.shelf.named_by(&cited, &[]);
                self.mention(cited, at.start)
            }
        };
        Vec::from_iter(found)
    }

    /// `None` for a PDF page's header or footer, which names the paper itself.
    fn kind_at(&self, byte: usize) -> Option<Kind> {
        let blocks = self.draft.blocks();
        let at = blocks.partition_point(|own| own.bytes().end <= byte);
        let (kind, text) = (blocks.get(at)?.kind(), self.draft.words_of(at));
        let page = |at: usize| self.locate(blocks.get(at)?.bytes().start)?.page;
        let is_outermost = page(at).is_some()
            && (page(at.wrapping_sub(1)) != page(at) || page(at + 1) != page(at));
        let is_header =
            is_outermost && text.len() <= LONGEST_HEADER && !text.ends_with(['.', '?', '!']);
        Some(kind).filter(|_| !is_header)
    }

    fn unmatched(&mut self, id: &str, text: &str, at: usize) -> Option<usize> {
        self.mention(Cited::unmatched(id, text), at)
    }

    pub(super) fn mention(&mut self, cited: Cited, at: usize) -> Option<usize> {
        let locator = self.locate(at);
        self.register.mention(Cited { locator, ..cited })
    }
}
