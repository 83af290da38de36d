//! Finds DOIs, arXiv ids, PMIDs and case citations in text, each in one canonical spelling.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use tribunal_core::evidence::retraction::VIEWS;
use tribunal_core::evidence::search::ReferenceKind;
use tribunal_text::wording::single_spaced;

use crate::pattern;
use crate::pattern::Pattern;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Identifier {
    pub kind: ReferenceKind,
    pub id: String,
    /// A DOI in a publisher's address, which may go on past the DOI's end.
    #[serde(default)]
    pub may_run_on: bool,
}

const MAX_DOI_BYTES: usize = 200;
const MOST_STEPS_TOO_MANY: usize = 2;
pub(crate) const ARXIV_DOI: &str = "10.48550/arxiv.";
static DOI: Pattern = pattern!(r"\b10\.[0-9]{4,9}(?:/|%2[Ff])[!#-_a-~\u{2010}\u{2011}]+");
/// ACM files other publishers' papers under numbers that look like DOIs, and registers none.
static ACM_NUMBER: Pattern = pattern!(r"^10\.5555/[0-9]+(?:\.[0-9]+)?$");
static ISBN: Pattern =
    pattern!(r"(?i)\bISBN(?:-1[03])?:? ?((?:97[89][ -]?)?(?:[0-9][ -]?){9}[0-9X])\b");
static PREPRINT_VERSION: Pattern = pattern!(r"^(10\.(?:1101|64898)/[0-9.]+)v[0-9]+[.a-z-]*$");
static PMID: Pattern = pattern!(
    r"(?i)(?:\bPMID:?\s*|pubmed\.ncbi\.nlm\.nih\.gov/|ncbi\.nlm\.nih\.gov/pubmed/)([0-9]{1,9})\b"
);
/// A bare id looks like a decimal number, so it counts only in a text that mentions arXiv.
static ARXIV_ID: Pattern = pattern!(
    r"(?:^|[^0-9A-Za-z$])([0-9]{2}(?:0[1-9]|1[0-2])\.[0-9]{4,5}|([a-z]+(?:-[a-z]+)?)(?:\.[A-Z]{2})?(/[0-9]{7}))(?:v[0-9]+)?\b"
);
static CITATION: Pattern = pattern!(
    r"\b([0-9]{1,4})\s+((?:[A-Z][A-Za-z'’]{0,6}\.?\s?){1,4}?(?:[2-6](?:d|nd|rd|th))?)\s+([0-9]{1,8})\b"
);
/// Neutral citations of courts outside the United States, such as `[2019] UKSC 41`.
static NEUTRAL_CITATION: Pattern = pattern!(
    r"\[[12][0-9]{3}\]\s+(?:UK|EW|NI|CS|IE|HCA|NZ)[A-Z]{0,4}(?:\s+(?:Civ|Crim))?\s+[0-9]+\b"
);
/// "In 2020 US 15 states…" and "5 U.S. 20-dollar bills" are no citations.
static LEGAL_CONTEXT: Pattern = pattern!(r"\bvs?\.?\s|\bIn re\b|\bEx parte\b|(?i:\bcourt\b)");

/// Federal and regional reporters, and the official ones of the largest states.
const REPORTERS: &str = "U.S.|S. Ct.|L. Ed.|F.|F. Supp.|F. App'x|F.R.D.|B.R.|T.C.|M.J.|Fed. Cl.|\
    A.|N.E.|N.W.|P.|S.E.|S.W.|So.|Cal.|Cal. App.|Cal. Rptr.|N.Y.|N.Y.S.|A.D.|Misc.|Ill.|Ill. App.|\
    Mass.|Mich.|N.J.|N.C.|Ohio St.|Pa.|Tex.|Va.|Ga.|Wash.|Wis.|WL";

/// Without repeats, and in the text's order within each kind.
pub fn identifiers(text: &str) -> Vec<Identifier> {
    let mut seen = std::collections::HashSet::new();
    let all = placed(text).into_iter().map(|(_, found)| found);
    all.filter(|found| seen.insert(found.key())).collect()
}

