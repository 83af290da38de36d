//! Reads the figures and dates of a sentence, with what each counts or names.

use std::ops::Range;

use crate::words;

#[derive(Debug, Clone, PartialEq)]
pub struct Figure {
    /// With its currency sign, scale and percent sign.
    pub bytes: Range<usize>,
    pub value: f64,
    /// The size of the last digit that was written, trailing zeros aside.
    pub step: f64,
    pub kind: Kind,
    pub hedge: Hedge,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Kind {
    Year,
    Month,
    /// With its month.
    Day(u8),
    Weekday,
    Percent,
    Money(char),
    /// With the stem of the word after it, as in "40 lamps" and "third album".
    Count(String),
    Ordinal(String),
    /// With the stem of the word before it, as in "a population of 400" and "gate 12".
    Labelled(String),
    Other,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Hedge {
    None,
    About,
    AtLeast,
    AtMost,
}

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const WEEKDAYS: [&str; 7] = [
    "monday",
    "tuesday",
    "wednesday",
    "thursday",
    "friday",
    "saturday",
    "sunday",
];
const UNITS: [&str; 20] = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
];
const TENS: [&str; 8] = [
    "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety",
];
const ORDINALS: [&str; 12] = [
    "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth",
    "eleventh", "twelfth",
];
const CURRENCIES: [(char, &str); 8] = [
    ('$', "dollar"),
    ('$', "usd"),
    ('€', "euro"),
    ('€', "eur"),
    ('£', "gbp"),
    ('£', "sterling"),
    ('¥', "yen"),
    ('₹', "rupee"),
];
/// Spellings of one unit, as stems.
const SAME_UNITS: [(&str, &[&str]); 5] = [
    ("metr", &["m", "meter"]),
    ("kilometr", &["km", "kilomet"]),
    ("kilogram", &["kg", "kilo"]),
    ("foot", &["ft", "feet"]),
    ("peopl", &["person"]),
];

pub fn read(text: &str) -> Vec<Figure> {
    let spans: Vec<_> = words::spans(text).collect();
    let folded = spans.iter().map(|at| words::fold(&text[at.clone()]));
    let sentence = Sentence {
        text,
        folded: folded.collect(),
        spans,
    };
    let (mut figures, mut at) = (Vec::new(), 0);
    while at < sentence.spans.len() {
        let (figure, next) = match sentence.named_date(at) {
            Some(figure) => (Some(figure), at + 1),
            None => sentence
                .number(at)
                .map_or((None, at + 1), |(f, next)| (Some(f), next)),
        };
        figures.extend(figure);
        at = next;
    }
    figures
}

impl Figure {
    pub fn is_date(&self) -> bool {
        matches!(
            self.kind,
            Kind::Year | Kind::Month | Kind::Day(_) | Kind::Weekday
        )
    }

    /// The same value, as far as that can be told without its words. A month may be written as a
    /// number, but a name is no count, and dollars are no percentage.
    pub fn equals(&self, other: &Self) -> bool {
        let can_be_one = match (&self.kind, &other.kind) {
            (Kind::Money(one), Kind::Money(two)) => one == two,
            (Kind::Month, Kind::Month | Kind::Other) | (Kind::Other, Kind::Month) => true,
            (Kind::Weekday, Kind::Weekday) => true,
            (Kind::Month | Kind::Weekday, _) | (_, Kind::Month | Kind::Weekday) => false,
            (Kind::Money(_), Kind::Percent) | (Kind::Percent, Kind::Money(_)) => false,
            _ => true,
        };
        can_be_one && (self.value - other.value).abs() <= self.value.abs() * 1e-9
    }
}

struct Sentence<'a> {
    text: &'a str,
    spans: Vec<Range<usize>>,
    folded: Vec<String>,
}

/// A number without its surroundings.
struct Numeral<'a> {
    value: f64,
    step: f64,
    /// The letters that are written on to it, as in "5th" and "30km".
    suffix: &'a str,
    /// The word after it.
    next: usize,
}

