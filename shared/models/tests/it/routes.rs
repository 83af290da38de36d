//! How settings become routes. Nothing here sends a request, except to a fake.

use tribunal_core::settings::Settings;
use tribunal_core::stage::Stage;
use tribunal_models::{Models, RoutesReport, override_route, report_without_keys};

use crate::fake::{Fake, say};
use crate::support::*;

/// Reads `NAME=value` words. A bare name is a key.
fn written(text: &str) -> Settings {
    let words = text.split_whitespace();
    words
        .map(|w| w.split_once('=').unwrap_or((w, "MARKER")))
        .collect()
}

fn report(settings: &Settings) -> RoutesReport {
    Models::new(settings, today(), None).unwrap().report()
}

fn first_routes(report: RoutesReport) -> Vec<String> {
    report
        .routes
        .into_iter()
        .filter_map(|line| line.route)
        .collect()
}

#[test]
fn the_keys_that_are_present_spread_the_seats_over_providers_and_families() {
    // The order is search, judge, X, Z and CS.
    let cases = [
        ("", "local local local local local"),
        ("GROQ_API_KEY OPENAI_API_KEY=", "groq groq groq groq groq"),
        (
            "GEMINI_API_KEY OPENAI_API_KEY",
            "openai openai openai gemini openai",
        ),
        (
            "GROQ_API_KEY CEREBRAS_API_KEY MISTRAL_API_KEY OPENROUTER_API_KEY",
            "mistral mistral mistral groq openrouter",
        ),
        (
            "DASHSCOPE_API_KEY TRIBUNAL_MODEL_Z=ollama/m",
            "qwen qwen qwen local qwen",
        ),
    ];
    for (keys, expected) in cases {
        let report = report(&written(keys));
        assert!(!report.failover);
        let routes = first_routes(report);
        let providers: Vec<_> = routes.iter().filter_map(|r| r.split('/').next()).collect();
        assert_eq!(providers.join(" "), expected);
    }
}

#[test]
fn with_a_signer_the_default_is_bedrock_until_a_key_is_present() {
    let on_aws = |text| Models::new(&written(text), today(), Role::signer(true));
    let route = |text| first_routes(on_aws(text).unwrap().report()).remove(0);
    assert_eq!(
        route("AWS_REGION=eu-west-1"),
        "bedrock/global.anthropic.claude-haiku-5-5"
    );
    assert_eq!(route("OPENAI_API_KEY"), "openai/gpt-6-luna");
    for region in ["", "AWS_REGION=example.invalid/"] {
        assert!(
            on_aws(region)
                .unwrap_err()
                .message
                .contains("Set AWS_REGION")
        );
    }
}

#[tokio::test]
async fn the_narrowest_variable_wins() {
    let fake = Fake::start("local", [say(GOOD)]).await;
    let mut settings = written(
        "TRIBUNAL_MODEL=local/all TRIBUNAL_MODEL_JUDGE=local/judge TRIBUNAL_MODEL_CS=local/org/cs \
         TRIBUNAL_MODEL_JUDGE_LEGAL=local/legal TRIBUNAL_MODEL_SEARCH_FACT_CHECK=local/facts \
         N3RVERBERAGE_PROVIDER=openai",
    );
    settings.set("TRIBUNAL_LOCAL_URL", &fake.origin);
    let models = Models::new(&settings, today(), None).unwrap();
    let cases = [
        (Stage::Judge, Some("legal"), "legal"),
        (Stage::Judge, Some("research"), "judge"),
        (Stage::Search, Some("fact-check"), "facts"),
        (Stage::Search, Some("legal"), "all"),
        (Stage::X, Some("legal"), "all"),
        (Stage::Cs, None, "org/cs"),
    ];
    for (stage, strategy, model) in cases {
        ask(&models.for_stage(stage, strategy)).await;
        assert_eq!(fake.seen().pop().unwrap().body["model"], model);
    }
}

