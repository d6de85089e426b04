//! Imports point down the README's table of layers, and no modules import each other in a circle.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// A path from the crate's root.
type Name = Vec<String>;

/// Every module's code, without its comments and tests.
fn read_modules(folder: &Path, parent: &Name, found: &mut BTreeMap<Name, String>) {
    for path in fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        let stem = path.file_stem().unwrap().to_str().unwrap();
        let name = [&parent[..], &[stem.to_owned()]].concat();
        if path.is_dir() {
            read_modules(&path, &name, found);
        } else if path.extension().unwrap_or_default() == "rs"
            && !["tests", "lib", "main"].contains(&stem)
        {
            let text = fs::read_to_string(&path).unwrap();
            let lines = text.lines().take_while(|&line| line != "mod tests {");
            let code = lines.map(|line| line.split("//").next().unwrap().trim());
            let name = if stem == "mod" { parent.clone() } else { name };
            found.insert(name, code.collect::<Vec<_>>().join(" "));
        }
    }
}

/// Adds the paths of the tree at the start of `text`, such as `a::{b, c::d}`. Returns the rest.
fn expand<'a>(text: &'a str, mut path: Name, paths: &mut Vec<Name>) -> &'a str {
    if let Some(mut rest) = text.strip_prefix('{') {
        while !rest.trim_start().starts_with('}') {
            rest = expand(rest.trim_start(), path.clone(), paths);
            rest = rest[rest.find([',', '}']).unwrap()..].trim_start_matches([',', ' ']);
        }
        return &rest.trim_start()[1..];
    }
    let rest = text.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
    match &text[..text.len() - rest.len()] {
        "crate" => path.clear(),
        "super" => _ = path.pop(),
        "self" => {}
        word => path.push(word.to_owned()),
    }
    if let Some(rest) = rest.strip_prefix("::") {
        return expand(rest, path, paths);
    }
    paths.push(path);
    rest
}

/// The paths in `code` that follow `marker`, as seen from `module`.
fn paths_after(marker: &str, module: &Name, code: &str) -> Vec<Name> {
    let mut paths = Vec::new();
    for (at, _) in code
        .match_indices(marker)
        .filter(|&(at, _)| !code[..at].ends_with("::"))
    {
        let text = &code[at..];
        expand(
            text.strip_prefix("use ").unwrap_or(text),
            module.clone(),
            &mut paths,
        );
    }
    paths
}

/// Each module with the modules that define what it names.
fn imports() -> Vec<(Name, Name)> {
    let mut modules = BTreeMap::new();
    read_modules(
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("src"),
        &Name::new(),
        &mut modules,
    );
    let module_of = |path: &Name| {
        let mut prefixes = (1..=path.len()).rev().map(|length| path[..length].to_vec());
        prefixes.find(|prefix| modules.contains_key(prefix))
    };
    let origin = |path: Name| {
        let Some(module) = module_of(&path) else {
            panic!("crate::{} must be named by its layer", path.join("::"));
        };
        let passed_on = paths_after("use ", &module, &modules[&module]);
        let source = passed_on
            .iter()
            .find(|used| used.last() == path.get(module.len()));
        source
            .and_then(module_of)
            .filter(|source| source.starts_with(&module))
            .unwrap_or(module)
    };
    let mut imports = Vec::new();
    for (module, code) in &modules {
        let paths = ["crate::", "super::"].map(|marker| paths_after(marker, module, code));
        imports.extend(
            paths
                .into_iter()
                .flatten()
                .map(|path| (module.clone(), origin(path))),
        );
    }
    imports
}

#[test]
fn imports_point_down_the_table_in_the_readme() {
    let (_, table) = include_str!("../../README.md")
        .split_once("| In `src/` |")
        .unwrap();
    let rows: Vec<&str> = table
        .lines()
        .skip(2)
        .map_while(|row| row.split('|').nth(1))
        .collect();
    let row_of = |name: &Name| {
        let spellings = [format!("`{}/`", name[0]), format!("`{}.rs`", name[0])];
        let row = rows
            .iter()
            .position(|row| spellings.iter().any(|name| row.contains(name)));
        row.unwrap_or_else(|| panic!("the README has no row for {}", name[0]))
    };
    let imports = imports();
    assert!(imports.len() > 300, "{}", imports.len());
    for (from, to) in imports {
        assert!(
            row_of(&from) < row_of(&to) || from[0] == to[0],
            "{} imports {}",
            from.join("::"),
            to.join("::")
        );
    }
}

/// A folder counts as one module to its neighbours, and may share its own items with its files.
#[test]
fn no_imports_go_in_a_circle() {
    let mut edges = BTreeSet::new();
    for (from, to) in imports() {
        if let Some(fork) = from.iter().zip(&to).position(|(one, other)| one != other) {
            edges.insert((from[..=fork].join("::"), to[..=fork].join("::")));
        }
    }
    // What imports nothing, or is imported by nothing, is on no circle.
    loop {
        let before = edges.clone();
        edges.retain(|(from, to)| {
            before.iter().any(|edge| edge.0 == *to) && before.iter().any(|edge| edge.1 == *from)
        });
        if edges == before {
            break;
        }
    }
    assert!(edges.is_empty(), "{edges:#?}");
}
