//! The text elements of a Word file, and which of them may be changed or commented on.

use std::collections::HashMap;
use std::ops::Range;

use roxmltree::{Document as Tree, Node};
use tribunal_text::document::Prose;

use crate::word::parts::{NOTES, address};
use crate::xml::Element;

/// In the order of their addresses.
pub(super) struct Texts<'a> {
    all: Vec<Text<'a>>,
    /// The body's runs that call each note, by its part and its id.
    calls: HashMap<(usize, &'a str), Node<'a, 'a>>,
    body: Option<Node<'a, 'a>>,
}

#[derive(Clone, Copy)]
pub(super) struct Text<'a> {
    pub node: Node<'a, 'a>,
    pub part: usize,
    /// Word writes a field's result anew, and a correction in it would be lost.
    is_in_field: bool,
    /// The runs that begin and end its field, if they stand in its own paragraph.
    field: Option<[Node<'a, 'a>; 2]>,
}

/// Some bytes of the text element at a position among [`Texts`].
pub(super) type Piece = (usize, Range<usize>);

/// Where a comment begins and ends.
#[derive(Clone, Copy)]
pub(super) struct Anchor<'a> {
    pub from: Point<'a>,
    pub to: Point<'a>,
    /// Whether it is only beside its words, as a note's mark is.
    pub is_moved: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Point<'a> {
    /// A text element's position, and a byte of its text.
    Within(usize, usize),
    /// The start or the end of a run of the body, or of what holds one.
    Run(Node<'a, 'a>),
}

impl<'a> Text<'a> {
    pub fn words(self) -> &'a str {
        self.node.text().unwrap_or_default()
    }

    fn address(self) -> usize {
        address(self.part, self.node)
    }

    fn within(self, name: &str) -> Option<Node<'a, 'a>> {
        self.node.ancestors().find(|own| own.name() == name)
    }

    /// Each half would repeat the id of a tracked change of format.
    fn can_be_cut(self) -> bool {
        let run = self.node.parent().filter(|own| own.name() == "r");
        let is_one_text = self.node.children().all(|own| own.is_text());
        is_one_text && run.is_some_and(|own| own.at(&["rPr", "rPrChange"]).is_none())
    }

    fn can_be_changed(self) -> bool {
        let is_anothers = |own: Node| match own.name() {
            "ins" | "moveTo" | "ruby" | "fldSimple" => true,
            // Its text is a copy of what the file keeps elsewhere.
            "sdt" => own.at(&["sdtPr", "dataBinding"]).is_some(),
            _ => false,
        };
        self.can_be_cut() && !self.is_in_field && !self.node.ancestors().any(is_anothers)
    }
}

