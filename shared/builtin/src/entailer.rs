//! What the judge needs of a model, and how the questions of many claims reach it together.

use std::cell::RefCell;
use std::collections::HashMap;
use std::future::poll_fn;
use std::pin::Pin;
use std::task::{Context, Poll, Waker};

use tribunal_entailment::{Classifier, ModelError, Pair};

pub trait Entailer {
    /// The most tokens that a premise and its hypothesis may have together.
    fn window(&self) -> usize;
    fn count_tokens(&self, text: &str) -> Result<usize, ModelError>;
    fn classify(&self, pairs: &[Pair]) -> Result<Vec<f64>, ModelError>;
}

impl Entailer for Classifier {
    fn window(&self) -> usize {
        self.window()
    }

    fn count_tokens(&self, text: &str) -> Result<usize, ModelError> {
        self.count_tokens(text)
    }

    fn classify(&self, pairs: &[Pair]) -> Result<Vec<f64>, ModelError> {
        self.classify(pairs)
    }
}

pub(crate) struct Questions<'a> {
    pub model: &'a dyn Entailer,
    waiting: RefCell<Vec<Pair>>,
    answered: RefCell<HashMap<Pair, f64>>,
}

impl<'a> Questions<'a> {
    pub fn new(model: &'a dyn Entailer) -> Self {
        Self {
            model,
            waiting: RefCell::default(),
            answered: RefCell::default(),
        }
    }

    /// The log-odds that `premise` entails `hypothesis`, or `None` when they are too long together.
    pub async fn ask(&self, premise: String, hypothesis: String) -> Option<f64> {
        let tokens = |text| self.model.count_tokens(text).ok();
        if tokens(&premise)? + tokens(&hypothesis)? > self.model.window() {
            return None;
        }
        let pair = Pair {
            premise,
            hypothesis,
        };
        let answer = poll_fn(|_| match self.answered.borrow().get(&pair) {
            Some(&answer) => Poll::Ready(answer),
            None => {
                let mut waiting = self.waiting.borrow_mut();
                let is_new = !waiting.contains(&pair);
                waiting.extend(is_new.then(|| pair.clone()));
                Poll::Pending
            }
        });
        Some(answer.await)
    }

    /// Takes each of `all` up to its next question, answers those at once, and so on to their ends.
    pub fn answer<T>(
        &self,
        mut all: Vec<Pin<Box<impl Future<Output = T>>>>,
    ) -> Result<Vec<T>, ModelError> {
        let mut ended = Vec::from_iter(all.iter().map(|_| None));
        loop {
            for (work, end) in all.iter_mut().zip(&mut ended).filter(|own| own.1.is_none()) {
                if let Poll::Ready(own) =
                    work.as_mut().poll(&mut Context::from_waker(Waker::noop()))
                {
                    *end = Some(own);
                }
            }
            let pairs = self.waiting.take();
            if pairs.is_empty() {
                return Ok(ended.into_iter().flatten().collect());
            }
            let answers = self.model.classify(&pairs)?.into_iter().map(log_odds);
            self.answered
                .borrow_mut()
                .extend(pairs.into_iter().zip(answers));
        }
    }
}

fn log_odds(probability: f64) -> f64 {
    const LEAST: f64 = 1e-5;
    (probability.max(LEAST) / (1.0 - probability).max(LEAST)).ln()
}
