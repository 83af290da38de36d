//! Reads a written reference by the light of one record: its title, authors and venue are looked for
//! in the entry, so the entry's style does not matter. What is then left over is kept apart.

pub(crate) mod numbers;
pub(crate) mod rest;

use std::ops::Range;

use tribunal_core::result::Field;
use tribunal_text::document::{Form, Work};

use crate::cited::Cited;
use crate::head::Head;
use crate::names::Author;
use crate::record::Record;
use crate::tokens::{Span, Tokens};
use crate::words::{MONTHS, among};
use crate::{sketch, titles, venues};

/// They stand between a title and its venue, and are part of neither.
const APPARATUS: &str = "abstract internet online letter editorial review paper presented poster \
    trans translated translation vol volume pp p pages chapter chap special issue preprint erratum";

/// What an entry says, where it could be held against the record.
#[derive(Default)]
pub(crate) struct Fit {
    pub work: Work,
    /// The bytes of the entry's text at which each field stands.
    pub places: Vec<(Field, Range<usize>)>,
    /// The bytes that describe some other work.
    pub rest: Vec<Range<usize>>,
    /// Whether the record is only the book or the journal that the entry's work is in.
    pub is_container: bool,
}

struct Fitter<'a> {
    tokens: &'a Tokens<'a>,
    record: &'a Record,
    authors: &'a [Author],
    fit: Fit,
}

impl Fit {
    pub fn new(cited: &Cited, tokens: &Tokens<'_>, record: &Record, authors: &[Author]) -> Self {
        if !cited.is_written_out {
            let work = cited.work.clone();
            return Self {
                work,
                ..Self::default()
            };
        }
        let mut fitter = Fitter {
            tokens,
            record,
            authors,
            fit: Self::default(),
        };
        fitter.fit.work.form = cited.work.form;
        fitter.read();
        if tokens.is(0, "D") {
            fitter.fit.work.authors.clone_from(&cited.work.authors);
        }
        fitter.fit
    }
}

