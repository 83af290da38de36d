//! Holds what was cited against what an index has.

use tribunal_core::evidence::search::ReferenceKind;
use tribunal_core::result::{Difference, Field};
use tribunal_text::document::{Form, Work};

use crate::cited::Cited;
use crate::fit::Fit;
use crate::fit::numbers::{digits, page_range};
use crate::identifiers::Identifier;
use crate::names::{self, Author, Likeness};
use crate::record::Record;
use crate::tokens::{Tokens, words};
use crate::words::year_of;
use crate::{titles, venues};

/// With the same authors, this much of a title in common makes it the same work, misnamed.
const ALIKE: f64 = 0.6;
const NEARLY_EQUAL: f64 = 0.85;
/// Many works share a shorter title.
const TELLING_TITLE_WORDS: usize = 4;
const LEAST_PAPER_NUMBER: u64 = 1_000;
const AUTHORS_SHOWN: usize = 12;

pub(crate) struct Comparison<'a> {
    pub record: &'a Record,
    pub fit: Fit,
    /// What either side leaves out is not compared.
    pub compared: Vec<Field>,
    pub differences: Vec<Difference>,
    authors: Likeness,
}

impl<'a> Comparison<'a> {
    pub fn new(cited: &Cited, record: &'a Record) -> Self {
        let (tokens, authors) = (Tokens::new(&cited.text), Author::all(&record.authors));
        let fit = Fit::new(cited, &tokens, record, &authors);
        let work = fit.work.clone();
        let mut own = Self {
            record,
            authors: names::likeness(&work.authors.join("; "), work.has_more_authors, &authors),
            fit,
            compared: Vec::new(),
            differences: Vec::new(),
        };
        own.note(Field::Title, &work.title, &record.title, titles::is_same);
        if own.authors != Likeness::Unknown {
            let is_same = own.authors == Likeness::Same;
            let cited = shown(&work.authors, work.has_more_authors);
            own.note(
                Field::Authors,
                &cited,
                &shown(&record.authors, false),
                |_, _| is_same,
            );
        }
        let cites_preprint = cited.is_preprint()
            && (work.venue.is_empty() || venues::is_preprint_server(&work.venue));
        if record.form != Form::Book && !record.is_only_preprint() && !cites_preprint {
            own.compare_numbers(&work, cited.may_pin && !own.fit.gives_first_page);
        }
        own.compare_year(&work, cites_preprint);
        if !cites_preprint && record.form != Form::Book {
            own.compare_venue(&work);
        }
        let is_recorded = |id: &&Identifier| record.id_of(id.kind).is_some();
        for (nth, id) in cited
            .identifiers
            .iter()
            .enumerate()
            .filter(|own| is_recorded(&own.1))
        {
            let difference = of_identifier(id, record);
            let is_borne = record.bears(id, &cited.text);
            if is_borne || nth > 0 {
                own.note(
                    difference.field,
                    &difference.cited,
                    &difference.found,
                    |_, _| is_borne,
                );
            }
        }
        own.compared.sort();
        own.compared.dedup();
        own.differences.sort_by_key(|one| one.field);
        own
    }

    /// Whether the record, which a search gave, is the work that was meant.
    pub fn is_meant(&self) -> bool {
        let (work, record) = (&self.fit.work, self.record);
        let is_theirs = self.authors >= Likeness::Overlap;
        let is_placed = self.agrees(Field::Volume) && self.agrees(Field::Pages);
        // A book's review has its title, and a thesis that of the paper which came of it.
        let is_other_form = !work.form.is_paper()
            && work.form != Form::Chapter
            && work.form != Form::Other
            && record.form.is_paper()
            && !record.venue.is_empty()
            && !self.agrees(Field::Venue);
        if self.fit.is_container || is_other_form {
            return false;
        }
        if work.title.is_empty() {
            let fields = [Field::Year, Field::Venue, Field::Volume, Field::Pages];
            let agreeing = fields.iter().filter(|own| self.agrees(**own)).count();
            return agreeing + usize::from(is_theirs) >= fields.len();
        }
        let likeness = titles::likeness(&work.title, &record.title);
        let is_telling = words(&work.title).len() >= TELLING_TITLE_WORDS;
        let is_elsewhere = self.differs(Field::Year)
            && (self.differs(Field::Volume) || self.differs(Field::Pages));
        match (self.agrees(Field::Title), self.authors) {
            (true, Likeness::Same | Likeness::Overlap) => true,
            (true, Likeness::Unknown)
                if is_telling
                    || self.agrees(Field::Year) && self.agrees(Field::Venue)
                    || !self.compared.contains(&Field::Year) && likeness > ALIKE =>
            {
                true
            }
            (true, _) => {
                is_telling
                    && likeness >= NEARLY_EQUAL
                    && (record.form == Form::Book) == (work.form == Form::Book)
                    || is_placed
            }
            (false, _) => {
                is_theirs
                    && (likeness >= ALIKE && !is_elsewhere
                        || is_placed && self.agrees(Field::Venue))
            }
        }
    }

    /// Whether an identifier's record is of some other work than the one that was described.
    pub fn is_another_work(&self) -> bool {
        let is_untitled = self.fit.work.title.is_empty();
        (self.differs(Field::Title) || is_untitled && self.authors == Likeness::Others)
            && !self.is_meant()
    }

    /// Whether the entry has a subtitle that the record lacks.
    pub fn has_more_title(&self) -> bool {
        self.agrees(Field::Title)
            && words(&self.fit.work.title).len() > words(&self.record.title).len() + 1
    }

