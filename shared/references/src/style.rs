//! Reads a reference that is written out, in APA, IEEE, Vancouver, Chicago, MLA, Harvard, Nature,
//! ACM and the styles that follow them. All begin with the authors, and then give the title.

use tribunal_text::document::Work;

use crate::names::{self, PARTICLES, is_capitals, is_initial};
use crate::pattern;
use crate::pattern::Pattern;
use crate::words::{among, letters, year_of};

const LONGEST_ENTRY: usize = 4_000;
const JOINS: &str =
    "and & et al al. al., others others, … ... . of for the on eds. ed. editors editors.";
const QUOTES: [(char, char); 5] = [('“', '”'), ('"', '"'), ('‘', '’'), ('\'', '\''), ('«', '»')];
const ABBREVIATIONS: &str = "vs. e.g. i.e. St. Dr. Mr. Mrs. no. No. sp. spp. etc.";
static ADDRESS: Pattern = pattern!(
    r"(?i)(?:(?:\[online\]\.?\s*)?(?:available|retrieved)[^/]{0,40}?\s+|url:?\s*)?<?(?:https?://|www\.)\S+|\bdoi:?\s*10\.\S+|\b10\.[0-9]{4,9}/\S+|\bPM(?:C?ID):?\s*\S+|\s*\[(?:internet|online|cited[^\]]*)\]|\(?accessed:?\s[^.)]*\)?"
);
/// Where a volume, a date or pages begin.
static NUMBERS: Pattern = pattern!(
    r"(?i)[,.;]?\s\(?(?:vol\.|no\.|pp?\.|pages\s|volume\s)|[,.;]\s\(?(?:(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?\s)?[0-9]+(?:[^a-z0-9]|$)|\s\(?[0-9]+(?:[,(:;)]|\s\(|\.?$)"
);

/// `None` when it has no title, or nothing else.
pub(crate) fn parse(entry: &str) -> Option<Work> {
    read(entry, None)
}

/// A title with a stop in it is cut short by [`parse`]. This takes all of `title`, if it stands there.
pub(crate) fn parse_around(entry: &str, title: &str) -> Option<Work> {
    read(entry, Some(title))
}

/// Whether `text` begins as only a reference does.
pub(crate) fn opens_entry(text: &str) -> bool {
    let all: Vec<&str> = text.split_whitespace().take(LONGEST_ENTRY / 8).collect();
    let Some(count) = authors_end(&all) else {
        return false;
    };
    let is_abbreviated = all[..count]
        .iter()
        .any(|w| is_initial(w) || is_capitals(w) && w.len() <= 3);
    let is_dated = all
        .get(count)
        .is_some_and(|word| word.ends_with(['.', ',']) && year_of(word).is_some());
    let goes_on = all
        .get(count)
        .is_some_and(|word| !word.starts_with(char::is_lowercase));
    (is_abbreviated || is_dated || count > 3)
        && goes_on
        && all.iter().any(|word| year_of(word).is_some())
}

fn read(entry: &str, known_title: Option<&str>) -> Option<Work> {
    let text = ADDRESS.replace(&entry[..entry.floor_char_boundary(LONGEST_ENTRY)], " ");
    let all: Vec<&str> = text.split_whitespace().collect();
    let count = authors_end(&all).unwrap_or(0);
    let (authors, has_more_authors) = names::parse(&all[..count].join(" "));
    let (year, dated) = date(&all[count..])
        .filter(|_| count > 0)
        .unwrap_or((None, 0));
    let rest = all[count + dated..].join(" ");
    let end = match known_title {
        Some(title) => end_of_known(&rest, title)?,
        None => title_end(
            &rest,
            count > 0 && dated == 0 && is_initial(all[0]) && all[count - 1].ends_with(','),
        ),
    };
    let (title, rest) = rest.split_at(end);
    let rest = rest.trim_start_matches(|c: char| !c.is_alphanumeric() && c != '(');
    let work = Work {
        title: unquoted(title).to_owned(),
        year: year.or_else(|| year_in(rest)),
        venue: venue(rest),
        authors,
        has_more_authors,
    };
    let is_described = match count {
        0 => work.year.is_some() && work.title.split(' ').count() > 2,
        _ => work.title.contains(char::is_alphabetic),
    };
    is_described.then_some(work)
}

