//! Weighs what each cited source says of a claim, apart from whatever else supports it.

use std::sync::Arc;

use super::conclusion::Conclusion;
use super::file::{CaseFile, Entry};
use crate::claim::gate;
use crate::evidence::Passage;
use crate::evidence::search::ReferenceStatus;
use crate::limits::CITATIONS_A_CLAIM;
use crate::result::caveat::Doubt;
use crate::result::{
    Cite, ClaimVerdict, Problem, ProblemKind, Quotation, Reason, Reference, SourceList, Support,
    Verdict,
};
use tribunal_text::wording::{brief, listed};

pub struct CitedSource<'a> {
    pub reference: &'a Reference,
    pub extent: Extent,
}

/// How much of a source could be read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Whole,
    /// An abstract or an opening, whose silence shows nothing.
    Part,
    /// Its reference's status or the run's settings say why.
    Nothing,
    /// The work was found, and no text of it.
    NoOpenText,
}

enum Says {
    Supports,
    /// It states some of the claim, and is silent on the rest.
    SupportsPart,
    Silent,
    Contradicts(Vec<Quotation>),
    /// With the cause, unless something else in the result gives it.
    NotRead(Option<String>),
}

/// Adds the problem `miscited` and its doubts to `conclusion`. With each finding come the passages
/// that were shown for it alone. Those of `cited` that have a file in the case come first.
pub fn weigh_citations(
    case: &CaseFile,
    cited: &[CitedSource<'_>],
    conclusion: &mut Conclusion,
    sources: &mut SourceList,
) -> Vec<(Cite, Arc<[Passage]>)> {
    let (mut cites, mut failing, mut against) = (Vec::new(), Vec::new(), Vec::new());
    for (nth, CitedSource { reference, extent }) in cited.iter().enumerate() {
        let file = case.citations.get(nth);
        // Nothing else in the result says why a reference that was found was not read.
        let extent = match (*extent, reference.status) {
            (Extent::Nothing, ReferenceStatus::Found) => Extent::NoOpenText,
            (extent, _) => extent,
        };
        let finding = match finding(case, file, extent, conclusion, sources) {
            Says::SupportsPart if cited.len() > 1 => Says::Supports,
            Says::SupportsPart | Says::Silent if extent == Extent::Part => Says::NotRead(Some(
                "only its abstract or its opening could be read".to_owned(),
            )),
            finding => finding,
        };
        let finding = match finding {
            Says::Supports => Support::Supports,
            Says::NotRead(cause) => {
                conclusion.doubts.extend(cause.map(|cause| {
                    let reference = reference.name();
                    Doubt::CitationNotRead { reference, cause }
                }));
                Support::NotRead
            }
            finding => {
                failing.push(reference.name());
                if let Says::Contradicts(quotations) = finding {
                    against.extend(quotations);
                }
                Support::DoesNotSupport
            }
        };
        conclusion.doubts.extend(
            file.into_iter()
                .flat_map(CaseFile::findings)
                .flat_map(|own| own.doubts.clone()),
        );
        let was_heard = |file: &&CaseFile| !file.hearings().is_empty();
        let shown = file.filter(was_heard).map(CaseFile::shown);
        let reference = reference.id.clone();
        cites.push((Cite { reference, finding }, shown.unwrap_or_default()));
    }
    if !failing.is_empty() {
        miscite(&mut conclusion.verdict, &failing, against, sources);
    }
    cites
}

fn finding(
    case: &CaseFile,
    file: Option<&CaseFile>,
    extent: Extent,
    conclusion: &mut Conclusion,
    sources: &mut SourceList,
) -> Says {
    let unread = |cause: &str| Says::NotRead(Some(cause.to_owned()));
    let file = match (file, extent) {
        _ if !case.is_worth_citing() => return Says::NotRead(None),
        (_, Extent::Nothing) => return Says::NotRead(None),
        (_, Extent::NoOpenText) => return unread("no text of it could be read"),
        (None, _) => {
            return unread(&format!(
                "only {CITATIONS_A_CLAIM} sources of a claim are read"
            ));
        }
        (Some(file), _) => file,
    };
    let Some(hearing) = case.ruling_on(file) else {
        if let [Entry::Searched(_, Ok(findings))] = file.entries()
            && findings.passages().is_empty()
        {
            return unread("no passage of it could be matched to the claim");
        }
        conclusion.is_complete = false;
        return unread("a stage failed");
    };
    let ruling = gate::rule(case.claim(), hearing.judgement, &hearing.passages);
    let mut kinds = ruling.problems.iter().map(|fault| fault.kind);
    match ruling.verdict {
        _ if ruling.was_set_aside => unread("the judge cited no sentence of it"),
        Verdict::True => Says::Supports,
        _ if ruling.reason == Some(Reason::Likely) => {
            unread("the built-in judge leans to it, and is not sure")
        }
        _ if ruling.verdict == Verdict::False || kinds.any(|k| k != ProblemKind::Unconfirmed) => {
            Says::Contradicts(sources.quote(&ruling.refuting))
        }
        _ if !ruling.supporting.is_empty() && case.citations.len() > 1 => Says::SupportsPart,
        Verdict::PartiallyTrue => Says::SupportsPart,
        _ => Says::Silent,
    }
}

/// A claim that is true, and not by the source that it names, is true only in part.
fn miscite(
    verdict: &mut ClaimVerdict,
    failing: &[String],
    mut evidence: Vec<Quotation>,
    sources: &SourceList,
) {
    let verb = if failing.len() == 1 { "does" } else { "do" };
    let mut finding = format!("It cites {}, which {verb} not support it.", listed(failing));
    if verdict.verdict == Some(Verdict::True) {
        (verdict.verdict, verdict.confidence) = (Some(Verdict::PartiallyTrue), None);
        let supporting = verdict.evidence.iter().filter(|one| one.supports);
        let mut titles = Vec::new();
        for one in supporting {
            let title = sources.title_of(&one.source).map(brief);
            titles.extend(title.filter(|title| !titles.contains(title)));
            evidence.push(Quotation {
                quote: one.quote.clone(),
                source: one.source.clone(),
                locator: one.locator.clone(),
                columns: one.columns.clone(),
            });
        }
        finding += &format!(" It is supported by {}.", listed(&titles));
    }
    verdict.summary = format!("{finding} {}", verdict.summary);
    verdict.problems.push(Problem {
        id: None,
        kind: ProblemKind::Miscited,
        words: verdict.claim.clone(),
        evidence,
        working: None,
        correction: None,
        start: None,
        end: None,
        decision: None,
    });
}
