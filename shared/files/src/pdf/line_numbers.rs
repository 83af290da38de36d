//! Removes the line numbers in a manuscript's margin, which would make a table of its prose.

use std::collections::HashSet;

use super::items::{Fragment, rows};

/// So many lines that run on from a full one, past a number, show that the numbers label nothing.
const LEAST_WRAPS: usize = 3;
const FULL_LINE_CHARS: usize = 30;
const STEPS: [u32; 4] = [1, 2, 5, 10];
/// A series that begins higher may be one of years.
const FIRST_YEAR: u32 = 1000;

/// Numbers one above another, beyond the text on one side of a page.
struct Column {
    /// Each after its position among the page's fragments, from the top.
    numbers: Vec<(usize, u32)>,
    left: f64,
    right: f64,
    is_left: bool,
}

pub(super) fn remove(pages: &mut [Option<&mut Vec<Fragment>>]) {
    let found = Vec::from_iter(pages.iter().flatten().map(|page| columns(page)));
    // A page of titles, tables or references has them where a page of prose does.
    let mut margins: Vec<&Column> = Vec::new();
    for (page, columns) in pages.iter().flatten().zip(&found) {
        for column in columns {
            if !margins.iter().any(|own| own.meets(column)) && column.counts_lines(page) {
                margins.push(column);
            }
        }
    }
    for (page, columns) in pages.iter_mut().flatten().zip(&found) {
        let numbering = columns
            .iter()
            .filter(|column| margins.iter().any(|own| own.meets(column)));
        let gone: HashSet<usize> = numbering
            .flat_map(|own| &own.numbers)
            .map(|own| own.0)
            .collect();
        let mut positions = 0..;
        page.retain(|_| positions.next().is_some_and(|at| !gone.contains(&at)));
    }
}

fn number(fragment: &Fragment) -> Option<u32> {
    let is_bare = fragment.text.len() <= 5 && fragment.text.bytes().all(|own| own.is_ascii_digit());
    fragment.text.parse().ok().filter(|_| is_bare)
}

fn columns(page: &[Fragment]) -> Vec<Column> {
    let numbers = || {
        page.iter()
            .enumerate()
            .filter_map(|(at, own)| Some((at, number(own)?)))
    };
    let outermost = [
        numbers().min_by(|a, b| page[a.0].right.total_cmp(&page[b.0].right)),
        numbers().max_by(|a, b| page[a.0].left.total_cmp(&page[b.0].left)),
    ];
    let mut all = Vec::new();
    for (outer, is_left) in outermost.into_iter().flatten().zip([true, false]) {
        let outer = &page[outer.0];
        let is_under = |own: &Fragment| own.left < outer.right && outer.left < own.right;
        let mut stacked = Vec::from_iter(numbers().filter(|own| is_under(&page[own.0])));
        stacked.sort_by(|a, b| page[a.0].baseline.total_cmp(&page[b.0].baseline));
        // The page's own number may stand above or below them.
        for run in stacked.chunk_by(|a, b| STEPS.contains(&b.1.wrapping_sub(a.1))) {
            let edges = run.iter().map(|own| &page[own.0]);
            let column = Column {
                numbers: run.to_vec(),
                left: edges.clone().map(|own| own.left).fold(f64::MAX, f64::min),
                right: edges.map(|own| own.right).fold(f64::MIN, f64::max),
                is_left,
            };
            let is_inside = |own: &Fragment| match is_left {
                true => own.left > column.right,
                false => own.right < column.left,
            };
            if column.beside(page).all(is_inside) {
                all.push(column);
            }
        }
    }
    all
}

impl Column {
    fn meets(&self, other: &Self) -> bool {
        self.is_left == other.is_left && self.left < other.right && other.left < self.right
    }

    /// The text from its first number's line to its last one's.
    fn beside<'a>(&self, page: &'a [Fragment]) -> impl Iterator<Item = &'a Fragment> {
        let (first, last) = (
            &page[self.numbers[0].0],
            &page[self.numbers[self.numbers.len() - 1].0],
        );
        let heights = first.baseline - first.size / 2.0..last.baseline + last.size / 2.0;
        page.iter()
            .filter(move |own| heights.contains(&own.baseline) && number(own).is_none())
    }

    /// Whether it counts the lines of running text, and not a list's items or a table's rows.
    fn counts_lines(&self, page: &[Fragment]) -> bool {
        let [(_, first), (_, second), _, ..] = self.numbers[..] else {
            return false;
        };
        let (step, rows) = (second - first, rows(self.beside(page).cloned().collect()));
        let middle = |row: &[Fragment]| row[0].left.midpoint(row[row.len() - 1].right);
        let centre = rows.iter().map(|row| middle(row)).sum::<f64>() / rows.len() as f64;
        // Of two columns of text, only the nearer is counted here.
        let nearest = rows.iter().filter_map(|row| match self.is_left {
            true => row.first().filter(|own| own.left < centre),
            false => row.last().filter(|own| own.right > centre),
        });
        let lines = Vec::from_iter(nearest.map(|own| own.text.as_str()));
        let runs_on = |pair: &&[&str]| {
            pair[0].chars().count() >= FULL_LINE_CHARS
                && !pair[0].ends_with(['.', '!', '?', '。', ';'])
                && pair[1].starts_with(|c: char| c.is_alphabetic() && !c.is_uppercase())
        };
        let wraps = lines.windows(2).filter(runs_on).count();
        let counted = (self.numbers.len() - 1) * step as usize + 1;
        // Blank lines may be counted too, and small print may be passed over.
        first < FIRST_YEAR
            && first.is_multiple_of(step)
            && self
                .numbers
                .windows(2)
                .all(|pair| pair[1].1 - pair[0].1 == step)
            && 4 * lines.len() <= 5 * counted
            && (step == 1 || 3 * lines.len() >= 2 * counted)
            && wraps >= LEAST_WRAPS.max(lines.len() / 4)
    }
}
