//! Holds the judge's problems to the claim's own words and to the sentences that it was shown.

use std::ops::Range;

use tribunal_text::names;

use crate::claim::Claim;
use crate::claim::checks::{self, Misquote};
use crate::evidence::Passage;
use crate::evidence::citation::{Cited, Quoter};
use crate::reply::{Judgement, RawProblem};
use crate::result::{ProblemKind, Verdict};

/// How many sentences on each side of a cited one a quotation may run into.
const QUOTATION_REACH: usize = 2;

/// A problem whose sources have no ids yet.
pub(crate) struct Fault<'a> {
    pub kind: ProblemKind,
    pub words: &'a str,
    pub evidence: Vec<Cited<'a>>,
    pub working: Option<String>,
    pub correction: Option<String>,
}

pub(super) fn listed<'a>(
    claim: &'a Claim,
    judgement: &Judgement,
    refuting: &[Cited<'a>],
    passages: &[Passage],
    citations: &mut Quoter<'a>,
) -> Vec<Fault<'a>> {
    let mut faults: Vec<Fault> = Vec::new();
    for raw in &judgement.problems {
        let evidence = match (raw.kind, &*raw.sentences) {
            (ProblemKind::Contradicted, []) => refuting.to_vec(),
            (_, ids) => citations.cite(ids),
        };
        let fault = Fault::checked(claim, raw, evidence, passages);
        let is_same = |f: &Fault| {
            (f.kind, f.words, &f.evidence) == (fault.kind, fault.words, &fault.evidence)
        };
        if !faults.iter().any(is_same) {
            faults.push(fault);
        }
    }
    faults
}

/// A verdict that finds fault must say where, and a refutation beside it must show as one.
pub(super) fn complete<'a>(
    faults: &mut Vec<Fault<'a>>,
    claim: &'a str,
    verdict: Verdict,
    refuting: &[Cited<'a>],
) {
    let is_told = faults.iter().any(|f| f.kind == ProblemKind::Contradicted);
    let kind = match verdict {
        Verdict::False if !is_told => ProblemKind::Contradicted,
        Verdict::PartiallyTrue if !faults.is_empty() => return,
        Verdict::PartiallyTrue if refuting.is_empty() => ProblemKind::Unconfirmed,
        Verdict::PartiallyTrue => ProblemKind::Contradicted,
        _ => return,
    };
    faults.push(Fault {
        kind,
        words: claim,
        evidence: refuting.to_vec(),
        working: None,
        correction: None,
    });
}

pub(super) fn add_misquotes<'a>(
    faults: &mut Vec<Fault<'a>>,
    claim: &'a str,
    is_agreed: bool,
    cited: &[Cited<'a>],
    passages: &[Passage],
) {
    let runs = || {
        let usable = passages.chunk_by(|earlier, later| later.follows(earlier));
        usable.filter(|run| !run[0].origin.retracted)
    };
    let around = |cited: &Cited| {
        let run = runs().find(|run| run.iter().any(|p| p.number == cited.passage.number))?;
        let position = cited.passage.setting.before - run[0].setting.before + cited.position;
        let sentences = run.iter().flat_map(|passage| &passage.sentences);
        let near = sentences
            .take(position + QUOTATION_REACH + 1)
            .skip(position.saturating_sub(QUOTATION_REACH));
        Some(joined(near))
    };
    let nearby = || cited.iter().filter_map(around).collect();
    let shown = || {
        runs()
            .map(|run| joined(run.iter().flat_map(|p| &p.sentences)))
            .collect()
    };
    let sentences: Vec<&str> = cited.iter().map(|cited| cited.sentence()).collect();
    for Misquote { words, real } in checks::misquotes(claim, &sentences, nearby, shown) {
        // Sentences that were not cited in the claim's favour need not be about its quotation.
        if real.is_none() && !is_agreed {
            continue;
        }
        faults.retain(|fault| (fault.kind, fault.words) != (ProblemKind::Unconfirmed, words));
        faults.push(Fault {
            kind: ProblemKind::Misquoted,
            words,
            evidence: real.map_or_else(|| cited.to_vec(), |(position, _)| vec![cited[position]]),
            working: None,
            correction: real.map(|(_, wording)| wording.to_owned()),
        });
    }
}

