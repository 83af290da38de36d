//! The records of which an Excel 97-2003 workbook is made.

pub(super) const FORMULA: u16 = 0x0006;
const END: u16 = 0x000a;
pub(super) const HEADER: u16 = 0x0014;
pub(super) const FOOTER: u16 = 0x0015;
pub(super) const NAME: u16 = 0x0018;
pub(super) const NOTE: u16 = 0x001c;
pub(super) const FONT: u16 = 0x0031;
pub(super) const CONTINUED: u16 = 0x003c;
pub(super) const DRAWING: u16 = 0x005d;
pub(super) const COLUMNS: u16 = 0x007d;
pub(super) const SHEET: u16 = 0x0085;
pub(super) const FILTERED: u16 = 0x009b;
pub(super) const FILTER: u16 = 0x009d;
pub(super) const CONDITION: u16 = 0x009e;
pub(super) const SHORT_NUMBERS: u16 = 0x00bd;
pub(super) const STYLE: u16 = 0x00e0;
pub(super) const SHARED_LABEL: u16 = 0x00fd;
pub(super) const BOX_TEXT: u16 = 0x01b6;
pub(super) const NUMBER: u16 = 0x0203;
pub(super) const LABEL: u16 = 0x0204;
pub(super) const TRUTH: u16 = 0x0205;
pub(super) const ROW: u16 = 0x0208;
pub(super) const SHORT_NUMBER: u16 = 0x027e;
pub(super) const FORMAT: u16 = 0x041e;
const BEGIN: u16 = 0x0809;
pub(super) const TABLE: u16 = 0x0872;
const EXCEL_97: u16 = 0x0600;

pub(super) fn is_unicode(all: &[u8]) -> bool {
    records(all)
        .next()
        .is_some_and(|(_, own)| word(own, 0) == EXCEL_97)
}

/// One that begins with its length, and ends its record.
pub(super) fn string(bytes: &[u8], is_unicode: bool) -> Option<String> {
    match is_unicode {
        true => characters(bytes.get(2..)?),
        false => Some(narrow(bytes.get(1..)?)),
    }
}

/// The first byte says whether each takes one byte or two.
pub(super) fn characters(bytes: &[u8]) -> Option<String> {
    let (flags, rest) = bytes.split_first()?;
    Some(match flags & 1 {
        0 => narrow(rest),
        _ => String::from_utf16_lossy(&Vec::from_iter(rest.chunks(2).map(|unit| word(unit, 0)))),
    })
}

fn narrow(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}

/// Each record's kind and content, to the end of the part that `bytes` begins with.
pub(super) fn records(bytes: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    let mut depth = 0;
    every_record(bytes).take_while(move |(kind, _)| {
        depth += i32::from(*kind == BEGIN) - i32::from(*kind == END);
        depth > 0
    })
}

pub(super) fn every_record(mut bytes: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    std::iter::from_fn(move || {
        let (head, rest) = bytes.split_at_checked(4)?;
        let (record, rest) = rest.split_at_checked(word(head, 1).into())?;
        bytes = rest;
        Some((word(head, 0), record))
    })
}

/// The `nth` two bytes, or 0 where the record is too short.
pub(super) fn word(record: &[u8], nth: usize) -> u16 {
    record
        .get(2 * nth..)
        .and_then(<[u8]>::first_chunk)
        .map_or(0, |bytes| u16::from_le_bytes(*bytes))
}
