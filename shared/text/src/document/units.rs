//! Tells a note on what a table's figures count from a figure of its own.

use crate::wording::among;

const SCALES: &str = "thousands millions billions trillions lakhs crores 000s tausend millionen \
    milliarden milliers milliards millones";
/// These are a scale only beside a currency.
const SHORT_SCALES: &str = "000 k m mm mn bn mio mrd thousand million billion";
const CURRENCIES: &str = "$ € £ ¥ ₹ usd eur gbp jpy chf cad aud cny rmb inr sek nok dkk dollars \
    euros pounds yen";
const MEASURES: &str = "% percent percentages tonnes tons shares units kg km kwh mwh gwh";

/// As "(in millions)", "£'000" and "Figures in USD" do, and "$4 million" does not.
pub fn states_units(text: &str) -> bool {
    let mut spaced = String::new();
    for character in text.to_lowercase().replace("per cent", "percent").chars() {
        match character {
            '$' | '€' | '£' | '¥' | '₹' | '%' | '(' | ')' | ':' => {
                spaced.extend([' ', character, ' '])
            }
            '\'' | '’' => {}
            '.' if !spaced.ends_with(char::is_numeric) => {}
            _ if character.is_alphanumeric() => spaced.push(character),
            _ => spaced.push(' '),
        }
    }
    let words = Vec::from_iter(spaced.split_whitespace());
    let is_sentence = text.ends_with('.');
    let is_unit = |word: &str| among(CURRENCIES, word) || among(MEASURES, word);
    (0..words.len()).any(|at| {
        let near = |step: isize| {
            let word = at.checked_add_signed(step).and_then(|at| words.get(at));
            word.copied().unwrap_or_default()
        };
        let (before, word, after) = (near(-1), near(0), near(1));
        let is_counted = |word: &str| word.starts_with(char::is_numeric);
        if among(SCALES, word) {
            // "In millions of homes" counts homes.
            let is_of_units = after != "of" || is_unit(near(2)) || is_unit(near(3));
            let is_noted = before == "(" || near(-2) == "(";
            !is_counted(before) && (is_noted || is_of_units && (before == "in" || !is_sentence))
        } else if among(SHORT_SCALES, word) {
            among(CURRENCIES, before) && !is_counted(near(-2)) || before == "(" && word == "000"
        } else {
            let is_noted = before == "in" && !is_sentence || before == "(" && after == ")";
            is_unit(word) && is_noted && !is_counted(after)
                || at == 0 && after == ":" && among("unit units currency", word)
        }
    })
}
