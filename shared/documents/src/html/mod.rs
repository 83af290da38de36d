//! What a reader of a page sees. Tokens are read in one pass and no tree is built, so deep
//! nesting costs neither stack nor time.

mod controls;
mod elements;
mod math;
mod unseen;

use std::collections::HashMap;
use std::ops::Range;

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};
use tribunal_text::document::{Builder, Cites, Document, Kind, Label, Omission};

use self::controls::Choice;
pub(crate) use self::elements::{is_block, is_never_prose, is_picture, is_void};
use crate::flow::Flow;

/// A whole page or a fragment, without scripts, styles, navigation, buttons or hidden elements.
pub fn html_to_document(html: &str) -> Document {
    let mut flow = Flow::new(Builder::new(usize::MAX));
    write_html(&mut flow, html, 0..html.len());
    flow.finish().finish().unwrap_or_default()
}

pub fn html_to_text(html: &str) -> String {
    html_to_document(html).into_text()
}

/// Writes `source[part]`.
pub fn write_html(flow: &mut Flow<'_>, source: &str, part: Range<usize>) {
    let mut emitter = DefaultEmitter::<usize>::new_with_span();
    emitter.naively_switch_states(true);
    let (open, counts) = Default::default();
    let mut page = Page {
        flow,
        source,
        part: part.clone(),
        open,
        counts,
        skipped: None,
        sifted: None,
        choice: Choice::default(),
        is_whole: false,
    };
    for Ok(token) in Tokenizer::new_with_emitter(&source[part.clone()], emitter) {
        match token {
            Token::StartTag(tag) => page.start(&tag),
            Token::EndTag(tag) => page.end(&local_name(&tag.name)),
            Token::String(text) if page.skipped.is_none() => {
                let at = part.start + text.span.start..part.start + text.span.end;
                let text = String::from_utf8_lossy(&text);
                match page.is_inside("pre") {
                    true => page.flow.prose().push_lines(&text, source, at),
                    false => page.flow.prose().push_from(&text, source, at),
                }
            }
            // Only in a drawing is this text. The tokenizer takes it for a comment.
            Token::Comment(text) if page.skipped.is_none() && page.is_inside("text") => {
                let at = part.start + text.span.start..part.start + text.span.end;
                if let Some(text) = String::from_utf8_lossy(&text).strip_prefix("[CDATA[") {
                    page.flow
                        .prose()
                        .push_from(text.trim_end_matches(']'), source, at);
                }
            }
            Token::Doctype(_) => page.is_whole = true,
            _ => {}
        }
        if page.flow.builder().is_full() {
            return;
        }
    }
    while page.close_last().is_some() {}
}

struct Page<'a, 'b> {
    flow: &'a mut Flow<'b>,
    source: &'a str,
    part: Range<usize>,
    open: Vec<Element>,
    /// How many of each name are open, so that a stray end tag needs no search.
    counts: HashMap<String, usize>,
    /// The position in `open` of the outermost element that is left out.
    skipped: Option<usize>,
    /// The same, for one of which only the prose is read.
    sifted: Option<usize>,
    choice: Choice,
    is_whole: bool,
}

struct Element {
    name: String,
    /// Of the blocks in it.
    kind: Kind,
    /// Where its text begins in the open block.
    from: usize,
    children: usize,
    /// `sup` or `sub`, which a style can make of any element.
    script: Option<&'static str>,
    link: Option<String>,
    /// Whether it began before anything was left out.
    is_shown: bool,
}

impl Page<'_, '_> {
    fn start(&mut self, tag: &StartTag<usize>) {
        let name = local_name(&tag.name);
        self.close_implied(&name);
        match name.as_str() {
            "html" | "head" => self.is_whole = true,
            // A menu that was never closed must not swallow the page.
            "main" if self.skipped.is_some_and(|at| self.open[at].name == "nav") => {
                self.skipped = None
            }
            _ => {}
        }
        let is_left_out = self.skipped.is_none() && self.is_left_out(&name, tag);
        let is_shown = self.skipped.is_none() && !is_left_out;
        let kind = self.kind_of(&name);
        if is_shown {
            self.enter(&name, tag, kind);
        } else if is_left_out && matches!(&*name, "td" | "th") {
            self.flow.builder().leave_out(Omission::HiddenCells);
        }
        // The tokenizer reads on to the end tag of these, whatever the start tag says.
        let is_raw = matches!(name.as_str(), "script" | "style" | "iframe");
        if is_void(&name) || tag.self_closing && !is_raw && name != "table" {
            return;
        }
        if is_left_out {
            self.skipped = Some(self.open.len());
        } else if is_shown && self.sifted.is_none() && self.is_sifted(&name, tag) {
            self.sifted = Some(self.open.len());
            self.flow.sift(true);
        }
        let style = style(tag);
        let script = [
            ("sup", "vertical-align:super"),
            ("sub", "vertical-align:sub"),
        ];
        let script = script
            .into_iter()
            .find(|(own, rule)| name == *own || style.contains(rule));
        let link = attribute(tag, "href").filter(|href| name == "a" && href.contains("://"));
        *self.counts.entry(name.clone()).or_default() += 1;
        let (from, script) = (self.flow.here(), script.map(|(own, _)| own));
        self.open.push(Element {
            name,
            kind,
            from,
            children: 0,
            script,
            link,
            is_shown,
        });
    }

