use serde_json::json;
use tribunal_core::claim::Claim;
use tribunal_core::claim::case::{
    CaseFile, Conclusion, Entry, Found, Gathered, Policy, Shown, conclude,
};
use tribunal_core::reply::Judgement;
use tribunal_core::result::caveat::Doubt;
use tribunal_core::result::{
    Body, DocumentClaim, DocumentVerdicts, FoundClaim, Place, RunResult, SourceList, UnreadPart,
};
use tribunal_core::run::failure::{Failure, FailureCode};
use tribunal_core::stage::{FailedRoute, Stage, StageRecord};

use super::{HOSTILE, Made, Sample, finished, passages, rate_limited, record, sample};

const OPENED: &str = "Harwick Bridge opened in 1925.";
const SPAN: &str = "The main span of Harwick Bridge is 412 metres long.";
const TOLL: &str = "Harwick Bridge has been free to cross since 1998.";
const PAINT: &str = "Painting Harwick Bridge takes four years.";
const LONGER: &str = "The main span of Harwick Bridge is 421 metres long.";
const QUOTED: &str = "The mayor called the toll “a disgrace to the town”.";
const HAUNTED: &str = "Harwick Bridge is haunted.";
/// The judge fails on these two.
const FREE: &str = "Crossing Harwick Bridge is free.";
const SLOW: &str = "Harwick Bridge takes four years to paint.";

const DOCUMENT: &str = "A visitor’s guide to Harwick 🌉\n\n\
    No trip is complete without a walk over the estuary. The bridge opened in 1925, and its main \
    span is 412 metres long. Go early, when the fishing boats are coming in.\n\n\
    You can leave your purse at the café. Crossing has been free since 1998.\n\n\
    Spare a thought for the crew overhead. Painting it takes four years. It carries nine million \
    vehicles a year.\n\n\
    The museum on the north bank holds the engineers’ drawings, and opens daily from ten.";

pub fn all() -> Made<Vec<Sample>> {
    let mut doubted = claim(OPENED)?;
    if let Body::Claim(verdict) = &mut doubted.body {
        verdict.reference_checks = serde_json::from_value(json!([
            {"kind": "doi", "reference": "10.5555/fatigue", "status": "retracted", "note": "10.5555/fatigue has been retracted."},
            {"kind": "doi", "reference": "10.5555/spans", "status": "found", "note": "10.5555/spans is registered."},
            {"kind": "case_citation", "reference": "999 U.S. 1", "status": "not_found", "note": "999 U.S. 1 was not found in CourtListener."},
            {"kind": "arxiv", "reference": "2401.00000", "status": "not_checked", "note": "The look-up failed."},
        ]))?;
    }
    doubted.searches.push(serde_json::from_value(json!(
        {"tool": "search_news", "source": "gdelt", "query": "Harwick Bridge", "outcome": "failed", "cause": "no answer in time"}
    ))?);
    doubted.stages[0].error = Some(rate_limited());
    doubted.stages[1].byok = true;
    doubted.stages[1].fell_back_from.push(FailedRoute {
        provider: "groq".into(),
        model: "sample-fast".into(),
        code: FailureCode::ProviderTimeout,
    });
    doubted.saved_to_history = true;
    let places = [
        (
            OPENED,
            "The bridge opened in 1925, and its main span is 412 metres long.",
        ),
        (SPAN, "its main span is 412 metres long."),
        (TOLL, "Crossing has been free since 1998."),
        (PAINT, "Painting it takes four years."),
    ];
    let failed = [places[1], (FREE, places[2].1), (SLOW, places[3].1)];
    let mut capped = document("document-capped", DOCUMENT, &places[1..2], false)?;
    if let Body::Document(verdicts) = &mut capped.result.body {
        verdicts.claims_not_checked = 7;
    }
    capped.result.add_caveat(
        Doubt::ClaimsUnchecked {
            taken_up: 1,
            found: 8,
        }
        .caveat(None),
    );
    let mut unread = document("document-unread", DOCUMENT, &places[1..2], true)?;
    if let Body::Document(verdicts) = &mut unread.result.body {
        (verdicts.claims_not_checked, verdicts.unchecked_claims) = (0, Vec::new());
    }
    Ok(vec![
        sample("claim-true", claim(SPAN)?),
        sample("claim-partial", claim(TOLL)?),
        sample("claim-no-evidence", claim(PAINT)?),
        sample("claim-incomplete", claim(FREE)?),
        sample("claim-false", doubted),
        sample("claim-figure", claim(LONGER)?),
        sample("claim-misquoted", claim(QUOTED)?),
        sample("claim-unsettled", claim(HAUNTED)?),
        document("document-unsearched", DOCUMENT, &places[3..], false)?,
        capped,
        unread,
        document("document", DOCUMENT, &places, false)?,
        document("document-true", DOCUMENT, &places[1..2], false)?,
        document("document-incomplete", DOCUMENT, &failed, true)?,
        document("document-empty", DOCUMENT, &[], false)?,
    ])
}

pub fn hostile_document() -> Made<Sample> {
    let text = format!("{HOSTILE} é🌉 Marked {HOSTILE} end. {}", "W".repeat(900));
    let passage = format!("Marked {HOSTILE} end.");
    document("hostile-text", &text, &[(OPENED, &passage)], false)
}

