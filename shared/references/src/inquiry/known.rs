//! What an inquiry has to go on.

use tribunal_text::wording::listed;

use crate::cited::Cited;
use crate::question::{Answer, Answers, Index, Question, Reply};
use crate::record::Record;

#[derive(Clone, Copy)]
pub struct Inquiry<'a> {
    pub cited: &'a Cited,
    /// Whether a claim is to be judged against it.
    pub wants_text: bool,
    /// Those that can be asked.
    pub indexes: &'a [Index],
    pub answers: &'a Answers,
}

/// A value, or the questions that it waits for.
pub(super) type Due<T> = Result<T, Vec<Question>>;

/// What some indexes said of one thing.
#[derive(Default)]
pub(super) struct Heard<'a> {
    pub records: Vec<(Index, &'a Record)>,
    pub answered: Vec<Index>,
    /// Each with its cause.
    pub failures: Vec<(Index, &'a str)>,
}

impl<'a> Inquiry<'a> {
    /// `None` when its index cannot be asked.
    pub(super) fn answer(&self, question: Question) -> Due<Option<&'a Answer>> {
        match self.answers.get(&question) {
            Some(answer) => Ok(Some(answer)),
            None if self.indexes.contains(&question.index) => Err(vec![question]),
            None => Ok(None),
        }
    }

    /// Asks them side by side.
    pub(super) fn hear(&self, questions: impl IntoIterator<Item = Question>) -> Due<Heard<'a>> {
        let (mut heard, mut due) = (Heard::default(), Vec::new());
        for question in questions {
            let index = question.index;
            match self.answer(question) {
                Err(question) => due.extend(question),
                Ok(None) => {}
                Ok(Some(Err(cause))) => heard.failures.push((index, cause)),
                Ok(Some(Ok(reply))) => {
                    heard.answered.push(index);
                    if let Reply::Records(records) = reply {
                        heard.records.extend(records.iter().map(|own| (index, own)));
                    }
                }
            }
        }
        if due.is_empty() { Ok(heard) } else { Err(due) }
    }
}

impl Heard<'_> {
    pub fn add(&mut self, more: Self) {
        self.records.extend(more.records);
        self.failures.extend(more.failures);
        for index in more.answered {
            if !self.answered.contains(&index) {
                self.answered.push(index);
            }
        }
    }

    pub fn was_asked(&self, index: Index) -> bool {
        self.answered.contains(&index) || self.failures.iter().any(|own| own.0 == index)
    }

    /// Such as `Crossref failed (…)`.
    pub fn failed(&self) -> String {
        let all = self.failures.iter();
        let mut all = Vec::from_iter(all.map(|(index, cause)| format!("{index} failed ({cause})")));
        all.dedup();
        all.join(" and ")
    }

    /// Such as `OpenAlex or Crossref`.
    pub fn asked(&self) -> String {
        listed(&self.answered).replace(" and ", " or ")
    }
}
