//! Every sentence that a reader of a draft would see.

use std::collections::{BTreeSet, VecDeque};
use std::ops::Range;
use std::sync::Arc;

use tribunal_text::document::{Document, Kind, Outline, Sentence, TableHead, is_year, spelt_out};
use tribunal_text::names;
use tribunal_text::sentences::clean;

use super::{frames, labels};
use crate::claim::checks::without_markers;
use crate::claim::{Claim, Context, has_pronoun};
use crate::result::{
    Aside, Cite, ClaimVerdict, Coverage, DocumentClaim, DocumentVerdicts, FoundClaim, Place,
    SetAside,
};

/// How many of the sentences just before a claim say what it means.
const EARLIER: usize = 2;

/// It is made only from a whole document, and [`Ledger::close`] gives each of its lines a standing,
/// so no sentence can be left out between the two.
#[derive(Default)]
pub struct Ledger {
    lines: Vec<Line>,
    /// Whether the draft describes a concept for a review.
    pub is_of_concept: bool,
}

/// What a sentence has to do with the draft's references.
#[derive(Default)]
pub struct Cited {
    pub is_entry: bool,
    /// Its citation marks, in the document's text.
    pub marks: Vec<Range<usize>>,
    /// Positions among the references.
    pub references: Vec<usize>,
}

/// A judge's word on one line.
pub struct Ruled {
    pub line: usize,
    pub verdict: ClaimVerdict,
    pub cites: Vec<Cite>,
}

struct Line {
    /// As a reader sees it. A row has each value after its column's name.
    words: String,
    place: Place,
    aside: Option<Aside>,
    is_heading: bool,
    lead_in: Option<usize>,
    opens_block: bool,
    /// The lines that say what it is about.
    earlier: Vec<usize>,
    frame: Vec<usize>,
    /// Its headings, outermost first, and its table's caption.
    under: Arc<[String]>,
    marks: Vec<String>,
    references: Vec<usize>,
}

impl Ledger {
    /// `cited` is given each sentence's bytes, and whether it opens its block.
    pub fn of(draft: &Document, cited: impl Fn(&Range<usize>, bool) -> Cited) -> Self {
        let (sentences, text) = (draft.sentences(), draft.text());
        let (mut outline, mut under) = (Outline::default(), Arc::<[String]>::default());
        let (mut lines, mut lead_in) = (Vec::with_capacity(sentences.len()), None);
        let framed = sentences.iter().zip(frames::of(draft, &sentences));
        for (at, (Sentence { bytes, block }, frame)) in framed.enumerate() {
            let (own, kind) = (&text[bytes.clone()], draft.blocks()[*block].kind());
            let is_first = at == 0 || sentences[at - 1].block != *block;
            let is_heading = matches!(kind, Kind::Heading(_));
            let is_item = is_first && kind == Kind::Item || frames::is_typed_item(own);
            let TableHead { caption, columns } = draft.table_of(*block).unwrap_or_default();
            if is_first {
                outline.enter(draft, *block);
                let mut above = outline.headings();
                above.pop_if(|_| is_heading);
                above.extend(caption);
                under = if *under == above { under } else { above.into() };
            }
            let columns = columns.filter(|columns| columns != own);
            let words = clean(&columns.map_or(own.into(), |names| spelt_out(&names, own)));
            let Cited {
                is_entry,
                marks,
                references,
            } = cited(bytes, is_first);
            let is_wordless = !without_markers(&words).contains(char::is_alphanumeric);
            let written = draft.written().get(at);
            let characters = written.map_or(0..0, |own| own.characters.clone());
            lines.push(Line {
                aside: (is_entry.then_some(Aside::Reference))
                    .or(is_wordless.then_some(Aside::Label)),
                place: Place {
                    passage: written.map_or(own, |own| &own.words).to_owned(),
                    start: characters.start,
                    end: characters.end.max(characters.start),
                    locator: draft
                        .locate(bytes.start, outline.nearest())
                        .map(|own| own.at_row()),
                },
                marks: marks.into_iter().map(|at| clean(&text[at])).collect(),
                under: under.clone(),
                words,
                is_heading,
                lead_in: lead_in.filter(|_| is_item),
                opens_block: is_first,
                earlier: Vec::new(),
                frame,
                references,
            });
            let goes_on = is_item || kind == Kind::Item;
            lead_in = own
                .ends_with(':')
                .then_some(at)
                .or(lead_in.filter(|_| goes_on));
        }
        let mut ledger = Self {
            lines,
            is_of_concept: false,
        };
        ledger.find_numbering();
        ledger.find_header_rows(draft, &sentences);
        ledger.find_antecedents();
        ledger.hand_on_citations(draft, &sentences);
        ledger
    }

