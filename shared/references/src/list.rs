//! Finds a document's reference lists, and cuts them into entries.

use std::ops::Range;

use tribunal_text::document::{Block, Document, Kind, Work};

use crate::identifiers::placed;
use crate::style::opens_entry;
use crate::wording::{self, Wording};
use crate::words::{among, words, year_of};

const HEADINGS: &str = "references reference bibliography referencelist workscited literaturecited \
    citedliterature listofreferences literaturverzeichnis bibliographie bibliografia referencias \
    referenties bibliografie";
/// These can stand above prose too.
const LOOSE_HEADINGS: &str = "sources source notes endnotes footnotes citations literature literatur \
    quellen fuentes furtherreading sourcesandnotes notesandreferences";
/// How many blocks in a row may be wrapped halves or broken entries, in a list without a heading.
const LONGEST_GAP: usize = 3;
/// A list may skip a few numbers.
const WIDEST_STEP: u32 = 3;
/// How far back an entry's year is looked for. Bounding it keeps the work linear.
const LONGEST_ENTRY: usize = 4_000;

pub(crate) struct Entry {
    pub bytes: Range<usize>,
    /// Its number or key, where it has one.
    pub label: Option<String>,
    pub fields: Option<Work>,
    /// Whether no heading or markup says that its list is one of references.
    pub is_guessed: bool,
}

/// With `is_expected`, a single line will do for a list. An item that is prose is among them, since
/// it takes up a number.
pub(crate) fn entries(document: &Document, is_expected: bool) -> Vec<(Entry, Wording)> {
    let blocks = document.blocks();
    let of_kind = |kind| (0..blocks.len()).filter(move |&block| blocks[block].kind() == kind);
    let marked = of_kind(Kind::Entry).map(|block| {
        let label = document.label_of(block).unwrap_or_default();
        Entry {
            bytes: blocks[block].bytes(),
            label: Some(label.name),
            fields: label.work.map(|work| *work),
            is_guessed: false,
        }
    });
    let mut all: Vec<Entry> = marked.collect();
    let mut block = 0;
    while block < blocks.len() {
        let (found, end) = under_heading(document, block);
        all.extend(found);
        block = end;
    }
    let worded = |all: Vec<Entry>| -> Vec<_> {
        let all = all.into_iter().map(|entry| trimmed(document, entry));
        all.filter(|(entry, wording)| {
            !wording.is_prose || entry.label.is_some() || is_item(document, entry)
        })
        .collect()
    };
    let all = worded(all);
    if all.iter().any(|(_, wording)| !wording.is_prose) {
        return all;
    }
    let mut closing = worded(at_the_end(document, is_expected));
    for (entry, _) in &mut closing {
        entry.is_guessed = !is_expected;
    }
    if closing.is_empty() { all } else { closing }
}

/// Whether it is a list's name, with or without the first entry's number.
pub(crate) fn is_heading(line: &str) -> bool {
    let name = heading_name(line);
    among(HEADINGS, &name) || among(LOOSE_HEADINGS, &name)
}

fn heading_name(line: &str) -> String {
    let mut name = if line.len() < 40 {
        words(line)
    } else {
        Vec::new()
    };
    name.retain(|word| !word.starts_with(char::is_numeric) && !among("v vi vii viii ix x", word));
    name.concat()
}

