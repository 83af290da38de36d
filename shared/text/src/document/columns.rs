//! A sheet's columns by their letters.

/// Four letters are more than any sheet has.
const LONGEST_NAME: usize = 4;

/// As `B:D,F`, for columns that count from 0. One is named again for each place that it fills.
pub(super) fn listed(columns: &[u32]) -> String {
    let runs = columns.chunk_by(|a, b| a.checked_add(1) == Some(*b));
    let runs = runs.map(|run| match run {
        [first, .., last] => format!("{}:{}", name(*first), name(*last)),
        _ => name(run[0]),
    });
    Vec::from_iter(runs).join(",")
}

/// The letters of the column at `position` in such a list.
pub(super) fn nth(listed: &str, mut position: usize) -> Option<String> {
    for run in listed.split(',') {
        let (first, last) = run.split_once(':').unwrap_or((run, run));
        let mut columns = number(first)?..number(last)? + 1;
        match position.checked_sub(columns.len()) {
            Some(left) => position = left,
            None => return columns.nth(position).map(name),
        }
    }
    None
}

fn name(column: u32) -> String {
    let before = (column / 26).checked_sub(1).map(name).unwrap_or_default();
    format!("{before}{}", char::from(b'A' + (column % 26) as u8))
}

fn number(name: &str) -> Option<u32> {
    let is_name = name.len() <= LONGEST_NAME && name.bytes().all(|own| own.is_ascii_uppercase());
    let digits = is_name.then(|| name.bytes().map(|own| u32::from(own - b'A') + 1))?;
    digits.fold(0, |sum, digit| sum * 26 + digit).checked_sub(1)
}
