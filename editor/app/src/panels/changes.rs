//! The Changes panel: what differs from a git revision, what follows from that, and reverting one change.

use std::sync::Arc;

use combowright_project::analysis::diff::{Change, consequences, groups};
use combowright_project::storage::git::{self, Commit};
use combowright_project::wording::{capitalised, counted};
use egui::{Align, Align2, Frame, Layout, RichText, Ui, UiBuilder, vec2};

use crate::state::{Command, Comparison, Cx, OldVersion};
use crate::theme::{self, BODY, DIM, GAP, PADDING, ROW, SMALL, TEXT};
use crate::widgets::{Entry, Job, Named, Picker, caption, dim, empty_hint, flat_button, list_row, paint_line};

const COMMITS_OFFERED: usize = 40;
/// The width of the column of assets.
const TITLES: f32 = 170.0;

#[derive(Default)]
pub struct ChangesPanel {
    commits: Vec<Commit>,
    loading: Job<Result<OldVersion, String>>,
    /// Why the history or the last revision could not be read.
    failure: Option<String>,
    consequences: Job<Vec<Change>>,
    /// The comparison whose consequences were last asked for.
    asked: Option<Arc<Comparison>>,
}

/// One line of a list. The first of an asset has its title.
struct Line<'a> {
    title: String,
    words: String,
    change: Option<&'a Change>,
}

impl ChangesPanel {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        self.take_in_results(cx);
        Frame::none().inner_margin(vec2(PADDING, 4.0)).show(ui, |ui| {
            ui.horizontal(|ui| self.controls(ui, cx));
            match cx.comparison {
                None => {
                    empty_hint(ui, "Choose a git revision, to see what has changed since and what follows from it.")
                }
                Some(comparison) if comparison.changes.is_empty() => empty_hint(ui, "Nothing that plays has changed."),
                Some(comparison) => ui.columns(2, |columns| {
                    columns[0].label(caption("Edits"));
                    list(&mut columns[0], cx, "edits", &comparison.changes);
                    self.show_consequences(&mut columns[1], cx);
                }),
            }
        });
    }

    fn take_in_results(&mut self, cx: &mut Cx<'_>) {
        self.loading.poll();
        match self.loading.result.take() {
            Some(Ok(old)) => cx.send(Command::CompareWith(Some(Box::new(old)))),
            Some(Err(cause)) => self.failure = Some(cause),
            None => {}
        }
        self.consequences.poll();
        if self.asked.as_ref() != cx.comparison {
            self.asked = cx.comparison.cloned();
            self.consequences = Job::default();
            if let Some(comparison) = self.asked.clone() {
                let project = cx.project.clone();
                self.consequences.start(move |proceed| {
                    consequences(&comparison.old.project, &project, &comparison.changes, proceed)
                });
            }
        }
    }

    fn controls(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        ui.label(dim("Compare with"));
        let chosen = cx.comparison.map_or("", |comparison| &comparison.old.name);
        let button = Picker::button(ui, "Compare with", chosen, "Choose a revision…", 220.0)
            .on_hover_text("Pick a commit, or type a branch, a tag or any other git revision.");
        if button.clicked() {
            let commits = git::recent_commits(&cx.workspace.folder().root, COMMITS_OFFERED);
            self.failure = commits.as_ref().err().map(ToString::to_string);
            self.commits = commits.unwrap_or_default();
        }
        if let Some(revision) = Picker::new("revision").under(&button, |search| revisions(&self.commits, search.trim()))
        {
            self.load(cx, revision);
        }
        if let Some(comparison) = cx.comparison {
            if ui.button("Stop comparing").clicked() {
                cx.send(Command::CompareWith(None));
            }
            ui.label(dim(counted(comparison.changes.len(), "edit")).size(SMALL));
        }
        if self.loading.is_running() {
            ui.spinner();
        }
        self.loading.crash_button(ui, "Reading a revision");
        if let Some(failure) = &self.failure {
            ui.add(
                egui::Label::new(RichText::new(format!("{}.", capitalised(failure))).color(theme::WARNING)).truncate(),
            );
        }
    }

    fn load(&mut self, cx: &Cx<'_>, revision: String) {
        self.failure = None;
        let root = cx.workspace.folder().root.clone();
        let present = cx.project.clone();
        self.loading.start(move |_| {
            let folder = git::folder_at(&root, &revision).map_err(|error| error.to_string());
            Some(folder.and_then(|folder| match folder.faults().first() {
                Some(fault) => Err(format!("at \"{revision}\", {fault}")),
                None => Ok(OldVersion::new(revision, &folder.project, &present)),
            }))
        });
    }

    fn show_consequences(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        ui.label(caption("Consequences"));
        match &self.consequences.result {
            Some(found) if found.is_empty() => _ = ui.label(dim("No true combo, route or outcome has changed.")),
            Some(found) => list(ui, cx, "consequences", found),
            None => self.consequences.progress(ui, "Playing both versions"),
        }
    }
}

