//! Holds back a query that would give a confidential concept away, whatever its planner was told.

use std::collections::HashSet;

use tribunal_text::document::is_year;
use tribunal_text::wording::among;

const FIRST_PERSON: &str = "we our ours us i my";
/// This many words in a row are a sentence's own, and no general question.
const RUN: usize = 5;

/// What a description says of its own concept: the sentences that name it, or speak as its authors.
pub(super) struct Secrets {
    name: Vec<String>,
    runs: HashSet<Vec<String>>,
    figures: HashSet<String>,
}

impl Secrets {
    pub fn of<'a>(name: &str, sentences: impl Iterator<Item = &'a str>) -> Self {
        let (name, mut runs, mut figures) = (words(name), HashSet::new(), HashSet::new());
        for sentence in sentences {
            // "US" is a country.
            let own = words(&sentence.replace("US", "U S"));
            if has(&own, &name) || own.iter().any(|word| among(FIRST_PERSON, word)) {
                let own = words(sentence);
                runs.extend(own.windows(RUN).map(<[String]>::to_vec));
                let is_figure = |word: &String| word.contains(char::is_numeric) && !is_year(word);
                figures.extend(own.into_iter().filter(is_figure));
            }
        }
        Self {
            name,
            runs,
            figures,
        }
    }

    pub fn are_in(&self, query: &str) -> bool {
        let query = words(query);
        has(&query, &self.name)
            || query.windows(RUN).any(|own| self.runs.contains(own))
            || query.iter().any(|own| self.figures.contains(own))
    }
}

fn has(text: &[String], name: &[String]) -> bool {
    !name.is_empty() && text.windows(name.len()).any(|own| own == name)
}

fn words(text: &str) -> Vec<String> {
    let all = text.split(|c: char| !c.is_alphanumeric());
    all.filter(|own| !own.is_empty())
        .map(str::to_lowercase)
        .collect()
}
