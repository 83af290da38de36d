//! All that is wrong or unchecked in a result. `passed`, every gate and every report read this list.

mod echoes;
mod identity;

use std::collections::{BTreeSet, HashMap, HashSet};

use sha2::{Digest, Sha256};

use super::caveat::{Caveat, CaveatCode};
use super::{
    Body, Change, Cite, ClaimVerdict, Decided, Decision, DocumentVerdicts, Edit, FoundClaim, Gap,
    Place, Problem, Reference, RunResult, Status, Support, UnreadPart, Verdict,
};
use crate::evidence::search::{ReferenceCheck, ReferenceStatus};
use crate::review::{Answerable, Recommendation, Seat, SeatFinding};

const ID_DIGITS: usize = 12;

#[derive(Debug, Clone)]
pub struct Finding<'a> {
    /// A digest of itself, its evidence and its sentence as that is meant, and never of a line or a page.
    pub id: String,
    pub kind: Flaw<'a>,
    /// The claim that it is in.
    pub claim: Option<Placed<'a>>,
    /// Present when something was not checked, which could hide other findings.
    pub gap: Option<Gap>,
    /// A dismissed finding has none.
    pub edit: Option<Edit>,
    pub decision: Option<&'a Decision>,
    /// By its own decision, or by those on all that it repeats.
    pub is_dismissed: bool,
    /// Whether it only repeats other findings, as a caveat does a faulty reference.
    pub is_echo: bool,
}

