//! The view of a claim's verdict.

use tribunal_core::result::ClaimVerdict;

use super::Indexed;
use super::model::{Block, Content, Head};
use super::{caveats, changes, grounds, words};

pub(super) fn claim(result: &Indexed, claim: &ClaimVerdict) -> (Head, Vec<Block>) {
    let head = Head {
        figures: figures(claim),
        subject: Some(claim.claim.clone()),
        summary: Some(summary(result, claim, None)),
        ..Head::new("Claim", words::standing_of(claim))
    };
    let (problems, quotes) = grounds::of(result, claim);
    let evidence = match problems.iter().all(|problem| problem.quotes.is_empty()) {
        true => "Evidence",
        false => "Other evidence",
    };
    let checks = caveats::other_checks(result, None);
    let blocks = [
        Block::section("Problems", None, Content::Problems(problems)),
        Block::section("Figures", None, Content::Remarks(grounds::workings(claim))),
        Block::section(evidence, None, Content::Quotes(quotes)),
        Block::section("Reference checks", None, Content::Remarks(checks)),
        changes::fixed(result),
    ];
    (head, blocks.into_iter().flatten().collect())
}

/// Without a verdict the summary only repeats the failure, which already leads the report.
pub(super) fn summary(result: &Indexed, claim: &ClaimVerdict, scope: Option<usize>) -> String {
    match caveats::lead_explains(result, scope) {
        true => "No verdict was reached. That says nothing about whether the claim is true.".into(),
        false => claim.summary.clone(),
    }
}

pub(super) fn figures(claim: &ClaimVerdict) -> Vec<String> {
    let reason = words::reason(claim).map(str::to_owned);
    let confidence = claim.confidence.map(words::percent);
    let confidence = confidence.map(|share| format!("judge's confidence {share}"));
    reason.into_iter().chain(confidence).collect()
}
