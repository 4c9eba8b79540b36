//! The benchmarks: `cargo bench`, or `cargo bench -- canvas` for one. docs/performance.md has the method and the figures.
#![allow(clippy::unwrap_used, reason = "a benchmark that cannot be set up should stop")]

mod broken;
mod builds;
mod canvas;
mod crowd;
mod editing;
mod exports;
mod fight;
mod projects;
mod recordings;
mod routes;
mod scanning;
mod variants;
mod window;

use std::time::{Duration, Instant};

/// The median time of several calls.
fn median<T>(calls: usize, mut work: impl FnMut() -> T) -> Duration {
    let mut timed = |_| {
        let start = Instant::now();
        let _result = std::hint::black_box(work());
        start.elapsed()
    };
    middle((0..calls).map(&mut timed).collect())
}

/// The time that some work takes, and the most that it holds on the heap.
#[derive(Clone, Copy)]
struct Cost {
    time: Duration,
    megabytes: f64,
}

impl Cost {
    /// The time is the median of several calls.
    fn of<T>(calls: usize, mut work: impl FnMut() -> T) -> Self {
        let bytes = allocation_counter::measure(|| drop(work())).bytes_max;
        Self { time: median(calls, work), megabytes: bytes as f64 / 1e6 }
    }

    /// How many times another cost this is, in words.
    fn beside(self, other: Self) -> String {
        let time = self.time.div_duration_f64(other.time);
        format!("{time:.1} times the time and {:.1} times the memory", self.megabytes / other.megabytes)
    }
}

impl std::fmt::Display for Cost {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{:.1?} and {:.1} MB", self.time, self.megabytes)
    }
}

fn middle(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}

fn main() {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let benchmarks: [(&str, fn()); _] = [
        ("canvas", canvas::run),
        ("graph", canvas::dragging),
        ("window", window::many_assets),
        ("steps", window::many_steps),
        ("project", editing::project),
        ("variants", variants::dragging),
        ("diff", variants::diff),
        ("crowd", crowd::run),
        ("fight", fight::run),
        ("routes", routes::run),
        ("builds", builds::run),
        ("tags", editing::tags),
        ("scanning", scanning::run),
        ("exports", exports::run),
        ("broken", broken::run),
        ("recording", recordings::run),
    ];
    for (name, run) in
        benchmarks.into_iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|wanted| wanted == name))
    {
        println!("{name}");
        run();
    }
}