/// Without the blocks that follow a whole entry and are no part of it, such as an appendix.
fn trimmed(document: &Document, mut entry: Entry) -> (Entry, Wording) {
    let (blocks, Range { start, end }) = (document.blocks(), entry.bytes.clone());
    if entry.fields.is_some() {
        let wording = Wording {
            entry: Vec::from_iter(Some(0..end - start)),
            is_prose: false,
        };
        return (entry, wording);
    }
    let read = |bytes: Range<usize>| wording::read(&document.text()[bytes], false);
    let whole = read(start..end);
    let later = &blocks[blocks.partition_point(|own| own.bytes().end <= start)..];
    let own = &later[..later.partition_point(|own| own.bytes().start < end)];
    let is_foreign = |pair: &&[Block]| {
        let (before, next) = (pair[0].bytes(), pair[1].bytes());
        let later = whole
            .entry
            .partition_point(|part| start + part.end <= next.start);
        let goes_on = (whole.entry.get(later)).is_some_and(|part| start + part.start < next.end);
        let is_closed = document.text()[before.clone()].ends_with('.')
            || later > 0 && start + whole.entry[later - 1].end == before.end;
        let is_rest = document.text()[next].starts_with(char::is_lowercase);
        // Where a list was not cut rightly, further entries may follow one that did not fit.
        let is_over = later == whole.entry.len() || read(pair[1].bytes()).is_prose;
        !goes_on && is_closed && !is_rest && is_over
    };
    match own.windows(2).find(is_foreign) {
        Some(pair) => {
            entry.bytes.end = pair[0].bytes().end;
            let wording = read(entry.bytes.clone());
            (entry, wording)
        }
        None => (entry, whole),
    }
}

fn is_item(document: &Document, entry: &Entry) -> bool {
    let blocks = document.blocks();
    let found = blocks.binary_search_by_key(&entry.bytes.start, |own| own.bytes().start);
    found.is_ok_and(|at| blocks[at].kind() == Kind::Item && blocks[at].bytes() == entry.bytes)
}

/// Whether `text` has anything that a reference has.
fn is_likely(text: &str) -> bool {
    opens_entry(text) || text.contains("://") || !placed(text).is_empty()
}

/// In plain text, a short entry without a closing stop is taken for a heading.
fn opens_section(document: &Document, block: usize) -> bool {
    let text = document.words_of(block);
    let text = &text[number(text).map_or(0, |own| own.1)..];
    matches!(document.blocks()[block].kind(), Kind::Heading(_))
        && wording::read(text, false).entry.is_empty()
}

fn is_likely_row(row: &str) -> bool {
    let is_entry = |cell: &str| is_likely(cell) || wording::read(cell, false).entry.len() > 2;
    row.split('|').any(|cell| is_entry(cell.trim()))
}

/// The entries under `block`, if it heads a list, and the block to go on from.
fn under_heading(document: &Document, block: usize) -> (Vec<Entry>, usize) {
    let (blocks, own) = (document.blocks(), document.blocks()[block].bytes());
    let first_line = document
        .line_starts(block)
        .first()
        .copied()
        .unwrap_or(own.end);
    let line = &document.text()[own.start..first_line];
    if !is_heading(line) || blocks[block].table().is_some() {
        return (Vec::new(), block + 1);
    }
    let is_sure = among(HEADINGS, &heading_name(line));
    let is_inside = |at: &usize| !opens_section(document, *at);
    let end = block + 1 + (block + 1..blocks.len()).take_while(is_inside).count();
    let mut found = cut(document, block..end, first_line);
    let text = |entry: &Entry| &document.text()[entry.bytes.clone()];
    // Prose may follow the list without a heading of its own.
    let is_prose = |entry: &mut Entry| {
        entry.label.is_none()
            && !is_item(document, entry)
            && !is_likely(text(entry))
            && !text(entry).split(' ').any(|w| year_of(w).is_some())
    };
    while found.pop_if(is_prose).is_some() {}
    let is_short = |entry: &&Entry| entry.label.is_some() && text(entry).len() < 100;
    let likely = found
        .iter()
        .filter(|entry| is_likely(text(entry)) || is_short(entry))
        .count();
    if !is_sure && 2 * likely <= found.len() {
        found.clear();
    }
    (found, end)
}

