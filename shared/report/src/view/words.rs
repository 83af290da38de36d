//! How each value of a result is put to a reader.

use tribunal_core::evidence::search::{ReferenceStatus, SearchOutcome};
use tribunal_core::limits::grouped;
use tribunal_core::result::caveat::Gravity;
use tribunal_core::result::{ClaimVerdict, Coverage, Field, ProblemKind, Reason, Verdict};
use tribunal_core::review::Seat;
use tribunal_core::review::{FindingKind, Recommendation, Severity};
use tribunal_core::run::failure::Failure;
use tribunal_core::stage::Stage;
use tribunal_text::document::Locator;

use super::label::{Label, Tone};

pub const SEPARATOR: &str = " · ";

pub fn verdict(verdict: Option<Verdict>) -> Label {
    match verdict {
        Some(Verdict::True) => Label::new(Tone::Good, "True"),
        Some(Verdict::False) => Label::new(Tone::Bad, "False"),
        Some(Verdict::PartiallyTrue) => Label::new(Tone::Mixed, "Partially true"),
        Some(Verdict::Inconclusive) => Label::new(Tone::Neutral, "Inconclusive"),
        None => Label::new(Tone::Missing, "Not checked"),
    }
}

/// As [`verdict`], where a leaning has a name of its own.
pub fn standing_of(claim: &ClaimVerdict) -> Label {
    match claim.is_likely() {
        true => likely(),
        false => verdict(claim.verdict),
    }
}

pub fn likely() -> Label {
    Label::new(Tone::Neutral, "Likely")
}

/// `evidence::own_output` knows a report by how this opens.
pub fn coverage(own: Coverage) -> String {
    let others = [
        (own.no_claim, "with no claim"),
        (own.set_aside, "set aside"),
        (own.unchecked, "not checked"),
    ];
    let others = others.into_iter().filter(|(count, _)| *count > 0);
    let others = others.map(|(count, what)| format!(", {} {what}", grouped(count)));
    let all = counted(own.sentences, "sentence", "sentences");
    format!(
        "{all}: {} checked{}",
        grouped(own.checked),
        String::from_iter(others)
    )
}

/// Why a verdict is inconclusive.
pub fn reason(claim: &ClaimVerdict) -> Option<&'static str> {
    Some(match claim.reason? {
        Reason::NoEvidence if claim.had_nothing_to_judge() => "no evidence was found",
        Reason::NoEvidence => "evidence was read, and did not settle it",
        Reason::Unsupported => "the evidence does not settle it",
        Reason::Conflicting => "the evidence conflicts",
        Reason::Likely => "inconclusive, since the built-in judge is not sure",
        Reason::NotCheckable => "not a checkable statement of fact",
    })
}

pub fn problem(kind: ProblemKind) -> Label {
    match kind {
        ProblemKind::Contradicted => Label::new(Tone::Bad, "Contradicted"),
        ProblemKind::Unconfirmed => Label::new(Tone::Mixed, "Not confirmed"),
        ProblemKind::Misquoted => Label::new(Tone::Bad, "Misquoted"),
        ProblemKind::Inconsistent => Label::new(Tone::Bad, "At odds with the draft"),
        ProblemKind::Miscited => Label::new(Tone::Mixed, "Not in the source it cites"),
    }
}

pub fn gravity(gravity: Gravity) -> Label {
    match gravity {
        Gravity::Review => Label::new(Tone::Mixed, "Needs review"),
        Gravity::Grave => Label::new(Tone::Mixed, "Caveat"),
        Gravity::Minor => Label::plain("Note"),
    }
}

pub fn remedy(failure: &Failure) -> String {
    failure.recovery_hint.clone()
}

pub fn recommendation(recommendation: Option<Recommendation>) -> Label {
    match recommendation {
        Some(Recommendation::Proceed) => Label::new(Tone::Good, "Proceed"),
        Some(Recommendation::ProceedWithCaution) => Label::new(Tone::Mixed, "Proceed with caution"),
        Some(Recommendation::Revise) => Label::new(Tone::Mixed, "Revise"),
        Some(Recommendation::Reject) => Label::new(Tone::Bad, "Reject"),
        None => Label::new(Tone::Missing, "No recommendation"),
    }
}

