//! Says what is wrong with a statement that did not pass, and in which of its words.

use std::ops::Range;

use tribunal_core::reply::RawProblem;
use tribunal_core::result::ProblemKind;
use tribunal_entailment::ModelError;
use tribunal_text::words::content_words;

use crate::hearing::Hearing;

/// The model's probability of what it is sure of.
const CLEAR: f64 = 0.9;
/// A sentence that holds less of the statement's words may be about something else, which the model
/// often takes for a contradiction.
const SAME_SUBJECT: f64 = 0.4;
const MOST_PROBLEMS: usize = 3;
const LONGEST_SWAP: usize = 4;

/// A contradiction is given alone.
pub(crate) fn of(hearing: &Hearing) -> Result<Vec<RawProblem>, ModelError> {
    for &unit in hearing
        .narrow
        .iter()
        .filter(|&&unit| is_on_subject(hearing, unit))
    {
        if let Some(problem) = contradiction(hearing, unit)? {
            return Ok(vec![problem]);
        }
    }
    let nearest = hearing
        .narrow
        .iter()
        .copied()
        .take(1)
        .filter(|&unit| is_on_subject(hearing, unit));
    let sentences = hearing.evidence.ids(&Vec::from_iter(nearest));
    let own = hearing.statement.words;
    let mut runs = absent_runs(hearing, &hearing.wide);
    if runs.is_empty() || runs.len() > MOST_PROBLEMS || sentences.is_empty() {
        runs = Vec::from_iter(Some(0..own.len()));
    }
    let problem = |run: Range<usize>| RawProblem {
        words: Some(own[run].to_owned()),
        kind: ProblemKind::Unconfirmed,
        sentences: sentences.clone(),
        correction: None,
    };
    Ok(runs.into_iter().map(problem).collect())
}

fn is_on_subject(hearing: &Hearing, unit: usize) -> bool {
    hearing.terms.held_by(hearing.evidence.of(&[unit])) >= SAME_SUBJECT
}

/// The model takes another fact about the same person for a contradiction. So the sentence may lack
/// only one word or phrase of the statement, or a small part of a long one.
fn says_nearly_all(hearing: &Hearing, unit: usize) -> bool {
    let text = &hearing.statement.hypothesis;
    let absent = Vec::from_iter(
        content_words(text).filter(|word| !hearing.evidence.holds(&[unit], &word.term)),
    );
    let is_one_phrase = absent
        .windows(2)
        .all(|pair| pair[1].bytes.start <= pair[0].bytes.end + 1);
    is_one_phrase || 3 * absent.len() <= content_words(text).count()
}

/// Every choice of sentences must speak against the statement, and so must this one alone. A
/// rival figure needs less, when the statement is entailed with that figure in its place.
fn contradiction(hearing: &Hearing, unit: usize) -> Result<Option<RawProblem>, ModelError> {
    let (own, hypothesis) = (hearing.statement.words, &hearing.statement.hypothesis);
    let source = &*hearing.evidence.units[unit].text;
    let is_against = hearing.contradiction() >= CLEAR
        && says_nearly_all(hearing, unit)
        && hearing.ask(&[unit])?.contradiction >= CLEAR;
    let mends = |(words, correction): (&str, &str)| {
        let mended = hypothesis.replacen(words, correction, 1);
        match hearing.ask_about(&mended, &hearing.narrow) {
            Err(ModelError::TooLong { .. }) => Ok(false),
            answer => answer.map(|answer| mended != *hypothesis && answer.entailment >= CLEAR),
        }
    };
    let problem = |words: &str, correction: Option<&str>| RawProblem {
        words: Some(words.to_owned()),
        kind: ProblemKind::Contradicted,
        sentences: hearing.evidence.ids(&[unit]),
        correction: correction.map(str::to_owned),
    };
    let rivals = hearing
        .figures
        .rivals(own, &hearing.evidence.texts(&hearing.narrow));
    if let Some(rival) = rivals
        .iter()
        .find(|rival| hearing.narrow[rival.sentence] == unit)
    {
        let correction = match rival.correction.as_deref() {
            Some(other)
                if hearing.entailment() <= 1.0 - CLEAR && mends((rival.claimed, other))? =>
            {
                Some(other)
            }
            _ => None,
        };
        let (is_mended, found) = (correction.is_some(), problem(rival.claimed, correction));
        return Ok((is_mended || is_against).then_some(found));
    }
    if !is_against {
        return Ok(None);
    }
    for run in absent_runs(hearing, &[unit])
        .into_iter()
        .take(MOST_PROBLEMS)
    {
        if let Some(other) = counterpart(own, &run, source)
            && mends((&own[run.clone()], other))?
        {
            return Ok(Some(problem(&own[run], Some(other))));
        }
    }
    Ok(Some(problem(own, None)))
}

/// The stretches of the statement whose words these units lack.
fn absent_runs(hearing: &Hearing, units: &[usize]) -> Vec<Range<usize>> {
    let words = Vec::from_iter(content_words(hearing.statement.words));
    let is_absent = |term: &str| {
        hearing.terms.has(term)
            && !hearing.evidence.holds(units, term)
            && !hearing.figures.has_proved(term)
    };
    let runs = words.split(|word| !is_absent(&word.term));
    runs.filter_map(|run| Some(run.first()?.bytes.start..run.last()?.bytes.end))
        .collect()
}

/// What `source` has where `own` has `run`, going by the words on each side of it.
fn counterpart<'a>(own: &str, run: &Range<usize>, source: &'a str) -> Option<&'a str> {
    let (before, after) = (
        content_words(&own[..run.start]).last(),
        content_words(&own[run.end..]).next(),
    );
    let own_terms = Vec::from_iter(content_words(own).map(|word| word.term));
    let words = Vec::from_iter(content_words(source));
    let (mut best, mut start) = (None, 0);
    for other in words.split(|word| own_terms.contains(&word.term)) {
        let term = |at: Option<usize>| Some(&words.get(at?)?.term);
        let (left, right) = (
            term(usize::checked_sub(start, 1)),
            term(Some(start + other.len())),
        );
        let sides = [(left, &before), (right, &after)];
        let agreeing = sides
            .iter()
            .filter(|(found, wanted)| *found == wanted.as_ref().map(|w| &w.term))
            .count();
        if (1..=LONGEST_SWAP).contains(&other.len()) && agreeing > best.map_or(0, |(most, _)| most)
        {
            best = Some((agreeing, other));
        }
        start += other.len() + 1;
    }
    let (_, other) = best?;
    let other = &source[other.first()?.bytes.start..other.last()?.bytes.end];
    // Almost any words of the source would make a statement that it entails.
    let shape = |words: &str| {
        (
            words.starts_with(char::is_uppercase),
            words.split(' ').count(),
        )
    };
    let (wanted, found) = (shape(&own[run.clone()]), shape(other));
    (wanted.0 == found.0 && wanted.1.abs_diff(found.1) <= 1).then_some(other)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_words_in_the_same_place_are_found() {
        let other = |own: &str, words: &str, source| {
            let start = own.find(words).unwrap();
            counterpart(own, &(start..start + words.len()), source)
        };
        let source = "In May, Ada Lind laid a new oak deck in Millbrook.";
        assert_eq!(
            other("Lind laid a new steel deck.", "steel", source),
            Some("oak")
        );
        assert_eq!(
            other("Lind laid a deck in Oslo.", "Oslo", source),
            Some("Millbrook")
        );
        assert_eq!(other("Herons nest there.", "Herons", source), None);
    }
}
