//! Every colour and size: layered neutral greys, one accent, and colours that each carry a meaning.

mod fonts;
mod glyphs;

use combowright_project::analysis::preview::hits::{HitOutcome, HitReport};
use combowright_project::{AssetKind, Severity};
use combowright_runtime::{Cast, Phase};
use egui::{Color32, FontFamily, FontId, Margin, Rounding, Shadow, Stroke, TextStyle, vec2};
// The typeface has glyphs of its own up to U+E2DC and from U+EE01 to U+EEE1, which hide any icon there.
pub use egui_remixicon::icons as icon;
pub use fonts::{Fallback, install_fonts};
pub use glyphs::{Glyph, Glyphs};

pub const CANVAS: Color32 = Color32::from_rgb(0x15, 0x17, 0x1b);
pub const PANEL: Color32 = Color32::from_rgb(0x1c, 0x1f, 0x24);
/// Nodes, cards and menus.
pub const RAISED: Color32 = Color32::from_rgb(0x24, 0x28, 0x2f);
pub const CONTROL: Color32 = Color32::from_rgb(0x2d, 0x32, 0x3a);
pub const HOVER: Color32 = Color32::from_rgb(0x3a, 0x40, 0x4b);
pub const LINE: Color32 = Color32::from_rgb(0x2e, 0x33, 0x3b);
pub const TEXT: Color32 = Color32::from_rgb(0xe3, 0xe6, 0xeb);
pub const DIM: Color32 = Color32::from_rgb(0x94, 0x9b, 0xa6);
pub const FAINT: Color32 = Color32::from_rgb(0x59, 0x60, 0x6b);
/// Text on a bright fill.
pub const INK: Color32 = Color32::from_rgb(0x10, 0x13, 0x18);
pub const ACCENT: Color32 = Color32::from_rgb(0x6a, 0xa6, 0xff);
pub const SELECTED: Color32 = Color32::from_rgb(0x27, 0x38, 0x55);
pub const SHADE: Color32 = Color32::from_black_alpha(140);

pub const STARTUP: Color32 = Color32::from_rgb(0x42, 0xb8, 0x88);
pub const ACTIVE: Color32 = Color32::from_rgb(0xef, 0x5f, 0x6b);
pub const RECOVERY: Color32 = Color32::from_rgb(0x5b, 0x8d, 0xef);
pub const WINDOW: Color32 = Color32::from_rgb(0xf2, 0xc1, 0x57);
pub const MONTAGE_WINDOW: Color32 = Color32::from_rgb(0x2f, 0x78, 0x85);
/// When a move can be cancelled.
pub const CANCEL: Color32 = Color32::from_rgb(0xc7, 0xd9, 0x6b);
pub const AUGMENT: Color32 = Color32::from_rgb(0x5d, 0x4b, 0x96);
/// Properties, and the wires that carry numbers.
pub const NUMBER: Color32 = Color32::from_rgb(0xb4, 0x9c, 0xf5);
pub const CHARGE: Color32 = Color32::from_rgb(0xf0, 0x92, 0x4c);
/// What a variant overrides.
pub const OVERRIDE: Color32 = Color32::from_rgb(0x4f, 0xd1, 0xd9);
/// What differs from the revision that is being compared with.
pub const CHANGED: Color32 = Color32::from_rgb(0xf2, 0x8a, 0xd0);
pub const GOOD: Color32 = STARTUP;
pub const BAD: Color32 = Color32::from_rgb(0xff, 0x74, 0x7a);
pub const WARNING: Color32 = Color32::from_rgb(0xf0, 0xb1, 0x45);
/// For the lines of a plot, in order.
pub const SERIES: [Color32; 6] = [ACCENT, WINDOW, STARTUP, ACTIVE, CHARGE, NUMBER];
/// The bodies of a fight.
pub const PLAYER: Color32 = RECOVERY;
pub const OPPONENT: Color32 = Color32::from_rgb(0xc9, 0x9c, 0x4a);
pub const HEALTH: Color32 = GOOD;
pub const POISE: Color32 = WARNING;
/// The time in which a character cannot act.
pub const STUN: Color32 = Color32::from_rgb(0x7d, 0x84, 0x90);
/// A stretch of a move that is in no phase.
pub const UNPHASED: Color32 = Color32::from_rgb(0xbd, 0xc4, 0xd0);
pub const FLASH: Color32 = Color32::WHITE;

pub const ROW: f32 = 24.0;
pub const GAP: f32 = 8.0;
pub const PADDING: f32 = 12.0;
pub const TOP_BAR: f32 = 36.0;
pub const CORNER: f32 = 4.0;
pub const BODY: f32 = 13.0;
pub const SMALL: f32 = 11.5;
pub const TINY: f32 = 10.0;
pub const TITLE: f32 = 14.0;
pub const HEADING: f32 = 19.0;