fn at_the_end(document: &Document, is_expected: bool) -> Vec<Entry> {
    let blocks = document.blocks();
    let (mut start, mut gap, mut count) = (None, 0, 0);
    for block in (0..blocks.len())
        .rev()
        .filter(|&at| blocks[at].kind() != Kind::Note)
    {
        let text = document.words_of(block);
        let (number, rest) =
            number(text).map_or((None, text), |(n, length)| (Some(n), &text[length..]));
        let is_bracketed =
            number.is_some() && text.starts_with('[') && !rest.starts_with(char::is_lowercase);
        let is_address = is_expected && rest.split(' ').count() < 4 && is_likely(rest);
        if opens_entry(rest) || is_bracketed || is_address {
            (start, gap, count) = (Some(block), 0, count + 1 + usize::from(is_bracketed));
        } else if gap == LONGEST_GAP * (1 + 3 * usize::from(is_expected)) {
            break;
        } else {
            gap += 1;
        }
    }
    let Some(start) = start else {
        return Vec::new();
    };
    let found = cut(document, start..blocks.len(), 0);
    let text = |entry: &&Entry| &document.text()[entry.bytes.clone()];
    let likely = found
        .iter()
        .filter(|entry| entry.label.is_some() || is_likely(text(entry)))
        .count();
    let is_list = (is_expected || count > 1 || likely > 1) && 3 * likely >= 2 * found.len();
    if is_list { found } else { Vec::new() }
}

/// The entries in these blocks, from the byte `from` on.
fn cut(document: &Document, blocks: Range<usize>, from: usize) -> Vec<Entry> {
    let (text, mut all) = (document.text(), Vec::<Entry>::new());
    let mut last_number = None::<u32>;
    for block in blocks {
        let (own, kind) = (
            document.blocks()[block].bytes(),
            document.blocks()[block].kind(),
        );
        if matches!(kind, Kind::Note | Kind::Entry)
            || opens_section(document, block)
            || own.end <= from
        {
            continue;
        }
        // A list may be laid out as a table, but a table of figures is none.
        if kind == Kind::Caption
            || matches!(kind, Kind::Row(_)) && !is_likely_row(&text[own.clone()])
        {
            continue;
        }
        let start = own.start.max(from);
        let lines = document.line_starts(block);
        // A bulleted line of plain text begins at its first word.
        let starts = text[start..own.end]
            .match_indices([' ', '\n'])
            .map(|(at, _)| start + at + 1);
        for at in std::iter::once(start)
            .chain(starts)
            .filter(|&at| at < own.end)
        {
            // These are the bullets that the last entry began after.
            if all.last().is_some_and(|last| at < last.bytes.start) {
                continue;
            }
            let rest = &text[at..own.end];
            let (is_block, is_line) =
                (at == start, at == start || lines.binary_search(&at).is_ok());
            let is_next = |&(number, _): &(u32, usize)| match last_number {
                Some(last) => {
                    (last + 1..=last + WIDEST_STEP).contains(&number)
                        && (is_line
                            || rest.starts_with('[')
                            || number == last + 1
                                && text[..at].ends_with(". ")
                                && opens_entry(rest.split_once(' ').map_or("", |own| own.1)))
                }
                None => is_line && (all.is_empty() || number == 1),
            };
            let (begins, label) = match number(rest).filter(is_next) {
                Some((number, length)) => {
                    last_number = Some(number);
                    (at + length, Some(number.to_string()))
                }
                None if last_number.is_some() && !is_block => continue,
                None if is_block && kind == Kind::Item => {
                    (at, document.label_of(block).map(|own| own.name))
                }
                None if begins_entry(
                    all.last(),
                    text,
                    at..own.end,
                    (is_block, is_line),
                    last_number.is_some(),
                ) =>
                {
                    (at, None)
                }
                None => continue,
            };
            if let Some(last) = all
                .last_mut()
                .filter(|last| last.bytes.end >= at || !is_block)
            {
                last.bytes.end = at;
            }
            let bullet = text[begins..own.end].len()
                - text[begins..own.end]
                    .trim_start_matches(['-', '*', '•', ' '])
                    .len();
            all.push(Entry {
                bytes: begins + bullet..own.end,
                label,
                fields: None,
                is_guessed: false,
            });
        }
        all.last_mut()
            .into_iter()
            .for_each(|last| last.bytes.end = own.end);
    }
    all.retain(|entry| text[entry.bytes.clone()].contains(char::is_alphanumeric));
    all
}

