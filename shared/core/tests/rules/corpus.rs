//! Retrieval and code's checks, measured on the public sets in `TRIBUNAL_TEST_DATA`.

use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use tribunal_core::claim::Claim;
use tribunal_core::draft::Ledger;
use tribunal_core::evidence::Passage;
use tribunal_core::evidence::citation::sentence_id;
use tribunal_core::evidence::retrieval::{Pool, Supplied, Wanted, cost};
use tribunal_core::result::ClaimVerdict;
use tribunal_core::result::caveat::CaveatCode;
use tribunal_core::task::{CallerDocument, Depth};
use tribunal_documents::{Hint, read_text};
use tribunal_text::document::Document;

use crate::support::{concluded, one_round};

const DEPTHS: [Depth; 3] = [Depth::Quick, Depth::Standard, Depth::Deep];

#[derive(Deserialize)]
struct Row {
    #[serde(alias = "text")]
    claim: String,
    documents: Vec<CallerDocument>,
    supported: bool,
    #[serde(default)]
    gold_lines: Vec<Vec<usize>>,
}

#[derive(Deserialize)]
struct Page {
    id: String,
    #[serde(flatten)]
    document: CallerDocument,
}

#[derive(Deserialize)]
struct FactcheckClaim {
    claim: String,
    gold_docs: Vec<String>,
}

#[test]
#[ignore = "needs TRIBUNAL_TEST_DATA"]
fn a_whole_set_of_gold_lines_reaches_the_judge_in_order() {
    let mut rows: Vec<Row> = rows("grounding/wice.jsonl");
    rows.retain(|row| row.supported);
    let supplied: Vec<_> = rows
        .iter()
        .map(|row| supplied_from(&row.documents))
        .collect();
    for depth in DEPTHS {
        let outcomes = rows.iter().zip(&supplied).map(|(row, supplied)| {
            let shown = shown(supplied, &row.claim, depth.evidence_tokens());
            let text = letters(
                &shown
                    .iter()
                    .flat_map(|p| p.sentences.clone())
                    .collect::<String>(),
            );
            let is_shown = |set: &Vec<String>| {
                let mut lines = set.iter().map(|line| letters(line));
                lines
                    .try_fold(&*text, |rest, line| {
                        Some(&rest[rest.find(&line)? + line.len()..])
                    })
                    .is_some()
            };
            (row.gold_sets().iter().any(is_shown), cost(&shown))
        });
        let share = report("WiCE", depth, outcomes.collect());
        assert!(depth == Depth::Quick || share >= 0.98);
    }
}

#[test]
#[ignore = "needs TRIBUNAL_TEST_DATA"]
fn a_deciding_passage_reaches_the_judge() {
    let pages: Vec<Page> = rows("factcheck-bench/corpus.jsonl");
    let mut claims: Vec<FactcheckClaim> = rows("factcheck-bench/claims.jsonl");
    claims.retain(|claim| !claim.gold_docs.is_empty());
    let documents: Vec<_> = pages.iter().map(|page| page.document.clone()).collect();
    let supplied = supplied_from(&documents);
    for depth in DEPTHS {
        let outcomes = claims.iter().map(|FactcheckClaim { claim, gold_docs }| {
            let shown = shown(&supplied, claim, depth.evidence_tokens());
            let is_gold =
                |passage: &Passage| gold_docs.contains(&pages[passage.setting.document].id);
            (shown.iter().any(is_gold), cost(&shown))
        });
        let share = report("Factcheck-Bench", depth, outcomes.collect());
        assert!(depth == Depth::Quick || share >= 0.97);
    }
}

/// RAGTruth's rows are drafts, and one is flagged when any of its sentences is.
/// A judge calls every row true, and cites the first set of gold lines, or else the whole document.
#[test]
#[ignore = "needs TRIBUNAL_TEST_DATA"]
fn codes_checks_seldom_doubt_a_supported_row() {
    for set in ["wice", "summedits", "ragtruth"] {
        let rows: Vec<Row> = rows(&format!("grounding/{set}.jsonl"));
        let [false_alarms, _] = [true, false].map(|supported| {
            let rows: Vec<_> = rows
                .iter()
                .filter(|row| row.supported == supported)
                .collect();
            let is_flagged = |row: &&&Row| {
                row.claims(set == "ragtruth")
                    .into_iter()
                    .any(|own| row.is_flagged(own))
            };
            let flagged = rows.iter().filter(is_flagged).count();
            println!(
                "{set}, supported {supported}: {flagged} of {} flagged",
                rows.len()
            );
            flagged as f64 / rows.len() as f64
        });
        assert!(false_alarms <= 0.04, "{set}");
    }
}

