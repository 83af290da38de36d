//! A caveat as a result holds it.

use std::collections::HashMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::code::{CaveatCode, Gravity};
use crate::result::decision::Decision;

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Caveat {
    /// For one that asks for review: as a problem's `id`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    // Not an enum in the schema, so that a client accepts the codes of later versions.
    #[schemars(with = "String")]
    pub code: CaveatCode,
    pub message: String,
    /// The claim's position in a document run, from 0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub claim: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub decision: Option<Decision>,
}

impl Caveat {
    pub fn asks_for_review(&self) -> bool {
        self.code.gravity() == Gravity::Review
    }
}

/// Each distinct message once, with the claims that it is about. Those about the whole run lead.
pub(crate) fn lines<'a>(caveats: impl Iterator<Item = &'a Caveat>) -> Vec<String> {
    let mut groups: Vec<(&str, Vec<usize>)> = Vec::new();
    let mut known = HashMap::new();
    for Caveat { message, claim, .. } in caveats {
        let group = *known.entry(message).or_insert_with(|| {
            groups.push((message, Vec::new()));
            groups.len() - 1
        });
        groups[group].1.extend(claim);
    }
    groups.sort_by_key(|(_, claims)| !claims.is_empty());
    let line = |(message, claims): (&str, Vec<usize>)| match &claim_numbers(claims)[..] {
        [] => message.to_owned(),
        [only] if !only.contains('-') => format!("Claim {only}: {message}"),
        numbers => format!("Claims {}: {message}", numbers.join(", ")),
    };
    groups.into_iter().map(line).collect()
}

/// Counted from 1, with a run of three or more as a range, such as `4-400`.
pub fn claim_numbers(mut positions: Vec<usize>) -> Vec<String> {
    positions.sort_unstable();
    positions.dedup();
    let number = |position: &usize| position.saturating_add(1).to_string();
    let run = |run: &[usize]| match run {
        [first, _, .., last] => vec![format!("{}-{}", number(first), number(last))],
        few => few.iter().map(number).collect(),
    };
    positions
        .chunk_by(|a, b| b - a == 1)
        .flat_map(run)
        .collect()
}
