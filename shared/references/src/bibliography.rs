//! Ties a document's marks to its references.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use serde::{Deserialize, Serialize};
use tribunal_core::evidence::search::ReferenceKind;
use tribunal_core::files::File;
use tribunal_text::document::{Cites, Document, Kind, Locator, Work};

use crate::aside;
use crate::cited::Cited;
use crate::list::{self, Entry};
use crate::marks::{self, Mark};
use crate::names::family;
use crate::register::{Handle, Register};
use crate::style::opens_entry;
use crate::supplied::{Shelf, is_bibliography};
use crate::wording::{self, Wording};
use crate::words::{among, words};

/// How far marks may trail a sentence. Bounding it keeps the work linear.
const LONGEST_TRAIL: usize = 400;
const LONGEST_SHORT_FORM: usize = 12;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Bibliography {
    pub references: Vec<Cited>,
    /// How many more there were than the limit allows.
    pub unlisted: usize,
    /// Whether the draft cites entries of a BibTeX or RIS file among the evidence.
    pub uses_files: bool,
    /// Each mark's place in the document's text, and its reference. In order.
    marks: Vec<(Range<usize>, usize)>,
    /// The runs of sentences that are only references, and so make no claims. In order.
    entries: Vec<Range<usize>>,
}

/// Where it stands, and the positions of its references.
type Note = (usize, Vec<usize>);

struct Finder<'a> {
    draft: &'a Document,
    register: Register<'a>,
    /// The references of each note, by whether it is an endnote and its label. PDFs number theirs
    /// anew on each page, so each has its place too.
    notes: HashMap<(bool, String), Vec<Note>>,
    has_numbers: bool,
    has_authors: bool,
    /// The stretches that were taken for references, with any remarks in them.
    listed: Vec<Range<usize>>,
    /// The parts of those that read as references.
    parts: Vec<Range<usize>>,
    /// A list that only its looks made one of references, and how many it has.
    guessed: Option<(Range<usize>, usize)>,
    /// The numbers of a list's items that are prose. A mark of one cites no work.
    remarks: HashSet<String>,
    /// The latest reference by each first author, among the first `indexed`.
    by_author: HashMap<String, usize>,
    indexed: usize,
}

impl Bibliography {
    /// For a text that is expected to be little else than references.
    pub fn of_list(text: &Document, evidence: &[File]) -> Self {
        Finder::new(text, evidence, true).finish(0)
    }

    pub fn of_draft(draft: &Document, evidence: &[File]) -> Self {
        Finder::new(draft, evidence, false).finish(0)
    }

    /// For an answer without a list, whose `[2]` is the second of the documents that it was given.
    pub fn of_answer(answer: &Document, evidence: &[File]) -> Self {
        Finder::new(answer, evidence, false).finish(evidence.len())
    }

    /// Whether all of it reads as references, or as a part of one.
    pub fn is_entry(&self, sentence: &Range<usize>) -> bool {
        is_within(&self.entries, sentence)
    }

    /// The marks that lie within `sentence`.
    pub fn marks_in(&self, sentence: &Range<usize>) -> Vec<Range<usize>> {
        let earlier = self
            .marks
            .partition_point(|own| own.0.start < sentence.start);
        let marks = self.marks[earlier..].iter().map(|own| own.0.clone());
        let mut marks = Vec::from_iter(marks.take_while(|own| own.end <= sentence.end));
        marks.dedup();
        marks
    }

    /// A mark at the head of a sentence is that of the one before, unless it is the subject, as in
    /// `[3] showed`, or the sentence `is_first` in its block.
    pub fn cited_by(&self, text: &str, sentence: &Range<usize>, is_first: bool) -> Vec<usize> {
        let is_trailing = |at: &Range<usize>| {
            let after = text[at.end..].trim_start_matches(' ');
            !at.is_empty()
                && text[at.clone()].starts_with('[')
                && !after.starts_with(char::is_lowercase)
        };
        let earlier = self
            .marks
            .partition_point(|(at, _)| at.start < sentence.start);
        let (mut cited, mut head, mut end) = (Vec::new(), sentence.start, sentence.end);
        for (at, reference) in &self.marks[earlier..] {
            if at.start <= head.min(sentence.end) && !is_first && is_trailing(at) {
                head = at.end + 1;
                continue;
            }
            match at.start <= sentence.end {
                true => {}
                false if at.start > sentence.end + LONGEST_TRAIL => break,
                false if at.start <= end + 1 && is_trailing(at) => {}
                false => break,
            }
            end = end.max(at.end);
            if !cited.contains(reference) {
                cited.push(*reference);
            }
        }
        cited
    }
}

