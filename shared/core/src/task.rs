//! What a caller asks for, and the limits that it must keep to.

use chrono::{DateTime, NaiveDate};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::files::File;
use crate::limits;
use crate::refusal::Refusal;
use crate::review::Seat;
use tribunal_text::document::Document;
use tribunal_text::scope;

pub const DEFAULT_STRATEGY: &str = "fact-check";
/// Asks whether a text is faithful to the caller's documents, and nothing else.
pub const GROUNDING: &str = "grounding";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Task {
    Claim {
        claim: String,
        options: VerifyOptions,
    },
    Document {
        text: String,
        max_claims: usize,
        options: VerifyOptions,
    },
    Review {
        concept: Concept,
        /// One seat for a consult, or `None` for all three.
        seat: Option<Seat>,
        options: ReviewOptions,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct VerifyOptions {
    pub strategy: String,
    pub depth: Depth,
    pub documents: Vec<CallerDocument>,
    pub search: bool,
    pub as_of: Option<NaiveDate>,
    pub exclude_domains: Vec<String>,
}

impl Default for VerifyOptions {
    fn default() -> Self {
        Self {
            strategy: DEFAULT_STRATEGY.to_owned(),
            depth: Depth::default(),
            documents: Vec::new(),
            search: true,
            as_of: None,
            exclude_domains: Vec::new(),
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Depth {
    Quick,
    #[default]
    Standard,
    Deep,
}

impl Depth {
    /// How many times search and judge may run for one claim.
    pub fn rounds(self) -> u8 {
        match self {
            Self::Quick => 1,
            Self::Standard => 2,
            Self::Deep => 3,
        }
    }

    /// The most evidence that one prompt holds. A model with a small context is shown less.
    pub fn evidence_tokens(self) -> usize {
        match self {
            Self::Quick => 6_000,
            Self::Standard => 12_000,
            Self::Deep => 24_000,
        }
    }
}

/// Evidence that the caller brings.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CallerDocument {
    pub title: Option<String>,
    pub url: Option<String>,
    pub text: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Concept {
    pub name: String,
    pub description: String,
    pub context: Option<String>,
    pub prior_reasoning: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ReviewOptions {
    pub search: bool,
    pub documents: Vec<CallerDocument>,
    pub guidance: Option<Guidance>,
}

/// A template's advice. It is added to a seat's prompt and replaces nothing there.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Guidance {
    pub template_id: String,
    /// `None` addresses every seat.
    pub seat: Option<Seat>,
    pub text: String,
}

impl Task {
    /// Refuses what is blank or past a limit, and reduces `exclude_domains` to hosts.
    /// The caller's text is never changed.
    pub fn checked(mut self) -> Result<Self, Refusal> {
        match &mut self {
            Self::Claim { claim, options } => {
                required("claim_text", claim, limits::CLAIM_CHARS)?;
                options.check()?;
            }
            Self::Document {
                text,
                max_claims,
                options,
            } => {
                required("text", text, limits::DOCUMENT_CHARS)?;
                check_max_claims(*max_claims)?;
                options.check()?;
            }
            Self::Review {
                concept, options, ..
            } => {
                concept.check()?;
                check_documents(&options.documents)?;
            }
        }
        Ok(self)
    }

    pub fn verify_options(&self) -> Option<&VerifyOptions> {
        match self {
            Self::Claim { options, .. } | Self::Document { options, .. } => Some(options),
            Self::Review { .. } => None,
        }
    }

    pub fn documents(&self) -> &[CallerDocument] {
        match self {
            Self::Claim { options, .. } | Self::Document { options, .. } => &options.documents,
            Self::Review { options, .. } => &options.documents,
        }
    }

    /// A review's is the default.
    pub fn depth(&self) -> Depth {
        self.verify_options().map(|o| o.depth).unwrap_or_default()
    }

    pub fn is_grounding(&self) -> bool {
        self.verify_options()
            .is_some_and(|o| o.strategy == GROUNDING)
    }

    /// Whether search services may be asked.
    pub fn searches(&self) -> bool {
        match self {
            Self::Claim { options, .. } | Self::Document { options, .. } => options.search,
            Self::Review { options, .. } => options.search,
        }
    }

    /// The seats that sit, which is none for a verification.
    pub fn seats(&self) -> &[Seat] {
        match self {
            Self::Review { seat: None, .. } => &Seat::ALL,
            Self::Review { seat, .. } => seat.as_slice(),
            _ => &[],
        }
    }
}

impl VerifyOptions {
    fn check(&mut self) -> Result<(), Refusal> {
        check_documents(&self.documents)?;
        let (count, limit) = (self.exclude_domains.len(), limits::EXCLUDED_DOMAINS);
        at_most("exclude_domains", count, limit, "entries")?;
        for (index, domain) in self.exclude_domains.iter_mut().enumerate() {
            // A bare word would match no site, and exclude nothing without saying so.
            let host = scope::domain_of(domain).filter(|host| host.contains(['.', ':']));
            *domain = host.ok_or_else(|| {
                Refusal::invalid(format!(
                    "exclude_domains[{index}] is not a domain. Give one such as example.com."
                ))
            })?;
        }
        Ok(())
    }
}

impl CallerDocument {
    /// With `document` as what its text says.
    pub fn to_file(&self, document: Document) -> File {
        let present = |text: &Option<String>| {
            let text = text.as_deref().map(str::trim);
            text.filter(|text| !text.is_empty()).map(str::to_owned)
        };
        File::new(present(&self.title), present(&self.url), document)
            .with_digest(crate::files::sha256(&self.text))
    }
}

impl ReviewOptions {
    pub fn wants_evidence(&self) -> bool {
        self.search || !self.documents.is_empty()
    }
}

impl Concept {
    /// All that the caller wrote about it.
    pub(crate) fn words(&self) -> String {
        let more = self.context.iter().chain(&self.prior_reasoning);
        let parts = [&self.name, &self.description].into_iter().chain(more);
        parts.map(String::as_str).collect::<Vec<_>>().join("\n")
    }

    fn check(&self) -> Result<(), Refusal> {
        let limit = limits::CONCEPT_TEXT_CHARS;
        required("concept_name", &self.name, limits::CONCEPT_NAME_CHARS)?;
        required("concept_description", &self.description, limit)?;
        for (field, text) in [
            ("context", &self.context),
            ("prior_reasoning", &self.prior_reasoning),
        ] {
            let length = text.as_deref().map_or(0, |text| text.chars().count());
            at_most(field, length, limit, "characters")?;
        }
        Ok(())
    }
}

/// A caller's `as_of`: a day, or the day of an RFC 3339 moment.
pub fn parse_as_of(text: &str) -> Result<NaiveDate, Refusal> {
    let text = text.trim();
    let day_of_moment = |_| DateTime::parse_from_rfc3339(text).map(|moment| moment.date_naive());
    let parsed = text.parse().or_else(day_of_moment).ok();
    // The parser would read 24-06-01 as a day in the year 24.
    let has_whole_year = text
        .get(..4)
        .is_some_and(|year| year.bytes().all(|b| b.is_ascii_digit()));
    parsed.filter(|_| has_whole_year).ok_or_else(|| {
        Refusal::invalid("as_of is not a date. Write it as YYYY-MM-DD, such as 2024-06-30.")
    })
}

/// A blank one is none.
pub fn checked_question(question: Option<String>) -> Result<Option<String>, Refusal> {
    let question = question.filter(|question| !is_blank(question));
    let length = question.as_deref().map_or(0, |text| text.chars().count());
    at_most("question", length, limits::QUESTION_CHARS, "characters")?;
    Ok(question)
}

/// As [`Task::checked`], for a text of which only the references are checked.
pub fn check_bibliography(text: &str, documents: &[CallerDocument]) -> Result<(), Refusal> {
    required("text", text, limits::BIBLIOGRAPHY_CHARS)?;
    check_documents(documents)
}

fn check_max_claims(max_claims: usize) -> Result<(), Refusal> {
    let remedy = format!("Give a number from 1 to {}.", limits::MAX_CLAIMS);
    match max_claims {
        0 => Err(Refusal::invalid(format!("max_claims is 0. {remedy}"))),
        1..=limits::MAX_CLAIMS => Ok(()),
        _ => Err(Refusal::too_large(format!(
            "max_claims is {max_claims}. {remedy}"
        ))),
    }
}

fn check_documents(documents: &[CallerDocument]) -> Result<(), Refusal> {
    let limit = limits::EVIDENCE_DOCUMENTS;
    at_most("documents", documents.len(), limit, "entries")?;
    let mut bytes = 0;
    for (index, document) in documents.iter().enumerate() {
        if is_blank(&document.text) {
            return Err(Refusal::invalid(format!(
                "documents[{index}].text is blank. Give the document's text, or leave it out."
            )));
        }
        let labels = document.title.iter().chain(&document.url);
        bytes += document.text.len() + labels.map(String::len).sum::<usize>();
    }
    at_most("documents", bytes, limits::EVIDENCE_BYTES, "bytes")
}

fn required(field: &str, text: &str, limit: usize) -> Result<(), Refusal> {
    if is_blank(text) {
        return Err(Refusal::invalid(format!(
            "{field} is blank. It is required: give some text."
        )));
    }
    at_most(field, text.chars().count(), limit, "characters")
}

fn is_blank(text: &str) -> bool {
    let is_zero_width = |c| matches!(c, '\u{200b}'..='\u{200d}' | '\u{2060}' | '\u{feff}');
    text.chars()
        .all(|c| c.is_whitespace() || c.is_control() || is_zero_width(c))
}

fn at_most(field: &str, size: usize, limit: usize, unit: &str) -> Result<(), Refusal> {
    if size <= limit {
        return Ok(());
    }
    let (size, limit) = (limits::grouped(size), limits::grouped(limit));
    Err(Refusal::too_large(format!(
        "{field} has {size} {unit}, and the limit is {limit}. Shorten it, or split it over several calls."
    )))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn as_of_needs_its_whole_year() {
        for text in [
            "24-06-01",
            "024-06-01",
            "+024-06-01",
            "01-06-2024",
            "2024-06",
            "12024-06-01",
        ] {
            assert!(parse_as_of(text).is_err(), "{text}");
        }
    }
}
