//! Writes a profile, or its mutants, in the formats that other tools read.
//!
//! A format is a file with a `write` function, and an entry in this one. The command line takes its list from here.

mod cobertura;
mod jacoco;
mod junit;
mod lcov;
pub(crate) mod lines;
mod measured;
pub(crate) mod mutated;
mod mutation_json;
mod pit;
pub mod selection;
mod table;
mod testwise;
mod xml;

use std::io::{self, Write};
use std::path::Path;
use std::sync::LazyLock;

use clap::ValueEnum;
use clap::builder::PossibleValue;
use suitescope_mutants::Mutation;
use suitescope_profile::Profile;

use self::mutated::{MutatedFile, mutated_files};

/// What `export` takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AnyFormat {
    OfProfile(Format),
    OfMutants(MutantFormat),
}

impl ValueEnum for AnyFormat {
    fn value_variants<'a>() -> &'a [Self] {
        static ALL: LazyLock<Vec<AnyFormat>> = LazyLock::new(|| {
            let of_profile = Format::value_variants().iter().copied().map(AnyFormat::OfProfile);
            of_profile.chain(MutantFormat::value_variants().iter().copied().map(AnyFormat::OfMutants)).collect()
        });
        &ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        match self {
            Self::OfProfile(format) => format.to_possible_value(),
            Self::OfMutants(format) => format.to_possible_value(),
        }
    }
}

/// Each name, in kebab case, is what users type, and each comment is its line in `--help`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// Coverage, as JaCoCo reports it
    JacocoXml,
    /// Coverage, as Cobertura reports it
    Cobertura,
    /// Coverage, as an LCOV tracefile
    Lcov,
    /// Each test's lines, as Teamscale's testwise JSON
    Testwise,
    /// Each test's outcome and time
    JunitXml,
    /// Each test's calls and receivers, by method
    Csv,
}

impl Format {
    /// Whether it holds lines, and so has to leave out the methods that are unmeasured.
    pub fn holds_coverage(self) -> bool {
        match self {
            Self::JacocoXml | Self::Cobertura | Self::Lcov | Self::Testwise => true,
            Self::JunitXml | Self::Csv => false,
        }
    }
}

