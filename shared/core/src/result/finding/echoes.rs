//! One faulty reference is also a caveat on the whole, and on each claim that cites it. A person
//! should have to dismiss it once.

use std::collections::HashMap;

use super::{Finding, Flaw};
use crate::evidence::search::ReferenceStatus as Status;
use crate::result::caveat::CaveatCode as Code;

/// Marks each finding that only repeats others. It is dismissed when they all are.
pub(super) fn link(findings: &mut [Finding<'_>]) {
    let (mut by_note, mut caveats) = (HashMap::<String, Vec<usize>>::new(), HashMap::new());
    let (mut references, mut of_claims) = (Vec::new(), HashMap::<_, Vec<usize>>::new());
    let claim_of = |own: &Finding| own.claim.map(|claim| claim.position);
    for (at, own) in findings
        .iter()
        .enumerate()
        .filter(|own| own.1.gap.is_none())
    {
        match own.kind {
            Flaw::Reference(_, entry) => {
                references.push((at, entry.status));
                for note in [entry.note.clone(), entry.named_note()] {
                    by_note.entry(note).or_default().push(at);
                }
            }
            Flaw::Caveat(caveat) => caveats.extend([((claim_of(own), &*caveat.message), at)]),
            Flaw::Problem(_) | Flaw::Verdict(_) => {
                of_claims.entry(claim_of(own)).or_default().push(at)
            }
            _ => {}
        }
    }
    // A claim's identifier may repeat a caveat that is itself a repeat, and the caveats come first.
    for at in 0..findings.len() {
        let own = &findings[at];
        let repeated: Vec<usize> = match own.kind {
            _ if own.gap.is_some() => continue,
            Flaw::Identifier(check) => {
                Vec::from_iter(caveats.get(&(claim_of(own), &*check.note)).copied())
            }
            Flaw::Caveat(caveat) if caveat.code == Code::FactContradicted => {
                of_claims.get(&claim_of(own)).cloned().unwrap_or_default()
            }
            Flaw::Caveat(caveat) => {
                let statuses: &[Status] = match caveat.code {
                    Code::ReferenceRetracted => &[Status::Retracted],
                    Code::ReferenceNotFound => &[Status::NotFound],
                    Code::ReferenceDiffers => &[Status::Differs],
                    Code::LinkDead => &[Status::NotFound, Status::Differs],
                    _ => continue,
                };
                let meant = references.iter().filter(|own| statuses.contains(&own.1));
                match own.claim {
                    Some(_) => by_note.get(&caveat.message).cloned().unwrap_or_default(),
                    None => meant.map(|own| own.0).collect(),
                }
            }
            _ => continue,
        };
        if !repeated.is_empty() {
            let is_dismissed = repeated.iter().all(|&at| findings[at].is_dismissed);
            findings[at].is_dismissed |= is_dismissed;
            findings[at].is_echo = true;
        }
    }
}
