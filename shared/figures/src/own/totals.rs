//! A table whose totals, shares or changes are not what its other cells give.

use std::collections::BTreeMap;

use rust_decimal::Decimal;
use tribunal_text::document::cells;
use tribunal_text::figures::{Amount, Unit, grouped};

use super::Inconsistency;
use crate::facts::Scaling;
use crate::sources::{Held, Sources};
use crate::working::Working;

/// A total that closes more rows than this is tried against all of them only.
const MOST_TRIED: usize = 60;

/// The total of a column with one of these is no sum.
const UNSUMMED: &str = "average mean median rate price per life ratio maximum minimum remaining";

/// A row's amounts, by their positions in it.
type Row<'a> = BTreeMap<usize, Held<'a>>;

pub(super) fn of_tables(sources: &Sources) -> Vec<Inconsistency> {
    let cells = Vec::from_iter(sources.all.iter().filter(|own| own.is_cell()).copied());
    let mut all = Vec::new();
    for table in cells.chunk_by(|one, next| one.table == next.table) {
        let rows = table.chunk_by(|one, next| one.shares_sentence_with(next));
        let rows =
            Vec::from_iter(rows.map(|row| {
                Row::from_iter(row.iter().filter_map(|own| Some((own.fact.cell?, *own))))
            }));
        let mut odd = down(&rows);
        odd.extend(across(&rows, row_total));
        odd.extend(across(&rows, row_change));
        all.extend(
            odd.iter()
                .filter_map(|(held, working)| finding(held, working, sources)),
        );
        all.extend(shares(&rows, sources));
    }
    all
}

fn finding(held: &Held, working: &Working, sources: &Sources) -> Option<Inconsistency> {
    let (spot, value) = (held.spot(), working.value()?.value);
    let is_percent = held.amount.unit == Unit::Percent;
    let found = held.amount.rewritten(if is_percent {
        value.checked_mul(Decimal::ONE_HUNDRED)?
    } else {
        value
    });
    Some(Inconsistency {
        spot,
        words: (*cells(sources.sentence(spot)).get(spot.cell?)?).to_owned(),
        against: working
            .operands()
            .iter()
            .map(Held::spot)
            .filter(|own| *own != spot)
            .collect(),
        working: Some(format!(
            "{} = {}{}",
            working.shown(),
            grouped(found.number),
            if is_percent { "%" } else { "" }
        )),
        twin: None,
    })
}

/// Within the rounding of them all. A deduction may be written without its sign.
fn gives(working: &Working, held: &Held) -> Option<bool> {
    let (found, own) = working.value().zip(Working::Figure(*held).value())?;
    Some(
        found.value.abs().saturating_sub(own.value.abs()).abs()
            <= found.error.saturating_add(own.error),
    )
}

fn is_total(row: &Row) -> bool {
    row.values().any(|own| own.fact.is_total())
}

fn sum<'a>(rows: &[&Row<'a>], column: usize) -> Option<Working<'a>> {
    let parts = Vec::from_iter(
        rows.iter()
            .filter_map(|row| row.get(&column))
            .copied()
            .map(Working::Figure),
    );
    (parts.len() > 1).then_some(Working::Sum(parts))
}

