//! Narrows a correction to the words that change, so that the others keep their formatting.

use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff_slices};

/// The bytes of `old` that give way, each with what takes their place.
pub(super) fn between<'a>(old: &str, new: &'a str) -> Vec<(Range<usize>, &'a str)> {
    let (before, after) = (words(old), words(new));
    let [old_at, new_at] = [&before, &after].map(|all| {
        let ends = all.iter().scan(0, |end, own| {
            *end += own.len();
            Some(*end)
        });
        Vec::from_iter([0].into_iter().chain(ends))
    });
    let mut hunks = Vec::<(Range<usize>, Range<usize>)>::new();
    let (mut from, mut to) = (0, 0);
    for step in capture_diff_slices(Algorithm::Myers, &before, &after) {
        let (next_from, next_to) = (from + step.old_range().len(), to + step.new_range().len());
        let (gone, come) = (old_at[from]..old_at[next_from], new_at[to]..new_at[next_to]);
        (from, to) = (next_from, next_to);
        match hunks.last_mut() {
            _ if step.tag() == DiffTag::Equal => {}
            // Neighbouring words are one change, which is accepted or rejected as one.
            Some(last) if old[last.0.end..gone.start].trim().is_empty() => {
                (last.0.end, last.1.end) = (gone.end, come.end);
            }
            _ => hunks.push((gone, come)),
        }
    }
    // A sign that stays may be in another format than its figure.
    let trimmed = |(mut gone, mut come): (Range<usize>, Range<usize>)| {
        let pairs = old[gone.clone()]
            .chars()
            .rev()
            .zip(new[come.clone()].chars().rev());
        let shared = pairs
            .take_while(|(a, b)| a == b && a.is_ascii_punctuation())
            .count();
        (gone.end, come.end) = (gone.end - shared, come.end - shared);
        (gone, &new[come])
    };
    hunks.into_iter().map(trimmed).collect()
}

/// Words and the blanks between them, in turn.
fn words(text: &str) -> Vec<&str> {
    let (mut all, mut rest) = (Vec::new(), text);
    while let Some(first) = rest.chars().next() {
        let end = rest.find(|own: char| own.is_whitespace() != first.is_whitespace());
        let (word, later) = rest.split_at(end.unwrap_or(rest.len()));
        all.push(word);
        rest = later;
    }
    all
}