impl<'a> Finder<'a> {
    fn new(draft: &'a Document, evidence: &'a [File], is_list: bool) -> Self {
        let mut finder = Self {
            draft,
            register: Register::new(Shelf::new(evidence)),
            notes: HashMap::new(),
            has_numbers: false,
            has_authors: false,
            listed: Vec::new(),
            parts: Vec::new(),
            guessed: None,
            remarks: HashSet::new(),
            by_author: HashMap::new(),
            indexed: 0,
        };
        for file in evidence.iter().filter(|file| is_bibliography(file)) {
            for (
                Entry {
                    bytes,
                    label,
                    fields,
                    ..
                },
                _,
            ) in list::entries(&file.document, false)
            {
                let cited = Cited::entry(&file.document.text()[bytes], &[], fields);
                finder.register.keep_spare(Cited {
                    id: label.unwrap_or_default(),
                    ..cited
                });
            }
        }
        finder.list(list::entries(draft, is_list));
        finder.read_notes();
        finder.listed.sort_by_key(|entry| entry.start);
        finder.parts.sort_by_key(|part| part.start);
        finder
    }

    /// Word numbers a list by itself, and Markdown's may all be written `1.`
    fn list(&mut self, entries: Vec<(Entry, Wording)>) {
        let labels: Vec<_> = entries
            .iter()
            .filter_map(|(entry, _)| entry.label.as_ref())
            .collect();
        let is_counted =
            labels.is_empty() || labels.len() > 1 && labels.iter().all(|own| *own == "1");
        self.has_numbers = entries.iter().any(|(_, wording)| !wording.is_prose);
        for (
            number,
            (
                Entry {
                    bytes,
                    label,
                    fields,
                    is_guessed,
                },
                wording,
            ),
        ) in (1..).zip(entries)
        {
            let id = label
                .filter(|_| !is_counted)
                .unwrap_or_else(|| format!("{number}"));
            if wording.is_prose {
                self.remarks.insert(id);
                continue;
            }
            let cited = self.entry(&id, bytes.clone(), fields);
            self.has_authors |= !cited.work.authors.is_empty();
            self.register.list(cited, Some(&id));
            if is_guessed {
                let start = self.guessed.as_ref().map_or(bytes.start, |own| own.0.start);
                self.guessed = Some((start..bytes.end, self.register.references.len()));
            }
            self.keep(bytes, wording);
        }
    }

    fn keep(&mut self, bytes: Range<usize>, wording: Wording) {
        let placed = |part: Range<usize>| bytes.start + part.start..bytes.start + part.end;
        self.parts.extend(wording.entry.into_iter().map(placed));
        self.listed.push(bytes);
    }

    fn entry(&self, id: &str, bytes: Range<usize>, fields: Option<Work>) -> Cited {
        let all = self.draft.citations();
        let inside = &all[all.partition_point(|own| own.at as usize <= bytes.start)..];
        let inside = inside.iter().take_while(|own| own.at as usize <= bytes.end);
        let links = inside.filter_map(|own| {
            if let Cites::Link(link) = &own.cites {
                Some(&**link)
            } else {
                None
            }
        });
        let links: Vec<&str> = links.collect();
        let text = &self.draft.text()[bytes.clone()];
        let text = if fields.is_some() {
            text.to_owned()
        } else {
            list::mended(text)
        };
        let mut cited = Cited::entry(&text, &links, fields);
        (cited.id, cited.locator) = (id.to_owned(), self.locate(bytes.start));
        cited.supplied = self.register.shelf.named_by(&cited, &links);
        cited
    }