impl<'a> Texts<'a> {
    /// `trees` are the body's, the footnotes' and the endnotes'.
    pub fn new(trees: &'a [Tree<'a>]) -> Self {
        let (mut all, mut calls) = (Vec::<Text>::new(), HashMap::new());
        for (part, tree) in trees.iter().enumerate() {
            let (mut fields, mut begun) = (Vec::<String>::new(), None);
            for node in tree.descendants() {
                match (node.name(), node.get("fldCharType")) {
                    ("t", _) => {
                        let is_link = |own: &String| own.trim_start().starts_with("HYPERLINK");
                        all.push(Text {
                            node,
                            part,
                            is_in_field: !fields.iter().all(is_link),
                            field: None,
                        });
                    }
                    ("fldChar", Some("begin")) => {
                        if fields.is_empty() {
                            begun = node.parent().map(|run| (run, all.len()));
                        }
                        fields.push(String::new());
                    }
                    ("fldChar", Some("end")) => {
                        fields.pop();
                        if let Some(((first, from), last)) =
                            begun.take_if(|_| fields.is_empty()).zip(node.parent())
                            && first.parent() == last.parent()
                        {
                            (all[from..].iter_mut())
                                .for_each(|own| own.field = Some([first, last]));
                        }
                    }
                    ("instrText", _) => {
                        (fields.last_mut().into_iter()).for_each(|own| own.extend(node.text()));
                    }
                    (name, _) if part == 0 => {
                        let kind = name.strip_suffix("Reference");
                        let note = NOTES.iter().position(|own| own.strip_suffix('s') == kind);
                        let key = note.map(|at| at + 1).zip(node.get("id"));
                        calls.extend(key.zip(outermost_run(node)));
                    }
                    _ => {}
                }
            }
        }
        let body = trees[0].root_element().part("body");
        Self { all, calls, body }
    }

    pub fn get(&self, position: usize) -> Text<'a> {
        self.all[position]
    }

    /// The pieces at these addresses, if they say `old` and may be changed. A text box that the file
    /// holds again for older programs gives them twice.
    pub fn changeable(&self, at: Range<usize>, old: &str) -> Option<Vec<Vec<Piece>>> {
        let ((first, from), (last, to)) = (self.point(at.start)?, self.point(at.end)?);
        let paragraph = self.all[first].within("p");
        let piece = |position: usize| {
            let start = if position == first { from } else { 0 };
            let end = if position == last {
                to
            } else {
                self.all[position].words().len()
            };
            (position, start..end)
        };
        // A text box hangs between the runs of its paragraph.
        let is_here = |position: &usize| self.all[*position].within("p") == paragraph;
        let pieces = Vec::from_iter((first..=last).filter(is_here).map(piece));
        let said = |(position, at): &Piece| {
            let own = self.all[*position];
            own.words().get(at.clone()).filter(|_| own.can_be_changed())
        };
        let said: String = pieces.iter().map(said).collect::<Option<_>>()?;
        let is_same = Prose::from(&*said).as_str() == Prose::from(old).as_str();
        let mut all = vec![(is_same && first <= last && is_here(&last)).then_some(pieces)?];
        let choices = self.all[first].node.ancestors();
        for choice in choices.filter(|own| own.name() == "Choice") {
            let own = self.inside(choice, self.all[first].part);
            for other in choice.next_siblings().skip(1).filter(Node::is_element) {
                let twin = self.inside(other, self.all[first].part);
                let words = |at: &Range<usize>| self.all[at.clone()].iter().map(|own| own.words());
                if !twin.is_empty() {
                    words(&own).eq(words(&twin)).then_some(())?;
                    let moved = |(at, bytes): &Piece| (at - own.start + twin.start, bytes.clone());
                    all.push(all[0].iter().map(moved).collect());
                }
            }
        }
        Some(all)
    }

    /// Not every program shows a comment in a note or a text box, so that goes where they hang.
    pub fn anchor(&self, at: Range<usize>) -> Option<Anchor<'a>> {
        let ((first, from), (last, to)) = (self.point(at.start)?, self.point(at.end)?);
        let hook = |text: Text<'a>| match text.part {
            0 => outermost_run(text.node),
            part => {
                let note = text.within(NOTES[part - 1].strip_suffix('s')?)?;
                self.calls.get(&(part, note.get("id")?)).copied()
            }
        };
        let (start, end) = (hook(self.all[first])?, hook(self.all[last])?);
        let is_in_body = |position: usize, run| self.all[position].node.parent() == Some(run);
        // Inside a field or somebody's change, a comment would go when that is updated or rejected.
        let point = |position: usize, byte: usize, run: Node<'a, 'a>, side: usize| {
            let (own, is_here) = (self.all[position], is_in_body(position, run));
            let field = own.field.filter(|_| is_here).map(|ends| ends[side]);
            let is_shell = |own: &Node| matches!(own.name(), "ins" | "moveTo" | "fldSimple");
            let shell = field.unwrap_or(run).ancestors().filter(is_shell).last();
            match shell.or(field) {
                None if is_here && own.can_be_cut() => {
                    Point::Within(position, own.words().floor_char_boundary(byte))
                }
                around => Point::Run(around.unwrap_or(run)),
            }
        };
        (at.start < at.end && start.range().start <= end.range().start).then(|| Anchor {
            from: point(first, from, start, 0),
            to: point(last, to, end, 1),
            is_moved: !is_in_body(first, start),
        })
    }

    /// For a comment that has no words of its own.
    pub fn opening(&self) -> Option<Anchor<'a>> {
        let runs = || self.body.into_iter().flat_map(|own| own.descendants());
        let is_shown = |run: &Node| {
            let is_gone = |own: Node| matches!(own.name(), "del" | "moveFrom" | "oMath");
            run.name() == "r" && !run.ancestors().any(is_gone)
        };
        let has_words = |run: &Node| run.part("t").is_some();
        let run = runs()
            .filter(is_shown)
            .find(has_words)
            .or_else(|| runs().find(is_shown));
        let point = Point::Run(outermost_run(run?)?);
        Some(Anchor {
            from: point,
            to: point,
            is_moved: true,
        })
    }

    fn point(&self, address: usize) -> Option<(usize, usize)> {
        let later = self.all.partition_point(|own| own.address() <= address);
        let position = later.checked_sub(1)?;
        Some((position, address - self.all[position].address()))
    }

    fn inside(&self, node: Node<'a, 'a>, part: usize) -> Range<usize> {
        let start = address(part, node);
        let before = |at: usize| self.all.partition_point(|own| own.address() < at);
        before(start)..before(start + node.range().len())
    }
}

fn outermost_run<'a>(node: Node<'a, 'a>) -> Option<Node<'a, 'a>> {
    node.ancestors().filter(|own| own.name() == "r").last()
}
