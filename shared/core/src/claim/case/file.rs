//! A claim's entries, and what to do next.

use std::sync::Arc;

use super::gathered::{Found, Gathered};
use super::next::{Next, Round};
use crate::claim::Claim;
use crate::claim::gate;
use crate::evidence::retraction::Retractions;
use crate::evidence::search::{Query, ReferenceCheck};
use crate::evidence::{Origin, Passage};
use crate::limits::CITATIONS_A_CLAIM;
use crate::reply::Judgement;
use crate::result::Verdict;
use crate::run::failure::Failure;
use crate::task::Depth;

/// Its entries are always those that [`next_step`] asked for, in that order.
#[derive(Debug, Clone, PartialEq)]
pub struct CaseFile {
    claim: Claim,
    entries: Vec<Entry>,
    /// One for each cited source, in which the claim is judged against that source alone.
    pub(super) citations: Vec<CaseFile>,
}

/// An `Err` is a stage that gave no outcome.
#[derive(Debug, Clone, PartialEq)]
pub enum Entry {
    Searched(Round, Result<Gathered, Failure>),
    Judged(Round, Result<Judgement, Failure>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Policy {
    /// How many times search and judge may run.
    pub rounds: Round,
}

/// What the earlier rounds leave to the next search.
#[derive(Default)]
pub struct FollowUp {
    pub questions: Vec<Query>,
    pub shown: Arc<[Passage]>,
    /// The numbers of the passages that were cited on each side, in any round.
    pub refuting: Vec<usize>,
    pub supporting: Vec<usize>,
}

/// One reply of the judge, with what it read. Retractions that were learnt later are marked.
pub(super) struct Hearing<'a> {
    pub round: Round,
    pub judgement: &'a Judgement,
    pub passages: Arc<[Passage]>,
}

/// Of the claim itself, apart from its citations.
pub fn next_step(case: &CaseFile, policy: &Policy) -> Next {
    match case.entries.last() {
        None => Next::FIRST,
        Some(&Entry::Searched(round, Ok(ref findings))) if case.is_worth_hearing(findings) => {
            Next::Judge { round }
        }
        Some(&Entry::Judged(round, Ok(ref judgement)))
            if round + 1 < policy.rounds && case.is_left_open_by(judgement) =>
        {
            Next::Search { round: round + 1 }
        }
        Some(_) => Next::Done,
    }
}

impl CaseFile {
    pub fn new(claim: Claim) -> Self {
        Self {
            claim,
            entries: Vec::new(),
            citations: Vec::new(),
        }
    }

    /// For a claim that cites this many sources which may be read.
    pub fn citing(claim: Claim, sources: usize) -> Self {
        Self {
            citations: vec![Self::new(claim.clone()); sources.min(CITATIONS_A_CLAIM)],
            ..Self::new(claim)
        }
    }

    /// An entry that was not asked for, because it comes twice or late, changes nothing.
    pub fn append(&mut self, entry: Entry, policy: &Policy) {
        let step = match entry {
            Entry::Searched(round, _) => Next::Search { round },
            Entry::Judged(round, _) => Next::Judge { round },
        };
        if step == next_step(self, policy) {
            self.entries.push(entry);
        }
    }

    pub fn claim(&self) -> &Claim {
        &self.claim
    }

    /// What the latest search chose for the judge.
    pub fn passages(&self) -> &[Passage] {
        self.findings().last().map_or(&[], Gathered::passages)
    }

    /// The same, as the claims of one call share them.
    pub fn shared_passages(&self) -> Arc<[Passage]> {
        let latest = self.findings().last().and_then(Gathered::shared);
        latest.cloned().unwrap_or_default()
    }

    /// The look-ups of every round.
    pub fn references(&self) -> Vec<ReferenceCheck> {
        let all = self.findings().flat_map(|findings| &findings.references);
        all.cloned().collect()
    }

    /// Empty before the first ruling.
    pub fn follow_up(&self) -> FollowUp {
        let mut follow_up = FollowUp {
            shown: self.shown(),
            ..FollowUp::default()
        };
        for hearing in self.hearings() {
            let ruling = gate::rule(&self.claim, hearing.judgement, &hearing.passages);
            let (refuting, supporting) = (ruling.refuting.iter(), ruling.supporting.iter());
            follow_up
                .refuting
                .extend(refuting.map(|c| c.passage.number));
            follow_up
                .supporting
                .extend(supporting.map(|c| c.passage.number));
            follow_up.questions.clone_from(&hearing.judgement.follow_up);
        }
        follow_up
    }

