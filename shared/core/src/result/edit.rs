//! A correction as a change to the draft's file.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tribunal_text::wording::{plain, single_spaced};

/// Offsets count characters, as in a claim.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Edit {
    pub start: usize,
    pub end: usize,
    /// What stands there, by which another version of the draft is known and left alone.
    pub old: String,
    /// Escaped for the draft's format.
    pub new: String,
}

/// A text with edits made in it.
#[derive(Debug, PartialEq, Eq)]
pub struct Edited {
    pub text: String,
    pub made: usize,
    /// Those that overlap another, or whose words are not there.
    pub left: usize,
}

impl Edit {
    pub fn apply<'a>(edits: impl IntoIterator<Item = &'a Self>, draft: &str) -> Edited {
        let mut edits = Vec::from_iter(edits);
        edits.sort();
        // Two problems of one sentence can ask for the same change.
        edits.dedup();
        let starts = draft.char_indices().map(|(at, _)| at);
        let bytes: Vec<usize> = starts.chain([draft.len()]).collect();
        let (mut text, mut copied, mut reach, mut made) = (String::new(), 0, 0, 0);
        for (at, edit) in edits.iter().enumerate() {
            // Which of two corrections of the same words is right is for a person to say.
            let clashes =
                edit.start < reach || edits.get(at + 1).is_some_and(|next| next.start < edit.end);
            reach = reach.max(edit.end);
            if let Some((&from, &to)) = bytes.get(edit.start).zip(bytes.get(edit.end))
                && !clashes
                && draft.get(from..to) == Some(&edit.old)
            {
                text.extend([&draft[copied..from], &edit.new]);
                (copied, made) = (to, made + 1);
            }
        }
        text += &draft[copied..];
        Edited {
            text,
            made,
            left: edits.len() - made,
        }
    }

    /// A correction is a model's or an index's text, and must not become the draft's markup.
    pub fn escaped(correction: &str, old: &str, file_name: &str) -> String {
        let ending = file_name.rsplit_once('.').unwrap_or_default().1;
        let ending = ending.to_ascii_lowercase();
        let escaped = |c: char| match (ending.as_str(), c) {
            // The writer's own markup is meant.
            _ if old.contains(c) && !old.contains(&format!("\\{c}")) => c.to_string(),
            ("html" | "htm" | "xhtml", '<' | '>' | '&') => format!("&#{};", u32::from(c)),
            (
                "md" | "markdown" | "mdown" | "mkd" | "mdx",
                '<' | '[' | ']' | '*' | '_' | '`' | '|' | '\\' | '{',
            )
            | ("tex" | "ltx", '%' | '&' | '$' | '#' | '_' | '{' | '}') => format!("\\{c}"),
            ("tex" | "ltx", '\\') => "\\textbackslash{}".to_owned(),
            ("tex" | "ltx", '~') => "\\textasciitilde{}".to_owned(),
            ("tex" | "ltx", '^') => "\\textasciicircum{}".to_owned(),
            _ => c.to_string(),
        };
        plain(&single_spaced(correction))
            .chars()
            .map(escaped)
            .collect()
    }
}
