//! Playing by hand. The take is played a frame at a time, and gives the events that a replay of it will.

use std::sync::Arc;

use combowright_project::Project;
use combowright_project::analysis::preview::Replay;
use combowright_project::analysis::preview::strokes::cue;
use combowright_runtime::assets::{Cue, Direction, Recording};
use combowright_runtime::{Input, Library, Time};
use egui::{Context, Key};

use super::{BindingTarget, Bindings, Controls};

/// These are the controls and the clock of a take that is being played by hand.
pub struct Live {
    controls: Controls,
    /// One entry for each control that is down.
    held: Vec<BindingTarget>,
    /// The take's time, and the window's clock when it was last moved on. It stands still until the first input.
    now: Time,
    clock: Option<Time>,
}

/// What one frame adds to a take.
pub struct LiveFrame {
    pub cues: Vec<Cue>,
    pub is_last: bool,
}

/// A take with no inputs yet. It has the character, the seed, the target and the others of what was playing.
pub fn empty_take(project: &Project, playing: Option<&Recording>) -> Result<Recording, String> {
    let mut take = Recording::default();
    match playing.filter(|playing| project.character(&playing.character).is_some()) {
        Some(playing) => {
            take.character = playing.character.clone();
            take.seed = playing.seed;
            take.target = playing.target.clone();
            take.others = playing.others.clone();
            take.friendly_fire = playing.friendly_fire;
        }
        None => {
            let (first, _) = project.characters().next().ok_or("There is no character to play. Make one first.")?;
            take.character = (*first.id).into();
        }
    }
    Ok(take)
}

impl Live {
    pub fn begin(context: &Context) -> Self {
        context.memory_mut(|memory| memory.stop_text_input());
        Self { controls: Controls::default(), held: Vec::new(), now: Time::ZERO, clock: None }
    }

    /// The take's time, once it has begun.
    pub fn now(&self) -> Option<Time> {
        self.clock.map(|_| self.now)
    }

    /// The take so far, ready to be played on. It is made at the start, and again if the project changes on disk.
    pub fn replay(&self, library: &Arc<Library>, take: &Recording) -> Result<Replay, String> {
        let mut replay = Replay::live(library, take)?;
        if let Some(now) = self.now() {
            replay.play_on(&[], now);
        }
        Ok(replay)
    }

    /// Takes in a frame's controls.
    pub fn update(&mut self, context: &Context, project: &Project, bindings: &Bindings, speed: f64) -> LiveFrame {
        let (clock, is_last) = context.input(|input| (Time::from_seconds(input.time), input.key_pressed(Key::Escape)));
        let mut changes = self.controls.poll(context);
        changes.extend(if is_last { self.controls.release_all() } else { Vec::new() });
        // The keys are the character's, and must not work the panels too.
        context.input_mut(|input| input.events.clear());
        if let Some(last) = self.clock {
            // Whole milliseconds keep a take readable. What rounding leaves over counts in the next frame. An input
            // must come after the last frame, which has been played.
            let least = i64::from(!changes.is_empty());
            let passed = Time::from_millis((((clock - last).seconds() * speed * 1000.0) as i64).max(least));
            self.now += passed;
            self.clock = Some(last + passed.at_rate(speed));
        }
        let bound = bindings.for_project(project);
        let mut cues = Vec::new();
        for (control, is_down) in changes {
            for (_, target) in bound.iter().filter(|(known, _)| *known == control) {
                cues.extend(self.change(target, is_down).map(|input| cue(self.now, input)));
            }
        }
        self.clock = self.clock.or((!cues.is_empty()).then_some(clock));
        LiveFrame { cues, is_last }
    }

    /// The input that a control's going down or coming up amounts to.
    fn change(&mut self, target: &BindingTarget, is_down: bool) -> Option<Input> {
        let was_down = self.held.contains(target);
        let direction = self.direction();
        match self.held.iter().position(|held| held == target) {
            _ if is_down => self.held.push(target.clone()),
            Some(index) => drop(self.held.remove(index)),
            None => {}
        }
        match target {
            BindingTarget::Input(input) if !was_down && is_down => Some(Input::Press(input.clone())),
            BindingTarget::Input(input) if was_down && !self.held.contains(target) => {
                Some(Input::Release(input.clone()))
            }
            _ => (self.direction() != direction).then(|| Input::Direction(self.direction())),
        }
    }

    pub fn is_held(&self, target: &BindingTarget) -> bool {
        self.held.contains(target)
    }

    fn direction(&self) -> Direction {
        use Direction::*;
        let held = |direction| usize::from(self.held.contains(&BindingTarget::Direction(direction)));
        [[BackLeft, Back, BackRight], [Left, Neutral, Right], [ForwardLeft, Forward, ForwardRight]]
            [1 + held(Forward) - held(Back)][1 + held(Right) - held(Left)]
    }
}
