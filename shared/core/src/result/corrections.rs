//! Makes a result's corrections in a text, for the command and the page alike.

use super::{Choice, Edit, Edited, Finding, RunResult};

/// Which corrections are made. A dismissed one never is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Corrections {
    /// For a person to accept or reject in the file.
    Proposed,
    Accepted,
}

impl Corrections {
    fn include(self, finding: &Finding) -> bool {
        self == Self::Proposed
            || finding
                .decision
                .is_some_and(|own| own.choice == Choice::Accepted)
    }
}

impl Finding<'_> {
    pub fn edit_among(&self, corrections: Corrections) -> Option<&Edit> {
        self.edit.as_ref().filter(|_| corrections.include(self))
    }
}

impl RunResult {
    /// `edited` is what has since become of the text that was `checked`, or that same text.
    pub fn corrected(&self, corrections: Corrections, checked: &str, edited: &str) -> Edited {
        // A result's offsets do not count a byte order mark.
        let [checked, draft] =
            [checked, edited].map(|own| own.strip_prefix('\u{feff}').unwrap_or(own));
        let edit = |own: &Finding| match (&own.edit, own.place()) {
            (edit, _) if checked == draft => edit.clone(),
            (Some(edit), Some(sentence)) => {
                edit.moved(sentence.start..sentence.end, checked, draft)
            }
            (Some(edit), None) => edit.moved(edit.start..edit.end, checked, draft),
            (None, _) => None,
        };
        let findings = self.findings();
        let wanted =
            (findings.iter()).filter(|own| own.correction().is_some() && corrections.include(own));
        let edits = Vec::from_iter(wanted.map(edit));
        let mut done = Edit::apply(edits.iter().flatten(), draft);
        done.text
            .insert_str(0, &edited[..edited.len() - draft.len()]);
        done.left += edits.iter().filter(|own| own.is_none()).count();
        done
    }
}
