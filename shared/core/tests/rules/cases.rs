//! How the rounds of a case are weighed.

use proptest::prelude::*;
use serde_json::{Value, json};
use tribunal_core::claim::Claim;
use tribunal_core::claim::case::{CaseFile, Entry, Found, Gathered, Next, Round, next_step};
use tribunal_core::evidence::retraction::Retractions;
use tribunal_core::evidence::retrieval::{Pool, Supplied, Wanted};
use tribunal_core::evidence::{Exhibit, Passage};
use tribunal_core::result::caveat::Doubt;
use tribunal_core::result::{Reason, Verdict};

use crate::support::{
    POLICY, case, codes, concluded, failure, found, judgement, passage, result, seeded, with,
};

const SENTENCES: [&str; 3] = [
    "The tower is tall.",
    "The tower is short.",
    "The tower is iron.",
];

fn claim() -> Claim {
    Claim::new("The iron tower is very tall.")
}

fn page(number: usize) -> Passage {
    passage(
        number,
        &format!("https://a.example/{number}"),
        &[SENTENCES[number]],
    )
}

fn searched(round: Round, pages: &[usize]) -> Entry {
    let passages: Vec<_> = pages.iter().copied().map(page).collect();
    Entry::Searched(round, Ok(found(&passages)))
}

fn judged(round: Round, changes: Value) -> Entry {
    Entry::Judged(round, Ok(judgement(changes)))
}

fn undecided(round: Round, changes: Value) -> Entry {
    let open = json!({"verdict": "inconclusive", "follow_up": ["How tall?"]});
    judged(round, with(open, changes))
}

#[test]
fn search_and_judge_take_turns_until_the_last_round() {
    let mut case = CaseFile::new(claim());
    for round in 0..POLICY.rounds {
        assert_eq!(next_step(&case, &POLICY), Next::Search { round });
        case.append(searched(round, &[0]), &POLICY);
        assert_eq!(next_step(&case, &POLICY), Next::Judge { round });
        case.append(undecided(round, json!({})), &POLICY);
    }
    assert_eq!(next_step(&case, &POLICY), Next::Done);
}

#[test]
fn it_is_the_gated_verdict_that_earns_a_follow_up() {
    for (changes, next) in [
        (
            json!({"verdict": "true", "supporting": ["P9.9"]}),
            Next::Search { round: 1 },
        ),
        (
            json!({"verdict": "true", "supporting": ["P1.1"]}),
            Next::Done,
        ),
        (json!({"checkable": false}), Next::Done),
    ] {
        let case = case(claim(), [searched(0, &[0]), undecided(0, changes)]);
        assert_eq!(next_step(&case, &POLICY), next);
    }
}

#[test]
fn not_checked_differs_from_nothing_found() {
    let failed = concluded(&case(claim(), [Entry::Searched(0, Err(failure()))]));
    assert_eq!(
        (failed.verdict.verdict, failed.verdict.reason),
        (None, None)
    );
    assert_eq!(failed.verdict.summary, "Not checked. Throttled. Wait.");
    assert_eq!(codes(&failed.doubts), ["stage_failed"]);
    for (nothing, words) in [
        (Found::Nothing { documents: 0 }, "No passage"),
        (Found::Nothing { documents: 2 }, "There were sources"),
        (Found::NowhereToLook, "Nothing was searched"),
    ] {
        let searched = Entry::Searched(0, Ok(Gathered::new(nothing)));
        let verdict = concluded(&case(claim(), [searched])).verdict;
        assert_eq!(verdict.verdict, Some(Verdict::Inconclusive));
        assert_eq!(
            (verdict.reason, verdict.confidence),
            (Some(Reason::NoEvidence), None)
        );
        assert!(verdict.summary.starts_with(words));
    }
}

