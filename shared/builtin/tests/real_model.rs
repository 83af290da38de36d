//! The real models, from the hub. The expected verdicts are model-labelled.
#![cfg(test)]

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use serde::Deserialize;
use serde_json::json;
use tribunal_builtin::{Builtin, SURE, judge};
use tribunal_core::claim::Claim;
use tribunal_core::evidence::{Origin, Passage};
use tribunal_core::result::caveat::CaveatCode;
use tribunal_core::result::{ClaimVerdict, ProblemKind, Reason, RunResult, Verdict};
use tribunal_core::settings::Settings;
use tribunal_core::task::{CallerDocument, GROUNDING, Task, VerifyOptions};
use tribunal_entailment::{Classifier, ModelError, Pair, Precision};
use tribunal_models::builtin::{DEFAULT_MODEL, Offer};
use tribunal_pipeline::{FixedServices, Job, Runs, Submission};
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

/// The verdict or its reason, and then each problem's words, with any correction.
fn outcome(result: &RunResult) -> String {
    let found = result
        .body
        .verdicts()
        .filter(|own| !own.is_no_claim())
        .last()
        .unwrap();
    let name = found.reason.map_or(json!(found.verdict), |own| json!(own));
    let mut all = vec![name.as_str().unwrap().to_owned()];
    for problem in found.problems.iter().filter(|own| own.words != found.claim) {
        let correction = problem.correction.iter().map(|own| format!(">{own}"));
        all.push(problem.words.clone() + &String::from_iter(correction));
    }
    all.join(" ")
}

