//! Pairs each claim with the one that it was, and compares their problems.

use std::collections::{HashMap, HashSet};

use crate::result::caveat::CaveatCode;
use crate::result::{Body, Change, ClaimVerdict, Fixed, Gap, Problem, Remedy, RunResult};
use tribunal_text::words::content_words;
use tribunal_text::words::spaced;

/// With this share of their words in common, one claim is taken for an edit of the other.
const ALIKE: f64 = 0.5;

/// How many other sentences one may be compared with, so that the work grows with the text.
const REACH: usize = 200;

struct Seen<'a> {
    /// These two are without case or punctuation.
    claim: String,
    passage: String,
    terms: HashSet<String>,
    /// `None` for a claim that was not taken up.
    verdict: Option<&'a ClaimVerdict>,
    /// Those that ask for review.
    codes: Vec<CaveatCode>,
}

/// The change of each of `now`'s verdicts, and what is fixed.
pub(super) fn compare(
    earlier: &RunResult,
    now: &RunResult,
    text: &str,
) -> (Vec<Change>, Vec<Fixed>) {
    let (before, after, text) = (seen(earlier), seen(now), spaced(text));
    let present: HashSet<&str> = after.iter().map(|own| &*own.passage).collect();
    let is_gone = |own: &Seen| {
        !present.contains(&*own.passage) && (!own.is_faulty() || !text.contains(&own.passage))
    };
    let is_gone = Vec::from_iter(before.iter().map(is_gone));
    let partners = pair(&before, &after, &is_gone);
    let change = |(own, partner): (&Seen, &Option<usize>)| {
        partner.map_or(Change::New, |at| own.since(&before[at]))
    };
    let changes = after.iter().zip(&partners).map(change).collect();

    // An edited sentence could stand in what was not read.
    let was_all_read = match &now.body {
        Body::Claim(_) => true,
        body => body.draft().is_some() && !now.gaps().contains(&Gap::Text) && !now.is_empty(),
    };
    let successors: HashMap<usize, usize> = (partners.iter().zip(0..))
        .filter_map(|(from, to)| Some(((*from)?, to)))
        .collect();
    let fixed = |(at, own): (usize, &Seen)| {
        let verdict = own.verdict.filter(|_| own.is_faulty())?;
        let (words, how) = match successors.get(&at) {
            Some(&successor) => (own.mended_in(&after[successor])?, Remedy::Corrected),
            None if is_gone[at] && was_all_read => {
                (own.problems().iter().collect(), Remedy::Removed)
            }
            None => return None,
        };
        let words = words.iter().map(|problem| problem.words.clone()).collect();
        Some(Fixed {
            text: verdict.claim.clone(),
            id: None,
            words,
            how,
        })
    };
    (
        changes,
        before.iter().enumerate().filter_map(fixed).collect(),
    )
}

fn seen(result: &RunResult) -> Vec<Seen<'_>> {
    let mut codes = HashMap::<Option<usize>, Vec<CaveatCode>>::new();
    for own in result.caveats.iter().filter(|own| own.asks_for_review()) {
        codes.entry(own.claim).or_default().push(own.code);
    }
    let of = |claim: &str, passage: &str, verdict, position| Seen {
        claim: spaced(claim),
        passage: spaced(passage),
        terms: content_words(claim).map(|word| word.term).collect(),
        verdict,
        codes: codes.get(&position).cloned().unwrap_or_default(),
    };
    match &result.body {
        Body::Claim(own) => vec![of(&own.claim, &own.claim, Some(&**own), None)],
        body if let Some(found) = body.draft() => {
            let checked = found
                .claims
                .iter()
                .map(|own| (&own.verdict.claim, &own.place, Some(&own.verdict)));
            let others = found
                .unchecked_claims
                .iter()
                .map(|own| (&own.claim, &own.place, None));
            let all = checked.chain(others).enumerate();
            all.map(|(at, (claim, place, verdict))| of(claim, &place.passage, verdict, Some(at)))
                .collect()
        }
        _ => Vec::new(),
    }
}

