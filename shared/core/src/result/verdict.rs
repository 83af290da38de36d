//! The result of verifying a claim or a document.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::change::Change;
use super::coverage::{Coverage, SetAside};
use super::decision::Decision;
use super::edit::Edit;
use super::figure::Figure;
use super::reference::{Cite, Reference};
use super::source::Quotation;
use crate::evidence::search::ReferenceCheck;
use crate::run::failure::Failure;
use tribunal_text::document::{Document, Locator};
use tribunal_text::wording::single_spaced;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    True,
    False,
    PartiallyTrue,
    Inconclusive,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    NoEvidence,
    Unsupported,
    Conflicting,
    NotCheckable,
    Likely,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ClaimVerdict {
    pub claim: String,
    /// Null when the claim was not checked.
    pub verdict: Option<Verdict>,
    /// Why the verdict is inconclusive.
    pub reason: Option<Reason>,
    /// The judge's own estimate, from 0 to 1. Null whenever code decided the verdict.
    pub confidence: Option<f64>,
    pub summary: String,
    /// The words of the claim that do not hold.
    #[serde(default)]
    pub problems: Vec<Problem>,
    /// Each amount, percentage and count, as code found it in the sources.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub figures: Vec<Figure>,
    /// The side that carries the verdict comes first.
    pub evidence: Vec<Evidence>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reference_checks: Vec<ReferenceCheck>,
    /// The judge's model and provider. Null when no judge was called.
    pub model: Option<String>,
    pub provider: Option<String>,
    /// Present when the run was given an earlier result.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub change: Option<Change>,
    /// For a claim that does not hold and has no problems: as a problem's `id`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub finding_id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub decision: Option<Decision>,
}

impl ClaimVerdict {
    /// Inconclusive because nothing was searched or found, so no judge was asked.
    pub fn had_nothing_to_judge(&self) -> bool {
        self.reason == Some(Reason::NoEvidence) && self.model.is_none()
    }

    /// It was checked, and nothing is wrong with it.
    pub fn holds(&self) -> bool {
        self.verdict == Some(Verdict::True) && self.problems.is_empty() || self.is_no_claim()
    }

    /// The built-in judge leans to support, and nothing was found against it. It does not hold.
    pub fn is_likely(&self) -> bool {
        self.reason == Some(Reason::Likely) && self.problems.is_empty()
    }

    /// An opinion, a greeting or the like, against which nothing was found.
    pub fn is_no_claim(&self) -> bool {
        self.reason == Some(Reason::NotCheckable)
            && self.evidence.iter().all(|evidence| evidence.supports)
            && self.problems.is_empty()
    }

