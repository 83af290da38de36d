//! Gives each cell of a table its scale, unit and period, from the title, the headers and the row.

mod cell;
mod header;
mod heading;

use std::sync::Arc;

use tribunal_text::document::{TableHead, cells};
use tribunal_text::figures::{self, Declared, Marks, Period, Unit, declared};
use tribunal_text::words::spaced;

use self::cell::Cell;
use self::header::Header;
use self::heading::Heading;
use crate::facts::{Fact, Facts, Scaling};
use crate::sentence::Role;
use crate::term::{Label, Term, terms};

/// What a sentence says of the tables after it, as "(in millions)" does, and whether of them all.
pub(crate) fn declaration(sentence: &str) -> Option<(Declared, bool)> {
    let lower = sentence.to_ascii_lowercase();
    let at = [
        "thousand", "million", "billion", "lakh", "crore", "000", "$m", "£m", "€m",
    ];
    at.iter().find(|word| lower.contains(*word))?;
    let words = spaced(sentence).replace(" not in thousands ", " ");
    let is_said = ["thousands", "millions", "billions", "lakhs", "crores"]
        .iter()
        .any(|scale| {
            ["in ", "in", "in us ", "in usd "]
                .iter()
                .any(|lead| words.contains(&format!(" {lead}{scale} ")))
        });
    let is_said = is_said
        || ["$000", "£000", "€000", "'000", "’000"]
            .iter()
            .any(|own| sentence.contains(own))
            && words.contains(" in ");
    let start = lower
        .rfind(" in thousands")
        .or(lower.rfind(" in millions"))
        .filter(|_| is_said);
    let aside = sentence
        .split('(')
        .skip(1)
        .filter_map(|own| own.split(')').next());
    let short = (sentence.split_whitespace().count() <= 4).then_some(sentence);
    let said = is_said.then(|| &sentence[start.unwrap_or(0)..]);
    let is_bare = |own: &&str| {
        !own.contains("not in")
            && figures::read(own)
                .quantities
                .iter()
                .all(|own| own.amount.number.is_zero())
    };
    let mut all = aside.chain(short).filter(is_bare).chain(said).map(declared);
    let own = all.find(|own| own.scale.is_some())?;
    Some((
        own,
        [" all ", " tables ", " tabular ", " unless "]
            .iter()
            .any(|word| words.contains(word)),
    ))
}

pub(crate) fn read(rows: &[&str], head: &TableHead, headings: &[String]) -> Facts {
    let titles = Vec::from_iter(head.caption.iter().chain(headings.iter().rev()));
    let marks = Marks::of(rows.iter().copied());
    let mut table = Reader {
        marks,
        ..Reader::default()
    };
    for title in &titles {
        let own = declaration(title).map_or_else(
            || Declared {
                scale: None,
                ..short(title)
            },
            |own| own.0,
        );
        table.header.declare(own);
        table.facts.topic.extend(terms(title));
        if let [own] = &figures::read(title).periods(title)[..] {
            table.period = table.period.or(own.period);
        }
    }
    if let Some(columns) = head.columns.as_deref() {
        table.header.add(&table.cells(columns));
    }
    for (position, row) in rows.iter().enumerate() {
        if head.columns.as_deref() != Some(row) {
            table.row(position, row);
        }
    }
    table
        .facts
        .vocabulary
        .extend(head.columns.iter().flat_map(|own| terms(own)));
    table.finish()
}

/// A sentence that happens to hold a percentage declares nothing.
fn short(title: &str) -> Declared {
    let aside = title.rsplit_once('(').map(|own| own.1);
    aside.map(declared).unwrap_or_default()
}

#[derive(Default)]
struct Reader {
    marks: Marks,
    header: Header,
    /// The title's.
    period: Period,
    /// The row without amounts that those after it stand under.
    group: Heading,
    has_data: bool,
    facts: Facts,
}

