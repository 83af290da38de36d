//! Collects what every result lists: stages, searches, sources, passages and caveats.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use tribunal_core::claim::case::Next;
use tribunal_core::evidence::Passage;
use tribunal_core::evidence::citation::passage_id;
use tribunal_core::evidence::search::SearchRecord;
use tribunal_core::files::sha256;
use tribunal_core::result::caveat::{Caveat, Doubt};
use tribunal_core::result::{Body, RunResult, ShownPassage, Source, SourceList, Status};
use tribunal_core::run::failure::Failure;
use tribunal_core::stage::{Stage, StageRecord};
use tribunal_models::builtin;

use crate::reuse::Reusable;

/// A `claim` is a position in a document run.
#[derive(Default)]
pub(super) struct ResultBuilder {
    pub sources: SourceList,
    /// The build behind each outcome that was read.
    pub builds: Vec<Option<String>>,
    pub is_incomplete: bool,
    pub question_sha256: Option<String>,
    /// The positions of the claims that a later run should judge again, in order.
    pub unsettled: Vec<usize>,
    /// What their sittings have paid for.
    pub reusable: Reusable,
    stages: Vec<StageRecord>,
    searches: Vec<SearchRecord>,
    showings: Vec<Showing>,
    caveats: Vec<Caveat>,
}

/// Passages that were shown for an unbroken run of claims.
struct Showing {
    claims: Option<[usize; 2]>,
    /// The one that they were read for, if a citation was judged.
    reference: Option<String>,
    passages: Arc<[Passage]>,
}

impl ResultBuilder {
    pub fn add_stages(&mut self, stages: Vec<StageRecord>) {
        self.builds.extend(stages.iter().map(|s| s.build.clone()));
        self.stages.extend(stages);
    }

    /// Lists the stages that are still `due` as failed.
    pub fn add_missing(&mut self, due: &Next, label: impl Fn(&mut StageRecord)) {
        let stages = match due {
            Next::Extract => vec![Stage::Extract],
            Next::LookUp { .. } => vec![Stage::LookUp],
            Next::Search { .. } => vec![Stage::Search],
            Next::Judge { .. } => vec![Stage::Judge],
            Next::Seats { seats } => seats.iter().map(|&seat| seat.into()).collect(),
            Next::Sittings { .. } | Next::Wait { .. } | Next::Done => Vec::new(),
        };
        for stage in stages {
            let mut record = StageRecord::failed(stage, Failure::no_outcome(stage));
            label(&mut record);
            self.stages.push(record);
        }
    }

    pub fn add_searches(&mut self, searches: &[SearchRecord]) {
        self.searches.extend_from_slice(searches);
    }

    pub fn add_passages(
        &mut self,
        claim: Option<usize>,
        reference: Option<&str>,
        passages: &Arc<[Passage]>,
    ) {
        let is_same = |own: &&mut Showing| {
            Arc::ptr_eq(&own.passages, passages) && own.reference.as_deref() == reference
        };
        match self
            .showings
            .last_mut()
            .filter(is_same)
            .and_then(|own| own.claims.as_mut())
        {
            Some([_, last]) if claim == Some(*last + 1) => *last += 1,
            _ if passages.is_empty() => {}
            _ => self.showings.push(Showing {
                claims: claim.map(|own| [own, own]),
                reference: reference.map(str::to_owned),
                passages: passages.clone(),
            }),
        }
    }

    pub fn add_caveats(&mut self, caveats: impl Iterator<Item = Caveat>) {
        self.caveats.extend(caveats);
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
        let passages = listed_once(&self.showings, &mut self.sources);
        let mut result = RunResult {
            sources: with_digests(self.sources.into_sources(), &passages),
            searches: self.searches,
            question_sha256: self.question_sha256,
            passages,
            reusable: self.reusable,
            ..RunResult::new(run_id.to_owned(), status, body, self.stages)
        };
        let mut seen = HashSet::new();
        self.caveats.retain(|caveat| seen.insert(caveat.clone()));
        result.set_caveats(self.caveats);
        result
    }
}

/// What came from a search has no file, so its digest is of its sentences, one to a line.
fn with_digests(mut sources: Vec<Source>, passages: &[ShownPassage]) -> Vec<Source> {
    let mut shown = HashMap::<&str, Vec<&str>>::new();
    for own in passages {
        let sentences = own.sentences.iter().map(String::as_str);
        shown.entry(&own.source).or_default().extend(sentences);
    }
    for Source { id, origin } in sources.iter_mut().filter(|own| own.origin.sha256.is_none()) {
        origin.sha256 = shown.get(&**id).map(|own| sha256(own.join("\n")));
    }
    sources
}

fn listed_once(showings: &[Showing], sources: &mut SourceList) -> Vec<ShownPassage> {
    let (mut all, mut places) = (Vec::new(), HashMap::new());
    for Showing {
        claims,
        reference,
        passages,
    } in showings
    {
        for passage in passages.iter() {
            let source = sources.id_of(&passage.origin);
            let place = (
                source.clone(),
                reference,
                passage.setting.before,
                &passage.sentences,
            );
            let at = *places.entry(place).or_insert(all.len());
            if at == all.len() {
                all.push(ShownPassage {
                    claim: claims.map(|own| own[0]),
                    shown_for: Vec::new(),
                    reference: reference.clone(),
                    id: passage_id(passage.number),
                    source,
                    sentences: passage.sentences.clone(),
                });
            }
            match (all[at].shown_for.last_mut(), claims) {
                (Some([_, last]), Some([first, end])) if *last + 1 == *first => *last = *end,
                _ => all[at].shown_for.extend(claims),
            }
        }
    }
    all
}
