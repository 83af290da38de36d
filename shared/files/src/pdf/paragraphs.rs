//! Joins printed lines back into paragraphs, and tables into one, across columns and pages.

use std::collections::{BTreeMap, HashSet};

use tribunal_text::document::{Builder, Cell, Cites, Kind, Label, Position, Prose, TableWriter};

use super::items::{Entry, Item, Line, Table};

/// A step down that is this much larger than the usual one separates paragraphs.
const PARAGRAPH_STEP: f64 = 1.2;
/// The usual step, in ems, is never taken to be more than double spacing.
const WIDEST_STEP: f64 = 2.4;
/// Columns of fewer ems than this hold a list more often than prose.
const NARROW_COLUMN: f64 = 15.0;
const LONGEST_HEADING: usize = 150;
const HYPHENS: [char; 3] = ['-', '\u{2010}', '\u{ad}'];

/// How the document as a whole is set.
struct Habits {
    body_size: f64,
    /// In ems.
    step: f64,
    words: HashSet<String>,
    /// Whether it is seen to break words at the ends of lines.
    hyphenates: bool,
}

pub(super) fn write(builder: &mut Builder<'_>, items: Vec<Item>) {
    let habits = Habits::of(&items);
    let mut items = items.into_iter().peekable();
    while let Some(item) = items.next().filter(|_| !builder.is_full()) {
        match item {
            Item::Table(mut table, mut page) => {
                let (mut writer, columns) = (TableWriter::default(), width(&table));
                loop {
                    write_rows(builder, &mut writer, table, page);
                    let goes_on = |next: &Item| matches!(next, Item::Table(more, at) if *at == page + 1 && width(more) == columns);
                    let Some(Item::Table(more, at)) = items.next_if(goes_on) else {
                        break;
                    };
                    (table, page) = (more, at);
                }
                writer.finish(builder);
            }
            Item::Line(first) => {
                let (mut lines, mut asides) = (vec![first], Vec::<Line>::new());
                // Footnotes stand between the two halves of a sentence that crosses pages.
                while let Some(Item::Line(next)) =
                    items.next_if(|next| habits.keeps_open(&lines, &asides, next))
                {
                    if habits.is_aside(&next, &lines[0]) {
                        &mut asides
                    } else {
                        &mut lines
                    }
                    .push(next);
                }
                habits.write_block(builder, &lines);
                for own in asides.chunk_by(|above, line| habits.continues(above, line)) {
                    habits.write_block(builder, own);
                }
            }
        }
    }
}

fn write_rows(builder: &mut Builder<'_>, writer: &mut TableWriter, table: Table, page: u32) {
    builder.place(Some(Position::Page(page)));
    for row in table {
        // A bold row further down is a total.
        let may_be_header = !writer.has_columns();
        let cell = |entry: Entry| Cell {
            across: entry.further_across + 1,
            down: entry.further_down + 1,
            is_header: entry.is_bold && may_be_header,
            ..Cell::new(Prose::from(&*entry.text))
        };
        writer.row(builder, row.into_iter().map(cell).collect());
    }
}

fn width(table: &Table) -> usize {
    table.first().map_or(0, |row| {
        row.iter().map(|entry| entry.further_across + 1).sum()
    })
}

impl Habits {
    fn of(items: &[Item]) -> Self {
        let lines: Vec<&Line> = items
            .iter()
            .filter_map(|item| {
                if let Item::Line(line) = item {
                    Some(line)
                } else {
                    None
                }
            })
            .collect();
        let mut sizes = BTreeMap::<i64, usize>::new();
        for line in &lines {
            *sizes
                .entry((2.0 * line.words.size).round() as i64)
                .or_default() += line.words.text.len();
        }
        let body_size = sizes
            .into_iter()
            .max_by_key(|&(_, bytes)| bytes)
            .map_or(10.0, |(size, _)| size as f64 / 2.0);
        // Where a sentence surely runs on, the step is that within a paragraph.
        let running = lines
            .windows(2)
            .filter(|pair| pair[1].words.text.starts_with(char::is_lowercase));
        let mut steps: Vec<f64> = running
            .map(|pair| step(pair[0], pair[1]))
            .filter(|step| (0.9..=WIDEST_STEP).contains(step))
            .collect();
        steps.sort_by(f64::total_cmp);
        let words: HashSet<String> = lines
            .iter()
            .flat_map(|line| line.words.text.split(' '))
            .map(bare)
            .collect();
        let halves = lines
            .windows(2)
            .filter_map(|pair| broken_word(pair[0], pair[1]));
        let mended = halves
            .filter(|(first, second)| words.contains(&bare(&format!("{first}{second}"))))
            .count();
        Self {
            body_size,
            step: steps.get(steps.len() / 2).copied().unwrap_or(1.3),
            words,
            hyphenates: mended > 2,
        }
    }

    fn keeps_open(&self, lines: &[Line], asides: &[Line], next: &Item) -> bool {
        let (Item::Line(next), Some(above)) = (next, lines.last()) else {
            return false;
        };
        if self.is_aside(next, &lines[0]) {
            return !ends_sentence(above) && above.words.size <= 1.1 * self.body_size;
        }
        (asides.is_empty() || next.is_first) && self.continues(above, next)
    }

