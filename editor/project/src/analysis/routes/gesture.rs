//! What a player does to make one move, and the ways in which that can be varied.

use combowright_runtime::assets::{Cue, CueAction, Direction, InputKind, Transition};
use combowright_runtime::{Input, InputName, Time};
use fastrand::Rng;

use crate::analysis::preview::notation::DIRECTIONS;
use crate::analysis::preview::strokes::{TAP, cue, pressed, released};

/// The time between the directions of a motion. It is also the least that a button is held for its release.
pub(super) const MOTION_STEP: Time = Time::from_millis(16);
/// How much longer a variation holds a button.
const LONGER: Time = Time::from_millis(400);

/// The input for one move.
#[derive(Clone, Debug)]
pub(super) enum Gesture {
    /// The game asks, for a character that it drives.
    Request(Input),
    Buttons(Buttons),
}

/// A player's buttons and stick for one move. Its times are counted from the moment at which the input is complete: the
/// press, the release, or a hold maturing.
#[derive(Clone, Debug)]
pub(super) struct Buttons {
    /// The main button. It is `None` for a transition that needs no input of its own.
    input: Option<InputName>,
    kind: InputKind,
    /// How long before that moment the button goes down. With `None`, it is still down from before.
    down_before: Option<Time>,
    /// How long after that moment it comes up. With `None`, it stays down.
    up_after: Option<Time>,
    direction: Direction,
    motion: Vec<Direction>,
    chords: Vec<InputName>,
    chords_down_before: Time,
    /// The button of the wind-up that follows, which is left down.
    next_wind_up: Option<InputName>,
}

/// A list of cues to which a gesture has been added.
pub(super) struct Added {
    pub cues: Vec<Cue>,
    /// The first time at which it differs from the list before.
    pub differs_from: Time,
}

impl Buttons {
    /// The plainest way to give a transition's input. The other two are the inputs of the wind-up that it leads to,
    /// and of the one that it leaves.
    pub fn new(transition: &Transition, next_wind_up: Option<&InputName>, held_wind_up: Option<&InputName>) -> Self {
        let input = transition.input.clone().filter(|_| transition.kind != InputKind::Auto);
        let down_before = match transition.kind {
            InputKind::Release | InputKind::Hold if held_wind_up == input.as_ref() => None,
            InputKind::Release => {
                let longest = transition.max_hold.map_or(MOTION_STEP, |most| most - Time::FLICK);
                Some(transition.min_hold.max(MOTION_STEP.min(longest)))
            }
            InputKind::Hold => Some(transition.min_hold),
            _ => Some(Time::ZERO),
        };
        let motion = transition.motion.as_ref().map_or(Vec::new(), |motion| motion.directions.clone());
        let stays_down =
            next_wind_up.is_some() && next_wind_up == input.as_ref() && transition.kind != InputKind::Release;
        Self {
            kind: transition.kind,
            down_before,
            up_after: (!stays_down).then_some(TAP),
            direction: transition.direction.or(motion.last().copied()).unwrap_or_default(),
            motion,
            chords: transition.chords.clone(),
            chords_down_before: Time::ZERO,
            next_wind_up: next_wind_up.filter(|_| !stays_down).cloned(),
            input,
        }
    }

    /// The same with the button kept down, for a weapon's charge or an ability that lasts while it is held.
    pub fn held_for(self, time: Time) -> Self {
        Self { up_after: Some(time), ..self }
    }

    /// Other ways to give the input, for when the plainest fails or also sets off something else.
    pub fn variations(&self, transition: &Transition) -> Vec<Self> {
        let mut ways =
            vec![Self { up_after: Some(Time::ZERO), ..self.clone() }, Self { up_after: None, ..self.clone() }];
        if self.next_wind_up.is_some() {
            ways.push(Self { next_wind_up: None, ..self.clone() });
        }
        if self.kind != InputKind::Press {
            ways.push(Self { down_before: None, ..self.clone() });
            ways.push(Self { down_before: self.down_before.map(|held| held + LONGER), ..self.clone() });
        }
        if !self.chords.is_empty() {
            ways.push(Self { chords_down_before: LONGER, ..self.clone() });
        }
        if transition.direction.is_none() && transition.motion.is_none() {
            for direction in [Direction::Forward, Direction::Back, Direction::Left, Direction::Right] {
                ways.push(Self { direction, ..self.clone() });
            }
        }
        ways
    }

    /// Any way to give the input, with holds of up to about a second.
    pub fn random(&self, transition: &Transition, random: &mut Rng) -> Self {
        let some_time = |random: &mut Rng, most_millis: i64| {
            if random.bool() { Time::ZERO } else { Time::from_millis(random.i64(0..most_millis)) }
        };
        let mut way = self.clone();
        if self.kind != InputKind::Press {
            way.down_before = (random.u8(..4) > 0).then(|| transition.min_hold + some_time(random, 1200));
        }
        way.up_after = (random.u8(..3) > 0).then(|| some_time(random, 1500));
        way.chords_down_before = some_time(random, 1200);
        let direction = DIRECTIONS[random.usize(..DIRECTIONS.len())];
        if random.bool() && transition.direction.is_none_or(|needed| needed.accepts(direction)) {
            way.direction = direction;
        }
        if random.bool() {
            way.next_wind_up = None;
        }
        way
    }