    pub fn sentences(&self) -> usize {
        self.lines.len()
    }

    /// The lines that a judge has to rule on.
    pub fn open_lines(&self) -> impl Iterator<Item = usize> {
        (0..self.lines.len()).filter(|&line| self.lines[line].aside.is_none())
    }

    pub fn words(&self, line: usize) -> &str {
        &self.lines[line].words
    }

    pub fn claim(&self, line: usize, question: Option<&str>) -> Claim {
        let (own, words) = (&self.lines[line], |at: usize| self.lines[at].words.clone());
        let mut next = line + 1..self.lines.len().min(line + 1 + EARLIER);
        let is_news = |at: &usize| !own.earlier.contains(at) && !self.lines[*at].is_heading;
        let frame = BTreeSet::from_iter(own.frame.iter().copied().filter(is_news));
        Claim {
            text: own.words.clone(),
            context: Some(Context {
                under: own.under.to_vec(),
                frame: frame.into_iter().map(words).collect(),
                lead_in: own.lead_in.map(words),
                before: own.earlier.iter().copied().map(words).collect(),
                after: next.find(|&at| self.lines[at].aside.is_none()).map(words),
                is_heading: own.is_heading,
                is_of_concept: self.is_of_concept,
                marks: own.marks.clone(),
            }),
            question: question.map(str::to_owned),
        }
    }

    /// The positions of the references that a line cites.
    pub fn references(&self, line: usize) -> &[usize] {
        &self.lines[line].references
    }

    /// `ruled` is in the order of the lines. An open line that it lacks is unchecked.
    pub fn close(&self, ruled: Vec<Ruled>) -> DocumentVerdicts {
        let (mut found, mut coverage) = (DocumentVerdicts::default(), Coverage::default());
        let mut ruled = ruled.into_iter().peekable();
        for (line, own) in self.lines.iter().enumerate() {
            let place = own.place.clone();
            let standing = match (own.aside, ruled.next_if(|next| next.line == line)) {
                (_, Some(Ruled { verdict, cites, .. })) => {
                    let standing = match () {
                        () if verdict.is_no_claim() => &mut coverage.no_claim,
                        () if verdict.is_unjudged() => &mut coverage.unchecked,
                        () => &mut coverage.checked,
                    };
                    let mut claim = DocumentClaim {
                        verdict,
                        place,
                        cites,
                        position: None,
                    };
                    claim.place_problems();
                    found.claims.push(claim);
                    standing
                }
                (Some(standing), None) => {
                    let (start, end, text) = (place.start, place.end, own.words.clone());
                    found.set_aside.push(SetAside {
                        start,
                        end,
                        standing,
                        text,
                    });
                    &mut coverage.set_aside
                }
                (None, None) => {
                    let claim = own.words.clone();
                    found.unchecked_claims.push(FoundClaim { claim, place });
                    &mut coverage.unchecked
                }
            };
            *standing += 1;
            coverage.sentences += 1;
        }
        found.coverage = Some(coverage);
        found.counts = found.claims.iter().map(|claim| &claim.verdict).collect();
        found.claims_not_checked = found.unchecked_claims.len();
        found
    }

