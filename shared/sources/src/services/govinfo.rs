//! The United States Code on govinfo: a search, then the text of the top sections.

use std::cmp::Reverse;

use futures::future::join_all;
use serde_json::{Value, json};
use tribunal_core::evidence::search::{Query, SearchTool};
use tribunal_core::evidence::search_limit::SearchLimit;
use tribunal_documents::html_to_text;
use tribunal_text::date::PartialDate;

use crate::call::Call;
use crate::error::SourceError;
use crate::hit::{Answer, Hit};
use crate::pace::Pace;
use crate::service::{Auth, Credential, Service, USUAL_REQUEST_TIME};
use crate::terms::{first_found, narrowing};
use crate::wire::{Json, inline};
use tribunal_references::pattern::Pattern;
use tribunal_references::statutes::US_CODE;
use tribunal_references::{Record, pattern};

pub(crate) static SERVICE: Service = Service {
    name: "govinfo",
    label: "govinfo",
    origin: Some("https://api.govinfo.gov"),
    domain: "govinfo.gov",
    tools: &[SearchTool::Statutes],
    auth: Auth::Required(Credential::Header("x-api-key", "")),
    keyless_header: None,
    pace: |_| Pace::new(25, 4, Some(600)),
    look_up_pace: None,
    request_time: USUAL_REQUEST_TIME,
    is_scarce: false,
    stands_alone: true,
    caveat: Some(SearchLimit::YearlyEditions),
    sample_query: "fair use copyright",
    diagnose: |_, _| None,
};

const MAX_SECTIONS: usize = 3;
/// The notes under a section quote wording that is no longer law.
const NOTES: &str = "<!-- field-start:notes -->";
static SECTION_ID: Pattern = pattern!(r"^USCODE-[0-9]{4}-title([0-9]+)-(?:.*-)?sec([0-9].*)$");

struct Granule {
    package: String,
    id: String,
    title: String,
    issued: String,
}

pub(super) async fn search(call: &Call<'_>, query: &Query) -> Result<Answer, SourceError> {
    let cited = cited(call, &query.query).await?;
    let is_missed = cited.as_ref().is_some_and(Vec::is_empty);
    let mut granules = cited.unwrap_or_default();
    if granules.is_empty() {
        granules =
            first_found(narrowing(&query.query), |terms| find(call, terms.join(" "))).await?;
    }
    let mut reads = Vec::new();
    for granule in granules.iter().take(MAX_SECTIONS) {
        reads.push(read(call, granule));
    }
    let mut answer = Answer::from_reads(join_all(reads).await)?;
    let source = SERVICE.label.to_owned();
    answer
        .limits
        .extend(is_missed.then_some(SearchLimit::CitedNotFound { source }));
    Ok(answer)
}

pub(crate) async fn look_up(call: &Call<'_>, citation: &str) -> Result<Vec<Record>, SourceError> {
    let record = |own: Granule| Record {
        title: format!("{citation} {}", own.title),
        url: own.address(),
        ..Record::default()
    };
    let granules = cited(call, citation).await?;
    Ok(granules.into_iter().flatten().map(record).collect())
}

/// `None` when the text cites no section.
async fn cited(call: &Call<'_>, text: &str) -> Result<Option<Vec<Granule>>, SourceError> {
    let Some(cited) = US_CODE.first(text) else {
        return Ok(None);
    };
    let (title, section) = (&cited[1], &cited[2]);
    let mut granules = find(call, format!("usctitlenum:{title} uscsectionnum:{section}")).await?;
    let name = format!("{title} U.S.C. § {section}");
    granules.retain(|granule| granule.name().eq_ignore_ascii_case(&name));
    Ok(Some(granules))
}

async fn find(call: &Call<'_>, words: String) -> Result<Vec<Granule>, SourceError> {
    let as_of = call.options.as_of;
    let until = as_of.map(|as_of| format!(" publishdate:range(,{as_of})"));
    let request = json!({
        "query": format!("collection:USCODE {words}{}", until.unwrap_or_default()),
        "pageSize": if as_of.is_some() { 50 } else { 10 },
        "offsetMark": "*",
        "sorts": [{"field": "score", "sortOrder": "DESC"}],
        "historical": as_of.is_some(),
    });
    let reply = call.post_json(call.url("/search", &[]), &request).await?;
    let results = reply["results"].results(|result| result.get("packageId").map(|_| result))?;
    let mut granules: Vec<_> = results.into_iter().filter_map(granule).collect();
    granules.retain(|granule| !call.options.leaves_out(PartialDate::parse(&granule.issued)));

    // Each edition of a section is a hit of its own. The newest takes the best one's place.
    let sections: Vec<_> = granules.iter().map(Granule::name).collect();
    granules.sort_by_cached_key(|granule| {
        let name = granule.name();
        let place = sections.iter().position(|section| *section == name);
        (place, Reverse(granule.issued.clone()))
    });
    granules.dedup_by_key(|granule| granule.name());
    Ok(granules)
}

/// A hit without a granule is a whole title of the Code, which is no passage.
fn granule(result: &Value) -> Option<Granule> {
    let id = |field: &str| {
        let id = result[field].as_str()?;
        let fits_a_path = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
        (id.starts_with(char::is_alphabetic) && id.chars().all(fits_a_path)).then(|| id.to_owned())
    };
    Some(Granule {
        package: id("packageId")?,
        id: id("granuleId")?,
        title: inline(result["title"].text()),
        issued: result["dateIssued"].text().to_owned(),
    })
}

impl Granule {
    fn address(&self) -> String {
        format!(
            "https://www.govinfo.gov/content/pkg/{}/html/{}.htm",
            self.package, self.id
        )
    }

    /// The citation where the id gives one, and the heading otherwise.
    fn name(&self) -> String {
        match SECTION_ID.first(&self.id) {
            Some(id) => format!("{} U.S.C. § {}", &id[1], &id[2]),
            None => self.title.clone(),
        }
    }
}

async fn read(call: &Call<'_>, granule: &Granule) -> Result<Vec<Hit>, SourceError> {
    let Granule { package, id, .. } = granule;
    let path = format!("/packages/{package}/granules/{id}/htm");
    let html = call.get_text(call.url(&path, &[])).await?;
    if !html.trim_start().starts_with('<') {
        return Err(SourceError::Malformed);
    }
    let text = html_to_text(html.split(NOTES).next().unwrap_or_default());
    let mut title = granule.name();
    if title != granule.title {
        title = format!("{title} {}", granule.title);
    }
    let url = granule.address();
    Ok(vec![Hit::new(&title, &url, &text).dated(&granule.issued)])
}