/// The totals that the rows above them do not give.
fn down<'a>(rows: &[Row<'a>]) -> Vec<(Held<'a>, Working<'a>)> {
    let (mut odd, mut open) = (Vec::new(), Vec::<&Row>::new());
    let is_simple = rows.iter().filter(|row| is_total(row)).count() == 1;
    for (at, row) in rows.iter().enumerate() {
        if !is_total(row) {
            // "Of which" is counted in the row above it.
            open.extend(
                Some(row).filter(|row| !row.values().any(|own| own.fact.is_within_another)),
            );
            continue;
        }
        let can_be_added = |own: &&Held| {
            let column = &own.fact.column;
            let is_summed =
                own.fact.role.is_level() && !UNSUMMED.split(' ').any(|word| column.has(word));
            is_summed && (own.fact.scaling != Scaling::Own || own.amount.scale != 0)
                || own.amount.unit == Unit::Percent && own.amount.number == Decimal::ONE_HUNDRED
        };
        let totals = Vec::from_iter(
            row.values()
                .filter(can_be_added)
                .filter(|own| !own.amount.number.is_zero()),
        );
        let tried = |start: usize| {
            let each = totals.iter().filter_map(|total| {
                let working = sum(&open[start..], total.fact.cell?)?;
                Some((gives(&working, total)?, **total, working))
            });
            Vec::from_iter(each)
        };
        let starts = (open.len().saturating_sub(MOST_TRIED)..open.len())
            .chain([0])
            .filter(|start| *start < open.len());
        let agreeing = |own: &[(bool, Held, Working)]| own.iter().filter(|own| own.0).count();
        let best = starts
            .map(|start| (start, tried(start)))
            .max_by_key(|own| (agreeing(&own.1), usize::MAX - own.0));
        let Some((start, found)) = best else { continue };
        // What is no more than its largest part may be their mean.
        let is_sum = |(_, total, working): &&(bool, Held, Working)| {
            let mut parts = working
                .operands()
                .into_iter()
                .filter(|own| !own.amount.number.is_zero());
            let is_alike = parts.clone().all(|own| {
                (own.amount.unit == Unit::Percent) == (total.amount.unit == Unit::Percent)
            });
            let is_mixed = parts
                .clone()
                .any(|own| own.amount.number.is_sign_negative());
            is_alike && (is_mixed || parts.all(|own| own.amount.value() < total.amount.value()))
        };
        let wrong = Vec::from_iter(found.iter().filter(|own| !own.0).filter(is_sum));
        // The other columns show which rows it is the total of. Without them, it must be the only one.
        let is_shown = agreeing(&found) > 0 && agreeing(&found) >= wrong.len();
        let is_named = row.values().all(|own| own.fact.row.has("total"));
        let is_plain = is_simple && is_named && at + 1 == rows.len() && is_one_list(&open, row);
        let is_otherwise = |own: &&(bool, Held, Working)| {
            (0..open.len().min(MOST_TRIED)).any(|start| {
                let other = own
                    .1
                    .fact
                    .cell
                    .and_then(|column| sum(&open[start..], column));
                other.and_then(|other| gives(&other, &own.1)) == Some(true)
            })
        };
        let is_of_totals =
            open[start..].first().is_some_and(|own| is_total(own)) && open.len() - start == 2;
        if is_shown && is_named && !is_of_totals || is_plain {
            odd.extend(
                wrong
                    .iter()
                    .filter(|own| !is_otherwise(own))
                    .map(|own| (own.1, own.2.clone())),
            );
        }
        open.truncate(if is_shown { start } else { 0 });
        open.push(row);
    }
    odd
}

/// Its rows are of one group, none is a deduction or a part of another, and the total is of them all.
fn is_one_list(rows: &[&Row], total: &Row) -> bool {
    let firsts = || rows.iter().filter_map(|row| row.values().next());
    let is_apart = |own: &Held| {
        ["less", "which", "including", "net", "gross", "average"]
            .iter()
            .any(|word| own.fact.row.has(word))
    };
    let named = total.values().flat_map(|own| own.fact.row.needed.clone());
    let is_of_all = named.into_iter().all(|word| {
        firsts()
            .all(|own| word.is_among(&own.fact.row.needed) || word.is_among(&own.fact.group.needed))
            || firsts().all(|own| !word.is_among(&own.fact.row.needed))
    });
    is_of_all
        && !firsts().any(is_apart)
        && firsts().zip(firsts().skip(1)).all(|(one, next)| {
            one.fact.group == next.fact.group
                && one.fact.period.year.is_some() == next.fact.period.year.is_some()
        })
        && rows
            .iter()
            .all(|row| row.keys().eq(total.keys()) || row.keys().all(|own| total.contains_key(own)))
}

