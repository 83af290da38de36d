//! Asks what the gathered passages say about a claim.

use serde_json::json;
use tokio::time::timeout_at;
use tribunal_core::claim::case::{CaseFile, Entry, Next, next_step};
use tribunal_core::reply::Judgement;
use tribunal_core::result::caveat::{Doubt, Speaker};
use tribunal_core::run::build;
use tribunal_core::run::failure::{Failure, FailureCode};
use tribunal_core::stage::{Stage, StageRecord};
use tribunal_models::{Answer, builtin};

use super::context::StageContext;
use super::reading::Reading;
use crate::builtin::Weighed;
use crate::runner::Step;
use crate::unfinished::Halt;
use crate::{prompts, reuse};

impl StageContext<'_> {
    pub(super) async fn judge(&self, &Step { claim, round, .. }: &Step) -> Result<Next, Halt> {
        let Some(mut case) = self.docket.case(claim).await?.map(|filed| filed.file) else {
            return Ok(Next::Done);
        };
        let policy = self.docket.run.policy();
        if next_step(&case, &policy) == (Next::Judge { round }) {
            let (answer, doubt) = match self.builtin_for(Stage::Judge).await {
                Some(model) => self.weigh(case.part(round), model).await?,
                None => self.ask_judge(case.part(round)).await?,
            };
            let Some(standing) = self.record(answer.record, answer.value, doubt).await? else {
                return Ok(Next::Done);
            };
            case.append(Entry::Judged(round, standing.outcome), &policy);
        }
        Ok(next_step(&case, &policy))
    }

    async fn ask_judge(&self, case: &CaseFile) -> Result<(Answer<Judgement>, Option<Doubt>), Halt> {
        let (question, references) = (self.question(case.claim())?, case.references());
        let reading = Reading {
            reader: Speaker::Judge,
            topic: &question.claim.text,
            passages: case.passages(),
            prompt: &|passages, schemas| prompts::judge(&question, passages, &references, schemas),
        };
        let parse = |reply: &_| Judgement::parse(reply, question.strategy.tools);
        self.read_passages(reading, &parse).await
    }

    async fn weigh(
        &self,
        case: &CaseFile,
        model: String,
    ) -> Result<(Answer<Judgement>, Option<Doubt>), Halt> {
        // Its rules are code, so the build stands for its prompt.
        let setup = (
            &model,
            self.services.settings().get("TRIBUNAL_BUILTIN_DIR"),
            build::current().short(),
        );
        let passages = case
            .passages()
            .iter()
            .map(|own| (own.number, &own.origin.title, &own.sentences, &own.setting));
        let key = reuse::key(&(setup, case.claim(), Vec::from_iter(passages)));
        let earlier: Option<Weighed> = self.earlier().get(&key);
        let reused = earlier.is_some();
        let weighing = async {
            let judge = self.services.builtin();
            let judge = judge.ok_or_else(|| Failure::no_outcome(Stage::Judge))?;
            match earlier {
                Some(weighed) => Ok(weighed),
                None => judge.weigh(&model, case.claim(), case.passages()).await,
            }
        };
        let outcome = timeout_at(self.deadline, weighing).await;
        let mut record = StageRecord {
            provider: Some(builtin::PROVIDER.to_owned()),
            model: Some(model.clone()),
            attempts: (!reused).into(),
            reused,
            estimated_cost_usd: Some(0.0),
            ..StageRecord::new(Stage::Judge)
        };
        Ok(match outcome.unwrap_or_else(|_| Err(too_slow())) {
            Ok(weighed) => {
                self.keep(key, json!(weighed)).await?;
                record.model = Some(weighed.model);
                (
                    Answer::new(Some(weighed.judgement), record, None),
                    weighed.doubt,
                )
            }
            Err(failure) => {
                record.error = Some(failure);
                (Answer::new(None, record, None), None)
            }
        })
    }
}

fn too_slow() -> Failure {
    Failure::new(
        FailureCode::ProviderTimeout,
        "The built-in judge did not finish in time.",
        "Try again: its model may still have been downloading. TRIBUNAL_STAGE_TIMEOUT allows longer.",
    )
}
