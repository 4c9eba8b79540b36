//! Frames of a large graph.

use combowright_app::harness::canvas::{CanvasAlone, library_alone};
use combowright_project::editing::graph::Graph;
use combowright_project::{AssetKind, Edit};

use crate::median;
use crate::projects::generate;

static ICONS: include_dir::Dir<'_> = include_dir::include_dir!("$CARGO_MANIFEST_DIR/icons");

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

/// A drag on a step's own window, which edits the graph's asset.
pub fn dragging() {
    for steps in [20, 200, 2000] {
        let (_folder, mut workspace) = generate(1, steps);
        let key = AssetKind::Combo.key("c0");
        let mut canvas = CanvasAlone::new(&workspace, key.clone(), &ICONS);
        canvas.zoom_to(1.0);
        canvas.is_dragging = true;
        let start = workspace.project().clone();
        let place = key.at("steps").at("s3").at("window").at("open");
        let mut frame = 0;
        let mut edit = |workspace: &mut combowright_project::Workspace| {
            frame += 1;
            workspace.drag("Drag", &start, &Edit::set(place.clone(), 0.4 + f64::from(frame) / 1000.0));
        };
        let editing = median(15, || edit(&mut workspace));
        let both = median(15, || {
            edit(&mut workspace);
            canvas.frame(&workspace)
        });
        println!("  {steps} steps: the edit {editing:.2?}, with its frame {both:.2?}");
    }
}
