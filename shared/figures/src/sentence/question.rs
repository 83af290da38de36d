//! What a question asks for, which is what its bare answer is of.

use tribunal_text::figures;

use super::stretch::{periods_of, words_of};
use super::subject::{Role, Subject};
use super::tokens::{Kind, tokens};
use crate::lexicon::{self, Class, Cue};

pub(crate) fn asked(question: &str) -> Subject {
    let mut figures = figures::read(question);
    // Its numbers name things, as in "level 3".
    figures.quantities.clear();
    let mut all = tokens(question, &figures);
    for token in &mut all {
        if let Kind::Word(word, class) = &mut token.kind
            && word.len() == 1
            && word != "a"
            && *class == Class::Content
        {
            *class = Class::Light;
        }
    }
    let (periods, is_range) = periods_of(&all);
    let mut subject = Subject {
        words: words_of(question, &all),
        periods: periods.into_iter().map(|own| own.0).collect(),
        is_range,
        ..Subject::default()
    };
    let mut ways = all
        .iter()
        .filter_map(|own| lexicon::movement(own.word()).or(lexicon::comparison(own.word())));
    // "Increase or decrease" leaves the sign to the answer.
    subject.way = ways
        .next()
        .filter(|first| ways.all(|own| own.0 == first.0))
        .map(|own| (own, None));
    subject.role = match (subject.has(Cue::Change), subject.has(Cue::Difference)) {
        (_, true) => Role::Difference,
        (true, _) => Role::Change,
        _ => Role::Level,
    };
    subject
}
