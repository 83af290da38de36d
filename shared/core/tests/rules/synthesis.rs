use serde_json::{Value, json};
use tribunal_core::result::SourceList;
use tribunal_core::review::Recommendation::{self, Proceed, ProceedWithCaution, Reject, Revise};
use tribunal_core::review::Seat;
use tribunal_core::review::Synthesis;
use tribunal_core::review::synthesis;

use crate::support::{
    answered, bench, concept, finding, passage, reply, review, review_reasons, with,
};

fn ruled(replies: [&Value; 3]) -> Synthesis {
    review(&bench(replies)).body.synthesis
}

fn outcome(synthesis: &Synthesis) -> (Option<f64>, Option<Recommendation>) {
    (synthesis.overall_score, synthesis.recommendation)
}

#[test]
fn the_score_is_the_weighted_mean_and_confidence_the_plain_mean() {
    let x = with(reply(9.0), json!({"strategic_value": 6, "confidence": 0.5}));
    let synthesis = ruled([&x, &reply(7.0), &reply(8.0)]);
    // 2.25 + 2.8 + 2.4 is 7.45, which binary arithmetic puts just below the half.
    assert_eq!(outcome(&synthesis), (Some(7.5), Some(Proceed)));
    assert_eq!(synthesis.confidence, Some(0.7));
}

#[test]
fn each_band_begins_at_its_threshold() {
    for (score, band) in [
        (7.5, Proceed),
        (7.4, ProceedWithCaution),
        (5.5, ProceedWithCaution),
        (5.4, Revise),
        (4.0, Revise),
    ] {
        let synthesis = ruled([&reply(score); 3]);
        assert_eq!(outcome(&synthesis), (Some(score), Some(band)));
        assert_eq!(synthesis.veto_triggered, Some(false));
    }
    let below = ruled([&reply(3.6), &reply(4.0), &reply(4.0)]);
    assert_eq!(outcome(&below), (Some(3.9), Some(Reject)));
}

#[test]
fn caps_lower_the_band_and_leave_the_score() {
    let critical = |kind| json!({"findings": [finding(kind, "critical", "Grave.")]});
    for (seat, changes, band) in [
        (2, json!({"security_score": 3.9}), Revise),
        (2, json!({"security_score": 4}), Proceed),
        (2, critical("vulnerability"), Revise),
        (1, critical("concern"), Revise),
        (0, critical("risk"), Revise),
        (0, critical("opportunity"), Proceed),
        (
            0,
            json!({"innovation_score": 3.9, "strategic_value": 4}),
            Revise,
        ),
        (
            1,
            json!({"z_protocol_compliance": false}),
            ProceedWithCaution,
        ),
        (0, json!({"confidence": 0.29}), ProceedWithCaution),
        (0, json!({"confidence": 0.3}), Proceed),
    ] {
        let mut replies = [reply(10.0), reply(10.0), reply(10.0)];
        replies[seat] = with(reply(10.0), changes.clone());
        let synthesis = ruled(replies.each_ref());
        assert_eq!(synthesis.recommendation, Some(band), "{changes}");
        assert!(synthesis.overall_score >= Some(8.0), "{changes}");
    }
}

#[test]
fn a_veto_rejects_caps_the_score_and_gives_its_reason() {
    let flag = json!({"veto_triggered": true, "veto_reason": "It stalks people."});
    let vetoed = review(&bench([&reply(9.0), &with(reply(9.0), flag), &reply(9.0)]));
    let synthesis = &vetoed.body.synthesis;
    assert_eq!(outcome(synthesis), (Some(3.0), Some(Reject)));
    assert_eq!(
        synthesis.founder_summary.verdict,
        "Do not go ahead with this as described. It scored 3.0 of 10. Z vetoed: It stalks people."
    );
    assert!(synthesis.strengths.iter().all(|s| !s.starts_with('Z')));
    assert_eq!(review_reasons(&vetoed.doubts), ["Z vetoed the concept."]);

    let low = ruled([&reply(1.0), &reply(3.9), &reply(1.0)]);
    assert_eq!(outcome(&low), (Some(2.2), Some(Reject)));
    assert_eq!(
        low.veto_reason.unwrap(),
        "The ethics score, 3.9, is below 4."
    );
}

#[test]
fn a_veto_in_an_invalid_reply_stands_while_z_counts_as_failed() {
    let broken = json!({"veto_triggered": true, "ethics_score": 1});
    let body = review(&bench([&reply(9.0), &broken, &reply(9.0)])).body;
    assert_eq!(outcome(&body.synthesis), (None, Some(Reject)));
    assert_eq!(body.synthesis.degraded_agents, [Seat::Z]);
    assert_eq!(body.z_analysis.ethics_score, None);
    assert_eq!(body.z_analysis.veto_triggered, Some(true));
}

#[test]
fn when_every_seat_failed_there_is_no_figure_and_no_praise() {
    let none = review(&[]);
    let summary = &none.body.synthesis.founder_summary;
    assert_eq!(
        summary.verdict,
        "The analysis is incomplete: no valid reply came from X, Z and CS. There is no recommendation."
    );
    assert!(summary.what_works.is_empty() && none.body.synthesis.strengths.is_empty());
    assert_eq!(none.body.synthesis.veto_triggered, None);
    assert!(
        !json!(none.body)
            .to_string()
            .contains(|c: char| c.is_ascii_digit())
    );
    assert!(!none.body.independence.independent);
    assert_eq!(review_reasons(&none.doubts).len(), 1);
}

