//! The record: what was checked, against what, and who decided what. One row has all of a sentence.

use std::collections::{BTreeSet, HashMap};

use tribunal_core::result::{Aside, Body, Finding, Flaw, Placed, Reference};
use tribunal_core::review::Answered;

use super::model::{Table, View};
use super::record::{self, Quoted};
use super::{Indexed, changes, decided, decisions, references, telling, words};

/// A cell's parts stand on lines of their own.
pub(crate) fn tables(result: &Indexed, view: &View) -> Vec<Table> {
    let all = [
        about(result, view),
        sentences(result),
        cited(result),
        findings(result),
        answers(result),
        fixed(result),
        sources(result),
    ];
    all.into_iter().filter(|own| !own.rows.is_empty()).collect()
}

fn about(result: &Indexed, view: &View) -> Table {
    let (head, stages) = (&view.head, || result.stages.iter());
    let name = match &result.body {
        Body::Document(own) => own.document_name.clone(),
        Body::References(own) => own.document_name.clone(),
        _ => None,
    };
    let answer = |own: bool| if own { "Yes" } else { "No" }.to_owned();
    let builds = BTreeSet::from_iter(stages().filter_map(|own| own.build.as_deref()));
    let builds = builds
        .into_iter()
        .map(|own| format!(", checked by build {own}"));
    let version = format!(
        "Tribunal {}{}",
        env!("CARGO_PKG_VERSION"),
        String::from_iter(builds)
    );
    let gaps = view
        .lead
        .iter()
        .flat_map(|own| &own.items)
        .map(|own| own.text.clone());
    let rows = [
        ("Draft", name),
        (
            "SHA-256 of the draft",
            result.body.sha256().map(str::to_owned),
        ),
        ("Checked at", result.created_at.clone()),
        ("Outcome", Some(head.label.word.clone())),
        ("Subject", head.subject.clone()),
        ("Passed", result.passed.map(answer)),
        ("Cleared", result.cleared.map(answer)),
        ("Incomplete", Some(lines(gaps))),
        (
            "Caveats",
            Some(lines(head.caveats.iter().map(|own| own.note.clone()))),
        ),
        ("Shortened", Some(lines(result.cuts.iter().cloned()))),
        ("Models", Some(lines(stages().filter_map(record::route)))),
        ("Version", Some(version)),
    ];
    let row = |(name, value): (&str, Option<String>)| {
        Some(vec![name.to_owned(), value.filter(|own| !own.is_empty())?])
    };
    Table {
        title: "The check",
        columns: &["What", "Value"],
        rows: rows.into_iter().filter_map(row).collect(),
    }
}

fn sentences(result: &Indexed) -> Table {
    let mut by_claim = HashMap::<usize, Vec<&Finding>>::new();
    for own in &result.findings {
        if let Some(claim) = own.claim {
            by_claim.entry(claim.position).or_default().push(own);
        }
    }
    let row = |own: Placed| {
        let findings = by_claim.remove(&own.position).unwrap_or_default();
        (
            own.place.map_or(0, |place| place.start),
            sentence(result, own, &findings),
        )
    };
    let mut rows = Vec::from_iter(result.body.claims().map(row));
    let bare = |place: String, text: &str, standing: &str| {
        let mut row = vec![String::new(), place, text.to_owned(), standing.to_owned()];
        row.resize(SENTENCES.len(), String::new());
        row
    };
    if let Some(found) = result.body.draft() {
        rows.extend(found.unchecked_claims.iter().map(|own| {
            let place = own.place.locator.as_ref().map(ToString::to_string);
            (
                own.place.start,
                bare(place.unwrap_or_default(), &own.claim, "Not checked"),
            )
        }));
        rows.extend(found.set_aside.iter().map(|own| {
            let standing = match own.standing {
                Aside::Label => "Set aside: a label",
                Aside::Reference => "Set aside: a reference",
            };
            (own.start, bare(String::new(), &own.text, standing))
        }));
    }
    rows.sort_by_key(|own| own.0);
    Table {
        title: "Every sentence",
        columns: &SENTENCES,
        rows: rows.into_iter().map(|own| own.1).collect(),
    }
}

const SENTENCES: [&str; 10] = [
    "Claim",
    "Place",
    "Sentence",
    "Standing",
    "Findings",
    "Quotation",
    "Source and place",
    "Working",
    "Should read",
    "Decision",
];

