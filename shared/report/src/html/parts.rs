//! The elements of a page. `assets/layout.js` makes the same ones for the App.
//!
//! `maud` escapes markup. Other people's text also goes through [`line`], which removes the rest.

use maud::{Markup, html};

use super::direction;
use crate::safe::line;
use crate::view::words::SEPARATOR;
use crate::view::{
    Claim, Content, FindingCard, Head, Item, Jump, Label, Notice, Problem, Quote, Reference,
    Remark, SeatCard, Section, SourceLine, Table,
};

pub(super) fn head(head: &Head) -> Markup {
    html! {
        header class=(head.label.tone.name()) {
            p.kind { "Tribunal" (SEPARATOR) (head.kind) }
            div.headline { h1 { (marked_word(&head.label)) } (figures(&head.figures)) }
            (paragraph("about", Some(&head.about.join(SEPARATOR))))
            (paragraph("subject", head.subject.as_deref()))
            (tallies(&head.tallies))
            (paragraph("summary", head.summary.as_deref()))
            (remarks("caveats", &head.caveats))
        }
    }
}

pub(super) fn notice(class: &str, notice: &Notice) -> Markup {
    html! {
        section class={ (class) " " (notice.tone.name()) } {
            h2 { (notice.title) }
            (items(&notice.items))
        }
    }
}

pub(super) fn section(section: &Section) -> Markup {
    let content = html! {
        (paragraph("note", section.note.as_deref()))
        @match &section.content {
            Content::Items(all) => (items(all)),
            Content::Jumps(all) => (list("jumps", all, jump)),
            Content::Problems(all) => (list("problems", all, problem)),
            Content::Quotes(all) => (quotes(all)),
            Content::Remarks(all) => (remarks("checks", all)),
            Content::Claims(all) => { @for one in all { (claim(one, one.origin.as_deref())) } }
            Content::References(all) => (references(all)),
            Content::Seats(all) => { div.seats { @for one in all { (seat(one)) } } }
            Content::Findings(all) => (list("findings", all, finding)),
            Content::Sources(all) => (sources(all)),
        }
    };
    match section.folded {
        Some(count) => folded(section.title, count, &content),
        None => html! { section { h2 { (section.title) } (content) } },
    }
}

fn jump(jump: &Jump) -> Markup {
    html! {
        li {
            a href={ "#" (jump.anchor) } {
                (label(&jump.label)) " " (quoted(&jump.words))
                @if let Some(correction) = &jump.correction { " → " (quoted(correction)) }
                @if let Some(place) = &jump.place { " " span.facts { (line(place)) } }
            }
        }
    }
}

fn quoted(words: &str) -> Markup {
    html! { q dir=[direction::of(words)] { (line(words)) } }
}

pub(super) fn claim(claim: &Claim, origin: Option<&str>) -> Markup {
    html! {
        article class={ "claim " (claim.label.tone.name()) } id={ "claim-" (claim.number) } {
            div.top {
                span.id { (claim.number) } (label(&claim.label))
                @if let Some(change) = &claim.change { (label(change)) }
                (figures(&[claim.place.as_slice(), &claim.figures].concat()))
            }
            h3 dir=[direction::of(&claim.claim)] { (line(&claim.claim)) }
            (paragraph("note", origin))
            (paragraph("summary", Some(&claim.summary)))
            (remarks("caveats", &claim.caveats))
            (list("problems", &claim.problems, problem))
            (quotes(&claim.quotes))
            (remarks("checks", &claim.checks))
        }
    }
}

pub(super) fn other_sources(all: &[SourceLine]) -> Markup {
    html! { @if !all.is_empty() { (folded("Sources not quoted", all.len(), &sources(all))) } }
}

/// `between` parts a cell's lines.
pub(super) fn table(table: &Table, between: &str) -> Markup {
    let grid = html! {
        div.scroll tabindex="0" role="group" aria-label=(table.title) {
            table {
                thead { tr { @for column in table.columns { th { (column) } } } }
                tbody { @for row in &table.rows { tr { @for cell in row { td { (Vec::from_iter(cell.lines().map(line).filter(|own| !own.is_empty())).join(between)) } } } } }
            }
        }
    };
    folded(table.title, table.rows.len(), &grid)
}

pub(super) fn folded(title: &str, count: usize, content: &Markup) -> Markup {
    html! { details { summary { (title) " (" (count) ")" } (content) } }
}

fn items(items: &[Item]) -> Markup {
    list("items", items, |item| {
        html! { li { (paragraph("said", Some(&item.text))) (paragraph("detail", item.detail.as_deref())) } }
    })
}

