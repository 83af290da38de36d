//! The sentences that a call's claims are weighed against, indexed by their words.

use std::collections::HashMap;
use std::rc::Rc;

use tribunal_core::evidence::Passage;
use tribunal_core::evidence::citation::sentence_id;
use tribunal_text::sentences;
use tribunal_text::words::content_words;

const LONGEST_HEADING: usize = 6;
const LONGEST_LIST: usize = 20;

/// A citable sentence, or a part of a long row.
pub(crate) struct Unit<'a> {
    pub id: String,
    /// An item that is no sentence has its lead-in before it.
    pub text: String,
    pub terms: Vec<String>,
    pub passage: &'a Passage,
    pub section: Rc<Section<'a>>,
    pub is_heading: bool,
    /// The line that ends in a colon, and may lead in to it.
    pub lead_in: Option<usize>,
    is_completed: bool,
    /// Whether it comes straight after the unit before it.
    follows: bool,
}

/// The nearest heading at or above a unit. It is empty where there is none.
#[derive(Default, PartialEq)]
pub(crate) struct Section<'a> {
    pub name: &'a str,
    pub terms: Vec<String>,
}

/// In the order of the documents.
pub(crate) struct Evidence<'a> {
    pub passages: &'a [Passage],
    pub units: Vec<Unit<'a>>,
    postings: HashMap<String, Vec<usize>>,
}

impl<'a> Evidence<'a> {
    pub fn new(passages: &'a [Passage]) -> Self {
        let mut units = Vec::new();
        let usable = Vec::from_iter(passages.iter().filter(|own| !own.origin.retracted));
        for run in usable.chunk_by(|earlier, later| later.follows(earlier)) {
            add_run(&mut units, run);
        }
        let mut postings = HashMap::<String, Vec<usize>>::new();
        for (at, unit) in units.iter().enumerate() {
            for term in &unit.terms {
                let holding = postings.entry(term.clone()).or_default();
                holding.extend(Some(at).filter(|at| holding.last() != Some(at)));
            }
        }
        Self {
            passages,
            units,
            postings,
        }
    }

    /// The units that have it, in order.
    pub fn holding(&self, term: &str) -> &[usize] {
        self.postings.get(term).map_or(&[], Vec::as_slice)
    }

    pub fn holds(&self, chosen: &[usize], term: &str) -> bool {
        let holding = self.holding(term);
        chosen.iter().any(|at| holding.binary_search(at).is_ok())
    }

    pub fn before(&self, at: usize) -> Option<usize> {
        self.units[at].follows.then(|| at - 1)
    }

    pub fn after(&self, at: usize) -> Option<usize> {
        self.units.get(at + 1)?.follows.then_some(at + 1)
    }

    /// The units that follow it in its section, or with `before` those that precede it, nearest first.
    pub fn beside(
        &self,
        at: usize,
        step: fn(&Self, usize) -> Option<usize>,
    ) -> impl Iterator<Item = usize> {
        let all = std::iter::successors(step(self, at), move |&own| step(self, own));
        all.take_while(move |&own| self.units[own].section == self.units[at].section)
    }

    pub fn share_a_document(&self, one: usize, other: usize) -> bool {
        self.units[one]
            .passage
            .shares_document_with(self.units[other].passage)
    }

    /// The first that was shown of its document, which says what the rest is about.
    pub fn opening(&self, at: usize) -> usize {
        (0..at)
            .find(|&own| self.share_a_document(own, at))
            .unwrap_or(at)
    }

    /// Whether `name` is one of the headings that a unit stands under.
    pub fn is_under(&self, at: usize, name: &str) -> bool {
        let unit = &self.units[at];
        // The passage's own last heading may have given way to the next.
        let outer = unit
            .passage
            .setting
            .headings
            .split_last()
            .map_or(&[][..], |own| own.1);
        unit.section.name == name
            || outer.iter().any(|own| own == name)
            || self.units[self.opening(at)].text == name
    }

    pub fn texts(&self, chosen: &[usize]) -> Vec<&str> {
        chosen.iter().map(|&at| &*self.units[at].text).collect()
    }

