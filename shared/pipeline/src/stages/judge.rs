//! Asks what the gathered passages say about a sitting's claims.

use std::collections::BTreeMap;
use std::sync::Arc;

use futures::future::join_all;
use tribunal_core::claim::case::Next;
use tribunal_core::evidence::Passage;
use tribunal_core::evidence::search::ReferenceCheck;
use tribunal_core::reply::Judgement;
use tribunal_core::result::caveat::{Doubt, Speaker};
use tribunal_core::run::failure::{Failure, FailureCode};
use tribunal_core::stage::{Stage, StageRecord};
use tribunal_models::Answer;

use super::context::StageContext;
use super::reading::Reading;
use crate::minutes::{Minutes, Panel};
use crate::prompts;
use crate::prompts::{Evidence, Question};
use crate::runner::Step;
use crate::schedule::Showing;
use crate::slot::Heard;
use crate::unfinished::{Halt, absorb};

impl StageContext<'_> {
    pub(super) async fn judge(&self, &Step { sitting, round, .. }: &Step) -> Result<Next, Halt> {
        let Some(mut minutes) = self.docket.sitting(sitting).await? else {
            return Ok(Next::Done);
        };
        if minutes.sitting.due().0 == (Next::Judge { round }) {
            let (panels, builtin) = (minutes.panels(), self.builtin_for(Stage::Judge).await);
            let parts = match builtin {
                Some(model) => {
                    join_all(
                        panels
                            .iter()
                            .map(|panel| self.weigh(&minutes, panel, &model)),
                    )
                    .await
                }
                None => join_all(panels.iter().map(|panel| self.rule(&minutes, panel))).await,
            };
            let (mut total, mut heard) = (StageRecord::new(Stage::Judge), Vec::new());
            for part in parts {
                let (record, own) = part?;
                absorb(&mut total, record);
                heard.extend(own);
            }
            let Some(standing) = self.record(total, Some(heard), None).await? else {
                return Ok(Next::Done);
            };
            minutes.add_rulings(round, standing);
        }
        Ok(minutes.sitting.due().0)
    }

    /// Asks again for each claim that a reply leaves out, and by halves when a reply is cut off.
    async fn rule(
        &self,
        minutes: &Minutes,
        panel: &Panel,
    ) -> Result<(StageRecord, Vec<Heard>), Halt> {
        let (claims, mut total) = (minutes.claims(panel), StageRecord::new(Stage::Judge));
        let files = Vec::from_iter(panel.matters.iter().map(|&own| minutes.sitting.file(own)));
        let (mut heard, mut waiting) = (BTreeMap::new(), vec![Vec::from_iter(0..claims.len())]);
        while let Some(mut open) = waiting.pop() {
            let question = self.question(open.iter().map(|&at| claims[at].clone()).collect())?;
            let references = Vec::from_iter(open.iter().flat_map(|&at| files[at].references()));
            let name = format!(
                "{}+{} on {:?}",
                question.claims[0].0,
                open.len(),
                panel.cited
            );
            let (
                Answer {
                    value, mut record, ..
                },
                doubt,
            ) = self
                .ask_judge(&name, &question, files[0].passages(), &references)
                .await?;
            let is_cut_off = |own: &mut Failure| {
                own.code == FailureCode::ProviderOutputTruncated && open.len() > 1
            };
            if record.error.take_if(is_cut_off).is_some() {
                waiting.extend([open.split_off(open.len() / 2), open]);
            } else {
                let (has_failed, mut rulings) = (value.is_none(), value.into_iter().flatten());
                open.retain(|&at| {
                    let ruling = rulings.next().flatten();
                    let is_left_out = ruling.is_none() && !has_failed;
                    heard.insert(at, Heard::new(ruling, &record, doubt.clone()));
                    is_left_out
                });
                waiting.extend(Some(open).filter(|own| !own.is_empty()));
            }
            absorb(&mut total, record);
        }
        Ok((total, heard.into_values().collect()))
    }

    /// A valid reply rules on at least one claim.
    async fn ask_judge(
        &self,
        name: &str,
        question: &Question,
        passages: &[Passage],
        references: &[ReferenceCheck],
    ) -> Result<(Answer<Vec<Option<Judgement>>>, Option<Doubt>), Halt> {
        let run = &self.docket.run;
        let is_cached = run
            .drawn()
            .is_some_and(|own| own.schedule.showing == Showing::Cached);
        let whole = if is_cached {
            run.whole()
        } else {
            Arc::default()
        };
        let reading = Reading {
            name,
            reader: Speaker::Judge,
            topic: &Vec::from_iter(question.texts()).join(" "),
            passages,
            prompt: &|passages, schemas| {
                let shared = if passages.starts_with(&whole) {
                    whole.len()
                } else {
                    0
                };
                prompts::judge(
                    question,
                    Evidence {
                        passages,
                        references,
                        shared,
                    },
                    schemas,
                )
            },
        };
        let (positions, tools) = (
            Vec::from_iter(question.claims.iter().map(|own| own.0)),
            question.strategy.tools,
        );
        let parse = |reply: &_| match question.is_lone() {
            true => Judgement::parse(reply, tools).map(|own| vec![Some(own)]),
            false => Judgement::parse_rulings(reply, &positions, tools),
        };
        self.read_passages(reading, &parse).await
    }
}
