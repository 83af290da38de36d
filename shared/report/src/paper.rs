//! The draft as a reader sees it, cut wherever a claim or its wrong words begin or end.

use std::ops::Range;

use serde::Serialize;
use tribunal_core::result::{DocumentVerdicts, wrong_words};
use tribunal_text::document::Kind;

use crate::safe::plain;
use crate::unmarked;

const BETWEEN_CELLS: &str = " |";

#[derive(Serialize)]
pub(crate) struct Block {
    kind: &'static str,
    /// A row has one for each cell, and any other block just one.
    cells: Vec<Vec<Piece>>,
    /// Which table a row is of.
    table: Option<u32>,
}

#[derive(Serialize)]
struct Piece {
    text: String,
    /// The claim's number.
    #[serde(skip_serializing_if = "Option::is_none")]
    claim: Option<usize>,
    /// The problems whose words these are.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    wrong: Vec<String>,
}

struct Marked<'a> {
    bytes: Range<usize>,
    number: usize,
    wrong: Vec<(Range<usize>, &'a String)>,
}

/// `None` when the result's places are not its draft's, since a wrong mark is worse than none.
pub(crate) fn paper(found: &DocumentVerdicts) -> Option<Vec<Block>> {
    let draft = found.layout.as_deref()?;
    let (text, shown) = (draft.text(), unmarked::shown_in(draft, found)?);
    let starts = Vec::from_iter(text.char_indices().map(|(at, _)| at));
    let mut claims = Vec::new();
    for (at, own) in shown.claims.iter().enumerate() {
        let (start, passage) = (*starts.get(own.place.start)?, &own.place.passage);
        let wrong = own.verdict.problems.iter().filter_map(|problem| {
            let at = wrong_words(&problem.words, &own.verdict.claim, passage)?;
            Some((start + at.start..start + at.end, problem.id.as_ref()?))
        });
        claims.push(Marked {
            bytes: start..start + passage.len(),
            number: own.position.unwrap_or(at) + 1,
            wrong: wrong.collect(),
        });
    }
    claims.retain(|own| !own.bytes.is_empty());
    claims.sort_by_key(|own| own.bytes.start);
    let blocks = draft.blocks().iter().map(|own| {
        let (kind, table) = match own.kind() {
            Kind::Heading(_) => ("heading", None),
            Kind::Item => ("item", None),
            Kind::Note => ("aside", None),
            Kind::Row(table) => ("row", Some(table)),
            Kind::Paragraph | Kind::Caption | Kind::Entry => ("paragraph", None),
        };
        let stretches = table.map_or_else(|| vec![own.bytes()], |_| cells(text, own.bytes()));
        let cells = stretches
            .into_iter()
            .map(|at| pieces(text, at, &claims))
            .collect();
        Block { kind, cells, table }
    });
    Some(blocks.collect())
}

fn cells(text: &str, row: Range<usize>) -> Vec<Range<usize>> {
    let words = &text[row.clone()];
    let Some(inner) = words
        .strip_prefix('|')
        .and_then(|own| own.strip_suffix(BETWEEN_CELLS))
    else {
        return vec![row];
    };
    let mut start = row.start + 1;
    let cell = |own: &str| {
        let at = start + own.len() - own.trim_start().len()..start + own.len();
        start = at.end + BETWEEN_CELLS.len();
        at
    };
    inner.split(BETWEEN_CELLS).map(cell).collect()
}

fn pieces(text: &str, within: Range<usize>, claims: &[Marked]) -> Vec<Piece> {
    let later = &claims[claims.partition_point(|own| own.bytes.end <= within.start)..];
    let here = &later[..later.partition_point(|own| own.bytes.start < within.end)];
    let wrong = here.iter().flat_map(|own| &own.wrong).map(|own| &own.0);
    let ranges = here.iter().map(|own| &own.bytes).chain(wrong);
    let edges = ranges.flat_map(|own| [own.start, own.end]);
    let mut edges = Vec::from_iter(
        edges
            .filter(|at| within.contains(at))
            .chain([within.start, within.end]),
    );
    edges.sort_unstable();
    edges.dedup();
    let piece = |pair: &[usize]| {
        let claim = here[..here.partition_point(|own| own.bytes.start <= pair[0])].last();
        let claim = claim.filter(|own| own.bytes.contains(&pair[0]));
        let wrong = claim
            .iter()
            .flat_map(|own| &own.wrong)
            .filter(|own| own.0.contains(&pair[0]));
        Piece {
            text: plain(&text[pair[0]..pair[1]]),
            claim: claim.map(|own| own.number),
            wrong: wrong.map(|own| own.1.clone()).collect(),
        }
    };
    edges.windows(2).map(piece).collect()
}
