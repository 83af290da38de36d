//! What every result has, whatever was asked.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::change::{Fixed, Since};
use super::estimate::Estimate;
use super::page::Page;
use super::reference::{Reference, ReferenceAudit};
use super::source::{ShownPassage, Source};
use super::verdict::{ClaimVerdict, DocumentVerdicts};
use crate::evidence::search::{ReferenceStatus, SearchRecord};
use crate::result::caveat::{self, Caveat, CaveatCode, Doubt};
use crate::review::DESCRIPTION;
use crate::review::{Answered, Consult, Review, SeatFinding};
use crate::stage::StageRecord;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RunResult {
    pub run_id: String,
    pub status: Status,
    /// Present when this is only one page of the result.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub page: Option<Page>,
    #[serde(flatten)]
    pub body: Body,
    /// True only when all was checked and holds, and no review is asked for. A review has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub passed: Option<bool>,
    /// It passed, or a person dismissed all that stopped it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cleared: Option<bool>,
    #[serde(default)]
    pub caveats: Vec<Caveat>,
    /// The caveats as lines of text.
    pub warnings: Vec<String>,
    pub human_review: HumanReview,
    pub sources: Vec<Source>,
    pub searches: Vec<SearchRecord>,
    pub stages: Vec<StageRecord>,
    pub tokens_used: u64,
    /// Null when the price of a model that was used is unknown.
    pub estimated_cost_usd: Option<f64>,
    pub saved_to_history: bool,
    /// Every passage that a model was shown. Only at `detail: full`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub passages: Vec<ShownPassage>,
    /// What was left out to keep the result small. `detail: full` has all of it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cuts: Vec<String>,
    /// RFC 3339, in UTC.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub created_at: Option<String>,
    /// Whether the caller gave documents, which a check that goes on from this one needs again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    pub had_documents: Option<bool>,
    /// Of the question that the text answers, on which its findings' ids depend.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    pub question_sha256: Option<String>,
    /// These two are present when the run was given an earlier result.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub since: Option<Since>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fixed: Option<Vec<Fixed>>,
    /// What a later run need not pay for again. Its form is private. Only at `detail: full`.
    #[serde(
        default,
        skip_serializing_if = "BTreeMap::is_empty",
        with = "super::opaque"
    )]
    #[schemars(skip)]
    pub reusable: BTreeMap<String, serde_json::Value>,
    /// For a cancelled run with a body: programs read this of every cancelled run.
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    pub next_step: Option<String>,
}

impl RunResult {
    /// A result whose totals are those of `stages`, with every other list empty.
    pub fn new(run_id: String, status: Status, body: Body, stages: Vec<StageRecord>) -> Self {
        let paid = stages.iter().filter(|stage| stage.tokens > 0);
        let costs: Option<Vec<f64>> = paid.map(|stage| stage.estimated_cost_usd).collect();
        let total = |costs: Vec<f64>| (costs.iter().sum::<f64>() * 1e6).round() / 1e6;
        let mut result = Self {
            run_id,
            status,
            page: None,
            body,
            passed: None,
            cleared: None,
            caveats: Vec::new(),
            warnings: Vec::new(),
            human_review: HumanReview::default(),
            sources: Vec::new(),
            searches: Vec::new(),
            tokens_used: stages.iter().map(|stage| stage.tokens).sum(),
            estimated_cost_usd: costs.filter(|costs| !costs.is_empty()).map(total),
            stages,
            saved_to_history: false,
            passages: Vec::new(),
            cuts: Vec::new(),
            created_at: None,
            had_documents: None,
            question_sha256: None,
            since: None,
            fixed: None,
            reusable: BTreeMap::new(),
            next_step: None,
        };
        result.settle();
        result
    }

    /// Replaces the caveats, and derives `warnings`, `human_review`, `passed` and each finding's id.
    pub fn set_caveats(&mut self, caveats: Vec<Caveat>) {
        let reasons = caveats.iter().filter(|caveat| caveat.asks_for_review());
        self.human_review = caveat::lines(reasons).into();
        self.warnings = caveat::lines(caveats.iter());
        self.caveats = caveats;
        self.settle();
    }

    pub fn add_caveat(&mut self, caveat: Caveat) {
        let mut caveats = std::mem::take(&mut self.caveats);
        caveats.push(caveat);
        self.set_caveats(caveats);
    }

