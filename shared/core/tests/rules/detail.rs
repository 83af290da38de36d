use serde_json::json;
use tribunal_core::claim::Claim;
use tribunal_core::claim::case::conclude;
use tribunal_core::limits::RESULT_BYTES;
use tribunal_core::result::caveat::Speaker::Judge;
use tribunal_core::result::caveat::{Caveat, Doubt};
use tribunal_core::result::{
    Body, Detail, DocumentClaim, DocumentVerdicts, Place, RunResult, ShownPassage, SourceList,
    Status,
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
fn summary_keeps_one_quotation_on_each_side_and_says_so() {
    let summary = document(1, "Short.").at_detail(Detail::Summary);
    let evidence = summary["claims"][0]["evidence"].as_array().unwrap();
    let sides: Vec<_> = evidence.iter().map(|e| &e["supports"]).collect();
    assert_eq!(sides, [true, false]);
    assert_eq!(summary["sources"].as_array().unwrap().len(), 2);
    assert_eq!(summary["cuts"][0], "evidence: only 1 a side shown.");
}

#[test]
fn a_large_result_fits_with_every_verdict_and_failure_and_its_cuts_marked() {
    for (claims, text) in [(30, "word ".repeat(120)), (100, "東\"\n".repeat(600))] {
        let cut = document(claims, &text).at_detail(Detail::Standard);
        assert!(cut.to_string().len() <= RESULT_BYTES);
        let cut: RunResult = serde_json::from_value(cut).unwrap();
        assert!(cut.cuts.last().unwrap().contains("full"));
        assert!(cut.stages.iter().any(|stage| stage.error.is_some()));
        let Body::Document(verdicts) = &cut.body else {
            panic!("the kind changed");
        };
        assert_eq!(verdicts.claims.len(), claims);
        for DocumentClaim { verdict, .. } in &verdicts.claims {
            assert!(verdict.verdict.is_some() && verdict.summary.ends_with("[cut]"));
            assert!(
                verdict
                    .evidence
                    .iter()
                    .all(|e| cut.source(&e.source).is_some())
            );
        }
    }
}

#[test]
fn a_cut_for_size_drops_no_grave_caveat() {
    let mut result = document(100, &"word ".repeat(600));
    let minor = (0..2_000).map(|n| Doubt::LinksRemoved(Judge, n).caveat(Some(n % 100)));
    let mut grave: Vec<_> = (0..100)
        .map(|n| Doubt::RefutationDropped.caveat(Some(n)))
        .collect();
    grave.push(Doubt::NotSaved("the disk is full".to_owned()).caveat(None));
    result.set_caveats(minor.chain(grave.clone()).collect());
    for detail in [Detail::Summary, Detail::Standard] {
        let cut: RunResult = serde_json::from_value(result.at_detail(detail)).unwrap();
        assert!(cut.caveats.len() < result.caveats.len());
        for Caveat { code, claim, .. } in &grave {
            assert!(
                cut.caveats
                    .iter()
                    .any(|c| (c.code, c.claim) == (*code, *claim))
            );
        }
        assert!(cut.caveats.contains(&grave[100]));
        assert!(
            cut.warnings
                .iter()
                .any(|line| line.contains("Not saved to history"))
        );
        assert_eq!((cut.passed, cut.human_review.required), (Some(false), true));
        assert_eq!(
            cut.human_review.reasons.len(),
            result.human_review.reasons.len()
        );
        assert!(cut.body.verdicts().all(|claim| claim.problems.len() == 1));
    }
}
