//! Standard output for results, and standard error for everything else.

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use tribunal_core::settings::Settings;
use tribunal_report::{Terminal, plain};

use crate::error::CliError;

/// A reader that has gone away, as `head` does, is no failure.
pub fn print(text: &str) -> Result<(), CliError> {
    let mut out = io::stdout().lock();
    let written = writeln!(out, "{}", text.trim_end_matches('\n')).and_then(|()| out.flush());
    match written {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(CliError::failed(format!(
            "Standard output cannot be written: {error}."
        ))),
        _ => Ok(()),
    }
}

pub fn print_json(value: &impl Serialize) -> Result<(), CliError> {
    print(&serde_json::to_string_pretty(value).map_err(CliError::failed)?)
}

/// Rows in aligned columns. The cells may be anybody's text.
pub fn print_table(rows: &[Vec<String>]) -> Result<(), CliError> {
    let cell = |row: &Vec<String>, column: usize| row.get(column).map(|text| plain(text));
    let width = |column| {
        let cells = rows.iter().filter_map(|row| cell(row, column));
        cells.map(|text| text.chars().count()).max().unwrap_or(0)
    };
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let widths: Vec<usize> = (0..columns).map(width).collect();
    rows.iter().try_for_each(|row| {
        let pad = |(column, &width)| format!("{:width$}  ", cell(row, column).unwrap_or_default());
        let line: String = widths.iter().enumerate().map(pad).collect();
        print(line.trim_end())
    })
}

pub fn note(message: &str) {
    let _ = writeln!(io::stderr(), "{}", plain(message));
}

pub fn for_results(settings: &Settings) -> Terminal {
    let is_terminal = io::stdout().is_terminal();
    let columns = console::Term::stdout().size_checked().map(|size| size.1);
    Terminal {
        colour: is_terminal && allows_escapes(settings),
        width: columns.filter(|_| is_terminal).map(usize::from),
        unfolded: false,
    }
}

/// A spinner on a terminal, plain lines where escape codes are unwelcome, and silence in a pipe.
pub enum Progress {
    Live(ProgressBar),
    Lines,
    Silent,
}

impl Progress {
    pub fn start(settings: &Settings, doing: &str) -> Self {
        if !io::stderr().is_terminal() {
            return Self::Silent;
        }
        if !allows_escapes(settings) {
            note(doing);
            return Self::Lines;
        }
        let style = ProgressStyle::with_template("{spinner} {elapsed:>3} {wide_msg}");
        let bar = ProgressBar::new_spinner().with_message(plain(doing));
        bar.set_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()));
        bar.enable_steady_tick(Duration::from_millis(100));
        Self::Live(bar)
    }

    /// Turns the spinner into a bar.
    pub fn advance(&self, done: usize, total: usize) {
        if let Self::Live(bar) = self {
            if bar.length().is_none()
                && let Ok(style) = ProgressStyle::with_template(
                    "{spinner} {elapsed:>3} {msg} {wide_bar} {pos}/{len}",
                )
            {
                bar.set_style(style);
            }
            bar.set_length(total as u64);
            bar.set_position(done as u64);
        }
    }

    /// Replaces the spinner's words.
    pub fn say(&self, doing: String) {
        if let Self::Live(bar) = self {
            bar.set_message(doing);
        }
    }

    /// Keeps the spinner out of what `print` writes.
    pub fn around<T>(&self, print: impl FnOnce() -> T) -> T {
        match self {
            Self::Live(bar) if io::stdout().is_terminal() => bar.suspend(print),
            _ => print(),
        }
    }

    /// Said even in a pipe, where a long silence would look like a hang.
    pub fn warn(&self, line: &str) {
        match self {
            Self::Silent => note(line),
            _ => self.tell(line),
        }
    }

    pub fn tell(&self, line: &str) {
        match self {
            Self::Live(bar) => bar.println(plain(line)),
            Self::Lines => note(line),
            Self::Silent => {}
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Self::Live(bar) = self {
            bar.finish_and_clear();
        }
    }
}

fn allows_escapes(settings: &Settings) -> bool {
    settings.get("NO_COLOR").is_none() && settings.get("TERM") != Some("dumb")
}
