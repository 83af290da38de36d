//! Finds the claims in a document, a chunk at a time.

mod chunks;
mod citing;
mod known;
mod placing;
mod statements;

use std::collections::HashSet;

use futures::{StreamExt, stream};
use tribunal_core::claim::case::Next;
use tribunal_core::claim::checks::Draft;
use tribunal_core::files::Files;
use tribunal_core::reply::parse_claims;
use tribunal_core::result::UnreadPart;
use tribunal_core::result::caveat::Doubt;
use tribunal_core::run::failure::Failure;
use tribunal_core::stage::{Stage, StageRecord};
use tribunal_core::task::Task;
use tribunal_models::{Answer, Model};
use tribunal_text::document::Document;

use tribunal_references::Bibliography;

use self::chunks::{Chunk, Drawn};
use self::known::Known;
pub(crate) use self::statements::is_refusal;
use super::ask::Asking;
use super::context::StageContext;
use crate::prompts::{self, Schemas};
use crate::readers::chunk_tokens;
use crate::slot::Extracted;
use crate::texts;
use crate::unfinished::{Halt, absorb};

const CHUNKS_AT_ONCE: usize = 8;

impl StageContext<'_> {
    pub(super) async fn extract(&self) -> Result<Next, Halt> {
        let files = &self.docket.run.input.request.files;
        let (Task::Document { max_claims, .. }, Some(draft)) =
            (self.task(), texts::draft(self.task(), files))
        else {
            return Ok(Next::Done);
        };
        if self.docket.extracted().await?.is_some() {
            return Ok(self.docket.next_for_document().await?);
        }
        let document = draft.document.clone();
        let bibliography = self
            .off_thread(move |run| citing::bibliography(run, &document))
            .await;
        let (record, mut extracted) = match self.docket.run.input.request.only_references {
            true => (StageRecord::new(Stage::Extract), Extracted::default()),
            false => self.read(&draft.document, &bibliography).await?,
        };
        citing::settle(
            &mut extracted,
            bibliography,
            self.docket.run.input.request.looks_up(),
        );
        if files.draft.is_none() {
            extracted.doubts.extend(
                Files {
                    draft: Some(draft),
                    ..Files::default()
                }
                .doubts(),
            );
        }
        let wanted = extracted.claims.len().min(*max_claims);
        let allowed = self.afford(wanted).await;
        let beyond = extracted.claims.drain(allowed..).map(|drawn| drawn.found);
        extracted.unchecked.splice(..0, beyond);
        extracted
            .doubts
            .extend((allowed < wanted).then_some(Doubt::DailyCapReached));
        Ok(match self.record(record, Some(extracted), None).await? {
            Some(standing) => self.docket.knowing(standing).next_for_document().await?,
            None => Next::Done,
        })
    }

    async fn read(
        &self,
        document: &Document,
        bibliography: &Bibliography,
    ) -> Result<(StageRecord, Extracted), Halt> {
        let model = self.model(Stage::Extract).await;
        let model = model.ok().filter(|model| model.builtin().is_none());
        let room = model.as_ref().map_or(usize::MAX, Model::context_room);
        let (whole, question) = (
            Chunk::whole(document, bibliography),
            self.docket.run.input.request.question.as_deref(),
        );
        let setup = |model: &Model| {
            prompts::key(
                model,
                &prompts::extract(question, "", &whole.part, Schemas::Stable),
            )
        };
        let known = model
            .as_ref()
            .map(|model| Known::of(&whole, &setup(model), self.earlier()));
        let chunks = whole.cut(chunk_tokens(room), |at| {
            !known.as_ref().is_some_and(|known| known.has(at))
        });
        let asked: Vec<_> = chunks
            .iter()
            .map(|chunk| self.read_chunk(chunk, known.as_ref()))
            .collect();
        let answers: Vec<_> = stream::iter(asked).buffered(CHUNKS_AT_ONCE).collect().await;
        let answers = answers.into_iter().collect::<Result<Vec<_>, _>>()?;
        let (mut total, mut extracted) = (StageRecord::new(Stage::Extract), Extracted::default());
        let draft = Draft::new(document.text());
        if let Some(known) = &known {
            placing::add(&mut extracted, &whole, &known.drawn(), &draft);
            self.draft().await?.reusable.extend(known.reusable());
            total.reused = chunks.is_empty();
        }
        for (chunk, (drawn, record)) in chunks.iter().zip(answers) {
            placing::add(&mut extracted, chunk, &drawn, &draft);
            if let Some(error) = record.error.clone() {
                add_unread(&mut extracted.unread, chunk, error);
            }
            absorb(&mut total, record);
        }
        // "Yes." holds no claim by itself, and is all that its question was given.
        let has_nothing =
            extracted.claims.is_empty() && extracted.unchecked.is_empty() && total.error.is_none();
        if has_nothing && question.is_some() && whole.cut(chunk_tokens(room), |_| true).len() == 1 {
            placing::add(&mut extracted, &whole, whole.as_answer().as_slice(), &draft);
        }
        extracted
            .claims
            .sort_by_key(|drawn| drawn.found.place.start);
        let mut seen = HashSet::new();
        extracted
            .claims
            .retain(|drawn| seen.insert(placing::identity(drawn)));
        extracted
            .doubts
            .extend((!extracted.unchecked.is_empty()).then_some(Doubt::ClaimsUnplaced));
        Ok((total, extracted))
    }

    async fn read_chunk(
        &self,
        chunk: &Chunk<'_>,
        known: Option<&Known>,
    ) -> Result<(Vec<Drawn>, StageRecord), Halt> {
        if self.builtin_for(Stage::Extract).await.is_some() {
            return Ok((
                chunk.drawn(&chunk.statements()),
                StageRecord::new(Stage::Extract),
            ));
        }
        let question = self.docket.run.input.request.question.as_deref();
        let prompt = |model: &Model| {
            prompts::extract(
                question,
                &chunk.earlier,
                &chunk.part,
                Schemas::suiting(model),
            )
        };
        // With no claim in its place the reply is no reading of this text, however well formed.
        let parse = |reply: &_| {
            let claims = parse_claims(reply)?;
            if !claims.is_empty() && claims.iter().all(|raw| chunk.sentences_of(raw).is_empty()) {
                return Err("`sentences` must hold ids of the numbered sentences".to_owned());
            }
            Ok(claims)
        };
        let asking = Asking {
            name: &format!("{:?}", chunk.characters()),
            deadline: self.deadline,
            prompt: &prompt,
            validate: &parse,
        };
        let Answer { value, record, .. } = self.ask(asking).await?;
        let drawn = chunk.drawn(value.as_deref().unwrap_or_default());
        if let Some(known) = known.filter(|_| value.is_some() && record.fell_back_from.is_empty()) {
            self.draft()
                .await?
                .reusable
                .extend(known.learnt(chunk, &drawn));
        }
        Ok((drawn, record))
    }

    /// How many of `wanted` claims the daily cap allows. The first was paid for at the door, and
    /// a counter that cannot be reached allows no more.
    async fn afford(&self, wanted: usize) -> usize {
        let Some(allowance) = &self.docket.run.input.claim_allowance else {
            return wanted;
        };
        let mut allowed = wanted.min(1);
        let mut amount = wanted - allowed;
        while let Some(counters) = self.counters.filter(|_| amount > 0) {
            match counters.take(allowance, amount as u64).await {
                Ok(true) => {
                    allowed += amount;
                    amount = amount.min(wanted - allowed);
                }
                Ok(false) => amount /= 2,
                Err(_) => break,
            }
        }
        allowed
    }
}

fn add_unread(unread: &mut Vec<UnreadPart>, chunk: &Chunk, error: Failure) {
    let (start, end) = chunk.characters();
    match unread.last_mut() {
        Some(last) if last.error == error && chunk.follows(last.end) => last.end = end,
        _ => unread.push(UnreadPart { start, end, error }),
    }
}
