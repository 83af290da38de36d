//! Keeps every service busy at its own pace, for as long as one turn of look-ups lasts.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use futures::future::BoxFuture;
use futures::stream::FuturesUnordered;
use serde::{Deserialize, Serialize};
use tokio::time::Instant;
use tribunal_references::{
    Answer, Answers, Audited, Cited, Index, Inquiry, LONGEST_RECORDED, Question, Reply, Subject,
};

use super::ask::{SERVICES, batch_size};
use crate::call::Call;
use crate::error::SourceError;
use crate::search::share;
use crate::{SearchOptions, Sources};

/// After this many failures in a row a service counts as down, and is asked no more.
const FAILURES_IN_A_ROW: u8 = 4;
const PAGES_AT_ONCE: usize = 4;
/// A turn's answers are stored as one record.
const BYTES_A_TURN: usize = 1 << 20;
const LONGEST_WAIT: Duration = Duration::from_secs(90);
const UNNAMED_WAIT: Duration = Duration::from_secs(5);

pub struct LookUps<'a> {
    /// Each with a number of the caller's, and with whether its text is wanted.
    pub wanted: Vec<(usize, &'a Cited, bool)>,
    pub known: &'a Answers,
    pub keeps_abstracts: bool,
    /// Without it, every reference is settled in this turn, if only as not checked.
    pub patience: Option<Patience>,
}

/// For a caller who will come back for what is left.
pub struct Patience {
    pub last_start: Instant,
    pub strain: Strain,
}

/// How the services have borne the look-ups so far.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Strain(Vec<Health>);

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Health {
    lane: Lane,
    failures: u8,
    cause: String,
    /// A throttle is sat out only for a service that has answered since the last one.
    has_answered: bool,
}

/// A service, and whether it is searched, which it may allow apart from look-ups.
type Lane = (Index, bool);
type Replies = (Lane, Vec<(Question, Outcome)>);

#[derive(Default)]
pub struct Turn {
    /// Only the new ones.
    pub answers: Vec<(Question, Arc<Answer>)>,
    pub findings: BTreeMap<usize, Audited>,
    pub strain: Strain,
    /// How long a service has asked to be left alone.
    pub wait: Duration,
}

enum Outcome {
    Answered(Answer),
    /// With how long to wait.
    Throttled(Duration, String),
    NoTurn(String),
}

#[derive(Default)]
struct Queue {
    questions: VecDeque<Question>,
    in_flight: usize,
    is_closed: bool,
}

struct Scheduler<'a> {
    look_ups: LookUps<'a>,
    indexes: Vec<Index>,
    answers: Answers,
    /// The references that wait for each question.
    waiting: HashMap<Question, Vec<usize>>,
    queues: HashMap<Lane, Queue>,
    bytes: usize,
    turn: Turn,
}

impl Sources {
    pub async fn look_up(&self, mut look_ups: LookUps<'_>, options: &SearchOptions) -> Turn {
        let enabled = SERVICES
            .iter()
            .filter(|(index, _)| self.call_to(*index, options).is_some());
        let web = (!self.enabled.is_empty()).then_some(Index::Web);
        let strain = look_ups
            .patience
            .as_mut()
            .map(|own| std::mem::take(&mut own.strain));
        let last_start = look_ups.patience.as_ref().map(|own| own.last_start);
        let mut scheduler = Scheduler {
            indexes: enabled.map(|(index, _)| *index).chain(web).collect(),
            answers: look_ups.known.clone(),
            waiting: HashMap::new(),
            queues: HashMap::new(),
            bytes: 0,
            turn: Turn {
                strain: strain.unwrap_or_default(),
                ..Turn::default()
            },
            look_ups,
        };
        (0..scheduler.look_ups.wanted.len()).for_each(|nth| scheduler.advance(nth));
        let mut running = FuturesUnordered::new();
        loop {
            scheduler.give_up_on_failing();
            let is_open = last_start
                .is_none_or(|last| Instant::now() < last && scheduler.bytes < BYTES_A_TURN);
            for (&lane, queue) in scheduler
                .queues
                .iter_mut()
                .filter(|own| is_open && !own.1.is_closed)
            {
                while let Some(request) = self.start(lane, queue, last_start, options) {
                    running.push(request);
                }
            }
            let Some((lane, outcomes)) = running.next().await else {
                return scheduler.turn;
            };
            scheduler.take(lane, outcomes);
        }
    }

    /// The next request of a queue, unless as many are in flight as its service allows.
    fn start<'a>(
        &'a self,
        lane: Lane,
        queue: &mut Queue,
        last_start: Option<Instant>,
        options: &'a SearchOptions,
    ) -> Option<BoxFuture<'a, Replies>> {
        let call = self
            .call_to(lane.0, options)
            .map(|call| Call { last_start, ..call });
        let width = call.map(|call| {
            if lane.1 { call } else { call.looking_up() }
                .limiter()
                .concurrent()
        });
        if queue.in_flight >= width.unwrap_or(PAGES_AT_ONCE) {
            return None;
        }
        let mut batch = vec![queue.questions.pop_front()?];
        let size = call.map_or(1, |call| batch_size(&batch[0], &call));
        let kind = std::mem::discriminant(&batch[0].subject);
        while batch.len() < size
            && let Some(next) = queue
                .questions
                .pop_front_if(|next| std::mem::discriminant(&next.subject) == kind)
        {
            batch.push(next);
        }
        queue.in_flight += 1;
        Some(Box::pin(async move {
            let outcomes = match (call, &batch[0].subject) {
                (Some(mut call), subject) => {
                    // Others can stand in for arXiv, if it leaves them the time.
                    if matches!(subject, Subject::Arxiv(_))
                        && last_start.is_none()
                        && self.call_to(Index::OpenAlex, options).is_some()
                    {
                        call.deadline = share(call.deadline);
                    }
                    let replies = self.ask(&batch, &call).await.into_iter();
                    replies.map(|reply| Outcome::of(reply, &call)).collect()
                }
                (None, Subject::Page { url, wants_text }) => {
                    vec![Outcome::Answered(
                        self.visit(url, *wants_text, options).await,
                    )]
                }
                (None, _) => Vec::new(),
            };
            (lane, batch.into_iter().zip(outcomes).collect())
        }))
    }

    fn call_to<'a>(&'a self, index: Index, options: &'a SearchOptions) -> Option<Call<'a>> {
        let (_, service) = SERVICES.iter().find(|own| own.0 == index)?;
        let source = self
            .enabled
            .iter()
            .find(|own| own.service.name == service.name)?;
        Some(self.call(source, options, options.deadline))
    }
}

