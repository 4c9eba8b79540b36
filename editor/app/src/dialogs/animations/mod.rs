//! Importing a game's animations: saying what their notifies mean, with a look at the abilities that will come of it.

mod clip_list;
mod notify_list;

use std::path::PathBuf;
use std::sync::Arc;

use combowright_project::engines::{Progress, Scan};
use combowright_project::import::animations::{self, AnimationImport, Choices, NotifyKind, notify_kinds};
use combowright_project::import::{self, Effect};
use combowright_project::wording::counted;
use combowright_project::{Edit, Project, Workspace};
use egui::{RichText, Ui, vec2};

use self::clip_list::ClipList;
use super::import::line;
use super::parts::list_box;
use super::{StaysOpen, buttons, change_row, title};
use crate::state::{Command, DialogRequest, Page, Pane, Transport};
use crate::theme::{self, GAP, ROW};
use crate::widgets::{Job, Planner, Waiting, caption, dim};

/// The width of the list of notifies.
const NOTIFY_LIST: f32 = 520.0;

const NEW_PROJECT: &str = "Into a new project…";

/// What was found in the dropped files and folders.
struct Found {
    scan: Arc<Scan>,
    kinds: Vec<NotifyKind>,
    /// A game's folder with gameplay tags that the project lacks, and how many.
    new_tags: Option<(PathBuf, usize)>,
}

/// This dialog reads a game's animations, and asks what their notifies mean.
pub struct AnimationsDialog {
    paths: Vec<PathBuf>,
    reading: Job<Found>,
    is_started: bool,
    choices: Choices,
    clip_list: ClipList,
    takes_tags: bool,
    /// The plan depends on the choices and on the project's revision.
    planner: Planner<(Choices, u64), Result<AnimationImport, String>>,
}

fn find(paths: &[PathBuf], project: &Project, proceed: &dyn Fn(f32) -> bool) -> Option<Found> {
    let scan = Scan::of(paths, |progress| match progress {
        Progress::Listing { .. } => proceed(0.0),
        Progress::Reading { done, total } => proceed(done as f32 / total as f32),
    })?;
    let new_tags = scan.roots.iter().filter(|path| path.is_dir()).find_map(|folder| {
        let count = import::tags(project, folder).ok()?.count(Effect::Added);
        (count > 0).then(|| (folder.clone(), count))
    });
    let kinds = notify_kinds(&scan);
    Some(Found { scan: Arc::new(scan), kinds, new_tags })
}

impl AnimationsDialog {
    pub fn new(paths: Vec<PathBuf>) -> Self {
        let choices = Choices { accepts_proposals: true, wants_character: true, ..Choices::default() };
        Self {
            paths,
            reading: Job::default(),
            is_started: false,
            choices,
            clip_list: ClipList::default(),
            takes_tags: true,
            planner: Planner::default(),
        }
    }

    /// Starts again with more files, since one drop may arrive over several frames.
    pub fn add(&mut self, paths: Vec<PathBuf>) {
        if !paths.is_empty() {
            *self = Self::new([self.paths.clone(), paths].concat());
        }
    }

    /// What is being imported, as the undo step names it.
    fn subject(&self) -> String {
        match &self.paths[..] {
            [path] => path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into(),
            paths => counted(paths.len(), "file"),
        }
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &Workspace, commands: &mut Vec<Command>) -> StaysOpen {
        title(ui, &format!("Import animations from {}", self.subject()));
        if !std::mem::replace(&mut self.is_started, true) {
            let (paths, project) = (self.paths.clone(), workspace.project().clone());
            self.reading.start(move |proceed| find(&paths, &project, proceed));
        }
        self.reading.poll();
        let Some(found) = self.reading.result.take() else {
            ui.horizontal(|ui| self.reading.progress(ui, "Reading the game's files"));
            return buttons(ui, &["Import", "Cancel"], false).is_none();
        };
        let stays = if found.scan.animations.is_empty() {
            nothing_found(ui, &found, commands)
        } else {
            self.show_found(ui, &found, workspace, commands)
        };
        self.reading.result = Some(found);
        stays
    }

    fn show_found(
        &mut self,
        ui: &mut Ui,
        found: &Found,
        workspace: &Workspace,
        commands: &mut Vec<Command>,
    ) -> StaysOpen {
        let is_picking = ui.memory(egui::Memory::any_popup_open);
        let choices = self.choices.clone();
        let mut planner = std::mem::take(&mut self.planner);
        let is_current = planner.update(ui.ctx(), (choices.clone(), workspace.revision()), || {
            let (snapshot, scan, choices) = (workspace.snapshot(), found.scan.clone(), choices.clone());
            Waiting::start("Working out the abilities", move |_| {
                let mut planned = animations::plan(&snapshot, &scan, &choices);
                if let Ok(planned) = &mut planned {
                    planned.plan.group_lines();
                }
                Some(planned)
            })
        });
        let chosen = match planner.plan() {
            None => {
                planner.show_progress(ui);
                buttons(ui, &["Import", "Cancel"], false)
            }
            Some(Ok(import)) => {
                self.lists(ui, found, workspace.project(), import);
                planner.show_progress(ui);
                // A first start opens a sample, which is no place for a team's own game.
                let has_abilities = workspace.project().abilities().next().is_some();
                let titles: &[_] =
                    if has_abilities { &["Import", "Cancel", NEW_PROJECT] } else { &["Import", "Cancel"] };
                buttons(ui, titles, is_current && !import.plan.is_empty() && !is_picking)
            }
            Some(Err(cause)) => {
                ui.label(RichText::new(format!("It cannot be imported: {cause}")).color(theme::WARNING));
                buttons(ui, &["Import", "Cancel"], false)
            }
        };
        if let (Some(Ok(import)), Some("Import")) = (planner.plan(), chosen) {
            self.import(found, import, commands);
        }
        if chosen == Some(NEW_PROJECT) {
            commands.push(Command::OpenDialog(DialogRequest::NewProject));
            commands.push(Command::OfferFiles(self.paths.clone()));
        }
        if choices != self.choices {
            ui.ctx().request_repaint();
        }
        self.planner = planner;
        chosen.is_none()
    }

