use proptest::prelude::*;
use serde_json::{Value, json};
use tribunal_core::review::Seat;
use tribunal_core::review::synthesis::SeatOutcome;
use tribunal_core::review::{Recommendation, Severity};

use crate::support::{answered, failure, finding, review, review_reasons, seeded};

/// A seat's reply, with scores in tenths and confidence in hundredths.
#[derive(Debug, Clone)]
struct Said {
    scores: [u32; 2],
    confidence: u32,
    compliant: bool,
    veto: bool,
    severities: Vec<usize>,
}

fn said() -> impl Strategy<Value = Said> {
    let score = || prop_oneof![1 => 0..=100u32, 3 => 35..=100u32];
    let flags = (prop::bool::weighted(0.8), prop::bool::weighted(0.1));
    let severities = prop::collection::vec(0..Severity::ALL.len(), 1..3);
    ([score(), score()], 0..=100u32, flags, severities).prop_map(
        |(scores, confidence, (compliant, veto), severities)| Said {
            scores,
            confidence,
            compliant,
            veto,
            severities,
        },
    )
}

fn outcome(seat: Seat, said: &Said) -> SeatOutcome {
    let kind = ["risk", "concern", "vulnerability"][seat as usize];
    let words = format!("words-of-{seat}");
    let listed =
        |&level: &usize| finding(kind, json!(Severity::ALL[level]).as_str().unwrap(), &words);
    let [first, second] = said.scores.map(|tenths| f64::from(tenths) / 10.0);
    let reply = json!({
        "findings": said.severities.iter().map(listed).collect::<Vec<Value>>(),
        "recommendation": words, "confidence": f64::from(said.confidence) / 100.0,
        "innovation_score": first, "strategic_value": second, "security_score": first,
        "ethics_score": first, "z_protocol_compliance": said.compliant,
        "veto_triggered": said.veto, "veto_reason": words,
    });
    answered(seat, &reply)
}

/// A failed seat keeps its reply here, which is the worst case for a leak.
fn outcomes(all: &[Said; 3], failed: [bool; 3]) -> Vec<SeatOutcome> {
    let one = |seat: Seat| {
        let mut outcome = outcome(seat, &all[seat as usize]);
        outcome.record.error = failed[seat as usize].then(failure);
        outcome
    };
    Seat::ALL.map(one).to_vec()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_failed_seat_leaks_nothing(all in [said(), said(), said()], other in said(), seat in 0..3usize, mut failed: [bool; 3]) {
        failed[seat] = true;
        let result = review(&outcomes(&all, failed));
        let mut changed = all.clone();
        changed[seat] = other;
        prop_assert_eq!(&result, &review(&outcomes(&changed, failed)));
        let mut without = outcomes(&all, failed);
        without.remove(seat);
        prop_assert_eq!(&result, &review(&without));

        let body = json!(result.body);
        let analysis = &body[["x_analysis", "z_analysis", "cs_analysis"][seat]];
        prop_assert!(analysis.as_object().unwrap().values().all(Value::is_null));
        let synthesis = result.body.synthesis;
        prop_assert!(synthesis.analysis_incomplete && !review_reasons(&result.doubts).is_empty());
        prop_assert_eq!((synthesis.overall_score, synthesis.confidence), (None, None));
        prop_assert_eq!(synthesis.recommendation.is_some(), synthesis.veto_triggered == Some(true));
    }

    #[test]
    fn a_veto_always_rejects(mut all in [said(), said(), said()], by_flag: bool, low in 0..40u32, x_failed: bool, cs_failed: bool) {
        if by_flag { all[1].veto = true } else { all[1].scores[0] = low }
        let result = review(&outcomes(&all, [x_failed, false, cs_failed]));
        let synthesis = result.body.synthesis;
        prop_assert_eq!(synthesis.recommendation, Some(Recommendation::Reject));
        prop_assert_eq!(synthesis.veto_triggered, Some(true));
        prop_assert!(synthesis.veto_reason.is_some() && !review_reasons(&result.doubts).is_empty());
        prop_assert!(synthesis.overall_score.is_none_or(|score| score <= 3.0));
    }

    #[test]
    fn a_worse_input_never_improves_the_recommendation(all in [said(), said(), said()], seat in 0..3usize, how in 0..7, by in 1..60u32) {
        let mut worse = all.clone();
        let said = &mut worse[seat];
        match how {
            0 => said.scores[0] = said.scores[0].saturating_sub(by),
            1 => said.scores[1] = said.scores[1].saturating_sub(by),
            2 => said.confidence = said.confidence.saturating_sub(by),
            3 => said.compliant = false,
            4 => said.veto = true,
            5 => said.severities.push(by as usize % Severity::ALL.len()),
            _ => said.severities.iter_mut().for_each(|level| *level = (*level + 1).min(4)),
        }
        let [before, after] = [all, worse].map(|all| review(&outcomes(&all, [false; 3])).body.synthesis);
        prop_assert!(after.recommendation.unwrap() <= before.recommendation.unwrap());
        prop_assert!(after.overall_score.unwrap() <= before.overall_score.unwrap());
    }
}
