use serde_json::json;
use tribunal_core::claim::Claim;
use tribunal_core::claim::case::conclude;
use tribunal_core::limits::{FULL_PAGE_BYTES, RESULT_BYTES};
use tribunal_core::result::caveat::Speaker::Judge;
use tribunal_core::result::caveat::{Caveat, Doubt};
use tribunal_core::result::{
    Aside, Body, Coverage, Detail, DocumentClaim, DocumentVerdicts, FoundClaim, Place, Reason,
    RunResult, SetAside, ShownPassage, SourceList, Status, Verdict,
};
use tribunal_core::stage::{Stage, StageRecord};

use crate::support::{POLICY, failure, one_round, passage};

/// A document run in which every text is `text`, and the last stage failed.
fn document(claims: usize, text: &str) -> RunResult {
    let reply = json!({
        "supporting": ["P1.1", "P2.1"], "refuting": ["P3.1"],
        "summary": text, "verdict": "partially_true", "confidence": 0.75,
    });
    let mut sources = SourceList::default();
    let mut verdicts = DocumentVerdicts::default();
    for n in 0..claims {
        let passages =
            [0, 1, 2].map(|p| passage(p, &format!("https://a.example/{n}/{p}"), &[text]));
        let case = one_round(Claim::new(text), &passages, reply.clone());
        verdicts.claims.push(DocumentClaim {
            position: None,
            verdict: conclude(&case, &POLICY, &mut sources).verdict,
            cites: Vec::new(),
            place: Place {
                passage: text.to_owned(),
                start: 0,
                end: 1,
                locator: None,
            },
        });
    }
    let mut stages = vec![StageRecord::new(Stage::Search); 6 * claims];
    stages.push(StageRecord::failed(Stage::Judge, failure()));
    let body = Body::Document(Box::new(verdicts));
    let mut result = RunResult::new("id".to_owned(), Status::Incomplete, body, stages);
    result.sources = sources.into_sources();
    result.passages.push(ShownPassage {
        shown_for: Vec::new(),
        claim: Some(0),
        reference: None,
        id: "P1".to_owned(),
        source: "S1".to_owned(),
        sentences: vec![text.to_owned()],
    });
    result
}

#[test]
fn full_is_the_whole_result_and_standard_only_lacks_the_passages() {
    let mut result = document(2, "Short.");
    let read = |value| serde_json::from_value::<RunResult>(value).unwrap();
    assert_eq!(read(result.at_detail(Detail::Full)), result);
    let standard = read(result.at_detail(Detail::Standard));
    result.passages.clear();
    assert_eq!(standard, result);
}

#[test]
fn summary_keeps_one_quotation_on_each_side_and_says_that_it_is_one() {
    let summary = document(1, "Short.").into_page(Detail::Summary, 1).unwrap();
    let evidence = &found(&summary).claims[0].verdict.evidence;
    assert_eq!(
        Vec::from_iter(evidence.iter().map(|own| own.supports)),
        [true, false]
    );
    assert_eq!(summary.sources.len(), 2);
    assert!(summary.cuts[0].starts_with("A summary") && summary.cuts[0].contains("only 1 a side"));
}

#[test]
fn summary_says_each_caveat_once_and_loses_none() {
    let mut whole = mixed(8);
    whole.add_caveat(not_saved(9));
    let summary = whole.at_detail(Detail::Summary);
    let text = summary.to_string();
    for own in &whole.caveats {
        assert_eq!(text.matches(&own.message).count(), 1, "{}", own.message);
        assert!(text.contains(&format!("\"code\":\"{}\"", own.code)));
    }
    assert_eq!(
        summary["human_review"],
        json!({"required": whole.human_review.required})
    );
}

/// Every page, once each is known to fit and to speak for the whole.
fn pages(whole: &RunResult, detail: Detail) -> Vec<RunResult> {
    let page = |number| whole.clone().into_page(detail, number);
    let of = page(1).unwrap().page.unwrap().of;
    assert!(page(0).is_err() && page(of + 1).is_err());
    let checked = |number| {
        let json = serde_json::to_string(&page(number).unwrap()).unwrap();
        let most = match detail {
            Detail::Full => FULL_PAGE_BYTES + 2_000,
            _ => RESULT_BYTES,
        };
        assert!(json.len() <= most, "page {number} has {}", json.len());
        let own: RunResult = serde_json::from_str(&json).unwrap();
        let place = own.page.clone().unwrap();
        assert_eq!((place.number, place.of), (number, of));
        let next = format!("page {}.", number + 1);
        assert_eq!(
            place.next.map(|own| own.ends_with(&next)),
            (number < of).then_some(true)
        );
        assert_eq!(own.passed, whole.passed);
        assert_eq!(own.human_review.required, whole.human_review.required);
        assert_eq!(found(&own).counts, found(whole).counts);
        assert_eq!(found(&own).coverage, found(whole).coverage);
        assert!(own.clone().whole().is_err());
        own
    };
    (1..=of).map(checked).collect()
}

fn found(result: &RunResult) -> &DocumentVerdicts {
    match &result.body {
        Body::Document(found) => found,
        _ => panic!("the kind changed"),
    }
}

fn joined<T: Clone>(pages: &[RunResult], list: impl Fn(&RunResult) -> &Vec<T>) -> Vec<T> {
    pages.iter().flat_map(list).cloned().collect()
}

