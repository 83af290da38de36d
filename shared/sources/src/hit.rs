//! What a source returns, and how hits become documents.

use chrono::{DateTime, Utc};
use tribunal_core::evidence::search_limit::SearchLimit;
use tribunal_core::evidence::{Exhibit, Origin};
use tribunal_text::date::PartialDate;
use tribunal_text::date::timestamp;
use tribunal_text::document::Document;
use tribunal_text::scope::is_excluded;
use url::Url;

use crate::error::SourceError;
use crate::options::SearchOptions;
use crate::wire::one_line;

pub(crate) const MAX_TEXT_BYTES: usize = 100_000;
const MAX_TITLE_CHARS: usize = 300;
const MAX_URL_BYTES: usize = 2_000;

#[derive(Debug, Clone)]
pub(crate) struct Hit {
    pub title: String,
    pub url: String,
    pub text: String,
    /// The whole page, where that was read with its headings and tables. `text` holds its words too.
    page: Option<Document>,
    pub published: Option<PartialDate>,
    pub retracted: bool,
    /// Where `url` leads, when that is a DOI. `exclude_domains` applies to both.
    pub landing_page: Option<String>,
    /// The text is an excerpt, and the page at `url` has the rest.
    pub is_excerpt: bool,
    retrieved_at: DateTime<Utc>,
}

/// One source's answer to one query.
#[derive(Debug, Clone, Default)]
pub(crate) struct Answer {
    pub hits: Vec<Hit>,
    /// Why the text of each further hit could not be read.
    pub unread: Vec<SourceError>,
    /// What else a reader of these hits must know.
    pub limits: Vec<SearchLimit>,
}

impl Hit {
    /// Takes plain text, with one paragraph a line.
    pub fn new(title: &str, url: &str, text: &str) -> Self {
        let title = one_line(if title.trim().is_empty() { url } else { title });
        Self {
            title: title.chars().take(MAX_TITLE_CHARS).collect(),
            url: Url::parse(url).map(String::from).unwrap_or_default(),
            text: tidy(text),
            page: None,
            published: None,
            retracted: false,
            landing_page: None,
            is_excerpt: false,
            retrieved_at: Utc::now(),
        }
    }

    /// Takes a date in any form that the services use. Anything else leaves the hit undated.
    pub fn dated(mut self, date: &str) -> Self {
        self.published = PartialDate::parse(date);
        self
    }

    pub fn excerpt(mut self) -> Self {
        self.is_excerpt = true;
        self
    }

    /// Whether it has text and a web address, and lies within the caller's limits.
    pub fn is_usable(&self, options: &SearchOptions) -> bool {
        let is_web = self.url.starts_with("https://") || self.url.starts_with("http://");
        let mut addresses = self.landing_page.iter().chain([&self.url]);
        is_web
            && self.url.len() <= MAX_URL_BYTES
            && self.text.chars().any(char::is_alphanumeric)
            && !addresses.any(|url| is_excluded(url, &options.exclude_domains))
            && !self.is_too_late(options)
    }

    pub fn is_too_late(&self, options: &SearchOptions) -> bool {
        options.leaves_out(self.published)
    }

    /// Appends the paragraphs that the hit does not hold yet.
    pub fn add_text(&mut self, text: &str) {
        let text = tidy(text);
        if text == self.text {
            return;
        }
        let known: std::collections::HashSet<_> = self.text.lines().collect();
        let new = text.lines().filter(|line| !known.contains(line));
        self.text = tidy(&self.text.lines().chain(new).collect::<Vec<_>>().join("\n"));
    }

    pub fn add_page(&mut self, page: Document) {
        // The excerpts matched the query, so a long page must not crowd them out.
        let page = page
            .without_lines()
            .opening(MAX_TEXT_BYTES.saturating_sub(self.text.len()));
        self.add_text(page.text());
        self.page = Some(page);
    }

    pub fn into_exhibit(mut self) -> Exhibit {
        let document = match self.page.take() {
            Some(mut page) => {
                self.beyond(&page)
                    .into_iter()
                    .for_each(|excerpt| page.append(excerpt));
                page
            }
            None => Document::plain(&self.text),
        };
        let origin = Origin {
            title: self.title,
            url: Some(self.url),
            published: self.published.map(|date| date.to_string()),
            retrieved_at: timestamp(self.retrieved_at),
            retracted: self.retracted,
            sha256: None,
        };
        Exhibit::new(origin, document)
    }

