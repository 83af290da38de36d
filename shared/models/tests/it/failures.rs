//! Every provider's errors and stop reasons, in the provider's own shape.

use futures::{StreamExt, stream};
use serde_json::{Value, json};
use tribunal_core::run::failure::FailureCode::{self, *};

use crate::fake::{self, Fake, Step, http, say};
use crate::support::*;

/// The provider, the status, the error's code or type, a part of its message, and the right code.
#[rustfmt::skip]
const ERRORS: &[(&str, u16, &str, &str, FailureCode)] = &[
    ("openai", 401, "invalid_api_key", "Incorrect API key provided", ProviderAuthFailed),
    ("openai", 429, "rate_limit_exceeded", "Rate limit reached", ProviderRateLimited),
    ("openai", 429, "rate_limit_exceeded", "Request too large for gpt-6-luna", ProviderRequestTooLarge),
    ("openai", 429, "insufficient_quota", "", ProviderQuotaExhausted),
    ("openai", 429, "credit_balance_exhausted", "", ProviderQuotaExhausted),
    ("openai", 429, "project_spend_limit_exceeded", "", ProviderQuotaExhausted),
    ("openai", 429, "organization_usage_limit_exceeded", "", ProviderQuotaExhausted),
    ("openai", 503, "server_is_overloaded", "", ProviderUnavailable),
    ("openai", 404, "model_not_found", "", ProviderModelNotFound),
    ("openai", 400, "model_not_found", "", ProviderModelNotFound),
    ("openai", 400, "context_length_exceeded", "", ProviderRequestTooLarge),
    ("openai", 400, "invalid_prompt", "flagged", ProviderRefused),
    ("openai", 400, "invalid_value", "", ProviderError),
    ("anthropic", 401, "authentication_error", "", ProviderAuthFailed),
    ("anthropic", 429, "rate_limit_error", "", ProviderRateLimited),
    ("anthropic", 400, "invalid_request_error", "Your credit balance is too low", ProviderQuotaExhausted),
    ("anthropic", 402, "billing_error", "", ProviderQuotaExhausted),
    ("anthropic", 429, "enforced_spend_limit_reached", "", ProviderQuotaExhausted),
    ("anthropic", 529, "overloaded_error", "", ProviderUnavailable),
    ("anthropic", 404, "not_found_error", "", ProviderModelNotFound),
    ("anthropic", 400, "invalid_request_error", "prompt is too long", ProviderRequestTooLarge),
    ("gemini", 400, "API_KEY_INVALID", "", ProviderAuthFailed),
    ("gemini", 401, "UNAUTHENTICATED", "", ProviderAuthFailed),
    ("gemini", 403, "CONSUMER_SUSPENDED", "has been suspended", ProviderAuthFailed),
    ("gemini", 429, "GenerateRequestsPerMinutePerProject", "You exceeded your current quota", ProviderRateLimited),
    ("gemini", 429, "GenerateRequestsPerDayPerProject", "You exceeded your current quota", ProviderQuotaExhausted),
    ("gemini", 503, "UNAVAILABLE", "", ProviderUnavailable),
    ("gemini", 404, "NOT_FOUND", "", ProviderModelNotFound),
    ("gemini", 400, "INVALID_ARGUMENT", "The input token count exceeds", ProviderRequestTooLarge),
    ("bedrock", 403, "AccessDeniedException", "", ProviderAuthFailed),
    ("bedrock", 404, "ResourceNotFoundException", "Model use case details have not been submitted", ProviderAuthFailed),
    ("bedrock", 429, "ThrottlingException", "Too many requests", ProviderRateLimited),
    ("bedrock", 400, "ServiceQuotaExceededException", "", ProviderQuotaExhausted),
    ("bedrock", 503, "ServiceUnavailableException", "", ProviderUnavailable),
    ("bedrock", 429, "ModelNotReadyException", "", ProviderUnavailable),
    ("bedrock", 408, "ModelTimeoutException", "", ProviderTimeout),
    ("bedrock", 400, "ValidationException", "The provided model identifier is invalid", ProviderModelNotFound),
    ("bedrock", 400, "ValidationException", "Retry with the ID of an inference profile", ProviderModelNotFound),
    ("bedrock", 404, "ResourceNotFoundException", "end of its life", ProviderModelNotFound),
    ("bedrock", 400, "ValidationException", "Input is too long", ProviderRequestTooLarge),
    ("groq", 401, "invalid_api_key", "", ProviderAuthFailed),
    ("groq", 429, "rate_limit_exceeded", "on tokens per minute (TPM)", ProviderRateLimited),
    ("groq", 429, "rate_limit_exceeded", "on tokens per day (TPD)", ProviderQuotaExhausted),
    ("groq", 413, "rate_limit_exceeded", "on tokens per minute (TPM)", ProviderRequestTooLarge),
    ("groq", 404, "model_not_found", "", ProviderModelNotFound),
    ("groq", 400, "model_decommissioned", "", ProviderModelNotFound),
    ("groq", 400, "", "Please reduce the length of the messages", ProviderRequestTooLarge),
    ("groq", 400, "json_validate_failed", "", IncompleteProviderResponse),
    ("groq", 400, "tool_use_failed", "", IncompleteProviderResponse),
    ("mistral", 401, "", "Unauthorized", ProviderAuthFailed),
    ("mistral", 429, "1300", "Rate limit exceeded", ProviderRateLimited),
    ("mistral", 429, "3505", "", ProviderUnavailable),
    ("mistral", 400, "invalid_model", "", ProviderModelNotFound),
    ("mistral", 422, "invalid_request_error", "Extra inputs", ProviderError),
    ("cerebras", 401, "wrong_api_key", "", ProviderAuthFailed),
    ("cerebras", 429, "request_quota_exceeded", "Requests per minute", ProviderRateLimited),
    ("cerebras", 429, "queue_exceeded", "", ProviderUnavailable),
    ("cerebras", 400, "wrong_api_format", "", ProviderError),
    ("qwen", 401, "invalid_api_key", "", ProviderAuthFailed),
    ("qwen", 429, "limit_requests", "", ProviderRateLimited),
    ("qwen", 429, "insufficient_quota", "You exceeded your current quota", ProviderRateLimited),
    ("qwen", 400, "Arrearage", "", ProviderQuotaExhausted),
    ("qwen", 403, "AllocationQuota.FreeTierOnly", "", ProviderQuotaExhausted),
    ("qwen", 503, "", "", ProviderUnavailable),
    ("qwen", 404, "model_not_found", "", ProviderModelNotFound),
    ("qwen", 400, "invalid_parameter_error", "Range of input length should be", ProviderRequestTooLarge),
    ("qwen", 400, "data_inspection_failed", "", ProviderRefused),
    ("openrouter", 401, "", "", ProviderAuthFailed),
    ("openrouter", 429, "", "", ProviderRateLimited),
    ("openrouter", 402, "", "", ProviderQuotaExhausted),
    ("openrouter", 502, "", "", ProviderUnavailable),
    ("openrouter", 503, "", "", ProviderUnavailable),
    ("openrouter", 403, "", "Your input was flagged", ProviderRefused),
    ("openrouter", 400, "", "is not a valid model ID", ProviderModelNotFound),
    ("openrouter", 400, "", "maximum context length is", ProviderRequestTooLarge),
    ("local", 503, "api_error", "server busy", ProviderUnavailable),
    ("local", 404, "not_found_error", "model not found", ProviderModelNotFound),
    ("local", 401, "authentication_error", "", ProviderAuthFailed),
    ("local", 400, "exceed_context_size_error", "", ProviderRequestTooLarge),
];

