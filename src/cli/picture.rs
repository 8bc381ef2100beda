//! The flag `--picture`, which `solve` and `check` share.

use std::path::PathBuf;

use anyhow::{Result, bail};
use puzzledrop_core::picture::{Scene, TooLarge};

use super::smooth_png::write_svg_as_png;
use super::{Options, files};

#[derive(Clone)]
pub struct PictureFile {
    pub path: PathBuf,
    is_png: bool,
}

impl PictureFile {
    pub fn parse(path: PathBuf) -> Result<Self, &'static str> {
        match path.extension().map(|extension| extension.to_string_lossy().to_lowercase()).as_deref() {
            Some("svg") => Ok(Self { path, is_png: false }),
            Some("png") => Ok(Self { path, is_png: true }),
            _ => Err("the picture's name must end in .svg or .png"),
        }
    }

    /// `why_none` is the error if there is no scene.
    pub fn write(&self, scene: Option<&Result<Scene, TooLarge>>, why_none: &str, options: &Options) -> Result<()> {
        match scene {
            None => bail!("there is no picture: {why_none}"),
            Some(Ok(scene)) if self.is_png => files::write(Some(&self.path), |out| {
                if scene.has_large_cells() { write_svg_as_png(&scene.svg(), out) } else { scene.write_plain_png(out) }
            })?,
            Some(Ok(scene)) if scene.fits_svg() => files::write_text(Some(&self.path), &scene.svg())?,
            Some(_) => options.remark("note: the picture is left out: it would be too large to be useful"),
        }
        Ok(())
    }
}
