//! Tells the words of a reference from the remarks and the prose that stand among them.
//!
//! An entry is names, one title, and where the work appeared, in that order. Free words are allowed
//! only in the title, and only when a source follows it. Whatever does not fit is left over, so a
//! wrong guess costs a check and hides nothing.

use std::ops::Range;

use crate::names::{PARTICLES, is_capitals, is_initial};
use crate::words::{among, year_of};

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
const MONTHS: &str = "jan feb mar apr may jun jul aug sep sept oct nov dec january february march \
    april june july august september october november december";
/// They bring in another work, and so are not the source of the words before them.
const LEADS: &str = "see also cf e.g compare source sources";
const BACK_REFERENCES: &str = "ibid ibidem id idem ebd";
/// These state something in capitals too.
const COPULAS: &str = "is are was were has have had";
const VERBS: &str = "be been will would can cannot could may might must shall should does did do \
    cost costs shows says said found finds argues claims states gives gave rose fell grew took takes \
    made makes became built won lost paid sold held ran runs stands stood lies spans contains \
    ist sind war wurde hat est sont es son fue";
const PRONOUNS: &str = "it he she they we this these those there which who that";
/// After one of these, a word in `-ed` is a verb.
const OBJECTS: &str = "a an the in at on by to after that";

/// What a stretch of a list, or a note, turned out to be.
pub(crate) struct Wording {
    /// The bytes that read as a reference, in order.
    pub entry: Vec<Range<usize>>,
    /// Whether it plainly states something, and names no work.
    pub is_prose: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sort {
    Name,
    Link,
    Term,
    Number,
    /// A link, an identifier or a file's name.
    Address,
    Sign,
    Free,
}

struct Word<'a> {
    start: usize,
    text: &'a str,
    /// In lower case, without the punctuation around it.
    bare: String,
    sort: Sort,
    opens_line: bool,
    opens_block: bool,
    ends_clause: bool,
    /// Whether it is an address, or a number that is set as a year, a volume or a page is.
    is_fact: bool,
}

type Words<'a> = [Word<'a>];

/// `is_known` is for a note that has been tied to a work, and may name it in a word or two.
pub(crate) fn read(text: &str, is_known: bool) -> Wording {
    let all = split(text);
    let (mut entry, mut rest) = (Vec::new(), &all[..]);
    while !rest.is_empty() {
        if is_label(rest) {
            rest = &rest[1..];
        }
        // A list is not always cut rightly, so a second entry may follow the first.
        let (clauses, used) = one_entry(rest, is_known);
        entry.extend(clauses.into_iter().filter_map(|clause| {
            let (first, last) = clause.first().zip(clause.last())?;
            Some(first.start..last.start + last.text.len())
        }));
        rest = &rest[used.max(1)..];
    }
    let is_dated_source = |clause: &Words| !states(clause) && clause.iter().any(is_year);
    let mut from_statement = clauses(&all).skip_while(|clause| !states(clause));
    let is_prose = entry.is_empty()
        && !is_personal(&all[..head_end(&all)])
        && !all.iter().any(|word| word.sort == Sort::Address)
        && from_statement.next().is_some()
        && !from_statement.any(is_dated_source);
    Wording { entry, is_prose }
}

/// The clauses of the entry that `all` begins with, and how many words come before the next one.
fn one_entry<'w, 'a>(all: &'w Words<'a>, is_known: bool) -> (Vec<&'w Words<'a>>, usize) {
    let head = head_end(all);
    let mut has_facts = false;
    let next = (head.max(1)..all.len()).find(|&at| {
        has_facts |= all[at - 1].is_fact && at > head;
        let last = &all[at - 1];
        let is_break = last.ends_clause || last.text.ends_with(']') || last.bare == "medline";
        has_facts
            && (is_break || all[at].opens_line)
            && (opens_with_people(&all[at..]) || is_label(&all[at..]))
    });
    let end = next.unwrap_or(all.len());
    let (head, body) = all[..end].split_at(head);
    let body: Vec<&Words> = clauses(body).collect();
    if !head.is_empty() && is_participle(head) {
        return (Vec::new(), end);
    }
    // A book's title in capitals cannot be told from the names before it.
    let is_all_head = body.is_empty()
        && head.last().is_some_and(is_year)
        && (is_personal(head) || head.iter().filter(|word| word.text.ends_with(',')).count() > 1);
    if is_all_head {
        return (vec![head], end);
    }
    let refers_back = head
        .iter()
        .any(|word| word.sort == Sort::Term && among(BACK_REFERENCES, &word.bare));
    let (mut kept, used) = match refers_back {
        true => (Vec::new(), 0),
        false => title_and_source(head, &body),
    };
    let is_entry = refers_back || !kept.is_empty();
    if is_entry {
        kept.extend(body[used..].iter().take_while(|own| is_addendum(own)));
    }
    let words = || kept.iter().copied().flatten();
    let is_placed = words().any(|word| word.sort == Sort::Address)
        || is_personal(head)
        || head.iter().any(is_year) && (kept.len() > 1 || words().any(|word| word.is_fact))
        || words().any(is_year) && words().any(|word| word.is_fact);
    if !(is_known && (is_entry || body.is_empty()) || is_entry && is_placed) {
        return (Vec::new(), end);
    }
    kept.insert(0, head);
    (kept, end)
}

