//! Authors' names, however a style abbreviates and orders them.

use crate::tokens::{Span, Tokens};
use crate::words::{PARTICLES, among};

const BODIES: &str = "team group consortium collaboration committee organization organisation \
    institute association society council agency department university network investigators office";
/// Styles that cut a long list without saying so still name this many.
const ENOUGH_AUTHORS: usize = 10;
/// OpenAlex lists no more.
pub const LONGEST_RECORDED: usize = 100;
/// Given names that a record lacks, beside one that it has.
const MOST_SPARE_WORDS: usize = 2;
const SEPARATORS: &str = ",;&E.:()";

/// How a reference's authors stand to a record's.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Likeness {
    Others,
    /// One side names no person.
    Unknown,
    /// The first, or most, are the same.
    Overlap,
    Same,
}

/// One of a record's authors, in words, with the family name last.
pub(crate) struct Author(Vec<String>);

impl Author {
    pub fn all(names: &[String]) -> Vec<Self> {
        let of = |name: &String| {
            let (family, given) = name.split_once(", ").unwrap_or((name, ""));
            let name = format!("{given} {family}");
            let tokens = Tokens::new(&name);
            let own = tokens.all().filter(|&at| tokens.is(at, "NCIiwnl"));
            // `Whitfield-Gabrieli` and `Whitfield Gabrieli` are one name.
            Self(own.map(|at| plain(tokens.word(at))).collect())
        };
        let all = names.iter().take(LONGEST_RECORDED).map(of);
        all.filter(|own| !own.0.is_empty()).collect()
    }

    pub fn has(&self, word: &str) -> bool {
        self.0.contains(&plain(word))
    }

    /// The tokens at the start of `span` that are its family name.
    pub fn family_at(&self, tokens: &Tokens<'_>, span: Span) -> Option<Span> {
        if !tokens.is(span.start, "NCpw") {
            return None;
        }
        let (last, given) = self.0.split_last()?;
        let is_family = |own: &Span| {
            let word = plain(&tokens.words(own.clone()).collect::<String>());
            let compound = format!("{}{last}", given.last().map_or("", |own| own));
            let is_half = |whole: &str, half: &str| {
                half.len() > 3
                    && whole.len() > half.len() + 2
                    && (whole.ends_with(half) || whole.starts_with(half))
            };
            let is_hyphenated = tokens.written(own.clone()).contains(['-', '‐', '\'', '’']);
            word == *last
                || word == compound
                || last
                    .strip_suffix(&word)
                    .is_some_and(|lead| among(PARTICLES, lead))
                || word
                    .strip_suffix(last.as_str())
                    .is_some_and(|lead| among(PARTICLES, lead))
                || is_hyphenated && is_half(&word, last)
                || word.len() > 3 && given.iter().skip(1).any(|own| *own == word)
        };
        let ends = (span.start + 1..=span.end).take(3);
        ends.map(|end| span.start..end)
            .filter(|own| !tokens.word(own.end - 1).is_empty())
            .find(is_family)
    }

    fn is_body(&self) -> bool {
        self.0.iter().any(|word| among(BODIES, word))
    }

    /// The family name must be there, and a given one must begin alike. People shorten and
    /// transliterate the rest.
    fn is(&self, tokens: &Tokens<'_>, person: &Span) -> bool {
        let is_it = |family: Span| {
            let others = person
                .clone()
                .filter(|at| !family.contains(at) && tokens.is(*at, "NCIi"));
            let is_compound = |at: &usize| {
                self.0
                    .iter()
                    .skip(1)
                    .any(|own| own.len() > 1 && *own == plain(tokens.word(*at)))
            };
            let others = Vec::from_iter(others.filter(|at| !is_compound(at)));
            let spare = others
                .iter()
                .filter(|&&at| tokens.is(at, "N") && !self.has(tokens.word(at)));
            let given = &self.0[..self.0.len() - 1];
            let begins_alike = |at: &usize| {
                let first = tokens.word(*at).chars().next();
                let word = plain(tokens.word(*at));
                // Two whole names that share only their initial are two people's.
                let is_other = |own: &String| {
                    tokens.is(*at, "N")
                        && word.len() > 3
                        && own.len() > 3
                        && own.chars().nth(1) != word.chars().nth(1)
                        && own.is_ascii()
                };
                given
                    .iter()
                    .any(|own| own.chars().next() == first && !is_other(own))
            };
            // A family name of two words may be recorded by its last.
            let first = others.iter().take(
                1 + usize::from(
                    others.first() < Some(&family.start) && others.last() > Some(&family.start),
                ),
            );
            let mut first = first.chain(others.iter().skip(1).filter(|&&at| tokens.is(at, "N")));
            spare.count() <= MOST_SPARE_WORDS
                && (others.is_empty() || given.is_empty() || first.any(begins_alike))
        };
        let mut families = person
            .clone()
            .filter_map(|at| self.family_at(tokens, at..person.end));
        families.any(is_it) || self.is_turned(tokens, person)
    }

    /// Indexes often take a Chinese or Hungarian family name for the given one.
    fn is_turned(&self, tokens: &Tokens<'_>, person: &Span) -> bool {
        let words = Vec::from_iter(tokens.words(person.clone()).map(plain));
        matches!((&self.0[..], &words[..]), ([first, last], [family, given, ..])
            if first.len() > 1 && first == family && last.starts_with(&given[..given.ceil_char_boundary(1)]))
    }
}

