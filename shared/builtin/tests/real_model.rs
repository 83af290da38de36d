//! The real models, from the hub. The expected verdicts are model-labelled.
#![cfg(test)]

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use serde::Deserialize;
use tribunal_builtin::Builtin;
use tribunal_core::result::caveat::CaveatCode;
use tribunal_core::result::{ClaimVerdict, ProblemKind, Reason, RunResult, Verdict};
use tribunal_core::settings::Settings;
use tribunal_core::task::{CallerDocument, GROUNDING, Task, VerifyOptions};
use tribunal_entailment::{Classifier, ModelError, Pair, Precision, Probabilities};
use tribunal_models::builtin::{DEFAULT_MODEL, Offer};
use tribunal_pipeline::{FixedServices, Job, Runs};
use tribunal_store::MemoryRuns;

const SMALL_MODEL: &str = "cross-encoder/nli-deberta-v3-small";
const SOURCE: &str = "# Oda Mill

Oda Mill stands beside the Tarn canal. Ada Lind built it in 1874. The mill ground rye until 1961. \
Its wheel is five metres high. The roof is made of slate.

A fire destroyed the granary in March 1902. Nobody was hurt. The council bought the mill for \
80,000 euros. The museum does not open on Mondays. About 12,000 people visit it each year.

| Year | Staff |
|---|---|
| 2020 | 14 |
| 2021 | 19 |
";

static BUILTIN: LazyLock<Builtin> =
    LazyLock::new(|| Builtin::new(&Settings::from_pairs(std::env::vars_os())).unwrap());

fn options(source: &str) -> VerifyOptions {
    let documents = vec![CallerDocument {
        text: source.to_owned(),
        ..CallerDocument::default()
    }];
    VerifyOptions {
        documents,
        strategy: GROUNDING.to_owned(),
        ..VerifyOptions::default()
    }
}

fn claim_in(claim: &str, source: &str) -> Job {
    Job::new(Task::Claim {
        claim: claim.to_owned(),
        options: options(source),
    })
    .unwrap()
}

fn draft(text: &str) -> Job {
    Job::new(Task::Document {
        text: text.to_owned(),
        max_claims: 20,
        options: options(SOURCE),
    })
    .unwrap()
}

async fn run_on(route: &str, job: Job) -> RunResult {
    let mut settings = Settings::default();
    settings.set("TRIBUNAL_MODEL", route);
    settings.set("TRIBUNAL_SOURCES", "none");
    let services = FixedServices::offering(
        Offer::WhenNamed,
        Some(Arc::new(BUILTIN.clone())),
        settings,
        None,
    );
    let runs = Runs::embedded(
        Arc::new(MemoryRuns::default()),
        Arc::new(services.unwrap()),
        None,
    );
    let id = runs.start(job).await.unwrap();
    runs.wait(&id, None, Duration::MAX, &|_| {}).await.unwrap()
}

async fn run(job: Job) -> RunResult {
    BUILTIN
        .prepare(DEFAULT_MODEL, Arc::new(drop))
        .await
        .unwrap();
    run_on("builtin", job).await
}

async fn verdict(claim: &str) -> ClaimVerdict {
    run(claim_in(claim, SOURCE))
        .await
        .body
        .verdicts()
        .next()
        .unwrap()
        .clone()
}

fn has(result: &RunResult, code: CaveatCode) -> bool {
    result.caveats.iter().any(|caveat| caveat.code == code)
}

#[tokio::test]
#[ignore = "downloads a model"]
async fn a_supported_claim_cites_the_fewest_sentences() {
    for (claim, quotes) in [
        ("The roof is made of slate.", &["slate"][..]),
        ("The mill stopped grinding rye in 1961.", &["1961"]),
        ("The granary burned down in 1902.", &["1902"]),
        ("The wheel is 5 metres high.", &["five metres"]),
        ("The council paid 80,000 euros for the mill.", &["80,000"]),
        ("The museum is closed on Mondays.", &["Mondays"]),
        ("According to passage 1, the roof is slate.", &["slate"]),
        ("The mill had 19 staff in 2021.", &["2021"]),
        (
            "The mill ground rye, and its roof is made of slate.",
            &["rye", "slate"],
        ),
    ] {
        let found = verdict(claim).await;
        assert_eq!(found.verdict, Some(Verdict::True), "{found:?}");
        let is_cited = |words: &&str| found.evidence.iter().any(|e| e.quote.contains(words));
        assert!(
            quotes.iter().all(is_cited)
                && found.evidence.len() <= quotes.len() + usize::from(claim.contains("staff")),
            "{found:?}"
        );
    }
}