/// The clauses that fit, up to the one that places the work, and how many were looked at.
fn title_and_source<'w, 'a>(head: &Words, body: &[&'w Words<'a>]) -> (Vec<&'w Words<'a>>, usize) {
    let Some((&title, later)) = body.split_first() else {
        return (Vec::new(), 0);
    };
    let is_free = has_free(title);
    if is_free && !could_be_title(head, title) {
        return (Vec::new(), 0);
    }
    let own_source = tail(title);
    let is_placed = own_source.iter().any(|word| word.is_fact);
    if is_placed && !is_free {
        return (vec![title], 1);
    }
    let mut source = Vec::new();
    let (mut is_ended, mut may_be_free) = (false, true);
    for &clause in later {
        let placing = first_fact(clause);
        let name = &clause[..placing.unwrap_or(clause.len())];
        let is_container = among("in dans", &clause[0].bare) || names_editors(clause);
        let is_apart = clause[0].opens_block && !source.is_empty() && placing.is_none();
        if is_apart
            || among(LEADS, &clause[0].bare)
            || has_free(name) && (states(name) || !may_be_free && !is_container)
        {
            break;
        }
        source.push(clause);
        may_be_free = has_free(name) || is_container;
        // A chapter's pages may come before its book.
        let is_chapter = clause[0].bare == "pp" && names_editors(clause);
        if placing.is_some() || is_chapter {
            is_ended = true;
            break;
        }
    }
    // With no number or address to end it, only a publisher's name can be told from a remark.
    if !is_ended {
        source.truncate(1);
        source.retain(|clause| is_addendum(clause) || !has_free(clause) && !is_participle(clause));
    }
    let facts = || own_source.iter().chain(source.iter().copied().flatten());
    let numbers = facts().filter(|word| word.sort == Sort::Number).count();
    let is_in_journal = facts().any(|word| word.is_fact && is_volume(word))
        || numbers > 1 && facts().any(|word| word.sort == Sort::Name);
    let has_numbers = source.last().is_some_and(|clause| {
        (clause.iter()).any(|word| word.is_fact && word.sort == Sort::Number)
    });
    let is_in_proceedings = has_numbers && source[0][0].bare == "in" && !head.iter().any(is_year);
    let is_followed = match is_free && states(title) && !is_quoted(title) {
        true => is_in_journal || is_in_proceedings || is_personal(head) && !source.is_empty(),
        false => !is_free || is_placed || !source.is_empty(),
    };
    if !is_followed {
        return (Vec::new(), 0);
    }
    let used = 1 + source.len();
    source.retain(|clause| {
        !has_free(clause)
            || has_numbers && first_fact(clause).is_none_or(|at| !has_free(&clause[at..]))
    });
    source.insert(0, title);
    (source, used)
}

/// Where the numbers that place a work begin. A book's title may follow its pages and its editors.
fn first_fact(clause: &Words) -> Option<usize> {
    let editors = clause.iter().position(is_editors).unwrap_or(0);
    (editors..clause.len()).find(|&at| clause[at].is_fact)
}

fn names_editors(clause: &Words) -> bool {
    clause.iter().any(is_editors)
}

fn is_editors(word: &Word) -> bool {
    among("eds editor editors", &word.bare) || word.bare == "ed" && word.text.starts_with('(')
}

