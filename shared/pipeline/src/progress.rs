//! What a waiting caller is told of a run.

use std::collections::HashMap;
use std::fmt;
use std::time::Duration;

use chrono::Utc;
use tokio::time::Instant;
use tribunal_core::run::throttle::Throttle;
use tribunal_core::stage::StageRecord;
use tribunal_store::Waiting;

/// A throttled document waits once for each sitting, which is not news each time.
const WAIT_TOLD_EVERY: Duration = Duration::from_secs(30);

/// Shows as one line.
#[derive(Debug, Clone, Copy)]
pub enum Progress<'a> {
    StageEnded(&'a StageRecord),
    Waiting {
        throttle: &'a Throttle,
        seconds: i64,
    },
}

/// Tells one caller of each thing once.
pub(crate) struct Teller<'a> {
    listener: &'a (dyn Fn(Progress<'_>) + Send + Sync),
    pub told: Vec<StageRecord>,
    wait_told: Option<(Waiting, Instant)>,
}

impl<'a> Progress<'a> {
    /// `None` when the wait is over.
    pub(crate) fn of(waiting: &'a Waiting) -> Option<Self> {
        let (throttle, left) = (&waiting.throttle, waiting.until - Utc::now());
        let seconds = (left.num_milliseconds() + 999) / 1_000;
        (seconds > 0).then_some(Self::Waiting { throttle, seconds })
    }
}

impl fmt::Display for Progress<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::StageEnded(record) => record.fmt(f),
            Self::Waiting { throttle, seconds } => write!(f, "Waiting {seconds} s for {throttle}"),
        }
    }
}

impl<'a> Teller<'a> {
    pub fn new(listener: &'a (dyn Fn(Progress<'_>) + Send + Sync)) -> Self {
        Self {
            listener,
            told: Vec::new(),
            wait_told: None,
        }
    }

    /// `stages` is everything so far, in any order. Two rounds can leave equal records.
    pub fn stages(&mut self, stages: &[StageRecord]) {
        let mut earlier = HashMap::<_, Vec<usize>>::new();
        for (at, own) in self.told.iter().enumerate() {
            earlier.entry(own.claim).or_default().push(at);
        }
        for stage in stages {
            let alike = earlier.entry(stage.claim).or_default();
            if let Some(position) = alike.iter().position(|&at| self.told[at] == *stage) {
                alike.swap_remove(position);
            } else {
                (self.listener)(Progress::StageEnded(stage));
                self.told.push(stage.clone());
            }
        }
    }

    pub fn wait(&mut self, waiting: &Waiting) {
        let is_known = |(told, at): &(Waiting, Instant)| {
            told == waiting || told.throttle == waiting.throttle && at.elapsed() < WAIT_TOLD_EVERY
        };
        if let Some(progress) =
            Progress::of(waiting).filter(|_| !self.wait_told.iter().any(is_known))
        {
            (self.listener)(progress);
            self.wait_told = Some((waiting.clone(), Instant::now()));
        }
    }
}
