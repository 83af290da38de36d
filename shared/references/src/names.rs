//! Authors' names, however a style abbreviates and orders them.

use tribunal_text::document::Work;

use crate::words::{among, unescaped, words};

pub(crate) const PARTICLES: &str =
    "van von de der den del della di da do dos das du la le el al ter ten bin ben zu y";
const SUFFIXES: &str = "jr sr ii iii iv 2nd 3rd";
const BODIES: &str = "team group consortium collaboration committee organization organisation \
    institute association society council agency department university network investigators office";
/// Styles that cut a long list without saying so still name this many.
const ENOUGH_AUTHORS: usize = 10;
/// OpenAlex lists no more.
const LONGEST_RECORDED: usize = 100;

/// The names in a list of authors, and whether it says that there are more.
pub(crate) fn parse(list: &str) -> (Vec<String>, bool) {
    let cuts = ["et al", "and others", "…", "...", ". . ."];
    let has_more = cuts.iter().any(|cut| list.contains(cut));
    let unwanted = [
        "(Eds.)", "(Ed.)", "(eds.)", "(ed.)", "editors", "et al.", " and ", "&",
    ];
    let marks = unwanted.iter().chain(&cuts);
    let list = marks.fold(unescaped(list), |list, mark| list.replace(mark, ","));
    let parts = list
        .split([',', ';'])
        .map(|part| part.trim_matches([' ', ':']));
    let is_name = |part: &&str| words(part).iter().any(|word| !among(SUFFIXES, word));
    let (mut parts, mut names) = (parts.filter(is_name).peekable(), Vec::new());
    while let Some(part) = parts.next() {
        let own: Vec<&str> = part.split_whitespace().collect();
        let own = match own.split_last() {
            Some((last, rest)) if among(SUFFIXES, &words(last).concat()) && rest.len() > 1 => rest,
            _ => &own[..],
        };
        // Vancouver puts particles after the initials, as in `Berg A van der`.
        let is_particle = |word: &&str| among(PARTICLES, word.trim_end_matches('.'));
        let own = match own.iter().rposition(|word| !is_particle(word)) {
            Some(last) if last > 0 && is_capitals(own[last]) => &own[..=last],
            _ => own,
        };
        let is_bare = own.iter().filter(|word| !among(PARTICLES, word)).count() == 1;
        let is_inverted = |next: &&str| {
            let mut given = next.split_whitespace();
            given.all(|word| is_initial(word) || among(PARTICLES, word)) && !is_initial(own[0])
                || names.is_empty()
                    && (is_bare || own.len() == 2 && !next.contains(' '))
                    && !is_initial(own[0])
        };
        names.push(match (own.split_last(), parts.next_if(is_inverted)) {
            (_, Some(given)) => format!("{part}, {given}"),
            (Some((last, family)), _)
                if !family.is_empty() && is_capitals(last) && !is_initial(own[0]) =>
            {
                let initials = last.chars().filter(|c| c.is_alphabetic());
                let initials: Vec<String> = initials.map(|letter| format!("{letter}.")).collect();
                format!("{}, {}", family.join(" "), initials.join(" "))
            }
            _ => part.trim_end_matches('.').to_owned(),
        });
    }
    (names, has_more)
}

/// Such as `J.`, `J.-W.` or `Th.`
pub(crate) fn is_initial(word: &str) -> bool {
    let word = word.trim_end_matches([',', ';', ':']);
    let mut parts = word.split(['.', '-', '‐']).filter(|part| !part.is_empty());
    let is_letter =
        |part: &str| part.chars().count() == 1 || matches!(part, "Th" | "Ch" | "Ph" | "St");
    word.starts_with(char::is_uppercase) && parts.all(is_letter)
}

/// Initials as Vancouver writes them, such as `JA`.
pub(crate) fn is_capitals(word: &str) -> bool {
    let letters = word
        .trim_end_matches(['.', ',', ';', ':'])
        .replace(['-', '.'], "");
    (1..=5).contains(&letters.chars().count()) && letters.chars().all(char::is_uppercase)
}

