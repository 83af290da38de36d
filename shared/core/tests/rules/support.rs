use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};
use tribunal_core::claim::Claim;
use tribunal_core::claim::case::{
    CaseFile, Conclusion, Entry, Found, Gathered, Policy, Shown, conclude,
};
use tribunal_core::draft::{Ledger, Ruled, check_against_itself};
use tribunal_core::evidence::retrieval::Supplied;
use tribunal_core::evidence::search::SearchTool;
use tribunal_core::evidence::{Origin, Passage};
use tribunal_core::reply::Judgement;
use tribunal_core::result::caveat::Doubt;
use tribunal_core::result::{Body, Problem, RunResult, SourceList, Status};
use tribunal_core::review::Seat;
use tribunal_core::review::SeatReply;
use tribunal_core::review::synthesis::{self, SeatOutcome, Synthesised};
use tribunal_core::review::{FindingKind, Review};
use tribunal_core::run::failure::{Failure, FailureCode};
use tribunal_core::stage::{Provenance, StageRecord};
use tribunal_core::task::{CallerDocument, Concept};
use tribunal_documents::{Hint, read_text};

pub fn seeded() -> Config {
    Config {
        cases: 400,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Config::default()
    }
}

pub fn passage(number: usize, url: &str, sentences: &[&str]) -> Passage {
    let origin = Origin {
        title: format!("Title of {url}"),
        url: Some(url.to_owned()),
        published: None,
        retrieved_at: "2026-01-01T00:00:00Z".to_owned(),
        retracted: false,
        sha256: None,
    };
    Passage::new(
        number,
        origin,
        sentences.iter().map(|s| s.to_string()).collect(),
    )
}

pub const POLICY: Policy = Policy { rounds: 3 };

pub fn found(passages: &[Passage]) -> Gathered {
    Gathered::new(Found::Passages(Shown::new(passages.to_vec()).unwrap()))
}

/// A confident `true` that cites nothing, with `changes`.
pub fn judgement(changes: Value) -> Judgement {
    let reply = json!({"summary": "The model's words.", "verdict": "true", "confidence": 0.9});
    Judgement::parse(&with(reply, changes), &[SearchTool::Web]).unwrap()
}

pub fn case(claim: Claim, entries: impl IntoIterator<Item = Entry>) -> CaseFile {
    let mut case = CaseFile::new(claim);
    for entry in entries {
        case.append(entry, &POLICY);
    }
    case
}

pub fn one_round(claim: Claim, passages: &[Passage], changes: Value) -> CaseFile {
    let searched = Entry::Searched(0, Ok(found(passages)));
    case(claim, [searched, Entry::Judged(0, Ok(judgement(changes)))])
}

pub fn concluded(case: &CaseFile) -> Conclusion {
    conclude(case, &POLICY, &mut SourceList::default())
}

/// What a caller gets for the case.
pub fn result(case: &CaseFile) -> RunResult {
    let conclusion = concluded(case);
    let status = Status::complete_if(conclusion.is_complete);
    let body = Body::Claim(Box::new(conclusion.verdict));
    let mut result = RunResult::new("id".to_owned(), status, body, Vec::new());
    result.set_caveats(conclusion.doubts.iter().map(|d| d.caveat(None)).collect());
    result
}

pub fn codes(doubts: &[Doubt]) -> Vec<String> {
    doubts
        .iter()
        .map(|doubt| doubt.code().to_string())
        .collect()
}

pub fn warnings(doubts: &[Doubt]) -> Vec<String> {
    doubts.iter().map(Doubt::to_string).collect()
}

pub fn review_reasons(doubts: &[Doubt]) -> Vec<String> {
    let caveats = doubts.iter().map(|doubt| doubt.caveat(None));
    caveats
        .filter(|c| c.asks_for_review())
        .map(|c| c.message)
        .collect()
}

pub fn concept() -> Concept {
    Concept {
        name: "Concept".to_owned(),
        ..Concept::default()
    }
}

pub fn failure() -> Failure {
    Failure::new(FailureCode::ProviderRateLimited, "Throttled.", "Wait.")
}

/// Every seat's fields but its findings, with every score at `score`.
pub fn reply(score: f64) -> Value {
    json!({
        "recommendation": "Carry on.", "confidence": 0.8,
        "innovation_score": score, "strategic_value": score, "security_score": score,
        "ethics_score": score, "z_protocol_compliance": true,
        "veto_triggered": false, "veto_reason": "",
    })
}

