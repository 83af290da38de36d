//! Signs that real quotations still do not bear a verdict out.

use super::problems::Fault;
use crate::claim::Claim;
use crate::claim::checks;
use crate::evidence::citation::Cited;
use crate::evidence::retrieval::differ_in_language;
use crate::result::caveat::Doubt;
use crate::result::{ProblemKind, Verdict};
use tribunal_text::words::{share_a_word, spaced};

pub(super) fn raise(
    claim: &Claim,
    verdict: Verdict,
    supporting: &[Cited],
    refuting: &[Cited],
    faults: &[Fault],
) -> Vec<Doubt> {
    let mut doubts = Vec::new();
    // A sentence against one detail is no conflict, once a problem names that detail.
    let is_explained = match verdict {
        Verdict::PartiallyTrue => faults.iter().any(|f| f.kind != ProblemKind::Unconfirmed),
        _ => false,
    };
    if !supporting.is_empty() && !refuting.is_empty() && !is_explained {
        doubts.push(Doubt::BothSidesCited);
    }
    match verdict {
        Verdict::True | Verdict::PartiallyTrue => {
            doubts.extend(about_grounds(claim, supporting));
            doubts.extend(about_dates(&claim.text, supporting, faults));
        }
        Verdict::False => doubts.extend(about_grounds(claim, refuting)),
        Verdict::Inconclusive => {}
    }
    doubts
}

fn about_grounds(claim: &Claim, grounds: &[Cited]) -> Option<Doubt> {
    let all = |holds: &dyn Fn(Cited) -> bool| grounds.iter().all(|ground| holds(*ground));
    let wording = spaced(&claim.text);
    let is_own =
        |ground: Cited| claim.context.is_some() && wording.contains(&spaced(ground.sentence()));
    // The caller vouches for a document of their own, whatever its words.
    let is_found = all(&|ground| !ground.passage.setting.supplied);
    let in_full = claim.in_full();
    let is_translated =
        |ground: Cited| differ_in_language(&in_full, &ground.passage.sentences.join(" "));
    if is_found && all(&is_own) {
        Some(Doubt::OwnSentenceCited)
    } else if is_found && all(&|ground| is_own(ground) || spaced(ground.sentence()) == wording) {
        Some(Doubt::RepeatsClaim)
    } else if !all(&|ground| !share_a_word(&ground.stated(), &in_full)) {
        None
    } else if all(&is_translated) {
        Some(Doubt::OtherLanguageCited)
    } else {
        Some(Doubt::UnrelatedEvidence)
    }
}

fn about_dates(claim: &str, supporting: &[Cited], faults: &[Fault]) -> Vec<Doubt> {
    let stated: Vec<String> = supporting.iter().map(|cited| cited.stated()).collect();
    let sentences: Vec<&str> = stated.iter().map(String::as_str).collect();
    let is_known = |figure: &str| {
        let mut contradicted = faults
            .iter()
            .filter(|f| f.kind == ProblemKind::Contradicted);
        contradicted.any(|fault| fault.words.contains(figure))
    };
    let conflicts = checks::conflicts(claim, &sentences).into_iter();
    let unknown = conflicts.filter(|conflict| !is_known(conflict.claimed));
    let doubt = unknown.map(|conflict| Doubt::FigureConflict {
        claimed: conflict.claimed.to_owned(),
        cited: conflict.cited.to_owned(),
    });
    doubt.collect()
}
