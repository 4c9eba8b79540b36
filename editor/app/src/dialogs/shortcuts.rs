//! The list of shortcuts and gestures.

use egui::Ui;

use super::{StaysOpen, buttons, title};
use crate::actions;
use crate::widgets::{caption, dim};
use crate::wording::with_key_names;

const GESTURES: [(&str, &[(&str, &str)]); 6] = [
    (
        "Graph",
        &[
            ("Add a step or an end", "Right-click"),
            ("Connect", "Drag from +"),
            ("Lead a wire elsewhere", "Drag it, or its port"),
            ("Make a step", "Drag an ability in"),
            ("Insert a step", "Drop an ability on a wire"),
            ("Choose the opener", "Drop it on the Handshake"),
            ("Grant an augment", "Drop it on a transition"),
            ("Equip an augment", "Drop it on a step"),
            ("Select several", "Drag on empty space"),
            ("Add to the selection", "Shift+click"),
            ("Pan", "Right, middle or Ctrl+drag"),
            ("Zoom", "Wheel"),
        ],
    ),
    (
        "Augments",
        &[
            ("Change a number", "Click it, or drag it sideways"),
            ("Bind a number", "Drag a port to it"),
            ("Unbind it", "Drag its port to empty space"),
            ("Change the order", "Drag a node"),
        ],
    ),
    (
        "Timelines",
        &[
            ("Part Startup from Active", "Alt+drag their boundary"),
            ("Scrub the move", "Drag its ruler"),
            ("Nudge a mark", "Click it, then Left or Right"),
            ("A mark's menu", "Right-click it"),
            ("Zoom, pan", "Ctrl+wheel, right-drag"),
            ("Add a hit", "Double-click Hits"),
            ("Move a boundary alone", "Shift+drag it"),
            ("Take along what follows", "Shift+drag a hit or a window"),
            ("Delete a hit or a window", "Click it, then Delete"),
            ("Drag between frames", "Ctrl+drag"),
            ("Cancel a drag", "Escape"),
        ],
    ),
    (
        "The moves table",
        &[("Go from cell to cell", "Enter, Tab, the arrows"), ("Paste a block of cells", "Ctrl+V in its first cell")],
    ),
    (
        "The arena",
        &[
            ("Change reach, arc or travel", "Drag its dot"),
            ("Move a starting place", "Drag the opponent"),
            ("Drag by the centimetre", "Ctrl+drag"),
            ("Move the view, zoom", "Drag the floor, wheel"),
        ],
    ),
    (
        "Preview lanes",
        &[
            ("Add a press", "Double-click its lane"),
            ("Stretch a hold", "Drag its end"),
            ("Delete a press", "Right-click it"),
            ("Zoom, pan", "Ctrl+wheel, Shift+wheel"),
        ],
    ),
];

pub fn show(ui: &mut Ui) -> StaysOpen {
    title(ui, "Shortcuts and gestures");
    let row = |ui: &mut Ui, what: &str, how: &str| {
        ui.label(what);
        ui.label(dim(how));
        ui.end_row();
    };
    let height = ui.ctx().screen_rect().height() - 260.0;
    egui::ScrollArea::vertical().min_scrolled_height(height).max_height(height).show(ui, |ui| {
        ui.columns(2, |columns| {
            egui::Grid::new("keys").min_row_height(18.0).spacing([24.0, 2.0]).show(&mut columns[0], |ui| {
                let context = ui.ctx().clone();
                let keys = actions::all()
                    .map(|action| (action, action.shortcut(&context)))
                    .filter(|(_, keys)| !keys.is_empty());
                for (action, keys) in keys {
                    row(ui, action.title().trim_end_matches('…'), &keys);
                }
            });
            egui::Grid::new("gestures").min_row_height(18.0).spacing([24.0, 2.0]).show(&mut columns[1], |ui| {
                for (panel, gestures) in GESTURES {
                    ui.label(caption(panel));
                    ui.end_row();
                    for (what, how) in gestures.iter() {
                        let how = with_key_names(ui.ctx(), how);
                        row(ui, what, &how);
                    }
                    ui.end_row();
                }
            });
        });
    });
    buttons(ui, &["Close"], true).is_none()
}
