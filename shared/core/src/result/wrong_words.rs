//! Finds a problem's words in the document's own sentence, which a claim may have reworded.

use std::ops::Range;

use super::verdict::DocumentClaim;

impl DocumentClaim {
    /// Gives each problem its `start` and `end`, where its words stand in just one place.
    pub fn place_problems(&mut self) {
        let (place, claim) = (&self.place, &self.verdict.claim);
        // Long markup is left out of a passage, and then it is no measure of the text.
        if place.passage.chars().count() != place.end.saturating_sub(place.start) {
            return;
        }
        let offset = |byte: usize| place.start + place.passage[..byte].chars().count();
        for problem in &mut self.verdict.problems {
            let found = wrong_words(&problem.words, claim, &place.passage);
            (problem.start, problem.end) =
                found.map(|at| (offset(at.start), offset(at.end))).unzip();
        }
    }
}

/// The bytes of `passage` that are the `words` of `claim`. `None` when that is in any doubt.
pub fn wrong_words(words: &str, claim: &str, passage: &str) -> Option<Range<usize>> {
    let mut found = occurrences(words, passage);
    if found.len() > 1 {
        let [own] = &occurrences(words, claim)[..] else {
            return None;
        };
        found.retain(|at| word_before(passage, at) == word_before(claim, own));
    }
    found.pop().filter(|_| found.is_empty())
}

fn word_before<'a>(text: &'a str, at: &Range<usize>) -> Option<&'a str> {
    let mut words = text[..at.start].rsplit(|c: char| !c.is_alphanumeric());
    words.find(|word| !word.is_empty())
}

/// However the line is wrapped.
fn occurrences(words: &str, text: &str) -> Vec<Range<usize>> {
    let mut parts = words.split_whitespace();
    let Some(first) = parts.next() else {
        return Vec::new();
    };
    let whole = |(start, _): (usize, &str)| {
        let mut rest = &text[start + first.len()..];
        for part in parts.clone() {
            rest = rest
                .strip_prefix(char::is_whitespace)?
                .trim_start()
                .strip_prefix(part)?;
        }
        Some(start..text.len() - rest.len())
    };
    let all = text.match_indices(first).filter_map(whole);
    all.filter(|at| stands_alone(text, at)).collect()
}

/// Not as part of a longer word or figure, of an address, or of a mark such as `[12]`.
fn stands_alone(text: &str, at: &Range<usize>) -> bool {
    let (before, own, after) = (&text[..at.start], &text[at.clone()], &text[at.end..]);
    let token = before
        .rsplit(char::is_whitespace)
        .next()
        .unwrap_or_default();
    let is_address = token.contains("://") || token.contains("](");
    let is_mark = (before.ends_with('[') || before.ends_with("[^"))
        && after.starts_with(']')
        && !after.starts_with("](");
    !is_address
        && !is_mark
        && !runs_on(own.chars().next(), before.chars().rev())
        && !runs_on(own.chars().next_back(), after.chars())
}

fn runs_on(edge: Option<char>, mut beyond: impl Iterator<Item = char>) -> bool {
    // From Thai on, most scripts put no space between their words.
    let is_letter =
        |c: char| c.is_alphanumeric() && !matches!(c, '\u{e00}'..='\u{eff}' | '\u{2e80}'..);
    match edge.zip(beyond.next()) {
        Some((edge, '.' | ',')) => {
            edge.is_ascii_digit() && beyond.next().is_some_and(|c| c.is_ascii_digit())
        }
        Some((edge, next)) => is_letter(edge) && is_letter(next),
        None => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_words_are_found_only_where_they_are_surely_meant() {
        for (words, claim, passage, expected) in [
            (
                "in 1931",
                "It opened in 1931.",
                "It opened in\n  1931.",
                Some("It opened #."),
            ),
            (
                "5",
                "It has 5 arches.",
                "Its 1,500 m, or 0.5 mi, have 5 arches [5].",
                Some("Its 1,500 m, or 0.5 mi, have # arches [5]."),
            ),
            (
                "1931",
                "It opened in 1931.",
                "In [1931](https://a.example/1931).",
                Some("In [#](https://a.example/1931)."),
            ),
            (
                "4",
                "It cost 4 pounds.",
                "It took 4 years and cost 4 pounds.",
                Some("It took 4 years and cost # pounds."),
            ),
            (
                "4",
                "Its price was 4 pounds.",
                "It took 4 years and cost 4 pounds.",
                None,
            ),
            ("Ann", "Ann built it.", "Annette built it.", None),
            ("三", "它有三座桥", "它有三座桥", Some("它有#座桥")),
        ] {
            let marked =
                |at: Range<usize>| format!("{}#{}", &passage[..at.start], &passage[at.end..]);
            assert_eq!(
                wrong_words(words, claim, passage).map(marked).as_deref(),
                expected
            );
        }
    }
}
