//! Tells the words of a reference from the remarks and the prose that stand among them.
//!
//! An entry is names, one title, and where the work appeared, in that order. Free words are allowed
//! only in the title, and only when a source follows it. Whatever does not fit is left over, so a
//! wrong guess costs a check and hides nothing.

mod word;

use std::ops::Range;

use self::word::{
    BACK_REFERENCES, LEADS, Sort, Word, Words, closes_quotation, has_capital, is_abbreviated,
    is_capitals, is_ditto, is_initial, is_participle, is_verb, is_volume, is_year, opens_quotation,
    split, states,
};
use crate::words::among;

/// What a stretch of a list, or a note, turned out to be.
#[derive(Default, Clone)]
pub(crate) struct Wording {
    /// The bytes that read as a reference, in order.
    pub entry: Vec<Range<usize>>,
    /// Whether it plainly states something, and names no work.
    pub is_prose: bool,
}

impl Wording {
    pub fn whole(bytes: usize) -> Self {
        Self {
            entry: Vec::from_iter(Some(0..bytes)),
            is_prose: false,
        }
    }
}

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
    // A title may be a sentence, but then a publisher follows it.
    let is_published = all[..head_end(&all)].iter().any(is_year)
        && clauses(&all)
            .last()
            .is_some_and(|last| !has_free(last) && !is_participle(last));
    let is_prose = entry.is_empty()
        && !is_published
        && all
            .iter()
            .any(|word| word.sort == Sort::Free && !has_capital(word.text))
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
