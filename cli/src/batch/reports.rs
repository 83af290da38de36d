//! A batch's `--output` files. Rows wait on disk until its end, so that none is held in memory.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, Write};
use std::path::Path;

use tribunal_report::{Artifact, Check, Tally};

use crate::args::Batch;
use crate::error::CliError;
use crate::output::target::{Format, Target, portable};

pub struct Reports {
    targets: Vec<Target>,
    input: Option<String>,
    /// These two hold a line for each row, where an output needs them.
    rows: Option<File>,
    checks: Option<File>,
}

impl Reports {
    pub fn prepare(arguments: &Batch) -> Result<Self, CliError> {
        let inputs: Vec<&Path> = [&*arguments.file]
            .into_iter()
            .chain(arguments.results.as_deref())
            .collect();
        let targets = Target::all(&arguments.output, &inputs, &[], &Format::OF_A_DRAFT)?;
        let spool = |formats: [Format; 2]| {
            let is_needed = targets.iter().any(|own| formats.contains(&own.format));
            is_needed
                .then(tempfile::tempfile)
                .transpose()
                .map_err(no_room)
        };
        Ok(Self {
            input: (arguments.file != Path::new("-")).then(|| portable(&arguments.file)),
            rows: spool([Format::Json, Format::JsonLines])?,
            checks: spool([Format::Sarif, Format::Junit])?,
            targets,
        })
    }

    pub fn add(&mut self, line: &str, check: &Check) -> Result<(), CliError> {
        if let Some(rows) = &mut self.rows {
            writeln!(rows, "{line}").map_err(no_room)?;
        }
        if let Some(checks) = &mut self.checks {
            let line = serde_json::to_string(check).map_err(CliError::failed)?;
            writeln!(checks, "{line}").map_err(no_room)?;
        }
        Ok(())
    }

    pub fn write(&self, tally: &Tally) -> Result<(), CliError> {
        let is_empty = tally.passed + tally.failed == 0;
        let written = self
            .targets
            .iter()
            .map(|own| own.write(is_empty, |out| self.content(own.format, tally, out)));
        // Each is tried whatever became of the others.
        Vec::from_iter(written)
            .into_iter()
            .try_for_each(|own| own.map(drop))
    }

    fn content(&self, format: Format, tally: &Tally, out: &mut dyn Write) -> io::Result<()> {
        let checks = || {
            lines(&self.checks).map(|line| Ok::<Check, io::Error>(serde_json::from_str(&line?)?))
        };
        // A report that silently lacks rows would look better than the batch was.
        if matches!(format, Format::Sarif | Format::Junit) {
            checks().try_for_each(|own| own.map(drop))?;
        }
        match format {
            Format::Markdown => out.write_all(tally.markdown().as_bytes()),
            Format::Html => out.write_all(tally.html().as_bytes()),
            Format::Junit => tribunal_report::junit(
                self.input.as_deref().unwrap_or("Tribunal"),
                || checks().flatten(),
                out,
            ),
            Format::Sarif => {
                let artifact = self
                    .input
                    .as_deref()
                    .map(|path| Artifact { path, text: None });
                tribunal_report::sarif(artifact.as_ref(), checks().flatten(), out)
            }
            Format::Json => {
                write!(out, "[")?;
                for (position, line) in lines(&self.rows).enumerate() {
                    write!(out, "{}\n{}", if position == 0 { "" } else { "," }, line?)?;
                }
                writeln!(out, "\n]")
            }
            _ => lines(&self.rows).try_for_each(|line| writeln!(out, "{}", line?)),
        }
    }
}

fn lines(spool: &Option<File>) -> impl Iterator<Item = io::Result<String>> {
    spool.iter().flat_map(|mut file| {
        let failure = file.rewind().err().map(Err);
        failure.into_iter().chain(BufReader::new(file).lines())
    })
}

fn no_room(error: io::Error) -> CliError {
    CliError::failed(format!(
        "The rows cannot be kept for --output in a temporary file: {error}."
    ))
}
