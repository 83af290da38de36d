//! One reference, as its text gives it.

use serde::{Deserialize, Serialize};
use tribunal_core::evidence::search::ReferenceKind;
use tribunal_text::document::{Locator, Work};
use tribunal_text::links::addresses;
use tribunal_text::wording::single_spaced;

use crate::identifiers::{Identifier, identifiers, placed};
use crate::pattern;
use crate::pattern::Pattern;
use crate::style;
use crate::words::among;

const LONGEST_TEXT: usize = 1_000;
const LONGEST_CASE_NAME: usize = 200;
const SIGNALS: &str =
    "See Cf. In Under Accord Compare But And The As Per Following Since After Unlike Both";
/// The parties, up to the comma before a citation.
static CASE_NAME: Pattern = pattern!(
    r"(?:(?:In re|Ex parte) [^,;]+|(?:[A-Z][^\s,;]*(?:, (?:Inc|Ltd|LLC|Co)\.?)? (?:(?:of|and|the|ex rel\.|&|de) )*)+vs?\.? [A-Z][^,;]*)(?:, (?:Inc|Ltd|LLC|Co)\.?)?,? $"
);
static CASE_YEAR: Pattern = pattern!(r"^[^()]{0,80}\([^()]*?([12][0-9]{3})\)");

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Cited {
    pub id: String,
    pub text: String,
    pub locator: Option<Locator>,
    pub work: Work,
    /// Whether `work` was read from running text, and so may be cut in the wrong places.
    pub is_written_out: bool,
    /// The first is the one that it is looked up by.
    pub identifiers: Vec<Identifier>,
    /// One that holds no identifier.
    pub link: Option<String>,
    /// The position of the caller's file that it names, and that file's name.
    pub supplied: Option<(usize, String)>,
    /// For a mark that has no entry.
    pub is_unmatched: bool,
}

impl Cited {
    /// An identifier with nothing said about it.
    pub fn bare(identifier: Identifier) -> Self {
        Self {
            id: identifier.id.clone(),
            text: identifier.name(),
            identifiers: vec![identifier],
            ..Self::default()
        }
    }

    /// Whether there is anything to look it up by.
    pub fn can_be_looked_up(&self) -> bool {
        let is_described = !self.work.title.is_empty() || self.link.is_some();
        !self.identifiers.is_empty() || is_described && self.supplied.is_none()
    }

    /// `links` are those that its words stand for, and `fields` what its file gives apart.
    pub(crate) fn entry(text: &str, links: &[&str], fields: Option<Work>) -> Self {
        let text = single_spaced(text);
        let whole = [&[&*text], links].concat().join(" ");
        let mut all = addresses(&whole).map(|at| &whole[at]);
        let link = all.find(|link| identifiers(link).is_empty());
        let link = link.map(|link| {
            if link.contains("://") {
                link.to_owned()
            } else {
                format!("https://{link}")
            }
        });
        let case = placed(&text)
            .into_iter()
            .find(|(_, own)| own.kind == ReferenceKind::CaseCitation);
        let is_written_out = fields.is_none() && case.is_none();
        let work = fields
            .or_else(|| Some(case_at(&text, case?.0)))
            .or_else(|| style::parse(&text));
        Self {
            text: text[..text.floor_char_boundary(LONGEST_TEXT)].to_owned(),
            work: work.unwrap_or_default(),
            is_written_out,
            identifiers: identifiers(&whole),
            link,
            ..Self::default()
        }
    }

    pub(crate) fn link(address: &str) -> Self {
        let entry = Self::entry(address, &[], Some(Work::default()));
        match entry.identifiers.first() {
            Some(identifier) => Self::bare(identifier.clone()),
            None => Self {
                id: entry.text.clone(),
                ..entry
            },
        }
    }

    pub(crate) fn unmatched(id: &str, text: &str) -> Self {
        Self {
            id: id.to_owned(),
            text: text.to_owned(),
            is_unmatched: true,
            ..Self::default()
        }
    }

    /// With the name and the year that stand around the citation.
    pub(crate) fn case(identifier: Identifier, text: &str, at: std::ops::Range<usize>) -> Self {
        let (work, bare) = (case_at(text, at), Self::bare(identifier));
        let name = Some(&work.title).filter(|name| !name.is_empty());
        Self {
            text: name.map_or(bare.text.clone(), |name| format!("{name}, {}", bare.text)),
            work,
            ..bare
        }
    }
}

fn case_at(text: &str, at: std::ops::Range<usize>) -> Work {
    let from = text.ceil_char_boundary(at.start.saturating_sub(LONGEST_CASE_NAME));
    let name = CASE_NAME
        .first(&text[from..at.start])
        .map(|found| found[0].to_owned());
    let name = name.unwrap_or_default();
    let is_signal = |word: &&str| among(SIGNALS, word) && !name.starts_with("In re");
    let name: Vec<&str> = name.split_whitespace().skip_while(is_signal).collect();
    let year = CASE_YEAR.first(&text[at.end..text.floor_char_boundary(at.end + LONGEST_CASE_NAME)]);
    Work {
        title: name.join(" ").trim_end_matches(',').to_owned(),
        year: year.and_then(|found| found[1].parse().ok()),
        ..Work::default()
    }
}
