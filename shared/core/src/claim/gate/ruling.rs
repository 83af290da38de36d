//! Turns one reply of the judge into what a result may say.

use super::doubts;
use super::figures::{self, Figure};
use super::problems::{self, Fault};
use crate::claim::Claim;
use crate::claim::checks::{self, Tied};
use crate::evidence::Passage;
use crate::evidence::citation::{Cited, Quoter, add_new};
use crate::reply::{Basis, Judgement};
use crate::result::caveat::{Doubt, Speaker};
use crate::result::{FigureStatus, ProblemKind, Reason, Verdict};

const SET_ASIDE: &str = "The judge gave a verdict, but cited no usable retrieved sentence for it, \
    so the verdict was set aside.";
const NOT_A_FACT: &str = "The judge agreed with the claim, but also found that it is not a \
    checkable statement of fact, so it cannot count as true.";
const UNBORNE: &str = "The judge agreed, but the sentences that it cited do not give every figure.";
const HAS_DETAIL: &str = "The judge took it for no claim, but it has a figure or a quotation, \
    and no source was cited for that.";
const SLIPPED: &str = "The source has a name otherwise, or says it less surely.";
const MISQUOTED: &str = "The quoted words are not those of the source.";

pub(crate) struct Ruling<'a> {
    pub verdict: Verdict,
    pub reason: Option<Reason>,
    /// `None` when code changed the verdict.
    pub confidence: Option<f64>,
    pub summary: String,
    pub supporting: Vec<Cited<'a>>,
    pub refuting: Vec<Cited<'a>>,
    pub problems: Vec<Fault<'a>>,
    pub figures: Vec<Figure<'a>>,
    pub doubts: Vec<Doubt>,
    pub was_set_aside: bool,
}

