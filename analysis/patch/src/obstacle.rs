//! Why an edit cannot be written.

/// Each reads as the end of "the row is left, since".
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Obstacle {
    /// The reader's own words, which name the file.
    #[error("{0}")]
    Source(String),
    #[error("the source of {0} is not at hand")]
    NoSource(String),
    #[error("{0} is generated")]
    Generated(String),
    #[error("the tests run alike, but their source is neither the same nor the same but for its values")]
    SourcesDiffer,
    #[error("only you know what the test should check")]
    NeedsAnAssertion,
    #[error("the row is about only some cases of {0}")]
    SomeCases(String),
    #[error("{0} also runs in other classes")]
    Inherited(String),
    #[error("the edit of another row has already changed {0}")]
    Overtaken(String),
    #[error("{0} overrides another test, which would run in its place")]
    Overrides(String),
    #[error("other code in its file names {0}")]
    NamedElsewhere(String),
    #[error("{0} would be left with no test")]
    LastTest(String),
    #[error("{test} uses `{member}` of its own class")]
    UsesMember { test: String, member: String },
    #[error("`{name}` has another meaning in {class}")]
    NameClash { name: String, class: String },
    #[error("the tests of {0} are written for another framework")]
    OtherFramework(String),
    #[error("fewer than two of the shared statements can leave the tests")]
    TooLittleToMove,
    #[error("the local `{0}` is declared in a way that cannot become a field or a result")]
    AwkwardLocal(String),
    #[error("the value {0} cannot become a parameter")]
    AwkwardValue(String),
}

impl From<suitescope_source::Error> for Obstacle {
    fn from(error: suitescope_source::Error) -> Self {
        Self::Source(error.to_string())
    }
}