/// The last word of its family name, as it is written.
pub(crate) fn filed_under(name: &str) -> String {
    let family = name.split(',').next().unwrap_or(name).to_lowercase();
    let mut all = family.split(|c: char| !c.is_alphabetic());
    all.rfind(|word| !word.is_empty() && !among(SUFFIXES, word))
        .unwrap_or_default()
        .to_owned()
}

/// Equal for the spellings of one family name.
pub(crate) fn family(name: &str) -> String {
    telling(name.split(',').next().unwrap_or(name))
        .pop()
        .unwrap_or_default()
}

pub(crate) fn lists_agree(cited: &Work, found: &[String]) -> bool {
    let is_body = |names: &[String]| matches!(names, [only] if words(only).len() == 1 || words(only).iter().any(|w| among(BODIES, w)));
    let names = &cited.authors;
    if names.is_empty() || found.is_empty() || is_body(found) {
        return true;
    }
    let is_named = |name: &&String| !words(name).iter().any(|word| among(BODIES, word));
    let (names, found): (Vec<_>, Vec<_>) = (
        names.iter().filter(is_named).collect(),
        found.iter().filter(is_named).collect(),
    );
    let leading = names
        .iter()
        .zip(&found)
        .take_while(|(a, b)| is_same(a, b))
        .count();
    match names.len() {
        0 => true,
        all if leading == all => {
            all == found.len() || cited.has_more_authors || all >= ENOUGH_AUTHORS
        }
        _ if leading == found.len() => leading >= LONGEST_RECORDED,
        // APA leaves out the middle of a long list.
        all => {
            let ends_alike = names
                .last()
                .zip(found.last())
                .is_some_and(|(a, b)| is_same(a, b));
            cited.has_more_authors && leading > 0 && leading + 1 == all && ends_alike
        }
    }
}

/// Whether the lists have their first author, or most of the cited ones, in common.
pub(crate) fn overlap(cited: &[String], found: &[String]) -> bool {
    let is_found = |name: &&String| {
        found
            .iter()
            .take(LONGEST_RECORDED)
            .any(|own| is_same(name, own))
    };
    let cited = &cited[..cited.len().min(ENOUGH_AUTHORS)];
    let firsts = cited.first().zip(found.first());
    firsts.is_some_and(|(a, b)| is_same(a, b))
        || 2 * cited.iter().filter(is_found).count() > cited.len()
}

/// The family name must be there, and a first initial must not clash. Given names are not compared
/// further, since people shorten and transliterate them.
fn is_same(cited: &str, found: &str) -> bool {
    let (family, given) = match cited.split_once(',') {
        Some((family, given)) => (telling(family), telling(given)),
        None => {
            let mut given = telling(cited);
            (Vec::from_iter(given.pop()), given)
        }
    };
    let found = telling(found);
    let Some(place) = found
        .iter()
        .rposition(|word| family.contains(word) || *word == family.concat())
    else {
        return false;
    };
    let initial = |word: &String| word.chars().next();
    let mut others = found.iter().enumerate().filter(|(at, _)| *at != place);
    let first = given.first().and_then(initial);
    first.is_none() || found.len() == 1 || others.any(|(_, word)| initial(word) == first)
}

/// Without particles, suffixes and DBLP's numbers. `Mueller` and `Müller` are spelt alike.
fn telling(name: &str) -> Vec<String> {
    let is_particle = |word: &&str| among(PARTICLES, word);
    let kept: Vec<&str> = name
        .split_whitespace()
        .filter(|word| !is_particle(word))
        .collect();
    let mut all = words(&if kept.is_empty() {
        name.to_owned()
    } else {
        kept.join(" ")
    });
    all.retain(|word| !among(SUFFIXES, word) && !word.starts_with(char::is_numeric));
    let plain = |word: &String| {
        word.replace("ue", "u")
            .replace("oe", "o")
            .replace("ae", "a")
    };
    all.iter().map(plain).collect()
}
