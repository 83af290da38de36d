//! The words of a stretch, each sorted by what it could be in a reference.

use crate::words::{MONTHS, PARTICLES, among, year_of};

/// They join the words of a name.
const LINKS: &str = "a an and the of for on in at to by from with et und der die das des du d l e i \
    für fur zur und y en sur pour dans";
/// A number after one of these places a work.
const COUNTERS: &str = "vol vols volume no nos n° nº nr number issue p pp page pages pg ch chap chapter \
    sec section para art article suppl supplement pt part ed edn edition note n nn bd tome isbn issn";
const TERMS: &str = "al eds editor editors edited trans translated hrsg dir coord rev revised reprint \
    reprinted repr ser series retrieved accessed viewed visited cited available online internet url \
    doi pmid pmcid arxiv eprint e-print e-prints preprint epub ahead print press published publication \
    original originally work submitted accepted appear forthcoming preparation unpublished manuscript \
    thesis dissertation diss doctoral master's master’s technical tech report rep working paper \
    presented poster abstract abstracts proceedings proc conference journal university publishers \
    publishing books erratum discussion n.d s.l s.n v vs ff op cit loc supra others references therein \
    pubmed medline crossref scholar collaboration last updated version software dataset data set video janvier février mars avril mai juin juillet \
    août septembre octobre novembre décembre";
/// They bring in another work, and so are not the source of the words before them.
pub(super) const LEADS: &str = "see also cf e.g compare source sources";
pub(super) const BACK_REFERENCES: &str = "ibid ibidem id idem ebd";
/// These state something in capitals too.
const COPULAS: &str = "is are was were has have had";

const VERBS: &str = "be been will would can cannot could may might must shall should does did do \
    cost costs shows says said found finds argues claims states gives gave rose fell grew took takes \
    made makes became built won lost paid sold held ran runs stands stood lies spans contains \
    ist sind war wurde hat est sont es son fue";
const PRONOUNS: &str = "it he she they we this these those there which who that";
/// After one of these, a word in `-ed` is a verb.
const OBJECTS: &str = "a an the in at on by to after that";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sort {
    Name,
    Link,
    Term,
    Number,
    /// A link, an identifier or a file's name.
    Address,
    Sign,
    Free,
}

pub(super) struct Word<'a> {
    pub start: usize,
    pub text: &'a str,
    /// In lower case, without the punctuation around it.
    pub bare: String,
    pub sort: Sort,
    pub opens_line: bool,
    pub opens_block: bool,
    pub ends_clause: bool,
    /// Whether it is an address, or a number that is set as a year, a volume or a page is.
    pub is_fact: bool,
}

pub(super) type Words<'a> = [Word<'a>];

/// As `———.`, which stands for the authors of the entry before.
pub(super) fn is_ditto(word: &str) -> bool {
    let dashes = word.trim_end_matches(['.', ',']);
    !dashes.is_empty() && dashes.len() < word.len() && dashes.chars().all(|c| "-–—_".contains(c))
}

/// Such as `J.`, `J.-W.` or `Th.`
pub(super) fn is_initial(word: &str) -> bool {
    let word = word.trim_end_matches([',', ';', ':']);
    let mut parts = word.split(['.', '-', '‐']).filter(|part| !part.is_empty());
    let is_letter =
        |part: &str| part.chars().count() == 1 || matches!(part, "Th" | "Ch" | "Ph" | "St");
    word.starts_with(char::is_uppercase) && parts.all(is_letter)
}

/// Initials as Vancouver writes them, such as `JA`.
pub(super) fn is_capitals(word: &str) -> bool {
    let letters = word
        .trim_end_matches(['.', ',', ';', ':'])
        .replace(['-', '.'], "");
    (1..=5).contains(&letters.chars().count()) && letters.chars().all(char::is_uppercase)
}

pub(super) fn opens_quotation(word: &Word) -> bool {
    word.text.starts_with(['“', '"', '‘', '\'', '«', '`', '„'])
}

pub(super) fn closes_quotation(word: &str) -> bool {
    word.trim_end_matches([',', '.'])
        .ends_with(['”', '"', '’', '\'', '»'])
}

