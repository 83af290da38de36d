//! Indexes that hold some records, and rank them by the words that they share with a query.

use std::collections::HashSet;
use std::sync::Arc;

use tribunal_references::{
    Answer, Answers, Audited, Cited, Index, Inquiry, Question, Record, Reply, Subject,
};

const ROWS: usize = 6;

pub struct Library(Vec<(Record, HashSet<String>)>);

fn words(text: &str) -> HashSet<String> {
    let all = text.split(|c: char| !c.is_alphanumeric());
    let all = all.filter(|word| !word.is_empty());
    all.map(str::to_lowercase).collect()
}

impl Library {
    pub fn new(records: impl IntoIterator<Item = Record>) -> Self {
        let filed = |own: Record| {
            let (names, year) = (own.authors.join(" "), &own.published);
            let Record {
                title,
                venue,
                volume,
                pages,
                ..
            } = &own;
            let words = words(&format!("{title} {names} {venue} {year} {volume} {pages}"));
            (own, words)
        };
        Self(records.into_iter().map(filed).collect())
    }

    /// As if it lacked the records that `is_held` refuses.
    pub fn answer(&self, question: &Question, is_held: impl Fn(&Record) -> bool) -> Answer {
        let held = self.0.iter().filter(|own| is_held(&own.0));
        let ranked = |query: &str, wants_all: bool| {
            let query = words(query);
            let shared = |own: &HashSet<String>| own.intersection(&query).count();
            let mut all = Vec::from_iter(held.clone().map(|own| (shared(&own.1), &own.0)));
            all.retain(|own| own.0 > 0 && (!wants_all || own.0 == query.len()));
            all.sort_by_key(|own| std::cmp::Reverse(own.0));
            all.into_iter()
                .take(ROWS)
                .map(|own| own.1.clone())
                .collect()
        };
        let with_doi = |doi: &str| {
            let records = held.clone().map(|own| own.0.clone());
            Vec::from_iter(records.filter(|own| own.doi.eq_ignore_ascii_case(doi)))
        };
        Ok(Reply::Records(match &question.subject {
            Subject::Entry(entry) => ranked(entry, false),
            Subject::Title(title) | Subject::Parties(title) => ranked(title, true),
            Subject::Doi(doi) => with_doi(doi),
            Subject::IsRegistered(doi) => return Ok(Reply::Registered(!with_doi(doi).is_empty())),
            _ => Vec::new(),
        }))
    }

    pub fn audit(&self, cited: &Cited, indexes: &[Index]) -> Audited {
        settle(cited, indexes, |question| self.answer(question, |_| true))
    }
}

pub fn settle(cited: &Cited, indexes: &[Index], answer: impl Fn(&Question) -> Answer) -> Audited {
    let mut answers = Answers::new();
    loop {
        let inquiry = Inquiry {
            cited,
            wants_text: false,
            indexes,
            answers: &answers,
        };
        match inquiry.settle() {
            Ok(finding) => return finding,
            Err(due) => {
                let answered = |own: Question| (own.clone(), Arc::new(answer(&own)));
                answers.extend(due.into_iter().map(answered));
            }
        }
    }
}
