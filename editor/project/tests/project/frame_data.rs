//! Tables of moves as games, wikis and Unreal write them.

use combowright_project::import::Effect;
use combowright_project::import::moves::{Options, Role, moves};
use serde_json::json;

use crate::fixture::{Fixture, empty};
use crate::importing::lines;

impl Fixture {
    /// Each hit as its first and last active frame and its damage, as in "6-7 for 40".
    pub fn hits(&self, id: &str) -> Vec<String> {
        let frames = |time| self.project().timebase().frames(time).round();
        let hits = self.project().ability(id).unwrap().hits.iter();
        hits.map(|hit| format!("{}-{} for {}", frames(hit.at) + 1.0, frames(hit.until.unwrap_or(hit.at)), hit.damage))
            .collect()
    }
}

/// A project with a sheet imported, and the import's notes.
struct Imported {
    fixture: Fixture,
    notes: String,
}

/// Imports a sheet of which nothing may be skipped, and which must leave no problem.
#[track_caller]
fn import(text: &str) -> Imported {
    let mut fixture = empty();
    let plan = fixture.sheet(text, &Options::default());
    assert_eq!(lines(&plan, Effect::Skipped), [""; 0], "{text}");
    assert_eq!(fixture.codes(), [""; 0], "{text}");
    Imported { fixture, notes: lines(&plan, Effect::Note).join("\n") }
}

/// Imports one move, `a`, from its Startup, Active, Recovery and Damage with `|` between them.
#[track_caller]
fn import_cells(cells: &str) -> Imported {
    import(&format!("Name,Startup,Active,Recovery,Damage\na,\"{}\"\n", cells.replace('|', "\",\"")))
}

#[test]
fn unreals_own_csv_gives_moves_a_cancel_window_and_a_transition() {
    let Imported { fixture, .. } = import(
        "---,DisplayName,StartupFrames,ActiveFrames,RecoveryFrames,CancelWindowStart,CancelWindowEnd,CanCancelInto
Poke1,\"Poke\",5,2,10,8,15,\"Poke2\"
Poke2,\"Big Poke\",9,3,15,0,0,\"\"",
    );

    assert_eq!(fixture.frame_data("Poke1"), [5.0, 2.0, 10.0, 17.0, -1.0]);
    assert_eq!(fixture.frame_data("Poke2"), [9.0, 3.0, 15.0, 27.0, -1.0]);
    let window = &fixture.project().ability("Poke1").unwrap().combo.window;
    let timebase = fixture.project().timebase();
    assert_eq!([window.open, window.close], [Some(timebase.time(7.0)), Some(timebase.time(15.0))]);
    assert_eq!(fixture.value("combo/Poke1/entry/0/to"), "Poke2");
}

#[test]
fn unreals_arrays_row_handles_and_tags_are_read() {
    let lists = [
        r#"(""b"",""c"")"#,
        "(b,c)",
        r#"[""b"", ""c""]"#,
        r#"((DataTable=""/Game/DT.DT"",RowName=""b""),(DataTable=""/Game/DT.DT"",RowName=""c""))"#,
    ];
    for list in lists {
        let Imported { fixture, .. } = import(&format!(
            "---,TotalFrames,InputTag,NextAttacks\na,30.000000,x,\"{list}\"\nb,30,\"(TagName=\"\"Input.Light\"\")\",None\nc,30,y,()"
        ));

        let entry = &fixture.project().combo("a").unwrap().entry;
        let transitions: Vec<_> = entry.iter().map(|each| (&*each.to, each.input.as_deref().unwrap())).collect();
        assert_eq!(transitions, [("b", "Light"), ("c", "y")], "{list}");
    }
}

#[test]
fn titles_are_read_however_their_words_are_joined() {
    let sheets = [
        "official_name,startup_frames,active_frames,recovery_frames,base_damage\na,6,3,12,7",
        "moveName,startupFrames,activeFrames,recoveryFrames,dmg\na,6,3,12,7",
        "MOVE NAME,START-UP,ACTIVE FRAME(S),RECOVERYFRAMES,DAMAGE\na,6,3,12,7",
        "AbilityName,StartupMs,ActiveDurationMS,RecoveryTime (s),Damage\na,100,50,0.2,7",
        "---,StartupTime,ActiveTime,RecoveryTime,BaseDamage\na,0.100000,0.050000,0.200000,7.000000",
        "chara,input,startup,active,recovery,damage\nSol,a,6,3,12,7",
        "Attacks,Hitbox Active,FAF,Base Dmg.\na,7-9,22,7%",
        ",Startup,Active,Recovery,Damage\na,6,3,12,7",
        "Name,Frames,,,Damage\n,Startup,Active,Recovery,\na,6,3,12,7",
        "Name,Active,,Total,Damage\n,First,Last,,\na,7,9,21,7",
        "Name,Startup,Active,Recovery,Damage\n,(ms),(ms),(s),\na,100,50,0.2,7",
    ];
    for sheet in sheets {
        assert_eq!(import(sheet).fixture.frame_data("a"), [6.0, 3.0, 12.0, 21.0, 7.0], "{sheet}");
    }
}