/// For a list without numbers, whose lines may be wrapped, or may have been run together.
fn begins_entry(
    last: Option<&Entry>,
    text: &str,
    at: Range<usize>,
    (is_block, is_line): (bool, bool),
    is_numbered: bool,
) -> bool {
    let Some(last) = last else {
        return true;
    };
    let near = text.ceil_char_boundary(at.start.saturating_sub(LONGEST_ENTRY));
    let (before, rest) = (
        text[last.bytes.start.max(near)..at.start].trim_end(),
        &text[at],
    );
    let word = before.rsplit([' ', '\n']).next().unwrap_or_default();
    let is_closed = word.ends_with('.') || word.contains("://") || word.contains("10.");
    let is_dated = || {
        before
            .split_whitespace()
            .any(|word| year_of(word).is_some())
    };
    let is_address = rest.starts_with("http") || rest.starts_with("doi") || rest.starts_with("10.");
    match () {
        () if is_line && is_address => word.contains("://") || word.contains("10."),
        () if is_line && rest.starts_with(['-', '*', '•']) => true,
        () if is_block && is_numbered => {
            is_closed && !rest.starts_with(char::is_lowercase) && rest.len() > 200
        }
        // A family name can begin in lower case, as `d'Amore` and `van Dijk` do.
        () if is_block && rest.starts_with(char::is_lowercase) => {
            let mut all = rest.split_whitespace();
            let is_named = all.next().is_some_and(|family| family.ends_with(','))
                && all.next().is_some_and(crate::names::is_initial);
            is_closed && is_dated() && (is_named || opens_entry(rest))
        }
        () if is_block => {
            is_closed && (is_dated() || opens_entry(rest))
                || opens_entry(rest) && !word.ends_with([',', '&'])
        }
        () if !is_closed || !rest.starts_with(char::is_alphabetic) => false,
        () if is_line => opens_entry(rest) && is_dated() && !crate::names::is_initial(word),
        () => opens_dated_entry(rest) && !crate::names::is_initial(word) && is_dated(),
    }
}

/// Such as `Lee, B., & Wu, C. (2020).`, which is sure enough to cut a line at.
fn opens_dated_entry(text: &str) -> bool {
    let mut all = text.split(' ');
    let (family, given) = (
        all.next().unwrap_or_default(),
        all.next().unwrap_or_default(),
    );
    family.ends_with(',') && crate::names::is_initial(given) && opens_entry(text)
}

/// The number that `text` begins with, as in `[3] `, `3. ` or `(3) `, and the bytes that it takes.
fn number(text: &str) -> Option<(u32, usize)> {
    let digits = text.strip_prefix(['[', '(']).unwrap_or(text);
    let count = digits
        .bytes()
        .take(5)
        .take_while(u8::is_ascii_digit)
        .count();
    let after = digits[count..].strip_prefix([']', '.', ')'])?;
    let after = after.strip_prefix(':').unwrap_or(after);
    let is_apart = after.starts_with(|c: char| c.is_whitespace() || c.is_uppercase());
    let is_year = count == 4 && !text.starts_with('[') && digits[..count] > *"1499";
    let number = digits[..count]
        .parse()
        .ok()
        .filter(|_| is_apart && count <= 4 && !is_year)?;
    Some((number, text.len() - after.trim_start().len()))
}

/// Joins the halves of an address that a line's end has broken.
pub(crate) fn mended(entry: &str) -> String {
    let (mut whole, mut is_in_address) = (String::new(), false);
    let all: Vec<&str> = entry.split_whitespace().collect();
    for (position, word) in all.iter().enumerate() {
        let is_rest =
            word.trim_end_matches('.').contains(['/', '.', '-', '_']) || position + 1 == all.len();
        let is_broken = whole.ends_with(['/', '-', '_', '='])
            || whole.ends_with(['.', ':']) && !word.starts_with(char::is_uppercase);
        let goes_on = is_in_address
            && is_broken
            && is_rest
            && !word.starts_with(['(', '['])
            && !word.starts_with("http")
            && !word.starts_with("doi:");
        if !goes_on && position > 0 {
            whole.push(' ');
        }
        whole += word;
        is_in_address = goes_on
            || word.starts_with("http")
            || word.starts_with("10.")
            || word.starts_with("doi:10.");
    }
    whole
}