    /// A note may cite several works, refer back to one, or only remark on the text.
    fn read_notes(&mut self) {
        let (draft, mut previous) = (self.draft, Vec::new());
        for (block, own) in draft.blocks().iter().enumerate() {
            let Some(label) = draft.label_of(block).filter(|_| own.kind() == Kind::Note) else {
                continue;
            };
            let (bytes, mut references) = (own.bytes(), Vec::new());
            let parts = draft.words_of(block).split_inclusive("; ");
            let is_several = parts
                .clone()
                .all(|part| opens_entry(part) || part.contains("://") || part.contains(" v. "));
            let lengths: Vec<usize> = if is_several {
                parts.map(str::len).collect()
            } else {
                vec![bytes.len()]
            };
            let mut start = bytes.start;
            for length in lengths {
                references.extend(self.note(&label.name, start..start + length, &previous));
                start += length;
            }
            previous.clone_from(&references);
            let key = (draft.is_endnote(block), label.name);
            self.notes
                .entry(key)
                .or_default()
                .push((bytes.start, references));
        }
    }

    fn note(&mut self, label: &str, bytes: Range<usize>, previous: &[usize]) -> Vec<usize> {
        let whole = &self.draft.text()[bytes.clone()];
        let leads = ["See also ", "See, e.g., ", "See ", "Cf. ", "Source: "];
        let text = leads
            .iter()
            .find_map(|lead| whole.strip_prefix(lead))
            .unwrap_or(whole);
        let all = words(text);
        if all
            .first()
            .is_some_and(|first| among("ibid ibidem id idem ebd", first))
        {
            self.keep(bytes, wording::read(whole, true));
            return previous.to_vec();
        }
        let mut cited = self.entry(label, bytes.end - text.len()..bytes.end, None);
        let is_quoted = text.contains(['“', '"'])
            && !cited.work.authors.is_empty()
            && cited.work.year.is_some();
        let is_case = cited
            .identifiers
            .iter()
            .any(|own| own.kind == ReferenceKind::CaseCitation);
        let is_written_out =
            opens_entry(text) || is_quoted || is_case || is_book(text, &cited.work);
        let is_written_out = is_written_out && (is_case || !wording::read(text, false).is_prose);
        if !is_written_out {
            cited.work = Work::default();
        }
        let is_short = all.len() <= LONGEST_SHORT_FORM;
        let found = match is_written_out || cited.can_be_looked_up() || cited.supplied.is_some() {
            true => self.register.mention(cited),
            false if is_short => self.named_before(text),
            false => None,
        };
        if found.is_some() && (is_written_out || is_short) {
            self.keep(bytes, wording::read(whole, true));
        }
        Vec::from_iter(found)
    }

    /// For a short form, such as `Lee, Tides, 12`.
    fn named_before(&mut self, note: &str) -> Option<usize> {
        let name = family(note.split_once(',')?.0.trim_end_matches(" et al."));
        let all = &self.register.references;
        let firsts = (self.indexed..all.len())
            .filter_map(|at| Some((family(all[at].work.authors.first()?), at)));
        self.by_author.extend(firsts);
        self.indexed = all.len();
        self.by_author.get(&name).copied()
    }

