//! What the check of a description's own statements means for its review.

use crate::result::caveat::{Caveat, Doubt};
use crate::result::{ClaimVerdict, DocumentVerdicts, ProblemKind, Verdict};

#[derive(Debug, Clone, PartialEq)]
pub struct Facts {
    pub found: DocumentVerdicts,
    /// False when any of the work failed or was left undone.
    pub is_complete: bool,
}

/// Of one statement. The gravest comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Contradicted,
    Unconfirmed,
    Confirmed,
    /// A proposal, an opinion or a heading.
    NoClaim,
}

impl Standing {
    pub fn of(claim: &ClaimVerdict) -> Self {
        let is_contradicted = claim.verdict == Some(Verdict::False)
            || claim.evidence.iter().any(|own| !own.supports)
            || (claim.problems.iter()).any(|own| own.kind != ProblemKind::Unconfirmed);
        match () {
            () if is_contradicted => Self::Contradicted,
            () if claim.is_no_claim() => Self::NoClaim,
            () if claim.holds() => Self::Confirmed,
            () => Self::Unconfirmed,
        }
    }
}

impl Facts {
    /// Each with its position.
    pub fn that_are(&self, standing: Standing) -> impl Iterator<Item = (usize, &ClaimVerdict)> {
        let all = self.found.claims.iter().map(|own| &own.verdict).enumerate();
        all.filter(move |own| Standing::of(own.1) == standing)
    }

    pub fn caveats(&self) -> impl Iterator<Item = Caveat> {
        let contradicted = self.that_are(Standing::Contradicted);
        let open = self.that_are(Standing::Unconfirmed).count();
        let of_all = [
            (!self.is_complete).then_some(Doubt::FactsNotChecked),
            (self.is_complete && open > 0).then_some(Doubt::FactsUnconfirmed(open)),
        ];
        (of_all.into_iter().flatten().map(|own| own.caveat(None)))
            .chain(contradicted.map(|own| Doubt::FactContradicted.caveat(Some(own.0))))
    }
}