pub(crate) fn rule<'a>(
    claim: &'a Claim,
    judgement: &Judgement,
    passages: &'a [Passage],
) -> Ruling<'a> {
    let mut citations = Quoter::new(passages, &claim.text);
    let mut supporting = citations.cite(&judgement.supporting);
    let mut refuting = citations.cite(&judgement.refuting);
    let mut problems = problems::listed(claim, judgement, &refuting, passages, &mut citations);
    add_contradicting(&mut refuting, &problems);
    let is_unfounded = match judgement.verdict {
        Verdict::True | Verdict::PartiallyTrue => supporting.is_empty(),
        Verdict::False => refuting.is_empty(),
        Verdict::Inconclusive => false,
    };
    let given = if is_unfounded {
        Verdict::Inconclusive
    } else {
        judgement.verdict
    };
    let cited = [&supporting[..], &refuting].concat();
    let proposed = Vec::from_iter(
        judgement
            .figures
            .iter()
            .map(|own| (own, citations.cite(&own.sentences))),
    );
    let mut figures = figures::of(claim, &Tied::new(claim, passages, &cited, &proposed));
    let mut differs = figures
        .iter()
        .any(|own| own.status == FigureStatus::Differs);
    let is_stated = is_checkable(claim, judgement);
    let is_checkable = is_stated || differs;
    // A target is not false for differing from today's figure. It may be a fact, so it stays open.
    if differs && !is_stated && checks::is_proposal(claim) {
        (figures, differs) = (Vec::new(), false);
    }
    let was_set_aside = is_unfounded && !differs;

    figures::add_differing(&mut problems, &figures);
    add_contradicting(&mut refuting, &problems);
    problems::complete(&mut problems, &claim.text, given, &refuting);
    let is_likely = judgement.basis == Basis::Leaning && !supporting.is_empty();
    let is_agreed = is_likely || matches!(given, Verdict::True | Verdict::PartiallyTrue);
    let has_no_fault_of_its_own = problems.is_empty();
    problems::add_misquotes(&mut problems, &claim.text, is_agreed, &cited, passages);
    let is_quoted_wrongly = !problems.is_empty();
    if is_agreed {
        problems::add_slips(&mut problems, &claim.text, &supporting, passages);
    }
    // Why code took away from a judge who found no fault.
    let cause = has_no_fault_of_its_own.then_some(match problems.is_empty() {
        true => UNBORNE,
        false if is_quoted_wrongly => MISQUOTED,
        false => SLIPPED,
    });
    if is_agreed {
        figures::add_untied(&mut problems, &figures);
    }
    let mut holding = figures.iter().filter(|own| own.status.holds()).peekable();
    let holds_in_part = holding.peek().is_some();
    for own in holding.filter(|_| is_agreed || differs && given != Verdict::False) {
        add_new(&mut supporting, &own.evidence);
    }
    if (given == Verdict::True || is_likely) && claim.context.is_some() {
        let is_summed = figures
            .iter()
            .any(|own| own.status == FigureStatus::Derived);
        problems::add_unborne(&mut problems, claim, &supporting, is_summed);
    }

    let (verdict, summary) = match given {
        Verdict::True | Verdict::Inconclusive if differs && holds_in_part => {
            (Verdict::PartiallyTrue, figures::summary(&figures))
        }
        Verdict::True | Verdict::Inconclusive if differs => {
            supporting.clear();
            (Verdict::False, figures::summary(&figures))
        }
        _ if was_set_aside && !is_checkable => (given, NOT_A_FACT.to_owned()),
        _ if was_set_aside => (given, SET_ASIDE.to_owned()),
        Verdict::True if problems.is_empty() && !is_checkable => {
            (Verdict::Inconclusive, NOT_A_FACT.to_owned())
        }
        Verdict::True if problems.is_empty() => (given, citations.prose(&judgement.summary)),
        Verdict::True => {
            let summary = cause.map_or_else(|| citations.prose(&judgement.summary), str::to_owned);
            (Verdict::PartiallyTrue, summary)
        }
        _ if is_likely && !problems.is_empty() => {
            supporting.clear();
            add_contradicting(&mut refuting, &problems);
            let verdict = if refuting.is_empty() {
                given
            } else {
                Verdict::False
            };
            (verdict, cause.unwrap_or(UNBORNE).to_owned())
        }
        _ if judgement.summary.is_empty() && !judgement.checkable && checks::has_detail(claim) => {
            (given, HAS_DETAIL.to_owned())
        }
        _ => (given, citations.prose(&judgement.summary)),
    };
    let reason = match (supporting.is_empty(), refuting.is_empty()) {
        _ if !is_checkable => Reason::NotCheckable,
        _ if was_set_aside => Reason::Unsupported,
        (false, false) => Reason::Conflicting,
        (false, true) if is_likely => Reason::Likely,
        (true, true) if !is_likely => Reason::NoEvidence,
        _ => Reason::Unsupported,
    };
    let mut doubts = citations.doubts(Speaker::Judge);
    if verdict == Verdict::True && judgement.refuting.iter().any(|id| !citations.knows(id)) {
        doubts.push(Doubt::RefutationUnplaced);
    }
    doubts.extend(figures::doubts(&figures, given == Verdict::True));
    doubts.extend(doubts::raise(
        claim,
        verdict,
        &supporting,
        &refuting,
        &problems,
    ));
    Ruling {
        verdict,
        reason: (verdict == Verdict::Inconclusive).then_some(reason),
        confidence: (verdict == judgement.verdict && judgement.basis != Basis::Code)
            .then(|| judgement.confidence.get()),
        summary,
        supporting,
        refuting,
        problems,
        figures,
        doubts,
        was_set_aside,
    }
}

/// The judge's word that a claim is mere opinion lets it pass unconfirmed, so code does not take
/// that word for a claim with a fault, a figure or somebody's quoted words.
pub(crate) fn is_checkable(claim: &Claim, judgement: &Judgement) -> bool {
    judgement.checkable
        || !judgement.problems.is_empty()
        || !judgement.refuting.is_empty()
        || matches!(judgement.verdict, Verdict::False | Verdict::PartiallyTrue)
        || checks::has_detail(claim)
}

impl<'a> Ruling<'a> {
    /// A refutation that was cited once stays, even when the judge no longer mentions it.
    pub fn keep_refutations(&mut self, earlier: &[Cited<'a>]) {
        let was_left_out = add_new(&mut self.refuting, earlier);
        if was_left_out && self.verdict != Verdict::False {
            self.doubts.push(Doubt::RefutationDropped);
        }
    }
}

fn add_contradicting<'a>(refuting: &mut Vec<Cited<'a>>, faults: &[Fault<'a>]) {
    for fault in faults
        .iter()
        .filter(|own| own.kind == ProblemKind::Contradicted)
    {
        add_new(refuting, &fault.evidence);
    }
}
