//! A correction is a model's own text, so it may bring no fact that its sentences lack.

use tribunal_text::links::links;
use tribunal_text::words;
use tribunal_text::{names, numbers};

/// Whether the figures and names of `correction` occur in `sentences`.
pub(crate) fn is_borne_out(correction: &str, sentences: &[&str]) -> bool {
    let source = sentences.join("\n");
    let (figures, vocabulary) = (numbers::read(&source), names::vocabulary(&source));
    let own = numbers::read(correction);
    // "Nov" for "November" is a figure that was found, not a name that was not.
    let mut prose = correction.to_owned();
    for figure in &own {
        prose.replace_range(figure.bytes.clone(), &"0".repeat(figure.bytes.len()));
    }
    // A script without capitals does not show its names, so any of its words could be one.
    let is_caseless = |c: char| c.is_alphabetic() && !c.is_lowercase() && !c.is_uppercase();
    let all = words::spans(correction).map(|at| &correction[at]);
    !sentences.is_empty()
        && own
            .iter()
            .all(|one| figures.iter().any(|other| one.equals(other)))
        && names::of(&prose).all(|name| vocabulary.contains(&name.folded))
        && all
            .filter(|word| word.starts_with(is_caseless))
            .all(|word| source.contains(word))
        && links(correction).all(|link| source.contains(link.as_str()))
}
