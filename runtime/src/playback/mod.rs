//! Playing a recording.

mod preview_host;

use std::sync::Arc;

pub(crate) use preview_host::AlwaysHolds;
pub use preview_host::PreviewHost;

use crate::actor::CapturePlayer;
use crate::assets::{Capture, Cue, CueAction, Recording};
use crate::{Actor, Cast, Error, Event, Fight, Input, Library, Time};

/// How long a recording with no duration may run on after its last cue.
const MAX_TAIL: Time = Time::from_millis(60_000);
/// Instants and events, together, after which a recording counts as endless.
const LIMIT: usize = 5_000_000;

/// A recording being played: by an [`Actor`] against a [`PreviewHost`], against its [`Capture`] if it has one, or as a
/// [`Fight`] if it has others. Clone it to come back to a moment.
#[derive(Clone, Debug)]
pub struct Playback {
    players: Players,
    /// A fight leaves it untouched.
    host: PreviewHost,
    /// The last instant that may be run.
    last: Time,
    stops_when_idle: bool,
    /// The instants and events so far.
    work_done: usize,
}

#[derive(Clone, Debug)]
enum Players {
    Alone(Actor),
    Captured(Actor, CapturePlayer),
    Fight(Box<Fight>),
}

/// Why a recording cannot be played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PlaybackError {
    /// Its character is not in the library.
    #[error(transparent)]
    Character(Error),
    /// One of its cues is refused.
    #[error("inputs[{index}]: {error}")]
    #[non_exhaustive]
    Cue {
        /// The cue's place in the list.
        index: usize,
        /// Why.
        error: Error,
    },
    /// One of its others cannot be played.
    #[error("others[{index}]: {error}")]
    #[non_exhaustive]
    Other {
        /// That one's place in the list.
        index: usize,
        /// Why.
        error: Box<PlaybackError>,
    },
    /// Its capture holds more than any play would.
    #[error("its capture has a list of more than {} items", Capture::LIST_LIMIT)]
    CaptureTooLarge,
    /// It makes millions of events: something repeats with next to no time between.
    #[error("stopped at {} s after {LIMIT} instants and events: something repeats with almost no time between", .0.seconds())]
    Endless(Time),
}

impl Cue {
    /// Hands the cue to whoever acts on it. A change to the stand-ins is scheduled on the host, and an input goes to
    /// `push`, which is usually that of an [`Actor`] or of one of the [network's roles](crate::net).
    pub fn dispatch(
        &self,
        host: &mut PreviewHost,
        push: impl FnOnce(Time, Input) -> Result<(), Error>,
    ) -> Result<(), Error> {
        match &self.action {
            CueAction::Input(input) => push(self.t, input.clone())?,
            CueAction::Stage(change) => host.schedule(self.t, change.clone()),
        }
        Ok(())
    }
}

impl Playback {
    /// A recording at its start.
    pub fn new(library: Arc<Library>, recording: &Recording) -> Result<Self, PlaybackError> {
        let mut host = PreviewHost::new(&library, &recording.target);
        let players = if recording.others.is_empty() {
            Self::alone(library, recording, &mut host)?
        } else {
            Players::Fight(Box::new(Fight::new(library, recording)?))
        };
        let cues = recording.inputs.iter().chain(recording.others.iter().flat_map(|other| &other.inputs));
        let last_cue = cues.map(|cue| cue.t).max().unwrap_or_default();
        Ok(Self {
            players,
            host,
            last: recording.duration.unwrap_or(last_cue + MAX_TAIL),
            stops_when_idle: recording.duration.is_none(),
            work_done: 0,
        })
    }

    /// The character of a recording that has no others, with its cues handed over.
    fn alone(library: Arc<Library>, recording: &Recording, host: &mut PreviewHost) -> Result<Players, PlaybackError> {
        let spawned = match recording.capture.as_deref() {
            Some(capture) if capture.is_too_large() => return Err(PlaybackError::CaptureTooLarge),
            Some(capture) => {
                CapturePlayer::new(library, recording, capture).map(|(actor, player)| (actor, Some(player)))
            }
            None => Actor::spawn(library, &recording.character, recording.seed, Time::ZERO).map(|actor| (actor, None)),
        };
        let (mut actor, player) = spawned.map_err(PlaybackError::Character)?;
        for (index, cue) in recording.inputs.iter().enumerate() {
            cue.dispatch(host, |stamp, input| actor.push(stamp, input))
                .map_err(|error| PlaybackError::Cue { index, error })?;
        }
        Ok(match player {
            Some(player) => Players::Captured(actor, player),
            None => Players::Alone(actor),
        })
    }

