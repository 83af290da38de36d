//! Drafts whose every sentence is accounted for: their findings, their edits and their reports.

use std::collections::HashSet;

use serde_json::{Value, json};
use tribunal_core::evidence::own_output::{Authorship, authorship};
use tribunal_core::result::caveat::Doubt;
use tribunal_core::result::{
    Body, Corrections, Counts, Coverage, DocumentClaim, DocumentVerdicts, Edit, Gap, RunResult,
    Status,
};
use tribunal_core::run::failure::Failure;
use tribunal_core::stage::{Stage, StageRecord};
use tribunal_documents::{Hint, read_text};
use tribunal_report::{
    Artifact, Check, Tally, Terminal, app_meta, checks, html, html_of_draft, junit, markdown,
    sarif, text,
};

use crate::content::check_result;
use crate::{PIPE, sample};

const RIGHT: &str = "It has 2 arches.";
const WRONG: &str = "Tolls rose by seven percent.";
const GREETING: &str = "Good morning.";

/// A sentence's first word says how it is ruled.
fn ruling(sentence: &str) -> Value {
    match sentence.split(' ').next() {
        Some("Tolls") => {
            let said = [json!({"quote": "Tolls rose by 5%.", "source": "S1"})];
            let problem = json!({"kind": "contradicted", "words": "seven percent", "evidence": said, "correction": "<5%"});
            json!({"verdict": "false", "confidence": 0.9, "problems": [problem]})
        }
        Some("Perhaps") => {
            let quoted = [json!({"supports": true, "quote": "Many cross it.", "source": "S1"})];
            json!({"verdict": "inconclusive", "reason": "likely", "confidence": 0.7, "evidence": quoted})
        }
        Some("Nobody") => {
            json!({"verdict": "inconclusive", "reason": "no_evidence", "confidence": 0.8})
        }
        Some("Good") => json!({"verdict": "inconclusive", "reason": "not_checkable"}),
        Some("Lost") => json!({"summary": format!("Not checked. {}", crash().message)}),
        Some("Capped") => json!({"summary": "The cap on cost was reached."}),
        _ => json!({"verdict": "true", "confidence": 0.9}),
    }
}

fn crash() -> Failure {
    Failure::no_outcome(Stage::Judge)
}

fn draft(name: &str, sentences: &[&str]) -> RunResult {
    let mut start = 0;
    let claim = |sentence: &&str| {
        let end = start + sentence.chars().count();
        let mut own = json!({"claim": sentence, "passage": sentence, "start": start, "end": end, "summary": "", "evidence": []});
        (own.as_object_mut().unwrap()).append(ruling(sentence).as_object_mut().unwrap());
        start = end + 1;
        let mut own: DocumentClaim = serde_json::from_value(own).unwrap();
        own.place_problems();
        own
    };
    let claims: Vec<_> = sentences.iter().map(claim).collect();
    let counts: Counts = claims.iter().map(|own| &own.verdict).collect();
    let coverage = Coverage {
        sentences: claims.len(),
        checked: counts.r#true + counts.r#false + counts.inconclusive,
        no_claim: counts.no_claim,
        set_aside: 0,
        unchecked: counts.incomplete,
    };
    let body = Body::Document(Box::new(DocumentVerdicts {
        document_name: Some(name.to_owned()),
        coverage: Some(coverage),
        counts,
        claims,
        ..DocumentVerdicts::default()
    }));
    let status = Status::complete_if(counts.incomplete == 0);
    RunResult::new("run".into(), status, body, Vec::new())
}

fn changed(mut result: RunResult, change: impl FnOnce(&mut DocumentVerdicts)) -> RunResult {
    let Body::Document(found) = &mut result.body else {
        panic!()
    };
    change(found);
    result.set_caveats(result.caveats.clone());
    result
}

fn ids(result: &RunResult) -> Vec<String> {
    result.findings().into_iter().map(|own| own.id).collect()
}

#[test]
fn an_id_survives_edits_elsewhere_and_tells_equal_sentences_apart() {
    let before = draft("a.md", &[RIGHT, WRONG, WRONG]);
    let after = draft(
        "a.md",
        &[GREETING, "Tolls fell seven percent.", WRONG, RIGHT, WRONG],
    );
    assert_eq!(ids(&before), ids(&after)[1..]);
    assert_eq!(HashSet::<String>::from_iter(ids(&after)).len(), 3);
}

