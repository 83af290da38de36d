//! The caller's own documents, made ready once for all the claims of a run.

use std::collections::HashSet;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::copies::Original;
use super::index::Index;
use super::languages::Languages;
use super::rank::Matches;
use crate::evidence::retraction::Retractions;
use crate::evidence::{Exhibit, Origin, Passage};
use crate::files::File;
use crate::result::caveat::Doubt;
use crate::task::Task;
use tribunal_text::scope::is_excluded;
use tribunal_text::wording::among;

/// Below this share of a claim's words in any one passage, the source probably uses others.
const POOR_MATCH: f64 = 0.6;

const VERSIONS: &str =
    "backup bak copy draft earlier final old prev previous rev revised v version";

pub struct Supplied {
    pub(super) index: Index,
    /// The text that is being verified, which is no evidence for itself.
    pub(super) original: Option<Original>,
    pub(super) retractions: Retractions,
    pub(super) doubts: Vec<Doubt>,
    languages: OnceLock<Languages>,
}

impl Supplied {
    /// `files` are all of the task's evidence, and `verified` the claim or the draft.
    pub fn new(task: &Task, files: &[File], verified: Option<&File>, received_at: &str) -> Self {
        let mut documents = named(files, received_at);
        let (mut doubts, given) = (Vec::new(), documents.len());
        if let Some(options) = task.verify_options() {
            documents.retain(|document| {
                let url = document.origin.url.as_deref();
                !url.is_some_and(|url| is_excluded(url, &options.exclude_domains))
            });
            doubts.extend((documents.len() < given).then_some(Doubt::DomainExcluded));
        }
        let original = verified.map(|own| Original::new(own.document.text()));
        // A caller may well give the one sentence that settles a claim.
        if let (Some(original), Task::Document { .. } | Task::Review { .. }) = (&original, task) {
            let name = verified.and_then(|own| own.name.as_deref());
            doubts.extend(set_copies_aside(&mut documents, original, name));
        }
        Self {
            original,
            doubts,
            ..Self::indexed(documents)
        }
    }

    /// Adds what was found while the caller's texts were read.
    pub fn doubting(mut self, doubts: Vec<Doubt>) -> Self {
        self.doubts.extend(doubts);
        self
    }

    /// For measuring retrieval alone, where no one text is being verified.
    pub fn of_documents(files: &[File]) -> Self {
        Self::indexed(named(files, ""))
    }

    /// One source by itself, for judging a claim that cites it.
    pub fn alone(source: Exhibit) -> Self {
        Self::indexed(vec![source])
    }

    /// What it would take to show all of it.
    pub fn tokens(&self) -> usize {
        self.index.tokens
    }

    /// All of it, as a first round shows it when it fits.
    pub fn whole(&self) -> impl Iterator<Item = Passage> {
        self.index.whole().zip(0..).map(|(mut passage, number)| {
            (passage.number, passage.setting.supplied) = (number, true);
            passage
        })
    }

    /// About the documents themselves, whichever claim they are read for.
    pub fn doubts(&self) -> &[Doubt] {
        &self.doubts
    }

    /// `None` for a file that was left out.
    pub fn exhibit_of(&self, file: &File) -> Option<&Exhibit> {
        let mut all = self.index.documents.iter();
        all.find(|exhibit| Arc::ptr_eq(&exhibit.document, &file.document))
    }

    fn indexed(mut documents: Vec<Exhibit>) -> Self {
        let retractions = Retractions::among(documents.iter().map(|d| &d.origin), &[]);
        documents
            .iter_mut()
            .for_each(|d| retractions.mark(&mut d.origin));
        Self {
            index: Index::new(documents),
            original: None,
            retractions,
            doubts: Vec::new(),
            languages: OnceLock::new(),
        }
    }

    /// `Some` when the documents are too long to show in `tokens`, and the claim's own words are
    /// unlikely to find the right passages. It holds their languages, as far as those are known.
    pub fn need_other_words(&self, claim: &str, tokens: usize) -> Option<Vec<&'static str>> {
        if self.index.tokens <= tokens {
            return None;
        }
        let languages = self.languages.get_or_init(|| Languages::of(&self.index));
        let is_poor = || Matches::find(&self.index, &[claim]).best_coverage() < POOR_MATCH;
        (languages.differ_from(claim) || is_poor()).then(|| languages.names())
    }
}

/// The draft itself goes. Another version of it stays, since it may be the source, and asks for
/// review. A longer source that the draft only follows closely is evidence like any other.
fn set_copies_aside(
    documents: &mut Vec<Exhibit>,
    draft: &Original,
    name: Option<&str>,
) -> Vec<Doubt> {
    let (mut versions, mut copies) = (Vec::new(), Vec::new());
    documents.retain(|given| {
        let (text, title) = (given.text(), || given.origin.title.clone());
        let is_version =
            || is_named_as_version(&given.origin.title, name) && draft.is_version_of(text);
        if !draft.is_copied_by(text) {
            versions.extend(is_version().then(title));
            return true;
        }
        let (holds_draft, adds_little) = (draft.is_held_by(text), draft.holds_most_of(text));
        // What it has besides the draft could be a correction, and is not read.
        let is_earlier = || adds_little && draft.keeps_order_in(text) || is_version();
        if holds_draft && !adds_little || !holds_draft && is_earlier() {
            versions.push(title());
        }
        copies.extend(holds_draft.then(title));
        !holds_draft
    });
    let versions = (!versions.is_empty()).then_some(Doubt::CopySupplied(versions));
    let copies = (!copies.is_empty()).then_some(Doubt::CopyNotRead(copies));
    versions.into_iter().chain(copies).collect()
}

/// By their words alone, an earlier version cannot be told from a source that is closely followed.
fn is_named_as_version(title: &str, draft: Option<&str>) -> bool {
    let words = |path: &str| -> Vec<String> {
        let stem = Path::new(path)
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        let all = stem
            .split(|c: char| !c.is_alphabetic())
            .filter(|word| !word.is_empty());
        all.map(str::to_owned).collect()
    };
    let own = words(title);
    draft.is_some_and(|draft| !own.is_empty() && words(draft).first() == own.first())
        || own.iter().any(|word| among(VERSIONS, word))
}

/// A source is known by its title and URL, so two files of one name would be cited as one.
fn named(files: &[File], received_at: &str) -> Vec<Exhibit> {
    let mut seen = HashSet::new();
    let name = |(number, file): (usize, &File)| {
        let mut title = file
            .name
            .clone()
            .unwrap_or_else(|| format!("Document {number}"));
        if file.url.is_none() && !seen.insert(title.clone()) {
            title += &format!(" (document {number})");
        }
        let origin = Origin {
            title,
            url: file.url.clone(),
            published: None,
            retrieved_at: received_at.to_owned(),
            retracted: false,
            sha256: file.sha256.clone(),
        };
        let document = file.document.clone();
        Exhibit { origin, document }
    };
    let usable = (1..).zip(files).filter(|(_, file)| file.is_evidence());
    usable.map(name).collect()
}
