//! The result of a Trinity review or of one seat's consult. Null always means withheld.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::result::Quotation;
use crate::result::{Change, Decision, DocumentVerdicts, ReviewScores};
use crate::review::Seat;

/// The title of the source that a finding names when it quotes the concept's own words.
pub const DESCRIPTION: &str = "The description";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Review {
    /// Of the description.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sha256: Option<String>,
    pub validation_id: String,
    pub concept_name: String,
    /// Always true: Tribunal advises, and a person decides.
    pub human_decision_required: bool,
    pub synthesis: Synthesis,
    pub x_analysis: XAnalysis,
    pub z_analysis: ZAnalysis,
    pub cs_analysis: CsAnalysis,
    /// The gravest first.
    pub findings: Vec<SeatFinding>,
    pub independence: Independence,
    /// The check of the description's own statements. Absent when there was no evidence or search.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub facts: Option<DocumentVerdicts>,
    /// What the author said to earlier findings, and what their seats made of it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub answers: Vec<Answered>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Answered {
    /// As it was when it was answered, without its quotations.
    pub finding: SeatFinding,
    pub answer: Decision,
    /// Null when its seat failed, or was not shown it.
    pub ruling: Option<Ruling>,
    /// Null when its seat gave none.
    pub reason: Option<String>,
    /// The id in `findings` of one that was kept.
    pub kept_as: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Ruling {
    Kept,
    Withdrawn,
}

/// One of the things that most decide a review.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Deciding {
    pub what: String,
    pub would_change: String,
    /// An id in `findings`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub finding: Option<String>,
    /// A position in the `claims` of `facts`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub claim: Option<usize>,
}

/// What a file of decisions keeps of a seat's finding, so that a review needs no earlier result
/// to put an answer to that seat.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Answerable {
    pub concept: String,
    pub finding: SeatFinding,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub veto: Option<Veto>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Veto {
    /// Of the description.
    pub sha256: String,
    pub reason: String,
}

impl Answerable {
    /// One file of decisions may serve several concepts.
    pub fn is_about(&self, concept: &str) -> bool {
        self.concept.trim().to_lowercase() == concept.trim().to_lowercase()
    }
}

impl SeatFinding {
    /// Without what has a meaning only in its own result.
    pub(crate) fn bare(&self) -> Self {
        Self {
            evidence: Vec::new(),
            change: None,
            earlier_id: None,
            decision: None,
            ..self.clone()
        }
    }
}

impl Review {
    pub(crate) fn veto(&self) -> Option<Veto> {
        Some(Veto {
            sha256: self.sha256.clone()?,
            reason: self.synthesis.veto_reason.clone()?,
        })
    }

