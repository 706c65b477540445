use expect_test::expect;

use super::kit::{check, class, tests};
use crate::Edit;

const SOURCE: &str = r#"
    package shop;

    import static org.junit.Assert.*;

    import java.math.BigDecimal;
    import java.util.List;

    import org.junit.Test;

    public class CartTest {
        private Cart cart;

        /** As {@link List} has it. */
        @Test
        public void stray() {
            for (String line : Till.lines("""
                a
                """)) {
                assertEquals(BigDecimal.ONE, // exactly
                        Till.price(line));
            }
        }

        @Test
        public void usesTheCart() { cart.add(); }
    }"#;

fn relocate(test: &str, target: &str) -> [Edit; 1] {
    [Edit::Move { test: tests(class(SOURCE), test).remove(0), to: class(target).into(), after: "pays".into() }]
}

#[test]
fn a_test_moves_with_its_comments_and_imports_into_the_targets_layout() {
    let source = r#"
        package shop.front;

        import org.junit.Test;

        public class TillTest {
          @Test
          public void pays() {
            pay();
          }

          private void pay() {}
        }"#;
    check(
        &relocate("stray", source),
        expect![[r#"
            package shop;

            import org.junit.Test;

            public class CartTest {
                private Cart cart;

                @Test
                public void usesTheCart() { cart.add(); }
            }
            package shop.front;

            import static org.junit.Assert.assertEquals;

            import java.math.BigDecimal;
            import java.util.List;
            import org.junit.Test;
            import shop.Till;

            public class TillTest {
              @Test
              public void pays() {
                pay();
              }

              /** As {@link List} has it. */
              @Test
              public void stray() {
                for (String line : Till.lines("""
                        a
                        """)) {
                  assertEquals(BigDecimal.ONE, // exactly
                      Till.price(line));
                }
              }

              private void pay() {}
            }
        "#]],
    );
}

#[test]
fn a_test_stays_where_its_names_or_its_framework_would_change() {
    let target = |imports: &str| format!("{imports} class TillTest {{ @Test void pays() {{}} }}");
    let edits = [
        relocate("usesTheCart", &target("import org.junit.Test;")),
        relocate("stray", &target("import org.junit.Test; import money.BigDecimal;")),
        relocate("stray", &target("import org.junit.jupiter.api.*;")),
    ];
    check(
        &edits.concat(),
        expect![[r#"
        left: usesTheCart uses `cart` of its own class
        left: `BigDecimal` has another meaning in TillTest
        left: the tests of TillTest are written for another framework
    "#]],
    );
}