fn problem(problem: &Problem) -> Markup {
    html! {
        li class=(problem.label.tone.name()) {
            p.words { (label(&problem.label)) " " (quoted(&problem.words)) }
            (quotes(&problem.quotes))
            (paragraph("note", problem.note.as_deref()))
            @if let Some(working) = &problem.working {
                p.correction { b { "Working:" } " " span { (line(working)) } }
            }
            @if let Some(correction) = &problem.correction {
                p.correction { b { (correction.title) ":" } " " (quoted(&correction.words)) }
            }
        }
    }
}

fn quotes(quotes: &[Quote]) -> Markup {
    html! {
        @for quote in quotes {
            figure {
                @if let Some(side) = &quote.side { (label(side)) }
                (paragraph("context", quote.before.as_deref()))
                blockquote dir=[direction::of(&quote.text)] { (line(&quote.text)) }
                (paragraph("context", quote.after.as_deref()))
                figcaption.source { (source(&quote.source)) }
            }
        }
    }
}

fn sources(all: &[SourceLine]) -> Markup {
    list("sources", all, |one| html! { li.source { (source(one)) } })
}

fn source(source: &SourceLine) -> Markup {
    // The host is always shown, since a page chooses its own title.
    let host = source.link.as_ref().and_then(|link| link.host_str());
    let facts = source.facts.iter().map(String::as_str);
    let facts: Vec<&str> = host.into_iter().chain(facts).collect();
    html! {
        span.id { (line(&source.id)) } " "
        @if let Some(flag) = &source.flag { (label(flag)) " " }
        @match &source.link {
            Some(link) => { a href=(link.as_str()) rel="noopener noreferrer" { (line(&source.title)) } }
            None => { span { (line(&source.title)) } }
        }
        " " span.facts { (line(&facts.join(SEPARATOR))) }
    }
}

fn remarks(class: &str, remarks: &[Remark]) -> Markup {
    list(class, remarks, |remark| {
        html! { li { (label(&remark.label)) " " span { (line(&remark.note)) } } }
    })
}

fn references(all: &[Reference]) -> Markup {
    html! {
        table.references {
            thead { tr { @for column in Reference::COLUMNS { th { (column) } } } }
            tbody { @for one in all { (reference(one)) } }
        }
    }
}

fn reference(one: &Reference) -> Markup {
    html! {
        tr id=(one.anchor) {
            td { (label(&one.label)) }
            td { p { (line(&one.text)) } (paragraph("note", one.place.as_deref())) }
            td {
                @for own in &one.differences { (paragraph("difference", Some(own))) }
                @if let Some(entry) = &one.corrected { p.correction { b { "Corrected:" } " " (quoted(entry)) } }
                (paragraph("note", Some(&one.note)))
                @if let Some(link) = &one.link {
                    a href=(link.as_str()) rel="noopener noreferrer" { (link.host_str().unwrap_or_default()) }
                }
            }
        }
    }
}

fn seat(seat: &SeatCard) -> Markup {
    html! {
        article class={ "seat " (seat.tone.name()) } {
            h3 { span.id { (line(&seat.name)) } " " (seat.subject) }
            @if let Some(score) = &seat.score {
                p.score { b { (score.figure) } " of 10" }
                // Drawn in SVG, which needs no inline style and prints without backgrounds.
                svg class="bar" aria-hidden="true" { rect width={ (score.percent) "%" } height="100%" {} }
            } @else {
                p.score { b { "Withheld" } }
            }
            (tallies(&seat.flags))
            (paragraph("advice", Some(&seat.advice)))
            (list("facts", &seat.facts, |fact| html! { li { (line(fact)) } }))
        }
    }
}

fn finding(finding: &FindingCard) -> Markup {
    html! {
        li {
            div.side {
                (label(&finding.severity))
                @if let Some(change) = &finding.change { (label(change)) }
                p.facts { (line(&finding.id)) (SEPARATOR) (finding.kind) }
            }
            div { (paragraph("said", Some(&finding.text))) (quotes(&finding.quotes)) }
        }
    }
}

fn tallies(labels: &[Label]) -> Markup {
    list("tallies", labels, |one| html! { li { (label(one)) } })
}

fn label(label: &Label) -> Markup {
    html! { span class={ "label " (label.tone.name()) } { (marked_word(label)) } }
}

fn marked_word(label: &Label) -> Markup {
    html! { span class="mark" aria-hidden="true" { (label.mark) } " " (line(&label.word)) }
}

fn figures(figures: &[String]) -> Markup {
    paragraph("figures", Some(&figures.join(SEPARATOR)))
}

/// Nothing at all when there is no text.
fn paragraph(class: &str, text: Option<&str>) -> Markup {
    let text = line(text.unwrap_or_default());
    html! { @if !text.is_empty() { p class=(class) dir=[direction::of(&text)] { (text) } } }
}

/// Nothing at all when there are no entries.
fn list<T>(class: &str, entries: &[T], item: impl Fn(&T) -> Markup) -> Markup {
    html! { @if !entries.is_empty() { ul class=(class) { @for entry in entries { (item(entry)) } } } }
}
