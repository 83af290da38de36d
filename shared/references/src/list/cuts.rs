//! Where one reference ends and the next begins, when no number says so.
//!
//! A reference has one date, so between two dates the likeliest place is taken, if any is likely.

use crate::head::{Head, SURE};
use crate::tokens::{Span, Tokens};

/// Between two dates.
const LIKELY: i32 = 5;
/// Anywhere, as before an entry without a date.
const CERTAIN: i32 = 8;
/// A date with fewer words than this before the next place is an entry's opening, and not all of it.
const FEWEST_WORDS: usize = 3;

/// What a token's place on the page counts for.
pub(crate) type Layout<'a> = &'a dyn Fn(usize) -> i32;

/// The tokens in `span` at which a further reference begins.
pub(crate) fn within(tokens: &Tokens<'_>, span: Span, layout: Layout<'_>) -> Vec<usize> {
    let (mut cuts, mut best) = (Vec::new(), None::<(usize, i32)>);
    let (mut start, mut is_dated) = (span.start, false);
    // No entry begins among the authors of another.
    let mut body = Head::at(tokens, start).map_or(start + 1, |head| head.after());
    let mut quoted = 0;
    for at in span.clone() {
        if at >= body && (at >= quoted || layout(at) > 0) {
            let head = may_begin(tokens, at, layout).then(|| Head::at(tokens, at));
            let score = head
                .as_ref()
                .map_or(0, |head| score(tokens, at, head.as_ref(), layout));
            let is_whole = || {
                tokens.words(start..at).nth(FEWEST_WORDS).is_some()
                    || tokens.find(start..at, "U").is_some()
            };
            if score >= CERTAIN && is_whole() {
                let earlier = best.take().filter(|own| own.1 >= score && is_dated);
                start = earlier.map_or(at, |own| own.0);
                cuts.push(start);
                is_dated = false;
            } else if score >= LIKELY
                && is_dated
                && best.is_none_or(|own| own.1 < score)
                && is_whole()
            {
                best = Some((at, score));
            }
            if let Some(Some(head)) = head.filter(|_| score >= LIKELY)
                && head.strength >= SURE
            {
                body = head.after();
            }
        }
        if tokens.is(at, "q") {
            quoted = tokens
                .find(at..span.end.min(at + LONGEST_TITLE), "Q")
                .unwrap_or(at);
        }
        if tokens.is(at, "Y") {
            if let Some((cut, _)) = best.take() {
                cuts.push(cut);
                start = cut;
            }
            is_dated = true;
        }
    }
    cuts
}

const LONGEST_TITLE: usize = 60;
/// How far before a name the word that makes it an editor's may stand.
const EDITORS_TOKENS: usize = 3;

/// Looking for names at every word would cost much and find little.
fn may_begin(tokens: &Tokens<'_>, at: usize, layout: Layout<'_>) -> bool {
    // The last words of one line are no part of a name on the next.
    let mut name = (at + 1..tokens.end())
        .take_while(|&own| tokens.follows(own, "Np") && tokens.is(own, "NCp"));
    let is_before_line = name.any(|own| {
        layout(own) > layout(at)
            || layout(own) > 0 && tokens.is(own + 1, ",IiC") && !tokens.follows(at, ".")
    });
    !is_before_line
        && (layout(at) > 0 || tokens.follows(at, ".;9Y)UQNwCe*") && !tokens.gap(at).is_empty())
}

fn score(tokens: &Tokens<'_>, at: usize, head: Option<&Head>, layout: Layout<'_>) -> i32 {
    let closing = match tokens.shape(at - 1) {
        '.' | 'U' | ')' | '9' | 'Y' | ';' => 2,
        '*' => 1,
        'Q' | 'I' => 0,
        'N' | 'C' | 'i' | 'w' | 'E' => -1,
        _ => -5,
    };
    let is_led = tokens
        .find(at.saturating_sub(EDITORS_TOKENS)..at, "ne")
        .is_some()
        && layout(at) < SURE;
    // A place at the end of one line makes no name with the author on the next.
    let is_next = |own: usize| {
        layout(own) > layout(at)
            && tokens.follows(own, "NC")
            && Head::at(tokens, own).is_some_and(|own| own.strength >= SURE)
    };
    let opening = match head {
        Some(head) if (at + 1..head.end).take(2 * EDITORS_TOKENS).any(is_next) => -SURE,
        Some(head) if is_led || is_edited(tokens, at, head) => head.strength.min(1) - 1,
        _ if layout(at) > 0 && is_dated_soon(tokens, at) => {
            head.map_or(0, |own| own.strength).max(SURE - 1)
        }
        Some(head) => head.strength,
        None if tokens.is(at, "U") && tokens.follows(at, "U") => 1,
        None if tokens.is(at, "Nq") => -1,
        None => -3,
    };
    layout(at) + closing + opening
}

/// Whether a date and a title come soon. Names may be misread, and the rule that stands for those
/// above is often drawn, and so is missing.
fn is_dated_soon(tokens: &Tokens<'_>, at: usize) -> bool {
    let Some(date) = tokens.find(at..tokens.end().min(at + LONGEST_TITLE), "Y") else {
        return false;
    };
    let title = (date + 1..tokens.end()).find(|&own| !tokens.is(own, ".)"));
    let is_titled = title.is_some_and(|own| {
        own > date + 1 && tokens.is(own, "NCiq") && !tokens.gap(own).contains("\n\n")
    });
    // Some type it all in lower case.
    let is_bracketed = tokens.follows(date, "(")
        && tokens.shapes[date..].starts_with("Y)w") | tokens.shapes[date..].starts_with("Y)l");
    is_bracketed && tokens.shapes[at..].starts_with("w,")
        || is_titled && tokens.count(at..date, "9wln:") <= 1 && tokens.count(at..date, ".") <= 2
}

/// Editors stand after a chapter's title, where an edited book's own stand after the entry before.
fn is_edited(tokens: &Tokens<'_>, at: usize, head: &Head) -> bool {
    let near = head.end..tokens.end().min(head.end + EDITORS_TOKENS);
    let last = (0..at)
        .rev()
        .take(EDITORS_TOKENS)
        .find(|&own| tokens.is(own, "9YU"));
    tokens.find(near, "e").is_some() && head.date_end.is_none() && last.is_none()
}
