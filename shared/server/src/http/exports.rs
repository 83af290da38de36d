//! `POST /export`: a result as a file, made by the code that the command uses.
//!
//! The page sends the result back with its reader's decisions, so this keeps nothing.

use base64::prelude::{BASE64_STANDARD, Engine};
use chrono::Utc;
use serde::Deserialize;
use serde_json::{Value, json};
use tribunal_core::files::sha256;
use tribunal_core::refusal::{Refusal, RefusalCode};
use tribunal_core::result::{Body, Corrections, Decided, Edit, RunResult};
use tribunal_documents::{Hint, Marking, ReadError, bibtex, decode_text};
use tribunal_report::Subject;
use tribunal_text::date::timestamp;

use crate::call::Call;
use crate::{admission, json_size, uploads};

#[derive(Deserialize)]
pub(super) struct Asked {
    format: Format,
    /// As JSON.
    result: String,
    decisions: Vec<Decided>,
    #[serde(default)]
    draft: Draft,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Format {
    Report,
    Record,
    Decisions,
    Bibtex,
    /// A Word file or a PDF, with every finding and correction.
    Marked,
    /// A text or a Word file, with the corrections that were accepted.
    Corrected,
}

#[derive(Default, Deserialize)]
struct Draft {
    #[serde(default)]
    name: String,
    /// What was checked is one of these three.
    text: Option<String>,
    data: Option<String>,
    upload: Option<String>,
    /// What has since become of `text`.
    edited: Option<String>,
}

/// The file is in `text`, in `data` or at `url`.
pub(super) async fn export(call: Call, asked: Asked) -> Result<Value, Refusal> {
    let answer = made(&call, &asked).await;
    if answer.is_err() {
        uploads::erase(&call, asked.draft.upload.as_slice()).await;
    }
    answer
}

async fn made(
    call: &Call,
    Asked {
        format,
        result,
        decisions,
        draft,
    }: &Asked,
) -> Result<Value, Refusal> {
    admission::pace_files(call, "downloads").await?;
    json_size::check_earlier(result)?;
    let mut result: RunResult = serde_json::from_str(result)
        .map_err(|_| Refusal::invalid("The result cannot be read. Check the draft again."))?;
    decisions.iter().try_for_each(|own| own.decision.check())?;
    result.decide(decisions);
    let failed = |cause: String| {
        Refusal::new(
            RefusalCode::ToolUnavailable,
            format!("The file could not be made: {cause}."),
        )
    };
    let data = draft.data.as_deref().map(|own| BASE64_STANDARD.decode(own));
    let data = data
        .transpose()
        .map_err(|_| Refusal::invalid("The draft is not in base64."))?;
    let is_text = data.as_deref().is_some_and(tribunal_documents::is_text);
    let text = match format {
        Format::Report => {
            report(&result, draft.text.as_deref()).map_err(|own| failed(own.to_string()))?
        }
        Format::Record => {
            let bytes =
                tribunal_report::workbook(&result).map_err(|own| failed(own.to_string()))?;
            return Ok(json!({"data": BASE64_STANDARD.encode(bytes)}));
        }
        Format::Decisions => format!("{:#}\n", json!(result.decisions())),
        Format::Bibtex => {
            let file = draft.text.as_deref().map(|text| (&*draft.name, text));
            bibtex(file, result.body.references())
        }
        Format::Corrected if draft.text.is_some() || is_text => corrected(&result, draft, data)?,
        Format::Corrected => {
            return marked(call, &result, Corrections::Accepted, draft, data).await;
        }
        Format::Marked => return marked(call, &result, Corrections::Proposed, draft, data).await,
    };
    Ok(json!({"text": text}))
}

fn report(result: &RunResult, text: Option<&str>) -> Result<String, tribunal_report::RenderError> {
    let subject = match &result.body {
        Body::Document(found) => found.layout.as_deref().map(Subject::Draft),
        _ => text.map(Subject::Description),
    };
    tribunal_report::html_with(result, subject.unwrap_or(Subject::Unknown))
}

fn corrected(result: &RunResult, draft: &Draft, data: Option<Vec<u8>>) -> Result<String, Refusal> {
    let checked = match (&draft.text, data) {
        (Some(text), _) => text.clone(),
        (None, data) => {
            let data = data.unwrap_or_default();
            let is_it = result.body.sha256().is_none_or(|own| own == sha256(&data));
            let text =
                decode_text(&data).and_then(|own| is_it.then_some(own).ok_or(ReadError::OtherFile));
            let text = text.map_err(|error| error.refusal(&draft.name))?;
            // It goes back in UTF-8, and the mark overrules any encoding that the file names.
            format!("\u{feff}{}", text.trim_start_matches('\u{feff}'))
        }
    };
    let edited = draft.edited.as_ref().unwrap_or(&checked);
    let done = result.corrected(Corrections::Accepted, &checked, edited);
    let findings = result.findings();
    let edits = findings
        .iter()
        .filter_map(|own| own.edit_among(Corrections::Accepted));
    let unedited = Edit::apply(edits, checked.trim_start_matches('\u{feff}'));
    if unedited.left > 0 {
        return Err(Refusal::invalid(
            "Two corrections that you accepted change the same words. Undo one of them.",
        ));
    }
    if done.made < unedited.made {
        return Err(Refusal::invalid(
            "You have edited a sentence, or a copy of it, whose correction you accepted. Undo that \
             correction, and make it in the text yourself.",
        ));
    }
    Ok(done.text)
}

async fn marked(
    call: &Call,
    result: &RunResult,
    corrections: Corrections,
    draft: &Draft,
    data: Option<Vec<u8>>,
) -> Result<Value, Refusal> {
    let (hint, remarks) = (
        Hint::from_file_name(&draft.name),
        tribunal_report::remarks(result, corrections),
    );
    let marking = Marking::of(result, hint, remarks, timestamp(Utc::now()));
    let refusal = |error: ReadError| error.refusal(&draft.name);
    if let Some(id) = &draft.upload {
        let (done, url) =
            (uploads::holding(call, id)?.mark(id, &marking).await).map_err(refusal)?;
        return Ok(json!({"url": url, "made": done.made, "left": done.left}));
    }
    let done = call
        .app
        .reader
        .mark(data.unwrap_or_default(), &marking)
        .await
        .map_err(refusal)?;
    Ok(json!({"data": BASE64_STANDARD.encode(done.bytes), "made": done.made, "left": done.left}))
}
