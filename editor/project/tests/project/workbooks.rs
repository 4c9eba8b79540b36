//! Workbooks with hidden sheets, merged cells and formulas.

use combowright_project::import::moves::{Options, moves};
use combowright_project::import::{Effect, Plan};
use rust_xlsxwriter::{Format, Formula, Workbook, Worksheet};
use serde_json::json;

use crate::fixture::{Fixture, empty};
use crate::importing::lines;

const HEADER: &str = "Name,Startup,Active,Recovery,Damage";

/// Adds a sheet whose rows are lines with commas between the cells.
fn add_sheet<'a>(workbook: &'a mut Workbook, name: &str, rows: &[&str]) -> &'a mut Worksheet {
    let sheet = workbook.add_worksheet().set_name(name).unwrap();
    for (row, line) in (0..).zip(rows) {
        for (column, cell) in (0..).zip(line.split(',')) {
            match cell.parse::<f64>() {
                Ok(number) => sheet.write(row, column, number).unwrap(),
                Err(_) => sheet.write(row, column, cell).unwrap(),
            };
        }
    }
    sheet
}

/// Merges the cells between two corners, each a row and a column from 0.
fn merge(sheet: &mut Worksheet, first: (u32, u16), last: (u32, u16), text: &str) {
    sheet.merge_range(first.0, first.1, last.0, last.1, text, &Format::new()).unwrap();
}

#[track_caller]
fn import(workbook: &mut Workbook, options: &Options) -> (Fixture, Plan) {
    let mut fixture = empty();
    let path = fixture.file("moves.xlsx", workbook.save_to_buffer().unwrap());
    let plan = fixture.import(|project| moves(project, &path, options));
    (fixture, plan)
}

fn with_hidden_first_sheet() -> Workbook {
    let mut workbook = Workbook::new();
    add_sheet(&mut workbook, "Old", &[HEADER, "jab,99,9,9,1"]).set_hidden(true);
    add_sheet(&mut workbook, "Current", &[HEADER, "jab,5,2,10,8"]).set_active(true);
    workbook
}

#[test]
fn a_hidden_sheet_is_passed_over_and_the_one_that_is_read_is_named() {
    let (fixture, plan) = import(&mut with_hidden_first_sheet(), &Options::default());

    assert_eq!(fixture.frame_data("jab"), [5.0, 2.0, 10.0, 17.0, 8.0]);
    assert_eq!(lines(&plan, Effect::Note)[1], "The sheet \"Current\" is read, and not \"Old\" (hidden).");
}

#[test]
fn any_sheet_can_be_chosen_by_name() {
    let choosing = |name: &str| Options { worksheet: Some(name.into()), ..Options::default() };

    let (fixture, _) = import(&mut with_hidden_first_sheet(), &choosing("old"));

    assert_eq!(fixture.frame_data("jab")[0], 99.0);
    let refusal = moves(fixture.project(), &fixture.path("moves.xlsx"), &choosing("New")).unwrap_err();
    assert_eq!(refusal, "it has no sheet \"New\"; it has \"Old\" (hidden), \"Current\"");
}

#[test]
fn a_merged_value_counts_for_each_row_that_it_covers() {
    let mut workbook = Workbook::new();
    let sheet = add_sheet(&mut workbook, "Moves", &[HEADER, "jab,,2,10,", "cross,,3,12,"]);
    merge(sheet, (1, 1), (2, 1), "5");
    merge(sheet, (1, 4), (2, 4), "8");
    merge(sheet, (3, 0), (3, 4), "Kicks");

    let (fixture, plan) = import(&mut workbook, &Options::default());

    assert_eq!(fixture.frame_data("cross"), [5.0, 3.0, 12.0, 20.0, 8.0]);
    assert_eq!(lines(&plan, Effect::Skipped), ["row 4, column A (Name): It is a heading or a sum, and no move."]);
    assert!(lines(&plan, Effect::Note)[2].ends_with("B2:B3, E2:E3."));
}

#[test]
fn a_formula_with_no_saved_value_is_reported_by_row_and_column() {
    let mut workbook = Workbook::new();
    let sheet = add_sheet(&mut workbook, "Moves", &[HEADER, "jab,5,2,10,8", "cross,,3,,"]);
    sheet.set_formula_result_default("");
    for (column, formula) in [(1, "=B2+2"), (3, "=D2*2"), (4, "=E2*1.5")] {
        sheet.write_formula(2, column, formula).unwrap();
    }
    sheet.write_formula(1, 2, "=IF(B2>9,2,\"\")").unwrap();
    sheet.write_formula(1, 4, Formula::new("=4+5").set_result("9")).unwrap();

    let (fixture, plan) = import(&mut workbook, &Options::default());

    let skipped = lines(&plan, Effect::Skipped);
    let places: Vec<_> = skipped.iter().map(|line| line.split(':').next().unwrap()).collect();
    assert_eq!(places, ["row 3, column B (Startup)", "row 3, column D (Recovery)", "row 3, column E (Damage)"]);
    assert!(skipped[0].contains("=B2+2 has no saved value"), "{skipped:?}");
    assert_eq!(fixture.frame_data("jab")[4], 9.0);
}

#[test]
fn a_header_of_two_rows_is_read_as_one() {
    let mut workbook = Workbook::new();
    let rows = ["", ",Startup,Active,Recovery,,Start,End,MP", "jab,5,2,10,8,7,15,4", "cross,7,3,12,12"];
    let sheet = add_sheet(&mut workbook, "Moves", &rows);
    merge(sheet, (0, 0), (1, 0), "Name");
    merge(sheet, (0, 1), (0, 3), "Frames");
    merge(sheet, (0, 4), (1, 4), "Damage");
    merge(sheet, (0, 5), (0, 6), "Cancel");
    sheet.write(0, 7, "Cost").unwrap();

    let (fixture, plan) = import(&mut workbook, &Options::default());

    assert_eq!(plan.count(Effect::Skipped), 0);
    assert_eq!(fixture.frame_data("jab"), [5.0, 2.0, 10.0, 17.0, 8.0]);
    assert_eq!(fixture.frame_data("cross"), [7.0, 3.0, 12.0, 22.0, 12.0]);
    assert_eq!(fixture.value("ability/jab/combo/window"), json!({ "open": 0.1, "close": 0.25 }));
    assert_eq!(fixture.value("ability/jab/cost"), json!({ "MP": 4.0 }));
}
