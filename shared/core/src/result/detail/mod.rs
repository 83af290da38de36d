//! Makes a result small enough for a model's context, and says what that cost.

mod parts;

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::run::{Body, RunResult};
use crate::evidence::search::ReferenceStatus;
use crate::limits::RESULT_BYTES;
use crate::result::caveat::{self, Gravity};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Detail {
    Summary,
    #[default]
    Standard,
    Full,
}

/// What `summary` always gives up.
const SUMMARY: [Cut; 5] = [
    Cut::SoundClaims,
    Cut::SoundReferences,
    Cut::Searches(0),
    Cut::Evidence(1),
    Cut::Uncited,
];
/// So few claims that hold cost a summary little, and stay.
const FEW_CLAIMS: usize = 3;
/// Likewise the stages of a short run.
const FEW_STAGES: usize = 12;

/// From the least loss to the greatest. No step touches a verdict, a score, a status or a grave
/// caveat, and every kind of problem that a claim has stays.
const WHEN_TOO_LARGE: [Cut; 22] = [
    Cut::Searches(20),
    Cut::Uncited,
    Cut::UncheckedClaims(10),
    Cut::Stages(20),
    Cut::Text(600),
    Cut::SoundReferences,
    Cut::Evidence(1),
    Cut::Text(300),
    Cut::MinorCaveats(20),
    Cut::Text(150),
    Cut::ReferenceChecks(1),
    Cut::UnreadParts(10),
    Cut::Warnings(20),
    Cut::References(50),
    Cut::Text(70),
    Cut::Evidence(0),
    Cut::ReferenceChecks(0),
    Cut::Searches(0),
    Cut::Findings(60),
    Cut::Findings(10),
    Cut::RepeatedProblems,
    Cut::Text(20),
];

const MARK: &str = "… [cut]";
const REMEDY: &str = "For the whole result, call get_result with detail \"full\".";

impl RunResult {
    /// The JSON of [`RunResult::shortened`].
    pub fn at_detail(&self, detail: Detail) -> Value {
        json!(self.shortened(detail))
    }

    /// What a caller gets. Below `full` it is cut to fit [`RESULT_BYTES`], and `cuts` says how.
    pub fn shortened(&self, detail: Detail) -> Self {
        let mut result = self.clone();
        if detail == Detail::Full {
            return result;
        }
        result.passages = Vec::new();
        result.reusable.clear();
        if let Body::Document(found) = &mut result.body {
            found.document_text = None;
        }
        let mut notes = Vec::new();
        if detail == Detail::Summary {
            for cut in SUMMARY {
                cut.apply(&mut result, &mut notes);
            }
            if result.stages.len() > FEW_STAGES {
                Cut::Stages(4).apply(&mut result, &mut notes);
            }
        }
        for cut in WHEN_TOO_LARGE {
            if serde_json::to_vec(&result).is_ok_and(|json| json.len() <= RESULT_BYTES) {
                break;
            }
            cut.apply(&mut result, &mut notes);
        }
        result
    }
}

/// A number says how many entries stay.
#[derive(Clone, Copy)]
enum Cut {
    Searches(usize),
    Stages(usize),
    UncheckedClaims(usize),
    UnreadParts(usize),
    ReferenceChecks(usize),
    /// Drops those that hold, and all but one of their caveats of each kind.
    SoundClaims,
    /// Drops those that were found.
    SoundReferences,
    /// The worst stay.
    References(usize),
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
    /// `notes` holds one for each thing that was cut, and the latest is the true one.
    fn apply(self, result: &mut RunResult, notes: &mut Vec<(&'static str, String)>) {
        if !self.shrink(result) {
            return;
        }
        let (subject, note) = self.note();
        notes.retain(|(earlier, _)| *earlier != subject);
        notes.push((subject, note));
        let notes_so_far = notes.iter().map(|(_, note)| note.clone());
        result.cuts = notes_so_far.chain([REMEDY.to_owned()]).collect();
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
            (Self::UncheckedClaims(most), Body::Document(found)) => {
                keep(&mut found.unchecked_claims, most)
            }
            (Self::UnreadParts(most), Body::Document(found)) => keep(&mut found.unread_parts, most),
            (Self::UncheckedClaims(_) | Self::UnreadParts(_), _) => false,
            (Self::ReferenceChecks(most), body) => any_of(parts::verdicts(body), |v| {
                keep(&mut v.reference_checks, most)
            }),
            (Self::SoundClaims, _) => drop_sound_claims(result),
            (Self::SoundReferences, body) => any_of(parts::references(body), |all| {
                retain(all, |one| one.status != ReferenceStatus::Found)
            }),
            (Self::References(most), body) => any_of(parts::references(body), |all| {
                if all.len() > most {
                    all.sort_by_key(|one| one.status.rank());
                }
                keep(all, most)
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
            Self::UncheckedClaims(most) => ("unchecked_claims", most),
            Self::UnreadParts(most) => ("unread_parts", most),
            Self::ReferenceChecks(most) => ("reference_checks", most),
            Self::References(most) => ("references that were not found to be right", most),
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

fn drop_sound_claims(result: &mut RunResult) -> bool {
    let is_sound = |(position, verdict)| result.is_sound(position, verdict);
    let sound: Vec<bool> = result.body.verdicts().enumerate().map(is_sound).collect();
    let Body::Document(found) = &mut result.body else {
        return false;
    };
    if sound.iter().filter(|is_sound| **is_sound).count() <= FEW_CLAIMS {
        return false;
    }
    for (position, claim) in found.claims.iter_mut().enumerate() {
        claim.position = Some(position);
    }
    let goes = |position: Option<usize>| position.and_then(|at| sound.get(at)) == Some(&true);
    found.claims.retain(|claim| !goes(claim.position));
    // `warnings` still names every claim that each caveat is on.
    let mut seen = HashSet::new();
    result
        .caveats
        .retain(|caveat| !goes(caveat.claim) || seen.insert(caveat.code));
    true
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
