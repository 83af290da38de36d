//! A token count without a tokenizer.

/// Errs on the high side, because a prompt that overflows its context can be cut silently.
pub fn estimate(text: &str) -> usize {
    // In twelfths of a token. Prose runs at about four letters a token, while digits and
    // punctuation are often tokens of their own, and other scripts can take one for every two bytes.
    let twelfths = |character: char| match character {
        'a'..='z' | 'A'..='Z' | ' ' => 3,
        '0'..='9' => 12,
        _ if character.is_ascii() => 9,
        _ => 6 * character.len_utf8(),
    };
    text.chars().map(twelfths).sum::<usize>().div_ceil(12)
}

/// Nearer to what a provider bills than [`estimate`], for telling a price beforehand.
pub fn likely(text: &str) -> usize {
    (estimate(text) + text.len() / 2) / 3
}

#[cfg(test)]
mod tests {
    use super::estimate;

    #[test]
    fn digits_and_other_scripts_cost_more_than_prose() {
        assert_eq!(estimate(""), 0);
        assert_eq!(estimate("the tall tower"), 4);
        assert_eq!(estimate("18891930"), 8);
        assert_eq!(estimate("東京タワー"), 8);
    }
}
