//! The three things that most decide a review, and what would change each.

use std::cmp::Reverse;
use std::collections::HashSet;

use tribunal_text::words::content_words;

use super::bench::Bench;
use super::rules::{UNSURE_BELOW, WEAK_BELOW, rounded};
use crate::result::{ClaimVerdict, ProblemKind};
use crate::review::{Deciding, FindingKind, Seat, SeatFinding, Severity, Standing};

const MOST: usize = 3;
/// With fewer words in common, an action is not taken for the remedy of a problem.
const LEAST_SHARED: usize = 2;

/// What binds the recommendation most tightly comes first, and then what only weighs on the score.
pub(super) fn of(bench: &Bench) -> Vec<Deciding> {
    let score =
        |seat| (bench.votes.iter().find(|own| own.seat == seat)).map_or(0.0, |own| own.score);
    let mut problems = Vec::from_iter(bench.findings.iter().filter(|own| own.kind.is_problem()));
    problems.sort_by(|a, b| {
        (b.severity.cmp(&a.severity)).then(score(a.seat).total_cmp(&score(b.seat)))
    });
    // A seat whose score binds is heard through its gravest problem.
    let mut heard = HashSet::new();
    let mut problems = Vec::from_iter(
        problems
            .into_iter()
            .map(|own| (own, heard.insert(own.seat))),
    );
    // Among equals, each seat is heard once before any is heard twice.
    problems.sort_by_key(|&(own, is_first)| (Reverse(own.severity), !is_first));
    let (binding, rest): (Vec<_>, Vec<_>) = problems.into_iter().partition(|&(own, is_first)| {
        own.severity == Severity::Critical || is_first && is_weak(bench, own.seat)
    });
    let (grave, minor): (Vec<_>, Vec<_>) = rest
        .into_iter()
        .partition(|own| own.0.severity >= Severity::High);
    let mut advised = HashSet::new();
    let mut told = |all: Vec<(&SeatFinding, bool)>| {
        Vec::from_iter(all.into_iter().map(|own| problem(bench, own, &mut advised)))
    };
    let mut binding = told(binding);
    let contradicted = contradicted(bench);
    // A contradicted fact is known, where all the rest is opinion, so it always has a place.
    binding.truncate(MOST - usize::from(bench.is_vetoed()) - usize::from(contradicted.is_some()));
    let all = (veto(bench).into_iter().chain(binding).chain(contradicted))
        .chain(told(grave))
        .chain(reservations(bench))
        .chain(told(minor))
        .chain(strength(bench));
    all.take(MOST).collect()
}

fn is_weak(bench: &Bench, seat: Seat) -> bool {
    let mut votes = bench.votes.iter();
    seat != Seat::Z && votes.any(|own| own.seat == seat && own.score < WEAK_BELOW)
}

fn thing(what: String, would_change: String) -> Deciding {
    Deciding {
        what,
        would_change,
        finding: None,
        claim: None,
    }
}

fn veto(bench: &Bench) -> Option<Deciding> {
    let change =
        "Change the concept so that it no longer crosses that line. No answer lifts a veto.";
    bench
        .is_vetoed()
        .then(|| thing("Z vetoed the concept.".to_owned(), change.to_owned()))
}

/// `advised` holds the ids of the actions that were given for other problems.
fn problem(
    bench: &Bench,
    (own, is_first): (&SeatFinding, bool),
    advised: &mut HashSet<String>,
) -> Deciding {
    let seat = own.seat;
    let vote = bench.votes.iter().find(|vote| vote.seat == seat);
    let effect = match vote.filter(|_| is_first && is_weak(bench, seat)) {
        _ if own.severity == Severity::Critical => {
            " While it is critical, the best recommendation is to revise.".to_owned()
        }
        Some(vote) => format!(
            " While {} scores {}, below {WEAK_BELOW}, the best recommendation is to revise.",
            seat.subject(),
            rounded(vote.score, 2)
        ),
        None => String::new(),
    };
    let change = match remedy(bench, own).filter(|action| advised.insert(action.id.clone())) {
        Some(action) => format!("{seat}'s nearest advice ({}): {}", action.id, action.text),
        None => format!("Solve it in the description, or answer it for {seat} to rule on."),
    };
    Deciding {
        finding: Some(own.id.clone()),
        ..thing(own.text.clone(), change + &effect)
    }
}

/// The action of its own seat that has most in common with it.
fn remedy<'a>(bench: &'a Bench, problem: &SeatFinding) -> Option<&'a SeatFinding> {
    let marks = |own: &SeatFinding| {
        HashSet::<String>::from_iter(content_words(&own.text).map(|word| word.term))
    };
    let wanted = marks(problem);
    let actions = (bench.findings.iter().rev())
        .filter(|own| own.seat == problem.seat && own.kind.is_action());
    let scored = actions.map(|own| (marks(own).intersection(&wanted).count(), own));
    scored
        .filter(|own| own.0 >= LEAST_SHARED)
        .max_by_key(|own| own.0)
        .map(|own| own.1)
}

fn contradicted(bench: &Bench) -> Option<Deciding> {
    let mut all = bench.facts.as_ref()?.that_are(Standing::Contradicted);
    let (position, claim) = all.next()?;
    let more = match all.count() {
        0 => String::new(),
        count => format!(" Other statements that are contradicted: {count}."),
    };
    let change = format!(
        "{} Until then, the best recommendation is to proceed with caution.",
        mend(claim)
    );
    Some(Deciding {
        claim: Some(position),
        ..thing(format!("“{}” is contradicted.{more}", claim.claim), change)
    })
}

fn mend(claim: &ClaimVerdict) -> String {
    let wrong = claim
        .problems
        .iter()
        .filter(|own| own.kind != ProblemKind::Unconfirmed);
    let corrections =
        wrong.map(|own| Some(format!("“{}” to “{}”", own.words, own.correction.as_ref()?)));
    match corrections
        .collect::<Option<Vec<_>>>()
        .filter(|all| !all.is_empty())
    {
        Some(all) => format!("Correct {}.", all.join(", and ")),
        None => "Correct it, or take it out.".to_owned(),
    }
}

/// The other things that hold a recommendation below `proceed`.
fn reservations(bench: &Bench) -> impl Iterator<Item = Deciding> {
    let protocol = (bench.z.z_protocol_compliance == Some(false) && !bench.is_vetoed()).then(|| {
        thing(
            "Z found that the concept does not meet the ethics protocol.".to_owned(),
            "Show that it is honest with the people affected, has their consent, treats them fairly, and leaves a person accountable.".to_owned(),
        )
    });
    let unsure = bench
        .votes
        .iter()
        .filter(|own| own.confidence < UNSURE_BELOW);
    protocol.into_iter().chain(unsure.map(|own| {
        thing(
            format!("{} has little confidence in its own analysis.", own.seat),
            format!("Say more of what bears on {}.", own.seat.subject()),
        )
    }))
}

fn strength(bench: &Bench) -> impl Iterator<Item = Deciding> {
    let all = bench
        .findings
        .iter()
        .filter(|own| own.kind == FindingKind::Opportunity);
    all.map(|own| Deciding {
        finding: Some(own.id.clone()),
        ..thing(
            own.text.clone(),
            "The case rests on this, so evidence against it would weaken the case.".to_owned(),
        )
    })
}
