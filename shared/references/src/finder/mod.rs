//! Gathers a document's references from its lists, its notes and its marks.

mod embedded;
mod labelled;
mod marks;
mod notes;

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use tribunal_core::files::File;
use tribunal_text::document::{Cites, Document, Locator, Work};

use self::labelled::Labelled;
use crate::addresses::mended;
use crate::cited::Cited;
use crate::list::{self, Entry};
use crate::register::Register;
use crate::supplied::{Shelf, is_bibliography};
use crate::tokens::Tokens;
use crate::wording::Wording;

pub(crate) struct Finder<'a> {
    draft: &'a Document,
    register: Register<'a>,
    /// The lists' entries, by their numbers and keys.
    entries: Labelled,
    footnotes: Labelled,
    endnotes: Labelled,
    has_numbers: bool,
    has_authors: bool,
    /// The stretches that were taken for references, with any remarks in them.
    listed: Vec<Range<usize>>,
    /// The parts of those that read as references.
    parts: Vec<Range<usize>>,
    /// Each list that only its looks made one of references, and the positions of those.
    guessed: Vec<(Range<usize>, Range<usize>)>,
    /// The numbers of a list's items that are prose. A mark of one cites no work.
    remarks: HashSet<String>,
    /// The references that begin with each word, among the first `indexed`.
    by_word: HashMap<String, Vec<usize>>,
    indexed: usize,
    /// The reference that each embedded work is, by its entry.
    embedded: HashMap<String, Option<usize>>,
}

impl<'a> Finder<'a> {
    pub fn new(draft: &'a Document, evidence: &'a [File], is_list: bool) -> Self {
        let mut finder = Self {
            draft,
            register: Register::new(Shelf::new(evidence)),
            entries: Labelled::default(),
            footnotes: Labelled::default(),
            endnotes: Labelled::default(),
            has_numbers: false,
            has_authors: false,
            listed: Vec::new(),
            parts: Vec::new(),
            guessed: Vec::new(),
            remarks: HashSet::new(),
            by_word: HashMap::new(),
            indexed: 0,
            embedded: HashMap::new(),
        };
        for file in evidence.iter().filter(|file| is_bibliography(file)) {
            for entry in list::marked(&file.document) {
                let cited = Cited::entry(&file.document.text()[entry.bytes], &[], entry.fields);
                let id = entry.label.unwrap_or_default();
                finder.register.keep_spare(Cited { id, ..cited });
            }
        }
        for entries in list::lists(draft, is_list) {
            finder.list(entries, is_list);
        }
        finder.read_notes();
        finder.listed.sort_by_key(|entry| entry.start);
        if is_list {
            finder.read_strays();
            finder.listed.sort_by_key(|entry| entry.start);
        }
        finder.parts.sort_by_key(|part| part.start);
        finder
    }

