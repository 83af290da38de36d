//! legislation.gov.uk: finds an Act, then the provisions that match, then their text.

mod acts;

use std::cmp::Reverse;
use std::time::Duration;

use futures::future::join_all;
use roxmltree::Node;
use tribunal_core::evidence::search::{Query, SearchTool};
use tribunal_core::evidence::search_limit::SearchLimit;
use tribunal_text::date::PartialDate;

use self::acts::{Act, overlap, path_of};
use crate::call::Call;
use crate::error::SourceError;
use crate::hit::{Answer, Hit};
use crate::pace::Pace;
use crate::service::{Auth, Service};
use crate::terms::{first_found, narrowing};
use crate::wire::{all_text, child_text, xml};
use tribunal_references::pattern::Pattern;
use tribunal_references::{Record, pattern};

const ORIGIN: &str = "https://www.legislation.gov.uk";

pub(crate) static SERVICE: Service = Service {
    name: "legislation",
    label: "legislation.gov.uk",
    origin: Some(ORIGIN),
    domain: "legislation.gov.uk",
    tools: &[SearchTool::Statutes],
    auth: Auth::None,
    keyless_header: None,
    pace: |_| Pace::new(50, 3, Some(300)),
    look_up_pace: None,
    // A page that it has not made lately has taken 51 seconds.
    request_time: Duration::from_secs(55),
    is_scarce: false,
    stands_alone: true,
    caveat: Some(SearchLimit::UnappliedAmendments),
    sample_query: "Theft Act 1968 section 1",
    diagnose: |status, _| (status == 403).then_some(SourceError::Throttled(Some(BLOCK_TIME))),
};

/// It blocks a client until the average of five minutes has fallen.
const BLOCK_TIME: Duration = Duration::from_secs(5 * 60);
/// The names that an item's first wording has in an address.
const ORIGINAL: [&str; 4] = ["enacted", "made", "adopted", "created"];
const MAX_PROVISIONS: usize = 3;
static NAMED_SECTION: Pattern =
    pattern!(r"(?:\b[Ss]ection\s+|(?:^|[\s(])s\.\s*)([0-9]+[A-Z]{0,2})\b");

pub(super) async fn search(call: &Call<'_>, query: &Query) -> Result<Answer, SourceError> {
    let query = query.query.as_str();
    let name = acts::name_in(query);
    let named = match &name {
        Some(name) => acts::named(call, name).await?,
        None => None,
    };
    let is_missed = name.is_some() && named.is_none();
    let (acts, subject) = match named.zip(name) {
        // Within a named Act, its own name is no help in finding a provision.
        Some((act, name)) => (vec![act], query.replace(&name, " ")),
        None => (acts::about(call, query).await?, query.to_owned()),
    };
    let mut reads = Vec::new();
    for act in &acts {
        reads.push(read_act(call, act, &subject));
    }
    let mut answer = Answer::from_reads(join_all(reads).await.into_iter().flatten())?;
    let source = SERVICE.label.to_owned();
    answer
        .limits
        .extend(is_missed.then_some(SearchLimit::CitedNotFound { source }));
    Ok(answer)
}

pub(crate) async fn look_up(call: &Call<'_>, name: &str) -> Result<Option<Record>, SourceError> {
    Ok(acts::named(call, name).await?.map(|act| Record {
        url: format!("{ORIGIN}{}", act.path),
        title: act.title,
        ..Record::default()
    }))
}

async fn read_act(call: &Call<'_>, act: &Act, subject: &str) -> Vec<Result<Vec<Hit>, SourceError>> {
    let paths = match NAMED_SECTION.first(subject).filter(|_| act.is_named) {
        Some(section) => Ok(vec![format!("{}/section/{}", act.path, &section[1])]),
        None => {
            let mut attempts = narrowing(subject);
            attempts.retain(|terms| !terms.is_empty());
            first_found(attempts, |terms| matching(call, act, terms)).await
        }
    };
    let mut reads = match paths {
        Ok(paths) => {
            let mut reads = Vec::new();
            for path in paths.iter().take(MAX_PROVISIONS) {
                reads.push(provision(call, act, path));
            }
            join_all(reads).await
        }
        Err(error) => vec![Err(error)],
    };
    // The long title says what a named Act is for, but it is no match for a search of the text.
    if act.is_named && !act.long_title.is_empty() {
        let title = format!("{}, long title (UK)", act.title);
        let url = format!("{ORIGIN}{}/introduction", act.path);
        let hit = Hit::new(&title, &url, &act.long_title).dated(&act.created);
        reads.push(Ok(vec![hit]));
    }
    reads
}

