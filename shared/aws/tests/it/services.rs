//! The operator's keys and settings, as a function comes by them.

use std::sync::Arc;
use std::time::Duration;

use serde_json::json;
use tribunal_aws::{Deployment, Freshness, Secret, SecretServices, SigV4};
use tribunal_core::run::failure::FailureCode;
use tribunal_core::settings::Settings;
use tribunal_models::Signer;
use tribunal_pipeline::Services;

use crate::cloud::{Cloud, aws_at, environment};

const HOUR: Duration = Duration::from_secs(60 * 60);
const CACHED: Freshness = Freshness {
    lifetime: HOUR,
    pause: HOUR,
};
const UNCACHED: Freshness = Freshness {
    lifetime: Duration::ZERO,
    pause: Duration::ZERO,
};
/// For tests that make no call.
const NOWHERE: &str = "http://127.0.0.1";

/// One secret serves as both here.
fn services(cloud: &Cloud, secret: &str, model: &str, freshness: Freshness) -> SecretServices {
    let settings = [
        ("AWS_REGION", "us-east-1"),
        ("TRIBUNAL_SOURCES", "none"),
        ("TRIBUNAL_MODEL", model),
    ];
    let keys = || Secret::new(&cloud.aws, secret, freshness);
    let signer = Arc::new(SigV4::new(&cloud.aws));
    SecretServices::new(
        Settings::from_iter(settings),
        signer,
        Arc::new(tribunal_models::LocalStates::default()),
        keys(),
        Some(keys()),
    )
}

fn key(name: &str) -> String {
    json!({ name: "a-key-for-tests" }).to_string()
}

async fn provider(services: &SecretServices) -> String {
    let models = services.models().await.unwrap();
    let route = models.report().routes[0].route.clone().unwrap();
    route.split('/').next().unwrap().to_owned()
}

#[tokio::test]
#[ignore = "needs TRIBUNAL_TEST_AWS_ENDPOINT"]
async fn a_fresh_stack_uses_bedrock_until_a_key_is_added() {
    let cloud = Cloud::new().await;
    let secret = cloud.secret(None).await;
    let services = services(&cloud, &secret, "", UNCACHED);
    assert_eq!(provider(&services).await, "bedrock");
    cloud.put_secret(&secret, &key("GROQ_API_KEY")).await;
    assert_eq!(provider(&services).await, "groq");
}

#[tokio::test]
#[ignore = "needs TRIBUNAL_TEST_AWS_ENDPOINT"]
async fn keys_are_cached_and_a_rejection_reads_them_again_once() {
    let cloud = Cloud::new().await;
    let secret = cloud.secret(Some(&key("OPENAI_API_KEY"))).await;
    let services = services(&cloud, &secret, "", CACHED);
    assert_eq!(provider(&services).await, "openai");
    cloud.put_secret(&secret, &key("GROQ_API_KEY")).await;
    cloud.calls();
    assert_eq!(provider(&services).await, "openai");
    assert!(services.reload_keys().await);
    assert_eq!(provider(&services).await, "groq");
    assert!(!services.reload_keys().await);
    assert_eq!(cloud.calls().len(), 1);
}

#[tokio::test]
#[ignore = "needs TRIBUNAL_TEST_AWS_ENDPOINT"]
async fn a_named_providers_missing_key_works_as_soon_as_it_is_added() {
    let cloud = Cloud::new().await;
    let secret = cloud.secret(None).await;
    let services = services(
        &cloud,
        &secret,
        "openai",
        Freshness {
            lifetime: HOUR,
            ..UNCACHED
        },
    );
    let failure = services.models().await.err().unwrap();
    assert!(failure.message.contains("OPENAI_API_KEY"), "{failure}");
    assert!(failure.recovery_hint.contains("ModelKeysSecret"));
    assert!(!services.reload_keys().await);
    cloud.put_secret(&secret, &key("OPENAI_API_KEY")).await;
    assert_eq!(provider(&services).await, "openai");
}

