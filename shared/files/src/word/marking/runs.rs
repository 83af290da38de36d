//! Cuts runs where a change or a comment begins or ends, and writes the marks between the halves.

use std::cell::Cell;
use std::collections::{BTreeMap, HashMap};

use roxmltree::Node;
use tribunal_core::result::AUTHOR;

use super::splice::{Splice, binding, escaped, raw, tag};
use super::texts::{Anchor, Piece, Point, Texts};
use crate::xml::Element;

/// Gives each change and comment its id, its author and its date.
pub(super) struct Signature {
    date: String,
    next: Cell<usize>,
}

/// `new` goes after the last of the pieces that are deleted.
pub(super) struct Change<'a> {
    pub pieces: Vec<Piece>,
    pub new: &'a str,
}

/// In the order in which they are written at one place.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Cut<'a> {
    DeletionEnds,
    Insertion(&'a str),
    CommentEnds(usize),
    CommentBegins(usize),
    DeletionBegins,
}

#[derive(Default)]
pub(super) struct Cuts<'a> {
    /// By the position of their text, each with its byte.
    within: BTreeMap<usize, Vec<(usize, Cut<'a>)>>,
    /// At the ends of a run of the body.
    around: Vec<(Node<'a, 'a>, Cut<'a>)>,
}

impl Signature {
    pub fn new(date: &str, next: usize) -> Self {
        let (date, next) = (escaped(date), Cell::new(next));
        Self { date, next }
    }

    /// A new id, and the attributes that go with it.
    pub fn next(&self) -> (usize, String) {
        let (id, date) = (self.next.replace(self.next.get() + 1), &self.date);
        (
            id,
            format!(r#"w:id="{id}" w:author="{AUTHOR}" w:date="{date}""#),
        )
    }
}

impl<'a> Cuts<'a> {
    pub fn change(&mut self, Change { pieces, new }: Change<'a>) {
        let deleted = || pieces.iter().filter(|own| !own.1.is_empty());
        for (text, at) in deleted() {
            let cuts = self.within.entry(*text).or_default();
            cuts.extend([(at.start, Cut::DeletionBegins), (at.end, Cut::DeletionEnds)]);
        }
        let last = deleted().next_back().or(pieces.last());
        if let Some((text, at)) = last.filter(|_| !new.is_empty()) {
            (self.within.entry(*text).or_default()).push((at.end, Cut::Insertion(new)));
        }
    }

    pub fn comment(&mut self, id: usize, Anchor { from, to, .. }: Anchor<'a>) {
        for (point, cut) in [(from, Cut::CommentBegins(id)), (to, Cut::CommentEnds(id))] {
            match point {
                Point::Within(text, at) => self.within.entry(text).or_default().push((at, cut)),
                Point::Run(run) => self.around.push((run, cut)),
            }
        }
    }

    /// `splices` are by part.
    pub fn write(self, texts: &Texts<'a>, signature: &Signature, splices: &mut [Splice<'_>]) {
        let mut by_run = BTreeMap::<_, (Node, HashMap<_, _>)>::new();
        for (position, mut cuts) in self.within {
            let text = texts.get(position);
            cuts.sort();
            if let Some(run) = text.node.parent() {
                let own = by_run.entry((text.part, run.range().start));
                (own.or_insert((run, HashMap::new())).1).insert(text.node.id(), cuts);
            }
        }
        // Where one run ends and the next begins, what ends is written first.
        let (begun, ended): (Vec<_>, Vec<_>) =
            (self.around.into_iter()).partition(|own| matches!(own.1, Cut::CommentBegins(_)));
        for (run, cut) in ended {
            splices[0].insert(run.range().end, Halves::of(run, signature).mark(&cut));
        }
        for (run, cut) in begun {
            splices[0].insert(run.range().start, Halves::of(run, signature).mark(&cut));
        }
        for ((part, _), (run, cuts)) in by_run {
            let halves = Halves::of(run, signature);
            // A child that is not cut is left in place, since a text box in it may have cuts of its own.
            for text in run.parts() {
                if let Some(cuts) = cuts.get(&text.id()) {
                    let (at, xml) = halves.cut(text, cuts);
                    splices[part].replace(at, xml);
                }
            }
        }
    }
}

struct Halves<'a> {
    run: Node<'a, 'a>,
    /// Its start tag and its properties, with which each half begins.
    opening: &'a str,
    closing: String,
    binding: String,
    signature: &'a Signature,
}

impl<'a> Halves<'a> {
    fn of(run: Node<'a, 'a>, signature: &'a Signature) -> Self {
        let content = run.parts().find(|own| own.name() != "rPr");
        let length = content.map_or(0, |own| own.range().start - run.range().start);
        Self {
            run,
            opening: &raw(run)[..length],
            closing: format!("</{}>", tag(run)),
            binding: binding(run),
            signature,
        }
    }

    /// What stands in place of a text element, and of its run's tags where those would hold nothing.
    fn cut(
        &self,
        text: Node<'_, '_>,
        cuts: &[(usize, Cut<'_>)],
    ) -> (std::ops::Range<usize>, String) {
        let (words, mut at) = (text.text().unwrap_or_default(), text.range());
        let mut xml = String::new();
        match text
            .prev_sibling_element()
            .is_none_or(|own| own.name() == "rPr")
        {
            true => at.start = self.run.range().start,
            false => xml += &self.closing,
        }
        let (mut copied, mut is_deleted) = (0, false);
        for (byte, cut) in cuts {
            xml += &self.words(&words[copied..*byte], is_deleted);
            copied = *byte;
            match cut {
                Cut::DeletionBegins => is_deleted = true,
                Cut::DeletionEnds => is_deleted = false,
                _ => xml += &self.mark(cut),
            }
        }
        xml += &self.words(&words[copied..], false);
        match text.next_sibling_element() {
            None => at.end = self.run.range().end,
            Some(_) => xml += self.opening,
        }
        (at, xml)
    }

    fn words(&self, words: &str, is_deleted: bool) -> String {
        let Self {
            opening,
            closing,
            binding,
            ..
        } = self;
        let name = if is_deleted { "w:delText" } else { "w:t" };
        let text = escaped(words);
        let run =
            format!(r#"{opening}<{name}{binding} xml:space="preserve">{text}</{name}>{closing}"#);
        match is_deleted {
            _ if words.is_empty() => String::new(),
            true => self.tracked("w:del", &run),
            false => run,
        }
    }

    fn tracked(&self, name: &str, run: &str) -> String {
        let (binding, signed) = (&self.binding, self.signature.next().1);
        format!("<{name}{binding} {signed}>{run}</{name}>")
    }

    fn mark(&self, cut: &Cut<'_>) -> String {
        let binding = &self.binding;
        match cut {
            Cut::Insertion(new) => self.tracked("w:ins", &self.words(new, false)),
            Cut::CommentBegins(id) => format!(r#"<w:commentRangeStart{binding} w:id="{id}"/>"#),
            Cut::CommentEnds(id) => format!(
                r#"<w:commentRangeEnd{binding} w:id="{id}"/><w:r{binding}><w:commentReference w:id="{id}"/></w:r>"#
            ),
            Cut::DeletionBegins | Cut::DeletionEnds => String::new(),
        }
    }
}
