//! Says what is wrong with a statement that did not pass, and in which of its words.

use std::ops::Range;

use tribunal_core::reply::RawProblem;
use tribunal_core::result::ProblemKind;
use tribunal_text::words::{content_words, holds_verbatim, is_function_word};

use crate::hearing::{CLEAR, Hearing, Look};
use crate::swaps::{self, Swap};

/// A sentence that holds less of the statement's words may be about something else.
const SAME_SUBJECT: f64 = 0.4;
const MOST_PROBLEMS: usize = 3;

/// A correction is given only when the model finds the corrected statement entailed.
pub(crate) async fn contradiction(hearing: &Hearing<'_>, look: &Look) -> Option<RawProblem> {
    let (own, hypothesis) = (hearing.statement.words, &hearing.statement.hypothesis);
    let problem = |words: &str, correction: Option<&str>, units: &[usize]| RawProblem {
        words: Some(words.to_owned()),
        kind: ProblemKind::Contradicted,
        sentences: hearing.evidence.ids(units),
        correction: correction.map(str::to_owned),
    };
    let is_entailed = async |mended: &str, units: &[usize]| {
        mended != hypothesis
            && hearing
                .ask_about(mended, units)
                .await
                .is_some_and(|own| own >= CLEAR)
    };
    let rivals = &hearing.figures.rivals;
    if let Some(first) = rivals.first() {
        let mended = rivals.iter().fold(hypothesis.clone(), |text, own| {
            text.replacen(&own.words, &own.correction, 1)
        });
        let is_mended =
            is_on_subject(hearing, first.unit) && is_entailed(&mended, &hearing.narrow).await;
        return is_mended.then(|| problem(&first.words, Some(&first.correction), &[first.unit]));
    }
    let best = hearing.narrow[0];
    if look.log_odds > -CLEAR || !is_on_subject(hearing, best) || !says_nearly_all(hearing, best) {
        return None;
    }
    let source = &hearing.evidence.units[best].text;
    // A figure's correction is the tie-out's alone.
    let is_prose = |words: &str| {
        hearing
            .figures
            .lacking
            .iter()
            .all(|own| !own.contains(words) && !words.contains(own))
    };
    if let [swap] = &swaps::of(own, source)[..]
        && is_prose(swap.words)
        && !names_another_thing(hearing, swap)
        && reads_on(own, swap, source)
        && look.log_odds <= -2.0 * CLEAR
        && is_entailed(
            &hypothesis.replacen(swap.words, swap.other, 1),
            &hearing.narrow,
        )
        .await
    {
        return Some(problem(swap.words, Some(swap.other), &[best]));
    }
    let is_against = hearing.figures.lacking.is_empty()
        && hearing
            .ask_against(&[best])
            .await
            .is_some_and(|own| own >= CLEAR);
    is_against.then(|| problem(own, None, &[best]))
}

/// The sources know this name too, so the rest of the statement may be what is wrong.
fn names_another_thing(hearing: &Hearing, swap: &Swap) -> bool {
    swap.words.starts_with(char::is_uppercase)
        && content_words(swap.words).all(|own| !hearing.evidence.holding(&own.term).is_empty())
}

/// Whether the word after a swap follows the source's words too, so that the corrected sentence reads.
fn reads_on(own: &str, swap: &Swap, source: &str) -> bool {
    let rest = own.split_once(swap.words).map_or("", |own| own.1);
    let next = rest.strip_prefix(' ').and_then(|own| own.split(' ').next());
    next.is_none_or(|next| {
        is_function_word(next) || holds_verbatim(source, &format!("{} {next}", swap.other))
    })
}

/// The words that the closest sentences lack, or else all of it.
pub(crate) fn unconfirmed(hearing: &Hearing) -> Vec<RawProblem> {
    let nearest = hearing.narrow[..1]
        .iter()
        .copied()
        .filter(|&unit| is_on_subject(hearing, unit));
    let sentences = hearing.evidence.ids(&Vec::from_iter(nearest));
    let own = hearing.statement.words;
    let mut runs = absent_runs(hearing);
    if runs.is_empty() || runs.len() > MOST_PROBLEMS || sentences.is_empty() {
        runs = Vec::from_iter(Some(0..own.len()));
    }
    let problem = |run: Range<usize>| RawProblem {
        words: Some(own[run].to_owned()),
        kind: ProblemKind::Unconfirmed,
        sentences: sentences.clone(),
        correction: None,
    };
    runs.into_iter().map(problem).collect()
}

fn is_on_subject(hearing: &Hearing, unit: usize) -> bool {
    hearing.terms.held_by(&[unit]) >= SAME_SUBJECT
}

/// Another fact about the same person is no contradiction. So the sentence may lack only one word
/// or phrase of the statement, or a small part of a long one.
fn says_nearly_all(hearing: &Hearing, unit: usize) -> bool {
    let text = &hearing.statement.hypothesis;
    let absent = Vec::from_iter(hearing.absent(text, &[unit]));
    let is_one_phrase = absent
        .windows(2)
        .all(|pair| pair[1].bytes.start <= pair[0].bytes.end + 1);
    is_one_phrase || 3 * absent.len() <= content_words(text).count()
}

fn absent_runs(hearing: &Hearing) -> Vec<Range<usize>> {
    let own = hearing.statement.words;
    let (words, absent) = (
        Vec::from_iter(content_words(own)),
        Vec::from_iter(hearing.absent(own, &hearing.wide)),
    );
    let is_lacking = |at: &Range<usize>| {
        hearing.figures.lacking.iter().any(|figure| {
            figure
                .split(' ')
                .any(|part| part.ends_with(&own[at.clone()]))
        })
    };
    let runs = words.split(|word| {
        !(hearing.terms.has(&word.term) && absent.contains(word) || is_lacking(&word.bytes))
    });
    runs.filter_map(|run| Some(run.first()?.bytes.start..run.last()?.bytes.end))
        .collect()
}