    /// With the lead-ins that they were read with.
    pub fn ids(&self, chosen: &[usize]) -> Vec<String> {
        let whole = |&at: &usize| {
            self.units[at]
                .lead_in
                .filter(|_| self.units[at].is_completed)
                .into_iter()
                .chain([at])
        };
        chosen
            .iter()
            .flat_map(whole)
            .map(|at| self.units[at].id.clone())
            .collect()
    }

    pub fn find(&self, id: &str) -> Option<usize> {
        self.units.iter().position(|own| own.id == id)
    }

    /// In the order of the documents.
    pub fn premise(&self, chosen: &[usize]) -> String {
        let mut ordered = chosen.to_vec();
        ordered.sort_unstable();
        let sentence = |text: &str| match text.ends_with(char::is_alphanumeric) {
            true => format!("{text}."),
            false => text.to_owned(),
        };
        Vec::from_iter(self.texts(&ordered).into_iter().map(sentence)).join(" ")
    }
}

/// `run` has nothing left out between its passages.
fn add_run<'a>(units: &mut Vec<Unit<'a>>, run: &[&'a Passage]) {
    let named = |name: &'a str| {
        Rc::new(Section {
            name,
            terms: terms(name),
        })
    };
    let (start, mut list) = (units.len(), List::default());
    let mut section = named(run[0].setting.headings.last().map_or("", String::as_str));
    for &passage in run {
        for (position, sentence) in passage.sentences.iter().enumerate() {
            let is_prose = passage.setting.table.is_none();
            let item = sentence.trim_start_matches(['-', '*', '•', ' ']);
            let line = passage
                .locators
                .get(position)
                .and_then(|own| own.as_ref()?.line);
            let mut lead_in = list.reaches(units.len(), line).filter(|_| is_prose);
            let completed = lead_in.filter(|_| item.starts_with(char::is_lowercase));
            let is_heading = is_prose
                && completed.is_none()
                && (passage.setting.headings.contains(sentence)
                    || (lead_in.is_none() || list.is_set_off) && looks_like_heading(sentence));
            if is_heading {
                (section, lead_in) = (named(sentence), None);
            }
            let stated = match completed {
                Some(own) => format!("{} {item}", units[own].text.trim_end_matches(':')),
                None => passage.stated(position),
            };
            let parts = match stated.len() > 2 * sentences::MAX_CHARS {
                true => sentences::split(&stated),
                false => Vec::from_iter(Some(0..stated.len())),
            };
            for part in parts {
                units.push(Unit {
                    id: sentence_id(passage.number, position),
                    terms: terms(&stated[part.clone()]),
                    text: stated[part].to_owned(),
                    passage,
                    section: section.clone(),
                    is_heading,
                    lead_in,
                    is_completed: completed.is_some(),
                    follows: units.len() > start,
                });
            }
            if sentence.ends_with(':') && completed.is_none() {
                list = List {
                    lead_in: units.len().checked_sub(1),
                    ..List::default()
                };
            } else if lead_in.is_none() || completed.is_some() && sentence.ends_with('.') {
                list = List::default();
            }
        }
    }
}

/// A reader keeps no end of a list, so its lines have to show it.
#[derive(Default)]
struct List {
    lead_in: Option<usize>,
    last_line: Option<u32>,
    /// Whether two of its items stood on neighbouring lines.
    is_tight: bool,
    /// Whether a blank line came before the latest sentence.
    is_set_off: bool,
}

impl List {
    /// Its lead-in, unless it has ended before the unit at `at`.
    fn reaches(&mut self, at: usize, line: Option<u32>) -> Option<usize> {
        let gap = line
            .zip(self.last_line)
            .map(|(own, last)| own.saturating_sub(last));
        (self.last_line, self.is_set_off) = (line, gap > Some(1));
        self.is_tight |= gap == Some(1);
        self.lead_in
            .filter(|own| at - own <= LONGEST_LIST && !(self.is_tight && self.is_set_off))
    }
}

/// One passage may hold several short sections, and plain text marks none.
fn looks_like_heading(sentence: &str) -> bool {
    sentence.ends_with(char::is_alphanumeric)
        && sentence.split_whitespace().count() <= LONGEST_HEADING
}

pub(crate) fn terms(text: &str) -> Vec<String> {
    content_words(text).map(|own| own.term).collect()
}