/// For a clause with free words. Such words after a citation, or after a comma that ends a title in
/// capitals, go on to say something of the work.
fn could_be_title(head: &Words, title: &Words) -> bool {
    let Some(first_free) = title.iter().position(|word| word.sort == Sort::Free) else {
        return true;
    };
    let opening = &title[0];
    let has_author = head.iter().any(|word| word.sort == Sort::Name);
    if is_quoted(title) {
        return has_author;
    }
    let is_set_off = |at: usize| at > 0 && title[at - 1].text.ends_with([',', ')', ';']);
    let goes_on = |(at, word): (usize, &Word)| {
        let is_relative = among("which who where", &word.bare);
        word.sort == Sort::Free && is_set_off(at) && (is_relative || is_verb(title, at))
    };
    let cites = |word: &Word| {
        word.sort == Sort::Address || word.is_fact && is_year(word) && word.text.contains(')')
    };
    let is_small = opening.text.starts_with(char::is_lowercase) && !has_capital(opening.text);
    let is_page = opening.sort == Sort::Number
        && !opening.bare.contains(char::is_alphabetic)
        && (opening.text.ends_with(',')
            || first_free == 1
            || title.get(1).is_some_and(|w| w.is_fact));
    let is_cited_before = title[..first_free]
        .iter()
        .filter(|word| word.is_fact)
        .count()
        > 1;
    let is_comment = is_set_off(first_free) && tail(title).iter().any(|word| word.is_fact);
    let is_sentence_start = head.len() == 1 && head[0].text.ends_with([',', ':']) && states(title);
    let is_sentence = is_small || is_sentence_start || among("it he she they", &opening.bare);
    let is_remark = is_sentence || is_page || is_cited_before || is_comment;
    has_author
        && !is_remark
        && !title.iter().enumerate().any(goes_on)
        && (title.iter().position(cites)).is_none_or(|at| !has_free(&title[at..]))
}

/// What may follow a whole entry: a publisher, an identifier, or the day on which it was read.
fn is_addendum(clause: &Words) -> bool {
    let has = |sort| clause.iter().any(|word| word.sort == sort);
    let is_placed = clause.iter().any(|word| word.is_fact);
    let relates = clause
        .iter()
        .any(|word| word.sort == Sort::Link && !among("and et und", &word.bare));
    let is_technical = has(Sort::Term) || among("in", &clause[0].bare) && is_placed;
    !has_free(clause)
        && (is_technical || !relates && !is_participle(clause))
        && (is_technical || is_placed || !has(Sort::Number) || !has(Sort::Name))
        && (is_placed || !clause[0].opens_block)
}