#[tokio::test]
#[ignore = "downloads a model"]
async fn a_clear_contradiction_is_false_with_its_words_and_their_correction() {
    for (claim, words, correction) in [
        ("The mill ground rye until 1971.", "1971", Some("1961")),
        ("The mill ground wheat until 1961.", "wheat", Some("rye")),
        ("The wheel is nine metres high.", "nine", Some("five")),
        ("The roof is made of tin.", "tin", Some("slate")),
        (
            "A fire destroyed the granary in June 1902.",
            "June",
            Some("March"),
        ),
        (
            "The council bought the mill for 8,000 euros.",
            "8,000",
            Some("80,000"),
        ),
        (
            "The museum opens on Mondays.",
            "The museum opens on Mondays.",
            None,
        ),
    ] {
        let found = verdict(claim).await;
        assert_eq!(found.verdict, Some(Verdict::False), "{found:?}");
        let [problem] = &found.problems[..] else {
            panic!("{found:?}")
        };
        assert_eq!(
            (problem.kind, problem.evidence.len()),
            (ProblemKind::Contradicted, 1)
        );
        assert!(problem.words.starts_with(words), "{found:?}");
        assert_eq!(
            problem.correction.is_some(),
            correction.is_some(),
            "{found:?}"
        );
        assert!(
            correction.is_none_or(|c| problem.correction.as_ref().unwrap().starts_with(c)),
            "{found:?}"
        );
    }
}

#[tokio::test]
#[ignore = "downloads a model"]
async fn silence_is_inconclusive_and_the_unconfirmed_words_are_named() {
    for (claim, words) in [
        ("The mill ground rye for the Danish army.", "Danish army"),
        (
            "A fire destroyed the granary and 40 horses in March 1902.",
            "40 horses",
        ),
        ("Herons nest on the weir.", "Herons nest on the weir."),
        (
            "Canberra is the capital of Australia.",
            "Canberra is the capital of Australia.",
        ),
        (
            "Ada Lind bought the granary.",
            "Ada Lind bought the granary.",
        ),
    ] {
        let found = verdict(claim).await;
        assert_eq!(found.verdict, Some(Verdict::Inconclusive), "{found:?}");
        let problems = Vec::from_iter(found.problems.iter().map(|p| (p.kind, &*p.words)));
        assert_eq!(problems, [(ProblemKind::Unconfirmed, words)]);
    }
}

#[tokio::test]
#[ignore = "downloads a model"]
async fn a_drafts_own_sentences_are_its_claims() {
    let text = "# The mill\n\nWhy visit? Here is why:\n\nOda Mill stands by a canal. It ground barley until 1961.";
    let result = run(draft(text)).await;
    let found = Vec::from_iter(
        result
            .body
            .verdicts()
            .filter(|v| !v.is_no_claim())
            .map(|v| (&*v.claim, v.verdict.unwrap())),
    );
    assert_eq!(
        found,
        [
            ("Oda Mill stands by a canal.", Verdict::True),
            ("It ground barley until 1961.", Verdict::False)
        ]
    );
    assert!(has(&result, CaveatCode::SmallJudge) && result.tokens_used == 0);
    let copy = run(draft(SOURCE)).await;
    assert_eq!(
        (copy.passed, copy.caveats.len()),
        (Some(true), 1),
        "{copy:#?}"
    );
}

