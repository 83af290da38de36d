//! Holds what was cited against what an index has.

use std::borrow::Cow;

use tribunal_core::evidence::search::ReferenceKind;
use tribunal_core::result::{Difference, Field};
use tribunal_text::document::Work;

use crate::cited::Cited;
use crate::identifiers::Identifier;
use crate::record::Record;
use crate::words::words;
use crate::{names, style, titles, venues};

/// With the same authors, this much of a title in common makes it the same work, misnamed.
const ALIKE: f64 = 0.6;
const NEARLY_EQUAL: f64 = 0.85;
/// Many works share a shorter title.
const TELLING_TITLE_WORDS: usize = 4;
const AUTHORS_SHOWN: usize = 12;

/// Whether `record`, which a search gave, is the work that was meant.
pub(crate) fn is_meant(cited: &Cited, record: &Record) -> bool {
    let work = fitted(cited, record);
    let (likeness, is_theirs) = (
        titles::likeness(&work.title, &record.title),
        names::overlap(&work.authors, &record.authors),
    );
    let is_telling = words(&work.title).len() >= TELLING_TITLE_WORDS;
    match titles::is_same(&work.title, &record.title) {
        true => {
            is_theirs
                || work.authors.is_empty() && likeness > ALIKE
                || is_telling && likeness >= NEARLY_EQUAL
        }
        false => is_theirs && likeness >= ALIKE,
    }
}

/// Whether an identifier's record is of some other work than the one that was described.
pub(crate) fn is_another_work(cited: &Cited, record: &Record) -> bool {
    !cited.work.title.is_empty() && !record.title.is_empty() && {
        let work = fitted(cited, record);
        !titles::is_same(&work.title, &record.title) && !is_meant(cited, record)
    }
}

/// What either side leaves out is no difference.
pub(crate) fn differences(cited: &Cited, record: &Record) -> Vec<Difference> {
    let (work, mut all) = (fitted(cited, record), Vec::new());
    let mut differ = |field, cited: &str, found: &str| all.push(difference(field, cited, found));
    if !work.title.is_empty()
        && !record.title.is_empty()
        && !titles::is_same(&work.title, &record.title)
    {
        differ(Field::Title, &work.title, &record.title);
    }
    if !names::lists_agree(&work, &record.authors) {
        differ(
            Field::Authors,
            &shown(&work.authors, work.has_more_authors),
            &shown(&record.authors, false),
        );
    }
    let cites_preprint = venues::is_preprint_server(&work.venue);
    if let Some((year, found)) = work.year.zip(record.year()) {
        // A work is often online, or presented, in the year before or after its issue.
        let is_earlier_version = cites_preprint && !record.is_only_preprint() && year < found;
        if year.abs_diff(found) > 1 && !record.other_years.contains(&year) && !is_earlier_version {
            differ(Field::Year, &year.to_string(), &found.to_string());
        }
    }
    let mut known = record.other_venues.iter().chain([&record.venue]);
    match () {
        () if work.venue.is_empty() || cites_preprint => {}
        () if known.any(|venue| venues::is_same(&work.venue, venue)) => {}
        () if record.is_only_preprint() => {
            let server = if record.venue.is_empty() {
                "arXiv"
            } else {
                &record.venue
            };
            differ(Field::Venue, &work.venue, &format!("{server} (a preprint)"));
        }
        () if record.venue.is_empty() => {}
        () => differ(Field::Venue, &work.venue, &record.venue),
    }
    let is_wrong = |own: &&Identifier| record.id_of(own.kind).is_some() && !record.bears(own);
    all.extend(
        cited
            .identifiers
            .iter()
            .skip(1)
            .filter(is_wrong)
            .map(|own| of_identifier(own, record)),
    );
    all
}

pub(crate) fn of_case(work: &Work, record: &Record) -> Vec<Difference> {
    let is_other = !work.title.is_empty() && !titles::is_same_case(&work.title, &record.title);
    let name = is_other.then(|| difference(Field::CaseName, &work.title, &record.title));
    let years = work
        .year
        .zip(record.year())
        .filter(|(a, b)| a.abs_diff(*b) > 1);
    let year = years.map(|(a, b)| difference(Field::Year, &a.to_string(), &b.to_string()));
    name.into_iter().chain(year).collect()
}

pub(crate) fn of_identifier(cited: &Identifier, record: &Record) -> Difference {
    let field = match cited.kind {
        ReferenceKind::Arxiv => Field::Arxiv,
        ReferenceKind::Pmid => Field::Pmid,
        _ => Field::Doi,
    };
    difference(
        field,
        &cited.id,
        &record.id_of(cited.kind).unwrap_or_default(),
    )
}

pub(crate) fn difference(field: Field, cited: &str, found: &str) -> Difference {
    let (cited, found) = (cited.to_owned(), found.to_owned());
    Difference {
        field,
        cited,
        found,
    }
}

fn fitted<'a>(cited: &'a Cited, record: &Record) -> Cow<'a, Work> {
    let may_be_cut = cited.is_written_out
        && crate::words::letters(&cited.work.title) != crate::words::letters(&record.title);
    let again = may_be_cut.then(|| style::parse_around(&cited.text, &record.title));
    again
        .flatten()
        .map_or(Cow::Borrowed(&cited.work), Cow::Owned)
}

fn shown(names: &[String], has_more: bool) -> String {
    let more = if has_more || names.len() > AUTHORS_SHOWN {
        " et al."
    } else {
        ""
    };
    names[..names.len().min(AUTHORS_SHOWN)].join("; ") + more
}
