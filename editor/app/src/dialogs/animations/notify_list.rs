//! The distinct notifies, each with its count and a picker of its role.

use combowright_project::import::animations::{AnimationImport, Mapping, NotifyKind, Role};
use combowright_project::schema::NameKind;
use combowright_project::wording::counted;
use combowright_project::{Key, Project};
use egui::{Color32, Label, RichText, Sense, Ui, vec2};

use super::super::parts::list_box;
use crate::theme::{self, GAP, PADDING, ROW, SMALL};
use crate::widgets::{Entry, Picker, caption, dim, name_picker, split_row};

const NOTIFY_ROW: f32 = ROW + 2.0;
const PICKER_WIDTH: f32 = 132.0;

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

/// A row of the list: a name, or below it one of its several details.
struct Row<'a> {
    /// The notifies that it stands for.
    kinds: &'a [NotifyKind],
    /// All the notifies of its name.
    namesakes: &'a [NotifyKind],
}

impl Row<'_> {
    fn is_detail(&self) -> bool {
        self.kinds.len() < self.namesakes.len()
    }

    /// Its key in a mapping.
    fn key(&self) -> &str {
        match self.kinds {
            [only] => &only.label,
            several => &several[0].example.name,
        }
    }

    /// The role that all its notifies have, if they agree.
    fn role<'a>(&self, mapping: &'a Mapping) -> Option<&'a Role> {
        let first = mapping.role_of(&self.kinds[0].example);
        first.filter(|_| self.kinds.iter().all(|kind| mapping.role_of(&kind.example) == first))
    }

    /// Gives its notifies a role. Their namesakes keep the roles that are `in_force`.
    fn choose(&self, role: &Role, in_force: &Mapping, chosen: &mut Mapping) {
        let mut after = in_force.clone();
        after.0.insert(self.key().into(), role.clone());
        chosen.0.insert(self.key().into(), role.clone());
        for kind in self.namesakes {
            let is_own = self.kinds.iter().any(|own| own.label == kind.label);
            let wanted = if is_own { Some(role) } else { in_force.role_of(&kind.example) };
            if let Some(wanted) = wanted
                && after.role_of(&kind.example) != Some(wanted)
            {
                chosen.0.insert(kind.label.clone(), wanted.clone());
            }
        }
    }

    fn show_name(&self, ui: &mut Ui, role: Option<&Role>) {
        if self.is_detail() {
            ui.add_space(PADDING);
        }
        let (swatch, _) = ui.allocate_exact_size(vec2(GAP, GAP), Sense::hover());
        ui.painter().rect_filled(swatch, 2.0, color(role));
        let notify = &self.kinds[0].example;
        if !self.is_detail() {
            ui.add(Label::new(&notify.name).truncate());
        }
        let detail = match notify.detail.as_str() {
            _ if self.kinds.len() > 1 => "",
            "" if self.is_detail() => "with no detail",
            detail => detail,
        };
        if !detail.is_empty() {
            ui.add(Label::new(dim(detail).size(SMALL)).truncate());
        }
    }
}

/// Hits come first. Most of a game's notifies are sounds and effects, which go last.
fn rank(kind: &NotifyKind) -> u8 {
    match kind.proposal {
        Role::Hit | Role::HitStart | Role::HitEnd => 0,
        Role::Window | Role::WindowOpen | Role::WindowClose => 1,
        Role::Tag(_) => 2,
        Role::Ignore => 3,
    }
}

fn rows(kinds: &[NotifyKind]) -> Vec<Row<'_>> {
    let mut by_name: Vec<_> = kinds.chunk_by(|one, other| one.example.name == other.example.name).collect();
    by_name.sort_by_key(|namesakes| namesakes.iter().map(rank).min());
    let mut rows = Vec::new();
    for namesakes in by_name {
        rows.push(Row { kinds: namesakes, namesakes });
        if namesakes.len() > 1 {
            rows.extend(namesakes.chunks(1).map(|kinds| Row { kinds, namesakes }));
        }
    }
    rows
}

/// Gives the notifies that are pointed at. A role that is picked goes into `chosen`.
pub(super) fn show<'a>(
    ui: &mut Ui,
    height: f32,
    kinds: &'a [NotifyKind],
    project: &Project,
    import: &AnimationImport,
    chosen: &mut Mapping,
) -> &'a [NotifyKind] {
    let rows = rows(kinds);
    ui.horizontal(|ui| {
        let names = rows.iter().filter(|row| !row.is_detail()).count();
        ui.label(caption(format!("What the notifies mean: {}", counted(names, "name"))));
        ui.label(dim("Pick a role, or type a tag.").size(SMALL));
    });
    let saved = Mapping::of(project);
    let mut pointed_at = &kinds[..0];
    list_box(ui, "notifies", height, NOTIFY_ROW, rows.len(), |ui, index| {
        let row = &rows[index];
        let role = row.role(&import.mapping);
        let is_undecided =
            |kind: &NotifyKind| saved.role_of(&kind.example).is_none() && chosen.role_of(&kind.example).is_none();
        let is_proposed = row.kinds.iter().any(is_undecided);
        let picker = |ui: &mut Ui| {
            let name = format!("Role of {}{}", if row.kinds.len() > 1 { "every " } else { "" }, row.key());
            let button = Picker::button(ui, &name, role.map_or("", role_title), "By detail", PICKER_WIDTH);
            if let Some(role) = Picker::new(("role", index)).under(&button, |search| entries(project, search)) {
                row.choose(&role, &import.mapping, chosen);
            }
            if is_proposed {
                ui.label(RichText::new("proposed").size(SMALL).color(theme::ACCENT))
                    .on_hover_text("A guess from its name. Importing saves it in the project.");
            }
            ui.label(dim(format!("×{}", row.kinds.iter().map(|kind| kind.count).sum::<usize>())));
        };
        let rect = split_row(ui, picker, |ui| row.show_name(ui, role));
        if ui.rect_contains_pointer(rect) {
            pointed_at = row.kinds;
        }
    });
    pointed_at
}