    /// A sentence with a pronoun, or with no name, may be about something from far back: the last
    /// thing named, the last subject that was spelt out, or what its paragraph opened with.
    fn find_antecedents(&mut self) {
        let (mut recent, mut far) = (VecDeque::new(), [None; 3]);
        for (at, line) in self
            .lines
            .iter_mut()
            .enumerate()
            .filter(|own| own.1.aside.is_none())
        {
            let (has_pronoun, has_name) = (
                has_pronoun(&line.words),
                names::of(&line.words).any(|own| !own.is_first),
            );
            if line.is_heading {
                far = [None; 3];
            }
            let leant_on = far.iter().flatten().filter(|_| has_pronoun || !has_name);
            line.earlier = BTreeSet::from_iter(leant_on.chain(&recent).copied())
                .into_iter()
                .collect();
            for (last, is_it) in far
                .iter_mut()
                .zip([has_name, !has_pronoun, line.opens_block])
            {
                *last = is_it.then_some(at).or(*last);
            }
            recent.push_back(at);
            recent.drain(..recent.len().saturating_sub(EARLIER));
        }
    }

    /// A line such as `Source: [1]` cites for the paragraph, list or table before it, wherever
    /// that has no citation of its own.
    fn hand_on_citations(&mut self, draft: &Document, sentences: &[Sentence]) {
        let kind = |at: usize| draft.blocks()[sentences[at].block].kind();
        let mut cited_for: Vec<usize> = Vec::new();
        for at in 0..self.lines.len() {
            let own = &self.lines[at];
            let cites = own.opens_block && !own.references.is_empty();
            if cites
                && own.aside != Some(Aside::Reference)
                && labels::only_cites(&own.words, &own.marks)
            {
                let references = own.references.clone();
                for &line in &cited_for {
                    self.lines[line].references.extend(&references);
                    self.lines[line].references.dedup();
                }
                continue;
            }
            let is_listed = |last: usize| {
                matches!(kind(at), Kind::Item | Kind::Row(_)) && kind(last) == kind(at)
            };
            if own.opens_block && !at.checked_sub(1).is_some_and(is_listed) {
                cited_for.clear();
            }
            cited_for.extend((own.references.is_empty() && !own.is_heading).then_some(at));
        }
    }

    /// Numbering alone is a label. Before a heading's words, it is no figure of theirs.
    fn find_numbering(&mut self) {
        for at in 2..self.lines.len() {
            // As in "Steps: 1. Boil it. 2. Stir it."
            if self.lines[at - 2].words.ends_with(": 1.") && self.lines[at].words.starts_with("2.")
            {
                self.lines[at - 2].marks.push(": 1.".to_owned());
            }
        }
        let could_be_numbered = |own: &&mut Line| {
            own.is_heading || !own.words.contains(' ') && own.words.ends_with(['.', ')'])
        };
        let lines = Vec::from_iter(self.lines.iter_mut().filter(could_be_numbered));
        let texts = Vec::from_iter(lines.iter().map(|own| &*own.words));
        let numbers = labels::numbering(&texts).into_iter();
        let numbers = Vec::from_iter(numbers.map(|own| own.map(str::to_owned)));
        for (line, number) in lines.into_iter().zip(numbers) {
            // The judge reads a heading again above each of its sentences.
            if number.as_ref() == Some(&line.words) || line.is_heading && is_year(&line.words) {
                line.aside = line.aside.or(Some(Aside::Label));
            }
            line.marks.splice(..0, number);
        }
    }

    /// A header row is a label only when the judge reads all of it again in the rows.
    fn find_header_rows(&mut self, draft: &Document, sentences: &[Sentence]) {
        let (table, mut first) = (|own: &Sentence| draft.blocks()[own.block].table(), 0);
        for run in sentences.chunk_by(|one, next| table(one) == table(next)) {
            let words = |own: &Sentence| &draft.text()[own.bytes.clone()];
            let columns = draft.table_of(run[0].block).and_then(|own| own.columns);
            if let Some(columns) = columns.filter(|columns| columns == words(&run[0])) {
                let rows = run.iter().zip(&self.lines[first..]);
                let rows = rows.filter(|(row, line)| words(row) != columns && line.aside.is_none());
                if labels::only_names(&columns, &Vec::from_iter(rows.map(|own| words(own.0)))) {
                    let line = &mut self.lines[first];
                    line.aside = line.aside.or(Some(Aside::Label));
                }
            }
            first += run.len();
        }
    }
}
