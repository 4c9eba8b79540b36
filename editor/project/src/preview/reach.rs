//! "Preview from here": the presses that reach a step, found by letting the runtime try them.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;

use combowright_runtime::assets::{Control, Cue, Direction, InputKind, Recording, SetEntry, Transition};
use combowright_runtime::{ComboId, EventKind, Input, InputName, Library, NodeId, Playback, Time, TransitionRef};

use super::strokes::{TAP, cue, pressed, released};
use crate::graph::Wire;
use crate::words::same_tag;
use crate::{Project, Timebase};

/// How many instants are followed in search of what comes next.
const PATIENCE: usize = 2000;

/// Cues that lead to an ability, and when that activates.
#[derive(Clone)]
struct Path {
    cues: Vec<Cue>,
    arrives: Time,
}

struct Search<'a> {
    project: &'a Project,
    library: &'a Arc<Library>,
    recording: Recording,
    is_driven: bool,
    timebase: Timebase,
}

/// A recording with the fewest links in which some character enters a step. `preferred` is tried first.
pub fn reach(
    project: &Project,
    library: &Arc<Library>,
    combo: &str,
    step: &str,
    preferred: Option<&str>,
) -> Option<Recording> {
    let goal = (library.id(combo)?, library.id(step)?);
    let mut characters: Vec<_> = project.characters().collect();
    characters.sort_by_key(|(key, _)| Some(&*key.id) != preferred);
    characters.into_iter().find_map(|(key, character)| {
        let mut recording = Recording::default();
        recording.character = (*key.id).into();
        let search = Search {
            project,
            library,
            recording,
            is_driven: character.control == Control::Driven,
            timebase: project.timebase(),
        };
        let weapon = character.weapon.as_ref().and_then(|weapon| project.weapon(weapon));
        let entries = weapon.into_iter().flat_map(|weapon| &weapon.abilities).chain(&character.abilities);
        let cues = search.run(entries.filter_map(|entry| search.opening(entry)).collect(), goal)?;
        Some(search.with(&cues))
    })
}

