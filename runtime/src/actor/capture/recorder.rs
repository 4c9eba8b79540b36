//! Writing a character's play into two segments, the newer of which takes the place of the older in turn.

use std::borrow::Cow;
use std::sync::Arc;

use serde::Serialize;

use super::by_name::within_limit;
use super::log::{Cause, Entry, Full, LoggedPart, Segment};
use super::question::{Question, Reply};
use super::reading::Captured;
use crate::actor::Actor;
use crate::actor::in_fight::{Incoming, Part};
use crate::{Input, Library, Projectile, TargetId, Time};

const SHORTEST: Time = Time::from_millis(1000);
const LONGEST: Time = Time::from_millis(3_600_000);
/// A segment's room for each second of its length. Busy play takes a third of this.
const BYTES_A_SECOND: f64 = 512.0;
const FEWEST_BYTES: usize = 8 * 1024;

#[derive(Clone, Debug)]
pub(in crate::actor) struct Recorder {
    status: Status,
    /// The last instant that was written.
    now: Time,
    /// Where in the segment that instant begins.
    instant_start: usize,
    /// How many calls that can change the game have been made in it.
    acts: u32,
    /// The last answer about the opponent in this segment. Only a change is written.
    opponent: Option<Option<TargetId>>,
    /// How long a segment lasts, unless it is half full sooner.
    length: Time,
    current: Segment,
    previous: Segment,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Status {
    Recording,
    /// It waits for the character to rest. What it holds ends just before this time.
    Waiting {
        since: Time,
    },
}

impl Recorder {
    pub fn new(library: &Arc<Library>, length: Time) -> Self {
        let length = length.clamp(SHORTEST, LONGEST);
        let capacity = ((length.seconds() * BYTES_A_SECOND) as usize).max(FEWEST_BYTES);
        Self {
            status: Status::Waiting { since: Time::ZERO },
            now: Time::ZERO,
            instant_start: 0,
            acts: 0,
            opponent: None,
            length,
            current: Segment::new(library, capacity),
            previous: Segment::new(library, capacity),
        }
    }

    pub fn is_recording(&self) -> bool {
        self.status == Status::Recording
    }

    /// The library that it last began a segment with, which is the character's while it records.
    pub fn library(&self) -> &Library {
        &self.current.library
    }

    /// Stops writing until the character next rests.
    pub fn interrupt(&mut self, reached: Time) {
        if self.is_recording() {
            self.status = Status::Waiting { since: reached };
        }
    }

