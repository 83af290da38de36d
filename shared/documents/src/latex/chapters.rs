//! Reads a file that is taken in where it is named, if it was supplied.

use std::ops::Range;

use tribunal_text::document::Kind;

use super::names::among;
use super::{DEEPEST, Stretch, Writer};

/// Other commands show a file as code, a table or a picture.
const AS_TEXT: &str = "input @input include subfile subfileinclude import subimport inputfrom \
    subinputfrom includefrom subincludefrom";

pub(super) struct Open {
    chapter: usize,
    /// Where the files that it names are sought first. It is empty, or ends in a slash.
    folder: String,
    /// The writer's depth in its running text.
    depth: usize,
}

impl Writer<'_, '_> {
    /// A file that is missing, or that takes itself in, is noted as unread.
    pub(super) fn take_in(&mut self, command: &str, name: &str) {
        if !among(AS_TEXT, command) {
            return self.flow.builder().skip_included(name);
        }
        let outer = self.open_chapters.last().map_or("", |own| &own.folder);
        let is_from_top = among("import inputfrom includefrom", command);
        let near = format!("{}{name}", if is_from_top { "" } else { outer });
        let name = match self.chapters.names.get(&near) {
            Some(None) => name,
            _ => &near,
        };
        let is_new = |chapter: &usize| self.open_chapters.iter().all(|own| own.chapter != *chapter);
        let fits = |chapter: &usize| {
            self.depth < DEEPEST && self.files.bytes_of(Some(*chapter)).len() < self.room
        };
        let found = self.chapters.names.get(name).copied().flatten();
        let Some(chapter) = found.filter(is_new).filter(fits) else {
            return self.flow.builder().skip_included(name);
        };
        let folder = match among("input @input include", command) {
            true => outer,
            false => &name[..name.rfind('/').map_or(0, |at| at + 1)],
        };
        self.open_chapters.push(Open {
            chapter,
            folder: folder.to_owned(),
            depth: self.depth + 1,
        });
        let bytes = match command.starts_with("subfile") {
            true => self.without_preamble(self.files.bytes_of(Some(chapter))),
            false => self.files.bytes_of(Some(chapter)),
        };
        let (site, starts_page) = (self.site.clone(), command.contains("include"));
        if starts_page {
            self.begin(Kind::Paragraph);
        }
        self.enter(&Stretch { bytes, call: None });
        if starts_page {
            self.begin(Kind::Paragraph);
        }
        self.site = site;
        self.open_chapters.pop();
    }

    /// Whether what is being read is a file's own running text.
    pub(super) fn is_in_no_macro(&self) -> bool {
        self.depth == self.open_chapters.last().map_or(0, |own| own.depth)
    }

    /// A subfile's preamble serves only when it is typeset alone.
    fn without_preamble(&self, bytes: Range<usize>) -> Range<usize> {
        let text = &self.source[bytes.clone()];
        let opening = text.find("\\begin{document}").filter(|&at| {
            let line = text[..at].rsplit('\n').next().unwrap_or_default();
            let mut lines = text[..at].lines();
            !line.contains('%') && lines.any(|own| own.trim_start().starts_with("\\documentclass"))
        });
        bytes.start + opening.unwrap_or(0)..bytes.end
    }
}