/// The provisions whose text has all the terms, those with the most in their heading first.
async fn matching(
    call: &Call<'_>,
    act: &Act,
    terms: Vec<String>,
) -> Result<Vec<String>, SourceError> {
    let path = format!(
        "{}/data.xml",
        dated(call, &format!("{}/contents", act.path))
    );
    let url = call.url(&path, &[("text", &terms.join(" "))]);
    let body = call.get_text(url).await?;
    let contents = xml(&body, "Legislation")?;
    let is_match = |node: &Node<'_, '_>| {
        node.tag_name().name() == "ContentsItem" && node.attribute("MatchText") == Some("true")
    };
    let mut items: Vec<_> = contents.descendants().filter(is_match).collect();
    items.sort_by_cached_key(|item| Reverse(overlap(&child_text(*item, "ContentsTitle"), &terms)));
    let paths = items.iter().map(|item| path_of(item.attribute("IdURI")?));
    Ok(paths.flatten().collect())
}

async fn provision(call: &Call<'_>, act: &Act, path: &str) -> Result<Vec<Hit>, SourceError> {
    let url = call.url(&format!("{}/data.xml", dated(call, path)), &[]);
    let (body, served) = call.get_text_and_url(url).await?;
    // For a version that it lacks, the service redirects to one that it has.
    let version = served.path().rsplit('/').nth(1).unwrap_or_default();
    if version.len() == "1991-02-01".len() && call.options.leaves_out(PartialDate::parse(version)) {
        return Err(SourceError::Other(
            "it holds no version of the provision from as early as as_of",
        ));
    }
    let is_original = ORIGINAL.contains(&version);
    let version = if is_original {
        format!("{path}/{version}")
    } else {
        dated(call, path)
    };
    let document = xml(&body, "Legislation")?;
    let named = |node: &Node<'_, '_>, name| node.tag_name().name() == name;
    let mut nodes = document.descendants();
    let first = nodes.find(|node| named(node, "P1") || named(node, "ScheduleBody"));
    let first = first.ok_or(SourceError::Malformed)?;

    let inherited = |name| first.ancestors().find_map(|node| node.attribute(name));
    let standing = match inherited("Status") {
        Some("Repealed" | "Discarded") => Some("repealed"),
        Some("Prospective") => Some("not yet in force"),
        _ => is_original.then_some("first worded, without any later amendment"),
    };
    let place = path.strip_prefix(&act.path).unwrap_or(path);
    let name = format!("{},{}", act.title, place.replace('/', " "));
    let heading = first.parent().map(|group| child_text(group, "Title"));
    let (mark, notice) = standing.map_or_else(Default::default, |standing| {
        let notice = format!("legislation.gov.uk marks {name} as {standing}.\n");
        (format!(", {standing}"), notice)
    });
    let title = format!("{name} (UK{mark}) {}", heading.unwrap_or_default());
    let text = notice + &wording(first);
    let hit = Hit::new(&title, &format!("{ORIGIN}{version}"), &text);
    Ok(vec![
        hit.dated(
            inherited("RestrictStartDate")
                .filter(|_| !is_original)
                .unwrap_or(&act.created),
        ),
    ])
}

/// One line for each subsection. Its lettered paragraphs continue its sentence, so they stay on it.
fn wording(provision: Node<'_, '_>) -> String {
    let mut text = String::new();
    for node in provision.descendants() {
        let parent = node.parent().map(|parent| parent.tag_name().name());
        match node.tag_name().name() {
            "P1" | "P2" => text.push('\n'),
            "Pnumber" if parent != Some("P1") => text.push_str(&format!("({}) ", all_text(node))),
            // Repealed words are shown as a row of dots.
            "Text" if all_text(node).contains(char::is_alphanumeric) => {
                text.push_str(&format!("{} ", all_text(node)));
            }
            _ => {}
        }
    }
    text
}

fn dated(call: &Call<'_>, path: &str) -> String {
    let today = chrono::Utc::now().date_naive();
    match call.options.as_of.filter(|as_of| *as_of < today) {
        Some(as_of) => format!("{path}/{as_of}"),
        None => path.to_owned(),
    }
}
