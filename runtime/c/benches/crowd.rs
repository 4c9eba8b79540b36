//! Many characters playing the third-person sample's string, through the C interface and from Rust.
//!
//! It is the crowd of the editor's benchmarks. The C functions are in another crate and are not inlined, as for a C game.
#![allow(unsafe_code, clippy::unwrap_used, reason = "it calls C, and a benchmark that cannot be set up should stop")]

use std::ffi::{c_char, c_void};
use std::path::Path;
use std::ptr::{null, null_mut};
use std::sync::Arc;
use std::time::{Duration, Instant};

use combowright_c::*;
use combowright_runtime::assets::Bundle;
use combowright_runtime::{AbilityId, Actor, Context, Event, EventKind, Group, Host, Input, Library, TargetId, Time};
use serde_json::{Value, json};

const CHARACTERS: usize = 10_000;
const FRAME: i64 = 705_600_000 / 60;
/// Each character plays the string once in this many frames, starting on a frame of its own.
const CYCLE: usize = 300;
/// The frames of a cycle on which the button goes down or up.
const STROKES: [(usize, bool); 6] = [(0, true), (6, false), (36, true), (42, false), (72, true), (78, false)];
const WARM_UP_CYCLES: usize = 2;
const MEASURED_CYCLES: usize = 25;
/// The one target, who is not a member of the group.
const TARGET: u64 = u64::MAX;

