//! CSV with one row for each test and method.

use std::borrow::Cow;
use std::io::{self, Write};

use suitescope_profile::Profile;

pub(super) fn write(profile: &Profile, out: &mut dyn Write) -> io::Result<()> {
    let mut table = csv::Writer::from_writer(out);
    let mut row = |cells: [&str; 4]| {
        // The reader's own error is kept, so that a closed pipe is still known as one.
        table.write_record(cells).map_err(|error| match error.into_kind() {
            csv::ErrorKind::Io(error) => error,
            other => io::Error::other(format!("{other:?}")),
        })
    };
    row(["test", "method", "calls", "receivers"])?;
    for test in &profile.tests {
        let id = inert(&test.id);
        for call in &test.calls {
            let receivers = if profile.run.receiver_cap > 0 { call.receivers.to_string() } else { String::new() };
            row([&id, &inert(&profile.method(call.method).id), &call.calls.to_string(), &receivers])?;
        }
    }
    table.flush()
}

/// A spreadsheet would run a cell that starts like a formula. An apostrophe makes it text.
fn inert(text: &str) -> Cow<'_, str> {
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}").into() } else { text.into() }
}