/// For each of `after`, its position in `before`. The surest pairs are made first.
fn pair<'a>(before: &'a [Seen], after: &'a [Seen], is_gone: &[bool]) -> Vec<Option<usize>> {
    let (mut partners, mut taken) = (vec![None; after.len()], HashSet::new());
    let words = |all: &'a [Seen]| Vec::from_iter(all.iter().map(|own| (&own.claim, &own.passage)));
    // The order of the text tells equal sentences apart.
    let (old, new) = (words(before), words(after));
    for (from, to, count) in same_runs(&old, &new) {
        for step in (0..count).filter(|step| before[from + step].verdict.is_some()) {
            partners[to + step] = Some(from + step);
            taken.insert(from + step);
        }
    }
    let unpaired = Vec::from_iter((0..after.len()).filter(|&to| partners[to].is_none()));
    let mut equal = HashMap::<&str, Vec<usize>>::new();
    for &to in &unpaired {
        equal.entry(&after[to].claim).or_default().push(to);
    }
    let is_left = |(from, old): &(usize, &Seen)| old.verdict.is_some() && !taken.contains(from);
    let left = Vec::from_iter(before.iter().enumerate().filter(is_left));
    let mut candidates = Vec::new();
    for (rank, &(from, old)) in left.iter().enumerate() {
        let near = (rank * unpaired.len() / left.len()).saturating_sub(REACH / 2);
        let moved = equal.get(&*old.claim).into_iter().flatten().take(REACH);
        for &to in moved.chain(unpaired.iter().skip(near).take(REACH)) {
            let new = &after[to];
            let is_in_place = old.passage == new.passage;
            let shared = old.terms.intersection(&new.terms).count();
            let likeness = match old.claim == new.claim {
                true => 3.0,
                false if is_in_place || is_gone[from] => {
                    2.0 * shared as f64 / (old.terms.len() + new.terms.len()).max(1) as f64
                }
                false => 0.0,
            };
            if likeness >= ALIKE {
                candidates.push((likeness + f64::from(is_in_place), from, to));
            }
        }
    }
    candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
    for (_, from, to) in candidates {
        if partners[to].is_none() && taken.insert(from) {
            partners[to] = Some(from);
        }
    }
    partners
}

/// What two lists open and end with alike, each as where it begins in both, and its length.
fn same_runs<T: PartialEq>(old: &[T], new: &[T]) -> [(usize, usize, usize); 2] {
    let head = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let ends = old[head..].iter().rev().zip(new[head..].iter().rev());
    let tail = ends.take_while(|(a, b)| a == b).count();
    [(0, 0, head), (old.len() - tail, new.len() - tail, tail)]
}

impl<'a> Seen<'a> {
    fn problems(&self) -> &'a [Problem] {
        self.verdict.map_or(&[], |verdict| &verdict.problems)
    }

    fn is_checked(&self) -> bool {
        self.verdict.is_some_and(|own| own.verdict.is_some())
    }

    fn is_sound(&self) -> bool {
        self.verdict.is_some_and(ClaimVerdict::holds) && self.codes.is_empty()
    }

    /// A run that ended early hands on what was known of the claims that it did not reach.
    fn is_faulty(&self) -> bool {
        match self.is_checked() {
            true => !self.is_sound(),
            false => self
                .verdict
                .is_some_and(|own| own.change == Some(Change::Open)),
        }
    }

    fn since(&self, old: &Self) -> Change {
        let is_same = self.claim == old.claim;
        // A judge that is asked again may choose other words for the same fault.
        let is_known = |own: &Problem| {
            let is_it =
                |known: &Problem| known.kind == own.kind && (is_same || known.words == own.words);
            old.problems().iter().any(is_it)
        };
        // A stored result may find fault without listing a problem.
        let is_unlisted = old.problems().is_empty()
            && (!old.is_checked()
                || old.verdict.map(|own| own.verdict) == self.verdict.map(|own| own.verdict));
        let has_nothing_new = self.codes.iter().all(|code| old.codes.contains(code))
            && self.problems().iter().all(is_known)
            && (is_same || !self.problems().is_empty());
        match () {
            () if self.is_sound() && old.is_sound() && is_same => Change::Unchanged,
            () if self.is_sound() || !old.is_faulty() => Change::New,
            () if has_nothing_new || is_same && (is_unlisted || !self.is_checked()) => Change::Open,
            () => Change::New,
        }
    }

    /// Its problems that `new` no longer has. `None` when none is known to be mended.
    fn mended_in(&self, new: &Self) -> Option<Vec<&'a Problem>> {
        let is_edited_out = |own: &&Problem| !new.passage.contains(&spaced(&own.words));
        // Another claim of the same sentence says nothing of these words.
        let was_judged =
            |own: &Problem| is_edited_out(&own) || new.claim.contains(&spaced(&own.words));
        if new.is_sound() {
            return self
                .problems()
                .iter()
                .all(was_judged)
                .then(|| self.problems().iter().collect());
        }
        let is_rest_known =
            new.is_checked() && new.claim != self.claim && new.since(self) == Change::Open;
        let mended: Vec<&Problem> = self.problems().iter().filter(is_edited_out).collect();
        (is_rest_known && !mended.is_empty()).then_some(mended)
    }
}
