//! The report as one page, with no script.

mod direction;
mod document;
mod parts;
pub(crate) mod shell;

use maud::html;
use tribunal_core::result::{Body, RunResult};
use tribunal_text::document::Document;

use self::document::Marked;
pub use self::document::RenderError;
use crate::safe::line;
use crate::unmarked;
use crate::view::words::SEPARATOR;
use crate::view::{Block, Content, Indexed, Section, Table, View, ledger};

/// With the text that was checked where that can be shown, since a page without it is better than none.
pub fn html_with(result: &RunResult, subject: Subject) -> Result<String, RenderError> {
    match subject {
        Subject::Draft(draft) => html_of_draft(result, draft),
        Subject::Description(text) => html(result, Some(text)),
        Subject::Unknown => return html(result, None),
    }
    .or_else(|_| html(result, None))
}

/// What a page shows beside a result.
#[derive(Clone, Copy)]
pub enum Subject<'a> {
    Unknown,
    Draft(&'a Document),
    Description(&'a str),
}

/// As [`html`], showing the draft without its markup.
pub fn html_of_draft(result: &RunResult, draft: &Document) -> Result<String, RenderError> {
    let mut shown = result.clone();
    if let Body::Document(verdicts) = &mut shown.body
        && let Some(moved) = unmarked::shown_in(draft, verdicts)
    {
        **verdicts = moved;
    }
    html(&shown, Some(draft.text()))
}

/// `document` is the text that was verified. With it, a document's page marks each claim in
/// place; without it, the page quotes each claim's passage. For a review it is the description.
pub fn html(result: &RunResult, document: Option<&str>) -> Result<String, RenderError> {
    let indexed = Indexed::of(result);
    let view = View::of_indexed(&indexed);
    let record = ledger::tables(&indexed, &view);
    Ok(match (&result.body, document) {
        (Body::Document(found), Some(text)) => of_view(
            &view,
            Some(Marked::new(text, found, view.claims())?),
            &record,
        ),
        (Body::Review(_) | Body::Consult(_), Some(text)) => {
            of_view(&view.describing(text), None, &record)
        }
        _ => of_view(&view, None, &record),
    })
}

pub(crate) fn plain_page(view: &View) -> String {
    of_view(view, None, &[])
}

fn of_view(view: &View, marked: Option<Marked>, record: &[Table]) -> String {
    let is_jumps = |block: &&Block| {
        matches!(
            block,
            Block::Section(Section {
                content: Content::Jumps(_),
                ..
            })
        )
    };
    let (leading, rest) = view
        .blocks
        .split_at(view.blocks.iter().take_while(is_jumps).count());
    let is_marked =
        |section: &Section| marked.is_some() && matches!(section.content, Content::Claims(_));
    let block = |block: &Block| match block {
        Block::Notice(notice) => parts::notice("notice", notice),
        Block::Section(section) if is_marked(section) => html! {},
        Block::Section(section) => parts::section(section),
    };
    let body = html! {
        main class=[marked.as_ref().map(|_| "wide")] {
            @if let Some(lead) = &view.lead { (parts::notice("notice lead", lead)) }
            (parts::head(&view.head))
            @for own in leading { (block(own)) }
            @if let Some(marked) = &marked { (marked.section()) }
            @for own in rest { (block(own)) }
            (parts::other_sources(&view.other_sources))
            @for table in &view.tables { (parts::table(table, " ")) }
            @if !record.is_empty() {
                section.record { h2 { "The record" } @for table in record { (parts::table(table, "\n")) } }
            }
            footer { @for note in &view.footer { p { (line(note)) } } }
        }
    };
    shell::page(&title(view), &body, None)
}

fn title(view: &View) -> String {
    let word = &view.head.label.word;
    let gap = view.lead.as_ref().map_or("", |_| " (incomplete)");
    let subject = view.head.subject.as_deref().unwrap_or(view.head.kind);
    format!("{word}{gap}: {subject}{SEPARATOR}Tribunal")
}
