//! The result of verifying one claim, or a draft's sentences.

use chrono::Utc;
use serde_json::json;
use tribunal_core::claim::case::{CaseFile, conclude, weigh_citations};
use tribunal_core::claim::checks::only_declines;
use tribunal_core::draft::{Ruled, check_against_itself};
use tribunal_core::evidence::Origin;
use tribunal_core::result::caveat::{Caveat, CaveatCode, Doubt};
use tribunal_core::result::{Body, Cite, ClaimVerdict, DocumentVerdicts, RunResult};
use tribunal_core::review::DESCRIPTION;
use tribunal_core::stage::{Stage, StageRecord};
use tribunal_store::StoreError;
use tribunal_text::date::timestamp;
use tribunal_text::sentences;

use super::builder::ResultBuilder;
use super::extraction::extraction;
use super::references::Audit;
use crate::docket::Docket;
use crate::minutes::Listing;
use crate::open_run::OpenRun;
use crate::precedent::Precedents;
use crate::schedule::Schedule;

/// A verdict, with its position and what its sentence cites.
type Concluded = (usize, ClaimVerdict, Vec<Cite>);

pub(super) async fn one(
    builder: &mut ResultBuilder,
    docket: &Docket<'_>,
) -> Result<Body, StoreError> {
    let concluded = sitting(builder, docket, 0, None).await?.pop();
    let (_, verdict, _) = concluded.ok_or_else(|| StoreError::damaged("a run's claim"))?;
    let declines = |at| only_declines(&verdict.claim[at]);
    let is_refusal = sentences::split(&verdict.claim).into_iter().all(declines);
    builder.doubt(None, is_refusal.then_some(Doubt::OnlyDeclines));
    Ok(Body::Claim(Box::new(verdict)))
}

pub(super) async fn document(
    builder: &mut ResultBuilder,
    docket: &Docket<'_>,
) -> Result<DocumentVerdicts, StoreError> {
    let (run, mut ruled) = (&docket.run, Vec::new());
    let extracted = extraction(builder, docket).await?;
    let audit = Audit::of(builder, docket).await?;
    if let Some(extracted) = extracted {
        let schedule = &extracted.schedule;
        builder.doubt(None, extracted.doubts.clone());
        let mut all = reused(builder, run, schedule)?;
        for number in 0..schedule.sittings().len() {
            all.extend(sitting(builder, docket, number, Some(&audit)).await?);
        }
        all.sort_by_key(|own| own.0);
        for (position, verdict, cites) in all {
            builder.doubt(Some(position), audit.doubts_of(&run.cites(position).0));
            ruled.push(Ruled {
                line: schedule.taken[position].line,
                verdict,
                cites,
            });
        }
    }
    if let Some(draft) = run.draft() {
        let origin = Origin {
            title: match run.ledger().is_of_concept {
                true => DESCRIPTION.to_owned(),
                false => draft.name.clone().unwrap_or_else(|| "The draft".to_owned()),
            },
            url: None,
            published: None,
            retrieved_at: timestamp(Utc::now()),
            retracted: false,
            sha256: draft.sha256.clone(),
        };
        check_against_itself(
            &draft.document,
            run.ledger(),
            &origin,
            &mut ruled,
            &mut builder.sources,
        );
    }
    let mut found = run.ledger().close(ruled);
    found.document_name = run.draft().and_then(|draft| draft.name.clone());
    found.references = audit.references;
    let mut gaps = extracted.map_or(Vec::new(), |_| gaps(&found));
    // A concept may well be all proposal.
    gaps.retain(|own| !run.ledger().is_of_concept || matches!(own, Doubt::ClaimsUnchecked { .. }));
    builder.doubt(None, gaps);
    Ok(found)
}

/// Files each ruling that a later run may take over.
pub(super) fn keep_rulings(result: &mut RunResult, run: &OpenRun, unsettled: &[usize]) {
    let (precedents, now) = (Precedents::of(Some(result)), Utc::now());
    let taken = run.drawn().into_iter().flat_map(|own| &own.schedule.taken);
    let settled = taken
        .enumerate()
        .filter(|own| unsettled.binary_search(&own.0).is_err());
    let kept = Vec::from_iter(settled.filter_map(|(position, own)| {
        let asked_at = match &own.precedent {
            Some(earlier) => earlier.2,
            None => run.input.request.reaches_out().then_some(now),
        };
        Some((own.key.clone(), json!(precedents.keep(position, asked_at)?)))
    }));
    result.reusable.extend(kept);
}

