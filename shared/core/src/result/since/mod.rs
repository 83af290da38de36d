//! Says what is fixed, still open and new since an earlier result.
//!
//! Nothing counts as fixed merely because it was not checked this time.

mod claims;

use crate::evidence::search::ReferenceStatus;
use crate::result::{Body, Change, Fixed, Gap, Reference, Remedy, RunResult, Since};

/// Fills in `now`'s `change`, `fixed` and `since`. `text` is all that it was asked to check.
pub fn compare(earlier: &RunResult, now: &mut RunResult, text: &str) {
    let (changes, mut fixed) = claims::compare(earlier, now, text);
    let (mut scores, is_whole) = (None, !now.gaps().contains(&Gap::Text));
    let claims = now
        .body
        .draft_mut()
        .into_iter()
        .flat_map(|own| &mut own.claims);
    for (claim, change) in claims.zip(&changes) {
        claim.verdict.change = Some(*change);
    }
    match &mut now.body {
        Body::Claim(verdict) => verdict.change = changes.first().copied(),
        Body::Document(found) => {
            let was_read = is_whole && (!found.claims.is_empty() || !found.references.is_empty());
            let mended = references(earlier.body.references(), &mut found.references);
            fixed.extend(mended.into_iter().filter(|_| was_read));
        }
        Body::Review(review) => {
            fixed.extend(crate::review::since::compare(
                earlier.body.findings(),
                review,
            ));
            if let Body::Review(before) = &earlier.body {
                scores = Some(before.scores());
            }
        }
        _ => {}
    }
    now.fixed = Some(fixed);
    now.since = Some(Since {
        created_at: earlier.created_at.clone(),
        scores,
    });
}

impl RunResult {
    /// Undoes [`compare`] on the result of a claim or a document.
    pub fn forget_earlier(&mut self) {
        (self.since, self.fixed) = (None, None);
        match &mut self.body {
            Body::Claim(verdict) => verdict.change = None,
            Body::Document(found) => {
                found
                    .claims
                    .iter_mut()
                    .for_each(|own| own.verdict.change = None);
                found
                    .references
                    .iter_mut()
                    .for_each(|own| own.change = None);
            }
            _ => {}
        }
    }
}

/// An entry is known by its text, since a list is numbered anew when one is added.
fn references(earlier: &[Reference], now: &mut [Reference]) -> Vec<Fixed> {
    for own in now.iter_mut() {
        own.change = Some(
            match earlier.iter().find(|before| before.text == own.text) {
                Some(before) if before.status != own.status => Change::New,
                Some(before) if before.status.is_faulty() => Change::Open,
                Some(_) => Change::Unchanged,
                None => Change::New,
            },
        );
    }
    let fixed = |before: &Reference| {
        let same = now.iter().find(|own| own.text == before.text);
        let edited = || {
            now.iter()
                .find(|own| own.id == before.id && own.change == Some(Change::New))
        };
        let how = match same.or_else(edited) {
            Some(own) if own.status == ReferenceStatus::Found => Remedy::Corrected,
            Some(_) => return None,
            None => Remedy::Removed,
        };
        let (text, id) = (before.text.clone(), Some(before.id.clone()));
        Some(Fixed {
            text,
            id,
            words: Vec::new(),
            how,
        })
    };
    earlier
        .iter()
        .filter(|before| before.status.is_faulty())
        .filter_map(fixed)
        .collect()
}
