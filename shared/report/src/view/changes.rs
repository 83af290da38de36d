//! What is fixed, still open and new since an earlier result.

use tribunal_core::result::{Change, Fixed, Remedy};
use tribunal_text::wording::listed;

use super::Indexed;
use super::label::{Label, Tone};
use super::model::{Block, Content, Item};

/// For something that is a problem.
pub(super) fn label(change: Option<Change>) -> Option<Label> {
    match change? {
        Change::New => Some(Label::plain("New")),
        Change::Open => Some(Label::plain("Still open")),
        Change::Unchanged => None,
    }
}

pub(super) fn tallies(result: &Indexed) -> Vec<Label> {
    if result.fixed.is_none() {
        return Vec::new();
    }
    let fixed = Vec::from_iter(mended(result));
    let changes = Vec::from_iter(result.changes_of_problems().flatten());
    let count = |wanted| changes.iter().filter(|own| **own == wanted).count();
    let (open, new) = (count(Change::Open), count(Change::New));
    let tone = match fixed.is_empty() {
        true => Tone::Neutral,
        false => Tone::Good,
    };
    let of_fixed = Label::new(tone, format!("Fixed: {}", fixed.len())).marked("•");
    let all = [
        (fixed.len(), of_fixed),
        (open, Label::plain(&format!("Still open: {open}"))),
        (new, Label::plain(&format!("New: {new}"))),
    ];
    // A run with gaps cannot tell that there is none.
    let is_whole = !result.is_incomplete;
    let known = all.into_iter().filter(|(count, _)| is_whole || *count > 0);
    known.map(|(_, label)| label).collect()
}

pub(super) fn fixed(result: &Indexed) -> Option<Block> {
    let is_review = !result.body.findings().is_empty();
    let item = |Fixed {
                    text,
                    id,
                    words,
                    how,
                }: &Fixed| {
        let words: Vec<String> = words
            .iter()
            .filter(|own| *own != text)
            .map(|own| format!("“{own}”"))
            .collect();
        let detail = match (how, id) {
            (_, Some(id)) if is_review => format!("It was {id}. Its seat says that it is solved."),
            (Remedy::Removed, _) => "It is no longer in the text.".to_owned(),
            _ if words.is_empty() => "It was checked again, and now holds.".to_owned(),
            _ => format!("The problem with {} is gone.", listed(&words)),
        };
        Item {
            text: text.clone(),
            detail: Some(detail),
        }
    };
    let items = mended(result).map(item).collect();
    Block::section("Fixed since the earlier check", None, Content::Items(items))
}

/// What a seat withdrew was not mended, and is shown with its answer.
pub(super) fn mended<'a>(result: &'a Indexed) -> impl Iterator<Item = &'a Fixed> {
    result
        .fixed
        .iter()
        .flatten()
        .filter(|own| own.how != Remedy::Withdrawn)
}
