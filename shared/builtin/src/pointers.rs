//! Removes the words that only point to a source, or lead on from the last sentence. No source
//! holds them, so the model would hold them against the rest.

use std::sync::LazyLock;

use regex::Regex;
use tribunal_core::claim::checks::without_markers;

/// What an answer calls the texts that it was given, as in "passages 1 and 2" or "the given text".
const SOURCE: &str = r"(?:(?:both |all )?(?:the |these |this )?(?:(?:given|provided|above|first|second|third|last) )?(?:information (?:provided |given )?in (?:the )?(?:given |provided )?)?(?:(?:passages?|contexts?|sources?|documents?|excerpts?)(?: \d{1,2}\b(?:(?:,? and|,| &)(?: passage)? \d{1,2}\b)*)?|articles?|texts?)(?: provided| given| above)?)";
const SAYS: &str = r"(?:also |further )?(?:states?|says?|mentions?|notes?|explains?|suggests?|indicates?|clarif(?:y|ies)|reiterates?|adds?|confirms?|reports?|highlights?|emphasi[sz]es?|describes?|discuss(?:es)?|recommends?|provides? (?:information|instructions|details) (?:on|about|for))";
const CONNECTIVE: &str = "additionally|also|however|furthermore|moreover|overall|in summary|in conclusion|in addition|therefore|finally|meanwhile|first|firstly|second|secondly|third|thirdly|next|then|lastly|so|alternatively|for example|note";

static POINTERS: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let attribution = "according to|based on|(?:as )?(?:mentioned|stated|described|noted) in";
    let patterns = [
        format!(r"\s*\((?:(?:{attribution}|see|from|source:) )?{SOURCE}\)"),
        format!(r",? ?\b(?:{attribution}) {SOURCE}(?:,|\s*\.?$)"),
        format!(r"^(?:from |in )?{SOURCE}(?:[,:]| {SAYS}(?: that)?\b)"),
        format!(r"^(?:(?:{CONNECTIVE})[,:]|(?:please )?note that|step \d+[:.]|[*•]|- )"),
    ];
    Regex::new(&format!("(?i){}", patterns.join("|"))).ok()
});

pub(crate) fn bare(words: &str) -> String {
    let mut rest = without_markers(words).trim().to_owned();
    while let Some(found) = POINTERS.as_ref().and_then(|pointers| pointers.find(&rest)) {
        let kept = format!("{}{}", &rest[..found.start()], &rest[found.end()..]);
        rest = kept.trim().to_owned();
    }
    let mut letters = rest.chars();
    letters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(letters)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pointers_and_connectives_go_and_the_statement_stays() {
        for (words, expected) in [
            (
                "According to passage 2, it opened in 1932.",
                "It opened in 1932.",
            ),
            (
                "It opened in 1932 (passages 1 and 3).",
                "It opened in 1932.",
            ),
            (
                "However, the article also notes that it closed.",
                "It closed.",
            ),
            ("Second, boil 2 eggs.", "Boil 2 eggs."),
            ("(Passage 1)", ""),
            (
                "According to the mayor, it closed.",
                "According to the mayor, it closed.",
            ),
            ("The passage is 40 m long.", "The passage is 40 m long."),
            (
                "Article 5 says that torture is banned.",
                "Article 5 says that torture is banned.",
            ),
        ] {
            assert_eq!(bare(words), expected);
        }
    }
}
