//! What one round of search is looking for: a claim, a judge's open questions, or a concept.

use std::sync::Arc;

use tribunal_core::claim::case::{CaseFile, FollowUp};
use tribunal_core::evidence::search::{Query, ReferenceCheck, SearchTool};
use tribunal_core::evidence::{Exhibit, Passage};
use tribunal_core::stage::Stage;
use tribunal_core::task::{Concept, Depth, ReviewOptions};
use tribunal_models::Prompt;
use tribunal_store::StoreError;
use tribunal_text::words::keywords;

use crate::look_up_log::LookUpLog;
use crate::prompts::{self, Question, Schemas};
use crate::readers::{self, Reader};
use crate::stages::context::StageContext;
use crate::strategy::REVIEW_TOOLS;

/// How much of a description is searched for when planning fails.
const REVIEW_KEYWORDS: usize = 8;

pub(super) struct Brief {
    /// What passages are ranked against. The first weighs most.
    pub topics: Vec<String>,
    pub queries: Queries,
    /// In a claim's first round only, which looks up its references and may rephrase it.
    pub first_question: Option<Question>,
    /// The draft's sentence, for a claim that was found in one.
    pub own_sentence: Option<String>,
    pub tokens: usize,
    pub readers: Vec<Reader>,
    pub references: Vec<ReferenceCheck>,
    pub earlier: FollowUp,
    /// What was fetched for the claim's own citations.
    pub cited: Vec<Exhibit>,
    pub look_up_log: Arc<LookUpLog>,
}

pub(super) struct Queries {
    pub tools: &'static [SearchTool],
    pub planner: Option<Planner>,
    /// Used when there is no planner, and when it fails.
    pub given: Vec<Query>,
}

/// Makes the planning prompt for the tools that have a source.
type Planner = Box<dyn Fn(&[SearchTool]) -> Prompt + Send + Sync>;

impl StageContext<'_> {
    pub(super) async fn claim_brief(&self, case: &CaseFile) -> Result<Brief, StoreError> {
        let (claim, question) = (case.claim(), self.question(case.claim())?);
        let (planned, judged, tools) =
            (question.clone(), question.clone(), question.strategy.tools);
        let judge = self.reader(Stage::Judge, move |passages, references, schemas| {
            prompts::judge(&judged, passages, references, schemas)
        });
        let earlier = case.follow_up();
        let is_first = earlier.questions.is_empty();
        let mut topics = vec![claim.in_full()];
        topics.extend(claim.antecedent().map(str::to_owned));
        topics.extend(claim.question.clone());
        let (planner, given) = if is_first {
            let planner: Planner = Box::new(move |tools| prompts::claim_plan(&planned, tools));
            let is_planned = self.task().depth() != Depth::Quick;
            (
                is_planned.then_some(planner),
                own_words(&claim.in_full(), tools),
            )
        } else {
            // The judge's questions lead the ranking.
            let questions: Vec<&str> = earlier.questions.iter().map(|q| &*q.query).collect();
            topics.insert(0, questions.join(" "));
            (None, earlier.questions.clone())
        };
        let queries = Queries {
            tools,
            planner,
            given,
        };
        Ok(Brief {
            first_question: is_first.then_some(question),
            own_sentence: claim.context.as_ref().map(|context| context.own.clone()),
            references: case.references(),
            earlier,
            ..self.brief(topics, queries, judge.await.into_iter().collect())
        })
    }

    pub(super) async fn concept_brief(&self, concept: &Concept, options: &ReviewOptions) -> Brief {
        let mut readers = Vec::new();
        for &seat in self.task().seats() {
            let (concept, guidance) = (concept.clone(), options.guidance.clone());
            let earlier = self.earlier().findings_of(seat);
            let reader = self.reader(seat.into(), move |passages, _, schemas| {
                prompts::seat(
                    seat,
                    &concept,
                    guidance.as_ref(),
                    &earlier,
                    passages,
                    schemas,
                )
            });
            readers.extend(reader.await);
        }
        let mut keywords = keywords(&concept.description);
        keywords.truncate(REVIEW_KEYWORDS);
        let planned = concept.clone();
        let queries = Queries {
            tools: REVIEW_TOOLS,
            planner: Some(Box::new(move |tools| prompts::review_plan(&planned, tools))),
            given: own_words(&keywords.join(" "), &[SearchTool::Web]),
        };
        let topic = format!("{}\n{}", concept.name, concept.description);
        self.brief(vec![topic], queries, readers)
    }

    /// `None` when the stage takes no prompt, or has no model, which it will report itself.
    async fn reader(
        &self,
        stage: Stage,
        prompt: impl Fn(&[Passage], &[ReferenceCheck], Schemas) -> Prompt + Send + Sync + 'static,
    ) -> Option<Reader> {
        let model = self.model(stage).await.ok();
        Some(Reader::new(
            &model.filter(|m| m.builtin().is_none())?,
            prompt,
        ))
    }

    fn brief(&self, topics: Vec<String>, queries: Queries, readers: Vec<Reader>) -> Brief {
        Brief {
            topics,
            queries,
            first_question: None,
            own_sentence: None,
            tokens: readers::budget(&readers, self.task().depth().evidence_tokens()),
            readers,
            references: Vec::new(),
            earlier: FollowUp::default(),
            cited: Vec::new(),
            look_up_log: Arc::default(),
        }
    }
}

fn own_words(text: &str, tools: &[SearchTool]) -> Vec<Query> {
    let query = |&tool| Query {
        tool,
        query: text.trim().to_owned(),
    };
    tools.iter().map(query).collect()
}
