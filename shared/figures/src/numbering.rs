//! A number that is part of a name, as in "Bridge 121". It counts nothing, and says which is meant.

use tribunal_text::figures::{Quantity, Unit};
use tribunal_text::words;

use crate::lexicon::{self, Class};
use crate::sources::{Sources, Spot};
use crate::tie::{Status, Tie};

/// In "North has 54, South 31 and West 77", none is.
pub(crate) fn is_part_of_a_name(text: &str, own: &Quantity) -> bool {
    let mut before = text[..own.bytes.start].split_whitespace().rev();
    let is_name = before.next().is_some_and(|word| {
        word.starts_with(char::is_uppercase)
            && word.ends_with(char::is_alphabetic)
            && !words::is_function_word(word)
            && lexicon::class(&words::fold(word)) == Class::Content
    });
    let after = text[own.bytes.end..].strip_prefix(' ').unwrap_or("");
    let goes_on = after.starts_with(char::is_lowercase) && !after.starts_with("and ");
    is_name
        && own.amount.unit == Unit::None
        && text[own.bytes.clone()]
            .bytes()
            .all(|own| own.is_ascii_digit())
        && (before.next().is_none() || goes_on)
}

/// It is stated where one of `grounds` has it.
pub(crate) fn tie(text: &str, own: &Quantity, grounds: &[Spot], sources: &Sources) -> Tie {
    let has_it =
        |spot: &&Spot| words::holds_verbatim(sources.sentence(**spot), &text[own.bytes.clone()]);
    let found = grounds
        .iter()
        .find(has_it)
        .map(|own| Spot { cell: None, ..*own });
    Tie {
        evidence: Vec::from_iter(found),
        ..Tie::new(
            own.bytes.clone(),
            found.map_or(Status::Untied, |_| Status::Stated),
        )
    }
}
