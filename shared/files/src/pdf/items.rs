//! What a page is made of, from single glyphs up to lines and tables.

use hayro_interpret::kurbo::{Point, Vec2};

#[derive(Clone)]
pub(super) struct Glyph {
    pub text: String,
    /// On its baseline.
    pub origin: Point,
    pub width: f64,
    pub size: f64,
    /// The direction of its writing, clockwise.
    pub degrees: i32,
    pub is_bold: bool,
}

/// Words on one baseline, with no wide gap or rule between them. Or a whole ruled table.
#[derive(Clone, Default)]
pub(super) struct Fragment {
    pub text: String,
    pub left: f64,
    pub right: f64,
    pub baseline: f64,
    pub size: f64,
    pub is_bold: bool,
    /// Its place in the order of drawing.
    pub order: usize,
    pub table: Option<Table>,
}

pub(super) type Table = Vec<Vec<Entry>>;

#[derive(Clone, Default)]
pub(super) struct Entry {
    pub text: String,
    /// The columns and rows that it fills beyond its own.
    pub further_across: usize,
    pub further_down: usize,
    pub is_bold: bool,
}

pub(super) enum Item {
    Line(Line),
    /// With its page.
    Table(Table, u32),
}

pub(super) struct Line {
    pub words: Fragment,
    pub page: u32,
    /// Whether it had a bullet or a number before it.
    pub is_item: bool,
    /// Whether it is the first of its column.
    pub is_first: bool,
    /// Whether it runs across the page's own direction, as a stamp does.
    pub is_aside: bool,
    /// Each footnote that it calls, with the byte of its words at which the mark stood.
    pub calls: Vec<(usize, String)>,
    /// The number of the footnote that it begins.
    pub note: Option<String>,
    /// The edges of its column.
    pub column: (f64, f64),
}

impl Glyph {
    pub fn middle(&self) -> Point {
        let along = self.along();
        self.origin + along * self.width / 2.0 + Vec2::new(along.y, -along.x) * 0.3 * self.size
    }

    pub fn right(&self) -> f64 {
        self.origin.x + self.width
    }

    /// Becomes one glyph that covers `others` too.
    pub fn absorb<'a>(&mut self, others: impl Iterator<Item = &'a Self>, text: String) {
        let (along, mut start, mut end) = (self.along(), 0.0_f64, self.width);
        for other in others {
            let offset = (other.origin - self.origin).dot(along);
            (start, end) = (start.min(offset), end.max(offset + other.width));
        }
        (self.origin, self.width, self.text) = (self.origin + along * start, end - start, text);
    }

    pub fn along(&self) -> Vec2 {
        Vec2::from_angle(f64::from(self.degrees).to_radians())
    }
}

impl Fragment {
    pub fn middle(&self) -> f64 {
        (self.left + self.right) / 2.0
    }

    pub fn join(&mut self, next: Self) {
        if next.text.len() > self.text.len() {
            (self.size, self.baseline) = (next.size, next.baseline);
        }
        self.text = match is_right_to_left(&self.text) && is_right_to_left(&next.text) {
            true => format!("{} {}", next.text, self.text),
            false => format!("{} {}", self.text, next.text),
        };
        self.right = self.right.max(next.right);
        self.is_bold &= next.is_bold;
    }
}

impl Entry {
    /// Adds the cell's next words. A hyphen at the end of a line may be the word's own, so it stays.
    pub fn add(&mut self, words: &Fragment) {
        let is_broken = self
            .text
            .strip_suffix('-')
            .is_some_and(|half| half.ends_with(char::is_alphanumeric));
        self.is_bold = words.is_bold && (self.is_bold || self.text.is_empty());
        self.text += if self.text.is_empty() || is_broken {
            ""
        } else {
            " "
        };
        self.text += &words.text;
    }
}

/// From the top, each from the left.
pub(super) fn rows(mut fragments: Vec<Fragment>) -> Vec<Vec<Fragment>> {
    fragments.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
    let mut rows: Vec<Vec<Fragment>> = Vec::new();
    for own in fragments {
        let is_level = |first: &Fragment| {
            own.baseline - first.baseline < 0.45 * own.size.min(first.size)
                && first.table.is_none()
                && own.table.is_none()
        };
        match rows.last_mut().filter(|row| is_level(&row[0])) {
            Some(row) => row.push(own),
            None => rows.push(vec![own]),
        }
    }
    for row in &mut rows {
        row.sort_by(|a, b| a.left.total_cmp(&b.left));
    }
    rows
}

/// Whether a text is a figure, with at most a short unit.
pub(super) fn is_amount(text: &str) -> bool {
    text.contains(char::is_numeric) && text.chars().filter(|c| c.is_alphabetic()).count() <= 2
}

/// By most of its letters.
pub(super) fn is_right_to_left(text: &str) -> bool {
    let is_semitic = |c: &char| matches!(c, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}');
    let letters = || text.chars().filter(|c| c.is_alphabetic());
    !text.is_ascii() && 2 * letters().filter(is_semitic).count() > letters().count()
}
