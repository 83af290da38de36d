//! CourtListener: US opinions, by their words or by citation.

use chrono::{DateTime, Utc};
use serde_json::{Value, json};
use tribunal_core::evidence::search::{Query, SearchTool};
use tribunal_core::evidence::search_limit::SearchLimit;
use tribunal_documents::{excerpt_to_text, html_to_text};
use tribunal_references::Record;
use url::Url;

use crate::call::Call;
use crate::error::SourceError;
use crate::hit::{Answer, Hit};
use crate::pace::Pace;
use crate::service::{Auth, Credential, Service, USUAL_REQUEST_TIME};
use crate::terms::{first_found, narrowing};
use crate::wire::{Json, inline, one_line};

const ORIGIN: &str = "https://www.courtlistener.com";

pub(crate) static SERVICE: Service = Service {
    name: "courtlistener",
    label: "CourtListener",
    origin: Some(ORIGIN),
    domain: "courtlistener.com",
    tools: &[SearchTool::CaseLaw],
    auth: Auth::Optional(Credential::Header("authorization", "Token ")),
    keyless_header: None,
    pace: |_| Pace::new(0, 2, Some(5)),
    look_up_pace: Some(|_| Pace::new(0, 2, Some(60))),
    request_time: USUAL_REQUEST_TIME,
    is_scarce: true,
    stands_alone: false,
    caveat: Some(SearchLimit::OverrulingUnknown),
    sample_query: "Miranda Arizona",
    diagnose,
};

const MAX_CASES: usize = 8;
/// A search covers only published opinions, unless it names each kind that it wants.
const EVERY_STATUS: [(&str, &str); 7] = [
    ("stat_Published", "on"),
    ("stat_Unpublished", "on"),
    ("stat_Errata", "on"),
    ("stat_Separate", "on"),
    ("stat_In-chambers", "on"),
    ("stat_Relating-to", "on"),
    ("stat_Unknown", "on"),
];

/// The cases at each citation, in the citations' order. An empty list means that none was found.
pub(crate) async fn look_up(
    call: &Call<'_>,
    citations: &[&str],
) -> Vec<Result<Vec<Record>, SourceError>> {
    if call.key().is_none() {
        let mut cases = Vec::new();
        for citation in citations {
            cases.push(by_search(call, citation).await);
        }
        return cases;
    }
    let url = call.url("/api/rest/v4/citation-lookup/", &[]);
    let request = json!({"text": citations.join("; ")});
    let reply = call.looking_up().post_json(url, &request).await;
    let reply = reply.as_ref().map_err(|error| *error);
    citations.iter().map(|c| by_lookup(reply?, c)).collect()
}

/// The cases whose name has these plain words.
pub(crate) async fn named(call: &Call<'_>, words: &str) -> Result<Vec<Record>, SourceError> {
    let reply = call
        .get_json(opinions(call, &format!("caseName:({words})")))
        .await?;
    reply["results"].results(|result| case(result, "caseName", "dateFiled"))
}

pub(super) async fn search(call: &Call<'_>, query: &Query) -> Result<Answer, SourceError> {
    let results = first_found(narrowing(&query.query), |terms| find(call, terms)).await?;
    let (hits, opinions): (Vec<_>, Vec<_>) = results.into_iter().take(MAX_CASES).unzip();
    let mut answer = Answer::from(hits);
    // A snippet is about 100 characters. Whole opinions need the token, and each costs as much of
    // the allowance as a search.
    match (call.key(), answer.hits.first_mut(), opinions.first()) {
        (Some(_), Some(hit), Some(Some(id))) => match whole_opinion(call, *id).await {
            Ok(text) => hit.add_text(&text),
            Err(error) => answer.unread.push(error),
        },
        _ => answer.limits.push(SearchLimit::OpinionsInExcerpts),
    }
    Ok(answer)
}

