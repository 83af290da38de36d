//! The view of a document's verdicts.

use std::cmp::Reverse;

use tribunal_core::result::{
    Counts, DocumentClaim, DocumentVerdicts, Gap, Place, RunResult, Verdict,
};

use super::label::{Label, Tone};
use super::model::{Block, Claim, Content, Head, Item, Jump, Problem};
use super::{caveats, changes, gaps, grounds, references, verdict, words};

/// More passes with a caveat than this would bury the problems, and are folded too.
const FEW_DOUBTED: usize = 3;

pub(super) fn document(result: &RunResult, document: &DocumentVerdicts) -> (Head, Vec<Block>) {
    let all_are_weakened = caveats::weakens_every_claim(result);
    let found = document.claims.iter().enumerate();
    let claims = found.map(|(position, found)| Claim {
        place: located(document, &found.place),
        ..claim(result, position, found, all_are_weakened)
    });
    let claims: Vec<Claim> = claims.collect();
    let head = head(result, document, &claims);

    let unchecked = document.unchecked_claims.iter();
    let unchecked: Vec<Item> = unchecked
        .map(|found| Item {
            detail: located(document, &found.place),
            ..Item::new(&found.claim)
        })
        .collect();
    let (listed, total) = (unchecked.len(), document.claims_not_checked);
    let note = (listed < total).then(|| format!("{listed} of {total} are listed."));
    let (mut sound, mut faulty): (Vec<_>, Vec<_>) =
        claims.into_iter().partition(|own| own.is_sound);
    let doubted = sound.extract_if(.., |own| caveats::weakens_claim(result, own.number - 1));
    let mut doubted: Vec<Claim> = doubted.collect();
    let fold = if doubted.len() > FEW_DOUBTED {
        Block::folded
    } else {
        std::convert::identity
    };
    if doubted.len() <= FEW_DOUBTED {
        doubted.iter_mut().for_each(|own| own.is_sound = false);
    }
    // The lead gives their cause, once.
    let lost = faulty.extract_if(.., |own| {
        caveats::lead_explains(result, Some(own.number - 1))
    });
    let lost: Vec<Claim> = lost.collect();
    faulty.sort_by_key(|own| Reverse(gravity(own)));
    let jumps = faulty
        .iter()
        .chain(doubted.iter().filter(|own| !own.is_sound))
        .flat_map(jumps)
        .collect();
    let passed = match all_are_weakened {
        true => "Claims that passed, with the caveats above",
        false => "Claims that passed",
    };
    let blocks = [
        Block::section("What to look at", None, Content::Jumps(jumps)),
        Block::section("Problems", None, Content::Claims(faulty)),
        Block::section("Claims that got no verdict", None, Content::Claims(lost))
            .map(Block::folded),
        Block::section("Found, and not checked", note, Content::Items(unchecked)),
        references::table(&document.references, document.document_name.as_deref()),
        changes::fixed(result),
        Block::section(
            "Claims that passed, each with a caveat",
            None,
            Content::Claims(doubted),
        )
        .map(fold),
        Block::section(passed, None, Content::Claims(sound)).map(Block::folded),
    ];
    (head, blocks.into_iter().flatten().collect())
}

fn gravity(claim: &Claim) -> Tone {
    claim
        .problems
        .iter()
        .map(|own| own.label.tone)
        .fold(claim.label.tone, Ord::max)
}

/// One for each problem, or one for a claim that has some other trouble.
fn jumps(claim: &Claim) -> Vec<Jump> {
    let jump = |label: &Label, words: &str, correction| Jump {
        number: claim.number,
        label: label.clone(),
        words: words.to_owned(),
        correction,
        place: claim.place.clone(),
    };
    let of_problem = |own: &Problem| {
        jump(
            &own.label,
            &own.words,
            own.correction.as_ref().map(|c| c.words.clone()),
        )
    };
    match &claim.problems[..] {
        [] => vec![jump(&claim.label, &claim.claim, None)],
        problems => problems.iter().map(of_problem).collect(),
    }
}

fn located(document: &DocumentVerdicts, place: &Place) -> Option<String> {
    let locator = place.locator.as_ref()?;
    Some(words::place(locator, document.document_name.as_deref()))
}

fn claim(
    result: &RunResult,
    position: usize,
    found: &DocumentClaim,
    all_are_weakened: bool,
) -> Claim {
    let DocumentClaim { verdict, place, .. } = found;
    let label = words::verdict(verdict.verdict);
    let mut checks = references::cites(result, found);
    checks.extend(caveats::other_checks(result, Some(position)));
    let mut figures = verdict::figures(verdict);
    if all_are_weakened && label.tone == Tone::Good {
        figures.push("see the caveats on the whole document".to_owned());
    }
    let (problems, quotes) = grounds::of(result, verdict);
    let is_sound = result.is_sound(position, verdict);
    Claim {
        number: position + 1,
        place: None,
        change: changes::label(verdict.change).filter(|_| !is_sound && verdict.verdict.is_some()),
        is_sound,
        label: label.weakened_if(all_are_weakened || caveats::weakens_claim(result, position)),
        figures,
        claim: verdict.claim.clone(),
        origin: (place.passage != verdict.claim).then(|| format!("From: “{}”", place.passage)),
        summary: verdict::summary(result, verdict, Some(position)),
        caveats: caveats::beside(result, Some(position)),
        problems,
        quotes,
        checks,
    }
}

