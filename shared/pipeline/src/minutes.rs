//! A sitting, with the record of each stage that has worked on it.

use std::collections::{BTreeMap, HashMap};

use tribunal_core::claim::Claim;
use tribunal_core::claim::case::{CaseFile, Gathered, Matter, Round, Sitting};
use tribunal_core::evidence::search::SearchRecord;
use tribunal_core::result::caveat::Doubt;
use tribunal_core::run::failure::Failure;
use tribunal_core::stage::{Stage, StageRecord};
use tribunal_references::identifiers;

use crate::open_run::OpenRun;
use crate::reuse::Reusable;
use crate::slot::{Heard, Recorded, Stored};

pub(crate) struct Minutes {
    pub sitting: Sitting,
    /// One for each case.
    pub entries: Vec<Listing>,
    pub stages: Vec<StageRecord>,
    pub searches: Vec<SearchRecord>,
    pub reusable: Reusable,
}

/// What the case itself does not know.
pub(crate) struct Listing {
    pub position: usize,
    call: usize,
    /// Positions among the references. Those that may be read come first.
    pub cites: Vec<usize>,
    /// The provider and the model that were asked in each round.
    pub judges: HashMap<Round, (Option<String>, Option<String>)>,
    pub doubts: Vec<Doubt>,
    pub had_fallback: bool,
}

/// Matters that are shown the same passages, in one call.
pub(crate) struct Panel {
    pub matters: Vec<Matter>,
    /// The position of the reference that they cite, when that alone is heard.
    pub cited: Option<usize>,
}

impl Minutes {
    /// `None` when the run has no such sitting.
    pub fn open(run: &OpenRun, number: usize) -> Option<Self> {
        let (mut cases, mut entries) = (Vec::new(), Vec::new());
        for (call, positions) in run.calls_of(number)?.iter().enumerate() {
            for &position in positions {
                let (cites, readable) = run.cites(position);
                cases.push(CaseFile::citing(run.claim(position)?, readable));
                entries.push(Listing {
                    position,
                    call,
                    cites,
                    judges: HashMap::new(),
                    doubts: Vec::new(),
                    had_fallback: false,
                });
            }
        }
        Some(Self {
            sitting: Sitting::new(cases, run.policy()),
            entries,
            stages: Vec::new(),
            searches: Vec::new(),
            reusable: Reusable::new(),
        })
    }

    /// Those that the next step is for. Its outcome lists them in this order.
    pub fn panels(&self) -> Vec<Panel> {
        let mut panels = BTreeMap::<_, Vec<Matter>>::new();
        for matter in self.sitting.due().1 {
            let Listing { call, cites, .. } = &self.entries[matter.case];
            let cited = matter.cited.map(|nth| cites[nth]);
            panels.entry((*call, cited)).or_default().push(matter);
        }
        panels
            .into_iter()
            .map(|((_, cited), matters)| Panel { matters, cited })
            .collect()
    }

    /// Each with its position.
    pub fn claims(&self, panel: &Panel) -> Vec<(usize, Claim)> {
        let claim = |own: &Matter| {
            (
                self.entries[own.case].position,
                self.sitting.file(*own).claim().clone(),
            )
        };
        panel.matters.iter().map(claim).collect()
    }

    pub fn add_search(&mut self, run: &OpenRun, recorded: Recorded<Vec<Stored>>) {
        let (mut all, failure) = self.enter(recorded, Stage::Search);
        for Panel { matters, .. } in self.panels() {
            let gathered = all.next().map(|own| own.restored(|| run.whole()));
            self.searches
                .extend(gathered.iter().flat_map(|own| own.searches.clone()));
            for matter in matters {
                let own = gathered
                    .clone()
                    .map(|own| share_of(self.sitting.file(matter).claim(), own));
                self.sitting
                    .searched(matter, own.ok_or_else(|| failure.clone()));
            }
        }
    }

    pub fn add_rulings(&mut self, round: Round, recorded: Recorded<Vec<Heard>>) {
        let (mut all, failure) = self.enter(recorded, Stage::Judge);
        for matter in self.panels().into_iter().flat_map(|own| own.matters) {
            let listing = &mut self.entries[matter.case];
            let outcome = all.next().map_or_else(
                || Err(failure.clone()),
                |heard| {
                    listing.judges.insert(round, (heard.provider, heard.model));
                    listing.doubts.extend(heard.doubt);
                    listing.had_fallback |= heard.is_fallback;
                    heard.outcome
                },
            );
            self.sitting.judged(matter, outcome);
        }
    }

    /// The stage's outcomes, and what stands in for any that it lacks.
    fn enter<T>(
        &mut self,
        mut recorded: Recorded<Vec<T>>,
        stage: Stage,
    ) -> (std::vec::IntoIter<T>, Failure) {
        self.stages.push(recorded.record);
        self.reusable.append(&mut recorded.reusable);
        match recorded.outcome {
            Ok(all) => (all.into_iter(), Failure::no_outcome(stage)),
            Err(failure) => (Vec::new().into_iter(), failure),
        }
    }
}

/// Of a sitting's look-ups, each sentence gets those of its own identifiers.
fn share_of(claim: &Claim, mut gathered: Gathered) -> Gathered {
    if claim.context.is_some() && !gathered.references.is_empty() {
        let own = identifiers(&claim.text);
        gathered
            .references
            .retain(|check| own.iter().any(|one| one.id == check.reference));
    }
    gathered
}
