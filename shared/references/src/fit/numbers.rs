//! A paper's volume, issue and pages.

use tribunal_core::result::Field::{self, Issue, Pages, Volume};

use crate::record::Record;
use crate::tokens::{Span, Tokens};
use crate::words::{MONTHS, among};

const LABELS: [(Field, &str); 3] = [
    (Volume, "vol volume v bd band tome t"),
    (Issue, "no n nr num number issue iss heft"),
    (Pages, "p pp page pages pg s at"),
];
/// A number after one of these is none of the three.
const OTHERS: &str = "isbn issn ch chap chapter mr pubmed pmid arxiv abs version suppl supplement \
    pt part ser series table fig report abstract paper id article";
/// A lone number up to this may be an issue that the record lacks.
const MOST_ISSUES: u64 = 12;

struct Number {
    span: Span,
    /// As its label or its look has it.
    field: Option<Field>,
    /// Whether it is set as a day or an edition is, and so counts only if the record has it.
    is_doubtful: bool,
}

/// Which of the tokens at `free` are which. One that the record has is taken for that.
pub(super) fn read(
    tokens: &Tokens<'_>,
    free: impl Iterator<Item = usize>,
    venue: Option<&Span>,
    record: &Record,
) -> Vec<(Field, Span)> {
    let mut all = Vec::<Number>::new();
    for at in free.filter(|&at| tokens.is(at, "9") || tokens.year(at).is_some()) {
        match all.last_mut() {
            Some(last) if last.span.end + 1 == at && tokens.follows(at, "-") => {
                last.span.end = at + 1;
                last.field = last.field.or(Some(Pages));
                last.is_doubtful |= among(MONTHS, tokens.word(at + 1));
            }
            // As in `11 169`.
            Some(last)
                if last.span.end == at
                    && digits(&tokens.words(last.span.start..at + 1).collect::<String>())
                        .next()
                        == digits(&record.pages).next() =>
            {
                last.span.end = at + 1;
            }
            last => {
                let number = number(tokens, at, last.as_deref());
                all.push(number);
            }
        }
    }
    // Lawyers put the volume before the journal, and the first page after it.
    if let Some(venue) = venue
        && let Some(at) = all
            .iter()
            .position(|own| own.span.end == venue.start && tokens.is(own.span.start, "9"))
    {
        for (own, field) in all[at..].iter_mut().zip([Volume, Pages]) {
            (own.field, own.is_doubtful) = (Some(field), false);
        }
    }
    let mut found = Vec::new();
    let mut take = |field: Field, is_it: &dyn Fn(&Number) -> bool| {
        if found.iter().all(|own: &(Field, Span)| own.0 != field)
            && let Some(at) = all.iter().position(is_it)
        {
            found.push((field, all.remove(at).span));
        }
    };
    let first = |own: &Number| digits(&tokens.written(own.span.clone()).replace(' ', "")).next();
    let has = |own: &Number, recorded: &str| {
        first(own).is_some() && first(own) == digits(recorded).next()
    };
    let may_be = |own: &Number, field| own.field.is_none_or(|own| own == field);
    take(Volume, &|own| own.field == Some(Volume));
    take(Volume, &|own| {
        own.field != Some(Pages) && has(own, &record.volume) && own.field.is_none()
    });
    take(Pages, &|own| may_be(own, Pages) && has(own, &record.pages));
    take(Pages, &|own| own.field == Some(Pages) && !own.is_doubtful);
    // A magazine's number is often recorded as its volume.
    take(Volume, &|own| {
        !has(own, &record.issue)
            && own.field == Some(Issue)
            && has(own, &record.volume)
            && !tokens.follows(own.span.start, "(")
    });
    take(Issue, &|own| own.field == Some(Issue));
    take(Issue, &|own| own.field.is_none() && has(own, &record.issue));
    // A number after the pages points into them.
    let pages = tokens.all().find(|&at| {
        tokens.is(at, "9")
            && tokens.is(at + 1, "-")
            && tokens.is(at + 2, "9")
            && venue.is_some_and(|own| own.end <= at)
    });
    take(Volume, &|own| {
        own.field.is_none() && !own.is_doubtful && pages.is_none_or(|at| own.span.start < at)
    });
    take(Pages, &|own| {
        own.field.is_none() && !own.is_doubtful && first(own) > Some(MOST_ISSUES)
    });
    found
}

/// Each run of digits.
pub(crate) fn digits(text: &str) -> impl Iterator<Item = u64> {
    let runs = text.split(|c: char| !c.is_ascii_digit());
    runs.filter_map(|run| run.parse().ok())
}

/// The first and the last, which may be shortened as in `101–19`.
pub(crate) fn page_range(pages: &str) -> Option<(u64, Option<u64>)> {
    let mut all = digits(pages);
    let first = all.next()?;
    let last = all.next().map(|last| {
        let scale = 10_u64.saturating_pow(last.checked_ilog10().unwrap_or(0) + 1);
        let whole = (first - first % scale).saturating_add(last);
        match () {
            () if last >= first => last,
            () if whole >= first => whole,
            () => whole.saturating_add(scale),
        }
    });
    Some((first, last))
}

fn number(tokens: &Tokens<'_>, at: usize, last: Option<&Number>) -> Number {
    let before = (0..at).rev().take(3).find(|&own| !tokens.is(own, ".*:"));
    let label = before
        .map_or("", |own| tokens.word(own))
        .trim_end_matches('o');
    let label = if label == "n" {
        "n"
    } else {
        before.map_or("", |own| tokens.word(own))
    };
    let is_initial = before.is_some_and(|own| tokens.is(own, "Ii") && label != "p");
    let labelled = LABELS.iter().find(|own| among(own.1, label) && !is_initial);
    let is_next = |gap: usize| last.is_some_and(|own| at - own.span.end <= gap);
    let is_bracketed = tokens.follows(at, "(") && is_next(2) && !tokens.is(at, "Y");
    let is_after_colon = tokens.follows(at, ":") && is_next(5);
    let word = tokens.word(at);
    let is_ordinal = ["st", "nd", "rd", "th"]
        .iter()
        .any(|own| word.ends_with(own));
    let is_day = word.len() <= 2
        && [label, tokens.word(at + 1)]
            .iter()
            .any(|own| among(MONTHS, own));
    let shown = is_bracketed
        .then_some(Issue)
        .or(is_after_colon.then_some(Pages));
    Number {
        span: at..at + 1,
        field: labelled.map(|own| own.0).or(shown),
        is_doubtful: is_ordinal
            || is_day
            || among(OTHERS, label)
            || tokens.is(at, "Y")
            || tokens.is(at + 1, "NCw")
                && !among(LABELS[1].1, tokens.word(at + 1))
                && !among(LABELS[2].1, tokens.word(at + 1))
                && !tokens.follows(at, ")")
            || crate::words::year_of(word).is_some()
                && labelled.is_none()
                && !tokens.is(at + 1, "-"),
    }
}
