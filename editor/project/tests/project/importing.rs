//! Importing tags and sheets of moves.

use combowright_project::analysis::moves::{Column, Figure, Move};
use combowright_project::import::moves::{Options, Role, moves};
use combowright_project::import::{Effect, Plan, tags};
use combowright_project::{AssetKind, Severity};
use serde_json::json;

use crate::fixture::{Fixture, empty, real_file, small};

pub fn lines(plan: &Plan, effect: Effect) -> Vec<&str> {
    plan.lines.iter().filter(|(known, _)| *known == effect).map(|(_, text)| text.as_str()).collect()
}

impl Fixture {
    pub fn file(&self, name: &str, bytes: impl AsRef<[u8]>) -> std::path::PathBuf {
        std::fs::write(self.path(name), bytes).unwrap();
        self.path(name)
    }

    /// A second import must change nothing.
    #[track_caller]
    pub fn import(&mut self, plan: impl Fn(&combowright_project::Project) -> Result<Plan, String>) -> Plan {
        let first = plan(self.project()).unwrap();
        self.apply(&first.edit());
        let second = plan(self.project()).unwrap();
        assert!(second.is_empty(), "{:?}", second.lines);
        first
    }

    #[track_caller]
    pub fn sheet(&mut self, text: &str, options: &Options) -> Plan {
        let path = self.file("moves.csv", text);
        self.import(|project| moves(project, &path, options))
    }

    /// Startup, active, recovery and total in frames, then damage.
    pub fn frame_data(&self, id: &str) -> [f64; 5] {
        let row = Move::of(self.project(), &AssetKind::Ability.key(id)).unwrap();
        [Column::Startup, Column::Active, Column::Recovery, Column::Total, Column::Damage].map(|column| {
            match row.figures.get(&column) {
                Some(&Figure::Time(time)) => (self.project().timebase().frames(time) * 1e6).round() / 1e6,
                figure => figure.map_or(-1.0, |figure| figure.amount()),
            }
        })
    }
}