    fn lists(&mut self, ui: &mut Ui, found: &Found, project: &Project, import: &AnimationImport) {
        let room = (ui.ctx().screen_rect().height() - 380.0).clamp(6.0 * ROW, 24.0 * ROW);
        let upper = (room * 0.64 / ROW).round() * ROW;
        let column = |ui: &mut Ui, width: f32, contents: &mut dyn FnMut(&mut Ui)| {
            ui.allocate_ui_with_layout(vec2(width, upper), egui::Layout::top_down(egui::Align::Min), |ui| {
                ui.set_width(width);
                contents(ui);
            });
        };
        // Every role can be a guess, so a list that goes on must show that it does.
        ui.spacing_mut().scroll = egui::style::ScrollStyle::solid();
        ui.horizontal_top(|ui| {
            let mut pointed_at: &[NotifyKind] = &[];
            if !found.kinds.is_empty() {
                column(ui, NOTIFY_LIST.min(ui.available_width() / 2.0), &mut |ui| {
                    pointed_at = notify_list::show(ui, upper, &found.kinds, project, import, &mut self.choices.roles);
                });
            }
            column(ui, ui.available_width(), &mut |ui| {
                self.clip_list.show(ui, &found.scan, import, project.timebase(), pointed_at, &mut self.choices.clips);
            });
        });
        self.options(ui, found, project, import);
        let summary = if import.plan.is_empty() { "nothing would change".into() } else { import.plan.forecast() };
        ui.label(caption(format!("The result: {summary}")));
        let lines = &import.plan.lines;
        list_box(ui, "result", room - upper, ROW, lines.len(), |ui, index| change_row(ui, line(&lines[index])));
    }

    fn options(&mut self, ui: &mut Ui, found: &Found, project: &Project, import: &AnimationImport) {
        let area = egui::ScrollArea::vertical().id_salt("options").max_height(2.0 * ROW + GAP).min_scrolled_height(ROW);
        area.show(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing = vec2(2.0 * GAP, 2.0);
                if project.characters().next().is_some() {
                    ui.checkbox(&mut self.choices.wants_character, "A new character to play them").on_hover_text(
                        "It comes with a recording of each combo. Other characters are left as they are.",
                    );
                }
                if let Some((_, count)) = found.new_tags {
                    ui.checkbox(&mut self.takes_tags, format!("The game's {}", counted(count, "gameplay tag")))
                        .on_hover_text("Declares the tags in its ini files and its C++, and follows its redirects.");
                }
                for string in &import.strings {
                    let ids: Vec<_> = string.attacks.iter().map(|&index| &*import.attacks[index].key.id).collect();
                    let mut is_chosen = string.is_chosen;
                    let label = format!("A combo of {} ({})", string.name, ids.len());
                    if ui.checkbox(&mut is_chosen, label).on_hover_text(ids.join(" > ")).changed() {
                        self.choices.strings.insert(ids[0].into(), is_chosen);
                    }
                }
            });
        });
    }

    /// Makes it one undo step, and then plays the first combo.
    fn import(&self, found: &Found, import: &AnimationImport, commands: &mut Vec<Command>) {
        let label = format!("Import {}", self.subject());
        let notice = Command::ShowNotice(format!("Imported {}: {}.", self.subject(), import.plan.summary()));
        let edit = import.plan.edit();
        match found.new_tags.clone().filter(|_| self.takes_tags) {
            None => commands.push(Command::Edit(label, edit)),
            Some((folder, _)) => commands.push(Command::work("Reading the game's tags", move |workspace, _| {
                match workspace.project().edited(&edit).map(|imported| import::tags(&imported, &folder)) {
                    Ok(Ok(tags)) => vec![Command::Edit(label, Edit::Many(vec![edit, tags.edit()]))],
                    Ok(Err(cause)) => {
                        let failure = format!("The game's tags were not imported: {cause}.");
                        vec![Command::Edit(label, edit), Command::ShowError(failure)]
                    }
                    Err(refusal) => vec![Command::ShowError(refusal.0)],
                }
            })),
        }
        commands.push(notice);
        commands.extend(import.first_look.asset.clone().map(|key| Command::Open(Page::Asset(key))));
        if let Some(recording) = &import.first_look.recording {
            commands.push(Command::ShowPane(Pane::Preview));
            commands.extend([Transport::Choose(recording.clone()), Transport::TogglePlaying].map(Command::Transport));
        }
    }
}

/// A folder with only tags goes on to their own import.
fn nothing_found(ui: &mut Ui, found: &Found, commands: &mut Vec<Command>) -> StaysOpen {
    if let Some((folder, _)) = found.new_tags.as_ref().filter(|_| found.scan.skipped.is_empty()) {
        commands.push(Command::OpenDialog(DialogRequest::Import(Some(folder.clone()))));
        return false;
    }
    ui.label(RichText::new("No animation was found.").color(theme::WARNING));
    for skipped in found.scan.skipped.iter().take(8) {
        ui.label(format!("{skipped}."));
    }
    ui.label(dim(
        "Unreal's .uasset, Unity's .anim and .meta, Godot's .tres and .tscn, and FBX and glTF files are read.",
    ));
    buttons(ui, &["Close"], true).is_none()
}
