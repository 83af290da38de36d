//! What one seat is told of earlier reviews: its own findings, and the author's answers to them.

use super::{Answered, Opinion, RawFinding, Review, Ruling, Scores, Seat, SeatFinding, Veto};
use crate::result::{Body, Decided, Decision, Flaw, RunResult};

const VETO_STANDS: &str = "This veto stands from the earlier review, since the description is the \
    same. An answer alone lifts none.";
const UNHEARD: &str = "Z was not shown it. Where a veto may stand, Z judges a changed description \
    without any answer.";

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Past {
    /// With those that only an answer names, unless they were withdrawn.
    pub findings: Vec<SeatFinding>,
    pub pleas: Vec<Plea>,
    /// The answers that the seat is not shown, each with the reason.
    pub unheard: Vec<Answered>,
    /// Whether the description is the earlier review's own, so that it can have solved nothing.
    is_unchanged: bool,
    /// The reason of a veto on this very description, to which an answer has been given.
    veto: Option<String>,
}

/// An answer, as it is put to a seat.
#[derive(Debug, Clone, PartialEq)]
pub struct Plea {
    /// The id under which the seat is shown its finding.
    pub id: String,
    /// With the earlier review's ruling on this same answer, if there was one.
    pub answered: Answered,
}

impl Past {
    /// `concept` is the name, and `sha256` the digest of the description, as they are now.
    pub fn of(
        seat: Seat,
        earlier: Option<&RunResult>,
        decisions: &[Decided],
        (concept, sha256): (&str, &str),
    ) -> Self {
        let review = earlier.and_then(|own| match &own.body {
            Body::Review(review) => Some(&**review),
            _ => None,
        });
        let mut past = Self {
            findings: earlier.map_or_else(Vec::new, |own| findings_of(seat, own)),
            is_unchanged: review.is_some_and(|own| own.sha256.as_deref() == Some(sha256)),
            ..Self::default()
        };
        let mut vetoes = Vec::from_iter(review.and_then(Review::veto));
        for Decided {
            id, decision, to, ..
        } in decisions
        {
            let is_it = |own: &SeatFinding| own.finding_id.as_ref() == Some(id);
            let is_named = |own: &SeatFinding| own.id.eq_ignore_ascii_case(id.trim());
            // An id such as CS-1 passes to another finding, and an answer that is sent again must not.
            let is_resent =
                |own: &Answered| is_named(&own.finding) && own.answer.note == decision.note;
            let ruled = review.iter().flat_map(|own| &own.answers);
            let ruled = ruled
                .filter(|own| own.finding.seat == seat)
                .find(|own| is_it(&own.finding) || is_resent(own));
            let open = past.findings.iter().find(|own| {
                let is_meant = match ruled {
                    Some(ruled) => {
                        ruled.kept_as.as_ref() == Some(&own.id) || ruled.finding.text == own.text
                    }
                    None => review.is_some() && is_named(own),
                };
                own.kind.is_problem() && (is_it(own) || is_meant)
            });
            // An earlier review that knows nothing of a finding has seen the end of it.
            let carried = (to.as_ref().filter(|_| review.is_none()))
                .filter(|own| own.is_about(concept))
                .filter(|own| own.finding.seat == seat && own.finding.kind.is_problem());
            let finding = ruled.map(|own| &own.finding).or(open);
            let Some(finding) = finding.or(carried.map(|own| &own.finding)).cloned() else {
                continue;
            };
            let shown = open.map(|own| own.id.clone());
            vetoes.extend(to.as_ref().and_then(|own| own.veto.clone()));
            past.add(shown, finding, decision, ruled);
        }
        if seat == Seat::Z && !past.pleas.is_empty() {
            past.guard_veto(review, vetoes, sha256);
        }
        past
    }

    /// On the very description that was vetoed, the veto stands whatever Z makes of the answers. On
    /// any other, Z is shown none, or one changed letter would let an answer lift it.
    fn guard_veto(&mut self, earlier: Option<&Review>, vetoes: Vec<Veto>, sha256: &str) {
        let may_stand = earlier.map_or(!vetoes.is_empty(), |own| {
            own.synthesis.veto_triggered != Some(false)
        });
        let same = vetoes.into_iter().find(|own| own.sha256 == sha256);
        self.veto = same.map(|own| own.reason);
        if self.veto.is_none() && may_stand {
            let unheard = self.pleas.drain(..).map(|own| Answered {
                ruling: None,
                reason: Some(UNHEARD.to_owned()),
                ..own.answered
            });
            self.unheard = unheard.collect();
        }
    }

