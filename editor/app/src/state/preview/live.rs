//! Playing by hand. What is shown is the take so far, replayed, so a kept take cannot differ from it.

use combowright_project::Project;
use combowright_project::analysis::preview::strokes::cue;
use combowright_runtime::assets::{Direction, Recording};
use combowright_runtime::{Input, Time};
use egui::{Context, Key};

use super::{Bindings, Controls, Role};

pub struct Live {
    take: Recording,
    controls: Controls,
    /// One entry for each control that is down.
    held: Vec<Role>,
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
                (take.character, take.seed, take.target) =
                    (playing.character.clone(), playing.seed, playing.target.clone())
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
    pub fn follow(&mut self, context: &Context, project: &Project, bindings: &Bindings, speed: f64) -> bool {
        let (clock, is_over) = context.input(|input| (Time::from_seconds(input.time), input.key_pressed(Key::Escape)));
        let mut changes = self.controls.poll(context);
        changes.extend(if is_over { self.controls.release_all() } else { Vec::new() });
        // The keys are the character's, and must not work the panels too.
        context.input_mut(|input| input.events.clear());
        if let Some(last) = self.clock {
            // Whole milliseconds keep a take readable. What rounding leaves over counts in the next frame.
            let passed = Time::from_millis(((clock - last).seconds() * speed * 1000.0) as i64);
            (self.now, self.clock) = (self.now + passed, Some(last + passed.at_rate(speed)));
        }
        let bound = bindings.for_project(project);
        for (control, is_down) in changes {
            bound.iter().filter(|(known, _)| *known == control).for_each(|(_, role)| self.change(role, is_down));
        }
        self.clock = self.clock.or((!self.take.inputs.is_empty()).then_some(clock));
        !is_over
    }

    fn change(&mut self, role: &Role, is_down: bool) {
        let (was_down, direction) = (self.held.contains(role), self.direction());
        match self.held.iter().position(|held| held == role) {
            _ if is_down => self.held.push(role.clone()),
            Some(index) => drop(self.held.remove(index)),
            None => {}
        }
        let input = match role {
            Role::Input(input) if !was_down && is_down => Some(Input::Press(input.clone())),
            Role::Input(input) if was_down && !self.held.contains(role) => Some(Input::Release(input.clone())),
            _ => (self.direction() != direction).then(|| Input::Direction(self.direction())),
        };
        self.take.inputs.extend(input.map(|input| cue(self.now, input)));
    }

    pub fn is_held(&self, role: &Role) -> bool {
        self.held.contains(role)
    }

    fn direction(&self) -> Direction {
        use Direction::*;
        let held = |direction| usize::from(self.held.contains(&Role::Direction(direction)));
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
