//! The view of a text's references, worst first, and of what each claim's citations say.

use tribunal_core::evidence::search::ReferenceStatus;
use tribunal_core::result::{self, DocumentClaim, ReferenceAudit, Support};

use super::Indexed;
use super::label::{Label, Tone};
use super::model::{Block, Content, Head, Reference, Remark};
use super::{changes, words};
use crate::safe::web_address;

const MEANING: &str = "That a work exists does not show that it says what it is cited for.";

pub(super) fn audit(audit: &ReferenceAudit) -> (Head, Vec<Block>) {
    let count = |status| audit.counts.of(status);
    let all = words::counted(audit.counts.total(), "reference", "references");
    let (found, unchecked) = (audit.counts.found, audit.counts.not_checked);
    let label = match (audit.counts.total() - found).saturating_sub(unchecked) {
        0 if audit.counts.total() == 0 => Label::new(Tone::Missing, "No references identified"),
        0 if unchecked == 0 => Label::new(Tone::Good, format!("{found} of {all} found as cited")),
        0 => Label::new(Tone::Missing, format!("Only {found} of {all} checked")),
        1 => Label::new(Tone::Bad, format!("1 of {all} has a problem")),
        faulty => Label::new(Tone::Bad, format!("{faulty} of {all} have a problem")),
    };
    let tally = |status| {
        let label = words::standing(status);
        let word = format!("{}: {}", label.word, count(status));
        (count(status) > 0).then_some(Label { word, ..label })
    };
    let head = Head {
        about: Vec::from_iter(audit.document_name.clone()),
        tallies: (ReferenceStatus::WORST_FIRST.into_iter().filter_map(tally))
            .chain(invented(&audit.references))
            .collect(),
        summary: (found > 0).then(|| MEANING.to_owned()),
        ..Head::new("References", label)
    };
    let table = table(&audit.references, audit.document_name.as_deref());
    (head, Vec::from_iter(table))
}

/// For a document's head, where the claims' verdicts alone would hide them.
pub(super) fn faults(all: &[result::Reference]) -> impl Iterator<Item = Label> {
    let faults = [
        (ReferenceStatus::Retracted, "References retracted"),
        (ReferenceStatus::NotFound, "References not found"),
        (ReferenceStatus::Differs, "References that differ"),
    ];
    faults
        .into_iter()
        .filter_map(|(status, name)| {
            let count = all.iter().filter(|one| one.status == status).count();
            (count > 0)
                .then(|| Label::new(words::standing(status).tone, format!("{name}: {count}")))
        })
        .chain(invented(all))
}

fn invented(all: &[result::Reference]) -> Option<Label> {
    let count = all.iter().filter(|one| one.may_be_invented).count();
    (count > 0).then(|| Label::new(Tone::Bad, format!("May be invented: {count}")))
}

pub(super) fn table(all: &[result::Reference], document: Option<&str>) -> Option<Block> {
    let mut all: Vec<_> = all.iter().enumerate().collect();
    all.sort_by_key(|(_, one)| {
        (
            one.status != ReferenceStatus::Retracted,
            !one.may_be_invented,
            one.status.rank(),
        )
    });
    let rows = all
        .into_iter()
        .map(|(at, one)| row(at, one, document))
        .collect();
    Block::section("References", None, Content::References(rows))
}

/// A source that was never looked up, or does not exist, is told by its caveat.
pub(super) fn cites(result: &Indexed, claim: &DocumentClaim) -> Vec<Remark> {
    let remark = |cite: &result::Cite| {
        let reference = result.references.get(&*cite.reference)?;
        let label = match cite.finding {
            Support::Supports => Label::plain("Its source supports it"),
            Support::DoesNotSupport => Label::new(Tone::Mixed, "Its source does not support it"),
            Support::NotRead => Label::new(Tone::Missing, "Its source was not read"),
        };
        let note = titled(reference, &tribunal_text::wording::brief(&reference.text));
        Some(Remark { label, note })
    };
    claim.cites.iter().filter_map(remark).collect()
}

/// A work that may not exist is another matter than a slip in a real one's entry.
pub(crate) fn label(one: &result::Reference) -> Label {
    let own = words::standing(one.status);
    match () {
        () if one.may_be_invented => {
            Label::new(Tone::Bad, format!("{}: may be invented", own.word))
        }
        () if one.corrected.is_some() && one.status != ReferenceStatus::Retracted => {
            Label::new(Tone::Mixed, "Real, with a wrong detail")
        }
        () => own,
    }
}

pub(super) fn anchor(position: usize) -> String {
    format!("reference-{}", position + 1)
}

fn row(position: usize, one: &result::Reference, document: Option<&str>) -> Reference {
    let differs = |own: &result::Difference| match (words::field(own.field), &*own.found) {
        (field, "") => format!("{field}: cited “{}”, and none was found", own.cited),
        (field, found) => format!("{field}: cited “{}”, found “{found}”", own.cited),
    };
    let compared = Vec::from_iter(one.compared.iter().map(|own| words::field(*own)));
    let note = match &compared[..] {
        [] => one.note.clone(),
        _ => format!("{} Compared: {}.", one.note, compared.join(", ")),
    };
    Reference {
        anchor: anchor(position),
        label: label(one),
        is_sound: one.status == ReferenceStatus::Found,
        place: one.locator.as_ref().map(|own| words::place(own, document)),
        text: titled(one, &one.text),
        differences: one.differences.iter().map(differs).collect(),
        corrected: one.corrected.clone(),
        note: match changes::label(one.change).filter(|_| one.status != ReferenceStatus::Found) {
            Some(change) => format!("{}. {note}", change.word),
            None => note,
        },
        link: one.url.as_deref().and_then(web_address),
    }
}

/// A link or a bare identifier is its own id.
pub(super) fn titled(reference: &result::Reference, text: &str) -> String {
    match reference.id.len() > 4 && reference.text.contains(&reference.id) {
        true => text.to_owned(),
        false => format!("{} {text}", reference.name()),
    }
}
