//! Carries a retraction to every copy of the paper, since one source may know of it and another,
//! or the caller, may not.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::evidence::Origin;
use crate::evidence::search::{ReferenceCheck, ReferenceStatus};

/// What comes before a paper's own id in the address that a source gives for it.
const REGISTRIES: [&str; 2] = ["doi.org/", "arxiv.org/abs/"];
/// What publishers put after the id in the address of one view of a paper.
pub const VIEWS: [&str; 9] = [
    "/html",
    "/fulltext",
    ".pdf",
    ".full",
    "/full",
    "/abstract",
    "/meta",
    "/pdf",
    "/epdf",
];

/// How publishers mark the title of a paper that they have taken back.
const MARKS: [&str; 6] = [
    "retracted",
    "retracted article",
    "retracted chapter",
    "retracted paper",
    "withdrawn",
    "withdrawn article",
];
/// A shorter title, such as "Editorial", is shared by papers that have nothing to do with it.
const TELLING_TITLE_WORDS: usize = 4;

/// The papers that are known to be retracted.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Retractions {
    ids: BTreeSet<String>,
    titles: BTreeSet<String>,
}

impl Retractions {
    pub fn among<'a>(
        origins: impl IntoIterator<Item = &'a Origin>,
        references: &[ReferenceCheck],
    ) -> Self {
        let mut known = Self::default();
        for origin in origins {
            let unmarked = without_mark(&origin.title);
            if origin.retracted || unmarked.is_some() {
                let url = origin.url.as_deref().map(folded);
                known.ids.extend(url.map(|url| id_in(&url).to_owned()));
                known
                    .titles
                    .extend(telling(unmarked.unwrap_or(&origin.title)));
            }
        }
        let looked_up = references
            .iter()
            .filter(|check| check.status == ReferenceStatus::Retracted);
        known.ids.extend(looked_up.map(|c| folded(&c.reference)));
        known
    }

    pub fn add(&mut self, more: &Self) {
        self.ids.extend(more.ids.iter().cloned());
        self.titles.extend(more.titles.iter().cloned());
    }

    pub fn cover(&self, origin: &Origin) -> bool {
        let is_known = |url: &String| {
            let url = folded(url);
            self.ids.iter().any(|id| leads_to(&url, id))
        };
        origin.retracted
            || without_mark(&origin.title).is_some()
            || !self.ids.is_empty() && origin.url.as_ref().is_some_and(is_known)
            || !self.titles.is_empty()
                && telling(&origin.title).is_some_and(|title| self.titles.contains(&title))
    }

    pub fn mark(&self, origin: &mut Origin) {
        origin.retracted = self.cover(origin);
    }
}

/// The rest of a title that is marked as retracted. A notice or a story about a retraction, such
/// as "Retracted papers are still cited", has no such mark.
pub fn without_mark(title: &str) -> Option<&str> {
    let is_mark = |text: &str| MARKS.iter().any(|m| m.eq_ignore_ascii_case(text.trim()));
    // A search engine adds the site's name, or "[PDF]", so a bracketed mark may stand anywhere.
    for (at, _) in title.match_indices(['[', '(']).take(8) {
        if let Some((inside, after)) = title[at + 1..].split_once([']', ')'])
            && is_mark(inside)
        {
            let before = title[..at].trim();
            return Some(if before.is_empty() { after } else { before });
        }
    }
    let unlabelled = title.trim_start().strip_prefix(['[', '(']);
    let unlabelled = unlabelled.and_then(|rest| Some(rest.split_once([']', ')'])?.1));
    let title = unlabelled.unwrap_or(title).trim_start();
    let separators = [":", "：", " - ", "–", "—", "|"];
    let mut parts = separators.iter().filter_map(|mark| title.split_once(mark));
    let marked = parts.find_map(|(first, rest)| is_mark(first).then_some(rest));
    marked.or_else(|| title.strip_prefix("RETRACTED "))
}