    /// Some end tags are optional.
    fn close_implied(&mut self, name: &str) {
        while let Some(last) = self.open.last()
            && matches!(
                (last.name.as_str(), name, is_block(name)),
                ("p", _, true)
                    | ("p" | "td" | "th", "td" | "th" | "tr" | "tbody" | "tfoot", _)
                    | ("li", "li", _)
                    | ("option", "option" | "optgroup", _)
                    | ("rt" | "rp", "rt" | "rp" | "rb", _)
                    | ("dt" | "dd", "dt" | "dd", _)
                    | ("tr" | "caption", "tr" | "tbody" | "tfoot", _)
                    | ("thead", "tbody", _)
            )
        {
            self.close_last();
        }
    }

    fn enter(&mut self, name: &str, tag: &StartTag<usize>, kind: Kind) {
        let count = |key| {
            attribute(tag, key)
                .and_then(|value| value.trim().parse().ok())
                .unwrap_or(1)
        };
        let is = |key, wanted: &str| {
            attribute(tag, key).is_some_and(|value| value.eq_ignore_ascii_case(wanted))
        };
        match name {
            "br" => self.flow.break_line(),
            "img" if self.flow.builder().is_draft() => self.write_attribute(tag, "title"),
            "table" => self.flow.open_table(is("role", "presentation")),
            "tr" => self.flow.close_row(),
            "td" | "th" => {
                let is_header = name == "th" || self.is_inside("thead");
                self.flow
                    .open_cell(count("colspan"), count("rowspan"), is_header);
            }
            "input" => self.input(tag),
            "select" => self.open_list(tag),
            "button" | "option" | "textarea" => self.flow.prose().space(),
            "tspan"
                if ["x", "y", "dy"]
                    .iter()
                    .any(|key| attribute(tag, key).is_some()) =>
            {
                self.flow.prose().space()
            }
            "text" if self.is_inside("svg") => self.flow.begin(Kind::Paragraph),
            _ if is_block(name) => {
                self.flow.begin(kind);
                // As pandoc and LibreOffice name a note.
                let id = attribute(tag, "id").unwrap_or_default();
                let number = id.strip_prefix("fn").or(id.strip_prefix("sdfootnote"));
                if let Some(number) = number.filter(|number| number.parse::<u16>().is_ok()) {
                    self.flow.begin(Kind::Note);
                    self.flow.prose().label(Label::named(number));
                }
            }
            _ if self.is_inside("math") || name == "math" => {
                let parent = self.open.last_mut().map(|parent| {
                    parent.children += 1;
                    (parent.name.as_str(), parent.children - 1)
                });
                let (parent, nth) = parent.unwrap_or_default();
                math::open(self.flow, name, parent, nth);
            }
            _ => {}
        }
    }

    fn end(&mut self, name: &str) {
        if self.is_inside(name) {
            while self.close_last().is_some_and(|closed| closed != name) {}
        } else if name == "p" && self.skipped.is_none() {
            self.flow.begin(self.kind_of(name));
        }
    }

    fn close_last(&mut self) -> Option<String> {
        let Element {
            name,
            from,
            script,
            link,
            is_shown,
            ..
        } = self.open.pop()?;
        *self.counts.get_mut(&name)? -= 1;
        if self.skipped == Some(self.open.len()) {
            self.skipped = None;
        }
        if self.sifted.take_if(|at| *at == self.open.len()).is_some() {
            self.flow.sift(false);
        }
        match (name.as_str(), script) {
            _ if !is_shown => {}
            ("text", _) if self.is_inside("svg") => self.flow.begin(self.kind_of("")),
            ("button" | "option" | "textarea", _) => self.flow.prose().space(),
            ("table", _) => self.flow.close_table(),
            ("tr", _) => self.flow.close_row(),
            (name, _) if is_block(name) => self.flow.begin(self.kind_of("")),
            ("td" | "th", _) => {}
            (_, Some("sup")) => self.flow.raise(from, false),
            (_, Some(_)) => self.flow.lower(from, false),
            (name, _) if self.is_inside("math") => {
                let parent = self.open.last()?;
                math::close(
                    self.flow,
                    name,
                    (&parent.name, parent.children.saturating_sub(1)),
                    from,
                );
            }
            _ => link
                .into_iter()
                .for_each(|link| self.flow.prose().cite(Cites::Link(link))),
        }
        Some(name)
    }

    fn kind_of(&self, name: &str) -> Kind {
        match name.as_bytes() {
            [b'h', level @ b'1'..=b'6'] => Kind::Heading(level - b'0'),
            b"li" => Kind::Item,
            b"caption" => Kind::Caption,
            b"table" => Kind::Paragraph,
            _ => self
                .open
                .last()
                .map_or(Kind::Paragraph, |parent| parent.kind),
        }
    }

    fn is_inside(&self, name: &str) -> bool {
        self.counts.get(name).is_some_and(|&count| count > 0)
    }
}

fn attribute(tag: &StartTag<usize>, key: &str) -> Option<String> {
    let value = tag.attributes.get(key.as_bytes())?;
    Some(String::from_utf8_lossy(value).into_owned())
}

fn style(tag: &StartTag<usize>) -> String {
    attribute(tag, "style")
        .unwrap_or_default()
        .replace(' ', "")
        .to_ascii_lowercase()
}

/// Without a namespace, so that `jats:p` in an abstract is a paragraph.
fn local_name(name: &[u8]) -> String {
    let local = name.rsplit(|&byte| byte == b':').next().unwrap_or(name);
    String::from_utf8_lossy(local).into_owned()
}
