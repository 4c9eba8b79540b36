//! Many characters playing the third-person sample's string, beside a state machine written for that string alone.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use combowright_project::Workspace;
use combowright_runtime::{AbilityId, Actor, Context, EventKind, Host, Input, Library, TargetId, Time};

const CHARACTERS: usize = 10_000;
const FRAME: Time = Time::from_flicks(705_600_000 / 60);
/// Each character plays the string once in this many frames, starting on a frame of its own.
const CYCLE: usize = 300;

/// The frames of a cycle on which the button goes down or up.
const STROKES: [(usize, bool); 6] = [(0, true), (6, false), (36, true), (42, false), (72, true), (78, false)];

fn strokes(frame: usize) -> impl Iterator<Item = (usize, bool)> {
    STROKES.into_iter().filter(move |&(offset, _)| frame >= offset).flat_map(move |(offset, is_down)| {
        ((frame - offset) % CYCLE..CHARACTERS).step_by(CYCLE).map(move |index| (index, is_down))
    })
}

/// The attacks begun, the damage dealt, and the sum of the hits' times.
type Outcome = (u64, f64, i64);

/// Plays one cycle to warm up, and measures the next: its time a frame, its allocations and its outcome.
fn measure(mut frame: impl FnMut(usize, &mut Outcome)) -> (Duration, u64, Outcome) {
    let mut outcome = Outcome::default();
    (0..CYCLE + CYCLE / 2).for_each(|index| frame(index, &mut Outcome::default()));
    let start = Instant::now();
    let allocations = allocation_counter::measure(|| {
        (CYCLE + CYCLE / 2..2 * CYCLE + CYCLE / 2).for_each(|index| frame(index, &mut outcome))
    })
    .count_total;
    (start.elapsed() / CYCLE as u32, allocations, outcome)
}

struct OneTarget;

impl Host for OneTarget {
    fn in_reach(&mut self, _: Context<'_>, _: AbilityId, _: Option<usize>, found: &mut Vec<TargetId>) {
        found.push(TargetId(0));
    }
}

fn runtime(library: &Arc<Library>) -> impl FnMut(usize, &mut Outcome) + use<> {
    let mut actors: Vec<_> =
        (0..CHARACTERS).map(|_| Actor::spawn(library.clone(), "hero", 0, Time::ZERO).unwrap()).collect();
    let (inputs, mut events) =
        ([Input::Release("attack".into()), Input::Press("attack".into())], Vec::with_capacity(64));
    move |frame, outcome| {
        let now = Time::from_flicks(FRAME.flicks() * frame as i64);
        strokes(frame)
            .for_each(|(index, is_down)| actors[index].push(now, inputs[usize::from(is_down)].clone()).unwrap());
        for actor in &mut actors {
            actor.advance(now + FRAME, &mut OneTarget, &mut events);
            for event in events.drain(..) {
                match event.kind {
                    EventKind::AbilityActivated { .. } => outcome.0 += 1,
                    EventKind::Hit { damage, .. } => {
                        (outcome.1, outcome.2) = (outcome.1 + damage, outcome.2 + event.t.flicks())
                    }
                    _ => {}
                }
            }
        }
    }
}

/// In milliseconds: the length, the hit, and the window; then the cost and the damage.
const ATTACKS: [([i64; 4], f64, f64); 3] =
    [([1500, 590, 646, 1002], 5.0, 10.0), ([1200, 285, 453, 940], 10.0, 10.0), ([2433, 1662, 0, 0], 20.0, 50.0)];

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
        strokes(frame).filter(|&(_, is_down)| is_down).for_each(|(index, _)| fighters[index].pressed = Some(now));
        for fighter in &mut fighters {
            if frame % 60 == 0 {
                fighter.stamina = (fighter.stamina + 1.0).min(100.0);
            }
            if fighter.hits < now + FRAME {
                (outcome.1, outcome.2) =
                    (outcome.1 + ATTACKS[fighter.attack.unwrap_or_default()].2, outcome.2 + fighter.hits.flicks());
                fighter.hits = Time::NEVER;
            }
            let Some(pressed) = fighter.pressed else { continue };
            let playing = fighter
                .attack
                .map(|attack| (attack + 1, ATTACKS[attack].0.map(|millis| fighter.began + Time::from_millis(millis))));
            let (next, at) = match playing {
                Some((next, [_, _, open, close])) if pressed < close => (next, open.max(pressed)),
                Some((_, [end, ..])) => (0, end.max(pressed)),
                None => (0, pressed),
            };
            if at > pressed + Time::from_millis(100) || fighter.stamina < ATTACKS[next].1 {
                fighter.pressed = None;
            } else if at < now + FRAME {
                let ([_, hit, ..], cost, _) = ATTACKS[next];
                *fighter = Fighter {
                    attack: Some(next),
                    began: at,
                    hits: at + Time::from_millis(hit),
                    pressed: None,
                    stamina: fighter.stamina - cost,
                };
                outcome.0 += 1;
            }
        }
    }
}

pub fn run() {
    let workspace =
        Workspace::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("sample-projects/third-person")).unwrap();
    let ((time, allocations, outcome), (baseline, _, expected)) =
        (measure(runtime(workspace.library())), measure(by_hand()));
    assert_eq!(outcome, expected);
    println!(
        "  {CHARACTERS} characters: {time:.2?} a frame with {allocations} allocations, by hand {baseline:.2?}: {:.0} times",
        time.div_duration_f64(baseline)
    );
    println!("  both made {} attacks for {} damage", outcome.0, outcome.1);
}