#[test]
fn a_high_score_does_not_hide_a_vulnerability() {
    let findings = [
        finding("control", "info", "Add a lock."),
        finding("vulnerability", "medium", "No lock."),
        finding("vulnerability", "low", "No log."),
    ];
    let cs = with(reply(9.0), json!({"findings": findings}));
    let body = review(&bench([&reply(7.0), &reply(7.0), &cs])).body;
    let of_cs = body.findings.iter().filter(|f| f.seat == Seat::Cs);
    let ids: Vec<&str> = of_cs.map(|f| f.id.as_str()).collect();
    assert_eq!(ids, ["CS-2", "CS-3", "CS-1"]);
    assert_eq!(body.cs_analysis.vulnerability_count, Some(2));
    let synthesis = body.synthesis;
    let strength = "CS scored security 9 of 10, and still listed 2 problems.";
    assert_eq!(synthesis.strengths, [strength]);
    assert_eq!(synthesis.concerns, ["No lock."]);
    assert_eq!(
        synthesis.founder_summary.things_to_address,
        ["No lock.", "No log."]
    );
    assert_eq!(
        synthesis.founder_summary.next_steps,
        ["A remark.", "A remark.", "Add a lock."]
    );
}

#[test]
fn three_points_apart_is_a_disagreement_and_calls_for_a_person() {
    let apart = review(&bench([&reply(8.2), &reply(5.2), &reply(5.3)]));
    let expected = ["The seats disagree: X scored opportunity 8.2, while Z scored ethics 5.2."];
    assert_eq!(apart.body.synthesis.disagreements, expected);
    assert_eq!(review_reasons(&apart.doubts), expected);
    assert!(review_reasons(&review(&bench([&reply(7.0); 3])).doubts).is_empty());
}

#[test]
fn independence_names_what_seats_shared_but_never_the_key() {
    let mut outcomes = bench([&reply(7.0); 3]);
    assert!(review(&outcomes).body.independence.independent);
    assert!(!review(&outcomes[..2]).body.independence.independent);
    let x = outcomes[0].provenance.clone().unwrap();
    outcomes[1].provenance.as_mut().unwrap().family = x.family;
    let cs = outcomes[2].provenance.as_mut().unwrap();
    (cs.provider, cs.key_fingerprint) = (x.provider, x.key_fingerprint);
    let independence = review(&outcomes).body.independence;
    assert!(!independence.independent);
    assert_eq!(
        independence.summary,
        "Not independent: X and Z shared a model family (family-X); \
         X and CS shared a provider (provider-X) and a key."
    );
    assert!(!json!(independence).to_string().contains("fingerprint"));
}

#[test]
fn a_consult_lists_findings_by_kind_with_quotations_supplied_by_code() {
    let cited = json!({"sentences": ["P1.1", "P4.4"]});
    let findings = [
        with(finding("risk", "high", "Crowded: https://made.up/x"), cited),
        finding("next_step", "info", "Ask ten people."),
    ];
    let outcomes = [answered(
        Seat::X,
        &with(reply(6.0), json!({"findings": findings})),
    )];
    let passages = [passage(0, "https://a.example/", &["Forty firms do this."])];
    let sources = &mut SourceList::default();
    let consult = synthesis::consult(Seat::X, &concept(), &outcomes, &passages, sources);
    let body = json!(consult.body);
    assert_eq!(
        (&body["agent"], &body["innovation_score"]),
        (&json!("X"), &json!(6.0))
    );
    assert_eq!(body["risks"], json!(["Crowded: [link removed]"]));
    assert_eq!(body["next_steps"], json!(["Ask ten people."]));
    let quotation = json!([{"quote": "Forty firms do this.", "source": "S1"}]);
    assert_eq!(body["findings"][0]["evidence"], quotation);
    assert_eq!(consult.doubts.len(), 2);
    assert!(!consult.body.analysis_incomplete);
    let unanswered = synthesis::consult(Seat::Z, &concept(), &outcomes, &passages, sources);
    assert!(unanswered.body.analysis_incomplete);
}

#[test]
fn only_a_critical_finding_calls_for_a_person_and_only_an_opportunity_works() {
    let findings = [
        finding("opportunity", "high", "Tools lie idle."),
        finding("risk", "critical", "Nobody pays."),
    ];
    let x = with(reply(7.0), json!({"findings": findings}));
    let reviewed = review(&bench([&x, &reply(7.0), &reply(7.0)]));
    assert_eq!(
        review_reasons(&reviewed.doubts),
        ["Finding X-2 is critical."]
    );
    let summary = reviewed.body.synthesis.founder_summary;
    assert_eq!(summary.what_works, ["Tools lie idle."]);
}

#[test]
fn a_high_ethics_score_is_no_strength_when_z_objects() {
    let (x, z) = ("X scored opportunity 9 of 10.", "Z scored ethics 9 of 10.");
    for (changes, expected) in [
        (json!({}), vec![x, z]),
        (json!({"z_protocol_compliance": false}), vec![x]),
        (json!({"veto_triggered": true}), vec![x]),
    ] {
        let synthesis = ruled([&reply(9.0), &with(reply(9.0), changes), &reply(7.0)]);
        assert_eq!(synthesis.strengths, expected);
    }
}
