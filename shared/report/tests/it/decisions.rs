//! What a decision can do to any result, and what it cannot.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};
use tribunal_core::result::caveat::Doubt;
use tribunal_core::result::{Body, Choice, ClaimVerdict, Decided, Decision, Flaw, RunResult};

use crate::{SAMPLES, readings};

fn settled(mut result: RunResult) -> RunResult {
    result.set_caveats(result.caveats.clone());
    result
}

/// One for every finding, even those that nobody may decide. `accepts` picks the few not dismissed.
fn decisions(result: &RunResult, accepts: u32) -> Vec<Decided> {
    let findings = result.findings().into_iter().enumerate();
    let decision = |at: usize| Decision {
        choice: if accepts >> (at % 32) & 1 == 1 {
            Choice::Accepted
        } else {
            Choice::Dismissed
        },
        by: "Ana".to_owned(),
        note: "Counted anew".to_owned(),
        at: String::new(),
    };
    findings
        .map(|(at, own)| own.decided(decision(at), &result.body))
        .collect()
}

fn undecided(mut value: Value) -> Value {
    if let Some(fields) = value.as_object_mut() {
        fields.retain(|name, _| !["decision", "cleared"].contains(&&**name));
        fields
            .values_mut()
            .for_each(|own| *own = undecided(own.take()));
    }
    (value.as_array_mut().into_iter().flatten()).for_each(|own| *own = undecided(own.take()));
    value
}

fn verdicts(result: &mut RunResult) -> Vec<&mut ClaimVerdict> {
    match &mut result.body {
        Body::Claim(own) => vec![own],
        Body::Document(found) => found
            .claims
            .iter_mut()
            .map(|own| &mut own.verdict)
            .collect(),
        _ => Vec::new(),
    }
}

fn any_result() -> impl Strategy<Value = RunResult> {
    (0..SAMPLES.len(), 0..6).prop_map(|(at, doubt)| {
        let mut result = SAMPLES[at].result.clone();
        let undone = [Doubt::Cancelled, Doubt::ReferencesUnlisted(2)];
        (undone.into_iter().nth(doubt as usize))
            .into_iter()
            .for_each(|own| result.add_caveat(own.caveat(None)));
        settled(result)
    })
}

proptest! {
    #![proptest_config(Config { cases: 400, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..Config::default() })]

    #[test]
    fn it_changes_no_verdict_and_clears_nothing_unchecked(before in any_result(), accepts in prop_oneof![Just(0), any::<u32>()]) {
        let mut after = before.clone();
        after.decide(&decisions(&before, accepts));
        prop_assert_eq!(undecided(json!(after)), undecided(json!(before)));
        let findings = after.findings();
        let is_undone = findings.iter().any(|own| {
            own.gap.is_some()
                || matches!(own.kind, Flaw::Incomplete | Flaw::NothingConfirmed)
                || own.kind.rule() == "cancelled"
        });
        let is_accepted = findings.iter().any(|own| !own.is_echo && own.decision.is_some_and(|own| !own.dismisses()));
        prop_assert!(after.cleared != Some(true) || !is_undone && !is_accepted);
        if !after.decisions().is_empty() {
            prop_assert!(readings(&after).iter().all(|own| own.contains("by ana: counted anew")));
        }
    }

    #[test]
    fn it_lapses_with_its_sentence_or_its_evidence(mut result in any_result(), chosen: prop::sample::Index, is_sentence: bool) {
        let all = decisions(&result, 0);
        result.decide(&all);
        let decided_in = |result: &RunResult| -> Vec<usize> {
            let findings = result.findings().into_iter().filter(|own| own.decision.is_some());
            findings.filter_map(|own| Some(own.claim?.position)).collect()
        };
        let mut before = decided_in(&result);
        if before.is_empty() {
            return Ok(());
        }
        let at = *chosen.get(&before);
        let verdict = verdicts(&mut result).swap_remove(at);
        match verdict.evidence.first_mut().filter(|_| !is_sentence) {
            Some(evidence) => evidence.quote += " It was revised.",
            None => verdict.claim += " Or so.",
        }
        let mut result = settled(result);
        result.decide(&all);
        let mut after = decided_in(&result);
        prop_assert!(!after.contains(&at));
        // The sentences just after it may point back to it.
        for all in [&mut before, &mut after] {
            all.retain(|own| !(at..=at + 4).contains(own));
        }
        prop_assert_eq!(after, before);
    }
}

#[test]
fn dismissing_what_a_person_is_shown_clears_a_result_that_was_checked_whole() {
    let mut cleared = 0;
    for sample in SAMPLES.iter().filter(|own| own.result.cuts.is_empty()) {
        let mut result = settled(sample.result.clone());
        let steps = tribunal_report::steps(&result);
        let mut all = decisions(&result, 0);
        all.retain(|own| steps.iter().any(|step| step.id == own.id));
        result.decide(&all);
        let is_whole = steps.iter().all(|own| own.can_be_decided);
        assert_eq!(
            result.cleared,
            result.passed.map(|_| is_whole),
            "{}",
            sample.name
        );
        cleared += usize::from(result.passed == Some(false) && is_whole);
    }
    assert!(cleared >= 3);
}
