//! What one round of search is looking for: claims, a judge's open questions, or a concept.

use std::sync::Arc;

use tribunal_core::claim::Claim;
use tribunal_core::claim::case::FollowUp;
use tribunal_core::evidence::search::{Query, ReferenceCheck, SearchTool};
use tribunal_core::evidence::{Exhibit, Passage};
use tribunal_core::reply::most_queries;
use tribunal_core::stage::Stage;
use tribunal_core::task::{Concept, Depth, ReviewOptions};
use tribunal_models::Prompt;
use tribunal_store::StoreError;

use crate::look_up_log::LookUpLog;
use crate::minutes::{Minutes, Panel};
use crate::prompts::{self, Evidence, Hearing, Question, Schemas};
use crate::readers::{self, Reader};
use crate::stages::context::StageContext;
use crate::strategy::REVIEW_TOOLS;

pub(super) struct Brief {
    /// What passages are ranked against. The first weighs most.
    pub topics: Vec<String>,
    pub queries: Queries,
    /// In the first round only, which looks up the claims' references and may rephrase them.
    pub first_question: Option<Question>,
    /// The claims, when they come from a draft. Several weigh alike.
    pub own_sentences: Vec<String>,
    /// Whether all of the caller's sources come on top of `tokens`.
    pub is_whole: bool,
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
    pub most: usize,
}

/// Makes the planning prompt for the tools that have a source.
type Planner = Box<dyn Fn(&[SearchTool]) -> Prompt + Send + Sync>;

impl StageContext<'_> {
    pub(super) async fn claim_brief(
        &self,
        minutes: &Minutes,
        panel: &Panel,
    ) -> Result<Brief, StoreError> {
        let question = self.question(minutes.claims(panel))?;
        let (planned, judged, tools) =
            (question.clone(), question.clone(), question.strategy.tools);
        let judge = self.reader(Stage::Judge, move |passages, references, schemas| {
            prompts::judge(
                &judged,
                Evidence {
                    passages,
                    references,
                    shared: 0,
                },
                schemas,
            )
        });
        let files = Vec::from_iter(panel.matters.iter().map(|&own| minutes.sitting.file(own)));
        let earlier = files
            .iter()
            .map(|own| own.follow_up())
            .reduce(FollowUp::and)
            .unwrap_or_default();
        let (claims, is_first) = (
            files.iter().map(|own| own.claim()),
            earlier.questions.is_empty(),
        );
        let mut topics = Vec::from_iter(claims.clone().map(Claim::in_full));
        let (planner, given) = if is_first {
            let planner: Planner = Box::new(move |tools| prompts::claim_plan(&planned, tools));
            // A concept may be confidential, so its sentences are never searched for as they are.
            let open = topics.iter().filter(|_| !question.is_of_concept());
            let given = open.flat_map(|own| own_words(own, tools));
            (
                (self.task().depth() != Depth::Quick).then_some(planner),
                given.collect(),
            )
        } else {
            // The judge's questions lead the ranking.
            let questions: Vec<&str> = earlier.questions.iter().map(|q| &*q.query).collect();
            topics.insert(0, questions.join(" "));
            (None, earlier.questions.clone())
        };
        topics.extend(claims.clone().filter_map(Claim::antecedent));
        topics.extend(claims.take(1).filter_map(|own| own.question.clone()));
        let queries = Queries {
            tools,
            planner,
            given,
            most: most_queries(files.len()),
        };
        let own_sentences = question.texts().filter(|_| !question.is_lone());
        Ok(Brief {
            own_sentences: own_sentences.map(str::to_owned).collect(),
            references: files.iter().flat_map(|own| own.references()).collect(),
            earlier,
            first_question: is_first.then_some(question),
            ..self.brief(
                topics,
                queries,
                judge.await.into_iter().collect(),
                files.len(),
            )
        })
    }

    pub(super) async fn concept_brief(&self, concept: &Concept, options: &ReviewOptions) -> Brief {
        let mut readers = Vec::new();
        for &seat in self.task().seats() {
            let (concept, guidance) = (concept.clone(), options.guidance.clone());
            let past = self.docket.run.past_of(seat, &concept);
            let reader = self.reader(seat.into(), move |passages, _, schemas| {
                let hearing = Hearing {
                    seat,
                    concept: &concept,
                    guidance: guidance.as_ref(),
                    past: &past,
                    facts: "",
                };
                prompts::seat(hearing, passages, schemas)
            });
            readers.extend(reader.await);
        }
        let planned = concept.clone();
        let queries = Queries {
            tools: REVIEW_TOOLS,
            planner: Some(Box::new(move |tools| prompts::review_plan(&planned, tools))),
            given: Vec::new(),
            most: most_queries(1),
        };
        let topic = format!("{}\n{}", concept.name, concept.description);
        self.brief(vec![topic], queries, readers, 1)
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

    fn brief(
        &self,
        topics: Vec<String>,
        queries: Queries,
        readers: Vec<Reader>,
        claims: usize,
    ) -> Brief {
        Brief {
            topics,
            queries,
            first_question: None,
            own_sentences: Vec::new(),
            is_whole: false,
            tokens: readers::budget(
                &readers,
                readers::chosen_tokens(self.task().depth(), claims),
            ),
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
