//! What a reader of rendered Markdown sees.

mod front_matter;
mod unruled;

use std::ops::Range;

use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd};
use tribunal_text::document::{Cites, Kind, Label, Omission, reads_as_prose};

use self::unruled::Unruled;
use crate::flow::Flow;
use crate::html::{is_picture, write_html};
use crate::markup::Tags;

/// How site builders and note-takers put one file's text into another.
const INCLUDES: [&str; 7] = [
    "{% include",
    "{%- include",
    "{{< include",
    "{{% include",
    "{{#include",
    "--8<--",
    "![[",
];

pub(crate) fn write(flow: &mut Flow<'_>, source: &str) {
    let skipped = front_matter::write(flow, source);
    let body = &source[skipped..];
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_GFM;
    let events = Parser::new_ext(body, options).into_offset_iter();
    let mut events = events.map(|(event, at)| (event, skipped + at.start..skipped + at.end));
    let mut writer = Writer {
        flow,
        source,
        tags: Tags::of(body),
        open: Vec::new(),
        formula: None,
        captions: Vec::new(),
        rest_of_row: 0..0,
        unruled: Unruled::of(source, skipped..source.len()),
    };
    while let Some((event, at)) = events.next().filter(|_| !writer.flow.builder().is_full()) {
        writer.follow_unruled(&event, at.start);
        match event {
            Event::Start(Tag::Image { title, .. }) => {
                writer.picture(&title, at, inside(&mut events))
            }
            Event::Start(Tag::Strikethrough) if source[at.clone()].starts_with("~~") => {
                writer.flow.builder().leave_out(Omission::Deletions);
                inside(&mut events);
            }
            Event::Start(Tag::HtmlBlock) => {
                inside(&mut events);
                writer.html_block(at);
            }
            event => writer.take(event, at),
        }
    }
}

type Events<'a> = Vec<(Event<'a>, Range<usize>)>;

struct Writer<'a, 'b> {
    flow: &'a mut Flow<'b>,
    source: &'a str,
    tags: Tags,
    open: Vec<Element>,
    /// Where the open `math` element begins. It is read as a whole when it ends.
    formula: Option<usize>,
    /// They wait for the end of the block, so as to split no sentence.
    captions: Vec<Events<'a>>,
    /// What follows the open row's last cell.
    rest_of_row: Range<usize>,
    unruled: Unruled,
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

impl<'a> Writer<'a, '_> {
    fn follow_unruled(&mut self, event: &Event<'_>, byte: usize) {
        let is_code = self.open.last().is_some_and(|open| open.is_code);
        match event {
            Event::Start(Tag::Image { .. }) => self.unruled.reach(self.flow, self.source, byte),
            Event::Start(tag) if is_block(tag.to_end()) => self.unruled.close(self.flow),
            Event::End(tag) if is_block(*tag) => self.unruled.close(self.flow),
            Event::End(_) => {}
            _ if is_code || self.flow.is_in_table() => {}
            _ => self.unruled.reach(self.flow, self.source, byte),
        }
    }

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
            Event::Text(text) => self.unruled.text(self.flow, &text, source, at),
            Event::Code(text) => prose.push_from(&text, source, at),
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
            Tag::Paragraph => self.note_includes(at.clone()),
            Tag::Heading { level, .. } => element.kind = Kind::Heading(*level as u8),
            Tag::Item => element.kind = Kind::Item,
            Tag::FootnoteDefinition(_) => element.kind = Kind::Note,
            Tag::CodeBlock(_) => element.is_code = true,
            Tag::Table(_) => self.flow.open_ruled_table(),
            Tag::TableHead => element.is_header = true,
            Tag::TableRow => self.rest_of_row = at.clone(),
            Tag::TableCell => {
                self.rest_of_row.start = at.end.min(self.rest_of_row.end);
                self.flow.open_cell(1, 1, is_header);
            }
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
        if is_block(tag) {
            for caption in std::mem::take(&mut self.captions) {
                self.flow.begin(Kind::Paragraph);
                caption
                    .into_iter()
                    .for_each(|(event, at)| self.take(event, at));
            }
        }
        match tag {
            TagEnd::Table => self.flow.close_table(),
            TagEnd::TableHead => self.flow.close_row(),
            TagEnd::TableRow => self.close_row(),
            _ if is_block(tag) => {
                self.formula = None;
                self.flow
                    .begin(self.open.last().map_or(Kind::Paragraph, |open| open.kind));
            }
            _ => {}
        }
    }

    /// The parser drops the cells past the header's last, which a reader of the file still sees.
    fn close_row(&mut self) {
        let mut start = self.rest_of_row.start;
        for cell in self.source[self.rest_of_row.clone()].split('|') {
            if !cell.trim().is_empty() {
                self.flow.open_cell(1, 1, false);
                let at = start..start + cell.len();
                self.flow.prose().push_from(cell, self.source, at);
            }
            start += cell.len() + 1;
        }
        self.flow.close_row();
    }

    /// Pandoc prints a description as the figure's caption, and others print the title.
    fn picture(&mut self, title: &str, at: Range<usize>, description: Events<'a>) {
        self.flow.builder().leave_out(Omission::Pictures);
        let is_draft = self.flow.builder().is_draft();
        let ends = description.first().zip(description.last());
        let words = ends.map_or("", |(first, last)| &self.source[first.1.start..last.1.end]);
        if is_draft && !words.is_empty() || reads_as_prose(words) {
            self.captions.push(description);
        }
        if title != words && (is_draft && !title.is_empty() || reads_as_prose(title)) {
            let found = self.source[at.clone()]
                .rfind(title)
                .map(|own| at.start + own);
            let at = found.map_or(at, |start| start..start + title.len());
            self.captions
                .push(vec![(Event::Text(title.to_owned().into()), at)]);
        }
    }

    fn note_includes(&mut self, paragraph: Range<usize>) {
        for line in self.source[paragraph].lines().map(str::trim) {
            let Some(rest) = INCLUDES.iter().find_map(|mark| line.strip_prefix(mark)) else {
                continue;
            };
            let name = rest.trim_start_matches("_relative");
            let name = name.trim_matches(|c| " \"'%>}]".contains(c));
            match is_picture(name.split('|').next().unwrap_or(name)) {
                true => self.flow.builder().leave_out(Omission::Pictures),
                false => self.flow.builder().skip_included(name),
            }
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

/// Takes the events of the element that has just begun, and its end.
fn inside<'a>(events: &mut impl Iterator<Item = (Event<'a>, Range<usize>)>) -> Events<'a> {
    let mut depth = 0;
    let is_inside = |(event, _): &(Event<'a>, Range<usize>)| {
        depth += i32::from(matches!(event, Event::Start(_)));
        depth -= i32::from(matches!(event, Event::End(_)));
        depth >= 0
    };
    events.take_while(is_inside).collect()
}
