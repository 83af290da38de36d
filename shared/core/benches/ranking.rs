//! Times `Index::new` and one `select` on synthetic text, at 0.2 MB, 2 MB and 20 MB.

mod clock;

use std::collections::HashSet;
use std::hint::black_box;
use std::io::{self, Write};
use std::time::Instant;

use fastrand::Rng;
use tribunal_core::evidence::retrieval::{Index, Search, select};
use tribunal_core::evidence::{Exhibit, Origin};
use tribunal_core::task::Depth;

use self::clock::cpu_time;

const SIZES: [usize; 3] = [2_097_152 / 10, 2_097_152, 2_097_152 * 10];
const RUNS: usize = 3;
const QUERIES: [&str; 3] = [
    "The iron tower in Paris was opened to visitors in 1889",
    "When was the tower opened?",
    "東京の塔の高さ",
];

/// Gives the next piece of a text.
type Piece = fn(&mut Rng) -> String;

fn main() -> io::Result<()> {
    let shapes: [(&str, usize, Piece); 12] = [
        ("prose, 500-byte documents", 500, sentence),
        ("prose, 20 KB documents", 20_000, sentence),
        ("prose, one document", usize::MAX, sentence),
        ("no stops", usize::MAX, |random| word(random) + " "),
        ("no spaces or stops", usize::MAX, word),
        (
            "Han, no spaces or stops",
            usize::MAX,
            |random| match random.u8(..50) {
                0 => "東京".to_owned(),
                _ => random.char('一'..='龥').to_string(),
            },
        ),
        ("only abbreviations", usize::MAX, |_| {
            "Dr. J. U.S. v. ".to_owned()
        }),
        ("only punctuation", usize::MAX, |_| ". [!?) ".to_owned()),
        ("one word a line", usize::MAX, |random| word(random) + "\n"),
        (
            "distinct words that all need stemming",
            usize::MAX,
            |random| format!("to{}ing ", random.u32(..)),
        ),
        ("identical documents", 500, |_| {
            "The iron tower opened in 1889. ".to_owned()
        }),
        ("near-duplicate documents", 500, |random| {
            let report = "The iron tower was opened in 1889, and visitors came from all over the world to climb its stairs and to look down on the roofs of Paris. ";
            format!("{}{}.", report.repeat(4), word(random))
        }),
    ];
    let mut out = io::stdout();
    let clock = cpu_time().map_or("Wall-clock", |_| "CPU");
    writeln!(out, "{clock} milliseconds, best of {RUNS} runs\n")?;
    writeln!(
        out,
        "| Text | 0.2 MB | 2 MB | 20 MB | Growth |\n|---|--:|--:|--:|--:|"
    )?;
    let mut row = |name: &str, time: &dyn Fn(usize) -> f64| {
        let [small, medium, large] = SIZES.map(time);
        let growth = format!("×{:.1}, ×{:.1}", medium / small, large / medium);
        writeln!(
            out,
            "| {name} | {small:.1} | {medium:.0} | {large:.0} | {growth} |"
        )
    };
    for (name, document_bytes, piece) in shapes {
        row(name, &|bytes| {
            best_time(&documents(bytes, document_bytes, piece), &QUERIES)
        })?;
    }
    row("one long line, then many short ones", &|bytes| {
        let mut documents = documents(bytes / 2, usize::MAX, |_| "\na".to_owned());
        documents[0].1.insert_str(0, &"a".repeat(bytes / 2));
        best_time(&documents, &QUERIES)
    })?;
    let query: String = (0..3_000).map(|n| format!("tower b{n} ")).collect();
    row("one word, which a long query pairs with 3,000", &|bytes| {
        let documents = documents(bytes, usize::MAX, |_| "tower ".to_owned());
        best_time(&documents, &[&query])
    })
}

fn best_time(documents: &[(Origin, String)], queries: &[&str]) -> f64 {
    let time = |_| {
        let search = Search {
            queries,
            tokens: Depth::Standard.evidence_tokens(),
            seen: &HashSet::new(),
            are_even: false,
            fills_up: false,
        };
        let (cpu_start, start) = (cpu_time(), Instant::now());
        let read = |(origin, text): &(Origin, String)| Exhibit::plain(origin.clone(), text);
        let documents = documents.iter().map(read).collect();
        black_box(select(&Index::new(black_box(documents)), search));
        let cpu = cpu_time().zip(cpu_start).map(|(end, start)| end - start);
        cpu.unwrap_or(start.elapsed()).as_secs_f64() * 1000.0
    };
    (0..RUNS).map(time).fold(f64::INFINITY, f64::min)
}

fn documents(mut bytes: usize, document_bytes: usize, piece: Piece) -> Vec<(Origin, String)> {
    let mut random = Rng::with_seed(1);
    let mut documents = Vec::new();
    while bytes > 0 {
        let mut text = String::new();
        while text.len() < document_bytes.min(bytes) {
            text += &piece(&mut random);
        }
        bytes = bytes.saturating_sub(text.len());
        let origin = Origin {
            title: word(&mut random),
            url: Some(format!("https://site{}.example/", random.u8(..))),
            published: None,
            retrieved_at: String::new(),
            retracted: false,
            sha256: None,
        };
        documents.push((origin, text));
    }
    documents
}

fn sentence(random: &mut Rng) -> String {
    let words: Vec<_> = (0..random.usize(6..30)).map(|_| word(random)).collect();
    format!(
        "The {}.{}",
        words.join(" "),
        if random.u8(..5) == 0 { "\n\n" } else { " " }
    )
}

/// Words follow Zipf's law over a vocabulary of 50,000, in which the queries' words are common.
fn word(random: &mut Rng) -> String {
    let common = [
        "the", "of", "in", "was", "and", "to", "café", "tower", "opened", "iron", "1889", "Paris",
    ];
    let rank = 50_000_f64.powf(random.f64()) as usize - 1;
    if let Some(word) = common.get(rank) {
        return (*word).to_owned();
    }
    let mut letters = Rng::with_seed(rank as u64);
    (0..letters.usize(3..10))
        .map(|_| letters.lowercase())
        .collect()
}
