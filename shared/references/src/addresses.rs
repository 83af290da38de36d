//! Mends the links and DOIs that a line's end has broken.

/// A hyphen that a typesetter chose is not the one that an address has.
const HYPHENS: [char; 2] = ['\u{2010}', '\u{2011}'];

/// `entry` on one line, with each address in one piece.
pub(crate) fn mended(entry: &str) -> String {
    let (mut whole, mut is_in_address) = (String::new(), false);
    let all: Vec<&str> = entry.split_whitespace().collect();
    for (position, word) in all.iter().enumerate() {
        let bare = word.trim_end_matches(['.', ',', ';']);
        let is_last = position + 1 == all.len();
        let is_rest = bare.contains(['/', '.', '-', '_', HYPHENS[0]])
            || bare.contains(char::is_numeric) && crate::words::year_of(bare).is_none()
            || is_last;
        let is_broken = whole.ends_with(['/', '-', '_', '='])
            || whole.ends_with(['.', ':']) && !word.starts_with(char::is_uppercase)
            || word.starts_with(['/', '.']) && !bare.is_empty();
        // `10.1016/S0140-6736` may go on with `(97)11096-0`.
        let is_aside = word.starts_with(['(', '[']) && bare.ends_with([')', ']'])
            || word.starts_with(['(', '[']) && !word.contains(')');
        let goes_on = is_in_address
            && (is_broken || word.starts_with('('))
            && is_rest
            && !is_aside
            && !opens_address(word)
            || whole.ends_with("doi.org/") && word.starts_with("10.");
        if !goes_on && position > 0 {
            whole.push(' ');
        }
        is_in_address = goes_on || opens_address(word.trim_start_matches(['(', '<']));
        whole += &word.replace(|c| is_in_address && HYPHENS.contains(&c), "-");
    }
    whole
}

fn opens_address(word: &str) -> bool {
    let word = word.to_ascii_lowercase();
    ["http", "10.", "doi:10."]
        .iter()
        .any(|own| word.starts_with(own))
}
