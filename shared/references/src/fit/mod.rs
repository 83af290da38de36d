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
use crate::tokens::{Span, Tokens, letters};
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
    /// Whether its page is the paper's first, as a lawyer gives it even in a note.
    pub gives_first_page: bool,
}

struct Fitter<'a> {
    tokens: &'a Tokens<'a>,
    record: &'a Record,
    authors: &'a [Author],
    is_in_prose: bool,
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
            is_in_prose: cited.is_in_prose,
            fit: Self::default(),
        };
        fitter.fit.work.form = cited.work.form;
        fitter.read();
        if fitter.is_in_prose {
            fitter.find_author();
        }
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
        let mut head = Head::at(tokens, 0);
        // The `J.` of a journal looks like one more initial.
        if let Some(head) = head
            .as_mut()
            .filter(|own| own.date_end.is_none() && found.is_none())
        {
            let mut starts = (1..head.end)
                .rev()
                .take(3)
                .filter(|&at| tokens.word(at) == "j" && tokens.follows(at, "I"));
            head.end = starts
                .find(|&at| {
                    venues::find(tokens, at..tokens.end(), &venues)
                        .is_some_and(|own| own.start == at)
                })
                .unwrap_or(head.end);
        }
        let after = head.as_ref().map_or(0, Head::after);
        let title = found.or_else(|| {
            let venue = venues::find(tokens, after..tokens.end(), &venues);
            let is_untitled = venue.is_some_and(|own| tokens.count(after..own.start, "NCw") == 0);
            let is_title = |own: &Span| {
                own.len() > 3
                    || tokens.count(own.clone(), "w") > 0
                    || tokens.follows(own.start, "q")
                    || !sketch::is_placed(tokens)
            };
            sketch::title(tokens, head.as_ref()).filter(|own| !is_untitled && is_title(own))
        });
        let body = title.as_ref().map_or(after, |own| own.start);
        let names = self.names(body);
        // Words between the date and the record's title are the entry's title too.
        let lead = tokens
            .find(names.clone(), "Y")
            .filter(|_| self.fit.is_container && !self.is_in_prose);
        let title = title
            .map(|own| lead.map_or(own.start, |at| tokens.trimmed(at + 1..own.end).start)..own.end);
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
        self.fit.gives_first_page = named
            .as_ref()
            .is_some_and(|own| tokens.follows(own.start, "9"));
        let is_free =
            |at: &usize| Some(*at) != year && venue.as_ref().is_none_or(|own| !own.contains(at));
        for (field, span) in numbers::read(
            tokens,
            (from..end).filter(is_free),
            named.as_ref(),
            self.record,
        ) {
            self.set(field, Some(span));
        }
    }

    /// A sentence may name the first author anywhere, and by the family name alone.
    fn find_author(&mut self) {
        let (tokens, first) = (self.tokens, self.authors.first());
        let family = first.and_then(|own| {
            tokens
                .all()
                .find_map(|at| own.family_at(tokens, at..tokens.end()))
        });
        self.fit.places.retain(|own| own.0 != Field::Authors);
        (self.fit.is_container, self.fit.work.has_more_authors) = (family.is_none(), true);
        self.set(Field::Authors, family);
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
            Field::Pages => work.pages = text.replace(' ', ""),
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
                () if self.is_in_prose => break,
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
                () if tokens.is(end, ":")
                    && tokens.is(end + 1, "9")
                    && tokens.is(end + 2, "Nw") =>
                {
                    end += 2
                }
                () => break,
            }
        }
        // All that stands between its quotation marks is a title.
        let is_closing = |&at: &usize| {
            tokens.is(at, "Q") && (tokens.follows(at, ",.") || tokens.is(at + 1, ",.("))
        };
        let closing = (end..limit)
            .find(is_closing)
            .filter(|_| tokens.follows(start, "q"));
        start..closing.map_or(end, |at| tokens.trimmed(start..at).end.max(end))
    }

    /// Plain words between a title and its venue are the title's own.
    fn with_subtitle(&self, title: Span, venue: Option<&Span>, end: usize) -> Span {
        let tokens = self.tokens;
        // Without the venue to end it, a subtitle is one sentence, and is looked for only if one is lacking.
        let is_short =
            letters(tokens.written(title.clone())).len() < letters(&self.record.title).len();
        let stop = tokens
            .find(title.end + 1..end, ".")
            .filter(|_| is_short && tokens.is(title.end, "."));
        let limit = venue
            .map(|own| own.start)
            .or(stop)
            .unwrap_or(title.end)
            .min(end);
        let is_led = |at: &usize| tokens.is(*at, "n") && tokens.follows(*at, ".,");
        let between = tokens.trimmed(title.end..(title.end..limit).find(is_led).unwrap_or(limit));
        let is_plain = tokens.count(between.clone(), "Y9eQ()IU") == 0
            && !tokens.is(title.end, "Q")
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
                    "no n t bd tome doi available retrieved accessed url isbn",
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
