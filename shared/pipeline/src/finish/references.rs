//! The result of a document's references, and the doubts that they raise.

use std::collections::HashMap;

use tribunal_core::claim::case::{CitedSource, Next};
use tribunal_core::evidence::search::ReferenceStatus;
use tribunal_core::result::caveat::Doubt;
use tribunal_core::result::{Body, Reference, ReferenceAudit};
use tribunal_references::{Audited, Cited};
use tribunal_store::StoreError;
use tribunal_text::wording::listed_briefly;

use super::builder::ResultBuilder;
use super::extraction::extraction;
use crate::docket::Docket;
use crate::request::LookUps;

/// Something that can be wrong with a reference: its test, its doubt, and what is said of several.
type Fault = (fn(&Audited) -> bool, fn(String) -> Doubt, &'static str);

const FAULTS: [Fault; 7] = [
    (
        |own| own.status == ReferenceStatus::Retracted,
        Doubt::ReferenceRetracted,
        "Retracted",
    ),
    (
        |own| own.status == ReferenceStatus::NotFound && !own.is_link_dead,
        Doubt::ReferenceNotFound,
        "Not found",
    ),
    (
        |own| own.status == ReferenceStatus::Differs && !own.is_link_dead,
        Doubt::ReferenceDiffers,
        "Not as cited",
    ),
    (|own| own.is_link_dead, Doubt::LinkDead, "A dead link"),
    (
        |own| own.has_concern,
        Doubt::ReferenceConcern,
        "Under an expression of concern",
    ),
    (
        |own| own.may_be_retracted,
        Doubt::RetractionNotChecked,
        "An index failed, so a retraction may have been missed",
    ),
    (
        |own| own.status == ReferenceStatus::NotChecked,
        Doubt::ReferenceNotChecked,
        "Not checked",
    ),
];

#[derive(Default)]
pub(super) struct Audit<'a> {
    pub references: Vec<Reference>,
    findings: Vec<(&'a Cited, Audited)>,
    /// The further works that were found in an entry, by its position.
    others: HashMap<usize, Vec<usize>>,
    /// What is said once, of all the references that no index was asked about.
    unasked: Option<Doubt>,
}

/// For a run that checks nothing else.
pub(super) async fn alone(
    builder: &mut ResultBuilder,
    docket: &Docket<'_>,
) -> Result<Body, StoreError> {
    let extracted = extraction(builder, docket).await?;
    let audit = Audit::of(builder, docket).await?;
    builder.doubt(None, extracted.iter().flat_map(|own| own.doubts.clone()));
    builder.doubt(
        None,
        (extracted.is_some() && audit.references.is_empty()).then_some(Doubt::NoReferences),
    );
    builder.is_incomplete |= audit.findings.iter().any(|(_, finding)| finding.is_outage);
    let draft = docket.run.input.request.files.draft.as_ref();
    let name = draft.and_then(|draft| draft.name.clone());
    Ok(Body::References(Box::new(ReferenceAudit::new(
        name,
        audit.references,
    ))))
}

impl<'a> Audit<'a> {
    pub async fn of(
        builder: &mut ResultBuilder,
        docket: &'a Docket<'_>,
    ) -> Result<Self, StoreError> {
        let (look_up_log, look_ups) = (
            docket.look_up_log().await?,
            docket.run.input.request.look_ups(),
        );
        let Some(bibliography) = docket.run.drawn().map(|own| &own.bibliography) else {
            return Ok(Self::default());
        };
        builder.add_stages(look_up_log.stages.clone());
        builder.is_incomplete |= look_up_log.stages.iter().any(|turn| turn.error.is_some());
        if let due @ Next::LookUp { .. } = docket.next_for_document().await? {
            builder.add_missing(&due, |_| {});
            builder.is_incomplete = true;
        }
        let all = bibliography.references.iter().enumerate();
        let mut findings: Vec<_> = all
            .map(|(at, cited)| (cited, look_up_log.finding(at, cited, look_ups)))
            .collect();
        let reference = |(cited, own): &(&Cited, Audited)| {
            // A correction counts its bytes in the whole entry.
            let corrected = own.corrected.as_ref().filter(|_| own.text.is_none());
            let edit = corrected.zip(docket.run.draft()).and_then(|(own, draft)| {
                own.edit(
                    cited,
                    &draft.document,
                    draft.name.as_deref().unwrap_or_default(),
                )
            });
            Reference {
                edit,
                ..own.reference(cited)
            }
        };
        let mut references = Vec::from_iter(findings.iter().map(reference));
        // What shared an entry's place comes last, so that every other keeps its position.
        let mut others = HashMap::<usize, Vec<usize>>::new();
        for at in 0..findings.len() {
            let cited = findings[at].0;
            for (part, (other, finding)) in (2..).zip(std::mem::take(&mut findings[at].1.others)) {
                others.entry(at).or_default().push(references.len());
                references.push(Reference {
                    id: format!("{}, part {part}", cited.id),
                    ..finding.reference(&other)
                });
                findings.push((cited, finding));
            }
        }
        let audit = Self {
            references,
            others,
            findings,
            unasked: match look_ups {
                LookUps::Made => None,
                LookUps::NotAskedFor => Some(Doubt::LookUpNotAskedFor),
                LookUps::Waived => Some(Doubt::ReferencesNotLookedUp),
            },
        };
        let unlisted = bibliography.unlisted;
        builder.doubt(
            None,
            (unlisted > 0).then_some(Doubt::ReferencesUnlisted(unlisted)),
        );
        builder.doubt(None, audit.doubts());
        Ok(audit)
    }

    pub fn citations(&self, cites: &[usize]) -> Vec<CitedSource<'_>> {
        let source = |&at: &usize| CitedSource {
            reference: &self.references[at],
            extent: self.findings[at].1.extent(self.findings[at].0),
        };
        cites.iter().map(source).collect()
    }

    /// What is wrong with the references that one claim cites.
    pub fn doubts_of(&self, cites: &[usize]) -> Vec<Doubt> {
        let mut doubts = Vec::new();
        let others = cites.iter().filter_map(|at| self.others.get(at)).flatten();
        for &at in
            (cites.iter().chain(others)).filter(|&&at| !self.is_unasked(&self.findings[at].1))
        {
            let (reference, finding) = (&self.references[at], &self.findings[at].1);
            let faults = FAULTS.iter().filter(|(applies, ..)| applies(finding));
            doubts.extend(faults.map(|(_, doubt, _)| doubt(reference.named_note())));
        }
        doubts
    }

    fn doubts(&self) -> Vec<Doubt> {
        let doubt = |(applies, doubt, words): &Fault| {
            let all = self.references.iter().zip(&self.findings);
            let names: Vec<String> = all
                .filter(|(_, own)| applies(&own.1) && !self.is_unasked(&own.1))
                .map(|(own, _)| own.name())
                .collect();
            (!names.is_empty()).then(|| doubt(format!("{words}: {}.", listed_briefly(&names))))
        };
        let is_any_unasked = self.findings.iter().any(|own| self.is_unasked(&own.1));
        let unasked = self.unasked.clone().filter(|_| is_any_unasked);
        FAULTS.iter().filter_map(doubt).chain(unasked).collect()
    }

    fn is_unasked(&self, finding: &Audited) -> bool {
        self.unasked.is_some() && finding.status == ReferenceStatus::NotChecked
    }
}