#[test]
fn players_notation_is_read_with_a_note_on_each_cell() {
    let Imported { fixture, notes } =
        import("Name,Startup,Active,Recovery,Damage\npoke,5,2*3,11(14),40x2\nkick,7,3,12,30 (45)\n");

    assert_eq!(fixture.hits("poke"), ["6-7 for 40", "8-10 for 40"]);
    assert_eq!(fixture.frame_data("poke"), [5.0, 5.0, 11.0, 21.0, 80.0]);
    assert_eq!(fixture.frame_data("kick"), [7.0, 3.0, 12.0, 22.0, 30.0]);
    let expected = [
        "row 2, column C (Active): \"2*3\" is read as 2 hits, active on frames 6-7 and 8-10.",
        "row 2, column D (Recovery): \"11(14)\" is read as 11f, leaving out \"(14)\".",
        "row 2, column E (Damage): \"40x2\" is read as 2 hits of 40 and 40.",
        "row 3, column E (Damage): \"30 (45)\" is read as 30, leaving out \"(45)\".",
    ];
    assert_eq!(notes.lines().skip(2).collect::<Vec<_>>(), expected);
}

#[test]
fn each_notation_for_one_hit_gives_its_times() {
    let cases = [
        ("13(15)|3|20|10", [13.0, 3.0, 20.0, 36.0, 10.0]),
        ("20~[28]|3|26|50[62]", [20.0, 3.0, 26.0, 49.0, 50.0]),
        (",i15||r34|,6", [14.0, 1.0, 34.0, 49.0, 6.0]),
        ("i30?||20?|55+", [29.0, 1.0, 20.0, 50.0, 55.0]),
        ("9+2|3|24+16 after landing|(10)", [11.0, 3.0, 40.0, 54.0, 10.0]),
        ("9|3|Total 45|8-11%", [9.0, 3.0, 33.0, 45.0, 8.0]),
        ("5/7/9|3~4|12~14|3.5/4", [5.0, 3.0, 12.0, 20.0, 3.5]),
        ("1-5|6-8|9-20|10", [5.0, 3.0, 12.0, 20.0, 10.0]),
        ("18~19||20|14", [17.0, 2.0, 20.0, 39.0, 14.0]),
        ("１３（１５）|3|20|10", [13.0, 3.0, 20.0, 36.0, 10.0]),
    ];
    for (cells, expected) in cases {
        let Imported { fixture, notes } = import_cells(cells);

        assert_eq!(fixture.frame_data("a"), expected, "{cells}");
        assert!(notes.contains("\" is read as "), "{cells}: {notes}");
    }
}

#[test]
fn several_hits_in_a_cell_are_all_timed() {
    let cases: [(&str, &[&str]); 10] = [
        ("5|3(5)3|20|700 (350*350)", &["6-8 for 350", "14-16 for 350"]),
        ("5|2,3|20|300*270", &["6-7 for 300", "8-10 for 270"]),
        ("5|2×3|20|10, 20x2", &["6-7 for 10", "8-9 for 20", "10-11 for 20"]),
        ("5|2*3|20|30", &["6-7 for 15", "8-10 for 15"]),
        ("5|4|20|24x2", &["6-7 for 24", "8-9 for 24"]),
        ("5|1|20|40*2", &["6-6 for 40", "6-6 for 40"]),
        ("i10, i15~16||20|5,6", &["10-10 for 5", "25-26 for 6"]),
        ("i31~33 i2~4||20|[18;17]", &["31-33 for 18", "35-37 for 17"]),
        ("|14—18/27—30|20|13%/10%", &["14-18 for 13", "27-30 for 10"]),
        ("|16-21, 30|20|3% each", &["16-21 for 3", "30-30 for 3"]),
    ];
    for (cells, expected) in cases {
        assert_eq!(import_cells(cells).fixture.hits("a"), expected, "{cells}");
    }
}