#[test]
fn bad_settings_are_refused_with_the_variable_and_the_remedy() {
    let cases = [
        (
            "TRIBUNAL_MODEL=claude/x",
            "\"claude\" in TRIBUNAL_MODEL. Write provider or",
        ),
        (
            "TRIBUNAL_MODEL_Z=groq",
            "TRIBUNAL_MODEL_Z names the provider groq, but GROQ_API_KEY",
        ),
        ("TRIBUNAL_MODEL=local,qwen", "DASHSCOPE_API_KEY is not set"),
        (
            "TRIBUNAL_MODEL=bedrock",
            "AWS_BEARER_TOKEN_BEDROCK is not set",
        ),
        ("N3RVERBERAGE_PROVIDER=openai", "OPENAI_API_KEY is not set"),
        (
            "TRIBUNAL_MODEL=openai/gpt-5-2025-08-07",
            "Use openai/gpt-6.1-terra",
        ),
        (
            "TRIBUNAL_MODEL_JUDGE_LEGAL=gemini/models/gemini-2.5-pro",
            "retired on 2026-12-01",
        ),
        (
            "TRIBUNAL_MODEL=groq/llama-3.3-70b-versatile",
            "Use groq/openai/gpt-oss-120b",
        ),
        (
            "TRIBUNAL_GROQ_URL=localhost:9000",
            "TRIBUNAL_GROQ_URL must be an http",
        ),
        (
            "TRIBUNAL_LOCAL_URL=http://me:MARKER@localhost",
            "without a user name",
        ),
        (
            "OPENAI_API_KEY=MARKERé",
            "OPENAI_API_KEY is not a provider key",
        ),
        (
            "TRIBUNAL_LOCAL_CONTEXT=8k",
            "TRIBUNAL_LOCAL_CONTEXT must be a whole number",
        ),
        ("TRIBUNAL_LOCAL_CONTEXT=8", "no prompt fits"),
        (
            "N3RVERBERAGE_DEFAULT_BASE_URL=http://localhost OPENAI_API_KEY GROQ_API_KEY",
            "Set N3RVERBERAGE_PROVIDER",
        ),
    ];
    for (text, remedy) in cases {
        let refusal = Models::new(&written(text), today(), None).unwrap_err();
        assert!(refusal.message.contains(remedy), "{text}: {refusal}");
        assert!(!refusal.message.contains("MARKER"), "{refusal}");
    }
}

#[test]
fn a_model_is_warned_of_until_its_end_and_refused_from_that_day() {
    let settings = written("TRIBUNAL_MODEL=openai/gpt-4o OPENAI_API_KEY");
    let on = |day: &str| Models::new(&settings, day.parse().unwrap(), None);
    let [warning] = on("2027-01-13")
        .unwrap()
        .report()
        .warnings
        .try_into()
        .unwrap();
    assert!(warning.contains("will be retired on 2027-01-14"));
    assert!(on("2027-01-14").is_err());
}

#[test]
fn a_stale_catalogue_is_reported_and_refuses_nothing() {
    let none = Settings::default();
    let checked = report(&none).catalogue.checked;
    for (days, stale) in [(120, false), (121, true), (9_000, true)] {
        let day = checked + chrono::Days::new(days);
        let report = Models::new(&none, day, None).unwrap().report();
        assert_eq!(
            (report.catalogue.stale, report.warnings.len()),
            (stale, usize::from(stale))
        );
    }
}

#[test]
fn a_report_shows_fallbacks_and_misspelt_variables_but_no_key_or_url() {
    let mut settings = written(
        "TRIBUNAL_MODEL_Z=anthropic,local/m,anthropic TRIBUNAL_MODEL_JUGDE=local \
         TRIBUNAL_LOCAL_URL=http://localhost/MARKER",
    );
    let keyless = report_without_keys(&settings, today()).unwrap();
    settings.set("ANTHROPIC_API_KEY", "MARKER");
    let keyed = report(&settings);
    assert_eq!(keyless.routes[3], keyed.routes[3]);
    assert_eq!(keyed.routes[3].fallbacks, ["local/m"]);
    assert_eq!(keyed.routes[3].chosen_by, "TRIBUNAL_MODEL_Z");
    assert!(keyed.failover && keyed.warnings[0].starts_with("TRIBUNAL_MODEL_JUGDE is ignored"));
    assert!(!serde_json::json!(keyed).to_string().contains("MARKER"));
    assert_eq!(keyless.routes[0].route, None);
    assert!(keyless.routes[0].chosen_by.contains("when the stage runs"));
    assert!(report_without_keys(&written("TRIBUNAL_MODEL=openai/o3"), today()).is_err());
}