pub fn severity(severity: Severity) -> Label {
    let (tone, mark, word) = match severity {
        Severity::Critical => (Tone::Bad, "●●●●", "Critical"),
        Severity::High => (Tone::Bad, "●●●○", "High"),
        Severity::Medium => (Tone::Mixed, "●●○○", "Medium"),
        Severity::Low => (Tone::Neutral, "●○○○", "Low"),
        Severity::Info => (Tone::Neutral, "○○○○", "Info"),
    };
    let word = word.to_owned();
    Label { tone, mark, word }
}

pub fn finding_kind(kind: FindingKind) -> &'static str {
    match kind {
        FindingKind::Opportunity => "opportunity",
        FindingKind::Risk => "risk",
        FindingKind::NextStep => "next step",
        FindingKind::Concern => "concern",
        FindingKind::Mitigation => "mitigation",
        FindingKind::Vulnerability => "vulnerability",
        FindingKind::AttackVector => "attack vector",
        FindingKind::Control => "control",
        FindingKind::Question => "question",
    }
}

/// The sections that findings are sorted into. Problems come first.
pub const FINDING_GROUPS: [&str; 4] = ["Problems", "What to do", "Opportunities", "Open questions"];

pub fn finding_group(kind: FindingKind) -> &'static str {
    let [problems, actions, opportunities, questions] = FINDING_GROUPS;
    match kind {
        _ if kind.is_problem() => problems,
        _ if kind.is_action() => actions,
        FindingKind::Opportunity => opportunities,
        _ => questions,
    }
}

/// A found reference exists, which says nothing of what it holds, so it gets no tick.
pub fn reference(status: ReferenceStatus) -> Label {
    match status {
        ReferenceStatus::Found => Label::plain("Reference exists"),
        ReferenceStatus::Differs => Label::new(Tone::Mixed, "Reference differs"),
        ReferenceStatus::Retracted => retracted(),
        ReferenceStatus::NotFound => Label::new(Tone::Mixed, "Reference not found"),
        ReferenceStatus::NotChecked => Label::new(Tone::Missing, "Reference not checked"),
    }
}

/// As [`reference`], in a table of references.
pub fn standing(status: ReferenceStatus) -> Label {
    match status {
        ReferenceStatus::Found => Label::plain("Found"),
        ReferenceStatus::Differs => Label::new(Tone::Mixed, "Differs"),
        ReferenceStatus::Retracted => retracted(),
        ReferenceStatus::NotFound => Label::new(Tone::Bad, "Not found"),
        ReferenceStatus::NotChecked => Label::new(Tone::Missing, "Not checked"),
    }
}

pub fn field(field: Field) -> &'static str {
    match field {
        Field::Title => "Title",
        Field::Authors => "Authors",
        Field::Year => "Year",
        Field::Venue => "Venue",
        Field::Volume => "Volume",
        Field::Issue => "Issue",
        Field::Pages => "Pages",
        Field::Isbn => "ISBN",
        Field::Citation => "Citation",
        Field::Doi => "DOI",
        Field::Arxiv => "arXiv id",
        Field::Pmid => "PMID",
        Field::CaseName => "Case name",
        Field::Url => "Link",
    }
}

pub fn place(locator: &Locator, document: Option<&str>) -> String {
    document.map_or_else(|| locator.to_string(), |name| locator.within(name))
}

pub fn retracted() -> Label {
    Label::new(Tone::Bad, "Retracted")
}

pub fn search_outcome(outcome: SearchOutcome) -> &'static str {
    match outcome {
        SearchOutcome::Found => "found",
        SearchOutcome::Empty => "nothing found",
        SearchOutcome::Failed => "failed",
    }
}

pub fn stage(stage: Stage) -> &'static str {
    match stage {
        Stage::Extract => "Listing the sentences",
        Stage::LookUp => "Looking references up",
        Stage::Search => "Search",
        Stage::Judge => "Judge",
        Stage::X => "Seat X (opportunity)",
        Stage::Z => "Seat Z (ethics)",
        Stage::Cs => "Seat CS (security)",
    }
}

pub fn subject(seat: Seat) -> &'static str {
    match seat {
        Seat::X => "Opportunity",
        Seat::Z => "Ethics",
        Seat::Cs => "Security",
    }
}

/// Keeps a second decimal where there is one, since 3.95 is vetoed and 4.0 is not.
pub fn score(score: f64) -> String {
    let hundredths = (score * 100.0).round();
    let decimals = if hundredths % 10.0 == 0.0 { 1 } else { 2 };
    format!("{:.decimals$}", hundredths / 100.0)
}

pub fn percent(share: f64) -> String {
    format!("{}%", (share * 100.0).round())
}

pub fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{} {}", grouped(count), if count == 1 { one } else { many })
}
