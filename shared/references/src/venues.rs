//! Whether two names are those of one journal or conference.

use std::sync::LazyLock;

use crate::tokens::{Span, Tokens, letters, words};
use crate::words::{among, respelt};

const FILLERS: &str = "the of on in and for to a an de der und";
/// Words that a name has in one style and lacks in another.
const OPTIONAL: &str = "proceedings proc annual annu conference conf meeting ieee cvf acm rsj \
    international int intl joint volume vol long short papers track first second third fourth \
    fifth sixth seventh eighth ninth tenth eleventh twelfth twenty thirty forty online print";
/// They tell namesakes apart in a short title.
const PLACES: &str = "lond london edinb camb oxf paris berl berlin n y ny ser series sect";
const MEETINGS: &str = "proceedings proc conference conf symposium meeting congress";
const PREPRINT_SERVERS: &str =
    "arxiv corr biorxiv medrxiv chemrxiv psyarxiv ssrn preprint preprints";
/// Names that no rule derives from one another.
const ALIASES: [&[&str]; 14] = [
    &[
        "NeurIPS",
        "NIPS",
        "Advances in Neural Information Processing Systems",
        "Neural Information Processing Systems",
    ],
    &[
        "AAAI",
        "AAAI Conference on Artificial Intelligence",
        "National Conference on Artificial Intelligence",
    ],
    &["AISTATS", "Artificial Intelligence and Statistics"],
    &["COLT", "Conference on Learning Theory"],
    &["CoRL", "Conference on Robot Learning"],
    &[
        "KDD",
        "SIGKDD",
        "SIGKDD Conference on Knowledge Discovery and Data Mining",
    ],
    &["WWW", "The Web Conference", "World Wide Web"],
    &[
        "NAACL",
        "North American Chapter of the Association for Computational Linguistics",
    ],
    &[
        "EACL",
        "European Chapter of the Association for Computational Linguistics",
    ],
    &["SIGIR", "Research and Development in Information Retrieval"],
    &["CHI", "Human Factors in Computing Systems"],
    &["MLSys", "SysML", "Machine Learning and Systems"],
    &[
        "PNAS",
        "National Academy of Sciences",
        "National Academy of Sciences of the United States of America",
        "Proc Natl Acad Sci U S A",
    ],
    &[
        "PMLR",
        "Proceedings of Machine Learning Research",
        "ICML",
        "AISTATS",
        "COLT",
        "UAI",
        "CoRL",
    ],
];
/// Their papers have no DOIs, so Crossref lacks them, and OpenAlex often has only the preprint.
const UNREGISTERED: [&str; 16] = [
    "NeurIPS",
    "ICLR",
    "ICML",
    "PMLR",
    "AISTATS",
    "COLT",
    "UAI",
    "CoRL",
    "MLSys",
    "JMLR",
    "TMLR",
    "Journal of Machine Learning Research",
    "Transactions on Machine Learning Research",
    "OSDI",
    "NSDI",
    "USENIX",
];
const MOST_PARTS: usize = 12;
const LONGEST_NAME: usize = 60;
/// A stop after a longer word ends a sentence.
const LONGEST_ABBREVIATION: usize = 6;

pub(crate) fn is_preprint_server(venue: &str) -> bool {
    let venue = venue.to_lowercase();
    let mut all = venue.split(|c: char| !c.is_alphabetic());
    all.any(|word| among(PREPRINT_SERVERS, word))
}

pub(crate) fn is_unregistered(venue: &str) -> bool {
    let tokens = Tokens::new(venue);
    find(&tokens, tokens.all(), &UNREGISTERED).is_some()
}

pub(crate) fn is_same(cited: &str, found: &[&str]) -> bool {
    let tokens = Tokens::new(cited);
    find(&tokens, tokens.all(), found).is_some()
}