    /// From now on, also reports why each augment did or did not act. See [`Actor::explain`].
    pub fn explain(&mut self) {
        match &mut self.players {
            Players::Alone(actor) | Players::Captured(actor, _) => actor.explain(),
            Players::Fight(fight) => fight.explain(),
        }
    }

    /// Hands the recording's character one more input, as when it is played by hand. The recording ends no later for it.
    pub fn push(&mut self, stamp: Time, input: Input) -> Result<(), Error> {
        match &mut self.players {
            Players::Alone(actor) | Players::Captured(actor, _) => actor.push(stamp, input),
            Players::Fight(fight) => fight.push(Cast::PLAYER, stamp, input),
        }
    }

    /// The next instant, unless the recording is over.
    pub fn next_instant(&self) -> Option<Time> {
        let is_idle = || match &self.players {
            Players::Alone(actor) => actor.is_idle() && self.host.is_idle(),
            Players::Captured(actor, player) => actor.is_idle() && player.is_idle(actor, &self.host),
            Players::Fight(fight) => fight.is_idle(),
        };
        let is_over = self.stops_when_idle && is_idle();
        Some(self.next_due()).filter(|&next| next <= self.last && !is_over)
    }

    fn next_due(&self) -> Time {
        match &self.players {
            Players::Alone(actor) => actor.next_instant(&self.host),
            Players::Captured(actor, player) => actor.next_own_instant().min(player.next_change(actor, &self.host)),
            Players::Fight(fight) => fight.next_instant(),
        }
    }

    /// Runs the next instant, and returns its time. A caller that loops on this must set its own limit.
    ///
    /// In a fight, the montages of those who did not run in it are read as they were at their own last instant.
    pub fn step(&mut self, events: &mut Vec<Event>) -> Option<Time> {
        let now = self.next_instant()?;
        self.run_instant(now, events);
        Some(now)
    }

    fn run_instant(&mut self, now: Time, events: &mut Vec<Event>) {
        let before = events.len();
        match &mut self.players {
            Players::Alone(actor) => actor.advance(now + Time::FLICK, &mut self.host, events),
            Players::Captured(actor, player) => player.run_instant(actor, now, &mut self.host, events),
            Players::Fight(fight) => fight.run_instant(now, events),
        }
        self.work_done += 1 + events.len() - before;
    }

    /// Runs the instants up to and including `until`. The character can then be read as it is at that time.
    ///
    /// The limit counts over all calls, so a run may be streamed in slices.
    pub fn run_through(&mut self, until: Time, events: &mut Vec<Event>) -> Result<(), PlaybackError> {
        while let Some(now) = self.next_instant().filter(|&next| next <= until) {
            if self.work_done > LIMIT {
                return Err(PlaybackError::Endless(now));
            }
            self.run_instant(now, events);
        }
        let quiet_until = (until.min(self.last) + Time::FLICK).min(self.next_due());
        match &mut self.players {
            Players::Alone(actor) => actor.advance(quiet_until, &mut self.host, events),
            Players::Captured(actor, _) => actor.reach(quiet_until),
            Players::Fight(fight) => fight.advance(quiet_until, events),
        }
        Ok(())
    }

    /// Plays the rest, and returns its events.
    pub fn finish(mut self) -> Result<Vec<Event>, PlaybackError> {
        let mut events = Vec::new();
        self.run_through(Time::NEVER, &mut events)?;
        Ok(events)
    }

    /// The recording's own character.
    pub fn actor(&self) -> &Actor {
        match &self.players {
            Players::Alone(actor) | Players::Captured(actor, _) => actor,
            Players::Fight(fight) => fight.player(),
        }
    }

    /// The fight, if the recording has others.
    pub fn fight(&self) -> Option<&Fight> {
        match &self.players {
            Players::Alone(_) | Players::Captured(..) => None,
            Players::Fight(fight) => Some(fight),
        }
    }

    /// Whether the recording is a capture, and the game has given every answer so far.
    pub fn follows_capture(&self) -> bool {
        matches!(&self.players, Players::Captured(_, player) if player.past_capture().is_none())
    }

    /// When the character of a capture first asked what the game had not been asked, as it may after an edit. The
    /// stand-ins have answered since.
    pub fn past_capture(&self) -> Option<Time> {
        let Players::Captured(_, player) = &self.players else { return None };
        player.past_capture()
    }

    /// The stand-in targets. A fight has real characters instead.
    pub fn host(&self) -> &PreviewHost {
        &self.host
    }

    /// The name that [`Playback::host`] was released under.
    #[doc(hidden)]
    pub fn stage(&self) -> &PreviewHost {
        self.host()
    }
}
