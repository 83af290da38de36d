//! Finds a second work in the words that a record leaves unexplained.

use crate::head::{Head, SURE};
use crate::record::Record;
use crate::tokens::{Span, Tokens, words};
use crate::words::{MONTHS, among};

/// They say where or how a work appeared, and name none.
const APPARATUS: &str = "vol volume no number issue p pp page pages chapter edition edn press \
    university publishers publishing published publication originally original work first reprint \
    reprinted repr revised translated trans series available retrieved accessed online url doi isbn \
    issn pmid pubmed crossref medline scholar google epub ahead print erratum arxiv preprint eprint \
    proceedings proc conference international association society ieee acm usa paper presented";
/// With a date of its own.
const FEWEST_WORDS: usize = 3;
/// With the record's own year, which a meeting's place and a publisher often repeat.
const FEWEST_WITH_SAME_YEAR: usize = 8;
const FEWEST_UNDATED: usize = 11;

/// Where another work begins, after the title that ends at `from`, or else the entry's end.
pub(super) fn start(
    tokens: &Tokens<'_>,
    from: usize,
    venue: Option<Span>,
    is_dated: bool,
    record: &Record,
) -> usize {
    let first_date = tokens.find(from..tokens.end(), "Y").filter(|_| !is_dated);
    let first_number = tokens
        .find(from..tokens.end(), "9YU")
        .unwrap_or(tokens.end());
    // The entry's own source comes first, whether or not it is the record's.
    let venue = venue.filter(|own| {
        own.start <= first_date.unwrap_or(usize::MAX).saturating_add(2) || record.venue.len() > 40
    });
    let placed = venue
        .map(|own| own.end)
        .unwrap_or(if record.venue.is_empty() {
            from
        } else {
            first_number
        });
    let opens = |at: &usize| {
        (tokens.is(*at, "NCIipDq") || tokens.is(*at, "w") && tokens.follows(*at, ".9)U"))
            && !tokens.gap(*at).is_empty()
            && tokens.follows(*at, ".;9Y)UNCw,")
    };
    let places = Vec::from_iter((placed..tokens.end()).filter(opens));
    let strength = |at: usize| Head::at(tokens, at).map_or(0, |head| head.strength);
    let is_other = |&at: &usize| {
        // A date further on may be the entry's own, after its publisher.
        let is_whole = first_date.is_none_or(|date| date < at) || strength(at) > SURE;
        is_whole && !is_led(tokens, at) && is_work(tokens, at..tokens.end(), Some(record))
    };
    let named = places
        .iter()
        .filter(|&&at| strength(at) > 0 && !tokens.follows(at, "NCw,"));
    let run_on = places
        .iter()
        .rev()
        .filter(|&&at| strength(at) >= SURE && tokens.follows(at, "NCw"));
    let first = named
        .chain(run_on)
        .chain(places.iter().filter(|&&at| !is_apparatus(tokens, at)))
        .copied()
        .find(is_other);
    first.unwrap_or(tokens.end())
}

/// The byte at which a second work begins, where there is no record to explain the first.
pub(crate) fn after_first(tokens: &Tokens<'_>) -> Option<usize> {
    let placed = tokens
        .find(tokens.all(), "9U")?
        .max(tokens.find(tokens.all(), "YU")?);
    let is_other = |&at: &usize| {
        let is_closed =
            tokens.follows(at, "U9);") || tokens.follows(at, ".") && tokens.follows(at - 1, "U9Y)");
        is_closed
            && tokens.is(at, "NCIipq")
            && !is_apparatus(tokens, at)
            && is_work(tokens, at..tokens.end(), None)
            && tokens.find(at..tokens.end(), "Y").is_some()
    };
    let at = (placed + 1..tokens.end()).find(is_other)?;
    Some(tokens.bytes(at..at).start)
}

/// Whether there is enough in `span` to describe a work, beside what `record` explains.
pub(crate) fn is_work(tokens: &Tokens<'_>, span: Span, record: Option<&Record>) -> bool {
    let known = record.map(|own| words(&format!("{} {}", own.publisher, own.venues().join(" "))));
    let is_telling = |at: &usize| {
        let is_known = known
            .as_ref()
            .is_some_and(|own| own.iter().any(|word| word == tokens.word(*at)));
        tokens.is(*at, "NCw") && !is_apparatus(tokens, *at) && !is_known
    };
    let telling = Vec::from_iter(span.clone().filter(is_telling));
    let mut dates = span.clone().filter(|&at| tokens.is(at, "Y")).peekable();
    let is_dated = dates.peek().is_some();
    let is_own = |at: usize| {
        let year = tokens.year(at).zip(record);
        year.is_some_and(|(year, record)| record.years().any(|own| own.abs_diff(year) <= 1))
    };
    let is_named = Head::at(tokens, span.start).is_some_and(|head| {
        // As in `Austin, TX`.
        let is_place = tokens.shapes[span.start..head.end].trim_start_matches('N') == ",C";
        head.strength >= SURE - 1 && !is_place
    });
    let is_titled = telling.iter().filter(|&&at| tokens.is(at, "w")).count() > 1
        || tokens.find(span.clone(), "q").is_some();
    let is_placed = is_named && tokens.count(span.clone(), "9") > 1;
    let fewest = match () {
        () if is_dated && is_placed => 2,
        () if is_dated && (is_named || is_titled || !dates.all(is_own)) => FEWEST_WORDS,
        () if is_dated => FEWEST_WITH_SAME_YEAR,
        () if is_named && (is_titled || is_placed) && tokens.find(span, "e").is_none() => {
            FEWEST_WORDS
        }
        () => FEWEST_UNDATED,
    };
    telling.len() >= fewest
}

fn is_apparatus(tokens: &Tokens<'_>, at: usize) -> bool {
    among(APPARATUS, tokens.word(at)) || among(MONTHS, tokens.word(at))
}

/// Whether it names an editor or a translator.
fn is_led(tokens: &Tokens<'_>, at: usize) -> bool {
    let before = (0..at).rev().find(|&own| !tokens.is(own, ".:,"));
    before.is_some_and(|own| tokens.is(own, "ne") || among("trans translated", tokens.word(own)))
}
