//! The corrections as a unified diff. Tribunal never edits a draft itself.

use similar::TextDiff;
use tribunal_core::result::{Corrections, RunResult};

pub struct Patch {
    pub diff: String,
    pub made: usize,
    /// Corrections whose words have no one sure place in the draft.
    pub left: usize,
}

/// `file` is all of the draft at `path`.
pub fn of(result: &RunResult, path: &str, file: &str) -> Patch {
    let edited = result.corrected(Corrections::Proposed, file, file);
    Patch {
        diff: diff(path, file, &edited.text),
        made: edited.made,
        left: edited.left,
    }
}

/// Git ends a line only at a line feed, so the lines are cut here.
fn diff(path: &str, before: &str, after: &str) -> String {
    let [before, after] = [before, after].map(|text| Vec::from_iter(text.split_inclusive('\n')));
    // A tab ends a name that has a space in it.
    let [old, new] = ["a", "b"].map(|side| {
        format!(
            "{side}/{path}{}",
            if path.contains(' ') { "\t" } else { "" }
        )
    });
    let diff = TextDiff::configure()
        .newline_terminated(true)
        .diff_slices(&before, &after);
    diff.unified_diff().header(&old, &new).to_string()
}