#[test]
fn problems_faulty_references_and_reasons_for_review_carry_their_ids() {
    let references = sample("references").result.body.references().to_vec();
    let mut result = changed(draft("a.md", &[RIGHT, WRONG]), |own| {
        own.references = references
    });
    let doubts = [
        Doubt::ShownInPart,
        Doubt::RepeatsClaim,
        Doubt::ReferencesNotLookedUp,
    ];
    result.set_caveats(doubts.iter().map(|own| own.caveat(Some(0))).collect());
    let (ids, wire) = (ids(&result), json!(result));
    let each = |list: &str, field: &str| {
        Value::from_iter(
            wire[list]
                .as_array()
                .unwrap()
                .iter()
                .map(|own| own[field].clone()),
        )
    };
    assert_eq!(wire["claims"][1]["problems"][0]["id"], ids[0]);
    assert_eq!(each("caveats", "id"), json!([null, ids[1], null]));
    assert_eq!(
        each("references", "finding_id"),
        json!([null, ids[2], null, ids[3], ids[4]])
    );
    assert_eq!(each("references", "id"), json!(["1", "2", "3", "4", "5"]));

    let report = markdown(&result);
    let listed = report
        .split("## ")
        .find(|own| own.starts_with("What to look at"))
        .unwrap();
    assert_eq!(listed.matches("\n- ").count(), 5, "{listed}");
    assert!(listed.contains("Reference not found:** “\\[4\\] Lee"));
    let page = html(&result, None).unwrap();
    assert!(page.contains("href=\"#reference-4\"") && page.contains("id=\"reference-4\""));
}

#[test]
fn what_is_likely_stops_a_pass_and_comes_folded_after_the_problems() {
    let alone = draft("a.md", &["Perhaps it is busy.", RIGHT]);
    assert_eq!((alone.passed, ids(&alone).len()), (Some(false), 1));
    let result = draft("a.md", &["Perhaps it is busy.", "Nobody crosses.", WRONG]);
    let in_order = [
        "likely: 1",
        "problems",
        "tolls rose",
        "nobody crosses",
        "left for you to confirm",
        "perhaps it is busy",
        "may support",
        "many cross it",
    ];
    check_result(&result, &in_order, &["✓ supports"]);
    let folded = text(
        &result,
        Terminal {
            unfolded: false,
            ..PIPE
        },
    );
    assert!(
        folded.contains("confirm: 1") && !folded.contains("Perhaps"),
        "{folded}"
    );
}

#[test]
fn a_report_leads_with_its_coverage_and_folds_what_is_no_claim() {
    let result = changed(draft("a.md", &[GREETING, RIGHT]), |own| {
        let label = json!([{"start": 31, "end": 35, "standing": "label", "text": "XIV."}]);
        own.set_aside = serde_json::from_value(label).unwrap();
        own.coverage = own.coverage.map(|own| Coverage {
            sentences: 3,
            set_aside: 1,
            ..own
        });
    });
    assert_eq!((result.passed, ids(&result)), (Some(true), Vec::new()));
    let coverage = "3 sentences: 1 checked, 1 with no claim, 1 set aside";
    let in_order = [
        "✓ 1 of 1 claim true",
        coverage,
        "✓ passed",
        "sentences with no claim",
        "good morning",
        "sentences set aside",
        "xiv.",
    ];
    check_result(
        &result,
        &in_order,
        &["inconclusive", "not checked", "may make others"],
    );
    let folded = text(&result, Terminal::default());
    assert!(folded.contains("Sentences with no claim: 1") && !folded.contains(GREETING));
    let page = html(&result, Some(&format!("{GREETING} {RIGHT} XIV."))).unwrap();
    assert!(
        page.contains("No claim (1)")
            && page.contains("XIV.")
            && !page.contains("<mark class=\"mixed")
    );
    assert_eq!(
        app_meta(&result, false)["tribunal/view"]["head"]["subject"],
        coverage
    );

    let mut tally = Tally::default();
    (1..=2).for_each(|line| tally.add(&Check::of_row("Row".into(), line, &result)));
    assert!(
        tally
            .markdown()
            .contains("6 sentences: 2 checked, 2 with no claim, 2 set aside")
    );
}

#[test]
fn a_report_is_known_by_its_first_lines_whatever_its_headline() {
    for sentences in [&[GREETING][..], &[RIGHT, WRONG], &[RIGHT, "Capped here."]] {
        let result = draft("a.md", sentences);
        for report in [text(&result, PIPE), markdown(&result)] {
            let opening = Vec::from_iter(report.lines().take(8)).join("\n");
            assert_eq!(authorship(&opening), Authorship::Mixed, "{opening}");
        }
    }
}

#[test]
fn a_sentence_that_only_the_coverage_calls_unchecked_stops_the_pass() {
    let result = changed(draft("a.md", &[RIGHT]), |own| {
        own.coverage = own.coverage.map(|own| Coverage {
            sentences: 2,
            unchecked: 1,
            ..own
        });
    });
    assert_eq!(
        (result.passed, result.gaps()),
        (Some(false), [Gap::Claims].into())
    );
    check_result(
        &result,
        &["not every claim was checked", "only 1 of 2 claims checked"],
        &["✓ passed"],
    );
    assert_eq!(json!(checks(&result))[1]["standing"], "Unchecked");
}

