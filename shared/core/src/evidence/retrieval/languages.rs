//! Notices evidence in another language than the claim's, which words cannot match.

use whatlang::{Detector, Info, Lang};

use super::index::Index;

const SAMPLES: usize = 200;
/// One passage in this many. Less than that is more often a wrong guess than a language.
const RAREST: usize = 50;

#[derive(Default)]
pub(super) struct Languages(Vec<Lang>);

impl Languages {
    pub fn of(index: &Index) -> Self {
        let passages = (0..index.passages.len()).step_by(index.passages.len() / SAMPLES + 1);
        let guesses = passages.filter_map(|n| whatlang::detect(&index.sentences(n).join(" ")));
        let mut sure: Vec<Lang> = guesses
            .filter(|g| g.is_reliable())
            .map(|g| g.lang())
            .collect();
        sure.sort_unstable_by_key(|language| language.code());
        let common = sure
            .chunk_by(Lang::eq)
            .filter(|same| same.len() * RAREST >= sure.len());
        Self(common.map(|same| same[0]).collect())
    }

    /// In English.
    pub fn names(&self) -> Vec<&'static str> {
        self.0.iter().map(|language| language.eng_name()).collect()
    }

    /// One sentence is too short to tell its language among all, but enough to choose among few.
    pub fn differ_from(&self, claim: &str) -> bool {
        let candidates = self.0.iter().copied().chain([Lang::Eng]).collect();
        let own = Detector::with_allowlist(candidates).detect_lang(claim);
        self.0.iter().any(|&language| Some(language) != own)
    }
}

/// Whether two texts are surely in different languages. One of them has to be long enough to tell.
pub(crate) fn differ_in_language(one: &str, other: &str) -> bool {
    let sure = |guess: Option<Info>| guess.filter(Info::is_reliable).map(|own| own.lang());
    let is_english = |text: &str, or: Lang| {
        let among_two = Detector::with_allowlist(vec![Lang::Eng, or]).detect(text);
        or != Lang::Eng && sure(among_two) == Some(Lang::Eng)
    };
    let scripts = whatlang::detect_script(one).zip(whatlang::detect_script(other));
    scripts.is_some_and(|(first, second)| first != second)
        || match (sure(whatlang::detect(one)), sure(whatlang::detect(other))) {
            (Some(first), Some(second)) => first != second,
            (Some(first), None) => is_english(other, first),
            (None, Some(second)) => is_english(one, second),
            (None, None) => false,
        }
}
