//! A sentence that holds only under its heading.

use tribunal_text::names;
use tribunal_text::words::{self, fold};

use crate::evidence::terms;
use crate::hearing::Hearing;
use crate::idle;

/// Whether the statement or its heading names a section that a unit is not under, as
/// "Sales fell" under "East" says nothing of "West".
pub(crate) fn is_of_another_section(hearing: &Hearing, place: usize) -> bool {
    let (evidence, statement) = (hearing.evidence, hearing.statement);
    let (ground, said) = (&evidence.units[place], terms(&statement.hypothesis));
    let known = statement.terms();
    let is_named = |all: &[String]| !all.is_empty() && all.iter().all(|own| known.contains(own));
    if ground.section.terms.is_empty() || is_named(&ground.section.terms) {
        return false;
    }
    hearing.ranked.iter().any(|&at| {
        let (unit, section) = (&evidence.units[at], &evidence.units[at].section);
        let is_general =
            words::spans(section.name).all(|own| idle::names_a_section(&fold(&section.name[own])));
        let is_sibling = section
            .terms
            .iter()
            .any(|own| ground.section.terms.contains(own));
        let has_subject =
            !unit.is_heading && said.first().is_some_and(|own| unit.terms.contains(own));
        is_named(&section.terms)
            && (is_sibling || has_subject)
            && !is_general
            && !section.terms.iter().all(|own| ground.terms.contains(own))
            && !evidence.is_under(place, section.name)
    })
}

/// Whether a unit is one of several like it, each under its own heading, and the statement does not
/// say which. "Sales grew" under "Asia" is not so of the whole.
pub(crate) fn is_of_one_section(hearing: &Hearing, ground: usize) -> bool {
    let (evidence, statement) = (hearing.evidence, hearing.statement);
    let unit = &evidence.units[ground];
    let said = [statement.terms(), terms(&statement.earlier)].concat();
    let words = Vec::from_iter(
        unit.terms
            .iter()
            .filter(|own| !own.starts_with(char::is_numeric)),
    );
    let is_twin = |&at: &usize| {
        let other = &evidence.units[at];
        let is_told_apart = unit
            .section
            .terms
            .iter()
            .any(|own| said.contains(own) && !other.section.terms.contains(own));
        !other.is_heading
            && !other.section.terms.is_empty()
            && other.section != unit.section
            && other.text != unit.text
            && evidence.share_a_document(at, ground)
            && other.terms.first() == unit.terms.first()
            && !is_told_apart
            && names::of(&unit.text).all(|own| own.is_first)
            && 2 * words.iter().filter(|own| other.terms.contains(own)).count() >= words.len()
    };
    !unit.section.terms.is_empty()
        && unit.passage.setting.table.is_none()
        && hearing.ranked.iter().any(is_twin)
}
