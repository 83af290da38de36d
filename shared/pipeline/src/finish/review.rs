//! The result of a review: its facts, and then its seats.

use tribunal_core::claim::case::Next;
use tribunal_core::result::caveat::{Doubt, Lack};
use tribunal_core::result::{Body, Source};
use tribunal_core::review::synthesis::Prelude;
use tribunal_core::review::{Facts, Seat};
use tribunal_core::task::Concept;
use tribunal_store::StoreError;

use super::builder::ResultBuilder;
use super::claims;
use crate::docket::{Docket, Filed};
use crate::texts;

/// `only` is a consult's seat.
pub(super) async fn whole(
    builder: &mut ResultBuilder,
    docket: &Docket<'_>,
    concept: &Concept,
    only: Option<Seat>,
) -> Result<Body, StoreError> {
    let (input, mut prelude) = (&docket.run.input, Prelude::default());
    let seats = input.request.task.seats();
    if input.request.checks_facts() {
        let facts = facts(builder, docket).await?;
        builder.add_caveats(facts.caveats());
        builder.is_incomplete |= !facts.is_complete;
        prelude.facts = Some(facts);
    }
    for &seat in seats {
        let past = docket.run.past_of(seat, concept);
        prelude.pleas.extend(past.pleas);
        prelude.unheard.extend(past.unheard);
    }
    let Filed {
        file,
        stages,
        doubts,
    } = docket.review(seats).await?;
    builder.add_stages(stages);
    let due = file.next_step();
    builder.add_missing(&due, |_| {});
    if due == Next::FIRST {
        builder.add_missing(
            &Next::Seats {
                seats: seats.to_vec(),
            },
            |_| {},
        );
    }
    let description = texts::description(concept, &input.request.files, file.passages());
    let concluded = file.conclude(
        input.run_id.as_str(),
        (concept, description),
        only,
        prelude,
        &mut builder.sources,
    );
    builder.add_searches(file.searches());
    builder.add_passages(None, None, &file.passages().into());
    builder.is_incomplete |= concluded
        .doubts
        .iter()
        .any(|d| matches!(d, Doubt::SeatsFailed(_)));
    let is_lost = input.earlier.had_documents() && file.has_no_evidence();
    builder.doubt(
        None,
        is_lost.then_some(Doubt::SeatsWithoutEvidence(Lack::NotSentAgain)),
    );
    builder.doubt(None, concluded.doubts.into_iter().chain(doubts));
    Ok(concluded.body)
}

/// The facts as the result will have them, for a seat to read, with the sources that they quote.
pub(crate) async fn facts_alone(docket: &Docket<'_>) -> Result<(Facts, Vec<Source>), StoreError> {
    let mut builder = ResultBuilder::default();
    let facts = facts(&mut builder, docket).await?;
    Ok((facts, builder.sources.into_sources()))
}

async fn facts(builder: &mut ResultBuilder, docket: &Docket<'_>) -> Result<Facts, StoreError> {
    let found = claims::document(builder, docket).await?;
    Ok(Facts {
        is_complete: !builder.is_incomplete && found.claims_not_checked == 0,
        found,
    })
}
