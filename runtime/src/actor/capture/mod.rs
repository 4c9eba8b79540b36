//! Capturing a playtest, and playing the capture again.
//!
//! While a character captures, each instant runs through a `Recorder`, which wraps the host and writes compact entries
//! into a `log`. The log has two segments, and each begins with the character as it was between two moves. Asking for
//! the capture reads those into a recording, in which everything goes by name. A `CapturePlayer` is its host.

mod answers;
mod by_name;
mod handle;
mod log;
mod player;
mod question;
mod reading;
mod recorder;
mod recording_host;
mod replaying_host;
mod resuming;
mod staging;
mod start;

pub(super) use self::handle::RecorderHandle;
pub(super) use self::log::Entry;
pub(crate) use self::player::CapturePlayer;
use self::recorder::Recorder;
use self::recording_host::RecordingHost;
use super::Actor;
use super::in_fight::Part;
use super::net::Role;
use crate::assets::Recording;
use crate::{Event, Host, SavedGrants, Time};

/// How much play [`Actor::start_capture`] keeps.
const USUAL_LENGTH: Time = Time::from_millis(60_000);

impl Actor {
    /// From now on, records its inputs and every answer from its host, and keeps the last minute or two in 64 KB.
    /// It changes no outcome. A capture that was running starts afresh.
    ///
    /// A capture begins between two moves, so one that is started in the middle of a combo waits for its end. It begins
    /// again after [`Actor::swap_library`]. A clone takes the capture along, and [`Actor::save`] leaves it out.
    pub fn start_capture(&mut self) {
        self.start_capture_for(USUAL_LENGTH);
    }

    /// The same, for another length of play, from a second to an hour. It takes about 1 KB a second, and at least 16 KB.
    pub fn start_capture_for(&mut self, length: Time) {
        self.state.recorder = Some(Box::new(Recorder::new(&self.library, length)).into());
    }

    /// Stops capturing, and frees what was captured.
    pub fn stop_capture(&mut self) {
        self.state.recorder = None;
    }

    /// Whether a capture has been started, and not stopped.
    pub fn is_capturing(&self) -> bool {
        self.state.recorder.is_some()
    }

    /// What it has captured, as a recording that a [`Playback`](crate::Playback) plays to the same trace. The
    /// recording's time 0 is [`Capture::began`](crate::assets::Capture::began). Capturing goes on.
    ///
    /// There is none if it is not capturing, or if the capture has yet to begin.
    pub fn capture(&self) -> Option<Recording> {
        reading::read(self.state.recorder.as_ref()?.recorder.captured(self))
    }

    /// Runs a part of an instant, and records that.
    #[inline(always)]
    pub(super) fn run_captured(
        &mut self,
        role: Role<'_>,
        part: Part<'_>,
        now: Time,
        host: &mut dyn Host,
        events: &mut Vec<Event>,
    ) {
        let Some(handle) = self.state.recorder.take() else { return };
        if matches!(part, Part::Rest) && now < handle.renews_at && self.is_implied_at(now) {
            return self.run_implied(handle, role, now, host, events);
        }
        let mut recorder = handle.recorder;
        let will_flush = matches!(part, Part::Rest) && recorder.prepare_flush();
        recorder.begin_part(self, part, now);
        let mut recording_host;
        let host: &mut dyn Host = if recorder.is_recording() {
            recording_host = RecordingHost::new(host, &mut recorder);
            &mut recording_host
        } else {
            host
        };
        self.simulate(role, part, now, host, events);
        if will_flush {
            recorder.flush();
        }
        self.put_recorder_back(recorder.into());
    }

    /// Whether an instant that has not begun brings only ticks, which playing the capture will run unasked.
    #[inline(always)]
    fn is_implied_at(&self, now: Time) -> bool {
        self.schedule.wake == now && self.state.now < now && self.is_harmless_at(now)
    }

    /// Runs such an instant. It is recorded only if the host turns out to have something to say.
    #[inline(always)]
    fn run_implied(
        &mut self,
        mut handle: RecorderHandle,
        role: Role<'_>,
        now: Time,
        host: &mut dyn Host,
        events: &mut Vec<Event>,
    ) {
        let mut recording_host = RecordingHost::for_implied_instant(host, &mut handle.recorder);
        self.simulate(role, Part::Rest, now, &mut recording_host, events);
        self.put_recorder_back(if recording_host.is_implied() { handle } else { handle.recorder.into() });
    }

    #[inline(always)]
    fn put_recorder_back(&mut self, handle: RecorderHandle) {
        let nothing = self.state.recorder.replace(handle);
        // Dropping it would be a call in every part of every instant.
        std::mem::forget(nothing);
    }

    /// Records a call that has changed the character between two instants.
    pub(super) fn capture_call(&mut self, entry: Entry<'_>) {
        if let Some(RecorderHandle { recorder, .. }) = &mut self.state.recorder {
            recorder.write(entry);
        }
    }

    pub(super) fn capture_restored_grants(&mut self, saved: &SavedGrants) {
        if let Some(RecorderHandle { recorder, .. }) = &mut self.state.recorder {
            recorder.write_with_json(Entry::RestoreGrants, saved);
        }
    }

    /// Ends the capture here, before a change that no recording can hold. Another begins when the character next rests.
    pub(super) fn interrupt_capture(&mut self) -> Option<RecorderHandle> {
        let mut recorder = self.state.recorder.take()?.recorder;
        recorder.interrupt(self.schedule.reached());
        Some(recorder.into())
    }
}
