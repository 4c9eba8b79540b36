//! What can follow a path, and finding a way to make it follow.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use combowright_runtime::assets::{
    Activation, Character, Combo, Control, InputKind, Recording, SetEntry, Step, Transition,
};
use combowright_runtime::{ComboId, Input, Library, Origin, Reason, Time};
use fastrand::Rng;

use super::gesture::{Gesture, Hands};
use super::path::Path;
use super::trial::{Move, Trial, Way};
use crate::wording::same_tag;

/// How many random timings of a whole path are tried for a move that its earliest timing does not allow, and how many
/// once that move has resisted several paths.
const ATTEMPTS: [usize; 2] = [150, 10];
const STUBBORN: usize = 4;

/// A move that might be made, and the plainest gesture for it.
#[derive(Clone)]
pub(super) struct Opening {
    pub next: Move,
    pub asks: Arc<Transition>,
    gesture: Gesture,
    /// Times after the path's last move at which it is worth trying.
    levels: Vec<Time>,
}

pub(super) struct Explorer<'a> {
    pub library: &'a Arc<Library>,
    character: &'a Character,
    /// What is played before anything that the search adds.
    pub stage: &'a Recording,
    pub root: Rc<Path>,
    random: Rng,
    failures: HashMap<Move, usize>,
    openings: HashMap<Option<Move>, Rc<[Opening]>>,
}

/// The input of a wind-up that one of these leads to by itself, which the player must have down by then.
fn wind_up_ahead<'a>(combo: &'a Combo, transitions: &[Transition]) -> Option<&'a combowright_runtime::InputName> {
    let mut automatic = transitions.iter().filter(|transition| transition.kind == InputKind::Auto);
    automatic.find_map(|transition| Some(&combo.steps.get(&transition.to)?.charge.as_ref()?.input))
}

impl Opening {
    pub fn moments(&self, path: &Path) -> Vec<Time> {
        self.levels.iter().map(|&level| path.arrived() + level).collect()
    }
}

impl<'a> Explorer<'a> {
    pub fn new(library: &'a Arc<Library>, stage: &'a Recording) -> Option<Self> {
        let character = library.bundle().characters.get(&stage.character)?;
        Some(Self {
            library,
            character,
            stage,
            root: Path::root(Trial::new(library, stage)?),
            random: Rng::with_seed(0),
            failures: HashMap::new(),
            openings: HashMap::new(),
        })
    }

