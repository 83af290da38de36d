//! Ties out all of a claim's figures, and tells whether that leaves anything of it to judge.

use std::ops::Range;

use tribunal_text::words::denies;

use crate::beside::{self, Link};
use crate::cited::Citations;
use crate::claim::Claim;
use crate::formula::Proposal;
use crate::lexicon::{self, Class};
use crate::rivals::rivals;
use crate::sentence::{Mention, Sentence, Token, tokens};
use crate::sources::{Excerpt, Sources, Spot};
use crate::trend::{says_a_way, trends};

use crate::search::{Outcome, Search};
use crate::tie::{Status, Tie, TieOut};

/// `cited` are the sentences that a judge rests on. Without any, only what the claim names is used.
pub fn tie_out(
    claim: &Claim,
    excerpts: &[Excerpt],
    cited: &[Spot],
    proposals: &[Proposal],
) -> TieOut {
    let (sentence, sources) = (claim.read(), Sources::new(excerpts));
    let citations = Citations {
        sources: &sources,
        all: sources
            .all
            .iter()
            .filter(|own| own.is_in(cited))
            .copied()
            .collect(),
        mentions: &sentence.mentions,
        said: sentence.content(),
    };
    let search = Search {
        claim,
        citations,
        cited,
        proposals,
    };
    let mut found = Vec::from_iter(sentence.mentions.iter().map(|own| search.tie(own)));
    // A change may follow from the claim's own two levels, once those are borne out.
    for (at, mention) in sentence.mentions.iter().enumerate() {
        let link = |(other, outcome): (&Mention, &Outcome<'_>)| {
            (other.chain == mention.chain && outcome.tie.status == Status::Stated)
                .then_some(other.subject.role)
        };
        let chain = Vec::from_iter(sentence.mentions.iter().zip(&found).filter_map(|own| {
            Some(Link {
                role: link(own)?,
                held: *own.1.grounds.first()?,
                chain: mention.chain,
            })
        }));
        if found[at].tie.status == Status::Untied
            && let Some(own) = beside::change(mention, &chain).and_then(|own| own.compare(mention))
        {
            found[at] = search.outcome(mention, &own, false);
        }
    }
    for (mention, own) in sentence
        .mentions
        .iter()
        .zip(&mut found)
        .filter(|own| own.1.tie.status.holds())
    {
        own.tie.rivals = rivals(mention, &own.grounds, &sources);
    }
    let mut all = Vec::from_iter(found.into_iter().map(|own| (own.tie, own.is_plain)));
    if !denies(claim.text) && claim.question.is_none() {
        all.extend(trends(claim, &sentence, &sources));
    }
    all.sort_by_key(|own| own.0.words.start);
    let is_proof = !all.is_empty()
        && all
            .iter()
            .all(|(tie, is_plain)| tie.status.holds() && *is_plain);
    let ties = Vec::from_iter(all.into_iter().map(|own| own.0));
    let mut found = TieOut {
        is_proof: is_proof && says_no_more(claim, &sentence, &ties),
        proved: None,
        ties,
    };
    if let Some(end) = sentence
        .rest_start
        .filter(|_| is_proof && !found.is_proof && cited.is_empty() && sentence.is_unqualified)
    {
        let mut figures = claim.figures.clone();
        figures.quantities.retain(|own| own.bytes.end <= end);
        figures.placings.retain(|own| own.bytes.end <= end);
        let opening = Claim {
            text: claim.text[..end].trim_end(),
            figures: &figures,
            ..*claim
        };
        found.proved = tie_out(&opening, excerpts, &[], &[])
            .is_proof
            .then_some(0..opening.text.len());
    }
    found
}

/// Whether every word and date outside the figures' clauses, and every direction, was checked too.
fn says_no_more(claim: &Claim, sentence: &Sentence, ties: &[Tie]) -> bool {
    let is_checked = |bytes: &Range<usize>| {
        let is_its_way = |own: &Mention| {
            let said = own.subject.way.as_ref().and_then(|own| own.1.as_ref());
            (own.subject.is_answer || !own.subject.role.is_level()) && said == Some(bytes)
        };
        ties.iter().any(|own| own.words == *bytes) || sentence.mentions.iter().any(is_its_way)
    };
    let tokens = tokens(claim.text, claim.figures);
    let is_way = |own: &Token| {
        lexicon::movement(own.word())
            .or(lexicon::comparison(own.word()))
            .is_some()
    };
    let mut ways = tokens
        .iter()
        .enumerate()
        .filter(|(at, own)| is_way(own) && says_a_way(&tokens, *at));
    let is_used = |period| {
        sentence.mentions.iter().any(|own| {
            own.subject
                .periods
                .iter()
                .chain(&own.subject.base)
                .any(|used| !used.conflicts(period))
        })
    };
    let is_one_clause = !tokens
        .iter()
        .rev()
        .skip(1)
        .any(|own| own.is("; but while whereas ."));
    ways.all(|own| is_checked(&own.1.bytes))
        && match sentence.mentions.is_empty() {
            true => is_one_clause,
            false => {
                sentence.rest.iter().all(|own| own.class == Class::Light)
                    && tokens.iter().filter_map(|own| own.period()).all(is_used)
            }
        }
}
