//! What a reader of rendered Markdown sees.

use std::ops::Range;

use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd};
use tribunal_core::document::{Cites, Kind, Label, Omission};

use crate::flow::Flow;
use crate::html::write_html;
use crate::markup::Tags;

pub(crate) fn write(flow: &mut Flow<'_>, source: &str) {
    let body = without_front_matter(source);
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_GFM;
    let skipped = source.len() - body.len();
    let events = Parser::new_ext(body, options).into_offset_iter();
    let mut events = events.map(|(event, at)| (event, skipped + at.start..skipped + at.end));
    let mut writer = Writer {
        flow,
        source,
        tags: Tags::of(body),
        open: Vec::new(),
        formula: None,
    };
    while let Some((event, at)) = events.next().filter(|_| !writer.flow.builder().is_full()) {
        match event {
            Event::Start(tag) if is_not_asserted(&tag, &source[at.clone()]) => {
                let is_picture = matches!(tag, Tag::Image { .. });
                writer.flow.builder().leave_out(if is_picture {
                    Omission::Pictures
                } else {
                    Omission::Deletions
                });
                skip_element(events.by_ref().map(|(event, _)| event));
            }
            Event::Start(Tag::HtmlBlock) => {
                skip_element(events.by_ref().map(|(event, _)| event));
                writer.html_block(at);
            }
            event => writer.take(event, at),
        }
    }
}

struct Writer<'a, 'b> {
    flow: &'a mut Flow<'b>,
    source: &'a str,
    tags: Tags,
    open: Vec<Element>,
    /// Where the open `math` element begins. It is read as a whole when it ends.
    formula: Option<usize>,
}

#[derive(Default)]
struct Element {
    /// Of the blocks in it.
    kind: Kind,
    is_code: bool,
    is_header: bool,
    /// Markup that was not meant as such, and so is written on both sides.
    literal: &'static str,
    link: Option<String>,
    /// A link such as `[3]`, whose number must not read as a figure.
    is_mark: bool,
}

impl Writer<'_, '_> {
    fn take(&mut self, event: Event<'_>, at: Range<usize>) {
        let (source, prose) = (self.source, self.flow.prose());
        match event {
            Event::Start(tag) => self.start(tag, at),
            Event::End(tag) => self.end(tag),
            Event::InlineHtml(tag) if &*tag == "</math>" && self.formula.is_some() => {
                write_html(
                    self.flow,
                    source,
                    self.formula.take().unwrap_or(at.start)..at.end,
                );
            }
            _ if self.formula.is_some() => {}
            Event::InlineHtml(tag)
                if tag.starts_with("<math") && ends_in_line(&source[at.start..]) =>
            {
                self.formula = Some(at.start);
            }
            Event::InlineHtml(_) => self.tags.write(self.flow, source, at),
            Event::Text(text) if self.open.last().is_some_and(|open| open.is_code) => {
                prose.push_lines(&text, source, at)
            }
            Event::Text(text) | Event::Code(text) => prose.push_from(&text, source, at),
            Event::FootnoteReference(label) => prose.cite(Cites::Footnote(label.to_string())),
            Event::TaskListMarker(is_done) => {
                prose.push_from(if is_done { "[x] " } else { "[ ] " }, source, at)
            }
            Event::SoftBreak => prose.space(),
            Event::HardBreak => prose.break_line(),
            _ => {}
        }
    }