/// Where `span` names a venue that goes by any of `names`. It may hold editors, a place or a
/// publisher too, so any run of its parts may be the name.
pub(crate) fn find(tokens: &Tokens<'_>, span: Span, names: &[&str]) -> Option<Span> {
    let is_break = |at: usize| match tokens.shape(at) {
        '.' => {
            tokens.written(at..at + 1) != "."
                || is_roman(tokens.word(at + 1))
                || tokens.word(at - 1).len() > LONGEST_ABBREVIATION
                || !tokens.follows(at, "N")
                || !tokens.is(at + 1, "NCIi")
                || among("available retrieved accessed epub", tokens.word(at + 1))
        }
        'w' | 'N' => {
            among("vol volume no p pp pages", tokens.word(at))
                || among(crate::words::MONTHS, tokens.word(at))
        }
        'C' => is_roman(tokens.word(at)),
        'n' => tokens.follows(at, ".,Q") || at == span.start,
        shape => ",:;()-9YUqQe* ".contains(shape),
    };
    let is_open = |at: usize| at == span.start || at > 0 && is_break(at - 1);
    let starts = span
        .clone()
        .filter(|&at| !tokens.word(at).is_empty() && is_open(at));
    let starts = Vec::from_iter(starts.take(4 * MOST_PARTS));
    let runs = |start: usize| {
        let ends = (start + 1..=span.end.min(start + LONGEST_NAME)).rev();
        let is_last = |&end: &usize| {
            !tokens.word(end - 1).is_empty()
                && (end == span.end || is_break(end) || tokens.is(end, ".") && end + 1 == span.end)
        };
        ends.filter(is_last).map(move |end| start..end)
    };
    let exact = Vec::from_iter(names.iter().map(|name| letters(name)));
    let is_exact = |run: &Span| exact.contains(&tokens.words(run.clone()).collect());
    let found = Vec::from_iter(
        names
            .iter()
            .flat_map(|name| parts(name))
            .map(|own| Name::new(&own)),
    );
    let aliases = aliases(&found);
    let is_alike = |run: &Span| {
        let own = Name::new(tokens.written(run.clone()));
        (tokens.is(run.start, "NCIiwlY") && !tokens.is(run.start + 1, ")")
            || tokens.word(run.start).ends_with(char::is_alphabetic))
            && !tokens.is(run.end - 1, "9Y")
            && found
                .iter()
                .chain(aliases.iter().copied())
                .any(|other| own.is(other))
    };
    let all = || starts.iter().flat_map(|&start| runs(start));
    all().find(is_exact).or_else(|| all().find(is_alike))
}

/// For a name that a field shortens in its own way, as in `ApJ`. Only a matching volume and page
/// make this enough.
pub(crate) fn resembles(cited: &str, found: &str) -> bool {
    let (own, other) = (Name::new(cited).telling, Name::new(found).telling);
    let (short, long) = (own.concat(), other.concat());
    let mut rest = long.chars();
    let is_contracted = !cited.contains(' ')
        && short.len() <= 8
        && short.chars().next() == long.chars().next()
        && short.chars().all(|letter| rest.any(|own| own == letter));
    let mut rest = other.iter();
    let mut own = own.iter().filter(|word| !among(PLACES, word));
    !short.is_empty() && (is_contracted || own.all(|word| rest.any(|long| abbreviates(word, long))))
}

/// The other names that any of `found` goes by.
fn aliases(found: &[Name]) -> Vec<&'static Name> {
    static NAMES: LazyLock<Vec<Vec<Name>>> = LazyLock::new(|| {
        let group = |names: &&[&str]| names.iter().map(|own| Name::new(own)).collect();
        ALIASES.iter().map(group).collect()
    });
    let goes_by = |names: &[Name]| {
        found
            .iter()
            .any(|own| names.iter().any(|name| own.is(name)))
    };
    let (named, series) = NAMES.split_at(NAMES.len() - 1);
    let (series, hosted) = series[0].split_at(2);
    let groups = named
        .iter()
        .map(Vec::as_slice)
        .filter(|names| goes_by(names));
    groups
        .chain(goes_by(hosted).then_some(series))
        .flatten()
        .collect()
}

/// `Natl` for `National`, and `J` for `Journal`.
pub(crate) fn abbreviates(short: &str, long: &str) -> bool {
    let mut rest = long.chars();
    let is_contraction = short.len() > 2
        && short.chars().next() == long.chars().next()
        && short.chars().last() == long.chars().last()
        && short.chars().all(|letter| rest.any(|own| own == letter));
    long.starts_with(short) || is_contraction
}

