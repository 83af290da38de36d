//! Removes page numbers and running headers, which would land inside a sentence that crosses pages.

use std::collections::{HashMap, HashSet};

use super::items::Fragment;
use crate::apart::{OF_WORDS, PAGE_WORDS};

/// A line at the top or bottom of this many pages is a running header or footer.
const RUNNING_PAGES: usize = 3;

/// `None` stands for a page without text.
pub(super) fn remove(mut pages: Vec<Option<&mut Vec<Fragment>>>) {
    // A journal's pages are numbered from anywhere, but always at one distance from the file's.
    let mut offsets = HashMap::<i64, usize>::new();
    let numbered = || {
        (1..)
            .zip(&pages)
            .filter_map(|(number, page)| Some((number, page.as_ref()?)))
    };
    for (number, page) in numbered() {
        let outer = margins(page);
        let printed = page
            .iter()
            .filter(|own| outer(own))
            .filter_map(|own| page_number(&own.text));
        // Two equal figures on one page are no series.
        for printed in printed.collect::<HashSet<i64>>() {
            *offsets.entry(printed - number).or_default() += 1;
        }
    }
    let mut repeats = HashMap::<String, usize>::new();
    for (number, page) in (1..)
        .zip(&mut pages)
        .filter_map(|(number, page)| Some((number, page.as_mut()?)))
    {
        let is_number = |own: &Fragment| {
            page_number(&own.text).is_some_and(|printed| {
                printed == number || offsets.get(&(printed - number)) > Some(&1)
            })
        };
        let outer = margins(page);
        page.retain(|own| !(outer(own) && is_number(own)));
        let outer = margins(page);
        let texts: HashSet<&String> = page
            .iter()
            .filter(|own| outer(own))
            .map(|own| &own.text)
            .collect();
        texts
            .into_iter()
            .for_each(|text| *repeats.entry(text.clone()).or_default() += 1);
    }
    let (least, mut seen) = (RUNNING_PAGES.min(pages.len()).max(2), HashSet::new());
    for page in pages.into_iter().flatten() {
        let outer = margins(page);
        let is_running = |own: &Fragment| {
            repeats.get(&own.text) >= Some(&least) && own.text.contains(char::is_alphabetic)
        };
        // A row of a table goes whole or not at all.
        let stays: Vec<f64> = page
            .iter()
            .filter(|own| outer(own) && !is_running(own))
            .map(|own| own.baseline)
            .collect();
        let is_in_row = |own: &Fragment| {
            stays
                .iter()
                .any(|height| (height - own.baseline).abs() < 1.0)
        };
        // The first of each stays, since it may be a title or a claim.
        page.retain(|own| {
            !(outer(own) && is_running(own)) || is_in_row(own) || seen.insert(own.text.clone())
        });
    }
}

/// Tells whether a fragment is in the page's highest or lowest line, and that stands apart.
fn margins(page: &[Fragment]) -> impl Fn(&Fragment) -> bool + use<> {
    let mut heights: Vec<f64> = page.iter().map(|own| own.baseline).collect();
    heights.sort_by(f64::total_cmp);
    heights.dedup_by(|later, earlier| *later - *earlier < 3.0);
    move |own| match (heights.as_slice(), heights.as_slice()) {
        ([_, second, ..], [.., second_last, _]) if own.table.is_none() => {
            let gap = 1.8 * own.size;
            own.baseline < second - gap || own.baseline > second_last + gap
        }
        _ => false,
    }
}

fn page_number(text: &str) -> Option<i64> {
    let text = text.trim_matches(['-', '–', ' ']).to_lowercase();
    let text = PAGE_WORDS
        .iter()
        .find_map(|word| text.strip_prefix(word)?.strip_prefix(' '))
        .unwrap_or(&text);
    let parts = OF_WORDS
        .iter()
        .find_map(|word| text.split_once(&format!(" {word} ")))
        .or(text.split_once('/'));
    let (page, total) = parts.unwrap_or((text, "0"));
    total
        .trim()
        .parse::<u32>()
        .and(page.trim().parse::<u32>())
        .ok()
        .map(i64::from)
}
