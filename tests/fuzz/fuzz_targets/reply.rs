//! Whatever a model writes, the reply parser neither panics nor reads a draft, and text inside a
//! JSON string never changes how the reply is read.

#![no_main]

use libfuzzer_sys::fuzz_target;
use serde_json::{Value, json};
use tribunal_core::claim::Claim;
use tribunal_core::claim::case::{CaseFile, Entry, Found, Gathered, Policy, Shown, conclude};
use tribunal_core::evidence::Passage;
use tribunal_core::evidence::search::SearchTool;
use tribunal_core::reply::{Judgement, parse_plan};
use tribunal_core::result::{SourceList, Verdict};
use tribunal_core::review::Seat;
use tribunal_core::review::SeatReply;
use tribunal_models::reply;

fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);

    let found = reply::objects(&text);
    assert!(found.iter().all(Value::is_object));
    found.iter().for_each(read_as_each_stage);
    read_as_each_stage(&reply::salvage(&text));
    if let Ok(whole @ Value::Object(_)) = serde_json::from_str(&text) {
        assert_eq!(found, [whole]);
    }
    if text.trim_start().starts_with('{') {
        assert!(!reply::declines(&text));
    } else {
        reply::declines(&text);
    }

    let quoting = json!({"summary": text});
    let fenced = format!("Here it is:\n```json\n{quoting}\n```");
    assert_eq!(reply::objects(&fenced), [quoting]);

    let answer = json!({"score": 8});
    let lower = text.to_ascii_lowercase();
    let has_own_tags = lower.contains("think") || lower.contains("reasoning>");
    for opener in ["<think>", ""] {
        let found = reply::objects(&format!("{opener}{text}</think>{answer}"));
        assert_eq!(found.last(), Some(&answer));
        assert!(has_own_tags || found.len() == 1);
    }
});

fn read_as_each_stage(reply: &Value) {
    let tools = [SearchTool::Web, SearchTool::News];
    let _ = parse_plan(reply, &tools, 4);
    if let Ok(rulings) = Judgement::parse_rulings(reply, &[0, 2], &tools) {
        assert_eq!(rulings.len(), 2);
    }
    for seat in Seat::ALL {
        let _ = SeatReply::parse(seat, reply);
    }
    if let Ok(judgement) = Judgement::parse(reply, &tools) {
        weigh(
            judgement,
            reply["claim"].as_str().unwrap_or("It opened in 1823."),
            reply["source"].as_str(),
        );
    }
}

/// A reply's own `claim` and `source` let the fuzzer reach the checks of figures and quotations.
fn weigh(judgement: Judgement, claim: &str, source: Option<&str>) {
    let sentences = [
        "It opened in 1832.",
        source.unwrap_or("She said \"so be it\"."),
    ]
    .map(String::from);
    let origin = tribunal_fuzz::origin("Document 1");
    let shown = Shown::new(vec![Passage::new(0, origin, sentences.to_vec())]).unwrap();
    let (mut case, policy) = (CaseFile::new(Claim::new(claim)), Policy { rounds: 1 });
    case.append(
        Entry::Searched(0, Ok(Gathered::new(Found::Passages(shown)))),
        &policy,
    );
    case.append(Entry::Judged(0, Ok(judgement)), &policy);
    let ruled = conclude(&case, &policy, &mut SourceList::default()).verdict;

    assert!(ruled.evidence.iter().all(|e| sentences.contains(&e.quote)));
    assert!(ruled.problems.iter().all(|p| claim.contains(&p.words)));
    let has = |side| ruled.evidence.iter().any(|e| e.supports == side);
    assert!(match ruled.verdict.unwrap() {
        Verdict::True => has(true) && ruled.problems.is_empty(),
        Verdict::PartiallyTrue => has(true) && !ruled.problems.is_empty(),
        Verdict::False => has(false) && !ruled.problems.is_empty(),
        Verdict::Inconclusive => ruled.reason.is_some(),
    });
}