impl Sentence<'_> {
    fn word(&self, at: usize) -> &str {
        self.folded.get(at).map_or("", String::as_str)
    }

    fn word_before(&self, at: usize, back: usize) -> &str {
        at.checked_sub(back).map_or("", |at| self.word(at))
    }

    /// What stands between the word at `at` and the one before it.
    fn gap(&self, at: usize) -> &str {
        let start = at.checked_sub(1).and_then(|at| self.spans.get(at));
        let end = self
            .spans
            .get(at)
            .map_or(self.text.len(), |span| span.start);
        // Words in a script without spaces overlap.
        self.text.get(start.map_or(0, |s| s.end)..end).unwrap_or("")
    }

    fn is_joined(&self, at: usize) -> bool {
        at < self.spans.len() && matches!(self.gap(at), " " | "-" | "\u{a0}" | "")
    }

    fn month(&self, at: usize) -> Option<u8> {
        let word = self.word(at);
        let is_month =
            |name: &&str| *name == word || (3..=4).contains(&word.len()) && name.starts_with(word);
        let number = MONTHS.iter().position(is_month)? as u8 + 1;
        let is_numeric = |word: &str| word.starts_with(|c: char| c.is_ascii_digit());
        // "May", "March", "Jan" and the like are other words too.
        let is_plain = MONTHS.contains(&word)
            && !matches!(word, "may" | "march" | "april" | "june" | "august");
        let is_dated = is_numeric(self.word(at + 1))
            || is_numeric(self.word_before(at, 1))
            || matches!(
                self.word_before(at, 1),
                "in" | "of"
                    | "since"
                    | "until"
                    | "last"
                    | "next"
                    | "this"
                    | "early"
                    | "late"
                    | "mid"
            );
        let is_capital = self.text[self.spans[at].clone()].starts_with(char::is_uppercase);
        (is_plain || is_dated && (is_capital || word != "may")).then_some(number)
    }

    fn named_date(&self, at: usize) -> Option<Figure> {
        let weekday = || WEEKDAYS.iter().position(|day| *day == self.word(at));
        let (value, kind) = match self.month(at) {
            Some(month) => (month.into(), Kind::Month),
            None => (weekday()? as f64, Kind::Weekday),
        };
        Some(Figure {
            bytes: self.spans[at].clone(),
            value,
            step: 1.0,
            kind,
            hedge: self.hedge(at),
        })
    }

    fn numeral(&self, at: usize) -> Option<Numeral<'_>> {
        let word = self.word(at);
        let position = |list: &[&str], word| list.iter().position(|known| *known == word);
        let whole = |value: usize, suffix, next| Numeral {
            value: value as f64,
            step: 1.0,
            suffix,
            next,
        };
        if let Some(tens) = position(&TENS, word).map(|tens| 20 + 10 * tens) {
            let next = Some(self.word(at + 1))
                .filter(|_| self.is_joined(at + 1))
                .unwrap_or("");
            return Some(
                match (
                    position(&UNITS[1..10], next),
                    position(&ORDINALS[..9], next),
                ) {
                    (Some(units), _) => whole(tens + units + 1, "", at + 2),
                    (_, Some(units)) => whole(tens + units + 1, "th", at + 2),
                    _ => whole(tens, "", at + 1),
                },
            );
        }
        if let Some(value) = position(&UNITS, word).or((word == "dozen").then_some(12)) {
            return Some(whole(value, "", at + 1));
        }
        if let Some(value) = position(&ORDINALS, word).or(position(&["q1", "q2", "q3", "q4"], word))
        {
            return Some(whole(value + 1, "th", at + 1));
        }
        let is_part = |c: char| c.is_ascii_digit() || c == '.' || c == ',';
        let (digits, suffix) = word.split_at(word.find(|c| !is_part(c)).unwrap_or(word.len()));
        // Folding took out the commas between thousands, so one that is left is a decimal mark.
        let mut digits = digits.replace(',', ".");
        if digits.matches('.').count() > 1 && digits.split('.').skip(1).all(|g| g.len() == 3) {
            digits.retain(|c| c != '.');
        }
        let mut next = at + 1;
        let is_group =
            |at| self.word(at).len() == 3 && self.word(at).bytes().all(|b| b.is_ascii_digit());
        let can_be_grouped = digits.len() <= 3 && suffix.is_empty() && !digits.contains('.');
        while can_be_grouped
            && is_group(next)
            && matches!(self.gap(next), " " | "\u{a0}" | "\u{202f}")
        {
            digits += self.word(next);
            next += 1;
        }
        let step = match digits.split_once('.') {
            Some((_, decimals)) => -(decimals.len() as i32),
            None => (digits.len() - digits.trim_end_matches('0').len()) as i32,
        };
        Some(Numeral {
            value: digits
                .parse()
                .ok()
                .filter(|value: &f64| value.is_finite())?,
            step: 10_f64.powi(step),
            suffix,
            next,
        })
    }

    /// The figure that begins at `at`, and the word after it.
    fn number(&self, at: usize) -> Option<(Figure, usize)> {
        let mut numeral = self.numeral(at)?;
        let before = self.gap(at).trim_end_matches(' ');
        let sign = before
            .chars()
            .next_back()
            .filter(|c| CURRENCIES.iter().any(|known| known.0 == *c));
        let mut factor = 1.0;
        if let Some(scale) = scale(numeral.suffix, sign.is_some()) {
            (factor, numeral.suffix) = (scale, "");
        }
        while let Some(scale) = scale(self.word(numeral.next), sign.is_some())
            && self.is_joined(numeral.next)
        {
            factor *= scale;
            numeral.next += 1;
        }
        let is_negative = self.gap(at).ends_with(" -") || self.gap(at).ends_with('−');
        let mut bytes = self.spans[at].start..self.spans[numeral.next - 1].end;
        if let Some(sign) = sign {
            bytes.start -= self.gap(at).len() - before.len() + sign.len_utf8();
        }
        let kind = sign.map_or_else(|| self.kind(at, &numeral, factor > 1.0), Kind::Money);
        if kind == Kind::Percent && self.text[bytes.end..].starts_with('%') {
            bytes.end += 1;
        }
        let figure = Figure {
            bytes,
            value: self.end_of_years(at).unwrap_or(numeral.value)
                * if is_negative { -factor } else { factor },
            step: numeral.step * factor,
            kind,
            hedge: self.hedge(at),
        };
        Some((figure, numeral.next))
    }

    fn kind(&self, at: usize, numeral: &Numeral, is_scaled: bool) -> Kind {
        let (next, after) = (numeral.next, self.gap(numeral.next).trim_start());
        let noun = match numeral.suffix {
            "" | "st" | "nd" | "rd" | "th" if self.is_joined(next) => self.word(next),
            "st" | "nd" | "rd" | "th" => "",
            unit => unit,
        };
        let is_ordinal = matches!(numeral.suffix, "st" | "nd" | "rd" | "th");
        let is_currency = |(sign, name): &&(char, &str)| {
            after.starts_with(*sign) || noun.trim_end_matches('s') == *name
        };
        if after.starts_with('%')
            || noun == "percent"
            || noun == "per" && self.word(next + 1) == "cent"
        {
            return Kind::Percent;
        }
        if let Some((sign, _)) = CURRENCIES.iter().find(is_currency) {
            return Kind::Money(*sign);
        }
        let month_after = self
            .month(if noun == "of" { next + 1 } else { next })
            .filter(|_| !noun.is_empty());
        let month_before = at
            .checked_sub(1)
            .filter(|_| matches!(self.gap(at), " " | ". "));
        if let Some(month) = month_after.or(month_before.and_then(|at| self.month(at)))
            && (1.0..=31.0).contains(&numeral.value)
            && !is_scaled
        {
            return Kind::Day(month);
        }
        let is_plural = noun.ends_with('s') && noun.len() > 3 || noun == "people";
        let follows_preposition = matches!(
            self.word_before(at, 1),
            "in" | "the" | "since" | "until" | "from" | "to" | "by"
        );
        let is_year = is_year(&self.text[self.spans[at].clone()])
            && (follows_preposition || !is_plural || words::term(noun).is_none());
        if is_year && !is_scaled || self.end_of_years(at).is_some() {
            return Kind::Year;
        }
        let is_word = |word: &&str| word.starts_with(char::is_alphabetic) && *word != "s";
        let label = match self.word_before(at, 1) {
            "of" | "is" | "was" | "are" | "were" => self.word_before(at, 2),
            word => word,
        };
        let label = Some(label).filter(|_| matches!(self.gap(at), " " | ": ") && !is_ordinal);
        match Some(noun).filter(is_word).and_then(words::term) {
            _ if self.word(at).starts_with('q') => Kind::Ordinal("quarter".to_owned()),
            Some(stem) if is_ordinal => Kind::Ordinal(stem),
            Some(stem) => Kind::Count(unit(stem)),
            // A decade is no single year, and is compared with nothing.
            None if noun == "s" => Kind::Other,
            None => label
                .filter(is_word)
                .and_then(words::term)
                .map_or(Kind::Other, Kind::Labelled),
        }
    }

    /// 2012 for the end of "2010–12", but not for the month in "2010-12-01".
    fn end_of_years(&self, at: usize) -> Option<f64> {
        let (start, end) = (self.word_before(at, 1), self.word(at));
        let is_range =
            matches!(self.gap(at), "–" | "-" | "/") && !matches!(self.gap(at + 1), "-" | "/");
        let year = format!(
            "{}{end}",
            start.get(..2).filter(|_| is_range && is_year(start))?
        );
        year.parse()
            .ok()
            .filter(|_| is_year(&year) && *year > *start)
    }

    fn hedge(&self, at: usize) -> Hedge {
        match (self.word_before(at, 2), self.word_before(at, 1)) {
            ("more" | "greater" | "higher" | "longer" | "older", "than")
            | ("at", "least")
            | (_, "over" | "above" | "after" | "exceeding" | "exceeded" | "exceeds") => {
                Hedge::AtLeast
            }
            (_, "than")
            | ("at", "most")
            | ("up", "to")
            | (_, "under" | "below" | "before" | "within") => Hedge::AtMost,
            ("close", "to")
            | (
                _,
                "about" | "around" | "roughly" | "approximately" | "nearly" | "almost" | "some"
                | "estimated" | "circa",
            ) => Hedge::About,
            _ if self.gap(at).contains(['~', '≈']) => Hedge::About,
            _ => Hedge::None,
        }
    }
}

fn is_year(word: &str) -> bool {
    word.len() == 4
        && word
            .parse()
            .is_ok_and(|year: u16| (1000..2100).contains(&year))
}

/// Without a currency, "5m" is five metres.
fn scale(word: &str, is_money: bool) -> Option<f64> {
    Some(match word {
        "hundred" => 1e2,
        "thousand" | "k" => 1e3,
        "million" | "mn" => 1e6,
        "billion" | "bn" => 1e9,
        "trillion" | "tn" => 1e12,
        "m" if is_money => 1e6,
        "b" if is_money => 1e9,
        _ => return None,
    })
}

fn unit(stem: String) -> String {
    let known = SAME_UNITS
        .iter()
        .find(|(_, others)| others.contains(&&*stem));
    known.map_or(stem, |(unit, _)| (*unit).to_owned())
}
