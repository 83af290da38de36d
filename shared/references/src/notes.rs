//! Cuts a note into the works that it cites, its short forms and its remarks.

use std::ops::Range;

use crate::head::{Head, SURE};
use crate::list::{cuts, entries::parts};
use crate::pattern;
use crate::pattern::Pattern;
use crate::tokens::{Span, Tokens};
use crate::wording;
use crate::words::among;

/// They bring in a work.
const SIGNALS: &str =
    "see cf compare accord contra citing quoting quoted cited vgl voir siehe source sources";
/// They may stand around a signal.
const FILLERS: &str =
    "also generally especially further but and e g eg in for example instance auch aussi";
const BACK_REFERENCES: &str = "ibid ibidem id idem ebd ebenda";
const EARLIER: &str = "supra op loc cit above";
/// Over the tokens' shapes: `Tides (Leeds: Mill, 2020)`, or `“Tides,” Lakes 12 (2020)`.
static IMPRINT: Pattern = pattern!(r"[NC]\([NCI,.]+:[NCI&lp,.]+,Y\)|Q,?[NCl&]+,?9[,w.9]*\(Y\)");
const LONGEST_SHORT_FORM: usize = 12;

pub(crate) struct Piece {
    /// With any signal before it.
    pub whole: Range<usize>,
    pub bytes: Range<usize>,
    pub says: Says,
}

pub(crate) enum Says {
    /// `Ibid.`
    Same,
    /// A work that was cited before, by some of its words and perhaps by that note's number.
    Earlier {
        words: Vec<String>,
        note: Option<String>,
        year: Option<String>,
        /// Whether nothing but a citation is written so.
        is_sure: bool,
    },
    /// With whether its names and numbers are set as no prose sets them.
    Work {
        is_sure: bool,
    },
    /// A sentence that names a work, with its imprint or its volume.
    InProse,
    Remark,
}

/// Every word of `text` is in one of them.
pub(crate) fn pieces(text: &str) -> Vec<Piece> {
    let tokens = Tokens::new(text);
    let clauses = parts(tokens.all(), clause_starts(&tokens));
    let clauses = clauses.flat_map(|own| parts(own.clone(), after_imprints(&tokens, own)));
    let spans = clauses.flat_map(|clause| {
        let work = after_signal(&tokens, clause.clone());
        let lead = embedded(&tokens, work..clause.end);
        let later = cuts::within(&tokens, lead.unwrap_or(work)..clause.end, &|_| 0);
        let works = parts(clause, lead.into_iter().chain(later).collect());
        works.flat_map(|own| parts(own.clone(), Vec::from_iter(remark_after(&tokens, own))))
    });
    let piece = |span: Span| {
        let start = after_signal(&tokens, span.clone());
        let end = span.end - usize::from(tokens.follows(span.end, ";") && span.end > start);
        Piece {
            whole: tokens.bytes(span),
            bytes: tokens.bytes(start..end),
            says: says(&tokens, start..end),
        }
    };
    spans.filter(|span| !span.is_empty()).map(piece).collect()
}

/// After a semicolon that ends a citation, and at each signal or `Id.` that opens one.
fn clause_starts(tokens: &Tokens<'_>) -> Vec<usize> {
    let (mut starts, mut is_placed, mut quoted, mut signal_end) = (Vec::new(), false, 0, 0);
    let mut depth = 0_usize;
    for at in tokens.all() {
        depth = (depth + usize::from(tokens.follows(at, "(")))
            .saturating_sub(usize::from(tokens.follows(at, ")")));
        let is_signal = among(SIGNALS, tokens.word(at)) && at >= signal_end && at >= quoted && {
            signal_end = after_signal(tokens, at..tokens.end());
            let is_clause = tokens.follows(at, ".;,(:");
            tokens.is(signal_end, "NCIipq9U") && (is_clause || tokens.is(at, "w"))
                || is_back(tokens, signal_end)
        };
        let is_next = depth == 0
            && tokens.follows(at, ";")
            && is_placed
            && (!tokens.is(at, "9Y") || tokens.is(at + 1, "NCI"))
            || tokens.follows(at, ".")
                && tokens.is(at, "N")
                && is_back(tokens, at)
                && at > signal_end;
        if at > 0 && (is_signal || is_next) {
            let is_led = is_signal && among("but and", tokens.word(at - 1));
            starts.push(at - usize::from(is_led));
            is_placed = false;
        }
        is_placed |= tokens.is(at, "9YU") || is_back(tokens, at) || among(EARLIER, tokens.word(at));
        if tokens.is(at, "q") {
            quoted = tokens
                .find(at..tokens.end().min(at + 60), "Q")
                .unwrap_or(at);
        }
    }
    starts.dedup();
    starts
}

