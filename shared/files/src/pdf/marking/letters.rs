//! Finds a passage among a page's glyphs, by its letters and digits alone: blanks, hyphens and
//! ligatures differ between what is drawn and what was read.

use std::ops::Range;

use hayro_interpret::kurbo::{Affine, Point, Vec2};
use unicode_normalization::UnicodeNormalization;

use crate::pdf::items::Glyph;

/// How many letters on either side of some words are tried, until they have one place.
const SURROUNDINGS: [(usize, usize); 7] =
    [(24, 24), (24, 0), (0, 24), (8, 8), (8, 0), (0, 8), (0, 0)];
/// Fewer could stand anywhere.
const SHORTEST_PART: usize = 12;

/// Top left, top right, bottom left and bottom right, in the page's own space.
pub(super) type Quad = [Point; 4];

pub(super) struct Letters {
    text: String,
    /// For each byte of `text`.
    owners: Vec<usize>,
    glyphs: Vec<Glyph>,
    /// From where glyphs are, upright, to the page's own space.
    pub to_page: Affine,
}

impl Letters {
    pub fn new(glyphs: Vec<Glyph>, to_page: Affine) -> Self {
        let (mut text, mut owners) = (String::new(), Vec::new());
        for (at, glyph) in glyphs.iter().enumerate() {
            text += &letters(&glyph.text);
            owners.resize(text.len(), at);
        }
        Self {
            text,
            owners,
            glyphs,
            to_page,
        }
    }

    /// Of the bytes `words` of `passage`, which has `copy` equal ones before it. Empty when in doubt.
    pub fn quads(&self, passage: &str, words: Range<usize>, copy: usize) -> Vec<Quad> {
        let parts = [0..words.start, words.clone(), words.end..passage.len()];
        let [before, own, after] = parts.map(|at| letters(passage.get(at).unwrap_or_default()));
        if own.is_empty() {
            return Vec::new();
        }
        let whole = [&*before, &own, &after].concat();
        let found = match whole.len() < SHORTEST_PART {
            true => self.only(&whole),
            false => self.text.match_indices(&whole).nth(copy).map(|own| own.0),
        };
        let among = |(left, right): (usize, usize)| {
            let before = &before[before.ceil_char_boundary(before.len().saturating_sub(left))..];
            let wanted = [before, &own, &after[..after.floor_char_boundary(right)]].concat();
            let start = self
                .only(&wanted)
                .filter(|_| wanted.len() >= SHORTEST_PART)?;
            Some(start + before.len())
        };
        let found = found.map(|at| at + before.len());
        let mut stretches = Vec::new();
        match found.or_else(|| SURROUNDINGS.into_iter().find_map(among)) {
            Some(start) => stretches.push(start..start + own.len()),
            None => self.in_parts(&own, &mut stretches),
        }
        stretches
            .into_iter()
            .flat_map(|at| self.lines(at))
            .collect()
    }

    fn only(&self, wanted: &str) -> Option<usize> {
        let mut all = self.text.match_indices(wanted);
        all.next().filter(|_| all.next().is_none()).map(|own| own.0)
    }

    /// A note's mark, a line's number or the page's end may stand in a sentence.
    fn in_parts(&self, wanted: &str, found: &mut Vec<Range<usize>>) {
        match self.only(wanted) {
            _ if wanted.len() < SHORTEST_PART => {}
            Some(start) => match found.last_mut() {
                Some(last) if last.end == start => last.end += wanted.len(),
                _ => found.push(start..start + wanted.len()),
            },
            None => {
                let (first, second) = wanted.split_at(wanted.floor_char_boundary(wanted.len() / 2));
                self.in_parts(first, found);
                self.in_parts(second, found);
            }
        }
    }

    fn lines(&self, at: Range<usize>) -> Vec<Quad> {
        let glyphs = &self.glyphs[self.owners[at.start]..=self.owners[at.end - 1]];
        let is_level = |a: &Glyph, b: &Glyph| {
            a.degrees == b.degrees
                && (b.origin - a.origin).cross(a.along()).abs() < 0.6 * a.size.max(b.size)
        };
        let quad = |line: &[Glyph]| {
            let mut all = line[0].clone();
            all.absorb(line.iter(), String::new());
            let (along, size) = (
                all.along(),
                line.iter().map(|own| own.size).fold(0.0, f64::max),
            );
            let (up, end) = (
                Vec2::new(along.y, -along.x) * size,
                all.origin + along * all.width,
            );
            [
                all.origin + up * 0.85,
                end + up * 0.85,
                all.origin - up * 0.25,
                end - up * 0.25,
            ]
            .map(|own| self.to_page * own)
        };
        glyphs.chunk_by(is_level).map(quad).collect()
    }
}

fn letters(text: &str) -> String {
    text.nfkd().filter(|own| own.is_alphanumeric()).collect()
}
