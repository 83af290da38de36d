//! doi.org: whether a DOI exists and what it names, whichever agency registered it.

use serde_json::Value;
use tribunal_core::evidence::search::Query;

use tribunal_references::Record;

use super::crossref;
use super::paper::{doi_segment, doi_url};
use crate::call::{Call, Reply};
use crate::error::{MISSING, SourceError};
use crate::fetch::{FetchError, FetchRules, Fetcher};
use crate::hit::{Answer, Hit};
use crate::pace::Pace;
use crate::service::{Auth, Service, USUAL_REQUEST_TIME};

pub(crate) static SERVICE: Service = Service {
    name: "doi",
    label: "doi.org",
    origin: Some("https://doi.org"),
    domain: "doi.org",
    tools: &[],
    auth: Auth::None,
    keyless_header: None,
    pace: |_| Pace::new(100, 4, None),
    look_up_pace: None,
    request_time: USUAL_REQUEST_TIME,
    is_scarce: false,
    stands_alone: false,
    caveat: None,
    sample_query: "10.1000/182",
    // Only the registry's own word rules a DOI out, and not a 404 from a wrong address.
    diagnose: |status, body| (status == 404 && !is_absent(body)).then_some(SourceError::Malformed),
};

const CSL: &str = "application/vnd.citationstyles.csl+json";
const MAX_RECORD_BYTES: usize = 2 << 20;

pub(crate) async fn is_registered(call: &Call<'_>, doi: &str) -> Result<bool, SourceError> {
    let url = call.url(&format!("/api/handles/{}", doi_segment(doi)), &[]);
    match call.get_json(url).await {
        Err(MISSING) => Ok(false),
        Ok(reply) if is_absent(&reply) => Ok(false),
        // 200 is a handle that exists and has no values.
        reply => match reply?["responseCode"].as_u64() {
            Some(1 | 200) => Ok(true),
            _ => Err(SourceError::Malformed),
        },
    }
}

/// Its agency's own record. doi.org redirects to the agency, which may be any host.
pub(crate) async fn describe(
    call: &Call<'_>,
    fetcher: &Fetcher,
    doi: &str,
) -> Result<Option<Record>, SourceError> {
    let call = Call {
        accept: Some(CSL),
        ..*call
    };
    let body = match call
        .get_once(&call.url(&format!("/{}", doi_segment(doi)), &[]))
        .await
    {
        Ok(Reply::Body(body)) => body,
        Ok(Reply::Moved(agency) | Reply::Elsewhere(agency)) => {
            let rules = FetchRules {
                accept: Some(CSL),
                ..FetchRules::new(MAX_RECORD_BYTES, call.deadline)
            };
            match fetcher.fetch(agency.as_str(), &rules).await {
                Ok(fetched) => fetched.body,
                Err(FetchError::Status(404 | 406)) => return Ok(None),
                Err(_) => return Err(SourceError::Other("the DOI's agency did not answer")),
            }
        }
        Ok(Reply::Choices(_))
        | Err(MISSING | SourceError::Malformed | SourceError::Status(406)) => return Ok(None),
        Err(error) => return Err(error),
    };
    // An agency that offers no records sends the work's own page.
    Ok(serde_json::from_slice(&body)
        .ok()
        .as_ref()
        .and_then(crossref::paper))
}

/// It serves no tool, so this only shows that it answers.
pub(super) async fn search(call: &Call<'_>, query: &Query) -> Result<Answer, SourceError> {
    let doi = &query.query;
    let is_registered = is_registered(call, doi).await?;
    let hit = doi_url(doi)
        .filter(|_| is_registered)
        .map(|url| Hit::new(doi, &url, "It is registered."));
    Ok(Answer::from(Vec::from_iter(hit)))
}

fn is_absent(body: &Value) -> bool {
    body["responseCode"] == 100
}