/// Each hit, with the id of the opinion that it quotes.
async fn find(call: &Call<'_>, terms: Vec<String>) -> Result<Vec<(Hit, Option<u64>)>, SourceError> {
    // Without highlighting, the snippet is the opinion's caption instead of the matching words.
    let mut url = opinions(call, &terms.join(" "));
    url.query_pairs_mut().append_pair("highlight", "on");
    if let Some(as_of) = call.options.as_of {
        let as_of = as_of.to_string();
        url.query_pairs_mut().append_pair("filed_before", &as_of);
    }
    call.get_json(url).await?["results"].results(|result| {
        // A dissent or a concurrence is not what the court held, so it comes last and is marked.
        let opinions = result["opinions"].items().iter();
        let quoted = opinions.filter(|opinion| !opinion["snippet"].text().trim().is_empty());
        let opinion = quoted.min_by_key(|opinion| separate_kind(opinion).is_some());
        let opinion = opinion.unwrap_or(&Value::Null);
        let mut title = caption(result)?;
        title.extend(separate_kind(opinion).map(|kind| format!(", {kind}")));
        if result["status"] == "Unpublished" {
            title += ", unpublished";
        }
        let syllabus = excerpt_to_text(result["syllabus"].text());
        let text = format!("{}\n{syllabus}", inline(opinion["snippet"].text()));
        let hit = Hit::new(&title, &page(result)?, &text);
        Some((
            hit.dated(result["dateFiled"].text()),
            opinion["id"].as_u64(),
        ))
    })
}

pub(crate) async fn whole_opinion(call: &Call<'_>, id: u64) -> Result<String, SourceError> {
    let path = format!("/api/rest/v4/opinions/{id}/");
    let url = call.url(&path, &[("fields", "html_with_citations,plain_text")]);
    let reply = call.get_json(url).await?;
    let (html, plain) = (&reply["html_with_citations"], &reply["plain_text"]);
    match (html.text(), plain.text()) {
        ("", "") => Err(SourceError::Malformed),
        (html, "") => Ok(html_to_text(html)),
        // Plain text comes from PDFs, with a break at the end of every printed line.
        (_, plain) => Ok(Vec::from_iter(plain.split("\n\n").map(one_line)).join("\n")),
    }
}

/// A search also matches loosely, so only a case that bears the very citation counts.
async fn by_search(call: &Call<'_>, citation: &str) -> Result<Vec<Record>, SourceError> {
    let url = opinions(call, &format!("citation:\"{citation}\""));
    let reply = call.get_json(url).await?;
    let cases = reply["results"].results(|result| {
        let mut citations = result["citation"].as_array()?.iter();
        let bears_it = citations.any(|known| is_same(known.text(), citation));
        let case = case(result, "caseName", "dateFiled")?;
        Some(bears_it.then_some(case))
    })?;
    Ok(cases.into_iter().flatten().collect())
}

/// Each citation has a status of its own inside the 200.
fn by_lookup(reply: &Value, citation: &str) -> Result<Vec<Record>, SourceError> {
    let mut entries = reply.as_array().ok_or(SourceError::Malformed)?.iter();
    let entry = entries.find(|entry| is_same(entry["citation"].text(), citation));
    let unknown = SourceError::Other("the service did not recognise it as a citation");
    let entry = entry.ok_or(unknown)?;
    match entry["status"].as_u64() {
        Some(200 | 300) if !entry["clusters"].items().is_empty() => {
            entry["clusters"].results(|cluster| {
                Some(Record {
                    begins_elsewhere: other_start(cluster, entry),
                    ..case(cluster, "case_name", "date_filed")?
                })
            })
        }
        Some(404) => Ok(Vec::new()),
        Some(400) => Err(unknown),
        Some(429) => Err(SourceError::Throttled(None)),
        _ => Err(SourceError::Malformed),
    }
}