#[test]
fn a_follow_up_that_fails_in_any_way_keeps_the_earlier_ruling_and_says_so() {
    let sources_failed = Gathered::new(Found::SourcesFailed(failure()));
    for later in [
        vec![],
        vec![Entry::Searched(1, Err(failure()))],
        vec![Entry::Searched(1, Ok(sources_failed))],
        vec![searched(1, &[2])],
        vec![searched(1, &[2]), Entry::Judged(1, Err(failure()))],
    ] {
        let first = [
            searched(0, &[0]),
            undecided(0, json!({"supporting": ["P1.1"]})),
        ];
        let conclusion = concluded(&case(claim(), first.into_iter().chain(later)));
        assert_eq!(conclusion.verdict.verdict, Some(Verdict::Inconclusive));
        assert_eq!(conclusion.verdict.evidence[0].quote, SENTENCES[0]);
        assert_eq!(codes(&conclusion.doubts), ["follow_up_failed"]);
        assert!(!conclusion.is_complete);
    }
}

#[test]
fn a_refutation_that_the_judge_leaves_out_stays_and_asks_for_review() {
    let result = json!(result(&case(
        claim(),
        [
            searched(0, &[1]),
            undecided(0, json!({"refuting": ["P2.1"]})),
            searched(1, &[0, 1]),
            judged(1, json!({"supporting": ["P1.1"]})),
        ]
    )));
    assert_eq!(result["evidence"][1]["quote"], SENTENCES[1]);
    assert_eq!(result["caveats"][0]["code"], "refutation_dropped");
    assert_eq!(
        (&result["verdict"], &result["passed"]),
        (&json!("true"), &json!(false))
    );
}

#[test]
fn a_third_round_is_not_offered_the_first_rounds_passages_as_new() {
    let rounds = [
        searched(0, &[0]),
        undecided(0, json!({})),
        searched(1, &[1]),
        undecided(1, json!({})),
    ];
    let earlier = case(claim(), rounds).follow_up();
    let again = (0..3).map(|number| Exhibit::plain(page(number).origin, SENTENCES[number]));
    let supplied = Supplied::of_documents(&[]);
    let wanted = Wanted {
        queries: &["tower"],
        shown: &earlier.shown,
        ..Wanted::default()
    };
    let chosen = Pool::new(&supplied, again.collect(), &[], &[])
        .choose(wanted, 1_000)
        .passages;
    let offered: Vec<_> = chosen
        .iter()
        .map(|p| (p.number, &*p.sentences[0]))
        .collect();
    assert_eq!(offered, [(2, SENTENCES[2])]);
}

#[test]
fn a_retraction_that_is_learnt_late_applies_to_every_round() {
    let mut retracted = page(0).origin;
    retracted.retracted = true;
    let mut later = Gathered::new(Found::Nothing { documents: 1 });
    later.retractions = Retractions::among([&retracted], &[]);
    let first = [
        searched(0, &[0]),
        undecided(0, json!({"supporting": ["P1.1"]})),
    ];
    let conclusion = concluded(&case(
        claim(),
        first.into_iter().chain([Entry::Searched(1, Ok(later))]),
    ));
    assert_eq!(conclusion.verdict.evidence, []);
    assert_eq!(
        codes(&conclusion.doubts),
        ["source_retracted", "citation_dropped"]
    );
}

fn any_search(round: Round) -> impl Strategy<Value = Entry> {
    let doubts = prop::sample::subsequence(vec![Doubt::ShownInPart, Doubt::NoClaims], 0..=2);
    let pages = prop::sample::subsequence(vec![page(0), page(1), page(2)], 1..=3);
    let findings = prop_oneof![
        8 => (pages, doubts).prop_map(|(pages, doubts)| Ok(Gathered { doubts, ..found(&pages) })),
        1 => Just(Ok(Gathered::new(Found::Nothing { documents: 1 }))),
        1 => Just(Ok(Gathered::new(Found::SourcesFailed(failure())))),
        1 => Just(Err(failure())),
    ];
    findings.prop_map(move |findings| Entry::Searched(round, findings))
}

