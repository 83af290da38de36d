//! The US Code of Federal Regulations: a search, then the sections in force on the date asked for.

use chrono::{NaiveDate, TimeDelta, Utc};
use futures::future::join_all;
use serde_json::Value;
use tribunal_core::evidence::search::{Query, SearchTool};

use crate::call::Call;
use crate::error::SourceError;
use crate::hit::{Answer, Hit};
use crate::pace::Pace;
use crate::service::{Auth, Service, USUAL_REQUEST_TIME};
use crate::terms::{first_found, narrowing};
use crate::wire::{Json, all_text, inline, xml};
use tribunal_references::Record;
use tribunal_references::statutes::CFR;

const ORIGIN: &str = "https://www.ecfr.gov";

pub(crate) static SERVICE: Service = Service {
    name: "ecfr",
    label: "eCFR",
    origin: Some(ORIGIN),
    domain: "ecfr.gov",
    tools: &[SearchTool::Statutes],
    auth: Auth::None,
    keyless_header: None,
    pace: |_| Pace::new(100, 3, None),
    look_up_pace: None,
    request_time: USUAL_REQUEST_TIME,
    is_scarce: false,
    stands_alone: true,
    caveat: None,
    sample_query: "unmanned aircraft",
    diagnose: |_, _| None,
};

const MAX_SECTIONS: usize = 3;
/// Dates are ISO text here, which sorts as dates do.
const FIRST_VERSION: &str = "2017-01-03";
/// eCFR runs some days behind, and refuses a date that it has not reached.
const LAG: TimeDelta = TimeDelta::days(7);

type Filter = Vec<(&'static str, String)>;

struct Section {
    title: String,
    part: String,
    number: String,
    heading: String,
    starts_on: String,
}

pub(super) async fn search(call: &Call<'_>, query: &Query) -> Result<Answer, SourceError> {
    let today = Utc::now().date_naive();
    let day = call.options.as_of.map_or(today, |as_of| as_of.min(today));
    if day.to_string().as_str() < FIRST_VERSION {
        return Err(SourceError::Other("it holds no versions from before 2017"));
    }
    let past = (day < today - LAG).then_some(day);
    let cited = placed(&query.query);
    let worded = narrowing(&query.query).into_iter();
    let worded = worded.map(|terms| vec![("query", terms.join(" "))]);
    let attempts = cited.into_iter().chain(worded).collect();
    let sections = first_found(attempts, |filter| find(call, filter, day, past)).await?;
    let mut reads = Vec::new();
    for section in sections.iter().take(MAX_SECTIONS) {
        reads.push(read(call, section, past));
    }
    Answer::from_reads(join_all(reads).await)
}

/// The section that is in force today under this citation.
pub(crate) async fn look_up(call: &Call<'_>, citation: &str) -> Result<Vec<Record>, SourceError> {
    let filter = placed(citation).unwrap_or_default();
    let sections = find(call, filter, Utc::now().date_naive(), None).await?;
    let record = |own: &Section| Record {
        title: format!("{citation} {}", own.heading),
        url: format!(
            "{ORIGIN}/current/title-{}/section-{}",
            own.title, own.number
        ),
        ..Record::default()
    };
    let is_cited = |own: &&Section| format!("{} CFR § {}", own.title, own.number) == citation;
    Ok(sections.iter().filter(is_cited).map(record).collect())
}

fn placed(text: &str) -> Option<Filter> {
    let citation = CFR.first(text)?;
    Some(vec![
        ("hierarchy[title]", citation[1].to_owned()),
        ("hierarchy[part]", citation[3].to_owned()),
        ("hierarchy[section]", citation[2].to_owned()),
    ])
}

async fn find(
    call: &Call<'_>,
    filter: Filter,
    day: NaiveDate,
    past: Option<NaiveDate>,
) -> Result<Vec<Section>, SourceError> {
    // Without a date, superseded versions are returned.
    let date = past.map_or("current".to_owned(), |day| day.to_string());
    let parameters = [("date", &*date), ("per_page", "10"), ("order", "relevance")];
    let mut url = call.url("/api/search/v1/results", &parameters);
    url.query_pairs_mut().extend_pairs(filter);
    let reply = call.get_json(url).await?;
    let results = reply["results"].results(|result| result.get("hierarchy").map(|_| result))?;

    let day = day.to_string();
    let in_force = results.into_iter().filter(|r| is_in_force(r, &day));
    let mut sections: Vec<Section> = Vec::new();
    for new in in_force.filter_map(section) {
        let is_same = |known: &Section| known.title == new.title && known.number == new.number;
        if !sections.iter().any(is_same) {
            sections.push(new);
        }
    }
    Ok(sections)
}

fn is_in_force(result: &Value, day: &str) -> bool {
    result["removed"] != true
        && result["reserved"] != true
        && result["starts_on"].text() <= day
        && result["ends_on"].as_str().is_none_or(|end| end >= day)
}

fn section(result: &Value) -> Option<Section> {
    let place = &result["hierarchy"];
    Some(Section {
        title: place["title"].text().parse::<u8>().ok()?.to_string(),
        part: place["part"].as_str()?.to_owned(),
        number: place["section"].as_str()?.to_owned(),
        heading: inline(result["headings"]["section"].text()),
        starts_on: result["starts_on"]
            .text()
            .parse::<NaiveDate>()
            .ok()?
            .to_string(),
    })
}

async fn read(
    call: &Call<'_>,
    section: &Section,
    past: Option<NaiveDate>,
) -> Result<Vec<Hit>, SourceError> {
    let Section { title, number, .. } = section;
    let version = section.starts_on.as_str().max(FIRST_VERSION);
    let path = format!("/api/versioner/v1/full/{version}/title-{title}.xml");
    let url = call.url(&path, &[("part", &section.part), ("section", number)]);
    let body = call.get_text(url).await?;
    let document = xml(&body, "DIV").or_else(|_| xml(&body, "ECFR"))?;
    let is_paragraph = |name: &str| matches!(name, "P" | "TR") || name.starts_with("FP");
    let nodes = document.descendants();
    let paragraphs = nodes.filter(|node| is_paragraph(node.tag_name().name()));
    let paragraphs = paragraphs.map(|node| match node.tag_name().name() {
        "TR" => {
            let cells = node.children().filter(|cell| cell.is_element());
            cells.map(all_text).collect::<Vec<_>>().join(" | ")
        }
        _ => all_text(node),
    });
    let text = paragraphs.collect::<Vec<_>>().join("\n");

    let when = past.map_or("current".to_owned(), |day| format!("on/{day}"));
    let url = format!("{ORIGIN}/{when}/title-{title}/section-{number}");
    let name = format!("{title} CFR § {number} {}", section.heading);
    Ok(vec![Hit::new(&name, &url, &text).dated(&section.starts_on)])
}
