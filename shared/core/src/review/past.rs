//! What one seat is told of earlier reviews: its own findings, and the author's answers to them.

use super::{Answered, Opinion, RawFinding, Review, Ruling, Scores, Seat, SeatFinding};
use crate::result::{Body, Decided, Decision, Flaw, RunResult};

const VETO_STANDS: &str = "This veto stands from the earlier review, since the description is the \
    same. An answer alone lifts none.";

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Past {
    /// With those that only an answer names, unless they were withdrawn.
    pub findings: Vec<SeatFinding>,
    pub pleas: Vec<Plea>,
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
            ..Self::default()
        };
        let mut veto = review.and_then(Review::veto);
        for Decided {
            id, decision, to, ..
        } in decisions
        {
            let is_it = |own: &SeatFinding| own.finding_id.as_ref() == Some(id);
            let ruled = review.iter().flat_map(|own| &own.answers);
            let ruled = ruled
                .filter(|own| own.finding.seat == seat)
                .find(|own| is_it(&own.finding));
            let open = past.findings.iter().find(|own| {
                let is_named = review.is_some() && own.id.eq_ignore_ascii_case(id.trim());
                let is_reworded =
                    ruled.is_some_and(|ruled| ruled.kept_as.as_ref() == Some(&own.id));
                own.kind.is_problem() && (is_it(own) || is_named || is_reworded)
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
            veto = veto.or_else(|| carried?.veto.clone());
            past.add(shown, finding, decision, ruled);
        }
        let is_answered = seat == Seat::Z && !past.pleas.is_empty();
        past.veto = (veto.filter(|own| is_answered && own.sha256 == sha256)).map(|own| own.reason);
        past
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
            let is_answered = self.pleas.iter().any(|own| own.id == known.id);
            let is_ruled = |ruling| {
                let mut rulings = opinion.answers.iter();
                is_answered && rulings.any(|own| is_it(&own.id) && own.ruling == ruling)
            };
            let is_gone = opinion.fixed.iter().any(is_it)
                || is_ruled(Ruling::Withdrawn)
                || !self.findings.contains(known);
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
