//! Asks what the gathered passages say about a claim.

use tokio::time::timeout_at;
use tribunal_core::case::{CaseFile, Entry, Next, next_step};
use tribunal_core::caveat::{Doubt, Speaker};
use tribunal_core::failure::{Failure, FailureCode};
use tribunal_core::reply::Judgement;
use tribunal_core::stage::{Stage, StageRecord};
use tribunal_models::{Answer, builtin};

use super::context::StageContext;
use super::draft::Halt;
use super::reading::Reading;
use crate::prompts;
use crate::runner::Step;

impl StageContext<'_> {
    pub(super) async fn judge(&self, &Step { claim, round, .. }: &Step) -> Result<Next, Halt> {
        let Some(mut case) = self.docket.case(claim).await?.map(|filed| filed.file) else {
            return Ok(Next::Done);
        };
        let policy = self.docket.run.policy();
        if next_step(&case, &policy) == (Next::Judge { round }) {
            let (answer, doubt) = match self.builtin_for(Stage::Judge).await {
                Some(model) => self.weigh(case.part(round), model).await,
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

    async fn weigh(&self, case: &CaseFile, model: String) -> (Answer<Judgement>, Option<Doubt>) {
        let weighing = async {
            let judge = self.services.builtin();
            let judge = judge.ok_or_else(|| Failure::no_outcome(Stage::Judge))?;
            judge.weigh(&model, case.claim(), case.passages()).await
        };
        let outcome = timeout_at(self.deadline, weighing).await;
        let mut record = StageRecord {
            provider: Some(builtin::PROVIDER.to_owned()),
            model: Some(model.clone()),
            attempts: 1,
            estimated_cost_usd: Some(0.0),
            ..StageRecord::new(Stage::Judge)
        };
        match outcome.unwrap_or_else(|_| Err(too_slow())) {
            Ok(weighed) => {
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
        }
    }
}

fn too_slow() -> Failure {
    Failure::new(
        FailureCode::ProviderTimeout,
        "The built-in judge did not finish in time.",
        "Try again: its model may still have been downloading. TRIBUNAL_STAGE_TIMEOUT allows longer.",
    )
}
