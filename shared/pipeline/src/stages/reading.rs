//! Puts a question about passages to a model, with as many of them as its key has room for.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::{Mutex, PoisonError};

use serde_json::Value;
use tribunal_core::evidence::Passage;
use tribunal_core::evidence::citation::positions;
use tribunal_core::evidence::retrieval::narrowed;
use tribunal_core::result::caveat::{Doubt, Speaker};
use tribunal_models::{Answer, Model, Prompt, Validate};

use super::ask::Asking;
use super::context::StageContext;
use crate::prompts::Schemas;
use crate::unfinished::Halt;

/// In the form of an id, so that it is reported like any other that was never shown.
const UNSHOWN_ID: &str = "P0.0";

pub(super) struct Reading<'a> {
    /// Tells it from the stage's other questions.
    pub name: &'a str,
    pub reader: Speaker,
    /// What the passages are ranked against, if some have to go.
    pub topic: &'a str,
    pub passages: &'a [Passage],
    pub prompt: &'a (dyn Fn(&[Passage], Schemas) -> Prompt + Send + Sync),
}

impl StageContext<'_> {
    /// Search fits the passages to what is known of the key, which a first call can add to.
    pub(super) async fn read_passages<T: Send>(
        &self,
        reading: Reading<'_>,
        validate: Validate<'_, T>,
    ) -> Result<(Answer<T>, Option<Doubt>), Halt> {
        let left_out = Mutex::new(HashSet::new());
        let left_out = || left_out.lock().unwrap_or_else(PoisonError::into_inner);
        let prompt = |model: &Model| {
            let shown = reading.shown_to(model);
            *left_out() = &numbers(reading.passages) - &numbers(&shown);
            (reading.prompt)(&shown, Schemas::suiting(model))
        };
        let asking = Asking {
            name: reading.name,
            deadline: self.deadline,
            prompt: &prompt,
            validate: &|reply| validate(&without_ids(reply.clone(), &left_out())),
        };
        let answer = self.ask(asking).await?;
        let (reader, chosen) = (reading.reader, reading.passages.len());
        let shown = chosen - left_out().len();
        let is_narrowed = shown < chosen && answer.value.is_some();
        Ok((
            answer,
            is_narrowed.then_some(Doubt::NarrowedForKey {
                reader,
                shown,
                chosen,
            }),
        ))
    }
}

impl Reading<'_> {
    fn shown_to(&self, model: &Model) -> Cow<'_, [Passage]> {
        let (schemas, room) = (Schemas::suiting(model), model.prompt_room());
        let fits = |passages: &[Passage]| (self.prompt)(passages, schemas).tokens() <= room;
        if room == model.context_room() || fits(self.passages) {
            return self.passages.into();
        }
        // With no room for any, the whole prompt fails by name, or goes to a fallback.
        narrowed(self.passages, self.topic, fits).map_or(self.passages.into(), Cow::Owned)
    }
}

fn numbers(passages: &[Passage]) -> HashSet<usize> {
    passages.iter().map(|passage| passage.number).collect()
}

/// The gate knows every passage of the case, and would take a guessed id for one that was read.
pub(super) fn without_ids(value: Value, passages: &HashSet<usize>) -> Value {
    let clean = |value| without_ids(value, passages);
    match value {
        Value::String(id) if positions(&id).is_some_and(|(p, _)| passages.contains(&p)) => {
            UNSHOWN_ID.into()
        }
        Value::Array(items) => items.into_iter().map(clean).collect(),
        Value::Object(fields) => fields
            .into_iter()
            .map(|(name, v)| (name, clean(v)))
            .collect(),
        other => other,
    }
}
