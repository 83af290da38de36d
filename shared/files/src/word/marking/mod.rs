//! Writes corrections into a Word file as tracked changes, and findings as comments.
//!
//! The XML is spliced, and never rebuilt, so whatever is not known here stays as it was.

mod comments;
mod hunks;
mod runs;
mod splice;
mod texts;

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use roxmltree::Document as Tree;
use tribunal_core::result::{Edit, Remark};
use tribunal_documents::{Flow, Marked, Marking, ReadError};
use tribunal_text::document::Trace;

use self::comments::Comments;
use self::runs::{Change, Cuts, Signature};
use self::splice::Splice;
use self::texts::Texts;
use super::parts::{KIND, NOTES};
use crate::package::{Package, linked};
use crate::xml::{self, Element};

const UNPLACED: &str = "This is not a tracked change, since its words stand in a field, a page \
    header or somebody's change, have another correction too, or have no one sure place. Correct it by hand.";

pub(crate) fn mark(
    package: &Package<'_>,
    main: &str,
    asked: &Marking,
) -> Result<Marked, ReadError> {
    let builder = asked.reading.builder().counting_paragraphs().tracing();
    let mut flow = Flow::new(builder);
    super::write(&mut flow, package, main)?;
    let mut builder = flow.finish();
    let trace = builder.take_trace();
    let document = asked.reading.finish(builder)?;

    let links = package.links(main)?;
    let part = |kind| linked(&links, kind).filter(|part| package.has(part));
    let names = [Some(main), part(NOTES[0]), part(NOTES[1]), part("comments")];
    let read = |name: &Option<&str>| name.map_or(Ok("<none/>".into()), |own| package.text(own));
    let sources = names.iter().map(read).collect::<Result<Vec<_>, _>>()?;
    let trees = sources.iter().map(|own| xml::parse(own, KIND));
    let trees = trees.collect::<Result<Vec<Tree>, _>>()?;
    let texts = Texts::new(&trees[..3]);

    let mut comments = Comments::new(package, main, &trees)?;
    let signature = Signature::new(&asked.at, next_id(&trees));
    let (mut cuts, mut marked) = (Cuts::default(), Marked::default());
    let text = document.text();
    let starts = text.char_indices().map(|(at, _)| at);
    let bytes: Vec<usize> = starts.chain([text.len()]).collect();
    let edits = asked.remarks.iter().flat_map(|own| &own.edit);
    let mut is_made = HashMap::new();
    for (edit, at) in Edit::placed(edits, text) {
        let changes = changes(edit, at, &trace, &texts);
        is_made.insert(edit, changes.is_some());
        marked.made += usize::from(changes.is_some());
        changes
            .into_iter()
            .flatten()
            .for_each(|own| cuts.change(own));
    }
    for remark in &asked.remarks {
        let is_left = (remark.edit.as_ref()).is_some_and(|own| is_made.get(own) != Some(&true));
        marked.left.extend(is_left.then(|| remark.id.clone()));
        // What is said of the whole may have changed under the same id.
        if comments.has(&remark.id) && !remark.passage.is_empty() {
            continue;
        }
        let spanned = |at| texts.anchor(trace.covering(at)?);
        let anchor = places(remark, text, &bytes).into_iter().find_map(spanned);
        let quoted = (anchor.is_none_or(|own| own.is_moved) && !remark.passage.is_empty())
            .then(|| format!("On: “{}”", remark.passage));
        let lines = quoted.iter().chain(&remark.lines).map(String::as_str);
        let id = comments.add(
            (&remark.id, remark.edit.is_some() && !is_left),
            lines.chain(is_left.then_some(UNPLACED)),
            &signature,
        );
        let anchor = anchor.or_else(|| texts.opening());
        cuts.comment(id, anchor.ok_or(ReadError::Empty)?);
    }

    let mut splices = Vec::from_iter(sources.iter().map(|own| Splice::new(own)));
    cuts.write(&texts, &signature, &mut splices);
    let mut changed = BTreeMap::from_iter(comments.finish(&mut splices)?);
    let spliced = names.into_iter().zip(splices).take(3);
    changed.extend(spliced.filter_map(|(name, own)| Some((name?.to_owned(), own.finish()?))));
    marked.bytes = package.with_changed(changed)?;
    Ok(marked)
}

/// All of an edit, or none of it: half a correction is a new error.
fn changes<'a>(
    edit: &'a Edit,
    at: Range<usize>,
    trace: &Trace,
    texts: &Texts<'_>,
) -> Option<Vec<Change<'a>>> {
    let mut all = Vec::new();
    for (old, new) in hunks::between(&edit.old, &edit.new) {
        let source = trace.exactly(at.start + old.start..at.start + old.end)?;
        let stretches = texts.changeable(source, &edit.old[old])?;
        all.extend(stretches.into_iter().map(|pieces| Change { pieces, new }));
    }
    Some(all)
}

/// The bytes of `text` that a remark is about, and then all of its passage.
fn places(remark: &Remark, text: &str, bytes: &[usize]) -> Vec<Range<usize>> {
    let passage = &*remark.passage;
    let given = remark.start.and_then(|at| bytes.get(at).copied());
    let given = given.filter(|&at| text[at..].starts_with(passage));
    let Some(start) = given
        .or_else(|| text.find(passage))
        .filter(|_| !passage.is_empty())
    else {
        return Vec::new();
    };
    let all = remark.words.into_iter().chain([(0, passage.len())]);
    all.map(|(from, to)| start + from..start + to).collect()
}

/// Comments, changes and bookmarks are numbered together.
fn next_id(trees: &[Tree<'_>]) -> usize {
    let is_annotation =
        |own: &roxmltree::Node| own.get("author").is_some() || own.name().ends_with("Start");
    let all = trees
        .iter()
        .flat_map(Tree::descendants)
        .filter(is_annotation);
    // Word takes no id past 31 bits, and some programs draw theirs at random.
    let ids = all
        .filter_map(|own| own.number("id"))
        .filter(|id| *id < 1 << 30);
    ids.max().map_or(0, |last| last + 1)
}
