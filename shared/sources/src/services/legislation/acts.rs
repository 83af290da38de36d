//! Finds the Acts that a query names or is about.
//!
//! The service's feeds are sorted by date and never by relevance, so titles are compared here.

use std::cmp::Reverse;

use roxmltree::Node;
use tribunal_text::date::PartialDate;
use url::Url;

use crate::call::{Call, Reply};
use crate::error::{ELSEWHERE, MISSING, SourceError};
use crate::terms::{first_found, narrowing, terms};
use crate::wire::{all_text, child_text, children, inline, xml};
use tribunal_references::pattern;
use tribunal_references::pattern::Pattern;

const MAX_ACTS: usize = 2;
/// Acts of one name and different years, such as the Equality Acts.
const MAX_NAMESAKES: usize = 3;
static NAMED_ACT: Pattern = pattern!(
    r"\b\p{Lu}[\w'’-]*\s+(?:(?:\(?\p{Lu}[\w'’-]*\)?|of|and|at|etc\.?)\s+)*?(?:Act|Regulations|Order)\b(?:,?\s+([0-9]{4})\b)?"
);
static CHOICE: Pattern = pattern!(r#"<a[^>]*\shref="[^"]*?/id(/[^"?#]+)"[^>]*>([^<]+)</a>"#);
/// What the service adds to a title, as in "(repealed 1.10.2010)".
static REMARK: Pattern = pattern!(r"\s*\((?:repealed|revoked|expired)[^)]*\)$");

pub(super) struct Act {
    /// Such as `/ukpga/2018/12`.
    pub path: String,
    pub title: String,
    pub long_title: String,
    pub created: String,
    pub is_named: bool,
}

/// The words with which the query names an Act or an instrument.
pub(super) fn name_in(query: &str) -> Option<String> {
    NAMED_ACT.first(query).map(|name| name[0].to_owned())
}

/// The Act that bears the name. The many instruments that only mention it never stand for it.
pub(super) async fn named(call: &Call<'_>, name: &str) -> Result<Option<Act>, SourceError> {
    let title = name.strip_prefix("The ").unwrap_or(name).replace(',', "");
    let paths = match call.get_once(&call.url("/id", &[("title", &title)])).await {
        Ok(Reply::Moved(target)) => Vec::from_iter(item_path(call, &target)),
        Ok(Reply::Choices(page)) => {
            let page = String::from_utf8_lossy(&page);
            let choices = CHOICE
                .all(&page)
                .filter(|choice| bears(&inline(&choice[2]), name));
            let mut choices: Vec<_> = choices.map(|c| (inline(&c[2]), c[1].to_owned())).collect();
            choices.sort_by(|a, b| b.cmp(a));
            choices.into_iter().map(|(_, path)| path).collect()
        }
        Ok(Reply::Body(_)) | Err(MISSING) => Vec::new(),
        Ok(Reply::Elsewhere(_)) => return Err(ELSEWHERE),
        Err(error) => return Err(error),
    };
    let mut acts = Vec::new();
    for path in paths.into_iter().take(MAX_NAMESAKES) {
        acts.push(described(call, path).await?);
    }
    acts.retain(|act| bears(&act.title, name));
    // A name can begin with a stray word, as "Under Theft Act 1968" does.
    if acts.is_empty() {
        acts = listed(call, "title", terms(name, 8)).await?;
        acts.retain(|act| bears(&act.title, name));
    }
    acts.retain(|act| !call.options.leaves_out(PartialDate::parse(&act.created)));
    Ok(acts.into_iter().max_by_key(|act| act.created.clone()))
}

pub(super) async fn about(call: &Call<'_>, query: &str) -> Result<Vec<Act>, SourceError> {
    let mut acts = first_found(narrowing(query), |terms| listed(call, "text", terms)).await?;
    let words = terms(query, 12);
    acts.sort_by_cached_key(|act| {
        let shared = 3 * overlap(&act.title, &words) + overlap(&act.long_title, &words);
        Reverse((shared, act.created.clone()))
    });
    acts.truncate(MAX_ACTS);
    Ok(acts)
}

/// Whether `name` is this title, with or without its year. Words such as "the" do not count.
fn bears(title: &str, name: &str) -> bool {
    let (title, name) = (
        terms(&REMARK.replace(title, ""), usize::MAX),
        terms(name, usize::MAX),
    );
    let is_year = |word: &String| word.len() == 4 && word.chars().all(|c| c.is_ascii_digit());
    title == name
        || title
            .split_last()
            .is_some_and(|(last, rest)| is_year(last) && rest == name)
}

async fn described(call: &Call<'_>, path: String) -> Result<Act, SourceError> {
    let url = call.url(&format!("{path}/introduction/data.xml"), &[]);
    let body = call.get_text(url).await?;
    let document = xml(&body, "Legislation")?;
    let first = |name| {
        document
            .descendants()
            .find(|node| node.tag_name().name() == name)
    };
    let dates = [
        ("EnactmentDate", "Date"),
        ("Made", "Date"),
        ("Year", "Value"),
    ];
    let created = dates
        .into_iter()
        .find_map(|(name, value)| first(name)?.attribute(value));
    Ok(Act {
        path,
        title: first("title").map(all_text).ok_or(SourceError::Malformed)?,
        long_title: first("description").map(all_text).unwrap_or_default(),
        created: created.unwrap_or_default().to_owned(),
        is_named: true,
    })
}

fn item_path(call: &Call<'_>, target: &Url) -> Option<String> {
    let own = target
        .path()
        .strip_prefix(call.url("", &[]).path().trim_end_matches('/'));
    Some(own.unwrap_or(target.path()).strip_prefix("/id")?.to_owned())
}

async fn listed(call: &Call<'_>, field: &str, terms: Vec<String>) -> Result<Vec<Act>, SourceError> {
    let is_named = field == "title";
    // Thousands of instruments mention any few words, and would crowd out the Acts.
    let path = format!("/{}/data.feed", if is_named { "all" } else { "primary" });
    let parameters = [(field, &*terms.join(" ")), ("results-count", "40")];
    let body = call.get_text(call.url(&path, &parameters)).await?;
    let feed = xml(&body, "feed")?;
    let entries = children(feed.root_element(), "entry");
    let acts: Option<Vec<_>> = entries.map(|entry| act(entry, is_named)).collect();
    let mut acts = acts.ok_or(SourceError::Malformed)?;
    acts.retain(|act| !call.options.leaves_out(PartialDate::parse(&act.created)));
    Ok(acts)
}

fn act(entry: Node<'_, '_>, is_named: bool) -> Option<Act> {
    let attribute = |element, name| children(entry, element).next()?.attribute(name);
    let created = attribute("CreationDate", "Date").or_else(|| attribute("Year", "Value"));
    Some(Act {
        path: path_of(&child_text(entry, "id"))?,
        title: child_text(entry, "title"),
        long_title: child_text(entry, "summary"),
        created: created.unwrap_or_default().to_owned(),
        is_named,
    })
}

/// Only the path of the service's identifiers is used, so no reply can choose a host.
pub(super) fn path_of(identifier: &str) -> Option<String> {
    let url = Url::parse(identifier).ok()?;
    Some(url.path().strip_prefix("/id")?.to_owned())
}

pub(super) fn overlap(text: &str, terms: &[String]) -> usize {
    let text = text.to_lowercase();
    let is_shared = |term: &&String| text.contains(term.strip_suffix('s').unwrap_or(term));
    terms.iter().filter(is_shared).count()
}