    fn is_aside(&self, line: &Line, opening: &Line) -> bool {
        let is_small = |line: &Line| {
            line.is_aside || line.note.is_some() || line.words.size < 0.92 * self.body_size
        };
        is_small(line) && !is_small(opening)
    }

    fn continues(&self, above: &Line, line: &Line) -> bool {
        let (before, own) = (&above.words, &line.words);
        let runs_on = own.text.starts_with(char::is_lowercase);
        let is_restyled = (before.size - own.size).abs() > 0.1 * own.size
            || before.is_bold != own.is_bold && !runs_on;
        // A line that stops well short was ended on purpose, as a heading or an item is.
        let first_word = own
            .text
            .split(' ')
            .next()
            .map_or(0, |word| word.chars().count().min(20));
        let room = (above.column.1 - above.column.0) * 0.9
            - (before.right - before.left.min(above.column.0 + 4.0 * own.size));
        let is_short = room > 0.55 * own.size * (first_word + 1) as f64;
        if line.is_item
            || line.note.is_some()
            || is_restyled
            || above.is_aside != line.is_aside
            || is_short && !runs_on
        {
            false
        } else if line.is_first {
            runs_on || !ends_sentence(above)
        } else {
            step(above, line) <= self.step * PARAGRAPH_STEP
        }
    }

    fn write_block(&self, builder: &mut Builder<'_>, lines: &[Line]) {
        let (first, mut prose) = (&lines[0], Prose::default());
        for (position, line) in lines.iter().enumerate() {
            let next = lines.get(position + 1);
            let broken = next.and_then(|next| broken_word(line, next));
            prose.mark(Position::Page(line.page));
            let (text, mut written) = (&*line.words.text, 0);
            for (at, label) in &line.calls {
                prose.push(&text[std::mem::replace(&mut written, *at)..*at]);
                prose.cite(Cites::Footnote(label.clone()));
            }
            let is_mended = broken.is_some_and(|halves| self.is_one_word(halves));
            prose.push(text[written..].trim_end_matches(|c| is_mended && HYPHENS.contains(&c)));
            let is_unspaced = |c| matches!(c, '\u{3001}'..='\u{9fff}' | '\u{ff01}'..='\u{ff5e}');
            let opening = next
                .and_then(|next| next.words.text.split(' ').next())
                .unwrap_or_default();
            let may_be_item = opening.ends_with(['.', ')']) && opening.len() <= 4
                || matches!(opening, "-" | "[x]" | "[");
            if broken.is_some()
                || line.words.text.ends_with(is_unspaced) && opening.starts_with(is_unspaced)
            {
                continue;
            } else if may_be_item || line.column.1 - line.column.0 < NARROW_COLUMN * line.words.size
            {
                // The sentence splitter judges the doubtful cases, and needs the line break for it.
                prose.break_line();
            } else {
                prose.space();
            }
        }
        if let Some(number) = &first.note {
            prose.label(Label::named(number));
        }
        builder.place(Some(Position::Page(first.page)));
        builder.block(self.kind(lines, prose.as_str()), prose);
    }

    fn kind(&self, lines: &[Line], text: &str) -> Kind {
        let (first, excess) = (&lines[0], lines[0].words.size / self.body_size);
        let is_title = text.len() <= LONGEST_HEADING
            && text.chars().filter(|c| c.is_alphabetic()).count() > 2
            && !first.is_aside;
        match lines.iter().all(|line| line.words.is_bold) {
            _ if first.note.is_some() => Kind::Note,
            // Larger type is a higher level.
            _ if is_title && excess > 1.12 => Kind::Heading((100.0 / excess) as u8),
            true if is_title && excess > 0.95 && !text.ends_with('.') => Kind::Heading(100),
            _ if first.is_item => Kind::Item,
            _ => Kind::Paragraph,
        }
    }

    /// The hyphen may be the word's own, so the rest of the document decides.
    fn is_one_word(&self, (first, second): (&str, &str)) -> bool {
        let has = |word: String| self.words.contains(&bare(&word));
        first.ends_with(char::is_alphabetic)
            && !first.contains("://")
            && (has(format!("{first}{second}"))
                || self.hyphenates
                    && second.starts_with(char::is_lowercase)
                    && !has(format!("{first}-{second}")))
    }
}

/// The two sides of a hyphen that ends a line.
fn broken_word<'a>(above: &'a Line, line: &'a Line) -> Option<(&'a str, &'a str)> {
    let first = above.words.text.rsplit(' ').next()?.strip_suffix(HYPHENS)?;
    Some((first, line.words.text.split(' ').next()?)).filter(|_| !first.is_empty())
}

fn step(above: &Line, line: &Line) -> f64 {
    (line.words.baseline - above.words.baseline) / line.words.size
}

fn ends_sentence(line: &Line) -> bool {
    let closers = |c: char| "\"”)⁰¹²³⁴⁵⁶⁷⁸⁹".contains(c);
    line.words
        .text
        .trim_end_matches(closers)
        .ends_with(['.', '!', '?', '。'])
}

fn bare(word: &str) -> String {
    word.trim_matches(|c: char| !c.is_alphanumeric())
        .to_lowercase()
}