impl Search<'_> {
    fn with(&self, cues: &[Cue]) -> Recording {
        let mut recording = self.recording.clone();
        recording.inputs = cues.to_vec();
        recording.inputs.sort_by_key(|cue| cue.t);
        recording
    }

    /// Plays cues, and shows `visit` each instant until it finds something.
    fn watch<T>(
        &self,
        cues: &[Cue],
        mut visit: impl FnMut(Time, &[combowright_runtime::Event], &Playback) -> Option<T>,
    ) -> Option<T> {
        let (mut playback, mut events) = (Playback::new(self.library.clone(), &self.with(cues)).ok()?, Vec::new());
        for _ in 0..PATIENCE {
            events.clear();
            let now = playback.step(&mut events)?;
            if let found @ Some(_) = visit(now, &events, &playback) {
                return found;
            }
        }
        None
    }

    fn opening(&self, entry: &SetEntry) -> Option<Path> {
        let cues = if self.is_driven {
            vec![cue(Time::ZERO, Input::Activate(entry.ability.clone()))]
        } else {
            let tag = entry.input.as_ref()?;
            let mut asks = Transition::default();
            asks.input =
                Some(self.project.settings().inputs.iter().find(|input| same_tag(&input.tag, tag))?.id.clone());
            (asks.kind, asks.min_hold, asks.direction, asks.chords, asks.motion) =
                (entry.kind, entry.min_hold, entry.direction, entry.chords.clone(), entry.motion.clone());
            self.perform(&[], &asks, Time::ZERO, None)
        };
        let wanted = self.library.id(&entry.ability)?;
        let activates = |kind| matches!(kind, EventKind::AbilityActivated { ability, .. } if ability == wanted);
        let arrives =
            self.watch(&cues, |now, events, _| events.iter().any(|event| activates(event.kind)).then_some(now))?;
        Some(Path { cues, arrives })
    }

    fn run(&self, mut paths: VecDeque<Path>, goal: (ComboId, NodeId)) -> Option<Vec<Cue>> {
        let mut reached = HashSet::new();
        while let Some(path) = paths.pop_front() {
            for (transition, open, close) in self.windows(&path) {
                let step = (transition.combo, transition.to);
                let Some(longer) =
                    (!reached.contains(&step)).then(|| self.take(&path, transition, open, close)).flatten()
                else {
                    continue;
                };
                if step == goal {
                    return Some(self.let_go(longer));
                }
                reached.insert(step);
                paths.push_back(longer);
            }
        }
        None
    }

    /// The transitions that open if nothing more is pressed, each with when it opens and closes.
    fn windows(&self, path: &Path) -> Vec<(TransitionRef, Time, Time)> {
        let mut found: Vec<(TransitionRef, Time, Time)> = Vec::new();
        self.watch(&path.cues, |now, events, playback| {
            let open = playback.actor().windows().map(|window| (window.transition, window.closes));
            let fired = events.iter().filter_map(|event| {
                if let EventKind::TransitionFired { transition, .. } = event.kind {
                    Some((transition, now))
                } else {
                    None
                }
            });
            for (transition, closes) in open.chain(fired.filter(|_| now > path.arrives)).filter(|_| now >= path.arrives)
            {
                if found.iter().all(|&(known, ..)| known != transition) {
                    found.push((transition, now, closes));
                }
            }
            None::<()>
        });
        found
    }

    /// Tries a transition at a few moments of its window, since its tags or its condition may hold in only part of it.
    fn take(&self, path: &Path, reference: TransitionRef, open: Time, close: Time) -> Option<Path> {
        let (key, wire) = Wire::of_event(reference, self.library);
        let combo = self.project.combo(&key.id)?;
        let (transition, frame) = (wire.transition(combo)?, self.timebase.frame());
        let holds = combo.steps.get(&transition.to)?.charge.as_ref().map(|charge| &charge.input);
        let length = (close - open).min(Time::from_millis(3000));
        [0.0, 0.25, 0.5, 0.75].into_iter().find_map(|share| {
            let at = self
                .timebase
                .snap(open + length.scaled(share) + frame.scaled(0.5))
                .max(path.arrives + TAP + frame)
                .min((close - Time::FLICK).max(open));
            let cues = match transition.kind {
                InputKind::Auto => path.cues.clone(),
                _ if self.is_driven => {
                    [&path.cues[..], &[cue(at, Input::RequestTransition(transition.to.clone()))]].concat()
                }
                _ => self.perform(&path.cues, transition, at, holds),
            };
            let fires = |kind| matches!(kind, EventKind::TransitionFired { transition, .. } if transition == reference);
            let arrives = self.watch(&cues, |now, events, _| {
                (now >= open && events.iter().any(|event| fires(event.kind))).then_some(now)
            })?;
            Some(Path { cues, arrives })
        })
    }

    /// `cues`, then what a transition asks for, so that it matches at `at` or as soon after as a hold allows.
    fn perform(&self, cues: &[Cue], asks: &Transition, at: Time, keeps_holding: Option<&InputName>) -> Vec<Cue> {
        let (mut cues, frame) = (cues.to_vec(), self.timebase.frame());
        let Some(input) = &asks.input else { return cues };
        let motion: Vec<_> = asks.motion.iter().flat_map(|motion| &motion.directions).collect();
        let lead = frame.scaled(motion.len() as f64);
        let (at, is_down) = (at.max(lead), still_down(&cues).contains(&input));
        let (press, matches) = match asks.kind {
            InputKind::Hold | InputKind::Release => {
                (at, at + asks.min_hold.max(if is_down { Time::ZERO } else { frame }))
            }
            _ => (at, at),
        };
        let end = if asks.kind == InputKind::Release { matches } else { matches + TAP };
        cues.extend(motion.iter().zip(0..).map(|(&&direction, index)| {
            cue(matches - lead + frame.scaled(f64::from(index)), Input::Direction(direction))
        }));
        cues.extend(asks.direction.map(|direction| cue(matches, Input::Direction(direction))));
        cues.extend(
            asks.chords
                .iter()
                .chain(Some(input).filter(|_| !is_down || asks.kind == InputKind::Press))
                .map(|input| cue(press, Input::Press(input.clone()))),
        );
        cues.extend(
            (keeps_holding != Some(input) || asks.kind == InputKind::Release)
                .then(|| cue(end, Input::Release(input.clone()))),
        );
        cues.extend(asks.chords.iter().map(|chord| cue(matches + TAP, Input::Release(chord.clone()))));
        cues.extend(
            (asks.direction.is_some() || !motion.is_empty())
                .then(|| cue(matches + TAP, Input::Direction(Direction::Neutral))),
        );
        cues
    }

    /// Ends a wind-up that the path is still holding.
    fn let_go(&self, Path { cues, arrives }: Path) -> Vec<Cue> {
        let releases = still_down(&cues)
            .into_iter()
            .map(|input| cue(self.timebase.snap(arrives + Time::from_millis(1000)), Input::Release(input.clone())));
        cues.iter().cloned().chain(releases).collect()
    }
}

fn still_down(cues: &[Cue]) -> Vec<&InputName> {
    let presses = cues.iter().enumerate().filter_map(|(index, cue)| Some((index, pressed(cue)?)));
    presses
        .filter(|&(index, input)| cues[index..].iter().all(|later| released(later) != Some(input)))
        .map(|(_, input)| input)
        .collect()
}
