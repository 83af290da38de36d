//! A seat's reply.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::reply::{Confidence, Fields, Score};
use crate::review::Seat;
use crate::review::{FindingKind, Ruling, Severity};

const VETO_BELOW: f64 = 4.0;
/// The field under which a seat is given what could be read of a reply that was no valid JSON.
pub const SALVAGED: &str = "salvaged";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum SeatReply {
    Valid(Opinion),
    /// Z vetoed in a reply that is otherwise invalid. It is not asked again, since a second
    /// reply could drop the veto.
    VetoOnly {
        reason: Option<String>,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Opinion {
    pub scores: Scores,
    pub findings: Vec<RawFinding>,
    pub recommendation: String,
    pub confidence: Confidence,
    /// The ids of its earlier findings that no longer apply.
    #[serde(default)]
    pub fixed: Vec<String>,
    #[serde(default)]
    pub answers: Vec<RawRuling>,
}

/// What a seat made of the author's answer to one of its earlier findings.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RawRuling {
    pub id: String,
    pub ruling: Ruling,
    pub reason: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Scores {
    X {
        innovation: Score,
        strategic_value: Score,
    },
    Z {
        ethics: Score,
        compliant: bool,
        veto: bool,
        veto_reason: Option<String>,
    },
    Cs {
        security: Score,
    },
}

/// A finding whose sentence ids have not been looked up yet.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RawFinding {
    pub kind: FindingKind,
    pub severity: Severity,
    pub text: String,
    pub sentences: Vec<String>,
    /// The earlier finding that it repeats.
    #[serde(default)]
    pub earlier_id: Option<String>,
}

impl SeatReply {
    pub fn parse(seat: Seat, reply: &Value) -> Result<Self, String> {
        let fields = Fields::of(reply.get(SALVAGED).unwrap_or(reply))?;
        Opinion::parse(seat, &fields)
            .map(Self::Valid)
            .or_else(|problem| {
                let low = fields.score("ethics_score").ok().and_then(veto_by_score);
                match (seat, fields.flag("veto_triggered"), low) {
                    (Seat::Z, Ok(true), low) => Ok(fields.text("veto_reason").ok().or(low)),
                    (Seat::Z, _, low @ Some(_)) => Ok(low),
                    _ => Err(problem),
                }
                .map(|reason| Self::VetoOnly { reason })
            })
    }
}

/// The reason, when an ethics score is a veto whatever the flag says.
pub(crate) fn veto_by_score(ethics: Score) -> Option<String> {
    let ethics = ethics.get();
    (ethics < VETO_BELOW).then(|| format!("The ethics score, {ethics}, is below {VETO_BELOW}."))
}

impl Opinion {
    fn parse(seat: Seat, fields: &Fields) -> Result<Self, String> {
        let findings = fields.list("findings")?.iter();
        // Scores with no finding behind them cannot be audited.
        if findings.len() == 0 {
            return Err("`findings` needs at least one finding".to_owned());
        }
        Ok(Self {
            findings: findings
                .map(|finding| RawFinding::parse(seat, finding))
                .collect::<Result<_, _>>()?,
            scores: Scores::parse(seat, fields)?,
            recommendation: fields.text("recommendation")?,
            confidence: fields.confidence("confidence")?,
            fixed: (fields.optional_list("fixed")?.iter())
                .filter_map(|id| Some(id.as_str()?.to_owned()))
                .collect(),
            // One that cannot be read leaves its finding open.
            answers: (fields.optional_list("answers")?.iter())
                .filter_map(|own| RawRuling::parse(own).ok())
                .collect(),
        })
    }
}

impl RawRuling {
    fn parse(ruling: &Value) -> Result<Self, String> {
        let fields = Fields::of(ruling)?;
        Ok(Self {
            id: fields.text("id")?,
            ruling: fields.choice("ruling")?,
            reason: fields.text("reason").ok(),
        })
    }
}

impl Scores {
    /// The seat's one figure, which for X is the mean of its two.
    pub fn overall(&self) -> f64 {
        match self {
            Self::X {
                innovation,
                strategic_value,
            } => (innovation.get() + strategic_value.get()) / 2.0,
            Self::Z { ethics, .. } => ethics.get(),
            Self::Cs { security } => security.get(),
        }
    }

    fn parse(seat: Seat, fields: &Fields) -> Result<Self, String> {
        Ok(match seat {
            Seat::X => Self::X {
                innovation: fields.score("innovation_score")?,
                strategic_value: fields.score("strategic_value")?,
            },
            Seat::Z => Self::Z {
                ethics: fields.score("ethics_score")?,
                compliant: fields.flag("z_protocol_compliance")?,
                veto: fields.flag("veto_triggered")?,
                veto_reason: fields.text("veto_reason").ok(),
            },
            Seat::Cs => Self::Cs {
                security: fields.score("security_score")?,
            },
        })
    }
}

impl RawFinding {
    fn parse(seat: Seat, finding: &Value) -> Result<Self, String> {
        let fields = Fields::of(finding)?;
        let kind = fields.choice("kind")?;
        if !FindingKind::of(seat).contains(&kind) {
            return Err("`kind` must be one of the values in the schema".to_owned());
        }
        Ok(Self {
            kind,
            severity: fields.choice("severity")?,
            text: fields.text("text")?,
            sentences: fields.ids("sentences")?,
            earlier_id: fields.text("earlier_id").ok(),
        })
    }
}
