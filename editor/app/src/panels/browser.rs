//! The asset browser.

use std::collections::{BTreeMap, BTreeSet};

use combowright_project::analysis::preview::outcome::TestResult;
use combowright_project::wording::capitalised;
use combowright_project::{AssetKind, Key, Severity};
use egui::{Align, Align2, Color32, Layout, Ui, UiBuilder, vec2};

use crate::actions;
use crate::state::{Catalog, Command, Cx, DialogRequest, Page};
use crate::theme::{self, BODY, DIM, GAP, ROW, SMALL, TEXT, icon};
use crate::widgets::{Named, dim, icon_button, list_row, menu_item, paint_line, remembered};

/// This is the Assets panel.
#[derive(Default)]
pub struct Browser {
    filter: String,
    folded: BTreeSet<AssetKind>,
    /// The page whose row was last brought into view.
    revealed: Option<Page>,
}

/// This is one line of the browser.
enum Row {
    Heading(AssetKind),
    Page(Page),
}

/// An icon at the right of a row.
struct Badge {
    color: Color32,
    icon: &'static str,
    size: f32,
}

impl Browser {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        ui.add_space(2.0);
        ui.add(
            egui::TextEdit::singleline(&mut self.filter)
                .hint_text(dim("Filter"))
                .margin(vec2(GAP, 4.0))
                .desired_width(f32::INFINITY),
        )
        .named("Filter");
        let inputs = (cx.workspace.names_revision(), self.filter.clone(), self.folded.clone());
        let rows = remembered(ui.ctx(), "assets", inputs, || self.rows(cx));
        let mut worst = BTreeMap::new();
        for problem in cx.workspace.problems().iter().filter(|problem| problem.severity() != Severity::Note) {
            worst.entry(&problem.place.key).or_insert(problem.severity());
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        egui::ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW, rows.len(), |ui, shown| {
            if self.revealed != cx.selection.page {
                self.revealed.clone_from(&cx.selection.page);
                let open =
                    rows.iter().position(|row| matches!(row, Row::Page(page) if Some(page) == self.revealed.as_ref()));
                let first = ui.max_rect().with_max_y(ui.max_rect().top() + ROW);
                let rect = open.map(|index| first.translate(vec2(0.0, (index as f32 - shown.start as f32) * ROW)));
                // A fight opens the arena, and the list stays among the recordings.
                if let Some(rect) = rect.filter(|_| self.revealed != Some(Page::Arena)) {
                    ui.scroll_to_rect(rect, None);
                }
            }
            for row in &rows[shown] {
                match row {
                    Row::Heading(kind) => self.heading(ui, cx, *kind),
                    Row::Page(page) => entry(ui, cx, page, &worst),
                }
            }
        });
    }

    fn rows(&self, cx: &Cx<'_>) -> Vec<Row> {
        let filter = self.filter.trim().to_lowercase();
        let mut rows = Vec::new();
        for kind in [AssetKind::Settings].into_iter().chain(AssetKind::FOLDERS) {
            let unreadable =
                cx.workspace.folder().broken.iter().map(|broken| &broken.key).filter(|key| key.kind == kind);
            let keys: BTreeSet<_> = cx.project.of_kind(kind).map(|(key, _)| key).chain(unreadable).collect();
            let mut pages: Vec<_> = keys.into_iter().cloned().map(Page::Asset).collect();
            if kind == AssetKind::Settings {
                pages.extend(Catalog::ALL.map(Page::Catalog).into_iter().chain([
                    Page::Moves,
                    Page::Arena,
                    Page::AugmentMap,
                ]));
            }
            pages.retain(|page| filter.is_empty() || page.title().to_lowercase().contains(&filter));
            if filter.is_empty() || !pages.is_empty() {
                rows.push(Row::Heading(kind));
            }
            rows.extend(
                pages.into_iter().filter(|_| !filter.is_empty() || !self.folded.contains(&kind)).map(Row::Page),
            );
        }
        rows
    }

    fn heading(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, kind: AssetKind) {
        let title = if kind == AssetKind::Settings { "Project".into() } else { capitalised(kind.folder()) };
        let row = list_row(ui, &format!("{title} section"), false);
        let caret = if self.folded.contains(&kind) { icon::ARROW_RIGHT_S_LINE } else { icon::ARROW_DOWN_S_LINE };
        ui.painter().text(
            row.rect.left_center() + vec2(4.0, 0.0),
            Align2::LEFT_CENTER,
            caret,
            theme::regular(SMALL),
            DIM,
        );
        ui.painter().text(
            row.rect.left_center() + vec2(20.0, 0.0),
            Align2::LEFT_CENTER,
            title,
            theme::strong(SMALL + 0.5),
            DIM,
        );
        if row.clicked() && !self.folded.remove(&kind) {
            self.folded.insert(kind);
        }
        let mut right = ui
            .new_child(UiBuilder::new().id_salt(kind).max_rect(row.rect).layout(Layout::right_to_left(Align::Center)));
        if kind != AssetKind::Settings
            && icon_button(&mut right, icon::ADD_LINE, &format!("New {}", kind.word())).clicked()
        {
            self.folded.remove(&kind);
            cx.send(Command::OpenDialog(DialogRequest::Create(kind)));
        }
    }
}

