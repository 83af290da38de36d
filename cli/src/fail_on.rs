//! What `--fail-on` and `--strict` turn into exit code 3.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde::{Deserialize, Serialize};
use serde_json::json;
use tribunal_core::caveat::CaveatCode;
use tribunal_core::result::{Body, ClaimVerdict, ProblemKind, Recommendation, RunResult, Verdict};
use tribunal_core::search::ReferenceStatus;

/// Each is spelt as results spell it.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Unwanted {
    Verdict(Verdict),
    Problem(ProblemKind),
    Reference(ReferenceStatus),
    /// This one, or a worse one.
    Recommendation(Recommendation),
    Caveat(CaveatCode),
}

pub fn of_verify() -> impl TypedValueParser<Value = Unwanted> {
    use Verdict::{False, Inconclusive, PartiallyTrue, True};
    let verdicts = [True, False, PartiallyTrue, Inconclusive].map(Unwanted::Verdict);
    let statuses = ReferenceStatus::WORST_FIRST.map(Unwanted::Reference);
    parser(
        [
            &verdicts[..],
            &ProblemKind::ALL.map(Unwanted::Problem),
            &statuses,
        ]
        .concat(),
    )
}

pub fn of_references() -> impl TypedValueParser<Value = Unwanted> {
    parser(ReferenceStatus::WORST_FIRST.map(Unwanted::Reference).into())
}

pub fn of_review() -> impl TypedValueParser<Value = Unwanted> {
    use Recommendation::{ProceedWithCaution, Reject, Revise};
    parser(
        [Reject, Revise, ProceedWithCaution]
            .map(Unwanted::Recommendation)
            .into(),
    )
}

/// Why `result` does not pass, if it does not.
pub fn objection(result: &RunResult, unwanted: &[Unwanted], is_strict: bool) -> Option<String> {
    let found = unwanted.iter().filter(|unwanted| unwanted.is_in(result));
    let names: Vec<String> = found.map(Unwanted::name).collect();
    // A claim that nobody checked could have any verdict or problem.
    let is_about_claims = |u: &Unwanted| matches!(u, Unwanted::Verdict(_) | Unwanted::Problem(_));
    let has_unchecked =
        matches!(&result.body, Body::Document(found) if found.claims_not_checked > 0);
    if !names.is_empty() {
        Some(format!(
            "The result does not pass --fail-on {}.",
            names.join(",")
        ))
    } else if has_unchecked && unwanted.iter().any(is_about_claims) {
        Some("The result does not pass --fail-on, since some claims were not checked.".to_owned())
    } else {
        (is_strict && result.passed != Some(true))
            .then(|| "The result does not pass --strict.".to_owned())
    }
}

impl Unwanted {
    fn is_in(self, result: &RunResult) -> bool {
        let mut claims = result.body.verdicts();
        match self {
            Self::Verdict(verdict) => claims.any(|claim| claim.verdict == Some(verdict)),
            Self::Problem(kind) => claims.any(|claim| may_have(claim, kind)),
            Self::Reference(status) => {
                let mut checks = claims.flat_map(|claim| &claim.reference_checks);
                let mut references = result.body.references().iter();
                checks.any(|one| one.status == status) || references.any(|one| one.status == status)
            }
            Self::Caveat(code) => result.caveats.iter().any(|caveat| caveat.code == code),
            Self::Recommendation(best) => {
                matches!(&result.body, Body::Review(review) if review.synthesis.recommendation <= Some(best))
            }
        }
    }

    fn name(&self) -> String {
        json!(self).as_str().unwrap_or_default().to_owned()
    }
}

/// An older server finds fault without listing a problem, which could then be of any kind.
fn may_have(claim: &ClaimVerdict, kind: ProblemKind) -> bool {
    match &claim.problems[..] {
        [] => matches!(claim.verdict, Some(Verdict::False | Verdict::PartiallyTrue)),
        problems => problems.iter().any(|problem| problem.kind == kind),
    }
}

/// Takes the caveat codes too.
fn parser(mut values: Vec<Unwanted>) -> impl TypedValueParser<Value = Unwanted> {
    values.extend(CaveatCode::ALL.iter().copied().map(Unwanted::Caveat));
    let names = PossibleValuesParser::new(values.iter().map(Unwanted::name));
    names.try_map(|name| Unwanted::deserialize(json!(name)))
}
