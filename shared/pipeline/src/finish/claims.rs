//! The result of verifying one claim, or a document's claims.

use tribunal_core::claim::case::{
    Citations, conclude, next_step, weigh_citations, weigh_shared_citations,
};
use tribunal_core::result::caveat::Doubt;
use tribunal_core::result::{Body, Cite, ClaimVerdict, DocumentClaim, DocumentVerdicts};
use tribunal_core::stage::Stage;
use tribunal_store::StoreError;

use super::builder::ResultBuilder;
use super::extraction::extraction;
use super::references::Audit;
use crate::docket::{Docket, Filed};
use crate::slot::Extracted;

pub(super) async fn one(
    builder: &mut ResultBuilder,
    docket: &Docket<'_>,
) -> Result<Body, StoreError> {
    Ok(Body::Claim(Box::new(
        verdict(builder, docket, 0, None).await?.0,
    )))
}

pub(super) async fn document(
    builder: &mut ResultBuilder,
    docket: &Docket<'_>,
) -> Result<Body, StoreError> {
    let Some(extracted) = extraction(builder, docket).await? else {
        return Ok(Body::Document(Box::default()));
    };
    builder.is_incomplete = !extracted.unread.is_empty();
    builder.doubt(None, gaps(extracted));
    let audit = Audit::of(builder, docket).await?;
    let mut claims = Vec::new();
    for (position, drawn) in extracted.claims.iter().enumerate() {
        builder.doubt(
            Some(position),
            drawn.is_own_words.then_some(Doubt::OwnWordsJudged),
        );
        let (verdict, cites) =
            verdict(builder, docket, position, Some(audit.citations(drawn))).await?;
        builder.doubt(Some(position), audit.doubts_of(drawn));
        claims.push(DocumentClaim {
            verdict,
            cites,
            place: drawn.found.place.clone(),
            position: None,
        });
    }
    weigh_shared_citations(&mut claims, &audit.references, &builder.sources);
    claims.iter_mut().for_each(DocumentClaim::place_problems);
    Ok(Body::Document(Box::new(DocumentVerdicts {
        document_name: docket
            .run
            .input
            .request
            .files
            .draft
            .as_ref()
            .and_then(|draft| draft.name.clone()),
        coverage: None,
        set_aside: Vec::new(),
        counts: claims.iter().map(|claim| &claim.verdict).collect(),
        claims,
        claims_not_checked: extracted.unchecked.len(),
        unchecked_claims: extracted.unchecked.clone(),
        unread_parts: extracted.unread.clone(),
        references: audit.references,
        document_text: None,
    })))
}

fn gaps(extracted: &Extracted) -> Vec<Doubt> {
    let mut doubts = extracted.doubts.clone();
    let taken_up = extracted.claims.len();
    if !extracted.unread.is_empty() {
        doubts.push(Doubt::PartUnread);
    } else if taken_up == 0 {
        doubts.push(Doubt::NoClaims);
    }
    if !extracted.unchecked.is_empty() {
        let found = taken_up + extracted.unchecked.len();
        doubts.push(Doubt::ClaimsUnchecked { taken_up, found });
    }
    doubts
}

async fn verdict(
    builder: &mut ResultBuilder,
    docket: &Docket<'_>,
    position: usize,
    citations: Option<Citations<'_>>,
) -> Result<(ClaimVerdict, Vec<Cite>), StoreError> {
    let case = docket.case(position).await?;
    let Filed {
        file,
        stages,
        doubts,
    } = case.ok_or_else(|| StoreError::damaged("a run's claim"))?;
    let (policy, claim) = (docket.run.policy(), docket.run.label(Some(position)));
    let mut conclusion = conclude(&file, &policy, &mut builder.sources);
    let weigh =
        |citations| weigh_citations(&file, &citations, &mut conclusion, &mut builder.sources);
    let cites = citations.map(weigh).unwrap_or_default();
    let mut judges = stages.iter().filter(|record| record.stage == Stage::Judge);
    let judge = judges.nth(conclusion.round.unwrap_or(0).into());
    let verdict = ClaimVerdict {
        provider: judge.and_then(|record| record.provider.clone()),
        model: judge.and_then(|record| record.model.clone()),
        ..conclusion.verdict
    };
    builder.is_incomplete |= !conclusion.is_complete;
    builder.add_stages(stages);
    builder.add_missing(&next_step(&file, &policy), claim);
    builder.add_evidence(claim, &conclusion.searches, &conclusion.shown);
    for (cite, shown) in &cites {
        builder.add_passages(claim, Some(&cite.reference), shown);
    }
    builder.doubt(claim, conclusion.doubts.into_iter().chain(doubts));
    Ok((verdict, cites.into_iter().map(|(cite, _)| cite).collect()))
}
