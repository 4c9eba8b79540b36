//! The real window.

use std::path::PathBuf;

use anyhow::{Context, anyhow};
use combowright_project::Workspace;
use combowright_project::storage::Recovery;

use crate::crash;
use crate::editor::Editor;
use crate::embedded::Embedded;
use crate::logging;
use crate::theme::Fallback;

pub fn open(embedded: Embedded, project: Option<PathBuf>) -> anyhow::Result<()> {
    let workspace = project.as_deref().map(Workspace::open).transpose()?;
    let folders = directories::ProjectDirs::from("", "", "Combowright")
        .context("there is no home folder to keep preferences and recovery copies in")?;
    // The editor is of use without a log, and Help says when there is none.
    let _log = logging::start(folders.data_local_dir()).ok();
    crash::install_hook();
    Recovery::flush_on_panic();
    let mut viewport = egui::ViewportBuilder::default()
        .with_app_id("combowright")
        .with_inner_size([1600.0, 960.0])
        .with_min_inner_size([960.0, 600.0])
        .with_drag_and_drop(true);
    if let Some(icon) =
        embedded.icons.get_file("app.png").and_then(|file| eframe::icon_data::from_png_bytes(file.contents()).ok())
    {
        viewport = viewport.with_icon(icon);
    }
    let create = |creation: &eframe::CreationContext<'_>| {
        Ok(Box::new(Editor::new(&creation.egui_ctx, embedded, folders.data_local_dir(), workspace, Fallback::System))
            as _)
    };
    eframe::run_native("Combowright", eframe::NativeOptions { viewport, ..Default::default() }, Box::new(create))
        .map_err(|error| anyhow!("cannot open a window: {error}"))
        .inspect_err(|error| log::error!("{error}"))
}

impl eframe::App for Editor {
    fn update(&mut self, context: &egui::Context, _: &mut eframe::Frame) {
        self.frame(context);
    }

    fn raw_input_hook(&mut self, context: &egui::Context, input: &mut egui::RawInput) {
        self.before_frame(context, input);
    }
}