/// Where a sentence goes on from one citation to the next, as in `(Seuil, 1990) and Ruth Adler`.
fn after_imprints(tokens: &Tokens<'_>, span: Span) -> Vec<usize> {
    let dates = Vec::from_iter(span.filter(|&at| tokens.is(at, "Y") && tokens.is(at + 1, ")")));
    let next = |pair: &[usize]| {
        let is_pin = |at: &usize| tokens.is(*at, ",.:9-)") || among("p pp at", tokens.word(*at));
        let next = (pair[0] + 1..pair[1]).find(|at| !is_pin(at))?;
        (tokens.is(next, "&wl") && tokens.count(next..pair[1], "N") > 2).then_some(next)
    };
    dates.windows(2).filter_map(next).collect()
}

fn is_back(tokens: &Tokens<'_>, at: usize) -> bool {
    among(BACK_REFERENCES, tokens.word(at)) && !tokens.is(at, "C") && tokens.is(at + 1, ".,;9 ")
}

fn after_signal(tokens: &Tokens<'_>, span: Span) -> usize {
    let is_filler =
        |at: usize| among(FILLERS, tokens.word(at)) && !tokens.is(at, "Ii") || tokens.is(at, ",.:");
    let first = span.start + usize::from(among("but and", tokens.word(span.start)));
    let is_example = tokens.word(first) == "e" && tokens.words(first..span.end).nth(1) == Some("g");
    if !among(SIGNALS, tokens.word(first)) && !is_example {
        return span.start;
    }
    let is_signal =
        |at: usize| is_filler(at) || among(SIGNALS, tokens.word(at)) && tokens.is(at, "w");
    (first + 1..span.end)
        .find(|&at| !is_signal(at))
        .unwrap_or(span.end)
}

/// Where a citation begins after a remark, or after a short form.
fn embedded(tokens: &Tokens<'_>, span: Span) -> Option<usize> {
    let opens = |at: usize| {
        let Some(head) = Head::at(tokens, at) else {
            return false;
        };
        let is_set = tokens.is(head.end, ",.:")
            || tokens.follows(head.end, "IE")
            || tokens.is(head.end, "(");
        let title = (head.after()..span.end).find(|&own| !tokens.is(own, ",.:"));
        let is_titled = title.is_some_and(|own| tokens.is(own, "NCIiq"));
        let is_dated = tokens.find(head.end..span.end, "Y").is_some();
        is_set
            && is_titled
            && is_dated
            && (head.strength >= SURE
                || head.strength > 0
                    && tokens.is(head.end, ",")
                    && tokens.shapes[head.end..span.end].contains("Y)"))
    };
    let is_short = tokens
        .words(span.clone())
        .take(LONGEST_SHORT_FORM / 2)
        .any(|word| among(EARLIER, word) || among(BACK_REFERENCES, word));
    if Head::at(tokens, span.start).is_some_and(|head| head.strength > 0) && !is_short {
        return None;
    }
    let is_edited =
        |at: usize| tokens.follows(at, "n") && tokens.find(span.start..at, "Qe").is_some();
    (span.start + 1..span.end).find(|&at| {
        tokens.follows(at, "&") && at == span.start + 1 && opens(at)
            || tokens.follows(at, ".:,wnl(9")
                && !tokens.follows(at - 1, ".")
                && !is_edited(at)
                && (tokens.count(span.start..at, "w9") > 0 || at == span.start + 1)
                && opens(at)
    })
}

/// Where prose goes on after a whole citation.
fn remark_after(tokens: &Tokens<'_>, span: Span) -> Option<usize> {
    let date = tokens.find(span.clone(), "Y")?;
    let is_stop = |&at: &usize| {
        tokens.follows(at, ".")
            && tokens.follows(at - 1, "9)")
            && at > date + 3
            && tokens.is(at, "Nni")
    };
    let at = (date..span.end).find(is_stop)?;
    let is_cited = Head::at(tokens, after_signal(tokens, span.clone())).is_some();
    (is_cited && wording::read(tokens.written(at..span.end), false).is_prose).then_some(at)
}

