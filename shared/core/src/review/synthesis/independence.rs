//! Three seats on one model are one opinion asked three times. This says when that happened.

use crate::review::Seat;
use crate::review::{Independence, Shared, SharedThing};
use crate::stage::Provenance;
use tribunal_text::wording::listed;

const THINGS: [SharedThing; 4] = [
    SharedThing::Model,
    SharedThing::ModelFamily,
    SharedThing::Provider,
    SharedThing::Key,
];

/// `answered` holds only the seats that gave a valid reply.
pub(super) fn of(answered: &[(Seat, Provenance)]) -> Independence {
    let shared: Vec<Shared> = THINGS
        .into_iter()
        .filter_map(|what| sharing(what, answered))
        .collect();
    let all_answered = answered.len() == Seat::ALL.len();
    let summary = if !shared.is_empty() {
        let groups = shared.chunk_by(|a, b| a.seats == b.seats);
        let clauses: Vec<String> = groups.filter_map(clause).collect();
        format!("Not independent: {}.", clauses.join("; "))
    } else if all_answered {
        "The three seats shared no model family, provider or key.".to_owned()
    } else {
        "Not established, because not every seat answered.".to_owned()
    };
    Independence {
        independent: all_answered && shared.is_empty(),
        summary,
        shared,
    }
}

/// Among three seats, at most one group can share a thing.
fn sharing(what: SharedThing, answered: &[(Seat, Provenance)]) -> Option<Shared> {
    answered.iter().find_map(|(_, first)| {
        let name = value(what, first)?;
        let same = answered
            .iter()
            .filter(|(_, p)| value(what, p) == Some(name));
        let seats: Vec<Seat> = same.map(|(seat, _)| *seat).collect();
        let name = (what != SharedThing::Key).then(|| name.to_owned());
        (seats.len() > 1).then_some(Shared { what, seats, name })
    })
}

fn value(what: SharedThing, provenance: &Provenance) -> Option<&str> {
    match what {
        SharedThing::Model => Some(&provenance.model),
        SharedThing::ModelFamily => Some(&provenance.family),
        SharedThing::Provider => Some(&provenance.provider),
        SharedThing::Key => provenance.key_fingerprint.as_deref(),
    }
}

fn clause(group: &[Shared]) -> Option<String> {
    let describe = |shared: &Shared| {
        let name = shared.name.as_deref().unwrap_or_default();
        match shared.what {
            SharedThing::Model => format!("a model ({name})"),
            SharedThing::ModelFamily => format!("a model family ({name})"),
            SharedThing::Provider => format!("a provider ({name})"),
            SharedThing::Key => "a key".to_owned(),
        }
    };
    let things: Vec<String> = group.iter().map(describe).collect();
    let seats = listed(&group.first()?.seats);
    Some(format!("{seats} shared {}", listed(&things)))
}