fn gaps(found: &DocumentVerdicts) -> Vec<Doubt> {
    let (taken_up, left) = (found.claims.len(), found.claims_not_checked);
    let declines = found
        .claims
        .iter()
        .any(|own| only_declines(&own.verdict.claim));
    let is_empty = left == 0 && found.counts.no_claim == taken_up;
    let doubts = [
        (left > 0).then_some(Doubt::ClaimsUnchecked {
            taken_up,
            found: taken_up + left,
        }),
        is_empty.then_some(Doubt::NoClaims),
        (is_empty && declines).then_some(Doubt::OnlyDeclines),
    ];
    doubts.into_iter().flatten().collect()
}

/// The rulings that the earlier result settles, with one record for each unbroken run of them.
fn reused(
    builder: &mut ResultBuilder,
    run: &OpenRun,
    schedule: &Schedule,
) -> Result<Vec<Concluded>, StoreError> {
    let earlier = run.input.earlier.result.as_ref();
    let (precedents, mut all) = (Precedents::of(earlier), Vec::<Concluded>::new());
    for (position, own) in schedule.taken.iter().enumerate() {
        let Some(kept) = &own.precedent else { continue };
        let taken = precedents.take(kept, &mut builder.sources);
        let (claim, caveats) = taken.ok_or_else(|| StoreError::damaged("an earlier ruling"))?;
        builder.add_caveats(caveats.iter().map(|&own| Caveat {
            claim: Some(position),
            id: None,
            ..own.clone()
        }));
        all.push((position, claim.verdict, claim.cites));
    }
    let was_in_part =
        !all.is_empty() && earlier.is_some_and(|own| own.has_caveat(CaveatCode::ShownInPart));
    builder.doubt(None, was_in_part.then_some(Doubt::ShownInPart));
    let record = |own: &[Concluded]| StageRecord {
        claim: Some(own[0].0),
        last_claim: own[1..].last().map(|own| own.0),
        provider: own[0].1.provider.clone(),
        model: own[0].1.model.clone(),
        reused: true,
        build: run.input.build.clone(),
        ..StageRecord::new(Stage::Judge)
    };
    builder.add_stages(
        all.chunk_by(|one, next| one.0 + 1 == next.0)
            .map(record)
            .collect(),
    );
    Ok(all)
}

/// Only a draft has an `audit`.
async fn sitting(
    builder: &mut ResultBuilder,
    docket: &Docket<'_>,
    number: usize,
    audit: Option<&Audit<'_>>,
) -> Result<Vec<Concluded>, StoreError> {
    let minutes = docket.sitting(number).await?;
    let minutes = minutes.ok_or_else(|| StoreError::damaged("a run's sitting"))?;
    let unsettled = builder.unsettled.len();
    builder.add_stages(minutes.stages);
    builder.add_missing(&minutes.sitting.due().0, |record| {
        docket.run.label(record, Some(number))
    });
    builder.add_searches(&minutes.searches);
    let cases = minutes.sitting.cases().iter().zip(minutes.entries);
    let all = cases
        .map(|(file, listing)| weigh(builder, &docket.run, file, listing, audit))
        .collect();
    // Once every sentence is settled, its ruling is all that a later run needs.
    if builder.unsettled.len() > unsettled {
        builder.reusable.extend(minutes.reusable);
    }
    Ok(all)
}

fn weigh(
    builder: &mut ResultBuilder,
    run: &OpenRun,
    file: &CaseFile,
    mut listing: Listing,
    audit: Option<&Audit<'_>>,
) -> Concluded {
    let claim = audit.map(|_| listing.position);
    let mut conclusion = conclude(file, &run.policy(), &mut builder.sources);
    let cited = audit.map_or(Vec::new(), |audit| audit.citations(&listing.cites));
    let cites = weigh_citations(file, &cited, &mut conclusion, &mut builder.sources);
    let judge = listing.judges.remove(&conclusion.round.unwrap_or(0));
    (conclusion.verdict.provider, conclusion.verdict.model) = judge.unwrap_or_default();

    builder.is_incomplete |= !conclusion.is_complete;
    builder
        .unsettled
        .extend((!conclusion.is_complete || listing.had_fallback).then_some(listing.position));
    builder.add_passages(claim, None, &conclusion.shown);
    for (cite, shown) in &cites {
        builder.add_passages(claim, Some(&cite.reference), shown);
    }
    builder.doubt(claim, conclusion.doubts.into_iter().chain(listing.doubts));
    (
        listing.position,
        conclusion.verdict,
        cites.into_iter().map(|own| own.0).collect(),
    )
}
