//! Reads the texts that a caller typed or pasted, which may hold markup or a table.

use chrono::Utc;
use tribunal_core::evidence::{Origin, Passage};
use tribunal_core::files::{File, Files, sha256};
use tribunal_core::review::DESCRIPTION;
use tribunal_core::task::{CallerDocument, Concept, Task};
use tribunal_documents::{Hint, read_text};
use tribunal_text::date::timestamp;
use tribunal_text::document::{Document, Sentence};
use tribunal_text::sentences;

/// A title such as `sales.csv` says what the text is.
pub fn read(texts: &[CallerDocument]) -> Vec<File> {
    let read = |given: &CallerDocument| {
        let hint = Hint::from_file_name(given.title.as_deref().unwrap_or_default());
        given.to_file(read_text(&given.text, hint, false))
    };
    texts.iter().map(read).collect()
}

/// `None` for a task that has no draft.
pub(crate) fn draft(task: &Task, files: &Files) -> Option<File> {
    let text = match task {
        Task::Document { text, .. } => text,
        Task::Review { concept, .. } => &concept.description,
        Task::Claim { .. } => return None,
    };
    let typed =
        || File::new(None, None, read_text(text, Hint::default(), true)).with_digest(sha256(text));
    Some(files.draft.clone().unwrap_or_else(typed))
}

/// A concept's description as a passage that follows the `evidence`, so that a finding can cite it.
pub(crate) fn description(concept: &Concept, files: &Files, evidence: &[Passage]) -> Passage {
    let typed = || {
        File::new(None, None, Document::plain(&concept.description))
            .with_digest(sha256(&concept.description))
    };
    let File {
        document, sha256, ..
    } = files.draft.clone().unwrap_or_else(typed);
    let origin = Origin {
        title: DESCRIPTION.to_owned(),
        url: None,
        published: None,
        retrieved_at: timestamp(Utc::now()),
        retracted: false,
        sha256,
    };
    let read = |own: Sentence| {
        (
            sentences::clean(&document.text()[own.bytes.clone()]),
            document.locate(own.bytes.start, None),
        )
    };
    let (sentences, locators) = document.sentences().into_iter().map(read).unzip();
    let number = evidence.iter().map(|passage| passage.number + 1).max();
    Passage {
        locators,
        ..Passage::new(number.unwrap_or(0), origin, sentences)
    }
}

/// The text that a task verifies, in the form in which a result quotes it.
pub(crate) fn as_written(task: &Task, draft: Option<&File>) -> String {
    match (task, draft) {
        (_, Some(draft)) => (draft.document.written().iter())
            .flat_map(|own| [&*own.lead, &own.words])
            .collect(),
        (Task::Claim { claim, .. }, None) => claim.clone(),
        _ => String::new(),
    }
}