/// Paths of sources under `base` are written relative to it.
pub fn write(format: Format, profile: &Profile, base: &Path, out: &mut dyn Write) -> io::Result<()> {
    match format {
        Format::JacocoXml => jacoco::write(profile, out),
        Format::Cobertura => cobertura::write(profile, out),
        Format::Lcov => lcov::write(profile, base, out),
        Format::Testwise => testwise::write(profile, out),
        Format::JunitXml => junit::write(profile, out),
        Format::Csv => table::write(profile, out),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum MutantFormat {
    /// The mutants, in Stryker's mutation-testing-report-schema
    MutationJson,
    /// The mutants, as PIT's mutations.xml
    PitXml,
    /// The same with every mutant's tests, as PIT's fullMutationMatrix has them
    PitMatrixXml,
}

/// An export of mutants, with the sources that its format holds already read.
pub struct MutantExport<'a> {
    format: MutantFormat,
    profile: &'a Profile,
    mutation: &'a Mutation,
    files: Vec<MutatedFile<'a>>,
}

impl<'a> MutantExport<'a> {
    /// `mutation` has to fit `profile`.
    pub fn new(format: MutantFormat, profile: &'a Profile, mutation: &'a Mutation) -> Self {
        let files = match format {
            MutantFormat::MutationJson => mutated_files(profile, mutation),
            MutantFormat::PitXml | MutantFormat::PitMatrixXml => Vec::new(),
        };
        Self { format, profile, mutation, files }
    }

    /// Why each source file that the export lacks could not be used.
    pub fn missing_sources(&self) -> Vec<&suitescope_source::Error> {
        self.files.iter().filter_map(|file| file.text.as_ref().err()).collect()
    }

    /// Paths of sources under `base` are written relative to it.
    pub fn write(&self, base: &Path, out: &mut dyn Write) -> io::Result<()> {
        match self.format {
            MutantFormat::MutationJson => mutation_json::write(self.profile, self.mutation, &self.files, base, out),
            MutantFormat::PitXml => pit::write(self.mutation, pit::Tests::OneKiller, out),
            MutantFormat::PitMatrixXml => pit::write(self.mutation, pit::Tests::Lists, out),
        }
    }
}

#[cfg(test)]
mod tests {
    use expect_test::{Expect, expect};

    use super::*;
    use crate::sample;

    #[track_caller]
    fn check(format: Format, profile: &Profile, expected: Expect) {
        let mut out = Vec::new();
        write(format, profile, Path::new("/project"), &mut out).unwrap();
        let version = concat!("suitescope ", env!("CARGO_PKG_VERSION"));
        expected.assert_eq(&String::from_utf8(out).unwrap().replace(version, "suitescope VERSION"));
    }

    fn exported(format: MutantFormat, profile: &Profile, mutation: &Mutation, base: &Path) -> String {
        let mut out = Vec::new();
        MutantExport::new(format, profile, mutation).write(base, &mut out).unwrap();
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn mutation_json_spans_a_lines_text_as_javascript_counts_it() {
        let folder = tempfile::tempdir().unwrap();
        let text = "class Cart {\r\n\r\tif (a < b) say(\"😀\"); \r\n";
        std::fs::create_dir_all(folder.path().join("src/shop")).unwrap();
        std::fs::write(folder.path().join("src/shop/Cart.java"), text).unwrap();
        let mut profile = sample::profile();
        profile.files[0].found = Some((folder.path().join("src"), suitescope_profile::content_hash(text.as_bytes())));

        let json = exported(MutantFormat::MutationJson, &profile, &sample::mutation(), folder.path());
        let report: serde_json::Value = serde_json::from_str(&json).unwrap();
        let file = &report["files"]["src/shop/Cart.java"];
        assert_eq!(file["source"], "class Cart {\n\n\tif (a < b) say(\"😀\"); \n");
        let location = serde_json::json!({"start": {"line": 3, "column": 2}, "end": {"line": 3, "column": 23}});
        assert_eq!(file["mutants"][0]["location"], location);
    }

    #[test]
    fn mutation_json_has_blank_lines_for_a_source_that_is_missing() {
        let (profile, mutation) = (sample::profile(), sample::mutation());
        assert_eq!(MutantExport::new(MutantFormat::MutationJson, &profile, &mutation).missing_sources().len(), 1);
        let json = exported(MutantFormat::MutationJson, &profile, &mutation, Path::new("/project"));
        expect![[r#"
            "files":{"shop/Cart.java":{"language":"java","source":"\n\n\n\n\n\n\n\n\n","mutants":[{"id":"a1","mutatorName":"boundary","description":"< became <=","location":{"start":{"line":3,"column":1},"end":{"line":3,"column":1}},"status":"Killed","coveredBy":["0","1"],"killedBy":["0"]},{"id":"b2","mutatorName":"return-zero","description":"the result became 0","location":{"start":{"line":9,"column":1},"end":{"line":9,"column":1}},"status":"NoCoverage","coveredBy":[],"killedBy":[]}]}},"testFiles":{"shop.CartTest":{"tests":[{"id":"0","name":"shop.CartTest#adds"},{"id":"1","name":"shop.CartTest#this|that"}]}}}
        "#]].assert_eq(&json[json.find("\"files\"").unwrap()..]);
    }

    #[test]
    fn pit_xml_has_one_killer_or_else_the_lists_of_a_matrix() {
        let (profile, mut mutation) = (sample::profile(), sample::mutation());
        expect![[r#"
            <?xml version="1.0" encoding="UTF-8"?>
            <mutations>
             <mutation detected="true" status="KILLED" numberOfTestsRun="1">
              <sourceFile>Cart.java</sourceFile>
              <mutatedClass>shop.Cart</mutatedClass>
              <mutatedMethod>add</mutatedMethod>
              <methodDescription>(II)V</methodDescription>
              <lineNumber>3</lineNumber>
              <mutator>org.pitest.mutationtest.engine.gregor.mutators.ConditionalsBoundaryMutator</mutator>
              <indexes>
               <index>2</index>
              </indexes>
              <blocks>
               <block>0</block>
              </blocks>
              <killingTest>shop.CartTest.adds</killingTest>
              <description>&lt; became &lt;=</description>
             </mutation>
             <mutation detected="false" status="NO_COVERAGE" numberOfTestsRun="0">
              <sourceFile>Cart.java</sourceFile>
              <mutatedClass>shop.Cart$Line</mutatedClass>
              <mutatedMethod>total</mutatedMethod>
              <methodDescription>()I</methodDescription>
              <lineNumber>9</lineNumber>
              <mutator>org.pitest.mutationtest.engine.gregor.mutators.returns.PrimitiveReturnsMutator</mutator>
              <indexes>
               <index>2</index>
              </indexes>
              <blocks>
               <block>0</block>
              </blocks>
              <killingTest/>
              <description>the result became 0</description>
             </mutation>
            </mutations>
        "#]]
        .assert_eq(&exported(MutantFormat::PitXml, &profile, &mutation, Path::new("")));

        mutation.is_matrix = true;
        let xml = exported(MutantFormat::PitMatrixXml, &profile, &mutation, Path::new(""));
        let of_tests = xml.lines().filter(|line| line.contains("Tests")).map(str::trim).take(4);
        expect![[r#"
            <mutation detected="true" status="KILLED" numberOfTestsRun="2">
            <killingTests>shop.CartTest.adds</killingTests>
            <succeedingTests>shop.CartTest.this\u007cthat</succeedingTests>
            <coveringTests>shop.CartTest.adds|shop.CartTest.this\u007cthat</coveringTests>"#]]
        .assert_eq(&of_tests.collect::<Vec<_>>().join("\n"));
    }

    #[test]
    fn jacoco_sums_its_counters_from_method_to_report() {
        check(
            Format::JacocoXml,
            &sample::profile(),
            expect![[r#"
            <?xml version="1.0" encoding="UTF-8"?>
            <!DOCTYPE report PUBLIC "-//JACOCO//DTD Report 1.1//EN" "report.dtd">
            <report name="shop">
             <package name="shop">
              <class name="shop/Cart" sourcefilename="Cart.java">
               <method name="add" desc="(II)V" line="3">
                <counter type="INSTRUCTION" missed="2" covered="4"/>
                <counter type="BRANCH" missed="1" covered="1"/>
                <counter type="LINE" missed="1" covered="2"/>
                <counter type="COMPLEXITY" missed="1" covered="1"/>
                <counter type="METHOD" missed="0" covered="1"/>
               </method>
               <counter type="INSTRUCTION" missed="2" covered="4"/>
               <counter type="BRANCH" missed="1" covered="1"/>
               <counter type="LINE" missed="1" covered="2"/>
               <counter type="COMPLEXITY" missed="1" covered="1"/>
               <counter type="METHOD" missed="0" covered="1"/>
               <counter type="CLASS" missed="0" covered="1"/>
              </class>
              <class name="shop/Cart$Line" sourcefilename="Cart.java">
               <method name="total" desc="()I" line="9">
                <counter type="INSTRUCTION" missed="2" covered="0"/>
                <counter type="LINE" missed="1" covered="0"/>
                <counter type="COMPLEXITY" missed="1" covered="0"/>
                <counter type="METHOD" missed="1" covered="0"/>
               </method>
               <counter type="INSTRUCTION" missed="2" covered="0"/>
               <counter type="LINE" missed="1" covered="0"/>
               <counter type="COMPLEXITY" missed="1" covered="0"/>
               <counter type="METHOD" missed="1" covered="0"/>
               <counter type="CLASS" missed="1" covered="0"/>
              </class>
              <sourcefile name="Cart.java">
               <line nr="3" mi="0" ci="2" mb="1" cb="1"/>
               <line nr="4" mi="0" ci="2" mb="0" cb="0"/>
               <line nr="5" mi="2" ci="0" mb="0" cb="0"/>
               <line nr="9" mi="2" ci="0" mb="0" cb="0"/>
               <counter type="INSTRUCTION" missed="4" covered="4"/>
               <counter type="BRANCH" missed="1" covered="1"/>
               <counter type="LINE" missed="2" covered="2"/>
               <counter type="COMPLEXITY" missed="2" covered="1"/>
               <counter type="METHOD" missed="1" covered="1"/>
               <counter type="CLASS" missed="1" covered="1"/>
              </sourcefile>
              <counter type="INSTRUCTION" missed="4" covered="4"/>
              <counter type="BRANCH" missed="1" covered="1"/>
              <counter type="LINE" missed="2" covered="2"/>
              <counter type="COMPLEXITY" missed="2" covered="1"/>
              <counter type="METHOD" missed="1" covered="1"/>
              <counter type="CLASS" missed="1" covered="1"/>
             </package>
             <counter type="INSTRUCTION" missed="4" covered="4"/>
             <counter type="BRANCH" missed="1" covered="1"/>
             <counter type="LINE" missed="2" covered="2"/>
             <counter type="COMPLEXITY" missed="2" covered="1"/>
             <counter type="METHOD" missed="1" covered="1"/>
             <counter type="CLASS" missed="1" covered="1"/>
            </report>
        "#]],
        );
    }

    #[test]
    fn cobertura_has_one_class_for_a_file() {
        check(
            Format::Cobertura,
            &sample::profile(),
            expect![[r#"
            <?xml version="1.0" encoding="UTF-8"?>
            <coverage line-rate="0.5" branch-rate="0.5" lines-covered="2" lines-valid="4" branches-covered="1" branches-valid="2" complexity="1.50" version="suitescope VERSION" timestamp="0">
             <sources>
             </sources>
             <packages>
              <package name="shop" line-rate="0.5" branch-rate="0.5" complexity="1.50">
               <classes>
                <class name="shop.Cart" filename="shop/Cart.java" line-rate="0.5" branch-rate="0.5" complexity="1.50">
                 <methods>
                  <method name="add" signature="(II)V" line-rate="0.6666" branch-rate="0.5" complexity="2.00">
                   <lines>
                    <line number="3" hits="1" branch="true" condition-coverage="50% (1/2)"/>
                    <line number="4" hits="1" branch="false"/>
                    <line number="5" hits="0" branch="false"/>
                   </lines>
                  </method>
                  <method name="Cart$Line.total" signature="()I" line-rate="0" branch-rate="1" complexity="1.00">
                   <lines>
                    <line number="9" hits="0" branch="false"/>
                   </lines>
                  </method>
                 </methods>
                 <lines>
                  <line number="3" hits="1" branch="true" condition-coverage="50% (1/2)"/>
                  <line number="4" hits="1" branch="false"/>
                  <line number="5" hits="0" branch="false"/>
                  <line number="9" hits="0" branch="false"/>
                 </lines>
                </class>
               </classes>
              </package>
             </packages>
            </coverage>
        "#]],
        );
    }

    #[test]
    fn lcov_names_a_file_from_the_current_folder() {
        let mut profile = sample::profile();
        profile.files[0].found = Some(("/project/src".into(), [0; 16]));
        check(
            Format::Lcov,
            &profile,
            expect![[r#"
            TN:
            SF:src/shop/Cart.java
            FN:3,Cart.add(II)V
            FN:9,Cart$Line.total()I
            FNDA:1,Cart.add(II)V
            FNDA:0,Cart$Line.total()I
            FNF:2
            FNH:1
            BRDA:3,0,0,1
            BRDA:3,0,1,0
            BRF:2
            BRH:1
            DA:3,1
            DA:4,1
            DA:5,0
            DA:9,0
            LF:4
            LH:2
            end_of_record
        "#]],
        );
    }

    #[test]
    fn testwise_gives_each_test_its_own_lines() {
        check(
            Format::Testwise,
            &sample::profile(),
            expect![[r#"
            {"tests":[
            {"uniformPath":"shop/CartTest/adds","duration":0.002,"result":"PASSED","paths":[{"path":"shop","files":[{"fileName":"Cart.java","coveredLines":"3-4"}]}]},
            {"uniformPath":"shop/CartTest/fails","duration":0.002,"result":"FAILURE","message":"at a & b","paths":[]},
            {"uniformPath":"shop/CartTest/in\\/out","duration":0.002,"result":"SKIPPED","paths":[]}
            ]}
        "#]],
        );
    }

    #[test]
    fn junit_keeps_a_failures_message_as_text() {
        check(
            Format::JunitXml,
            &sample::profile(),
            expect![[r#"
            <?xml version="1.0" encoding="UTF-8"?>
            <testsuites name="shop" time="0.006" tests="3" failures="1" errors="0" skipped="1">
             <testsuite name="shop.CartTest" time="0.006" tests="3" failures="1" errors="0" skipped="1">
              <testcase classname="shop.CartTest" name="adds" time="0.002"/>
              <testcase classname="shop.CartTest" name="fails" time="0.002">
               <failure type="Error" message="&lt;1&gt;&#10;\u0007">at a &amp; b</failure>
              </testcase>
              <testcase classname="shop.CartTest" name="in/out" time="0.002">
               <skipped/>
              </testcase>
             </testsuite>
            </testsuites>
        "#]],
        );
    }

    #[test]
    fn csv_holds_no_formula_and_no_receivers_that_were_not_counted() {
        let mut profile = sample::profile();
        check(
            Format::Csv,
            &profile,
            expect![[r#"
            test,method,calls,receivers
            shop.CartTest#adds,"shop.Cart#add(int,int)",3,1
        "#]],
        );
        profile.tests[0].id = "=1+1#a".into();
        profile.run.receiver_cap = 0;
        check(
            Format::Csv,
            &profile,
            expect![[r#"
            test,method,calls,receivers
            '=1+1#a,"shop.Cart#add(int,int)",3,
        "#]],
        );
    }
}
