//! Tells the decimal mark from the one between thousands.

/// Which mark is the decimal one, where a number such as `1.234` does not show it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Marks {
    #[default]
    Point,
    Comma,
}

impl Marks {
    /// A comma, if some number can only be read so and none can only be read with a point.
    pub fn of<'a>(texts: impl IntoIterator<Item = &'a str>) -> Self {
        let is_part = |c: char| c.is_ascii_digit() || c == '.' || c == ',';
        let numbers = (texts.into_iter()).flat_map(|text| text.split(move |c| !is_part(c)));
        let mut has_comma = false;
        for number in numbers {
            match decimal_mark(number.trim_matches(['.', ','])) {
                Some(Self::Point) => return Self::Point,
                mark => has_comma |= mark.is_some(),
            }
        }
        if has_comma { Self::Comma } else { Self::Point }
    }

    pub(super) fn decimal_and_group(self) -> (char, char) {
        match self {
            Self::Point => ('.', ','),
            Self::Comma => (',', '.'),
        }
    }
}

/// Where the digits alone show it.
pub(super) fn decimal_mark(digits: &str) -> Option<Marks> {
    let last = digits.rfind(['.', ','])?;
    let (own, other) = match digits[last..].starts_with('.') {
        true => (Marks::Point, Marks::Comma),
        false => (Marks::Comma, Marks::Point),
    };
    let (head, tail) = (&digits[..last], &digits[last + 1..]);
    if head.contains(own.decimal_and_group().0) {
        return (tail.len() == 3).then_some(other);
    }
    // "March 3,2024" lost a space.
    let is_year = own == Marks::Comma && tail.len() == 4 && head.len() <= 2 && head != "0";
    (!is_year && (tail.len() != 3 || head.len() > 3 || head.starts_with('0'))).then_some(own)
}
