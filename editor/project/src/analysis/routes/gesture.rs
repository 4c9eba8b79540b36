//! What a player does with their hands to make one move, and the ways in which that can be varied.

use combowright_runtime::assets::{Cue, CueAction, Direction, InputKind, Transition};
use combowright_runtime::{Input, InputName, Time};
use fastrand::Rng;

use crate::analysis::preview::notation::DIRECTIONS;
use crate::analysis::preview::strokes::{TAP, cue, pressed, released};

/// Between the directions of a motion, and the least that a button is held for its release.
const BEAT: Time = Time::from_millis(16);

#[derive(Clone, Debug)]
pub(super) enum Gesture {
    /// The game asks, for a character that it drives.
    Request(Input),
    Hands(Hands),
}

/// Its times are counted from the moment at which the input is complete: the press, the release, or a hold maturing.
#[derive(Clone, Debug)]
pub(super) struct Hands {
    /// None for a transition that needs no input of its own.
    input: Option<InputName>,
    kind: InputKind,
    /// How long before that the button goes down. With none, it is still down from before.
    held: Option<Time>,
    /// How long after that it comes up. With none, it stays down.
    tail: Option<Time>,
    direction: Direction,
    motion: Vec<Direction>,
    chords: Vec<InputName>,
    chord_lead: Time,
    /// The button of the wind-up that follows, which is left down.
    charge: Option<InputName>,
}

impl Hands {
    /// The plainest way. `charge` is the input of the wind-up that it leads to, and `winding` that of the one it leaves.
    pub fn new(asks: &Transition, charge: Option<&InputName>, winding: Option<&InputName>) -> Self {
        let input = asks.input.clone().filter(|_| asks.kind != InputKind::Auto);
        let held = match asks.kind {
            InputKind::Release | InputKind::Hold if winding == input.as_ref() => None,
            InputKind::Release => {
                Some(asks.min_hold.max(BEAT.min(asks.max_hold.map_or(BEAT, |most| most - Time::FLICK))))
            }
            InputKind::Hold => Some(asks.min_hold),
            _ => Some(Time::ZERO),
        };
        let motion: Vec<_> = asks.motion.iter().flat_map(|motion| motion.directions.iter().copied()).collect();
        let holds_on = charge.is_some() && charge == input.as_ref() && asks.kind != InputKind::Release;
        Self {
            kind: asks.kind,
            held,
            tail: (!holds_on).then_some(TAP),
            direction: asks.direction.or(motion.last().copied()).unwrap_or_default(),
            motion,
            chords: asks.chords.clone(),
            chord_lead: Time::ZERO,
            charge: charge.filter(|_| !holds_on).cloned(),
            input,
        }
    }

    /// For a weapon's charge, or an ability that lasts while it is held.
    pub fn held_for(self, time: Time) -> Self {
        Self { tail: Some(time), ..self }
    }

    /// Other ways, for when the plainest also sets off something else.
    pub fn variations(&self, asks: &Transition) -> Vec<Self> {
        let mut ways = vec![Self { tail: Some(Time::ZERO), ..self.clone() }, Self { tail: None, ..self.clone() }];
        ways.extend(self.charge.as_ref().map(|_| Self { charge: None, ..self.clone() }));
        if self.kind != InputKind::Press {
            ways.extend(
                [None, self.held.map(|held| held + Time::from_millis(400))].map(|held| Self { held, ..self.clone() }),
            );
        }
        ways.extend((!self.chords.is_empty()).then(|| Self { chord_lead: Time::from_millis(400), ..self.clone() }));
        ways.extend(
            [Direction::Forward, Direction::Back, Direction::Left, Direction::Right]
                .into_iter()
                .filter(|_| asks.direction.is_none() && asks.motion.is_none())
                .map(|direction| Self { direction, ..self.clone() }),
        );
        ways
    }

