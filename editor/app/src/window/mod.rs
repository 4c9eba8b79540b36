//! The real window.

mod console;

use std::cell::Cell;
use std::path::PathBuf;

use anyhow::{Context, anyhow};
use combowright_project::storage::{Folder, OpenError, Recovery};
use combowright_project::wording::capitalised;

use crate::crash;
use crate::editor::{Editor, Start};
use crate::embedded::Embedded;
use crate::logging;
use crate::theme::Fallback;

const NO_OPENGL: &str = "Combowright draws with OpenGL 2.0 or later, and could not get it. Install the driver of your \
    graphics card. In a virtual machine or over a remote desktop, switch on 3D acceleration. The commands work without it.";
const CRASHED: &str = "Combowright met a fault, and has to close. The next start will offer back any unsaved work. \
    Please report the fault, with the file from Help > Show the log file.";

/// Why the editor did not run to its end.
struct Failure {
    error: anyhow::Error,
    /// What to do about it. A failure that has advice is shown in a message box, even beside a terminal.
    advice: Option<&'static str>,
}

impl<E: Into<anyhow::Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self { error: error.into(), advice: None }
    }
}

pub fn open(embedded: Embedded, project: Option<PathBuf>) -> anyhow::Result<()> {
    let has_terminal = console::close_if_own();
    let Err(Failure { error, advice }) = run(embedded, project) else { return Ok(()) };
    match advice {
        Some(advice) => show_message_box(format!("{advice}\n\n{}", sentence(&error))),
        None if !has_terminal => show_message_box(sentence(&error)),
        None => {}
    }
    Err(error)
}

fn sentence(error: &anyhow::Error) -> String {
    capitalised(&format!("{error:#}"))
}

fn show_message_box(text: String) {
    rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error).set_title("Combowright").set_description(text).show();
}

fn run(embedded: Embedded, project: Option<PathBuf>) -> Result<(), Failure> {
    // The window reads the project. A folder that is none is refused here, where a terminal sees it.
    if let Some(Err(error @ OpenError::NotAProject(_))) = project.as_deref().map(|it| Folder::open_with(it, &|_| false))
    {
        return Err(error.into());
    }
    let start = project.map_or(Start::LastProject, Start::Folder);
    let folders = directories::ProjectDirs::from("", "", "Combowright")
        .context("there is no home folder to keep preferences and recovery copies in")?;
    // The editor is of use without a log, and Help says when there is none.
    let _log = logging::start(folders.data_local_dir()).ok();
    crash::install_hook();
    Recovery::flush_on_panic();
    let has_opengl = Cell::new(false);
    let create = |creation: &eframe::CreationContext<'_>| {
        has_opengl.set(true);
        Ok(Box::new(Editor::new(&creation.egui_ctx, embedded, folders.data_local_dir(), start, Fallback::System)) as _)
    };
    let ended = crash::catch("The window", || eframe::run_native("Combowright", options(embedded), Box::new(create)));
    let (error, advice) = match ended {
        Ok(Ok(())) => return Ok(()),
        // With no display there is no message box either.
        Ok(Err(error @ eframe::Error::WinitEventLoop(_))) => (anyhow!("cannot open a window: {error}"), None),
        // This error's own text is a dump of the formats that were asked for.
        Ok(Err(eframe::Error::NoGlutinConfigs(..))) => {
            (anyhow!("cannot open a window: the graphics driver offers no OpenGL format"), Some(NO_OPENGL))
        }
        Ok(Err(error)) => (anyhow!("cannot open a window: {error}"), Some(NO_OPENGL)),
        // eframe panics if the driver offers it no pixel format.
        Err(crash) if !has_opengl.get() => (anyhow!("cannot open a window: {}", crash.message), Some(NO_OPENGL)),
        Err(crash) => (anyhow!(crash.summary()), Some(CRASHED)),
    };
    log::error!("{error}");
    Err(Failure { error, advice })
}

fn options(embedded: Embedded) -> eframe::NativeOptions {
    let mut viewport = egui::ViewportBuilder::default()
        .with_app_id("combowright")
        .with_inner_size([1600.0, 960.0])
        .with_min_inner_size([900.0, 480.0])
        .with_drag_and_drop(true);
    if let Some(icon) =
        embedded.icons.get_file("app.png").and_then(|file| eframe::icon_data::from_png_bytes(file.contents()).ok())
    {
        viewport = viewport.with_icon(icon);
    }
    eframe::NativeOptions {
        viewport,
        // The default menu's Quit takes Cmd+Q, and ends the process without asking about unsaved work.
        #[cfg(target_os = "macos")]
        event_loop_builder: Some(Box::new(|builder| {
            winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(builder, false);
        })),
        ..Default::default()
    }
}

impl eframe::App for Editor {
    fn update(&mut self, context: &egui::Context, _: &mut eframe::Frame) {
        self.frame(context);
    }

    fn raw_input_hook(&mut self, context: &egui::Context, input: &mut egui::RawInput) {
        self.before_frame(context, input);
    }
}
