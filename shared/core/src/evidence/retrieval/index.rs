//! Documents cut into passages, and passages into words.

use std::ops::Range;

use super::cost::{frame_cost, sentence_cost};
use super::groups::groups;
use super::postings::{Postings, PostingsBuilder};
use crate::evidence::{Exhibit, Passage, Setting};
use tribunal_text::document::{Document, Kind, Outline, Sentence, TableHead};
use tribunal_text::sentences;

/// A title counts towards each passage under it, so a long one must not multiply the work.
const TITLE_WORDS: usize = 32;

/// Built once, for any number of queries.
pub struct Index {
    pub(super) documents: Vec<Exhibit>,
    pub(super) passages: Vec<Stretch>,
    pub(super) sections: Vec<Section>,
    /// By passage.
    pub(super) bodies: Postings,
    /// By section: the document's title, the headings, and a table's caption and columns.
    pub(super) titles: Postings,
    /// What it would cost to show every document whole, when no heading has to be said again.
    pub(super) tokens: usize,
}

/// A passage that has not been copied out of its document.
pub(super) struct Stretch {
    pub document: usize,
    pub section: usize,
    /// How many of the document's sentences come before it, and after it.
    pub before: usize,
    pub after: usize,
    /// The positions of its words among all the words of the index.
    pub words: Range<usize>,
    /// The blocks that it has sentences of.
    blocks: Range<u32>,
    /// Each with the block that holds it. Empty for rows, each of which is its whole block.
    sentences: Box<[(Range<u32>, u32)]>,
}

/// What consecutive passages stand under.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Section {
    headings: Vec<String>,
    table: Option<TableHead>,
}

impl Index {
    pub fn new(documents: Vec<Exhibit>) -> Self {
        let mut bodies = PostingsBuilder::default();
        let (mut passages, mut sections, mut tokens) = (Vec::new(), Vec::new(), 0);
        for (number, Exhibit { origin, document }) in documents.iter().enumerate() {
            tokens += frame_cost(origin);
            let (all, mut outline, mut entered) = (document.sentences(), Outline::default(), None);
            for own in groups(document, &all) {
                let first_word = bodies.words;
                for (position, sentence) in all[own.clone()].iter().enumerate() {
                    let is_new = entered.replace(sentence.block) != Some(sentence.block);
                    if is_new {
                        outline.enter(document, sentence.block);
                    }
                    if position == 0 {
                        let section = Section::at(document, sentence.block, &outline);
                        if own.start == 0 || sections.last() != Some(&section) {
                            sections.push(section);
                        }
                    }
                    let words = &document.text()[sentence.bytes.clone()];
                    bodies.add(passages.len(), words, usize::MAX);
                    tokens += sentence_cost(words);
                }
                let (first, last) = (all[own.start].block, all[own.end - 1].block);
                let is_prose = document.blocks()[first].table().is_none();
                let packed = all[own.clone()]
                    .iter()
                    .filter(|_| is_prose)
                    .map(|sentence| {
                        (
                            sentence.bytes.start as u32..sentence.bytes.end as u32,
                            sentence.block as u32,
                        )
                    });
                passages.push(Stretch {
                    document: number,
                    section: sections.len() - 1,
                    before: own.start,
                    after: all.len() - own.end,
                    words: first_word..bodies.words,
                    blocks: first as u32..last as u32 + 1,
                    sentences: packed.collect(),
                });
            }
        }
        Self {
            bodies: bodies.finish(),
            titles: titles(&documents, &passages, &sections),
            documents,
            passages,
            sections,
            tokens,
        }
    }

    /// Every passage, in order.
    pub(super) fn whole(&self) -> impl Iterator<Item = Passage> {
        (0..self.passages.len()).map(|number| self.passage(number, self.sentences(number)))
    }

    /// The passages of the table that `number` is part of. Empty for prose, and for a table that
    /// takes more than `tokens`.
    pub(super) fn table_around(&self, number: usize, tokens: usize) -> Range<usize> {
        let section = self.passages[number].section;
        let first = self.passages.partition_point(|own| own.section < section);
        let table = first..self.passages.partition_point(|own| own.section <= section);
        let mut costs = table
            .clone()
            .flat_map(|at| self.sentences(at))
            .map(|row| sentence_cost(&row));
        let fits = self.sections[section].table.is_some()
            && costs.try_fold(tokens, usize::checked_sub).is_some();
        if fits { table } else { 0..0 }
    }

    /// The sentences of a passage, as they are quoted.
    pub(super) fn sentences(&self, number: usize) -> Vec<String> {
        let stretch = &self.passages[number];
        let document = &self.documents[stretch.document].document;
        let all = stretch.sentences(document);
        all.map(|own| sentences::clean(&document.text()[own.bytes]))
            .collect()
    }

    pub(super) fn setting(&self, number: usize) -> Setting {
        let stretch = &self.passages[number];
        let Section { headings, table } = &self.sections[stretch.section];
        Setting {
            supplied: false,
            document: stretch.document,
            headings: headings.clone(),
            table: table.clone(),
            before: stretch.before,
            after: stretch.after,
        }
    }

    /// It has no number in a case yet.
    pub(super) fn passage(&self, number: usize, sentences: Vec<String>) -> Passage {
        let (stretch, setting) = (&self.passages[number], self.setting(number));
        let Exhibit { origin, document } = &self.documents[stretch.document];
        let mut outline = Outline::default();
        let locate = |Sentence { bytes, block }| {
            outline.enter(document, block);
            let section = outline
                .nearest()
                .or(setting.headings.last().map(String::as_str));
            document.locate(bytes.start, section)
        };
        let mut locators: Vec<_> = stretch.sentences(document).map(locate).collect();
        if locators.iter().all(Option::is_none) {
            locators.clear();
        }
        Passage {
            facts: Default::default(),
            number: 0,
            origin: origin.clone(),
            sentences,
            locators,
            setting,
        }
    }
}

impl Stretch {
    fn sentences(&self, document: &Document) -> impl Iterator<Item = Sentence> {
        let listed = self.sentences.iter().map(|(at, block)| Sentence {
            bytes: at.start as usize..at.end as usize,
            block: *block as usize,
        });
        let rows = self.blocks.clone().filter(|_| self.sentences.is_empty());
        listed.chain(rows.map(|block| block as usize).map(|block| Sentence {
            bytes: document.blocks()[block].bytes(),
            block,
        }))
    }
}

impl Section {
    /// `outline` has entered `block`. A heading does not stand under itself.
    fn at(document: &Document, block: usize, outline: &Outline) -> Self {
        let mut headings = outline.headings();
        if let Kind::Heading(_) = document.blocks()[block].kind() {
            headings.pop();
        }
        let table = document.table_of(block);
        Self { headings, table }
    }
}

fn titles(documents: &[Exhibit], passages: &[Stretch], sections: &[Section]) -> Postings {
    let mut titles = PostingsBuilder::default();
    for own in passages.chunk_by(|a, b| a.section == b.section) {
        let (place, title) = (own[0].section, &documents[own[0].document].origin.title);
        let Section { headings, table } = &sections[place];
        let head = table
            .iter()
            .flat_map(|table| table.caption.iter().chain(&table.columns));
        for words in headings.iter().chain(head).chain([title]) {
            titles.add(place, words, TITLE_WORDS);
        }
    }
    titles.finish()
}
