//! Neighbouring claims, which go through their rounds together. A lone claim is a sitting of one.

use super::file::{CaseFile, Entry, Policy, next_step};
use super::gathered::Gathered;
use super::next::Next;
use crate::reply::Judgement;
use crate::run::failure::Failure;

pub struct Sitting {
    cases: Vec<CaseFile>,
    policy: Policy,
}

/// One claim of a sitting, or that claim against one of the sources that it cites.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Matter {
    pub case: usize,
    pub cited: Option<usize>,
}

impl Sitting {
    pub fn new(cases: Vec<CaseFile>, policy: Policy) -> Self {
        Self { cases, policy }
    }

    pub fn cases(&self) -> &[CaseFile] {
        &self.cases
    }

    pub fn file(&self, Matter { case, cited }: Matter) -> &CaseFile {
        cited.map_or(&self.cases[case], |nth| &self.cases[case].citations[nth])
    }

    /// The next step, and the matters that it is for. Only unsettled claims go to a further round,
    /// and every citation is heard in one round that follows the last.
    pub fn due(&self) -> (Next, Vec<Matter>) {
        let all = || self.cases.iter().enumerate();
        let own =
            all().map(|(case, file)| (next_step(file, &self.policy), Matter { case, cited: None }));
        let cited = all().filter(|(_, file)| file.is_worth_citing());
        let cited = cited.flat_map(|(case, file)| {
            file.citations.iter().enumerate().map(move |(nth, cited)| {
                let round = self.policy.rounds;
                let step = match next_step(cited, &Policy::ONCE) {
                    Next::Search { .. } => Next::Search { round },
                    Next::Judge { .. } if file.ruling_on(cited).is_none() => Next::Judge { round },
                    _ => Next::Done,
                };
                (
                    step,
                    Matter {
                        case,
                        cited: Some(nth),
                    },
                )
            })
        });
        first_step(own)
            .or_else(|| first_step(cited))
            .unwrap_or((Next::Done, Vec::new()))
    }

    pub fn searched(&mut self, matter: Matter, outcome: Result<Gathered, Failure>) {
        let (file, policy) = self.open(matter);
        if let Next::Search { round } = next_step(file, &policy) {
            file.append(Entry::Searched(round, outcome), &policy);
        }
    }

    pub fn judged(&mut self, matter: Matter, outcome: Result<Judgement, Failure>) {
        let (file, policy) = self.open(matter);
        if let Next::Judge { round } = next_step(file, &policy) {
            file.append(Entry::Judged(round, outcome), &policy);
        }
    }

    fn open(&mut self, Matter { case, cited }: Matter) -> (&mut CaseFile, Policy) {
        match cited {
            Some(nth) => (&mut self.cases[case].citations[nth], Policy::ONCE),
            None => (&mut self.cases[case], self.policy),
        }
    }
}

/// Each step gives every matter that it was for an entry, so those that are open keep in step.
fn first_step(steps: impl Iterator<Item = (Next, Matter)>) -> Option<(Next, Vec<Matter>)> {
    let mut open = steps.filter(|(step, _)| *step != Next::Done).peekable();
    let first = open.peek()?.0.clone();
    let matters = open.filter(|own| own.0 == first).map(|own| own.1).collect();
    Some((first, matters))
}