pub(super) fn is_abbreviated(word: &Word) -> bool {
    is_initial(word.text) || among("jr sr st cf e.g v", &word.bare)
}

pub(super) fn is_year(word: &Word) -> bool {
    word.sort == Sort::Number && year_of(word.text).is_some()
}

/// As `12(3)`, `2020;12:45` and `45–67`.
pub(super) fn is_volume(word: &Word) -> bool {
    word.sort == Sort::Number && word.bare.contains(['(', ':', ';', '-', '–'])
}

/// As `£9m`, `12%` and `40,000`.
pub(super) fn is_amount(word: &str) -> bool {
    let mut groups = word.trim_end_matches(['.', ',', ')']).split(',');
    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let is_grouped = groups
        .next()
        .is_some_and(|own| (1..=3).contains(&own.len()) && is_digits(own))
        && groups
            .next()
            .is_some_and(|own| own.len() == 3 && is_digits(own));
    is_grouped || word.contains(['$', '£', '€', '¥', '%']) && word.contains(char::is_numeric)
}

pub(super) fn has_capital(word: &str) -> bool {
    word.contains(char::is_uppercase)
}

pub(super) fn split(text: &str) -> Vec<Word<'_>> {
    let (mut all, mut end) = (Vec::<Word>::new(), 0);
    for own in text.split_whitespace() {
        let start = own.as_ptr().addr() - text.as_ptr().addr();
        let gap = &text[end..start];
        end = start + own.len();
        let bare = own
            .trim_matches(|c: char| !c.is_alphanumeric())
            .to_lowercase();
        let mut word = Word {
            start,
            text: own,
            sort: sort(own, &bare, all.last()),
            bare,
            opens_line: gap.contains('\n'),
            opens_block: gap.contains("\n\n"),
            ends_clause: false,
            is_fact: false,
        };
        word.is_fact = is_fact(&word, all.last());
        let is_unstopped = |last: &Word| last.is_fact && last.text.ends_with(char::is_numeric);
        if is_capital_verb(&word) && all.last().is_some_and(is_unstopped) {
            word.sort = Sort::Free;
        }
        // An initial ends a clause only as the `D` of `vitamin D.` does.
        let is_after_free = all.len() > 1 && all[all.len() - 2].sort == Sort::Free;
        if let Some(last) = all.last_mut() {
            last.ends_clause =
                ends_clause(last, &word) && (is_after_free || !is_initial(last.text));
        }
        all.push(word);
    }
    all
}

fn sort(text: &str, bare: &str, last: Option<&Word>) -> Sort {
    let is_file = bare.rsplit_once('.').is_some_and(|(name, ending)| {
        name.len() > 1
            && among(
                "md txt pdf docx html htm csv xlsx pptx com org net gov edu",
                ending,
            )
    });
    let is_identifier = bare.starts_with("10.") && bare.contains('/')
        || ["doi:", "arxiv:", "pmid:", "www."]
            .iter()
            .any(|own| bare.starts_with(own));
    // A script without spaces can put a whole sentence straight after a link.
    let is_unspaced = text.contains(|c: char| {
        c.is_alphabetic() && c >= '\u{e00}' && !c.is_lowercase() && !c.is_uppercase()
    });
    let is_rest_of = |last: &Word| match last.sort {
        Sort::Address => {
            last.text.ends_with(['/', '-', '.', '_', '=', ':']) && bare.contains(['/', '.', '_'])
        }
        _ => {
            last.text.len() > 2 && last.text.ends_with('-') && text.starts_with(char::is_lowercase)
        }
    };
    match last.filter(|last| is_rest_of(last)) {
        _ if is_unspaced => Sort::Free,
        Some(last) => last.sort,
        _ if is_ditto(text) => Sort::Name,
        _ if bare.is_empty() => Sort::Sign,
        _ if text.contains("://") || is_file || is_identifier => Sort::Address,
        _ if is_amount(text) || among(COPULAS, bare) => Sort::Free,
        _ if bare.starts_with(char::is_numeric) => Sort::Number,
        _ if is_initial(text) || is_capitals(text) && bare.len() == 2 => Sort::Name,
        _ if [TERMS, COUNTERS, LEADS, BACK_REFERENCES]
            .iter()
            .any(|own| among(own, bare)) =>
        {
            Sort::Term
        }
        _ if bare.contains(char::is_numeric) && !bare.contains('-') => Sort::Number,
        _ if has_capital(text) || bare.contains(char::is_numeric) => Sort::Name,
        _ if among(LINKS, bare) || among(PARTICLES, bare) => Sort::Link,
        _ => Sort::Free,
    }
}

