//! The coordinates of a published artifact.

use std::fmt;

use serde::Serialize;

/// Maven's `GROUP:ARTIFACT:VERSION`.
#[derive(Clone, Debug, Serialize)]
pub struct Release {
    pub group: String,
    pub artifact: String,
    pub version: String,
}

impl fmt::Display for Release {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}:{}:{}", self.group, self.artifact, self.version)
    }
}

impl Release {
    /// From `GROUP:ARTIFACT:VERSION`. Only plain words pass, since they go into a POM and into paths.
    pub fn parse(coordinates: &str) -> Option<Self> {
        let is_word = |part: &str| {
            part.starts_with(|c: char| c.is_ascii_alphanumeric())
                && part.chars().all(|c| c.is_ascii_alphanumeric() || "._-+".contains(c))
        };
        match coordinates.split(':').collect::<Vec<_>>()[..] {
            [group, artifact, version] if [group, artifact, version].into_iter().all(is_word) => {
                Some(Self { group: group.into(), artifact: artifact.into(), version: version.into() })
            }
            _ => None,
        }
    }

    /// Its element in a POM, with `more` inside.
    pub(crate) fn dependency(&self, more: &str) -> String {
        let Self { group, artifact, version } = self;
        let names =
            format!("<groupId>{group}</groupId><artifactId>{artifact}</artifactId><version>{version}</version>");
        format!("<dependency>{names}{more}</dependency>")
    }
}
