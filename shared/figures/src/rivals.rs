//! Finds another supplied source that gives another value for the same thing and period.

use tribunal_text::figures::{Fit, Unit};

use crate::cited::is_of_a_kind;
use crate::comparison::{Comparison, Reading};
use crate::readings::readings;
use crate::sentence::Mention;
use crate::sources::{Held, Sources, Spot};
use crate::term::Term;

const MOST_RIVALS: usize = 3;

/// `grounds` are the figures that bear `mention` out.
pub(crate) fn rivals(mention: &Mention, grounds: &[Held], sources: &Sources) -> Vec<Spot> {
    let document = |held: &Held| sources.excerpts[held.excerpt].document;
    let Some(first) = grounds
        .first()
        .filter(|_| !mention.quantity.amount.hedge.is_open())
    else {
        return Vec::new();
    };
    let mut mention = mention.clone();
    // A claim without a period is for that of what bears it out.
    if mention.subject.periods.is_empty() && !first.fact.period.is_empty() && grounds.len() == 1 {
        (mention.subject.periods, mention.subject.is_earlier) = (vec![first.fact.period], false);
    }
    let rival = |all: &[Held]| {
        let other = document(&all[0]);
        let has_cells = all.iter().any(Held::is_cell);
        let cells = match has_cells {
            true => readings(&mention, sources, |own| {
                own.is_cell() && document(own) == other
            }),
            false => Vec::new(),
        };
        let cells = cells
            .into_iter()
            .filter(|own| own.is_exact && !own.is_ambiguous)
            .map(|own| own.reading);
        let prose = all
            .iter()
            .filter(|own| !own.is_cell() && says_the_same(&mention, first, own, sources));
        let all: Vec<Comparison> = cells
            .chain(prose.map(|own| Reading::of(*own)))
            .filter_map(|own| own.compare(&mention))
            .collect();
        // Another currency, or a source that never names what the heading does, is about something else.
        let is_about_it = |own: &Comparison| {
            let held = own.operands()[0];
            let is_named =
                |word: &Term| sources.knows(&held, *word) || !sources.knows(first, *word);
            held.amount.value_in(first.amount.unit).is_some()
                && mention.subject.heading.iter().all(is_named)
        };
        all.first()
            .filter(|own| is_about_it(own))
            .filter(|_| all.iter().all(|own| own.fit == Fit::Differs))
            .map(Comparison::spots)
    };
    let is_other = |own: &&[Held]| {
        sources.excerpts[own[0].excerpt].is_supplied
            && grounds
                .iter()
                .all(|ground| document(ground) != document(&own[0]))
    };
    let others = sources
        .all
        .chunk_by(|one, next| document(one) == document(next))
        .filter(is_other);
    others
        .filter_map(rival)
        .take(MOST_RIVALS)
        .flatten()
        .collect()
}

/// Whether the sentence of `held` speaks of what the claim does. What it counts may have another name.
fn says_the_same(mention: &Mention, ground: &Held, held: &Held, sources: &Sources) -> bool {
    let (fact, subject) = (held.fact, &mention.subject);
    let mut named = Vec::from_iter(subject.content().map(Term::kin));
    named.sort_unstable();
    named.dedup();
    let has = |terms: &[Term], word: &u64| terms.iter().any(|own| own.kin() == *word);
    let in_clause = named
        .iter()
        .filter(|own| has(&fact.row.needed, own))
        .count();
    let is_had = |word: &u64| has(&fact.group.optional, word) || has(sources.topic(held), word);
    let is_alike = match (mention.quantity.amount.unit, held.amount.unit) {
        (Unit::None, Unit::None) => is_of_a_kind(mention, held),
        (one, other) => one == other || matches!((one, other), (Unit::Money(_), Unit::Money(_))),
    };
    // Words that the claim has and its own ground lacks cannot be asked of a rival.
    let is_grounded = |word: &&u64| ground.fact.labels().any(|own| own.kin() == **word);
    let is_then = subject
        .period()
        .is_none_or(|own| !own.conflicts(fact.period) && own.length() == fact.period.length());
    !fact.is_idiom
        && is_alike
        && is_then
        && fact.role.is_level() == subject.role.is_level()
        && in_clause * 3 >= named.len() * 2
        && in_clause
            > usize::from(
                !matches!(held.amount.unit, Unit::Money(_) | Unit::Percent)
                    && subject.periods.is_empty(),
            )
        && fact.row.needed.len() <= 2 * in_clause + 1
        && named.iter().filter(is_grounded).all(is_had)
}