struct Name {
    written: String,
    words: Vec<String>,
    /// Without the words that one style has and another lacks.
    telling: Vec<String>,
}

impl Name {
    fn new(written: &str) -> Self {
        // As in `Yale LJ`.
        let apart = written
            .replace(['-', '/'], " ")
            .replace(" LJ", " L J")
            .replace(" LR", " L R")
            .replace(" LQ", " L Q");
        let words = words(&apart);
        let without = |skipped: &str| {
            let is_kept =
                |word: &&String| !among(FILLERS, word) && !among(skipped, word) && !is_number(word);
            // A last `A` names a series.
            let series = words.last().filter(|own| *own == "a" && words.len() > 1);
            Vec::from_iter(words.iter().filter(is_kept).chain(series).cloned())
        };
        // `Proceedings of the IEEE` has no others.
        let telling = Some(without(OPTIONAL)).filter(|own| !own.is_empty());
        Self {
            written: written.to_owned(),
            telling: telling.unwrap_or_else(|| {
                Some(without(""))
                    .filter(|own| own.len() > 1)
                    .unwrap_or_default()
            }),
            words,
        }
    }

    fn is(&self, other: &Self) -> bool {
        let (a, b) = (&self.telling, &other.telling);
        // As in `U. Pa. L. Rev.`
        let is_ends = |short: &str, long: &str| {
            a.len() > 2
                && short.len() == 2
                && short.is_ascii()
                && long.starts_with(&short[..1])
                && long.ends_with(&short[1..])
        };
        let is_word = |(a, b): (&String, &String)| {
            abbreviates(a, b) || abbreviates(b, a) || is_ends(a, b) || respelt(a) == respelt(b)
        };
        !a.is_empty()
            && a.len() == b.len()
            && a.iter().zip(b).all(is_word)
            && (a.len() > 1 || a == b || !self.is_capitals() && !other.is_capitals())
            || self.is_acronym_of(other)
            || other.is_acronym_of(self)
    }

    fn is_capitals(&self) -> bool {
        !self.written.contains(char::is_lowercase)
    }

    /// Whether it is one word, which `long` holds in capitals or spells out.
    fn is_acronym_of(&self, long: &Self) -> bool {
        let [acronym] = &self.telling[..] else {
            return false;
        };
        let initials = |skipped: &str| -> String {
            let kept = (long.words.iter()).filter(|word| !among(skipped, word) && !is_number(word));
            kept.filter_map(|word| word.chars().next()).collect()
        };
        let capitals = acronym.to_uppercase();
        let mut written = long.written.split(|c: char| !c.is_alphabetic());
        // A journal's name with one more word is another journal's, as `BMJ Open` is.
        let is_meeting = long
            .words
            .iter()
            .any(|word| among(MEETINGS, word) || is_number(word))
            || long.is_capitals() && long.written.contains(['-', '/']);
        let is_other = long.words.iter().any(|word| word.starts_with("workshop"));
        acronym.len() > 2
            && !is_other
            && (written.any(|word| word == capitals) && is_meeting
                || [FILLERS, ""]
                    .iter()
                    .any(|own| initials(own).ends_with(acronym)))
    }
}

fn is_roman(word: &str) -> bool {
    word.len() > 1 && word.chars().all(|c| "ivx".contains(c))
}

fn is_number(word: &str) -> bool {
    word.starts_with(char::is_numeric) || word.ends_with("teenth") || word.ends_with("tieth")
}

/// Each run of a recorded name's parts, since it may have a subtitle or a place.
fn parts(name: &str) -> Vec<String> {
    let marks = [":", "(", ")", " - ", " – ", ", "];
    let cuts = marks.iter().flat_map(|mark| name.match_indices(mark));
    let mut cuts: Vec<usize> = cuts.map(|(at, _)| at).chain([0]).collect();
    cuts.sort_unstable();
    cuts.truncate(MOST_PARTS);
    cuts.push(name.len());
    let from = |(nth, &start): (usize, &usize)| {
        let ends = cuts[nth + 1..].iter();
        ends.map(move |&end| name[start..end].to_owned())
    };
    cuts.iter().enumerate().flat_map(from).collect()
}
