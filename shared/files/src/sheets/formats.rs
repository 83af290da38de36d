//! Excel's number formats, which decide whether 0.25 shows as 25% or as six in the morning.

use calamine::Data;
use ssfmt::{DateSystem, FormatOptions, NumberFormat};
use tribunal_text::wording::single_spaced;

use super::sections::{Section, sections, with_scale};
use super::sheet::Veil;

/// One for each of a workbook's cell styles.
pub(super) struct Formats {
    styles: Vec<Format>,
    options: FormatOptions,
}

pub(super) struct Style<'a> {
    /// Of its number format.
    pub id: Option<u32>,
    /// Unless the format is built in.
    pub code: Option<&'a str>,
    pub is_struck: bool,
}

struct Format {
    parsed: Option<NumberFormat>,
    sections: Vec<Section>,
    is_struck: bool,
}

impl Formats {
    pub fn new<'a>(styles: impl Iterator<Item = Style<'a>>, is_1904: bool) -> Self {
        let format = |style: Style<'_>| {
            let code = style
                .code()
                .filter(|code| !code.is_empty() && !code.eq_ignore_ascii_case("general"));
            Format {
                parsed: code.and_then(|code| NumberFormat::parse(code).ok()),
                sections: code.map(sections).unwrap_or_default(),
                is_struck: style.is_struck,
            }
        };
        let date_system = if is_1904 {
            DateSystem::Date1904
        } else {
            DateSystem::Date1900
        };
        Self {
            styles: styles.map(format).collect(),
            options: FormatOptions {
                date_system,
                ..Default::default()
            },
        }
    }

    /// A cell's text, and what keeps a reader from taking it for live.
    pub fn shown(&self, value: Data, style: usize) -> (String, Option<Veil>) {
        let format = self.styles.get(style);
        let (text, section) = match value {
            Data::Int(number) => self.number(number as f64, format),
            Data::Float(number) => self.number(number, format),
            Data::DateTime(moment) => self.number(moment.as_f64(), format),
            Data::String(text) => (text, format.and_then(Format::for_text)),
            Data::Bool(is_true) => (
                is_true.to_string().to_uppercase(),
                format.and_then(Format::for_text),
            ),
            other => (other.to_string(), None),
        };
        let struck = format
            .is_some_and(|own| own.is_struck)
            .then_some(Veil::Struck);
        let blank = section
            .is_some_and(Section::shows_nothing)
            .then_some(Veil::Blank);
        (text, struck.or(blank))
    }

    fn number<'a>(&self, number: f64, format: Option<&'a Format>) -> (String, Option<&'a Section>) {
        let section = format.and_then(|format| format.for_number(number));
        let parsed = format.and_then(|format| format.parsed.as_ref());
        let parsed = parsed.filter(|_| !section.is_some_and(Section::shows_nothing));
        let Some(shown) = parsed.and_then(|own| own.try_format(number, &self.options).ok()) else {
            return (general(number), section);
        };
        let mut shown = with_scale(single_spaced(&shown), section.map_or(0, Section::thousands));
        // Text has no colour, which may be all that marks a loss.
        let is_signed = shown.contains(['-', '−', '–', '(', '▼', '△', '▲']);
        if number < 0.0 && !is_signed && !format.is_some_and(Format::has_word_for_loss) {
            shown.insert(0, '-');
        }
        (shown, section)
    }
}

impl<'a> Style<'a> {
    fn code(&self) -> Option<&'a str> {
        Some(match (self.id, self.code) {
            // These follow the reader's own country, so they are given the form that all can read.
            (Some(14 | 27..=31 | 34..=36 | 50..=58), _) => "yyyy-mm-dd",
            (Some(22), _) => "yyyy-mm-dd hh:mm",
            (_, Some(code)) if !code.eq_ignore_ascii_case("general") => code,
            // Excel saves the code of any other currency than the standard's.
            (Some(5 | 6 | 42), _) => "$#,##0;($#,##0)",
            (Some(7 | 8 | 44), _) => "$#,##0.00;($#,##0.00)",
            (Some(41), _) => "#,##0;(#,##0)",
            (Some(43), _) => "#,##0.00;(#,##0.00)",
            (id, _) => ssfmt::format_code_from_id(id?)?,
        })
    }
}

impl Format {
    fn for_number(&self, number: f64) -> Option<&Section> {
        let mut conditions = self
            .parsed
            .iter()
            .flat_map(NumberFormat::sections)
            .map(|own| own.condition);
        let nth = if !self.is_by_sign() {
            conditions.position(|own| own.is_none_or(|own| own.evaluate(number)))?
        } else {
            usize::from(number < 0.0) + 2 * usize::from(number == 0.0)
        };
        self.sections.get(nth).or(self.sections.first())
    }

    fn is_by_sign(&self) -> bool {
        !self.sections.iter().any(|own| own.has_condition)
    }

    /// As `0;0" CR"` has.
    fn has_word_for_loss(&self) -> bool {
        matches!(&self.sections[..], [gain, loss, ..] if self.is_by_sign() && gain.literals != loss.literals)
    }

    fn for_text(&self) -> Option<&Section> {
        self.sections.get(3)
    }
}

/// Excel keeps 15 digits, so 0.1 + 0.2 shows as 0.3.
fn general(number: f64) -> String {
    let rounded: f64 = format!("{number:.14e}").parse().unwrap_or(number);
    match rounded.abs() {
        0.0 | 1e-9..1e21 => rounded.to_string(),
        _ => format!("{rounded:E}"),
    }
}
