//! The graph from far out: plain shapes and straight wires, in one mesh.

use combowright_project::editing::graph::Node;
use egui::{Mesh, Rect};

use super::camera::Camera;
use super::scene::Scene;
use crate::theme;

/// Paints the whole graph, and names the node that the pointer is on.
pub fn show(ui: &egui::Ui, scene: &Scene, camera: Camera, area: Rect, hovered: Option<&Node>) {
    ui.painter().add(mesh(scene, camera, area));
    paint_titles(ui.painter(), scene, camera, area);
    if let Some(node) = hovered {
        egui::show_tooltip_text(ui.ctx(), ui.layer_id(), ui.id().with("far"), node.title());
    }
}

/// Paints the nodes' titles, while there is room for them.
fn paint_titles(painter: &egui::Painter, scene: &Scene, camera: Camera, area: Rect) {
    for layout in scene
        .model
        .layouts
        .values()
        .filter(|layout| camera.zoom > 0.16 && layout.rect.intersects(camera.covering(area, area)))
    {
        let rect = camera.to_screen(area, layout.rect);
        crate::widgets::paint_line(
            painter,
            rect.center(),
            egui::Align2::CENTER_CENTER,
            &layout.title,
            theme::regular(theme::TINY),
            theme::TEXT,
            rect.width().round(),
        );
    }
}

fn mesh(scene: &Scene, camera: Camera, area: Rect) -> Mesh {
    let mut mesh = Mesh::default();
    let view = camera.covering(area, area);
    for path in scene.model.paths.iter().filter(|path| Rect::from_two_pos(path.start, path.end).intersects(view)) {
        let [start, end] = [path.start, path.end].map(|point| camera.point_on_screen(area, point));
        let across = (end - start).normalized().rot90() * 0.5;
        let first = mesh.vertices.len() as u32;
        let color = if scene.taken.contains(&path.transition) { theme::ACCENT } else { theme::FAINT };
        for corner in [start - across, start + across, end - across, end + across] {
            mesh.colored_vertex(corner, color);
        }
        mesh.indices.extend([0, 1, 2, 2, 1, 3].map(|corner| first + corner));
    }
    for (node, layout) in scene.model.layouts.iter().filter(|(_, layout)| layout.rect.intersects(view)) {
        let color = match scene.model.problem(node, layout) {
            _ if scene.live.as_ref().is_some_and(|(live, _)| live == node) => {
                theme::SELECTED.lerp_to_gamma(theme::ACCENT, 0.5)
            }
            Some((severity, _)) => theme::HOVER.lerp_to_gamma(theme::severity(*severity).0, 0.5),
            None => theme::HOVER,
        };
        let rect = camera.to_screen(area, layout.rect);
        // As from near by, the live step is filled and a selected one is outlined.
        if scene.selected.contains(node) {
            mesh.add_colored_rect(rect.expand(1.5), theme::ACCENT);
        }
        mesh.add_colored_rect(rect, color);
    }
    mesh
}
