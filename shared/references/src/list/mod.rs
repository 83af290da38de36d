//! Finds a document's reference lists.

pub(crate) mod cuts;
pub(crate) mod entries;
mod numbering;

use std::ops::Range;

use tribunal_text::document::{Document, Kind, Work};

use crate::head::{Head, SURE};
use crate::identifiers::placed;
use crate::tokens::{Tokens, words};
use crate::wording::{self, Wording};
use crate::words::among;

const HEADINGS: &str = "references reference bibliography referencelist workscited literaturecited \
    citedliterature listofreferences literaturverzeichnis bibliographie bibliografia referencias \
    referenties bibliografie selectedbibliography selectbibliography worksconsulted \
    referencesandnotes referencescited";
/// These can stand above prose too.
const LOOSE_HEADINGS: &str = "sources source notes endnotes footnotes citations literature literatur \
    quellen fuentes furtherreading sourcesandnotes notesandreferences";
/// How many blocks in a row may be wrapped halves or broken entries, in a list without a heading.
const LONGEST_GAP: usize = 3;
/// How much of a block is read to see whether it opens an entry.
const OPENING_BYTES: usize = 4_000;

pub(crate) struct Entry {
    pub bytes: Range<usize>,
    /// Its number or key. It is empty after a bullet, and shared by the works under one number.
    pub label: Option<String>,
    pub fields: Option<Work>,
    /// Whether no heading or markup says that its list is one of references.
    pub is_guessed: bool,
    pub wording: Wording,
}

impl Entry {
    fn at(bytes: Range<usize>) -> Self {
        Self {
            bytes,
            label: None,
            fields: None,
            is_guessed: false,
            wording: Wording::default(),
        }
    }
}

/// The lists, in order. With `is_expected`, a single line will do for one. An item that is prose is
/// among the entries, since it takes up a number.
pub(crate) fn lists(document: &Document, is_expected: bool) -> Vec<Vec<Entry>> {
    let mut all = vec![marked(document)];
    let (mut block, mut loose) = (0, Vec::new());
    while block < document.blocks().len() {
        let (found, end) = under_heading(document, block);
        let is_list = found.iter().any(|entry| !entry.wording.is_prose);
        let end = if is_list { end } else { block + 1 };
        loose.extend((!is_list).then_some(block));
        all.push(found);
        block = end;
    }
    let has_list = all.iter().flatten().any(|own| !own.wording.is_prose);
    let unheaded = loose.chunk_by(|one, next| one + 1 == *next);
    let unheaded =
        unheaded.flat_map(|blocks| without_heading(document, blocks, is_expected && !has_list));
    for mut list in unheaded.collect::<Vec<_>>() {
        list.iter_mut()
            .for_each(|own| own.is_guessed = !is_expected);
        let bytes = list[0].bytes.start..list[list.len() - 1].bytes.end;
        all.retain(|other| {
            !other
                .iter()
                .any(|own| bytes.contains(&own.bytes.start) && own.fields.is_none())
        });
        all.push(list);
    }
    all.retain(|list| !list.is_empty());
    all.sort_by_key(|list| list[0].bytes.start);
    all
}