/// Its digits alone.
pub(crate) fn isbn(text: &str) -> Option<String> {
    let found = text
        .to_ascii_lowercase()
        .contains("isbn")
        .then(|| ISBN.first(text))??;
    Some(found[1].replace([' ', '-'], "").to_ascii_uppercase())
}

/// The id in one of arXiv's own DOIs.
pub fn arxiv_in_doi(doi: &str) -> Option<String> {
    let doi = doi.to_lowercase();
    let found = arxiv_ids(doi.strip_prefix(ARXIV_DOI)?).next();
    found.map(|(_, id)| id)
}

/// Each with its place, and with its repeats.
pub(crate) fn placed(text: &str) -> Vec<(Range<usize>, Identifier)> {
    // Most texts have nothing that could start one, and need no pattern compiled.
    if !text.contains(|c: char| c.is_ascii_digit()) {
        return Vec::new();
    }
    let of_kind = |kind| move |(at, id)| (at, Identifier::new(kind, id));
    let (lower, mut all) = (text.to_ascii_lowercase(), Vec::new());
    if text.contains("10.") {
        all.extend(dois(text));
    }
    if lower.contains("arxiv") || lower.contains("abs/") {
        // Other DOIs often end in something that looks like an id.
        let is_in_doi = |at: &Range<usize>| {
            let later = all.partition_point(|(doi, _)| doi.end <= at.start);
            all.get(later).is_some_and(|(doi, _)| doi.start <= at.start)
        };
        let ids: Vec<_> = arxiv_ids(text).filter(|(at, _)| !is_in_doi(at)).collect();
        all.extend(ids.into_iter().map(of_kind(ReferenceKind::Arxiv)));
    }
    if lower.contains("pmid") || lower.contains("pubmed") {
        let ids = PMID
            .all(text)
            .map(|found| (span(&found, 0), found[1].to_owned()));
        all.extend(ids.map(of_kind(ReferenceKind::Pmid)));
    }
    if may_cite_a_case(text) {
        all.extend(citations(text).map(of_kind(ReferenceKind::CaseCitation)));
    }
    all
}

impl Identifier {
    pub(crate) fn new(kind: ReferenceKind, id: String) -> Self {
        Self {
            kind,
            id,
            may_run_on: false,
        }
    }

    /// As a sentence names it.
    pub fn name(&self) -> String {
        match self.kind {
            ReferenceKind::Doi => format!("DOI {}", self.id),
            ReferenceKind::Arxiv => format!("arXiv:{}", self.id),
            ReferenceKind::Pmid => format!("PMID {}", self.id),
            ReferenceKind::CaseCitation => self.id.clone(),
        }
    }

    pub(crate) fn key(&self) -> String {
        self.name().to_lowercase()
    }

    /// A citation of a court outside the United States.
    pub fn is_foreign(&self) -> bool {
        self.id.starts_with('[')
    }

    /// What it may be, from the longest down.
    pub(crate) fn spellings(&self) -> impl Iterator<Item = &str> {
        fn shorter<'a>(id: &&'a str) -> Option<&'a str> {
            Some(id.rsplit_once('/')?.0).filter(|rest| rest.contains('/'))
        }
        let most = 1 + MOST_STEPS_TOO_MANY * usize::from(self.may_run_on);
        std::iter::successors(Some(self.id.as_str()), shorter).take(most)
    }
}

pub(crate) fn span(found: &regex::Captures<'_>, group: usize) -> Range<usize> {
    found.get(group).map_or(0..0, |own| own.range())
}