impl Reader {
    fn cells<'a>(&self, row: &'a str) -> Vec<Cell<'a>> {
        cells(row)
            .into_iter()
            .map(|own| Cell::read(own, self.marks))
            .collect()
    }

    fn row(&mut self, position: usize, row: &str) {
        let mut all = self.cells(row);
        // A number that stands under "Year" or "Code", or first in its row, names the row.
        for (column, cell) in all.iter_mut().enumerate() {
            if column == 0 && self.header.width() > 1 || self.header.names_rows(column) {
                cell.amount = None;
            }
        }
        let words = all.iter().filter(|own| own.amount.is_none());
        self.facts
            .vocabulary
            .extend(words.flat_map(|own| terms(own.text)));
        let Some((first, rest)) = all.split_first() else {
            return;
        };
        let filled = || rest.iter().filter(|own| !own.text.is_empty());
        if all.iter().all(|own| own.amount.is_none()) {
            let dated = filled()
                .filter(|own| !own.heading().period.is_empty())
                .count();
            let is_repeated = filled().all(|own| own.text == first.text);
            if is_repeated || filled().all(Cell::is_blank) {
                self.open_group(first);
            } else if let [own] = &Vec::from_iter(filled())[..]
                && first.text.is_empty()
                && (self.has_data || self.header.is_dated() || self.header.is_complete())
                && own.heading().names_rows_below(self.has_data)
            {
                self.open_group(own);
            } else if !self.has_data && !self.header.is_complete()
                || first.text.is_empty()
                || dated > 1
                || filled().all(|own| own.heading().declared.scale.is_some())
            {
                if std::mem::take(&mut self.has_data) {
                    self.header.begin_again();
                    self.group = Heading::default();
                }
                self.header.add(&all);
            }
            return;
        }
        self.has_data = true;
        let mut own = Heading::default();
        for (column, cell) in all.iter().enumerate() {
            // "2019" among amounts is one of them.
            if cell.amount.is_none()
                && !cell.is_blank()
                && (column == 0 || !cell.is_year || self.header.names_rows(column))
            {
                own.absorb(&cell.heading());
            }
        }
        let amounts = || all.iter().filter_map(|cell| cell.amount);
        let row_unit = amounts()
            .map(|own| own.unit)
            .find(|unit| *unit != Unit::None);
        let (group, mut named) = (Arc::new(self.group.label.clone()), None);
        let is_within_another = [" of which ", " including "]
            .iter()
            .any(|lead| own.words.starts_with(lead));
        let plain = Arc::new(own.label.clone());
        for (position_in_row, cell) in all.iter().enumerate() {
            let as_count = cell
                .count()
                .filter(|_| position_in_row > 0 && !self.header.names_rows(position_in_row));
            let Some(mut amount) = cell.amount.or(as_count) else {
                continue;
            };
            // Where the reader could not line the header up with the rows, neither can this.
            let (column, column_label) = self.header.column(if all.len() > self.header.width() {
                usize::MAX
            } else {
                position_in_row
            });
            let nearest = [&own, column, &self.group];
            if amount.unit == Unit::None {
                let units = [
                    column.declared.unit,
                    own.declared.unit,
                    self.group.declared.unit,
                ];
                // A row of percentages may mark only its first.
                let is_marked = row_unit == Some(Unit::Percent)
                    && amounts()
                        .next()
                        .is_some_and(|own| own.unit == Unit::Percent);
                let percent =
                    (is_marked || units[..2].contains(&Unit::Percent)).then_some(Unit::Percent);
                amount.unit = percent
                    .or(units.into_iter().find(|unit| *unit != Unit::None))
                    .unwrap_or_default();
            }
            let is_per_unit = nearest.iter().any(|own| own.is_per_unit);
            let is_rate = own.is_rate || column.is_rate;
            let scale = nearest[..if is_per_unit || is_rate { 1 } else { 3 }]
                .iter()
                .find_map(|own| own.declared.scale);
            let is_count = !matches!(amount.unit, Unit::Money(_))
                && !matches!(row_unit, Some(Unit::Money(_)))
                && nearest.iter().any(|own| own.is_count);
            let scaling = match (amount.unit, scale) {
                (Unit::Points, Some(scale @ ..0)) if amount.scale == 0 => {
                    amount.scale = scale;
                    Scaling::Own
                }
                (Unit::Percent | Unit::Points | Unit::Times, _) => Scaling::Own,
                _ if amount.scale != 0 => Scaling::Own,
                (_, Some(scale)) => {
                    amount.scale = scale;
                    Scaling::Own
                }
                _ if is_per_unit => Scaling::Own,
                (Unit::Measure(_), _) => Scaling::Perhaps,
                _ if is_rate || is_count => Scaling::Perhaps,
                _ => Scaling::Table,
            };
            // Under a column's year, the year in "Notes due 2025" is part of a name.
            let is_named = own.period.year.is_some() && column.period.year.is_some();
            let row = match own.period.year.filter(|_| is_named) {
                Some(year) => named.get_or_insert_with(|| {
                    let mut label = own.label.clone();
                    label.optional.push(Term::of(&year.to_string()));
                    Arc::new(label)
                }),
                None => &plain,
            };
            let period = if is_named {
                column.period
            } else {
                own.period.or(column.period)
            };
            self.facts.all.push(Fact {
                sentence: position,
                cell: Some(position_in_row),
                amount,
                scaling,
                period: period
                    .or(self.group.period)
                    .or(self.header.corner().period)
                    .or(self.period),
                role: if column.is_change {
                    Role::Change
                } else {
                    Role::Level
                },
                row: Arc::<Label>::clone(row),
                column: column_label,
                group: group.clone(),
                is_within_another,
                ..Fact::default()
            });
        }
        if own.label.has("total") && self.group.period.is_empty() {
            self.group.label = Label::default();
        }
    }

    fn open_group(&mut self, cell: &Cell) {
        let own = cell.heading();
        if !self.has_data && own.label.needed.is_empty() {
            self.header.declare(own.declared);
        }
        // A year's rows may have groups of their own.
        let period = if own.period.is_empty() {
            self.group.period
        } else {
            own.period
        };
        self.group = Heading { period, ..own };
    }

    fn finish(mut self) -> Facts {
        let mut declared = self.header.corner().declared;
        let signed = self.facts.all.iter().map(|own| own.amount.unit);
        let mut currencies = signed.filter(|unit| matches!(unit, Unit::Money(_)));
        // Accounts put the sign on the first row and on totals only.
        if let Some(first) = currencies
            .next()
            .filter(|first| currencies.all(|own| own == *first))
            && declared.unit == Unit::None
        {
            declared.unit = first;
        }
        let is_signed = self
            .facts
            .all
            .iter()
            .any(|own| matches!(own.amount.unit, Unit::Money(_)));
        // So it is with a column of percentages.
        for column in 0..self.header.width() {
            let mut own = Vec::from_iter(
                self.facts
                    .all
                    .iter_mut()
                    .filter(|own| own.cell == Some(column)),
            );
            // A column that has no sign where others do may count something else.
            if is_signed && own.iter().all(|own| own.amount.unit == Unit::None) {
                for fact in own
                    .iter_mut()
                    .filter(|own| own.scaling == Scaling::Table && !own.column.needed.is_empty())
                {
                    fact.scaling = Scaling::Perhaps;
                }
            }
            let is_marked =
                |own: Option<&&mut Fact>| own.is_some_and(|own| own.amount.unit == Unit::Percent);
            let is_plain = |own: &&mut Fact| {
                matches!(own.amount.unit, Unit::None | Unit::Percent)
                    && own.amount.number.abs() <= 100.into()
            };
            if is_marked(own.first()) && is_marked(own.last()) && own.iter().all(is_plain) {
                for fact in &mut own {
                    (fact.amount.unit, fact.amount.scale, fact.scaling) =
                        (Unit::Percent, 0, Scaling::Own);
                }
            }
        }
        self.facts.topic.extend(self.header.corner().label.all());
        let lines = [
            "line",
            "item",
            "metric",
            "measure",
            "account",
            "indicator",
            "description",
        ];
        let corner = &self.header.corner().label;
        self.facts.lists_things =
            corner.needed.len() == 1 && !lines.iter().any(|own| corner.has(own));
        let people = Term::of("staff");
        self.facts.has_scale = declared.scale.is_some();
        for fact in &mut self.facts.all {
            // A title in millions of pounds does not count people so.
            let is_people = fact.scaling == Scaling::Perhaps
                && people.is_among(&[&fact.row.needed[..], &fact.column.needed].concat());
            if is_people && matches!(declared.unit, Unit::Money(_)) {
                fact.scaling = Scaling::Own;
                continue;
            }
            if fact.scaling != Scaling::Own {
                fact.amount.scale = declared.scale.unwrap_or(0);
            }
            if fact.amount.unit == Unit::None && fact.scaling != Scaling::Perhaps {
                fact.amount.unit = declared.unit;
            }
        }
        self.facts
    }
}
