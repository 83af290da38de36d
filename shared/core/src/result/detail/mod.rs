//! Makes a result small enough for a model's context, and says what that cost.

mod brief;
mod pages;
mod parts;

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::page::Page;
use super::run::{Body, RunResult};
use crate::evidence::search::ReferenceStatus;
use crate::limits::RESULT_BYTES;
use crate::refusal::Refusal;
use crate::result::caveat::{self, Gravity};
use crate::review::Standing;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Detail {
    Summary,
    #[default]
    Standard,
    Full,
}

/// The entries that `summary` gives up. [`brief`] then takes fields from those that are left.
const SUMMARY: [Cut; 7] = [
    Cut::SoundClaims,
    Cut::SetAside,
    Cut::SoundReferences,
    Cut::Searches(0),
    Cut::SoundStages,
    Cut::Evidence(1),
    Cut::Uncited,
];
const SUMMARY_NOTE: &str = "A summary: problems alone, and only 1 a side shown of the evidence.";

/// These touch nothing that was found, and may spare a result its pages.
const MILD: [Cut; 3] = [Cut::Searches(20), Cut::Uncited, Cut::Stages(20)];
/// What every page would repeat.
const BEFORE_PAGING: [Cut; 2] = [Cut::Searches(4), Cut::Stages(4)];
/// A review has no pages, and its description may be long.
const OF_FACTS: [Cut; 3] = [Cut::SoundClaims, Cut::SetAside, Cut::Facts(20)];
/// For what pages cannot divide: a review, or one claim. From the least loss to the greatest. No
/// step touches a verdict, a score, a status or a grave caveat, and every kind of problem stays.
const HARSH: [Cut; 13] = [
    Cut::Text(600),
    Cut::Evidence(1),
    Cut::Text(300),
    Cut::MinorCaveats(20),
    Cut::Text(150),
    Cut::ReferenceChecks(1),
    Cut::Warnings(20),
    Cut::Text(70),
    Cut::Evidence(0),
    Cut::Searches(0),
    Cut::Findings(60),
    Cut::Findings(10),
    Cut::RepeatedProblems,
];

const MARK: &str = "… [cut]";
const REMEDY: &str = "For the whole result, call get_result with detail \"full\".";

impl RunResult {
    /// The JSON of the first reply at `detail`, which at `full` is the whole result.
    pub fn at_detail(&self, detail: Detail) -> Value {
        match detail {
            Detail::Full => json!(self),
            _ => self.clone().shortened(detail, 1).json_at(detail),
        }
    }

    /// The JSON of a page. A summary's lacks fields, and cannot be read back.
    pub fn json_at(&self, detail: Detail) -> Value {
        match detail {
            Detail::Summary => brief::of(json!(self)),
            _ => json!(self),
        }
    }

    /// Page `number`, from 1. A result that needs only one has no `page`.
    ///
    /// Below `full` it fits [`RESULT_BYTES`], and `cuts` says how. At `full` nothing is cut, and
    /// [`RunResult::append`] joins the pages.
    pub fn into_page(self, detail: Detail, number: usize) -> Result<Self, Refusal> {
        let result = self.shortened(detail, number);
        let of = result.page.as_ref().map_or(1, |page| page.of);
        if (1..=of).contains(&number) || matches!(result.body, Body::Unfinished { .. }) {
            return Ok(result);
        }
        Err(Refusal::invalid(format!(
            "page is {number}, and at this detail the last is {of}."
        )))
    }

    fn shortened(mut self, detail: Detail, number: usize) -> Self {
        if detail == Detail::Full {
            // A run that is still going would change from one page to the next.
            if !matches!(self.body, Body::Unfinished { .. }) {
                pages::keep_full(&mut self, number);
            }
            return self;
        }
        self.passages = Vec::new();
        self.reusable.clear();
        if let Body::Document(found) = &mut self.body {
            (found.document_text, found.layout) = (None, None);
        }
        let mut notes = Notes::new();
        if detail == Detail::Summary {
            self.cut(&SUMMARY, &mut notes);
            notes = vec![("summary", SUMMARY_NOTE.to_owned())];
            self.write_cuts(&notes);
        }
        if self.cut_to_fit(&MILD, &mut notes) {
            return self;
        }
        if matches!(self.body, Body::Review(_)) && self.cut_to_fit(&OF_FACTS, &mut notes) {
            return self;
        }
        if matches!(self.body, Body::Document(_) | Body::References(_)) {
            self.cut(&BEFORE_PAGING, &mut notes);
            pages::keep_worst_first(&mut self, detail, number);
            self.write_cuts(&notes);
        }
        self.cut_to_fit(&HARSH, &mut notes);
        self
    }

