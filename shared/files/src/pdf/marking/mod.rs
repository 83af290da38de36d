//! Appends highlights and notes to a PDF. Every byte of the original stays, and so does a signature.

mod letters;

use std::collections::{BTreeMap, HashMap, HashSet};

use hayro_interpret::hayro_syntax::Pdf;
use hayro_interpret::kurbo::{Point, Rect};
use hayro_interpret::{InterpreterCache, TransformExt};
use lopdf::{Dictionary, Document, IncrementalDocument, Object, ObjectId, dictionary, text_string};
use tribunal_core::evidence::own_output::MARK;
use tribunal_core::result::{AUTHOR, Remark};
use tribunal_documents::{Marked, Marking, ReadError};

use self::letters::{Letters, Quad};
use super::ink::Ink;

const ERROR: [f64; 3] = [1.0, 0.62, 0.58];
const DOUBT: [f64; 3] = [1.0, 0.9, 0.4];
/// The side of a note's icon, in points.
const ICON: f64 = 20.0;
const ICONS_A_COLUMN: usize = 24;
/// The flag that has an annotation printed.
const PRINTS: i64 = 4;

pub(crate) fn mark(
    bytes: &[u8],
    asked: &Marking,
    progress: &dyn Fn(),
) -> Result<Marked, ReadError> {
    let earlier = Document::load_mem(bytes).map_err(damaged)?;
    if earlier.is_encrypted() || earlier.was_encrypted() {
        return Err(ReadError::Encrypted);
    }
    let pages = earlier.get_pages();
    let mut added = annotations(bytes, asked, pages.len(), progress)?;
    let mut file = IncrementalDocument::create_from(bytes.to_vec(), earlier);
    for (number, page) in pages {
        let (mut kept, is_changed) = others(file.get_prev_documents(), page);
        let added = added.remove(&number).unwrap_or_default();
        if !is_changed && added.is_empty() {
            continue;
        }
        kept.extend((added.into_iter()).map(|own| Object::from(file.new_document.add_object(own))));
        file.opt_clone_object_to_new_document(page)
            .map_err(damaged)?;
        let page = file
            .new_document
            .get_dictionary_mut(page)
            .map_err(damaged)?;
        page.set("Annots", kept);
    }
    let mut marked = Marked::default();
    file.save_to(&mut marked.bytes).map_err(damaged)?;
    let last = b"startxref";
    if let Some(at) = marked
        .bytes
        .windows(last.len())
        .rposition(|own| own == last)
    {
        marked
            .bytes
            .splice(at..at, format!("%{MARK}\n").into_bytes());
    }
    Ok(marked)
}

fn damaged<E>(_: E) -> ReadError {
    ReadError::damaged("PDF")
}

/// By page, from 1.
fn annotations(
    bytes: &[u8],
    asked: &Marking,
    count: usize,
    progress: &dyn Fn(),
) -> Result<BTreeMap<u32, Vec<Dictionary>>, ReadError> {
    let (pdf, cache) = (
        Pdf::new(bytes.to_vec()).map_err(damaged)?,
        InterpreterCache::new(),
    );
    if pdf.pages().len() != count || count == 0 {
        return Err(damaged(()));
    }
    let (mut drawn, mut icons) = (HashMap::new(), HashMap::<u32, usize>::new());
    let mut all = BTreeMap::<u32, Vec<Dictionary>>::new();
    for remark in &asked.remarks {
        let first = remark.page.unwrap_or(1).clamp(1, count as u32);
        // A sentence may end on the next page.
        let near = first..=(first + 1).min(count as u32);
        for number in near.clone() {
            drawn.entry(number).or_insert_with(|| {
                progress();
                let page = &pdf.pages()[number as usize - 1];
                let to_page = page.initial_transform(true).to_kurbo().inverse();
                Letters::new(Ink::of(page, &cache).glyphs, to_page)
            });
        }
        let whole = (0, remark.passage.len());
        let tries = remark.words.into_iter().chain([whole]);
        let mut tries = tries.flat_map(|words| near.clone().map(move |page| (page, words)));
        let found = tries.find_map(|(page, (from, to))| {
            let quads = drawn[&page].quads(&remark.passage, from..to, remark.copy);
            (!quads.is_empty()).then(|| (page, highlight(remark, &quads, &asked.at)))
        });
        let (page, own) = found.unwrap_or_else(|| {
            let nth = icons.entry(first).or_default();
            let place = (*nth / ICONS_A_COLUMN, *nth % ICONS_A_COLUMN);
            *nth += 1;
            let [left, top] = [place.0, place.1].map(|own| (0.3 + 1.2 * own as f64) * ICON);
            let corner = Rect::new(left, top, left + ICON, top + ICON);
            (
                first,
                note(
                    remark,
                    drawn[&first].to_page.transform_rect_bbox(corner),
                    &asked.at,
                ),
            )
        });
        all.entry(page).or_default().push(own);
    }
    Ok(all)
}

