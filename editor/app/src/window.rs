pub fn open(_: crate::Embedded, _: Option<std::path::PathBuf>) -> anyhow::Result<()> {
    anyhow::bail!("no window")
}
