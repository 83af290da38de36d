//! Word: the text as it would stand with every tracked change accepted.

mod fields;
mod marking;
mod numbering;
mod parts;
mod records;
mod styles;
mod table;
mod white;

use std::collections::{HashMap, HashSet};

use roxmltree::Node;
use tribunal_documents::{Flow, ReadError};
use tribunal_text::document::{Builder, Cites, Kind, Label, Omission, Position, Prose, Unread};

use self::fields::{Fields, counts_pages};
pub(crate) use self::marking::mark;
use self::numbering::{Number, Numbering};
use self::parts::{KIND, NOTES, address};
use self::records::Sources;
use self::styles::Styles;
use crate::apart::{self, PAGE_FIELD};
use crate::package::{Links, Package, linked};
use crate::xml::{self, Element};
use crate::{drawing, formula};

pub(crate) fn write(
    flow: &mut Flow<'_>,
    package: &Package<'_>,
    main: &str,
) -> Result<(), ReadError> {
    let links = package.links(main)?;
    let part = |kind| linked(&links, kind).filter(|part| package.has(part));
    let text = |kind| part(kind).map_or(Ok("<none/>".to_owned()), |part| package.text(part));
    let links_of = |kind| part(kind).map_or(Ok(Links::new()), |part| package.links(part));
    let texts = [
        package.text(main)?,
        text("styles")?,
        text(NOTES[0])?,
        text(NOTES[1])?,
        text("numbering")?,
    ];
    let trees = texts
        .iter()
        .map(|text| xml::parse(text, KIND))
        .collect::<Result<Vec<_>, _>>()?;
    let note_links = [links_of(NOTES[0])?, links_of(NOTES[1])?];
    let notes = |which: usize| Notes {
        unread: trees[2 + which]
            .root_element()
            .parts()
            .filter_map(|note| Some((note.get("id")?, note)))
            .collect(),
        links: &note_links[which],
        cited: 0,
    };
    let styles = Styles::new(Some(trees[1].root_element()));
    write_margins(flow.builder(), package, &links, &styles)?;
    let mut writer = Writer::new(flow, package, &links, &styles);
    writer.notes = [Some(notes(0)), Some(notes(1))];
    writer.sources = Sources::new(package, &links);
    writer.numbering = Numbering::new(trees[4].root_element());
    writer.write_all(trees[0].root_element().part("body"))
}

/// A draft's page headers and footers are read. A source's are only noted.
fn write_margins(
    builder: &mut Builder<'_>,
    package: &Package<'_>,
    links: &Links,
    styles: &Styles<'_>,
) -> Result<(), ReadError> {
    let of_kind = |kind: &'static str| links.values().filter(move |link| link.kind == kind);
    let mut seen = HashSet::new();
    let parts = of_kind("header")
        .chain(of_kind("footer"))
        .map(|link| &link.target);
    let mut lines = Vec::new();
    for part in parts.filter(|part| package.has(part) && seen.insert(*part)) {
        if !builder.is_draft() {
            if package.text(part).is_ok_and(|text| text.contains(":t>")) {
                builder.leave_out(Omission::Margins);
            }
            continue;
        }
        let (text, links) = (package.text(part)?, package.links(part)?);
        let (tree, mut written) = (xml::parse(&text, KIND)?, Ok(()));
        lines.extend(apart::gather(builder, |flow| {
            let mut writer = Writer::new(flow, package, &links, styles);
            writer.is_in_margin = true;
            written = writer.write_all(Some(tree.root_element()));
        }));
        written?;
    }
    apart::write_margins(builder, &lines);
    Ok(())
}

struct Writer<'a, 'b, 'c> {
    flow: &'c mut Flow<'b>,
    package: &'a Package<'a>,
    /// Of the part that is being read.
    links: &'a Links,
    /// That part, as [`address`] counts them.
    part: usize,
    styles: &'a Styles<'a>,
    numbering: Numbering<'a>,
    notes: [Option<Notes<'a>>; 2],
    /// Notes and text boxes wait for the end of the block that they hang on.
    asides: Vec<Aside<'a>>,
    fields: Fields,
    sources: Sources,
    /// The open paragraph's properties.
    paragraph: Option<Node<'a, 'a>>,
    /// Whether the last paragraph's end was deleted, so that the next one goes on from it.
    is_joined: bool,
    is_in_note: bool,
    is_in_margin: bool,
}

