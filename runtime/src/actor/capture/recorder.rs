//! Writing a character's play into two segments, the newer of which takes the place of the older in turn.

use std::borrow::Cow;
use std::sync::Arc;

use serde::Serialize;

use super::by_name::within_limit;
use super::log::{Cause, Entry, Full, LoggedPart, Segment};
use super::question::{Question, Reply};
use super::reading::Captured;
use super::staging::Staging;
use crate::actor::Actor;
use crate::actor::in_fight::{Incoming, Part};
use crate::actor::pending::PlayerInput;
use crate::actor::prefetch::prefetch_bytes;
use crate::{Input, Library, Projectile, TargetId, Time};

const SHORTEST: Time = Time::from_millis(1000);
const LONGEST: Time = Time::from_millis(3_600_000);
/// A segment's room for each second of its length. Busy play takes a third of this.
const BYTES_A_SECOND: f64 = 512.0;
const FEWEST_BYTES: usize = 8 * 1024;

#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub(in crate::actor) struct Recorder {
    /// The last instant that was written.
    now: Time,
    /// From when a rest begins a new segment.
    renews_at: Time,
    /// How many calls that can change the game have been made in the last instant.
    acts: u32,
    /// If not, it waits for the character to rest.
    is_recording: bool,
    staging: Staging,
    /// The last answer about the opponent in this segment. Only a change is written.
    opponent: Option<Option<TargetId>>,
    /// The segment holds every instant before this time.
    whole_until: Time,
    current: Segment,
    previous: Segment,
    /// How long a segment lasts, unless it is half full sooner.
    length: Time,
}

impl Recorder {
    pub fn new(library: &Arc<Library>, length: Time) -> Self {
        let length = length.clamp(SHORTEST, LONGEST);
        let capacity = ((length.seconds() * BYTES_A_SECOND) as usize).max(FEWEST_BYTES);
        Self {
            now: Time::ZERO,
            renews_at: Time::AT_ONCE,
            opponent: None,
            acts: 0,
            is_recording: false,
            staging: Staging::EMPTY,
            whole_until: Time::ZERO,
            current: Segment::new(library, capacity),
            previous: Segment::new(library, capacity),
            length,
        }
    }

    #[inline]
    pub fn is_recording(&self) -> bool {
        self.is_recording
    }

    /// The library that it last began a segment with, which is the character's while it records.
    pub fn library(&self) -> &Library {
        &self.current.library
    }

    #[inline]
    pub fn prefetch(&self, staged_bytes: u16) {
        prefetch_bytes(std::ptr::from_ref(self), 1);
        self.staging.prefetch(staged_bytes);
    }

    /// From when a rest begins a new segment. That is at once, unless it is recording.
    #[inline]
    pub fn renews_at(&self) -> Time {
        self.renews_at
    }

    #[inline]
    pub fn staged_bytes(&self) -> u16 {
        self.staging.used()
    }

    /// Stops writing until the character next rests.
    pub fn interrupt(&mut self, reached: Time) {
        self.flush();
        if self.is_recording {
            self.whole_until = reached;
            self.stop();
        }
    }

    fn stop(&mut self) {
        self.is_recording = false;
        self.renews_at = Time::AT_ONCE;
    }

