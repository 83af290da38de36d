use serde_json::{Value, json};
use tribunal_core::result::{Body, SourceList};
use tribunal_core::review::Seat;
use tribunal_core::review::SeatReply;
use tribunal_core::review::synthesis::{self, SeatOutcome, Synthesised};
use tribunal_core::stage::{Provenance, StageRecord};
use tribunal_core::task::Concept;

use super::{Sample, finished, passages, rate_limited, record, sample};

fn concept() -> Concept {
    Concept {
        name: "Appointment reminders for small clinics".to_owned(),
        ..Concept::default()
    }
}

pub fn all() -> Vec<Sample> {
    let finding = |kind, severity, text, sentences: &[&str]| json!({"kind": kind, "severity": severity, "text": text, "sentences": sentences});
    let x = json!({
        "innovation_score": 7, "strategic_value": 8.5, "confidence": 0.8,
        "recommendation": "Sell to dental practices first, where an empty chair costs most.",
        "findings": [
            finding("opportunity", "high", "Clinics that tried it want to keep it.", &["P4.1"]),
            finding("risk", "medium", "Practice-management vendors could bundle reminders at no charge.", &[]),
            finding("next_step", "medium", "Ask five pilot clinics to pay for a quarter in advance.", &[]),
        ],
    });
    let z = json!({
        "ethics_score": 7, "z_protocol_compliance": true, "veto_triggered": false, "confidence": 0.75,
        "recommendation": "Acceptable if patients opt in and messages never name the treatment.",
        "findings": [finding("concern", "low", "A reminder on a shared phone can reveal a visit to the family.", &[])],
    });
    let cs = json!({
        "security_score": 4.5, "confidence": 0.7,
        "recommendation": "Fix the reminder links before adding clinics.",
        "findings": [
            finding("vulnerability", "high", "Anyone who is forwarded a link can read and cancel the appointment.", &["P4.2"]),
            finding("control", "high", "Expire each link after the visit, and ask for a date of birth.", &[]),
            finding("question", "info", "Who at the messaging provider can read the messages?", &[]),
        ],
    });
    let reason = "Patients' appointment histories would be sold to insurers without their consent.";
    let veto = json!({
        "ethics_score": 2, "z_protocol_compliance": false, "veto_triggered": true, "confidence": 0.9,
        "veto_reason": reason, "recommendation": "Drop the sale of patient data altogether.",
        "findings": [finding("concern", "critical", "Patients could be refused cover because of visits they believed private.", &[])],
    });
    let bare_veto = json!({"veto_triggered": true, "veto_reason": reason});
    let clean = json!({"security_score": 9, "confidence": 0.6, "recommendation": "Go ahead.", "findings": [finding("question", "info", "Who holds the keys?", &[])]});
    let zero = json!({"security_score": 0, "confidence": 0.6, "recommendation": "Stop.", "findings": [finding("question", "info", "Who holds the keys?", &[])]});
    // Saved runs can hold such a reply, though it is invalid today.
    let mut no_findings = consult("consult-no-findings", Seat::Cs, &clean);
    if let Body::Consult(consult) = &mut no_findings.result.body {
        consult.findings.clear();
    }
    let failed = Value::Null;
    vec![
        review("review", [&x, &z, &cs]),
        review("review-vetoed", [&x, &veto, &cs]),
        review("review-incomplete", [&x, &failed, &cs]),
        review("review-vetoed-incomplete", [&x, &bare_veto, &cs]),
        review("review-all-failed", [&failed; 3]),
        consult("consult", Seat::X, &x),
        consult("consult-vetoed", Seat::Z, &veto),
        no_findings,
        consult("consult-zero", Seat::Cs, &zero),
        consult("consult-incomplete", Seat::Cs, &failed),
    ]
}

fn outcome(seat: Seat, reply: &Value) -> SeatOutcome {
    let reply = SeatReply::parse(seat, reply).ok();
    let is_valid = matches!(reply, Some(SeatReply::Valid(_)));
    let record = StageRecord {
        error: (!is_valid).then(rate_limited),
        ..record(seat.into())
    };
    let route = record.provider.clone().zip(record.model.clone());
    let provenance = route.map(|(provider, model)| Provenance {
        provider,
        family: model.clone(),
        model,
        key_fingerprint: None,
    });
    SeatOutcome {
        record,
        reply,
        provenance,
    }
}

fn review(name: &str, replies: [&Value; 3]) -> Sample {
    let seats = Seat::ALL.into_iter().zip(replies);
    let outcomes: Vec<SeatOutcome> = seats.map(|(seat, reply)| outcome(seat, reply)).collect();
    let mut sources = SourceList::default();
    let joined = synthesis::review(
        "v-1",
        &concept(),
        &outcomes,
        &passages(),
        &mut sources,
        Default::default(),
    );
    wrapped(name, joined, Body::Review, outcomes, sources)
}

fn consult(name: &str, seat: Seat, reply: &Value) -> Sample {
    let outcomes = vec![outcome(seat, reply)];
    let mut sources = SourceList::default();
    let joined = synthesis::consult(seat, &concept(), &outcomes, &passages(), &mut sources);
    wrapped(name, joined, Body::Consult, outcomes, sources)
}

fn wrapped<T>(
    name: &str,
    joined: Synthesised<T>,
    body: fn(Box<T>) -> Body,
    outcomes: Vec<SeatOutcome>,
    sources: SourceList,
) -> Sample {
    let stages = outcomes.into_iter().map(|outcome| outcome.record).collect();
    let mut result = finished(body(Box::new(joined.body)), stages);
    result.set_caveats(joined.doubts.iter().map(|d| d.caveat(None)).collect());
    result.sources = sources.into_sources();
    sample(name, result)
}
