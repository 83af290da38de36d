//! Ties out all of a claim's figures, and tells whether that leaves anything of it to judge.

use std::collections::BTreeSet;
use std::ops::Range;

use tribunal_text::words::denies;

use crate::beside::{self, Link};
use crate::cited::Citations;
use crate::claim::Claim;
use crate::formula::Proposal;
use crate::lexicon::{self, Class};
use crate::numbering::{self, is_part_of_a_name};
use crate::rivals::rivals;
use crate::sentence::{Mention, Sentence, Token, tokens};
use crate::sources::{Excerpt, Sources, Spot};
use crate::trend::{says_a_way, trends};

use crate::search::{Outcome, Search};
use crate::tie::{Status, Tie, TieOut};

/// `cited` are the sentences that a judge rests on. Without any, only what the claim names is used.
pub fn tie_out<'a>(
    claim: &Claim,
    excerpts: &'a [Excerpt<'a>],
    cited: &[Spot],
    proposals: &[Proposal],
) -> TieOut {
    let mut figures = claim.figures.clone();
    let names = Vec::from_iter(
        figures
            .quantities
            .extract_if(.., |own| is_part_of_a_name(claim.text, own)),
    );
    let claim = &Claim {
        figures: &figures,
        ..*claim
    };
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
    // "Over the past two years" holds when the figures beside it were worked out over those.
    let periods = BTreeSet::from_iter(
        found
            .iter()
            .flat_map(|own| &own.grounds)
            .map(|own| own.fact.period),
    );
    let years = periods
        .first()
        .zip(periods.last())
        .and_then(|(first, last)| last.year?.checked_sub(first.year?));
    let spots = Vec::from_iter(
        found
            .iter()
            .filter(|own| own.tie.status == Status::Derived)
            .flat_map(|own| own.tie.evidence.clone()),
    );
    for (mention, own) in sentence
        .mentions
        .iter()
        .zip(&mut found)
        .filter(|own| own.1.tie.status == Status::Untied && !spots.is_empty())
    {
        let number = u32::try_from(mention.quantity.amount.value()).ok();
        let counts =
            mention.quantity.is_of_time() || mention.quantity.noun.as_deref() == Some("quarter");
        if counts
            && (number == years && number == mention.subject.years
                || number == u32::try_from(periods.len()).ok() && periods.len() > 2)
        {
            own.tie = Tie {
                evidence: spots.clone(),
                ..Tie::new(own.tie.words.clone(), Status::Stated)
            };
            own.is_plain = !mention.subject.words.iter().any(|own| own.is_content());
        }
    }
    let ground = |own: &Outcome<'a>| {
        own.grounds
            .first()
            .copied()
            .filter(|_| own.tie.status == Status::Stated)
    };
    let grounded = Vec::from_iter(sentence.mentions.iter().zip(found.iter().map(ground)));
    let mut all = Vec::from_iter(found.into_iter().map(|own| (own.tie, own.is_plain)));
    if !denies(claim.text) && claim.question.is_none() {
        all.extend(trends(claim, &sentence, &grounded, &sources));
    }
    let grounds = Vec::from_iter(
        all.iter()
            .flat_map(|own| &own.0.evidence)
            .chain(cited)
            .copied(),
    );
    // A name alone proves nothing.
    let has_figures = !all.is_empty();
    all.extend(names.iter().map(|own| {
        (
            numbering::tie(claim.text, own, &grounds, &sources),
            has_figures,
        )
    }));
    all.sort_by_key(|own| own.0.words.start);
    let asks_for_an_extreme = claim.question.is_some()
        && sentence
            .mentions
            .iter()
            .flat_map(|own| &own.subject.words)
            .any(|own| own.is_extreme);
    let is_proof = !asks_for_an_extreme
        && !all.is_empty()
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
            .or(lexicon::extreme(own.word()))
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
