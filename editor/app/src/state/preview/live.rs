//! Playing by hand. What is shown is the take so far, replayed, so a kept take cannot differ from it.

use combowright_project::Project;
use combowright_project::analysis::preview::strokes::cue;
use combowright_runtime::assets::{Direction, Recording};
use combowright_runtime::{Input, Time};
use egui::{Context, Key};

use super::{BindingTarget, Bindings, Controls};

/// This is a take that is being played by hand.
pub struct Live {
    take: Recording,
    controls: Controls,
    /// One entry for each control that is down.
    held: Vec<BindingTarget>,
    /// The take's time, and the window's clock when it was last moved on. It stands still until the first input.
    now: Time,
    clock: Option<Time>,
}

impl Live {
    /// The take has the character, the seed and the target of the recording that was playing.
    pub fn begin(context: &Context, project: &Project, playing: Option<&Recording>) -> Result<Self, String> {
        let mut take = Recording::default();
        match playing.filter(|playing| project.character(&playing.character).is_some()) {
            Some(playing) => {
                take.character = playing.character.clone();
                take.seed = playing.seed;
                take.target = playing.target.clone();
            }
            None => {
                take.character =
                    (*project.characters().next().ok_or("There is no character to play. Make one first.")?.0.id).into()
            }
        }
        context.memory_mut(|memory| memory.stop_text_input());
        Ok(Self { take, controls: Controls::default(), held: Vec::new(), now: Time::ZERO, clock: None })
    }

    /// Takes in a frame's controls, and says whether the take goes on.
    pub fn update(&mut self, context: &Context, project: &Project, bindings: &Bindings, speed: f64) -> bool {
        let (clock, is_over) = context.input(|input| (Time::from_seconds(input.time), input.key_pressed(Key::Escape)));
        let mut changes = self.controls.poll(context);
        changes.extend(if is_over { self.controls.release_all() } else { Vec::new() });
        // The keys are the character's, and must not work the panels too.
        context.input_mut(|input| input.events.clear());
        if let Some(last) = self.clock {
            // Whole milliseconds keep a take readable. What rounding leaves over counts in the next frame.
            let passed = Time::from_millis(((clock - last).seconds() * speed * 1000.0) as i64);
            self.now += passed;
            self.clock = Some(last + passed.at_rate(speed));
        }
        let bound = bindings.for_project(project);
        for (control, is_down) in changes {
            for (_, target) in bound.iter().filter(|(known, _)| *known == control) {
                self.change(target, is_down);
            }
        }
        self.clock = self.clock.or((!self.take.inputs.is_empty()).then_some(clock));
        !is_over
    }

    fn change(&mut self, target: &BindingTarget, is_down: bool) {
        let was_down = self.held.contains(target);
        let direction = self.direction();
        match self.held.iter().position(|held| held == target) {
            _ if is_down => self.held.push(target.clone()),
            Some(index) => drop(self.held.remove(index)),
            None => {}
        }
        let input = match target {
            BindingTarget::Input(input) if !was_down && is_down => Some(Input::Press(input.clone())),
            BindingTarget::Input(input) if was_down && !self.held.contains(target) => {
                Some(Input::Release(input.clone()))
            }
            _ => (self.direction() != direction).then(|| Input::Direction(self.direction())),
        };
        self.take.inputs.extend(input.map(|input| cue(self.now, input)));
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

    /// While it goes on it ends now, and afterwards when all is idle.
    pub fn take(&self, goes_on: bool) -> Recording {
        let mut take = self.take.clone();
        take.duration = goes_on.then_some(self.now);
        take
    }
}
