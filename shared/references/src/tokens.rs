//! A reference's words and stops, each with one letter for its shape, so that the look of a stretch
//! can be told by a short pattern.
//!
//! | Shape | Is | Shape | Is |
//! |---|---|---|---|
//! | `N` | A word with a capital | `Y` | A date of publication, or `in press` |
//! | `C` | Up to four capitals | `9` | Any other word with a digit |
//! | `I`, `i` | An initial, with its stop and without | `U` | A link or an identifier |
//! | `p` | A particle, such as `van` | `e` | `eds` or the like |
//! | `&` | `and`, or a gap in a list of names | `D` | The dash that repeats a name |
//! | `E` | `et al.` | `q`, `Q` | An opening and a closing quotation mark |
//! | `n` | `in` or `by` | `,.:;()-` | Those stops, and their like |
//! | `l`, `w` | A linking word, and any other | `*` | Any other sign |

use std::ops::Range;

use crate::pattern;
use crate::pattern::Pattern;
use crate::words::{PARTICLES, among, folded, year_of};

const LINKS: &str = "a an the of for on at to from with fur zur des sur pour";
const SUFFIXES: &str = "Jr Sr Jnr II III";
/// A journal's page sets these after each entry.
const BUTTONS: &str = "crossref medline pubmed";
const UNDATED: &str = "forthcoming submitted";
/// A year soon after one of these is not that of publication.
const OTHER_DATES: &str = "accessed retrieved cited visited viewed consulte abgerufen updated epub";
const COUNTERS: &str = "p pp page pages vol volume no at";
const DATE_TOKENS: usize = 7;
const HYPHENS: [char; 4] = ['-', '\u{2010}', '\u{2011}', '\u{ad}'];
const APOSTROPHES: [&str; 6] = ["'", "’", "ʼ", "`", "&apos;", "&#39;"];
static ADDRESS: Pattern = pattern!(
    r"^(?i-u:https?://|www\.|(?:doi:? ?)?10\.[0-9]{4,9}/|arxiv: ?|pm(?:c?id):? ?)[!-~]*[0-9A-Za-z/]"
);
/// What exports leave behind.
static MARKUP: Pattern = pattern!(
    r"^(?:</?(?:i|b|em|italic|bold|sub|sup|scp?)>|\\(?:mkbib[a-z]+|emph|text[a-z]{2})|[{}]|&apos;|&#39;|&quot;)"
);

pub(crate) struct Tokens<'a> {
    pub text: &'a str,
    /// One for each token.
    pub shapes: String,
    places: Vec<Range<usize>>,
    /// Folded. A stop, a sign and an address have none.
    words: Vec<String>,
}

