//! Many characters playing the third-person sample's string, beside a state machine written for that string alone.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use combowright_project::Workspace;
use combowright_runtime::{AbilityId, Actor, Context, Event, EventKind, Group, Host, Input, Library, TargetId, Time};

const CHARACTERS: usize = 10_000;
const FRAME: Time = Time::from_flicks(705_600_000 / 60);
/// Each character plays the string once in this many frames, starting on a frame of its own.
const CYCLE: usize = 300;
/// Each figure is the fastest of this many runs, taken in turns. The machine's other work can only add time.
const RUNS: usize = 15;

/// The frames of a cycle on which the button goes down or up.
const STROKES: [(usize, bool); 6] = [(0, true), (6, false), (36, true), (42, false), (72, true), (78, false)];

fn strokes(frame: usize) -> impl Iterator<Item = (usize, bool)> {
    STROKES.into_iter().filter(move |&(offset, _)| frame >= offset).flat_map(move |(offset, is_down)| {
        ((frame - offset) % CYCLE..CHARACTERS).step_by(CYCLE).map(move |index| (index, is_down))
    })
}

/// What all the characters did, which both ways of playing them must agree on.
#[derive(Debug, Default, PartialEq)]
struct Outcome {
    attacks: u64,
    damage: f64,
    sum_of_hit_times: Time,
}

/// The figures of one way of playing them.
struct Measured {
    frame_time: Duration,
    allocations: u64,
    outcome: Outcome,
}

/// Plays one cycle to warm up, and measures the next.
fn measure(mut frame: impl FnMut(usize, &mut Outcome)) -> Measured {
    let mut outcome = Outcome::default();
    for index in 0..CYCLE + CYCLE / 2 {
        frame(index, &mut Outcome::default());
    }
    let start = Instant::now();
    let allocations = allocation_counter::measure(|| {
        for index in CYCLE + CYCLE / 2..2 * CYCLE + CYCLE / 2 {
            frame(index, &mut outcome);
        }
    })
    .count_total;
    Measured { frame_time: start.elapsed() / CYCLE as u32, allocations, outcome }
}

/// A target that is always in reach. Unless the host says that it announces changes, open hit windows poll it.
#[derive(Clone, Copy)]
struct OneTarget {
    announces_changes: bool,
}

impl Host for OneTarget {
    fn in_reach(&mut self, _: Context<'_>, _: AbilityId, _: Option<usize>, found: &mut Vec<TargetId>) {
        found.push(TargetId(u64::MAX));
    }

    fn announces_changes(&self) -> bool {
        self.announces_changes
    }
}

impl Outcome {
    fn count(&mut self, event: &Event) {
        match event.kind {
            EventKind::AbilityActivated { .. } => self.attacks += 1,
            EventKind::Hit { damage, .. } => {
                self.damage += damage;
                self.sum_of_hit_times += event.t;
            }
            _ => {}
        }
    }
}

fn heroes(library: &Arc<Library>) -> Vec<Actor> {
    (0..CHARACTERS).map(|_| Actor::spawn(library.clone(), "hero", 0, Time::ZERO).unwrap()).collect()
}

/// The button going up, and going down.
fn inputs() -> [Input; 2] {
    [Input::Release("attack".into()), Input::Press("attack".into())]
}

fn one_by_one(mut actors: Vec<Actor>, mut host: OneTarget) -> impl FnMut(usize, &mut Outcome) {
    let inputs = inputs();
    let mut events = Vec::with_capacity(64);
    move |frame, outcome| {
        let now = Time::from_flicks(FRAME.flicks() * frame as i64);
        for (index, is_down) in strokes(frame) {
            actors[index].push(now, inputs[usize::from(is_down)].clone()).unwrap();
        }
        for actor in &mut actors {
            actor.advance(now + FRAME, &mut host, &mut events);
            for event in events.drain(..) {
                outcome.count(&event);
            }
        }
    }
}

fn in_a_group(actors: Vec<Actor>, mut host: OneTarget, first_id: u64) -> impl FnMut(usize, &mut Outcome) {
    let inputs = inputs();
    let mut events = Vec::new();
    let mut group = Group::new();
    for (id, actor) in (first_id..).zip(actors) {
        group.insert(TargetId(id), actor);
    }
    move |frame, outcome| {
        let now = group.reached();
        for (index, is_down) in strokes(frame) {
            group.push(TargetId(first_id + index as u64), now, inputs[usize::from(is_down)].clone()).unwrap();
        }
        group.advance(now + FRAME, &mut host, &mut events);
        for event in events.drain(..) {
            outcome.count(&event);
        }
    }
}

/// One attack of the string, for the state machine.
struct Attack {
    length: Time,
    hit: Time,
    window_opens: Time,
    window_closes: Time,
    cost: f64,
    damage: f64,
}

const fn attack([length, hit, window_opens, window_closes]: [i64; 4], cost: f64, damage: f64) -> Attack {
    Attack {
        length: Time::from_millis(length),
        hit: Time::from_millis(hit),
        window_opens: Time::from_millis(window_opens),
        window_closes: Time::from_millis(window_closes),
        cost,
        damage,
    }
}

