//! `combowright-editor.exe`: the same program, marked so that Windows opens no console for it.
//!
//! It cannot replace `combowright.exe`, because a terminal neither waits for such a program nor shows what it prints.
#![windows_subsystem = "windows"]

#[path = "../main.rs"]
mod program;

fn main() -> std::process::ExitCode {
    program::main()
}
