//! Which models have to be told not to cache a prompt.

use crate::provider::{OPENAI, Wire};
use crate::target::Target;

/// From this generation on, OpenAI writes each whole prompt to its cache, at more than the price of
/// input. Earlier models cache for nothing, and reject the option.
const FIRST_GENERATION: (u32, u32) = (5, 6);

/// The name decides, so that routers and gateways are covered. At OpenAI itself an unfamiliar name
/// is taken to be a new model's, since a wrong guess there costs only one refused request.
pub(crate) fn must_be_declined(target: &Target) -> bool {
    let id = target.model.to_ascii_lowercase();
    let name = id.rsplit('/').next().unwrap_or_default();
    let name = name.strip_prefix("ft:").unwrap_or(name);
    let is_recent = match generation(name) {
        Some(generation) => generation >= FIRST_GENERATION,
        None => {
            let earlier = ["gpt-oss", "chatgpt-4o", "o1", "o3", "o4"];
            *target.provider == OPENAI && !earlier.iter().any(|own| name.starts_with(own))
        }
    };
    is_recent && target.provider.wire == Wire::Compatible
}

fn generation(name: &str) -> Option<(u32, u32)> {
    let mut parts = name
        .strip_prefix("gpt-")?
        .split(|c: char| !c.is_ascii_digit() && c != '.');
    match parts.next()? {
        // Azure's spelling.
        "35" => Some((3, 5)),
        number => {
            let (major, minor) = number.split_once('.').unwrap_or((number, "0"));
            Some((major.parse().ok()?, minor.parse().ok()?))
        }
    }
}
