//! Each export of a large project, and of one ten times as large.

use std::path::Path;
use std::time::Duration;

use combowright_project::Workspace;
use combowright_project::export::Target;

use crate::projects::generate;
use crate::{median, middle};

/// Ten assets each: a combo, its opener and eight steps' abilities.
const COMBOS: [usize; 2] = [500, 5_000];
const ROUNDS: usize = 5;

pub fn run() {
    let [(small_folder, small), (large_folder, large)] = COMBOS.map(|combos| generate(combos, 8));
    let [small_count, large_count] = [&small, &large].map(|workspace| workspace.project().documents().count());
    let validating = peak_megabytes(large_folder.path(), None);
    println!("  opening and validating {large_count} assets: {validating:.0} MB");
    for target in Target::ALL {
        // In turns, so that a busy spell of the machine falls on both alike.
        let rounds: Vec<_> = (0..ROUNDS).map(|_| [time(&small, target), time(&large, target)]).collect();
        let [small_time, large_time] = [0, 1].map(|size| middle(rounds.iter().map(|round| round[size]).collect()));
        let small_memory = peak_megabytes(small_folder.path(), Some(target));
        let large_memory = peak_megabytes(large_folder.path(), Some(target));
        println!("  {}", target.title());
        println!("    {small_count} assets: {small_time:.1?} and {small_memory:.0} MB");
        println!("    {large_count} assets: {large_time:.1?} and {large_memory:.0} MB");
        println!(
            "    ten times the assets: {:.1} times the time, {:.1} times the memory; {:.1} times the memory of validating",
            large_time.div_duration_f64(small_time),
            large_memory / small_memory,
            large_memory / validating
        );
    }
}

/// Times making an export's files, without writing them.
fn time(workspace: &Workspace, target: Target) -> Duration {
    median(1, || workspace.plan_export(&workspace.folder().root.join("out"), target).unwrap())
}

/// Measures the most memory in use while a project is opened, and exported if there is a target.
fn peak_megabytes(root: &Path, target: Option<Target>) -> f64 {
    let allocations = allocation_counter::measure(|| {
        let workspace = Workspace::open(root).unwrap();
        if let Some(target) = target {
            workspace.plan_export(&root.join("out"), target).unwrap();
        }
    });
    allocations.bytes_max as f64 / 1e6
}