/// `cited` is all the names as they are written.
pub(crate) fn likeness(cited: &str, has_more: bool, found: &[Author]) -> Likeness {
    let tokens = Tokens::new(cited);
    let has_more = has_more
        || tokens.shapes.contains('E')
        || cited.contains(['…'])
        || cited.contains("...")
        || cited.contains(". . .");
    let names_body = |person: &Span| tokens.words(person.clone()).any(|word| among(BODIES, word));
    let found = Vec::from_iter(found.iter().filter(|own| !own.is_body()));
    let mut people = people(&tokens, &found);
    people.retain(|own| !names_body(own));
    if people.is_empty() || found.is_empty() {
        return Likeness::Unknown;
    }
    let is_same = |(person, author): &(&Span, &&Author)| author.is(&tokens, person);
    let leading = people.iter().zip(&found).take_while(is_same).count();
    let agrees = match people.len() {
        all if leading == all => all == found.len() || has_more || all >= ENOUGH_AUTHORS,
        _ if leading == found.len() => leading >= LONGEST_RECORDED,
        // APA leaves out the middle of a long list.
        all => {
            let ends_alike = people
                .last()
                .zip(found.last())
                .is_some_and(|own| is_same(&own));
            has_more && leading > 0 && leading + 1 == all && ends_alike
        }
    };
    let first = &people[..people.len().min(ENOUGH_AUTHORS)];
    let known = first
        .iter()
        .filter(|person| found.iter().any(|own| own.is(&tokens, person)));
    let is_named = |at| found[0].family_at(&tokens, at..people[0].end).is_some();
    match () {
        () if agrees => Likeness::Same,
        () if people[0].clone().any(is_named) || 2 * known.count() > first.len() => {
            Likeness::Overlap
        }
        // A body's name can look like a person's, as `OpenAI` does.
        () if matches!(&found[..], [only] if only.0.len() == 1) => Likeness::Unknown,
        () => Likeness::Others,
    }
}

/// The words of the first author's name, by any of which a mark may cite the work.
pub(crate) fn first(authors: &str) -> Vec<String> {
    let tokens = Tokens::new(authors);
    let end = tokens.find(tokens.all(), ",;E").unwrap_or(tokens.end());
    let own = (0..end).filter(|&at| tokens.is(at, "NC"));
    let is_person = tokens.count(tokens.all(), "Ii,") > 0;
    let end = tokens
        .find(0..end, "&")
        .filter(|_| is_person)
        .unwrap_or(end);
    own.filter(|&at| at < end)
        .map(|at| plain(tokens.word(at)))
        .collect()
}

/// The first author's family name, as an index would file it.
pub(crate) fn filed_under(authors: &str) -> String {
    let tokens = Tokens::new(authors);
    let end = tokens.find(tokens.all(), ",;&E").unwrap_or(tokens.end());
    let names = |shapes| (0..end).rfind(|&at| tokens.is(at, shapes));
    let last = names("N").or(names("C"));
    last.map_or_else(String::new, |at| tokens.written(at..at + 1).to_lowercase())
}

/// `Mueller` and `Müller` are spelt alike.
pub(crate) fn plain(word: &str) -> String {
    word.replace("ue", "u")
        .replace("oe", "o")
        .replace("ae", "a")
}

/// A comma parts two people, or a family name from the given ones. The record tells which.
fn people(tokens: &Tokens<'_>, found: &[&Author]) -> Vec<Span> {
    let (mut all, mut start) = (Vec::<Span>::new(), 0);
    let is_family = |part: &Span, author: &Author| {
        part.clone()
            .any(|at| author.family_at(tokens, at..part.end).is_some())
    };
    for end in (0..=tokens.end()).filter(|&at| tokens.is(at, SEPARATORS) || at == tokens.end()) {
        let part = std::mem::replace(&mut start, end + 1)..end;
        if tokens.count(part.clone(), "NCIi") == 0 {
            continue;
        }
        let is_initials = tokens.count(part.clone(), "N") == 0
            && (tokens.count(part.clone(), "C") == 0 || part.len() == 1);
        let is_given = |last: &Span| {
            let is_bare = tokens.count(last.clone(), "Ii,") == 0
                && (last.len() == 1 || tokens.count(last.start + 1..last.end, "C") == 0);
            let author = found.iter().find(|own| is_family(last, own));
            let has_given = author.is_some_and(|own| {
                tokens.count(last.clone(), "NC") > 1
                    && tokens.words(last.clone()).any(|word| {
                        plain(word) == own.0[0]
                            || own.0[0].len() == 1
                                && word.starts_with(&own.0[0])
                                && tokens.count(part.clone(), "N") > 1
                    })
            });
            let is_own = author.is_some_and(|own| plain(tokens.word(part.start)) == own.0[0]);
            let is_next = found.iter().any(|own| is_family(&part, own));
            let is_paired = (tokens.shapes.contains(';') || tokens.text.contains('/'))
                && tokens.count(last.clone(), ",") == 0;
            tokens.follows(part.start, ",") && is_paired
                || tokens.follows(part.start, ",")
                    && is_bare
                    && (is_initials && !(is_next && tokens.is(part.start, "C"))
                        || !has_given
                            && (is_own || !is_next)
                            && (author.is_some() || last.len() == 1))
                || is_initials && tokens.count(part.clone(), "C") == 0
        };
        match all.last_mut().filter(|last| is_given(last)) {
            Some(last) => last.end = part.end,
            None => all.push(part),
        }
    }
    all
}