/// How much of a document a judge weighed.
struct Coverage {
    /// Of the claims that were checked.
    counts: Counts,
    /// How many claims were not, by cause.
    missed: [(usize, &'static str); 3],
    is_read: bool,
}

/// A document has no verdict of its own, so its headline only counts.
fn head(result: &RunResult, document: &DocumentVerdicts, claims: &[Claim]) -> Head {
    let coverage = Coverage::of(result, document);
    let counts = coverage.counts;
    let weakened = words::verdict(Some(Verdict::True)).weakened_if(true);
    let doubted = claims.iter().filter(|c| c.label == weakened).count();
    let plain = |verdict| words::verdict(Some(verdict));
    let tallies = [
        (counts.r#false, plain(Verdict::False)),
        (counts.partially_true, plain(Verdict::PartiallyTrue)),
        (counts.inconclusive, plain(Verdict::Inconclusive)),
        (doubted, weakened),
        (counts.r#true.saturating_sub(doubted), plain(Verdict::True)),
        (coverage.unchecked(), words::verdict(None)),
    ];
    let tally = |(count, Label { tone, word, .. })| Label::new(tone, format!("{word}: {count}"));
    let of_claims = tallies.into_iter().filter(|t| t.0 > 0).map(tally);
    let summary = match (coverage.checked(), coverage.unchecked()) {
        (0, 0) => "That does not show that the document is accurate, or that it makes no claims.",
        _ => "These are the claims that were identified. The document may make others.",
    };
    Head {
        about: Vec::from_iter(document.document_name.clone()),
        figures: coverage.causes(),
        tallies: of_claims
            .chain(references::faults(&document.references))
            .collect(),
        summary: Some(summary.to_owned()),
        ..Head::new("Document", coverage.headline())
    }
}

impl Coverage {
    fn of(result: &RunResult, document: &DocumentVerdicts) -> Self {
        let (counts, unjudged) = document.judged_counts();
        // When looking for claims failed outright, the result has neither claims nor unread parts.
        let never_began = document.claims.is_empty() && gaps::is_incomplete(result);
        Self {
            counts,
            missed: [
                (document.claims_not_checked, "not taken up"),
                (counts.incomplete, "lost to a failure"),
                (unjudged, "inconclusive with no evidence to read"),
            ],
            is_read: !never_began && !result.gaps().contains(&Gap::Text),
        }
    }

    fn checked(&self) -> usize {
        let counts = self.counts;
        let checked = [
            counts.r#true,
            counts.r#false,
            counts.partially_true,
            counts.inconclusive,
        ];
        checked.into_iter().fold(0, usize::saturating_add)
    }

    fn unchecked(&self) -> usize {
        self.missed
            .iter()
            .map(|m| m.0)
            .fold(0, usize::saturating_add)
    }

    /// A verdict is counted only against the claims that were checked.
    fn headline(&self) -> Label {
        let (checked, unchecked) = (self.checked(), self.unchecked());
        let Counts {
            r#true: sound,
            r#false: wrong,
            inconclusive,
            ..
        } = self.counts;
        let all = words::counted(checked.saturating_add(unchecked), "claim", "claims");
        let (tone, words) = match (checked, unchecked) {
            (0, 0) if self.is_read => (Tone::Neutral, "No claims identified".to_owned()),
            (0, 0) => (Tone::Missing, "Not checked".to_owned()),
            (0, _) => (Tone::Missing, format!("{all} found, none checked")),
            (_, 1..) if wrong > 0 => {
                let checked = words::counted(checked, "checked claim", "checked claims");
                (
                    Tone::Bad,
                    format!("{wrong} of {checked} false, {unchecked} not checked"),
                )
            }
            (_, 1..) => (Tone::Missing, format!("Only {checked} of {all} checked")),
            _ if wrong > 0 && !self.is_read => (
                Tone::Bad,
                format!("{wrong} of {all} false, only partly read"),
            ),
            _ if wrong > 0 => (Tone::Bad, format!("{wrong} of {all} false")),
            _ if !self.is_read => (Tone::Missing, "Only partly read".to_owned()),
            _ if inconclusive == checked => (Tone::Neutral, format!("{all} checked, none settled")),
            _ if sound == checked => (Tone::Good, format!("{sound} of {all} true")),
            _ => (Tone::Mixed, format!("{sound} of {all} true")),
        };
        Label::new(tone, words)
    }

    fn causes(&self) -> Vec<String> {
        let missed = self.missed.iter().filter(|(count, _)| *count > 0);
        let missed: Vec<String> = missed
            .map(|(count, why)| format!("{count} {why}"))
            .collect();
        let claims = (!missed.is_empty()).then(|| format!("not checked: {}", missed.join(", ")));
        let text = (!self.is_read).then(|| "not all of the text was read".to_owned());
        claims.into_iter().chain(text).collect()
    }
}