    /// No ruling on it stands: its judge failed, had nothing to read, or could not weigh it.
    pub fn is_unjudged(&self) -> bool {
        let is_open = matches!(self.verdict, None | Some(Verdict::Inconclusive));
        is_open && !self.is_no_claim() && self.confidence.is_none_or(|own| own == 0.0)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Problem {
    /// It outlives edits elsewhere, and not to its sentence or evidence.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    pub kind: ProblemKind,
    /// The claim's own words, or all of it.
    pub words: String,
    /// What the sources say instead.
    pub evidence: Vec<Quotation>,
    /// Code's own arithmetic, where that shows the problem.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub working: Option<String>,
    /// What could stand in place of `words`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub correction: Option<String>,
    /// Where `words` stand in a document, counted as a claim's `start` and `end` are. Absent when
    /// that is not sure.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub end: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub decision: Option<Decision>,
}

impl Problem {
    /// `None` when there is no correction, or its words have no one sure place in the sentence.
    pub(super) fn edit(&self, sentence: &Place, file_name: &str) -> Option<Edit> {
        let (start, end) = self.start.zip(self.end)?;
        let rest = (sentence.passage.chars()).skip(start.checked_sub(sentence.start)?);
        let old: String = rest.take(end.checked_sub(start)?).collect();
        let new = Edit::escaped(self.correction.as_ref()?, &old, file_name);
        (single_spaced(&old) == single_spaced(&self.words)).then_some(Edit {
            start,
            end,
            old,
            new,
        })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ProblemKind {
    Contradicted,
    Unconfirmed,
    Misquoted,
    Miscited,
    Inconsistent,
}

impl ProblemKind {
    pub const ALL: [Self; 5] = [
        Self::Contradicted,
        Self::Unconfirmed,
        Self::Misquoted,
        Self::Miscited,
        Self::Inconsistent,
    ];
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Evidence {
    pub supports: bool,
    /// A retrieved sentence, copied by code.
    pub quote: String,
    /// An id in `sources`.
    pub source: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub locator: Option<Locator>,
    /// For a table's row.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub columns: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DocumentVerdicts {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub document_name: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sha256: Option<String>,
    /// Absent from a stored result whose claims a model chose.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub coverage: Option<Coverage>,
    pub counts: Counts,
    pub claims: Vec<DocumentClaim>,
    #[serde(default)]
    pub set_aside: Vec<SetAside>,
    /// How many claims were found beyond those in `claims`.
    pub claims_not_checked: usize,
    pub unchecked_claims: Vec<FoundClaim>,
    pub unread_parts: Vec<UnreadPart>,
    #[serde(default)]
    pub references: Vec<Reference>,
    /// What `start` and `end` index, for a file that is not text. Only on request.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub document_text: Option<String>,
    /// The draft as it was read, from which a page draws it. Its form is private. Only on request.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    pub layout: Option<Arc<Document>>,
}

impl DocumentVerdicts {
    /// `counts` without the claims for which there was nothing to judge, and how many those are.
    pub fn judged_counts(&self) -> (Counts, usize) {
        let verdicts = self.claims.iter().map(|claim| &claim.verdict);
        let unjudged = verdicts.filter(|v| v.had_nothing_to_judge()).count();
        let mut counts = self.counts;
        counts.inconclusive = counts.inconclusive.saturating_sub(unjudged);
        (counts, unjudged)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DocumentClaim {
    #[serde(flatten)]
    pub verdict: ClaimVerdict,
    #[serde(flatten)]
    pub place: Place,
    /// What each source that its sentence cites says of it.
    #[serde(default)]
    pub cites: Vec<Cite>,
    /// Its position among all the claims, when a summary or a page leaves some out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub position: Option<usize>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FoundClaim {
    pub claim: String,
    #[serde(flatten)]
    pub place: Place,
}

/// A stretch of the caller's document. Offsets count characters, and `end` is exclusive.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Place {
    pub passage: String,
    pub start: usize,
    pub end: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub locator: Option<Locator>,
}

/// A stretch in which no claims could be looked for. Offsets are as in a claim.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct UnreadPart {
    pub start: usize,
    pub end: usize,
    pub error: Failure,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Counts {
    pub r#true: usize,
    pub r#false: usize,
    pub partially_true: usize,
    pub inconclusive: usize,
    /// Claims without a verdict, because a stage failed.
    pub incomplete: usize,
    /// Sentences that state nothing to check. They are not counted as inconclusive.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub no_claim: usize,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl<'a> FromIterator<&'a ClaimVerdict> for Counts {
    fn from_iter<I: IntoIterator<Item = &'a ClaimVerdict>>(verdicts: I) -> Self {
        let mut counts = Self::default();
        for own in verdicts {
            *match own.verdict {
                _ if own.is_no_claim() => &mut counts.no_claim,
                Some(Verdict::True) => &mut counts.r#true,
                Some(Verdict::False) => &mut counts.r#false,
                Some(Verdict::PartiallyTrue) => &mut counts.partially_true,
                Some(Verdict::Inconclusive) => &mut counts.inconclusive,
                None => &mut counts.incomplete,
            } += 1;
        }
        counts
    }
}
