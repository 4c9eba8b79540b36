//! The benchmarks: `cargo bench`, or `cargo bench -- canvas` for one. docs/performance.md has the method and the figures.
#![allow(clippy::unwrap_used, reason = "a benchmark that cannot be set up should stop")]

mod canvas;
mod crowd;
mod editing;
mod projects;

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

fn middle(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}

fn main() {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let benchmarks: [(&str, fn()); 6] = [
        ("canvas", canvas::run),
        ("graph", canvas::dragging),
        ("project", editing::project),
        ("crowd", crowd::run),
        ("routes", editing::routes),
        ("tags", editing::tags),
    ];
    for (name, run) in
        benchmarks.into_iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|wanted| wanted == name))
    {
        println!("{name}");
        run();
    }
}
