//! Notices text that is not English, about which the model would be confidently wrong.

use tribunal_text::wording::among;
use tribunal_text::words::is_function_word;
use whatlang::{Lang, Script};

/// Common in the languages that share English's letters, and rare in English.
const FOREIGN_WORDS: &str = "der die das den dem ein eine einen und ist sind wurde wurden hat im \
    nicht mit für auf von zu le la les un une des du et est sont été dans pour sur avec qui au ont \
    el los las una es fue por para con del se su en que il di che è della nel sono gli stato \
    os um uma foi não em da dos het een van de werd zijn niet och är att av og er på til blev \
    się jest nie że na w z je și este bir ve yang dan oli ja";
const PARTICLES: [&str; 10] = [
    "da", "de", "del", "der", "di", "du", "el", "la", "van", "von",
];

pub(crate) fn is_foreign(text: &str) -> bool {
    let Some(guess) = whatlang::detect(text) else {
        return false;
    };
    if guess.script() != Script::Latin {
        return true;
    }
    // A name keeps its capitals, and says nothing of the language around it.
    let words = Vec::from_iter(
        text.split(|c: char| !c.is_alphabetic())
            .filter(|w| !w.is_empty()),
    );
    let has_capital = |at: usize| {
        words
            .get(at)
            .is_some_and(|w| w.starts_with(char::is_uppercase))
    };
    let is_in_name = |at: usize| {
        has_capital(at)
            || PARTICLES.contains(&words[at]) && has_capital(at - 1) && has_capital(at + 1)
    };
    let common = (0..words.len()).filter(|&at| at == 0 || !is_in_name(at));
    let common: Vec<String> = common.map(|at| words[at].to_lowercase()).collect();
    let count = |is: &dyn Fn(&str) -> bool| common.iter().filter(|word| is(word)).count();
    let english = count(&|word| word.len() > 1 && is_function_word(word));
    let foreign = count(&|word| among(FOREIGN_WORDS, word));
    let accented = count(&|word| !word.is_ascii());
    let is_surely_other = guess.is_reliable() && common.len() >= 5 && english == 0;
    match guess.lang() {
        Lang::Eng => foreign > english + 1 || foreign > 1 && foreign > english,
        _ => is_surely_other || foreign + accented.min(1) > english,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn other_languages_are_told_from_english_even_in_one_short_sentence() {
        for text in [
            "Die Brücke wurde 1932 eröffnet.",
            "Berlin ist die Hauptstadt.",
            "Le pont a été ouvert en 1932.",
            "El puente se abrió en 1932.",
            "Il ponte è stato aperto nel 1932.",
            "De brug werd in 1932 geopend.",
            "Most został otwarty w 1932 roku.",
            "Silta avattiin liikenteelle vuonna 1932 ja korjattiin myöhemmin.",
            "Мост открыли в 1932 году.",
            "这座桥于1932年开通。",
        ] {
            assert!(is_foreign(text), "{text}");
        }
        for text in [
            "It opened in 1932.",
            "Sales rose 40%.",
            "Paris",
            "Ludwig van Beethoven was born in Bonn.",
            "Gabriel García Márquez wrote Cien Años de Soledad.",
            "The café serves crème brûlée.",
            "Lake: Tarn; Depth: 12",
            "Metformin reduces hepatic glucose production.",
            "1932",
        ] {
            assert!(!is_foreign(text), "{text}");
        }
    }
}