fn entry(ui: &mut Ui, cx: &mut Cx<'_>, page: &Page, worst: &BTreeMap<&Key, Severity>) {
    let key = if let Page::Asset(key) = page { Some(key) } else { None };
    let name = key
        .filter(|key| key.kind != AssetKind::Settings)
        .map_or(page.title(), |key| format!("{} {}", capitalised(key.kind.word()), key.id));
    let is_in_arena = cx.selection.page == Some(Page::Arena) && key.is_some() && key == cx.preview.key();
    let mut row = list_row(ui, &name, is_in_arena || cx.selection.page.as_ref() == Some(page));
    if let Some(dragged) = key.filter(|key| matches!(key.kind, AssetKind::Ability | AssetKind::Augment)) {
        row = row.interact(egui::Sense::drag()).named(&name);
        row.dnd_set_drag_payload(dragged.clone());
    }
    if let Some(ability) = key.filter(|key| key.kind == AssetKind::Ability) {
        crate::widgets::dropped_augment::equip_target(ui, cx, row.rect, &ability.id);
    }
    let test_result = key.and_then(|key| cx.preview.test_results().get(key));
    let mut badges = Vec::new();
    if let Some(&severity) = key.and_then(|key| worst.get(key)) {
        let (color, icon) = theme::severity(severity);
        badges.push(Badge { color, icon, size: 14.0 });
    }
    match test_result {
        None | Some(TestResult::Unaccepted) => {}
        Some(TestResult::Passes) => badges.push(Badge { color: theme::GOOD, icon: icon::CHECK_LINE, size: 14.0 }),
        Some(_) => badges.push(Badge { color: theme::WARNING, icon: icon::ERROR_WARNING_LINE, size: 14.0 }),
    }
    if page.is_unsaved(cx.workspace) {
        badges.push(Badge { color: TEXT, icon: icon::CIRCLE_FILL, size: 7.0 });
    }
    if key.zip(cx.comparison).is_some_and(|(key, comparison)| comparison.has_changed(&key.root())) {
        badges.push(Badge { color: theme::CHANGED, icon: icon::GIT_COMMIT_FILL, size: 14.0 });
    }
    let base = key.and_then(|key| cx.project.base_of(key));
    let painter = ui.painter();
    let mut right = row.rect.right_center() - vec2(12.0, 0.0);
    for Badge { color, icon, size } in badges {
        painter.text(right, Align2::CENTER_CENTER, icon, theme::regular(size), color);
        right.x -= 17.0;
    }
    let left = row.rect.left_center() + vec2(20.0, 0.0);
    painter.text(
        left,
        Align2::LEFT_CENTER,
        page.icon(),
        theme::regular(14.0),
        if base.is_some() { theme::OVERRIDE } else { DIM },
    );
    paint_line(
        painter,
        left + vec2(21.0, 0.0),
        Align2::LEFT_CENTER,
        &page.title(),
        theme::regular(BODY),
        TEXT,
        right.x - left.x - 15.0,
    );
    if let Some(TestResult::Changed { difference: cause, .. } | TestResult::Unplayable(cause)) = test_result {
        row = row.on_hover_text(format!("Its outcome has changed: {cause}."));
    }
    if let Some(base) = base {
        row = row.on_hover_text(format!("A variant of {}.", base.id));
    }
    if row.clicked() || row.secondary_clicked() {
        cx.send(Command::Open(page.clone()));
    }
    if key.is_some_and(|key| key.kind != AssetKind::Settings && cx.project.document(key).is_some()) {
        row.context_menu(|ui| {
            for action in
                [actions::RENAME, actions::DUPLICATE, actions::MAKE_VARIANT, actions::FIND_USES, actions::DELETE]
            {
                let is_enabled = action != actions::MAKE_VARIANT || key.is_some_and(|key| key.kind.can_be_variant());
                menu_item(ui, cx.commands, action, action.title(), is_enabled);
            }
        });
    }
}