/// What was typed comes first, unless it is only the words of a commit.
fn revisions(commits: &[Commit], search: &str) -> Vec<Entry<String>> {
    let last = Entry { remark: "the last commit".into(), ..Entry::new("HEAD", "HEAD".to_owned()) };
    let commit = |it: &Commit| Entry {
        remark: it.age.clone(),
        ..Entry::new(format!("{} {}", it.id, it.subject), it.id.clone())
    };
    let mut entries: Vec<_> =
        [last].into_iter().chain(commits.iter().map(commit)).filter(|it| it.matches(search)).collect();
    if !search.is_empty() && !search.contains(' ') && entries.iter().all(|entry| entry.value != search) {
        entries.insert(0, Entry { remark: "as typed".into(), ..Entry::new(search, search.to_owned()) });
    }
    entries
}

fn lines(changes: &[Change]) -> Vec<Line<'_>> {
    let mut lines = Vec::new();
    for group in groups(changes) {
        let (shown, left_out) = group.shown();
        let mut title = group.title();
        for change in shown {
            lines.push(Line { title: std::mem::take(&mut title), words: change.words.clone(), change: Some(change) });
        }
        lines.extend(left_out.map(|words| Line { title, words, change: None }));
    }
    lines
}

fn list(ui: &mut Ui, cx: &mut Cx<'_>, name: &str, changes: &[Change]) {
    let lines = lines(changes);
    ui.spacing_mut().item_spacing.y = 0.0;
    egui::ScrollArea::vertical().id_salt(name).auto_shrink(false).show_rows(ui, ROW, lines.len(), |ui, shown| {
        for (index, line) in shown.clone().zip(&lines[shown]) {
            ui.push_id(index, |ui| row(ui, cx, line));
        }
    });
}

fn row(ui: &mut Ui, cx: &mut Cx<'_>, Line { title, words, change }: &Line<'_>) {
    let name = change.map_or(words.clone(), |change| format!("{}: {}", change.place.key.id, change.words));
    let row = list_row(ui, &name, false);
    let mut end = ui.new_child(UiBuilder::new().max_rect(row.rect).layout(Layout::right_to_left(Align::Center)));
    match change {
        Some(change) if change.can_revert() => {
            let button =
                flat_button(&mut end, "Revert", theme::regular(SMALL), theme::CHANGED).named(&format!("Revert {name}"));
            if button.clicked() {
                match change.revert(cx.project) {
                    Some(edit) => cx.edit(format!("Revert {} of {}", change.what, change.place.key.id), edit),
                    None => {
                        cx.send(Command::ShowError(format!("{} cannot be reverted alone.", capitalised(&change.what))))
                    }
                }
            }
        }
        Some(Change { inherited_from: Some(base), .. }) => {
            _ = end.label(dim(format!("from {}  ", base.id)).size(SMALL))
        }
        _ => {}
    }
    let left = row.rect.left_center() + vec2(GAP, 0.0);
    let titles = TITLES.min(row.rect.width() / 3.0);
    paint_line(ui.painter(), left, Align2::LEFT_CENTER, title, theme::strong(BODY), TEXT, titles - GAP);
    let color = if change.is_some_and(|change| change.inherited_from.is_none()) { TEXT } else { DIM };
    let width = end.min_rect().left() - left.x - titles;
    paint_line(ui.painter(), left + vec2(titles, 0.0), Align2::LEFT_CENTER, words, theme::regular(BODY), color, width);
    if let Some(change) = change.filter(|change| cx.project.document(&change.place.key).is_some())
        && row.on_hover_text(words).clicked()
    {
        cx.send(Command::Reveal(change.place.clone()));
    }
}
