//! Finds what goes with each row of a table: its caption, and the lines that introduce it or give
//! its units. They also stay where they are, so that a draft's are checked.

use std::ops::Range;

use super::block::{Block, Kind, bytes};
use super::layout::{LONGEST_LEAD, Layout, MOST_LEADS, Table};
use super::units::states_units;
use crate::sentences;

/// A longer line without a stop is no title.
const LONGEST_TITLE: usize = 120;
const POINTERS: [&str; 4] = [
    "following table",
    "table below",
    "tables below",
    "as follows",
];

/// How a table comes of an earlier one, with which it stood in the file.
#[derive(Clone, Copy)]
pub(super) enum Kin {
    /// It holds rows of that one.
    Part(u32),
    /// It has columns of its own.
    Sequel(u32),
}

/// `kin` has an entry for each table.
pub(super) fn give(layout: &mut Layout, text: &str, kin: &[Option<Kin>]) {
    let Layout { blocks, tables, .. } = layout;
    let is_caption = |at: &u32| blocks.get(*at as usize).map(|b| b.kind()) == Some(Kind::Caption);
    let above = |table: &Table| table.first_row.checked_sub(1).filter(is_caption);
    let below = |table: &Table| Some(table.last_row + 1).filter(is_caption);
    // A caption between two tables belongs to the one that the document's habit says.
    let is_above =
        tables.iter().filter_map(above).count() >= tables.iter().filter_map(below).count();
    for (at, kin) in kin.iter().enumerate() {
        let (earlier, [table, ..]) = tables.split_at_mut(at) else {
            return;
        };
        if let Some(Kin::Part(whole)) = *kin {
            let whole = &earlier[whole as usize];
            (table.caption, table.leads) = (whole.caption, whole.leads.clone());
            continue;
        }
        table.caption = if is_above { above(table) } else { below(table) };
        let taken = earlier.last().and_then(|last| last.caption);
        let from = taken.map_or(0, |at| at + 1).min(table.first_row);
        let to = table.first_row - u32::from(is_above && table.caption.is_some());
        table.leads = leads(text, &blocks[from.min(to) as usize..to as usize]);
        if let Some(Kin::Sequel(first)) = *kin {
            let units = |table: &Table| {
                let caption = table.caption.map(|at| blocks[at as usize].bytes());
                let mut all = table.leads.iter().map(bytes).chain(caption);
                all.find(|own| own.len() <= LONGEST_LEAD && states_units(&text[own.clone()]))
            };
            let names = &text[blocks[table.first_row as usize].bytes()];
            if units(table).is_none() && !states_units(names) {
                table.leads.truncate(MOST_LEADS - 1);
                table
                    .leads
                    .extend(units(&earlier[first as usize]).map(packed));
            }
        }
    }
}

/// Reads upwards from a table, past titles, as far as the prose or the heading before it.
fn leads(text: &str, above: &[Block]) -> Vec<Range<u32>> {
    let near = above.iter().rev().take(MOST_LEADS);
    let near = near.take_while(|block| !matches!(block.kind(), Kind::Row(_) | Kind::Note));
    let lines = near.flat_map(|block| {
        let whole = block.bytes();
        let parts = match block.kind() {
            Kind::Caption => vec![0..whole.len(); 1],
            _ => sentences::split(&text[whole.clone()]),
        };
        let shifted = move |part: Range<usize>| whole.start + part.start..whole.start + part.end;
        parts
            .into_iter()
            .rev()
            .map(shifted)
            .map(|own| (own, block.kind()))
    });
    let mut found = Vec::new();
    for (own, kind) in lines.take(MOST_LEADS) {
        let words = &text[own.clone()];
        let is_title = words.len() <= LONGEST_TITLE && !words.ends_with(['.', '!', '?', '。']);
        let is_aside = is_title && words.starts_with('(') && words.ends_with(')');
        let is_lead = kind == Kind::Caption || is_aside || states_units(words) || introduces(words);
        if is_lead && words.len() <= LONGEST_LEAD {
            found.push(packed(own));
        } else if let Some(units) = units_in(words) {
            found.push(packed(own.start + units.start..own.start + units.end));
        }
        if matches!(kind, Kind::Heading(_)) || !is_title && !is_lead || introduces(words) {
            break;
        }
    }
    found
}

fn introduces(sentence: &str) -> bool {
    let lower = sentence.to_lowercase();
    sentence.ends_with([':', '：']) || POINTERS.iter().any(|own| lower.contains(own))
}

/// The brackets that give the units, in a sentence that is too long to repeat.
fn units_in(sentence: &str) -> Option<Range<usize>> {
    let closed = |(start, _)| {
        let rest: &str = &sentence[start..];
        let end = rest[..rest.floor_char_boundary(LONGEST_LEAD)].find(')')?;
        Some(start..start + end + 1)
    };
    let mut brackets = sentence
        .rmatch_indices('(')
        .take(MOST_LEADS)
        .filter_map(closed);
    brackets.find(|own| states_units(&sentence[own.clone()]))
}

fn packed(range: Range<usize>) -> Range<u32> {
    range.start as u32..range.end as u32
}
