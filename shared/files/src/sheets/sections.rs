//! What the code of a number format does to a value that its digits alone would not show.

const SCALES: [&str; 4] = ["thousand", "million", "billion", "trillion"];

/// The part of a code that is for one kind of value.
#[derive(Default)]
pub(super) struct Section {
    /// Without quoted words, escaped signs, spacing and what is in square brackets.
    bare: String,
    /// What it shows as it stands, without spaces.
    pub literals: String,
    pub has_condition: bool,
}

/// Those for positive numbers, negative ones, zero and text, as far as the code has them.
pub(super) fn sections(code: &str) -> Vec<Section> {
    let (mut all, mut open, mut rest) = (Vec::new(), Section::default(), code.chars());
    while let Some(character) = rest.next() {
        let mut until = |end| String::from_iter(rest.by_ref().take_while(|&own| own != end));
        match character {
            ';' => all.push(std::mem::take(&mut open)),
            '"' => open.literals += until('"').trim(),
            '[' => match until(']').to_ascii_lowercase() {
                own if own.starts_with(['<', '>', '=']) => open.has_condition = true,
                own if own.starts_with('$') && !own.starts_with("$-") => open.literals += &own,
                own if own.chars().all(|c| "hms".contains(c)) => open.bare += &own,
                _ => {}
            },
            '\\' => open.literals.extend(rest.next().filter(|&own| own != ' ')),
            '_' | '*' => drop(rest.next()),
            ' ' => {}
            _ => open.bare.push(character),
        }
    }
    all.push(open);
    all
}

impl Section {
    pub fn shows_nothing(&self) -> bool {
        self.bare.is_empty() && self.literals.is_empty() && !self.has_condition
    }

    /// Each comma after the last digit divides by a thousand.
    pub fn thousands(&self) -> usize {
        let digits = self.bare.rfind(['0', '#', '?']);
        let after = digits.map_or("", |last| &self.bare[last + 1..]);
        after.len() - after.trim_start_matches(',').len()
    }
}

/// Says the scale of a number that was divided by a thousand so many times, unless `shown` does.
pub(crate) fn with_scale(mut shown: String, thousands: usize) -> String {
    let scale = thousands.checked_sub(1).and_then(|nth| SCALES.get(nth));
    if let Some((scale, last)) = scale.zip(shown.rfind(|c: char| c.is_ascii_digit())) {
        // Three capitals are a currency.
        let is_scale =
            |word: &str| !word.is_empty() && (word.len() != 3 || word != word.to_uppercase());
        if !shown[last + 1..]
            .split(|c: char| !c.is_alphabetic())
            .any(is_scale)
        {
            shown.insert_str(last + 1, &format!(" {scale}"));
        }
    }
    shown
}
