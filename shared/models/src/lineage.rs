//! What a model's id says of its make. The id decides, so that routers and gateways are covered.

use crate::target::Target;

/// Major and minor.
pub(crate) type Generation = (u32, u32);

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Lineage {
    Gpt(Generation),
    /// OpenAI's o1, o3 and o4.
    OSeries,
    GptOss,
    Claude(Generation),
    Gemini(Generation),
    Nova,
    Other,
}

/// In lower case, and without a router's vendor or the prefix of a fine-tuned model.
pub(crate) fn name(target: &Target) -> String {
    let name = target.model.rsplit('/').next().unwrap_or_default();
    let name = name.to_ascii_lowercase();
    name.strip_prefix("ft:").unwrap_or(&name).to_owned()
}

impl Lineage {
    pub fn of(name: &str) -> Self {
        let numbered = |prefix| dotted(name.strip_prefix(prefix)?);
        if let Some(generation) = numbered("gpt-") {
            Self::Gpt(generation)
        } else if let Some(generation) = numbered("gemini-") {
            Self::Gemini(generation)
        } else if let Some(generation) = claude(name) {
            Self::Claude(generation)
        } else if name.starts_with("chatgpt-4o") {
            Self::Gpt((4, 0))
        } else if ["o1", "o3", "o4"].iter().any(|own| name.starts_with(own)) {
            Self::OSeries
        } else if name.contains("gpt-oss") {
            Self::GptOss
        } else if name.contains("amazon.nova-") {
            Self::Nova
        } else {
            Self::Other
        }
    }
}

fn dotted(text: &str) -> Option<Generation> {
    let mut parts = text.split(|c: char| !c.is_ascii_digit() && c != '.');
    match parts.next()? {
        // Azure's spelling.
        "35" => Some((3, 5)),
        number => {
            let (major, minor) = number.split_once('.').unwrap_or((number, "0"));
            Some((major.parse().ok()?, minor.parse().ok()?))
        }
    }
}

/// The numbers stand before or after the size, and a date may follow them.
fn claude(name: &str) -> Option<Generation> {
    let words = name.split_once("claude-")?.1.split(['-', '.', ':', '@']);
    let mut numbers = words
        .map(|word| word.parse().ok().filter(|number| *number < 100))
        .skip_while(Option::is_none);
    Some((numbers.next()??, numbers.next().flatten().unwrap_or(0)))
}
