use tribunal_core::run::failure::FailureCode::*;

use crate::fake::{Fake, Step, http, say};
use crate::support::*;

#[tokio::test]
async fn a_fallback_answers_and_the_record_says_what_failed_before_it() {
    let cases = [
        (http(401, ""), ProviderAuthFailed, 1),
        (http(402, ""), ProviderQuotaExhausted, 1),
        (http(404, ""), ProviderModelNotFound, 1),
        (
            http(429, "").header("retry-after", "30"),
            ProviderRateLimited,
            1,
        ),
        (http(504, ""), ProviderTimeout, 1),
        (http(503, ""), ProviderUnavailable, 3),
        (say("not JSON"), IncompleteProviderResponse, 2),
    ];
    for (step, code, tries) in cases {
        let first = Fake::start("openai", [step]).await;
        let second = Fake::start("anthropic", [say(GOOD)]).await;
        let answer = ask_fakes(&[&first, &second]).await;
        let record = answer.record;
        assert_eq!(
            (answer.value, record.attempts),
            (Some(8), tries + 1),
            "{code}"
        );
        assert_eq!(record.provider.as_deref(), Some("anthropic"));
        assert_eq!(answer.provenance.unwrap().family, "claude");
        let [failed] = record.fell_back_from.try_into().unwrap();
        assert_eq!((failed.provider.as_str(), failed.code), ("openai", code));
        assert!(!second.seen()[0].everything().contains(&first.key()));
    }
}

#[tokio::test]
async fn when_every_route_fails_each_failure_is_kept() {
    let first = Fake::start("groq", [http(401, "")]).await;
    let second = Fake::start("gemini", [http(404, "")]).await;
    let third = Fake::start("mistral", [http(402, "")]).await;
    let answer = ask_fakes(&[&first, &second, &third]).await;
    let earlier: Vec<_> = answer
        .record
        .fell_back_from
        .iter()
        .map(|f| f.code)
        .collect();
    assert_eq!(earlier, [ProviderAuthFailed, ProviderModelNotFound]);
    assert_eq!(code(&answer), ProviderQuotaExhausted);
}

#[tokio::test]
async fn a_refusal_never_reaches_a_fallback_even_when_it_is_only_prose() {
    let prose = say("I’m sorry, but I can’t help with that.");
    let scripts = [
        (
            vec![Step::Stop(String::new(), "content_filter")],
            ProviderRefused,
        ),
        (vec![prose.clone()], IncompleteProviderResponse),
        (vec![prose, http(402, "")], ProviderQuotaExhausted),
    ];
    for (script, expected) in scripts {
        let first = Fake::start("openai", script).await;
        let second = Fake::start("anthropic", [say(GOOD)]).await;
        assert_eq!(code(&ask_fakes(&[&first, &second]).await), expected);
        assert!(second.seen().is_empty());
    }
}

#[tokio::test]
async fn a_fallback_with_more_room_takes_a_prompt_that_does_not_fit() {
    let small = Fake::start("local", [say(GOOD)]).await;
    let large = Fake::start("gemini", [say(GOOD)]).await;
    let mut long = prompt();
    long.user = "word ".repeat(8_000);
    let model = seat_z(&routed(&[&small, &large]));
    let answer = model.ask(&long, within(600), &score).await;
    assert_eq!((answer.value, answer.record.attempts), (Some(8), 1));
    assert_eq!(
        answer.record.fell_back_from[0].code,
        ProviderRequestTooLarge
    );
    assert!(small.seen().is_empty());
}

#[tokio::test]
async fn a_silent_route_is_given_up_in_time_for_its_fallback() {
    let silent = Fake::start("openai", [Step::Hang]).await;
    let second = Fake::start("groq", [say(GOOD)]).await;
    let model = seat_z(&routed(&[&silent, &second]));
    let asking = tokio::spawn(async move { model.ask(&prompt(), within(250), &score).await });
    while silent.seen().is_empty() {
        tokio::time::sleep(std::time::Duration::from_millis(5)).await;
    }
    // The clock jumps, so that the test neither waits nor depends on the machine's speed.
    tokio::time::pause();
    tokio::time::advance(std::time::Duration::from_secs(151)).await;
    tokio::time::resume();
    let answer = asking.await.unwrap();
    assert_eq!(answer.value, Some(8));
    assert_eq!(answer.record.fell_back_from[0].code, ProviderTimeout);
}
