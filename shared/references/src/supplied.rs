//! Tells which of the caller's files a reference names.

use std::collections::HashMap;

use tribunal_core::files::File;
use tribunal_text::document::Kind;

use crate::cited::Cited;
use crate::identifiers::identifiers;
use crate::tokens::words;
use crate::words::{folded, year_of};

/// A paper has its title and its DOI at its head. Further down it names other papers.
const HEAD_BYTES: usize = 1_200;
const TELLING_TITLE_WORDS: usize = 4;
const LONGEST_NAME_WORDS: usize = 24;

pub(crate) struct Shelf<'a> {
    files: &'a [File],
    /// By an address, an identifier, or the letters of a name or a title. `None` when two share it.
    positions: HashMap<String, Option<usize>>,
    heads: Vec<Vec<String>>,
}

impl<'a> Shelf<'a> {
    pub fn new(files: &'a [File]) -> Self {
        let (mut positions, mut heads) = (HashMap::new(), Vec::new());
        for (position, file) in files.iter().enumerate() {
            let text = if is_bibliography(file) {
                ""
            } else {
                file.document.text()
            };
            let head = &text[..text.floor_char_boundary(HEAD_BYTES)];
            let name = file.name.as_deref().unwrap_or_default();
            let last = name.rsplit(['/', '\\']).next().unwrap_or(name);
            let stem = last
                .rsplit_once('.')
                .filter(|(_, ending)| ending.len() <= 4)
                .map_or(last, |own| own.0);
            let mut keys: Vec<String> = [name, last, stem].map(folded).into();
            let url = file.url.as_deref().unwrap_or_default();
            keys.push(address(url));
            let own = identifiers(url)
                .into_iter()
                .next()
                .or_else(|| identifiers(head).into_iter().next());
            keys.extend(own.map(|own| own.key()));
            for key in keys
                .into_iter()
                .filter(|key| !key.is_empty() && !text.is_empty())
            {
                let known = positions.entry(key).or_insert(Some(position));
                known.take_if(|known| *known != position);
            }
            heads.push(words(&head[..head.floor_char_boundary(HEAD_BYTES / 3)]));
        }
        Self {
            files,
            positions,
            heads,
        }
    }

    /// `paths` are the links in it that lead to no site.
    pub fn named_by(&self, cited: &Cited, paths: &[&str]) -> Option<(usize, String)> {
        if self.files.is_empty() {
            return None;
        }
        let of = |key: String| self.positions.get(&key).copied().flatten();
        let title = words(&cited.work.title);
        let is_headed = |head: &Vec<String>| {
            title.len() >= TELLING_TITLE_WORDS && head.windows(title.len()).any(|run| run == title)
        };
        let last_step = |path: &str| {
            let path = path
                .split(['#', '?'])
                .next()
                .unwrap_or(path)
                .rsplit('/')
                .next()?;
            let name = percent_encoding::percent_decode_str(path).decode_utf8_lossy();
            name.contains('.')
                .then(|| folded(&name))
                .filter(|name| !name.starts_with("index"))
        };
        let mut paths = paths.iter().copied().chain(cited.link.as_deref());
        let position = (cited.link.as_deref().and_then(|link| of(address(link))))
            .or_else(|| cited.identifiers.iter().find_map(|own| of(own.key())))
            .or_else(|| paths.find_map(|path| of(last_step(path)?)))
            .or_else(|| {
                cited
                    .id
                    .contains(char::is_alphabetic)
                    .then(|| of(folded(&cited.id)))?
            })
            .or_else(|| of(title.concat()))
            .or_else(|| self.mentioned(cited))
            .or_else(|| self.heads.iter().position(is_headed))?;
        Some(self.at(position))
    }

    pub fn at(&self, position: usize) -> (usize, String) {
        let file = &self.files[position];
        let name = file.name.as_ref().or(file.url.as_ref()).cloned();
        (
            position,
            name.unwrap_or_else(|| format!("Document {}", position + 1)),
        )
    }

    /// A file's name with its ending counts anywhere. A bare name must be all that stands between
    /// two stops, since a title about surveys does not name `survey.pdf`.
    fn mentioned(&self, cited: &Cited) -> Option<usize> {
        let of = |text: &str| self.positions.get(&folded(text)).copied().flatten();
        let all: Vec<&str> = cited
            .text
            .split([' ', ':', '/'])
            .filter(|word| !word.is_empty())
            .collect();
        let has_ending = |word: &str| {
            word.trim_end_matches(|c: char| !c.is_alphanumeric())
                .contains('.')
        };
        let with_ending = (0..all.len())
            .filter(|&end| has_ending(all[end]))
            .find_map(|end| {
                (end.saturating_sub(LONGEST_NAME_WORDS)..=end)
                    .find_map(|start| of(&all[start..=end].concat()))
            });
        let parts = cited
            .text
            .split([',', ';', '('])
            .flat_map(|part| part.split(". "));
        let parts = parts.map(|part| {
            part.trim()
                .trim_start_matches("See ")
                .trim_start_matches("Source: ")
        });
        let mut parts =
            parts.filter(|part| part.contains(char::is_alphabetic) && year_of(part).is_none());
        // An author or a journal may share its name with a file that is about something else.
        let is_described = cited.work.year.is_some() && !cited.work.authors.is_empty();
        with_ending
            .or_else(|| of(&cited.text))
            .or_else(|| parts.find_map(of).filter(|_| !is_described))
    }
}

/// Whether it is a BibTeX or RIS file.
pub fn is_bibliography(file: &File) -> bool {
    let mut blocks = file.document.blocks().iter();
    blocks.any(|block| block.kind() == Kind::Entry)
}

/// Equal for the spellings of one page's address.
pub(crate) fn address(url: &str) -> String {
    let url = url.split('#').next().unwrap_or(url).trim_end_matches('/');
    let bare = url.split_once("://").map_or(url, |(_, rest)| rest);
    bare.trim_start_matches("www.").to_owned()
}
