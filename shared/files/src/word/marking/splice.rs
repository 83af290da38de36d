//! Replaces stretches of a part's XML, and writes the few elements that go in.

use std::ops::Range;

use roxmltree::Node;

const MAIN: &str = "http://schemas.openxmlformats.org/wordprocessingml/2006/main";

pub(super) struct Splice<'a> {
    source: &'a str,
    /// One may lie within another, if that replaces none of it.
    changes: Vec<(Range<usize>, String)>,
}

impl<'a> Splice<'a> {
    pub fn new(source: &'a str) -> Self {
        let changes = Vec::new();
        Self { source, changes }
    }

    /// What goes in at one place stays in the order in which it came.
    pub fn insert(&mut self, at: usize, xml: String) {
        self.replace(at..at, xml);
    }

    pub fn replace(&mut self, at: Range<usize>, xml: String) {
        self.changes.push((at, xml));
    }

    /// As the last child of `parent`, which may have had none.
    pub fn append(&mut self, parent: Node<'_, '_>, xml: &str) {
        let (at, raw) = (parent.range(), raw(parent));
        match raw.ends_with("/>") {
            true => self.replace(at.end - 2..at.end, format!(">{xml}</{}>", tag(parent))),
            false => self.insert(at.start + raw.rfind('<').unwrap_or(0), xml.to_owned()),
        }
    }

    /// `None` when nothing changed.
    pub fn finish(mut self) -> Option<String> {
        self.changes.sort_by_key(|(at, _)| (at.start, at.end));
        let (mut text, mut copied) = (String::new(), 0);
        for (at, xml) in &self.changes {
            text.extend([&self.source[copied..at.start.max(copied)], xml]);
            copied = copied.max(at.end);
        }
        text += &self.source[copied..];
        (!self.changes.is_empty()).then(|| as_utf8(text))
    }
}

/// A part that was in UTF-16 is written in UTF-8, and must not say otherwise.
fn as_utf8(mut xml: String) -> String {
    let declared = xml.find("?>").filter(|_| xml.starts_with("<?xml"));
    let named = declared.and_then(|end| xml[..end].to_ascii_uppercase().find("UTF-16"));
    if let Some(at) = named {
        xml.replace_range(at..at + "UTF-16".len(), "UTF-8");
    }
    xml
}

pub(super) fn raw<'a>(node: Node<'_, 'a>) -> &'a str {
    &node.document().input_text()[node.range()]
}

/// With its prefix, as the file writes it.
pub(super) fn tag<'a>(node: Node<'_, 'a>) -> &'a str {
    let end = |own: char| own.is_whitespace() || matches!(own, '>' | '/');
    raw(node)[1..].split(end).next().unwrap_or_default()
}

/// That of the file's dialect.
pub(super) fn namespace<'a>(node: Node<'a, '_>) -> &'a str {
    node.tag_name().namespace().unwrap_or(MAIN)
}

/// What an element that is written with `w:` needs beside `node`, where that prefix is not its own.
pub(super) fn binding(node: Node<'_, '_>) -> String {
    match node.lookup_namespace_uri(Some("w")) == Some(namespace(node)) {
        true => String::new(),
        false => format!(r#" xmlns:w="{}""#, escaped(namespace(node))),
    }
}

/// Without the characters that XML has no way to write.
pub(super) fn escaped(text: &str) -> String {
    let is_barred = |own: char| {
        own < ' ' && !matches!(own, '\t' | '\n' | '\r') || matches!(own, '\u{fffe}' | '\u{ffff}')
    };
    quick_xml::escape::escape(text.replace(is_barred, "")).into_owned()
}