const INI: &str = r#"; A comment
[/Script/GameplayTags.GameplayTagsSettings]
+GameplayTagList=(Tag="State.Stunned",DevComment="Says \"ow\", it\'s (bad)")
+GameplayTagList=(Tag="状態.空中 B",DevComment="")
+GameplayTagList=(Tag="state.stunned",DevComment="Again")
-GameplayTagList=(Tag="Removed")
+GameplayTagList=(Tag="Bad..Tag")
+GameplayTagList=(Tag="Open
+GameplayTagRedirects=(OldTagName="State.Stun",NewTagName="State.Dazed")
+GameplayTagRedirects=(OldTagName="State.Dazed",NewTagName="State.Stunned")
+GameplayTagRedirects=(OldTagName="Kind",NewTagName="Loop")
+GameplayTagRedirects=(OldTagName="Loop",NewTagName="Kind")
"#;

#[test]
fn an_ini_gives_its_tags_and_its_redirects_rename_uses_however_it_was_saved() {
    let wide: Vec<_> = format!("\u{feff}{INI}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [INI.into(), format!("\u{feff}{}", INI.replace('\n', "\r\n")).into(), wide] {
        let mut fixture = small().with(json!({ "ability/jab/tags/blocked": ["state.stun", "State.Stun.Long"] }));
        let path = fixture.file("Tags.ini", bytes);
        let plan = fixture.import(|project| tags(project, &path));
        assert_eq!(fixture.value("ability/jab/tags/blocked"), json!(["State.Stunned", "State.Stun.Long"]));
        assert_eq!(
            fixture.value("settings/tags/1"),
            json!({ "tag": "State.Stunned", "comment": "Says \"ow\", it's (bad)" })
        );
        assert_eq!(
            (lines(&plan, Effect::Added), fixture.value("augment/boost/category")),
            (vec!["状態.空中 B"], json!("Kind"))
        );
        assert_eq!(
            lines(&plan, Effect::Skipped).iter().map(|line| &line[..16]).collect::<Vec<_>>(),
            ["Tags.ini, line 7", "Tags.ini, line 8"]
        );
    }
}

#[test]
fn a_tag_table_gives_its_tags_and_comments() {
    let mut fixture = empty();
    let path = fixture.file("tags.csv", "---,Tag,DevComment\n0,A.B,\"One, two\"\n1,A.C,\n");
    fixture.import(|project| tags(project, &path));
    assert_eq!(
        fixture.value("settings/tags"),
        json!([{ "tag": "A.B", "comment": "One, two" }, { "tag": "A.C", "comment": "" }])
    );
}

const SHEET: &str = "Name,Startup,Active,Recovery,Damage,Poise,Mana cost,Cancel window,Input,Cancels into
jab,6,3,15,10.5,2,5,10 to 22,light,cross | hook
cross,9,3,18,20,4,,13-28,light,hook
hook,12,6,24,30,8,10,,forward + heavy,
";

#[test]
fn a_sheet_makes_abilities_and_a_laid_out_combo_that_plays() {
    let mut fixture = empty();
    let plan = fixture.sheet(SHEET, &Options::default());
    assert!(lines(&plan, Effect::Note)[0].contains("Startup does not count the first active frame"));
    assert_eq!(
        (fixture.frame_data("jab"), fixture.value("ability/jab/cost/Mana")),
        ([6.0, 3.0, 15.0, 24.0, 10.5], json!(5.0))
    );
    assert_eq!(fixture.value("ability/jab/combo/window/open"), 0.15);
    assert!(
        fixture.value("combo/jab/steps/hook/position/0").as_f64()
            > fixture.value("combo/jab/steps/cross/position/0").as_f64()
    );
    let run = fixture.play("0 light; 12f light; 30f forward+heavy");
    assert_eq!((run.damage(), run.poise(), fixture.count(Severity::Error)), (60.5, 14.0, 0));

    let mut counted = empty();
    let plan = counted.sheet(SHEET, &Options { startup_counts_active: true, ..Options::default() });
    assert!(
        lines(&plan, Effect::Note)[0].contains("Startup counts the first")
            && counted.frame_data("jab") == [5.0, 3.0, 15.0, 23.0, 10.5]
    );
}

#[test]
fn a_sheet_as_people_save_it_gives_the_same_project() {
    let imported = |name: &str, bytes: Vec<u8>| {
        let mut fixture = empty();
        let path = fixture.file(name, bytes);
        fixture.import(|project| moves(project, &path, &Options::default()));
        fixture.project().bundle_text()
    };
    let (header, body) = SHEET.split_once('\n').unwrap();
    let mut book = rust_xlsxwriter::Workbook::new();
    book.add_worksheet().write(0, 0, "Read me first").unwrap();
    let page = book.add_worksheet().write(1, 1, "Frame data").unwrap();
    for (row, column, cell) in (3..)
        .zip(SHEET.lines())
        .flat_map(|(row, line)| (1..).zip(line.split(',')).map(move |(column, cell)| (row, column, cell)))
    {
        match cell.parse::<f64>() {
            Ok(number) => page.write(row, column, number),
            Err(_) => page.write(row, column, cell),
        }
        .unwrap();
    }
    let variants = [
        (
            "a.csv",
            format!(
                "\u{feff}sep=;\nFrame data, v2;;\n\n{}\n;;;\n{}",
                header.to_uppercase().replace(',', ";"),
                body.replace(',', ";").replace('.', ",")
            )
            .replace('\n', "\r\n")
            .into(),
        ),
        ("a.tsv", format!("\u{feff}{}", SHEET.replace(',', "\t")).encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("a.csv", SHEET.replace(',', " , ").into()),
        (
            "a.csv",
            SHEET
                .replace("Startup,Active,Recovery", "First active frame,Last active frame,Total frames")
                .replace("6,3,15", "7,9,24")
                .replace("9,3,18", "10,12,30")
                .replace("12,6,24", "13,18,42")
                .into(),
        ),
        ("a.xlsx", book.save_to_buffer().unwrap()),
    ];
    let clean = imported("a.csv", SHEET.into());
    for (index, (name, bytes)) in variants.into_iter().enumerate() {
        assert!(imported(name, bytes) == clean, "variant {index}");
    }
}

#[test]
fn columns_can_be_mapped_by_title_or_letter() {
    let mut fixture = empty();
    let text = "技,発生,持続,硬直\n斬り,6,3,15\n";
    assert!(
        moves(fixture.project(), &fixture.file("moves.csv", text), &Options::default())
            .unwrap_err()
            .contains("choose them among 技, 発生")
    );
    let columns = [(Role::Name, "技"), (Role::Startup, "発生"), (Role::Active, "c"), (Role::Recovery, "D")]
        .map(|(role, column)| (role, column.into()))
        .into();
    fixture.sheet(text, &Options { columns, ..Options::default() });
    assert_eq!(fixture.frame_data("斬り"), [6.0, 3.0, 15.0, 24.0, -1.0]);
}

#[test]
fn a_cell_that_cannot_be_read_is_reported_by_row_and_column() {
    let text = "Title\n\nName;Startup;Active;Recovery;Damage;Notes\na;6;3;15;lots;\"two\nlines\"\n\nb;6;3;soon;1,250\nc;-2;3;15;1.200\nTotal;12;9;50;7\n";
    for text in [text.into(), text.replace('\n', "\r\n")] {
        let mut fixture = empty();
        let plan = fixture.sheet(&text, &Options::default());
        let places: Vec<_> =
            lines(&plan, Effect::Skipped).into_iter().map(|line| line.split(':').next().unwrap()).collect();
        assert_eq!(
            places,
            [
                "row 4, column E (Damage)",
                "row 6, column D (Recovery)",
                "row 6, column E (Damage)",
                "row 7, column B (Startup)",
                "row 7, column E (Damage)",
                "row 8, column A (Name)"
            ]
        );
        assert_eq!(fixture.frame_data("a"), [6.0, 3.0, 15.0, 24.0, -1.0]);
    }
}

#[test]
fn importing_again_updates_the_numbers_and_keeps_the_graph_the_layout_and_the_augments() {
    let mut fixture = empty();
    fixture.sheet(SHEET, &Options::default());
    let grants = json!([{ "augments": [{ "augment": "boost" }] }]);
    fixture.patch(json!({ "augment/boost": { "category": "Kind" }, "ability/cross/slots": [{ "category": "Kind", "pool": "temp" }], "combo/jab/entry/0/grants": grants, "combo/jab/steps/cross/position": [7, 9] }));
    let kept = |fixture: &Fixture| {
        [
            "combo/jab/entry",
            "combo/jab/steps/cross/position",
            "combo/jab/steps/cross/transitions",
            "ability/cross/slots",
        ]
        .map(|path| fixture.value(path))
    };
    let before = kept(&fixture);
    let plan =
        fixture.sheet(&SHEET.replace("cross,9,3,18,20,4,,13-28", "CROSS,12,4,20,25,6,,19-30"), &Options::default());
    assert_eq!((lines(&plan, Effect::Changed), plan.count(Effect::Added), kept(&fixture)), (vec!["cross"], 0, before));
    assert_eq!(fixture.frame_data("cross"), [12.0, 4.0, 20.0, 36.0, 25.0]);
    assert_eq!(
        (fixture.value("ability/cross/hits/0/at"), fixture.value("combo/jab/steps/cross/window")),
        (json!(0.2), json!({ "open": 0.3, "close": 0.5 }))
    );
}

#[test]
#[ignore = "reads other people's files"]
fn real_tag_lists_and_sheets_give_the_right_answers() {
    for (folder, count, redirects) in
        [("gasdocumentation", 32, 0), ("gasshooter", 67, 0), ("nightsky", 175, 11), ("openpf2", 31, 0)]
    {
        let plan = empty().import(|project| tags(project, &real_file(&format!("tags/{folder}"))));
        assert_eq!(
            (plan.count(Effect::Added), lines(&plan, Effect::Note)[0]),
            (count, &*format!("{count} tags and {redirects} redirects"))
        );
    }
    for (file, count, id, data) in [
        ("tekken8_kazuya", 136, "df+1", [14.0, 2.0, 25.0, 41.0, 11.0]),
        ("melee_marth_moves", 52, "Jab 1", [3.0, 4.0, 20.0, 27.0, -1.0]),
    ] {
        let mut fixture = empty();
        fixture.import(|project| moves(project, &real_file(&format!("moves/{file}.csv")), &Options::default()));
        assert_eq!(
            (fixture.project().abilities().count(), fixture.frame_data(id), fixture.count(Severity::Error)),
            (count, data, 0)
        );
    }
}

/// The project after some sheets, whose rows end in slashes.
#[track_caller]
pub fn after(sheets: &[&str]) -> Fixture {
    let mut fixture = empty();
    for sheet in sheets.iter() {
        _ = fixture.sheet(&sheet.replace(" / ", "\n"), &Options::default());
    }
    assert_eq!(fixture.count(Severity::Error), 0, "{:?}", fixture.problems());
    fixture
}

#[test]
fn sheets_that_each_hold_some_of_the_numbers_add_up() {
    let timing = "Name,Startup,Active,Recovery / a,6,3,12";
    let damage = "Name,Damage / a,7";
    for sheets in [
        &[timing, damage][..],
        &[damage, timing],
        &["Name,Startup,Total,Damage / a,9,40,7", timing],
        &["Name,Startup,Active,Recovery,Damage / a,6,9,30,7", "Name,Recovery / a,12", "Name,Active / a,3"],
    ] {
        let fixture = after(sheets);
        assert_eq!(
            (fixture.frame_data("a"), fixture.value("ability/a/hits/0/at")),
            ([6.0, 3.0, 12.0, 21.0, 7.0], json!(0.1)),
            "{sheets:?}"
        );
    }
}

#[test]
fn units_lists_and_zeros_mean_what_they_say() {
    let sheets = [
        "Name,Startup ms,Active (milliseconds),Recovery (sec.),Damage,Cancel window,Cost (MP) / a,100,50,0.2,13,0.2-0.3s,4",
        "Name,Startup,Recovery,Damage,Cancel window,MP cost (pts) / a,\"i7, i1 ~ 2\",12,\"5,8\",200-300ms,4",
    ];
    for fixture in sheets.map(|sheet| after(&[sheet])) {
        assert_eq!(
            (fixture.frame_data("a"), fixture.value("ability/a/cost")),
            ([6.0, 3.0, 12.0, 21.0, 13.0], json!({ "MP": 4.0 }))
        );
        assert_eq!(fixture.value("ability/a/combo/window"), json!({ "open": 0.2, "close": 0.3 }));
    }
    let fixture = after(&["Name,Start (ms),End (ms),Total (ms),Cancel window / a,0,100,500,0-15"]);
    assert_eq!(
        (fixture.frame_data("a"), fixture.value("ability/a/combo/window/close")),
        ([0.0, 6.0, 24.0, 30.0, -1.0], json!(0.25))
    );
}

#[test]
fn an_odd_sheet_leaves_no_error_and_a_character_who_can_play() {
    after(&["Name,Startup,Active,Recovery,Total,Damage / a,0,0,0,0,0"]);
    after(&[
        "Name,Startup,Active,Recovery,Cancel start,Cancel end,Next,Input / a,5,3,10,20,0,b,\"d/f+1,2\" / b,5,3,10,0,0,,light",
    ]);
    after(&["Name,Total,Cancel window / a,30,10-15", "Name,Cancel start / a,17"]);
    let fixture =
        after(&["Name,Startup,Active,Recovery,Damage,Mana,Input / a,5,3,10,1,150,light / b,5,3,10,20,,block + light"]);
    assert_eq!([fixture.play("0 light").damage(), fixture.play("0 block+light").damage()], [1.0, 20.0]);
    let path = fixture.file("moves.csv", "Name,Total,Notes\na,5,\"6 inch\nb,7,\n");
    assert_eq!(moves(fixture.project(), &path, &Options::default()).unwrap_err(), "a quote in row 2 is never closed");
}
