//! Frames of a large graph.

use combowright_app::harness::canvas::{CanvasAlone, library_alone};
use combowright_project::editing::graph::Graph;
use combowright_project::{AssetKind, Edit, Place};

use crate::projects::generate;
use crate::{median, middle};

pub static ICONS: include_dir::Dir<'_> = include_dir::include_dir!("$CARGO_MANIFEST_DIR/icons");

pub fn run() {
    let (_folder, workspace) = generate(1, 2000);
    let key = AssetKind::Combo.key("c0");
    let mut canvas = CanvasAlone::new(&workspace, key.clone(), &ICONS);
    // The library zooms out no further than 0.2. At 0.05 the whole graph is in view.
    for (zoom, theirs) in [(1.0, 1.0), (0.33, 0.33), (0.2, 0.2), (0.05, 0.2)] {
        canvas.zoom_to(zoom);
        let triangles = canvas.frame(&workspace);
        let canvas_time = median(101, || {
            canvas.pan(egui::vec2(-4.0, -3.0));
            canvas.frame(&workspace)
        });
        let mut library = library_alone(Graph::new(workspace.project(), &key).unwrap(), theirs);
        for _ in 0..5 {
            library();
        }
        let alone = median(31, library);
        println!(
            "  panning at zoom {zoom}: {canvas_time:.2?} for {triangles} triangles, the library alone {alone:.2?}: {:.0} times faster",
            alone.div_duration_f64(canvas_time)
        );
    }
    let mut zooms = [0.99, 1.0].into_iter().cycle();
    let zooming = median(31, || {
        if let Some(zoom) = zooms.next() {
            canvas.zoom_to(zoom);
        }
        canvas.frame(&workspace)
    });
    println!("  zooming near 1: {zooming:.2?}");
}

/// A step in the middle of a generated graph.
pub fn middle_step(steps: usize) -> Place {
    let columns = (steps as f64).sqrt().ceil() as usize;
    let index = steps.div_ceil(columns) / 2 * columns + columns / 2;
    AssetKind::Combo.key("c0").at("steps").at(format!("s{index}").as_str())
}

/// A drag on the own window of a step that is in view, which edits the graph's asset.
pub fn dragging() {
    let mut drags = [20, 200, 2000].map(|steps| {
        let (folder, mut workspace) = generate(1, steps);
        let mut canvas = CanvasAlone::new(&workspace, AssetKind::Combo.key("c0"), &ICONS);
        canvas.zoom_to(1.0);
        canvas.is_dragging = true;
        let start = workspace.project().clone();
        let place = middle_step(steps).at("window").at("open");
        let mut frame = 0;
        let drag = move || {
            frame += 1;
            let edit = Edit::set(place.clone(), 0.4 + f64::from(frame) / 1000.0);
            let editing = median(1, || workspace.drag("Drag", &start, &edit));
            [editing, editing + median(1, || canvas.frame(&workspace))]
        };
        (steps, folder, drag)
    });
    // In turns, so that a busy spell of the machine falls on all alike.
    let rounds: Vec<_> = (0..101).map(|_| drags.each_mut().map(|(_, _, drag)| drag())).collect();
    let time = |size: usize, part: usize| middle(rounds.iter().map(|round| round[size][part]).collect());
    for (size, (steps, ..)) in drags.iter().enumerate() {
        println!(
            "  {steps} steps: the edit {:.2?}, with its frame {:.2?}: {:.1} times that at 20 steps",
            time(size, 0),
            time(size, 1),
            time(size, 1).div_duration_f64(time(0, 1))
        );
    }
}