fn is_fact(word: &Word, last: Option<&Word>) -> bool {
    let is_led = |last: &Word| {
        let is_ordinal = ["st", "nd", "rd", "th"]
            .iter()
            .any(|own| word.bare.ends_with(own));
        let is_after_mark = last
            .text
            .trim_end_matches(['”', '"', '’', '\''])
            .ends_with([',', ';', '.']);
        let is_in_run = last.sort == Sort::Number || last.sort == Sort::Name && is_volume(word);
        !is_ordinal && (is_after_mark || is_in_run)
            || among(COUNTERS, &last.bare)
            || among(MONTHS, &last.bare)
    };
    let is_set = word.text.starts_with('(') || is_volume(word) && word.bare.contains(['(', ':']);
    word.sort == Sort::Address || word.sort == Sort::Number && (is_set || last.is_some_and(is_led))
}

fn ends_clause(word: &Word, next: &Word) -> bool {
    let unclosed = word
        .text
        .trim_end_matches(['”', '"', '’', '\'', '»', ')', ']']);
    let is_short = word.bare.len() <= 4 || word.bare.contains('.');
    let goes_on =
        next.text.starts_with(char::is_lowercase) && is_short && word.sort != Sort::Number
            || among(COUNTERS, &word.bare) && next.sort == Sort::Number
            || among("vs v e.g i.e st dr pp", &word.bare);
    unclosed.ends_with(['.', '?', '!']) && !goes_on
        || closes_quotation(word.text) && word.text.contains(',')
        || next.opens_block
            && (word.is_fact || next.sort == Sort::Sign)
            && !word.text.ends_with(',')
        || word.is_fact && matches!(next.text, "—" | "–" | "-")
        || word.sort == Sort::Address && next.sort != Sort::Address
}

/// As in `Demolished.` or `Designed by Brunel.`
pub(super) fn is_participle(clause: &Words) -> bool {
    let is_surname = |next: &Word| next.sort == Sort::Name || among("and et", &next.bare);
    let is_ended = clause[0].ends_clause;
    let is_alone =
        is_ended || !clause[0].text.ends_with(',') && !clause.get(1).is_some_and(is_surname);
    is_alone && is_capital_verb(&clause[0])
}

fn is_capital_verb(word: &Word) -> bool {
    let is_verb = is_past(word) || among(VERBS, &word.bare) && !among(MONTHS, &word.bare);
    word.sort == Sort::Name && is_verb && !is_capitals(word.text)
}

/// Whether it has a verb, a pronoun or a quantity. Many a sentence has none that this knows.
pub(super) fn states(clause: &Words) -> bool {
    (0..clause.len()).any(|at| {
        let word = &clause[at];
        let is_counted = at > 0 && clause[at - 1].text.chars().all(|c| c.is_ascii_digit());
        let is_quantity = is_counted && !is_year(&clause[at - 1]) || is_amount(word.text);
        word.sort == Sort::Free
            && (is_verb(clause, at) || is_quantity || among(PRONOUNS, &word.bare))
    })
}

pub(super) fn is_verb(clause: &Words, at: usize) -> bool {
    let word = &clause[at];
    let has_object = |next: &Word| next.sort == Sort::Number || among(OBJECTS, &next.bare);
    among(COPULAS, &word.bare)
        || among(VERBS, &word.bare)
        || is_past(word) && word.bare != "based" && clause.get(at + 1).is_none_or(has_object)
}

fn is_past(word: &Word) -> bool {
    word.bare.len() > 3 && word.bare.ends_with("ed") && !word.bare.contains('-')
}
