//! Finding a Python program's main file, and starting it so that its imports work.

use std::path::Path;

use puzzledrop_files::platform::shown;

use super::sources::{argument, folder_of};
use super::{BuildError, Builder, words};

/// Its arguments are the folder above the package, the main file's own folder, and the module.
const START_MODULE: &str = "import runpy, sys; sys.path[:0] = sys.argv[1:3]; module = sys.argv[3]; del sys.argv[1:4]; \
    runpy.run_module(module, run_name='__main__', alter_sys=True)";

/// The modules that a source imports, each with its dots.
fn imports(source: &str) -> impl Iterator<Item = &str> {
    let lines =
        source.lines().map(str::trim_start).filter(|line| line.starts_with("import ") || line.starts_with("from "));
    lines.flat_map(|line| line.split([' ', ',']))
}

/// Whether the sources in a folder of this name import one another as parts of a package.
pub fn is_package(name: &str, sources: &[String]) -> bool {
    let mut modules = sources.iter().flat_map(|source| imports(source));
    modules.any(|module| module.starts_with('.') || module.split('.').next() == Some(name))
}

impl Builder<'_> {
    pub(super) fn python_command(&self) -> Result<Vec<String>, BuildError> {
        let all = self.sources.with_extension(&["py"]);
        let texts: Vec<String> = all.iter().map(|file| self.sources.text(file)).collect();
        let main = self.python_main(&all, &texts)?;
        let is_top =
            |folder: &&Path| folder.file_name().is_some_and(|name| is_package(&name.to_string_lossy(), &texts));
        let Some(package) = main.ancestors().skip(1).filter(is_top).last() else {
            return Ok(words(&["python3", &argument(main)]));
        };
        let above = folder_of(package);
        let module = shown(&main.strip_prefix(above).unwrap_or(main).with_extension("")).replace('/', ".");
        Ok(words(&["python3", "-c", START_MODULE, &argument(above), &argument(folder_of(main)), &module]))
    }

    fn python_main<'p>(&self, all: &[&'p Path], texts: &[String]) -> Result<&'p Path, BuildError> {
        let imported: Vec<&str> =
            texts.iter().flat_map(|text| imports(text)).flat_map(|module| module.split('.')).collect();
        let is_script = |(file, text): &(&&Path, &String)| {
            let is_module =
                file.file_stem().is_some_and(|stem| stem == "__init__" || imported.iter().any(|&name| stem == name));
            !is_module && !imports(text).any(|module| matches!(module, "unittest" | "pytest" | "setuptools"))
        };
        let named = |name: &str| all.iter().copied().filter(|file| file.ends_with(name)).collect();
        let meant =
            all.iter().copied().filter(|file| file.file_stem().zip(self.name).is_some_and(|(stem, name)| stem == name));
        let scripts: Vec<&Path> = all.iter().zip(texts).filter(is_script).map(|(&file, _)| file).collect();
        let meant = meant.filter(|file| scripts.contains(file)).collect();
        let lists: [Vec<&Path>; 4] = [meant, named("__main__.py"), named("main.py"), scripts];
        self.choose(lists.iter().find(|list| !list.is_empty()).map_or(all, Vec::as_slice))
    }
}