    pub(super) fn captured(&self, actor: &Actor) -> Captured<'_> {
        let segments = [&self.previous, &self.current];
        if self.is_recording {
            let staged = self.staging.bytes();
            Captured { segments, staged, end: actor.schedule.reached(), is_polling: actor.must_poll() }
        } else {
            Captured { segments, staged: &[], end: self.whole_until, is_polling: false }
        }
    }

    /// Writes what is known of a part of an instant before it is run.
    #[inline(always)]
    pub fn begin_part(&mut self, actor: &Actor, part: Part<'_>, now: Time) {
        let is_new_segment = now >= self.renews_at && self.begin_segment_if_resting(actor, now);
        if !self.is_recording {
            return;
        }
        if is_new_segment || now > actor.state.now {
            self.begin_instant(actor, now);
        } else if now != self.now {
            self.write_implied_instant(now);
        }
        match part {
            Part::Timers => self.write(Entry::Part(LoggedPart::Timers)),
            Part::Hits => self.write(Entry::Part(LoggedPart::Hits)),
            Part::EndFlight(projectile, target) => self.write(Entry::Part(LoggedPart::Land(*projectile, target))),
            Part::Receive(incoming) => self.write_received(actor, incoming),
            Part::Rest => {
                self.write(Entry::Part(LoggedPart::Finish));
                if has_input_due(actor, now) {
                    self.write_inputs(actor, now);
                }
            }
        }
    }

    #[cold]
    fn begin_segment_if_resting(&mut self, actor: &Actor, now: Time) -> bool {
        if !actor.state.rests_before(&actor.library, now) {
            return false;
        }
        // Taken only now, the segments do not lie between the recorders of a crowd, which would each need a page.
        self.current.take_room();
        self.previous.take_room();
        self.flush();
        if self.is_recording {
            std::mem::swap(&mut self.current, &mut self.previous);
        } else {
            self.previous.began = None;
        }
        self.current.begin(&actor.library, &actor.state, now);
        self.is_recording = true;
        self.now = now;
        self.whole_until = now;
        self.renews_at = now + self.length;
        self.opponent = None;
        self.staging = Staging::EMPTY;
        true
    }

    #[inline(always)]
    fn begin_instant(&mut self, actor: &Actor, now: Time) {
        let cause =
            Cause { is_own: actor.state.plan.wake <= now || has_input_due(actor, now), was_polling: actor.must_poll() };
        self.write(Entry::Instant { delay: now - self.now, cause });
        self.now = now;
        self.acts = 0;
        if !actor.state.plan.is_quiet_at(now) && actor.state.next_polled_target() <= now {
            self.write_polled_targets(actor, now);
        }
    }

    /// Writes an instant that was left out as implied, now that there is more to it. Its host has caught up.
    #[cold]
    pub fn write_implied_instant(&mut self, now: Time) {
        self.write(Entry::Instant { delay: now - self.now, cause: Cause { is_own: true, was_polling: false } });
        self.write(Entry::Part(LoggedPart::Finish));
        self.now = now;
        self.acts = 1;
    }

    #[inline(never)]
    fn write_polled_targets(&mut self, actor: &Actor, now: Time) {
        for active in &actor.state.active_abilities {
            for window in &active.hit_windows {
                let hit = actor.library.abilities[active.ability].hits[window.hit].index;
                for polled in window.polled.iter().filter(|polled| polled.at <= now) {
                    self.write(Entry::Polled { ability: active.ability, hit, target: polled.target });
                }
            }
        }
    }

    #[inline(never)]
    fn write_received(&mut self, actor: &Actor, received: &[Incoming]) {
        self.write(Entry::Part(LoggedPart::Receive));
        for &incoming in received {
            let flanked = matches!(incoming, Incoming::Blow(blow) if blow.defence != actor.defence_against(0.0));
            self.write(Entry::Received { incoming, flanked });
        }
    }

    #[inline(always)]
    fn write_inputs(&mut self, actor: &Actor, now: Time) {
        if let (Some(input), _) = actor.schedule.pending.due(now) {
            self.write(Entry::Player(input));
        }
        if actor.schedule.pending.has_listed_due(now) {
            self.write_listed_inputs(actor, now);
        }
    }

    #[inline(never)]
    fn write_listed_inputs(&mut self, actor: &Actor, now: Time) {
        let (_, of_list) = actor.schedule.pending.due(now);
        for input in of_list {
            if let Some(input) = PlayerInput::of(input, &actor.library) {
                self.write(Entry::Player(input));
                continue;
            }
            match input {
                Input::SetAttribute(set) => self.write(Entry::SetAttribute(&set.attribute, set.value)),
                Input::Command(command) => self.write(Entry::Command(*command)),
                other => self.write_with_json(Entry::Input, &with_times_within_limit(other)),
            }
        }
    }

    #[inline(always)]
    pub fn answer(&mut self, question: Question, reply: Reply<'_>) {
        self.write(Entry::Answer { after: self.acts, question, reply });
    }

    #[inline]
    pub fn answer_opponent(&mut self, opponent: Option<TargetId>) {
        if self.opponent.replace(opponent) != Some(opponent) {
            self.answer(Question::Opponent, Reply::Opponent(opponent));
        }
    }

    pub fn launched(&mut self, projectile: Projectile) {
        self.write(Entry::Launched { after: self.acts, projectile });
    }

    /// Counts a call that can change the game's answers.
    #[inline]
    pub fn count_act(&mut self) {
        self.acts = self.acts.saturating_add(1);
    }

    /// Writes an entry, which must borrow any list that it has.
    #[inline(always)]
    pub fn write(&mut self, entry: Entry<'_>) {
        if self.staging.add_short(&entry) {
            // It owns nothing, and dropping it would cost as much as writing it.
            std::mem::forget(entry);
        } else {
            self.write_long(entry);
        }
    }

    #[cold]
    #[inline(never)]
    fn write_long(&mut self, entry: Entry<'_>) {
        if self.staging.add_long(&entry) {
            return;
        }
        self.flush();
        if self.is_recording
            && let Err(Full) = self.current.write(&entry)
        {
            self.stop();
        }
    }

    pub fn write_with_json(&mut self, entry: Entry<'_>, value: &impl Serialize) {
        self.write_long(entry);
        self.flush();
        if self.is_recording
            && let Err(Full) = self.current.write_json(value)
        {
            self.stop();
        }
    }

    /// Says whether to flush once the instant is finished. If so, the end of the segment is fetched meanwhile.
    #[inline(always)]
    pub fn prepare_flush(&self) -> bool {
        let is_filling = self.staging.is_filling();
        if is_filling {
            prefetch_bytes(self.current.entries().as_ptr_range().end, size_of::<Staging>());
        }
        is_filling
    }

    /// Moves the staged entries to the segment. One that is full ends with the last instant that it holds whole.
    #[inline(never)]
    pub fn flush(&mut self) {
        if self.is_recording {
            match self.current.append(self.staging.bytes()) {
                Ok(()) => self.whole_until = self.now,
                Err(Full) => self.stop(),
            }
        }
        self.staging.clear();
        // The second half of a segment is for the play that goes on until the character rests.
        if self.current.entries().len() >= self.current.capacity / 2 {
            self.renews_at = Time::AT_ONCE;
        }
    }
}

#[inline]
fn has_input_due(actor: &Actor, now: Time) -> bool {
    actor.schedule.pending.next_stamp() <= now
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