fn any_judgement(round: Round) -> impl Strategy<Value = Entry> {
    let ids = || prop::collection::vec("P[1-4]\\.1", 0..3);
    let problem = ("tall|no such words", "contradicted|unconfirmed", ids())
        .prop_map(|(words, kind, ids)| json!({"words": words, "kind": kind, "sentences": ids}));
    let reply = (
        "true|true|false|partially_true|inconclusive|inconclusive|inconclusive",
        ids(),
        prop_oneof![Just(Vec::new()), ids()],
        prop_oneof![Just(Vec::new()), prop::collection::vec(problem, 0..3)],
        prop::bool::weighted(0.9),
    );
    let answered = reply.prop_map(
        move |(verdict, supporting, refuting, problems, checkable)| {
            undecided(
                round,
                json!({
                    "verdict": verdict, "supporting": supporting, "refuting": refuting,
                    "problems": problems, "checkable": checkable,
                }),
            )
        },
    );
    prop_oneof![8 => answered, 1 => Just(Entry::Judged(round, Err(failure())))]
}

/// An entry for every step that a case could take, in order.
fn any_entries() -> impl Strategy<Value = Vec<Entry>> {
    let rounds: Vec<_> = (0..POLICY.rounds)
        .map(|round| (any_search(round), any_judgement(round)))
        .collect();
    rounds.prop_map(|rounds| {
        rounds
            .into_iter()
            .flat_map(|(search, judge)| [search, judge])
            .collect()
    })
}

/// Those that were asked for.
fn taken(mut entries: Vec<Entry>) -> Vec<Entry> {
    let is_done = |&count: &usize| {
        next_step(&case(claim(), entries[..count].to_vec()), &POLICY) == Next::Done
    };
    entries.truncate((0..).find(is_done).unwrap());
    entries
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2_000, ..seeded() })]

    #[test]
    fn a_cited_refutation_never_leaves_a_result(entries in any_entries().prop_map(taken)) {
        let result = result(&case(claim(), entries.clone()));
        let evidence = &result.body.verdicts().next().unwrap().evidence;
        for pair in entries.windows(2) {
            let [Entry::Searched(_, Ok(findings)), Entry::Judged(_, Ok(judgement))] = pair else {
                continue;
            };
            let contradicted = judgement.problems.iter().filter(|p| json!(p.kind) == "contradicted");
            let ids: Vec<_> = contradicted.flat_map(|p| &p.sentences).chain(&judgement.refuting).collect();
            for shown in findings.passages().iter().filter(|p| ids.contains(&&format!("P{}.1", p.number + 1))) {
                prop_assert!(evidence.iter().any(|e| !e.supports && e.quote == shown.sentences[0]));
                prop_assert_eq!(result.passed, Some(false));
            }
        }
    }

    #[test]
    fn a_failure_never_passes(entries in any_entries().prop_map(taken), at in 0..6usize, is_lost: bool) {
        let mut entries = entries;
        entries.truncate(at % entries.len() + 1);
        let failed = match entries.pop().unwrap() {
            Entry::Searched(round, _) => Entry::Searched(round, Err(failure())),
            Entry::Judged(round, _) => Entry::Judged(round, Err(failure())),
        };
        entries.extend((!is_lost).then_some(failed));
        let result = json!(result(&case(claim(), entries)));
        prop_assert_eq!((&result["status"], &result["passed"]), (&json!("incomplete"), &json!(false)));
        prop_assert_eq!(&result["human_review"]["required"], true);
    }

    #[test]
    fn a_caveat_never_makes_a_result_pass(
        entries in any_entries(),
        doubt in prop::sample::select(vec![Doubt::PlanningFailed, Doubt::ShownInPart, Doubt::BothSidesCited]),
    ) {
        let mut result = result(&case(claim(), entries));
        let (before, caveat) = (result.passed.unwrap(), doubt.caveat(None));
        result.add_caveat(caveat.clone());
        prop_assert_eq!(result.passed, Some(before && !caveat.asks_for_review()));
    }

    #[test]
    fn entries_that_arrive_twice_or_late_change_nothing(entries in any_entries(), rivals in any_entries()) {
        let mut disturbed = Vec::new();
        for at in 0..entries.len() {
            disturbed.extend_from_slice(&entries[at..=at]);
            disturbed.extend(rivals[..=at].iter().chain(&entries[..=at]).cloned());
        }
        let (plain, disturbed) = (case(claim(), entries), case(claim(), disturbed));
        prop_assert_eq!(concluded(&disturbed), concluded(&plain));
        prop_assert_eq!(next_step(&disturbed, &POLICY), Next::Done);
    }
}
