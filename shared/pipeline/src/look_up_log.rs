//! What the turns of look-ups have learnt of a document's references.

use std::collections::BTreeMap;
use std::sync::Arc;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use tribunal_core::stage::StageRecord;
use tribunal_references::{Answer, Answers, Audited, Cited, Question};
use tribunal_sources::Strain;

use crate::request::LookUps;
use crate::slot::Recorded;

pub(crate) const NOT_ASKED_FOR: &str = "that was not asked for";

/// What one turn adds.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct LookedUp {
    pub answers: Vec<(Question, Arc<Answer>)>,
    /// By the reference's position.
    pub findings: BTreeMap<usize, Audited>,
    pub strain: Strain,
    /// Until when a service has asked to be left alone.
    pub pause: Option<DateTime<Utc>>,
    pub is_last: bool,
}

#[derive(Clone, Default)]
pub(crate) struct LookUpLog {
    pub answers: Answers,
    pub findings: BTreeMap<usize, Audited>,
    pub strain: Strain,
    pub pause: Option<DateTime<Utc>>,
    /// One for each turn so far.
    pub stages: Vec<StageRecord>,
    /// A turn that failed is the last, too.
    pub has_ended: bool,
}

impl LookUpLog {
    pub fn add(&mut self, turn: Recorded<LookedUp>) {
        self.stages.push(turn.record);
        let Ok(turn) = turn.outcome else {
            self.has_ended = true;
            return;
        };
        self.answers.extend(turn.answers);
        self.findings.extend(turn.findings);
        (self.strain, self.pause, self.has_ended) = (turn.strain, turn.pause, turn.is_last);
    }

    pub fn finding(&self, position: usize, cited: &Cited, look_ups: LookUps) -> Audited {
        let unasked = || match look_ups {
            LookUps::Waived => Audited::unasked(cited, "search is off"),
            LookUps::NotAskedFor => Audited::unasked(cited, NOT_ASKED_FOR),
            LookUps::Made => Audited::overdue(cited),
        };
        self.findings
            .get(&position)
            .cloned()
            .unwrap_or_else(unasked)
    }
}