    fn combo(&self, combo: ComboId) -> &'a Combo {
        &self.library.bundle().combos[self.library.name(combo)]
    }

    fn step(&self, made: Move) -> Option<(ComboId, &'a Step)> {
        let Way::Take { combo, to, .. } = made.way else { return None };
        Some((combo, self.combo(combo).steps.get(self.library.name(to))?))
    }

    pub fn openings(&mut self, path: &Path) -> Rc<[Opening]> {
        let last = path.moves.last().copied();
        if let Some(known) = self.openings.get(&last) {
            return known.clone();
        }
        let openings: Rc<[_]> = match last {
            None => self.openers(),
            Some(last) => self.transitions(path, last),
        }
        .into();
        // After an end node, what is live depends on the step before it.
        if last.is_none_or(|last| matches!(last.way, Way::Open(_)) || self.step(last).is_some()) {
            self.openings.insert(last, openings.clone());
        }
        openings
    }

    fn transitions(&self, path: &Path, last: Move) -> Vec<Opening> {
        let (library, step) = (self.library, self.step(last));
        let mut lists = Vec::new();
        if let (Some((combo, step)), Way::Take { to, .. }) = (step, last.way) {
            lists.extend([
                (combo, Origin::Step(to), &step.transitions),
                (combo, Origin::AnyStep, &self.combo(combo).any_step),
            ]);
        }
        let opener = path.last().moves[..path.moves.len()]
            .iter()
            .rev()
            .find_map(|&(.., ability)| ability)
            .map_or("", |ability| library.name(ability));
        let granted = library.bundle().combos.keys().filter(|combo| {
            path.last().actor.is_granted(&combowright_runtime::ComboGrant::new(opener, (*combo).clone()))
        });
        lists.extend(
            granted.filter_map(|combo| library.id(combo)).map(|combo| (combo, Origin::Entry, &self.combo(combo).entry)),
        );
        let winding = step.and_then(|(_, step)| step.charge.as_ref());
        let mut openings = Vec::new();
        for (combo, from, index, asks) in lists.into_iter().flat_map(|(combo, from, list)| {
            list.iter().enumerate().map(move |(index, asks)| (combo, from, index, asks))
        }) {
            let Some(to) = library.id(&asks.to) else { continue };
            let charge = self.combo(combo).steps.get(&asks.to).and_then(|step| {
                step.charge
                    .as_ref()
                    .map(|charge| &charge.input)
                    .or_else(|| wind_up_ahead(self.combo(combo), &step.transitions))
            });
            let gesture = match self.character.control {
                Control::Driven => Gesture::Request(Input::RequestTransition(asks.to.clone())),
                _ => Gesture::Hands(Hands::new(asks, charge, winding.map(|charge| &charge.input))),
            };
            let releases =
                winding.filter(|charge| asks.kind == InputKind::Release && asks.input.as_ref() == Some(&charge.input));
            let times: Vec<_> = releases
                .iter()
                .flat_map(|charge| charge.levels.iter().map(|level| level.min.at_rate(charge.rate)))
                .chain(matches!(asks.kind, InputKind::Release | InputKind::Hold).then_some(asks.min_hold))
                .collect();
            let levels = releases.map_or(vec![None], |charge| (0..=charge.levels.len()).map(Some).collect());
            let (way, asks) = (Way::Take { combo, from, index, to }, Arc::new(asks.clone()));
            openings.extend(levels.into_iter().map(|level| Opening {
                next: Move { way, level },
                asks: asks.clone(),
                gesture: gesture.clone(),
                levels: times.clone(),
            }));
        }
        openings
    }

    fn openers(&self) -> Vec<Opening> {
        let (library, bundle) = (self.library, self.library.bundle());
        let mut armed = self.root.last().clone();
        armed.step(&[], &mut Vec::new());
        let weapon = armed.actor.weapon().0.and_then(|weapon| bundle.weapons.get(library.name(weapon)));
        let entries = || weapon.iter().flat_map(|weapon| &weapon.abilities).chain(&self.character.abilities);
        let opening = |ability: &str, level, asks: Transition, gesture| {
            Some(Opening {
                next: Move { way: Way::Open(library.id(ability)?), level },
                asks: asks.into(),
                gesture,
                levels: Vec::new(),
            })
        };
        let asks = |entry: &SetEntry| {
            let (mut asks, tag) = (Transition::default(), entry.input.as_ref()?);
            asks.input = Some(
                bundle.settings.inputs.iter().find(|input| !input.native && same_tag(&input.tag, tag))?.id.clone(),
            );
            (asks.kind, asks.min_hold, asks.max_hold, asks.direction) =
                (entry.kind, entry.min_hold, entry.max_hold, entry.direction);
            (asks.chords, asks.motion) = (entry.chords.clone(), entry.motion.clone());
            Some(asks)
        };
        if self.character.control == Control::Driven {
            return entries()
                .filter_map(|entry| {
                    opening(
                        &entry.ability,
                        None,
                        Transition::default(),
                        Gesture::Request(Input::Activate(entry.ability.clone())),
                    )
                })
                .collect();
        }
        let mut openings: Vec<_> = entries()
            .filter_map(|entry| {
                let asks = asks(entry)?;
                let ability = bundle.abilities.get(&entry.ability)?;
                let mut opened = ability.combo.defaults.iter().filter_map(|combo| bundle.combos.get(combo));
                let hands = Hands::new(&asks, opened.find_map(|combo| wind_up_ahead(combo, &combo.entry)), None);
                let once = ability.montage.length.at_rate(ability.play_rate) - Time::FLICK;
                let gesture = Gesture::Hands(if ability.activation == Activation::WhileHeld {
                    hands.held_for(once)
                } else {
                    hands
                });
                opening(&entry.ability, None, asks, gesture)
            })
            .collect();
        for charge in weapon.iter().flat_map(|weapon| weapon.charge.values()) {
            let mut press = Transition::default();
            press.input = Some(charge.input.clone());
            let ordinary = entries()
                .find(|entry| asks(entry).is_some_and(|asks| asks.input == press.input))
                .map(|entry| &entry.ability);
            let holds = [Time::ZERO]
                .into_iter()
                .chain(charge.levels.iter().map(|level| level.min.at_rate(charge.rate)))
                .map(|hold| hold.max(charge.threshold).max(Time::FLICK));
            openings.extend(holds.enumerate().filter_map(|(level, hold)| {
                opening(
                    charge.ability.as_ref().or(ordinary)?,
                    Some(level),
                    press.clone(),
                    Gesture::Hands(Hands::new(&press, None, None).held_for(hold)),
                )
            }));
        }
        openings
    }

    fn is_clean(&mut self, path: &Path) -> bool {
        path.sequel().is_none_or(|sequel| {
            self.openings(path).iter().any(|opening| opening.next == sequel && opening.asks.kind == InputKind::Auto)
        })
    }

    /// Makes a move as early as it can be made, in a way that sets off nothing else if there is one.
    pub fn extend(&mut self, path: &Rc<Path>, opening: &Opening) -> Result<Rc<Path>, Option<Reason>> {
        if path.sequel() == Some(opening.next) {
            return path.longer(opening.next, None).ok_or(None);
        }
        let (mut found, mut refusal) = (None, None);
        // An opener needs time before it for a hold or a motion.
        let moments = if path.moves.is_empty() {
            vec![
                opening.asks.min_hold
                    + Time::from_millis(16)
                        .scaled(opening.asks.motion.as_ref().map_or(0, |motion| motion.directions.len()) as f64),
                Time::from_millis(1000),
            ]
        } else {
            opening.moments(path)
        };
        let variations = || match &opening.gesture {
            Gesture::Hands(hands) if opening.next.level.is_none() || !path.moves.is_empty() => {
                hands.variations(&opening.asks)
            }
            _ => Vec::new(),
        };
        let is_passive = opening.asks.kind == InputKind::Auto && matches!(opening.gesture, Gesture::Hands(_));
        for gesture in [opening.gesture.clone()]
            .into_iter()
            .chain(std::iter::once_with(variations).flatten().map(Gesture::Hands))
            .filter(|_| !is_passive)
        {
            match path
                .earliest(&gesture, opening.next, &moments)
                .map(|at| path.longer(opening.next, Some((&gesture, at))))
            {
                Ok(Some(longer)) if self.is_clean(&longer) => return Ok(longer),
                Ok(longer) => found = found.or(longer),
                Err(reason) => refusal = refusal.or(reason),
            }
        }
        found.ok_or(refusal)
    }

    /// Makes a move that the path's own timing does not allow, by trying other timings of the whole path.
    pub fn retime(&mut self, path: &Path, opening: &Opening) -> Option<Rc<Path>> {
        let failures = self.failures.get(&opening.next).copied().unwrap_or_default();
        let found = (0..ATTEMPTS[usize::from(failures >= STUBBORN)]).find_map(|_| {
            let other = path.moves.iter().try_fold(self.root.clone(), |other, &next| {
                let opening = self.openings(&other).iter().find(|opening| opening.next == next)?.clone();
                self.wander(&other, &opening)
            })?;
            self.wander(&other, opening)
        });
        self.failures.insert(opening.next, if found.is_some() { 0 } else { failures + 1 });
        found
    }

    fn wander(&mut self, path: &Rc<Path>, opening: &Opening) -> Option<Rc<Path>> {
        if path.sequel() == Some(opening.next) && (opening.asks.kind == InputKind::Auto || self.random.bool()) {
            return path.longer(opening.next, None);
        }
        let moments =
            if path.moves.is_empty() { vec![Time::from_millis(1500)] } else { path.moments(&opening.moments(path)) };
        (0..12).find_map(|_| {
            let gesture = match &opening.gesture {
                Gesture::Hands(_) if opening.asks.kind == InputKind::Auto => return None,
                Gesture::Hands(hands) if opening.next.level.is_none() && self.random.u8(..4) > 0 => {
                    Gesture::Hands(hands.random(&opening.asks, &mut self.random))
                }
                gesture => gesture.clone(),
            };
            let index = self.random.usize(..moments.len());
            let (from, to) =
                (moments[index], moments.get(index + 1).copied().unwrap_or(moments[index] + Time::from_millis(1000)));
            let at = [from, to - Time::FLICK, from + (to - from).scaled(self.random.f64())][self.random.usize(..3)];
            path.probe(&gesture, at, opening.next).ok().and_then(|_| path.longer(opening.next, Some((&gesture, at))))
        })
    }
}
