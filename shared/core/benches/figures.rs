//! Times the tie-out of 1,000 figures against a table of 100,000 cells, from its bytes on. Half of
//! the figures are wrong, and it counts how many it tells apart.

mod clock;

use std::io::{self, Write};

use fastrand::Rng;
use tribunal_core::claim::Claim;
use tribunal_core::claim::checks::tie_out;
use tribunal_core::evidence::retrieval::{Pool, Supplied, Wanted};
use tribunal_core::task::{CallerDocument, Depth};
use tribunal_documents::{Hint, read_text};
use tribunal_figures::Status;

use self::clock::cpu_time;

const ROWS: usize = 10_000;
const YEARS: usize = 10;
const FIGURES: usize = 1_000;

fn main() -> io::Result<()> {
    let mut random = Rng::with_seed(1);
    let mut row = |_| {
        let name: String = (0..9).map(|_| random.lowercase()).collect();
        (name, [(); YEARS].map(|()| random.u32(1_000..9_000)))
    };
    let rows = Vec::from_iter((0..ROWS).map(&mut row));
    let years = Vec::from_iter((2015..).take(YEARS).map(|year: u32| year.to_string()));
    let mut csv = format!("Sales ($ thousands)\nStore,{}\n", years.join(","));
    for (name, values) in &rows {
        csv += &format!("{name},{}\n", values.map(|own| own.to_string()).join(","));
    }
    let claims = Vec::from_iter((0..FIGURES).map(|at| {
        let ((name, values), year) = (&rows[random.usize(..ROWS)], random.usize(1..YEARS));
        let (is_wrong, when) = (at % 2 == 1, &years[year]);
        let [earlier, later] = [values[year - 1], values[year]].map(f64::from);
        let later = later * if is_wrong { 1.2 } else { 1.0 };
        let (way, change) = (
            if later < earlier { "fell" } else { "rose" },
            (later / earlier - 1.0).abs(),
        );
        let text = match at % 4 < 2 {
            true => format!(
                "Sales at {name} were ${:.3} million in {when}.",
                later / 1_000.0
            ),
            false => format!("Sales at {name} {way} {:.1}% in {when}.", change * 100.0),
        };
        (
            Claim::new(text),
            if is_wrong {
                Status::Differs
            } else if at % 4 < 2 {
                Status::Stated
            } else {
                Status::Derived
            },
        )
    }));

    let seconds = || cpu_time().map_or(f64::NAN, |own| own.as_secs_f64());
    // A draft's sentences share their evidence by sittings, and a lone claim has its own.
    for (name, at_once, budgets) in [("in a draft", 25, 3), ("each alone", 1, 1)] {
        let start = seconds();
        let given = CallerDocument {
            title: Some("sales.csv".to_owned()),
            url: None,
            text: String::new(),
        };
        let file = given.to_file(read_text(&csv, Hint::from_file_name("sales.csv"), false));
        let supplied = Supplied::of_documents(&[file]);
        let (pool, mut right) = (Pool::new(&supplied, Vec::new(), &[], &[]), 0);
        for sitting in claims.chunks(at_once) {
            let wanted = Wanted {
                queries: &Vec::from_iter(sitting.iter().map(|own| &*own.0.text)),
                are_even: at_once > 1,
                ..Wanted::default()
            };
            let passages = pool
                .choose(wanted, budgets * Depth::Standard.evidence_tokens())
                .passages;
            for (claim, expected) in sitting {
                let ties = tie_out(claim, &passages, &[]).found.ties;
                right += usize::from(ties.len() == 1 && ties[0].status == *expected);
            }
        }
        let (time, cells) = (seconds() - start, ROWS * YEARS);
        writeln!(
            io::stdout(),
            "{FIGURES} figures against {cells} cells, {name}: {time:.2} s of processor time. \
             {right} got the right status."
        )?;
    }
    Ok(())
}