#[tokio::test]
#[ignore = "downloads a model"]
async fn a_bare_answer_is_judged_with_its_question() {
    for (question, answer, passes) in [
        ("Is the roof made of slate?", "Yes.", true),
        ("Is the roof made of slate?", "No.", false),
        ("Does the museum open on Mondays?", "No.", true),
        ("Does the museum open on Mondays?", "Yes.", false),
        ("Is the mill haunted?", "No.", false),
        ("Who built Oda Mill?", "Ada Lind", true),
        ("When did a fire destroy the granary?", "1902", true),
        ("When did a fire destroy the granary?", "1961", false),
    ] {
        let result = run(draft(answer).answering(Some(question.to_owned())).unwrap()).await;
        assert_eq!(
            (result.passed, result.body.verdicts().count()),
            (Some(passes), 1),
            "{question} {:?}",
            result.body
        );
    }
    let declined = run(draft("The passages do not say who owns it.")).await;
    assert!(has(&declined, CaveatCode::OnlyDeclines) && declined.passed == Some(false));
    assert_eq!(
        declined.body.verdicts().next().unwrap().reason,
        Some(Reason::NotCheckable)
    );
}

#[tokio::test]
#[ignore = "downloads a model"]
async fn what_it_cannot_read_gets_no_confident_verdict() {
    let german = "Die Mühle wurde im Jahr 1874 von Ada Lind gebaut.";
    for (claim, source) in [
        (german, german),
        (german, SOURCE),
        ("Ada Lind built the mill in 1874.", german),
    ] {
        let result = run(claim_in(claim, source)).await;
        let found = result.body.verdicts().next().unwrap();
        assert_eq!(
            (found.verdict, found.confidence),
            (Some(Verdict::Inconclusive), Some(0.0))
        );
        assert!(has(&result, CaveatCode::OtherLanguage));
    }
    let long = format!(
        "The roof is made of slate, and of {}7 tiles.",
        "7+".repeat(270)
    );
    let found = verdict(&long).await;
    assert!(
        found.verdict == Some(Verdict::Inconclusive) && found.summary.contains("too long"),
        "{found:?}"
    );
}

#[tokio::test]
#[ignore = "downloads a model"]
async fn another_model_loads_by_name_and_its_confidence_is_not_vouched_for() {
    BUILTIN.prepare(SMALL_MODEL, Arc::new(drop)).await.unwrap();
    for (claim, expected) in [
        ("The roof is slate.", Verdict::True),
        ("The roof is made of tin.", Verdict::False),
    ] {
        let result = run_on(&format!("builtin/{SMALL_MODEL}"), claim_in(claim, SOURCE)).await;
        let found = result.body.verdicts().next().unwrap();
        assert_eq!(
            (found.verdict, found.model.as_deref()),
            (Some(expected), Some(SMALL_MODEL))
        );
        assert!(result.warnings.concat().contains("not measured"));
    }
}

#[tokio::test]
#[ignore = "downloads a model"]
async fn the_probabilities_are_pytorchs() {
    /// From `tests/benchmarks/torch_peer.py`.
    #[derive(Deserialize)]
    struct Recorded {
        pairs: Vec<Pair>,
        probabilities: Vec<Probabilities>,
    }
    let recorded: Recorded = serde_json::from_str(include_str!("pytorch.json")).unwrap();
    let folder = BUILTIN.fetch(DEFAULT_MODEL, Arc::new(drop)).await.unwrap();
    for (precision, tolerance) in [(Precision::Full, 0.001), (Precision::Fast, 0.1)] {
        let classifier = Classifier::open(&folder, precision).unwrap();
        let found = classifier.classify(&recorded.pairs).unwrap();
        for (own, theirs) in found.iter().zip(&recorded.probabilities) {
            let gaps = [
                own.entailment - theirs.entailment,
                own.contradiction - theirs.contradiction,
            ];
            assert!(
                gaps.iter().all(|gap| gap.abs() <= tolerance),
                "{precision:?}: {own:?} {theirs:?}"
            );
        }
        let long = Pair {
            premise: "mill ".repeat(600),
            hypothesis: "It is.".to_owned(),
        };
        assert!(matches!(
            classifier.classify(&[long]),
            Err(ModelError::TooLong { .. })
        ));
    }
}
