//! From a fragment's glyphs to its words.

use tribunal_documents::{decode_text, lowered, raised};

use super::items::{Glyph, is_right_to_left};

/// In ems. Kerning stays below this, and the narrowest space above.
const WORD_GAP: f64 = 0.14;

#[derive(Clone, Copy, PartialEq)]
enum Level {
    Base,
    Raised,
    Lowered,
}

/// `main` is the glyph whose size and baseline most of them share.
pub(super) fn spell(mut glyphs: Vec<Glyph>, main: &Glyph) -> String {
    let all: String = glyphs.iter().map(|glyph| &*glyph.text).collect();
    let has_semitic = glyphs.iter().any(|glyph| is_right_to_left(&glyph.text));
    let goes_back = glyphs
        .windows(2)
        .any(|pair| pair[1].origin.x < pair[0].origin.x - main.size);
    if has_semitic || goes_back {
        glyphs.sort_by(|a, b| a.origin.x.total_cmp(&b.origin.x));
    }
    let mut units = spaced(with_accents(glyphs), main);
    if has_semitic {
        in_reading_order(&mut units, is_right_to_left(&all));
    }
    let mut text = String::new();
    for run in units.chunk_by(|a, b| a.1 == b.1) {
        let own: String = run.iter().map(|(text, _)| &**text).collect();
        text += &match run[0].1 {
            Level::Base => own,
            Level::Raised => raised(&text, &own, false),
            Level::Lowered => lowered(&text, &own, false),
        };
    }
    tribunal_text::wording::single_spaced(&text)
}

/// A string of the file's own, such as a field's value.
pub(super) fn text_string(bytes: &[u8]) -> String {
    decode_text(bytes).unwrap_or_default()
}

/// TeX draws an accent as a glyph of its own, over the letter that follows.
fn with_accents(glyphs: Vec<Glyph>) -> Vec<Glyph> {
    const ACCENTS: [(&str, char); 10] = [
        ("`", '\u{300}'),
        ("´", '\u{301}'),
        ("ˆ", '\u{302}'),
        ("˜", '\u{303}'),
        ("¯", '\u{304}'),
        ("˘", '\u{306}'),
        ("¨", '\u{308}'),
        ("˚", '\u{30a}'),
        ("ˇ", '\u{30c}'),
        ("¸", '\u{327}'),
    ];
    let mut joined: Vec<Glyph> = Vec::new();
    for mut glyph in glyphs {
        let is_over =
            |accent: &&Glyph| (glyph.origin.x..glyph.right()).contains(&accent.middle().x);
        let mark = joined
            .last()
            .filter(is_over)
            .and_then(|last| ACCENTS.iter().find(|own| own.0 == last.text));
        if let Some((_, mark)) = mark {
            joined.pop();
            glyph.text = format!("{}{mark}", glyph.text.replace('ı', "i"));
        }
        joined.push(glyph);
    }
    joined
}

fn spaced(glyphs: Vec<Glyph>, main: &Glyph) -> Vec<(String, Level)> {
    let gap = |before: &Glyph, after: &Glyph| (after.origin.x - before.right()) / main.size;
    let mut gaps: Vec<f64> = glyphs
        .windows(2)
        .map(|pair| gap(&pair[0], &pair[1]))
        .collect();
    gaps.sort_by(f64::total_cmp);
    // A heading's letters may all stand apart. Digits that do are never joined.
    let tracking = gaps
        .get(gaps.len() / 4)
        .filter(|_| gaps.len() > 3)
        .map_or(0.0, |gap| gap.clamp(0.0, 0.4));
    let mut units = Vec::new();
    for (position, glyph) in glyphs.iter().enumerate() {
        let rise = (main.origin.y - glyph.origin.y) / main.size;
        let level = match glyph.size < 0.9 * main.size && !glyph.text.trim().is_empty() {
            true if rise > 0.15 => Level::Raised,
            true if rise < -0.05 => Level::Lowered,
            _ => Level::Base,
        };
        if let Some(before) = glyphs[..position].last() {
            let are_digits = [before, glyph]
                .iter()
                .all(|own| own.text.starts_with(char::is_numeric));
            let is_stacked = are_digits
                && (before.origin.y - glyph.origin.y).abs() > 0.25 * main.size
                && (before.size - glyph.size).abs() < 0.1;
            if is_stacked || gap(before, glyph) > WORD_GAP + if are_digits { 0.0 } else { tracking }
            {
                units.push((" ".to_owned(), Level::Base));
            }
        }
        units.push((glyph.text.clone(), level));
    }
    units
}

/// `units` are as they stand from the left. Numbers and Latin words keep their own direction.
fn in_reading_order(units: &mut [(String, Level)], is_semitic: bool) {
    let is_latin = |text: &str| !is_right_to_left(text) && text.contains(char::is_alphanumeric);
    if is_semitic {
        units.reverse();
    }
    let turns = |text: &str| {
        if is_semitic {
            is_latin(text)
        } else {
            is_right_to_left(text)
        }
    };
    let stops = |text: &str| {
        if is_semitic {
            is_right_to_left(text)
        } else {
            is_latin(text)
        }
    };
    for run in units.split_mut(|(text, _)| stops(text)) {
        let first = run.iter().position(|(text, _)| turns(text));
        if let Some((first, last)) = first.zip(run.iter().rposition(|(text, _)| turns(text))) {
            run[first..=last].reverse();
        }
    }
}