fn says(tokens: &Tokens<'_>, span: Span) -> Says {
    let text = tokens.written(span.clone());
    let head = Head::at(tokens, span.start).filter(|head| head.end <= span.end);
    let date = tokens.find(span.clone(), "Y");
    if is_back(tokens, span.start) && date.is_none() {
        return Says::Same;
    }
    let is_number = |at: usize| among("note n nn fn anm", tokens.word(at));
    let number = (span.clone()).find(|&at| {
        tokens.is(at, "9")
            && (is_number(at.wrapping_sub(1)) || tokens.follows(at, ".") && is_number(at - 2))
    });
    let points_back = tokens
        .words(span.clone())
        .any(|word| among("supra cit", word))
        || number
            .is_some_and(|at| tokens.follows(at - 1, "(") || among(EARLIER, tokens.word(at + 1)));
    let is_name = |at: &usize| tokens.is(*at, "NC") && !among(EARLIER, tokens.word(*at));
    let lead_end = span
        .clone()
        .find(|&at| tokens.is(at, "9Y") || among(EARLIER, tokens.word(at)))
        .unwrap_or(span.end);
    let earlier = |is_sure| Says::Earlier {
        words: (span.start..lead_end)
            .filter(is_name)
            .map(|at| tokens.word(at).to_owned())
            .collect(),
        note: number.map(|at| tokens.word(at).to_owned()),
        year: date.map(|at| tokens.word(at).to_owned()),
        is_sure,
    };
    if points_back && date.is_none_or(|at| at > lead_end + LONGEST_SHORT_FORM) {
        return earlier(tokens.count(span.start..lead_end, "w") < 3);
    }
    let is_short =
        tokens.words(span.clone()).count() <= LONGEST_SHORT_FORM && tokens.is(span.start, "NCIip");
    let is_titled =
        |at: usize| tokens.count(at..span.end, "Nq") > 0 || tokens.count(span.start..at, "Nwq") > 3;
    let is_prose = wording::read(text, false).is_prose;
    let shapes = &tokens.shapes[span.clone()];
    let is_numbered = ["9(Y)", "Y)9", "Y),9", "Y):9", "9(9)", "9:9", ";9"]
        .iter()
        .any(|own| shapes.contains(own));
    let has_imprint = ["N,Y)", "NY)", "CY)", "C,Y)"]
        .iter()
        .any(|own| shapes.contains(own))
        && head
            .as_ref()
            .is_some_and(|own| tokens.is(own.end, ",") && tokens.is(own.end + 1, "NCIiqe"));
    let is_set = head
        .as_ref()
        .is_some_and(|own| !tokens.is(own.after(), "wln") && !tokens.is(own.end + 1, "wln"));
    let is_named = head.is_some_and(|own| own.strength > 0);
    let work = Says::Work {
        is_sure: is_named
            && is_set
            && date.is_some()
            && (is_numbered || has_imprint || shapes.contains(",q") && shapes.contains('9')),
    };
    let is_published = IMPRINT.first(shapes).is_some();
    match date {
        Some(_) if is_published && !(is_named && is_set) => Says::InProse,
        Some(at)
            if is_short
                && !is_titled(at)
                && !is_prose
                && tokens.count(span.start..at, "N9") <= 3
                && tokens.count(span.start..at, "9n") == 0
                && tokens.count(span.clone(), "9") <= 2 =>
        {
            earlier(true)
        }
        Some(_)
            if !is_prose
                && (is_named
                    || tokens.count(span.clone(), ",.(") > 1
                        && tokens.count(span.clone(), "NC") > 2) =>
        {
            work
        }
        Some(_) if is_named && is_set && shapes.trim_end_matches('.').ends_with("(Y)") => work,
        Some(_) if is_numbered && tokens.count(span.clone(), "NC") > 3 || has_imprint => work,
        None if is_named && (shapes.contains('q') || is_numbered) && !is_short => work,
        None if is_short && !is_prose => {
            earlier(shapes.contains(",N") && shapes.contains('9') || shapes.contains(",q"))
        }
        _ => Says::Remark,
    }
}