    fn start(&mut self, tag: Tag<'_>, at: Range<usize>) {
        let (kind, is_header) = self
            .open
            .last()
            .map_or((Kind::Paragraph, false), |o| (o.kind, o.is_header));
        let mut element = Element {
            kind,
            is_header,
            ..Element::default()
        };
        let follows_digit = self.source[..at.start].ends_with(char::is_numeric);
        match &tag {
            // "2*3*4" is arithmetic, and must not become 234.
            Tag::Emphasis if follows_digit => element.literal = "*",
            Tag::Strong if follows_digit => element.literal = "**",
            // One tilde means "about" more often than it strikes text out.
            Tag::Strikethrough => element.literal = "~",
            Tag::Link {
                dest_url,
                link_type,
                id,
                ..
            } if !dest_url.starts_with('#') => {
                element.link = Some(dest_url.to_string());
                element.is_mark = *link_type == LinkType::Shortcut && id.parse::<u8>().is_ok();
            }
            Tag::Heading { level, .. } => element.kind = Kind::Heading(*level as u8),
            Tag::Item => element.kind = Kind::Item,
            Tag::FootnoteDefinition(_) => element.kind = Kind::Note,
            Tag::CodeBlock(_) => element.is_code = true,
            Tag::Table(_) => self.flow.open_table(false),
            Tag::TableHead => element.is_header = true,
            Tag::TableCell => self.flow.open_cell(1, 1, is_header),
            _ => {}
        }
        if is_block(tag.to_end()) {
            self.flow.begin(element.kind);
        }
        self.flow.prose().push(if element.is_mark {
            "["
        } else {
            element.literal
        });
        // A paragraph that begins "1889. " parses as a list, but the year is part of its text.
        let digits = self.source[at.clone()]
            .bytes()
            .take_while(u8::is_ascii_digit)
            .count();
        match &tag {
            Tag::FootnoteDefinition(name) => self.flow.prose().label(Label::named(&**name)),
            Tag::Item if (1..=3).contains(&digits) => {
                let number = &self.source[at.start..at.start + digits];
                self.flow.prose().label(Label::named(number));
            }
            _ => {}
        }
        if tag == Tag::Item && digits > 3 {
            let marker = at.start..at.start + digits + 1;
            self.flow
                .prose()
                .push_from(&self.source[marker.clone()], self.source, marker);
            self.flow.prose().space();
        }
        self.open.push(element);
    }

    fn end(&mut self, tag: TagEnd) {
        let Element {
            literal,
            link,
            is_mark,
            ..
        } = self.open.pop().unwrap_or_default();
        self.flow.prose().push(if is_mark { "]" } else { literal });
        link.into_iter()
            .for_each(|link| self.flow.prose().cite(Cites::Link(link)));
        match tag {
            TagEnd::Table => self.flow.close_table(),
            TagEnd::TableHead | TagEnd::TableRow => self.flow.close_row(),
            _ if is_block(tag) => {
                self.formula = None;
                self.flow
                    .begin(self.open.last().map_or(Kind::Paragraph, |open| open.kind));
            }
            _ => {}
        }
    }

    /// Only a block that is plainly HTML is read as a browser would read it.
    fn html_block(&mut self, at: Range<usize>) {
        self.flow.begin(Kind::Paragraph);
        if Tags::is_whole_element(&self.source[at.clone()]) {
            write_html(self.flow, self.source, at);
        } else {
            self.tags.write(self.flow, self.source, at);
        }
        self.flow.begin(Kind::Paragraph);
    }
}

fn is_block(tag: TagEnd) -> bool {
    !matches!(
        tag,
        TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough | TagEnd::Link
    )
}

/// Whether the formula that `rest` begins with is closed on its own line.
fn ends_in_line(rest: &str) -> bool {
    let window = &rest[..rest.floor_char_boundary(4_000)];
    window
        .lines()
        .next()
        .is_some_and(|line| line.contains("</math>"))
}

/// An image's description, and text that is struck out.
fn is_not_asserted(tag: &Tag, source: &str) -> bool {
    matches!(tag, Tag::Image { .. }) || *tag == Tag::Strikethrough && source.starts_with("~~")
}

fn skip_element<'a>(events: impl Iterator<Item = Event<'a>>) {
    let mut depth = 0;
    for event in events {
        match event {
            Event::Start(_) => depth += 1,
            Event::End(_) if depth == 0 => return,
            Event::End(_) => depth -= 1,
            _ => {}
        }
    }
}

/// Prose between two rules looks much like front matter, so every line has to look like a setting.
fn without_front_matter(markdown: &str) -> &str {
    let is_setting = |line: &str| {
        let key = line.split_once([':', '=']).map(|(key, _)| key.trim_end());
        key.is_some_and(|key| !key.contains(' '))
    };
    let continues = |line: &str| line.trim().is_empty() || line.starts_with([' ', '-', '#', '[']);
    let body = ["---", "+++"].iter().find_map(|fence| {
        let rest = markdown
            .strip_prefix(fence)?
            .trim_start_matches(' ')
            .strip_prefix('\n')?;
        let (matter, body) = rest.split_once(&format!("\n{fence}"))?;
        let is_matter = is_setting(matter.lines().next()?)
            && matter
                .lines()
                .all(|line| is_setting(line) || continues(line));
        is_matter.then_some(body)
    });
    body.unwrap_or(markdown)
}
