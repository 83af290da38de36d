//! Turns a question and its bare answer into one statement.

use tribunal_text::words::content_words;

const AUXILIARIES: &str =
    "is are was were do does did has have had can could will would should may must";
const QUESTION_WORDS: [&str; 8] = [
    "who", "what", "which", "whom", "when", "where", "how", "why",
];
/// In "How many cables were replaced?", the verb is the fourth word.
const LATEST_VERB: usize = 4;

/// The statement, and whether the answer denies it. `None` when the answer stands by itself.
pub(crate) fn stated(question: &str, answer: &str, is_short: bool) -> Option<(String, bool)> {
    let last = question
        .trim_end_matches(['?', ' '])
        .rsplit(['.', '?', '\n'])
        .next()?;
    let words = Vec::from_iter(last.split_whitespace());
    let is_auxiliary = |word: &&str| {
        AUXILIARIES
            .split(' ')
            .any(|known| word.eq_ignore_ascii_case(known))
    };
    let answer = answer.trim().trim_end_matches(['.', '!']);
    let is_denied = ["no", "false"]
        .iter()
        .any(|word| answer.eq_ignore_ascii_case(word));
    if is_denied
        || ["yes", "true"]
            .iter()
            .any(|word| answer.eq_ignore_ascii_case(word))
    {
        let rest = &words[usize::from(words.first().is_some_and(is_auxiliary))..];
        return Some((format!("{}.", rest.join(" ")), is_denied));
    }
    let asked = Vec::from_iter(content_words(last).map(|word| word.term));
    if !is_short
        || content_words(answer)
            .filter(|word| asked.contains(&word.term))
            .count()
            > 1
    {
        return None;
    }
    let (opening, rest) = words.split_first()?;
    let opening = opening.to_lowercase();
    let verb = words.iter().take(LATEST_VERB).position(is_auxiliary);
    let statement = match verb {
        _ if !QUESTION_WORDS.contains(&&*opening) => format!("{last}: {answer}"),
        None => format!("{answer} {}", rest.join(" ")),
        Some(at) if words[at].starts_with('d') => format!("{} {answer}", words[at + 1..].join(" ")),
        Some(at) if at > 2 => format!("{answer} {}", words[2..].join(" ")),
        Some(at) => format!("{} {} {answer}", words[at + 1..].join(" "), words[at]),
    };
    Some((format!("{statement}."), false))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bare_answer_takes_its_questions_words() {
        for (question, answer, statement) in [
            (
                "Who built the bridge?",
                "Ada Lind.",
                "Ada Lind built the bridge.",
            ),
            ("When did it open?", "In 1932", "it open In 1932."),
            (
                "What is the deck made of?",
                "Oak",
                "the deck made of is Oak.",
            ),
            (
                "How many cables were replaced?",
                "Six.",
                "Six cables were replaced.",
            ),
            ("I am lost. Is the bridge open?", "Yes.", "the bridge open."),
        ] {
            assert_eq!(
                stated(question, answer, true),
                Some((statement.to_owned(), false))
            );
        }
        assert_eq!(
            stated("Is it open?", "No.", true),
            Some(("it open.".to_owned(), true))
        );
        assert_eq!(
            stated(
                "When did the bridge open?",
                "The bridge opened in 1932.",
                true
            ),
            None
        );
    }
}