#[test]
fn every_hit_of_a_cell_lands_in_play() {
    let Imported { fixture, .. } =
        import("Name,Startup,Active,Recovery,Damage,Input\na,5,2*3,11,40x2,light\nb,5,1,11,7x3,heavy");

    assert_eq!(fixture.play("0 light").damage(), 80.0);
    assert_eq!(fixture.play("0 heavy").damage(), 21.0);
}

#[test]
fn a_tekken_string_takes_the_hits_that_it_omits_from_the_row_that_it_goes_on_from() {
    let Imported { fixture, .. } =
        import("Command;Damage;Start up frame;Recovery\n1,1;5, 6;i10, i15;34\n1,1,2;5, 6, 14;i10, ,i13;36\n");

    assert_eq!(fixture.hits("1,1,2"), ["10-10 for 5", "25-25 for 6", "38-38 for 14"]);
}

#[test]
fn total_shows_that_startup_counts_the_first_active_frame() {
    let sheet = "Name,Startup,Active,Recovery,Total,Damage\npoke,4,3,7,13,30\nkick,8,3,19,29,50\nsweep,9,3,23,34,90\n";

    let Imported { fixture, notes } = import(sheet);

    assert!(notes.contains("Total shows that Startup counts the first active frame."), "{notes}");
    assert_eq!(fixture.frame_data("poke"), [3.0, 3.0, 7.0, 13.0, 30.0]);
    assert_eq!(fixture.frame_data("sweep"), [8.0, 3.0, 23.0, 34.0, 90.0]);

    let mut without_total = empty();
    without_total.sheet(sheet, &Options { columns: [(Role::Total, String::new())].into(), ..Options::default() });
    assert_eq!(without_total.frame_data("poke"), [4.0, 3.0, 7.0, 14.0, 30.0]);
}

#[test]
fn one_total_that_is_too_short_changes_no_other_row() {
    let Imported { fixture, notes } =
        import("Name,Startup,Active,Recovery,Total\na,4,3,7,14\nb,8,3,19,30\nc,9,3,23,34\n");

    assert_eq!(fixture.frame_data("a"), [4.0, 3.0, 7.0, 14.0, -1.0]);
    assert_eq!(fixture.frame_data("c"), [9.0, 3.0, 23.0, 35.0, -1.0]);
    assert!(notes.contains("the phases of c last 35f, which is used in place of its total of 34f"), "{notes}");
}

#[test]
fn active_frames_show_how_startup_counts_and_a_lone_number_among_them_is_a_frame() {
    let Imported { fixture, notes } =
        import("Move,Startup,Active Frames,Total Frames\na,5,5—7,20\nb,9,9,30\nc,4,**,30");

    assert!(notes.contains("Active shows that Startup counts"), "{notes}");
    assert_eq!(fixture.frame_data("b"), [8.0, 1.0, 21.0, 30.0, -1.0]);
    assert_eq!(fixture.frame_data("c")[0], 3.0);
}

#[test]
fn a_wiki_table_with_unnamed_normals_and_cancels_in_words_skips_nothing() {
    let Imported { fixture, notes } =
        import("name,input,startup,active,recovery,cancel\n,5P,4,3,9,Sp SA1\nFlame,236P,18,6,30,SA3\n");

    assert_eq!(fixture.frame_data("5P"), [4.0, 3.0, 9.0, 16.0, -1.0]);
    assert_eq!(fixture.value("ability/Flame/combo/window"), json!({ "open": null, "close": null }));
    assert!(notes.contains("The column cancel holds words"), "{notes}");
}

#[test]
fn a_cell_in_no_known_notation_is_reported_and_not_guessed() {
    for cell in
        ["Until landing", "9-Jul", "7/9/2024", "2024-07-09", "9-7", "3x0", "1x500", "1 200", "50%", "1e99", "(3"]
    {
        let fixture = empty();
        let path = fixture.file("moves.csv", format!("Name,Startup,Active,Recovery\na,5,{cell},10"));

        let plan = moves(fixture.project(), &path, &Options::default()).unwrap();

        let skipped = lines(&plan, Effect::Skipped);
        assert!(skipped.len() == 1 && skipped[0].starts_with("row 2, column C (Active): "), "{cell}: {skipped:?}");
    }
}
