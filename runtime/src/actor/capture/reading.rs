//! Reading the segments into a recording.

use std::sync::Arc;

use super::answers::{AnswerList, Timed};
use super::by_name::name_of;
use super::log::{Cause, Entry, LoggedPart, Segment};
use super::question::{Question, Reply};
use super::staging::Entries;
use crate::actor::state::{Life, State};
use crate::assets::capture::{CapturedInstant, InFlight, InstantPart, Received};
use crate::assets::capture_start::Start;
use crate::assets::{Capture, Cue, CueAction, Recording, Unknown};
use crate::{AttributeValue, ComboGrant, Input, Library, Projectile, SavedGrants, TargetId, Time};

/// What a recorder holds.
pub(super) struct Captured<'a> {
    /// The older and the newer, which follow each other with no gap.
    pub segments: [&'a Segment; 2],
    /// The entries that have yet to be added to the newer.
    pub staged: &'a [u8],
    /// The first time that is not part of it.
    pub end: Time,
    /// Whether the character has been polling its host since its last instant.
    pub is_polling: bool,
}

/// One instant, as it is read.
struct Instant {
    t: Time,
    cause: Cause,
    parts: Vec<InstantPart>,
}

struct Reader<'a> {
    library: &'a Library,
    inputs: Vec<Cue>,
    answers: AnswerList<'a>,
    instants: Vec<Instant>,
    /// The calls that were made since the last part. They go before the next.
    calls: Vec<InstantPart>,
    /// The targets that polls found for this instant, until the host is asked about their hit.
    polled: Vec<(Question, TargetId)>,
    /// The projectiles that have not landed, each with the number of its flight.
    flying: Vec<(u32, InFlight)>,
    /// Those that landed, and were launched before the start.
    launched_earlier: Vec<InFlight>,
    flights: u32,
}

pub(super) fn read(Captured { segments: [older, newer], staged, end, is_polling }: Captured<'_>) -> Option<Recording> {
    // No file holds a time of more than a day.
    let keeps_older = older.began.is_some_and(|began| end - began <= Time::LIMIT);
    let first = if keeps_older { older } else { newer };
    let (library, began, state) = (&*first.library, first.began?, first.state()?);
    let end = (end - began).min(Time::LIMIT);
    let newer_entries = [newer.entries(), staged].concat();
    let mut reader = Reader::new(library, &state);
    if keeps_older {
        reader.read_segment(Entries::new(older.entries()), Time::ZERO, end);
    }
    reader.read_segment(Entries::new(&newer_entries), newer.began? - began, end);
    reader.instants.first()?;
    if is_polling {
        reader.answers.hold_until(end);
    }
    let capture = Capture {
        began: began.seconds(),
        client: state.ignores_window_overrides,
        start: (state.life != Life::NotSpawned).then(|| Start::of(library, &state, began)),
        in_flight: reader.launched_earlier,
        answers: reader.answers.by_name(library),
        instants: reader.instants.into_iter().filter_map(Instant::unless_implied).collect(),
        unknown: Unknown::default(),
    };
    let mut recording = Recording::default();
    recording.character = name_of(library, state.character);
    recording.seed = state.seed;
    recording.duration = Some(end - Time::FLICK);
    recording.inputs = reader.inputs;
    recording.capture = Some(Arc::new(capture));
    Some(recording)
}

impl<'a> Reader<'a> {
    fn new(library: &'a Library, state: &State) -> Self {
        let mut calls = Vec::new();
        // These are all that a game can change before a character spawns.
        let SavedGrants { granted, locked } = state.grants.saved(library);
        if state.life == Life::NotSpawned && !(granted.is_empty() && locked.is_empty()) {
            calls.push(InstantPart::RestoreGrants { granted, locked });
        }
        Self {
            library,
            inputs: Vec::new(),
            answers: AnswerList::default(),
            instants: Vec::new(),
            calls,
            polled: Vec::new(),
            flying: Vec::new(),
            launched_earlier: Vec::new(),
            flights: 0,
        }
    }

