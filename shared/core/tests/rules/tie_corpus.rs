//! The tie-out, measured on the public sets in `TRIBUNAL_TEST_DATA`.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde_json::json;
use tribunal_core::claim::Claim;
use tribunal_core::claim::checks::tie_out;
use tribunal_core::evidence::Passage;
use tribunal_core::evidence::citation::sentence_id;
use tribunal_core::result::Verdict;
use tribunal_core::task::CallerDocument;

use crate::corpus::rows;
use crate::support::{clashes_in, concluded, one_round, whole};

#[derive(Deserialize)]
struct Row {
    claim: String,
    question: Option<String>,
    documents: Vec<CallerDocument>,
    supported: bool,
    #[serde(default)]
    derivation: String,
}

impl Row {
    fn case(&self) -> (Claim, Vec<Passage>) {
        let claim = Claim {
            question: self.question.clone(),
            ..Claim::new(&self.claim)
        };
        let texts = Vec::from_iter(self.documents.iter().map(|own| ("source.md", &*own.text)));
        (claim, whole(&texts))
    }
}

/// How many of the supported rows and of the others `holds` takes, with how many there are.
fn counted(set: &str, what: &str, holds: impl Fn(&Row) -> bool) -> [(usize, usize); 2] {
    let all: Vec<Row> = rows(&format!("grounding/{set}.jsonl"));
    [true, false].map(|supported| {
        let own = Vec::from_iter(all.iter().filter(|row| row.supported == supported));
        let count = own.iter().filter(|row| holds(row)).count();
        println!(
            "{set}, supported {supported}: {count} of {} {what}",
            own.len()
        );
        (count, own.len())
    })
}

#[test]
#[ignore = "needs TRIBUNAL_TEST_DATA"]
fn code_alone_confirms_most_right_answers_about_a_table_and_hardly_a_wrong_one() {
    let [right, wrong] = counted("tatqa", "confirmed by code alone", |row| {
        let (claim, passages) = row.case();
        let found = tie_out(&claim, &passages, &[]).found;
        if found.is_proof != row.supported {
            let ties = Vec::from_iter(found.ties.iter().map(|own| (own.status, &own.working)));
            println!(
                "missed: {:?} {} [{}] {ties:?}",
                row.question, row.claim, row.derivation
            );
        }
        found.is_proof
    });
    assert!(right.0 * 100 >= right.1 * 75 && wrong.0 * 100 <= wrong.1);
}

/// It cites every sentence or row that has an operand of the data set's own derivation.
#[test]
#[ignore = "needs TRIBUNAL_TEST_DATA"]
fn a_judge_that_calls_every_answer_true_gets_hardly_a_wrong_one_through() {
    let [_, wrong] = counted("tatqa", "passed under a lenient judge", |row| {
        let (claim, passages) = row.case();
        let is_part = |c: char| c.is_ascii_digit() || c == '.' || c == ',';
        let operands = Vec::from_iter(
            row.derivation
                .split(|c| !is_part(c))
                .filter(|own| own.len() > 1),
        );
        let mut ids = Vec::new();
        for passage in &passages {
            for (at, sentence) in passage.sentences.iter().enumerate() {
                let mut numbers = sentence.split(|c| !is_part(c));
                let is_deciding =
                    numbers.any(|own| operands.contains(&own.trim_end_matches(['.', ','])));
                ids.extend(is_deciding.then(|| sentence_id(passage.number, at)));
            }
        }
        let verdict = concluded(&one_round(claim, &passages, json!({"supporting": ids}))).verdict;
        verdict.verdict == Some(Verdict::True)
    });
    assert!(wrong.0 * 100 <= wrong.1 * 2);
}

/// The filings are taken to be right, so each finding is a false alarm until it has been read.
#[test]
#[ignore = "needs TRIBUNAL_TEST_DATA"]
fn real_filings_are_seldom_at_odds_with_themselves() {
    const WORDS_A_PAGE: usize = 500;
    let all: Vec<Row> = rows("grounding/findver.jsonl");
    let filings = BTreeSet::from_iter(all.iter().map(|row| &row.documents[0].text));
    let (mut pages, mut findings) = (0, 0);
    for (number, filing) in filings.iter().enumerate() {
        pages += filing.split_whitespace().filter(|own| *own != "|").count() / WORDS_A_PAGE;
        for (sentence, problem) in clashes_in(filing) {
            let against = Vec::from_iter(
                problem
                    .evidence
                    .iter()
                    .take(2)
                    .map(|own| (&own.quote, &own.columns)),
            );
            println!(
                "{number}: {sentence}\n  {:?} {:?}\n  {against:?}",
                problem.words, problem.working
            );
            findings += 1;
        }
    }
    println!(
        "{findings} findings in {} filings, of {pages} pages",
        filings.len()
    );
    assert!(findings * 20 <= pages);
}
