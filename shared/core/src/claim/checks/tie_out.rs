//! Puts a claim and its passages to the tie-out.

use tribunal_figures::{Excerpt, Proposal, Spot, TieOut};

use super::asserted;
use crate::claim::Claim;
use crate::evidence::Passage;
use crate::evidence::citation::{Cited, Quoter};
use crate::reply::RawFigure;

/// What the tie-out found, with the passages that its spots count.
pub struct Tied<'a> {
    pub found: TieOut,
    passages: Vec<&'a Passage>,
}

/// What the gate would find, were the sentences with these `ids` cited.
pub fn tie_out<'a>(claim: &Claim, passages: &'a [Passage], ids: &[String]) -> Tied<'a> {
    let cited = Quoter::new(passages, &claim.text).cite(ids);
    Tied::new(claim, passages, &cited, &[])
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

    pub fn ids(&self, spots: &[Spot]) -> Vec<String> {
        self.cite(spots).into_iter().map(Cited::id).collect()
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
