//! Looks for a sentence that disagrees with a statement that others bear out.

use tribunal_core::claim::checks::conflicts;
use tribunal_text::figures::{self, Fit, Quantity, Unit};
use tribunal_text::wording::among;
use tribunal_text::words::lexicon::is_number_word;
use tribunal_text::words::{content_words, denies, fold, spaced};

use crate::hearing::Hearing;
use crate::swaps;

/// A sentence with less of the statement's words is about something else.
const SAME_SUBJECT: f64 = 0.5;
const MOST_ASKED: usize = 2;
/// The model's log-odds that a sentence entails the opposite.
const AGAINST: f64 = 1.0;

const REVISING: &str =
    "actually amended corrected correction fact instead now revised update updated";

/// The stems of what a notice says is replaced.
const TEXTS: &str =
    "claus document draft edit memo notic plan polici report section statement version";
const LONGEST_NOTICE: usize = 10;

pub(crate) async fn find(hearing: &Hearing<'_>, grounds: &[usize]) -> Option<usize> {
    if let Some(&rival) = hearing.figures.disputed.first() {
        return Some(rival);
    }
    if let Some(newer) = superseding(hearing, grounds[0])
        && hearing.ask(&[newer]).await.is_some_and(|own| own < 0.0)
    {
        return Some(newer);
    }
    let others = hearing
        .ranked
        .iter()
        .copied()
        .filter(|own| !grounds.contains(own));
    let near = Vec::from_iter(others.filter(|&at| is_about_it(hearing, at)));
    if let Some(&found) = near
        .iter()
        .find(|&&at| differs_in_one_place(hearing, grounds[0], at))
    {
        return Some(found);
    }
    for at in near
        .into_iter()
        .filter(|&at| says_something_else(hearing, at))
        .take(MOST_ASKED)
    {
        if hearing
            .ask_against(&[at])
            .await
            .is_some_and(|own| own >= AGAINST)
        {
            return Some(at);
        }
    }
    None
}

/// The best match in a text that says it replaces another, when `ground` is not in that text.
fn superseding(hearing: &Hearing, ground: usize) -> Option<usize> {
    let evidence = hearing.evidence;
    let marked = [
        "supersed",
        "replac",
        "amend",
        "correct",
        "revis",
        "withdraw",
        "withdrawn",
        "overrid",
    ];
    let replaces = |&at: &usize| {
        let terms = &evidence.units[at].terms;
        terms.len() <= LONGEST_NOTICE && terms.iter().any(|own| among(TEXTS, own))
    };
    let notices = marked
        .iter()
        .flat_map(|own| evidence.holding(own))
        .copied()
        .filter(replaces);
    let notices =
        Vec::from_iter(notices.filter(|&at| !evidence.share_a_document(at, ground) || ground < at));
    let is_newer = |&at: &usize| {
        notices.iter().any(|&own| {
            evidence.share_a_document(own, at)
                && (own <= at || !evidence.share_a_document(own, ground))
        })
    };
    let newer = hearing.ranked.iter().copied().find(is_newer)?;
    let (text, unit) = (&hearing.statement.hypothesis, &evidence.units[newer]);
    let shared = content_words(text)
        .filter(|own| unit.terms.contains(&own.term))
        .count();
    (!unit.is_heading && 3 * shared >= content_words(text).count()).then_some(newer)
}

/// It has the statement's subject, and is not for another date or under a heading of its own.
fn is_about_it(hearing: &Hearing, at: usize) -> bool {
    let (text, unit) = (&hearing.statement.hypothesis, &hearing.evidence.units[at]);
    let (own, absent) = (
        Vec::from_iter(content_words(text)),
        Vec::from_iter(hearing.absent(text, &[at])),
    );
    let lacks_subject = absent.iter().any(|word| {
        own.iter()
            .take(own.len().div_ceil(2).min(2))
            .any(|own| own == word)
    });
    let lacks_name = hearing.absent_names(&[at]).next().is_some();
    let shared = own
        .iter()
        .filter(|own| unit.terms.contains(&own.term))
        .count();
    unit.passage.setting.table.is_none()
        && shared as f64 >= SAME_SUBJECT * own.len() as f64
        && (!lacks_subject && !lacks_name
            || swaps::of(text, &unit.text).iter().any(|own| own.is_framed))
}

