//! The canvas with no other panel, and the graph library by itself, for the benchmark to draw frames of.

use std::sync::Arc;

use combowright_project::editing::graph::Graph;
use combowright_project::{Key, Workspace};
use egui::epaint::Primitive;
use egui::{CentralPanel, Context, Pos2, RawInput, Rect, Ui, Vec2, pos2};

use crate::panels::canvas::{Canvas, LibraryAlone};
use crate::state::{Cx, Preview, Selection};
use crate::theme::{self, Fallback, Glyphs};

const SCREEN: Rect = Rect::from_min_max(Pos2::ZERO, pos2(1600.0, 900.0));

fn themed() -> Context {
    let context = Context::default();
    theme::install(&context);
    theme::install_fonts(&context, Fallback::None);
    context
}

/// Lays out and tessellates one frame, and returns its number of triangles.
fn frame(context: &Context, mut contents: impl FnMut(&mut Ui)) -> usize {
    let events = vec![egui::Event::PointerMoved(SCREEN.center())];
    let input = RawInput { screen_rect: Some(SCREEN), events, ..Default::default() };
    let output = context.run(input, |context| _ = CentralPanel::default().show(context, &mut contents));
    let triangles =
        |primitive: &Primitive| if let Primitive::Mesh(mesh) = primitive { mesh.indices.len() / 3 } else { 0 };
    context.tessellate(output.shapes, output.pixels_per_point).iter().map(|clipped| triangles(&clipped.primitive)).sum()
}

/// This draws frames of the canvas with no other panel.
pub struct CanvasAlone {
    context: Context,
    canvas: Canvas,
    preview: Preview,
    glyphs: Arc<Glyphs>,
    combo: Key,
    /// Whether the edits between frames are those of a drag.
    pub is_dragging: bool,
}

impl CanvasAlone {
    pub fn new(workspace: &Workspace, combo: Key, icons: &include_dir::Dir<'_>) -> Self {
        let context = themed();
        let preview = Preview::new(&context, workspace, None);
        let glyphs = Arc::new(Glyphs::load(&context, icons));
        let mut alone = Self { context, canvas: Canvas::default(), preview, glyphs, combo, is_dragging: false };
        alone.frame(workspace);
        alone
    }

    /// Looks at the middle of the graph.
    pub fn zoom_to(&mut self, zoom: f32) {
        self.canvas.zoom_to(zoom, SCREEN);
    }

    pub fn pan(&mut self, by: Vec2) {
        self.canvas.pan(&self.combo, by);
    }

    pub fn frame(&mut self, workspace: &Workspace) -> usize {
        let project = workspace.project();
        frame(&self.context, |ui| {
            let cx = &mut Cx {
                workspace,
                project,
                selection: &Selection::default(),
                preview: &self.preview,
                comparison: None,
                glyphs: &self.glyphs,
                snaps: true,
                is_dragging: self.is_dragging,
                dragged_pose: None,
                typing: &mut None,
                commands: &mut Vec::new(),
                multi_edit: None,
            };
            if let Some(graph) = Graph::new(project, &self.combo) {
                self.canvas.show(ui, cx, graph);
            }
        })
    }
}

/// Each call of the result is a frame.
pub fn library_alone(graph: Graph<'_>, zoom: f32) -> impl FnMut() -> usize + use<> {
    let context = themed();
    let mut alone = LibraryAlone::new(graph);
    move || frame(&context, |ui| alone.show(ui, zoom))
}
