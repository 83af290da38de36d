//! Searches the indexes for a work, one after another, until one has it as it was cited.

use tribunal_core::evidence::search::ReferenceStatus;
use tribunal_core::result::Field;
use tribunal_text::document::Form;

use super::finding::Audited;
use super::known::{Due, Heard, Inquiry};
use super::witnesses::Witnesses;
use crate::cited::Cited;
use crate::question::Index::{self, Arxiv, Crossref, Dblp, EuropePmc, OpenAlex, OpenLibrary};
use crate::question::{Question, Subject};
use crate::tokens::Tokens;
use crate::{names, sketch, venues};

const MOST_WORDS: usize = 24;
const FEWER_WORDS: usize = 2;
/// Of a longer entry, the middle of the names is left out.
const QUERY_WORDS: (usize, usize) = (12, 68);

pub(super) struct Search<'a> {
    pub witnesses: Witnesses<'a>,
    cited: &'a Cited,
    heard: Heard<'a>,
}

impl<'a> Inquiry<'a> {
    pub(super) fn search(&self) -> Due<Search<'a>> {
        let cited = self.cited;
        let (mut heard, mut witnesses) = (Heard::default(), Witnesses::default());
        let by_isbn = cited
            .isbn
            .clone()
            .filter(|_| cited.work.form != Form::Chapter);
        let by_isbn = by_isbn.map(|isbn| (OpenLibrary.ask(Subject::Isbn(isbn)), false));
        let worded = order(cited).iter().filter(|_| cited.is_described());
        for (question, is_second_try) in by_isbn
            .into_iter()
            .chain(worded.flat_map(|own| questions(*own, cited)))
        {
            let index = question.index;
            if is_second_try && (!witnesses.is_empty() || !heard.answered.contains(&index)) {
                continue;
            }
            let is_numbered = matches!(question.subject, Subject::Isbn(_));
            let more = self.hear([question])?;
            match is_numbered && !cited.is_described() {
                true => witnesses.add(cited, &more.records),
                false => witnesses.add_meant(cited, &more.records),
            }
            heard.add(more);
            if witnesses.is_settled(cited) {
                break;
            }
        }
        Ok(Search {
            witnesses,
            cited,
            heard,
        })
    }
}

/// Crossref has the publishers' own records. OpenAlex allows few searches a day, and arXiv is slow.
fn order(cited: &Cited) -> &'static [Index] {
    match cited.work.form {
        Form::Article if may_be_book(cited) => {
            &[Crossref, Dblp, EuropePmc, OpenAlex, Arxiv, OpenLibrary]
        }
        Form::Article | Form::Conference | Form::Unpublished => {
            &[Crossref, Dblp, EuropePmc, OpenAlex, Arxiv]
        }
        Form::Book | Form::Report | Form::Other => &[Crossref, OpenLibrary, Dblp, OpenAlex],
        Form::Chapter | Form::Thesis => &[Crossref, Dblp, OpenAlex],
        Form::Standard | Form::Patent | Form::News | Form::Software | Form::Law => {
            &[Crossref, Dblp]
        }
    }
}

/// A publisher that is not known here looks like a journal without a volume.
fn may_be_book(cited: &Cited) -> bool {
    cited.is_written_out && !sketch::is_placed(&Tokens::new(&cited.text))
}

/// Each with whether it is only for when the one before found nothing.
fn questions(index: Index, cited: &Cited) -> Vec<(Question, bool)> {
    if index == Crossref {
        let all = cited.text.split(' ').filter(|word| !word.contains("://"));
        let mut all = Vec::from_iter(all);
        let (first, last) = QUERY_WORDS;
        if all.len() > first + last {
            all.drain(first..all.len() - last);
        }
        return vec![(index.ask(Subject::Entry(all.join(" "))), false)];
    }
    let ask = |words: Vec<&str>| index.ask(Subject::Title(words.join(" ")));
    let title = cited.work.title.to_lowercase();
    // A line's end may have broken a word.
    let title = title
        .replace("- and ", " and ")
        .replace("- or ", " or ")
        .replace("- ", "");
    let author = names::filed_under(&cited.work.authors.join("; "));
    let words = |title| {
        str::split(title, |c: char| !c.is_alphanumeric()).filter(|word: &&str| !word.is_empty())
    };
    let all = Vec::from_iter(words(&title).take(MOST_WORDS));
    let main = words(title.split([':', ',', '(']).next().unwrap_or_default());
    let telling = all.iter().copied().filter(|word| word.len() > 3);
    match index {
        _ if all.is_empty() => Vec::new(),
        // A catalogue often lacks the subtitle, and many books share a title.
        OpenLibrary => vec![(
            ask(main.take(MOST_WORDS).chain(words(&author)).collect()),
            false,
        )],
        // It wants every word, so one slip in a title would hide the work.
        Dblp if all.len() > FEWER_WORDS && !author.is_empty() => {
            let fewer = telling.take(FEWER_WORDS).chain(words(&author)).collect();
            vec![(ask(all), false), (ask(fewer), true)]
        }
        _ => vec![(ask(all), false)],
    }
}