    /// `documents` is how many of the caller's files a number may stand for.
    fn finish(mut self, documents: usize) -> Bibliography {
        let (draft, listed) = (self.draft, std::mem::take(&mut self.listed));
        let mut found = Bibliography {
            entries: aside::sentences(draft, &self.parts),
            ..Bibliography::default()
        };
        let mut all = Vec::new();
        for (block, own) in draft.blocks().iter().enumerate() {
            let start = own.bytes().start;
            if !found.is_entry(&own.bytes()) {
                let marks = marks::within(draft.words_of(block)).into_iter();
                all.extend(marks.map(|(at, mark)| (start + at.start..start + at.end, mark)));
            }
        }
        let mut linked = Vec::new();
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
                    found
                        .marks
                        .extend(cited.into_iter().map(|own| (at.clone(), own)));
                }
            }
        }
        all.retain(|(at, mark)| {
            let is_link_text =
                matches!(mark, Mark::Number(_)) && linked.binary_search(&at.end).is_ok();
            // A remark may cite by a number or a key. Names and links there are the entry's own.
            let own = match mark {
                Mark::Number(_) | Mark::Key(_) | Mark::Note(_) => &found.entries,
                _ => &listed,
            };
            !is_link_text && !is_within(own, &(at.end.saturating_sub(1)..at.end))
        });
        all.sort_by_key(|(at, _)| at.start);
        let documents = if self.has_numbers { 0 } else { documents };
        for (at, mark) in all {
            let cited = self.resolve(mark, &at, documents);
            found
                .marks
                .extend(cited.into_iter().map(|own| (at.clone(), own)));
        }
        found.marks.sort_by_key(|(at, _)| at.start);
        // One that nothing cites may as well be a list of people and their posts.
        if let Some((bytes, count)) = &self.guessed
            && found.marks.iter().all(|own| own.1 >= *count)
        {
            self.parts.retain(|part| !bytes.contains(&part.start));
            found.entries = aside::sentences(draft, &self.parts);
        }
        Bibliography {
            uses_files: self.register.uses_spare(),
            unlisted: self.register.unlisted,
            references: self.register.references,
            ..found
        }
    }

    /// The note is the first of its label after the mark, or else the last before it.
    fn in_note(&mut self, is_endnote: bool, label: &str, at: usize) -> Vec<usize> {
        let notes = self
            .notes
            .get(&(is_endnote, label.to_owned()))
            .map_or(&[][..], Vec::as_slice);
        match notes
            .get(notes.partition_point(|note| note.0 < at))
            .or(notes.last())
        {
            Some((_, references)) => references.clone(),
            None => Vec::from_iter(self.unmatched(label, &format!("[^{label}]"), at)),
        }
    }

    fn resolve(&mut self, mark: Mark, at: &Range<usize>, documents: usize) -> Vec<usize> {
        let mut labelled = |label: &str| self.register.find(&Handle::Label(label.to_lowercase()));
        let found = match mark {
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
            Mark::Number(number) if self.remarks.contains(&number.to_string()) => {
                labelled(&number.to_string())
            }
            Mark::Number(number) => labelled(&number.to_string())
                .or_else(|| self.unmatched(&number.to_string(), &format!("[{number}]"), at.start)),
            Mark::File(name) => {
                let mut cited = Cited::unmatched(&name, &name);
                cited.supplied = self.register.shelf.named_by(&cited, &[&name]);
                cited.is_unmatched = cited.supplied.is_none();
                // Elsewhere than in an answer, it need not be a citation.
                let is_cited = documents > 0 || !cited.is_unmatched;
                is_cited.then(|| self.mention(cited, at.start)).flatten()
            }
            Mark::Raised(number) => labelled(&number.to_string()),
            Mark::Mention(key) => labelled(&key),
            Mark::Key(key) => {
                labelled(&key).or_else(|| self.unmatched(&key, &format!("@{key}"), at.start))
            }
            Mark::AuthorYear {
                family: name,
                year,
                is_sure,
            } => {
                let years = [&*year, year.get(..4).unwrap_or(&year)];
                let mut handles = years
                    .into_iter()
                    .map(|year| Handle::AuthorYear(family(&name), year.to_owned()));
                // Without a list by authors, `(Paris, 1889)` is more likely a place and a date.
                let is_citation = is_sure || self.has_authors || self.register.has_spare();
                let name = format!("{name} {year}");
                (handles.find_map(|handle| self.register.find(&handle)))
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

    fn unmatched(&mut self, id: &str, text: &str, at: usize) -> Option<usize> {
        self.mention(Cited::unmatched(id, text), at)
    }

    fn mention(&mut self, cited: Cited, at: usize) -> Option<usize> {
        let locator = self.locate(at);
        self.register.mention(Cited { locator, ..cited })
    }

    fn locate(&self, at: usize) -> Option<Locator> {
        self.draft.locate(at, None).map(|own| own.at_row())
    }
}

/// `stretches` are in order.
fn is_within(stretches: &[Range<usize>], bytes: &Range<usize>) -> bool {
    let later = stretches.partition_point(|own| own.end <= bytes.start);
    (stretches.get(later)).is_some_and(|own| own.start <= bytes.start && bytes.end <= own.end)
}

/// As Chicago's notes give one: `Bo Lee, Tides (Leeds: Mill, 2020), 12.`
fn is_book(text: &str, work: &Work) -> bool {
    let facts = text
        .split_once('(')
        .and_then(|(_, rest)| rest.split_once(')'));
    facts.is_some_and(|(facts, _)| facts.contains(": ")) && work.year.is_some()
}