fn dois(text: &str) -> impl Iterator<Item = (Range<usize>, Identifier)> {
    DOI.all(text).filter_map(move |found| {
        // A DOI copied from a link may be escaped, and may trail a query or Markdown.
        let doi = found[0].split(['?', '#', '&']).next().unwrap_or_default();
        let doi = doi.split("](").next().unwrap_or_default();
        let doi = percent_encoding::percent_decode_str(doi).decode_utf8_lossy();
        let doi = doi.replace(['\u{2010}', '\u{2011}'], "-");
        let mut doi = without_trailing_punctuation(&doi);
        let is_whole = |rest: &&str| rest.contains('/');
        while let Some(rest) = VIEWS
            .iter()
            .find_map(|v| doi.strip_suffix(v).filter(is_whole))
        {
            doi = rest;
        }
        let (id, at) = (PREPRINT_VERSION.replace(doi, "$1"), span(&found, 0));
        let before = &text[..at.start];
        let is_other = arxiv_in_doi(&id).is_some()
            || ACM_NUMBER.first(&id).is_some()
                && (id["10.5555/".len()..].contains('.') || before.contains("acm.org/"));
        let identifier = Identifier {
            may_run_on: before.ends_with('/') && !before.ends_with("doi.org/"),
            ..Identifier::new(ReferenceKind::Doi, id)
        };
        let id = &identifier.id;
        (!is_other && id.len() <= MAX_DOI_BYTES && !id.ends_with('/')).then_some((at, identifier))
    })
}

/// A closing bracket belongs to the DOI only if the DOI opened it.
fn without_trailing_punctuation(mut doi: &str) -> &str {
    loop {
        doi = doi.trim_end_matches(['.', ',', ';', ':', '!', '\'', '*', '_']);
        let is_unopened = |(open, close): &(char, char)| {
            doi.ends_with(*close) && doi.matches(*close).count() > doi.matches(*open).count()
        };
        let pairs = [('(', ')'), ('[', ']'), ('<', '>'), ('{', '}')];
        let is_link_end = doi.ends_with('/') && doi.matches('/').count() > 1;
        if !is_link_end && !pairs.iter().any(is_unopened) {
            return doi;
        }
        doi = &doi[..doi.len() - 1];
    }
}

fn arxiv_ids(text: &str) -> impl Iterator<Item = (Range<usize>, String)> {
    ARXIV_ID.all(text).map(|found| {
        let id = match found.get(2) {
            Some(archive) => format!("{}{}", archive.as_str(), &found[3]),
            None => found[1].to_owned(),
        };
        (span(&found, 1).start..span(&found, 0).end, id)
    })
}

/// Whether a number stands before a capital, or a year in square brackets does.
fn may_cite_a_case(text: &str) -> bool {
    let is_opening =
        |three: &[u8]| matches!(three, [b'0'..=b'9' | b']', b' ' | b'\n', b'A'..=b'Z']);
    text.as_bytes().windows(3).any(is_opening) || !text.is_ascii()
}

fn citations(text: &str) -> impl Iterator<Item = (Range<usize>, String)> {
    let is_legal = std::cell::LazyCell::new(move || LEGAL_CONTEXT.first(text).is_some());
    let american = CITATION.all(text).filter_map(move |found| {
        let (volume, spelling, page) = (&found[1], &found[2], &found[3]);
        let reporter = reporter(spelling)?;
        let rest = &text[found.get(0)?.end()..];
        let is_certain = rest.trim_start().starts_with('(')
            || spelling.ends_with(['d', 'h'])
            || reporter == "WL"
            || *is_legal;
        let is_likely = spelling.contains('.') && !rest.starts_with(['-', '%']);
        let is_year = volume.len() == 4 && reporter == "U.S.";
        ((is_certain || is_likely) && !is_year)
            .then(|| (span(&found, 0), format!("{volume} {reporter} {page}")))
    });
    american.chain(
        NEUTRAL_CITATION
            .all(text)
            .map(|found| (span(&found, 0), single_spaced(&found[0]))),
    )
}

