//! Turns a question or a claim into what a service can match, with none of its query syntax left.

use std::cmp::Reverse;

use tribunal_text::words::keywords;

use crate::error::SourceError;

const MAX_TERM_CHARS: usize = 40;
/// Brave's limits, which Tavily shares for characters.
const MAX_PHRASE_CHARS: usize = 400;
const MAX_PHRASE_WORDS: usize = 50;
/// How many terms a service that wants all of them is given: at first, and after finding nothing.
const NARROW: usize = 6;
const BROAD: usize = 3;

/// The query in its own words, for an engine that understands sentences.
pub(crate) fn phrase(query: &str) -> String {
    let separates = |c: char| c.is_whitespace() || c.is_control() || "\"“”:|*".contains(c);
    let words = query.split(separates).filter_map(|word| {
        // A leading sign excludes a word, or picks an engine or a language.
        let word = word.trim_start_matches(|c: char| c.is_ascii_punctuation() && c != '$');
        let is_operator = matches!(word, "AND" | "OR" | "NOT");
        let word = if is_operator {
            word.to_lowercase()
        } else {
            word.to_owned()
        };
        (!word.is_empty()).then_some(word)
    });
    let words: Vec<_> = words.collect();
    let whole = words.join(" ");
    if words.len() <= MAX_PHRASE_WORDS && whole.chars().count() <= MAX_PHRASE_CHARS {
        return whole;
    }
    let fitting = (1..=MAX_PHRASE_WORDS / 2).rev();
    let mut shorter = fitting.map(|count| terms(query, count).join(" "));
    let fits = shorter.find(|text| text.chars().count() <= MAX_PHRASE_CHARS);
    fits.unwrap_or_default()
}

/// The `count` most telling words, in the query's order and in lower case, so that none is an
/// operator. They hold only letters, digits, and inner dots, hyphens and apostrophes.
pub(crate) fn terms(query: &str, count: usize) -> Vec<String> {
    let mut words: Vec<_> = keywords(query).into_iter().flat_map(split).collect();
    // Some services take these for operators in any case.
    words.retain(|word| !matches!(&*word.to_lowercase(), "and" | "or" | "not"));
    if words.is_empty() {
        // A name such as "The Who" is all stop words.
        words = split(query).collect();
    }
    let mut distinct: Vec<(usize, String)> = Vec::new();
    for word in words {
        let term: String = word.to_lowercase().chars().take(MAX_TERM_CHARS).collect();
        let term = term.replace('’', "'");
        if distinct.iter().all(|(_, known)| *known != term) {
            distinct.push((weight(word), term));
        }
    }
    let mut places: Vec<_> = (0..distinct.len()).collect();
    places.sort_by_key(|place| Reverse(distinct[*place].0));
    places.truncate(count);
    places.sort_unstable();
    let chosen = places.into_iter();
    chosen.map(|place| distinct[place].1.clone()).collect()
}

/// What to ask a service that wants every word: the main terms, then fewer of them.
pub(crate) fn narrowing(query: &str) -> Vec<Vec<String>> {
    let mut attempts = vec![terms(query, NARROW), terms(query, BROAD)];
    attempts.dedup();
    attempts
}

/// The results of the first attempt that has any.
pub(crate) async fn first_found<A, T, F>(
    attempts: Vec<A>,
    ask: impl Fn(A) -> F,
) -> Result<Vec<T>, SourceError>
where
    F: Future<Output = Result<Vec<T>, SourceError>>,
{
    for attempt in attempts {
        let results = ask(attempt).await?;
        if !results.is_empty() {
            return Ok(results);
        }
    }
    Ok(Vec::new())
}

fn split(text: &str) -> impl Iterator<Item = &str> {
    // Combining marks and joiners belong to their word, so only known punctuation separates.
    let separates = |c: char| {
        let is_sign = !c.is_alphanumeric()
            && matches!(c, '\0'..='¿' | '\u{2010}'..='\u{2bff}' | '\u{3000}'..='\u{303f}' | '\u{ff00}'..);
        (is_sign || c.is_whitespace()) && !".-'’".contains(c)
    };
    let pieces = text.split(separates).flat_map(|piece| piece.split("--"));
    let words = pieces.map(|piece| {
        let word = piece.trim_matches(['.', '-', '\'', '’']);
        word.trim_end_matches("'s").trim_end_matches("’s")
    });
    words.filter(|word| word.chars().any(char::is_alphanumeric))
}

/// Names say most. Bare numbers say least: the page that refutes a claim has a different one.
fn weight(word: &str) -> usize {
    if !word.chars().any(char::is_alphabetic) {
        return 0;
    }
    let length = word.chars().count().min(12);
    let is_name = length > 1 && word.chars().any(|c| c.is_uppercase() || c.is_numeric());
    length + if is_name { 8 } else { 0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_question_is_reduced_to_its_names_before_its_numbers() {
        let question = "Was the Eiffel Tower in Paris completed in 1887 by a railway engineer?";
        let attempts = narrowing(question);
        let narrow = "eiffel tower paris completed railway engineer";
        assert_eq!(attempts[0].join(" "), narrow);
        assert_eq!(attempts[1].join(" "), "eiffel tower paris");
        assert_eq!(narrowing("The Who"), [["the", "who"]]);
    }

    #[test]
    fn no_query_syntax_survives_in_a_term() {
        let query = r#"insource:/x.*/ -moon !g "a b"~2 (cat:cs OR ti:[1 TO 2]) x^3 a\b q? a|b"#;
        let terms = terms(query, 99);
        assert!(terms.contains(&"moon".to_owned()));
        for term in terms {
            let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
            assert!(term.chars().all(is_plain), "{term}");
        }
    }

    #[test]
    fn other_scripts_keep_their_words() {
        assert_eq!(
            split("हिन्दी, café！東京").collect::<Vec<_>>(),
            ["हिन्दी", "café", "東京"]
        );
    }

    #[test]
    fn a_phrase_loses_its_operators_and_fits_the_engines() {
        let query = "!!g :fr site:example.org \"Is it\" -true OR $5?";
        assert_eq!(phrase(query), "g fr site example.org Is it true or $5?");
        let long: String = (0..200).map(|n| format!("ingredient{n}x ")).collect();
        for long in [long, "語".repeat(2_000)] {
            let phrase = phrase(&long);
            assert!((1..=MAX_PHRASE_CHARS).contains(&phrase.chars().count()));
            assert!(phrase.split(' ').count() <= MAX_PHRASE_WORDS);
        }
    }
}
