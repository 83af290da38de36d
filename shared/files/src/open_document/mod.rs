//! OpenDocument text, spreadsheets and presentations.

mod pages;
mod spreadsheet;
mod styles;

use roxmltree::Node;
use tribunal_documents::{Flow, ReadError, write_html};
use tribunal_text::document::{Cites, Kind, Omission, Position};

use self::styles::Styles;
use crate::apart::{PAGE_FIELD, gather};
use crate::package::Package;
use crate::xml::{self, Element};

const KIND: &str = "OpenDocument file";

pub(crate) fn write(flow: &mut Flow<'_>, package: &Package<'_>) -> Result<(), ReadError> {
    if package
        .text("META-INF/manifest.xml")
        .is_ok_and(|listed| listed.contains("encryption-data"))
    {
        return Err(ReadError::Encrypted);
    }
    let (content, common) = (package.text("content.xml")?, package.text("styles.xml"));
    let common = common.unwrap_or_else(|_| "<none/>".to_owned());
    let (content, common) = (xml::parse(&content, KIND)?, xml::parse(&common, KIND)?);
    let (content, common) = (content.root_element(), common.root_element());
    let body = content.part("body").and_then(|body| body.parts().next());
    let body = body.ok_or_else(|| ReadError::damaged(KIND))?;
    let styles = Styles::new(common, content);
    pages::write(flow.builder(), package, (common, body), &styles);
    let mut writer = Writer::new(flow, package, &styles);
    for block in body.parts() {
        match (body.name(), block.name()) {
            ("spreadsheet", "table") => writer.sheet(block),
            ("spreadsheet", _) => {}
            (_, "page") => writer.slide(block),
            _ => writer.whole(block, None),
        }
    }
    Ok(())
}

struct Writer<'a, 'b, 'c> {
    flow: &'c mut Flow<'b>,
    package: &'a Package<'a>,
    styles: &'a Styles<'a>,
    /// Of a paragraph that says nothing else.
    kind: Kind,
    /// Notes and text boxes wait for the end of the block that they hang on.
    asides: Vec<(Node<'a, 'a>, Option<Position>)>,
    /// Footnotes, endnotes and slides so far.
    counts: [u32; 3],
    is_in_margin: bool,
}

impl<'a, 'b, 'c> Writer<'a, 'b, 'c> {
    fn new(flow: &'c mut Flow<'b>, package: &'a Package<'a>, styles: &'a Styles<'a>) -> Self {
        Self {
            flow,
            package,
            styles,
            kind: Kind::Paragraph,
            asides: Vec::new(),
            counts: [0; 3],
            is_in_margin: false,
        }
    }

    fn sheet(&mut self, table: Node<'a, 'a>) {
        if self.styles.property(table, "display") == Some("false") {
            return self.flow.builder().leave_out(Omission::HiddenCells);
        }
        let boxes = gather(self.flow.builder(), |flow| {
            let mut writer = Writer::new(flow, self.package, self.styles);
            spreadsheet::shapes(table).for_each(|shape| writer.whole(shape, None));
        });
        spreadsheet::write(self.flow.builder(), table, self.styles, boxes);
    }

    fn slide(&mut self, page: Node<'a, 'a>) {
        self.counts[2] += 1;
        if self.styles.property(page, "visibility") == Some("hidden") {
            return self.flow.builder().leave_out(Omission::HiddenSlides);
        }
        for shape in page.parts() {
            let (kind, position) = match (shape.name(), shape.get("class")) {
                ("notes", _) => (Kind::Note, Position::SlideNotes(self.counts[2])),
                (_, Some("title")) => (Kind::Heading(1), Position::Slide(self.counts[2])),
                _ => (Kind::Paragraph, Position::Slide(self.counts[2])),
            };
            self.kind = kind;
            self.whole(shape, Some(position));
        }
    }

    /// A block, and then what hangs on it.
    fn whole(&mut self, block: Node<'a, 'a>, position: Option<Position>) {
        self.flow.builder().place(position);
        self.block(block);
        for (node, note) in std::mem::take(&mut self.asides) {
            let outer = self.kind;
            self.kind = if note.is_some() { Kind::Note } else { outer };
            self.whole(node, note.or(position));
            self.kind = outer;
        }
    }

    fn block(&mut self, node: Node<'a, 'a>) {
        match node.name() {
            "p" | "h" => {
                self.flow.begin(self.kind_of(node));
                self.styled(node);
                self.flow.begin(Kind::Paragraph);
            }
            "table" => self.table(node),
            "list-item" if self.kind == Kind::Paragraph => {
                self.kind = Kind::Item;
                node.parts().for_each(|part| self.block(part));
                self.kind = Kind::Paragraph;
            }
            "section" if node.get("display") == Some("none") => {
                self.flow.builder().leave_out(Omission::HiddenText)
            }
            "deletion" => self.flow.builder().leave_out(Omission::Deletions),
            "annotation" => self.flow.builder().leave_out(Omission::Comments),
            "section" if node.parts().all(|own| own.name() == "section-source") => {
                let names = node.parts().filter_map(|own| own.get("href"));
                names.for_each(|name| self.flow.builder().skip_included(name));
            }
            "frame" if self.formula(node).is_some() => self.flow.begin(Kind::Paragraph),
            "image" | "plugin" => {
                self.flow.builder().leave_out(Omission::Pictures);
                node.parts().for_each(|part| self.block(part));
            }
            "object" | "object-ole" | "applet" | "floating-frame" => {
                self.flow.builder().leave_out(Omission::Charts)
            }
            "forms" => self.forms(node),
            "change-info" => {}
            _ => node.parts().for_each(|part| self.block(part)),
        }
    }