/// How many words the authors take.
fn authors_end(all: &[&str]) -> Option<usize> {
    let is_namely = |word: &&&str| {
        let bare = word.trim_end_matches([',', '.']);
        !word.starts_with(|c| QUOTES.iter().any(|quote| quote.0 == c))
            && !word.contains(|c: char| c.is_ascii_digit())
            && (!bare.chars().all(|c| c.is_lowercase() || c == '-') || among(PARTICLES, bare))
            || among(JOINS, word)
            || matches!(bare, "2nd" | "3rd")
    };
    let namely = all
        .iter()
        .take_while(is_namely)
        .count()
        .min(all.len().checked_sub(1)?);
    let ends_sentence =
        |word: &&str| word.ends_with('.') && !is_initial(word) && !among("Jr. Sr. al. ... .", word);
    // A date or a quoted title ends them in any style.
    let next = all[namely];
    let is_marked = all[..namely]
        .last()
        .is_some_and(|last| last.ends_with([',', '.', ':', ')']));
    let is_quote = next.starts_with(|c| QUOTES.iter().any(|quote| quote.0 == c));
    let is_date = date(&all[namely..]).is_some() && (is_marked || next.starts_with('('));
    if namely > 0
        && (is_date || is_quote && is_marked)
        && !all[..namely - 1].iter().any(ends_sentence)
    {
        return Some(namely);
    }
    let first_end = all
        .iter()
        .position(|word| word.ends_with([',', '.', ';']))?;
    let after = |at: usize| all.get(at + 1).copied().unwrap_or_default();
    let has_middle_initial = is_initial(all[first_end]) && all[first_end].ends_with('.') && {
        let family = first_end
            + all[first_end..]
                .iter()
                .take_while(|w| is_initial(w) || among(PARTICLES, w))
                .count();
        all.get(family).is_some_and(|word| {
            word.ends_with([',', '.'])
                || after(family) == "and" && after(family + 1).starts_with(char::is_uppercase)
        })
    };
    let is_particle = |word: &&str| among(PARTICLES, word.trim_end_matches([',', '.']));
    let initials = all[..=first_end].iter().rposition(|w| !is_particle(w));
    let is_vancouver = initials.is_some_and(|at| at > 0 && is_capitals(all[at]))
        && !has_middle_initial
        && !is_initial(all[0]);
    let is_inverted =
        all[first_end].ends_with(',') && is_initial(after(first_end)) && !is_initial(all[0]) && {
            let given = all[first_end + 1..]
                .iter()
                .take_while(|w| is_initial(w))
                .last();
            first_end == 0 || given.is_some_and(|word| word.ends_with([',', ';']))
        };
    let goes_on = |next: &str| {
        is_initial(next) && next.len() > 1
            || among("and & et Jr. Jr.,", next)
            || among(PARTICLES, next.trim_end_matches(','))
    };
    let ends = |&at: &usize| {
        let (word, next) = (all[at], after(at));
        word.ends_with(':') && (is_initial(word) || word == "al.:")
            || word == "al."
            || match () {
                () if is_vancouver => word.ends_with('.'),
                () if is_inverted => word.ends_with('.') && !goes_on(next),
                () => {
                    ends_sentence(&word)
                        || is_initial(all[0]) && word.ends_with(',') && !goes_on(next)
                }
            }
    };
    let count = (0..namely).find(ends)? + 1;
    // Without initials, only the commas and the brevity tell names from a title in capitals.
    let (names, _) = names::parse(&all[..count].join(" "));
    names
        .iter()
        .all(|name| name.split(' ').count() <= 6)
        .then_some(count)
}

/// The year that follows the authors, and how many words the date takes.
fn date(after: &[&str]) -> Option<(Option<u16>, usize)> {
    let first = after.first()?;
    let is_undated = first.starts_with("(n.d") || first.starts_with("n.d.") || *first == "(in";
    let year = year_of(first);
    if first.starts_with('(') && (year.is_some() || is_undated) {
        return Some((
            year,
            after.iter().take(5).position(|word| word.contains(')'))? + 1,
        ));
    }
    ((year.is_some() || is_undated) && first.ends_with(['.', ','])).then_some((year, 1))
}

