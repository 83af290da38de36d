//! What a report says, apart from how it looks. Every string here is still untrusted.

mod batch;
mod caveats;
mod changes;
pub(crate) mod decided;
pub(crate) mod decisions;
mod document;
mod estimate;
mod facts;
mod gaps;
mod grounds;
mod indexed;
mod label;
pub(crate) mod ledger;
mod model;
mod record;
mod references;
mod review;
pub(crate) mod telling;
mod verdict;
pub(crate) mod words;

use tribunal_core::result::{Body, RunResult, Status};

pub use self::batch::Tally;
pub(crate) use self::indexed::Indexed;
pub(crate) use self::label::{Label, Tone};
pub(crate) use self::model::*;

impl View {
    /// Adds what a review was asked about, which its result does not hold.
    pub fn describing(mut self, description: &str) -> Self {
        let paragraphs = description.lines().filter(|line| !line.trim().is_empty());
        let block = Block::section(
            "What was reviewed",
            None,
            Content::Items(paragraphs.map(Item::new).collect()),
        );
        self.blocks.extend(block);
        self
    }

    pub fn of(result: &RunResult) -> Self {
        Self::of_indexed(&Indexed::of(result))
    }

    pub fn of_indexed(result: &Indexed) -> Self {
        let (mut head, mut blocks) = match &result.body {
            Body::Claim(claim) => verdict::claim(result, claim),
            Body::Document(document) => document::document(result, document),
            Body::References(audit) => references::audit(audit),
            Body::Review(review) => review::review(result, review),
            Body::Consult(consult) => review::consult(result, consult),
            Body::Estimate(expected) => (estimate::head(expected), Vec::new()),
            Body::Unfinished { next_step } => unfinished(result, next_step),
        };
        let is_weakened = caveats::any_is_grave(result);
        head.label = head.label.weakened_if(is_weakened);
        head.caveats = caveats::beside(result, None);
        head.tallies.splice(..0, standing(result, is_weakened));
        let is_jumps = |own: &&Block| {
            matches!(
                own,
                Block::Section(Section {
                    content: Content::Jumps(_),
                    ..
                })
            )
        };
        // A review leads with what decides it, so its decisions come last.
        let at = match result.body {
            Body::Review(_) => blocks.len(),
            _ => blocks.iter().take_while(is_jumps).count(),
        };
        blocks.splice(at..at, decisions::section(result));
        head.tallies.extend(changes::tallies(result));
        head.about.extend(
            result
                .created_at
                .iter()
                .filter_map(|at| Some(at.split('T').next()?.to_owned())),
        );

        let cuts = result.cuts.iter().map(Item::new).collect();
        let (sources, other_sources) = record::sources(result);
        let cuts = Block::notice(Tone::Missing, "This result was shortened", cuts);
        blocks.extend(cuts.into_iter().chain(sources));
        Self {
            lead: gaps::lead(result),
            head,
            blocks,
            other_sources,
            tables: record::tables(result),
            footer: record::footer(result),
        }
    }
}

/// Whether the result passed, and whether a person has to look.
fn standing(result: &Indexed, is_weakened: bool) -> impl Iterator<Item = Label> {
    let has_ended = !matches!(result.body, Body::Unfinished { .. });
    let passed = result
        .passed
        .filter(|_| has_ended)
        .map(|passed| match passed {
            true => Label::new(Tone::Good, "Passed").weakened_if(is_weakened),
            // Not a cross, since what did not pass need not be false.
            false => Label::new(Tone::Mixed, "Did not pass").marked("–"),
        });
    let review = || Label::new(Tone::Mixed, "Needs a person's review");
    passed
        .into_iter()
        .chain(decisions::tally(result))
        .chain((result.human_review.required && result.cleared != Some(true)).then(review))
}

fn unfinished(result: &Indexed, next_step: &str) -> (Head, Vec<Block>) {
    let label = match result.status {
        Status::Running => Label {
            mark: "…",
            ..Label::new(Tone::Missing, "Still running")
        },
        _ => Label::new(Tone::Missing, "Cancelled"),
    };
    let head = Head {
        figures: vec!["no result".to_owned()],
        summary: Some(next_step.to_owned()),
        ..Head::new("Run", label)
    };
    let progress = Content::Items(record::progress(result));
    let blocks = Block::section("Stages so far", None, progress);
    (head, blocks.into_iter().collect())
}
