//! Holds back a query that would give a confidential concept away, whatever its planner was told.

use std::collections::HashSet;

use tribunal_text::document::is_year;
use tribunal_text::sentences;
use tribunal_text::wording::among;

const FIRST_PERSON: &str = "we our ours us i my";
/// This many words in a row are a sentence's own, and no general question.
const RUN: usize = 5;

/// What a description says of its own concept: the sentences that name it or speak as its authors,
/// and the rows and bullets that do not say whom they are about.
pub(super) struct Secrets {
    name: String,
    runs: HashSet<Vec<String>>,
    figures: HashSet<String>,
}

impl Secrets {
    pub fn of(name: &str, description: &str) -> Self {
        let (mut runs, mut figures) = (HashSet::new(), HashSet::new());
        for at in sentences::split(description) {
            let sentence = description[at].trim();
            // "US" is a country.
            let own = words(&sentence.replace("US", "U S"));
            let is_fragment = !sentence
                .trim_end_matches(['"', '”', ')', ']'])
                .ends_with(['.', '!', '?']);
            if is_fragment
                || has(&own, &words(name))
                || own.iter().any(|word| among(FIRST_PERSON, word))
            {
                let own = words(sentence);
                runs.extend(own.windows(RUN).map(<[String]>::to_vec));
                let is_figure = |word: &String| word.contains(char::is_numeric) && !is_year(word);
                figures.extend(own.into_iter().filter(is_figure));
            }
        }
        Self {
            name: name.trim().to_owned(),
            runs,
            figures,
        }
    }

    pub fn are_in(&self, query: &str) -> bool {
        let name = words(&self.name);
        // Without its capitals, a name such as "Tool library" is the concept's field.
        let is_named = has(&words(query), &name) && (name.len() == 1 || query.contains(&self.name));
        let query = words(query);
        is_named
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