pub const INSPECTOR_WIDTH: f32 = 320.0;

pub fn regular(size: f32) -> FontId {
    FontId::proportional(size)
}

pub fn strong(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name(fonts::STRONG.into()))
}

pub fn phase(phase: Phase) -> (Color32, &'static str) {
    match phase {
        Phase::Startup => (STARTUP, "Startup"),
        Phase::Active => (ACTIVE, "Active"),
        _ => (RECOVERY, "Recovery"),
    }
}

/// A hit's colour and mark. What befalls the player is amber, whatever came of it.
pub fn hit(report: &HitReport) -> (Color32, &'static str) {
    let (color, mark) = match report.outcome {
        HitOutcome::Landed => (GOOD, icon::CHECK_LINE),
        HitOutcome::Traded => (WARNING, icon::ARROW_LEFT_RIGHT_LINE),
        HitOutcome::Blocked => (ACCENT, icon::SHIELD_LINE),
        HitOutcome::Parried => (BAD, icon::SHIELD_FLASH_LINE),
        HitOutcome::Evaded | HitOutcome::Missed(_) => (BAD, icon::CLOSE_LINE),
    };
    (if report.attacker == Cast::PLAYER { color } else { WARNING }, mark)
}

pub fn severity(severity: Severity) -> (Color32, &'static str) {
    match severity {
        Severity::Error => (BAD, icon::CLOSE_CIRCLE_FILL),
        Severity::Warning => (WARNING, icon::ALERT_FILL),
        Severity::Note => (DIM, icon::INFORMATION_2_FILL),
    }
}

pub fn kind_icon(kind: AssetKind) -> &'static str {
    match kind {
        AssetKind::Settings => icon::SETTINGS_3_LINE,
        AssetKind::Combo => icon::NODE_TREE,
        AssetKind::Ability => icon::FLASHLIGHT_LINE,
        AssetKind::Augment => icon::SPARKLING_LINE,
        AssetKind::Effect => icon::HOURGLASS_LINE,
        AssetKind::Character => icon::USER_LINE,
        AssetKind::Weapon => icon::SWORD_LINE,
        AssetKind::Recording => icon::FILM_LINE,
    }
}

pub fn panel() -> egui::Frame {
    egui::Frame::none().fill(PANEL)
}

pub fn card() -> egui::Frame {
    egui::Frame::none().fill(RAISED).rounding(CORNER).inner_margin(PADDING)
}

pub fn install(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    context.style_mut(|style| {
        let sizes = [
            (TextStyle::Body, regular(BODY)),
            (TextStyle::Button, regular(BODY)),
            (TextStyle::Small, regular(SMALL)),
            (TextStyle::Heading, strong(HEADING)),
        ];
        style.text_styles.extend(sizes);
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = vec2(GAP, 4.0);
        style.spacing.button_padding = vec2(GAP, 3.0);
        style.spacing.interact_size = vec2(ROW, ROW);
        style.spacing.menu_margin = Margin::same(6.0);
        style.spacing.window_margin = Margin::same(18.0);
        style.spacing.tooltip_width = 340.0;
        let visuals = &mut style.visuals;
        let shadow = Shadow { offset: vec2(0.0, 4.0), blur: 16.0, spread: 0.0, color: Color32::from_black_alpha(110) };
        visuals.panel_fill = PANEL;
        visuals.window_fill = RAISED;
        visuals.extreme_bg_color = CONTROL;
        visuals.faint_bg_color = RAISED;
        visuals.window_stroke = Stroke::new(1.0, HOVER);
        visuals.window_shadow = shadow;
        visuals.popup_shadow = shadow;
        visuals.window_rounding = Rounding::same(GAP);
        visuals.menu_rounding = Rounding::same(6.0);
        visuals.selection.bg_fill = SELECTED.lerp_to_gamma(ACCENT, 0.2);
        visuals.selection.stroke = Stroke::new(1.0, ACCENT);
        visuals.hyperlink_color = ACCENT;
        visuals.text_cursor.blink = false;
        let widgets = &mut visuals.widgets;
        let states = [
            (&mut widgets.noninteractive, PANEL),
            (&mut widgets.inactive, CONTROL),
            (&mut widgets.hovered, HOVER),
            (&mut widgets.active, HOVER),
            (&mut widgets.open, HOVER),
        ];
        for (state, fill) in states {
            *state = egui::style::WidgetVisuals {
                bg_fill: fill,
                weak_bg_fill: fill,
                bg_stroke: Stroke::NONE,
                rounding: Rounding::same(CORNER),
                fg_stroke: Stroke::new(1.2, TEXT),
                expansion: 0.0,
            };
        }
        // A tick box must show on a dialog's fill.
        widgets.inactive.bg_fill = HOVER;
        widgets.hovered.bg_fill = FAINT;
        widgets.noninteractive.bg_stroke = Stroke::new(1.0, LINE);
    });
}
