//! Seeded mutation fuzzing of the text that the editor parses itself: tag inis, sheet cells, typed presses, and time
//! and number fields.
//!
//! Each test runs a few hundred cases, or for `FUZZ_SECONDS` seconds if that is set. `FUZZ_SEED` sets the first seed.

use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use combowright_project::analysis::moves::{Adjustment, Column, Move};
use combowright_project::analysis::preview::{notation, strokes};
use combowright_project::import::moves::Options;
use combowright_project::{Timebase, import, parse_number};
use combowright_runtime::Time;
use fastrand::Rng;

use crate::fixture::{place, small};

/// Pieces that mean something to one parser or another.
#[rustfmt::skip]
const TOKENS: &[&str] = &[
    "0", "1", "7", "13", "-1", "0.5", "1,5", "1,200", "86400", "99999999999", "18446744073709551616", "1e308", "1e-308", "nan", "inf",
    "f", "ms", "s", "%", "i", "x", "×", "*", "+", "-", "−", "~", "=", "(", ")", "[", "]", ",", ", ", ";", "|", "/", ".", "..",
    " ", "\t", "\n", "\r\n", "\"", "'", "\\", "\\\"", "\0", "\u{feff}", "é", "İ", "斬", "🗡",
    "L", "H", "forward", "press ", "release ", "jab", "Tag=", "NewTagName=", "OldTagName=", "Combo.Phase", "State",
];

/// Whether a parser took a mutated text.
#[derive(PartialEq)]
pub enum Outcome {
    Accepted,
    Refused,
}

fn number_from_environment(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|text| text.parse().unwrap())
}

/// One of the samples, with a few pieces added, removed or repeated.
pub fn mutated(samples: &[&str], random: &mut Rng) -> String {
    let mut letters: Vec<char> = random.choice(samples).unwrap().chars().collect();
    for _ in 0..random.usize(..4) {
        let start = random.usize(..=letters.len());
        let end = (start + random.usize(..6)).min(letters.len());
        let replacement: Vec<char> = match random.u8(..4) {
            0 => Vec::new(),
            1 => letters[start..end].repeat(random.usize(2..40)),
            _ => random.choice(TOKENS).unwrap().chars().collect(),
        };
        let replaced = if random.bool() { start..end } else { start..start };
        letters.splice(replaced, replacement);
    }
    letters.into_iter().collect()
}

/// Gives `parse` one text after another, and names the seed and the text of one that fails.
pub fn fuzz<Text: std::ops::Deref + std::fmt::Debug>(
    name: &str,
    quick_cases: u64,
    text: impl Fn(&mut Rng) -> Text,
    parse: impl Fn(&Text::Target) -> Outcome,
) {
    let first_seed = number_from_environment("FUZZ_SEED").unwrap_or(0);
    let deadline = number_from_environment("FUZZ_SECONDS").map(|seconds| Instant::now() + Duration::from_secs(seconds));
    let mut cases = 0;
    let mut accepted = 0;
    while deadline.map_or(cases < quick_cases, |deadline| Instant::now() < deadline) {
        let seed = first_seed + cases;
        let text = text(&mut Rng::with_seed(seed));
        let Ok(outcome) = catch_unwind(AssertUnwindSafe(|| parse(&text))) else {
            panic!("{name}, seed {seed}: {text:?}")
        };
        accepted += u64::from(outcome == Outcome::Accepted);
        cases += 1;
    }
    println!("{name}: {cases} cases, {accepted} accepted");
    assert!(accepted * 10 > cases, "only {accepted} of {cases} cases got past the parser");
}

#[test]
fn any_tag_ini_is_refused_or_imports_once() {
    let lines = [
        "[/Script/GameplayTags.GameplayTagsSettings]",
        r#"+GameplayTagList=(Tag="State.Wet",DevComment="Soaked, \"very\"")"#,
        r#"GameplayTagList=(Tag="Kind.Rare",DevComment="")"#,
        r#"-GameplayTagList=(Tag="State.Wet",DevComment="")"#,
        r#"+GameplayTagRedirects=(OldTagName="Kind",NewTagName="Sort")"#,
        r#"+GameplayTagRedirects=(OldTagName="Sort",NewTagName="State.Stun")"#,
        "; a comment",
    ];
    let fixture = small();
    let path = fixture.path("tags.ini");
    let text = |random: &mut Rng| (0..random.usize(1..6)).map(|_| mutated(&lines, random) + "\n").collect::<String>();
    fuzz("tag ini", 300, text, |text| {
        fs::write(&path, text).unwrap();
        let Ok(plan) = import::tags(fixture.project(), &path) else { return Outcome::Refused };

        let imported = fixture.project().edited(&plan.edit()).unwrap();

        let again = imported.edited(&import::tags(&imported, &path).unwrap().edit()).unwrap();
        assert_eq!(again.differences(&imported), []);
        Outcome::Accepted
    });
}