impl Fitter<'_> {
    fn read(&mut self) {
        let (tokens, venues) = (self.tokens, self.record.venues());
        let found = titles::find(tokens, &self.record.title).map(|own| self.widened(own));
        let head = Head::at(tokens, 0);
        let after = head.as_ref().map_or(0, Head::after);
        let title = found.or_else(|| {
            let venue = venues::find(tokens, after..tokens.end(), &venues);
            let is_untitled = venue.is_some_and(|own| tokens.count(after..own.start, "NCw") == 0);
            sketch::title(tokens, head.as_ref()).filter(|_| !is_untitled)
        });
        let body = title.as_ref().map_or(after, |own| own.start);
        let names = self.names(body);
        let from = title.as_ref().map_or(after, |own| own.end);
        let mut venue = venues::find(tokens, from..tokens.end(), &venues);
        let is_dated = tokens.find(names.start..body, "Y").is_some();
        let mut end = rest::start(tokens, from, venue.clone(), is_dated, self.record);
        end = end.max(from);
        venue.take_if(|own| own.end > end);
        self.fit
            .rest
            .extend((end < tokens.end()).then(|| tokens.bytes(end..tokens.end())));

        let title = title.map(|own| self.with_subtitle(own, venue.as_ref(), end));
        let from = title.as_ref().map_or(after, |own| own.end);
        let named = venue.clone().or_else(|| self.other_venue(from..end));
        let dates = (names.start..body, from..end);
        self.set(Field::Title, title);
        self.set(Field::Venue, named.clone());
        let names_end = tokens.find(names.clone(), "Y").unwrap_or(names.end);
        let names = tokens.trimmed(names.start..names_end);
        self.set(Field::Authors, Some(names).filter(|own| !own.is_empty()));
        let year = self.year(dates);
        self.set(Field::Year, year.map(|at| at..at + 1));
        let is_free =
            |at: &usize| Some(*at) != year && venue.as_ref().is_none_or(|own| !own.contains(at));
        for (field, span) in numbers::read(tokens, (from..end).filter(is_free), self.record) {
            self.set(field, Some(span));
        }
    }

    fn set(&mut self, field: Field, span: Option<Span>) {
        let Some(span) = span else {
            return;
        };
        let (work, text) = (
            &mut self.fit.work,
            self.tokens.written(span.clone()).to_owned(),
        );
        let mut bytes = self.tokens.bytes(span.clone());
        match field {
            Field::Title => work.title = text,
            Field::Authors => work.authors = vec![text],
            Field::Venue => work.venue = text,
            Field::Volume => work.volume = text,
            Field::Issue => work.issue = text,
            Field::Pages => work.pages = text,
            _ => (work.year, bytes.end) = (self.tokens.year(span.start), bytes.start + 4),
        }
        self.fit.places.push((field, bytes));
    }

    /// With the words on either side that no stop parts from it.
    fn widened(&self, Span { mut start, mut end }: Span) -> Span {
        let tokens = self.tokens;
        let is_name = |at: usize| {
            let is_initials = tokens.is(at, "iC") && tokens.follows(at, "Ni,");
            is_initials || self.authors.iter().any(|own| own.has(tokens.word(at)))
        };
        let is_word = |at: usize| tokens.is(at, "NCiwlnp&9") && !is_name(at);
        let is_led = |at: usize| tokens.is(at, "n") && tokens.follows(at, ".,Q");
        loop {
            let last = start.wrapping_sub(1);
            let is_joined =
                tokens.is(last, ":-") || tokens.is(last, ",") && tokens.follows(last, "w");
            match () {
                () if is_word(last) && !is_led(last) => start = last,
                () if is_joined && is_word(last.wrapping_sub(1)) && !is_led(last - 1) => {
                    start = last - 1
                }
                () => break,
            }
        }
        let venue = venues::find(tokens, end..tokens.end(), &self.record.venues());
        let limit = venue.map_or(tokens.end(), |own| own.start);
        while end < limit {
            let is_joined = tokens.is(end, ":-*")
                || tokens.is(end, ",")
                    && tokens.is(end + 1, "wl&")
                    && !among(APPARATUS, tokens.word(end + 1));
            match () {
                () if tokens.is(end, "NCiwlnp&")
                    || tokens.is(end, "9Y") && tokens.follows(end, "lnw-") =>
                {
                    end += 1
                }
                () if is_joined && tokens.is(end + 1, "NCiwlnp&") && end + 1 < limit => end += 1,
                () => break,
            }
        }
        start..end
    }

    /// Plain words between a title and its venue are the title's own.
    fn with_subtitle(&self, title: Span, venue: Option<&Span>, end: usize) -> Span {
        let tokens = self.tokens;
        let between = tokens.trimmed(title.end..venue.map_or(title.end, |own| own.start).min(end));
        let is_plain = tokens.count(between.clone(), "Y9eQ()IU") == 0
            && !tokens.is(title.end, "Q")
            && !tokens.is(between.start, "n")
            && !tokens.follows(between.end, "n")
            && !tokens
                .words(between.clone())
                .any(|word| among(APPARATUS, word));
        match is_plain && tokens.count(between.clone(), "w") > 0 {
            true => title.start..between.end,
            false => title.start..title.end.min(end).max(title.start),
        }
    }

    /// The tokens before `body` that name this work's authors. A lead-in or another work may come first.
    fn names(&mut self, body: usize) -> Span {
        let tokens = self.tokens;
        let is_author = |at: &usize| {
            let first = self.authors.first();
            first.is_some_and(|own| own.family_at(tokens, *at..body).is_some())
        };
        let opening = |at: usize| {
            let before = (0..at)
                .rev()
                .take_while(|&own| tokens.is(own, "NCIip") && !tokens.gap(own + 1).contains('\n'));
            at - before.take(3).count()
        };
        let named = Vec::from_iter((0..body).filter(is_author).map(opening));
        let after_other = named.iter().rfind(|&&at| {
            tokens.find(0..at, "Y9Uw").is_some() && rest::is_work(tokens, 0..at, None)
        });
        let start = match (after_other, named.first()) {
            (Some(&at), _) => {
                self.fit.rest.push(tokens.bytes(0..at));
                at
            }
            (None, Some(&at)) => (0..at)
                .rfind(|&own| tokens.is(own, "w9n"))
                .map_or(0, |own| own + 1),
            (None, None) => 0,
        };
        let is_month = |at: &usize| among(MONTHS, tokens.word(*at));
        let is_titled = |at: usize| tokens.is(at, "w") && !is_month(&at);
        let date = tokens.find(start..body, "Y").unwrap_or(body);
        self.fit.is_container = (start..body).filter(|&at| is_titled(at)).count() > 1
            || tokens.find(start..body, "Qn").is_some()
            || (date..body)
                .filter(|at| tokens.is(*at, "N") && !is_month(at))
                .count()
                > 1;
        start..body
    }

    /// What the entry names in the place of the record's venue.
    fn other_venue(&self, source: Span) -> Option<Span> {
        let tokens = self.tokens;
        let is_word = |at: &usize| {
            tokens.is(*at, "NCIiw")
                && !among(APPARATUS, tokens.word(*at))
                && !among(MONTHS, tokens.word(*at))
                && !among(
                    "no doi available retrieved accessed url isbn",
                    tokens.word(*at),
                )
        };
        let is_aside = |at: &usize| tokens.follows(*at, "(") && tokens.is(at + 1, ")");
        let start = source.clone().filter(|at| !is_aside(at)).find(is_word)?;
        let is_end = |&at: &usize| {
            tokens.is(at, "9YU") && (tokens.follows(at, ",.;(") || !tokens.is(at + 1, "NCwl"))
                || tokens.follows(at, ",.(")
                    && !tokens.word(at).is_empty()
                    && tokens.is(at, "wN")
                    && !is_word(&at)
        };
        let end = (start..source.end).find(is_end).unwrap_or(source.end);
        let is_contained = self.record.form != Form::Book;
        Some(tokens.trimmed(start..end)).filter(|own| is_contained && !own.is_empty())
    }

    /// A date after the names is the work's. Of several at the end, one may be a meeting's or a reprint's.
    fn year(&self, (head, source): (Span, Span)) -> Option<usize> {
        let dates = |span: Span| Vec::from_iter(span.filter(|&at| self.tokens.year(at).is_some()));
        let all = Some(dates(head)).filter(|own| !own.is_empty());
        let all = all.unwrap_or_else(|| dates(source));
        let distance = |at: &usize| {
            let (year, found) = (self.tokens.year(*at), self.record.years());
            found
                .map(|own| own.abs_diff(year.unwrap_or(0)))
                .min()
                .map(|own| own.min(2))
        };
        all.into_iter().min_by_key(distance)
    }
}
