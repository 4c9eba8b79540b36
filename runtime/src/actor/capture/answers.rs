//! A capture's answers: leaving out those that repeat as it is made, and finding one as it is played.
//!
//! One question can be asked several times in an instant, and a blow in between can change its answer. So each answer
//! says how many calls that can change the game came before it. That stays true when an edit asks more or less often.

use fnv::FnvHashMap;

use super::question::{Question, Reply};
use crate::assets::capture::{Answer, Said};
use crate::assets::{Capture, Unknown};
use crate::{Library, Time};

/// A reply, with the fields of an [`Answer`] that say when it was given.
#[derive(Clone, Debug)]
pub(super) struct Timed<'a> {
    pub t: Time,
    pub until: Option<Time>,
    pub after: u32,
    pub reply: Reply<'a>,
}

/// The answers of a capture that is being made.
#[derive(Default)]
pub(super) struct AnswerList<'a> {
    kept: Vec<(Question, Timed<'a>)>,
    /// The place in `kept` of the last answer to each question.
    latest: FnvHashMap<Question, usize>,
    of_instant: Vec<(Question, Timed<'a>)>,
}

impl<'a> AnswerList<'a> {
    pub fn add(&mut self, question: Question, answer: Timed<'a>) {
        self.of_instant.push((question, answer));
    }

    /// Notes that the character polled its host from the present instant until a time, and found no change.
    pub fn hold_until(&mut self, until: Time) {
        for (_, answer) in self.of_instant.iter_mut().filter(|(question, _)| question.is_polled()) {
            answer.until = Some(until);
        }
    }

    pub fn end_instant(&mut self) {
        let mut by_question: Vec<(Question, Vec<Timed<'a>>)> = Vec::new();
        for (question, answer) in self.of_instant.drain(..) {
            match by_question.iter_mut().find(|(other, _)| *other == question) {
                Some((_, answers)) => answers.push(answer),
                None => by_question.push((question, vec![answer])),
            }
        }
        for (question, answers) in by_question {
            let is_sequence = matches!(question, Question::Tick | Question::Opponent);
            self.keep(question, if is_sequence { answers } else { without_repeats(&answers) });
        }
    }

    fn keep(&mut self, question: Question, answers: Vec<Timed<'a>>) {
        if let [only] = &answers[..]
            && let Some((_, earlier)) = self.latest.get(&question).map(|&index| &mut self.kept[index])
            && only.until.is_some()
            && earlier.until == Some(only.t)
            && earlier.reply == only.reply
        {
            earlier.until = only.until;
            return;
        }
        let count = answers.len();
        for (index, mut answer) in answers.into_iter().enumerate() {
            if index + 1 < count {
                answer.until = None;
            }
            self.latest.insert(question, self.kept.len());
            self.kept.push((question, answer));
        }
    }

    pub fn by_name(mut self, library: &Library) -> Vec<Answer> {
        self.end_instant();
        let named = |(question, Timed { t, until, after, reply })| {
            Some(Answer { t, until, after, answer: Said::of(library, question, &reply)?, unknown: Unknown::default() })
        };
        self.kept.into_iter().filter_map(named).collect()
    }
}

/// One instant's answers to one question, without those that [`Answers::find`] would give anyway.
fn without_repeats<'a>(answers: &[Timed<'a>]) -> Vec<Timed<'a>> {
    let mut kept: Vec<Timed<'a>> = Vec::new();
    for mut run in answers.chunk_by(|one, next| one.after == next.after) {
        while let [.., before_last, last] = run
            && before_last.reply == last.reply
        {
            run = &run[..run.len() - 1];
        }
        match (run, kept.last()) {
            ([only], Some(last)) if last.reply == only.reply => {}
            ([only], None) => kept.push(Timed { after: 0, ..only.clone() }),
            _ => kept.extend_from_slice(run),
        }
    }
    kept
}

/// A capture's answers, in the ids of the library that plays it.
#[derive(Debug)]
pub(super) struct Answers {
    /// Each list is in the order in which its answers were given.
    by_question: FnvHashMap<Question, Vec<Timed<'static>>>,
    /// Each time at which an answer was given or stopped holding, in order.
    times: Vec<Time>,
}

impl Answers {
    pub fn new(library: &Library, capture: &Capture) -> Self {
        let mut in_order: Vec<_> = capture.answers.iter().collect();
        in_order.sort_by_key(|answer| (answer.t, answer.after));
        let mut by_question: FnvHashMap<_, Vec<_>> = FnvHashMap::default();
        let mut times = Vec::new();
        for &Answer { t, until, after, ref answer, .. } in in_order {
            let Some((question, reply)) = answer.in_library(library) else { continue };
            by_question.entry(question).or_default().push(Timed { t, until, after, reply });
            times.push(t);
            times.extend(until);
        }
        times.sort_unstable();
        times.dedup();
        Self { by_question, times }
    }

    /// The first of its times from this one on.
    pub fn next_time(&self, from: Time) -> Time {
        self.times.get(self.times.partition_point(|&time| time < from)).copied().unwrap_or(Time::NEVER)
    }

    /// The answers to a question that had been given by a point of an instant.
    pub fn given_by(&self, question: Question, now: Time, acts: u32) -> &[Timed<'static>] {
        let all = self.all(question);
        &all[..all.partition_point(|answer| (answer.t, answer.after) <= (now, acts))]
    }

    /// The game's answer at a point of an instant, where the question has been asked `repeats` times already.
    pub fn find(&self, question: Question, now: Time, acts: u32, repeats: usize) -> Option<&Reply<'static>> {
        let given = self.given_by(question, now, acts);
        let first_here = given.partition_point(|answer| (answer.t, answer.after) < (now, acts));
        let answer = given
            .get(first_here + repeats)
            .or(given.last().filter(|last| last.t == now))
            .or(self.all(question).get(given.len()).filter(|next| next.t == now))
            .or(given.last().filter(|last| last.until.is_some_and(|until| now < until)));
        answer.map(|answer| &answer.reply)
    }

    fn all(&self, question: Question) -> &[Timed<'static>] {
        self.by_question.get(&question).map_or(&[], Vec::as_slice)
    }
}