    /// Of two answers to one finding, the later holds.
    fn add(
        &mut self,
        shown: Option<String>,
        finding: SeatFinding,
        answer: &Decision,
        ruled: Option<&Answered>,
    ) {
        let finding = finding.bare();
        (self.pleas)
            .retain(|own| own.answered.finding != finding && Some(&own.id) != shown.as_ref());
        // To accept a finding in silence is to say nothing that a seat could weigh.
        if answer.note.trim().is_empty() && !answer.dismisses() {
            return;
        }
        let was_withdrawn = ruled.is_some_and(|own| own.ruling == Some(Ruling::Withdrawn));
        let id = shown.unwrap_or_else(|| {
            let mut id = finding.id.clone();
            while (self.findings.iter().map(|own| &own.id))
                .chain(self.pleas.iter().map(|own| &own.id))
                .any(|own| *own == id)
            {
                id.push('b');
            }
            let open = (!was_withdrawn).then(|| SeatFinding {
                id: id.clone(),
                ..finding.clone()
            });
            self.findings.extend(open);
            id
        });
        let same = ruled.filter(|own| own.answer.note == answer.note);
        let answered = Answered {
            finding,
            answer: answer.clone(),
            ruling: ruled.and_then(|own| own.ruling),
            reason: same.and_then(|own| own.reason.clone()),
            kept_as: None,
        };
        self.pleas.push(Plea { id, answered });
    }

    /// Those that it has withdrawn, which it is reminded of so that it does not raise them blindly.
    pub fn withdrawn(&self) -> impl Iterator<Item = SeatFinding> {
        let is_gone = |own: &&Plea| self.findings.iter().all(|open| open.id != own.id);
        self.pleas.iter().filter(is_gone).map(|own| SeatFinding {
            id: own.id.clone(),
            ..own.answered.finding.clone()
        })
    }

    pub fn is_empty(&self) -> bool {
        self.findings.is_empty() && self.pleas.is_empty()
    }

    /// Ties `opinion` to its seat's earlier findings. A problem that the seat neither repeats, calls
    /// fixed nor withdraws is added to it, since silence mends nothing.
    pub fn carry_over(&self, opinion: &mut Opinion) {
        let all = Vec::from_iter(self.findings.iter().cloned().chain(self.withdrawn()));
        for own in &mut opinion.findings {
            let is_named = |known: &&SeatFinding| {
                let mut named = own.earlier_id.iter();
                named.any(|id| id.eq_ignore_ascii_case(&known.id))
                    && known.kind.is_problem() == own.kind.is_problem()
            };
            let same = all.iter().find(|known| known.text == own.text);
            own.earlier_id = same
                .or_else(|| all.iter().find(is_named))
                .map(|known| known.id.clone());
        }
        for known in all.iter().filter(|known| known.kind.is_problem()) {
            let is_it = |id: &String| id.trim().eq_ignore_ascii_case(&known.id);
            let plea = self.pleas.iter().find(|own| own.id == known.id);
            let is_answered = plea.is_some();
            // What its author accepts ends only with a change to the description.
            let is_disputed = plea.is_some_and(|own| own.answered.answer.dismisses());
            let is_ruled = |ruling| {
                let mut rulings = opinion.answers.iter();
                is_answered && rulings.any(|own| is_it(&own.id) && own.ruling == ruling)
            };
            let is_let_go = opinion.fixed.iter().any(is_it) || is_ruled(Ruling::Withdrawn);
            let is_gone =
                is_let_go && (is_disputed || !self.is_unchanged) || !self.findings.contains(known);
            let is_repeated = opinion
                .findings
                .iter()
                .flat_map(|own| &own.earlier_id)
                .any(is_it);
            if !is_repeated && (is_ruled(Ruling::Kept) || !is_gone) {
                opinion.findings.push(RawFinding {
                    kind: known.kind,
                    severity: known.severity,
                    text: known.text.clone(),
                    sentences: Vec::new(),
                    earlier_id: Some(known.id.clone()),
                });
            }
        }
        if let (
            Some(reason),
            Scores::Z {
                veto: veto @ false,
                veto_reason,
                ..
            },
        ) = (&self.veto, &mut opinion.scores)
        {
            let reason = reason.trim_end_matches(VETO_STANDS).trim_end();
            (*veto, *veto_reason) = (true, Some(format!("{reason} {VETO_STANDS}")));
        }
    }
}

/// Each problem has its digest, which a stored result may lack.
fn findings_of(seat: Seat, earlier: &RunResult) -> Vec<SeatFinding> {
    let listed = earlier.findings();
    let with_digest = |own: &SeatFinding| {
        let mut all = listed.iter();
        let found = all.find(|one| matches!(one.kind, Flaw::Seat(one) if one.id == own.id));
        SeatFinding {
            finding_id: found.map(|own| own.id.clone()),
            ..own.clone()
        }
    };
    let all = earlier.body.findings().iter();
    all.filter(|own| own.seat == seat)
        .map(with_digest)
        .collect()
}