fn telling(title: &str) -> Option<String> {
    let words = title.split(|c: char| !c.is_alphanumeric());
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    (words.len() >= TELLING_TITLE_WORDS).then(|| words.join(" ").to_lowercase())
}

fn folded(text: &str) -> String {
    text.to_lowercase().replace("%2f", "/")
}

fn id_in(url: &str) -> &str {
    let found = REGISTRIES.iter().find_map(|prefix| url.split_once(prefix));
    found.map_or(url, |(_, id)| without_version(id))
}

fn leads_to(url: &str, id: &str) -> bool {
    let path = url.split(['?', '#']).next().unwrap_or(url);
    let path = path.trim_end_matches('/');
    let paper = VIEWS
        .iter()
        .fold(path, |path, view| path.strip_suffix(view).unwrap_or(path));
    [url, path, paper, without_version(paper)]
        .iter()
        .filter_map(|address| address.strip_suffix(id))
        .any(|before| !before.ends_with(char::is_alphanumeric))
}

/// `2106.00001` from `2106.00001v2`.
fn without_version(id: &str) -> &str {
    let is_digit = |c: char| c.is_ascii_digit();
    let bare = id.strip_suffix(is_digit).and_then(|rest| {
        let bare = rest.trim_end_matches(is_digit).strip_suffix('v')?;
        bare.ends_with(is_digit).then_some(bare)
    });
    bare.unwrap_or(id)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn titled(title: &str) -> Origin {
        Origin {
            title: title.to_owned(),
            url: None,
            published: None,
            retrieved_at: String::new(),
            retracted: false,
            sha256: None,
        }
    }

    #[test]
    fn a_marked_title_is_retracted_and_so_are_its_unmarked_copies() {
        let copy = titled("Otters Cure the Common Cold.");
        for marked in [
            "RETRACTED: Otters cure the common cold",
            "Retracted Article: Otters cure the common cold",
            "RETRACTED - Otters cure the common cold",
            "RETRACTED Otters cure the common cold",
            "[Retracted] Otters cure the common cold",
            "(PDF) WITHDRAWN: Otters cure the common cold",
            "Otters cure the common cold [RETRACTED] - A Journal",
            "Otters cure the common cold (Retracted)",
        ] {
            let marked = titled(marked);
            assert!(Retractions::default().cover(&marked), "{marked:?}");
            assert!(
                Retractions::among([&marked], &[]).cover(&copy),
                "{marked:?}"
            );
        }
        for sound in [
            "Retracted papers are still cited",
            "Retraction note: Otters cure the common cold",
            "Why it was retracted: a history",
            "Withdrawn troops return (photos)",
        ] {
            assert!(!Retractions::default().cover(&titled(sound)), "{sound}");
        }
        let short = Retractions::among([&titled("RETRACTED: Editorial")], &[]);
        assert!(!short.cover(&titled("Editorial")));
    }

    #[test]
    fn every_view_of_a_paper_is_that_paper_and_no_other_is() {
        let doi = id_in("https://doi.org/10.1234/otter");
        let preprint = id_in("https://arxiv.org/abs/2106.00001v2");
        for (url, id, expected) in [
            ("https://doi.org/10.1234/OTTER/", doi, true),
            ("https://j.example/doi/10.1234%2Fotter/full?x=1", doi, true),
            ("https://j.example/article?id=10.1234/otter", doi, true),
            ("https://j.example/10.1234/otter.full.pdf#p2", doi, true),
            ("https://arxiv.org/abs/2106.00001", preprint, true),
            ("https://arxiv.org/pdf/2106.00001v12.pdf", preprint, true),
            ("https://doi.org/10.1234/otters", doi, false),
            ("https://doi.org/10.1234/otter/2", doi, false),
            ("https://doi.org/110.1234/otter", doi, false),
            ("https://arxiv.org/abs/2106.000012", preprint, false),
            (
                "https://j.example/a?id=2",
                "https://j.example/a?id=1",
                false,
            ),
        ] {
            assert_eq!(leads_to(&folded(url), id), expected, "{url}");
        }
    }
}
