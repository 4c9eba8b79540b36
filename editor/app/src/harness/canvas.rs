//! The canvas with no other panel, and the graph library by itself, for the benchmark to draw frames of.

use std::sync::Arc;

use combowright_project::graph::Graph;
use combowright_project::{Key, Workspace};
use egui::{CentralPanel, Context, Pos2, RawInput, Rect, Ui, pos2};

use crate::canvas::{Canvas, LibraryAlone};
use crate::command::Cx;
use crate::preview::Preview;
use crate::selection::Selection;
use crate::theme::{self, Fallback};
use crate::widgets::Glyphs;

const SCREEN: Rect = Rect::from_min_max(Pos2::ZERO, pos2(1600.0, 900.0));

/// Each call of the result lays out and tessellates one frame, and returns its number of triangles.
fn frames<'a>(context: Context, mut contents: impl FnMut(&mut Ui) + 'a) -> impl FnMut() -> usize + 'a {
    theme::install(&context);
    theme::install_fonts(&context, Fallback::None);
    move || {
        let output = context.run(
            RawInput {
                screen_rect: Some(SCREEN),
                events: vec![egui::Event::PointerMoved(SCREEN.center())],
                ..Default::default()
            },
            |context| _ = CentralPanel::default().show(context, &mut contents),
        );
        let primitives = context.tessellate(output.shapes, output.pixels_per_point);
        primitives
            .iter()
            .map(
                |clipped| {
                    if let egui::epaint::Primitive::Mesh(mesh) = &clipped.primitive {
                        mesh.indices.len() / 3
                    } else {
                        0
                    }
                },
            )
            .sum()
    }
}

pub fn canvas<'a>(
    workspace: &'a Workspace,
    combo: &'a Key,
    icons: &include_dir::Dir<'_>,
    zoom: f32,
) -> impl FnMut() -> usize + use<'a> {
    let (context, mut canvas, selection) = (Context::default(), Canvas::default(), Selection::default());
    let (preview, glyphs, project) =
        (Preview::new(&context, workspace), Arc::new(Glyphs::load(&context, icons)), workspace.project());
    let mut is_aimed = false;
    frames(context, move |ui| {
        let cx = &mut Cx {
            workspace,
            project,
            selection: &selection,
            preview: &preview,
            glyphs: &glyphs,
            snaps: true,
            typing: &mut None,
            commands: &mut Vec::new(),
            together: None,
        };
        Graph::new(project, combo).into_iter().for_each(|graph| canvas.show(ui, cx, graph));
        if !std::mem::replace(&mut is_aimed, true) {
            canvas.zoom_to(zoom, SCREEN);
        }
    })
}

pub fn library_alone(graph: Graph<'_>, zoom: f32) -> impl FnMut() -> usize + use<> {
    let mut alone = LibraryAlone::new(graph);
    frames(Context::default(), move |ui| alone.show(ui, zoom))
}
