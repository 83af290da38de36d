//! Text in which a tag may be markup, or may be what its author is writing about.
//!
//! Markdown and search excerpts hold both `<b>bold</b>` and `if t<s and u>v`. A browser would
//! drop what follows a stray `<s>`. Here a tag is removed only when it is well formed and has its
//! partner, and no word between two tags is ever dropped.

use std::collections::HashSet;
use std::ops::Range;

use html5gum::{Token, Tokenizer};
use tribunal_text::document::{Builder, Kind};

use crate::flow::Flow;
use crate::html::{is_block, is_never_prose, is_void, write_html};

/// The text of a title, a snippet or an abstract that may hold markup and entities.
pub fn excerpt_to_text(excerpt: &str) -> String {
    let mut flow = Flow::new(Builder::new(usize::MAX));
    Tags::of(excerpt).write(&mut flow, excerpt, 0..excerpt.len());
    flow.finish().finish().unwrap_or_default().into_text()
}

pub(crate) struct Tags {
    /// The names that the source both opens and closes.
    paired: HashSet<String>,
    /// Where the text of the open `sup` or `sub` begins.
    script: Option<usize>,
}

struct Tag {
    /// In lower case, and without a namespace.
    name: String,
    is_end: bool,
    is_empty: bool,
}

impl Tags {
    pub fn of(source: &str) -> Self {
        let (mut opened, mut closed) = (HashSet::new(), HashSet::new());
        for Tag { name, is_end, .. } in pieces(source).filter_map(Tag::parse) {
            if is_end { &mut closed } else { &mut opened }.insert(name);
        }
        Self {
            paired: &opened & &closed,
            script: None,
        }
    }

    /// Writes `source[part]`: text with entities, in which tags may stand.
    pub fn write(&mut self, flow: &mut Flow<'_>, source: &str, part: Range<usize>) {
        let mut start = part.start;
        for piece in pieces(&source[part]) {
            if flow.builder().is_draft() && shows_more(piece) {
                write_html(flow, source, start..start + piece.len());
            }
            match Tag::parse(piece) {
                // The tags of struck-out text stay, so that it does not read as asserted.
                Some(tag) if self.is_markup(&tag) && !is_never_prose(&tag.name) => {
                    self.apply(flow, &tag)
                }
                _ if piece.starts_with("<!--") && piece.ends_with("-->") => {}
                _ => write_lines(flow, source, start..start + piece.len()),
            }
            start += piece.len();
        }
    }

    /// Whether `block` is one element from its first tag to its last, with no stray tag inside.
    pub fn is_whole_element(block: &str) -> bool {
        let (own, block) = (Self::of(block), block.trim());
        let tags = pieces(block).filter(|piece| piece.starts_with('<') && !piece.starts_with("<!"));
        let tags: Option<Vec<Tag>> = tags
            .map(|piece| Tag::parse(piece).filter(|t| own.is_markup(t)))
            .collect();
        let is_element =
            |name: &str| is_block(name) || matches!(name, "script" | "style" | "svg" | "math");
        block.ends_with('>')
            && matches!(tags.as_deref(), Some([first, .., last]) if first.name == last.name && is_element(&first.name))
    }

    fn is_markup(&self, tag: &Tag) -> bool {
        self.paired.contains(&tag.name) || tag.is_empty || matches!(&*tag.name, "br" | "hr" | "wbr")
    }

    fn apply(&mut self, flow: &mut Flow<'_>, tag: &Tag) {
        match (&*tag.name, tag.is_end) {
            ("br", _) => flow.break_line(),
            ("table", false) => flow.open_table(false),
            ("table", true) => flow.close_table(),
            ("tr", _) => flow.close_row(),
            (name @ ("td" | "th"), false) => flow.open_cell(1, 1, name == "th"),
            ("sup" | "sub", false) => self.script = Some(flow.here()),
            ("sup", true) => flow.raise(self.script.take().unwrap_or(usize::MAX), false),
            ("sub", true) => flow.lower(self.script.take().unwrap_or(usize::MAX), false),
            (name, _) if is_block(name) => flow.begin(Kind::Paragraph),
            _ => {}
        }
    }
}

/// Whether `piece` is a tag whose attributes show text, or another file.
fn shows_more(piece: &str) -> bool {
    let name = piece.split(char::is_whitespace).next().unwrap_or_default();
    let names = ["<iframe", "<object", "<embed", "<canvas", "<img", "<input"];
    piece.contains('=') && names.iter().any(|own| own.eq_ignore_ascii_case(name))
}

fn write_lines(flow: &mut Flow<'_>, source: &str, part: Range<usize>) {
    let mut start = part.start;
    for line in source[part].split_inclusive('\n') {
        flow.prose()
            .push_from(&without_entities(line), source, start..start + line.len());
        if line.ends_with('\n') {
            flow.break_line();
        }
        start += line.len();
    }
}

impl Tag {
    /// `None` for `<s and u>`: real attributes begin with a name and its value.
    fn parse(piece: &str) -> Option<Self> {
        let inside = piece.strip_prefix('<')?.strip_suffix('>')?;
        let bare = inside.trim_start_matches('/').trim_end_matches('/');
        let (name, attributes) = bare.split_once(char::is_whitespace).unwrap_or((bare, ""));
        let is_name = |name: &str| {
            name.starts_with(|c: char| c.is_ascii_alphabetic())
                && name
                    .chars()
                    .all(|c| c.is_ascii_alphanumeric() || ":-".contains(c))
        };
        let attributes = attributes.trim();
        let has_value = attributes
            .split_once('=')
            .is_some_and(|(key, _)| is_name(key));
        let local = name.rsplit(':').next()?.to_ascii_lowercase();
        (is_name(name) && (attributes.is_empty() || has_value)).then(|| Self {
            is_end: inside.starts_with('/'),
            is_empty: is_void(&local) && (has_value || inside.ends_with('/')),
            name: local,
        })
    }
}

/// `text` in pieces, of which each is a comment, a stretch from `<` to `>`, or neither.
fn pieces(mut text: &str) -> impl Iterator<Item = &str> {
    // Without this, each unclosed comment would search to the end.
    let mut may_close = true;
    std::iter::from_fn(move || {
        let end = if may_close && text.starts_with("<!--") {
            let end = text.find("-->");
            may_close = end.is_some();
            end.map_or(1, |end| end + 3)
        } else if let Some(rest) = text.strip_prefix('<') {
            let end = rest.find(['<', '>']).unwrap_or(rest.len());
            1 + end + usize::from(rest[end..].starts_with('>'))
        } else {
            text.find('<').unwrap_or(text.len())
        };
        let (piece, rest) = text.split_at(end);
        text = rest;
        (end > 0).then_some(piece)
    })
}

fn without_entities(text: &str) -> String {
    let escaped = text.replace('<', "&lt;");
    let strings = Tokenizer::new(&escaped).filter_map(|Ok(token)| match token {
        Token::String(text) => Some(String::from_utf8_lossy(&text).into_owned()),
        _ => None,
    });
    strings.collect()
}
