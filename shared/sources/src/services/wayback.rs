//! The Wayback Machine: the last copy of a page whose link is dead.

use tribunal_core::evidence::search::Query;
use url::Url;

use crate::call::Call;
use crate::error::SourceError;
use crate::hit::{Answer, Hit};
use crate::pace::Pace;
use crate::service::{Auth, Service, USUAL_REQUEST_TIME};
use crate::wire::Json;

const ORIGIN: &str = "https://web.archive.org";

pub(crate) static SERVICE: Service = Service {
    name: "wayback",
    label: "the Wayback Machine",
    origin: Some(ORIGIN),
    domain: "archive.org",
    tools: &[],
    auth: Auth::None,
    keyless_header: None,
    // Four fifths of what it allows for its index, and for its pages.
    pace: |_| Pace::evenly(24),
    look_up_pace: Some(|_| Pace::evenly(480)),
    request_time: USUAL_REQUEST_TIME,
    is_scarce: false,
    stands_alone: false,
    caveat: None,
    sample_query: "https://example.com/",
    diagnose: |_, _| None,
};

pub(crate) struct Copy<'a> {
    taken: String,
    original: &'a str,
}

/// Asks the index, since `/wayback/available` misses copies that exist.
pub(crate) async fn latest<'a>(
    call: &Call<'_>,
    original: &'a str,
) -> Result<Option<Copy<'a>>, SourceError> {
    let parameters = [
        ("url", original),
        ("output", "json"),
        ("filter", "statuscode:200"),
        ("fastLatest", "true"),
        ("limit", "-1"),
    ];
    let rows = call
        .get_json(call.url("/cdx/search/cdx", &parameters))
        .await?;
    let [names, .., last] = &rows.as_array().ok_or(SourceError::Malformed)?[..] else {
        return Ok(None);
    };
    let column = names.items().iter().position(|name| name == "timestamp");
    let taken = last[column.ok_or(SourceError::Malformed)?]
        .text()
        .to_owned();
    let is_date = !taken.is_empty() && taken.bytes().all(|byte| byte.is_ascii_digit());
    is_date
        .then_some(Some(Copy { taken, original }))
        .ok_or(SourceError::Malformed)
}

/// It serves no tool, so this only shows that it answers.
pub(super) async fn search(call: &Call<'_>, query: &Query) -> Result<Answer, SourceError> {
    let copy = latest(call, &query.query).await?;
    let hit = copy.map(|copy| Hit::new(&query.query, &copy.address(), "It has a copy."));
    Ok(Answer::from(Vec::from_iter(hit)))
}

impl Copy<'_> {
    pub fn address(&self) -> String {
        format!("{ORIGIN}/web/{}/{}", self.taken, self.original)
    }

    /// As it was served, without the archive's own frame.
    pub async fn bytes(&self, call: &Call<'_>) -> Result<Vec<u8>, SourceError> {
        let original = Url::parse(self.original).map_err(|_| SourceError::Malformed)?;
        let mut url = call.url(
            &format!(
                "/web/{}id_/{}",
                self.taken,
                &original[..url::Position::AfterPath]
            ),
            &[],
        );
        url.set_query(original.query());
        // Its index has been asked, and must not be asked again for want of a turn.
        Call {
            last_start: None,
            ..call.looking_up()
        }
        .get_bytes(url)
        .await
    }
}