    /// The lines of its text that `page` lacks.
    fn beyond(&self, page: &Document) -> Vec<&str> {
        let known: std::collections::HashSet<String> = page.text().lines().map(one_line).collect();
        let is_new = |line: &&str| !known.contains(*line) && !page.text().contains(line);
        self.text.lines().filter(is_new).collect()
    }
}

impl Answer {
    /// Gathers the attempts to read each hit's text. With hits but no text, the source has failed.
    pub fn from_reads(
        reads: impl IntoIterator<Item = Result<Vec<Hit>, SourceError>>,
    ) -> Result<Self, SourceError> {
        let mut answer = Self::default();
        for read in reads {
            match read {
                Ok(hits) => answer.hits.extend(hits),
                Err(error) => answer.unread.push(error),
            }
        }
        match answer.unread.first() {
            Some(error) if answer.hits.is_empty() => Err(*error),
            _ => Ok(answer),
        }
    }
}

impl From<Vec<Hit>> for Answer {
    fn from(hits: Vec<Hit>) -> Self {
        Self {
            hits,
            ..Self::default()
        }
    }
}

/// One hit for each page. Different queries bring different excerpts of it, and all are kept.
pub(crate) fn merge(hits: impl IntoIterator<Item = Hit>) -> Vec<Hit> {
    let mut merged: Vec<(String, Hit)> = Vec::new();
    for hit in hits {
        let page = page_key(&hit.url);
        let Some((_, first)) = merged.iter_mut().find(|(known, _)| *known == page) else {
            merged.push((page, hit));
            continue;
        };
        first.add_text(&hit.text);
        first.page = first.page.take().or(hit.page);
        first.retracted |= hit.retracted;
        first.is_excerpt &= hit.is_excerpt;
        first.published = first.published.or(hit.published);
    }
    merged.into_iter().map(|(_, hit)| hit).collect()
}

/// The parts of a URL that tell pages apart.
pub(crate) fn page_key(url: &str) -> String {
    let Ok(url) = Url::parse(url) else {
        return url.to_owned();
    };
    let host = url.authority().trim_start_matches("www.");
    let parameters = url.query().unwrap_or_default().split('&');
    let parameters: Vec<_> = parameters.filter(|p| !p.starts_with("utm_")).collect();
    let path = url.path().trim_end_matches('/');
    format!("{host}{path}?{}", parameters.join("&"))
}

/// Drops blank lines and stray whitespace, and ends a long text at a paragraph or a sentence.
fn tidy(text: &str) -> String {
    let mut kept = String::new();
    for line in text.lines().map(one_line).filter(|line| !line.is_empty()) {
        let room = MAX_TEXT_BYTES.saturating_sub(kept.len());
        if line.len() > room {
            let head = &line[..line.floor_char_boundary(room)];
            match head.rfind(". ") {
                Some(end) => kept.push_str(&head[..=end]),
                None if kept.is_empty() => kept.push_str(head),
                None => {}
            }
            break;
        }
        kept.push_str(&line);
        kept.push('\n');
    }
    kept.truncate(kept.trim_end().len());
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_text_ends_at_a_sentence_or_at_least_at_a_character() {
        let prose = tidy(&"It is not so. ".repeat(10_000));
        assert!(prose.ends_with("not so.") && (99_000..=MAX_TEXT_BYTES).contains(&prose.len()));
        assert_eq!(tidy(&"語".repeat(50_000)).len(), 99_999);
    }

    #[test]
    fn hits_for_one_page_keep_every_excerpt_and_a_retraction() {
        let mut second = Hit::new("B", "http://www.a.org/p/?utm_source=x#top", "Two.\nOne.");
        second.retracted = true;
        let first = Hit::new("A", "https://a.org/p", "One.");
        let merged = merge([
            first,
            second,
            Hit::new("C", "https://a.org/p?id=2", "Three."),
        ]);
        assert_eq!(merged.len(), 2);
        assert_eq!(merged[0].text, "One.\nTwo.");
        assert!(merged[0].retracted);
    }
}