struct Notes<'a> {
    unread: HashMap<&'a str, Node<'a, 'a>>,
    links: &'a Links,
    cited: u32,
}

struct Aside<'a> {
    node: Node<'a, 'a>,
    links: &'a Links,
    part: usize,
    note: Option<Position>,
}

impl<'a, 'b, 'c> Writer<'a, 'b, 'c> {
    fn new(
        flow: &'c mut Flow<'b>,
        package: &'a Package<'a>,
        links: &'a Links,
        styles: &'a Styles<'a>,
    ) -> Self {
        Self {
            flow,
            package,
            links,
            part: 0,
            styles,
            numbering: Numbering::default(),
            notes: [None, None],
            asides: Vec::new(),
            fields: Fields::default(),
            sources: Sources::default(),
            paragraph: None,
            is_joined: false,
            is_in_note: false,
            is_in_margin: false,
        }
    }

    fn write_all(&mut self, body: Option<Node<'a, 'a>>) -> Result<(), ReadError> {
        for block in body.into_iter().flat_map(Element::parts) {
            self.walk(block);
            self.write_asides();
        }
        // Nothing goes on from the last paragraph, even if its end was deleted.
        self.flow.begin(Kind::Paragraph);
        self.is_joined = false;
        self.write_asides();
        // A field that never ends has swallowed all that followed it.
        match self.fields.hide_text() {
            true => Err(ReadError::damaged(KIND)),
            false => Ok(()),
        }
    }

    fn walk(&mut self, node: Node<'a, 'a>) {
        match node.name() {
            "p" => self.paragraph(node),
            "r" => self.run(node),
            "tbl" => self.table(node),
            "oMath" | "oMathPara" => {
                self.flow.set_apart();
                formula::write(self.flow, node);
            }
            "del" | "moveFrom" => self.flow.builder().leave_out(Omission::Deletions),
            "altChunk" => self.flow.builder().skip(Unread::Embedded),
            "subDoc" => {
                let link = node.link("id").and_then(|id| self.links.get(id));
                let name = link.map_or("", |link| &link.target);
                self.flow.builder().skip_included(name);
            }
            // A prompt to fill something in is no evidence, but a draft prints it.
            "sdt"
                if node.at(&["sdtPr", "showingPlcHdr"]).is_some()
                    && !self.flow.builder().is_draft() => {}
            "fldSimple" if self.is_in_margin && node.get("instr").is_some_and(counts_pages) => {
                self.flow.prose().push(PAGE_FIELD)
            }
            // The other choices say the same for older programs.
            "AlternateContent" => node.parts().take(1).for_each(|choice| self.walk(choice)),
            name if name.ends_with("Pr") => {}
            _ => {
                let start = self.flow.here();
                node.parts().for_each(|part| self.walk(part));
                let tag = node.at(&["sdtPr", "tag"]).and_then(|own| own.get("val"));
                let works = match node.get("instr") {
                    Some(instruction) => self.sources.in_field(instruction, ""),
                    None => tag.map(records::in_control).unwrap_or_default(),
                };
                fields::cite(self.flow.prose(), works, start);
                let link = node
                    .link("id")
                    .filter(|_| node.name() == "hyperlink")
                    .and_then(|id| self.links.get(id));
                if let Some(link) = link {
                    self.flow.prose().cite(Cites::Link(link.target.clone()));
                }
            }
        }
    }

    fn paragraph(&mut self, node: Node<'a, 'a>) {
        self.paragraph = node.part("pPr");
        let kind = if self.is_in_note {
            Kind::Note
        } else {
            self.styles.kind(self.paragraph)
        };
        if !self.is_joined || self.flow.prose().is_empty() {
            self.flow.begin(kind);
        }
        node.parts().for_each(|part| self.walk(part));
        self.is_joined = node.at(&["pPr", "rPr", "del"]).is_some();
        if let Some(number) = self.count(node) {
            self.write_number(number, kind);
        }
        if !self.is_joined {
            self.flow.begin(Kind::Paragraph);
        }
    }