    pub fn scores(&self) -> ReviewScores {
        let both = self
            .x_analysis
            .innovation_score
            .zip(self.x_analysis.strategic_value);
        ReviewScores {
            overall: self.synthesis.overall_score,
            opportunity: both.map(|(innovation, value)| (innovation + value) / 2.0),
            ethics: self.z_analysis.ethics_score,
            security: self.cs_analysis.security_score,
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct XAnalysis {
    pub innovation_score: Option<f64>,
    pub strategic_value: Option<f64>,
    pub recommendation: Option<String>,
    pub confidence: Option<f64>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ZAnalysis {
    pub ethics_score: Option<f64>,
    pub z_protocol_compliance: Option<bool>,
    pub veto_triggered: Option<bool>,
    pub veto_reason: Option<String>,
    pub recommendation: Option<String>,
    pub confidence: Option<f64>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CsAnalysis {
    pub security_score: Option<f64>,
    /// How many the seat identified, which is not how many exist.
    pub vulnerability_count: Option<usize>,
    pub recommendation: Option<String>,
    pub confidence: Option<f64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SeatFinding {
    /// Such as `CS-2`.
    pub id: String,
    pub seat: Seat,
    pub kind: FindingKind,
    pub severity: Severity,
    pub text: String,
    /// Empty when the finding rests on the model's judgement alone.
    pub evidence: Vec<Quotation>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub change: Option<Change>,
    /// Its id in the earlier result.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub earlier_id: Option<String>,
    /// For a problem: a digest of its seat and its words, which no other review gives to another.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub finding_id: Option<String>,
    /// The author's answer. It dismisses nothing: only its seat can withdraw a finding.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub decision: Option<Decision>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum FindingKind {
    Opportunity,
    Risk,
    NextStep,
    Concern,
    Mitigation,
    Vulnerability,
    AttackVector,
    Control,
    Question,
}

impl FindingKind {
    /// The kinds that a seat may report.
    pub fn of(seat: Seat) -> &'static [Self] {
        match seat {
            Seat::X => &[Self::Opportunity, Self::Risk, Self::NextStep],
            Seat::Z => &[Self::Concern, Self::Mitigation],
            Seat::Cs => &[
                Self::Vulnerability,
                Self::AttackVector,
                Self::Control,
                Self::Question,
            ],
        }
    }

    pub fn is_problem(self) -> bool {
        matches!(
            self,
            Self::Risk | Self::Concern | Self::Vulnerability | Self::AttackVector
        )
    }

    pub fn is_action(self) -> bool {
        matches!(self, Self::NextStep | Self::Mitigation | Self::Control)
    }
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Info,
    Low,
    Medium,
    High,
    Critical,
}

impl Severity {
    pub const ALL: [Self; 5] = [
        Self::Info,
        Self::Low,
        Self::Medium,
        Self::High,
        Self::Critical,
    ];
}

/// Ordered from worst to best.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Recommendation {
    Reject,
    Revise,
    ProceedWithCaution,
    Proceed,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Synthesis {
    pub recommendation: Option<Recommendation>,
    pub overall_score: Option<f64>,
    /// Null when Z failed without a veto, since nobody then knows.
    pub veto_triggered: Option<bool>,
    pub veto_reason: Option<String>,
    pub confidence: Option<f64>,
    pub analysis_incomplete: bool,
    pub degraded_agents: Vec<Seat>,
    /// At most three, the weightiest first. Code chooses them.
    #[serde(default)]
    pub deciding: Vec<Deciding>,
    pub strengths: Vec<String>,
    pub concerns: Vec<String>,
    pub disagreements: Vec<String>,
    pub founder_summary: FounderSummary,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FounderSummary {
    pub verdict: String,
    pub what_works: Vec<String>,
    pub things_to_address: Vec<String>,
    pub next_steps: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Independence {
    /// True only when all three seats answered and share nothing.
    pub independent: bool,
    pub summary: String,
    pub shared: Vec<Shared>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Shared {
    pub what: SharedThing,
    pub seats: Vec<Seat>,
    /// The model, family or provider. Null for a key.
    pub name: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum SharedThing {
    Model,
    ModelFamily,
    Provider,
    Key,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Consult {
    pub concept: String,
    pub analysis_incomplete: bool,
    #[serde(flatten)]
    pub analysis: ConsultAnalysis,
    pub findings: Vec<SeatFinding>,
}

/// A seat's analysis, with its findings again as plain lists.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "agent")]
pub enum ConsultAnalysis {
    X {
        #[serde(flatten)]
        analysis: XAnalysis,
        opportunities: Vec<String>,
        risks: Vec<String>,
        next_steps: Vec<String>,
    },
    Z {
        #[serde(flatten)]
        analysis: ZAnalysis,
        ethical_concerns: Vec<String>,
        mitigation_measures: Vec<String>,
    },
    #[serde(rename = "CS")]
    Cs {
        #[serde(flatten)]
        analysis: CsAnalysis,
        vulnerabilities: Vec<String>,
        attack_vectors: Vec<String>,
        security_recommendations: Vec<String>,
        socratic_questions: Vec<String>,
    },
}

impl ConsultAnalysis {
    pub fn seat(&self) -> Seat {
        match self {
            Self::X { .. } => Seat::X,
            Self::Z { .. } => Seat::Z,
            Self::Cs { .. } => Seat::Cs,
        }
    }
}
