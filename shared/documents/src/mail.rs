//! A saved e-mail: the headers that a mail program shows, and the body.

use mail_parser::{Address, MessageParser, MimeHeaders, PartType};
use tribunal_text::document::{Builder, Kind, Omission, Position, Prose, SourceText, Unread};

use crate::error::ReadError;
use crate::flow::Flow;
use crate::hint::{Format, Hint};
use crate::html::write_html;
use crate::plain;

/// A memo that only begins with "From:" is plain text, unless its name says otherwise.
pub(crate) fn is_mail(bytes: &[u8], hint: &Hint) -> bool {
    let opening = String::from_utf8_lossy(&bytes[..bytes.len().min(32 * 1024)]);
    let lines = opening
        .trim_start_matches('\u{feff}')
        .lines()
        .take_while(|line| !line.is_empty());
    let starts = lines.filter(|line| !line.starts_with([' ', '\t']) && !line.starts_with("From "));
    let name = |line: &str| {
        Some(line.split_once(':')?.0.to_ascii_lowercase()).filter(|name| !name.contains(' '))
    };
    let names: Vec<String> = starts.map(name).collect::<Option<_>>().unwrap_or_default();
    let has = |wanted: &[&str]| names.iter().any(|name| wanted.contains(&name.as_str()));
    has(&["from", "subject", "to"])
        && (hint.format == Some(Format::Mail)
            || has(&["mime-version", "content-type", "content-transfer-encoding"]))
}

pub(crate) fn read<'a>(bytes: &[u8], builder: Builder<'a>) -> Result<Builder<'a>, ReadError> {
    let bytes = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
    let message = MessageParser::default()
        .parse(bytes)
        .ok_or_else(|| ReadError::damaged("e-mail"))?;
    let mut flow = Flow::new(builder.counting_paragraphs());
    let subject = Prose::from(message.subject().unwrap_or_default());
    flow.builder().block(Kind::Heading(1), subject);
    flow.builder().place(Some(Position::Unknown));
    let headers = [
        ("From", message.from().map(people)),
        ("To", message.to().map(people)),
        ("Cc", message.cc().map(people)),
        ("Date", message.date().map(|date| date.to_rfc822())),
    ];
    for (name, value) in headers {
        let line = value
            .map(|value| format!("{name}: {value}"))
            .unwrap_or_default();
        flow.builder().block(Kind::Paragraph, Prose::from(&*line));
    }
    flow.builder().place(None);
    // The HTML form of a body has its tables. Where there is none, this gives the plain one.
    for part in message.html_bodies() {
        match &part.body {
            _ if part.is_encoding_problem => return Err(ReadError::damaged("e-mail")),
            PartType::Html(html) => write_html(&mut flow, html, 0..html.len()),
            PartType::Text(text) => plain::write(flow.builder(), SourceText::new(text).text()),
            _ => {}
        }
        flow.begin(Kind::Paragraph);
    }
    let mut attached = Vec::new();
    for part in message.attachments() {
        match part.content_type() {
            Some(kind) if kind.ctype() == "image" => flow.builder().leave_out(Omission::Pictures),
            Some(kind)
                if kind
                    .subtype()
                    .is_some_and(|kind| kind.ends_with("-signature")) => {}
            _ => attached.push(
                part.attachment_name()
                    .unwrap_or("a part without a name")
                    .to_owned(),
            ),
        }
    }
    if !attached.is_empty() {
        flow.builder().skip(Unread::Attachments(attached));
    }
    Ok(flow.finish())
}

fn people(address: &Address<'_>) -> String {
    let each = address
        .iter()
        .map(|person| match (person.name(), person.address()) {
            (Some(name), Some(address)) => format!("{name} <{address}>"),
            (name, address) => name.or(address).unwrap_or_default().to_owned(),
        });
    each.collect::<Vec<_>>().join(", ")
}
