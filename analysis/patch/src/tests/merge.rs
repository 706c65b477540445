use expect_test::expect;

use super::kit::{check, class, tests};
use crate::{Edit, TestClass};

fn merge(class: TestClass, names: &str) -> [Edit; 1] {
    let parameter_names = [(("water".into(), 2), vec!["flour".into(), "kind".into()])].into();
    [Edit::Merge { sets: vec![tests(class, names)], parameter_names }]
}

#[test]
fn jupiter_gets_plain_values_as_csv_under_the_old_names() {
    let source = r#"
        import org.junit.jupiter.api.DisplayName;
        import org.junit.jupiter.api.Test;

        class DoughTest {
            /** In grams. */
            @Test
            void takesWater1() {
                // Weigh it.
                assertEquals(300, Dough.water(500, "wheat"), 1);
            }

            @Test
            void rises() {}

            /** In grams. */
            @Test
            @DisplayName("too little")
            void takesWater2() {
                // Weigh it.
                assertEquals(-1, Dough.water(0, "rye, light"), 1); // no flour
            }
        }"#;
    check(
        &merge(class(source), "takesWater1 takesWater2"),
        expect![[r#"
        import org.junit.jupiter.api.Test;
        import org.junit.jupiter.params.ParameterizedTest;
        import org.junit.jupiter.params.provider.CsvSource;

        class DoughTest {
            /** In grams. */
            @ParameterizedTest(name = "{0}")
            @CsvSource({
                "takesWater1, 300, 500, wheat",
                // no flour
                "too little, -1, 0, 'rye, light'"
            })
            void takesWater(String name, int expected, int flour, String kind) {
                // Weigh it.
                assertEquals(expected, Dough.water(flour, kind), 1);
            }

            @Test
            void rises() {}
        }
    "#]],
    );
}

#[test]
fn other_values_come_from_a_method_and_a_local_becomes_its_parameter() {
    let source = r#"
        import static org.junit.jupiter.api.Assertions.assertEquals;

        import org.junit.jupiter.api.Test;

        class LabelTest {
          @Test
          public void testTrim_1() throws Exception {
            final String raw = "a\n";
            final Label label = new Label(raw);
            assertEquals("a", label.text());
            assertEquals(1L, label.getLength());
          }

          @Test
          public void testTrim_2() throws Exception {
            final String none = null;
            final Label label = new Label(none);
            assertEquals("", label.text());
            assertEquals(0L, label.getLength());
          }
        }"#;
    check(
        &merge(class(source), "testTrim_1 testTrim_2"),
        expect![[r#"
        import static org.junit.jupiter.api.Assertions.assertEquals;

        import java.util.stream.Stream;
        import org.junit.jupiter.params.ParameterizedTest;
        import org.junit.jupiter.params.provider.Arguments;
        import org.junit.jupiter.params.provider.MethodSource;

        class LabelTest {
          static Stream<Arguments> trimCases() {
            return Stream.of(
                Arguments.of("testTrim_1", "a\n", "a", 1L),
                Arguments.of("testTrim_2", null, "", 0L));
          }

          @ParameterizedTest(name = "{0}")
          @MethodSource("trimCases")
          public void testTrim(final String name, final String raw, final String expected,
              final long expectedLength) throws Exception {
            final Label label = new Label(raw);
            assertEquals(expected, label.text());
            assertEquals(expectedLength, label.getLength());
          }
        }
    "#]],
    );
}

#[test]
fn testng_gets_a_data_provider_and_keeps_its_settings() {
    let source = r#"
        import org.testng.annotations.Test;

        public class DoughTest {
            @Test(groups = "fast")
            public void water1() {
                assertEquals(Dough.water(500, "rye"), 300, "too dry");
            }

            @Test(groups = "fast")
            public void water2() {
                assertEquals(Dough.water(700, "rye"), 420, "too wet");
            }
        }"#;
    check(
        &merge(class(source), "water1 water2"),
        expect![[r#"
        import org.testng.annotations.DataProvider;
        import org.testng.annotations.Test;

        public class DoughTest {
            @DataProvider
            public Object[][] waterCases() {
                return new Object[][] {
                    {"water1", 500, 300, "too dry"},
                    {"water2", 700, 420, "too wet"}
                };
            }

            @Test(dataProvider = "waterCases", groups = "fast")
            public void water(String name, int flour, int expected, String message) {
                assertEquals(Dough.water(flour, "rye"), expected, message);
            }
        }
    "#]],
    );
}

#[test]
fn junit_4_gets_a_helper_in_the_files_own_braces() {
    let source = r#"
        import org.junit.Test;

        public class DoughTest
        {
            @Test
            public void testWater1() throws Exception
            {
                // The usual.
                int water = Dough.water(500, "rye");
                assertEquals(500, water);
            }

            @Test
            public void testWater2() throws IOException
            {
                int water = Dough.water(700, "rye");
                assertEquals(700, water);
            }
        }"#;
    check(
        &merge(class(source), "testWater1 testWater2"),
        expect![[r#"
            import org.junit.Test;

            public class DoughTest
            {
                private void checkWater(int flour, int expected) throws IOException
                {
                    int water = Dough.water(flour, "rye");
                    assertEquals(expected, water);
                }

                @Test
                public void testWater1() throws Exception
                {
                    // The usual.
                    checkWater(500, 500);
                }

                @Test
                public void testWater2() throws IOException
                {
                    checkWater(700, 700);
                }
            }
        "#]],
    );
}

#[test]
fn jupiter_gets_a_helper_without_its_params_or_where_tags_differ() {
    let source = r#"
        import org.junit.jupiter.api.Test;

        class DoughTest {
            @Test void a1() { Dough.rest(1); }

            @Test void a2() { Dough.rest(2); }

            @Test @Tag("slow") void a3() { Dough.rest(3); }
        }"#;
    check(
        &merge(TestClass { has_jupiter_params: false, ..class(source) }, "a1 a2"),
        expect![[r#"
        import org.junit.jupiter.api.Test;

        class DoughTest {
            private void check(int value) {
                Dough.rest(value);
            }

            @Test void a1() { check(1); }

            @Test void a2() { check(2); }

            @Test @Tag("slow") void a3() { Dough.rest(3); }
        }
    "#]],
    );
    check(
        &merge(class(source), "a1 a3"),
        expect![[r#"
        import org.junit.jupiter.api.Test;

        class DoughTest {
            private void check(int value) {
                Dough.rest(value);
            }

            @Test void a1() { check(1); }

            @Test void a2() { Dough.rest(2); }

            @Test @Tag("slow") void a3() { check(3); }
        }
    "#]],
    );
}

#[test]
fn a_value_that_must_be_constant_or_changes_its_type_is_no_parameter() {
    let source = r#"
        class DoughTest {
            void bytes1() { f(new byte[] {1}); }
            void bytes2() { f(new byte[] {2}); }
            void label1() { switch (n) { case 1: f(); } }
            void label2() { switch (n) { case 2: f(); } }
            void width1() { f(1); }
            void width2() { f(2L); }
        }"#;
    check(
        &["bytes1 bytes2", "label1 label2", "width1 width2"].map(|names| merge(class(source), names)).concat(),
        expect![[r#"
            left: the value 1 cannot become a parameter
            left: the value 1 cannot become a parameter
            left: the value 1 cannot become a parameter
        "#]],
    );
}
