//! What was read of a reference, as evidence.

use tribunal_core::evidence::Exhibit;
use tribunal_references::{Answers, Audited, Cited, Reply};

use crate::hit::Hit;
use crate::services::paper;

/// Its full text or its page, and otherwise its record with the abstract.
pub fn cited_text(cited: &Cited, finding: &Audited, answers: &Answers) -> Option<Exhibit> {
    let answer = finding
        .page
        .as_ref()
        .and_then(|(question, _)| answers.get(question));
    let Some(Ok(Reply::Page(page))) = answer.map(|answer| &**answer) else {
        return described(cited, finding).map(Hit::into_exhibit);
    };
    let hit =
        described(cited, finding).unwrap_or_else(|| Hit::new(&cited.work.title, &page.url, ""));
    Some(Exhibit {
        document: page.document.clone(),
        ..hit.into_exhibit()
    })
}

pub(super) fn described(cited: &Cited, finding: &Audited) -> Option<Hit> {
    let (record, identifier) = (finding.record.as_ref()?, cited.identifiers.first());
    let mut hit = paper::hit(record, &record.as_evidence(identifier));
    if let Some(case) = identifier
        .filter(|own| own.kind == tribunal_core::evidence::search::ReferenceKind::CaseCitation)
    {
        hit.title += &format!(", {}", case.id);
    }
    Some(hit)
}