fn sentence(result: &Indexed, own: Placed, findings: &[&Finding]) -> Vec<String> {
    let verdict = own.verdict;
    let of_problems = verdict.problems.iter().flat_map(|own| &own.evidence);
    let of_figures = verdict.figures.iter().flat_map(|own| &own.evidence);
    let mut quoted = Vec::<Quoted>::new();
    for next in (of_problems.chain(of_figures).map(Quoted::from))
        .chain(verdict.evidence.iter().map(Quoted::from))
    {
        if !quoted.contains(&next) {
            quoted.push(next);
        }
    }
    let numbered = |(at, text): (usize, String)| match quoted.len() {
        1 => text,
        _ => format!("({}) {text}", at + 1),
    };
    let quotes = quoted.iter().map(|own| own.text.to_owned());
    let places = quoted.iter().map(|own| {
        format!(
            "{} {}",
            own.source,
            telling::place(result, *own).trim_end_matches(',')
        )
    });
    let workings = verdict.figures.iter().filter_map(|own| own.working.clone());
    let workings = workings.chain(
        verdict
            .problems
            .iter()
            .filter_map(|own| own.working.clone()),
    );
    let corrections = (verdict.problems.iter())
        .filter_map(|own| Some(format!("“{}” → “{}”", own.words, own.correction.as_ref()?)));
    let finding = |own: &&Finding| {
        let words = match own.kind {
            Flaw::Problem(problem) => format!("“{}”", problem.words),
            Flaw::Verdict(verdict) => verdict.summary.clone(),
            kind => telling::briefly(result, kind),
        };
        format!("{}: {words} ({})", decisions::label(own).word, own.id)
    };
    let place = own.place.and_then(|own| own.locator.as_ref());
    vec![
        (own.position + 1).to_string(),
        place.map(ToString::to_string).unwrap_or_default(),
        verdict.claim.clone(),
        match () {
            () if verdict.is_no_claim() => "No claim".to_owned(),
            () if verdict.is_unjudged() && verdict.verdict.is_some() => {
                "Inconclusive: no judge weighed it".to_owned()
            }
            () => words::standing_of(verdict).word,
        },
        lines(findings.iter().map(finding)),
        lines(quotes.enumerate().map(numbered)),
        lines(places.enumerate().map(numbered)),
        lines(workings),
        lines(corrections),
        lines(
            findings
                .iter()
                .filter_map(|own| own.decision)
                .map(decided::said),
        ),
    ]
}

fn cited(result: &Indexed) -> Table {
    let row = |own: &Reference| {
        let compared = Vec::from_iter(own.compared.iter().map(|own| words::field(*own)));
        vec![
            references::titled(own, &own.text),
            references::label(own).word,
            compared.join(", "),
            own.note.clone(),
            own.corrected.clone().unwrap_or_default(),
            own.decision.as_ref().map(decided::said).unwrap_or_default(),
        ]
    };
    Table {
        title: "Every reference",
        columns: &[
            "Reference",
            "Standing",
            "Compared",
            "Finding",
            "Corrected",
            "Decision",
        ],
        rows: result.body.references().iter().map(row).collect(),
    }
}

fn findings(result: &Indexed) -> Table {
    let row = |own: &Finding| {
        let decision = match decided::on(own) {
            Some(said) => said,
            None if own.is_dismissed => "Dismissed with what it repeats".to_owned(),
            None => "Open".to_owned(),
        };
        let claim = own.claim.map(|own| (own.position + 1).to_string());
        vec![
            own.id.clone(),
            claim.unwrap_or_default(),
            telling::briefly(result, own.kind),
            decision,
        ]
    };
    Table {
        title: "Every finding",
        columns: &["Id", "Claim", "Finding", "Decision"],
        rows: result.findings.iter().map(row).collect(),
    }
}

fn answers(result: &Indexed) -> Table {
    let row = |own: &Answered| {
        vec![
            own.finding.text.clone(),
            decided::answer(&own.answer),
            decided::ruling(own),
        ]
    };
    Table {
        title: "Every answer",
        columns: &["Finding", "Answer", "Ruling"],
        rows: result.body.answers().iter().map(row).collect(),
    }
}

fn fixed(result: &Indexed) -> Table {
    let all = changes::mended(result);
    Table {
        title: "Fixed since the last check",
        columns: &["As it was", "Words that did not hold"],
        rows: all
            .map(|own| vec![own.text.clone(), own.words.join("\n")])
            .collect(),
    }
}

fn sources(result: &Indexed) -> Table {
    let rows = result.sources.iter().map(|own| {
        let origin = own.origin.clone();
        let [address, digest] = [origin.url, origin.sha256].map(Option::unwrap_or_default);
        vec![
            own.id.clone(),
            origin.title,
            address,
            origin.retrieved_at,
            digest,
        ]
    });
    Table {
        title: "Every source",
        columns: &["Id", "Source", "Address", "Read at", "SHA-256"],
        rows: rows.collect(),
    }
}

/// Each of them once.
fn lines(all: impl Iterator<Item = String>) -> String {
    let mut seen = BTreeSet::new();
    Vec::from_iter(all.filter(|own| seen.insert(own.clone()))).join("\n")
}
