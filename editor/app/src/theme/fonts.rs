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
    let built_in = fonts.families.remove(&FontFamily::Proportional).unwrap_or_default();
    fonts.font_data.extend(embedded.map(|(name, data)| (name.into(), data)));
    let mut regular = Vec::new();
    let mut strong = Vec::new();
    for font in system {
        regular.push(font.family.to_owned());
        fonts.font_data.insert(font.family.into(), font.regular);
        if let Some(bold) = font.bold {
            let name = format!("{} Bold", font.family);
            strong.push(name.clone());
            fonts.font_data.insert(name, bold);
        }
        strong.push(font.family.to_owned());
    }
    let with_rest = |first: &str, system: &[String]| [&[first.into(), "icons".into()][..], system, &built_in].concat();
    fonts.families.insert(FontFamily::Proportional, with_rest("regular", &regular));
    fonts.families.insert(FontFamily::Name(STRONG.into()), with_rest(STRONG, &strong));
    fonts.families.entry(FontFamily::Monospace).or_default().extend([regular, built_in].concat());
    context.set_fonts(fonts);
}

/// One family of the system's.
struct SystemFont {
    family: &'static str,
    regular: FontData,
    bold: Option<FontData>,
}

fn system_fonts() -> Vec<SystemFont> {
    let mut database = fontdb::Database::new();
    database.load_system_fonts();
    let data =
        |face| database.with_face_data(face, |bytes, index| FontData { index, ..FontData::from_owned(bytes.to_vec()) });
    let load = |&family: &&'static str| {
        let face = |weight| {
            database.query(&fontdb::Query { families: &[fontdb::Family::Name(family)], weight, ..Default::default() })
        };
        let regular = face(fontdb::Weight::NORMAL)?;
        let bold = face(fontdb::Weight::BOLD).filter(|&bold| bold != regular);
        Some(SystemFont { family, regular: data(regular)?, bold: bold.and_then(data) })
    };
    SCRIPTS.iter().filter_map(|families| families.iter().find_map(load)).collect()
}