    pub(super) fn captured<'a>(&'a self, actor: &Actor) -> Captured<'a> {
        let (end, is_polling) = match self.status {
            Status::Recording => (actor.schedule.reached(), actor.must_poll()),
            Status::Waiting { since } => (since, false),
        };
        Captured { segments: [&self.previous, &self.current], end, is_polling }
    }

    /// Writes what is known of a part of an instant before it is run.
    pub fn begin_part(&mut self, actor: &Actor, part: Part<'_>, now: Time) {
        let is_new_segment = self.wants_new_segment(now) && actor.state.rests_before(&actor.library, now);
        if is_new_segment {
            self.begin_segment(actor, now);
        }
        if !self.is_recording() {
            return;
        }
        if is_new_segment || now != self.now {
            self.begin_instant(actor, now);
        }
        self.write(&Entry::Part(match part {
            Part::Timers => LoggedPart::Timers,
            Part::Hits => LoggedPart::Hits,
            Part::EndFlight(projectile, target) => LoggedPart::Land(*projectile, target),
            Part::Receive(_) => LoggedPart::Receive,
            Part::Rest => LoggedPart::Finish,
        }));
        match part {
            Part::Receive(incoming) => self.write_received(actor, incoming),
            Part::Rest => self.write_inputs(actor, now),
            Part::Timers | Part::Hits | Part::EndFlight(..) => {}
        }
    }

    fn wants_new_segment(&self, now: Time) -> bool {
        // The second half of a segment is for the play that goes on until the character rests.
        !self.is_recording()
            || self.current.used() >= self.current.capacity / 2
            || self.current.began.is_none_or(|began| now - began >= self.length)
    }

    #[cold]
    fn begin_segment(&mut self, actor: &Actor, now: Time) {
        if self.is_recording() {
            std::mem::swap(&mut self.current, &mut self.previous);
        } else {
            self.previous.began = None;
        }
        self.current.begin(&actor.library, &actor.state, now);
        self.status = Status::Recording;
        self.now = now;
        self.opponent = None;
    }

    fn begin_instant(&mut self, actor: &Actor, now: Time) {
        let has_input = actor.schedule.pending.front().is_some_and(|&(stamp, _)| stamp <= now);
        let cause = Cause {
            is_own: has_input || actor.state.planned_wake <= now,
            was_polling: actor.must_poll(),
            has_hit_due: actor.has_hit_due(now),
        };
        let delay = now - self.now;
        self.now = now;
        self.acts = 0;
        self.instant_start = self.current.used();
        self.write(&Entry::Instant { delay, cause });
        if cause.has_hit_due {
            self.write_polled_targets(actor, now);
        }
    }

    fn write_polled_targets(&mut self, actor: &Actor, now: Time) {
        for active in &actor.state.active_abilities {
            for window in &active.hit_windows {
                let hit = actor.library.abilities[active.ability].hits[window.hit].index;
                for polled in window.polled.iter().filter(|polled| polled.at <= now) {
                    self.write(&Entry::Polled { ability: active.ability, hit, target: polled.target });
                }
            }
        }
    }

    fn write_received(&mut self, actor: &Actor, received: &[Incoming]) {
        for &incoming in received {
            let flanked = matches!(incoming, Incoming::Blow(blow) if blow.defence != actor.defence_against(0.0));
            self.write(&Entry::Received { incoming, flanked });
        }
    }

    fn write_inputs(&mut self, actor: &Actor, now: Time) {
        for (_, input) in actor.schedule.pending.iter().take_while(|&&(stamp, _)| stamp <= now) {
            match input {
                Input::Press(input) => self.write(&Entry::Press(input)),
                Input::Release(input) => self.write(&Entry::Release(input)),
                Input::Direction(direction) => self.write(&Entry::Direction(*direction)),
                Input::SetAttribute(set) => self.write(&Entry::SetAttribute(&set.attribute, set.value)),
                Input::Command(command) => self.write(&Entry::Command(*command)),
                other => self.write_with_json(&Entry::Input, &with_times_within_limit(other)),
            }
        }
    }

    pub fn answer(&mut self, question: Question, reply: Reply<'_>) {
        self.write(&Entry::Answer { after: self.acts, question, reply });
    }

    pub fn answer_opponent(&mut self, opponent: Option<TargetId>) {
        if self.opponent.replace(opponent) != Some(opponent) {
            self.answer(Question::Opponent, Reply::Opponent(opponent));
        }
    }

    pub fn launched(&mut self, projectile: Projectile) {
        self.write(&Entry::Launched { after: self.acts, projectile });
    }

    /// Counts a call that can change the game's answers.
    pub fn count_act(&mut self) {
        self.acts = self.acts.saturating_add(1);
    }

    pub fn write(&mut self, entry: &Entry<'_>) {
        if self.is_recording()
            && let Err(Full) = self.current.write(entry)
        {
            self.give_up_instant();
        }
    }

    pub fn write_with_json(&mut self, entry: &Entry<'_>, value: &impl Serialize) {
        self.write(entry);
        if self.is_recording()
            && let Err(Full) = self.current.write_json(value)
        {
            self.give_up_instant();
        }
    }

    /// Ends a full segment with its last whole instant.
    #[cold]
    fn give_up_instant(&mut self) {
        self.current.truncate(self.instant_start);
        self.interrupt(self.now);
    }
}

/// An input as a file can hold it. A game may give a duration of [`Time::NEVER`].
fn with_times_within_limit(input: &Input) -> Cow<'_, Input> {
    let is_beyond = |time: Time| within_limit(time) != time;
    let needs_change = match input {
        Input::TakeHit(hit) => [hit.hitstun, hit.hitstop, hit.blockstun].into_iter().any(is_beyond),
        Input::ApplyEffect(call) => call.seconds.is_some_and(is_beyond),
        Input::Equip(equip) => is_beyond(equip.seconds),
        Input::Hitstop(duration) => is_beyond(*duration),
        _ => false,
    };
    if !needs_change {
        return Cow::Borrowed(input);
    }
    let mut input = input.clone();
    match &mut input {
        Input::TakeHit(hit) => {
            [hit.hitstun, hit.hitstop, hit.blockstun] = [hit.hitstun, hit.hitstop, hit.blockstun].map(within_limit);
        }
        Input::ApplyEffect(call) => call.seconds = call.seconds.map(within_limit),
        Input::Equip(equip) => equip.seconds = within_limit(equip.seconds),
        Input::Hitstop(duration) => *duration = within_limit(*duration),
        _ => {}
    }
    Cow::Owned(input)
}
