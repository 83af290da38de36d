//! What a finding is called, and what its id is a digest of.

use std::collections::{BTreeSet, HashMap};

use serde_json::{Value, json};

use tribunal_text::wording::among;

use super::{Flaw, Placed};
use crate::evidence::search::ReferenceStatus;
use crate::result::{ClaimVerdict, Decision};

/// One of these among a sentence's first words may stand for something in the sentence before.
const POINTING: &str =
    "it its they their he his she her this these that those such both there then former latter";
const OPENING_WORDS: usize = 4;
const LONGEST_CHAIN: usize = 4;

/// For each claim, its words and what else decides their meaning: its heading, what it points back
/// to, and which it is of any copies. A decision must not move to the same words about another thing.
pub(super) fn contexts(claims: &[Placed<'_>]) -> Vec<String> {
    let mut copies = HashMap::<&str, (usize, usize)>::new();
    for own in claims {
        copies.entry(&own.verdict.claim).or_default().1 += 1;
    }
    let points_back = |own: &Placed| {
        let words = own
            .verdict
            .claim
            .split(|c: char| !c.is_alphanumeric())
            .filter(|own| !own.is_empty());
        words
            .take(OPENING_WORDS)
            .any(|word| among(POINTING, &word.to_lowercase()))
    };
    let context = |(at, own): (usize, &Placed)| {
        let chain = claims[..=at]
            .iter()
            .rev()
            .take(LONGEST_CHAIN)
            .take_while(|own| points_back(own))
            .count();
        let sentences = Vec::from_iter(
            claims[at.saturating_sub(chain)..=at]
                .iter()
                .map(|own| &own.verdict.claim),
        );
        let section = own
            .place
            .and_then(|own| own.locator.as_ref()?.section.as_ref());
        let copy = copies.get_mut(&*own.verdict.claim).map(|own| {
            own.0 += 1;
            *own
        });
        json!([sentences, section, copy]).to_string()
    };
    claims.iter().enumerate().map(context).collect()
}

impl<'a> Flaw<'a> {
    /// The name of what it is, as results spell it, such as `contradicted` or `link_dead`.
    pub fn rule(self) -> String {
        let name = match self {
            Self::Problem(own) => json!(own.kind),
            Self::Verdict(own) => json!(own.verdict),
            Self::Caveat(own) => json!(own.code),
            Self::Identifier(own) => json!(own.status),
            Self::Reference(_, own) => json!(own.status),
            Self::Seat(own) => json!(own.kind),
            Self::Advice(advice, _) => json!(advice),
            Self::NothingConfirmed => json!("nothing_checked"),
            Self::Incomplete
            | Self::Unread(_)
            | Self::NoVerdict(_)
            | Self::CitationUnread(_)
            | Self::NotTakenUp(_)
            | Self::Unlisted(_) => json!(ReferenceStatus::NotChecked),
        };
        name.as_str().unwrap_or_default().to_owned()
    }

    /// What tells it from the other findings of its sentence.
    pub(super) fn words(self) -> &'a str {
        match self {
            Self::Problem(own) => &own.words,
            Self::Caveat(own) => &own.message,
            Self::Identifier(own) => &own.reference,
            Self::CitationUnread(own) => &own.reference,
            Self::NotTakenUp(own) => &own.claim,
            Self::Reference(_, own) => &own.text,
            Self::Seat(own) => &own.text,
            _ => "",
        }
    }

    /// All that a person weighs in deciding on it. Where a quotation stands is no part of that.
    pub(super) fn grounds(self, claim: Option<&ClaimVerdict>) -> Value {
        let cited = claim.iter().flat_map(|own| &own.evidence);
        let mut quoted = BTreeSet::from_iter(cited.map(|own| (&own.quote, &own.columns)));
        let own = match self {
            Self::Problem(own) => {
                quoted.extend(own.evidence.iter().map(|own| (&own.quote, &own.columns)));
                json!([own.working, own.correction])
            }
            Self::Verdict(own) => json!(own.reason),
            Self::Seat(own) => json!(own.seat),
            Self::Reference(_, own) => json!([own.differences, own.corrected]),
            _ => Value::Null,
        };
        json!([self.rule(), self.words(), own, quoted])
    }

    /// The id and the decision that the result holds for it.
    pub(super) fn kept(self) -> (Option<&'a String>, Option<&'a Decision>) {
        let (id, decision) = match self {
            Self::Problem(own) => (&own.id, &own.decision),
            Self::Verdict(own) => (&own.finding_id, &own.decision),
            Self::Caveat(own) => (&own.id, &own.decision),
            Self::Seat(own) => (&own.finding_id, &own.decision),
            Self::Reference(_, own) => (&own.finding_id, &own.decision),
            _ => return (None, None),
        };
        (id.as_ref(), decision.as_ref())
    }
}
