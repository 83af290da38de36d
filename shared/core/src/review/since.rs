//! Follows a seat's findings from one review to the next.

use crate::result::{Change, Fixed, Remedy};
use crate::review::{Review, Ruling, SeatFinding};

pub(crate) fn compare(earlier: &[SeatFinding], now: &mut Review) -> Vec<Fixed> {
    for own in &mut now.findings {
        let before = earlier
            .iter()
            .find(|known| Some(&known.id) == own.earlier_id.as_ref());
        own.change = Some(match before {
            Some(_) if !own.kind.is_problem() => Change::Unchanged,
            // Whoever accepted it as minor has not accepted it as critical.
            Some(before) if own.severity <= before.severity => Change::Open,
            _ => Change::New,
        });
    }
    let is_fixed = |known: &&SeatFinding| {
        known.kind.is_problem()
            && !now.synthesis.degraded_agents.contains(&known.seat)
            && now
                .findings
                .iter()
                .all(|own| own.earlier_id.as_ref() != Some(&known.id))
    };
    let is_withdrawn = |known: &SeatFinding| {
        let mut answers = now
            .answers
            .iter()
            .filter(|own| own.ruling == Some(Ruling::Withdrawn));
        answers.any(|own| (own.finding.seat, &own.finding.text) == (known.seat, &known.text))
    };
    let fixed = |known: &SeatFinding| Fixed {
        text: known.text.clone(),
        id: Some(known.id.clone()),
        words: Vec::new(),
        how: if is_withdrawn(known) {
            Remedy::Withdrawn
        } else {
            Remedy::Corrected
        },
    };
    earlier.iter().filter(is_fixed).map(fixed).collect()
}
