//! The checks that stand between a caller's text and a [`Template`].

use tribunal_core::limits::{TEMPLATE_BYTES, grouped};
use tribunal_core::refusal::Refusal;
use tribunal_text::wording::single_spaced;

use crate::export::Format;
use crate::slots;
use crate::template::{Agent, Template, Variable, quoted};

const NAME_CHARS: usize = 200;
const DESCRIPTION_CHARS: usize = 1_000;
/// For an id, a category, a version and a tag.
const WORD_CHARS: usize = 64;
const TAGS: usize = 20;
const VARIABLES: usize = 50;
/// Sizes are checked with an id this long, so that a new id never takes a template past them.
const LONGEST_ID: usize = WORD_CHARS;

/// A template as a caller gives it. Only `name`, `agent_id` and `content` are needed.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Submission {
    pub name: String,
    pub agent_id: String,
    pub content: String,
    /// `custom` when absent.
    pub category: Option<String>,
    pub description: Option<String>,
    pub tags: Vec<String>,
    /// `1.0.0` when absent.
    pub version: Option<String>,
    /// When empty, they are read from the content's slots.
    pub variables: Vec<Variable>,
}

impl Submission {
    /// Checking a template's own fields again changes none, which is why exports come back whole.
    pub(crate) fn checked(self, id: &str) -> Result<Template, Refusal> {
        let content = content(&self.content)?;
        let name = one_line("name", &self.name, NAME_CHARS)?;
        if name.is_empty() {
            return Err(Refusal::invalid("name is blank. Give the template a name."));
        }
        let description = self.description.unwrap_or_default();
        let mut template = Template {
            template_id: "x".repeat(LONGEST_ID),
            name,
            agent_id: Agent::named(&self.agent_id)?,
            category: word_or("category", self.category, "custom")?.to_lowercase(),
            version: word_or("version", self.version, "1.0.0")?,
            tags: tags(&self.tags)?,
            description: one_line("description", &description, DESCRIPTION_CHARS)?,
            variables: variables(self.variables, &content)?,
            content,
        };
        // What is accepted must fit through import again, in either format.
        for format in [Format::Markdown, Format::Json] {
            let size = template.export(format).len();
            at_most("The exported template", size, TEMPLATE_BYTES, "bytes")?;
        }
        template.template_id = checked_id(id)?;
        Ok(template)
    }

    /// Drops the variables that have no slot, and declares the slots that have no variable.
    pub(crate) fn mend_variables(&mut self) {
        let slots = slots::names(&self.content);
        // Too many slots are refused in any case, and would make this slow.
        if slots.len() > VARIABLES {
            return;
        }
        let declared = std::mem::take(&mut self.variables).into_iter();
        for variable in declared.chain(slots.iter().copied().map(implied)) {
            let is_new = self.variables.iter().all(|v| v.name != variable.name);
            if is_new && slots.contains(&variable.name.as_str()) {
                self.variables.push(variable);
            }
        }
    }
}

pub(crate) fn at_most(what: &str, size: usize, limit: usize, unit: &str) -> Result<(), Refusal> {
    if size <= limit {
        return Ok(());
    }
    let (size, limit) = (grouped(size), grouped(limit));
    Err(Refusal::too_large(format!(
        "{what} has {size} {unit}, and the limit is {limit}. Shorten it."
    )))
}

pub(crate) fn checked_id(id: &str) -> Result<String, Refusal> {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
    if id.is_empty() || id.len() > LONGEST_ID || !id.chars().all(is_allowed) {
        return Err(Refusal::invalid(format!(
            "template_id is {}. Give 1 to {LONGEST_ID} letters, digits, hyphens, dots or underscores.",
            quoted(id)
        )));
    }
    Ok(id.to_owned())
}

/// Line endings become line feeds, and blank lines at either end go. Indentation stays.
fn content(text: &str) -> Result<String, Refusal> {
    at_most("content", text.len(), TEMPLATE_BYTES, "bytes")?;
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    readable("content", &text)?;
    let Some(first) = text.find(|c: char| !c.is_whitespace()) else {
        return Err(Refusal::invalid(
            "content is blank. Give the template's text.",
        ));
    };
    let start = text[..first].rfind('\n').map_or(0, |at| at + 1);
    Ok(text[start..].trim_end().to_owned())
}

fn one_line(field: &str, text: &str, limit: usize) -> Result<String, Refusal> {
    let text = single_spaced(text);
    at_most(field, text.chars().count(), limit, "characters")?;
    readable(field, &text)?;
    Ok(text)
}

fn word_or(field: &str, text: Option<String>, default: &str) -> Result<String, Refusal> {
    let text = text.unwrap_or_default();
    // Lower case can be longer, and categories are kept in it.
    one_line(field, &text.to_lowercase(), WORD_CHARS)?;
    let word = one_line(field, &text, WORD_CHARS)?;
    Ok(if word.is_empty() {
        default.into()
    } else {
        word
    })
}

/// A template is shared and read before it is trusted, so it may hide nothing from its reader.
fn readable(field: &str, text: &str) -> Result<(), Refusal> {
    let is_hidden = |c: &char| {
        matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
            || (c.is_control() && !matches!(c, '\n' | '\t'))
    };
    match text.chars().find(is_hidden) {
        None => Ok(()),
        Some(c) => Err(Refusal::invalid(format!(
            "{field} holds the control character U+{:04X}. Remove it.",
            u32::from(c)
        ))),
    }
}

/// A comma separates tags, as it does in a filter.
fn tags(given: &[String]) -> Result<Vec<String>, Refusal> {
    let given = || given.iter().flat_map(|tags| tags.split(','));
    let given = || given().filter(|tag| !tag.trim().is_empty());
    at_most("tags", given().count(), TAGS, "entries")?;
    let mut tags = Vec::new();
    for tag in given() {
        let tag = one_line("A tag", &tag.to_lowercase(), WORD_CHARS)?;
        if !tags.contains(&tag) {
            tags.push(tag);
        }
    }
    Ok(tags)
}

fn variables(declared: Vec<Variable>, content: &str) -> Result<Vec<Variable>, Refusal> {
    let slots = slots::names(content);
    at_most("content", slots.len(), VARIABLES, "different slots")?;
    if declared.is_empty() {
        return Ok(slots.into_iter().map(implied).collect());
    }
    let mut variables: Vec<Variable> = Vec::new();
    for mut variable in declared {
        let name = quoted(&variable.name);
        if !slots.contains(&variable.name.as_str()) {
            return Err(Refusal::invalid(format!(
                "The variable {name} has no slot in the content. Use it there, or remove it."
            )));
        }
        if variables.iter().any(|known| known.name == variable.name) {
            return Err(Refusal::invalid(format!(
                "The variable {name} is declared twice. Remove one."
            )));
        }
        let field = format!("The description of {name}");
        variable.description = one_line(&field, &variable.description, DESCRIPTION_CHARS)?;
        variables.push(variable);
    }
    let is_declared = |slot: &&str| variables.iter().any(|v| v.name == *slot);
    match slots.into_iter().find(|slot| !is_declared(slot)) {
        None => Ok(variables),
        Some(slot) => Err(Refusal::invalid(format!(
            "The slot {{{slot}}} is not among the variables. Declare it, or correct its spelling."
        ))),
    }
}

/// Context is optional wherever Tribunal takes it.
fn implied(slot: &str) -> Variable {
    Variable {
        name: slot.to_owned(),
        description: slot
            .replace('_', " ")
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" "),
        required: slot != "context",
    }
}