impl Scheduler<'_> {
    fn advance(&mut self, nth: usize) {
        let (number, cited, wants_text) = self.look_ups.wanted[nth];
        let inquiry = Inquiry {
            cited,
            wants_text,
            indexes: &self.indexes,
            answers: &self.answers,
        };
        match inquiry.settle() {
            Ok(mut finding) => {
                finding.record.take_if(|_| !self.look_ups.keeps_abstracts);
                finding
                    .others
                    .iter_mut()
                    .for_each(|own| own.1.record = None);
                self.turn.findings.insert(number, finding);
            }
            Err(questions) => {
                for question in questions {
                    if !self.waiting.contains_key(&question) {
                        let lane = (
                            question.index,
                            matches!(
                                question.subject,
                                Subject::Title(_) | Subject::Entry(_) | Subject::Parties(_)
                            ),
                        );
                        self.queues
                            .entry(lane)
                            .or_default()
                            .questions
                            .push_back(question.clone());
                    }
                    self.waiting.entry(question).or_default().push(nth);
                }
            }
        }
    }

    fn take(&mut self, lane: Lane, outcomes: Vec<(Question, Outcome)>) {
        let can_come_back = self.look_ups.patience.is_some();
        let (queue, health) = (
            self.queues.entry(lane).or_default(),
            self.turn.strain.of(lane),
        );
        queue.in_flight -= 1;
        let (mut answers, failures) = (Vec::new(), health.failures);
        for (question, outcome) in outcomes {
            match outcome {
                Outcome::NoTurn(_) if can_come_back => queue.is_closed = true,
                Outcome::Throttled(wait, _)
                    if can_come_back
                        && wait <= LONGEST_WAIT
                        && (health.has_answered || queue.is_closed) =>
                {
                    (queue.is_closed, health.has_answered) = (true, false);
                    self.turn.wait = self.turn.wait.max(wait);
                }
                Outcome::Answered(Ok(reply)) => {
                    (health.failures, health.has_answered) = (0, true);
                    answers.push((question, Ok(reply)));
                }
                Outcome::Answered(Err(cause))
                | Outcome::Throttled(_, cause)
                | Outcome::NoTurn(cause) => {
                    // One site's failure says nothing of the next.
                    health.failures = failures.saturating_add(u8::from(lane.0 != Index::Web));
                    health.cause.clone_from(&cause);
                    answers.push((question, Err(cause)));
                }
            }
        }
        self.learn(answers);
    }

    fn give_up_on_failing(&mut self) {
        loop {
            let mut answers = Vec::new();
            for health in self
                .turn
                .strain
                .0
                .iter()
                .filter(|own| own.failures >= FAILURES_IN_A_ROW)
            {
                let queued = self.queues.get_mut(&health.lane).into_iter();
                let questions = queued.flat_map(|queue| queue.questions.drain(..));
                answers.extend(questions.map(|question| (question, Err(health.cause.clone()))));
            }
            if answers.is_empty() {
                return;
            }
            self.learn(answers);
        }
    }

    fn learn(&mut self, answers: Vec<(Question, Answer)>) {
        let mut woken = Vec::new();
        for (question, mut answer) in answers {
            if let Ok(Reply::Records(records)) = &mut answer {
                for record in records {
                    record.authors.truncate(LONGEST_RECORDED);
                    record.summary.retain(|_| self.look_ups.keeps_abstracts);
                }
            }
            self.bytes += serde_json::to_vec(&answer).map_or(0, |json| json.len());
            woken.extend(self.waiting.remove(&question).into_iter().flatten());
            let answer = Arc::new(answer);
            self.answers.insert(question.clone(), answer.clone());
            self.turn.answers.push((question, answer));
        }
        let mut seen = HashSet::new();
        woken
            .into_iter()
            .filter(|nth| seen.insert(*nth))
            .for_each(|nth| self.advance(nth));
    }
}

impl Strain {
    fn of(&mut self, lane: Lane) -> &mut Health {
        let known = self.0.iter().position(|health| health.lane == lane);
        let position = known.unwrap_or_else(|| {
            self.0.push(Health {
                lane,
                failures: 0,
                cause: String::new(),
                has_answered: false,
            });
            self.0.len() - 1
        });
        &mut self.0[position]
    }
}

impl Outcome {
    fn of(reply: Result<Reply, SourceError>, call: &Call<'_>) -> Self {
        match reply {
            Err(error @ SourceError::NoTurn) => Self::NoTurn(call.cause(error)),
            Err(error @ SourceError::Throttled(wait)) => {
                Self::Throttled(wait.unwrap_or(UNNAMED_WAIT), call.cause(error))
            }
            reply => Self::Answered(reply.map_err(|error| call.cause(error))),
        }
    }
}
