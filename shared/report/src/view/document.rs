//! The view of a document's verdicts.

use std::cmp::Reverse;
use std::collections::HashSet;

use tribunal_core::result::{
    Aside, Counts, DocumentClaim, DocumentVerdicts, Finding, Flaw, Gap, Place, SetAside, Verdict,
};
use tribunal_text::wording::brief;

use super::Indexed;
use super::label::{Label, Tone};
use super::model::{Block, Claim, Content, Head, Item, Jump};
use super::{caveats, changes, gaps, grounds, references, verdict, words};

/// More passes with a caveat than this would bury the problems, and are folded too.
const FEW_DOUBTED: usize = 3;

pub(super) fn document(result: &Indexed, document: &DocumentVerdicts) -> (Head, Vec<Block>) {
    let all_are_weakened = caveats::weakens_every_claim(result);
    let card = |(at, found): (usize, &DocumentClaim)| {
        claim(
            result,
            document,
            found.position.unwrap_or(at),
            found,
            all_are_weakened,
        )
    };
    let claims: Vec<Claim> = document.claims.iter().enumerate().map(card).collect();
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
    let no_claim: Vec<Claim> = sound.extract_if(.., |own| !own.is_claim).collect();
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
    let is_lost =
        |own: &mut Claim| own.problems.is_empty() && result.lost.contains_key(&(own.number - 1));
    let lost = faulty.extract_if(.., is_lost);
    let lost: Vec<Claim> = lost.collect();
    let likely: Vec<Claim> = faulty.extract_if(.., |own| own.is_likely).collect();
    faulty.sort_by_key(|own| Reverse(gravity(own)));
    let set_aside = document.set_aside.iter().map(set_aside).collect();
    let passed = match all_are_weakened {
        true => "Claims that passed, with the caveats above",
        false => "Claims that passed",
    };
    let blocks = [
        Block::section(
            "What to look at",
            None,
            Content::Jumps(jumps(result, document)),
        ),
        Block::section("Problems", None, Content::Claims(faulty)),
        Block::section(
            "Likely, and left for you to confirm",
            None,
            Content::Claims(likely),
        )
        .map(Block::folded),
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
        Block::section("Sentences with no claim", None, Content::Claims(no_claim))
            .map(Block::folded),
        Block::section("Sentences set aside", None, Content::Items(set_aside)).map(Block::folded),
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

/// One for each problem and faulty reference, and for a claim that has only some other trouble.
fn jumps(result: &Indexed, document: &DocumentVerdicts) -> Vec<Jump> {
    let mut listed = HashSet::new();
    let jump = |finding: &Finding| {
        if let (Flaw::Reference(at, own), None) = (finding.kind, finding.gap) {
            let name = document.document_name.as_deref();
            return Some(Jump {
                anchor: references::anchor(at),
                number: None,
                label: words::reference(own.status),
                words: references::titled(own, &brief(&own.text)),
                correction: None,
                place: own.locator.as_ref().map(|own| words::place(own, name)),
            });
        }
        if matches!(finding.kind, Flaw::Verdict(own) if own.is_likely()) {
            return None;
        }
        let claim = finding.faults()?;
        let (is_first, number) = (listed.insert(claim.position), claim.position + 1);
        let whole = &claim.verdict.claim;
        let (label, words, correction) = match finding.kind {
            Flaw::Problem(own) => (words::problem(own.kind), &own.words, own.correction.clone()),

            Flaw::Verdict(own) => (words::verdict(own.verdict), whole, None),
            Flaw::Caveat(own) if is_first => (words::gravity(own.code.gravity()), whole, None),
            _ => return None,
        };
        Some(Jump {
            anchor: format!("claim-{number}"),
            number: Some(number),
            label,
            words: words.clone(),
            correction,
            place: located(document, claim.place?),
        })
    };
    let open = result.findings.iter().filter(|own| !own.is_dismissed);
    let mut jumps: Vec<Jump> = open.filter_map(jump).collect();
    jumps.sort_by_key(|own| (Reverse(own.label.tone), own.number.is_none(), own.number));
    jumps
}

fn set_aside(own: &SetAside) -> Item {
    let why = match own.standing {
        Aside::Label => "A label, which states nothing.",
        Aside::Reference => "A reference, which no judge reads.",
    };
    Item {
        detail: Some(why.to_owned()),
        ..Item::new(&own.text)
    }
}

fn located(document: &DocumentVerdicts, place: &Place) -> Option<String> {
    let locator = place.locator.as_ref()?;
    Some(words::place(locator, document.document_name.as_deref()))
}

pub(super) fn claim(
    result: &Indexed,
    document: &DocumentVerdicts,
    position: usize,
    found: &DocumentClaim,
    all_are_weakened: bool,
) -> Claim {
    let DocumentClaim { verdict, place, .. } = found;
    let is_claim = !verdict.is_no_claim();
    let (label, mut figures) = match is_claim {
        true => (words::standing_of(verdict), verdict::figures(verdict)),
        false => (Label::plain("No claim"), Vec::new()),
    };
    let mut checks = grounds::workings(verdict);
    checks.extend(references::cites(result, found));
    checks.extend(caveats::other_checks(result, Some(position)));
    if all_are_weakened && label.tone == Tone::Good {
        figures.push("see the caveats on the whole document".to_owned());
    }
    let (problems, quotes) = grounds::of(result, verdict);
    let is_sound = !result.faulty.contains(&position);
    // In a stored result, a claim is a model's rewording of its sentence.
    let is_reworded = document.coverage.is_none() && place.passage != verdict.claim;
    Claim {
        number: position + 1,
        place: located(document, place),
        is_claim,
        change: changes::label(verdict.change).filter(|_| !is_sound && verdict.verdict.is_some()),
        is_sound,
        is_likely: verdict.is_likely(),
        label: label.weakened_if(all_are_weakened || caveats::weakens_claim(result, position)),
        figures,
        claim: verdict.claim.clone(),
        origin: is_reworded.then(|| format!("From: “{}”", place.passage)),
        summary: verdict::summary(result, verdict, Some(position)),
        caveats: caveats::beside(result, Some(position)),
        problems,
        quotes,
        checks,
    }
}

/// How many of a document's claims a judge weighed.
struct Weighed {
    /// Of the claims that were checked.
    counts: Counts,
    /// How many claims were not, by cause.
    missed: [(usize, &'static str); 3],
    is_read: bool,
    /// The claims that hold an error, and are not false as a whole.
    partly_wrong: usize,
}

/// A document has no verdict of its own, so its headline only counts.
fn head(result: &Indexed, document: &DocumentVerdicts, claims: &[Claim]) -> Head {
    let weighed = Weighed::of(result, document);
    let counts = weighed.counts;
    let weakened = words::verdict(Some(Verdict::True)).weakened_if(true);
    let doubted = claims.iter().filter(|c| c.label == weakened).count();
    let likely = claims.iter().filter(|own| own.is_likely).count();
    let plain = |verdict| words::verdict(Some(verdict));
    let tallies = [
        (counts.r#false, plain(Verdict::False)),
        (counts.partially_true, plain(Verdict::PartiallyTrue)),
        (
            counts.inconclusive.saturating_sub(likely),
            plain(Verdict::Inconclusive),
        ),
        (likely, words::likely()),
        (doubted, weakened),
        (counts.r#true.saturating_sub(doubted), plain(Verdict::True)),
        (weighed.unchecked(), words::verdict(None)),
    ];
    let tally = |(count, Label { tone, word, .. })| Label::new(tone, format!("{word}: {count}"));
    let of_claims = tallies.into_iter().filter(|t| t.0 > 0).map(tally);
    let summary = match (weighed.checked(), weighed.unchecked()) {
        (0, 0) => {
            Some("That does not show that the document is accurate, or that it makes no claims.")
        }
        _ if document.coverage.is_some() => None,
        _ => Some("These are the claims that were identified. The document may make others."),
    };
    Head {
        about: Vec::from_iter(document.document_name.clone()),
        figures: weighed.causes(),
        tallies: of_claims
            .chain(references::faults(&document.references))
            .collect(),
        subject: document.coverage.map(words::coverage),
        summary: summary.map(str::to_owned),
        ..Head::new("Document", weighed.headline())
    }
}

impl Weighed {
    fn of(result: &Indexed, document: &DocumentVerdicts) -> Self {
        let (counts, unjudged) = document.judged_counts();
        // When looking for claims failed outright, the result has neither claims nor unread parts.
        let never_began = document.claims.is_empty() && result.is_incomplete;
        let is_partly_wrong = |DocumentClaim { verdict, .. }: &&DocumentClaim| {
            let mut tones = verdict
                .problems
                .iter()
                .map(|own| words::problem(own.kind).tone);
            verdict.verdict.is_some_and(|own| own != Verdict::False)
                && tones.any(|own| own == Tone::Bad)
        };
        Self {
            partly_wrong: document.claims.iter().filter(is_partly_wrong).count(),
            counts,
            missed: [
                (gaps::sentences_left(result), "not taken up"),
                (counts.incomplete, "lost to a failure"),
                (unjudged, "inconclusive with no evidence to read"),
            ],
            is_read: !never_began && result.findings.iter().all(|own| own.gap != Some(Gap::Text)),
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
        let (wrong, is) = match self.partly_wrong {
            0 => (wrong, "false"),
            more => (wrong.saturating_add(more), "wrong"),
        };
        let all = words::counted(checked.saturating_add(unchecked), "claim", "claims");
        let (tone, words) = match (checked, unchecked) {
            (0, 0) if self.is_read => (Tone::Neutral, "No claims identified".to_owned()),
            (0, 0) => (Tone::Missing, "Not checked".to_owned()),
            (0, _) => (Tone::Missing, format!("{all} found, none checked")),
            (_, 1..) if wrong > 0 => {
                let checked = words::counted(checked, "checked claim", "checked claims");
                (
                    Tone::Bad,
                    format!("{wrong} of {checked} {is}, {unchecked} not checked"),
                )
            }
            (_, 1..) => (Tone::Missing, format!("Only {checked} of {all} checked")),
            _ if wrong > 0 && !self.is_read => (
                Tone::Bad,
                format!("{wrong} of {all} {is}, only partly read"),
            ),
            _ if wrong > 0 => (Tone::Bad, format!("{wrong} of {all} {is}")),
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
