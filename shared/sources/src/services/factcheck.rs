//! Google Fact Check Tools: publishers' ratings of the claims that they reviewed.

use serde_json::Value;
use tribunal_core::evidence::search::{Query, SearchTool};
use tribunal_text::sentences;

use crate::call::Call;
use crate::error::SourceError;
use crate::hit::{Answer, Hit};
use crate::pace::Pace;
use crate::service::{Auth, Credential, Service, USUAL_REQUEST_TIME};
use crate::terms::{first_found, narrowing};
use crate::wire::{Json, inline};

pub(crate) static SERVICE: Service = Service {
    name: "factcheck",
    label: "Google Fact Check",
    origin: Some("https://factchecktools.googleapis.com"),
    domain: "googleapis.com",
    tools: &[SearchTool::News],
    auth: Auth::Required(Credential::Parameter("key")),
    keyless_header: None,
    pace: |_| Pace::new(0, 4, None),
    look_up_pace: None,
    request_time: USUAL_REQUEST_TIME,
    is_scarce: false,
    stands_alone: true,
    caveat: None,
    sample_query: "moon landing",
    diagnose: |_, body| {
        let mut details = body["error"]["details"].items().iter();
        let is_key = details.any(|detail| detail["reason"] == "API_KEY_INVALID");
        is_key.then_some(SourceError::KeyRefused)
    },
};

pub(super) async fn search(call: &Call<'_>, query: &Query) -> Result<Answer, SourceError> {
    let hits = first_found(narrowing(&query.query), |terms| find(call, terms)).await;
    hits.map(Answer::from)
}

async fn find(call: &Call<'_>, terms: Vec<String>) -> Result<Vec<Hit>, SourceError> {
    let parameters = [("query", &*terms.join(" ")), ("pageSize", "8")];
    let url = call.url("/v1alpha1/claims:search", &parameters);
    let reply = call.get_json(url).await?;
    // Google leaves an empty list out.
    if reply.as_object().is_some_and(|fields| fields.is_empty()) {
        return Ok(Vec::new());
    }
    let reviews = reply["claims"].results(|claim| {
        let reviews = claim["claimReview"].as_array()?.iter();
        let hits: Vec<_> = reviews.filter_map(|review| hit(claim, review)).collect();
        (!hits.is_empty()).then_some(hits)
    })?;
    Ok(reviews.into_iter().flatten().collect())
}

/// The reviewed claim is often false. It shares one sentence with its rating, so that it can never
/// be quoted alone, and the rating can never be read as a verdict on another claim.
fn hit(claim: &Value, review: &Value) -> Option<Hit> {
    let field = |value: &Value, limit| {
        let text = clause(value.text());
        (!text.is_empty()).then(|| shortened(&text, limit))
    };
    let publisher = &review["publisher"];
    let publisher = field(&publisher["name"], 60).or_else(|| field(&publisher["site"], 60))?;
    let rating = field(&review["textualRating"], 150)?;
    let claimant = field(&claim["claimant"], 60).map(|name| format!(" by {name}"));
    let before = format!("{publisher} gave the rating “{rating}” to the claim “");
    let after = format!(
        "”{}, and that rating judges only the claim that it reviewed.",
        claimant.unwrap_or_default()
    );
    let room = sentences::MAX_CHARS.saturating_sub(before.chars().chain(after.chars()).count());
    let text = format!("{before}{}{after}", field(&claim["text"], room)?);
    let title = format!("{publisher} fact check: {}", inline(review["title"].text()));
    let title = title.trim_end_matches([':', ' ']);
    let hit = Hit::new(title, review["url"].as_str()?, &text);
    Some(hit.dated(review["reviewDate"].text()).excerpt())
}

/// The text without anything that would end a sentence or close the quotation.
fn clause(text: &str) -> String {
    let text = inline(text).replace(['"', '“', '”'], "'");
    let text = text.replace(['。', '！', '？', '।', '؟', '!', '?', '…'], ";");
    let words = text.split(' ').map(|word| {
        let core = word.trim_end_matches(['\'', '’', ')', ']']);
        let stem = core.trim_end_matches('.');
        let is_abbreviation =
            stem.contains('.') || (stem.len() <= 3 && stem.starts_with(char::is_uppercase));
        let stop = if stem == core || is_abbreviation {
            ""
        } else {
            ";"
        };
        format!("{stem}{}{stop}", &word[core.len()..])
    });
    let text = words.collect::<Vec<_>>().join(" ");
    text.trim_end_matches(';').to_owned()
}

fn shortened(text: &str, limit: usize) -> String {
    const MARK: &str = " [cut]";
    if text.chars().count() <= limit {
        return text.to_owned();
    }
    let kept = text.chars().take(limit.saturating_sub(MARK.len()));
    kept.chain(MARK.chars()).collect()
}
