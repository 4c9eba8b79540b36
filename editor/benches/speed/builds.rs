//! The search for builds, beside as many replays of the same recording.

use std::path::Path;

use combowright_project::Workspace;
use combowright_project::analysis::builds::{Bout, Builds, Request};
use combowright_runtime::Playback;

use crate::median;

const LOADOUTS: usize = 10_000;

pub fn run() {
    let workspace = Workspace::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("sample-projects/roguelite")).unwrap();
    let recording = workspace.project().recording("a_room").unwrap();
    let cores = std::thread::available_parallelism().unwrap().get() as u32;

    let replay = || Playback::new(workspace.library().clone(), recording).unwrap().finish().unwrap().len();
    let replays = median(5, || (0..LOADOUTS).map(|_| replay()).sum::<usize>());

    let request = Request { seeds: 1, limit: LOADOUTS, ..Request::default() };
    let search = || {
        let bout = Bout::new(workspace.project(), workspace.library(), recording);
        assert_eq!(Builds::search(&bout, &request, &|_| true).unwrap().builds.len(), LOADOUTS);
    };
    let time = median(5, search);
    let ratio = time.div_duration_f64(replays / cores);
    println!(
        "  {LOADOUTS} loadouts on {cores} cores: {time:.2?}; as many replays on one: {replays:.2?}; {ratio:.2} times their share"
    );
}