    pub(super) fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub(super) fn findings(&self) -> impl Iterator<Item = &Gathered> {
        self.entries.iter().filter_map(|entry| match entry {
            Entry::Searched(_, findings) => findings.as_ref().ok(),
            Entry::Judged(..) => None,
        })
    }

    /// Every passage of every round, once.
    pub(super) fn shown(&self) -> Arc<[Passage]> {
        let rounds = Vec::from_iter(self.findings().filter_map(Gathered::shared));
        if let [only] = rounds[..] {
            return self.marked(only);
        }
        let mut shown = Vec::from_iter(rounds.into_iter().flat_map(|own| own.iter()));
        shown.sort_by_key(|passage| passage.number);
        shown.dedup_by_key(|passage| passage.number);
        self.marked(&shown.into_iter().cloned().collect())
    }

    pub(super) fn hearings(&self) -> Vec<Hearing<'_>> {
        let hearings = self.entries.windows(2).filter_map(|pair| match pair {
            [
                Entry::Searched(_, Ok(findings)),
                Entry::Judged(round, Ok(judgement)),
            ] => Some(Hearing {
                round: *round,
                judgement,
                passages: self.marked(&findings.shared().cloned().unwrap_or_default()),
            }),
            _ => None,
        });
        hearings.collect()
    }

    /// What the judge made of one cited source. The claim's own hearing serves when it read the same
    /// sentences, or found the claim true from that source alone, and then no call is paid for.
    pub(super) fn ruling_on<'a>(&'a self, cited: &'a Self) -> Option<Hearing<'a>> {
        let (source, shown) = (&cited.passages().first()?.origin, cited.passages().iter());
        let serves = |own: &Hearing| {
            let ruling = gate::rule(&self.claim, own.judgement, &own.passages);
            let mut origins = ruling.supporting.iter().map(|cited| &cited.passage.origin);
            let is_source = |o: &Origin| (&o.url, &o.title) == (&source.url, &source.title);
            let read = own.passages.iter().map(|passage| &passage.sentences);
            read.eq(shown.map(|passage| &passage.sentences))
                || ruling.verdict == Verdict::True && origins.all(is_source)
        };
        let heard = cited.hearings().pop();
        heard.or_else(|| self.hearings().pop().filter(serves))
    }

    /// With nothing to read, a judge can still tell a concept's proposals from its statements.
    fn is_worth_hearing(&self, findings: &Gathered) -> bool {
        match findings.found {
            Found::Passages(_) => true,
            Found::SourcesFailed(_) => false,
            Found::Nothing { .. } | Found::NowhereToLook => self.claim.is_of_concept(),
        }
    }

    /// A source cannot support an opinion, and a judge that has just failed is not asked again.
    pub(super) fn is_worth_citing(&self) -> bool {
        match self.entries.last() {
            Some(Entry::Judged(_, judgement)) => {
                (judgement.as_ref()).is_ok_and(|own| gate::is_checkable(&self.claim, own))
            }
            Some(Entry::Searched(_, findings)) => findings.is_ok(),
            None => false,
        }
    }

    /// They are copied only when a retraction is known, since every claim of a draft may share them.
    fn marked(&self, passages: &Arc<[Passage]>) -> Arc<[Passage]> {
        let (mut known, mut passages) = (Retractions::default(), passages.clone());
        self.findings()
            .for_each(|findings| known.add(&findings.retractions));
        let is_news = |own: &Passage| !own.origin.retracted && known.cover(&own.origin);
        if known != Retractions::default() && passages.iter().any(is_news) {
            let all = Arc::make_mut(&mut passages).iter_mut();
            all.for_each(|passage| known.mark(&mut passage.origin));
        }
        passages
    }

    /// It is the gated verdict that counts: one that was set aside has settled nothing.
    fn is_left_open_by(&self, judgement: &Judgement) -> bool {
        let is_open = |own: Hearing| {
            gate::rule(&self.claim, judgement, &own.passages).verdict == Verdict::Inconclusive
        };
        !judgement.follow_up.is_empty()
            && gate::is_checkable(&self.claim, judgement)
            && self.hearings().pop().is_some_and(is_open)
    }
}

impl Policy {
    pub(super) const ONCE: Self = Self { rounds: 1 };
}

impl FollowUp {
    /// For two claims that were shown the same passages.
    pub fn and(mut self, other: Self) -> Self {
        self.questions.extend(other.questions);
        self.refuting.extend(other.refuting);
        self.supporting.extend(other.supporting);
        self
    }
}

impl From<Depth> for Policy {
    fn from(depth: Depth) -> Self {
        let rounds = depth.rounds();
        Self { rounds }
    }
}
