//! What real keys and accounts turn out to need, and the limits that they state.

use std::sync::Arc;

use serde_json::{Value, json};
use tribunal_core::run::failure::FailureCode::*;
use tribunal_core::run::throttle::RateLimit::{Requests, Tokens};
use tribunal_core::stage::Stage;
use tribunal_models::{Answer, CallerKey, Model, Trail};

use crate::fake::{self, Fake, Seen, Step, http, say};
use crate::support::*;

async fn once(provider: &'static str, step: Step) -> Answer<u64> {
    let fake = Fake::start(provider, [step]).await;
    let (model, trail) = (seat_z(&routed(&[&fake])), &mut Trail::default());
    let answer = model.try_now(&prompt(), within(600), &score, trail).await;
    assert_eq!(fake.seen().len(), 1);
    answer
}

fn gemini_quota(id: &str, value: Value, message: &str) -> Step {
    let violations = json!({"violations": [{"quotaId": id, "quotaValue": value}]});
    let details = json!([violations, {"retryDelay": "37s"}]);
    http(
        429,
        json!({"error": {"message": message, "details": details}}),
    )
}

#[tokio::test]
async fn an_anthropic_key_without_a_workspace_is_told_so_and_can_be_given_one() {
    let service = |request: &Seen| match request.header("anthropic-workspace-id") {
        "" => http(
            400,
            json!({"error": {"type": "invalid_request_error", "message": "anthropic-workspace-id is required"}}),
        ),
        _ => say(GOOD),
    };
    let fake = Fake::start("anthropic", [Step::Play(Arc::new(service))]).await;
    let mut settings = routed(&[&fake]);
    let without = ask(&seat_z(&settings)).await;
    assert_eq!(code(&without), ProviderAuthFailed);
    assert!(
        failure(&without)
            .recovery_hint
            .starts_with("Set ANTHROPIC_WORKSPACE_ID")
    );
    settings.set("ANTHROPIC_WORKSPACE_ID", "wrkspc_operator");
    assert_eq!(ask(&seat_z(&settings)).await.value, Some(8));

    let caller = CallerKey::parse(None, Some("sk-ant-caller"), today())
        .unwrap()
        .unwrap();
    let on =
        async |key: &CallerKey| ask(&Model::for_caller(&settings, Stage::Z, key).unwrap()).await;
    let stranger = on(&caller).await;
    assert_eq!(
        code(&stranger),
        ByokAuthFailed,
        "the operator's workspace is not lent"
    );
    assert!(
        failure(&stranger)
            .recovery_hint
            .contains("X-Provider-Workspace")
    );
    assert!(caller.clone().in_workspace(Some("two words")).is_err());
    let placed = caller.in_workspace(Some("wrkspc_caller")).unwrap();
    assert_eq!(
        on(&placed.with_provider("anthropic/other", today()).unwrap())
            .await
            .value,
        Some(8)
    );
    assert_eq!(
        fake.seen()[3].header("anthropic-workspace-id"),
        "wrkspc_caller"
    );
}

#[tokio::test]
async fn a_limit_of_zero_fails_at_once_and_names_a_model_that_would_work() {
    let zero = http(429, json!({"code": "1300"})).header("x-ratelimit-limit-req-minute", "0");
    let answer = once("mistral", zero).await;
    assert!(code(&answer) == ProviderQuotaExhausted && answer.pause.is_none());
    assert!(
        failure(&answer)
            .recovery_hint
            .contains("mistral/ministral-8b-2512")
    );

    let zero = gemini_quota(
        "GenerateRequestsPerMinutePerProjectPerModel",
        Value::Null,
        "Quota exceeded, limit: 0",
    );
    let answer = once("gemini", zero).await;
    assert!(
        failure(&answer)
            .recovery_hint
            .starts_with("Waiting cannot help")
    );
}

#[tokio::test]
async fn each_providers_limits_for_a_minute_are_read_and_those_for_a_day_are_not() {
    let (requests, tokens) = (Requests(5_000), Tokens(2_000_000));
    for provider in ["openai", "anthropic", "cerebras", "mistral"] {
        assert_eq!(
            once(provider, say(GOOD)).await.limits,
            [requests, tokens],
            "{provider}"
        );
    }
    assert_eq!(once("groq", say(GOOD)).await.limits, [tokens]);

    let quota = gemini_quota(
        "GenerateRequestsPerMinutePerProjectPerModel-FreeTier",
        json!("15"),
        "",
    );
    let pause = once("gemini", quota).await.pause.unwrap();
    assert!(
        (30..=37).contains(&pause.wait.as_secs()) && pause.throttle.limit == Some(Requests(15))
    );
    let message =
        "Rate limit reached on requests per minute (RPM): Limit 30, Used 30, Requested 1.";
    let pause = once("groq", http(429, json!({"error": {"message": message}})))
        .await
        .pause
        .unwrap();
    assert_eq!(
        pause.throttle.to_string(),
        "groq's rate limit of 30 requests a minute"
    );
}

#[tokio::test]
async fn credit_that_openrouter_only_holds_for_running_requests_is_waited_for() {
    let held =
        json!({"error": {"code": 402, "metadata": {"reason": "in_flight_budget_exhausted"}}});
    let answer = once("openrouter", http(402, held).header("retry-after", "120")).await;
    assert!((110..=120).contains(&answer.pause.unwrap().wait.as_secs()));
}

#[tokio::test]
async fn each_of_bedrocks_denials_has_its_own_remedy() {
    for (status, message, remedy) in [
        (
            404,
            "Model use case details have not been submitted for this account.",
            "submit the form",
        ),
        (
            403,
            "Model access is denied due to INVALID_PAYMENT_INSTRUMENT",
            "payment method",
        ),
        (
            403,
            "not authorized to perform the required AWS Marketplace actions",
            "aws-marketplace:Subscribe",
        ),
        (
            403,
            "with an explicit deny in a service control policy",
            "bedrock/eu.anthropic.",
        ),
    ] {
        let answer = once("bedrock", http(status, json!({"message": message}))).await;
        assert_eq!(code(&answer), ProviderAuthFailed);
        assert!(
            failure(&answer).recovery_hint.contains(remedy),
            "{answer:?}"
        );
    }
}

#[tokio::test]
async fn tokens_written_to_openais_cache_cost_a_quarter_more() {
    let mut reply = fake::reply("openai", GOOD, None);
    reply["usage"]["prompt_tokens_details"] = json!({"cache_write_tokens": 1000});
    let record = once("openai", http(200, reply)).await.record;
    assert_eq!(
        (record.tokens, record.estimated_cost_usd),
        (1_200, Some(0.000225))
    );
}