fn highlight(remark: &Remark, quads: &[Quad], at: &str) -> Dictionary {
    let points = || quads.iter().flatten().copied();
    let first = Rect::from_points(quads[0][0], quads[0][0]);
    let mut own = annotation(
        remark,
        None,
        points().fold(first, |all, own| all.union_pt(own)),
        at,
    );
    own.set("Subtype", "Highlight");
    own.set(
        "QuadPoints",
        numbers(points().flat_map(|Point { x, y }| [x, y])),
    );
    own
}

/// For what has no words, or none that could be found on the page.
fn note(remark: &Remark, place: Rect, at: &str) -> Dictionary {
    let quoted = (!remark.passage.is_empty()).then(|| format!("On: “{}”", remark.passage));
    let mut own = annotation(remark, quoted, place, at);
    own.set("Subtype", "Text");
    own.set("Name", "Comment");
    own
}

fn annotation(remark: &Remark, lead: Option<String>, place: Rect, at: &str) -> Dictionary {
    let last = format!("Finding {}", remark.id);
    let lines = Vec::from_iter(
        lead.iter()
            .chain(&remark.lines)
            .chain([&last])
            .map(String::as_str),
    );
    let digits = String::from_iter(at.chars().filter(char::is_ascii_digit));
    let colour = if remark.is_error { ERROR } else { DOUBT };
    dictionary! {
        "Type" => "Annot",
        "Rect" => numbers([place.x0, place.y0, place.x1, place.y1]),
        "Contents" => text_string(&lines.join("\r")),
        "T" => text_string(AUTHOR),
        "NM" => text_string(&remark.id),
        "M" => text_string(&format!("D:{digits}Z")),
        "C" => numbers(colour),
        "F" => PRINTS,
    }
}

fn numbers(all: impl IntoIterator<Item = f64>) -> Vec<Object> {
    all.into_iter()
        .map(|own| Object::Real((own * 100.0).round() / 100.0))
        .collect()
}

/// A page's annotations without an earlier check's, unless somebody has answered them, and whether
/// any went.
fn others(file: &Document, page: ObjectId) -> (Vec<Object>, bool) {
    let listed = file
        .get_dictionary(page)
        .and_then(|own| own.get_deref(b"Annots", file)?.as_array());
    let all = listed.cloned().unwrap_or_default();
    let field = |own: &Object, key: &[u8]| {
        Some(
            file.dereference(own)
                .ok()?
                .1
                .as_dict()
                .ok()?
                .get(key)
                .ok()?
                .clone(),
        )
    };
    let answered: HashSet<ObjectId> = (all.iter())
        .filter_map(|own| field(own, b"IRT")?.as_reference().ok())
        .collect();
    let is_stale = |own: &Object| {
        let author = field(own, b"T").and_then(|own| lopdf::decode_text_string(&own).ok());
        author.as_deref() == Some(AUTHOR)
            && !own.as_reference().is_ok_and(|id| answered.contains(&id))
    };
    let kept = Vec::from_iter(all.iter().filter(|own| !is_stale(own)).cloned());
    let is_changed = kept.len() < all.len();
    (kept, is_changed)
}
