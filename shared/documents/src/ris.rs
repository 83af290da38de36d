//! RIS, as reference managers export it. The crates for it refuse a whole file for one unknown tag.

use tribunal_text::document::{Builder, Form, Work, year_in};

use crate::entry;

const OPENING_LINES: usize = 8;

/// Some databases write a few lines about themselves first.
pub(crate) fn is_ris(text: &str) -> bool {
    let mut tags = text.lines().take(OPENING_LINES).filter_map(tagged);
    tags.next().is_some_and(|(tag, _)| tag == "TY") && tags.next().is_some()
}

pub(crate) fn write(builder: &mut Builder<'_>, text: &str) {
    let mut records: Vec<(usize, Vec<(String, String)>)> = Vec::new();
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let field = tagged(line);
        if field.as_ref().is_some_and(|(tag, _)| tag == "TY") {
            records.push((start, Vec::new()));
        }
        match (field, records.last_mut()) {
            (Some((tag, value)), Some((_, fields))) => fields.push((tag, value.to_owned())),
            (None, Some((_, fields))) => {
                let wrapped = fields.last_mut().into_iter();
                wrapped.for_each(|(_, value)| *value = format!("{value} {}", line.trim()));
            }
            (_, None) => {}
        }
        start += line.len();
    }
    for (position, (start, fields)) in records.iter().enumerate() {
        let all = |tags: &[&str]| -> Vec<String> {
            let of = |tag| fields.iter().filter(move |field| field.0 == tag);
            let values = tags
                .iter()
                .copied()
                .flat_map(of)
                .map(|field| field.1.trim());
            values
                .filter(|v| !v.is_empty())
                .map(str::to_owned)
                .collect()
        };
        let first = |tags: &[&str]| all(tags).into_iter().next();
        let mut authors = all(&["AU", "A1"]);
        let has_more_authors = authors.pop_if(|last| last.starts_with("et al")).is_some();
        let form = Form::named(&first(&["TY"]).unwrap_or_default());
        let work = Work {
            title: first(&["TI", "T1", "CT", "BT"]).unwrap_or_default(),
            authors,
            has_more_authors,
            year: first(&["PY", "Y1", "DA"]).as_deref().and_then(year_in),
            venue: first(&["JF", "T2", "JO", "JA", "J2"]).unwrap_or_default(),
            form,
            volume: first(&["VL"]).unwrap_or_default(),
            issue: first(&["IS"]).unwrap_or_default(),
            pages: [first(&["SP"]), first(&["EP"])]
                .into_iter()
                .flatten()
                .collect::<Vec<_>>()
                .join("-"),
            publisher: first(&["PB"]).unwrap_or_default(),
            doi: String::new(),
        };
        let isbn = first(&["SN"]).filter(|_| form == Form::Book);
        let addresses = [
            first(&["DO"]),
            first(&["UR"]),
            isbn.map(|own| format!("ISBN {own}")),
        ];
        let addresses: Vec<String> = addresses.into_iter().flatten().collect();
        let key = first(&["ID"]).unwrap_or_else(|| (position + 1).to_string());
        let end = records.get(position + 1).map_or(text.len(), |next| next.0);
        entry::write(builder, (&key, *start..end), work, &addresses);
    }
}

/// The tag, in capitals, and its value.
fn tagged(line: &str) -> Option<(String, &str)> {
    let line = line.trim();
    let (tag, value) = line.split_once(['-', '–', '—'])?;
    // A word processor lengthens the hyphen. The format's two spaces then tell it from prose.
    let is_hyphen = line[tag.len()..].starts_with('-');
    let is_apart = tag.ends_with("  ") || is_hyphen && tag.ends_with([' ', '\t']);
    let name = tag.trim_end();
    let is_tag = name.len() == 2 && name.bytes().all(|byte| byte.is_ascii_alphanumeric());
    (is_tag && is_apart).then(|| (name.to_ascii_uppercase(), value.trim()))
}