/// Cells that `work` gives from their own row, where most other rows show that it is meant.
fn across<'a>(
    rows: &[Row<'a>],
    work: fn(&Row<'a>, &Held<'a>) -> Option<Working<'a>>,
) -> Vec<(Held<'a>, Working<'a>)> {
    let mut columns = BTreeMap::<usize, Vec<_>>::new();
    for (row, (column, held)) in rows
        .iter()
        .flat_map(|row| row.iter().map(move |own| (row, own)))
    {
        if let Some(working) = work(row, held).filter(|_| !held.amount.number.is_zero())
            && let Some(holds) = gives(&working, held)
        {
            columns
                .entry(*column)
                .or_default()
                .push((holds, *held, working));
        }
    }
    let is_meant = |all: &Vec<(bool, Held, Working)>| {
        let holding = all.iter().filter(|own| own.0).count();
        holding >= 2 && holding >= 2 * (all.len() - holding)
    };
    columns
        .into_values()
        .filter(is_meant)
        .flatten()
        .filter(|own| !own.0)
        .map(|own| (own.1, own.2))
        .collect()
}

fn row_total<'a>(row: &Row<'a>, held: &Held<'a>) -> Option<Working<'a>> {
    let is_own = |own: &Held| own.fact.column.has("total");
    let before = row
        .range(..held.fact.cell?)
        .rev()
        .map(|own| *own.1)
        .take_while(|own| !is_own(own));
    let mut parts = Vec::from_iter(
        before
            .filter(|own| own.amount.unit != Unit::Percent)
            .map(Working::Figure),
    );
    parts.reverse();
    (is_own(held) && held.amount.unit != Unit::Percent && parts.len() > 1)
        .then_some(Working::Sum(parts))
}

fn row_change<'a>(row: &Row<'a>, held: &Held<'a>) -> Option<Working<'a>> {
    let mut levels = Vec::from_iter(
        row.values()
            .filter(|own| own.fact.role.is_level() && own.amount.unit != Unit::Percent),
    );
    levels.sort_by_key(|own| own.fact.period);
    let [earlier, later] = levels[..] else {
        return None;
    };
    let is_due = !held.fact.role.is_level() && earlier.fact.period != later.fact.period;
    let (earlier, later) = (Working::Figure(*earlier), Working::Figure(*later));
    is_due.then(|| {
        if held.amount.unit == Unit::Percent {
            earlier.growth_to(later)
        } else {
            later.minus(earlier)
        }
    })
}

/// A column that calls itself shares, and has no total of its own to be held to.
fn shares(rows: &[Row], sources: &Sources) -> Vec<Inconsistency> {
    let Some(last) = rows.last().filter(|_| {
        rows.len() > 2
            && !rows.iter().any(is_total)
            && !rows
                .iter()
                .flat_map(Row::values)
                .any(|own| own.fact.row.has("all"))
    }) else {
        return Vec::new();
    };
    let is_share = |own: &&Held| {
        let column = &own.fact.column;
        own.amount.unit == Unit::Percent
            && own.fact.role.is_level()
            && (column.has("share") || column.has("total"))
    };
    let whole = Amount {
        number: Decimal::ONE_HUNDRED,
        unit: Unit::Percent,
        ..Amount::default()
    };
    let odd = |held: &Held| {
        let working = sum(&Vec::from_iter(rows), held.fact.cell?)?;
        let found = working.value()?;
        // Shares of less than all may leave out the rest. More than all they cannot be.
        let is_closed = rows
            .iter()
            .flat_map(Row::values)
            .any(|own| own.fact.row.has("other"));
        let is_wrong = !gives(
            &working,
            &Held {
                amount: whole,
                ..*held
            },
        )? && (found.value > Decimal::ONE || is_closed);
        let is_one_group = working
            .operands()
            .iter()
            .all(|own| (&own.fact.group, own.fact.period) == (&held.fact.group, held.fact.period));
        finding(held, &working, sources).filter(|_| is_wrong && is_one_group)
    };
    last.values().filter(is_share).filter_map(odd).collect()
}