#[test]
fn a_failed_sitting_is_blamed_only_for_the_claims_that_it_cost() {
    let lost = "Lost here.";
    let mut result = draft("a.md", &[lost, lost, lost, RIGHT, "Capped here.", lost]);
    result.stages.push(StageRecord {
        claim: Some(0),
        last_claim: Some(5),
        ..StageRecord::failed(Stage::Judge, crash())
    });
    let in_order = [
        "judge failed on claims 1-3 and 6: ",
        "no verdict on claim 5: the cap on cost was reached",
        "6 sentences: 1 checked, 5 not checked",
    ];
    check_result(&result, &in_order, &["what to look at", "problems"]);
}

#[test]
fn equal_errors_are_both_mended_alike_in_the_file_in_sarif_and_on_the_page() {
    let sentences = ["🌉 stands.", WRONG, WRONG];
    let source = sentences.join(" ");
    for (name, new) in [
        ("a.txt", "<5%"),
        ("a.TEX", "<5\\%"),
        ("a.md", "\\<5%"),
        ("a.html", "&#60;5%"),
    ] {
        let result = draft(name, &sentences);
        let edits = Vec::from_iter(result.findings().into_iter().flat_map(|own| own.edit));
        let edited = Edit::apply(&edits, &source);
        assert_eq!(
            (edited.text, edited.made),
            (source.replace("seven percent", new), 2)
        );

        let (mut log, artifact) = (
            Vec::new(),
            Artifact {
                path: name,
                text: Some(&source),
            },
        );
        sarif(Some(&artifact), checks(&result).into_iter(), &mut log).unwrap();
        let found = &serde_json::from_slice::<Value>(&log).unwrap()["runs"][0]["results"][1];
        let region = json!({"startLine": 1, "startColumn": 54, "endLine": 1, "endColumn": 67});
        assert_eq!(
            found["fixes"][0]["artifactChanges"][0]["replacements"],
            json!([{"deletedRegion": region, "insertedContent": {"text": new}}])
        );
        assert_eq!(found["partialFingerprints"]["finding/v1"], ids(&result)[1]);

        // The page's reader has typed a preface since.
        let typed = format!("Preface. {source}");
        let edited = result.corrected(Corrections::Proposed, &source, &typed);
        assert_eq!(edited.text, typed.replace("seven percent", new));
    }
}

#[test]
fn an_edit_that_clashes_or_has_lost_its_words_is_left_to_a_person() {
    let edit = |start, old: &str, new: &str| Edit {
        start,
        end: start + old.len(),
        old: old.into(),
        new: new.into(),
    };
    let edits = [
        edit(8, "e", "E"),
        edit(0, "a b c", "x"),
        edit(2, "b", "y"),
        edit(4, "c", "z"),
        edit(6, "q", "r"),
        edit(8, "e", "E"),
        edit(20, "f", "g"),
    ];
    let edited = Edit::apply(&edits, "a b c d e");
    assert_eq!(
        (&*edited.text, edited.made, edited.left),
        ("a b c d E", 1, 5)
    );
}

#[test]
fn ten_thousand_claims_reach_every_output() {
    let cycle = [RIGHT, WRONG, GREETING, "Lost here."].into_iter().cycle();
    let sentences = Vec::from_iter(cycle.take(10_000));
    let (source, mut result) = (sentences.join(" "), draft("a.txt", &sentences));
    let sitting = |first| StageRecord {
        claim: Some(first),
        last_claim: Some(first + 24),
        ..StageRecord::failed(Stage::Judge, crash())
    };
    result.stages.extend((0..10_000).step_by(25).map(sitting));
    result.set_caveats(
        (0..10_000)
            .map(|at| Doubt::OtherLanguageCited.caveat(Some(at)))
            .collect(),
    );
    assert!(matches!(&result.warnings[..], [only] if only.starts_with("Claims 1-10000: ")));

    let coverage = "10,000 sentences: 5,000 checked, 2,500 with no claim, 2,500 not checked";
    let page = html_of_draft(&result, &read_text(&source, Hint::default(), true)).unwrap();
    assert_eq!(page.matches("<article").count(), 10_000);
    assert_eq!(page.matches("bad wrong").count(), 2_500);
    for report in [
        page,
        text(&result, PIPE),
        markdown(&result),
        json!(app_meta(&result, false)).to_string(),
    ] {
        assert!(report.contains(coverage));
    }
    let (mut xml, all) = (Vec::new(), checks(&result));
    junit("a.txt", || all.iter().cloned(), &mut xml).unwrap();
    let counts = r#"tests="10001" failures="2500" errors="2501" skipped="2500""#;
    assert!(String::from_utf8(xml).unwrap().contains(counts));
    let findings = result.findings();
    assert_eq!(
        Edit::apply(findings.iter().flat_map(|own| &own.edit), &source).made,
        2_500
    );
}

#[test]
fn an_edit_does_not_follow_its_sentence_into_a_longer_one() {
    let (old, new) = ("45".to_owned(), "32".to_owned());
    let edit = Edit {
        start: 7,
        end: 9,
        old,
        new,
    };
    let moved = |edited| edit.moved(0..9, "Staff: 45", edited).map(|own| own.start);
    assert_eq!(
        [moved("Now. Staff: 45"), moved("Staff: 450")],
        [Some(12), None]
    );
}