fn strokes(frame: usize) -> impl Iterator<Item = (usize, bool)> {
    let begun = STROKES.into_iter().filter(move |&(offset, _)| frame >= offset);
    begun.flat_map(move |(offset, is_down)| {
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

impl Outcome {
    fn count_hit(&mut self, damage: f64, at: Time) {
        self.damage += damage;
        self.sum_of_hit_times += at;
    }

    fn count_rust(&mut self, events: &mut Vec<Event>) {
        for event in events.drain(..) {
            match event.kind {
                EventKind::AbilityActivated { .. } => self.attacks += 1,
                EventKind::Hit { damage, .. } => self.count_hit(damage, event.t),
                _ => {}
            }
        }
    }

    unsafe fn count_c(&mut self, actor: *mut CwActor) {
        let mut event = null();
        unsafe {
            while cw_actor_next_event(actor, &mut event) as i32 == 0 && !event.is_null() {
                match cw_event_kind(event) {
                    CwEventKind::AbilityActivated => self.attacks += 1,
                    CwEventKind::Hit => {
                        self.count_hit(
                            cw_event_number(event, c"damage".as_ptr()),
                            Time::from_flicks(cw_event_time(event)),
                        );
                    }
                    _ => {}
                }
            }
        }
    }
}

/// Plays the frame of a number.
type Frame = Box<dyn FnMut(usize, &mut Outcome)>;

/// A target that is always in reach. Unless the host says that it announces changes, open hit windows poll it.
#[derive(Clone, Copy)]
struct OneTarget {
    announces_changes: bool,
}

impl Host for OneTarget {
    fn in_reach(&mut self, _: Context<'_>, _: AbilityId, _: Option<usize>, found: &mut Vec<TargetId>) {
        found.push(TargetId(TARGET));
    }

    fn announces_changes(&self) -> bool {
        self.announces_changes
    }
}

unsafe extern "C" fn in_reach(_: *mut c_void, _: i64, _: *const c_char, _: i32, targets: *mut u64) -> usize {
    unsafe { targets.write(TARGET) };
    1
}

extern "C" fn always(_: *mut c_void) -> bool {
    true
}

fn in_rust(library: &Arc<Library>, as_group: bool, mut host: OneTarget) -> Frame {
    let spawn = |_| Actor::spawn(library.clone(), "hero", 0, Time::ZERO).unwrap();
    let mut actors: Vec<_> = (0..CHARACTERS).map(spawn).collect();
    let mut group = Group::new();
    if as_group {
        for (id, actor) in (0..).zip(actors.drain(..)) {
            group.insert(TargetId(id), actor);
        }
    }
    let inputs = [Input::Release("attack".into()), Input::Press("attack".into())];
    let mut events = Vec::new();
    Box::new(move |frame, outcome| {
        let [now, next] = [frame, frame + 1].map(|frame| Time::from_flicks(FRAME * frame as i64));
        for (index, is_down) in strokes(frame) {
            let input = inputs[usize::from(is_down)].clone();
            let pushed =
                if as_group { group.push(TargetId(index as u64), now, input) } else { actors[index].push(now, input) };
            pushed.unwrap();
        }
        group.advance(next, &mut host, &mut events);
        outcome.count_rust(&mut events);
        for actor in &mut actors {
            actor.advance(next, &mut host, &mut events);
            outcome.count_rust(&mut events);
        }
    })
}

unsafe fn through_c(library: *const CwLibrary, as_group: bool, host: OneTarget) -> Frame {
    let mut group = null_mut();
    let mut actors = vec![null_mut(); CHARACTERS];
    unsafe {
        cw_group_new(library, &mut group);
        for (id, actor) in (0..).zip(&mut actors) {
            cw_actor_spawn(library, c"hero".as_ptr(), 0, 0, actor);
            if as_group {
                cw_group_insert(group, id, *actor);
                cw_actor_free(*actor);
                cw_group_actor(group, id, actor);
            }
        }
    }
    let host = CwHost {
        size: size_of::<CwHost>(),
        in_reach: Some(in_reach),
        announces_changes: host.announces_changes.then_some(always),
        ..unsafe { std::mem::zeroed() }
    };
    let wholes = if as_group { vec![group] } else { actors.clone() };
    Box::new(move |frame, outcome| unsafe {
        let now = FRAME * frame as i64;
        for (index, is_down) in strokes(frame) {
            cw_actor_button(actors[index], now, c"attack".as_ptr(), is_down);
        }
        for &whole in &wholes {
            cw_actor_advance(whole, now + FRAME, &host);
            outcome.count_c(whole);
        }
    })
}

/// One way of playing the crowd, with its figures so far.
struct Run {
    frame: Frame,
    outcome: Outcome,
    frame_times: Vec<Duration>,
    allocations: u64,
}

impl Run {
    fn play(&mut self, cycle: usize) {
        let start = Instant::now();
        let allocations = allocation_counter::measure(|| {
            for frame in cycle * CYCLE..(cycle + 1) * CYCLE {
                (self.frame)(frame, &mut self.outcome);
            }
        });
        if cycle >= WARM_UP_CYCLES {
            self.frame_times.push(start.elapsed() / CYCLE as u32);
            self.allocations += allocations.count_total;
        }
    }

    /// The machine's other work can only add time.
    fn fastest(&self) -> Duration {
        *self.frame_times.iter().min().unwrap()
    }
}

/// The sample's files as a bundle. It has no variants, so they need no more than putting together.
fn sample_bundle() -> String {
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../sample-projects/third-person");
    let read = |path: &Path| serde_json::from_slice::<Value>(&std::fs::read(path).unwrap()).unwrap();
    let mut bundle = json!({ "format": 1, "settings": read(&sample.join("combowright.json")) });
    for kind in ["abilities", "augments", "characters", "combos", "effects", "weapons"] {
        for file in std::fs::read_dir(sample.join(kind)).into_iter().flatten() {
            let path = file.unwrap().path();
            bundle[kind][path.file_stem().unwrap().to_str().unwrap()] = read(&path);
        }
    }
    // Enough for every cycle to play the whole string.
    for attribute in ["Stamina", "MaxStamina"] {
        bundle["characters"]["hero"]["attributes"][attribute] = json!(1000);
    }
    bundle.to_string()
}

fn main() {
    let bundle = sample_bundle();
    let library = Arc::new(Library::new(&Bundle::from_json(&bundle).unwrap()));
    let mut c_library = null_mut();
    unsafe { cw_library_load(bundle.as_ptr(), bundle.len(), &mut c_library) };
    let ways = [
        ("in a group", true, true),
        ("in a group, with a host that is polled", true, false),
        ("one by one", false, true),
    ];
    for (title, as_group, announces_changes) in ways {
        let host = OneTarget { announces_changes };
        let frames = [in_rust(&library, as_group, host), unsafe { through_c(c_library, as_group, host) }];
        let [mut rust, mut c] =
            frames.map(|frame| Run { frame, outcome: Outcome::default(), frame_times: Vec::new(), allocations: 0 });
        // They take turns, so that both meet the same load on the machine.
        for cycle in 0..WARM_UP_CYCLES + MEASURED_CYCLES {
            rust.play(cycle);
            c.play(cycle);
        }
        assert!(c.outcome == rust.outcome && c.outcome.attacks > 0);
        let ratio = c.fastest().div_duration_f64(rust.fastest());
        println!("{CHARACTERS} characters {title}, making {} attacks", c.outcome.attacks);
        println!("  from Rust: {:.2?} a frame and {} allocations", rust.fastest(), rust.allocations);
        println!("  through C: {:.2?} a frame and {} allocations: {ratio:.2} times", c.fastest(), c.allocations);
    }
}