/// The same sentence, but for a denial, or for one detail that there can be only one of.
fn differs_in_one_place(hearing: &Hearing, ground: usize, at: usize) -> bool {
    let (text, units) = (&hearing.statement.hypothesis, &hearing.evidence.units);
    let other = &units[at].text;
    let is_apart = !hearing.evidence.share_a_document(at, ground);
    if !is_apart && units[at].section != units[ground].section {
        return false;
    }
    let (ours, theirs) = (figures::read(text), figures::read(other));
    let figured = ours
        .quantities
        .iter()
        .map(|own| &own.bytes)
        .chain(ours.placings.iter().map(|own| &own.bytes));
    let figured = Vec::from_iter(figured);
    let absent = Vec::from_iter(
        hearing
            .absent(text, &[at])
            .filter(|word| !figured.iter().any(|own| own.contains(&word.bytes.start))),
    );
    let is_redated = theirs
        .placings
        .iter()
        .any(|own| !ours.placings.iter().any(|ours| ours.agrees(own)));
    let is_short = units[at].terms.len() <= content_words(text).count() + 3;
    if absent.is_empty() && is_short {
        let gives = |own: &&Quantity| {
            theirs
                .quantities
                .iter()
                .any(|other| own.amount.fit(&other.amount) != Fit::Differs)
        };
        let differing = Vec::from_iter(ours.quantities.iter().filter(|own| !gives(own)));
        let differs = !theirs.quantities.is_empty() && !differing.is_empty();
        return match is_redated {
            true => is_apart && !differs && !conflicts(text, &[other]).is_empty(),
            false if differs => {
                matches!(differing[..], [own] if is_amount(text, own)) && only_revises(other, text)
            }
            false => denies(text) != denies(other),
        };
    }
    // "Ada is the chief engineer" leaves room for no other.
    let is_unique = [" is the ", " was the "]
        .iter()
        .any(|own| spaced(text).contains(own))
        || text.starts_with("The ") && [" is ", " was "].iter().any(|own| text.contains(own));
    match &swaps::of(text, other)[..] {
        [swap] if is_short && is_unique && !is_redated && swap.is_framed => {
            let is_name = swap.words.starts_with(char::is_uppercase);
            let is_last = text.trim_end_matches('.').ends_with(swap.words);
            let is_alone = absent
                .iter()
                .all(|own| swap.words.contains(&text[own.bytes.clone()]));
            is_alone
                && (is_name && (is_last || text.starts_with(swap.words) && text.contains(" the "))
                    || is_last && is_apart)
        }
        _ => false,
    }
}

/// The number of "Bridge 2" tells one thing from another.
fn is_amount(text: &str, quantity: &Quantity) -> bool {
    let before = &text[..quantity.bytes.start];
    let last = before.split_whitespace().next_back();
    quantity.amount.unit != Unit::None
        || content_words(before).count() > 1
            && !last.is_some_and(|own| own.starts_with(char::is_uppercase))
}

/// "A forecast of" or "in the north" would make its figure another thing's.
fn only_revises(other: &str, text: &str) -> bool {
    let known = Vec::from_iter(content_words(text).map(|own| own.term));
    let mut added = content_words(other)
        .filter(|own| !known.contains(&own.term))
        .map(|own| fold(&other[own.bytes]));
    added.all(|own| {
        own.starts_with(char::is_numeric) || is_number_word(&own) || among(REVISING, &own)
    })
}

fn says_something_else(hearing: &Hearing, at: usize) -> bool {
    let (text, other) = (
        &hearing.statement.hypothesis,
        &hearing.evidence.units[at].text,
    );
    let (ours, theirs) = (figures::read(text).placings, figures::read(other).placings);
    let is_for_another_time = !ours.is_empty()
        && !theirs.is_empty()
        && !ours
            .iter()
            .all(|own| theirs.iter().any(|other| own.agrees(other)));
    let opening = content_words(text)
        .take(2)
        .all(|own| hearing.evidence.holds(&[at], &own.term))
        || content_words(text).count() <= 3;
    !is_for_another_time
        && opening
        && hearing.absent_names(&[at]).next().is_none()
        && (denies(text) != denies(other) || hearing.absent(text, &[at]).next().is_some())
}
