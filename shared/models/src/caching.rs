//! Which models cache the opening of a prompt, and how each is asked to, or told not to.

use std::ops::RangeInclusive;

use tribunal_text::tokens;

use crate::catalogue::Price;
use crate::extras::{Mark, Refused, Sharing};
use crate::key::short_digest;
use crate::lineage::{self, Generation, Lineage};
use crate::prompt::Prompt;
use crate::provider::{MISTRAL, OPENAI, OPENROUTER, Wire};
use crate::route::Route;
use crate::target::Target;

/// From this generation on, OpenAI writes each whole prompt to its cache, at more than the price of
/// input. Earlier models cache for nothing, and reject the option.
const FIRST_WITH_BREAKPOINTS: Generation = (5, 6);
/// Earlier models can be told to keep a prompt only in memory, and so for an hour at most.
const FIRST_WITHOUT_BRIEF_RETENTION: Generation = (5, 5);
const USUAL_MINIMUM: usize = 1_024;
/// Gemini's, and the highest of any Claude.
const HIGH_MINIMUM: usize = 4_096;
const MISTRAL_MINIMUM: usize = 64;
const NOVA_MAXIMUM: usize = 20_000;

struct Cache {
    /// In tokens, from the start of the request.
    sizes: RangeInclusive<usize>,
    /// `None` where the provider finds a repeated opening by itself.
    mark: Option<Mark>,
}

/// At OpenAI itself an unfamiliar name is taken to be a new model's, since a wrong guess there
/// costs only one refused request.
pub(crate) fn must_be_declined(target: &Target) -> bool {
    let is_recent = match Lineage::of(&lineage::name(target)) {
        Lineage::Gpt(generation) => generation >= FIRST_WITH_BREAKPOINTS,
        Lineage::OSeries | Lineage::GptOss => false,
        _ => *target.provider == OPENAI,
    };
    is_recent && target.provider.wire == Wire::Compatible
}

pub(crate) fn serves(route: &Route, refused: Refused, tokens: usize) -> bool {
    cache(route, refused).is_some_and(|cache| cache.sizes.contains(&tokens))
}

/// `None` when there is nothing to say, or the opening could not be cached.
pub(crate) fn sharing(route: &Route, prompt: &Prompt, refused: Refused) -> Option<Sharing> {
    let opening = prompt.opening();
    if opening.trim().is_empty() || refused.sharing {
        return None;
    }
    let (target, provider) = (&route.target, route.target.provider);
    let parts = [&prompt.system, &prompt.schema.to_string(), opening];
    let tokens = parts.into_iter().map(tokens::estimate).sum();
    let cache = cache(route, refused).filter(|cache| cache.sizes.contains(&tokens))?;
    let key = provider.cache_key_field;
    let sharing = Sharing {
        bytes: opening.len(),
        mark: cache.mark,
        key: key.map(|field| (field, short_digest(&parts.concat(), 16))),
        asks_brief_retention: *provider == OPENAI
            && match Lineage::of(&lineage::name(target)) {
                Lineage::Gpt(generation) => generation < FIRST_WITHOUT_BRIEF_RETENTION,
                lineage => lineage == Lineage::OSeries,
            },
    };
    (sharing.mark.is_some() || sharing.key.is_some()).then_some(sharing)
}

/// Only what is sure. A mark splits the message into parts, which not every server reads.
fn cache(route: &Route, refused: Refused) -> Option<Cache> {
    let (provider, name) = (route.target.provider, lineage::name(&route.target));
    let is_router = *provider == OPENROUTER;
    let has_gpt = is_router || *provider == OPENAI;
    let from = |minimum| minimum..=usize::MAX;
    let (sizes, mark) = match (provider.wire, Lineage::of(&name)) {
        (Wire::Bedrock, Lineage::Claude(generation)) if generation >= (3, 7) => {
            let minimum = claude_minimum(&name, generation);
            (from(minimum), Some(Mark::CachePoint))
        }
        (Wire::Bedrock, Lineage::Nova) => (USUAL_MINIMUM..=NOVA_MAXIMUM, Some(Mark::CachePoint)),
        (wire, Lineage::Claude(generation)) if wire == Wire::Anthropic || is_router => {
            let minimum = claude_minimum(&name, generation);
            (from(minimum), Some(Mark::CacheControl))
        }
        (Wire::Anthropic, _) => (from(HIGH_MINIMUM), Some(Mark::CacheControl)),
        (wire, Lineage::Gemini(_)) if wire == Wire::Gemini || is_router => {
            (from(HIGH_MINIMUM), None)
        }
        (_, Lineage::Gpt(generation)) if has_gpt && generation >= FIRST_WITH_BREAKPOINTS => {
            let mark = match (refused.cache_option, is_router) {
                // A server that does not know the option does not know breakpoints either.
                (true, _) => return None,
                (false, true) => Mark::CacheControl,
                (false, false) => Mark::Breakpoint,
            };
            (from(USUAL_MINIMUM), Some(mark))
        }
        (_, Lineage::Gpt((4.., _)) | Lineage::OSeries) if has_gpt => (from(USUAL_MINIMUM), None),
        _ if !route.price.is_some_and(Price::has_cheaper_reads) => return None,
        _ if *provider == MISTRAL => (from(MISTRAL_MINIMUM), None),
        _ => (from(USUAL_MINIMUM), None),
    };
    (mark.is_none() || !refused.sharing).then_some(Cache { sizes, mark })
}

fn claude_minimum(name: &str, generation: Generation) -> usize {
    let is_sonnet = name.contains("sonnet");
    match generation {
        _ if is_sonnet && generation < (5, 5) => USUAL_MINIMUM,
        (5.., _) => 512,
        (4, 8) => USUAL_MINIMUM,
        (4, 7) => 2_048,
        _ => HIGH_MINIMUM,
    }
}