    fn cut(&mut self, cuts: &[Cut], notes: &mut Notes) {
        cuts.iter().for_each(|cut| cut.apply(self, notes));
    }

    /// Makes no more of `cuts` than it must, and says whether they were enough.
    fn cut_to_fit(&mut self, cuts: &[Cut], notes: &mut Notes) -> bool {
        let mut cuts = cuts.iter();
        while size(self) > RESULT_BYTES {
            match cuts.next() {
                Some(cut) => cut.apply(self, notes),
                None => return false,
            }
        }
        true
    }

    fn write_cuts(&mut self, notes: &Notes) {
        let last = match &self.page {
            None => REMEDY.to_owned(),
            Some(Page { number, of, .. }) => format!(
                "This is page {number} of {of}, with problems first. passed, coverage and counts \
                 are of all pages; the lists are not."
            ),
        };
        let notes = notes.iter().map(|(_, note)| note.clone());
        self.cuts = notes.chain([last]).collect();
    }
}

/// One for each thing that was cut. The latest is the true one.
type Notes = Vec<(&'static str, String)>;

/// A number says how many entries stay.
#[derive(Clone, Copy)]
enum Cut {
    Searches(usize),
    Stages(usize),
    ReferenceChecks(usize),
    /// Drops those that did not fail.
    SoundStages,
    /// Drops those that hold, and all but one of their caveats of each kind.
    SoundClaims,
    SetAside,
    /// Of a review, the contradicted first.
    Facts(usize),
    /// Drops those that were found.
    SoundReferences,
    Findings(usize),
    MinorCaveats(usize),
    /// The lines that only repeat the caveats.
    Warnings(usize),
    /// On each side, so that a conflict stays visible.
    Evidence(usize),
    /// Keeps a claim's first problem of each kind.
    RepeatedProblems,
    /// Drops the sources that no quotation comes from.
    Uncited,
    /// Keeps this many bytes of each text.
    Text(usize),
}

impl Cut {
    fn apply(self, result: &mut RunResult, notes: &mut Notes) {
        if !self.shrink(result) {
            return;
        }
        let (subject, note) = self.note();
        notes.retain(|(earlier, _)| *earlier != subject);
        notes.push((subject, note));
        result.write_cuts(notes);
        if matches!(self, Self::Evidence(0)) {
            Self::Uncited.apply(result, notes);
        }
    }

    /// Whether anything was cut.
    fn shrink(self, result: &mut RunResult) -> bool {
        let body = &mut result.body;
        match (self, body) {
            // Failures explain an incomplete result, so they are the last to go.
            (Self::Searches(most), _) => {
                keep_first(&mut result.searches, most, |s| s.cause.is_some())
            }
            (Self::Stages(most), _) => keep_first(&mut result.stages, most, |s| s.error.is_some()),
            (Self::SoundStages, _) => retain(&mut result.stages, |own| own.error.is_some()),
            (Self::SetAside, body) => any_of(body.draft_mut(), |own| keep(&mut own.set_aside, 0)),
            (Self::Facts(most), _) => keep_facts(result, most),
            (Self::ReferenceChecks(most), body) => any_of(parts::verdicts(body), |v| {
                keep(&mut v.reference_checks, most)
            }),
            (Self::SoundClaims, _) => drop_sound_claims(result),
            (Self::SoundReferences, body) => any_of(parts::references(body), |all| {
                retain(all, |one| one.status != ReferenceStatus::Found)
            }),
            (Self::Findings(most), body) => {
                any_of(parts::findings(body), |list| keep(list, most))
                    | any_of(parts::finding_texts(body), |list| keep(list, most))
            }
            (Self::MinorCaveats(most), _) => keep_minor_caveats(result, most),
            (Self::Warnings(most), _) => {
                keep(&mut result.warnings, most) | keep(&mut result.human_review.reasons, most)
            }
            (Self::Evidence(most), body) => keep_evidence(body, most),
            (Self::RepeatedProblems, body) => any_of(parts::verdicts(body), |verdict| {
                let mut seen = HashSet::new();
                retain(&mut verdict.problems, |p| seen.insert(p.kind))
            }),
            (Self::Uncited, body) => {
                let cited = parts::cited_sources(body);
                retain(&mut result.sources, |source| cited.contains(&source.id))
            }
            (Self::Text(bytes), _) => any_of(parts::texts(result), |text| shorten(text, bytes)),
        }
    }

    fn note(self) -> (&'static str, String) {
        let (name, most) = match self {
            Self::Searches(most) => ("searches", most),
            Self::Stages(most) => ("stages", most),
            Self::SoundStages => ("stages that did not fail", 0),
            Self::SetAside => ("set_aside", 0),
            Self::Facts(most) => ("claims of facts", most),
            Self::ReferenceChecks(most) => ("reference_checks", most),
            Self::SoundClaims => ("claims that hold, and repeats of their caveats", 0),
            Self::SoundReferences => ("references that were found", 0),
            Self::Findings(most) => ("findings", most),
            Self::MinorCaveats(most) => ("minor caveats", most),
            Self::Warnings(most) => ("warnings and reasons, which repeat the caveats", most),
            Self::Evidence(0) => ("evidence", 0),
            Self::Evidence(most) => {
                return ("evidence", format!("evidence: only {most} a side shown."));
            }
            Self::RepeatedProblems => {
                return ("problems", "problems: only one of each kind.".to_owned());
            }
            Self::Uncited => return ("sources", "sources: only those quoted here.".to_owned()),
            Self::Text(_) => return ("text", format!("Long texts end in \"{MARK}\".")),
        };
        match most {
            0 => (name, format!("{name}: left out.")),
            _ => (name, format!("{name}: only {most} shown.")),
        }
    }
}

/// For each of a document's claims, whether nothing is wrong with it.
fn soundness(result: &RunResult) -> Vec<bool> {
    let faulty = result.faulty_claims();
    let claims = result
        .body
        .claims()
        .filter(|_| result.body.draft().is_some());
    claims.map(|own| !faulty.contains(&own.position)).collect()
}

fn drop_sound_claims(result: &mut RunResult) -> bool {
    let faulty = result.faulty_claims();
    keep_claims(result, &faulty)
}

fn keep_facts(result: &mut RunResult, most: usize) -> bool {
    let mut all = Vec::from_iter(result.body.claims());
    all.sort_by_key(|own| Standing::of(own.verdict));
    let gravest = all.iter().take(most).map(|own| own.position).collect();
    keep_claims(result, &gravest)
        | any_of(result.body.draft_mut(), |own| {
            keep(&mut own.unchecked_claims, most)
        })
}

/// Of the other claims' caveats, one of each kind stays.
fn keep_claims(result: &mut RunResult, positions: &HashSet<usize>) -> bool {
    let Some(found) = result.body.draft_mut() else {
        return false;
    };
    parts::number(&mut found.claims);
    let stays = |position: Option<usize>| position.is_none_or(|own| positions.contains(&own));
    // `warnings` still names every claim that each caveat is on.
    let mut seen = HashSet::new();
    (result.caveats).retain(|caveat| stays(caveat.claim) || seen.insert(caveat.code));
    retain(&mut found.claims, |claim| stays(claim.position))
}

fn keep_minor_caveats(result: &mut RunResult, most: usize) -> bool {
    let mut minor = 0;
    let was_cut = retain(&mut result.caveats, |caveat| {
        let is_minor = caveat.code.gravity() == Gravity::Minor;
        minor += usize::from(is_minor);
        !is_minor || minor <= most
    });
    if was_cut {
        result.warnings = caveat::lines(result.caveats.iter());
    }
    was_cut
}

fn keep_evidence(body: &mut Body, most: usize) -> bool {
    let of_claims = any_of(parts::verdicts(body), |verdict| {
        let mut seen = [0, 0];
        let of_problems = any_of(&mut verdict.problems, |p| keep(&mut p.evidence, most));
        of_problems
            | retain(&mut verdict.evidence, |evidence| {
                let side = &mut seen[usize::from(evidence.supports)];
                *side += 1;
                *side <= most
            })
    });
    let findings = parts::findings(body).into_iter().flatten();
    of_claims | any_of(findings, |finding| keep(&mut finding.evidence, most))
}

/// Its bytes as JSON, with the comma that follows it in a list.
fn size(value: &impl Serialize) -> usize {
    serde_json::to_vec(value).map_or(0, |json| json.len()) + 1
}

fn shorten(text: &mut String, bytes: usize) -> bool {
    let is_long = text.len() > bytes + MARK.len();
    if is_long {
        text.truncate(text.floor_char_boundary(bytes));
        text.push_str(MARK);
    }
    is_long
}

fn keep_first<T>(items: &mut Vec<T>, most: usize, is_first: impl Fn(&T) -> bool) -> bool {
    if items.len() > most {
        items.sort_by_key(|item| !is_first(item));
    }
    keep(items, most)
}

fn keep<T>(items: &mut Vec<T>, most: usize) -> bool {
    let was_longer = items.len() > most;
    items.truncate(most);
    was_longer
}

fn retain<T>(items: &mut Vec<T>, stays: impl FnMut(&T) -> bool) -> bool {
    let before = items.len();
    items.retain(stays);
    items.len() < before
}

/// Unlike `Iterator::any`, it cuts every item.
fn any_of<T>(items: impl IntoIterator<Item = T>, cut: impl FnMut(T) -> bool) -> bool {
    items.into_iter().map(cut).filter(|&cut| cut).count() > 0
}