/// Those that their file marks as entries.
pub(crate) fn marked(document: &Document) -> Vec<Entry> {
    let blocks = document.blocks().iter().enumerate();
    let entry = |(block, bytes): (usize, Range<usize>)| {
        let label = document.label_of(block).unwrap_or_default();
        let wording = match label.work {
            Some(_) => Wording::whole(bytes.len()),
            None => wording::read(document.words_of(block), false),
        };
        Entry {
            label: Some(label.name),
            fields: label.work.map(|work| *work),
            wording,
            ..Entry::at(bytes)
        }
    };
    let own = blocks.filter(|(_, own)| own.kind() == Kind::Entry);
    own.map(|(at, own)| (at, own.bytes())).map(entry).collect()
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

/// The entries under `block`, if it heads a list, and the block to go on from.
fn under_heading(document: &Document, block: usize) -> (Vec<Entry>, usize) {
    let (blocks, own) = (document.blocks(), document.blocks()[block].bytes());
    let first_line = document.line_starts(block).first().copied();
    let first_line = first_line.unwrap_or(own.end);
    let line = &document.text()[own.start..first_line];
    if !is_heading(line) || matches!(blocks[block].kind(), Kind::Row(_) | Kind::Note) {
        return (Vec::new(), block + 1);
    }
    // A page's header, or the name of a part of the list, has entries after it.
    let goes_on = |at: usize| {
        let next = (at + 1..blocks.len()).take(LONGEST_GAP);
        let mut next = next.take_while(|&own| !is_heading(document.words_of(own)));
        next.any(|own| opens_entry(document, own))
    };
    let is_inside = |&at: &usize| {
        !is_heading(document.words_of(at)) && (!opens_section(document, at) || goes_on(at))
    };
    let end = block + 1 + (block + 1..blocks.len()).take_while(is_inside).count();
    // A PDF may repeat the list's name at the top of each page.
    let repeats = |at: usize| {
        at < blocks.len() && document.words_of(at) == line && is_numbered_on(document, at)
    };
    let mut end = end;
    while repeats(end) {
        end += 1 + (end + 1..blocks.len()).take_while(is_inside).count();
    }
    let mut found = cut(document, block..end, first_line);
    let is_likely = |entry: &&Entry| {
        let text = &document.text()[entry.bytes.clone()];
        looks_like_entry(text)
            || entry.label.as_ref().is_some_and(|own| !own.is_empty()) && text.len() < 100
    };
    // Notes that mostly remark may still cite.
    if !among(HEADINGS, &heading_name(line))
        && 2 * found.iter().filter(is_likely).count() <= found.len()
    {
        found.retain(|entry| looks_like_entry(&document.text()[entry.bytes.clone()]));
    }
    (found, end)
}

/// Whether the block after this one goes on with a list, and begins no new one.
fn is_numbered_on(document: &Document, block: usize) -> bool {
    let next = (block + 1 < document.blocks().len()).then(|| document.words_of(block + 1));
    next.is_some_and(|text| {
        words(&text[..text.floor_char_boundary(8)])
            .first()
            .is_none_or(|own| own != "1")
    })
}

/// The runs of `blocks` that look like entries. With `is_all`, the text should be little else.
fn without_heading(document: &Document, blocks: &[usize], is_all: bool) -> Vec<Vec<Entry>> {
    let is_entry = |&&block: &&usize| {
        let (text, kind) = (document.words_of(block), document.blocks()[block].kind());
        let is_bare = || text.split(' ').count() < 4 && looks_like_entry(text);
        let is_dated = || {
            let tokens = Tokens::new(&text[..text.floor_char_boundary(OPENING_BYTES)]);
            Head::at(&tokens, 0).is_some_and(|head| is_placed(&tokens, &head))
                && !wording::read(text, false).is_prose
        };
        !matches!(kind, Kind::Note | Kind::Entry)
            && (opens_entry(document, block) || is_all && (is_bare() || is_dated()))
    };
    let sure = Vec::from_iter(blocks.iter().filter(is_entry).copied());
    let gap = LONGEST_GAP * (1 + 3 * usize::from(is_all));
    let list = |run: &[usize]| {
        // An entry in an unknown style may stand first or last.
        let is_near = |&at: &usize| {
            let text = document.words_of(at);
            let is_rest = text.starts_with(char::is_lowercase) && at > run[0];
            is_rest
                || Tokens::new(text).shapes.contains('Y')
                    && !wording::read(text, false).is_prose
                    && !opens_section(document, at)
                    && document.blocks()[at].table().is_none()
        };
        let (first, last) = (run[0], run[run.len() - 1]);
        let start = first - (blocks[0]..first).rev().take_while(is_near).count();
        let end = last
            + 1
            + (last + 1..=blocks[blocks.len() - 1])
                .take_while(is_near)
                .count();
        let found = cut(document, start..end, document.blocks()[start].bytes().start);
        let text = |entry: &&Entry| &document.text()[entry.bytes.clone()];
        let likely = found
            .iter()
            .filter(|own| (is_all || looks_like_entry(text(own))) && !own.wording.is_prose);
        let is_keyed = found.iter().any(|own| own.label.is_some())
            && document.words_of(first).starts_with('[');
        (likely.count() > usize::from(!is_all) || is_keyed).then_some(found)
    };
    let mut all = Vec::from_iter(
        sure.chunk_by(|one, next| next - one <= gap + 1)
            .filter_map(list),
    );
    // Two runs may have grown into each other.
    let mut reach = 0;
    for list in &mut all {
        list.retain(|entry| entry.bytes.start >= reach);
        reach = list.last().map_or(reach, |last| last.bytes.end);
    }
    all.retain(|list| !list.is_empty());
    all
}

/// Without the stretches that are neither numbered nor anything like a reference.
fn cut(document: &Document, blocks: Range<usize>, from: usize) -> Vec<Entry> {
    let is_own = |&block: &usize| match document.blocks()[block].kind() {
        Kind::Note | Kind::Entry | Kind::Caption => false,
        // A list may be laid out as a table, but a table of figures is none.
        Kind::Row(_) => document.words_of(block).split('|').any(|cell| {
            looks_like_entry(cell.trim()) || wording::read(cell.trim(), false).entry.len() > 2
        }),
        _ => !opens_section(document, block),
    };
    let mut all = entries::cut(document, &Vec::from_iter(blocks.filter(is_own)), from);
    all.retain_mut(|entry| {
        let text = &document.text()[entry.bytes.clone()];
        entry.wording = wording::read(text, false);
        let is_dated = || Tokens::new(text).shapes.contains(['Y', 'U']);
        let is_named = || {
            let tokens = Tokens::new(text);
            Head::at(&tokens, 0).is_some_and(|own| own.strength > 0)
                || tokens.shapes.starts_with("w,") && tokens.shapes.contains("(Y)")
        };
        entry.label.is_some()
            || is_dated() && (!entry.wording.is_prose || is_named())
            || !entry.wording.is_prose
                && (looks_like_entry(text) || !entry.wording.entry.is_empty())
    });
    all
}

/// Whether `text` has an address, or sure names and a date.
fn looks_like_entry(text: &str) -> bool {
    let text = &text[..text.floor_char_boundary(OPENING_BYTES)];
    is_named(&Tokens::new(text), 0) || text.contains("://") || !placed(text).is_empty()
}

fn is_named(tokens: &Tokens<'_>, start: usize) -> bool {
    let Some(head) = Head::at(tokens, start).filter(|_| tokens.shapes.contains('Y')) else {
        return false;
    };
    // As in `Lee (2020) found`.
    let is_subject = head.date_end.is_some_and(|end| tokens.is(end, "wln,"));
    head.strength > SURE
        || head.strength >= SURE - 1 && !is_subject
        || is_placed(tokens, &head) && !wording::read(tokens.text, false).entry.is_empty()
}

/// Whether the names stand apart, and several parts and a date follow them.
fn is_placed(tokens: &Tokens<'_>, head: &Head) -> bool {
    let rest = head.end..tokens.end();
    let is_apart = tokens.is(head.end, ".,:;(") || tokens.follows(head.end, "I");
    head.strength > 0
        && is_apart
        && tokens.count(rest.clone(), ".,(") > 2
        && tokens.find(rest, "Y").is_some()
}

/// After any number or bullet.
fn opens_entry(document: &Document, block: usize) -> bool {
    let text = document.words_of(block);
    let tokens = Tokens::new(&text[..text.floor_char_boundary(OPENING_BYTES)]);
    let start = tokens.all().take(6).find(|&at| !tokens.is(at, "(9).*-"));
    let is_keyed = text.starts_with('[') && tokens.shapes.starts_with("(9)");
    start.is_some_and(|at| is_named(&tokens, at) || is_keyed && !tokens.is(at, "wln,"))
}

/// In plain text, a short entry without a closing stop is taken for a heading.
fn opens_section(document: &Document, block: usize) -> bool {
    let (Kind::Heading(level), text) = (document.blocks()[block].kind(), document.words_of(block))
    else {
        return false;
    };
    let shapes = Tokens::new(text).shapes;
    let is_dated = level == u8::MAX && shapes.contains('Y') && shapes.contains([',', '.']);
    !(is_dated || shapes.contains(",9") || opens_entry(document, block) || looks_like_entry(text))
        && wording::read(text, false).entry.is_empty()
}
