//! Measures JSON before it is parsed, since a small text can make a very large tree.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use tribunal_core::limits::grouped;
use tribunal_core::refusal::Refusal;

const DEPTH: usize = 32;
/// The largest valid call, with every evidence document, has about 20,000.
const VALUES: usize = 50_000;
/// Ten thousand claims have well under half as many.
const EARLIER_VALUES: usize = 1_500_000;

/// Refuses deep nesting and too many values. Whether the text is JSON is left to the parser.
pub(crate) fn check(json: &[u8]) -> Result<(), Refusal> {
    within(json, VALUES)
}

/// As [`check`], for an earlier result and for the JSON that its `reusable` holds in base64.
pub(crate) fn check_earlier(json: &str) -> Result<(), Refusal> {
    #[derive(Deserialize)]
    struct Inner {
        reusable: String,
    }
    within(json.as_bytes(), EARLIER_VALUES)?;
    let inner = serde_json::from_str::<Inner>(json).ok();
    let inner = inner.and_then(|inner| BASE64_STANDARD.decode(inner.reusable).ok());
    within(&inner.unwrap_or_default(), EARLIER_VALUES)
}

fn within(json: &[u8], most_values: usize) -> Result<(), Refusal> {
    let (mut depth, mut values) = (0_usize, 0_usize);
    let (mut in_string, mut escaped) = (false, false);
    for byte in json {
        match (in_string, byte) {
            (true, _) if escaped => escaped = false,
            (true, b'\\') => escaped = true,
            (_, b'"') => in_string = !in_string,
            (false, b'[' | b'{') => (depth, values) = (depth + 1, values + 1),
            (false, b']' | b'}') => depth = depth.saturating_sub(1),
            (false, b',') => values += 1,
            _ => {}
        }
        if depth > DEPTH {
            return Err(Refusal::too_large(format!(
                "The JSON is nested more than {DEPTH} levels deep. Send the flat arguments that \
                 the tool lists."
            )));
        }
        if values > most_values {
            return Err(Refusal::too_large(format!(
                "The JSON holds more than {} values. Split it over several calls.",
                grouped(most_values)
            )));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn brackets_inside_strings_are_text() {
        let text = serde_json::json!(["\\\"".to_owned() + &"[{,".repeat(60_000), "\\"]);
        assert_eq!(check(text.to_string().as_bytes()), Ok(()));
        let after_a_backslash = format!("[\"\\\\\",{}", "[".repeat(DEPTH));
        assert!(check(after_a_backslash.as_bytes()).is_err());
        assert_eq!(check("[".repeat(DEPTH).as_bytes()), Ok(()));
    }
}