    /// With `is_all`, no ledger takes what is not listed.
    fn list(&mut self, entries: Vec<Entry>, is_all: bool) {
        let printed = |entry: &Entry| entry.label.clone().filter(|own| !own.is_empty());
        let labels = Vec::from_iter(entries.iter().filter_map(printed));
        // Markdown's numbers may all be written `1.`
        let is_counted = labels.is_empty()
            || labels.len() == entries.len()
                && labels.len() > 1
                && labels.iter().all(|own| own == "1")
                && entries.windows(2).all(|pair| {
                    self.draft.text()[pair[0].bytes.end..pair[1].bytes.start].contains('\n')
                });
        let mut shared = HashMap::<String, (usize, usize)>::new();
        labels
            .into_iter()
            .for_each(|own| shared.entry(own).or_default().0 += 1);
        let bytes = entries[0].bytes.start..entries[entries.len() - 1].bytes.end;
        let (first, is_guessed) = (self.register.references.len(), entries[0].is_guessed);
        let mut above = Vec::new();
        for (count, entry) in (1..).zip(entries) {
            let label = printed(&entry).filter(|_| !is_counted);
            let label = label.or_else(|| is_counted.then(|| count.to_string()));
            let is_dated = || {
                Tokens::new(&self.draft.text()[entry.bytes.clone()])
                    .shapes
                    .contains('Y')
            };
            if entry.wording.is_prose && !(is_all && is_dated()) {
                self.remarks.extend(label);
                continue;
            }
            let mut id = label.clone().unwrap_or_else(|| "unnumbered".to_owned());
            if let Some((all, seen)) = shared
                .get_mut(&id)
                .filter(|own| own.0 > 1 && !is_counted && entry.fields.is_none())
            {
                id.extend(('a'..='z').nth(*seen).filter(|_| *all <= 26));
                *seen += 1;
            }
            for mut cited in self.works(&id, entry.bytes.clone(), entry.fields) {
                if entry.wording.is_prose {
                    (cited.work, cited.is_written_out) = Default::default();
                }
                let head = Tokens::new(&cited.text).shapes;
                if head.starts_with('D') {
                    // A dash before further names stands for only some of those above.
                    let is_alone = !head.starts_with("D,I")
                        && !head.starts_with("D&")
                        && !head.starts_with("D,&");
                    cited.work.authors = if is_alone { above.clone() } else { Vec::new() };
                }
                above.clone_from(&cited.work.authors);
                self.has_authors |= !cited.work.authors.is_empty();
                let position = self.register.list(cited, None);
                if let Some(label) = &label {
                    self.entries.add(&label.to_lowercase(), bytes.end, position);
                }
            }
            self.has_numbers = true;
            self.keep(entry.bytes, entry.wording);
        }
        self.guessed
            .extend(is_guessed.then_some((bytes, first..self.register.references.len())));
    }

    fn keep(&mut self, bytes: Range<usize>, wording: Wording) {
        let placed = |part: Range<usize>| bytes.start + part.start..bytes.start + part.end;
        self.parts.extend(wording.entry.into_iter().map(placed));
        self.listed.push(bytes);
    }

    /// The work at `bytes`, and any that follows it there and that no record would bring to light.
    fn works(&self, id: &str, bytes: Range<usize>, fields: Option<Work>) -> Vec<Cited> {
        let inside = self.citations_in(&bytes).filter_map(|own| match own {
            Cites::Link(link) => Some(&**link),
            _ => None,
        });
        let links = Vec::from_iter(inside);
        let text = &self.draft.text()[bytes.clone()];
        let of = |text: &str, links: &[&str], fields| {
            let mut cited = Cited::entry(text, links, fields);
            (cited.id, cited.locator) = (id.to_owned(), self.locate(bytes.start));
            cited.supplied = self.register.shelf.named_by(&cited, links);
            cited
        };
        if fields.is_some() {
            return vec![of(text, &links, fields)];
        }
        let mut all = vec![Cited {
            bytes: bytes.clone(),
            ..of(&mended(text), &links, None)
        }];
        while let Some(last) = all.pop_if(|last| !last.is_cut && last.further().is_some()) {
            let (own, rest) = last.text.split_at(last.further().unwrap_or_default());
            let hidden = Vec::from_iter(
                links
                    .iter()
                    .copied()
                    .filter(|link| all.is_empty() && !rest.contains(link)),
            );
            all.extend([of(own, &hidden, None), of(rest, &[], None)]);
        }
        all
    }

    fn citations_in(&self, bytes: &Range<usize>) -> impl Iterator<Item = &'a Cites> + use<'a> {
        let all = self.draft.citations();
        let (start, end) = (bytes.start, bytes.end);
        let later = &all[all.partition_point(|own| own.at as usize <= start)..];
        let inside = later.iter().take_while(move |own| own.at as usize <= end);
        inside.map(|own| &own.cites)
    }

    fn locate(&self, at: usize) -> Option<Locator> {
        self.draft.locate(at, None).map(|own| own.at_row())
    }
}
