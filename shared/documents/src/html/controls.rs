//! What a form shows, and the other words that stand in attributes.

use html5gum::{StartTag, Token, Tokenizer};

use super::{Page, attribute};

/// Which of the open list's options show.
#[derive(Default, Clone, Copy, PartialEq)]
pub(super) enum Choice {
    #[default]
    All,
    First,
    Selected,
}

impl Page<'_, '_> {
    pub(super) fn input(&mut self, tag: &StartTag<usize>) {
        let kind = attribute(tag, "type").unwrap_or_default();
        let is_draft = self.flow.builder().is_draft();
        match &*kind.to_ascii_lowercase() {
            "checkbox" | "radio" => {
                let is_ticked = attribute(tag, "checked").is_some();
                self.flow
                    .prose()
                    .push(if is_ticked { " [x] " } else { " [ ] " });
            }
            "hidden" | "password" | "color" | "range" | "file" | "image" => {}
            "button" | "submit" | "reset" | "search" if !is_draft => {}
            _ if attribute(tag, "value").is_some_and(|own| !own.is_empty()) => {
                self.write_attribute(tag, "value")
            }
            _ if is_draft => self.write_attribute(tag, "placeholder"),
            _ => {}
        }
    }

    /// Looks ahead to the end of the list, since its first option shows only if none is selected.
    pub(super) fn open_list(&mut self, tag: &StartTag<usize>) {
        let rest = self
            .source
            .get(self.part.start + tag.span.end..self.part.end);
        let tokens = Tokenizer::new(rest.unwrap_or_default()).map_while(|Ok(token)| match token {
            Token::StartTag(tag) if **tag.name == *b"select" => None,
            Token::EndTag(tag) if **tag.name == *b"select" => None,
            Token::StartTag(tag) => Some(tag.attributes.contains_key(&b"selected"[..])),
            _ => Some(false),
        });
        self.choice = match attribute(tag, "multiple").or(attribute(tag, "size")) {
            Some(_) => Choice::All,
            None if { tokens }.any(|is_selected| is_selected) => Choice::Selected,
            None => Choice::First,
        };
    }

    pub(super) fn is_chosen(&mut self, option: &StartTag<usize>) -> bool {
        match self.choice {
            Choice::All => true,
            Choice::Selected => attribute(option, "selected").is_some(),
            Choice::First => {
                self.choice = Choice::Selected;
                true
            }
        }
    }

    pub(super) fn write_attribute(&mut self, tag: &StartTag<usize>, key: &str) {
        let Some(value) = attribute(tag, key) else {
            return;
        };
        let whole = self.part.start + tag.span.start..self.part.start + tag.span.end;
        let found = self
            .source
            .get(whole.clone())
            .and_then(|own| own.rfind(&value));
        let start = found.map(|at| whole.start + at);
        let prose = self.flow.prose();
        prose.space();
        prose.push_from(
            &value,
            self.source,
            start.map_or(whole, |at| at..at + value.len()),
        );
        prose.space();
    }
}
