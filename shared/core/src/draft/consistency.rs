//! Holds a draft's figures against each other, and says in the result where they disagree.

use tribunal_figures::{Inconsistency, Spot, inconsistencies};
use tribunal_text::document::{Document, Outline};

use super::{Ledger, Ruled};
use crate::claim::checks::{asserted_figures, excerpts};
use crate::evidence::citation::Cited;
use crate::evidence::{Origin, Passage, Setting};
use crate::result::{ClaimVerdict, FigureStatus, Problem, ProblemKind, SourceList, Verdict};

const OTHERWISE: &str = "The sources bear it out, but the draft's other figures do not.";

/// Adds a problem to each of `ruled` whose figures the draft itself gives otherwise. `origin` names
/// the draft in its quotations.
pub fn check_against_itself(
    draft: &Document,
    ledger: &Ledger,
    origin: &Origin,
    ruled: &mut [Ruled],
    sources: &mut SourceList,
) {
    let passages = passages(draft, origin);
    let line = |spot: Spot| passages[spot.excerpt].setting.before + spot.sentence;
    let open = Vec::from_iter(ledger.open_lines());
    let mut prose = Vec::new();
    for (excerpt, passage) in passages
        .iter()
        .enumerate()
        .filter(|own| own.1.setting.table.is_none())
    {
        for sentence in 0..passage.sentences.len() {
            let spot = Spot {
                excerpt,
                sentence,
                cell: None,
            };
            if open.binary_search(&line(spot)).is_ok() {
                let claim = ledger.claim(line(spot), None);
                let (text, figures) = asserted_figures(&claim);
                prose.extend(
                    (!figures.quantities.is_empty())
                        .then(|| (spot, text, figures, claim.context.unwrap_or_default())),
                );
            }
        }
    }
    let prose = Vec::from_iter(prose.iter().map(|(spot, text, figures, context)| {
        let claim = tribunal_figures::Claim {
            text,
            figures,
            question: None,
            under: &context.under,
            before: &context.before,
        };
        (*spot, claim)
    }));
    for found in inconsistencies(&excerpts(&Vec::from_iter(&passages)), &prose) {
        let Inconsistency {
            spot,
            words,
            against,
            working,
            twin,
        } = found;
        let twin = twin
            .zip(against.first())
            .map(|(words, other)| (*other, words, vec![spot]));
        let position = |spot: Spot| ruled.binary_search_by_key(&line(spot), |own| own.line).ok();
        let sides = [(spot, words, against)].into_iter().chain(twin);
        let sides = sides.filter_map(|(spot, words, against)| {
            let at = position(spot)?;
            Some((standing(&ruled[at].verdict, &words), at, words, against))
        });
        // Of two that disagree, it is the one's that no source bears out. Where the sources have
        // shown which is wrong, there is nothing to add.
        let Some((None | Some(true), at, words, against)) = sides.min_by_key(|own| match own.0 {
            Some(false) => 0,
            None => 1,
            Some(true) => 2,
        }) else {
            continue;
        };
        let cited = against.iter().map(|own| Cited {
            passage: &passages[own.excerpt],
            position: own.sentence,
            cell: own.cell,
        });
        let verdict = &mut ruled[at].verdict;
        verdict.problems.push(Problem {
            id: None,
            kind: ProblemKind::Inconsistent,
            words,
            evidence: sources.quote(&Vec::from_iter(cited)),
            working,
            correction: None,
            start: None,
            end: None,
            decision: None,
        });
        if verdict.verdict == Some(Verdict::True) {
            (verdict.verdict, verdict.confidence) = (Some(Verdict::PartiallyTrue), None);
            OTHERWISE.clone_into(&mut verdict.summary);
        }
    }
}

/// Whether a source was found to bear out the figure with these words, or to give another.
fn standing(verdict: &ClaimVerdict, words: &str) -> Option<bool> {
    let own = verdict
        .figures
        .iter()
        .find(|own| own.words.contains(words) || words.contains(&own.words))?;
    (own.status != FigureStatus::Untied).then_some(own.status.holds())
}

/// One for each table, and for each other block.
fn passages(draft: &Document, origin: &Origin) -> Vec<Passage> {
    let (all, mut outline, mut before) = (draft.sentences(), Outline::default(), 0);
    let table = |block: usize| draft.blocks()[block].table();
    let runs = all.chunk_by(|one, next| {
        one.block == next.block
            || table(one.block).is_some() && table(one.block) == table(next.block)
    });
    let passage = |(number, run): (usize, &[tribunal_text::document::Sentence])| {
        outline.enter(draft, run[0].block);
        before += run.len();
        let sentences = run
            .iter()
            .map(|own| draft.text()[own.bytes.clone()].to_owned());
        Passage {
            locators: run
                .iter()
                .map(|own| draft.locate(own.bytes.start, outline.nearest()))
                .collect(),
            setting: Setting {
                supplied: true,
                document: 0,
                headings: outline.headings(),
                table: draft.table_of(run[0].block),
                before: before - run.len(),
                after: all.len() - before,
            },
            ..Passage::new(number, origin.clone(), sentences.collect())
        }
    };
    runs.enumerate().map(passage).collect()
}
