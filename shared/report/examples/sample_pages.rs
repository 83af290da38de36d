//! Writes the tests' made-up results to a folder in every format, with the MCP App beside them.
//!
//! `cargo run -p tribunal-report --example sample_pages -- FOLDER`

#[path = "../tests/it/samples/mod.rs"]
mod samples;

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use tribunal_report::{Terminal, app_html, app_meta, html, markdown, text};

fn main() -> Result<(), Box<dyn Error>> {
    let folder = env::args_os().nth(1).ok_or("name the folder to write to")?;
    let folder = PathBuf::from(folder);
    fs::create_dir_all(&folder)?;
    fs::write(folder.join("app.html"), app_html())?;
    let terminal = Terminal {
        colour: false,
        width: Some(80),
        unfolded: true,
    };
    for sample in samples::all()? {
        let write =
            |ending, content| fs::write(folder.join(format!("{}.{ending}", sample.name)), content);
        let result = &sample.result;
        write("json", serde_json::to_string_pretty(result)?)?;
        write(
            "meta",
            serde_json::to_string_pretty(&app_meta(result, false))?,
        )?;
        write("txt", text(result, terminal))?;
        write("md", markdown(result))?;
        write("html", html(result, None)?)?;
        if let Some(document) = &sample.document {
            write("marked.html", html(result, Some(document))?)?;
        }
    }
    Ok(())
}