#[tokio::test]
#[ignore = "needs TRIBUNAL_TEST_AWS_ENDPOINT"]
async fn an_outage_keeps_the_last_keys_and_is_never_taken_for_having_none() {
    let cloud = Cloud::new().await;
    let secret = cloud.secret(Some(&key("OPENAI_API_KEY"))).await;
    let [warm, cold] = [(); 2].map(|()| services(&cloud, &secret, "", UNCACHED));
    assert_eq!(provider(&warm).await, "openai");
    cloud.deny("GetSecretValue");
    assert_eq!(provider(&warm).await, "openai");
    let failure = cold.models().await.err().unwrap();
    assert_eq!(failure.code, FailureCode::StageFailed);
    assert!(failure.message.contains("AccessDeniedException"));
}

#[tokio::test]
#[ignore = "needs TRIBUNAL_TEST_AWS_ENDPOINT"]
async fn a_malformed_secret_is_explained_and_never_quoted() {
    let cloud = Cloud::new().await;
    for text in [
        "sk-marker",
        r#"{"sk-marker": "x"}"#,
        r#"{"OPENAI_API_KEY": ["sk-marker"]}"#,
    ] {
        let services = services(&cloud, &cloud.secret(Some(text)).await, "", CACHED);
        let failure = services.models().await.err().unwrap().to_string();
        assert!(
            failure.contains("one JSON object") && !failure.contains("marker"),
            "{failure}"
        );
    }
}

#[tokio::test]
#[ignore = "needs TRIBUNAL_TEST_AWS_ENDPOINT"]
async fn sources_are_kept_while_their_keys_are_unchanged() {
    let cloud = Cloud::new().await;
    let secret = cloud.secret(Some(&key("TAVILY_API_KEY"))).await;
    let services = services(&cloud, &secret, "", UNCACHED);
    let first = services.sources().await.unwrap();
    assert!(Arc::ptr_eq(&first, &services.sources().await.unwrap()));
    cloud.put_secret(&secret, &key("BRAVE_API_KEY")).await;
    assert!(!Arc::ptr_eq(&first, &services.sources().await.unwrap()));
}

#[test]
fn extra_settings_are_merged_and_may_hold_no_key() {
    let deploy = |extra: &str| {
        let mut environment = environment(NOWHERE);
        environment.set("TRIBUNAL_MODEL", "groq");
        environment.set("GROQ_API_KEY", "marker");
        environment.set("TRIBUNAL_EXTRA_SETTINGS", extra);
        Deployment::new(&environment)
    };
    let deployment = deploy(" TRIBUNAL_MODEL=openai  A_URL=http://a/?b=c ").unwrap();
    let get = |name| deployment.settings().get(name);
    assert_eq!(
        (get("TRIBUNAL_MODEL"), get("A_URL")),
        (Some("openai"), Some("http://a/?b=c"))
    );
    assert_eq!(get("GROQ_API_KEY"), None);
    assert!(
        deployment
            .stores()
            .err()
            .unwrap()
            .message
            .contains("TRIBUNAL_RECORDS_TABLE")
    );
    for bad in ["A=1 marker", "marker=1", "=marker", "OPENAI_API_KEY=marker"] {
        let message = deploy(bad).err().unwrap().message;
        assert!(
            message.contains("ExtraSettings") && !message.contains("marker"),
            "{message}"
        );
    }
}

#[tokio::test]
async fn a_request_is_signed_for_bedrock_in_the_region_of_its_url() {
    let signer = SigV4::new(&aws_at(NOWHERE));
    for (origin, region) in [
        (
            "https://bedrock-runtime.eu-west-3.amazonaws.com",
            "eu-west-3",
        ),
        (
            "https://vpce-1.bedrock-runtime.us-west-2.vpce.amazonaws.com",
            "us-west-2",
        ),
        (NOWHERE, "us-east-1"),
    ] {
        let url = format!("{origin}/model/nova-v1%3A0/converse");
        let headers = signer.sign(&url, b"{}").await.unwrap();
        let header = |name| &headers.iter().find(|(found, _)| found == name).unwrap().1;
        let day = &header("x-amz-date")[..8];
        let start = format!(
            "AWS4-HMAC-SHA256 Credential=local/{day}/{region}/bedrock/aws4_request, \
             SignedHeaders=content-type;host;x-amz-date, Signature="
        );
        assert!(header("authorization").starts_with(&start), "{headers:?}");
    }
}
