//! A correction as a change to the draft's file.

use std::collections::BTreeSet;
use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tribunal_text::wording::{plain, single_spaced};

/// Offsets count characters, as in a claim.
#[derive(
    Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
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
    /// Those of `edits` that can be made in `draft`, in its order, each with its bytes.
    pub fn placed<'a>(
        edits: impl IntoIterator<Item = &'a Self>,
        draft: &str,
    ) -> Vec<(&'a Self, Range<usize>)> {
        // Two problems of one sentence can ask for the same change.
        let edits = Vec::from_iter(BTreeSet::from_iter(edits));
        let starts = draft.char_indices().map(|(at, _)| at);
        let bytes: Vec<usize> = starts.chain([draft.len()]).collect();
        let (mut placed, mut reach) = (Vec::new(), 0);
        for (at, edit) in edits.iter().enumerate() {
            // Which of two corrections of the same words is right is for a person to say.
            let clashes =
                edit.start < reach || edits.get(at + 1).is_some_and(|next| next.start < edit.end);
            reach = reach.max(edit.end);
            if let Some((&from, &to)) = bytes.get(edit.start).zip(bytes.get(edit.end))
                && !clashes
                && draft.get(from..to) == Some(&edit.old)
            {
                placed.push((*edit, from..to));
            }
        }
        placed
    }

    pub fn apply<'a>(edits: impl IntoIterator<Item = &'a Self>, draft: &str) -> Edited {
        let edits = BTreeSet::from_iter(edits);
        let placed = Self::placed(edits.iter().copied(), draft);
        let (mut text, mut copied) = (String::new(), 0);
        for (edit, at) in &placed {
            text.extend([&draft[copied..at.start], &edit.new]);
            copied = at.end;
        }
        text += &draft[copied..];
        Edited {
            text,
            made: placed.len(),
            left: edits.len() - placed.len(),
        }
    }

    /// Where it really begins, and its two texts without what they share at either end.
    pub(super) fn narrowed(&self) -> (usize, &str, &str) {
        let shared = |pairs: &mut dyn Iterator<Item = (char, char)>| -> usize {
            pairs
                .take_while(|(a, b)| a == b)
                .map(|own| own.0.len_utf8())
                .sum()
        };
        let lead = shared(&mut self.old.chars().zip(self.new.chars()));
        let (old, new) = (&self.old[lead..], &self.new[lead..]);
        let tail = shared(&mut old.chars().rev().zip(new.chars().rev()));
        (
            self.start + self.old[..lead].chars().count(),
            &old[..old.len() - tail],
            &new[..new.len() - tail],
        )
    }

    /// For a draft that was `checked`, and has been `edited` since. `sentence` is the characters that
    /// this stood in. `None` when that has changed, or could be one of its copies.
    pub fn moved(&self, sentence: Range<usize>, checked: &str, edited: &str) -> Option<Self> {
        let byte = |character: usize| {
            let starts = checked.char_indices().map(|(at, _)| at);
            starts.chain([checked.len()]).nth(character)
        };
        let (from, to) = (byte(sentence.start)?, byte(sentence.end)?);
        let words = checked.get(from..to).filter(|own| !own.is_empty())?;
        let copies = |text: &str| text.matches(words).count();
        let at = match copies(checked) {
            count if count != copies(edited) => return None,
            _ if edited.starts_with(&checked[..to]) => from,
            _ if edited.ends_with(&checked[from..]) => edited.len() - checked[from..].len(),
            1 => edited.find(words)?,
            _ => return None,
        };
        // `45` also stands in `450`.
        let is_edge =
            |was: Option<char>, is: Option<char>| is == was || is.is_none_or(char::is_whitespace);
        let begins = is_edge(
            checked[..from].chars().next_back(),
            edited[..at].chars().next_back(),
        );
        let ends = is_edge(
            checked[to..].chars().next(),
            edited[at + words.len()..].chars().next(),
        );
        (begins && ends).then_some(())?;
        let shifted =
            |own: usize| Some(edited[..at].chars().count() + own.checked_sub(sentence.start)?);
        Some(Self {
            start: shifted(self.start)?,
            end: shifted(self.end)?,
            ..self.clone()
        })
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