#[rustfmt::skip]
const STOPS: &[(&str, &[&str], FailureCode)] = &[
    ("compatible", &["length", "model_length"], ProviderOutputTruncated),
    ("compatible", &["content_filter"], ProviderRefused),
    ("compatible", &["error"], ProviderUnavailable),
    ("compatible", &["something_new"], IncompleteProviderResponse),
    ("anthropic", &["max_tokens", "model_context_window_exceeded"], ProviderOutputTruncated),
    ("anthropic", &["refusal"], ProviderRefused),
    ("anthropic", &["schema_enforcement_failed", "something_new"], IncompleteProviderResponse),
    ("gemini", &["MAX_TOKENS"], ProviderOutputTruncated),
    ("gemini", &["SAFETY", "RECITATION", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII"], ProviderRefused),
    ("gemini", &["MALFORMED_FUNCTION_CALL", "MALFORMED_RESPONSE", "OTHER"], IncompleteProviderResponse),
    ("bedrock", &["max_tokens", "model_context_window_exceeded"], ProviderOutputTruncated),
    ("bedrock", &["guardrail_intervened", "content_filtered"], ProviderRefused),
    ("bedrock", &["malformed_model_output", "malformed_tool_use", "something_new"], IncompleteProviderResponse),
];

/// Every error echoes a key, and some repeat caller's text that reads like another error.
fn error_body(provider: &str, status: u16, kind: &str, message: &str) -> Value {
    let message = format!("{message} MARKER-KEY");
    let echo = "MARKER-TEXT insufficient_quota model_not_found";
    match provider {
        "anthropic" if kind.contains("spend") => json!({"type": "error", "error": {
            "type": "rate_limit_error", "message": message, "details": {"error_code": kind},
        }}),
        "anthropic" => json!({"type": "error", "error": {"type": kind, "message": message}}),
        "gemini" if status == 429 => json!({"error": {
            "code": 429, "message": message, "status": "RESOURCE_EXHAUSTED",
            "details": [{"violations": [{"quotaId": kind}]}],
        }}),
        "gemini" => {
            json!({"error": {"code": status, "message": message, "details": [{"reason": kind}]}})
        }
        "bedrock" if status == 403 => json!({"Message": message}),
        "bedrock" => json!({"message": message}),
        "mistral" if status == 401 => json!({"detail": message}),
        "mistral" | "cerebras" => json!({"object": "error", "message": message, "code": kind}),
        "openrouter" => {
            json!({"error": {"code": status, "message": message, "metadata": {"flagged_input": echo}}})
        }
        "local" => json!({"error": {"code": status, "message": message, "type": kind}}),
        _ => {
            json!({"error": {"message": message, "type": "error", "code": kind, "failed_generation": echo}})
        }
    }
}

fn error(provider: &str, status: u16, kind: &str, message: &str) -> Step {
    let step = http(status, error_body(provider, status, kind, message));
    match provider {
        "bedrock" => step.header("x-amzn-errortype", &format!("{kind}:http://internal")),
        _ => step,
    }
}

/// Checks the code, the number of requests and the wording of a failure that never clears.
async fn fails(provider: &'static str, step: Step, expected: FailureCode, case: String) {
    let fake = Fake::start(provider, [step]).await;
    let (model, trail) = (
        seat_z(&routed(&[&fake])),
        &mut tribunal_models::Trail::default(),
    );
    let answer = model.try_now(&prompt(), within(600), &score, trail).await;
    let failure = failure(&answer);
    assert_eq!(failure.code, expected, "{provider} {case}");
    assert_eq!(answer.pause.is_some(), expected == ProviderRateLimited);
    let requests = match expected {
        ProviderUnavailable | ProviderTimeout => 3,
        ProviderOutputTruncated | IncompleteProviderResponse => 2,
        _ => 1,
    };
    assert_eq!(fake.seen().len(), requests, "{provider} {case}");
    assert_eq!(answer.record.attempts as usize, requests);
    let opening = format!("Seat Z failed on {provider}/");
    assert!(failure.message.starts_with(&opening), "{failure}");
    assert!(failure.recovery_hint.ends_with('.'), "{failure}");
    assert!(!format!("{answer:?}").contains("MARKER"), "{answer:?}");
}

/// Several at once, so that their pauses overlap.
async fn check_all(cases: impl IntoIterator<Item = impl Future<Output = ()>>) {
    stream::iter(cases)
        .for_each_concurrent(16, |case| case)
        .await;
}

#[tokio::test]
async fn every_documented_error_has_its_code_and_its_number_of_tries() {
    check_all(
        ERRORS
            .iter()
            .map(|&(provider, status, kind, message, code)| {
                let step = error(provider, status, kind, message);
                fails(provider, step, code, format!("{status} {kind} {message}"))
            }),
    )
    .await;
}

#[tokio::test]
async fn openrouter_errors_mean_the_same_under_status_200() {
    let rows = ERRORS.iter().filter(|row| row.0 == "openrouter");
    let cases = rows.flat_map(|&(provider, status, kind, message, code)| {
        let body = error_body(provider, status, kind, message);
        let in_choice =
            json!({"choices": [{"message": {"content": GOOD}, "error": body["error"]}]});
        [body, in_choice].map(|body| fails(provider, http(200, body), code, status.to_string()))
    });
    check_all(cases).await;
}

#[tokio::test]
async fn a_reply_that_did_not_stop_normally_is_never_used_even_when_its_json_is_valid() {
    let mut cases = Vec::new();
    for provider in everyone() {
        let has_own_wire = STOPS.iter().any(|row| row.0 == provider);
        let wire = if has_own_wire { provider } else { "compatible" };
        for (_, reasons, code) in STOPS.iter().filter(|row| row.0 == wire) {
            for reason in *reasons {
                let step = Step::Stop(GOOD.to_owned(), reason);
                cases.push(fails(provider, step, *code, reason.to_string()));
            }
        }
    }
    check_all(cases).await;
}

#[tokio::test]
async fn refusals_outside_the_stop_reason_are_refusals() {
    let mut refusal = fake::reply("openai", "", None);
    refusal["choices"][0]["message"] = json!({"content": null, "refusal": "MARKER-TEXT"});
    fails("openai", http(200, refusal), ProviderRefused, String::new()).await;
    let blocked = json!({"promptFeedback": {"blockReason": "SAFETY"}});
    fails("gemini", http(200, blocked), ProviderRefused, String::new()).await;
}

#[tokio::test]
async fn what_gateways_and_broken_servers_send_is_a_typed_failure_everywhere() {
    let cases = everyone().flat_map(|provider| {
        let steps = [
            (http(502, "<html>MARKER</html>"), ProviderUnavailable),
            (http(504, ""), ProviderTimeout),
            (http(402, ""), ProviderQuotaExhausted),
            (http(401, "MARKER".repeat(20_000)), ProviderAuthFailed),
            (http(200, "<html>MARKER</html>"), IncompleteProviderResponse),
            (http(200, "{}"), IncompleteProviderResponse),
            (http(200, "[]"), IncompleteProviderResponse),
            (say(""), IncompleteProviderResponse),
            (say("MARKER-TEXT"), IncompleteProviderResponse),
            (say(r#"{"score": 140}"#), IncompleteProviderResponse),
        ];
        let numbered = steps.into_iter().enumerate();
        numbered.map(move |(n, (step, code))| fails(provider, step, code, format!("step {n}")))
    });
    check_all(cases).await;
}

#[tokio::test]
async fn a_body_past_the_size_cap_is_not_read() {
    let padded = format!(
        "{}{}",
        fake::reply("openai", GOOD, None),
        " ".repeat(2 << 20)
    );
    fails(
        "openai",
        http(200, padded),
        IncompleteProviderResponse,
        String::new(),
    )
    .await;
}

#[tokio::test]
async fn a_hint_names_the_setting_or_command_that_cures_the_failure() {
    let cases = [
        ("qwen", 401, "Check that DASHSCOPE_API_KEY is"),
        (
            "anthropic",
            402,
            "Add credit or raise the limit in the anthropic account",
        ),
        ("local", 404, "Run `ollama pull qwen2.5:7b`"),
        ("bedrock", 404, "inference profile"),
    ];
    for (provider, status, remedy) in cases {
        let fake = Fake::start(provider, [http(status, "")]).await;
        let answer = ask_fakes(&[&fake]).await;
        assert!(
            failure(&answer).recovery_hint.contains(remedy),
            "{answer:?}"
        );
        assert!(failure(&answer).message.contains(&format!("HTTP {status}")));
    }
}

#[tokio::test]
async fn a_local_server_that_is_not_running_says_how_to_start_one() {
    // A socket that is bound but not listening refuses connections, and keeps its port from others.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let url = format!("http://{}/v1", socket.local_addr().unwrap());
    let answer = ask(&seat_z(&settings(&[("TRIBUNAL_OLLAMA_URL", &url)]))).await;
    assert_eq!(code(&answer), ProviderUnavailable);
    assert!(failure(&answer).recovery_hint.contains("`ollama serve`"));
}

#[tokio::test]
async fn the_log_names_the_failure_and_holds_no_key_or_text() {
    let file = tempfile::NamedTempFile::new().unwrap();
    // Global, because a scoped subscriber can miss events when other tests run beside it.
    let subscriber = tracing_subscriber::fmt().with_max_level(tracing::Level::TRACE);
    subscriber.with_writer(file.reopen().unwrap()).init();
    let echoing = Fake::start("gemini", [error("gemini", 403, "", "suspended")]).await;
    let invalid = Fake::start("openai", [say(r#"{"why": "MARKER-TEXT"}"#)]).await;
    ask_fakes(&[&echoing, &invalid]).await;
    let log = std::fs::read_to_string(file.path()).unwrap();
    assert!(log.contains("PROVIDER_AUTH_FAILED") && log.contains("INCOMPLETE_PROVIDER_RESPONSE"));
    assert!(!log.contains("MARKER"));
}
