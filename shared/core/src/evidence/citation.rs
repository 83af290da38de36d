//! Turns a model's sentence ids into quotations, and keeps invented links out of its prose.

use crate::evidence::Passage;
use crate::result::caveat::{Doubt, Speaker};
use tribunal_text::document::Locator;
use tribunal_text::links::{bare_site, links};
use tribunal_text::scope::is_excluded;

const LINK_REMOVED: &str = "[link removed]";

/// The id of a passage in a prompt, from its number.
pub fn passage_id(passage: usize) -> String {
    format!("P{}", passage + 1)
}

/// The id of a sentence in a prompt, from its passage's number and its position there.
pub fn sentence_id(passage: usize, sentence: usize) -> String {
    format!("{}.{}", passage_id(passage), sentence + 1)
}

/// The id of a draft's sentence in a prompt, from its position among the claims.
pub fn claim_id(position: usize) -> String {
    format!("D{}", position + 1)
}

/// The passage's number and the position that an id names. Case and brackets around it do not matter.
pub fn positions(id: &str) -> Option<(usize, usize)> {
    let id = id.trim_matches(|c: char| c.is_whitespace() || "[]()".contains(c));
    let (passage, sentence) = id.strip_prefix(['P', 'p'])?.split_once('.')?;
    let position = |number: &str| number.parse::<usize>().ok()?.checked_sub(1);
    Some((position(passage)?, position(sentence)?))
}

/// A sentence that was shown and cited.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Cited<'a> {
    pub passage: &'a Passage,
    pub position: usize,
    /// In a row, the one that a figure was found in.
    pub cell: Option<usize>,
}

impl<'a> Cited<'a> {
    pub fn id(self) -> String {
        sentence_id(self.passage.number, self.position)
    }

    pub fn sentence(self) -> &'a str {
        &self.passage.sentences[self.position]
    }

    pub fn locator(self) -> Option<Locator> {
        let row = self.passage.locators.get(self.position)?.as_ref()?;
        Some(
            self.cell
                .map_or_else(|| row.at_row(), |own| row.at_cell(own)),
        )
    }

    pub fn stated(self) -> String {
        self.passage.stated(self.position)
    }

    pub fn columns(self) -> Option<&'a str> {
        self.passage.columns_of(self.position)
    }
}

/// The same words from the same source are one quotation, whichever passage held them.
impl PartialEq for Cited<'_> {
    fn eq(&self, other: &Self) -> bool {
        let (one, two) = (&self.passage.origin, &other.passage.origin);
        self.sentence() == other.sentence()
            && self.columns() == other.columns()
            && (&one.url, &one.title) == (&two.url, &two.title)
    }
}

/// Whether any was new. A row that is there already takes the cell that is meant.
pub(crate) fn add_new<'a>(known: &mut Vec<Cited<'a>>, more: &[Cited<'a>]) -> bool {
    let before = known.len();
    for cited in more {
        match known.iter_mut().find(|own| *own == cited) {
            Some(own) => own.cell = own.cell.or(cited.cell),
            None => known.push(*cited),
        }
    }
    known.len() > before
}

/// Checks one reply against the passages that its model was shown.
pub(crate) struct Quoter<'a> {
    passages: &'a [Passage],
    /// What the caller asked about. A site that it names was not invented.
    subject: &'a str,
    unknown_ids: usize,
    retracted_ids: usize,
    removed_links: usize,
}

impl<'a> Quoter<'a> {
    pub fn new(passages: &'a [Passage], subject: &'a str) -> Self {
        Self {
            passages,
            subject,
            unknown_ids: 0,
            retracted_ids: 0,
            removed_links: 0,
        }
    }

    /// The sentences that `ids` name, each once. A retracted paper is evidence for neither side.
    pub fn cite(&mut self, ids: &[String]) -> Vec<Cited<'a>> {
        let mut sentences = Vec::new();
        for id in ids {
            match self.find(id) {
                None => self.unknown_ids += 1,
                Some(cited) if cited.passage.origin.retracted => self.retracted_ids += 1,
                Some(cited) if sentences.contains(&cited) => {}
                Some(cited) => sentences.push(cited),
            }
        }
        sentences
    }

    /// Whether `id` names a sentence that was shown.
    pub fn knows(&self, id: &str) -> bool {
        self.find(id).is_some()
    }

    /// `text` without the links and sites that were not retrieved.
    pub fn prose(&mut self, text: &str) -> String {
        let mut kept = String::new();
        let mut rest = 0;
        for link in links(text) {
            if !self.is_known(link.as_str()) {
                kept.push_str(&text[rest..link.start()]);
                kept.push_str(LINK_REMOVED);
                rest = link.end();
                self.removed_links += 1;
            }
        }
        kept + &text[rest..]
    }

    /// What was dropped, by count only: the ids and links are the model's own text.
    pub fn doubts(&self, who: Speaker) -> Vec<Doubt> {
        let doubts = [
            (
                self.unknown_ids,
                Doubt::UnknownSentencesCited as fn(_, _) -> _,
            ),
            (self.retracted_ids, Doubt::RetractedPaperCited),
            (self.removed_links, Doubt::LinksRemoved),
        ];
        let happened = doubts.into_iter().filter(|(count, _)| *count > 0);
        happened.map(|(count, doubt)| doubt(who, count)).collect()
    }

    fn find(&self, id: &str) -> Option<Cited<'a>> {
        let (number, position) = positions(id)?;
        // Sources that are shown whole are thousands of passages, each in the place of its number.
        let mut likeliest_first = self.passages.get(number).into_iter().chain(self.passages);
        let passage = likeliest_first.find(|p| p.number == number)?;
        (position < passage.sentences.len()).then_some(Cited {
            passage,
            position,
            cell: None,
        })
    }

    fn is_known(&self, link: &str) -> bool {
        let site = bare_site(link);
        let is_on_site = |other: &str| is_excluded(other, site.as_slice());
        let is_same = |other: &str| {
            other.trim_end_matches('/') == link.trim_end_matches('/') || is_on_site(other)
        };
        let holds = |text: &str| links(text).any(|other| is_same(other.as_str()));
        links(self.subject).any(|named| is_on_site(named.as_str()))
            || self.passages.iter().any(
                |Passage {
                     origin, sentences, ..
                 }| {
                    origin.url.as_deref().is_some_and(is_same)
                        || holds(&origin.title)
                        || sentences.iter().any(|text| holds(text))
                },
            )
    }
}
