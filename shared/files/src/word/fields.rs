//! Word's fields, of which each has an instruction that is not shown, and then a result.

use roxmltree::Node;
use tribunal_text::document::{Cites, Prose, Work};

use super::records::Sources;
use crate::apart::PAGE_FIELD;
use crate::xml::Element;

/// The open ones, innermost last.
#[derive(Default)]
pub(super) struct Fields(Vec<Field>);

#[derive(Default)]
struct Field {
    instruction: String,
    /// What a program keeps with it, in base 64.
    data: String,
    /// Where its result begins in the open block.
    start: usize,
    shows_result: bool,
    /// Whether what it shows was written already, so that its saved result is not.
    is_written: bool,
}

impl Fields {
    /// Whether text that comes now is no result.
    pub fn hide_text(&self) -> bool {
        self.0.iter().any(|field| !field.shows_result)
    }

    pub fn instruct(&mut self, text: &str) {
        if let Some(field) = self.0.last_mut() {
            field.instruction += text;
        }
    }

    /// Takes the mark that begins a field, begins its result, or ends it.
    pub fn mark(
        &mut self,
        mark: Node<'_, '_>,
        prose: &mut Prose,
        sources: &Sources,
        is_in_margin: bool,
    ) {
        if mark.get("fldCharType") == Some("begin") {
            let state = mark.part("ffData").and_then(state);
            if let Some(state) = state.filter(|_| !self.hide_text()) {
                prose.push(state);
            }
            let data = mark
                .part("fldData")
                .and_then(|own| own.text())
                .unwrap_or_default();
            // EndNote may keep it with a field inside the citation's own.
            if let Some(outer) = self.0.last_mut().filter(|own| own.data.is_empty()) {
                data.clone_into(&mut outer.data);
            }
            return self.0.push(Field {
                data: data.to_owned(),
                start: prose.as_str().len(),
                is_written: state.is_some(),
                ..Field::default()
            });
        }
        let Some(mut field) = self.0.pop() else {
            return;
        };
        let is_shown = !self.hide_text();
        if is_in_margin && !field.is_written && counts_pages(&field.instruction) {
            prose.push(if is_shown { PAGE_FIELD } else { "" });
            field.is_written = true;
        }
        if mark.get("fldCharType") == Some("separate") {
            field.shows_result = !field.is_written;
            return self.0.push(field);
        }
        let instruction = field.instruction.trim();
        cite(
            prose,
            sources.in_field(instruction, &field.data),
            field.start,
        );
        let (name, rest) = instruction.split_once(' ').unwrap_or_default();
        match name {
            "HYPERLINK" => {
                let address = rest.split('"').nth(1).filter(|own| own.contains("://"));
                address
                    .into_iter()
                    .for_each(|own| prose.cite(Cites::Link(own.to_owned())));
            }
            _ if field.shows_result || !is_shown => {}
            // These have no result, and show a part of their instruction.
            "MACROBUTTON" | "GOTOBUTTON" => {
                prose.push(rest.trim_start().split_once(' ').unwrap_or_default().1)
            }
            "EQ" => prose.push(rest),
            _ => {}
        }
    }
}

/// The words since `start` stand for `works`.
pub(super) fn cite(prose: &mut Prose, mut works: Vec<Work>, start: usize) {
    works.retain(|work| !work.title.is_empty());
    let shown = prose.as_str().len().saturating_sub(start);
    if !works.is_empty() && shown > 0 {
        prose.cite(Cites::Works(works, shown as u32));
    }
}

pub(super) fn counts_pages(instruction: &str) -> bool {
    let name = instruction.split([' ', '\\']).find(|word| !word.is_empty());
    let name = name.unwrap_or_default().to_ascii_uppercase();
    matches!(&*name, "PAGE" | "NUMPAGES" | "SECTIONPAGES")
}

/// What a check box or a drop-down list of an old form shows.
fn state<'a>(data: Node<'a, '_>) -> Option<&'a str> {
    if let Some(list) = data.part("ddList") {
        let chosen = list.part("result").or(list.part("default"));
        let chosen = chosen.and_then(|own| own.number("val")).unwrap_or(0);
        let entries = || list.parts().filter(|own| own.name() == "listEntry");
        return entries().nth(chosen).or(entries().next())?.get("val");
    }
    let state = data.part("checkBox")?;
    let tick = state.part("checked").or(state.part("default"));
    let is_ticked = tick.is_some_and(|tick| tick.get("val").is_none() || tick.is_true("val"));
    Some(if is_ticked { "[x]" } else { "[ ]" })
}
