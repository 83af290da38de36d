//! Holds words that a claim puts in somebody's mouth to what the source has.

use std::collections::HashSet;

use tribunal_text::words::{self, denies, spaced};

use super::cuts::with_lost_denial;

const MARKS: [(char, &str); 10] = [
    ('"', "\"”“"),
    ('“', "”\"“"),
    ('„', "“”\""),
    ('«', "»"),
    ('»', "«"),
    ('「', "」"),
    ('『', "』"),
    ('‘', "’'"),
    ('\'', "'’"),
    ('‚', "‘’"),
];
/// The stems of words that report speech or writing.
const REPORTING: [&str; 58] = [
    "said",
    "say",
    "told",
    "tell",
    "call",
    "describ",
    "wrote",
    "write",
    "written",
    "state",
    "statement",
    "declar",
    "accord",
    "quot",
    "ad",
    "insist",
    "claim",
    "admit",
    "remark",
    "comment",
    "note",
    "warn",
    "announc",
    "tweet",
    "argu",
    "explain",
    "prais",
    "dub",
    "label",
    "repli",
    "ask",
    "recal",
    "conclud",
    "testifi",
    "promis",
    "vow",
    "brand",
    "hail",
    "dismiss",
    "word",
    "put",
    "report",
    "shout",
    "read",
    "sagt",
    "schrieb",
    "nannt",
    "laut",
    "dit",
    "selon",
    "ecrit",
    "dijo",
    "segun",
    "diss",
    "detto",
    "zei",
    "сказа",
    "заяв",
];
const PASSIVE: [&str; 6] = ["is", "are", "was", "were", "been", "being"];
/// A source's words are offered as the real ones when they hold this share of those quoted.
const RECOGNISABLE: f64 = 0.5;

#[derive(Debug, PartialEq)]
pub(crate) struct Misquote<'a> {
    /// As the claim has them, without their marks.
    pub words: &'a str,
    /// The real wording, with the position of the sentence that holds it.
    pub real: Option<(usize, &'a str)>,
}

/// `nearby` is the text just around the cited sentences, since a quotation can run over several.
/// `shown` is all else that the judge read: a judge cites few sentences, and may skip the one
/// that holds a quotation.
pub(crate) fn misquotes<'a>(
    claim: &'a str,
    cited: &[&'a str],
    nearby: impl Fn() -> Vec<String>,
    shown: impl Fn() -> Vec<String>,
) -> Vec<Misquote<'a>> {
    let mut quotations = attributed(claim);
    // Words from a source in another language have been translated, and cannot be compared.
    if quotations.is_empty() || !is_same_language(claim, &cited.join(" ")) {
        return Vec::new();
    }
    let cut = |words: &'a str| {
        let pieces = pieces(words);
        let rest = pieces
            .iter()
            .fold(claim.to_owned(), |rest, own| rest.replacen(own, "", 1));
        let real = cited.iter().enumerate().find_map(|(at, sentence)| {
            Some((at, with_lost_denial(&pieces, sentence, denies(&rest))?))
        })?;
        Some(Misquote {
            words,
            real: Some(real),
        })
    };
    let (mut found, nearby) = (
        Vec::from_iter(quotations.iter().copied().filter_map(cut)),
        nearby(),
    );
    quotations.retain(|words| {
        found.iter().all(|own| own.words != *words)
            && !nearby.iter().any(|text| has_wording(text, words))
    });
    let check = |words: &'a str| {
        let real = real_wording(words, cited);
        let is_elsewhere = || shown().iter().any(|text| has_wording(text, words));
        let is_rival = real.is_some_and(|(_, real)| overlap(words, real) >= RECOGNISABLE);
        (is_rival || !is_elsewhere()).then_some(Misquote { words, real })
    };
    found.extend(quotations.into_iter().filter_map(check));
    found
}

/// The quoted stretches of a text that reports speech. Titles and names are not among them.
pub(super) fn attributed(text: &str) -> Vec<&str> {
    let mut quotations = quoted(text);
    let outside = quotations
        .iter()
        .fold(text.to_owned(), |rest, q| rest.replacen(q, "", 1));
    let is_reported = reports_speech(&outside)
        || [": \"", ": “", ": «", "：“", "说", "と"]
            .iter()
            .any(|mark| outside.contains(mark));
    quotations.retain(|words| is_reported && !is_title(words));
    quotations
}

fn reports_speech(text: &str) -> bool {
    let all: Vec<&str> = words::spans(text).map(|at| &text[at]).collect();
    let names_speaker = all.contains(&"by");
    all.iter().enumerate().any(|(at, word)| {
        // "The United States" states nothing.
        let is_name =
            at > 0 && word.starts_with(char::is_uppercase) && word.contains(char::is_lowercase);
        // What "has been called" something was called so by nobody in particular.
        let is_passive = word.ends_with("ed")
            && all[at.saturating_sub(2)..at]
                .iter()
                .any(|before| PASSIVE.contains(before));
        !is_name
            && (names_speaker || !is_passive)
            && words::term(word).is_some_and(|term| REPORTING.contains(&&*term))
    })
}