    pub fn random(&self, asks: &Transition, random: &mut Rng) -> Self {
        let mut time = |most: i64| if random.bool() { Time::ZERO } else { Time::from_millis(random.i64(0..most)) };
        let (longer, tail, chord_lead) = (time(1200), time(1500), time(1200));
        let direction = DIRECTIONS[random.usize(..DIRECTIONS.len())];
        Self {
            held: if self.kind == InputKind::Press {
                self.held
            } else {
                (random.u8(..4) > 0).then_some(asks.min_hold + longer)
            },
            tail: (random.u8(..3) > 0).then_some(tail),
            chord_lead,
            direction: if random.bool() && asks.direction.is_none_or(|needed| needed.accepts(direction)) {
                direction
            } else {
                self.direction
            },
            charge: self.charge.clone().filter(|_| random.bool()),
            ..self.clone()
        }
    }

    fn cues(&self, at: Time) -> Vec<Cue> {
        let mut cues: Vec<_> = self
            .motion
            .iter()
            .rev()
            .zip(1..)
            .map(|(&direction, back)| cue(at - BEAT.scaled(f64::from(back)), Input::Direction(direction)))
            .collect();
        if self.direction != Direction::Neutral || !cues.is_empty() {
            cues.extend([
                cue(at, Input::Direction(self.direction)),
                cue(at + TAP, Input::Direction(Direction::Neutral)),
            ]);
        }
        let chord = |chord: &InputName, lead| {
            [cue(at - lead, Input::Press(chord.clone())), cue(at + TAP, Input::Release(chord.clone()))]
        };
        // A button that is let go can be part of its own chord only by going down again.
        let (again, others): (Vec<_>, Vec<_>) = self
            .chords
            .iter()
            .partition(|&chord| self.kind == InputKind::Release && Some(chord) == self.input.as_ref());
        cues.extend(others.into_iter().flat_map(|other| chord(other, self.chord_lead)));
        if let Some(input) = &self.input {
            cues.extend(self.held.map(|held| cue(at - held, Input::Press(input.clone()))));
            let tail = if self.kind == InputKind::Release { Some(Time::ZERO) } else { self.tail };
            cues.extend(tail.map(|tail| cue(at + tail, Input::Release(input.clone()))));
        }
        cues.extend(again.into_iter().flat_map(|own| chord(own, Time::ZERO)));
        cues.extend(self.charge.iter().map(|charge| cue(at, Input::Press(charge.clone()))));
        cues
    }
}

fn is_direction(cue: &Cue) -> bool {
    matches!(cue.action, CueAction::Input(Input::Direction(_)))
}

impl Gesture {
    pub fn is_press(&self) -> bool {
        !matches!(self, Self::Hands(hands) if hands.kind != InputKind::Press)
    }

    /// How long before the moment of its completion the player acts, for a hold.
    pub fn lead(&self) -> Time {
        if let Self::Hands(Hands { kind: InputKind::Hold, held: Some(held), .. }) = self { *held } else { Time::ZERO }
    }

    /// Earlier cues with this gesture among them, and the first time at which that differs. None if it would have to
    /// begin before the start.
    pub fn added(&self, earlier: &[Cue], at: Time) -> Option<(Vec<Cue>, Time)> {
        let mut cues = earlier.to_vec();
        let (own, mut first) = match self {
            Self::Request(input) => (vec![cue(at, input.clone())], at),
            Self::Hands(hands) => (hands.cues(at), at),
        };
        if let Self::Hands(Hands { input: Some(input), held: None, .. }) = self
            && let Some(last) = cues
                .iter()
                .rposition(|cue| released(cue).or(pressed(cue)) == Some(input))
                .filter(|&last| released(&cues[last]).is_some())
        {
            first = first.min(cues.remove(last).t);
        }
        for new in &own {
            // What an earlier gesture had still to let go of is now this one's.
            cues.retain(|old| {
                old.t < new.t
                    || !((pressed(new).is_some() && released(old) == pressed(new))
                        || (is_direction(new) && is_direction(old)))
            });
            first = first.min(new.t);
        }
        cues.extend(own);
        cues.sort_by_key(|cue| cue.t);
        (first >= Time::ZERO).then_some((cues, first))
    }
}
