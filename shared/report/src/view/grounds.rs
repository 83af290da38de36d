//! A claim's problems and its evidence, with each quotation shown once.

use std::collections::BTreeSet;

use tribunal_core::result::{self, ClaimVerdict, FigureStatus, ProblemKind};
use tribunal_text::wording::listed;

use super::Indexed;
use super::label::{Label, Tone};
use super::model::{Correction, Problem, Quote, Remark};
use super::record::{self, Quoted};
use super::{decided, words};

/// The problems, and the evidence that none of them quotes.
pub(super) fn of(result: &Indexed, claim: &ClaimVerdict) -> (Vec<Problem>, Vec<Quote>) {
    let mut quoter = Quoter {
        result,
        claim,
        shown: Vec::new(),
    };
    let problems = claim.problems.iter().map(|p| quoter.problem(p)).collect();
    let supports = match claim.is_likely() {
        true => Label::plain("May support"),
        false => Label::new(Tone::Good, "Supports"),
    };
    let evidence = claim.evidence.iter();
    let rest = evidence.filter_map(|e| quoter.first_time(e.into(), &supports));
    (problems, rest.collect())
}

/// The working of each figure that code recomputed and found right. A problem shows its own.
pub(super) fn workings(claim: &ClaimVerdict) -> Vec<Remark> {
    let derived = claim
        .figures
        .iter()
        .filter(|own| own.status == FigureStatus::Derived);
    let remark = |own: &result::Figure| {
        Some(Remark {
            label: Label::new(Tone::Good, "Worked out"),
            note: format!("“{}”: {}", own.words, own.working.as_ref()?),
        })
    };
    derived.filter_map(remark).collect()
}

struct Quoter<'a> {
    result: &'a Indexed<'a>,
    claim: &'a ClaimVerdict,
    shown: Vec<Quoted<'a>>,
}

impl<'a> Quoter<'a> {
    fn problem(&mut self, problem: &'a result::Problem) -> Problem {
        let mut above: Vec<String> = Vec::new();
        for cited in &problem.evidence {
            let is_shown = self.shown.contains(&cited.into());
            if is_shown && !above.contains(&cited.source) {
                above.push(cited.source.clone());
            }
        }
        let says = Label::plain(match problem.kind {
            ProblemKind::Inconsistent => "The draft says",
            _ => "The source says",
        });
        let cited = problem.evidence.iter();
        let quotes = cited.filter_map(|q| self.first_time(q.into(), &says));
        let note = match problem.kind {
            _ if !above.is_empty() => {
                Some(format!("See what is quoted from {} above.", listed(&above)))
            }
            ProblemKind::Unconfirmed if problem.evidence.is_empty() => {
                Some("Nothing was found in the evidence that states this.".to_owned())
            }
            _ => None,
        };
        let decided = problem.decision.as_ref().map(decided::said);
        let note = decided
            .into_iter()
            .chain(note)
            .reduce(|all, more| format!("{all} {more}"));
        let title = match problem.kind {
            ProblemKind::Misquoted => "The real wording",
            _ => "Correction",
        };
        let correction = problem.correction.clone();
        Problem {
            label: words::problem(problem.kind),
            words: problem.words.clone(),
            quotes: quotes.collect(),
            note,
            working: problem.working.clone(),
            correction: correction.map(|words| Correction { title, words }),
        }
    }

    /// A sentence that was cited against the claim says so, wherever it stands.
    fn first_time(&mut self, quoted: Quoted<'a>, usual: &Label) -> Option<Quote> {
        if self.shown.contains(&quoted) {
            return None;
        }
        self.shown.push(quoted);
        let is_cited = |supports| {
            let mut evidence = self.claim.evidence.iter();
            evidence.any(|e| e.supports == supports && quoted == e.into())
        };
        let side = match (is_cited(true), is_cited(false)) {
            (true, true) => Label::new(Tone::Mixed, "Cited on both sides"),
            (false, true) => Label::new(Tone::Bad, "Refutes"),
            (_, false) => usual.clone(),
        };
        let mut quote = record::quote(self.result, Some(side), quoted);
        let of_figures = self.claim.figures.iter().flat_map(|own| &own.evidence);
        let in_row = of_figures.filter(|own| quoted == (*own).into());
        let mut cells =
            BTreeSet::from_iter(in_row.filter_map(|own| own.locator.as_ref()?.cell.as_ref()));
        if let Some(named) = quoted.locator.and_then(|own| own.cell.as_ref()) {
            cells.remove(named);
            quote
                .source
                .title
                .extend(cells.into_iter().map(|own| format!(", {own}")));
        }
        Some(quote)
    }
}
