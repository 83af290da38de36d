//! The forms that keep a large table small, in memory and as JSON, of which a run holds several
//! copies. A document that a server would take has none of them, so that any release can read it.

use std::fmt;

use serde::de::{SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::block::{Block, Kind};
use super::locator::Position;

const LARGE_BYTES: usize = 2 << 20;
/// A parser holds each of these twice for a moment.
const PIECE_BYTES: usize = 1 << 16;
const RUN_ROWS: usize = 256;

/// Keeps one mark for all the rows that each stand directly under the last.
pub(super) fn fold_marks(blocks: &[Block], marks: &mut Vec<(u32, Position)>) {
    if !is_large(blocks) {
        return;
    }
    let start = |block: usize| Some(blocks.get(block)?.bytes().start as u32);
    let (mut folded, mut block) = (Vec::<(u32, Position)>::new(), 0);
    for (nth, &(at, position)) in marks.iter().enumerate() {
        while start(block).is_some_and(|start| start < at) {
            block += 1;
        }
        let follows = |&(before, above): &(u32, Position)| {
            Some(before) == block.checked_sub(1).and_then(start) && above.below(1) == Some(position)
        };
        let goes_on = start(block) == Some(at)
            && marks[..nth].last().is_some_and(follows)
            && marks.get(nth + 1).map(|next| next.0) == start(block + 1);
        match folded.last() {
            Some((_, Position::Onward)) if goes_on => {}
            _ => folded.push((at, if goes_on { Position::Onward } else { position })),
        }
    }
    *marks = folded;
}

fn is_large(blocks: &[Block]) -> bool {
    blocks
        .last()
        .is_some_and(|last| last.bytes().end > LARGE_BYTES)
}

/// A large text is a list of pieces.
pub(super) mod text {
    use super::*;

    pub fn serialize<S: Serializer>(mut text: &str, to: S) -> Result<S::Ok, S::Error> {
        if text.len() <= LARGE_BYTES {
            return to.serialize_str(text);
        }
        to.collect_seq(std::iter::from_fn(|| {
            let piece;
            (piece, text) = text.split_at(text.floor_char_boundary(PIECE_BYTES));
            (!piece.is_empty()).then_some(piece)
        }))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
        from.deserialize_any(Pieces)
    }

    struct Pieces;

    impl<'de> Visitor<'de> for Pieces {
        type Value = String;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a text, or its pieces")
        }

        fn visit_str<E>(self, text: &str) -> Result<String, E> {
            Ok(text.to_owned())
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut pieces: A) -> Result<String, A::Error> {
            let mut text = String::new();
            while let Some(piece) = pieces.next_element::<String>()? {
                text += &piece;
            }
            text.shrink_to_fit();
            Ok(text)
        }
    }
}

/// The rows of a large document are known by their lengths.
pub(super) mod blocks {
    use super::*;

    #[derive(Serialize, Deserialize)]
    #[serde(untagged)]
    enum Run {
        One(Block),
        /// The first one's start, their table, and their lengths. A line feed parts them.
        Rows(u32, u32, Vec<u16>),
    }

    pub fn serialize<S: Serializer>(blocks: &[Block], to: S) -> Result<S::Ok, S::Error> {
        let is_large = is_large(blocks);
        let adjoin = |a: &Block, b: &Block| {
            is_large
                && a.table().is_some()
                && a.kind() == b.kind()
                && a.bytes().end + 1 == b.bytes().start
        };
        let runs = blocks.chunk_by(adjoin).flat_map(|run| run.chunks(RUN_ROWS));
        to.collect_seq(runs.map(|run| match (run, run[0].kind()) {
            ([first, _, ..], Kind::Row(table)) => {
                let lengths = run.iter().map(|row| row.bytes().len() as u16);
                Run::Rows(first.bytes().start as u32, table, lengths.collect())
            }
            _ => Run::One(run[0]),
        }))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Block>, D::Error> {
        from.deserialize_seq(Runs)
    }

    struct Runs;

    impl<'de> Visitor<'de> for Runs {
        type Value = Vec<Block>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("blocks")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut runs: A) -> Result<Vec<Block>, A::Error> {
            let mut blocks = Vec::new();
            while let Some(run) = runs.next_element()? {
                match run {
                    Run::One(block) => blocks.push(block),
                    Run::Rows(start, table, lengths) => {
                        let mut start = start as usize;
                        for length in lengths.into_iter().map(usize::from) {
                            blocks.push(Block::new(start..start + length, Kind::Row(table)));
                            start += length + 1;
                        }
                    }
                }
            }
            blocks.shrink_to_fit();
            Ok(blocks)
        }
    }
}
