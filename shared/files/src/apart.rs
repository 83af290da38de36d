//! Text that stands outside the running text: page headers and footers, and boxes over a sheet.

use std::collections::HashSet;

use tribunal_documents::Flow;
use tribunal_text::document::{Builder, Kind, Position, Prose};

/// Stands for a field that gives the page's number, or the count of pages.
pub(crate) const PAGE_FIELD: &str = "\u{e000}";
/// As in `Page 2 of 3`.
pub(crate) const PAGE_WORDS: [&str; 4] = ["page", "seite", "página", "pagina"];
pub(crate) const OF_WORDS: [&str; 6] = ["of", "von", "sur", "de", "di", "van"];

/// The blocks that `write` gives. What it leaves unread is noted in `builder`.
pub(crate) fn gather(builder: &mut Builder<'_>, write: impl FnOnce(&mut Flow<'_>)) -> Vec<String> {
    let mut flow = Flow::new(Builder::new(usize::MAX).for_draft(builder.is_draft()));
    write(&mut flow);
    let document = flow.finish().finish().unwrap_or_default();
    let unread = document.unread().iter().cloned();
    unread.for_each(|unread| builder.skip(unread));
    let blocks = 0..document.blocks().len();
    blocks.map(|at| document.words_of(at).to_owned()).collect()
}

/// Writes each distinct line once, without its page number. They belong before the text, where
/// they are under no heading and in no list of references.
pub(crate) fn write_margins(builder: &mut Builder<'_>, lines: &[String]) {
    let mut seen = HashSet::new();
    builder.place(Some(Position::Margin));
    for line in lines.iter().map(|line| without_page_number(line)) {
        if line.contains(char::is_alphanumeric) && seen.insert(line.clone()) {
            builder.block(Kind::Paragraph, Prose::from(&*line));
        }
    }
    builder.place(None);
}

fn without_page_number(line: &str) -> String {
    if !line.contains(PAGE_FIELD) {
        return line.to_owned();
    }
    let spaced = line.replace(PAGE_FIELD, &format!(" {PAGE_FIELD} "));
    let is_mark = |word: &str| !word.contains(char::is_alphanumeric);
    let (mut kept, mut last_field) = (Vec::<&str>::new(), None);
    for word in spaced.split_whitespace() {
        if word != PAGE_FIELD {
            kept.push(word);
            continue;
        }
        let is_count = last_field.is_some_and(|at| at + 1 == kept.len());
        let labels = if is_count { &OF_WORDS[..] } else { &PAGE_WORDS };
        kept.pop_if(|last| labels.contains(&&*last.to_lowercase()) || matches!(*last, "p." | "/"));
        last_field = Some(kept.len());
    }
    while kept.pop_if(|last| is_mark(last) && *last != "%").is_some() {}
    let first = kept
        .iter()
        .take_while(|word| matches!(**word, "|" | "-" | "–" | "—" | "·"))
        .count();
    kept[first..].join(" ")
}