    fn cues(&self, at: Time) -> Vec<Cue> {
        let mut cues = self.stick_cues(at);
        let press_chord = |chord: &InputName, before: Time| {
            [cue(at - before, Input::Press(chord.clone())), cue(at + TAP, Input::Release(chord.clone()))]
        };
        // A button that is let go can be part of its own chord only by going down again.
        let is_let_go = |chord: &&InputName| self.kind == InputKind::Release && Some(*chord) == self.input.as_ref();
        for chord in self.chords.iter().filter(|chord| !is_let_go(chord)) {
            cues.extend(press_chord(chord, self.chords_down_before));
        }
        if let Some(input) = &self.input {
            if let Some(before) = self.down_before {
                cues.push(cue(at - before, Input::Press(input.clone())));
            }
            if let Some(after) = if self.kind == InputKind::Release { Some(Time::ZERO) } else { self.up_after } {
                cues.push(cue(at + after, Input::Release(input.clone())));
            }
        }
        for chord in self.chords.iter().filter(is_let_go) {
            cues.extend(press_chord(chord, Time::ZERO));
        }
        if let Some(wind_up) = &self.next_wind_up {
            cues.push(cue(at, Input::Press(wind_up.clone())));
        }
        cues
    }

    fn stick_cues(&self, at: Time) -> Vec<Cue> {
        let mut cues = Vec::new();
        for (index, &direction) in self.motion.iter().enumerate() {
            let from = at - MOTION_STEP.scaled((self.motion.len() - index) as f64);
            // To enter a direction again, the stick has to leave it in between.
            let previous = index.checked_sub(1).map(|previous| self.motion[previous]);
            if previous.is_some_and(|previous| previous != Direction::Neutral && direction.accepts(previous)) {
                cues.push(cue(from - MOTION_STEP.scaled(0.5), Input::Direction(Direction::Neutral)));
            }
            cues.push(cue(from, Input::Direction(direction)));
        }
        if self.direction != Direction::Neutral || !cues.is_empty() {
            cues.push(cue(at, Input::Direction(self.direction)));
            cues.push(cue(at + TAP, Input::Direction(Direction::Neutral)));
        }
        cues
    }
}

impl Gesture {
    pub fn is_press(&self) -> bool {
        match self {
            Self::Request(_) => true,
            Self::Buttons(buttons) => buttons.kind == InputKind::Press,
        }
    }

    /// Whether it is one button going down, with the stick at rest.
    pub fn is_lone_press(&self) -> bool {
        let Self::Buttons(buttons) = self else { return false };
        let is_alone =
            buttons.chords.is_empty() && buttons.motion.is_empty() && buttons.direction == Direction::Neutral;
        buttons.kind == InputKind::Press && is_alone
    }

    /// How long before the moment of its completion the player acts. Only a hold has any.
    pub fn lead(&self) -> Time {
        match self {
            Self::Buttons(Buttons { kind: InputKind::Hold, down_before: Some(held), .. }) => *held,
            _ => Time::ZERO,
        }
    }

    /// Adds the gesture to earlier cues, complete at a moment. The result is `None` if it would begin before the start.
    pub fn added(&self, earlier: &[Cue], at: Time) -> Option<Added> {
        let mut cues = earlier.to_vec();
        let mut differs_from = at;
        let own = match self {
            Self::Request(input) => vec![cue(at, input.clone())],
            Self::Buttons(buttons) => buttons.cues(at),
        };
        // A button that is still down from before loses the release that an earlier gesture gave it.
        if let Self::Buttons(Buttons { input: Some(input), down_before: None, .. }) = self
            && let Some(last) = cues.iter().rposition(|cue| released(cue).or(pressed(cue)) == Some(input))
            && released(&cues[last]).is_some()
        {
            differs_from = differs_from.min(cues.remove(last).t);
        }
        for new in &own {
            cues.retain(|old| !takes_over(new, old));
            differs_from = differs_from.min(new.t);
        }
        cues.extend(own);
        cues.sort_by_key(|cue| cue.t);
        (differs_from >= Time::ZERO).then_some(Added { cues, differs_from })
    }
}

/// Whether a new cue takes over a button or the stick that an older one was still to let go of.
fn takes_over(new: &Cue, old: &Cue) -> bool {
    let is_direction = |cue: &Cue| matches!(cue.action, CueAction::Input(Input::Direction(_)));
    let is_same_button = pressed(new).is_some() && released(old) == pressed(new);
    old.t >= new.t && (is_same_button || (is_direction(new) && is_direction(old)))
}