    /// The number of a paragraph whose words have been written, if it shows one.
    fn count(&mut self, node: Node<'a, 'a>) -> Option<Number> {
        // The number belongs to the mark that ends the paragraph, and is formatted as that is.
        let own = node.part("pPr")?;
        let is_gone = self.is_joined
            || own.at(&["rPr", "moveFrom"]).is_some()
            || self.styles.of_run(own, Some(own), "vanish").is_some();
        let listed = self.styles.listed(Some(own)).filter(|_| !is_gone)?;
        let number = self.numbering.next(listed, self.styles)?;
        let has_words = || node.descendants().any(|part| part.name() == "t");
        (!self.flow.prose().is_empty() || !has_words()).then_some(number)
    }

    fn write_number(&mut self, number: Number, kind: Kind) {
        // In a draft's list, a bare count would be checked as a figure of its item.
        let is_count = self.flow.builder().is_draft() && kind == Kind::Item && !number.is_worded;
        let prose = self.flow.prose();
        if !is_count {
            let words = std::mem::replace(prose, Prose::from(&*number.shown));
            prose.space();
            prose.append(words);
        } else if !prose.is_empty() {
            let name = number.shown.trim_matches(|c: char| !c.is_alphanumeric());
            prose.label(Label::named(name));
        }
    }

    fn run(&mut self, run: Node<'a, 'a>) {
        let property = |name| self.styles.of_run(run, self.paragraph, name);
        let is_struck = property("strike").or(property("dstrike")).is_some();
        // A draft's white text is checked, since it may stand on a ground that is not known here.
        let is_white =
            !self.flow.builder().is_draft() && white::is_unseen(run, self.paragraph, self.styles);
        let (is_hidden, shift) = (
            is_white || property("vanish").is_some(),
            property("vertAlign"),
        );
        let from = self.flow.here();
        for part in run.parts() {
            match part.name() {
                "fldChar" => {
                    // A hidden or struck field shows nothing, and still has to be opened and closed.
                    let mut unseen = Prose::default();
                    let prose = if is_hidden || is_struck {
                        &mut unseen
                    } else {
                        self.flow.prose()
                    };
                    self.fields
                        .mark(part, prose, &self.sources, self.is_in_margin);
                }
                "instrText" => self.fields.instruct(part.text().unwrap_or_default()),
                "rPr" => {}
                _ if self.fields.hide_text() => {}
                _ if is_struck => self.flow.builder().leave_out(Omission::Deletions),
                "t" if is_hidden => self.flow.builder().leave_out(Omission::HiddenText),
                _ if is_hidden => {}
                _ => self.content(part),
            }
        }
        match shift {
            Some("superscript") => self.flow.raise(from, false),
            Some("subscript") => self.flow.lower(from, false),
            _ => {}
        }
    }

    fn content(&mut self, part: Node<'a, 'a>) {
        let is_tracing = self.flow.builder().is_tracing();
        let prose = self.flow.prose();
        match part.name() {
            "t" => {
                // A comment in the XML parts a text in two.
                let texts = part
                    .children()
                    .filter(Node::is_text)
                    .flat_map(|own| own.text());
                let text = String::from_iter(texts.flat_map(str::chars).map(symbol));
                match is_tracing {
                    true => prose.push_at(&text, address(self.part, part)),
                    false => prose.push(&text),
                }
            }
            "tab" | "ptab" => prose.space(),
            "br" | "cr" => prose.break_line(),
            "noBreakHyphen" => prose.push("-"),
            "sym" => {
                let code = part
                    .get("char")
                    .and_then(|code| u32::from_str_radix(code, 16).ok());
                let own = code.and_then(|code| {
                    char::from_u32(if code < 0x100 { code + 0xf000 } else { code })
                });
                prose.push(&own.map_or(char::REPLACEMENT_CHARACTER, symbol).to_string());
            }
            "ruby" => part
                .part("rubyBase")
                .into_iter()
                .for_each(|base| self.walk(base)),
            "footnoteReference" => self.cite(part, 0, Position::Footnote, Cites::Footnote),
            "endnoteReference" => self.cite(part, 1, Position::Endnote, Cites::Endnote),
            "commentReference" => self.flow.builder().leave_out(Omission::Comments),
            "object" => self.flow.builder().leave_out(Omission::Charts),
            "drawing" | "pict" | "AlternateContent" => self.drawing(part),
            _ => {}
        }
    }

