//! The binary embeds these folders, so a new file in them needs a new build.

fn main() {
    println!("cargo::rerun-if-changed=icons");
    println!("cargo::rerun-if-changed=sample-projects");
}