impl Search<'_> {
    /// Whether an index answered that would hold a work of this kind.
    pub fn is_conclusive(&self) -> bool {
        self.covering()
            .iter()
            .any(|own| self.heard.answered.contains(own))
    }

    pub fn no_match(&self) -> Audited {
        let (heard, form) = (&self.heard, self.cited.work.form);
        let unmatched = format!("It has no match in {}", heard.asked());
        let is_down = self
            .covering()
            .iter()
            .any(|own| heard.failures.iter().any(|one| one.0 == *own));
        if self.is_conclusive() && !self.cited.is_in_prose {
            let weaker = match heard.failures.is_empty() {
                true => String::new(),
                false => format!(", but {}", heard.failed()),
            };
            let note = format!("{unmatched}{weaker}. That does not show that it does not exist.");
            return Audited::absent(note);
        }
        let cause = match kind(form) {
            _ if is_down => return Audited::outage("It", &heard.failed()),
            _ if self.cited.is_in_prose
                || self.cited.work.title.is_empty()
                    && heard.was_asked(Crossref)
                    && form == Form::Book =>
            {
                "its title and author could not be told from the words around them".to_owned()
            }
            Some(kind) => format!("it reads as {kind}, and no index lists all of those"),
            None if form == Form::Book => {
                "it reads as a book, and openlibrary is not enabled".to_owned()
            }
            None => "no enabled source covers its venue".to_owned(),
        };
        let finding = Audited::not_checked("It", &cause);
        match heard.answered.is_empty() {
            true => finding,
            false => finding.overruled(ReferenceStatus::NotChecked, &format!("{unmatched}.")),
        }
    }

    /// That only a preprint was found shows nothing unless an index would have had the paper.
    pub fn only_preprint(&self, mut preprint: Audited) -> Audited {
        let is_unregistered = venues::is_unregistered(&self.cited.work.venue);
        let is_covered =
            self.is_conclusive() && (!is_unregistered || self.heard.answered.contains(&Dblp));
        let is_about_version = |field| matches!(field, Field::Venue | Field::Year);
        if is_covered
            || !preprint
                .differences
                .iter()
                .all(|one| is_about_version(one.field))
        {
            preprint.note += " No published version was found.";
            return preprint;
        }
        let unknown = match self.heard.failures.is_empty() || self.is_conclusive() {
            true => Audited::not_checked(
                "Its published version",
                "no enabled source lists all of that venue's papers",
            ),
            false => Audited::outage("Its published version", &self.heard.failed()),
        };
        preprint.is_outage = unknown.is_outage;
        preprint.unconfirmed(&unknown.note)
    }

    fn covering(&self) -> &'static [Index] {
        let work = &self.cited.work;
        let has_broad = [Crossref, OpenAlex]
            .iter()
            .any(|own| self.heard.was_asked(*own));
        match work.form {
            Form::Book => &[OpenLibrary],
            form if !form.is_paper() => &[],
            _ if self.cited.is_preprint() && work.venue.to_lowercase().contains("arxiv") => {
                &[Arxiv, OpenAlex, Dblp]
            }
            _ if venues::is_unregistered(&work.venue) => &[OpenAlex, Dblp],
            _ if has_broad => &[Crossref, OpenAlex],
            // Whoever enables it alone says that the field is its own.
            _ => &[Dblp],
        }
    }
}

/// For a kind of work that no index would be sure to hold.
fn kind(form: Form) -> Option<&'static str> {
    Some(match form {
        Form::Article | Form::Conference | Form::Book => return None,
        Form::Chapter => "a chapter",
        Form::Thesis => "a thesis",
        Form::Report => "a report",
        Form::Standard => "a standard",
        Form::Patent => "a patent",
        Form::News => "a news story",
        Form::Software => "software or a manual",
        Form::Law => "legislation",
        Form::Unpublished => "unpublished work",
        Form::Other => "a work without a journal or a publisher",
    })
}