#[tokio::test]
async fn the_legacy_variables_work_until_their_equivalents_are_set() {
    let legacy = Fake::start("qwen", [say(GOOD)]).await;
    let current = Fake::start("qwen", [say(GOOD)]).await;
    let mut settings = written(
        "N3RVERBERAGE_PROVIDER=qwen N3RVERBERAGE_DEFAULT_MODEL=qwen4-max DASHSCOPE_API_KEY",
    );
    settings.set("N3RVERBERAGE_DEFAULT_BASE_URL", legacy.url_setting().1);
    ask(&seat_z(&settings)).await;
    settings.set("TRIBUNAL_QWEN_URL", current.url_setting().1);
    settings.set("TRIBUNAL_MODEL", "qwen/qwen3.8-max");
    ask(&seat_z(&settings)).await;
    let models = |fake: &Fake| Vec::from_iter(fake.seen().iter().map(|r| r.body["model"].clone()));
    assert_eq!(models(&legacy), ["qwen4-max"]);
    assert_eq!(models(&current), ["qwen3.8-max"]);
}

#[test]
fn the_command_line_wins_for_every_stage() {
    let cases = [
        ("TRIBUNAL_MODEL=local/m", "openai", "", "openai/gpt-6-luna"),
        ("TRIBUNAL_MODEL=local/m", "ollama", "", "local/m"),
        ("TRIBUNAL_MODEL=local/m", "", "org/other", "local/org/other"),
        (
            "TRIBUNAL_MODEL=local/m",
            "",
            "groq/openai/gpt-oss-20b",
            "groq/openai/gpt-oss-20b",
        ),
        ("", "groq", "openai/gpt-oss-20b", "groq/openai/gpt-oss-20b"),
        ("", "openai", "openai/gpt-6.2-sol", "openai/gpt-6.2-sol"),
        (
            "",
            "openrouter",
            "openrouter/auto",
            "openrouter/openrouter/auto",
        ),
        ("", "", "claude-opus-5-5", "anthropic/claude-opus-5-5"),
        ("", "", "llama3.2:3b", "local/llama3.2:3b"),
        ("MISTRAL_API_KEY", "", "codestral", "mistral/codestral"),
        (
            "N3RVERBERAGE_PROVIDER=qwen",
            "",
            "qwen-plus",
            "qwen/qwen-plus",
        ),
    ];
    for (text, provider, model, route) in cases {
        let narrower = "TRIBUNAL_MODEL_Z=nonsense TRIBUNAL_MODEL_JUDGE_LEGAL=local/legal";
        let mut settings = written(&format!("{text} {narrower}"));
        override_route(&mut settings, Some(provider), Some(model)).unwrap();
        let report = report_without_keys(&settings, today()).unwrap();
        assert_eq!(first_routes(report), [route; 5]);
    }
    let mut settings = written("TRIBUNAL_MODEL_Z=local/z");
    let before = settings.clone();
    override_route(&mut settings, None, None).unwrap();
    assert!(override_route(&mut settings, Some("nobody"), None).is_err());
    assert_eq!(settings, before);
}

#[test]
fn the_local_context_comes_from_tribunals_setting_and_then_ollamas() {
    let room = |text| seat_z(&written(text)).prompt_room();
    assert_eq!(room(""), room("TRIBUNAL_LOCAL_CONTEXT=4096"));
    assert!(room("OLLAMA_CONTEXT_LENGTH=8192") > 4_096);
    assert_eq!(
        room("OLLAMA_CONTEXT_LENGTH=8192 TRIBUNAL_LOCAL_CONTEXT=4096"),
        room("")
    );
}