    /// What each control shows: what was typed or chosen in it, or its label.
    fn forms(&mut self, forms: Node<'a, 'a>) {
        for control in forms.descendants() {
            let shown = match control.name() {
                "hidden" | "password" | "item" => None,
                "option" => control
                    .get("label")
                    .filter(|_| control.is_true("current-selected")),
                "checkbox" | "radio" => {
                    let is_ticked = control.get("current-state") == Some("checked")
                        || control.is_true("current-selected");
                    self.flow
                        .prose()
                        .push(if is_ticked { "[x] " } else { "[ ] " });
                    control.get("label")
                }
                _ => control.get("current-value").or(control.get("label")),
            };
            self.flow.prose().push(shown.unwrap_or_default());
            self.flow.begin(Kind::Paragraph);
        }
    }

    fn kind_of(&self, paragraph: Node<'a, 'a>) -> Kind {
        match paragraph.name() {
            "h" => Kind::Heading(paragraph.number("outline-level").unwrap_or(1).min(10) as u8),
            _ if self.styles.is(paragraph, "Title") => Kind::Heading(0),
            _ if self.styles.is(paragraph, "Caption") => Kind::Caption,
            _ => self.kind,
        }
    }

    /// The contents of a paragraph or a span.
    fn styled(&mut self, node: Node<'a, 'a>) {
        let property = |name| self.styles.property(node, name);
        if self.styles.is_struck(node) {
            return self.flow.builder().leave_out(Omission::Deletions);
        }
        if property("display") == Some("none") {
            return self.flow.builder().leave_out(Omission::HiddenText);
        }
        let (from, shift) = (self.flow.here(), property("text-position").unwrap_or("0"));
        node.children().for_each(|child| self.inline(child));
        if shift.starts_with("sub") || shift.starts_with('-') {
            self.flow.lower(from, false);
        } else if !shift.starts_with('0') {
            self.flow.raise(from, false);
        }
    }

    fn inline(&mut self, node: Node<'a, 'a>) {
        let prose = self.flow.prose();
        match node.name() {
            _ if node.is_text() => prose.push(node.text().unwrap_or_default()),
            "s" | "tab" => prose.space(),
            "line-break" => prose.break_line(),
            "span" => self.styled(node),
            "note" => self.note(node),
            "annotation" => self.flow.builder().leave_out(Omission::Comments),
            "hidden-text" if node.is_true("is-hidden") => {
                self.flow.builder().leave_out(Omission::HiddenText)
            }
            "page-number" | "page-count" if self.is_in_margin => prose.push(PAGE_FIELD),
            // These are filled in when a sheet is printed, and what was saved is only a sample.
            "sheet-name" | "date" | "time" if self.is_in_margin && !node.is_true("fixed") => {}
            "ruby-text" | "number" | "page-number" | "script" => {}
            "frame" if self.formula(node).is_some() => {}
            "frame" | "custom-shape" | "g" | "rect" => self.asides.push((node, None)),
            _ => {
                node.children().for_each(|child| self.inline(child));
                if let Some(address) = node.get("href").filter(|address| address.contains("://")) {
                    self.flow.prose().cite(Cites::Link(address.to_owned()));
                }
            }
        }
    }

    fn note(&mut self, note: Node<'a, 'a>) {
        let is_endnote = note.get("note-class") == Some("endnote");
        let count = &mut self.counts[usize::from(is_endnote)];
        *count += 1;
        let (position, cites) = match is_endnote {
            true => (Position::Endnote(*count), Cites::Endnote(count.to_string())),
            false => (
                Position::Footnote(*count),
                Cites::Footnote(count.to_string()),
            ),
        };
        self.flow.prose().cite(cites);
        self.asides
            .extend(note.part("note-body").map(|body| (body, Some(position))));
    }

    /// A formula is a document of its own within the package, in MathML.
    fn formula(&mut self, frame: Node<'a, 'a>) -> Option<()> {
        let folder = frame
            .part("object")?
            .get("href")?
            .trim_start_matches("./")
            .trim_end_matches('/');
        let text = self.package.text(&format!("{folder}/content.xml")).ok()?;
        let tree = xml::parse(&text, KIND).ok()?;
        (tree.root_element().name() == "math").then(|| write_html(self.flow, &text, 0..text.len()))
    }

    fn table(&mut self, table: Node<'a, 'a>) {
        self.flow.open_table(self.is_in_margin);
        self.rows(table, false);
        self.flow.close_table();
    }

    fn rows(&mut self, group: Node<'a, 'a>, is_header: bool) {
        for row in group.parts() {
            if row.name() != "table-row" {
                self.rows(row, is_header || row.name() == "table-header-rows");
                continue;
            }
            for cell in row.parts().filter(|cell| cell.name() == "table-cell") {
                let count = |name| cell.number(name).unwrap_or(1);
                for _ in 0..count("number-columns-repeated").min(64) {
                    self.flow.open_cell(
                        count("number-columns-spanned"),
                        count("number-rows-spanned"),
                        is_header,
                    );
                    self.block(cell);
                }
            }
            self.flow.close_row();
        }
    }
}