#[derive(Debug, Clone, Copy)]
pub enum Flaw<'a> {
    /// Work that was due was not done.
    Incomplete,
    Unread(&'a UnreadPart),
    /// A claim whose `summary` says why it has no verdict.
    NoVerdict(&'a ClaimVerdict),
    Problem(&'a Problem),
    /// A claim that does not hold, though no words of it were named.
    Verdict(&'a ClaimVerdict),
    Caveat(&'a Caveat),
    /// A DOI or the like, in a claim.
    Identifier(&'a ReferenceCheck),
    CitationUnread(&'a Cite),
    NotTakenUp(&'a FoundClaim),
    /// How many more sentences were not checked than the result lists.
    Unlisted(usize),
    /// With its position in `references`.
    Reference(usize, &'a Reference),
    Seat(&'a SeatFinding),
    /// To reject or revise a concept, with the reason.
    Advice(Recommendation, &'a str),
    NothingConfirmed,
}

/// A claim, and where it stands.
#[derive(Debug, Clone, Copy)]
pub struct Placed<'a> {
    /// Among all of a draft's claims, even when a summary leaves some out.
    pub position: usize,
    pub verdict: &'a ClaimVerdict,
    /// A claim that stands alone has none.
    pub place: Option<&'a Place>,
    cites: &'a [Cite],
}

impl<'a> Finding<'a> {
    /// Its sentence in the draft.
    pub fn place(&self) -> Option<&'a Place> {
        match self.kind {
            Flaw::NotTakenUp(own) => Some(&own.place),
            _ => self.claim?.place,
        }
    }

    /// The claim that it keeps from being sound. A look-up that was not made is no fault of a claim.
    pub fn faults(&self) -> Option<Placed<'a>> {
        self.claim
            .filter(|_| !matches!(self.kind, Flaw::Identifier(_) | Flaw::CitationUnread(_)))
    }

    /// The words that should stand in place of its own.
    pub fn correction(&self) -> Option<&'a str> {
        match self.kind {
            _ if self.is_dismissed => None,
            Flaw::Problem(own) => own.correction.as_deref(),
            Flaw::Reference(_, own) => own.corrected.as_deref(),
            _ => None,
        }
    }

    /// What was not checked is for nobody to dismiss, and nor is a veto.
    pub fn can_be_decided(&self) -> bool {
        use CaveatCode as Code;
        self.gap.is_none()
            && match self.kind {
                Flaw::Problem(_) | Flaw::Verdict(_) | Flaw::Reference(..) | Flaw::Seat(_) => true,
                Flaw::Caveat(own) => {
                    let is_undone = matches!(
                        own.code,
                        Code::StageFailed
                            | Code::Cancelled
                            | Code::FollowUpFailed
                            | Code::OtherLanguage
                            | Code::SeatsWithoutEvidence
                            | Code::ReviewAsked
                    );
                    own.asks_for_review() && !is_undone && own.code != Code::Veto
                }
                _ => false,
            }
    }

    /// As a file of decisions holds it. `body` is that of its result.
    pub fn decided(&self, decision: Decision, body: &Body) -> Decided {
        let to = match (self.kind, body) {
            (Flaw::Seat(own), Body::Review(review)) => Some(Answerable {
                concept: review.concept_name.clone(),
                finding: SeatFinding {
                    finding_id: Some(self.id.clone()),
                    ..own.bare()
                },
                veto: review.veto().filter(|_| own.seat == Seat::Z),
            }),
            _ => None,
        };
        let sentence = self.claim.map(|own| &*own.verdict.claim);
        let words = sentence.into_iter().chain([self.kind.words()]);
        let mut words = Vec::from_iter(words.filter(|own| !own.is_empty()));
        words.dedup();
        Decided {
            id: self.id.clone(),
            decision,
            about: format!("{}: {}", self.kind.rule(), words.join(" / ")),
            to,
        }
    }

    /// How it stands to an earlier result.
    pub fn change(&self) -> Option<Change> {
        match self.kind {
            Flaw::Reference(_, own) => own.change,
            Flaw::Seat(own) => own.change,
            _ => self.claim?.verdict.change,
        }
    }
}

impl RunResult {
    /// A check passes when there is none. What is gravest for a claim, or for the whole, comes first.
    pub fn findings(&self) -> Vec<Finding<'_>> {
        let document = self.body.draft();
        let mut list = List::of(&self.body, self.question_sha256.as_deref());
        if self.is_incomplete() {
            list.add(Flaw::Incomplete, None, None);
        }
        for part in document.iter().flat_map(|own| &own.unread_parts) {
            list.add(Flaw::Unread(part), None, Some(Gap::Text));
        }
        // A result that was cut for size may hold half of a correction.
        let name = document
            .and_then(|own| own.document_name.as_deref())
            .unwrap_or_default();
        list.add_verdicts(&self.body, self.cuts.is_empty().then_some(name));
        list.add_caveats(self);
        list.add_references(self);
        if let Some(document) = document {
            list.add_sentences_left(document);
        }
        for own in self
            .body
            .findings()
            .iter()
            .filter(|own| own.kind.is_problem())
        {
            list.add(Flaw::Seat(own), None, None);
        }
        if let Body::Review(review) = &self.body
            && let Some(advice @ (Recommendation::Reject | Recommendation::Revise)) =
                review.synthesis.recommendation
        {
            let reason = &review.synthesis.founder_summary.verdict;
            list.add(Flaw::Advice(advice, reason), None, None);
        }
        // A stored result may have failed by a rule that no longer holds.
        let fails = [self.confirms_something(), self.passed].contains(&Some(false));
        if fails && list.findings.is_empty() {
            let declines = (self.caveats.iter()).find(|own| own.code == CaveatCode::OnlyDeclines);
            list.add(
                declines.map_or(Flaw::NothingConfirmed, Flaw::Caveat),
                None,
                None,
            );
        }
        echoes::link(&mut list.findings);
        for own in list.findings.iter_mut().filter(|own| own.is_dismissed) {
            own.edit = None;
        }
        list.findings
    }

    pub fn gaps(&self) -> BTreeSet<Gap> {
        self.findings().iter().filter_map(|own| own.gap).collect()
    }

    /// The positions of the claims that do not hold, or ask for review.
    pub fn faulty_claims(&self) -> HashSet<usize> {
        let findings = self.findings();
        findings
            .iter()
            .filter_map(|own| Some(own.faults()?.position))
            .collect()
    }

    /// The `change` of each claim, reference and seat's finding that is at fault.
    pub fn changes_of_problems(&self) -> impl Iterator<Item = Option<Change>> {
        let mut seen = HashSet::new();
        let is_problem = move |own: &Finding| match (own.kind, own.faults()) {
            (Flaw::Reference(..) | Flaw::Seat(_), _) => own.gap.is_none(),
            (_, Some(claim)) => claim.verdict.verdict.is_some() && seen.insert(claim.position),
            _ => false,
        };
        self.findings()
            .into_iter()
            .filter(|own| !own.is_dismissed)
            .filter(is_problem)
            .map(|own| own.change())
    }

    /// `None` for a kind of result that neither passes nor fails.
    pub(super) fn confirms_something(&self) -> Option<bool> {
        match &self.body {
            Body::Review(_) | Body::Consult(_) | Body::Estimate(_) => None,
            Body::References(audit) => Some(audit.counts.found > 0),
            body => Some((body.verdicts()).any(|own| own.verdict == Some(Verdict::True))),
        }
    }

    /// The body is asked as well as the status, so that neither can hide a gap alone.
    fn is_incomplete(&self) -> bool {
        self.status != Status::Complete
            || self.body.verdicts().any(|own| own.verdict.is_none())
            || match &self.body {
                Body::Document(own) => own.counts.incomplete > 0 || !own.unread_parts.is_empty(),
                Body::Review(review) => review.synthesis.analysis_incomplete,
                Body::Consult(consult) => consult.analysis_incomplete,
                _ => false,
            }
    }
}

impl Body {
    /// The one claim, or each of a document's.
    pub fn claims(&self) -> impl Iterator<Item = Placed<'_>> {
        let drafted = self.draft().map_or(&[][..], |own| &own.claims);
        self.verdicts().enumerate().map(|(at, verdict)| {
            let own = drafted.get(at);
            Placed {
                position: own.and_then(|own| own.position).unwrap_or(at),
                verdict,
                place: own.map(|own| &own.place),
                cites: own.map_or(&[], |own| &own.cites),
            }
        })
    }
}

struct List<'a> {
    findings: Vec<Finding<'a>>,
    /// By position, each with what its meaning rests on.
    claims: HashMap<usize, (Placed<'a>, String)>,
    /// How many findings have said each thing.
    said: HashMap<String, usize>,
}

impl<'a> List<'a> {
    fn of(body: &'a Body, question: Option<&str>) -> Self {
        let all = Vec::from_iter(body.claims());
        let with_context = all.iter().zip(identity::contexts(&all));
        let claims = with_context
            .map(|(own, context)| (own.position, (*own, context + question.unwrap_or_default())))
            .collect();
        Self {
            findings: Vec::new(),
            claims,
            said: HashMap::new(),
        }
    }

    fn add_verdicts(&mut self, body: &'a Body, file_name: Option<&str>) {
        for claim in body.claims().filter(|own| !own.verdict.holds()) {
            let (own, at) = (claim.verdict, Some(claim.position));
            let gap = own.is_unjudged().then_some(Gap::Claims);
            if own.verdict.is_none() {
                self.add(Flaw::NoVerdict(own), at, gap);
            } else if own.problems.is_empty() {
                self.add(Flaw::Verdict(own), at, gap);
            }
            let edit = |problem: &Problem| problem.edit(claim.place?, file_name?);
            let edits = Vec::from_iter(own.problems.iter().map(edit));
            for (problem, edit) in own.problems.iter().zip(&edits) {
                // A figure and the quotation around it may ask for one change, which is no clash.
                let same = edits.iter().flatten().filter(|other| {
                    edit.as_ref()
                        .is_some_and(|own| own.narrowed() == other.narrowed())
                });
                self.add(Flaw::Problem(problem), at, gap).edit =
                    same.min_by_key(|own| own.old.len()).cloned();
            }
        }
    }

    fn add_caveats(&mut self, result: &'a RunResult) {
        let declines = result.has_caveat(CaveatCode::OnlyDeclines);
        let lone = matches!(result.body, Body::Claim(_)).then_some(0);
        for own in &result.caveats {
            // A text that only declines has no claim that could have been missed.
            let gap =
                Gap::told_by(own.code).filter(|_| own.code != CaveatCode::NoClaims || !declines);
            if own.asks_for_review() || gap.is_some() {
                self.add(Flaw::Caveat(own), lone.or(own.claim), gap);
            }
        }
    }

    fn add_references(&mut self, result: &'a RunResult) {
        // The caller said that references were no part of this check.
        let is_waived = result.has_caveat(CaveatCode::ReferencesNotLookedUp);
        let gap = |status| (status == ReferenceStatus::NotChecked).then_some(Gap::References);
        let counts =
            |status: ReferenceStatus| status.is_faulty() || gap(status).is_some() && !is_waived;
        for claim in result.body.claims() {
            let at = Some(claim.position);
            for own in claim
                .verdict
                .reference_checks
                .iter()
                .filter(|own| counts(own.status))
            {
                self.add(Flaw::Identifier(own), at, gap(own.status));
            }
            let is_due = !is_waived && !claim.verdict.is_no_claim();
            for own in claim
                .cites
                .iter()
                .filter(|own| is_due && own.finding == Support::NotRead)
            {
                self.add(Flaw::CitationUnread(own), at, Some(Gap::Citations));
            }
        }
        let all = result.body.references().iter().enumerate();
        for (at, own) in all.filter(|(_, own)| counts(own.status)) {
            self.add(Flaw::Reference(at, own), None, gap(own.status))
                .edit = own.edit.clone();
        }
    }

    fn add_sentences_left(&mut self, document: &'a DocumentVerdicts) {
        for own in &document.unchecked_claims {
            self.add(Flaw::NotTakenUp(own), None, Some(Gap::Claims));
        }
        // Either count is believed, whatever the lists hold.
        let unjudged = document
            .claims
            .iter()
            .filter(|own| own.verdict.is_unjudged());
        let counted = document.coverage.unwrap_or_default().unchecked;
        let left = counted
            .saturating_sub(unjudged.count())
            .max(document.claims_not_checked);
        if let more @ 1.. = left.saturating_sub(document.unchecked_claims.len()) {
            self.add(Flaw::Unlisted(more), None, Some(Gap::Claims));
        }
    }

    fn add(
        &mut self,
        kind: Flaw<'a>,
        position: Option<usize>,
        gap: Option<Gap>,
    ) -> &mut Finding<'a> {
        let claim = position.and_then(|at| self.claims.get(&at));
        let context = claim.map_or("", |own| &own.1);
        let grounds = kind.grounds(claim.map(|own| own.0.verdict));
        let about = serde_json::json!([context, grounds]).to_string();
        let repeats = self.said.entry(about.clone()).or_default();
        *repeats += 1;
        let digest = Sha256::digest(format!("{about}{repeats}"));
        // A result that was cut for size has lost some of what its ids were made of.
        let (id, decision) = kind.kept();
        let id = id.map_or_else(|| format!("{digest:.ID_DIGITS$x}"), String::clone);
        let (claim, at) = (claim.map(|own| own.0), self.findings.len());
        self.findings.push(Finding {
            id,
            kind,
            claim,
            gap,
            edit: None,
            decision: None,
            is_dismissed: false,
            is_echo: false,
        });
        let added = &mut self.findings[at];
        added.decision = decision.filter(|_| added.can_be_decided());
        // The author's answer to a seat is for that seat to rule on.
        added.is_dismissed =
            added.decision.is_some_and(Decision::dismisses) && !matches!(kind, Flaw::Seat(_));
        added
    }
}