    fn drawing(&mut self, node: Node<'a, 'a>) {
        let is_shape = |node: Node<'a, 'a>| {
            node.parts()
                .any(|part| matches!(part.name(), "wsp" | "wgp" | "wpc"))
        };
        match node.name() {
            "Fallback" => {}
            "imagedata" | "pic" => self.flow.builder().leave_out(Omission::Pictures),
            "OLEObject" | "control" => self.flow.builder().leave_out(Omission::Charts),
            "txbxContent" | "textpath" => self.asides.push(Aside {
                node,
                links: self.links,
                part: self.part,
                note: None,
            }),
            "graphicData" if !is_shape(node) => self.asides.push(Aside {
                node,
                links: self.links,
                part: self.part,
                note: None,
            }),
            _ => node.parts().for_each(|part| self.drawing(part)),
        }
    }

    fn cite(
        &mut self,
        mark: Node<'a, 'a>,
        which: usize,
        at: fn(u32) -> Position,
        cites: fn(String) -> Cites,
    ) {
        if let Some(notes) = &mut self.notes[which]
            && let Some(node) = mark.get("id").and_then(|id| notes.unread.remove(id))
        {
            notes.cited += 1;
            self.asides.push(Aside {
                node,
                links: notes.links,
                part: which + 1,
                note: Some(at(notes.cited)),
            });
            self.flow.prose().cite(cites(notes.cited.to_string()));
        }
    }

    fn table(&mut self, node: Node<'a, 'a>) {
        self.flow.open_table(self.is_in_margin);
        for row in table::rows(node) {
            for cell in row.cells {
                self.flow.open_cell(cell.across, cell.down, row.is_header);
                cell.node.into_iter().for_each(|node| self.walk(node));
            }
            self.flow.close_row();
        }
        self.flow.close_table();
    }

    fn write_asides(&mut self) {
        let main = self.links;
        while !self.asides.is_empty() && !self.is_joined {
            for Aside {
                node,
                links,
                part,
                note,
            } in std::mem::take(&mut self.asides)
            {
                self.flow.builder().place(note);
                (self.links, self.part, self.is_in_note) = (links, part, note.is_some());
                match node.name() {
                    "graphicData" => drawing::write_graphic(self.flow, node, self.package, links),
                    // WordArt, and a watermark.
                    "textpath" => self
                        .flow
                        .prose()
                        .push(node.get("string").unwrap_or_default()),
                    _ => self.walk(node),
                }
                self.flow.begin(Kind::Paragraph);
            }
        }
        self.flow.builder().place(None);
        (self.links, self.part, self.is_in_note) = (main, 0, false);
    }
}

/// The Symbol font's signs that change what a figure means. Other private codes stay visibly unknown.
fn symbol(character: char) -> char {
    const SIGNS: [(char, char); 16] = [
        ('\u{f020}', ' '),
        ('\u{f025}', '%'),
        ('\u{f02b}', '+'),
        ('\u{f02d}', '−'),
        ('\u{f03c}', '<'),
        ('\u{f03e}', '>'),
        ('\u{f061}', 'α'),
        ('\u{f062}', 'β'),
        ('\u{f06d}', 'μ'),
        ('\u{f0a3}', '≤'),
        ('\u{f0b0}', '°'),
        ('\u{f0b1}', '±'),
        ('\u{f0b3}', '≥'),
        ('\u{f0b4}', '×'),
        ('\u{f0b7}', '•'),
        ('\u{f0bb}', '≈'),
    ];
    if !('\u{f000}'..='\u{f0ff}').contains(&character) {
        return character;
    }
    SIGNS
        .iter()
        .find(|sign| sign.0 == character)
        .map_or(char::REPLACEMENT_CHARACTER, |sign| sign.1)
}