    /// The record, with what the entry agrees with and gives better.
    pub fn work(&self) -> Work {
        let (mut work, cited) = (self.record.work(), &self.fit.work);
        if self.agrees(Field::Title) && !work.title.contains(char::is_lowercase) {
            work.title.clone_from(&cited.title);
        }
        if self.agrees(Field::Pages) && digits(&work.pages).count() < digits(&cited.pages).count() {
            work.pages.clone_from(&cited.pages);
        }
        work
    }

    pub fn agrees(&self, field: Field) -> bool {
        self.compared.contains(&field) && !self.differs(field)
    }

    pub fn differs(&self, field: Field) -> bool {
        self.differences.iter().any(|one| one.field == field)
    }

    fn note(
        &mut self,
        field: Field,
        cited: &str,
        found: &str,
        is_same: impl Fn(&str, &str) -> bool,
    ) {
        if !cited.is_empty() && !found.is_empty() {
            self.compared.push(field);
            if !is_same(cited, found) {
                self.differences.push(difference(field, cited, found));
            }
        }
    }

    fn compare_numbers(&mut self, work: &Work, may_pin: bool) {
        let record = self.record;
        let shares = |cited: &str, found: &str| {
            digits(cited).any(|own| digits(found).any(|other| own == other))
        };
        let are_numbers =
            |cited: &str, found: &str| digits(cited).next().and(digits(found).next()).is_some();
        // Some journals count their volumes by the year, and are cited by the issue.
        // Weeklies once had two volumes a year, and have been renumbered since.
        let is_renumbered = digits(&work.volume).all(|own| own <= 2)
            && work.issue.len() > 3
            && work.issue == record.issue;
        if are_numbers(&work.volume, &record.volume)
            && !is_renumbered
            && (year_of(&record.volume).is_none() || shares(&work.volume, &record.volume))
        {
            self.note(Field::Volume, &work.volume, &record.volume, shares);
        }
        if are_numbers(&work.issue, &record.issue) {
            self.note(Field::Issue, &work.issue, &record.issue, shares);
        }
        let Some(((first, last), (from, to))) =
            page_range(&work.pages).zip(page_range(&record.pages))
        else {
            return;
        };
        // A paper that is known by a number has pages from 1, which its record does not give.
        let is_counted_apart = first == 1 && last.is_some() && to.is_none()
            || from == 1 && last.is_none() && first >= LEAST_PAPER_NUMBER;
        let is_pin = may_pin && from <= first && to.is_none_or(|to| last.unwrap_or(first) <= to);
        let is_same =
            first == from && (last.is_none() || to.is_none() || last == to || to == Some(from));
        if !is_counted_apart && (is_same || !is_pin) {
            self.note(Field::Pages, &work.pages, &record.pages, |_, _| is_same);
        }
    }

    fn compare_year(&mut self, work: &Work, cites_preprint: bool) {
        let (record, is_elsewhere) = (self.record, self.differs(Field::Volume));
        let Some((year, found)) = work.year.zip(record.year()) else {
            return;
        };
        // A work is often online, or presented, in the year before or after its issue.
        let is_near = year.abs_diff(found) == 1 && !is_elsewhere;
        let is_earlier_version = cites_preprint && !record.is_only_preprint() && year < found;
        let is_same = record.years().any(|own| own == year) || is_near || is_earlier_version;
        self.note(
            Field::Year,
            &year.to_string(),
            &found.to_string(),
            |_, _| is_same,
        );
    }

    fn compare_venue(&mut self, work: &Work) {
        let (record, names) = (self.record, self.record.venues());
        let is_placed = self.agrees(Field::Volume) && self.agrees(Field::Pages);
        let is_same = venues::is_same(&work.venue, &names)
            || is_placed
                && names
                    .iter()
                    .any(|name| venues::resembles(&work.venue, name));
        let found = match (record.is_only_preprint(), &*record.venue) {
            (true, "") => "arXiv (a preprint)".to_owned(),
            (true, server) => format!("{server} (a preprint)"),
            (false, venue) => venue.to_owned(),
        };
        self.note(Field::Venue, &work.venue, &found, |_, _| is_same);
    }
}

/// Most of what a search gives has neither the entry's title nor its first page, and is told quickly.
pub(crate) fn could_be_meant(entry: &Tokens<'_>, record: &Record) -> bool {
    let has = |number: &str| {
        let own = digits(number).next();
        own.is_some()
            && entry
                .words(entry.all())
                .any(|word| digits(word).next() == own)
    };
    has(&record.pages) || has(&record.volume) || titles::find(entry, &record.title).is_some()
}

/// A case may go by a short name and a full one.
pub(crate) fn of_case(work: &Work, record: &Record) -> Vec<Difference> {
    let mut names = record.other_titles.iter().chain([&record.title]);
    let is_other =
        !work.title.is_empty() && !names.any(|own| titles::is_same_case(&work.title, own));
    let name = is_other.then(|| difference(Field::CaseName, &work.title, &record.title));
    let years = work.year.zip(record.year());
    let years = years.filter(|(a, b)| a.abs_diff(*b) > 1);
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

fn shown(names: &[String], has_more: bool) -> String {
    let more = if has_more || names.len() > AUTHORS_SHOWN {
        " et al."
    } else {
        ""
    };
    names[..names.len().min(AUTHORS_SHOWN)].join("; ") + more
}