pub fn with(mut reply: Value, changes: Value) -> Value {
    for (name, value) in changes.as_object().unwrap() {
        reply[name] = value.clone();
    }
    reply
}

pub fn finding(kind: &str, severity: &str, text: &str) -> Value {
    json!({"kind": kind, "severity": severity, "text": text, "sentences": []})
}

pub fn one_finding(seat: Seat) -> Value {
    let kind = json!(FindingKind::of(seat).last());
    json!({"findings": [finding(kind.as_str().unwrap(), "info", "A remark.")]})
}

pub fn answered(seat: Seat, reply: &Value) -> SeatOutcome {
    SeatOutcome {
        record: StageRecord::new(seat.into()),
        reply: Some(SeatReply::parse(seat, &with(one_finding(seat), reply.clone())).unwrap()),
        provenance: Some(Provenance {
            provider: format!("provider-{seat}"),
            model: format!("model-{seat}"),
            family: format!("family-{seat}"),
            key_fingerprint: Some(format!("fingerprint-{seat}")),
        }),
    }
}

pub fn bench(replies: [&Value; 3]) -> Vec<SeatOutcome> {
    let seated = Seat::ALL.into_iter().zip(replies);
    seated.map(|(seat, reply)| answered(seat, reply)).collect()
}

pub fn review(outcomes: &[SeatOutcome]) -> Synthesised<Review> {
    synthesis::review(
        "id",
        &concept(),
        outcomes,
        &[],
        &mut SourceList::default(),
        Default::default(),
    )
}

/// Each named text, read as its name says, and shown whole.
pub fn whole(texts: &[(&str, &str)]) -> Vec<Passage> {
    let file = |(name, text): &(&str, &str)| {
        let given = CallerDocument {
            title: Some((*name).to_owned()),
            url: None,
            text: String::new(),
        };
        given.to_file(read_text(text, Hint::from_file_name(name), false))
    };
    Supplied::of_documents(&Vec::from_iter(texts.iter().map(file)))
        .whole()
        .collect()
}

/// What a Markdown draft's own figures show, with the words of each sentence that is at fault.
pub fn clashes_in(text: &str) -> Vec<(String, Problem)> {
    let draft = read_text(text, Hint::from_file_name("draft.md"), true);
    let ledger = Ledger::of(&draft, |_, _| Default::default());
    let origin = passage(0, "draft.md", &[]).origin;
    let unjudged = |line| Ruled {
        line,
        verdict: concluded(&case(Claim::new(ledger.words(line)), [])).verdict,
        cites: Vec::new(),
    };
    let mut ruled = Vec::from_iter(ledger.open_lines().map(unjudged));
    check_against_itself(
        &draft,
        &ledger,
        &origin,
        &mut ruled,
        &mut SourceList::default(),
    );
    let placed = |Ruled { verdict, .. }| {
        let problems = verdict.problems.into_iter();
        problems.map(move |own| (verdict.claim.clone(), own))
    };
    ruled.into_iter().flat_map(placed).collect()
}

/// Each is a case, what it gave and what it should. All that differ are shown.
pub fn assert_all(found: impl IntoIterator<Item = (&'static str, String, &'static str)>) {
    let wrong = Vec::from_iter(found.into_iter().filter(|own| own.1 != own.2));
    let lines = wrong
        .iter()
        .map(|(case, found, expected)| format!("{case}\n   got {found}\n  want {expected}"));
    assert!(wrong.is_empty(), "\n{}", Vec::from_iter(lines).join("\n"));
}

/// Each problem, as `words>correction`, `words!` when it has none, or `words?` when unconfirmed.
pub fn problems(result: &Value) -> String {
    let shown = |own: &Value| {
        let words = own["words"].as_str().unwrap();
        match (own["kind"].as_str().unwrap(), own["correction"].as_str()) {
            ("contradicted" | "misquoted", Some(correction)) => format!("{words}>{correction}"),
            ("contradicted", None) => format!("{words}!"),
            _ => format!("{words}?"),
        }
    };
    Vec::from_iter(result["problems"].as_array().unwrap().iter().map(shown)).join(" | ")
}
