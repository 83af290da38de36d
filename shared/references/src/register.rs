//! The references of one document, each once, and what each can be cited by.

use std::collections::HashMap;

use tribunal_core::limits::MAX_REFERENCES;

use crate::cited::Cited;
use crate::names;
use crate::supplied::{Shelf, address};
use crate::tokens::{letters, words};

pub(crate) struct Register<'a> {
    pub shelf: Shelf<'a>,
    pub references: Vec<Cited>,
    /// How many more there were than the limit allows.
    pub unlisted: usize,
    /// Entries of the caller's bibliographies, which are listed once they are cited.
    spare: Vec<Cited>,
    places: HashMap<Handle, Place>,
    ids: HashMap<String, usize>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Handle {
    /// The key of an entry in the caller's bibliography, in lower case.
    Key(String),
    /// An identifier, an address or a whole text.
    Same(String),
    AuthorYear(String, String),
}

impl Handle {
    /// `year` may have a letter, as in `2020a`.
    pub fn of_mark(name: &str, year: &str) -> Self {
        Self::AuthorYear(names::plain(&letters(name)), year.to_owned())
    }
}

#[derive(Clone, Copy)]
enum Place {
    Listed(usize),
    Spare(usize),
}

impl<'a> Register<'a> {
    pub fn new(shelf: Shelf<'a>) -> Self {
        Self {
            shelf,
            references: Vec::new(),
            unlisted: 0,
            spare: Vec::new(),
            places: HashMap::new(),
            ids: HashMap::new(),
        }
    }

    /// Lists an entry, even if another is of the same work.
    pub fn list(&mut self, mut cited: Cited, label: Option<&str>) -> Option<usize> {
        if self.references.len() == MAX_REFERENCES {
            self.unlisted += 1;
            return None;
        }
        let (position, name) = (self.references.len(), cited.id.clone());
        let count = self.ids.entry(name.clone()).or_default();
        *count += 1;
        if *count > 1 {
            cited.id = format!("{name} ({count})");
        }
        self.file(&cited, label, Place::Listed(position));
        self.references.push(cited);
        Some(position)
    }

    pub fn keep_spare(&mut self, cited: Cited) {
        self.file(&cited, Some(&cited.id), Place::Spare(self.spare.len()));
        self.spare.push(cited);
    }

    /// Lists what running text or a note cites, unless it is known already.
    pub fn mention(&mut self, cited: Cited) -> Option<usize> {
        let is_described = cited.is_described();
        let known = match (cited.identifiers.first(), &cited.link) {
            (Some(own), _) if !is_described => own.key(),
            (None, Some(link)) if !is_described => address(link),
            _ => cited.text.clone(),
        };
        self.find(&Handle::Same(known))
            .or_else(|| self.list(cited, None))
    }

    pub fn find(&mut self, handle: &Handle) -> Option<usize> {
        match *self.places.get(handle)? {
            Place::Listed(position) => Some(position),
            Place::Spare(at) => {
                let mut cited = self.spare[at].clone();
                cited.supplied = self.shelf.named_by(&cited, &[]);
                self.list(cited, Some(&self.spare[at].id.clone()))
            }
        }
    }

    pub fn uses_spare(&self) -> bool {
        self.spare
            .iter()
            .any(|cited| self.ids.contains_key(&cited.id))
    }

    pub fn has_spare(&self) -> bool {
        !self.spare.is_empty()
    }

    /// The first to bear a handle keeps it, and a listed entry takes it from a spare one.
    fn file(&mut self, cited: &Cited, label: Option<&str>, place: Place) {
        let mut handles = vec![Handle::Same(cited.text.clone())];
        handles.extend(label.map(|label| Handle::Key(label.to_lowercase())));
        handles.extend(cited.identifiers.iter().map(|own| Handle::Same(own.key())));
        handles.extend(
            cited
                .link
                .as_deref()
                .map(|link| Handle::Same(address(link))),
        );
        if let Some(year) = cited.work.year {
            let lettered = words(&cited.text)
                .into_iter()
                .find(|word| word.len() == 5 && word.starts_with(&year.to_string()));
            let years = lettered.into_iter().chain([year.to_string()]);
            let names = names::first(&cited.work.authors.join("; "));
            // A body is often cited by its initials.
            let initials = names.iter().filter_map(|word| word.chars().next());
            let initials = Some(initials.collect::<String>()).filter(|own| own.len() > 1);
            let names = Vec::from_iter(names.into_iter().chain(initials));
            for year in years {
                let of = |name: &String| Handle::AuthorYear(name.clone(), year.clone());
                handles.extend(names.iter().map(of));
            }
        }
        for handle in handles {
            let known = self.places.entry(handle).or_insert(place);
            if let (Place::Spare(_), Place::Listed(_)) = (*known, place) {
                *known = place;
            }
        }
    }
}