/// Whether `text` has these words, whatever their typography. What the writer marked as left out
/// or put in, with an ellipsis or square brackets, matches anything.
pub(super) fn has_wording(text: &str, words: &str) -> bool {
    let pieces = Vec::from_iter(pieces(words).into_iter().map(letters));
    let holds = |text: &str| {
        let text = letters(text);
        let mut in_order = pieces.iter();
        let rest = in_order.try_fold(&*text, |rest, piece| {
            // The space that ends one piece may begin the next.
            Some(&rest[rest.find(piece)? + piece.trim_end().len()..])
        });
        rest.is_some()
    };
    // "We are," she said, "horrified" is one quotation.
    holds(text) || holds(&quoted(text).join(" "))
}

/// What stands between the ellipses and the square brackets.
fn pieces(words: &str) -> Vec<&str> {
    let unbracketed = words.split('[').map(|part| match part.split_once(']') {
        // "[T]he" changes a letter's case, and "walk[ed]" an ending: the whole word is free.
        Some((_, after)) => after.trim_start_matches(char::is_alphanumeric),
        None => part,
    });
    let parts: Vec<&str> = unbracketed.collect();
    let parts = parts
        .iter()
        .enumerate()
        .map(|(position, part)| match position + 1 < parts.len() {
            true => part.trim_end_matches(char::is_alphanumeric),
            false => part,
        });
    parts
        .flat_map(|p| p.split('…'))
        .flat_map(|p| p.split("..."))
        .flat_map(|p| p.split(". . ."))
        .collect()
}

/// Apostrophes are typography too.
fn letters(text: &str) -> String {
    let plain = spaced(
        &text
            .replace(['\'', '’', '‘', '`'], "")
            .replace('&', " and "),
    );
    if plain.trim().is_empty() {
        String::new()
    } else {
        plain
    }
}

fn quoted(text: &str) -> Vec<&str> {
    let mut found = Vec::new();
    // Once a kind of mark has no end, no later one of its kind has one.
    let (mut from, mut unclosed) = (0, Vec::new());
    for (at, mark) in text.char_indices() {
        let Some((_, closers)) = MARKS.iter().find(|(opener, _)| *opener == mark) else {
            continue;
        };
        let is_in_word = text[..at].ends_with(|c: char| c.is_ascii_alphanumeric());
        if at < from || is_in_word || unclosed.contains(&mark) {
            continue;
        }
        let rest = &text[at + mark.len_utf8()..];
        let mut ends = rest.match_indices(|c| closers.contains(c));
        let is_end = |(end, closer): &(usize, &str)| {
            !rest[end + closer.len()..].starts_with(|c: char| c.is_ascii_alphanumeric())
        };
        let Some((end, closer)) = ends.find(is_end) else {
            unclosed.push(mark);
            continue;
        };
        from = text.len() - rest.len() + end + closer.len();
        let words = rest[..end].trim().trim_end_matches([',', '.', ';']);
        found.extend(Some(words).filter(|words| words.contains(char::is_alphanumeric)));
    }
    found
}

fn is_title(text: &str) -> bool {
    let all = words::spans(text).map(|at| &text[at]);
    let mut content = all.filter(|word| words::term(word).is_some());
    let is_case_name = [" v. ", " v ", " vs. "]
        .iter()
        .any(|mark| text.contains(mark));
    text.starts_with(|c: char| c.is_uppercase() || c.is_numeric())
        && (is_case_name || content.all(|word| !word.starts_with(char::is_lowercase)))
}

fn is_same_language(claim: &str, source: &str) -> bool {
    let (Some(own), Some(other)) = (whatlang::detect(claim), whatlang::detect(source)) else {
        return true;
    };
    own.script() == other.script()
        && (own.lang() == other.lang()
            || !other.is_reliable()
            || overlap(claim, source) >= 1.0 / 3.0)
}

/// The closest quotation among the cited sentences, or else the closest run of their words.
fn real_wording<'a>(words: &str, cited: &[&'a str]) -> Option<(usize, &'a str)> {
    let of_each = |parts: &dyn Fn(&'a str) -> Vec<&'a str>| -> Vec<(usize, &'a str)> {
        let numbered = cited.iter().enumerate();
        numbered
            .flat_map(|(n, text)| parts(text).into_iter().map(move |p| (n, p)))
            .collect()
    };
    let closest = |candidates: &[(usize, &'a str)]| {
        let scored = candidates
            .iter()
            .map(|&found| (overlap(words, found.1), found));
        scored.rev().max_by(|a, b| a.0.total_cmp(&b.0))
    };
    let length = words::spans(words).count();
    let runs = of_each(&|text| {
        let spans: Vec<_> = words::spans(text).collect();
        let windows = spans.windows(length.min(spans.len()).max(1));
        windows
            .map(|run| &text[run[0].start..run[run.len() - 1].end])
            .collect()
    });
    let quotations = of_each(&|text| quoted(text).into_iter().filter(|q| !is_title(q)).collect());
    match (closest(&quotations), closest(&runs)) {
        (Some((share, found)), _) if share >= RECOGNISABLE => Some(found),
        (_, Some((share, found))) if share > RECOGNISABLE => Some(found),
        (Some((share, found)), _) if share > 0.0 || quotations.len() == 1 => Some(found),
        _ => None,
    }
}

/// The share of the words of `one` that `other` has.
fn overlap(one: &str, other: &str) -> f64 {
    let (one, other) = (spaced(one), spaced(other));
    let other: HashSet<&str> = other.split_whitespace().collect();
    let shared = one.split_whitespace().filter(|word| other.contains(word));
    shared.count() as f64 / one.split_whitespace().count().max(1) as f64
}