fn hear(claim: &str, sources: &mut SourceList) -> Made<(Conclusion, StageRecord)> {
    let mut reply = match claim {
        OPENED => json!({
            "verdict": "false", "supporting": ["P3.1"], "refuting": ["P1.1", "P2.1"],
            "summary": "Two sources date the opening to 1932. Building did not begin until 1928.",
            "problems": [{"words": "1925", "kind": "contradicted", "sentences": ["P1.1"], "correction": "1932"}],
        }),
        SPAN => json!({
            "verdict": "true", "supporting": ["P1.2"],
            "summary": "The bridge's history gives the same length.",
        }),
        LONGER => {
            json!({"verdict": "true", "supporting": ["P1.2"], "summary": "The length agrees."})
        }
        QUOTED => json!({"verdict": "true", "supporting": ["P2.2"], "summary": "She said so."}),
        TOLL => json!({
            "verdict": "partially_true", "supporting": ["P2.1"],
            "summary": "Cars have crossed free since 1998, but lorries still pay.",
            "problems": [{"words": "free to cross", "kind": "unconfirmed"}],
        }),
        _ => json!({"verdict": "inconclusive", "summary": "The passages say nothing of ghosts."}),
    };
    reply["confidence"] = json!(0.92);
    let found = match claim {
        PAINT => Found::Nothing { documents: 0 },
        _ => {
            let mut passages = passages();
            passages.retain(|passage| claim == OPENED || !passage.origin.retracted);
            Found::Passages(Shown::new(passages).ok_or("no passages")?)
        }
    };
    let (judged, stage) = match claim {
        FREE | SLOW => (
            Err(rate_limited()),
            StageRecord::failed(Stage::Judge, rate_limited()),
        ),
        PAINT => (Err(rate_limited()), record(Stage::Search)),
        _ => (Ok(Judgement::parse(&reply, &[])?), record(Stage::Judge)),
    };
    let (mut case, policy) = (CaseFile::new(Claim::new(claim)), Policy { rounds: 1 });
    case.append(Entry::Searched(0, Ok(Gathered::new(found))), &policy);
    case.append(Entry::Judged(0, judged), &policy);
    let mut conclusion = conclude(&case, &policy, sources);
    conclusion.verdict.model = conclusion.round.and(stage.model.clone());
    Ok((conclusion, stage))
}

fn claim(text: &str) -> Made<RunResult> {
    let mut sources = SourceList::default();
    let (conclusion, judge) = hear(text, &mut sources)?;
    let body = Body::Claim(Box::new(conclusion.verdict));
    let mut result = finished(body, vec![record(Stage::Search), judge]);
    result.set_caveats(conclusion.doubts.iter().map(|d| d.caveat(None)).collect());
    result.sources = sources.into_sources();
    let outcome = if text == PAINT { "empty" } else { "found" };
    result.searches = serde_json::from_value(json!(
        [{"tool": "search_web", "source": "wikipedia", "query": "Harwick Bridge", "outcome": outcome}]
    ))?;
    Ok(result)
}

fn document(name: &str, text: &str, places: &[(&str, &str)], has_gaps: bool) -> Made<Sample> {
    let place = |passage: &str| -> Made<Place> {
        let start = text[..text.find(passage).ok_or("no such passage")?]
            .chars()
            .count();
        let end = start + passage.chars().count();
        Ok(Place {
            passage: passage.into(),
            start,
            end,
            locator: None,
        })
    };
    let mut sources = SourceList::default();
    let mut caveats = Vec::new();
    let (mut claims, mut stages) = (Vec::new(), vec![record(Stage::Extract)]);
    for (position, (claim, passage)) in places.iter().enumerate() {
        let (conclusion, stage) = hear(claim, &mut sources)?;
        caveats.extend(conclusion.doubts.iter().map(|d| d.caveat(Some(position))));
        claims.push(DocumentClaim {
            position: None,
            verdict: conclusion.verdict,
            place: place(passage)?,
            cites: Vec::new(),
        });
        stages.push(StageRecord {
            claim: Some(position),
            ..stage
        });
    }
    let (mut unchecked_claims, mut unread_parts) = (Vec::new(), Vec::new());
    if has_gaps {
        let claim = "Harwick Bridge carries nine million vehicles a year.".into();
        let found = place("It carries nine million vehicles a year.")?;
        unchecked_claims.push(FoundClaim {
            claim,
            place: found,
        });
        let error = Failure::new(
            FailureCode::ProviderTimeout,
            "The model took too long.",
            "Try again.",
        );
        stages.push(StageRecord::failed(Stage::Extract, error.clone()));
        let (start, end) = (place("The museum")?.start, text.chars().count());
        unread_parts.push(UnreadPart { start, end, error });
    }
    let verdicts = DocumentVerdicts {
        document_text: None,
        document_name: None,
        coverage: None,
        set_aside: Vec::new(),
        counts: claims.iter().map(|claim| &claim.verdict).collect(),
        claims,
        claims_not_checked: unchecked_claims.len(),
        unchecked_claims,
        unread_parts,
        references: Vec::new(),
        layout: None,
        sha256: None,
    };
    let mut result = finished(Body::Document(Box::new(verdicts)), stages);
    result.set_caveats(caveats);
    result.sources = sources.into_sources();
    Ok(Sample {
        document: Some(text.into()),
        ..sample(name, result)
    })
}