    /// Gives a stored result the fields that it lacks, and changes nothing that it already says.
    pub fn upgraded(mut self) -> Self {
        if self.caveats.is_empty() {
            let reasons = &self.human_review.reasons;
            let warnings = self.warnings.iter().filter(|line| !reasons.contains(line));
            let lines = reasons.iter().map(|line| (CaveatCode::ReviewAsked, line));
            let lines = lines.chain(warnings.map(|line| (CaveatCode::Other, line)));
            let caveat = |(code, line): (_, &String)| Caveat {
                id: None,
                code,
                message: line.clone(),
                claim: None,
                decision: None,
            };
            self.caveats = lines.map(caveat).collect();
            let retracted = self.sources.iter().filter(|own| own.origin.retracted);
            let retracted = retracted.map(|own| Doubt::SourceRetracted(own.id.clone()));
            self.caveats.extend(retracted.map(|own| own.caveat(None)));
        }
        let is_given = |own: &Source| own.origin.url.is_none() && own.origin.title != DESCRIPTION;
        (self.had_documents).get_or_insert_with(|| self.sources.iter().any(is_given));
        let passes = || {
            self.confirms_something()
                .map(|_| self.findings().is_empty())
        };
        self.passed = self.passed.or_else(passes);
        self.cleared = self.cleared.or(self.passed);
        self
    }

    /// Whether this source is a review's own description.
    pub fn is_description(&self, id: &str) -> bool {
        self.source(id)
            .is_some_and(|own| own.origin.title == DESCRIPTION)
    }

    pub fn source(&self, id: &str) -> Option<&Source> {
        self.sources.iter().find(|source| source.id == id)
    }

    /// It ended early, and says nothing of any claim, reference or concept.
    pub fn is_empty(&self) -> bool {
        let is_checked = |own: &Reference| own.status != ReferenceStatus::NotChecked;
        self.status != Status::Complete
            && self.body.verdicts().all(|claim| claim.verdict.is_none())
            && self.body.findings().is_empty()
            && !self.has_caveat(CaveatCode::Veto)
            && !matches!(&self.body, Body::References(audit) if audit.references.iter().any(is_checked))
    }

    pub fn has_caveat(&self, code: CaveatCode) -> bool {
        self.caveats.iter().any(|caveat| caveat.code == code)
    }

    /// Of a text's references, and of the identifiers in its claims.
    pub fn reference_statuses(&self) -> impl Iterator<Item = ReferenceStatus> {
        let checks = self.body.verdicts().flat_map(|own| &own.reference_checks);
        let references = self.body.references().iter().map(|own| own.status);
        references.chain(checks.map(|own| own.status))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Complete,
    Incomplete,
    Running,
    Cancelled,
}

impl Status {
    pub fn complete_if(is_whole: bool) -> Self {
        if is_whole {
            Self::Complete
        } else {
            Self::Incomplete
        }
    }
}

/// The part of a result that depends on what was asked.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Body {
    Claim(Box<ClaimVerdict>),
    Document(Box<DocumentVerdicts>),
    References(Box<ReferenceAudit>),
    Review(Box<Review>),
    Consult(Box<Consult>),
    /// Of a dry run.
    Estimate(Box<Estimate>),
    /// A run that is still going, or was cancelled.
    Unfinished {
        next_step: String,
    },
}

impl Body {
    /// Of the draft that was checked.
    pub fn sha256(&self) -> Option<&str> {
        match self {
            Self::Document(document) => document.sha256.as_deref(),
            Self::References(audit) => audit.sha256.as_deref(),
            Self::Review(review) => review.sha256.as_deref(),
            _ => None,
        }
    }

    /// The sentences of a draft, or of a review's description where those were checked.
    pub fn draft(&self) -> Option<&DocumentVerdicts> {
        match self {
            Self::Document(document) => Some(document),
            Self::Review(review) => review.facts.as_ref(),
            _ => None,
        }
    }

    pub(crate) fn draft_mut(&mut self) -> Option<&mut DocumentVerdicts> {
        match self {
            Self::Document(document) => Some(document),
            Self::Review(review) => review.facts.as_mut(),
            _ => None,
        }
    }

    pub fn references(&self) -> &[Reference] {
        match self {
            Self::Document(document) => &document.references,
            Self::References(audit) => &audit.references,
            _ => &[],
        }
    }

    pub fn findings(&self) -> &[SeatFinding] {
        match self {
            Self::Review(review) => &review.findings,
            Self::Consult(consult) => &consult.findings,
            _ => &[],
        }
    }

    pub fn answers(&self) -> &[Answered] {
        match self {
            Self::Review(review) => &review.answers,
            _ => &[],
        }
    }

    /// The one verdict of a claim, or each of a document's.
    pub fn verdicts(&self) -> impl Iterator<Item = &ClaimVerdict> {
        let (one, many) = match self {
            Self::Claim(verdict) => (Some(&**verdict), &[][..]),
            _ => (None, self.draft().map_or(&[][..], |own| &own.claims)),
        };
        one.into_iter().chain(many.iter().map(|c| &c.verdict))
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct HumanReview {
    pub required: bool,
    pub reasons: Vec<String>,
}

impl From<Vec<String>> for HumanReview {
    fn from(reasons: Vec<String>) -> Self {
        let required = !reasons.is_empty();
        Self { required, reasons }
    }
}