/// Its claims are in turn no claim, sound, unchecked and faulty, and each other list is as long.
fn mixed(count: usize) -> RunResult {
    let mut result = document(count, &"word ".repeat(30));
    let Body::Document(found) = &mut result.body else {
        panic!("no document");
    };
    for (at, DocumentClaim { verdict, place, .. }) in found.claims.iter_mut().enumerate() {
        if at % 4 < 3 {
            verdict.problems.clear();
            verdict.evidence.retain(|own| own.supports);
            verdict.verdict = [Some(Verdict::Inconclusive), Some(Verdict::True), None][at % 4];
            verdict.reason = (at % 4 == 0).then_some(Reason::NotCheckable);
            verdict.confidence = None;
        }
        let text = format!("Entry {at}. {}", verdict.claim);
        found.unchecked_claims.push(FoundClaim {
            claim: text.clone(),
            place: place.clone(),
        });
        found.set_aside.push(SetAside {
            start: at,
            end: at + 1,
            standing: Aside::Label,
            text: text.clone(),
        });
        let reference = json!({"id": at.to_string(), "text": text, "status": "not_found", "differences": [], "note": ""});
        found
            .references
            .push(serde_json::from_value(reference).unwrap());
    }
    found.counts = found.claims.iter().map(|own| &own.verdict).collect();
    found.coverage = Some(Coverage {
        sentences: 3 * count,
        ..Coverage::default()
    });
    let own = (0..count).map(|at| Doubt::LinksRemoved(Judge, at).caveat(Some(at)));
    result.set_caveats(own.chain([not_saved(0)]).collect());
    result
}

fn not_saved(disk: usize) -> Caveat {
    Doubt::NotSaved(format!("disk {disk} is full")).caveat(None)
}

#[test]
fn pages_hold_every_entry_once_and_uncut_with_problems_first() {
    let whole = mixed(200);
    for (detail, kinds) in [
        (Detail::Standard, &[3, 2, 1, 0][..]),
        (Detail::Summary, &[3, 2]),
    ] {
        let pages = pages(&whole, detail);
        let claims = joined(&pages, |page| &found(page).claims);
        let order = kinds.iter().flat_map(|&kind| (kind..200).step_by(4));
        assert!(claims.iter().map(|own| own.position).eq(order.map(Some)));
        for page in &pages {
            assert!(page.caveats.contains(&not_saved(0)));
            assert!(page.stages.iter().any(|stage| stage.error.is_some()));
            assert!(page.cuts.last().unwrap().starts_with("This is page"));
            for own in &found(page).claims {
                let at = own.position.unwrap();
                let before = &found(&whole).claims[at].verdict;
                assert!(detail == Detail::Summary || own.verdict == *before);
                assert_eq!(own.verdict.summary, before.summary);
                let on = |of: &RunResult| {
                    Vec::from_iter(of.caveats.iter().filter(|c| c.claim == Some(at)).cloned())
                };
                assert_eq!(on(page), on(&whole));
                assert!((own.verdict.evidence.iter()).all(|e| page.source(&e.source).is_some()));
            }
        }
        let all = found(&whole);
        assert_eq!(
            joined(&pages, |p| &found(p).unchecked_claims),
            all.unchecked_claims
        );
        assert_eq!(joined(&pages, |p| &found(p).references), all.references);
        let set_aside = joined(&pages, |p| &found(p).set_aside);
        match detail {
            Detail::Summary => assert!(set_aside.is_empty()),
            _ => assert_eq!(set_aside, all.set_aside),
        }
    }
}

#[test]
fn only_a_claim_that_fits_no_page_is_cut() {
    let mut whole = mixed(40);
    if let Body::Document(found) = &mut whole.body {
        found.claims[7].verdict.summary = "東\"\n".repeat(20_000);
    }
    let claims = joined(&pages(&whole, Detail::Standard), |page| &found(page).claims);
    assert_eq!(claims.len(), 40);
    for own in claims {
        assert_eq!(
            own.verdict.summary.ends_with("[cut]"),
            own.position == Some(7)
        );
    }
}

#[test]
fn paging_drops_no_grave_caveat_however_many_there_are() {
    let mut result = document(100, "Short.");
    let minor = (0..500).map(|n| Doubt::LinksRemoved(Judge, n).caveat(Some(n % 100)));
    let of_claims = (0..100).map(|n| Doubt::RefutationDropped.caveat(Some(n)));
    result.set_caveats(
        minor
            .chain(of_claims)
            .chain((0..1_000).map(not_saved))
            .collect(),
    );
    let grave = &result.caveats[500..];
    for detail in [Detail::Summary, Detail::Standard] {
        let pages = pages(&result, detail);
        let caveats = joined(&pages, |page| &page.caveats);
        assert!(grave.iter().all(|own| caveats.contains(own)));
        for page in &pages {
            assert!(page.warnings.contains(&not_saved(0).message));
            assert_eq!(
                (page.passed, page.human_review.required),
                (Some(false), true)
            );
            assert_eq!(
                page.human_review.reasons.is_empty(),
                found(page).claims.is_empty()
            );
            assert!(page.body.verdicts().all(|claim| claim.problems.len() == 1));
        }
    }
}

#[test]
fn full_pages_join_to_the_very_same_result() {
    let mut whole = mixed(300);
    assert_eq!(mixed(8).into_page(Detail::Full, 1).unwrap().page, None);
    let reusable = (0..100).map(|key| (key.to_string(), json!("reply ".repeat(2_000))));
    whole.reusable = reusable.collect();
    if let Body::Document(found) = &mut whole.body {
        found.document_text = Some("東\"\n".repeat(200_000));
    }
    let joined = pages(&whole, Detail::Full)
        .into_iter()
        .reduce(|mut all, next| {
            all.append(next);
            all
        });
    assert!(joined.unwrap().whole() == Ok(whole));
}

#[test]
fn a_cancelled_run_promises_no_further_page() {
    let mut whole = mixed(100);
    whole.status = Status::Cancelled;
    let page = whole.into_page(Detail::Standard, 1).unwrap().page.unwrap();
    assert!(page.next.unwrap().contains("lost"));
}
