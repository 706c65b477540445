//! Reads the classes that a method's stack map frames name, which the verifier may load.

use suitescope_classfile::{ClassFile, Code, Pool, Reader, Result};

/// Distinct and sorted. Of a malformed table, those before its fault.
pub(super) fn classes_in_frames<'a>(class: &ClassFile<'a>, code: &Code) -> Vec<&'a [u8]> {
    let mut names = Vec::new();
    for table in code.attributes.iter().filter(|attribute| attribute.name == b"StackMapTable") {
        let _ = Reader::new(table.data).list(|reader| read_frame(reader, &class.pool, &mut names));
    }
    names.sort_unstable();
    names.dedup();
    names
}

/// The kinds are those of JVMS 4.7.4.
fn read_frame<'a>(reader: &mut Reader, pool: &Pool<'a>, names: &mut Vec<&'a [u8]>) -> Result<()> {
    let kind = reader.u8()?;
    if kind >= 128 {
        let _offset = reader.u16()?;
    }
    match kind {
        // One item on the stack.
        64..=127 | 247 => read_type(reader, pool, names)?,
        // One to three more locals.
        252..=254 => {
            for _ in 251..kind {
                read_type(reader, pool, names)?;
            }
        }
        255 => {
            let _locals = reader.list(|reader| read_type(reader, pool, names))?;
            let _stack = reader.list(|reader| read_type(reader, pool, names))?;
        }
        _ => {}
    }
    Ok(())
}

fn read_type<'a>(reader: &mut Reader, pool: &Pool<'a>, names: &mut Vec<&'a [u8]>) -> Result<()> {
    const OBJECT: u8 = 7;
    const UNINITIALISED: u8 = 8;
    match reader.u8()? {
        OBJECT => names.push(pool.class(reader.u16()?)?),
        UNINITIALISED => {
            let _offset_of_new = reader.u16()?;
        }
        _ => {}
    }
    Ok(())
}
