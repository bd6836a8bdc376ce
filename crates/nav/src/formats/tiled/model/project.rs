//! The `.tiled-project` file, which alone holds the default values of custom classes.

use std::path::{Path, PathBuf};

use super::properties::{Classes, Properties};
use crate::formats::input::{ReadCause, Result, files, text};
use crate::formats::options::MapOptions;
use crate::formats::tiled::syntax;

/// How deep classes may be members of classes.
const MAX_NESTING: usize = 8;

/// The project in the folder of `map`, or in the nearest one above. Of several, the first by name.
fn find_project(map: &Path) -> Option<PathBuf> {
    let is_project = |file: &PathBuf| file.extension().is_some_and(|it| it == "tiled-project");
    map.canonicalize().ok()?.ancestors().skip(1).find_map(|folder| {
        let files = folder.read_dir().ok()?.filter_map(|entry| Some(entry.ok()?.path()));
        files.filter(|file| is_project(file) && file.is_file()).min()
    })
}

pub(crate) fn classes(map: &Path, options: &MapOptions, load: files::Load) -> Result<Classes> {
    let file =
        options.project.clone().or_else(|| options.finds_project.then(|| find_project(map))?);
    let Some(file) = &file else { return Ok(Classes::new()) };
    let bytes = load(file).map_err(|error| ReadCause::Io(error).in_file(file))?;
    let mut project = syntax::parse(&text::decode(&bytes, file)?, file, "project")?;
    // A string with no default is not a flag that is set.
    for members in project.children.iter_mut().flat_map(|class| &mut class.children) {
        members.children.retain(|it| it.get("value").is_some() || it.get("type") == Some("class"));
    }
    let mut classes = Classes::new();
    // A class may come before those of its members, so each round resolves one more level.
    for _ in 0..MAX_NESTING {
        let types = project.named("propertytype").filter(|it| it.get("type") == Some("class"));
        classes = types
            .filter_map(|class| Some((class.get("name")?.into(), Properties::own(class, &classes))))
            .collect();
    }
    Ok(classes)
}