fn title_end(rest: &str, ends_at_comma: bool) -> usize {
    let is_stop = |c| matches!(c, ',' | '.' | '?' | '!');
    if let Some((open, close)) = QUOTES.iter().find(|quote| rest.starts_with(quote.0)) {
        let mut closes = rest
            .match_indices(*close)
            .filter(|(at, _)| *at >= open.len_utf8());
        let closing = closes.find(|(at, mark)| {
            let after = &rest[at + mark.len()..];
            rest[..*at].ends_with(is_stop) && !after.starts_with(':')
                || after.starts_with([',', '.'])
                || after.is_empty()
        });
        if let Some((at, mark)) = closing {
            return at + mark.len();
        }
    }
    let ends = |&(at, _): &(usize, &str)| {
        let word = rest[..at].rsplit(' ').next().unwrap_or_default();
        let is_abbreviation = among(ABBREVIATIONS, word) || is_initial(word) && word.len() > 2;
        word.ends_with(['.', '?', '!']) && !is_abbreviation || ends_at_comma && word.ends_with(',')
    };
    let end = rest
        .match_indices(' ')
        .find(ends)
        .map_or(rest.len(), |(at, _)| at);
    // A book's edition, place and year, or an arXiv id, may follow in brackets.
    let brackets = rest[..end].match_indices(" (").map(|(at, _)| at);
    let mut brackets = brackets.filter(|&at| rest[at..end].contains(|c: char| c.is_ascii_digit()));
    brackets
        .find(|&at| rest[at..end].trim_end_matches('.').ends_with(')'))
        .unwrap_or(end)
}

fn end_of_known(rest: &str, title: &str) -> Option<usize> {
    let (wanted, mut read, mut end) = (letters(title), String::new(), 0);
    for word in rest.split_inclusive(' ') {
        (read, end) = (read + &letters(word), end + word.len());
        if read.len() >= wanted.len() {
            let is_closed = !word.trim_end().ends_with(char::is_alphanumeric) || end == rest.len();
            return (read == wanted && is_closed).then_some(end);
        }
    }
    None
}

fn unquoted(title: &str) -> &str {
    let title = title.trim().trim_end_matches([',', '.']);
    let inside = |(open, close): &(char, char)| title.strip_prefix(*open)?.strip_suffix(*close);
    QUOTES
        .iter()
        .find_map(inside)
        .unwrap_or(title)
        .trim_end_matches([',', '.'])
}

/// One in brackets is surely the year. Otherwise it is the first that is no page and no volume.
fn year_in(rest: &str) -> Option<u16> {
    let all: Vec<&str> = rest.split(' ').collect();
    let is_counted = |at: usize| at > 0 && among("p. pp. vol. no. page", all[at - 1]);
    let mut years = (0..all.len()).filter(|&at| !is_counted(at) && year_of(all[at]).is_some());
    let bracketed = years.clone().rfind(|&at| all[at].contains(')'));
    year_of(all[bracketed.or(years.next())?])
}

fn venue(rest: &str) -> String {
    let leads = [
        "In: ",
        "In ",
        "in ",
        "in: ",
        "presented at the ",
        "Paper presented at the ",
    ];
    let rest = leads
        .iter()
        .find_map(|lead| rest.strip_prefix(lead))
        .unwrap_or(rest);
    if rest.starts_with("(arXiv") {
        return "arXiv".to_owned();
    }
    // The pattern needs something before a number, and a name may begin with its year.
    let is_only_date = rest.split(' ').next().is_some_and(|first| {
        year_of(first).is_some() && (rest.len() < 24 || !first.ends_with(char::is_numeric))
    });
    let end = NUMBERS.first(rest).map_or(rest.len(), |found| {
        crate::identifiers::span(&found, 0).start
    });
    let name = rest[..end].trim_matches(|c: char| c.is_whitespace() || ".,;:".contains(c));
    let is_name = name.contains(char::is_alphabetic)
        && !is_only_date
        && !name.starts_with("pp.")
        && !name.starts_with("p. ");
    if is_name {
        name.to_owned()
    } else {
        String::new()
    }
}
