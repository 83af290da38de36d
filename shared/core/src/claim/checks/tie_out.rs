//! Puts a claim and its passages to the tie-out.

use tribunal_figures::{Excerpt, Proposal, Spot, Tie, TieOut};

use super::asserted;
use crate::claim::Claim;
use crate::evidence::citation::Cited;
use crate::evidence::{Origin, Passage};
use crate::reply::RawFigure;

/// What the tie-out found, with the passages that its spots count.
pub struct Tied<'a> {
    pub found: TieOut,
    passages: Vec<&'a Passage>,
}

/// By the claim's own words, before any judge has cited anything.
pub fn tie_out<'a>(claim: &Claim, passages: &'a [Passage]) -> Tied<'a> {
    Tied::new(claim, passages, &[], &[])
}

/// As if a judge had cited all of `sentences`. Each spot's `sentence` is a position among them.
pub fn tie_to_sentences(text: &str, sentences: &[&str]) -> Vec<Tie> {
    let origin = Origin {
        title: String::new(),
        url: None,
        published: None,
        retrieved_at: String::new(),
        retracted: false,
    };
    let passages = [Passage::new(
        0,
        origin,
        sentences.iter().map(|&own| own.to_owned()).collect(),
    )];
    let cited = Vec::from_iter((0..sentences.len()).map(|position| Cited {
        passage: &passages[0],
        position,
        cell: None,
    }));
    Tied::new(&Claim::new(text), &passages, &cited, &[])
        .found
        .ties
}

impl<'a> Tied<'a> {
    pub(crate) fn new(
        claim: &Claim,
        passages: &'a [Passage],
        cited: &[Cited],
        proposed: &[(&RawFigure, Vec<Cited>)],
    ) -> Self {
        let (text, figures) = asserted::figures(claim);
        let (under, before) = (claim.context.as_ref())
            .map_or((&[][..], &[][..]), |own| (&own.under[..], &own.before[..]));
        let asked = tribunal_figures::Claim {
            text: &text,
            figures: &figures,
            question: claim.question.as_deref().filter(|_| claim.is_bare_answer()),
            under,
            before,
        };
        // Reading the figures of long sources takes a while.
        let is_due = asked.has_something_to_tie();
        let passages = in_order(
            passages
                .iter()
                .filter(|own| is_due && !own.origin.retracted),
        );
        let spots = |cited: &[Cited]| {
            let spot = |own: &Cited| {
                Some(Spot {
                    excerpt: (passages.iter()).position(|one| one.number == own.passage.number)?,
                    sentence: own.position,
                    cell: None,
                })
            };
            Vec::from_iter(cited.iter().filter_map(spot))
        };
        let proposals = Vec::from_iter(proposed.iter().map(|(own, cited)| Proposal {
            words: own.words.clone(),
            formula: own.formula.clone(),
            sentences: spots(cited),
        }));
        Self {
            found: tribunal_figures::tie_out(
                &asked,
                &excerpts(&passages),
                &spots(cited),
                &proposals,
            ),
            passages,
        }
    }

    pub(crate) fn cite(&self, spots: &[Spot]) -> Vec<Cited<'a>> {
        let cited = |spot: &Spot| Cited {
            passage: self.passages[spot.excerpt],
            position: spot.sentence,
            cell: spot.cell,
        };
        spots.iter().map(cited).collect()
    }

    /// The ids of the sentences that bear out the figures that hold.
    pub fn grounds(&self) -> Vec<String> {
        let held = self.found.ties.iter().filter(|own| own.status.holds());
        let cited = held.flat_map(|own| self.cite(&own.evidence));
        cited.map(Cited::id).collect()
    }
}

/// Each document's together, and as it has them.
fn in_order<'a>(passages: impl Iterator<Item = &'a Passage>) -> Vec<&'a Passage> {
    let mut all = Vec::from_iter(passages);
    all.sort_by_key(
        |Passage {
             origin, setting, ..
         }| {
            (
                !setting.supplied,
                setting.document,
                &origin.url,
                &origin.title,
                setting.before,
            )
        },
    );
    all
}

pub(crate) fn excerpts<'a>(passages: &[&'a Passage]) -> Vec<Excerpt<'a>> {
    let (mut all, mut document) = (Vec::new(), 0);
    for (at, own) in passages.iter().enumerate() {
        let last = at.checked_sub(1).map(|at| passages[at]);
        document += usize::from(last.is_some_and(|last| !last.shares_document_with(own)));
        all.push(Excerpt {
            facts: own.facts(),
            sentences: &own.sentences,
            head: own.setting.table.as_ref(),
            title: &own.origin.title,
            document,
            is_supplied: own.setting.supplied,
            follows: own.setting.before == 0 || last.is_some_and(|last| own.follows(last)),
            is_last: own.setting.after == 0,
        });
    }
    all
}