/// A name or a hedge that the cited sentences have otherwise, however sure the judge was.
pub(super) fn add_slips<'a>(
    faults: &mut Vec<Fault<'a>>,
    claim: &'a str,
    cited: &[Cited<'a>],
    passages: &[Passage],
) {
    let sentences = Vec::from_iter(cited.iter().map(|own| own.sentence()));
    let is_elsewhere = |name: &str| {
        let mut shown = passages.iter().flat_map(|own| &own.sentences);
        shown.any(|own| names::vocabulary(own).contains(name))
    };
    let misnomers = checks::misnomers(claim, &sentences, is_elsewhere).into_iter();
    let hedge = checks::dropped_hedge(claim, &sentences);
    let slips = misnomers.map(|own| (own.words, own.sentence, own.real));
    for (words, sentence, real) in slips.chain(hedge.map(|own| (own.words, own.sentence, None))) {
        if faults.iter().all(|own| !own.words.contains(words)) {
            faults.push(Fault {
                kind: real.map_or(ProblemKind::Unconfirmed, |_| ProblemKind::Contradicted),
                words,
                evidence: vec![cited[sentence]],
                working: None,
                correction: real.map(str::to_owned),
            });
        }
    }
}

/// In a sitting a ruling can land on the wrong sentence, so its dates must be in what it cites.
pub(super) fn add_unborne<'a>(
    faults: &mut Vec<Fault<'a>>,
    claim: &'a Claim,
    cited: &[Cited<'a>],
    is_summed: bool,
) {
    let stated = Vec::from_iter(cited.iter().map(|own| own.stated()));
    let near = cited.iter().flat_map(|Cited { passage, .. }| {
        let labels = [&passage.origin.title]
            .into_iter()
            .chain(&passage.origin.published);
        labels
            .chain(&passage.setting.headings)
            .chain(&passage.sentences)
    });
    let mut absent = checks::unborne_placings(
        claim,
        is_summed,
        &stated,
        &Vec::from_iter(near.map(|own| &**own)),
    );
    if !absent.is_empty() {
        // One that the sentences give otherwise is a conflict, which says more.
        let conflicts = checks::conflicts(
            &claim.text,
            &Vec::from_iter(stated.iter().map(|own| &**own)),
        );
        absent.retain(|words| conflicts.iter().all(|own| own.claimed != *words));
        absent.retain(|words| faults.iter().all(|own| !own.words.contains(words)));
    }
    faults.extend(absent.into_iter().map(|words| Fault {
        kind: ProblemKind::Unconfirmed,
        words,
        evidence: Vec::new(),
        working: None,
        correction: None,
    }));
}

impl<'a> Fault<'a> {
    fn checked(
        claim: &'a Claim,
        raw: &RawProblem,
        evidence: Vec<Cited<'a>>,
        passages: &[Passage],
    ) -> Self {
        let bytes = raw
            .words
            .as_deref()
            .and_then(|words| locate(words, &claim.text));
        let words = bytes.clone().map(|own| &claim.text[own]);
        // Without its words, nobody can tell what a correction would replace.
        let is_usable = |correction: &String| {
            words != Some(correction)
                && (bytes.clone()).is_some_and(|at| {
                    checks::is_borne_out(claim, (at, correction), &evidence, passages)
                })
        };
        Self {
            // Nothing is contradicted but by a sentence.
            kind: if evidence.is_empty() {
                ProblemKind::Unconfirmed
            } else {
                raw.kind
            },
            words: words.unwrap_or(&claim.text),
            working: None,
            correction: raw.correction.clone().filter(is_usable),
            evidence,
        }
    }
}

/// Where the claim has `words`. A model may change their case, or put marks around them.
fn locate(words: &str, claim: &str) -> Option<Range<usize>> {
    let (lower, bare) = (
        claim.to_ascii_lowercase(),
        words.trim_matches(['"', '“', '”', '\'', '.']),
    );
    let find = |words: &str| {
        let anywhere = lower
            .match_indices(&words.to_ascii_lowercase())
            .map(|(at, _)| at)
            .collect::<Vec<_>>();
        // "18" is not in "1832".
        let is_whole = |&at: &usize| {
            let is_cut = |at: usize| {
                let is_letter = |c: char| c.is_ascii_alphanumeric();
                claim[..at].ends_with(is_letter) && claim[at..].starts_with(is_letter)
            };
            !is_cut(at) && !is_cut(at + words.len())
        };
        let start = anywhere
            .into_iter()
            .find(is_whole)
            .filter(|_| !words.is_empty())?;
        Some(start..start + words.len())
    };
    find(words).or_else(|| find(bare))
}

fn joined<'a>(sentences: impl Iterator<Item = &'a String>) -> String {
    sentences.map(String::as_str).collect::<Vec<_>>().join(" ")
}
