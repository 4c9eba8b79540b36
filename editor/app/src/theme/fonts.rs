//! The typeface, the icons, and the system's fonts for names in other scripts.

use egui::{FontData, FontDefinitions, FontFamily};

pub(super) const STRONG: &str = "strong";

/// This says where the fonts for other scripts come from.
#[derive(Clone, Copy, PartialEq)]
pub enum Fallback {
    #[cfg(feature = "harness")]
    None,
    System,
}

/// Of each row, the first family that the system has is used.
const SCRIPTS: [&[&str]; 8] = [
    &[
        "Noto Sans CJK JP",
        "Source Han Sans",
        "Yu Gothic UI",
        "Hiragino Sans",
        "WenQuanYi Micro Hei",
        "Droid Sans Fallback",
    ],
    &["Microsoft YaHei", "PingFang SC", "Hiragino Sans GB"],
    &["Malgun Gothic", "Apple SD Gothic Neo"],
    &["Noto Sans Arabic", "Segoe UI", "Geeza Pro"],
    &["Noto Sans Hebrew", "Arial Hebrew"],
    &["Noto Sans Thai", "Leelawadee UI", "Thonburi"],
    &["Noto Sans Devanagari", "Nirmala UI", "Kohinoor Devanagari"],
    &["DejaVu Sans", "Arial Unicode MS"],
];

pub fn install_fonts(context: &egui::Context, fallback: Fallback) {
    let mut fonts = FontDefinitions::default();
    let embedded = [
        ("regular", FontData::from_static(damascene_fonts_inter::INTER_VARIABLE)),
        (STRONG, FontData::from_static(ttf_inter::REGULAR)),
        ("icons", FontData::from_static(egui_remixicon::FONT)),
    ];
    let system = if fallback == Fallback::System { system_fonts() } else { Vec::new() };
    let mut rest: Vec<_> = system.iter().map(|(name, _)| name.to_string()).collect();
    rest.extend(fonts.families.remove(&FontFamily::Proportional).unwrap_or_default());
    fonts.font_data.extend(embedded.into_iter().chain(system).map(|(name, data)| (name.into(), data)));
    let families =
        [(FontFamily::Proportional, ["regular", "icons"]), (FontFamily::Name(STRONG.into()), [STRONG, "icons"])];
    for (family, first) in families {
        fonts.families.insert(family, first.map(String::from).into_iter().chain(rest.clone()).collect());
    }
    fonts.families.entry(FontFamily::Monospace).or_default().extend(rest);
    context.set_fonts(fonts);
}

fn system_fonts() -> Vec<(&'static str, FontData)> {
    let mut database = fontdb::Database::new();
    database.load_system_fonts();
    let load = |&family: &&'static str| {
        let face =
            database.query(&fontdb::Query { families: &[fontdb::Family::Name(family)], ..Default::default() })?;
        database
            .with_face_data(face, |bytes, index| (family, FontData { index, ..FontData::from_owned(bytes.to_vec()) }))
    };
    SCRIPTS.iter().filter_map(|families| families.iter().find_map(load)).collect()
}
