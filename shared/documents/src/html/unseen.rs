//! Which elements a reader does not see, or sees only around the text.

use html5gum::StartTag;
use tribunal_text::document::{Cites, Omission};

use super::{Page, attribute, is_never_prose, is_picture, style};

impl Page<'_, '_> {
    /// Notes what a reader might have expected to find.
    pub(super) fn is_left_out(&mut self, name: &str, tag: &StartTag<usize>) -> bool {
        let is_draft = self.flow.builder().is_draft();
        match name {
            // Some pages hide themselves until their script has run.
            "html" | "body" | "main" => return false,
            "title" | "desc" | "metadata" if self.is_inside("svg") => return true,
            // In an abstract's markup, a title is a heading.
            "title" => return self.is_whole && !is_draft,
            _ => {}
        }
        let lower = |key| attribute(tag, key).map(|value| value.to_ascii_lowercase());
        let style = style(tag);
        let has_rule = |wanted: &[&str]| {
            style
                .split(';')
                .any(|rule| wanted.iter().any(|w| rule.starts_with(w)))
        };
        if matches!(name, "del" | "s" | "strike") || has_rule(&["text-decoration:line-through"]) {
            self.flow.builder().leave_out(Omission::Deletions);
            return true;
        }
        if lower("hidden").is_some_and(|value| value != "until-found")
            || has_rule(&["display:none", "visibility:hidden"])
            || name == "noscript" && is_draft
        {
            self.flow.builder().leave_out(Omission::HiddenText);
            return true;
        }
        let (class, role) = (
            lower("class").unwrap_or_default(),
            lower("role").unwrap_or_default(),
        );
        // As pandoc and LibreOffice mark the call of a note.
        if role == "doc-noteref"
            || matches!(&*class, "footnote-ref" | "sdfootnoteanc" | "sdendnoteanc")
        {
            let target = attribute(tag, "href").unwrap_or_default();
            self.flow.prose().cite(Cites::Footnote(
                target.replace(|c: char| !c.is_numeric(), ""),
            ));
            return true;
        }
        self.note_embedded(name, tag);
        let has_class = |wanted: &str| class.split_whitespace().any(|own| own == wanted);
        let is_notes_mark =
            role == "doc-backlink" || has_class("sdfootnotesym") || has_class("sdendnotesym");
        let is_furniture = matches!(name, "nav" | "button" | "dialog" | "svg")
            || matches!(&*role, "navigation" | "search" | "menu" | "dialog")
            || name == "sup" && has_class("reference")
            || has_class("mw-editsection");
        match name {
            _ if is_notes_mark => true,
            _ if is_furniture => !is_draft,
            "option" => !self.is_chosen(tag),
            "select" | "textarea" => false,
            "template" => attribute(tag, "shadowrootmode").is_none(),
            _ => is_never_prose(name),
        }
    }

    /// Whether only its prose is read, as in a source's footer, which is mostly links.
    pub(super) fn is_sifted(&mut self, name: &str, tag: &StartTag<usize>) -> bool {
        let role = attribute(tag, "role")
            .unwrap_or_default()
            .to_ascii_lowercase();
        let texts = ["article", "blockquote", "figure", "main"];
        let is_margin = name == "footer" && !texts.iter().any(|name| self.is_inside(name))
            || matches!(&*role, "banner" | "contentinfo");
        is_margin && !self.flow.builder().is_draft()
    }

    /// Notes an element that shows what is not in the page's text.
    fn note_embedded(&mut self, name: &str, tag: &StartTag<usize>) {
        let builder = self.flow.builder();
        match name {
            "img" | "svg" | "video" | "audio" => builder.leave_out(Omission::Pictures),
            "canvas" => builder.leave_out(Omission::Charts),
            "iframe" | "frame" | "object" | "embed" => {
                let address = attribute(tag, "src").or(attribute(tag, "data"));
                let address = address.unwrap_or_default();
                if is_picture(&address) {
                    builder.leave_out(Omission::Pictures);
                } else if builder.is_draft() && !address.is_empty() {
                    builder.skip_included(&address);
                } else {
                    builder.leave_out(Omission::Charts);
                }
            }
            _ => {}
        }
    }
}
