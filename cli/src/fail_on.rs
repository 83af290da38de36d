//! What `--fail-on` and `--strict` turn into exit code 3.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde::{Deserialize, Serialize};
use serde_json::json;
use tribunal_core::evidence::search::ReferenceStatus;
use tribunal_core::result::caveat::CaveatCode;
use tribunal_core::result::{Body, Change, Finding, Flaw, Gap, ProblemKind, RunResult, Verdict};
use tribunal_core::review::Recommendation;

/// Each is spelt as results spell it.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Unwanted {
    Verdict(Verdict),
    Problem(ProblemKind),
    Reference(ReferenceStatus),
    /// This one, or a worse one.
    Recommendation(Recommendation),
    /// Only [`Change::New`] is offered: a problem that the earlier result lacked.
    Change(Change),
    /// Last, since it takes any name.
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
            &[Unwanted::Change(Change::New)],
        ]
        .concat(),
    )
}

pub fn of_references() -> impl TypedValueParser<Value = Unwanted> {
    parser(ReferenceStatus::WORST_FIRST.map(Unwanted::Reference).into())
}

pub fn of_review() -> impl TypedValueParser<Value = Unwanted> {
    use Recommendation::{ProceedWithCaution, Reject, Revise};
    let advice = [Reject, Revise, ProceedWithCaution].map(Unwanted::Recommendation);
    parser([&advice[..], &[Unwanted::Change(Change::New)]].concat())
}

/// A share, as `0.9` or `90%`.
pub fn rate(text: &str) -> Result<f64, &'static str> {
    let (number, whole) = text
        .trim()
        .strip_suffix('%')
        .map_or((text, 1.0), |number| (number, 100.0));
    let share = number
        .trim()
        .replace(',', ".")
        .parse()
        .map(|number: f64| number / whole);
    share
        .ok()
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or("give a share from 0 to 1, such as 0.9, or a percentage, such as 90%")
}

/// Why `result` does not pass, if it does not.
pub fn objection(result: &RunResult, unwanted: &[Unwanted], is_strict: bool) -> Option<String> {
    let (dismissed, findings): (Vec<_>, Vec<_>) =
        (result.findings().into_iter()).partition(|own| own.is_dismissed);
    let found = unwanted
        .iter()
        .filter(|own| own.is_in(result, &findings, &dismissed));
    let names: Vec<String> = found.map(Unwanted::name).collect();
    let gaps = findings.iter().filter_map(|own| own.gap);
    let gap = gaps
        .filter(|gap| unwanted.iter().any(|own| own.could_be_in(*gap)))
        .min();
    if !names.is_empty() {
        Some(format!(
            "The result does not pass --fail-on {}.",
            names.join(",")
        ))
    } else if let Some(gap) = gap {
        Some(format!("The result does not pass --fail-on, since {gap}."))
    } else {
        (is_strict && result.cleared != Some(true))
            .then(|| "The result does not pass --strict.".to_owned())
    }
}

impl Unwanted {
    /// Some names are of outcomes that need not be findings, such as `true` or a minor caveat.
    fn is_in(self, result: &RunResult, findings: &[Finding], dismissed: &[Finding]) -> bool {
        let claims = findings.iter().filter_map(|own| Some(own.claim?.verdict));
        let mut faulty = claims.filter(|own| !own.holds());
        match self {
            Self::Verdict(Verdict::True) => {
                (result.body.verdicts()).any(|own| own.verdict == Some(Verdict::True))
            }
            Self::Verdict(verdict) => faulty.any(|own| own.verdict == Some(verdict)),
            Self::Problem(kind) => findings.iter().any(|own| amounts_to(own, kind)),
            Self::Reference(status) => {
                let is_it = |own: &&Finding| match own.kind {
                    Flaw::Reference(_, own) => own.status == status,
                    Flaw::Identifier(own) => own.status == status,
                    _ => false,
                };
                result
                    .reference_statuses()
                    .filter(|own| *own == status)
                    .count()
                    > dismissed.iter().filter(is_it).count()
            }
            // With no earlier result, every problem is new.
            Self::Change(wanted) => result
                .changes_of_problems()
                .any(|own| own.is_none_or(|own| own == wanted)),
            Self::Caveat(code) => {
                let is_it =
                    |own: &&Finding| matches!(own.kind, Flaw::Caveat(own) if own.code == code);
                result.caveats.iter().filter(|own| own.code == code).count()
                    > dismissed.iter().filter(is_it).count()
            }
            Self::Recommendation(best) => {
                matches!(&result.body, Body::Review(review) if review.synthesis.recommendation <= Some(best))
            }
        }
    }

    /// Whether checking what was left unchecked might have found it.
    fn could_be_in(self, gap: Gap) -> bool {
        let (is_about_references, is_about_claims) = match self {
            Self::Reference(_) => (true, false),
            Self::Caveat(code) => (code.is_about_references(), !code.is_about_references()),
            Self::Change(_) => (true, true),
            Self::Verdict(_) | Self::Problem(_) | Self::Recommendation(_) => (false, true),
        };
        match gap {
            Gap::Text => true,
            Gap::Claims => is_about_claims && !self.is_for_the_seats(),
            Gap::Evidence => is_about_claims,
            Gap::References => is_about_references,
            Gap::Citations => {
                matches!(self, Self::Problem(ProblemKind::Miscited) | Self::Change(_))
            }
        }
    }

    /// No fact alone brings a review to these.
    fn is_for_the_seats(self) -> bool {
        use CaveatCode::{CriticalFinding, SeatsDisagree, SeatsWithoutEvidence, Veto};
        match self {
            Self::Recommendation(own) => own <= Recommendation::Revise,
            Self::Caveat(code) => matches!(
                code,
                Veto | CriticalFinding | SeatsDisagree | SeatsWithoutEvidence
            ),
            _ => false,
        }
    }

    fn name(&self) -> String {
        json!(self).as_str().unwrap_or_default().to_owned()
    }
}

/// An open claim is unconfirmed, and a refuted one contradicted, whether or not its judge said which words.
fn amounts_to(finding: &Finding, kind: ProblemKind) -> bool {
    let is_named = matches!(finding.kind, Flaw::Problem(own) if own.kind == kind);
    let claim = finding.claim.map(|own| own.verdict);
    is_named
        || claim.is_some_and(|claim| match kind {
            ProblemKind::Unconfirmed => {
                claim.verdict == Some(Verdict::Inconclusive) && !claim.holds()
            }
            ProblemKind::Contradicted => claim.evidence.iter().any(|own| !own.supports),
            _ => false,
        })
}

/// Takes the caveat codes too.
fn parser(mut values: Vec<Unwanted>) -> impl TypedValueParser<Value = Unwanted> {
    values.extend(CaveatCode::ALL.iter().copied().map(Unwanted::Caveat));
    let names = PossibleValuesParser::new(values.iter().map(Unwanted::name));
    names.try_map(|name| Unwanted::deserialize(json!(name)))
}