/// Positions among the tokens.
pub(crate) type Span = Range<usize>;

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut tokens = Self {
            text,
            shapes: String::new(),
            places: Vec::new(),
            words: Vec::new(),
        };
        let mut at = 0;
        while let Some(first) = text[at..].chars().next() {
            let rest = &text[at..];
            let markup = "<\\{}&".contains(first).then(|| MARKUP.first(rest));
            at += match markup.flatten() {
                Some(found) => found[0].len(),
                None if first.is_whitespace() => first.len_utf8(),
                None if first.is_alphanumeric() => tokens.push_word(at),
                None => tokens.push_sign(at, first),
            };
        }
        tokens.mark_dates();
        tokens.mark_shouting();
        tokens
    }

    pub fn all(&self) -> Span {
        0..self.places.len()
    }

    pub fn end(&self) -> usize {
        self.places.len()
    }

    /// A blank where there is none.
    pub fn shape(&self, at: usize) -> char {
        self.shapes
            .as_bytes()
            .get(at)
            .map_or(' ', |&own| own.into())
    }

    pub fn is(&self, at: usize, shapes: &str) -> bool {
        shapes.contains(self.shape(at))
    }

    pub fn follows(&self, at: usize, shapes: &str) -> bool {
        self.is(at.wrapping_sub(1), shapes)
    }

    pub fn find(&self, mut span: Span, shapes: &str) -> Option<usize> {
        span.find(|&at| self.is(at, shapes))
    }

    pub fn count(&self, span: Span, shapes: &str) -> usize {
        span.filter(|&at| self.is(at, shapes)).count()
    }

    pub fn word(&self, at: usize) -> &str {
        self.words.get(at).map_or("", |word| word)
    }

    pub fn words(&self, span: Span) -> impl Iterator<Item = &str> {
        span.map(|at| self.word(at)).filter(|own| !own.is_empty())
    }

    pub fn year(&self, at: usize) -> Option<u16> {
        year_of(self.word(at)).filter(|_| self.is(at, "Y"))
    }

    pub fn bytes(&self, span: Span) -> Range<usize> {
        let start = (self.places.get(span.start)).map_or(self.text.len(), |own| own.start);
        let last = span.last().and_then(|at| self.places.get(at));
        start..last.map_or(start, |own| own.end)
    }

    pub fn written(&self, span: Span) -> &'a str {
        &self.text[self.bytes(span)]
    }

    /// The first token that ends after this byte.
    pub fn at_byte(&self, byte: usize) -> usize {
        self.places.partition_point(|own| own.end <= byte)
    }

    /// The blanks before a token.
    pub fn gap(&self, at: usize) -> &'a str {
        let before = at.checked_sub(1).and_then(|at| self.places.get(at));
        &self.text[before.map_or(0, |own| own.end)..self.bytes(at..at).start]
    }

    /// Without the stops at either end, but for brackets and quotation marks that close inside it.
    pub fn trimmed(&self, mut span: Span) -> Span {
        while !span.is_empty() && self.word(span.start).is_empty() {
            span.start += 1;
        }
        let is_open = |span: &Span| {
            let pair = if self.is(span.end - 1, ")") { "(" } else { "q" };
            self.is(span.end - 1, ")Q")
                && self.count(span.clone(), pair) >= self.count(span.clone(), ")Q")
        };
        while !span.is_empty() && self.word(span.end - 1).is_empty() && !is_open(&span) {
            span.end -= 1;
        }
        span
    }

    fn push(&mut self, shape: char, place: Range<usize>, word: String) -> usize {
        let length = place.len();
        self.shapes.push(shape);
        self.places.push(place);
        self.words.push(word);
        length
    }

    /// Gives the start of the token that is taken back.
    fn pop(&mut self) -> usize {
        self.shapes.pop();
        self.words.pop();
        self.places.pop().map_or(0, |own| own.start)
    }

    fn push_word(&mut self, at: usize) -> usize {
        let rest = &self.text[at..];
        if rest.starts_with(['h', 'w', 'd', 'D', '1', 'a', 'A', 'P'])
            && let Some(found) = ADDRESS.first(rest)
        {
            return self.push('U', at..at + found[0].len(), String::new());
        }
        let own = &rest[..word_length(rest)];
        let word = folded(
            &APOSTROPHES
                .iter()
                .fold(own.to_owned(), |own, mark| own.replace(mark, "")),
        );
        let (end, has_stop) = (at + own.len(), rest[own.len()..].starts_with('.'));
        let (stopped, last) = (end + usize::from(has_stop), self.end().wrapping_sub(1));
        let joined = match (self.word(last), &*word) {
            ("et", "al" | "alii") | ("and", "others") => Some(('E', stopped)),
            ("in", "press" | "preparation" | "prep") | ("to", "appear") => Some(('Y', end)),
            ("n", "d") if has_stop && own == "d" => Some(('Y', end)),
            _ => None,
        };
        if let Some((shape, end)) = joined {
            let (word, start) = (format!("{}{word}", self.word(last)), self.pop());
            self.push(shape, start..end, word);
            return end - at;
        }
        if among(SUFFIXES, own) && self.follows(self.end(), ",NIC") && !own.starts_with('I') {
            let start = if self.is(last, ",") { self.pop() } else { at };
            self.places
                .last_mut()
                .into_iter()
                .for_each(|own| own.end = stopped.max(start));
            return stopped - at;
        }
        let has_small = own.contains(char::is_lowercase);
        let shape = match word.chars().count() {
            _ if own.contains(|c: char| c.is_ascii_digit()) => '9',
            1 if own.starts_with(char::is_uppercase) && has_stop => 'I',
            1 if own.starts_with(char::is_uppercase) => 'i',
            2 if has_stop && among("Th Ch Ph", own) => 'I',
            2 if has_stop
                && among("Yu Ya Kh Zh", own)
                && self.is(last, "I")
                && is_family_next(&rest[own.len() + 1..]) =>
            {
                'I'
            }
            _ if among("eds editor editors hrsg hg dir coord edited", &word) => 'e',
            _ if word == "ed" && !self.follows(self.end(), "9") && (has_stop || own == "ed") => 'e',
            _ if among("In in by dans Dans", own) => 'n',
            _ if among("and und et AND", own) => '&',
            _ if among(UNDATED, &word) => 'Y',
            _ if among(BUTTONS, &word) => '*',
            2..=4 if own.starts_with(char::is_uppercase) && !has_small => 'C',
            _ if !own.starts_with(char::is_lowercase) || own.contains(char::is_uppercase) => 'N',
            _ if among(PARTICLES, own) => 'p',
            _ if among(LINKS, &word) => 'l',
            _ => 'w',
        };
        // The stop of `n.d.` is no token, nor is the hyphen of `J.-P.`
        let is_stopped = shape == 'I' || own == "n" && rest.starts_with("n.d.");
        if matches!(shape, 'I' | 'i') && self.shapes.ends_with("I-") && self.gap(last).is_empty() {
            self.pop();
        }
        self.push(shape, at..if is_stopped { stopped } else { end }, word)
    }

    fn push_sign(&mut self, at: usize, sign: char) -> usize {
        let (before, rest) = (&self.text[..at], &self.text[at..]);
        let is_dash = |c: char| HYPHENS.contains(&c) || "–—―−_⸻⸺".contains(c);
        let opens = before.is_empty()
            || before.ends_with([' ', '\n', '(', '['])
            || self.shapes.ends_with('q');
        let known = ["...", ". . .", "…", "&amp;", "&"];
        if let Some(join) = known.iter().find(|own| rest.starts_with(**own)) {
            let word = if join.starts_with('&') { "and" } else { "" };
            return self.push('&', at..at + join.len(), word.to_owned());
        }
        let mut length = sign.len_utf8();
        let shape = match sign {
            _ if is_dash(sign) => {
                length = rest.len() - rest.trim_start_matches(is_dash).len();
                let after = &rest[length..];
                let is_long = rest[..length].chars().count() > 2 || "⸻⸺".contains(sign);
                let is_set = after.starts_with(['.', ',']) || after.starts_with(" (");
                if opens && (is_long || is_set) {
                    'D'
                } else {
                    '-'
                }
            }
            ',' | '，' | '、' => ',',
            '.' | '?' | '!' | '。' | '．' => '.',
            '/' => '&',
            ':' | '：' => ':',
            ';' | '；' => ';',
            '(' | '[' | '（' => '(',
            ')' | ']' | '）' => ')',
            '«' | '„' | '《' => 'q',
            '»' | '”' | '’' | '》' => 'Q',
            '“' | '‘' | '"' | '\'' | '`' => {
                length = rest.len() - rest.trim_start_matches(sign).len();
                if opens || sign == '`' { 'q' } else { 'Q' }
            }
            _ => '*',
        };
        self.push(shape, at..at + length, String::new())
    }

    /// Among words in capitals, a short one is a word, and no run of initials.
    fn mark_shouting(&mut self) {
        let is_loud =
            |at: usize| self.is(at, "NC") && !self.written(at..at + 1).contains(char::is_lowercase);
        let is_word = |at: usize| {
            self.word(at).len() > 2 && self.word(at).contains(['a', 'e', 'i', 'o', 'u'])
        };
        let shape = |at: usize| {
            let near = (at.saturating_sub(3)..at + 4).filter(|&own| is_loud(own) && is_word(own));
            match self.shape(at) {
                'C' if near.count() > 2 && is_word(at) => 'N',
                shape => shape,
            }
        };
        self.shapes = self.all().map(shape).collect();
    }

    /// A number that could be a year is none as a page, a volume or the day of a visit.
    fn mark_dates(&mut self) {
        let is_date = |at: usize| {
            let is_range = self.follows(at, "-") && self.follows(at - 1, "9")
                || self.is(at + 1, "-") && self.is(at + 2, "9") && !is_month(self.word(at + 2));
            let label = at.wrapping_sub(1 + usize::from(self.follows(at, ".")));
            let is_page = self.follows(at, ":") && self.follows(at - 1, "9)");
            let is_counted = among(COUNTERS, self.word(label)) && !self.is(label, "Ii");
            let near = at.saturating_sub(DATE_TOKENS)..at;
            year_of(self.word(at)).is_some()
                && !is_range
                && !is_page
                && !is_counted
                && !self.words(near).any(|word| among(OTHER_DATES, word))
        };
        let shape = |at| match self.shape(at) {
            '9' if is_date(at) => 'Y',
            shape => shape,
        };
        self.shapes = self.all().map(shape).collect();
    }
}