impl Row {
    fn gold_sets(&self) -> Vec<Vec<String>> {
        let lines: Vec<&str> = self.documents[0].text.split('\n').collect();
        let set = |numbers: &Vec<usize>| {
            let mut numbers = numbers.clone();
            numbers.sort_unstable();
            numbers
                .iter()
                .map(|&number| lines[number].to_owned())
                .collect()
        };
        self.gold_lines
            .iter()
            .filter(|numbers| !numbers.is_empty())
            .map(set)
            .collect()
    }

    fn claims(&self, is_draft: bool) -> Vec<Claim> {
        let draft = read_text(&self.claim, Hint::default(), true);
        let ledger = Ledger::of(&draft, |_, _| Default::default());
        match is_draft {
            true => ledger
                .open_lines()
                .map(|own| ledger.claim(own, None))
                .collect(),
            false => vec![Claim::new(&self.claim)],
        }
    }

    fn is_flagged(&self, claim: Claim) -> bool {
        let passages = shown(&supplied_from(&self.documents), &self.claim, usize::MAX / 8);
        let gold = self
            .gold_sets()
            .first()
            .map(|set| set.iter().map(|line| letters(line)).collect::<Vec<_>>());
        let mut ids = Vec::new();
        for passage in &passages {
            for (position, sentence) in passage.sentences.iter().map(|s| letters(s)).enumerate() {
                let overlaps = |line: &String| {
                    !line.is_empty()
                        && !sentence.is_empty()
                        && (line.contains(&sentence) || sentence.contains(line))
                };
                let is_cited = gold.as_ref().is_none_or(|lines| lines.iter().any(overlaps));
                ids.extend(is_cited.then(|| sentence_id(passage.number, position)));
            }
        }
        let conclusion = concluded(&one_round(claim, &passages, json!({"supporting": ids})));
        let conflicts: Vec<_> = conclusion
            .doubts
            .iter()
            .filter(|doubt| doubt.code() == CaveatCode::FigureConflict)
            .collect();
        let is_flagged = !conflicts.is_empty() || !conclusion.verdict.problems.is_empty();
        if is_flagged && self.supported {
            let ClaimVerdict {
                claim,
                problems,
                evidence,
                ..
            } = &conclusion.verdict;
            let problems = Vec::from_iter(problems.iter().map(|own| {
                (
                    own.kind,
                    &own.words,
                    own.evidence.first().map(|own| &own.quote),
                )
            }));
            let against = Vec::from_iter(
                evidence
                    .iter()
                    .filter(|own| !own.supports && problems.is_empty())
                    .map(|own| &own.quote),
            );
            println!("false alarm: {claim} {conflicts:?} {problems:?} {against:?}");
        }
        is_flagged
    }
}

fn shown(supplied: &Supplied, claim: &str, tokens: usize) -> Vec<Passage> {
    let wanted = Wanted {
        queries: &[claim],
        ..Wanted::default()
    };
    Pool::new(supplied, Vec::new(), &[], &[])
        .choose(wanted, tokens)
        .passages
}

/// Takes each claim's hit and tokens, and gives the share of hits.
fn report(set: &str, depth: Depth, outcomes: Vec<(bool, usize)>) -> f64 {
    let (claims, hits) = (
        outcomes.len(),
        outcomes.iter().filter(|(hit, _)| *hit).count(),
    );
    let tokens = outcomes.iter().map(|(_, tokens)| tokens).sum::<usize>() / claims;
    println!("{set}, {depth:?}: {hits} of {claims}, for {tokens} tokens of evidence a claim");
    hits as f64 / claims as f64
}

fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).collect()
}

pub fn rows<T: DeserializeOwned>(name: &str) -> Vec<T> {
    let folder = std::env::var_os("TRIBUNAL_TEST_DATA").expect("TRIBUNAL_TEST_DATA is not set");
    let text = std::fs::read_to_string(Path::new(&folder).join(name)).unwrap();
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn supplied_from(documents: &[CallerDocument]) -> Supplied {
    let file = |given: &CallerDocument| given.to_file(Document::plain(&given.text));
    Supplied::of_documents(&Vec::from_iter(documents.iter().map(file)))
}
