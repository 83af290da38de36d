//! Follows a seat's findings from one review to the next.

use crate::result::{Change, Fixed, Remedy};
use crate::review::{Opinion, RawFinding};
use crate::review::{Review, SeatFinding};

/// Ties `opinion` to its seat's `earlier` findings. A problem that the seat neither repeats nor
/// calls fixed is added to it, since silence mends nothing.
pub fn carry_over(opinion: &mut Opinion, earlier: &[SeatFinding]) {
    for own in &mut opinion.findings {
        let is_named = |known: &&SeatFinding| {
            let mut named = own.earlier_id.iter();
            named.any(|id| id.eq_ignore_ascii_case(&known.id))
                && known.kind.is_problem() == own.kind.is_problem()
        };
        let same = earlier.iter().find(|known| known.text == own.text);
        own.earlier_id = same
            .or_else(|| earlier.iter().find(is_named))
            .map(|known| known.id.clone());
    }
    for known in earlier.iter().filter(|known| known.kind.is_problem()) {
        let is_it = |id: &String| id.trim().eq_ignore_ascii_case(&known.id);
        let repeated = opinion.findings.iter().flat_map(|own| &own.earlier_id);
        if !repeated.chain(&opinion.fixed).any(is_it) {
            opinion.findings.push(RawFinding {
                kind: known.kind,
                severity: known.severity,
                text: known.text.clone(),
                sentences: Vec::new(),
                earlier_id: Some(known.id.clone()),
            });
        }
    }
}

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
    let fixed = |known: &SeatFinding| Fixed {
        text: known.text.clone(),
        id: Some(known.id.clone()),
        words: Vec::new(),
        how: Remedy::Corrected,
    };
    earlier.iter().filter(is_fixed).map(fixed).collect()
}
