//! Field and method descriptors.

use crate::binary_name;

/// The descriptor of each parameter.
pub fn parameters(method: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut rest = method.get(1..).unwrap_or_default();
    std::iter::from_fn(move || {
        let element = rest.iter().position(|&byte| byte != b'[')?;
        let last = match rest[element] {
            b')' => return None,
            b'L' => rest.iter().position(|&byte| byte == b';')?,
            _ => element,
        };
        rest.split_off(..=last)
    })
}

pub fn return_type(method: &[u8]) -> &[u8] {
    method.get(parameters(method).map(<[u8]>::len).sum::<usize>() + 2..).unwrap_or_default()
}

/// How many stack or local slots a value of this type takes.
pub fn slots(field: &[u8]) -> u32 {
    match field {
        b"V" => 0,
        b"J" | b"D" => 2,
        _ => 1,
    }
}

/// The internal name of the class in `Lx/Y;` or `[[Lx/Y;`.
pub fn class_in(field: &[u8]) -> Option<&[u8]> {
    field[field.iter().position(|&byte| byte != b'[')?..].strip_prefix(b"L")?.strip_suffix(b";")
}

/// `[Ljava/lang/String;` as `java.lang.String[]`.
pub fn type_name(field: &[u8]) -> String {
    let dimensions = field.iter().take_while(|&&byte| byte == b'[').count();
    let element = match &field[dimensions..] {
        b"B" => "byte".into(),
        b"C" => "char".into(),
        b"D" => "double".into(),
        b"F" => "float".into(),
        b"I" => "int".into(),
        b"J" => "long".into(),
        b"S" => "short".into(),
        b"Z" => "boolean".into(),
        b"V" => "void".into(),
        other => binary_name(class_in(other).unwrap_or(other)),
    };
    element + &"[]".repeat(dimensions)
}

/// `(I[J)V` as `int,long[]`.
pub fn parameter_list(method: &[u8]) -> String {
    parameters(method).map(type_name).collect::<Vec<_>>().join(",")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_descriptor_is_listed_as_source_would_have_it() {
        let method = b"(I[[JLa/B$C;[La/L;)[D";
        assert_eq!(parameter_list(method), "int,long[][],a.B$C,a.L[]");
        assert_eq!(return_type(method), b"[D");
    }

    #[test]
    fn a_cut_descriptor_gives_its_whole_parameters() {
        assert_eq!(parameter_list(b"(ILa/B"), "int");
    }
}
