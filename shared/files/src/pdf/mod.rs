//! A PDF's text layer. The library draws each page, and the modules here read what was drawn.

mod aligned;
mod columns;
mod footnotes;
mod forms;
mod fragments;
mod ink;
mod items;
mod line_numbers;
mod margins;
mod marking;
mod paragraphs;
mod ruled;
mod rules;
mod spelling;

use std::panic::{AssertUnwindSafe, catch_unwind};

use hayro_interpret::InterpreterCache;
use hayro_interpret::hayro_syntax::object::Dict;
use hayro_interpret::hayro_syntax::page::Page;
use hayro_interpret::hayro_syntax::{LoadPdfError, Pdf};
use tribunal_documents::ReadError;
use tribunal_text::document::{Builder, Omission, Unread};

use self::ink::Ink;
use self::items::{Fragment, Item};
pub(crate) use self::marking::mark;
use self::rules::Rules;

/// A scan often carries a stamp, a page number or a header as real text, but no more than this.
const STAMP_CHARS: usize = 200;
/// Letters drawn as outlines take many curves, and rules and frames take few.
const OUTLINE_CURVES: usize = 500;
/// A few unknown symbols are normal in mathematics, and stay visible as U+FFFD.
const MOST_UNKNOWN: f64 = 0.2;

/// What one page holds, by the direction of its writing. The commonest comes first.
#[derive(Default)]
struct Sheet {
    layers: Vec<Vec<Fragment>>,
    is_scanned: bool,
    is_undecodable: bool,
    omissions: Vec<Omission>,
}

pub(crate) fn write(
    builder: &mut Builder<'_>,
    bytes: &[u8],
    progress: &dyn Fn(),
) -> Result<(), ReadError> {
    let pdf = Pdf::new(bytes.to_vec()).map_err(|error| match error {
        LoadPdfError::Decryption(_) => ReadError::Encrypted,
        LoadPdfError::Invalid => ReadError::damaged("PDF"),
    })?;
    let cache = InterpreterCache::new();
    // Other pages do not depend on one that makes the library panic.
    let read = |page| catch_unwind(AssertUnwindSafe(|| read_page(page, &cache)));
    let failed = |_| Sheet {
        is_undecodable: true,
        ..Sheet::default()
    };
    let mut sheets: Vec<Sheet> = pdf
        .pages()
        .iter()
        .map(|page| read(page).unwrap_or_else(failed))
        .inspect(|_| progress())
        .collect();
    // The library passes over a page that it cannot find, and then every later number is wrong.
    if sheets.is_empty() || stated_pages(&pdf).is_some_and(|count| count > sheets.len()) {
        return Err(ReadError::damaged("PDF"));
    }
    let pages_that = |is: fn(&Sheet) -> bool| {
        let pages = (1..).zip(&sheets).filter(|(_, sheet)| is(sheet));
        Some(pages.map(|(number, _)| number).collect::<Vec<u32>>())
            .filter(|pages| !pages.is_empty())
    };
    let scanned = pages_that(|sheet| sheet.is_scanned).map(Unread::Scanned);
    let undecodable = pages_that(|sheet| sheet.is_undecodable).map(Unread::Undecodable);
    scanned
        .into_iter()
        .chain(undecodable)
        .for_each(|unread| builder.skip(unread));
    sheets
        .iter()
        .flat_map(|sheet| &sheet.omissions)
        .for_each(|&omission| builder.leave_out(omission));

    let mut layers = Vec::from_iter(sheets.iter_mut().map(|sheet| sheet.layers.first_mut()));
    line_numbers::remove(&mut layers);
    margins::remove(layers);
    let mut items: Vec<Item> = Vec::new();
    for (number, sheet) in (1..).zip(sheets) {
        progress();
        for (nth, layer) in sheet.layers.into_iter().enumerate() {
            for region in columns::regions(layer) {
                items.extend(aligned::items(region, number, nth > 0));
            }
        }
    }
    footnotes::link(&mut items);
    progress();
    paragraphs::write(builder, items);
    Ok(())
}

fn read_page<'a>(page: &Page<'a>, cache: &InterpreterCache<'a>) -> Sheet {
    let mut ink = Ink::of(page, cache);
    forms::fill_in(page, &mut ink.glyphs);
    let characters = || {
        ink.glyphs
            .iter()
            .flat_map(|glyph| glyph.text.chars())
            .filter(|c| !c.is_whitespace())
    };
    let (count, unknown) = (
        characters().count(),
        characters()
            .filter(|&c| c == char::REPLACEMENT_CHARACTER)
            .count(),
    );
    if unknown as f64 > MOST_UNKNOWN * count as f64 {
        return Sheet {
            is_undecodable: true,
            ..Sheet::default()
        };
    }
    let has_words = characters().any(char::is_alphabetic);
    if !has_words && (ink.coverage > 0.0 || ink.curves > OUTLINE_CURVES)
        || count < STAMP_CHARS && ink.is_photograph() && !ink.has_text_layer
    {
        // Its stamp, or a photograph's caption, is not worth passing off as the page's text.
        return Sheet {
            is_scanned: true,
            ..Sheet::default()
        };
    }
    let noted = [
        (ink.coverage > 0.0, Omission::Pictures),
        (ink.has_hidden_text, Omission::HiddenText),
    ];
    let layer = |(turn, glyphs)| {
        let rules = Rules::new(&ink.strokes, turn);
        ruled::gather(fragments::of(glyphs, &rules), &rules)
    };
    Sheet {
        layers: fragments::by_direction(ink.glyphs)
            .into_iter()
            .map(layer)
            .collect(),
        is_scanned: false,
        is_undecodable: ink.has_lost_text,
        omissions: noted
            .into_iter()
            .filter(|(is, _)| *is)
            .map(|(_, omission)| omission)
            .collect(),
    }
}

fn stated_pages(pdf: &Pdf) -> Option<usize> {
    let catalog: Dict<'_> = pdf.xref().get(pdf.xref().root_id())?;
    catalog.get::<Dict<'_>>(b"Pages")?.get(b"Count")
}
