//! Cuts a document into numbered chunks, and finds a claim's sentences among them.

use std::ops::Range;
use std::sync::Arc;

use tribunal_core::claim::Context;
use tribunal_core::evidence::citation::{positions, sentence_id, without_invented_links};
use tribunal_core::evidence::retrieval::sentence_cost;
use tribunal_core::evidence::{Origin, Passage};
use tribunal_core::reply::RawClaim;
use tribunal_core::result::Place;
use tribunal_references::{Bibliography, Citing};
use tribunal_text::document::{Document, Kind, Locator, Outline, TableHead, Written, spelt_out};
use tribunal_text::sentences;

use super::statements::{is_refusal, states_something};

/// Sentences before a chunk or a claim that are shown with it, for what its pronouns refer to.
const EARLIER_SENTENCES: usize = 2;

/// A claim, and the positions of its sentences in the document.
pub(super) type Drawn = (String, Vec<usize>);

pub(super) struct Chunk<'a> {
    /// The document's first sentence, which is often its title, and what this chunk stands under.
    pub earlier: String,
    pub part: Passage,
    /// Every sentence of the document.
    spans: Arc<[Span<'a>]>,
    /// Those of this chunk.
    own: Range<usize>,
}

struct Span<'a> {
    /// As a reader sees it. A row has each value after its column's name.
    words: String,
    written: &'a Written,
    locator: Option<Locator>,
    /// A heading, a caption, or the row that names a table's columns.
    is_label: bool,
    /// Its table's caption, or else its heading.
    under: Option<Arc<str>>,
    citing: Citing,
}

