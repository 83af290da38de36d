//! One reference, as its text gives it.

use serde::{Deserialize, Serialize};
use tribunal_core::evidence::search::ReferenceKind;
use tribunal_text::document::{Form, Locator, Work};
use tribunal_text::links::addresses;
use tribunal_text::wording::single_spaced;

use crate::fit::rest;
use crate::identifiers::{Identifier, identifiers, isbn, placed};
use crate::pattern;
use crate::pattern::Pattern;
use crate::statutes::{self, Provision};
use crate::tokens::Tokens;
use crate::words::among;
use crate::{sketch, venues};

/// An entry with a hundred authors has half of this.
const LONGEST_TEXT: usize = 6_000;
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
    /// Where its entry stands in the draft's text. Empty for one that only a mark names.
    pub bytes: std::ops::Range<usize>,
    pub work: Work,
    /// Whether `work` is only a guess from running text, and the text itself is what is compared.
    pub is_written_out: bool,
    /// Whether its pages may be those that a note points to, and not the whole paper's.
    pub may_pin: bool,
    /// Whether it is a sentence that names a work, and no entry.
    pub is_in_prose: bool,
    /// Whether `text` is only the opening of something longer.
    pub is_cut: bool,
    pub isbn: Option<String>,
    pub provision: Option<Provision>,
    /// The first is the one that it is looked up by.
    pub identifiers: Vec<Identifier>,
    /// One that holds no identifier.
    pub link: Option<String>,
    /// The position of the caller's file that it names, and that file's name.
    pub supplied: Option<(usize, String)>,
    /// For a mark that has no entry.
    pub is_unmatched: bool,
    /// For a short form whose full one was not found.
    pub refers_back: bool,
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
        let is_numbered = self.link.is_some() || self.isbn.is_some() || self.provision.is_some();
        !self.identifiers.is_empty()
            || (self.is_described() || is_numbered) && self.supplied.is_none()
    }

    /// Whether it has a title, or the names and numbers that physicists give instead.
    pub(crate) fn is_described(&self) -> bool {
        let is_placed = || self.is_written_out && sketch::is_placed(&Tokens::new(&self.text));
        !self.work.title.is_empty() || is_placed()
    }

    pub(crate) fn is_preprint(&self) -> bool {
        let has_id = self
            .identifiers
            .iter()
            .any(|own| own.kind == ReferenceKind::Arxiv);
        venues::is_preprint_server(&self.work.venue) || has_id && self.work.venue.is_empty()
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
        let kept = &text[..text.floor_char_boundary(LONGEST_TEXT)];
        let mut work = fields
            .or_else(|| Some(case_at(&text, case?.0)))
            .unwrap_or_else(|| sketch::of(&Tokens::new(kept)));
        let provision = statutes::provision(kept).filter(|_| statutes::could_be_law(kept, &work));
        if provision.is_some() || is_written_out && statutes::is_law(kept, &work) {
            work.form = Form::Law;
        }
        Self {
            text: kept.to_owned(),
            is_cut: kept.len() < text.len(),
            work,
            is_written_out,
            identifiers: identifiers(&whole),
            isbn: isbn(kept),
            provision,
            link,
            ..Self::default()
        }
    }

    pub(crate) fn read_as_prose(&mut self) {
        let tokens = Tokens::new(&self.text);
        let is_paper = tokens.shapes.contains("9(Y)");
        let title = if is_paper {
            sketch::title(&tokens, None)
        } else {
            sketch::title_in_prose(&tokens)
        };
        self.work = Work {
            form: if is_paper { Form::Article } else { Form::Book },
            title: title.map_or("", |own| tokens.written(own)).to_owned(),
            ..Work::default()
        };
        self.is_in_prose = true;
    }

    /// Where a further work begins, for one that no record will be held against.
    pub(crate) fn further(&self) -> Option<usize> {
        let is_case =
            !self.is_written_out && !self.identifiers.is_empty() && self.work.authors.is_empty();
        let is_unindexed =
            self.supplied.is_some() || self.provision.is_some() || is_case || self.link.is_some();
        is_unindexed.then(|| rest::after_first(&Tokens::new(&self.text)))?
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
