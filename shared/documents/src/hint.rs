//! What a name or a header says about a file. The content has the last word, since both often lie.

use encoding_rs::Encoding;
use mime::Mime;
use serde::{Deserialize, Serialize};

use crate::{bibtex, delimited, json, latex, ris, subtitles};

/// The default knows nothing, as for standard input.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hint {
    pub(crate) format: Option<Format>,
    charset: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Format {
    Plain,
    Markdown,
    Html,
    Subtitles,
    Delimited,
    Json,
    Mail,
    Bibtex,
    Ris,
    Latex,
}

impl Hint {
    /// Takes a whole path too.
    pub fn from_file_name(name: &str) -> Self {
        let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
        let format = match extension.trim().to_ascii_lowercase().as_str() {
            "txt" | "text" => Some(Format::Plain),
            "md" | "markdown" | "mdown" | "mkd" | "mdx" => Some(Format::Markdown),
            "html" | "htm" | "xhtml" => Some(Format::Html),
            "csv" | "tsv" | "tab" => Some(Format::Delimited),
            "json" | "jsonl" | "ndjson" => Some(Format::Json),
            "bib" | "bibtex" => Some(Format::Bibtex),
            "tex" | "ltx" | "bbl" => Some(Format::Latex),
            "eml" => Some(Format::Mail),
            _ => None,
        };
        Self {
            format,
            charset: None,
        }
    }

    /// Takes the value of a `Content-Type` header, with any `charset`.
    pub fn from_content_type(value: &str) -> Self {
        let Ok(media_type) = value.trim().parse::<Mime>() else {
            return Self::default();
        };
        let format = match media_type.essence_str() {
            "text/plain" => Some(Format::Plain),
            "text/markdown" | "text/x-markdown" => Some(Format::Markdown),
            "text/html" | "application/xhtml+xml" | "text/xml" | "application/xml" => {
                Some(Format::Html)
            }
            "text/csv" | "text/tab-separated-values" => Some(Format::Delimited),
            "application/json" => Some(Format::Json),
            "message/rfc822" => Some(Format::Mail),
            _ => None,
        };
        let charset = media_type
            .get_param(mime::CHARSET)
            .map(|label| label.to_string());
        Self { format, charset }
    }

    /// Many hosts serve every raw file as plain text, and then its address tells more.
    pub fn for_page(content_type: Option<&str>, path: &str) -> Self {
        let mut hint = Self::from_content_type(content_type.unwrap_or_default());
        if matches!(hint.format, None | Some(Format::Plain)) {
            hint.format = Self::from_file_name(path).format.or(hint.format);
        }
        hint
    }

    pub(crate) fn encoding(&self) -> Option<&'static Encoding> {
        Encoding::for_label_no_replacement(self.charset.as_ref()?.as_bytes())
    }

    pub(crate) fn format_of(&self, text: &str) -> Format {
        let trimmed = text.trim_start();
        let opening = trimmed[..trimmed.floor_char_boundary(1024)].to_ascii_lowercase();
        let has_prologue = opening.starts_with("<!") || opening.starts_with("<?xml");
        let is_page = opening.starts_with("<!doctype html")
            || opening.starts_with("<html")
            || has_prologue && opening.contains("<html");
        match self.format {
            _ if is_page => Format::Html,
            _ if subtitles::is_subtitles(trimmed) => Format::Subtitles,
            None | Some(Format::Plain) if ris::is_ris(trimmed) => Format::Ris,
            None | Some(Format::Plain) if latex::is_latex(text) => Format::Latex,
            None | Some(Format::Plain)
                if bibtex::has_entry(text) && !text.lines().any(|line| line.starts_with("# ")) =>
            {
                Format::Bibtex
            }
            Some(Format::Plain) if delimited::is_delimited(text) => Format::Delimited,
            Some(format) => format,
            None if is_fragment(&opening, text) => Format::Html,
            None if json::is_json(trimmed) => Format::Json,
            None if text.lines().any(is_markdown) => Format::Markdown,
            None if delimited::is_delimited(text) => Format::Delimited,
            None => Format::Plain,
        }
    }
}

/// A prompt's own tags, such as `<context>`, are not HTML.
fn is_fragment(opening: &str, text: &str) -> bool {
    let name = opening
        .strip_prefix('<')
        .and_then(|rest| rest.split([' ', '>', '\n']).next());
    let is_html = |name: &str| {
        crate::html::is_block(name) || matches!(name, "head" | "meta" | "span" | "?xml")
    };
    name.is_some_and(is_html) && text.contains("</") && text.trim_end().ends_with('>')
}

fn is_markdown(line: &str) -> bool {
    let is_rule = |line: &str| line.bytes().all(|byte| b"|-: ".contains(&byte));
    ["# ", "## ", "### ", "```", "- [ ] ", "- [x] "]
        .iter()
        .any(|mark| line.starts_with(mark))
        || line.contains("](http")
        || line.starts_with("[^") && line.contains("]:")
        || line.contains('|') && line.contains("--") && is_rule(line)
}