/// As in `A. Yu. Kitaev,` where `C. Yu. Tides of` has a title.
fn is_family_next(text: &str) -> bool {
    let mut all = text.split_whitespace();
    all.next()
        .is_some_and(|word| word.ends_with(',') || all.next().is_none())
}

/// As in `2020-05-01`.
fn is_month(digits: &str) -> bool {
    digits.len() == 2 && digits.starts_with('0') || among("10 11 12", digits)
}

/// A word goes on over an apostrophe or a hyphen, even one that ends a line.
fn word_length(text: &str) -> usize {
    let is_part =
        |c: char| c.is_alphanumeric() || unicode_normalization::char::is_combining_mark(c);
    let mut end = 0;
    loop {
        let rest = text[end..].trim_start_matches(is_part);
        end = text.len() - rest.len();
        let broken = rest
            .strip_prefix(HYPHENS)
            .map(|after| match after.trim_start() {
                next if next.starts_with(char::is_lowercase) && !next.starts_with("and ") => next,
                _ => after.trim_start_matches('\n'),
            });
        let elided = APOSTROPHES.iter().find_map(|mark| rest.strip_prefix(mark));
        match broken.or(elided) {
            Some(next)
                if text[..end].ends_with(char::is_alphabetic)
                    && next.starts_with(char::is_alphabetic) =>
            {
                end = text.len() - next.len()
            }
            _ => return end,
        }
    }
}

/// Each of them folded, and without links or identifiers.
pub(crate) fn words(text: &str) -> Vec<String> {
    let tokens = Tokens::new(text);
    tokens.words(tokens.all()).map(str::to_owned).collect()
}

/// Equal however the words are hyphenated or spaced.
pub(crate) fn letters(text: &str) -> String {
    words(text).concat()
}
