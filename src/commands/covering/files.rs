//! Finds the program's source file that a path or a part of one names.

use suitescope_profile::{Found, MethodIndex, ProfileFile, Role, SourceFile, StoreError};

/// Takes the file's id, an ending of it such as `Cart.java`, or a longer path such as `src/main/java/shop/Cart.java`.
pub fn find_file(profile: &ProfileFile, typed: &str) -> Result<Found<MethodIndex>, StoreError> {
    let typed = typed.trim().replace('\\', "/");
    let typed = typed.trim_start_matches("./");
    // An exact id is found without reading every file's row.
    let position = profile.files.partition_point(|file| file.path.as_str() < typed)?;
    if let Ok(file) = profile.files.get(position)
        && file.path == typed
        && file.role == Role::Program
    {
        return Ok(Ok((file.path.clone(), file.methods.clone())));
    }
    Ok(match_ending(profile.files.all()?, typed))
}

fn match_ending(mut files: Vec<SourceFile>, typed: &str) -> Found<MethodIndex> {
    files.retain(|file| file.role == Role::Program);
    let within_typed = files.iter().filter(|file| ends_in(typed, &file.path));
    if let Some(longest) = within_typed.max_by_key(|file| file.path.len()) {
        return Ok((longest.path.clone(), longest.methods.clone()));
    }
    files.retain(|file| ends_in(&file.path, typed));
    match &files[..] {
        [only] => Ok((only.path.clone(), only.methods.clone())),
        _ => Err(files.into_iter().map(|file| file.path).collect()),
    }
}

/// Whether `ending` is some whole last parts of `path`, and not all of it.
fn ends_in(path: &str, ending: &str) -> bool {
    path.strip_suffix(ending).is_some_and(|head| head.ends_with('/'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(typed: &str, expected: Result<&str, &[&str]>) {
        let paths = ["old/shop/Cart.java", "shop/Cart.java", "shop/Till.java"];
        let files = paths.map(|path| SourceFile { path: path.into(), ..SourceFile::default() });
        match match_ending(files.into(), typed) {
            Ok((path, _)) => assert_eq!(Ok(path.as_str()), expected),
            Err(candidates) => assert_eq!(candidates, expected.unwrap_err()),
        }
    }

    #[test]
    fn an_ending_names_a_file_only_if_it_is_whole_and_unique() {
        check("Till.java", Ok("shop/Till.java"));
        check("ill.java", Err(&[]));
        check("Cart.java", Err(&["old/shop/Cart.java", "shop/Cart.java"]));
    }

    #[test]
    fn a_longer_path_names_the_longest_id_that_it_ends_in() {
        check("src/old/shop/Cart.java", Ok("old/shop/Cart.java"));
        check("src/shop/Cart.java", Ok("shop/Cart.java"));
    }
}
