//! A caveat as a result holds it.

use std::collections::HashMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::code::{CaveatCode, Gravity};

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Caveat {
    // Not an enum in the schema, so that a client accepts the codes of later versions.
    #[schemars(with = "String")]
    pub code: CaveatCode,
    pub message: String,
    /// The claim's position in a document run, from 0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub claim: Option<usize>,
}

impl Caveat {
    pub fn asks_for_review(&self) -> bool {
        self.code.gravity() == Gravity::Review
    }
}

/// Each distinct message once, with the claims that it is about. Those about the whole run lead.
pub(crate) fn lines<'a>(caveats: impl Iterator<Item = &'a Caveat>) -> Vec<String> {
    let mut groups: Vec<(&str, Vec<String>)> = Vec::new();
    let mut known = HashMap::new();
    for Caveat { message, claim, .. } in caveats {
        let group = *known.entry(message).or_insert_with(|| {
            groups.push((message, Vec::new()));
            groups.len() - 1
        });
        groups[group].1.extend(claim.map(|c| (c + 1).to_string()));
    }
    groups.sort_by_key(|(_, claims)| !claims.is_empty());
    let line = |(message, claims): (&str, Vec<String>)| match claims.as_slice() {
        [] => message.to_owned(),
        [only] => format!("Claim {only}: {message}"),
        _ => format!("Claims {}: {message}", claims.join(", ")),
    };
    groups.into_iter().map(line).collect()
}
