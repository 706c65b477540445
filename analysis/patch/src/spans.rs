//! Where members and statements begin and end once their comments and lines are counted in.

use std::ops::Range;

use suitescope_source::{JavaFile, Node, Splice};

pub(crate) type Span = Range<usize>;

pub(crate) fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |end| end + 1)
}

/// Just past the line's end.
pub(crate) fn next_line(text: &str, offset: usize) -> usize {
    text[offset..].find('\n').map_or(text.len(), |end| offset + end + 1)
}

/// The white space with which the line at `offset` begins.
pub(crate) fn indentation(text: &str, offset: usize) -> &str {
    let line = &text[line_start(text, offset)..];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

pub(crate) fn starts_line(text: &str, offset: usize) -> bool {
    is_blank(&text[line_start(text, offset)..offset])
}

fn is_blank(text: &str) -> bool {
    text.trim().is_empty()
}

/// The comments that stand above a node and are about it: those not set apart by a blank line, and its Javadoc.
pub(crate) fn comments_above<'f>(java: &'f JavaFile, node: Node) -> &'f [Span] {
    let text = java.text();
    let previous_end = node.tokens().next().and_then(|token| token.previous()).map_or(0, |token| token.bytes().end);
    let comments = java.comments(previous_end..node.bytes().start);
    let mut first = comments.len();
    let mut start = node.bytes().start;
    for comment in comments.iter().rev() {
        let is_adjacent = text[comment.end..start].matches('\n').count() < 2;
        let is_own_javadoc = first == comments.len() && text[comment.clone()].starts_with("/**");
        let trails_other_code = !starts_line(text, comment.start) && text[comment.end..start].contains('\n');
        if trails_other_code || !(is_adjacent || is_own_javadoc) {
            break;
        }
        first -= 1;
        start = comment.start;
    }
    &comments[first..]
}

/// The end of a node, or of the comments that follow it and end its line.
pub(crate) fn end_with_comments(java: &JavaFile, node: Node) -> usize {
    let text = java.text();
    let mut end = node.bytes().end;
    for comment in java.comments(end..next_line(text, end)) {
        if !is_blank(&text[end..comment.start]) {
            break;
        }
        end = comment.end;
    }
    if is_blank(&text[end..next_line(text, end)]) { end } else { node.bytes().end }
}

pub(crate) fn with_comments(java: &JavaFile, node: Node) -> Span {
    comments_above(java, node).first().map_or(node.bytes().start, |first| first.start)..end_with_comments(java, node)
}

/// The text of each comment in a span.
pub(crate) fn comments(java: &JavaFile, span: Span) -> Vec<&str> {
    java.comments(span).iter().map(|comment| &java.text()[comment.clone()]).collect()
}

/// Takes members out, and leaves their neighbours spaced as they were.
pub(crate) fn remove_members(java: &JavaFile, members: &[Node]) -> Vec<Splice> {
    remove_all(java.text(), members.iter().map(|&member| with_comments(java, member)).collect())
}

/// As [`remove`]. Spans with only white space between them go as one, so that no blank line is claimed twice.
pub(crate) fn remove_all(text: &str, mut spans: Vec<Span>) -> Vec<Splice> {
    spans.sort_by_key(|span| span.start);
    let mut runs: Vec<Span> = Vec::new();
    for span in spans {
        match runs.last_mut() {
            Some(run) if is_blank(&text[run.end..span.start.max(run.end)]) => run.end = span.end,
            _ => runs.push(span),
        }
    }
    runs.into_iter().map(|run| remove(text, run)).collect()
}

/// Takes a span out: with its lines if it has them to itself, and with the blank lines that would be left over.
pub(crate) fn remove(text: &str, span: Span) -> Splice {
    let lines = line_start(text, span.start)..next_line(text, span.end);
    let rest_of_line = &text[span.end..lines.end];
    if !is_blank(rest_of_line) {
        return Splice::delete(span.start..lines.end - rest_of_line.trim_start().len());
    }
    if !starts_line(text, span.start) {
        return Splice::delete(text[..span.start].trim_end().len()..span.end);
    }
    let (before, after) = (text[..lines.start].trim_end(), text[lines.end..].trim_start());
    let blanks_above = next_line(text, before.len()).min(lines.start)..lines.start;
    let blanks_below = lines.end..line_start(text, text.len() - after.len()).max(lines.end);
    if before.ends_with('{') {
        Splice::delete(lines.start..blanks_below.end)
    } else if after.starts_with('}') || !blanks_below.is_empty() {
        Splice::delete(blanks_above.start..lines.end)
    } else {
        Splice::delete(lines)
    }
}

/// The text of a span after these splices, which lie within it.
pub(crate) fn rewritten(text: &str, span: Span, mut splices: Vec<Splice>) -> String {
    splices.sort_by_key(|splice| (splice.span.start, splice.span.end));
    let mut result = String::new();
    let mut copied = span.start;
    for splice in splices {
        result += &text[copied..splice.span.start.clamp(copied, span.end)];
        result += &splice.text;
        copied = splice.span.end.clamp(copied, span.end);
    }
    result + &text[copied..span.end]
}
