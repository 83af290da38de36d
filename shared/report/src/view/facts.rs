//! The check of a review's description.

use tribunal_core::result::DocumentVerdicts;
use tribunal_core::review::Standing;

use super::label::{Label, Tone};
use super::model::{Block, Content, Item};
use super::{Indexed, document, words};

pub(super) fn tallies(facts: Option<&DocumentVerdicts>) -> Vec<Label> {
    let Some(facts) = facts else {
        return vec![Label::plain("Facts taken at the description's word")];
    };
    let count = |wanted| {
        facts
            .claims
            .iter()
            .filter(|own| Standing::of(&own.verdict) == wanted)
            .count()
    };
    let all = [
        (count(Standing::Contradicted), Tone::Bad, "contradicted"),
        (count(Standing::Unconfirmed), Tone::Mixed, "unconfirmed"),
        (facts.claims_not_checked, Tone::Missing, "not checked"),
        (count(Standing::Confirmed), Tone::Good, "confirmed"),
    ];
    let label = |(count, tone, word)| Label::new(tone, format!("Facts {word}: {count}"));
    all.into_iter().filter(|own| own.0 > 0).map(label).collect()
}

/// What goes before the seats' findings, and what goes after them.
pub(super) fn blocks(
    result: &Indexed,
    facts: Option<&DocumentVerdicts>,
) -> (Vec<Block>, Vec<Block>) {
    let Some(facts) = facts else {
        return Default::default();
    };
    let section = |title, wanted, note| {
        let all = facts.claims.iter().enumerate();
        let chosen = all.filter(|own| Standing::of(&own.1.verdict) == wanted);
        let cards = chosen.map(|(at, own)| {
            document::claim(result, facts, own.position.unwrap_or(at), own, false)
        });
        Block::section(title, note, Content::Claims(cards.collect()))
    };
    let unchecked = facts
        .unchecked_claims
        .iter()
        .map(|own| Item::new(&own.claim));
    let coverage = facts
        .coverage
        .map(|own| format!("In the description: {}", words::coverage(own)));
    let before = [section(
        "Facts that are contradicted",
        Standing::Contradicted,
        None,
    )];
    let after = [
        section("Facts that no source confirms", Standing::Unconfirmed, None),
        Block::section(
            "Statements that were not checked",
            None,
            Content::Items(unchecked.collect()),
        ),
        Block::section(
            "The check of the facts",
            coverage,
            Content::Items(Vec::new()),
        ),
        section("Facts that are confirmed", Standing::Confirmed, None).map(Block::folded),
        section(
            "Proposals, and other sentences with no claim",
            Standing::NoClaim,
            None,
        )
        .map(Block::folded),
    ];
    (
        before.into_iter().flatten().collect(),
        after.into_iter().flatten().collect(),
    )
}