const ATTACKS: [Attack; 3] = [
    attack([1500, 590, 646, 1002], 5.0, 10.0),
    attack([1200, 285, 453, 940], 10.0, 10.0),
    attack([2433, 1662, 0, 0], 20.0, 50.0),
];
const BUFFER: Time = Time::from_millis(100);

#[derive(Clone, Copy)]
struct Fighter {
    attack: Option<usize>,
    began: Time,
    hits: Time,
    pressed: Option<Time>,
    stamina: f64,
}

fn by_hand() -> impl FnMut(usize, &mut Outcome) {
    let mut fighters =
        vec![Fighter { attack: None, began: Time::ZERO, hits: Time::NEVER, pressed: None, stamina: 100.0 }; CHARACTERS];
    move |frame, outcome| {
        let now = Time::from_flicks(FRAME.flicks() * frame as i64);
        for (index, _) in strokes(frame).filter(|&(_, is_down)| is_down) {
            fighters[index].pressed = Some(now);
        }
        for fighter in &mut fighters {
            if frame % 60 == 0 {
                fighter.stamina = (fighter.stamina + 1.0).min(100.0);
            }
            if fighter.hits < now + FRAME {
                outcome.damage += ATTACKS[fighter.attack.unwrap_or_default()].damage;
                outcome.sum_of_hit_times += fighter.hits;
                fighter.hits = Time::NEVER;
            }
            let Some(pressed) = fighter.pressed else { continue };
            let (next, at) = match fighter.attack {
                Some(playing) if pressed < fighter.began + ATTACKS[playing].window_closes => {
                    (playing + 1, pressed.max(fighter.began + ATTACKS[playing].window_opens))
                }
                Some(playing) => (0, pressed.max(fighter.began + ATTACKS[playing].length)),
                None => (0, pressed),
            };
            if at > pressed + BUFFER || fighter.stamina < ATTACKS[next].cost {
                fighter.pressed = None;
            } else if at < now + FRAME {
                *fighter = Fighter {
                    attack: Some(next),
                    began: at,
                    hits: at + ATTACKS[next].hit,
                    pressed: None,
                    stamina: fighter.stamina - ATTACKS[next].cost,
                };
                outcome.attacks += 1;
            }
        }
    }
}

/// One way for the runtime to play them.
#[derive(Clone, Copy)]
struct Way {
    title: &'static str,
    in_a_group: bool,
    announces_changes: bool,
    captures: bool,
    /// A group needs no table for ids that count from 0.
    first_id: u64,
}

const FASTEST: Way =
    Way { title: "in a group", in_a_group: true, announces_changes: true, captures: false, first_id: 0 };
const WAYS: [Way; 6] = [
    FASTEST,
    Way { title: "in a group, all capturing", captures: true, ..FASTEST },
    Way { title: "in a group, with ids that do not count from 0", first_id: 1 << 32, ..FASTEST },
    Way { title: "in a group, with a host that is polled", announces_changes: false, ..FASTEST },
    Way { title: "one by one", in_a_group: false, ..FASTEST },
    Way { title: "one by one, with a host that is polled", in_a_group: false, announces_changes: false, ..FASTEST },
];

impl Way {
    fn measure(self, library: &Arc<Library>) -> Measured {
        let mut actors = heroes(library);
        if self.captures {
            actors.iter_mut().for_each(Actor::start_capture);
        }
        let host = OneTarget { announces_changes: self.announces_changes };
        if self.in_a_group {
            measure(in_a_group(actors, host, self.first_id))
        } else {
            measure(one_by_one(actors, host))
        }
    }
}

fn fastest_frame(runs: &[Measured]) -> Duration {
    runs.iter().map(|run| run.frame_time).min().unwrap()
}

fn compare(library: &Arc<Library>) {
    let mut baselines = Vec::new();
    let mut runs = WAYS.map(|_| Vec::new());
    for _ in 0..RUNS {
        baselines.push(measure(by_hand()));
        for (way, runs) in WAYS.iter().zip(&mut runs) {
            runs.push(way.measure(library));
        }
    }
    let baseline = fastest_frame(&baselines);
    let outcome = &baselines[0].outcome;
    println!("  {CHARACTERS} characters by hand: {baseline:.2?} a frame");
    for (way, own_runs) in WAYS.iter().zip(&runs) {
        assert!(own_runs.iter().all(|run| run.outcome == *outcome));
        let time = fastest_frame(own_runs);
        let allocations: u64 = own_runs.iter().map(|run| run.allocations).sum();
        println!(
            "  {}: {time:.2?} and {allocations} allocations: {:.1} times by hand, {:.2} times the first",
            way.title,
            time.div_duration_f64(baseline),
            time.div_duration_f64(fastest_frame(&runs[0])),
        );
    }
    println!("  each made {} attacks for {} damage", outcome.attacks, outcome.damage);
}

pub fn run() {
    let workspace =
        Workspace::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("sample-projects/third-person")).unwrap();
    compare(workspace.library());
}
