//! A review's entries, what to do next, and their sum.

use crate::claim::case::Next;
use crate::claim::case::{Found, Gathered};
use crate::evidence::Passage;
use crate::evidence::search::SearchRecord;
use crate::result::caveat::{Doubt, Lack};
use crate::result::{Body, SourceList};
use crate::review::Seat;
use crate::review::synthesis::{self, Prelude, SeatOutcome, Synthesised};
use crate::run::failure::Failure;
use crate::task::{Concept, Task};

/// No seat is heard before the search has ended, so every seat has read the same passages.
#[derive(Debug, Clone, PartialEq)]
pub struct ReviewFile {
    waiting: Vec<Seat>,
    search: Search,
    heard: Vec<SeatOutcome>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum ReviewEntry {
    Searched(Result<Gathered, Failure>),
    Heard(Seat, Box<SeatOutcome>),
}

#[derive(Debug, Clone, PartialEq)]
enum Search {
    NotWanted,
    Due,
    Ended(Result<Gathered, Failure>),
}

impl ReviewFile {
    pub fn of(task: &Task, has_files: bool) -> Self {
        let wants_evidence =
            has_files || matches!(task, Task::Review { options, .. } if options.wants_evidence());
        Self {
            waiting: task.seats().to_vec(),
            search: if wants_evidence {
                Search::Due
            } else {
                Search::NotWanted
            },
            heard: Vec::new(),
        }
    }

    /// The seats sit whatever became of the search.
    pub fn next_step(&self) -> Next {
        match (&self.search, self.waiting.clone()) {
            (Search::Due, _) => Next::FIRST,
            (_, seats) if seats.is_empty() => Next::Done,
            (_, seats) => Next::Seats { seats },
        }
    }

    /// An entry that was not asked for changes nothing.
    pub fn append(&mut self, entry: ReviewEntry) {
        match (entry, self.next_step()) {
            (ReviewEntry::Searched(ended), Next::Search { .. }) => {
                self.search = Search::Ended(ended)
            }
            (ReviewEntry::Heard(seat, outcome), Next::Seats { seats }) if seats.contains(&seat) => {
                self.waiting.retain(|waiting| *waiting != seat);
                self.heard.push(*outcome);
            }
            _ => {}
        }
    }

    /// Whether the review has neither documents nor a search.
    pub fn has_no_evidence(&self) -> bool {
        self.search == Search::NotWanted
    }

    pub fn passages(&self) -> &[Passage] {
        self.findings().map_or(&[], Gathered::passages)
    }

    pub fn searches(&self) -> &[SearchRecord] {
        self.findings().map_or(&[], |findings| &findings.searches)
    }

    /// `only` is a consult's seat, and `description` follows the passages. A seat that was not heard counts as failed.
    pub fn conclude(
        &self,
        run_id: &str,
        (concept, description): (&Concept, Passage),
        only: Option<Seat>,
        prelude: Prelude,
        sources: &mut SourceList,
    ) -> Synthesised<Body> {
        let passages = self.passages();
        let mut doubts: Vec<Doubt> = self
            .findings()
            .into_iter()
            .flat_map(Gathered::all_doubts)
            .collect();
        doubts.extend(sources.admit(&passages.into()));
        doubts.extend(self.lack().map(Doubt::SeatsWithoutEvidence));
        let passages = &[passages, &[description]].concat();
        let (body, of_seats) = match only {
            None => {
                let review =
                    synthesis::review(run_id, concept, &self.heard, passages, sources, prelude);
                (Body::Review(Box::new(review.body)), review.doubts)
            }
            Some(seat) => {
                let consult = synthesis::consult(seat, concept, &self.heard, passages, sources);
                (Body::Consult(Box::new(consult.body)), consult.doubts)
            }
        };
        doubts.extend(of_seats);
        Synthesised { body, doubts }
    }

    fn findings(&self) -> Option<&Gathered> {
        match &self.search {
            Search::Ended(ended) => ended.as_ref().ok(),
            _ => None,
        }
    }

    fn lack(&self) -> Option<Lack> {
        match self.findings().map(|findings| &findings.found) {
            None if self.has_no_evidence() => None,
            Some(Found::Passages(_)) => None,
            Some(Found::Nothing { .. }) => Some(Lack::NothingRelevant),
            Some(Found::NowhereToLook) => Some(Lack::NowhereToLook),
            None | Some(Found::SourcesFailed(_)) => Some(Lack::SearchFailed),
        }
    }
}