/// The usual spelling of a known reporter, with its series.
fn reporter(spelling: &str) -> Option<String> {
    let letters = |text: &str| text.replace(|c: char| !c.is_ascii_alphabetic(), "");
    let (name, series) =
        spelling.split_at(spelling.find(char::is_numeric).unwrap_or(spelling.len()));
    let name = letters(name);
    let known = REPORTERS.split('|').find(|known| letters(known) == name)?;
    let series = series.replace("2nd", "2d").replace("3rd", "3d");
    // The series closes up to a single capital, as in F.3d, and stands apart otherwise.
    let is_initial = known.trim_end_matches('.').ends_with(char::is_uppercase);
    let gap = if is_initial || series.is_empty() {
        ""
    } else {
        " "
    };
    Some(format!("{known}{gap}{series}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(cases: &[(&str, &[&str])]) {
        for (text, expected) in cases {
            let found: Vec<_> = identifiers(text)
                .into_iter()
                .map(|found| found.id)
                .collect();
            assert_eq!(found, *expected, "{text}");
        }
    }

    #[test]
    fn a_doi_is_told_from_the_punctuation_around_it() {
        check(&[
            (
                "(doi:10.1016/S0140-6736(97)11096-0).",
                &["10.1016/S0140-6736(97)11096-0"],
            ),
            (
                "[10.1000/a.b](https://doi.org/10.1000/a.b), or 10.1000/A.B",
                &["10.1000/a.b"],
            ),
            (
                "https://doi.org/10.1000%2Fxyz%2812%29/?via=mail",
                &["10.1000/xyz(12)"],
            ),
            (
                "“10.1000/xyz”、10.1000/abc。",
                &["10.1000/xyz", "10.1000/abc"],
            ),
            ("a.org/10.3389/fx.2020.1/full.", &["10.3389/fx.2020.1"]),
            (
                "a.org/10.1101/2020.01.30.9v2.full",
                &["10.1101/2020.01.30.9"],
            ),
            (
                "a.org/doi/10.5555/tide.2020.17/full/html",
                &["10.5555/tide.2020.17"],
            ),
            (
                "PMID: 9500320, pubmed.ncbi.nlm.nih.gov/123/",
                &["9500320", "123"],
            ),
            ("It rose 10.5/100, or 110.1234/5.", &[]),
        ]);
    }

    #[test]
    fn an_arxiv_id_is_told_from_a_number() {
        check(&[
            (
                "arXiv:1706.03762v5 and 2312.07559.",
                &["1706.03762", "2312.07559"],
            ),
            ("https://arxiv.org/pdf/1706.03762.pdf", &["1706.03762"]),
            ("10.48550/arXiv.2312.07559", &["2312.07559"]),
            (
                "arxiv.org/abs/hep-th/9711200, math.GT/0309136",
                &["hep-th/9711200", "math/0309136"],
            ),
            ("Not on arXiv: 10.1145/1201.12345", &["10.1145/1201.12345"]),
            ("The index closed at 1706.0376.", &[]),
            ("arXiv raised $2001.1234, then 1799.12345", &[]),
        ]);
    }

    #[test]
    fn a_case_citation_is_told_from_a_statute_and_from_prose() {
        check(&[
            (
                "Miranda v. Arizona, 384 U.S. 436, 444 (1966)",
                &["384 U.S. 436"],
            ),
            (
                "Roe v Wade 410 US 113; 93 S.Ct. 705",
                &["410 U.S. 113", "93 S. Ct. 705"],
            ),
            (
                "925 F. 3d 1339 and 678 F.Supp.3d 443",
                &["925 F.3d 1339", "678 F. Supp. 3d 443"],
            ),
            (
                "14 Cal. 5th 1, 2019 WL 4463321",
                &["14 Cal. 5th 1", "2019 WL 4463321"],
            ),
            ("Miller [2019] UKSC 41", &["[2019] UKSC 41"]),
            ("42 U.S.C. 1983 and 14 CFR 107", &[]),
            ("On 4 July 1776, 12 US 50 cent coins", &[]),
            ("In 2020 U.S. 15 year olds held 5 U.S. 20-dollar bills", &[]),
        ]);
    }
}