/// Each is the sources, divided by "§", a draft, and the outcome of its last sentence.
async fn assert_outcomes(cases: &[(&str, &str, &str)]) {
    let mut wrong = Vec::new();
    for &(sources, text, expected) in cases {
        let documents = sources
            .split('§')
            .flat_map(|own| options(own).documents)
            .collect();
        let task = Task::Document {
            text: text.to_owned(),
            max_claims: 20,
            options: VerifyOptions {
                documents,
                ..options("")
            },
        };
        let result = run(Job::new(task).unwrap()).await;
        let found = outcome(&result)
            + if result.human_review.required {
                " review"
            } else {
                ""
            };
        wrong.extend(
            (found != expected)
                .then(|| format!("{sources} | {text}\n   got {found}\n  want {expected}")),
        );
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[tokio::test]
#[ignore = "downloads a model"]
async fn being_said_is_not_being_so() {
    let (ban, open) = ("The land has banned all petrol cars.", "no_evidence");
    assert_outcomes(&[
        ("The land has banned all petrol cars, it says. That is false.", ban, open),
        ("The land has banned all petrol cars. This is not true.", ban, open),
        ("The land has banned all petrol cars. The ministry has denied this.", ban, open),
        ("A post claims that the land has banned all petrol cars.", ban, open),
        ("According to a blog, the land has banned all petrol cars.", ban, open),
        ("Has the land banned all petrol cars?", ban, open),
        ("If the land has banned all petrol cars, dealers are in trouble.", ban, open),
        ("Suppose the land has banned all petrol cars.", ban, open),
        ("# Myths\n\nThe land has banned all petrol cars.", ban, open),
        ("Myth: the land has banned all petrol cars.", ban, "false"),
        ("A flyer says that the mill had 40 staff in 2020. That is wrong.", "The mill had 40 staff in 2020.", open),
        ("The state has banned all petrol cars. That is false.", "The state has banned all petrol cars.", open),
("The mayor announced a ban. That is false.", "The mayor announced a ban.", open),
("The land has banned all petrol cars. That is a first.", ban, "true"),
        ("A post claims that the land has banned all petrol cars. That is false.", "A post claims that the land has banned petrol cars.", "true"),
        ("The land has banned all petrol cars, and dealers say that they will suffer.", ban, "true"),
        ("Some say the land has banned all petrol cars. The land has banned all petrol cars from its roads.", ban, "true"),
    ])
    .await;
}

#[tokio::test]
#[ignore = "downloads a model"]
async fn a_sentence_that_disagrees_stops_a_pass() {
    let disputed = "conflicting review";
    assert_outcomes(&[
        ("The budget is 14 million euros.§This replaces the January plan. The budget is 19 million euros.", "The budget is 14 million euros.", disputed),
        ("The fund holds 14 million euros. Correction: the fund holds 19 million euros.", "The fund holds 14 million euros.", disputed),
        ("The bridge is open to cars.§The bridge is not open to cars.", "The bridge is open to cars.", disputed),
        ("Ada Lind is the chief engineer.§Bo Berg is the chief engineer.", "Ada Lind is the chief engineer.", disputed),
        ("The council approved the plan. A week later the council rejected the plan.", "The council approved the plan.", disputed),
        ("The bridge reopened on 9 March.§The bridge reopened on 12 April.", "The bridge reopened on 9 March.", disputed),
        ("Bridge 1 has 40 lamps. Bridge 2 has 40 lamps. Bridge 3 has 50 lamps.", "Bridge 1 has 40 lamps.", "true"),
("Ada Lind visited Rome. Ada Lind visited Oslo.", "Ada Lind visited Rome.", "true"),
        ("The Alder mill ground rye. The Birch mill ground oats.", "The Alder mill ground rye.", "true"),
        ("The mill had 14 staff in 2020. The mill had 19 staff in 2021.", "The mill had 14 staff in 2020.", "true"),
    ])
    .await;
}

#[tokio::test]
#[ignore = "downloads a model"]
async fn a_small_change_does_not_pass_and_a_right_figure_is_not_corrected() {
    let margins = "The gross margin was 61.0% for the quarter. For next quarter we forecast a gross margin of 66.0%.";
    assert_outcomes(&[
        (
            "The drug may cause liver damage.",
            "The drug will cause liver damage.",
            "no_evidence",
        ),
        (
            "Ada Okoro-Reid is the chief engineer.",
            "Ada Okoro-Reed is the chief engineer.",
            "false Reed>Reid",
        ),
        (
            margins,
            "The gross margin was 61.0% for the quarter.",
            "true",
        ),
        (
            margins,
            "This quarter's gross margin came to 61.0%.",
            "true",
        ),
        (
            "The firm borrowed $4,663 million to build the port.",
            "To build the port, the firm borrowed $4.7bn.",
            "true",
        ),
        (
            "The council approved a new bridge and rejected a car park.",
            "The council rejected:\n\n- a new bridge",
            "no_evidence",
        ),
        (
            "The council approved a new bridge and rejected a car park.",
            "The council rejected:\n\n- a car park",
            "true",
        ),
        (
            "# East\n\nSales fell sharply.\n\n# West\n\nSales held steady.",
            "# West\n\nSales fell sharply.",
            "no_evidence",
        ),
        (
            "# East\n\nSales fell sharply.\n\n# West\n\nSales held steady.",
            "# East\n\nSales fell sharply.",
            "true",
        ),
        (
            SOURCE,
            "The documents provided do not mention the fire.",
            "no_evidence",
        ),
    ])
    .await;
}

#[tokio::test]
#[ignore = "downloads a model"]
async fn a_claim_that_reaches_further_than_its_source_does_not_pass() {
    let (open, depots) = (
        "no_evidence",
        "# Depots\n\n## York depot\n\nMeals are free.\n\n## Hull depot\n\nMeals cost £4.",
    );
    assert_outcomes(&[
        ("In rats, the dye causes tumours.", "The dye causes tumours.", open),
        ("The dye causes tumours in rats.", "The dye causes tumours.", open),
        ("Among smokers, the drug halved relapses.", "The drug halved relapses.", open),
        ("Guests may use the pool only with a key.", "Guests may use the pool.", open),
        ("The hall will be sold, subject to a vote.", "The hall will be sold.", open),
        ("In rats, the dye causes tumours.", "The dye causes tumours in rats.", "true"),
        ("After a long debate, the council sold the hall.", "The council sold the hall.", "true"),
        (depots, "Meals are free at the Hull depot.", "no_evidence Hull"),
        (depots, "Meals are free at the York depot.", "true"),
        ("These motions were defeated:\n\n- Cats are banned from the yard.\n- Rents rise in May.\n\nThe lift was mended.", "Cats are banned from the yard.", open),
        ("These motions were defeated:\n\n- Cats are banned from the yard.\n- Rents rise in May.\n\nThe lift was mended.", "The lift was mended.", "true"),
        ("Tenants must not:\n\n- keep bicycles in the hall;\n- sublet a room.", "Tenants must not keep bicycles in the hall.", "true"),
        ("Two rumours spread that day. The dam had cracked. The mayor had fled. Both rumours proved false.", "The dam had cracked.", open),
        ("Spending on rural buses doubled to £4 million.", "Spending on buses doubled to £4 million.", open),
("Seasonal workers will lose their passes.", "Workers will lose their passes.", open),
("Prizes went to 30 schools or clubs.", "Prizes went to 30 schools.", open),
("The council sold the old hall.", "The council sold the hall.", "true"),
("# Asia\n\nSales grew 27%.\n\n# Europe\n\nSales grew 3%.", "Sales grew 27%.", open),
("# Asia\n\nSales grew 27%.\n\n# Europe\n\nSales grew 3%.", "In Asia, sales grew 27%.", "true"),
("In rats, the dye slowed growth. It also caused tumours.", "The dye caused tumours.", open),
("The mill employs 59 people.", "59 people work at the mill.", "true"),
("Ada built the Elm mill in 1840. Bo built the Yew mill in 1700.", "Ada built the Yew mill in 1840.", "no_evidence"),
("Tern Air grew. Its rival Gull Jet struggled. It closed its base in Oslo.", "Tern Air closed its base in Oslo.", "likely"),
        ("The pilot was asleep.§This report supersedes the first report. The pilot was alert.", "The pilot was asleep.", "conflicting review"),
        ("The Alderbrook mill is open to visitors.", "The Aldermere mill is open to visitors.", "no_evidence Aldermere"),
    ])
    .await;
}

#[tokio::test]
#[ignore = "downloads a model"]
async fn what_it_only_leans_to_is_likely_and_keeps_its_quotation() {
    let result = run(claim_in("The mill is well visited.", SOURCE)).await;
    let found = result.body.verdicts().next().unwrap();
    assert_eq!(
        (outcome(&result), result.passed),
        ("likely".to_owned(), Some(false)),
        "{found:?}"
    );
    assert!(found.confidence >= Some(0.5) && !found.evidence.is_empty());
}

#[tokio::test]
#[ignore = "downloads a model"]
async fn one_page_that_a_search_found_is_not_enough() {
    let folder = BUILTIN.fetch(DEFAULT_MODEL, Arc::new(drop)).await.unwrap();
    let model = Classifier::open(&folder, Precision::Fast).unwrap();
    let page = |(number, sentence): (usize, &&str)| {
        let origin = Origin {
            title: String::new(),
            url: Some(format!("https://{number}.example/")),
            published: None,
            retrieved_at: String::new(),
            retracted: false,
            sha256: None,
        };
        Passage::new(number, origin, vec![(*sentence).to_owned()])
    };
    let [slate, again, rye] = [
        "Oda Mill has a roof of slate.",
        "Slate covers the roof of Oda Mill.",
        "Oda Mill ground rye.",
    ];
    for (pages, cites, verdict, quotations) in [
        (&[slate, rye][..], false, Verdict::Inconclusive, 1),
        (&[slate, again], false, Verdict::True, 2),
        (&[slate], true, Verdict::True, 1),
    ] {
        let claim = Claim::new("Oda Mill has a slate roof.");
        let passages = Vec::from_iter(pages.iter().enumerate().map(page));
        let found = judge(&model, &[Submission { claim, cites }], &passages, SURE).unwrap();
        let found = &found[0].judgement;
        assert_eq!(
            (found.verdict, found.supporting.len()),
            (verdict, quotations),
            "{found:?}"
        );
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
    let answer =
        |text, question: &str| run(draft(text).answering(Some(question.to_owned())).unwrap());
    let pointing = answer(
        "According to passage 1, the roof is made of slate.",
        "Describe the roof.",
    )
    .await;
    assert_eq!(pointing.passed, Some(true));
    let declined = answer("The passages do not say who owns it.", "Who owns it?").await;
    assert!(has(&declined, CaveatCode::OnlyDeclines) && declined.passed == Some(false));
    assert_eq!(
        declined.body.verdicts().next().unwrap().reason,
        Some(Reason::NotCheckable)
    );
}

#[tokio::test]
#[ignore = "downloads a model"]
async fn another_subject_a_lookalike_or_a_guessed_comparison_does_not_pass() {
    let bikes = "The Swift has a belt drive. The Hauler has a chain drive. The Hauler carries up \
        to 80 kg of cargo. The Hauler weighs 29 kg. The Swift weighs 14 kg.";
    let (heavier, cargo) = (
        "Is the Hauler heavier than the Swift?",
        "It carries up to 80 kg of cargo.",
    );
    for (source, question, text, passes) in [
        (bikes, Some(heavier), "No.", false),
        (
            bikes,
            Some("Is the Swift heavier than the Hauler?"),
            "Yes.",
            false,
        ),
        (bikes, Some("How much does the Swift carry?"), cargo, false),
        (bikes, Some("How much does the Hauler carry?"), cargo, true),
        (
            bikes,
            None,
            "The Swift has a belt drive. It carries up to 80 kg of cargo.",
            false,
        ),
        (bikes, None, "## Swift\n\n- Has a chain drive", false),
        (bikes, None, "## Hauler\n\n- Has a chain drive", true),
        (
            "The package requires Python 3.10.",
            None,
            "The package requires Python 3.1.",
            false,
        ),
        (
            "The server listens on port 8080.",
            None,
            "The server listens on port 8100.",
            false,
        ),
        (
            "The server listens on port 8080.",
            None,
            "The server listens on port 8080.",
            true,
        ),
        (
            "The laser draws 5 mW.",
            None,
            "The laser draws 5 MW.",
            false,
        ),
        (
            "The flag -v prints the version.",
            None,
            "The flag -V prints the version.",
            false,
        ),
        (
            "Do not charge the battery overnight.",
            None,
            "Charge the battery overnight.",
            false,
        ),
        (
            "The warranty lasts 2 years or 500 cycles, whichever comes first.",
            None,
            "The warranty lasts 2 years.",
            false,
        ),
    ] {
        let task = Task::Document {
            text: text.to_owned(),
            max_claims: 20,
            options: options(source),
        };
        let job = Job::new(task)
            .unwrap()
            .answering(question.map(str::to_owned));
        let result = run(job.unwrap()).await;
        assert_eq!(result.passed, Some(passes), "{text} {:?}", result.body);
    }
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
        probabilities: Vec<f64>,
    }
    let recorded: Recorded = serde_json::from_str(include_str!("pytorch.json")).unwrap();
    let folder = BUILTIN.fetch(DEFAULT_MODEL, Arc::new(drop)).await.unwrap();
    for (precision, tolerance) in [(Precision::Full, 0.001), (Precision::Fast, 0.1)] {
        let classifier = Classifier::open(&folder, precision).unwrap();
        let found = classifier.classify(&recorded.pairs).unwrap();
        for (own, theirs) in found.iter().zip(&recorded.probabilities) {
            assert!(
                (own - theirs).abs() <= tolerance,
                "{precision:?}: {own} {theirs}"
            );
        }
        let alone = classifier.classify(&recorded.pairs[1..2]).unwrap();
        assert!((alone[0] - found[1]).abs() < 1e-4);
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