impl<'a> Chunk<'a> {
    /// Every sentence of the draft, apart from its references. It is for cutting, and not for showing.
    pub fn whole(draft: &'a Document, bibliography: &Bibliography) -> Self {
        let spans: Arc<[Span<'_>]> = spans(draft, bibliography).into();
        Self {
            earlier: String::new(),
            part: part(Vec::new()),
            own: 0..spans.len(),
            spans,
        }
    }

    /// Each sentence that `is_wanted` is in exactly one of these.
    pub fn cut(&self, chunk_tokens: usize, is_wanted: impl Fn(usize) -> bool) -> Vec<Self> {
        let (spans, mut chunks, mut from) = (&self.spans, Vec::new(), 0);
        while let Some(start) = (from..spans.len()).find(|&at| is_wanted(at)) {
            let mut used = 0;
            let fitting = (start..spans.len()).take_while(|&at| {
                used += sentence_cost(&spans[at].words);
                used <= chunk_tokens && is_wanted(at)
            });
            let own = start..start + fitting.count().max(1);
            let opening = spans[..start.saturating_sub(EARLIER_SENTENCES).min(1)]
                .iter()
                .map(|span| &*span.words);
            let mut earlier: Vec<&str> = opening.chain(leading_to(spans, start)).collect();
            earlier.dedup();
            from = own.end;
            chunks.push(Self {
                earlier: earlier.join("\n"),
                part: part(
                    spans[own.clone()]
                        .iter()
                        .map(|span| span.words.clone())
                        .collect(),
                ),
                spans: spans.clone(),
                own,
            });
        }
        chunks
    }

    /// Of its sentences in the document.
    pub fn positions(&self) -> Range<usize> {
        self.own.clone()
    }

    /// The claims that `raws` make, each with its sentences.
    pub fn drawn(&self, raws: &[RawClaim]) -> Vec<Drawn> {
        let claim =
            |raw: &RawClaim| without_invented_links(&raw.claim, std::slice::from_ref(&self.part));
        raws.iter()
            .map(|raw| (claim(raw), self.sentences_of(raw)))
            .collect()
    }

    /// The positions in the document of the sentences that make the claim, in order. Empty when it
    /// names none of this chunk.
    pub fn sentences_of(&self, raw: &RawClaim) -> Vec<usize> {
        let named = raw.sentences.iter().filter_map(|id| match positions(id)? {
            (0, sentence) => self.own.clone().nth(sentence),
            _ => None,
        });
        let mut named: Vec<usize> = named.collect();
        named.sort_unstable();
        named.dedup();
        // A small model often copies one sentence and names the next.
        let holds_claim = |sentences: &[usize]| self.words(sentences).contains(&raw.claim);
        if !named.is_empty()
            && !holds_claim(&named)
            && let Some(copied) = self.own.clone().find(|&sentence| holds_claim(&[sentence]))
        {
            return vec![copied];
        }
        named
    }

    /// Its sentences that state something, as claims in their own words.
    pub fn statements(&self) -> Vec<RawClaim> {
        let spans = self.spans[self.own.clone()].iter().enumerate();
        let stating = spans.filter(|(_, span)| !span.is_label && states_something(&span.words));
        let claim = |(position, span): (usize, &Span)| RawClaim {
            claim: span.words.clone(),
            sentences: vec![sentence_id(0, position)],
        };
        stating.map(claim).collect()
    }

    /// All of it as one claim, unless it only declines to answer.
    pub fn as_answer(&self) -> Option<Drawn> {
        let sentences = Vec::from_iter(self.own.clone());
        let claim = self.words(&sentences);
        (!is_refusal(&claim)).then_some((claim, sentences))
    }

    /// From the first of `sentences` to the last. Without any, it is empty, at this chunk's start.
    pub fn place(&self, sentences: &[usize]) -> Place {
        let Some((&first, &last)) = sentences.first().zip(sentences.last()) else {
            let (start, _) = self.characters();
            return Place {
                passage: String::new(),
                start,
                end: start,
                locator: None,
            };
        };
        let (opening, rest) = (&self.spans[first], &self.spans[first + 1..=last]);
        let later = rest
            .iter()
            .flat_map(|span| [&*span.written.lead, &span.written.words]);
        let (start, end) = (
            opening.written.characters.start,
            self.spans[last].written.characters.end,
        );
        Place {
            passage: [&*opening.written.words].into_iter().chain(later).collect(),
            start,
            end: end.max(start),
            locator: opening.locator.clone(),
        }
    }

    pub fn context(&self, sentences: &[usize]) -> Context {
        let (Some(&first), Some(&last)) = (sentences.first(), sentences.last()) else {
            return Context::default();
        };
        let after = last + 1..self.spans.len().min(last + 2);
        Context {
            before: leading_to(&self.spans, first).join(" "),
            own: self.words(sentences),
            after: self.words(&Vec::from_iter(after)),
        }
    }

    /// What `sentences` cite.
    pub fn citing(&self, sentences: &[usize]) -> Citing {
        let mut all = Citing {
            references: Vec::new(),
            stand_together: true,
        };
        for own in sentences.iter().map(|&at| &self.spans[at].citing) {
            all.stand_together &=
                own.stand_together && (own.references.is_empty() || all.references.is_empty());
            for reference in &own.references {
                if !all.references.contains(reference) {
                    all.references.push(*reference);
                }
            }
        }
        all
    }

    pub fn characters(&self) -> (usize, usize) {
        let own = &self.spans[self.own.clone()];
        let start = own.first().map_or(0, |span| span.written.characters.start);
        (
            start,
            own.last()
                .map_or(0, |span| span.written.characters.end)
                .max(start),
        )
    }

    pub fn follows(&self, end: usize) -> bool {
        let previous = self.spans[..self.own.start].last();
        previous.is_some_and(|span| span.written.characters.end == end)
    }

    pub fn words(&self, sentences: &[usize]) -> String {
        let each = sentences.iter().map(|&at| &*self.spans[at].words);
        each.collect::<Vec<_>>().join(" ")
    }
}

/// The sentences just before one, after what it stands under if that is not among them.
fn leading_to<'a>(spans: &'a [Span<'_>], position: usize) -> Vec<&'a str> {
    let recent = spans[position.saturating_sub(EARLIER_SENTENCES)..=position].iter();
    let mut recent: Vec<&str> = recent.map(|span| &*span.words).collect();
    let under = spans[position]
        .under
        .as_deref()
        .filter(|under| !recent.contains(under));
    recent.pop();
    under.into_iter().chain(recent).collect()
}

fn spans<'a>(draft: &'a Document, bibliography: &Bibliography) -> Vec<Span<'a>> {
    let (mut outline, mut spans) = (Outline::default(), Vec::new());
    for (sentence, written) in draft.sentences().into_iter().zip(draft.written()) {
        outline.enter(draft, sentence.block);
        if bibliography.is_entry(&sentence.bytes) {
            continue;
        }
        let is_first = draft.blocks()[sentence.block].bytes().start == sentence.bytes.start;
        let own = &draft.text()[sentence.bytes.clone()];
        let TableHead { caption, columns } = draft.table_of(sentence.block).unwrap_or_default();
        let kind = draft.blocks()[sentence.block].kind();
        let is_label =
            matches!(kind, Kind::Heading(_) | Kind::Caption) || columns.as_deref() == Some(own);
        let row = columns
            .filter(|columns| columns != own)
            .map(|columns| spelt_out(&columns, own));
        spans.push(Span {
            words: sentences::clean(row.as_deref().unwrap_or(own)),
            written,
            is_label,
            citing: bibliography.cited_by(draft.text(), &sentence.bytes, is_first),
            locator: draft.locate(sentence.bytes.start, outline.nearest()),
            under: caption.as_deref().or(outline.nearest()).map(Arc::from),
        });
    }
    spans
}

fn part(sentences: Vec<String>) -> Passage {
    let origin = Origin {
        title: "The document".to_owned(),
        url: None,
        published: None,
        retrieved_at: String::new(),
        retracted: false,
    };
    Passage::new(0, origin, sentences)
}
