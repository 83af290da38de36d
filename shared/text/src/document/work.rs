//! A work as a reference, a bibliography's entry or an index describes it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::wording::among;

/// What is not known is empty.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Work {
    pub form: Form,
    pub title: String,
    /// Each as `Family, Given` or as `Given Family`.
    pub authors: Vec<String>,
    /// Whether the list says "et al.".
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub has_more_authors: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub year: Option<u16>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub venue: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub volume: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub issue: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub pages: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub publisher: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub doi: String,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Form {
    #[default]
    Article,
    Conference,
    Chapter,
    Book,
    Thesis,
    Report,
    Standard,
    Patent,
    News,
    Software,
    Law,
    Unpublished,
    Other,
}

/// As BibTeX, RIS, CSL, Crossref, OpenAlex, EndNote and Word name them, in their letters alone.
const NAMES: [(Form, &str); 12] = [
    (
        Form::Article,
        "article jour ejour articlejournal journalarticle review letter editorial preprint \
         postedcontent electronicarticle",
    ),
    (
        Form::Conference,
        "inproceedings conference cpaper conf paperconference proceedingsarticle conferencepaper \
         conferenceproceedings",
    ),
    (
        Form::Chapter,
        "incollection inbook inreference chap echap chapter bookchapter booksection",
    ),
    (
        Form::Book,
        "book mvbook collection proceedings ebook edbook monograph editedbook referencebook",
    ),
    (
        Form::Thesis,
        "thesis phdthesis mastersthesis thes dissertation",
    ),
    (
        Form::Report,
        "report techreport rprt govdoc governmentdocument",
    ),
    (Form::Standard, "standard stand"),
    (Form::Patent, "patent pat"),
    (
        Form::News,
        "news mgzn articlenewspaper articlemagazine newspaperarticle magazinearticle \
         articleinaperiodical",
    ),
    (Form::Software, "software manual comp computerprogram"),
    (Form::Law, "legislation stat statute bill"),
    (
        Form::Unpublished,
        "unpublished unpb inpr manuscript unpublishedwork personalcommunication pcomm",
    ),
];

impl Form {
    pub fn named(name: &str) -> Self {
        let name = name.replace(|c: char| !c.is_ascii_alphabetic(), "");
        let name = name.to_ascii_lowercase();
        let known = NAMES.iter().find(|(_, names)| among(names, &name));
        known.map_or(Self::Other, |own| own.0)
    }

    /// Whether it appeared in a journal or at a conference.
    pub fn is_paper(self) -> bool {
        matches!(self, Self::Article | Self::Conference)
    }
}

impl Work {
    /// As a list of references would show it.
    pub fn entry(&self) -> String {
        let more = if self.has_more_authors { " et al" } else { "" };
        let lead = |mark: &str, part: &str| match part {
            "" => String::new(),
            _ => format!("{mark}{part}"),
        };
        let issue = lead("(", &self.issue) + if self.issue.is_empty() { "" } else { ")" };
        let place = [lead(" ", &self.volume), issue, lead(", ", &self.pages)].concat();
        let source = format!("{}{place}", self.venue);
        let parts: [&str; 5] = [
            &(self.authors.join("; ") + more),
            &self.title,
            source.trim_start_matches([',', ' ']),
            if self.form.is_paper() {
                ""
            } else {
                &self.publisher
            },
            &self.year.map(|year| year.to_string()).unwrap_or_default(),
        ];
        let stopped = |part: &str| match part.ends_with(['.', '?', '!']) {
            true => part.to_owned(),
            false => format!("{part}."),
        };
        let parts = parts.into_iter().filter(|part| !part.is_empty());
        let doi = Some(lead("doi:", &self.doi)).filter(|doi| !doi.is_empty());
        Vec::from_iter(parts.map(stopped).chain(doi)).join(" ")
    }
}

/// The first four digits in a row.
pub fn year_in(date: &str) -> Option<u16> {
    let mut numbers = date.split(|c: char| !c.is_ascii_digit());
    numbers.find(|digits| digits.len() == 4)?.parse().ok()
}