/// The look-up also answers with the case before, when the page asked about lies inside that.
fn other_start(cluster: &Value, entry: &Value) -> Option<String> {
    let written = |own: &Value| {
        let part = |name: &str| {
            own[name]
                .as_str()
                .map_or(own[name].to_string(), str::to_owned)
        };
        format!("{} {} {}", part("volume"), part("reporter"), part("page"))
    };
    let own: Vec<String> = cluster["citations"]
        .as_array()?
        .iter()
        .map(written)
        .collect();
    let spellings = entry["normalized_citations"]
        .items()
        .iter()
        .chain([&entry["citation"]]);
    let mut asked = spellings.map(Json::text);
    let begins_here = asked.any(|asked| own.iter().any(|own| is_same(own, asked)));
    (!begins_here).then(|| {
        own.first()
            .map_or("of another citation".to_owned(), |own| inline(own))
    })
}

fn opinions(call: &Call<'_>, words: &str) -> Url {
    let mut url = call.url("/api/rest/v4/search/", &[("q", words), ("type", "o")]);
    url.query_pairs_mut().extend_pairs(EVERY_STATUS);
    url
}

/// The look-up's throttle names its end in the body.
fn diagnose(status: u16, body: &Value) -> Option<SourceError> {
    let until = DateTime::parse_from_rfc3339(body["wait_until"].as_str()?).ok()?;
    let wait = until.signed_duration_since(Utc::now()).to_std().ok();
    (status == 429).then_some(SourceError::Throttled(wait))
}

fn case(record: &Value, name_field: &str, date_field: &str) -> Option<Record> {
    // A search lists a case's opinions, and the look-up links to them.
    let opinions = record["opinions"].items().iter();
    let main = opinions.min_by_key(|opinion| separate_kind(opinion).is_some());
    let linked = record["sub_opinions"].items();
    let only = linked.first().filter(|_| linked.len() == 1);
    let linked = only.and_then(|link| {
        link.text()
            .trim_end_matches('/')
            .rsplit('/')
            .next()?
            .parse()
            .ok()
    });
    let opinion: Option<u64> = main.and_then(|opinion| opinion["id"].as_u64()).or(linked);
    Some(Record {
        title: inline(record[name_field].as_str()?),
        other_titles: ["caseNameFull", "case_name_full"]
            .iter()
            .filter_map(|own| record[own].as_str())
            .map(inline)
            .collect(),
        reports: record["citation"]
            .items()
            .iter()
            .filter_map(Value::as_str)
            .map(inline)
            .collect(),
        url: page(record)?,
        published: record[date_field].text().to_owned(),
        summary: excerpt_to_text(record["syllabus"].text()),
        text_id: opinion.map(|id| id.to_string()).unwrap_or_default(),
        ..Record::default()
    })
}

fn caption(result: &Value) -> Option<String> {
    let mut caption = inline(result["caseName"].as_str()?);
    let citation = result["citation"][0].as_str();
    caption.extend(citation.map(|citation| format!(", {}", inline(citation))));
    let court = result["court"].as_str();
    caption.extend(court.map(|court| format!(" ({})", inline(court))));
    Some(caption)
}

fn separate_kind(opinion: &Value) -> Option<&'static str> {
    let kind = opinion["type"].text();
    let concurring = kind.contains("concur").then_some("concurring opinion");
    let dissenting = kind.contains("dissent").then_some("dissenting opinion");
    dissenting.or(concurring)
}

fn page(record: &Value) -> Option<String> {
    let path = record["absolute_url"].as_str()?.strip_prefix('/')?;
    Some(format!("{ORIGIN}/{path}"))
}

/// Reporters are spelt with and without spaces and dots.
fn is_same(known: &str, citation: &str) -> bool {
    let parts = |text: &str| {
        let (volume, rest) = text.trim().split_once(' ')?;
        let (reporter, page) = rest.rsplit_once(' ')?;
        let reporter = reporter.replace(['.', ' '], "").to_lowercase();
        Some((volume.to_owned(), reporter, page.to_owned()))
    };
    parts(known).is_some_and(|known| Some(known) == parts(citation))
}