#[test]
fn any_sheet_cells_are_refused_or_give_a_project_that_can_be_made() {
    let frames = ["12", "i15~16", "7-9", "13(15)", "2*3", "20~[28]", ",i15", "200ms", "i10, i15", "3(5)4", ""];
    let damage = ["10", "24x2", "700 (350*350)", "5, 8", "1,5", ""];
    let names = ["jab", "poke", "Quick Jab", "1,2", "df+1"];
    let inputs = ["L", "forward + H + L", ""];
    let columns: [&[&str]; 9] = [&names, &frames, &frames, &frames, &frames, &damage, &frames, &inputs, &names];
    let fixture = small();
    let path = fixture.path("moves.csv");
    let text = |random: &mut Rng| {
        let mut text = String::from("Name,Startup,Active,Recovery,Total,Damage,Cancel window,Input,Cancels into\n");
        for _ in 0..random.usize(1..4) {
            let cells = columns.map(|samples| format!("\"{}\"", mutated(samples, random).replace('"', "\"\"")));
            text += &(cells.join(",") + "\n");
        }
        text
    };
    fuzz("sheet cells", 150, text, |text| {
        fs::write(&path, text).unwrap();
        let Ok(plan) = import::moves::moves(fixture.project(), &path, &Options::default()) else {
            return Outcome::Refused;
        };

        let imported = fixture.project().edited(&plan.edit()).unwrap();

        for row in Move::all(&imported) {
            assert!(row.figures.values().all(|figure| figure.amount().is_finite()), "{row:?}");
        }
        Outcome::Accepted
    });
}

#[test]
fn any_typed_presses_are_refused_or_fit_a_recording_and_read_back_the_same() {
    let entries = ["0 L", "36f L", "+20f H 1s", "1.2 forward+L", "0.5 back", "2 press H", "3 release H"];
    let fixture = small();
    let project = fixture.project();
    let text = |random: &mut Rng| (0..random.usize(1..4)).map(|_| mutated(&entries, random) + "; ").collect::<String>();
    fuzz("typed presses", 2000, text, |text| {
        let Ok(cues) = notation::read(project, text, &[]) else { return Outcome::Refused };

        project.edited(&strokes::set_cues(&place("recording/string").key, cues.clone())).unwrap();

        let read_back = notation::read(project, &notation::write(project, &cues), &[]).unwrap();
        assert!(read_back.len() == cues.len() && cues.iter().all(|cue| read_back.contains(cue)), "{read_back:?}");
        Outcome::Accepted
    });
}

#[test]
fn any_typed_time_or_number_is_refused_or_is_within_the_limits() {
    let samples = ["12f", "200ms", "0.2", "0,25 s", "+4", "-3f", "+10%", "*1.1", "=-3", "18"];
    let fixture = small();
    let project = fixture.project();
    let row = Move::of(project, &place("ability/cross").key).unwrap();
    let columns = [Column::Startup, Column::Total, Column::Damage, Column::Cost("Stamina".into()), Column::Advantage];
    let timebase = Timebase::new(29.97);
    fuzz(
        "time and number fields",
        1000,
        |random| mutated(&samples, random),
        |text| {
            assert!(parse_number(text).map_or(true, f64::is_finite));
            for column in &columns {
                let adjustment = Adjustment::parse(text, column, project.timebase()).ok();
                let edit = adjustment.and_then(|adjustment| row.adjust(project, column, adjustment).ok());
                if let Some(edited) = edit.and_then(|edit| project.edited(&edit).ok()) {
                    let figures = Move::of(&edited, &row.key).unwrap().figures;
                    assert!(figures.values().all(|figure| figure.amount().is_finite()), "{column:?}: {figures:?}");
                }
            }
            let Ok(time) = timebase.parse(text) else { return Outcome::Refused };
            assert!(time.max(Time::ZERO - time) <= Time::LIMIT);
            assert_eq!(timebase.parse(&timebase.editable(time)), Ok(time));
            Outcome::Accepted
        },
    );
}
