//! Playing a capture: running the instants that the game caused, against the answers that it gave.

use std::sync::Arc;

use super::answers::Answers;
use super::replaying_host::{Progress, ReplayingHost};
use crate::actor::in_fight::Part;
use crate::assets::capture::{Answer, CapturedInstant, InstantPart, Received, Said};
use crate::assets::{Capture, Recording};
use crate::{Actor, Error, Event, Host, Library, PreviewHost, SavedGrants, TargetId, Time};

/// A capture, and how far it has been played.
#[derive(Clone, Debug)]
pub(crate) struct CapturePlayer {
    script: Arc<Script>,
    progress: Progress,
}

#[derive(Debug)]
struct Script {
    answers: Answers,
    /// In time order.
    instants: Vec<CapturedInstant>,
}

impl CapturePlayer {
    /// A capture at its start, with its character.
    pub fn new(library: Arc<Library>, recording: &Recording, capture: &Capture) -> Result<(Actor, Self), Error> {
        let mut instants = capture.instants.clone();
        instants.sort_by_key(|instant| instant.t);
        let script = Script { answers: Answers::new(&library, capture), instants };
        let flights = capture.in_flight.iter().filter_map(|it| Some((it.flight, it.in_library(&library)?)));
        let progress = Progress::new(flights.collect(), capture.answers.iter().find_map(named_target));
        let mut actor = match &capture.start {
            Some(start) => start.resume(library, &recording.character, recording.seed)?,
            None => Actor::spawn(library, &recording.character, recording.seed, Time::ZERO)?,
        };
        actor.state.ignores_window_overrides =
            capture.client && !actor.library.bundle().settings.client_reads_overrides;
        Ok((actor, Self { script: Arc::new(script), progress }))
    }

    /// When the character first asked what the game had not been asked.
    pub fn past_capture(&self) -> Option<Time> {
        self.progress.past_capture
    }

    /// The next moment at which the capture itself has something to say, or else the stand-ins.
    pub fn next_change(&self, actor: &Actor, stand_ins: &PreviewHost) -> Time {
        let from = actor.schedule.reached();
        let next_instant = self.script.instants_from(from).first().map_or(Time::NEVER, |instant| instant.t);
        let next_answer = match self.progress.past_capture {
            None => self.script.answers.next_time(from),
            Some(_) => stand_ins.next_change().max(from),
        };
        next_instant.min(next_answer)
    }

    pub fn is_idle(&self, actor: &Actor, stand_ins: &PreviewHost) -> bool {
        match self.progress.past_capture {
            None => self.next_change(actor, stand_ins) == Time::NEVER,
            Some(_) => stand_ins.is_idle() && self.script.instants_from(actor.schedule.reached()).is_empty(),
        }
    }

    pub fn run_instant(&mut self, actor: &mut Actor, now: Time, stand_ins: &mut PreviewHost, events: &mut Vec<Event>) {
        let library = actor.library.clone();
        let script = &*self.script;
        let host = ReplayingHost::new(&library, &script.answers, now, &mut self.progress, stand_ins);
        let mut instant = ReplayedInstant { actor, now, host, events, is_finished: false };
        let listed = script.instants_from(now).iter().take_while(|instant| instant.t == now);
        for part in listed.flat_map(|instant| &instant.parts) {
            instant.run_captured(part);
        }
        if !instant.is_finished {
            instant.run(Part::Rest);
        }
    }
}

/// The target that an answer names first, if it names one as the opponent or as struck.
fn named_target(answer: &Answer) -> Option<TargetId> {
    match answer.answer {
        Said::Opponent { target } => target,
        Said::Strike { target, .. } => Some(target),
        _ => None,
    }
}

impl Script {
    fn instants_from(&self, from: Time) -> &[CapturedInstant] {
        &self.instants[self.instants.partition_point(|instant| instant.t < from)..]
    }
}

struct ReplayedInstant<'a> {
    actor: &'a mut Actor,
    now: Time,
    host: ReplayingHost<'a>,
    events: &'a mut Vec<Event>,
    is_finished: bool,
}

impl ReplayedInstant<'_> {
    fn run(&mut self, part: Part<'_>) {
        self.is_finished = matches!(part, Part::Rest);
        self.actor.run_part(part, self.now, &mut self.host, self.events);
    }

    /// A grant, a flight or a blow that an edit has done away with is passed over.
    fn run_captured(&mut self, part: &InstantPart) {
        match part {
            InstantPart::Grant { grant } => _ = self.actor.grant_combo(grant),
            InstantPart::Revoke { place } => self.actor.revoke_grant_at(*place),
            InstantPart::RestoreGrants { granted, locked } => {
                self.actor.restore_grants(&SavedGrants { granted: granted.clone(), locked: locked.clone() });
            }
            InstantPart::Timers => self.run(Part::Timers),
            InstantPart::Hits => self.run(Part::Hits),
            InstantPart::Land { flight, target } => {
                if let Some(projectile) = self.host.take_flight(*flight) {
                    self.run(Part::EndFlight(&projectile, *target));
                }
            }
            InstantPart::Receive { received } => self.receive(received),
            InstantPart::Finish { later_inputs } => self.finish(*later_inputs),
        }
    }

    fn receive(&mut self, received: &[Received]) {
        // What came of the character's own blows did not, once those were other blows.
        let is_past = self.host.is_past_capture();
        let still_comes =
            |it: &&Received| !is_past || !matches!(it, Received::Tick { .. } | Received::BrokePoise { .. });
        let front_defence = self.actor.defence_against(0.0);
        let in_library = |it: &Received| it.in_library(&self.actor.library, front_defence);
        let incoming: Vec<_> = received.iter().filter(still_comes).filter_map(in_library).collect();
        self.run(Part::Receive(&incoming));
    }

    /// Runs the rest of the instant, without the last few of its inputs.
    fn finish(&mut self, later_inputs: usize) {
        let held_back: Vec<_> = self.actor.schedule.pending.edit(&self.actor.library, |list| {
            let due = list.partition_point(|&(stamp, _)| stamp <= self.now);
            list.drain(due.saturating_sub(later_inputs)..due).collect()
        });
        self.run(Part::Rest);
        for input in held_back.into_iter().rev() {
            self.actor.schedule.pending.edit(&self.actor.library, |list| list.push_front(input));
            self.is_finished = false;
        }
    }
}
