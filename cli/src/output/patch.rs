//! The corrections as a unified diff. Tribunal never edits a draft itself.

use std::ops::Range;

use similar::TextDiff;
use tribunal_core::result::RunResult;
use tribunal_report::plain;
use tribunal_text::wording::single_spaced;

const BYTE_ORDER_MARK: char = '\u{feff}';

pub struct Patch {
    pub diff: String,
    pub made: usize,
    /// Corrections whose words have no one sure place in the draft.
    pub left: usize,
}

/// `file` is all of the draft at `path`.
pub fn of(result: &RunResult, path: &str, file: &str) -> Patch {
    let skipped = file.len() - file.strip_prefix(BYTE_ORDER_MARK).unwrap_or(file).len();
    let bytes: Vec<usize> = file[skipped..]
        .char_indices()
        .map(|(at, _)| skipped + at)
        .chain([file.len()])
        .collect();
    let (mut edits, mut left) = (Vec::<(Range<usize>, String)>::new(), 0);
    for problem in result.body.verdicts().flat_map(|verdict| &verdict.problems) {
        let Some(correction) = &problem.correction else {
            continue;
        };
        let at = problem
            .start
            .zip(problem.end)
            .and_then(|(start, end)| Some(*bytes.get(start)?..*bytes.get(end)?));
        let is_there = |at: &Range<usize>| {
            file.get(at.clone()).map(single_spaced) == Some(single_spaced(&problem.words))
        };
        match at
            .filter(is_there)
            .map(|at| (at, as_text(correction, &problem.words, path)))
        {
            // Two claims of one sentence can find the same fault.
            Some(edit) if edits.contains(&edit) => {}
            Some(edit) => edits.push(edit),
            None => left += 1,
        }
    }
    // Which of two corrections of the same words is right is for a person to say.
    let clashes = |at: &Range<usize>| {
        edits
            .iter()
            .filter(|(own, _)| own.start < at.end && at.start < own.end)
            .count()
            > 1
    };
    let mut sure: Vec<_> = edits.iter().filter(|(at, _)| !clashes(at)).collect();
    sure.sort_by_key(|(at, _)| at.start);
    let mut corrected = file.to_owned();
    sure.iter()
        .rev()
        .for_each(|(at, words)| corrected.replace_range(at.clone(), words));
    Patch {
        diff: diff(path, file, &corrected),
        made: sure.len(),
        left: left + edits.len() - sure.len(),
    }
}

/// A correction is a model's text, and must not become the draft's markup.
fn as_text(correction: &str, words: &str, path: &str) -> String {
    let ending = path
        .rsplit('.')
        .next()
        .unwrap_or_default()
        .to_ascii_lowercase();
    let escaped = |c: char| match (ending.as_str(), c) {
        // The writer's own markup is meant.
        _ if words.contains(c) && !words.contains(&format!("\\{c}")) => c.to_string(),
        ("html" | "htm" | "xhtml", '<' | '>' | '&') => format!("&#{};", u32::from(c)),
        ("md" | "markdown" | "mdx", '<' | '[' | ']' | '*' | '_' | '`' | '|' | '\\' | '{') => {
            format!("\\{c}")
        }
        ("tex" | "ltx", '%' | '&' | '$' | '#' | '_' | '{' | '}') => format!("\\{c}"),
        ("tex" | "ltx", '\\') => "\\textbackslash{}".to_owned(),
        _ => c.to_string(),
    };
    plain(&single_spaced(correction))
        .chars()
        .map(escaped)
        .collect()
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
