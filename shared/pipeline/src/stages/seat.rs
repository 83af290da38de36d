//! One seat of a review. It never sees another seat's reply.

use std::collections::HashSet;

use serde_json::{Value, json};
use tribunal_core::claim::case::Next;
use tribunal_core::evidence::Passage;
use tribunal_core::result::caveat::Speaker;
use tribunal_core::review::Seat;
use tribunal_core::review::{Opinion, Past, SeatReply};
use tribunal_core::run::failure::{Failure, FailureCode};
use tribunal_core::task::Task;
use tribunal_models::{Answer, Model};

use super::context::StageContext;
use super::reading::{Reading, without_ids};
use crate::finish;
use crate::prompts::{self, Hearing, Schemas};
use crate::slot::SeatRecord;
use crate::unfinished::Halt;
use crate::{reuse, texts};

/// The facts take at most one part in this many of a prompt.
const FACTS_SHARE: usize = 6;

impl StageContext<'_> {
    pub(super) async fn seat(&self, seat: Seat) -> Result<Next, Halt> {
        let Task::Review {
            concept, options, ..
        } = self.task()
        else {
            return Ok(Next::Done);
        };
        let file = self.docket.review(&[seat]).await?.file;
        if !matches!(file.next_step(), Next::Seats { seats } if seats.contains(&seat)) {
            return Ok(Next::Done);
        }
        let (run, model) = (&self.docket.run, self.model(seat.into()).await.ok());
        let (guidance, earlier) = (options.guidance.as_ref(), run.past_of(seat, concept));
        let hearing = Hearing {
            seat,
            concept,
            guidance,
            past: &earlier,
            facts: "",
        };
        let mut facts = String::new();
        if run.input.request.checks_facts() {
            if !self.docket.have_all_sat().await? {
                return Ok(Next::Done);
            }
            let (checked, sources) = finish::facts_alone(&self.docket).await?;
            let room = model
                .as_ref()
                .map_or(0, |own| room_for_facts(own, hearing, file.passages()));
            facts = prompts::checked_facts(&checked, &sources, room);
        }
        let prompt = |past: &Past, passages: &[Passage], schemas| {
            prompts::seat(
                Hearing {
                    past,
                    facts: &facts,
                    ..hearing
                },
                passages,
                schemas,
            )
        };
        let description = texts::description(
            concept,
            &self.docket.run.input.request.files,
            file.passages(),
        );
        let mut passages = [file.passages(), &[description]].concat();
        let key = model.as_ref().map(|model| {
            let afresh = prompt(&Past::default(), &passages, Schemas::suiting(model));
            let answers = Vec::from_iter(earlier.pleas.iter().map(|own| &own.answered.answer.note));
            match prompts::key(model, &afresh) {
                key if answers.is_empty() => key,
                key => reuse::key(&(key, answers)),
            }
        });
        // The seat has the description anyway, so its numbered copy is the first thing to go.
        let fits = |model: &Model| {
            prompt(&earlier, &passages, Schemas::suiting(model)).tokens() <= model.prompt_room()
        };
        let is_numbered = model.as_ref().is_some_and(fits);
        let unshown = HashSet::from_iter(passages.pop_if(|_| !is_numbered).map(|own| own.number));
        let (mut answer, doubt) = match self.resumed(model.as_ref().zip(key.as_deref())) {
            Some(answer) => (answer, None),
            None => {
                let reading = Reading {
                    name: "review",
                    reader: Speaker::Seat(seat),
                    topic: &format!("{}\n{}", concept.name, concept.description),
                    passages: &passages,
                    prompt: &|passages, schemas| prompt(&earlier, passages, schemas),
                };
                let parse =
                    |reply: &Value| SeatReply::parse(seat, &without_ids(reply.clone(), &unshown));
                self.read_passages(reading, &parse).await?
            }
        };
        if let Some(SeatReply::Valid(opinion)) = &mut answer.value {
            if let Some(key) = key.filter(|_| answer.record.fell_back_from.is_empty()) {
                self.keep(key, json!(without_earlier_ids(opinion.clone())))
                    .await?;
            }
            earlier.carry_over(opinion);
        }
        if let Some(SeatReply::VetoOnly { .. }) = answer.value {
            answer.record.error = Some(Failure::new(
                FailureCode::IncompleteProviderResponse,
                "Seat Z vetoed, but the rest of its reply was invalid. The veto stands.",
                "Run the review again for Z's score and findings.",
            ));
        }
        let provenance = answer.provenance;
        let heard = answer.value.map(|reply| SeatRecord { reply, provenance });
        self.record(answer.record, heard, doubt).await?;
        Ok(Next::Done)
    }

    /// Its reply in a review that was cut short. After a whole review, the caller wants it asked again.
    fn resumed(&self, asked: Option<(&Model, &str)>) -> Option<Answer<SeatReply>> {
        let (model, key) = asked.filter(|_| !self.earlier().was_complete())?;
        model.reusing(SeatReply::Valid(self.earlier().get(key)?))
    }
}

/// The passages were chosen before the facts were known, so these get what they leave.
fn room_for_facts(model: &Model, hearing: Hearing, passages: &[Passage]) -> usize {
    let without = prompts::seat(
        Hearing {
            facts: " ",
            ..hearing
        },
        passages,
        Schemas::suiting(model),
    );
    (model.prompt_room().saturating_sub(without.tokens())).min(model.prompt_room() / FACTS_SHARE)
}

/// They are those of a result that the next run will not have.
fn without_earlier_ids(mut opinion: Opinion) -> Opinion {
    opinion.fixed.clear();
    opinion.answers.clear();
    opinion
        .findings
        .iter_mut()
        .for_each(|own| own.earlier_id = None);
    opinion
}
