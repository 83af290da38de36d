//! Collects what every result lists: stages, searches, sources, passages and caveats.

use std::collections::HashSet;

use tribunal_core::claim::case::Next;
use tribunal_core::evidence::Passage;
use tribunal_core::evidence::citation::passage_id;
use tribunal_core::evidence::search::SearchRecord;
use tribunal_core::result::caveat::{Caveat, Doubt};
use tribunal_core::result::{Body, RunResult, ShownPassage, SourceList, Status};
use tribunal_core::run::failure::Failure;
use tribunal_core::stage::{Stage, StageRecord};
use tribunal_models::builtin;

/// A `claim` is a position in a document run.
#[derive(Default)]
pub(super) struct ResultBuilder {
    pub sources: SourceList,
    /// The build behind each outcome that was read.
    pub builds: Vec<Option<String>>,
    pub is_incomplete: bool,
    stages: Vec<StageRecord>,
    searches: Vec<SearchRecord>,
    passages: Vec<ShownPassage>,
    caveats: Vec<Caveat>,
}

impl ResultBuilder {
    pub fn add_stages(&mut self, stages: Vec<StageRecord>) {
        self.builds.extend(stages.iter().map(|s| s.build.clone()));
        self.stages.extend(stages);
    }

    /// Lists the stages that are still `due` as failed.
    pub fn add_missing(&mut self, due: &Next, claim: Option<usize>) {
        let stages = match due {
            Next::Extract => vec![Stage::Extract],
            Next::LookUp { .. } => vec![Stage::LookUp],
            Next::Search { .. } => vec![Stage::Search],
            Next::Judge { .. } => vec![Stage::Judge],
            Next::Seats { seats } => seats.iter().map(|&seat| seat.into()).collect(),
            Next::Claims { .. } | Next::Wait { .. } | Next::Done => Vec::new(),
        };
        self.stages
            .extend(stages.into_iter().map(|stage| StageRecord {
                claim,
                ..StageRecord::failed(stage, Failure::no_outcome(stage))
            }));
    }

    pub fn add_evidence(
        &mut self,
        claim: Option<usize>,
        searches: &[SearchRecord],
        shown: &[Passage],
    ) {
        self.searches.extend_from_slice(searches);
        self.add_passages(claim, None, shown);
    }

    /// `reference` is the one that they were read for, if a citation was judged.
    pub fn add_passages(
        &mut self,
        claim: Option<usize>,
        reference: Option<&str>,
        shown: &[Passage],
    ) {
        self.passages
            .extend(shown.iter().map(|passage| ShownPassage {
                claim,
                reference: reference.map(str::to_owned),
                id: passage_id(passage.number),
                source: self.sources.id_of(&passage.origin),
                sentences: passage.sentences.clone(),
            }));
    }

    pub fn doubt(&mut self, claim: Option<usize>, doubts: impl IntoIterator<Item = Doubt>) {
        let caveats = doubts.into_iter().map(|doubt| doubt.caveat(claim));
        self.caveats.extend(caveats);
    }

    /// Present when the built-in judge gave any verdict.
    pub fn small_judge(&self) -> Option<Doubt> {
        let is_its = |s: &&StageRecord| {
            s.provider.as_deref() == Some(builtin::PROVIDER) && s.error.is_none()
        };
        let model = self.stages.iter().find(is_its)?.model.as_deref();
        let is_measured = model == Some(builtin::DEFAULT_MODEL);
        Some(Doubt::SmallJudge { is_measured })
    }

    pub fn into_result(mut self, run_id: &str, body: Body) -> RunResult {
        let status = Status::complete_if(!self.is_incomplete);
        // Seats are listed in their own order, whichever of them left an outcome.
        if matches!(body, Body::Review(_)) {
            self.stages.sort_by_key(|record| record.stage as u8);
        }
        let mut result = RunResult {
            sources: self.sources.into_sources(),
            searches: self.searches,
            passages: self.passages,
            ..RunResult::new(run_id.to_owned(), status, body, self.stages)
        };
        let mut seen = HashSet::new();
        self.caveats.retain(|caveat| seen.insert(caveat.clone()));
        result.set_caveats(self.caveats);
        result
    }
}