    fn read_segment(&mut self, mut entries: Entries<'a>, mut now: Time, end: Time) {
        while let Some(entry) = entries.next_entry() {
            match entry {
                Entry::Instant { delay, .. } if now + delay >= end => return,
                Entry::Instant { delay, cause } => {
                    now += delay;
                    self.begin_instant(now, cause);
                }
                Entry::Part(part) => self.add_part(part),
                Entry::Received { incoming, flanked } => self.receive(Received::of(self.library, incoming, flanked)),
                Entry::Polled { ability, hit, target } => {
                    self.polled.push((Question::InReach { ability, hit: Some(hit) }, target));
                }
                Entry::Answer { after, question, reply } => self.answer(after, question, reply),
                Entry::Launched { after, projectile } => self.launch(after, &projectile),
                Entry::Player(input) => self.add_input(input.to_input(self.library)),
                Entry::SetAttribute(attribute, value) => {
                    self.add_input(Input::SetAttribute(AttributeValue::new(attribute.into(), value)));
                }
                Entry::Command(command) => self.add_input(Input::Command(command)),
                Entry::Input => {
                    let Some(input) = entries.json() else { return };
                    self.add_input(input);
                }
                Entry::Grant { ability, combo } => {
                    self.calls.push(InstantPart::Grant { grant: ComboGrant::new(ability, combo) });
                }
                Entry::Revoke { place } => self.calls.push(InstantPart::Revoke { place }),
                Entry::RestoreGrants => {
                    let Some(SavedGrants { granted, locked }) = entries.json() else { return };
                    self.calls.push(InstantPart::RestoreGrants { granted, locked });
                }
            }
        }
    }

    fn begin_instant(&mut self, t: Time, cause: Cause) {
        if cause.was_polling {
            self.answers.hold_until(t);
        }
        self.answers.end_instant();
        self.polled.clear();
        self.instants.push(Instant { t, cause, parts: Vec::new() });
    }

    fn add_part(&mut self, part: LoggedPart) {
        let part = match part {
            LoggedPart::Timers => InstantPart::Timers,
            LoggedPart::Hits => InstantPart::Hits,
            LoggedPart::Land(projectile, target) => InstantPart::Land { flight: self.land(&projectile), target },
            LoggedPart::Receive => InstantPart::Receive { received: Vec::new() },
            LoggedPart::Finish => InstantPart::Finish { later_inputs: 0 },
        };
        let Some(instant) = self.instants.last_mut() else { return };
        instant.parts.append(&mut self.calls);
        instant.parts.push(part);
    }

    fn receive(&mut self, new: Received) {
        let last_part = self.instants.last_mut().and_then(|instant| instant.parts.last_mut());
        if let Some(InstantPart::Receive { received }) = last_part {
            received.push(new);
        }
    }

    /// Adds an input to the last part, and tells the instant's earlier rounds that it comes after them.
    fn add_input(&mut self, input: Input) {
        let Some(instant) = self.instants.last_mut() else { return };
        self.inputs.push(Cue::new(instant.t, CueAction::Input(input)));
        for part in instant.parts.iter_mut().rev().skip(1) {
            if let InstantPart::Finish { later_inputs } = part {
                *later_inputs += 1;
            }
        }
    }

    fn answer(&mut self, after: u32, question: Question, mut reply: Reply<'a>) {
        let Some(instant) = self.instants.last() else { return };
        if let Reply::Targets(targets) = &mut reply {
            for (_, target) in self.polled.extract_if(.., |(polled, _)| *polled == question) {
                if !targets.contains(&target) {
                    targets.to_mut().push(target);
                }
            }
        }
        self.answers.add(question, Timed { t: instant.t, until: None, after, reply });
    }

    fn launch(&mut self, after: u32, projectile: &Projectile) {
        let flight = self.next_flight();
        self.flying.push((flight, InFlight::of(self.library, projectile)));
        self.answer(after, Question::Launch { ability: projectile.ability }, Reply::Flight(Some(flight)));
    }

    /// The number of the flight that a projectile ends. Two that would do the same need not be told apart.
    fn land(&mut self, projectile: &Projectile) -> u32 {
        let landing = InFlight::of(self.library, projectile);
        if let Some(index) = self.flying.iter().position(|(_, flying)| *flying == landing) {
            return self.flying.remove(index).0;
        }
        let flight = self.next_flight();
        self.launched_earlier.push(InFlight { flight, ..landing });
        flight
    }

    fn next_flight(&mut self) -> u32 {
        self.flights += 1;
        self.flights
    }
}

impl Instant {
    /// The instant as a capture lists it, unless playing the capture runs it in the same way unasked.
    fn unless_implied(mut self) -> Option<CapturedInstant> {
        use InstantPart::{Finish, Hits, Timers};
        let is_ordinary =
            matches!(self.parts[..], [Finish { .. }] | [Timers, Finish { .. }] | [Timers, Hits, Finish { .. }]);
        if is_ordinary {
            self.parts.clear();
        }
        let is_implied = is_ordinary && (self.cause.is_own || self.t == Time::ZERO);
        (!is_implied).then(|| CapturedInstant { t: self.t, parts: self.parts, unknown: Unknown::default() })
    }
}
