//! The `combowright` program: the editor and its command line, with the icons and the samples built in.

use combowright_app::Embedded;
use include_dir::{Dir, include_dir};

static ICONS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/icons");
static SAMPLES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/sample-projects");

pub fn main() -> std::process::ExitCode {
    combowright_app::main(Embedded { icons: &ICONS, samples: &SAMPLES })
}
