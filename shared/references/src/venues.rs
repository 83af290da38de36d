//! Whether two names are those of one journal or conference.

use crate::words::{among, words};

const FILLERS: &str = "the of on in and for to a an de der und";
/// Words that a name has in one style and lacks in another.
const OPTIONAL: &str = "proceedings proc annual annu conference conf meeting ieee cvf acm rsj \
    international int intl joint volume vol long short papers track first second third fourth \
    fifth sixth seventh eighth ninth tenth eleventh twelfth twenty thirty forty online print";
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
const MOST_PARTS: usize = 12;

pub(crate) fn is_preprint_server(venue: &str) -> bool {
    words(venue)
        .iter()
        .any(|word| among(PREPRINT_SERVERS, word))
}

/// What is cited may hold editors, a place or a publisher too, so any run of its parts may be the name.
pub(crate) fn is_same(cited: &str, found: &str) -> bool {
    let found = runs(found, &[":", "(", ")", " - ", " – ", ", "]);
    let cited = runs(cited, &[":", "(", ")", " - ", " – ", ", ", ". ", "; "]);
    let (named, series) = ALIASES.split_at(ALIASES.len() - 1);
    let goes_by = |runs: &[String], names: &[&str]| {
        runs.iter()
            .any(|run| names.iter().any(|name| is_name(run, name)))
    };
    let (series, hosted) = series[0].split_at(2);
    cited
        .iter()
        .any(|one| found.iter().any(|other| is_name(one, other)))
        || named
            .iter()
            .any(|names| goes_by(&cited, names) && goes_by(&found, names))
        || goes_by(&cited, series) && goes_by(&found, hosted)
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

fn is_name(one: &str, other: &str) -> bool {
    let (a, b) = (telling(one), telling(other));
    let is_word = |(a, b): (&String, &String)| abbreviates(a, b) || abbreviates(b, a);
    !a.is_empty()
        && a.len() == b.len()
        && a.iter().zip(&b).all(is_word)
        && (a.len() > 1 || a == b || !is_capitals(one) && !is_capitals(other))
        || is_acronym(&a, other)
        || is_acronym(&b, one)
}

fn is_capitals(name: &str) -> bool {
    !name.contains(char::is_lowercase)
}

/// Whether `short` is one word, which `long` holds in capitals or spells out.
fn is_acronym(short: &[String], long: &str) -> bool {
    let ([acronym], all) = (short, words(long)) else {
        return false;
    };
    let initials = |skipped: &str| -> String {
        let kept = all
            .iter()
            .filter(|word| !among(skipped, word) && !is_number(word));
        kept.filter_map(|word| word.chars().next()).collect()
    };
    let capitals = acronym.to_uppercase();
    let is_written = long
        .split(|c: char| !c.is_alphabetic())
        .any(|word| word == capitals);
    let is_other = all.iter().any(|word| word.starts_with("workshop"));
    acronym.len() > 2
        && !is_other
        && (is_written && !is_capitals(long)
            || [FILLERS, ""]
                .iter()
                .any(|skipped| initials(skipped).ends_with(acronym)))
}

fn telling(name: &str) -> Vec<String> {
    let mut all = words(name);
    all.retain(|word| !among(FILLERS, word) && !among(OPTIONAL, word) && !is_number(word));
    all
}

fn is_number(word: &str) -> bool {
    word.starts_with(char::is_numeric) || word.ends_with("teenth") || word.ends_with("tieth")
}

/// A stop after a short word only abbreviates it.
fn runs(name: &str, marks: &[&str]) -> Vec<String> {
    let is_cut = |&(at, mark): &(usize, &str)| {
        mark != ". "
            || name[..at]
                .rsplit(' ')
                .next()
                .is_some_and(|word| word.len() > 6 || is_capitals(word) && word.len() > 2)
    };
    let cuts = marks
        .iter()
        .flat_map(|mark| name.match_indices(mark))
        .filter(is_cut);
    let mut cuts: Vec<usize> = cuts.map(|(at, _)| at).chain([0]).collect();
    cuts.sort_unstable();
    cuts.truncate(MOST_PARTS);
    cuts.push(name.len());
    let from = |(nth, &start): (usize, &usize)| {
        cuts[nth + 1..]
            .iter()
            .map(move |&end| name[start..end].to_owned())
    };
    cuts.iter().enumerate().flat_map(from).collect()
}
