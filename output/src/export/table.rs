//! CSV with one row for each test and method.

use std::borrow::Cow;
use std::io::{self, Write};

use suitescope_profile::Profile;

pub(super) fn write(profile: &Profile, out: &mut dyn Write) -> io::Result<()> {
    let has_receivers = profile.run.receiver_cap > 0;
    let mut table = csv::Writer::from_writer(out);
    table.write_record(["test", "method", "calls", "receivers"]).map_err(into_io_error)?;
    for test in &profile.tests {
        let id = inert(&test.id);
        for call in &test.calls {
            let method = inert(&profile.method(call.method).id);
            let receivers = if has_receivers { call.receivers.to_string() } else { String::new() };
            table.write_record([&*id, &*method, &call.calls.to_string(), &receivers]).map_err(into_io_error)?;
        }
    }
    table.flush()
}

/// The library's own conversion hides the kind of an I/O error, and a closed pipe must still be known as one.
fn into_io_error(error: csv::Error) -> io::Error {
    let message = error.to_string();
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        _ => io::Error::other(message),
    }
}

/// A spreadsheet would run a cell that starts like a formula. An apostrophe makes it text.
fn inert(text: &str) -> Cow<'_, str> {
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}").into() } else { text.into() }
}
