//! The references of each footnote and endnote.

use std::ops::Range;

use tribunal_text::document::{Cites, Kind, Work};

use super::Finder;
use crate::cited::Cited;
use crate::names;
use crate::notes::{self, Piece, Says};
use crate::register::Handle;
use crate::tokens::words;
use crate::wording;
use crate::words::folded;

/// A short form begins with one of an entry's first words.
const OPENING_WORDS: usize = 8;
/// Bounding how many namesakes are tried keeps the work linear.
const MOST_NAMESAKES: usize = 50;

impl Finder<'_> {
    pub(super) fn read_notes(&mut self) {
        let (draft, mut previous) = (self.draft, Vec::new());
        let (mut label, mut place) = (String::new(), 0);
        for (block, own) in draft.blocks().iter().enumerate() {
            if own.kind() != Kind::Note {
                continue;
            }
            // A note's further paragraphs may have no label, or the same one.
            let bytes = own.bytes();
            let follows = block > 0 && draft.blocks()[block - 1].kind() == Kind::Note;
            match draft.label_of(block) {
                Some(own) if own.name != label || !follows => {
                    (label, place) = (own.name, bytes.start)
                }
                None if !follows => (label, place) = ("note".to_owned(), bytes.start),
                _ => {}
            }
            let mut references = Vec::new();
            for piece in notes::pieces(draft.words_of(block)) {
                let found = self.piece(&label, bytes.start, piece, &previous);
                references.extend(&found);
                if !found.is_empty() {
                    previous = found;
                }
            }
            for cites in self.citations_in(&bytes) {
                if let Cites::Works(works, _) = cites {
                    references.extend(
                        works
                            .iter()
                            .filter_map(|work| self.embedded(work, bytes.start)),
                    );
                }
            }
            let notes = match draft.is_endnote(block) {
                true => &mut self.endnotes,
                false => &mut self.footnotes,
            };
            notes.add(&label, place, references);
        }
    }

    /// With no ledger to take them, citations that no list or note was seen to hold must not be lost.
    pub(super) fn read_strays(&mut self) {
        let (draft, listed) = (self.draft, self.listed.clone());
        for (block, own) in draft.blocks().iter().enumerate() {
            let (text, bytes) = (draft.words_of(block), own.bytes());
            let later = listed.partition_point(|entry| entry.end <= bytes.start);
            let is_listed = listed
                .get(later)
                .is_some_and(|entry| entry.start < bytes.end);
            if is_listed || own.kind() == Kind::Note || !text.contains(char::is_numeric) {
                continue;
            }
            let words = text
                .trim_start_matches(char::is_numeric)
                .trim_start_matches(['.', ' ']);
            let label = Some(folded(&text[..text.len() - words.len()]))
                .filter(|own| (1..=3).contains(&own.len()));
            let (label, words) = label.map_or(("text".to_owned(), text), |own| (own, words));
            for piece in notes::pieces(words) {
                if matches!(piece.says, Says::Work { is_sure: true } | Says::InProse) {
                    self.piece(&label, bytes.end - words.len(), piece, &[]);
                }
            }
        }
    }

    fn piece(&mut self, label: &str, start: usize, piece: Piece, previous: &[usize]) -> Vec<usize> {
        let placed = |own: Range<usize>| start + own.start..start + own.end;
        let (whole, bytes) = (placed(piece.whole), placed(piece.bytes));
        let mut works = self.works(label, bytes, None);
        let is_sure = |own: &Cited| {
            own.supplied.is_some()
                || own.link.is_some()
                || own.provision.is_some()
                || !own.identifiers.is_empty()
        };
        let is_short = works
            .iter()
            .all(|own| words(&own.text).len() <= OPENING_WORDS);
        let (found, is_citation) = match piece.says {
            Says::Work { .. } => (self.mention_all(works), true),
            Says::InProse if !works.iter().any(is_sure) => {
                works.iter_mut().for_each(Cited::read_as_prose);
                (self.mention_all(works), false)
            }
            _ if works.iter().any(is_sure) => {
                let is_case = works.iter().any(|own| !own.is_written_out);
                // Its words are a remark, and no title.
                let written = works.iter_mut().take(1).filter(|own| own.is_written_out);
                written.for_each(|own| (own.work, own.is_written_out) = (Work::default(), false));
                (self.mention_all(works), is_short || is_case)
            }
            Says::Same => (previous.to_vec(), true),
            Says::Earlier {
                words,
                note,
                year,
                is_sure,
            } => {
                let found = self.earlier(&words, note.as_deref(), year.as_deref());
                match found.is_empty() && is_sure && !words.is_empty() {
                    true => {
                        let lost = |own| Cited {
                            refers_back: true,
                            work: Work::default(),
                            is_written_out: false,
                            ..own
                        };
                        (
                            self.mention_all(works.into_iter().map(lost).collect()),
                            false,
                        )
                    }
                    false => (found, true),
                }
            }
            Says::Remark | Says::InProse => (Vec::new(), false),
        };
        if is_citation && !found.is_empty() {
            let wording = wording::read(&self.draft.text()[whole.clone()], true);
            self.keep(whole, wording);
        }
        found
    }

    fn mention_all(&mut self, works: Vec<Cited>) -> Vec<usize> {
        let mention = |cited| {
            self.register.mention(Cited {
                may_pin: true,
                ..cited
            })
        };
        works.into_iter().filter_map(mention).collect()
    }

    /// The latest reference that has all of `wanted`, in the note that is named if it is there.
    fn earlier(&mut self, wanted: &[String], note: Option<&str>, year: Option<&str>) -> Vec<usize> {
        if let Some((name, year)) = wanted.first().zip(year) {
            return Vec::from_iter(self.register.find(&Handle::of_mark(name, year)));
        }
        let all = &self.register.references;
        for (at, own) in all.iter().enumerate().skip(self.indexed) {
            let opening = words(&own.text).into_iter().take(OPENING_WORDS);
            let named = names::first(&own.work.authors.join("; "));
            for word in opening.chain(named).filter(|_| !own.refers_back) {
                self.by_word
                    .entry(names::plain(&word))
                    .or_default()
                    .push(at);
            }
        }
        self.indexed = all.len();
        let has_all = |at: &usize| {
            let own = words(&format!(
                "{} {}",
                all[*at].work.authors.join(" "),
                all[*at].text
            ));
            wanted.iter().all(|word| own.contains(word))
        };
        let noted = note.and_then(|own| self.footnotes.latest(own).or(self.endnotes.latest(own)));
        let noted = Vec::from_iter(noted.unwrap_or_default().iter().copied().filter(has_all));
        let named = wanted
            .first()
            .and_then(|word| self.by_word.get(&names::plain(word)));
        let mut named = named
            .into_iter()
            .flatten()
            .rev()
            .take(MOST_NAMESAKES)
            .copied();
        match noted.is_empty() {
            true => Vec::from_iter(named.find(has_all)),
            false => noted,
        }
    }
}
