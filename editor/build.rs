//! Says which folders the binary embeds, and gives the Windows download its icon and version.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=icons");
    println!("cargo::rerun-if-changed=sample-projects");
    #[cfg(feature = "windows-download")]
    if std::env::var_os("CARGO_CFG_WINDOWS").is_some() {
        const ICON: &str = "editor/packaging/combowright.ico";
        println!("cargo::rerun-if-changed={ICON}");
        let mut resource = winresource::WindowsResource::new();
        resource.set_icon(ICON).set("ProductName", "Combowright").set("FileDescription", "Combowright").compile()?;
    }
    Ok(())
}