/// As in `Demolished.` or `Designed by Brunel.`
fn is_participle(clause: &Words) -> bool {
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

/// As `———.`, which stands for the authors of the entry before.
fn is_ditto(word: &str) -> bool {
    let dashes = word.trim_end_matches(['.', ',']);
    !dashes.is_empty() && dashes.len() < word.len() && dashes.chars().all(|c| "-–—_".contains(c))
}

/// How many words the authors take, with a date that follows them.
fn head_end(all: &Words) -> usize {
    let mut end = 0;
    for (at, word) in all.iter().enumerate() {
        let is_date = is_year(word) || word.bare == "n.d";
        if is_date
            && at > 0
            && (end == at || word.text.starts_with('(') || word.text.ends_with('.'))
        {
            let is_open = word.text.starts_with('(') && !word.text.contains(')');
            let closing = all[at..].iter().take(4).position(|w| w.text.contains(')'));
            return at + 1 + closing.filter(|_| is_open).unwrap_or(0);
        }
        let is_over = at > 0 && all[at - 1].ends_clause && !is_abbreviated(&all[at - 1]);
        let is_other = matches!(word.sort, Sort::Free | Sort::Number | Sort::Address);
        if is_over || is_other || opens_quotation(word) {
            break;
        }
        let is_before_title = is_abbreviated(word) && all.get(at + 1).is_some_and(opens_quotation);
        if word.text.ends_with(['.', ',', ':', ';', ')']) || is_before_title {
            end = at + 1;
        }
    }
    end
}

/// Whether it begins with an entry's number that the list was not cut at.
fn is_label(all: &Words) -> bool {
    all.split_first().is_some_and(|(first, rest)| {
        let is_number = first.bare.len() <= 3 && first.bare.parse::<u16>().is_ok();
        is_number && !first.text.ends_with(',') && opens_with_people(rest)
    })
}

fn opens_with_people(all: &Words) -> bool {
    // A name and its initials come early, and looking no further keeps the cost linear.
    if all.first().is_some_and(|word| is_ditto(word.text)) {
        return true;
    }
    let near = &all[..all.len().min(5)];
    let names = near
        .iter()
        .take_while(|word| word.sort == Sort::Name || word.sort == Sort::Link);
    let near = &near[..names.count()];
    let is_marked = near.iter().any(|word| word.text.ends_with([',', '.']));
    is_personal(near) && is_marked && near[0].bare != "in"
}

/// Whether the names are written as only a reference writes them.
fn is_personal(head: &Words) -> bool {
    let is_mark = |word: &Word| {
        let is_short = is_capitals(word.text) && word.bare.len() <= 3;
        let is_set = word.text.ends_with([',', '.', ';', ':']);
        word.bare == "al" || (is_initial(word.text) || is_short) && is_set
    };
    let has_name = |word: &Word| word.sort == Sort::Name && word.bare.len() > 1;
    let before_date = |pair: &Words| is_capitals(pair[0].text) && is_year(&pair[1]);
    head.first().is_some_and(|word| is_ditto(word.text))
        || head.len() > 1
            && head.iter().any(has_name)
            && (head.iter().any(is_mark) || head.len() > 2 && head.windows(2).any(before_date))
}

/// Whether it has a verb, a pronoun or a quantity. Many a sentence has none that this knows.
fn states(clause: &Words) -> bool {
    (0..clause.len()).any(|at| {
        let word = &clause[at];
        let is_counted = at > 0 && clause[at - 1].text.chars().all(|c| c.is_ascii_digit());
        let is_quantity = is_counted && !is_year(&clause[at - 1]) || is_amount(word.text);
        word.sort == Sort::Free
            && (is_verb(clause, at) || is_quantity || among(PRONOUNS, &word.bare))
    })
}

fn is_verb(clause: &Words, at: usize) -> bool {
    let word = &clause[at];
    let has_object = |next: &Word| next.sort == Sort::Number || among(OBJECTS, &next.bare);
    among(COPULAS, &word.bare)
        || among(VERBS, &word.bare)
        || is_past(word) && word.bare != "based" && clause.get(at + 1).is_none_or(has_object)
}

fn is_past(word: &Word) -> bool {
    word.bare.len() > 3 && word.bare.ends_with("ed") && !word.bare.contains('-')
}

fn has_free(words: &Words) -> bool {
    words.iter().any(|word| word.sort == Sort::Free)
}

/// What follows the last free word.
fn tail<'w, 'a>(clause: &'w Words<'a>) -> &'w Words<'a> {
    let last = clause.iter().rposition(|word| word.sort == Sort::Free);
    &clause[last.map_or(0, |at| at + 1)..]
}

fn clauses<'w, 'a>(all: &'w Words<'a>) -> impl Iterator<Item = &'w Words<'a>> {
    all.split_inclusive(|word| word.ends_clause)
}

/// Whether all of its free words stand within quotation marks.
fn is_quoted(title: &Words) -> bool {
    let closing = title.iter().position(|word| closes_quotation(word.text));
    opens_quotation(&title[0]) && closing.is_some_and(|at| !has_free(&title[at + 1..]))
}

fn opens_quotation(word: &Word) -> bool {
    word.text.starts_with(['“', '"', '‘', '\'', '«', '`', '„'])
}

fn closes_quotation(word: &str) -> bool {
    word.trim_end_matches([',', '.'])
        .ends_with(['”', '"', '’', '\'', '»'])
}

fn is_abbreviated(word: &Word) -> bool {
    is_initial(word.text) || among("jr sr st cf e.g v", &word.bare)
}

fn is_year(word: &Word) -> bool {
    word.sort == Sort::Number && year_of(word.text).is_some()
}

/// As `12(3)`, `2020;12:45` and `45–67`.
fn is_volume(word: &Word) -> bool {
    word.sort == Sort::Number && word.bare.contains(['(', ':', ';', '-', '–'])
}

/// As `£9m`, `12%` and `40,000`.
fn is_amount(word: &str) -> bool {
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

fn has_capital(word: &str) -> bool {
    word.contains(char::is_uppercase)
}

fn split(text: &str) -> Vec<Word<'_>> {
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
