//! Each stage's real prompt, with as much made-up text as a run at standard depth would send.

use serde_json::Value;
use tribunal_core::claim::Claim;
use tribunal_core::evidence::retrieval::{cost, sentence_cost};
use tribunal_core::evidence::{Origin, Passage};
use tribunal_core::reply::{Judgement, most_queries, parse_plan};
use tribunal_core::review::SeatReply;
use tribunal_core::review::{Past, Seat};
use tribunal_core::stage::Stage;
use tribunal_core::task::{Concept, Depth};
use tribunal_models::{Model, Prompt};

use crate::prompts::{self, Evidence, Question, Schemas};
use crate::readers::{self, LEAST_TOKENS, Reader};
use crate::strategy::{self, Strategy};

const CLAIM: &str = "The Harlow footbridge opened in 1932.";
const CONCEPT: &str = "A town sells season tickets for its footbridge through an app.";
const SENTENCES_A_PASSAGE: usize = 8;
static STRATEGY: &Strategy = &strategy::ALL[0];

pub(super) struct Sample {
    pub prompt: Prompt,
    /// For a stage that reads evidence: the tokens of it that there was room for.
    pub evidence_tokens: Option<usize>,
}

pub(super) fn sample(stage: Stage, model: &Model) -> Sample {
    let alone = |prompt| Sample {
        prompt,
        evidence_tokens: None,
    };
    match (stage, seat_of(stage)) {
        (Stage::Search, _) => alone(prompts::claim_plan(&question(), STRATEGY.tools)),
        (_, None) => with_evidence(model, |shown, schemas| {
            prompts::judge(
                &question(),
                Evidence {
                    passages: shown,
                    ..Evidence::default()
                },
                schemas,
            )
        }),
        (_, Some(seat)) => with_evidence(model, move |shown, schemas| {
            let hearing = prompts::Hearing {
                seat,
                concept: &concept(),
                guidance: None,
                past: &Past::default(),
                facts: "",
            };
            prompts::seat(hearing, shown, schemas)
        }),
    }
}

/// Holds a reply to what the stage itself would.
pub(super) fn validate(stage: Stage, reply: &Value) -> Result<(), String> {
    match (stage, seat_of(stage)) {
        (Stage::Search, _) => parse_plan(reply, STRATEGY.tools, most_queries(1)).map(drop),
        (_, None) => Judgement::parse(reply, STRATEGY.tools).map(drop),
        (_, Some(seat)) => SeatReply::parse(seat, reply).map(drop),
    }
}

fn with_evidence(
    model: &Model,
    prompt: impl Fn(&[Passage], Schemas) -> Prompt + Copy + Send + Sync + 'static,
) -> Sample {
    let reader = [Reader::new(model, move |shown, _, schemas| {
        prompt(shown, schemas)
    })];
    let tokens = readers::budget(&reader, Depth::Standard.evidence_tokens());
    let sentences = text(tokens);
    let passage = |(number, part): (usize, &[String])| {
        let mut passage = Passage::new(number, origin(), part.to_vec());
        passage.setting.before = number * SENTENCES_A_PASSAGE;
        passage
    };
    let mut shown: Vec<Passage> = sentences
        .chunks(SENTENCES_A_PASSAGE)
        .enumerate()
        .map(passage)
        .collect();
    while cost(&shown) > LEAST_TOKENS && shown.len() > 1 && !reader[0].has_room(&shown, &[]) {
        shown.pop();
    }
    Sample {
        prompt: prompt(&shown, Schemas::suiting(model)),
        evidence_tokens: Some(tokens),
    }
}

/// One fact, and then opinions, so that the reply stays short.
fn text(tokens: usize) -> Vec<String> {
    const WHO: [&str; 5] = [
        "Some walkers",
        "Many visitors",
        "A few cyclists",
        "Most painters",
        "Older neighbours",
    ];
    const WHEN: [&str; 4] = [
        "at dawn",
        "in the rain",
        "on a clear evening",
        "after the first snow",
    ];
    let opinion = |at: usize| {
        let (who, when) = (WHO[at % WHO.len()], WHEN[at % WHEN.len()]);
        format!("{who} might well feel that the view along the river is at its finest {when}.")
    };
    let mut spent = 0;
    let sentences = [CLAIM.to_owned()].into_iter().chain((0..).map(opinion));
    let fits = |sentence: &String| {
        spent += sentence_cost(sentence);
        spent <= tokens
    };
    sentences.take_while(fits).collect()
}

fn seat_of(stage: Stage) -> Option<Seat> {
    Seat::ALL
        .into_iter()
        .find(|seat| Stage::from(*seat) == stage)
}

fn question() -> Question {
    Question {
        claims: vec![(0, Claim::new(CLAIM))],
        strategy: STRATEGY,
        as_of: None,
    }
}

fn concept() -> Concept {
    Concept {
        name: "Bridge tickets".to_owned(),
        description: CONCEPT.to_owned(),
        ..Concept::default()
    }
}

fn origin() -> Origin {
    Origin {
        title: "A sample".to_owned(),
        url: None,
        published: None,
        retrieved_at: String::new(),
        retracted: false,
        sha256: None,
    }
}
