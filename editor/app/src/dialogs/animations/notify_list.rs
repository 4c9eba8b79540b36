//! The distinct notifies, each with its count and a picker of its role.

use combowright_project::engines::Notify;
use combowright_project::import::animations::{AnimationImport, Mapping, NotifyKind, Role};
use combowright_project::schema::NameKind;
use combowright_project::{Key, Project};
use egui::{Align2, Color32, RichText, Sense, Ui, vec2};

use super::super::parts::list_box;
use crate::theme::{self, BODY, GAP, ROW, SMALL};
use crate::widgets::{Entry, Picker, caption, dim, name_picker, paint_line, split_row};

/// It has room for a name above a detail.
const NOTIFY_ROW: f32 = 32.0;

/// A role's colour, which is that of the same thing on an ability's timeline.
pub(super) fn color(role: Option<&Role>) -> Color32 {
    match role {
        Some(Role::Hit | Role::HitStart | Role::HitEnd) => theme::ACTIVE,
        Some(Role::Window | Role::WindowOpen | Role::WindowClose) => theme::WINDOW,
        Some(Role::Tag(_)) => theme::MONTAGE_WINDOW,
        Some(Role::Ignore) | None => theme::FAINT,
    }
}

pub(super) fn role_title(role: &Role) -> &str {
    match role {
        Role::Hit => "Hit",
        Role::HitStart => "Hit starts",
        Role::HitEnd => "Hit ends",
        Role::Window => "Combo window",
        Role::WindowOpen => "Window opens",
        Role::WindowClose => "Window closes",
        Role::Tag(tag) => tag,
        Role::Ignore => "Ignore",
    }
}

/// The roles that fit a search, and then the tags: the project's, and the one that is typed.
fn entries(project: &Project, search: &str) -> Vec<Entry<Role>> {
    let plain = Role::PLAIN.map(|role| Entry::new(role_title(&role), role.clone()));
    let mut entries: Vec<_> = plain.into_iter().filter(|entry| entry.matches(search)).collect();
    let tags = name_picker(project, NameKind::Tag, &Key::settings(), None, search);
    entries.extend(tags.into_iter().map(|entry| entry.map(|picked| Role::Tag(picked.name))));
    entries
}

fn name_and_detail(ui: &mut Ui, kind: &NotifyKind) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::hover());
    let Notify { name, detail, .. } = &kind.example;
    let anchor = if detail.is_empty() { Align2::LEFT_CENTER } else { Align2::LEFT_BOTTOM };
    let at = rect.left_center() + vec2(0.0, 1.0);
    paint_line(ui.painter(), at, anchor, name, theme::regular(BODY), theme::TEXT, rect.width());
    paint_line(ui.painter(), at, Align2::LEFT_TOP, detail, theme::regular(SMALL), theme::DIM, rect.width());
    response.on_hover_text(&kind.label);
}

/// Gives the notify that is pointed at. A role that is picked goes into `chosen`.
pub(super) fn show<'a>(
    ui: &mut Ui,
    height: f32,
    kinds: &'a [NotifyKind],
    project: &Project,
    import: &AnimationImport,
    chosen: &mut Mapping,
) -> Option<&'a NotifyKind> {
    ui.horizontal(|ui| {
        ui.label(caption("What the notifies mean"));
        ui.label(dim("Pick a role, or type a tag.").size(SMALL));
    });
    let saved = Mapping::of(project);
    let mut pointed_at = None;
    list_box(ui, "notifies", height, NOTIFY_ROW, kinds.len(), |ui, index| {
        let kind = &kinds[index];
        let role = import.mapping.role_of(&kind.example);
        let is_proposed = saved.role_of(&kind.example).is_none() && chosen.role_of(&kind.example).is_none();
        let picker = |ui: &mut Ui| {
            let button = Picker::button(ui, &format!("Role of {}", kind.label), role.map_or("", role_title), "", 132.0);
            if let Some(role) = Picker::new(("role", &kind.label)).under(&button, |search| entries(project, search)) {
                chosen.0.insert(kind.label.clone(), role);
            }
            if is_proposed {
                ui.label(RichText::new("proposed").size(SMALL).color(theme::ACCENT))
                    .on_hover_text("A guess from its name. Importing saves it in the project.");
            }
            ui.label(dim(format!("×{}", kind.count)));
        };
        let name = |ui: &mut Ui| {
            let (swatch, _) = ui.allocate_exact_size(vec2(GAP, GAP), Sense::hover());
            ui.painter().rect_filled(swatch, 2.0, color(role));
            name_and_detail(ui, kind);
        };
        let row = split_row(ui, picker, name);
        if ui.rect_contains_pointer(row) {
            pointed_at = Some(kind);
        }
    });
    pointed_at
}
