//! The real program in a real window, driven by real mouse and key events. These need Xvfb and xdotool.
//!
//! `WINDOW_PROGRAM` names another program to drive. `.ci/windows` sets it to the Windows editor under Wine.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::fixtures::{PROGRAM, TestEditor, TestFolder};

/// Killed when it is dropped.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

struct Screen {
    display: String,
    folder: TestFolder,
    _server: Process,
}

fn until(what: &str, mut is_so: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_so() {
        assert!(start.elapsed() < Duration::from_secs(120), "never: {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}

/// Where a control of the knight sample is in the window as it opens.
fn screen_position(name: &str) -> (i32, i32) {
    let mut editor = TestEditor::new("knight");
    editor.resize(1600.0, 960.0);
    let at = editor.rect(name).center().round();
    (at.x as i32, at.y as i32)
}

impl Screen {
    fn new(folder: TestFolder) -> Self {
        let mut server = Process(
            Command::new("Xvfb")
                .args(["-displayfd", "1", "-noreset", "-screen", "0", "1600x960x24"])
                .stdout(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()
                .unwrap(),
        );
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { display: format!(":{number}"), folder, _server: server }
    }

    fn send(&self, commands: &str) -> String {
        String::from_utf8(
            Command::new("xdotool")
                .env("DISPLAY", &self.display)
                .args(commands.split_whitespace())
                .output()
                .unwrap()
                .stdout,
        )
        .unwrap()
    }

    fn is_titled(&self, title: &str) -> bool {
        !self.send(&format!("search --onlyvisible --name {title}")).is_empty()
    }

    fn wait_for(&self, is_unsaved: bool) {
        until("the title", || self.is_titled(".-.Combowright") && self.is_titled("[*]") == is_unsaved);
    }

    fn open(&self) -> Process {
        until("the last window closing", || !self.is_titled("Combowright"));
        let mut program = Command::new(std::env::var_os("WINDOW_PROGRAM").unwrap_or(PROGRAM.into()));
        program
            .arg(self.folder.path("project"))
            .env("DISPLAY", &self.display)
            .env_remove("WAYLAND_DISPLAY")
            .env("XDG_DATA_HOME", self.folder.path("data"));
        let program = Process(program.spawn().unwrap());
        self.wait_for(false);
        self.send("search --onlyvisible --name Combowright windowmove 0 0 windowfocus --sync mousemove 800 16 sleep 3");
        program
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_dragged_boundary_is_saved_and_is_there_on_reopening() {
    const FILE: &str = "project/abilities/backslash.json";
    let screen = Screen::new(TestFolder::new("knight"));
    let active_start = || {
        let ability: serde_json::Value = serde_json::from_str(&screen.folder.text(FILE)).unwrap();
        ability["phases"]["active_start"].as_f64().unwrap()
    };
    let drag_save_and_quit = |from: i32, y: i32, by: i32| {
        let mut program = screen.open();
        screen.send(&format!("mousemove {from} {y} sleep 2 mousedown 1 sleep 1"));
        screen.send(&format!(
            "mousemove {} {y} sleep 0.5 mousemove {} {y} sleep 1 mouseup 1",
            from + by / 2,
            from + by
        ));
        screen.wait_for(true);
        screen.send("key ctrl+s");
        screen.wait_for(false);
        screen.send("key ctrl+q");
        until("the program ending", || program.0.try_wait().unwrap().is_some());
        assert!(program.0.wait().unwrap().success());
    };
    let (x, y) = screen_position("second: Active start");
    let at_first = active_start();

    drag_save_and_quit(x, y, -20);
    let saved = active_start();
    assert!(saved < at_first, "{saved}");

    // The boundary can be taken hold of only where the first drag left it.
    drag_save_and_quit(x - 20, y, 20);
    assert!(active_start() > saved, "{}", active_start());
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_dragged_boundary_survives_a_kill_and_is_saved_after_recovery() {
    const FILE: &str = "project/abilities/backslash.json";
    let screen = Screen::new(TestFolder::new("knight"));
    let program = screen.open();
    let before = screen.folder.text(FILE);
    let (x, y) = screen_position("second: Active start");
    screen.send(&format!("mousemove {x} {y} sleep 2 mousedown 1 sleep 1"));
    screen.send("mousemove_relative -- -10 0 sleep 0.5 mousemove_relative -- -10 0 sleep 1 mouseup 1");
    screen.wait_for(true);
    let copies = || std::fs::read_dir(screen.folder.path("data/combowright/recovery")).unwrap().flatten();
    until("the recovery copy", || {
        copies().any(|entry| entry.path().extension().is_some_and(|extension| extension == "json"))
    });
    drop(program);

    let _program = screen.open();
    screen.send("key Return");
    screen.wait_for(true);
    assert_eq!(screen.folder.text(FILE), before);
    screen.send("key ctrl+s");
    screen.wait_for(false);
    let phases = &serde_json::from_str::<serde_json::Value>(&screen.folder.text(FILE)).unwrap()["phases"];
    assert!(phases["active_start"].as_f64().unwrap() < 0.25, "{phases}");
    assert_eq!(phases["startup_end"], phases["active_start"], "{phases}");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_string_played_with_real_keys_is_kept_and_replays_the_same() {
    let folder = TestFolder::new("third-person");

    // However slowly this machine draws, each press waits for its window.
    folder.replace("project/abilities/base_attack.json", "\"close\": 1.002", "\"close\": 60");
    folder.write("project/characters/hero.json", r#"{ "buffer_ttl": 5, "attributes": { "Stamina": 100 }, "abilities": [{ "ability": "base_attack", "input": "Input.Attack" }] }"#);
    let screen = Screen::new(folder);
    let _program = screen.open();
    screen.send("key r sleep 1 key j sleep 0.4 key j sleep 0.1 key j sleep 1 key Escape sleep 1");
    // A take is kept with the outcome that the preview showed.
    screen.send("key ctrl+k sleep 1 type Keep");
    screen.send("sleep 1 key Return sleep 1 key Return");
    screen.wait_for(true);
    screen.send("key ctrl+s");
    screen.wait_for(false);
    let trace = screen.folder.call("run project take --json").objects();
    let abilities: Vec<_> =
        trace.iter().filter(|event| event["event"] == "ability_activated").map(|event| &event["ability"]).collect();

    assert_eq!(abilities, ["base_attack", "combo_attack", "final_attack"]);
    assert!(screen.folder.call("test project").out.contains("passed     take\n"));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn steps_are_cut_and_pasted_with_real_keys() {
    let screen = Screen::new(TestFolder::new("third-person"));
    let _program = screen.open();
    let steps = |keys: &str| {
        screen.send(keys);
        screen.wait_for(true);
        screen.send("sleep 1 key ctrl+s");
        screen.wait_for(false);
        let combo: serde_json::Value = serde_json::from_str(&screen.folder.text("project/combos/melee.json")).unwrap();
        combo["steps"].as_object().into_iter().flatten().map(|(id, _)| id.as_str()).collect::<Vec<_>>().join(" ")
    };

    assert_eq!(steps("key ctrl+a sleep 1 key ctrl+c sleep 1 key ctrl+v"), "combo combo_2 final final_2");
    assert_eq!(steps("key ctrl+a sleep 1 key ctrl+x"), "");
    assert_eq!(steps("key ctrl+v"), "combo combo_2 final final_2");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_click_that_comes_with_the_pointers_arrival_selects_the_node() {
    let screen = Screen::new(TestFolder::new("knight"));
    let _program = screen.open();
    let (x, y) = screen_position("Node third");

    screen.send(&format!("mousemove {x} {y} click 1 sleep 2 key Delete"));
    screen.wait_for(true);
    screen.send("key ctrl+s");
    screen.wait_for(false);
    let combo = screen.folder.text("project/combos/sword.json");
    assert!(!combo.contains("\"third\""));
    assert!(combo.contains("\"second\""));
}
